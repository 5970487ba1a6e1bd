"""The picture of the board, the marks on it, and the score, moves or chart beside it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from puzzlekit.draw import Box, Disc, Group, Line, Point, Scene, Shape, Squares, Text
from puzzlekit.draw.palette import BLUE, GREEN, GREY, INK, MIST, RED, WHITE, YELLOW, mix
from puzzlekit.draw.shapes import arrow
from puzzlekit.othello.analysis import Ray
from puzzlekit.othello.bits import BOARDS, DIRECTIONS, SQUARES, bit, cell, each
from puzzlekit.othello.rules import BLACK, COLOURS, PASS, Position
from puzzlekit.wording import shortened

# Room for the letters and numbers, and the board itself. Any wider, and on a laptop the controls
# no longer fit beside it.
MARGIN, SIDE = 24, 336
FELT, GRID = mix(GREEN, INK, 0.18), mix(GREEN, INK, 0.6)


def centre(square: int, size: int) -> Point:
    row, col = cell(square)
    return MARGIN + (col + 0.5) * SIDE / size, MARGIN + (row + 0.5) * SIDE / size


def square_at(x: float, y: float, size: int) -> int:
    """0 outside the board."""
    row, col = (int((along - MARGIN) * size // SIDE) for along in (y, x))
    return bit(row, col) if 0 <= row < size and 0 <= col < size else 0


def disc(x: float, y: float, radius: float, colour: str) -> Disc:
    return Disc(x, y, radius, INK if colour == BLACK else WHITE, INK, 1.5)


def board(position: Position, last: int = 0, edge_on: int = 0) -> list[Shape]:
    """`last` is the square last played on, and `edge_on` the discs half way through turning."""
    size, step, far = position.size, SIDE / position.size, MARGIN + SIDE
    shapes: list[Shape] = [Box(MARGIN, MARGIN, SIDE, SIDE, FELT, GRID, 3, 3)]
    for index in range(size):
        along = MARGIN + index * step
        shapes.append(Text(along + step / 2, MARGIN / 2, "abcdefgh"[index], 16, GREY, bold=True))
        shapes.append(Text(MARGIN / 2, along + step / 2, str(index + 1), 16, GREY, bold=True))
        shapes.append(Line([(along, MARGIN), (along, far)], GRID, 1.5))
        shapes.append(Line([(MARGIN, along), (far, along)], GRID, 1.5))
    for square in each(position.mine | position.theirs):
        face = [disc(0, 0, 0.41 * step, position.disc_on(square))]
        squeeze = 0.06 if square & edge_on else 1
        shapes.append(Group(face, *centre(square, size), squeeze, id=square))
    if last:
        x, y = centre(last, size)
        shapes.append(Box(x - step / 9, y - step / 9, step / 4.5, step / 4.5, RED, radius=2))
    return shapes


def legal_marks(position: Position) -> list[Shape]:
    """A small disc, of the colour to move, on each square where it may."""
    size, fill = position.size, (INK if position.turn == BLACK else WHITE) + "b0"
    squares = [SQUARES[move] for move in position.moves() if move in SQUARES]
    return [Disc(*centre(square, size), SIDE / size / 8, fill) for square in squares]


def cursor(square: int, size: int) -> Shape:
    (x, y), step = centre(square, size), SIDE / size - 4
    return Box(x - step / 2, y - step / 2, step, step, None, YELLOW, 4, 4)


def ray_marks(square: int, rays: Sequence[Ray], size: int) -> list[Shape]:
    """A thick arrow for a ray that flips, and a thin line to a cross for one that fails."""
    (x, y), step = centre(square, size), SIDE / size
    shapes: list[Shape] = []
    for ray in sorted(rays, key=lambda ray: ray.flips):
        down, right = DIRECTIONS[ray.direction]
        length = step * (len(ray.run) + (1 if ray.stop else 0.44))
        start = x + right * step / 5, y + down * step / 5
        end_x, end_y = end = x + right * length, y + down * length
        if ray.flips:
            shapes += arrow([start, end], YELLOW, 6)
            continue
        shapes += [Line([start, end], MIST, 3.5), Line([start, end], RED, 2)]
        shapes.append(Disc(end_x, end_y, 8, WHITE, RED, 1.5))
        for slope in (-3.5, 3.5):
            shapes.append(
                Line([(end_x - 3.5, end_y - slope), (end_x + 3.5, end_y + slope)], RED, 2)
            )
    return shapes


def value_marks(values: Mapping[str, float], exact: bool, size: int) -> list[Shape]:
    """Each move's value on its square, the best ones ringed. A guess has a question mark."""
    shapes: list[Shape] = []
    step, best = SIDE / size, max(values.values())
    for move in filter(SQUARES.__contains__, values):
        x, y = centre(SQUARES[move], size)
        fill, outline = (YELLOW, INK) if values[move] == best else (mix(FELT, WHITE, 0.8), None)
        shapes.append(
            Box(x - 0.46 * step, y - 0.3 * step, 0.92 * step, 0.6 * step, fill, outline, 2, 5)
        )
        label = signed(values[move]) + ("" if exact else "?")
        shapes.append(Text(x, y, label, step / 3.1, bold=True))
    return shapes


