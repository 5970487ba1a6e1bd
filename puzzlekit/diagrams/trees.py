"""The marks of a game tree, for its own view and for `watch`."""

from collections.abc import Mapping

from puzzlekit.draw import Box, Disc, Line, Point, Polygon, Shape, Text
from puzzlekit.draw.palette import GREY
from puzzlekit.draw.shapes import on_patch


def player_mark(
    player: str, at: Point, radius: float, fill: str, outline: str | None
) -> list[Shape]:
    """A square where MAX is to move, a diamond for chance, and otherwise a circle."""
    x, y = at
    if player == "MAX":
        return [Box(x - radius, y - radius, 2 * radius, 2 * radius, fill, outline, 1.3)]
    if player != "chance":
        return [Disc(x, y, radius, fill, outline, 1.3)]
    reach = radius * 1.25
    corners = [(x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)]
    return [Polygon(corners, fill), Line([*corners, corners[0]], outline or fill, 1.3)]


def level_labels(x: float, players: Mapping[float, set[str]]) -> list[Shape]:
    """Who moves at each height, where that is one player."""
    named = {y: min(kinds) for y, kinds in players.items() if len(kinds) == 1}
    return [Text(x, y, name, 14, GREY, "left", bold=True) for y, name in named.items() if name]


def probability_label(above: Point, below: Point, probability: float) -> list[Shape]:
    x, y = (0.42 * high + 0.58 * low for high, low in zip(above, below))
    return on_patch(Text(x, y, f"{probability:.3g}", 13))
