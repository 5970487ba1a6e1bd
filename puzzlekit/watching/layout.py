"""Share out the room in a picture: areas, cards, rows of things and trees."""

from collections.abc import Callable, Hashable, Sequence
from math import ceil
from typing import NamedTuple, TypeVar

from puzzlekit.draw import Box, Group, Point, Shape, Text
from puzzlekit.draw.palette import INK, MIST, WHITE
from puzzlekit.wording import shortened

N = TypeVar("N", bound=Hashable)

WIDTH, HEIGHT, GAP = 920, 430, 8
LETTER = 0.61  # the width of a letter, as a share of its size


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, by: float) -> "Area":
        return Area(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)

    def below(self, height: float) -> "Area":
        return Area(self.x, self.y + height, self.width, self.height - height)

    def columns(self, *shares: float) -> "list[Area]":
        return [Area(x, self.y, w, self.height) for x, w in _cut(self.x, self.width, shares)]

    def rows(self, *shares: float) -> "list[Area]":
        return [Area(self.x, y, self.width, h) for y, h in _cut(self.y, self.height, shares)]


PAGE = Area(0, 0, WIDTH, HEIGHT).inset(GAP)


def _cut(start: float, length: float, shares: Sequence[float]) -> list[tuple[float, float]]:
    unit = (length - GAP * (len(shares) - 1)) / sum(shares)
    return [(start + unit * sum(shares[:i]) + GAP * i, unit * s) for i, s in enumerate(shares)]


def label(
    x: float, y: float, text: str, room: float, size: float = 15, colour: str = INK, **style: bool
) -> Text:
    """Text from the left, made a little smaller and then cut, to fit its room."""
    letter = LETTER if style else LETTER * 0.93  # bold and monospaced letters are wider
    size = max(min(size, room / (letter * len(text) or 1)), min(size, 12))
    text = shortened(text, max(2, round(room / (letter * size))))
    return Text(x, y, text, size, colour, "left", **style)


def card(area: Area, title: str = "") -> tuple[list[Shape], Area]:
    """A white panel, and the room that is left in it."""
    shapes: list[Shape] = [Box(*area, WHITE, MIST, 1, 6)]
    if not title:
        return shapes, area.inset(6)
    shapes.append(label(area.x + 8, area.y + 14, title, area.width - 16))
    return shapes, area.inset(6).below(21)


def key(area: Area, marks: Sequence[tuple[list[Shape], float, str]]) -> list[Shape]:
    """What the marks mean, in a row. Each comes with its width and its words."""
    shapes: list[Shape] = []
    x, y = area.x + 40, area.middle[1]
    for mark, width, words in marks:
        shapes += [Group(mark, x, y), Text(x + width + 6, y, words, 14, INK, "left")]
        x += width + 34 + 7.6 * len(words)
    return shapes


def packed(
    count: int, area: Area, aspect: float, caption: float, least_width: float = 0
) -> list[Area]:
    """Places in reading order for pictures as large as they can be, with room for a caption."""

    def height_in(rows: int) -> float:
        across = area.width / ceil(count / rows)
        height = min(area.height / rows - caption - 4, (across - 6) / aspect)
        return height if across >= least_width else height / 10

    if not count:
        return []
    rows = max(range(1, min(count, 12) + 1), key=height_in)
    across = ceil(count / rows)
    height = max(4, min(area.height / rows - caption - 4, (area.width / across - 6) / aspect))
    wide = min(area.width / across, max(height * aspect + 14, least_width))
    left = area.middle[0] - wide * across / 2 + (wide - height * aspect) / 2
    top = area.middle[1] - (height + caption + 4) * rows / 2 + 2
    places = (divmod(index, across) for index in range(count))
    return [
        Area(left + col * wide, top + row * (height + caption + 4), height * aspect, height)
        for row, col in places
    ]


def tree_places(roots: Sequence[N], children: Callable[[N], Sequence[N]]) -> dict[N, Point]:
    """Each node's (share of the way across, depth). The leaves are evenly spaced."""
    places: dict[N, Point] = {}
    leaves = 0

    def place(node: N, depth: int) -> float:
        nonlocal leaves
        below = [place(child, depth + 1) for child in children(node)]
        leaves += not below
        places[node] = ((below[0] + below[-1]) / 2 if below else leaves - 0.5), depth
        return places[node][0]

    for root in roots:
        place(root, 0)
    return {node: (across / leaves, depth) for node, (across, depth) in places.items()}
