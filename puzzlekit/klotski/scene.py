"""The picture of a Klotski board: a wooden box, its door, and the household inside."""

from collections import defaultdict
from itertools import chain, repeat

from puzzlekit.draw import Box, Group, Line, Point, Scene, Shape, Text, text_width
from puzzlekit.draw.palette import BLUE, GREEN, INK, ORANGE, PAPER, PURPLE, RED, SKY, WHITE, mix
from puzzlekit.draw.shapes import slab
from puzzlekit.klotski.rules import Board, Cell, Piece, all_cells, corner_of, shape_of

WOOD, FLOOR = "#6b4a2f", "#efe3cb"
WALL, MARGIN, APRON, GAP = 14, 8, 26, 3

# For each traditional shape: its colour, the colour of its writing, and names for its pieces.
HOUSEHOLD = {
    all_cells(2, 2): (RED, WHITE, ["daughter"]),
    all_cells(2, 1): (BLUE, WHITE, ["father", "mother", "grandpa", "grandma", "uncle", "aunt"]),
    all_cells(1, 2): (GREEN, WHITE, ["brother", "sister", "cousin", "nephew", "niece"]),
    all_cells(1, 1): (ORANGE, INK, ["cook", "maid", "clerk", "porter", "tutor", "nurse"]),
}


