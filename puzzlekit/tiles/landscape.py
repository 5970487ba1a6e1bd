"""The picture that needs no network. No two parts are alike, so tiles can be told apart."""

import math
from functools import cache

from PIL.Image import Image

from puzzlekit.draw import Box, Disc, Group, Line, Polygon, Scene, Shape
from puzzlekit.draw.palette import BLUE, GREEN, INK, ORANGE, PURPLE, RED, SKY, WHITE, YELLOW, mix
from puzzlekit.draw.still import picture

SIDE, HORIZON = 420, 262


@cache
def landscape() -> Image:
    shapes = [
        *_sky(),
        *_mountains(),
        *_sea(),
        Group(_cloud(), 168, 52),
        Group(_cloud(), 300, 132, 0.7, 0.7),
        Group(_balloon(), 70, 66),
        Group(_lighthouse(), 62, 352),
        Group(_boat(), 222, 362),
        Group(_whale(), 352, 372),
        *(Group(_bird(), x, y) for x, y in [(232, 92), (258, 74), (262, 108)]),
    ]
    return picture(Scene(SIDE, SIDE, shapes))


def _sky() -> list[Shape]:
    shapes: list[Shape] = [
        Box(0, y, SIDE, 3, mix(SKY, "#ffe9c2", (y / HORIZON) ** 1.3)) for y in range(0, HORIZON, 2)
    ]
    for ray in range(12):
        dx, dy = math.cos(ray * math.tau / 12), math.sin(ray * math.tau / 12)
        shapes.append(Line([(352 + r * dx, 64 + r * dy) for r in (42, 55)], YELLOW, 5))
    return [*shapes, Disc(352, 64, 32, ORANGE, YELLOW, 5)]


def _mountains() -> list[Shape]:
    rock, pine = mix(BLUE, PURPLE, 0.5), mix(GREEN, INK, 0.35)
    snow = [(204, 142), (236, 142), (264, 184), (242, 174), (230, 192), (214, 172), (198, 190)]
    shapes: list[Shape] = [
        Polygon(
            [(90, HORIZON), (160, 204), (204, 142), (236, 142), (280, 206), (350, HORIZON)], rock
        ),
        Polygon([*snow, (192, 174), (174, 184)], WHITE),
        Disc(376, 336, 108, GREEN),
    ]
    for x, y in [(318, 246), (398, 232)]:
        shapes += [
            Polygon([(x - 15, y - up), (x, y - up - 34), (x + 15, y - up)], pine) for up in (0, 16)
        ]
    return [
        *shapes,
        Box(338, 212, 40, 30, WHITE),
        Polygon([(332, 214), (358, 188), (384, 214)], RED),
        Box(352, 223, 12, 19, INK),
    ]


def _sea() -> list[Shape]:
    shapes: list[Shape] = [
        Box(0, HORIZON + y, SIDE, 3, mix(SKY, BLUE, 0.3 + y / 230)) for y in range(0, 160, 2)
    ]
    for x, y in [(130, 292), (296, 290), (356, 300), (136, 398), (244, 404)]:
        ripple = [(x + along, y + 2.5 * math.sin(along / 3)) for along in range(38)]
        shapes.append(Line(ripple, mix(SKY, WHITE, 0.6), 2))
    return shapes


def _cloud() -> list[Shape]:
    return [Box(-20, 0, 84, 22, WHITE, radius=11), Disc(8, 0, 16, WHITE), Disc(32, -4, 21, WHITE)]


def _bird() -> list[Shape]:
    return [Line([(-11, -2), (-5, -5), (0, 1), (5, -5), (11, -2)], INK, 2.2)]


def _balloon() -> list[Shape]:
    skin: list[Shape] = [
        Disc(0, 0, 40, RED),
        Polygon([(-32, 24), (-10, 50), (10, 50), (32, 24)], RED),
    ]
    return [
        Line([(-9, 48), (-7, 64), (7, 64), (9, 48)], INK, 1.5),
        *skin,
        *(Polygon(_gore(width), colour) for width, colour in [(0.62, YELLOW), (0.22, RED)]),
        Box(-10, 61, 20, 14, mix(ORANGE, INK, 0.4), radius=3),
    ]


def _gore(width: float) -> list[tuple[float, float]]:
    """A stripe of the balloon: its outline, made narrower."""
    angles = [math.radians(degrees) for degrees in range(-126, 127, 6)]
    outline = [(40 * math.sin(a), -40 * math.cos(a)) for a in angles] + [(10, 50), (-10, 50)]
    return [(x * width, y) for x, y in outline]


def _lighthouse() -> list[Shape]:
    def band(low: float, high: float, colour: str) -> Shape:
        foot, head = 25 - low / 13, 25 - high / 13
        return Polygon([(-foot, -low), (-head, -high), (head, -high), (foot, -low)], colour)

    return [
        Polygon([(0, -150), (96, -172), (96, -128)], YELLOW + "99"),
        *(band(27 * step, 27 * step + 27, WHITE if step % 2 else RED) for step in range(5)),
        Box(-11, -160, 22, 22, YELLOW, INK),
        Box(-20, -140, 40, 6, INK),
        Polygon([(-17, -160), (0, -178), (17, -160)], INK),
        Box(-6, -20, 12, 22, INK, radius=4),
        Polygon([(-62, 68), (-62, 12), (-34, -2), (30, -2), (52, 22), (66, 68)], "#6b5b4b"),
        Polygon([(-62, 68), (-40, 34), (4, 26), (30, 68)], "#8c7862"),
    ]


def _boat() -> list[Shape]:
    return [
        Polygon([(-4, -74), (-4, -6), (-48, -6)], WHITE),
        Polygon([(4, -62), (4, -6), (38, -6)], YELLOW),
        Line([(0, 0), (0, -78)], INK, 3),
        Polygon([(-52, 0), (52, 0), (34, 22), (-38, 22)], ORANGE),
    ]


def _whale() -> list[Shape]:
    skin = mix(BLUE, INK, 0.55)
    return [
        Polygon([(14, 16), (20, -2), (36, -6), (32, -26), (44, -16), (58, -22), (44, 8)], skin),
        Box(-44, -16, 74, 38, skin, radius=19),
        Disc(-26, 0, 3, WHITE),
        *(Line([(-18, -20), (-18 + dx / 3, -36), (-18 + dx, -42)], WHITE, 3) for dx in (-12, 12)),
    ]
