"""A game in progress, with no widgets in it: history, clock, hints and giving up.

A game joins in by writing a `View`. The widgets only show a `Playthrough` and pass input to it.
"""

from puzzlekit.table.grid import GridView
from puzzlekit.table.plain import TextView
from puzzlekit.table.view import (
    Button,
    Control,
    Entry,
    Grip,
    Hint,
    Menu,
    Mover,
    Pointer,
    Slider,
    Switch,
    Upload,
    View,
)

__all__ = [
    "Button",
    "Control",
    "Entry",
    "GridView",
    "Grip",
    "Hint",
    "Menu",
    "Mover",
    "Pointer",
    "Slider",
    "Switch",
    "TextView",
    "Upload",
    "View",
]
