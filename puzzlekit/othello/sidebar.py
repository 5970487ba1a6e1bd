"""What stands beside a board in play: the score, and under it the moves, the rays or the chart."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from puzzlekit.draw import Box, Disc, Line, Scene, Shape, Text
from puzzlekit.draw.palette import BLUE, GREY, INK, MIST, RED, WHITE, YELLOW, mix
from puzzlekit.draw.shapes import arrow
from puzzlekit.othello.analysis import Ray, black_lead
from puzzlekit.othello.bits import DIRECTIONS
from puzzlekit.othello.rules import BLACK, PASS, Position
from puzzlekit.othello.scene import MARGIN, SIDE, disc, signed, standing
from puzzlekit.wording import shortened

LEFT, WIDTH = MARGIN + SIDE + 10, 172
MIDDLE, RIGHT = LEFT + WIDTH / 2, LEFT + WIDTH
TOP, BOTTOM = 132, MARGIN + SIDE  # of the part under the score


def beside(shapes: Sequence[Shape], position: Position, names: Mapping[str, str]) -> Scene:
    """The whole scene: the given shapes, and a card for each side."""
    cards: list[Shape] = [Text(MIDDLE, MARGIN / 2 + 1, standing(position), 17, bold=True)]
    for y, (colour, name), count in zip((MARGIN + 2, MARGIN + 48), names.items(), position.score()):
        moving = colour == position.turn and not position.is_over()
        fill, outline = (mix(YELLOW, WHITE, 0.55), INK) if moving else (WHITE, MIST)
        cards += [
            Box(LEFT, y, WIDTH, 40, fill, outline, 2, 6),
            disc(LEFT + 21, y + 20, 13, colour),
            Text(LEFT + 42, y + 20, shortened(name, 10), 15, align="left"),
            Text(RIGHT - 8, y + 20, str(count), 23, align="right", bold=True),
        ]
    return Scene(RIGHT + 8, BOTTOM + 10, [*shapes, *cards])


def score_sheet(first: str, moves: Sequence[str]) -> list[Shape]:
    """The latest moves, Black's on the left. `first` is the side that made the first."""
    entries, number = [""] * (first != BLACK), 0
    for move in moves:
        number += move != PASS
        entries.append(move if move == PASS else f"{number}. {move}")
    hidden = 2 * max(0, (len(entries) + 1) // 2 - 10)
    return [
        Text(LEFT + 12 + index % 2 * 84, TOP + index // 2 * 24, entry, 16, GREY, "left")
        for index, entry in enumerate(entries[hidden:])
    ]


def ray_list(heading: str, rays: Sequence[Ray]) -> list[Shape]:
    shapes: list[Shape] = [Text(MIDDLE, TOP, heading, 16, bold=True)]
    for index, ray in enumerate(rays, 1):
        x, y, (down, right) = LEFT + 15, TOP + 27 * index, DIRECTIONS[ray.direction]
        if ray.flips:
            shapes.append(Box(LEFT, y - 13, WIDTH, 26, YELLOW, radius=5))
        shapes += arrow([(x - 8 * right, y - 8 * down), (x + 9 * right, y + 9 * down)], INK, 3)
        shapes.append(Text(LEFT + 33, y, ray.reason, 15, align="left", bold=ray.flips))
    return shapes


def chart(game: Sequence[Position], now: int) -> list[Shape]:
    """Who is ahead, move by move down the page. The line is thick where it is exact."""
    verdicts = [black_lead(position) for position in game]
    reach = max(8, *(round(abs(lead)) for lead, _ in verdicts))
    top, height = TOP + 12, BOTTOM - TOP - 34
    points = [
        (
            MIDDLE - lead / reach * (WIDTH / 2 - 8),
            top + 6 + (height - 12) * ply / max(1, len(game) - 1),
        )
        for ply, (lead, _) in enumerate(verdicts)
    ]
    (x, y), (lead, exact) = points[now], verdicts[now]
    leader = f"{'Black' if lead > 0 else 'White'} {signed(abs(lead))}" if round(lead) else "Level"
    return [
        Box(LEFT, top, WIDTH / 2, height, MIST),
        Box(MIDDLE, top, WIDTH / 2, height, WHITE),
        Box(LEFT, top, WIDTH, height, None, GREY, 1),
        Text(LEFT, TOP, f"Black +{reach}", 14, align="left"),
        Text(RIGHT, TOP, f"White +{reach}", 14, align="right"),
        *(
            Line(leg, BLUE, 4.5 if sure else 2)
            for leg, (_, sure) in zip(pairwise(points), verdicts)
        ),
        Line([(LEFT, y), (RIGHT, y)], RED, 1),
        Disc(x, y, 5, RED),
        Text(MIDDLE, BOTTOM - 7, f"{leader}, {'exact' if exact else 'a guess'}", 15, bold=True),
    ]