def banner(text: str) -> list[Shape]:
    middle = MARGIN + SIDE / 2
    return [
        Box(middle - 150, middle - 28, 300, 56, YELLOW, INK, 2, 8),
        Text(middle, middle, text, 26, bold=True),
    ]


def signed(lead: float) -> str:
    return f"{round(lead):+}" if round(lead) else "0"


def standing(position: Position) -> str:
    """Whose turn it is, or who won."""
    if not position.is_over():
        return f"{COLOURS[position.turn]} to move"
    black, white = position.score()
    return "A draw" if black == white else f"{'Black' if black > white else 'White'} wins"


def still(position: Position, shapes: Sequence[Shape]) -> Scene:
    """A board, with the score and the turn in a line under it."""
    y, (black, white) = MARGIN + SIDE + 22, position.score()
    caption: list[Shape] = [
        Text(MARGIN + SIDE, y, standing(position), 20, align="right", bold=True)
    ]
    for x, colour, count in ((MARGIN + 12, "X", black), (MARGIN + 88, "O", white)):
        caption += [
            disc(x, y, 11, colour),
            Text(x + 18, y, str(count), 20, align="left", bold=True),
        ]
    return Scene(MARGIN + SIDE + 12, y + 20, [*shapes, *caption])


def thumbnail(position: Position) -> Scene:
    side = 20 * position.size
    corners = [(20 * col + 0.5, 20 * row + 0.5) for row, col in map(cell, each(position.empty))]
    shapes: list[Shape] = [Squares(corners, 19, mix(FELT, WHITE, 0.2))]
    for square in each(BOARDS[position.size] ^ position.empty):
        row, col = cell(square)
        fill = INK if position.disc_on(square) == BLACK else WHITE
        shapes.append(Disc(20 * col + 10, 20 * row + 10, 8.5, fill))
    return Scene(side, side, shapes, FELT)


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


def chart(verdicts: Sequence[tuple[float, bool]], now: int) -> list[Shape]:
    """Black's lead, move by move down the page: a thin grey line of guesses, and then a thick
    blue one where it is exact. They are not joined, as the step between them is no move's doing.
    """
    reach = max(8, *(round(abs(lead)) for lead, _ in verdicts))
    top, height = TOP + 12, BOTTOM - TOP - 34
    points = [
        (
            MIDDLE - lead / reach * (WIDTH / 2 - 8),
            top + 6 + (height - 12) * ply / max(1, len(verdicts) - 1),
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
            Line(leg, BLUE, 4.5) if sure else Line(leg, GREY, 1.5)
            for leg, ((_, sure), (_, next_is_sure)) in zip(pairwise(points), pairwise(verdicts))
            if sure == next_is_sure
        ),
        Line([(LEFT, y), (RIGHT, y)], RED, 1),
        Disc(x, y, 5, RED),
        Text(MIDDLE, BOTTOM - 7, f"{leader}, {'exact' if exact else 'a guess'}", 15, bold=True),
    ]
