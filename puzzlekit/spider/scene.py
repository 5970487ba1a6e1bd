"""Where the cards lie on the table, and how they travel in a move."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from puzzlekit.draw import Box, Frame, Group, Picture, Point, Scene, Shape, Text, text_width
from puzzlekit.draw.palette import INK, WHITE, mix
from puzzlekit.spider import cards
from puzzlekit.spider.rules import COLUMNS, KING, RANKS, Action, Card, Column, Game, Move

WIDTH, HEIGHT = 930, 430
SIDE, PITCH, TOP, BOTTOM = 130, 80, 24, HEIGHT - 6  # the strip on the left; the columns' room
FELT = "#1c5a45"
PALE, FAINT = mix(FELT, WHITE, 0.85), mix(FELT, WHITE, 0.3)
STOCK_Y = BOTTOM - cards.HEIGHT
# How much shows of a covered card that is face down, inside a run, or neither. A long column
# closes up from one row to the next, hiding first what is easiest to guess.
_SPACINGS = [(8, 25, 25), (4, 21, 22), (3, 9, 21), (2, 4, 15), (0, 0, 0)]


class Spot(NamedTuple):
    """A card on the table. A face-down card is None, so no picture can give it away."""

    card: Card | None
    x: float
    y: float
    squeeze: float = 1  # less than 1 while it turns over


Spots = dict[Hashable, Spot]  # by (column, place in it), with the last on top


def column_x(index: int) -> float:
    return SIDE + PITCH * index


def column_at(x: float) -> int | None:
    index = (x - SIDE + (PITCH - cards.WIDTH) / 2) // PITCH
    return int(index) if 0 <= index < COLUMNS else None


def on_stock(x: float, y: float) -> bool:
    return column_at(x) is None and x < SIDE and y >= STOCK_Y


def heights(column: Column) -> list[float]:
    """The top edge of each card, closed up so that the last stays on the table."""
    links = [under == (over.rank + 1, over.suit) for under, over in pairwise(column.up)]
    inside = [above and below for above, below in pairwise([False, *links])]
    kinds = [0] * len(column.down) + [1 if hidden else 2 for hidden in inside]
    room = BOTTOM - TOP - cards.HEIGHT
    for loose, tight in pairwise(_SPACINGS):
        most, least = (sum(spacing[kind] for kind in kinds) for spacing in (loose, tight))
        if least <= room:
            break
    share = 0 if most <= room else (most - room) / (most - least)
    gaps = [loose[kind] + (tight[kind] - loose[kind]) * share for kind in kinds]
    return list(accumulate(gaps, initial=float(TOP)))


def spots(columns: Sequence[Column]) -> Spots:
    return {
        (index, place): Spot(card, column_x(index), y)
        for index, column in enumerate(columns)
        for place, (card, y) in enumerate(
            zip([*[None] * len(column.down), *column.up], heights(column))
        )
    }


def last_places(column: Column, index: int, size: int) -> list[tuple[int, int]]:
    length = len(column.down) + len(column.up)
    return [(index, place) for place in range(length - size, length)]


def outline(game: Game, index: int, size: int, colour: str) -> Box:
    """A frame round the last cards of a column, or round its empty place."""
    ys = heights(game.columns[index])[-max(size, 1) :]
    height = ys[-1] - ys[0] + cards.HEIGHT
    return Box(column_x(index) - 1, ys[0] - 1, cards.WIDTH + 2, height + 2, None, colour, 4, 7)


def lifted(lying: Spots, carried: Spots) -> Spots:
    return {key: spot for key, spot in lying.items() if key not in carried} | carried


def scene(
    lying: Spots,
    rows: int,
    finished: str,
    extras: Sequence[Shape] = (),
    gliding: Collection[Hashable] | None = None,
) -> Scene:
    """The table. Only the cards in `gliding`, or else all, are given an id to glide by."""
    shapes = [*_FURNITURE, *_side(rows, finished), *extras]
    for key, (card, x, y, squeeze) in lying.items():
        if gliding is None or key in gliding:
            centred = _picture(card, -cards.WIDTH / 2, 0)
            shapes.append(Group([centred], x + cards.WIDTH / 2, y, squeeze, id=key))
        else:  # a bare picture costs a quarter of the drawing commands
            shapes.append(_picture(card, x, y))
    return Scene(WIDTH, HEIGHT, shapes, FELT)


def thumbnail(game: Game) -> Scene:
    """The columns in two rows of five: a block for each run, and one for the face-down cards."""
    shapes: list[Shape] = []
    for index, blocks in enumerate(map(_blocks, game.columns)):
        x, top, step = 4 + 32 * (index % 5), 4 + 66 * (index // 5), 60 / max(len(blocks), 2)
        shapes += [] if blocks else [Box(x, top, 29, 28, None, FAINT, 1.5, 4)]
        for row, (label, ground, ink) in enumerate(blocks):
            y = top + step * row
            shapes.append(Box(x, y, 29, 0.92 * step, ground, radius=3))
            size = min(0.9 * step, 19, 28 / text_width(label, 1, bold=True))
            shapes.append(Text(x + 14.5, y + 0.46 * step, label, size, ink, bold=True))
    words = f"Deals left: {len(game.stock)}"
    return Scene(165, 152, [*shapes, Text(82, 141, words, 15, PALE)], FELT)


def _blocks(column: Column) -> list[tuple[str, str, str]]:
    """The label, ground and ink of each block, from the buried end."""
    blocks: list[tuple[str, str, str]] = []
    while run := column.run:
        ends = [RANKS[card.rank - 1] for card in dict.fromkeys([run[0], run[-1]])]
        blocks.insert(0, ("-".join(ends), cards.FACE, cards.INKS[run[0].suit]))
        column = column._replace(up=column.up[: -len(run)])
    return [(str(len(column.down)), cards.BACK, cards.GOLD), *blocks] if column.down else blocks


def tallies(results: Mapping[int, tuple[int, int]]) -> list[Shape]:
    """Games won and lost, by number of suits."""
    rows = [("suits", "won", "lost"), *((suits, *result) for suits, result in results.items())]
    return [
        Text(x, 188 + 22 * number, str(cell), 15 if number else 13, PALE, bold=number > 0)
        for number, row in enumerate(rows)
        for x, cell in zip((26, 64, 101), row)
    ]


def with_banner(table: Scene, game: Game) -> Scene:
    """The end of a game: the eight kings on parade, or word that nothing can move."""
    middle = (SIDE + WIDTH) / 2
    words = "All eight runs!" if game.is_goal() else "No way on"
    kings = [Card(KING, suit) for suit in game.finished if game.is_goal()]
    arc = [(column_x(n + 1), 160 + 3 * (n - 3.5) ** 2) for n in range(len(kings))]
    banner: list[Shape] = [
        *(_picture(king, *place) for king, place in zip(kings, arc)),
        Box(middle - 170, 340, 340, 64, INK + "e6", cards.GOLD, 2, 12),
        Text(middle, 372, words, 32, cards.GOLD, bold=True),
    ]
    return replace(table, shapes=[*table.shapes, *banner])


def stock_corner(row: int) -> Point:
    return 10 + 9 * row, STOCK_Y


def finished_corner(number: int) -> Point:
    return 10 + 5 * number, TOP + 3 * number


def _picture(card: Card | None, x: float, y: float) -> Picture:
    return Picture(cards.image(card), x, y, cards.WIDTH, cards.HEIGHT)


def _place(x: float, y: float) -> Box:
    return Box(x + 1, y + 1, cards.WIDTH - 2, cards.HEIGHT - 2, None, FAINT, 2, cards.RADIUS)


def _side(rows: int, finished: str) -> list[Shape]:
    return [
        Text(10, 12, f"Runs: {len(finished)} of 8", 14, PALE, "left", True),
        *(_picture(Card(KING, suit), *finished_corner(n)) for n, suit in enumerate(finished)),
        Text(10, STOCK_Y - 12, f"Deals left: {rows}", 14, PALE, "left", True),
        *(_picture(None, *stock_corner(row)) for row in range(rows)),
    ]


_FURNITURE: list[Shape] = [
    Box(0, 0, SIDE - 6, HEIGHT, mix(FELT, "#000000", 0.2)),
    _place(*finished_corner(0)),
    _place(*stock_corner(0)),
    *(_place(column_x(index), TOP) for index in range(COLUMNS)),
    *(
        Text(column_x(n) + cards.WIDTH / 2, 12, str(n + 1), 14, PALE, bold=True)
        for n in range(COLUMNS)
    ),
]


MOVE, DROP, DEAL_ROW, COLLECT, HALF_TURN = 0.2, 0.08, 0.45, 0.45, 0.07  # seconds


class MoveAnimation:
    """A card is known by where it lies, so each part opens on a frame that takes no time, in which
    the cards take their new names. That also makes the animation right when Undo runs it backwards.
    """

    def __init__(self, game: Game, extras: Sequence[Shape]) -> None:
        self.columns, self.rows, self.finished = list(game.columns), len(game.stock), game.finished
        self.extras = extras
        self.frames: list[Frame] = []

    def add_frame(self, lying: Spots, seconds: float = 0) -> None:
        self.frames.append(Frame(scene(lying, self.rows, self.finished, self.extras), seconds))

    def move(self, move: Move, landed: dict[int, Column], dropped: bool) -> None:
        lying = spots(self.columns)
        old = last_places(self.columns[move.source], move.source, move.size)
        new = last_places(landed[move.target], move.target, move.size)
        if not dropped:  # dragged cards are on top already
            self.add_frame(lifted(lying, {key: lying[key] for key in old}))
        lying = self._lay(landed)
        carried: Spots = {was: lying.pop(now) for was, now in zip(old, new)}
        self.add_frame(lying | carried, DROP if dropped else MOVE)

    def deal(self, landed: dict[int, Column]) -> None:
        self.rows -= 1
        before, corner = spots(self.columns), stock_corner(self.rows)
        lying = self._lay(landed)
        dealt = [last_places(column, index, 1)[0] for index, column in landed.items()]
        waiting: Spots = {key: Spot(lying[key].card, *corner) for key in dealt}
        self.add_frame(before | waiting)
        self.add_frame(lifted(lying, {key: lying[key] for key in dealt}), DEAL_ROW)

    def collect(self, index: int) -> None:
        column, lying = self.columns[index], spots(self.columns)
        run: Spots = {key: lying[key] for key in last_places(column, index, KING)}
        self.add_frame(lifted(lying, run))
        corner = finished_corner(len(self.finished))
        gathered: Spots = {key: Spot(spot.card, *corner) for key, spot in run.items()}
        left = self._lay({index: Column(column.down, column.up[:-KING])})
        self.add_frame(left | gathered, COLLECT)
        self.finished += column.up[-1].suit

    def turn(self, turned: dict[int, Card]) -> None:
        def edge_on(lying: Spots) -> Spots:
            return lying | {key: lying[key]._replace(squeeze=0.02) for key in keys}

        keys = [last_places(self.columns[index], index, 1)[0] for index in turned]
        backs = spots(self.columns)
        faces = self._lay({i: Column(self.columns[i].down[:-1], (c,)) for i, c in turned.items()})
        self.add_frame(backs)
        self.add_frame(edge_on(backs), HALF_TURN)
        self.add_frame(edge_on(faces))
        self.add_frame(faces, HALF_TURN)

    def _lay(self, changed: dict[int, Column]) -> Spots:
        self.columns = [changed.get(index, column) for index, column in enumerate(self.columns)]
        return spots(self.columns)


def frames(game: Game, move: Action, extras: Sequence[Shape], dropped: bool) -> list[Frame]:
    animation, landed = MoveAnimation(game, extras), game.landed(move)
    if isinstance(move, Move):
        animation.move(move, landed, dropped)
    else:
        animation.deal(landed)
    for index, column in landed.items():
        if len(column.run) == KING:
            animation.collect(index)
    if turned := {i: down[-1] for i, (down, up) in enumerate(animation.columns) if down and not up}:
        animation.turn(turned)
    animation.add_frame(spots(animation.columns))
    return animation.frames
