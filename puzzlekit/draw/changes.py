"""The part of a scene that must be painted again, where only pictures have moved.

Without a graphics card, a browser cannot paint 104 cards afresh for every frame of a drag.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from puzzlekit.draw.shapes import Group, Picture, Scene, Shape


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def touches(self, shape: Shape) -> bool:
        """True also for a shape whose extent is not known."""
        other = extent([shape])
        return other is None or (
            max(self.left, other.left) < min(self.right, other.right)
            and max(self.top, other.top) < min(self.bottom, other.bottom)
        )


def changed_area(before: Scene | None, after: Scene) -> Area | None:
    """Whole pixels outside which the two scenes look the same. None means paint everything."""
    if before is None or _frame(before) != _frame(after):
        return None
    changed = [
        shape for old, new in zip(before.shapes, after.shapes) if old != new for shape in (old, new)
    ]
    if not (area := extent(changed)):
        return None
    left, top, right, bottom = area  # one pixel more, as a picture's edge is smoothed outwards
    return Area(*(math.floor(n) - 1 for n in (left, top)), *(int(n) + 2 for n in (right, bottom)))


def extent(shapes: Sequence[Shape]) -> Area | None:
    """The rectangle round some pictures, or None if there is anything else among them."""
    xs: list[float] = []
    ys: list[float] = []
    for shape in shapes:
        if isinstance(shape, Picture):
            xs += shape.x, shape.x + shape.width
            ys += shape.y, shape.y + shape.height
        elif isinstance(shape, Group) and (inner := extent(shape.shapes)):
            xs += (shape.x + shape.scale_x * x for x in (inner.left, inner.right))
            ys += (shape.y + shape.scale_y * y for y in (inner.top, inner.bottom))
        else:
            return None
    return Area(min(xs), min(ys), max(xs), max(ys)) if xs and math.isfinite(sum(xs + ys)) else None


def _frame(scene: Scene) -> tuple[float, float, str, int]:
    return scene.width, scene.height, scene.background, len(scene.shapes)
