"""A scene is a list of plain shapes. One painter puts it on a live canvas, one in a picture."""

from puzzlekit.draw.fonts import text_width
from puzzlekit.draw.motion import Frame
from puzzlekit.draw.shapes import (
    Box,
    Disc,
    Group,
    Line,
    Picture,
    Point,
    Polygon,
    Scene,
    Shape,
    Squares,
    Text,
)

__all__ = [
    "Box",
    "Disc",
    "Frame",
    "Group",
    "Line",
    "Picture",
    "Point",
    "Polygon",
    "Scene",
    "Shape",
    "Squares",
    "Text",
    "text_width",
]