class Layout:
    """Where the cells of a board lie on the screen."""

    def __init__(self, board: Board) -> None:
        self.box = box = board.box
        self.cell = min(72, 360 // box.rows, 480 // box.cols)
        self.origin = MARGIN + WALL
        self.width = box.cols * self.cell + 2 * self.origin
        self.height = box.rows * self.cell + 2 * self.origin + APRON - MARGIN

    def point(self, row: float, col: float) -> Point:
        return self.origin + col * self.cell, self.origin + row * self.cell

    def cell_at(self, x: float, y: float) -> Cell:
        return int((y - self.origin) // self.cell), int((x - self.origin) // self.cell)

    def middle(self, piece: Piece) -> Point:
        return self.point(*_heart(piece))


def leaver(board: Board) -> Piece | None:
    """Where a piece stands just before it leaves: the goal, if that is one block on the floor."""
    piece, *others = board.box.goal
    on_the_floor = max(piece)[0] == board.box.rows - 1
    return piece if not others and on_the_floor and _is_block(piece) else None


def names(board: Board) -> dict[str, str]:
    """A name for each letter. Shapes that the tradition does not know go by their letter."""
    by_shape = defaultdict(list)
    for piece, label in board.pieces.items():
        by_shape[shape_of(piece)].append(label)
    found: dict[str, str] = {}
    for shape, labels in by_shape.items():
        family = HOUSEHOLD[shape][2] if shape in HOUSEHOLD else []
        found |= dict(zip(sorted(labels), chain(family, repeat(""))))
    return found


def scene(
    board: Board,
    moved: tuple[str, float, float] | None = None,
    chosen: str | None = None,
    small: bool = False,
) -> Scene:
    """`moved` draws one piece so many rows and columns from its place; `chosen` gets a ring."""
    layout, named = Layout(board), names(board)
    shapes, labels = _box(board, layout, small), []
    outline = [] if small or leaver(board) else _goal_outline(board, layout)
    for piece, label in sorted(board.pieces.items(), key=lambda p: (p[1] == chosen, p[1])):
        row, col = corner_of(piece)
        down, right = moved[1:] if moved and moved[0] == label else (0, 0)
        look = _piece(shape_of(piece), layout.cell, label == chosen, small)
        writing = [] if small else _writing(shape_of(piece), layout.cell, label, named[label])
        at = layout.point(row + down, col + right)
        if outline:  # it is drawn over the pieces, so their names must go over it in turn
            plate = _plate(shape_of(piece), layout.cell, named[label])
            labels.append(Group([plate, *writing], *at, id=(label, "name")))
        shapes.append(Group(look if outline else look + writing, *at, id=label))
    shapes += [*outline, *labels]
    return Scene(layout.width, layout.height - (APRON - MARGIN) * small, shapes)


def _box(board: Board, layout: Layout, small: bool) -> list[Shape]:
    width, height = board.box.cols * layout.cell, board.box.rows * layout.cell
    shapes: list[Shape] = [
        Box(MARGIN, MARGIN, width + 2 * WALL, height + 2 * WALL, WOOD, radius=0 if small else 12),
        Box(*layout.point(0, 0), width, height, FLOOR),
    ]
    if piece := leaver(board):
        x, y = layout.point(board.box.rows, min(piece)[1])
        wide = (max(piece)[1] - min(piece)[1] + 1) * layout.cell
        shapes.append(Box(x, y, wide, WALL + 1, PAPER))
        if not small:
            shapes.append(Text(x + wide / 2, y + 20, "▼ door ▼" if wide > 90 else "▼", 16, WOOD))
    elif not small:
        shapes.append(Text(layout.width / 2, layout.height - 13, "Fill the outline", 15, WOOD))
    return shapes


def _goal_outline(board: Board, layout: Layout) -> list[Shape]:
    edges = []
    for piece in board.box.goal:
        for row, col in piece:
            sides = {
                (row - 1, col): [(row, col), (row, col + 1)],
                (row + 1, col): [(row + 1, col), (row + 1, col + 1)],
                (row, col - 1): [(row, col), (row + 1, col)],
                (row, col + 1): [(row, col + 1), (row + 1, col + 1)],
            }
            edges += [ends for beyond, ends in sides.items() if beyond not in piece]
    return [Line([layout.point(*end) for end in ends], INK, 4) for ends in edges]


def _colours(shape: Piece) -> tuple[str, str]:
    if shape in HOUSEHOLD:
        return HOUSEHOLD[shape][:2]
    return (SKY if _is_block(shape) else PURPLE), INK


def _piece(shape: Piece, cell: int, chosen: bool, small: bool) -> list[Shape]:
    colour = _colours(shape)[0]
    if small:
        return slab(shape, cell, GAP + 1, colour, 0)
    rim = slab(shape, cell, -1, INK, 12) if chosen else []
    edge = slab(shape, cell, GAP, WHITE if chosen else mix(colour, INK, 0.3), 9)
    return [*rim, *edge, *slab(shape, cell, GAP + 2.5, colour, 7)]


def _writing(shape: Piece, cell: int, label: str, name: str) -> list[Shape]:
    row, col = _heart(shape)
    x, y, ink = col * cell, row * cell, _colours(shape)[1]
    if not name or cell < 56:
        return [Text(x, y, label, cell * 0.36, ink, bold=True)]
    room = 2 * col - 0.22  # in cells, as `col` is half of the piece's width
    size = cell * min(0.32 if len(shape) == 4 else 0.22, room / text_width(name, 1))
    return [
        Text(x, y - cell * 0.15, label, cell * 0.3, ink, bold=True),
        Text(x, y + cell * 0.17 + (size - cell * 0.2), name, size, ink),
    ]


def _plate(shape: Piece, cell: int, name: str) -> Shape:
    """A patch of the piece's own colour, behind its writing."""
    row, col = _heart(shape)
    wide, high = (0.5, 0.5) if not name or cell < 56 else (0.84, 0.68)
    wide = 1.6 if len(shape) == 4 and name and cell >= 56 else wide
    x, y = (col - wide / 2) * cell, (row - 0.32 * high / 0.68) * cell
    return Box(x, y, wide * cell, (high + 0.12 * (wide > 1)) * cell, _colours(shape)[0])


def _is_block(piece: Piece) -> bool:
    shape = shape_of(piece)
    return shape == all_cells(max(shape)[0] + 1, max(shape)[1] + 1)


def _heart(piece: Piece) -> tuple[float, float]:
    """The middle of a block, or of the most central cell of any other shape."""
    row, col = (sum(values) / len(piece) for values in zip(*piece))
    if not _is_block(piece):
        row, col = min(sorted(piece), key=lambda c: (c[0] - row) ** 2 + (c[1] - col) ** 2)
    return row + 0.5, col + 0.5
