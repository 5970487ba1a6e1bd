"""The shapes. Lengths are screen pixels from the top left; colours are #rrggbb or #rrggbbaa."""

import math
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from puzzlekit.draw.fonts import text_width
from puzzlekit.draw.palette import INK, PAPER, WHITE

if TYPE_CHECKING:
    from PIL.Image import Image

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str | None = None
    outline: str | None = None
    thickness: float = 2
    radius: float = 0


@dataclass(frozen=True)
class Disc:
    x: float  # of the centre
    y: float
    radius: float
    fill: str | None = None
    outline: str | None = None
    thickness: float = 2


@dataclass(frozen=True)
class Polygon:
    points: Sequence[Point]
    fill: str


@dataclass(frozen=True)
class Line:
    """Through all its points, with round ends and corners."""

    points: Sequence[Point]
    colour: str = INK
    thickness: float = 2


@dataclass(frozen=True)
class Squares:
    """Many squares of one size and colour, by their top left corners. Far quicker than boxes."""

    corners: Sequence[Point]
    size: float
    fill: str


@dataclass(frozen=True)
class Text:
    """One line, whose middle is at height `y`."""

    x: float
    y: float
    text: str
    size: float = 16
    colour: str = INK
    align: Literal["left", "center", "right"] = "center"
    bold: bool = False
    mono: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    """A Pillow image. Keep and reuse the image object: each one is sent to the browser once."""

    image: "Image"
    x: float
    y: float
    width: float
    height: float

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picture) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[float, ...]:
        """The very same image: comparing pixels would be slower than painting them."""
        return id(self.image), self.x, self.y, self.width, self.height


@dataclass(frozen=True)
class Group:
    """Shapes drawn from their own origin. With an `id`, it glides from one scene to the next."""

    shapes: Sequence["Shape"]
    x: float = 0
    y: float = 0
    scale_x: float = 1
    scale_y: float = 1
    id: Hashable = None


Shape = Box | Disc | Polygon | Line | Squares | Text | Picture | Group


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    shapes: Sequence[Shape]  # the last is on top
    background: str = PAPER

    def fitted(self, x: float, y: float, width: float, height: float) -> Group:
        """This scene as a shape of another, scaled to the middle of a box."""
        scale = min(width / self.width, height / self.height)
        left, top = x + (width - self.width * scale) / 2, y + (height - self.height * scale) / 2
        ground = Box(0, 0, self.width, self.height, self.background)
        return Group([ground, *self.shapes], left, top, scale, scale)


def arrow(points: Sequence[Point], colour: str = INK, thickness: float = 6) -> list[Shape]:
    """A line with a head on its last point."""
    (x0, y0), (x, y) = points[-2:]
    angle = math.atan2(y - y0, x - x0)
    dx, dy = math.cos(angle) * thickness, math.sin(angle) * thickness
    neck_x, neck_y = x - 2.6 * dx, y - 2.6 * dy
    head = [(x, y), (neck_x - 1.6 * dy, neck_y + 1.6 * dx), (neck_x + 1.6 * dy, neck_y - 1.6 * dx)]
    return [Line([*points[:-1], (neck_x, neck_y)], colour, thickness), Polygon(head, colour)]


def on_patch(text: Text, fill: str = WHITE) -> list[Shape]:
    """Text on a patch of colour, so that a line which passes under it does not strike it out."""
    wide, high = text_width(text.text, text.size, text.bold), text.size + 1
    left = text.x - wide * {"left": 0, "center": 0.5, "right": 1}[text.align]
    return [Box(left - 1.5, text.y - high / 2, wide + 3, high, fill, radius=3), text]


def slab(
    cells: Collection[tuple[int, int]], side: float, inset: float, fill: str, radius: float
) -> list[Shape]:
    """One piece with round corners, over some cells (row, column) of a grid.

    A rectangle is one box. Any other shape is the overlap of the small blocks that fit in it.
    """
    (top, left), (bottom, right) = (map(end, zip(*cells)) for end in (min, max))
    blocks = [(top, left, bottom - top + 1, right - left + 1)]
    if len(cells) < blocks[0][2] * blocks[0][3]:
        blocks = [
            (row, col, high, wide)
            for row, col in sorted(cells)
            for high, wide in ((1, 2), (2, 1), (2, 2))
            if all((row + r, col + c) in cells for r in range(high) for c in range(wide))
        ]
    shapes: list[Shape] = []
    for row, col, high, wide in blocks:
        size = wide * side - 2 * inset, high * side - 2 * inset
        shapes.append(Box(col * side + inset, row * side + inset, *size, fill, radius=radius))
    return shapes
