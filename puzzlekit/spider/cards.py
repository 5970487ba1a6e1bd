"""The pack's artwork. Each card is drawn once from plain shapes, and reused as a picture."""

import math
from functools import cache

from PIL.Image import Image

from puzzlekit.draw import Box, Disc, Group, Line, Point, Polygon, Scene, Shape, Text
from puzzlekit.draw.palette import BLUE, GREY, INK, ORANGE, WHITE, mix
from puzzlekit.draw.still import picture
from puzzlekit.spider.rules import RANKS, Card

WIDTH, HEIGHT, RADIUS = 72, 98, 6
# Four inks, since suits matter more in Spider than red and black do. The shapes differ too.
INKS = {"S": INK, "H": "#c62f14", "C": "#00704f", "D": BLUE}
FACE, BACK, GOLD = "#fffdf8", "#7d2b3a", "#e8c98a"

# Where the pips go: how many down each side, and the heights of those in the middle.
_PIPS: dict[int, tuple[int, list[float]]] = {
    2: (0, [0, 1]),
    3: (0, [0, 0.5, 1]),
    4: (2, []),
    5: (2, [0.5]),
    6: (3, []),
    7: (3, [0.25]),
    8: (3, [0.25, 0.75]),
    9: (4, [0.5]),
    10: (4, [1 / 6, 5 / 6]),
}
_HEADWEAR: dict[int, list[Point]] = {
    11: [(-10, 0), (-13, -5), (-4, -10), (8, -9), (17, -15), (13, -5), (10, 0)],
    12: [(-9, 0), (-12, -9), (-5, -5), (0, -12), (5, -5), (12, -9), (9, 0)],
    13: [(-10, 0), (-13, -13), (-8, -7), (-5, -14), (0, -7), (5, -14), (8, -7), (13, -13), (10, 0)],
}


@cache
def image(card: Card | None) -> Image:
    """A card's face, or for None the back."""
    outline = 0, 0, WIDTH, HEIGHT
    edge = Box(0.5, 0.5, WIDTH - 1, HEIGHT - 1, FACE, GREY, 1, RADIUS)
    art = picture(Scene(WIDTH, HEIGHT, [edge, *(_face(card) if card else _back())], GREY))
    mask = Scene(WIDTH, HEIGHT, [Box(*outline, WHITE, radius=RADIUS)], "#000000")
    art.putalpha(picture(mask).convert("L"))
    return art


def pip(suit: str, x: float, y: float, size: float, colour: str | None = None) -> Group:
    """A suit's symbol, `size` high. It is drawn, because not every machine has a font with it."""
    ink = colour or INKS[suit]
    stem = Polygon([(0, 0), (1.2, 6), (4.5, 10), (-4.5, 10), (-1.2, 6)], ink)
    shapes: list[Shape]
    if suit == "H":
        shapes = [Polygon([(0.6 * x, 0.66 * y - 1.6) for x, y in _heart()], ink)]
    elif suit == "S":
        shapes = [Polygon([(0.56 * x, -0.56 * y - 1) for x, y in _heart()], ink), stem]
    elif suit == "D":
        shapes = [Polygon([(0, -10.5), (8, 0), (0, 10.5), (-8, 0)], ink)]
    else:
        leaves = [(0, -5.3, 4.7), (-5.3, 2, 4.7), (5.3, 2, 4.7), (0, 0, 2.5)]
        shapes = [*(Disc(*leaf, ink) for leaf in leaves), stem]
    return Group(shapes, x, y, size / 20, size / 20)


def _heart() -> list[Point]:
    turns = [math.tau * step / 48 for step in range(48)]
    waves = {1: -13, 2: 5, 3: 2, 4: 1}
    return [
        (16 * math.sin(t) ** 3, sum(size * math.cos(n * t) for n, size in waves.items()))
        for t in turns
    ]


def _face(card: Card) -> list[Shape]:
    """Rank and suit are in the top strip, which is all that shows of a covered card."""
    rank, suit = card
    label = "10" if rank == 10 else RANKS[rank - 1]
    strip: list[Shape] = [
        Text(6, 11.5, label, 19, INKS[suit], "left", True),
        pip(suit, WIDTH - 14, 11.5, 16),
    ]
    if rank == 1:
        return [*strip, pip(suit, WIDTH / 2, 57, 40)]
    if rank > 10:
        return [*strip, *_portrait(card)]
    side, middle = _PIPS[rank]
    spots: list[Point] = [(x, row / (side - 1)) for row in range(side) for x in (18, WIDTH - 18)]
    spots += [(WIDTH / 2, share) for share in middle]
    return [*strip, *(pip(suit, x, 37 + 48 * share, 14) for x, share in spots)]


def _portrait(card: Card) -> list[Shape]:
    rank, suit = card
    ink, hair = INKS[suit], "#6b4423"
    locks = [Box(x, -7, 8, 23, "#c9892b", radius=4) for x in (-14, 6) if rank == 12]
    beard = [Polygon([(-9, 3), (0, 6), (9, 3), (6, 11), (0, 15), (-6, 11)], hair)]
    figure: list[Shape] = [
        Polygon([(-24, 35), (-21, 18), (-7, 10), (7, 10), (21, 18), (24, 35)], ink),
        *locks,
        Disc(0, 0, 10, "#f3d2b0"),
        *(beard if rank == 13 else [Line([(-2.5, 5), (0, 6), (2.5, 5)], hair, 1)]),
        *(Disc(x, 0, 1.1, INK) for x in (-3.6, 3.6)),
        Group([Polygon(_HEADWEAR[rank], ink if rank == 11 else ORANGE)], 0, -5),
        pip(suit, 0, 25, 13, FACE),
    ]
    panel = Box(7, 29, WIDTH - 14, 62, mix(FACE, ink, 0.1), mix(FACE, ink, 0.5), 1, 3)
    return [panel, Group(figure, WIDTH / 2, 55.5)]


def _back() -> list[Shape]:
    """A web, with its spider."""
    spokes = [(math.cos(math.tau * n / 10), math.sin(math.tau * n / 10)) for n in range(11)]
    silk = mix(BACK, GOLD, 0.55)
    web = [Line([(0, 0), (29 * x, 43 * y)], silk, 0.7) for x, y in spokes]
    web += [Line([(r * x, 1.48 * r * y) for x, y in spokes], silk, 0.7) for r in (13, 20, 27)]
    legs = [
        Line([(0, -2), (side * 8, bend * 0.6 - 3), (side * 11, bend * 1.3)], GOLD, 1.3)
        for side in (-1, 1)
        for bend in (-10, -3, 4, 10)
    ]
    spider: list[Shape] = [*legs, Disc(0, 3, 5, GOLD), Disc(0, -4, 3.2, GOLD)]
    ground = Box(2.5, 2.5, WIDTH - 5, HEIGHT - 5, BACK, radius=RADIUS - 2)
    return [ground, Group([*web, *spider], WIDTH / 2, HEIGHT / 2)]
