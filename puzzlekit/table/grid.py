"""The ready view of any grid: its cells are clicked, and its pieces dragged."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise, zip_longest
from typing import Any, NamedTuple

from puzzlekit.draw import Box, Group, Point, Scene, Shape, Text, text_width
from puzzlekit.draw import palette as colours
from puzzlekit.draw.palette import GREY, INK, MIST, RED, WHITE, mix
from puzzlekit.draw.shapes import slab
from puzzlekit.grid import DIRECTION_WORDS, Cell, cell_name, column_name
from puzzlekit.search import children
from puzzlekit.state import IllegalMove, is_for_two, moves_left
from puzzlekit.table import cells
from puzzlekit.table.cells import EMPTY, WALL, Block, Labels
from puzzlekit.table.plain import MenuView, unwrapped
from puzzlekit.table.view import ARROWS, Event, Grip, Hint, Pointer, Rows, spelt_out

MARGIN = 22  # round a grid, for the letters and numbers that name its cells
SAMPLE = 100  # moves that are looked at, to see what kind of game this is
MAX_BUTTONS = 30  # more moves than this get no buttons, if each has a cell to click
# Red is kept for X, which by custom is the piece that matters, as in Rush Hour.
_HUES = (colours.BLUE, colours.GREEN, colours.ORANGE, colours.PURPLE, colours.SKY, colours.YELLOW)
_FILLS = (*_HUES, GREY, *(mix(hue, WHITE, 0.5) for hue in _HUES))
_SIDES = {"R": RED, "Y": colours.YELLOW, "●": MIST, "○": WHITE}  # marks that name their colour


class Option(NamedTuple):
    """A legal move, and what it does to the grid."""

    move: Any
    changed: list[Cell]
    filled: set[Cell]  # every cell that is not empty after it
    slides: dict[Block, Cell]
    cell: Cell | None  # its own, if each move has one


class GridView(MenuView):
    """Draws any grid of characters, or tuple of rows. A dot is an empty cell, and # is a wall.

    Cells with one letter that touch are one piece if the moves slide them together. To settle
    that yourself, pass `pieces`.
    """

    welcome = "Click a cell. By keyboard: the arrows choose one, and Space plays it."

    def __init__(self, pieces: bool | None = None) -> None:
        self.pieces = pieces
        self.solid: set[str] | None = None  # the letters that join up; None until moves are seen
        self.has_slides = False
        self.drops = False  # whether a whole column stands for its one move, as in Connect Four
        self.step = 0  # characters from cell to cell, if the empty board's text is all spaces
        self.cursor: Cell | None = None
        self._options = lru_cache(16)(self._find_options)  # every redraw asks for them
        self.let_go()

    def learn(self, moves: Iterable[tuple[Any, Any]]) -> None:
        """See what kind of game this is, from the values before and after some moves."""
        sample: list[tuple[Any, Any]] = []
        with suppress(Exception):  # a fault in the rules must not hide the position that has it
            sample.extend(islice(moves, SAMPLE))
        if sample and str(sample[0][0]).isspace():
            self.step = cells.step_of(str(after) for _, after in sample)
        grids = [(self._labels(before), self._labels(after)) for before, after in sample]
        self.solid = cells.solid_letters(grids)
        self.has_slides = any(cells.slides(*pair, self._joined(pair[0])) for pair in grids)

    def open(self) -> None:
        start = self.table.state
        self.learn(cells.moves_near(start, children))
        if self.has_slides:
            self.welcome = "Drag a piece, or choose a move."
        else:
            with suppress(Exception):
                self.drops = self._pieces_fall(start)
        if self.table.message == GridView.welcome:
            self.table.say(self.welcome)

    def let_go(self) -> None:
        self.carried: dict[Hashable, Point] = {}  # the piece being dragged, and how far
        self.narrowed: list[Option] = []  # the moves that a first click has left
        self.first_click: Cell | None = None

    def changed(self, event: Event) -> None:
        self.let_go()

    # Drawing

    def scene(self, state: Any) -> Scene:
        picture, grid = self._picture(state, MARGIN), self._labels(state)
        side, shapes, height = _side(grid), list(picture.shapes), picture.height
        for col in range(len(grid[0]) if side > 15 else 0):
            shapes.append(Text(MARGIN + (col + 0.5) * side, 10, column_name(col), 13, GREY))
        for row in range(len(grid) if side > 15 else 0):
            shapes.append(Text(10, MARGIN + (row + 0.5) * side, str(row + 1), 13, GREY))
        shapes += [_ring(cell, side, colours.BLUE) for cell in self._second_clicks()]
        if self.cursor:
            shapes.append(_ring(self.cursor, side, INK))
        if caption := cells.caption_of(unwrapped(state)):
            size = min(18, (picture.width - 8) / text_width(caption, 1))
            shapes.append(Text(picture.width / 2, height + 10, caption, size))
            height += 26
        return replace(picture, shapes=shapes, height=height)

    def thumbnail(self, state: Any) -> Scene:
        return self._picture(state, 4)

    def read_out(self, state: Any) -> str:
        rows = (
            ["empty" if label in EMPTY else label for label in row] for row in self._labels(state)
        )
        return f"{spelt_out(rows)} {cells.caption_of(unwrapped(state))}".strip()

    def change_in_words(self, before: Any, after: Any) -> str:
        """The move between two values, for a replay."""
        grid = self._labels(before)
        return cells.change_in_words(grid, self._labels(after), self._joined(grid)) or ""

    def point_out(self, state: Any, move: Any) -> Hint:
        own = [o.cell for o in self._options(state) if o.move == move and o.cell]
        rings = [_ring(cell, _side(self._labels(state)), colours.BLUE) for cell in own]
        has_name = isinstance(move, str)  # its "a1" may not be the margin's
        return Hint(f"Try {cell_name(own[0]) if own and not has_name else move}.", rings)

    def _picture(self, state: Any, margin: float) -> Scene:
        if self.solid is None:
            self.learn(cells.moves_near(state, children))
        grid = self._labels(state)
        side, shapes = _side(grid), list[Shape]()
        for (row, col), label in cells.by_cell(grid).items():
            fill = INK if label == WALL else WHITE
            shapes.append(Box(margin + col * side, margin + row * side, side, side, fill, MIST, 1))
        width, height = side * len(grid[0]), side * len(grid)
        shapes.append(Box(margin, margin, width, height, None, INK, 3))
        for key, piece in cells.pieces_of(grid, self._joined(grid)).items():
            (row, col), (dx, dy) = min(piece.cells), self.carried.get(key, (0, 0))
            x, y = margin + col * side + dx, margin + row * side + dy
            shapes.append(Group(_piece_shapes(piece.shape, side), x, y, id=key))
        around = margin + min(margin, 8)
        return Scene(width + around, height + around, shapes)

    def _joined(self, grid: Labels) -> set[str]:
        if self.pieces is None:
            return self.solid or set()
        return cells.letters_in(grid) if self.pieces else set()

    # Input

    def controls(self, state: Any) -> Rows:
        (buttons,) = super().controls(state)
        is_crowd = len(buttons) > MAX_BUTTONS and self._options(state)[0].cell
        return [[] if is_crowd else buttons]

    def grips(self, state: Any) -> list[Grip]:
        grid = self._labels(state)
        side, grips = _side(grid), []
        options = self._options(state) if self.has_slides else []
        for key, piece in cells.pieces_of(grid, self._joined(grid)).items():
            if any(piece in option.slides for option in options):
                corners = [(MARGIN + col * side, MARGIN + row * side) for row, col in piece.cells]
                tracks = [
                    ((from_col * side, from_row * side), (col * side, row * side))
                    for way in self._reach(state, piece).values()
                    for (from_row, from_col), (row, col) in pairwise([(0, 0), *(s for s, _ in way)])
                ]
                grips.append(Grip([Box(*xy, side, side) for xy in corners], [key], tracks))
        return grips

    def pointer(self, state: Any, pointer: Pointer) -> list[Any]:
        self.carried, self.cursor = {}, None
        if pointer.kind in ("down", "cancel"):
            return []
        grid = self._labels(state)
        side, x, y = _side(grid), pointer.x - pointer.dx, pointer.y - pointer.dy
        held = [grip for grip in self.grips(state) if grip.covers(x, y)] if pointer.dragged else []
        if not held:  # a press that ends on another cell is no click
            cell = _cell_at(x, y, side)
            is_click = pointer.kind == "up" and cell == _cell_at(pointer.x, pointer.y, side)
            return self._click(state, cell) if is_click and cell in cells.by_cell(grid) else []
        (key,), (dx, dy) = held[0].ids, held[0].offset_for(pointer.dx, pointer.dy)
        if pointer.kind == "drag":
            self.carried = {key: (dx, dy)}
            return []
        reach = self._reach(state, cells.pieces_of(grid, self._joined(grid))[key])
        reach[0, 0] = []
        nearest = min(reach, key=lambda shift: math.dist(shift, (dy / side, dx / side)))
        return [move for _, move in reach[nearest]]

    def key(self, state: Any, key: str) -> list[Any]:
        """An arrow makes the only move that slides that way. With no slides, it moves a cursor."""
        if key in ARROWS and self.has_slides:
            moves = [o.move for o in self._options(state) if ARROWS[key] in o.slides.values()]
            if len(moves) != 1:
                count, way = "More than one" if moves else "No", DIRECTION_WORDS[ARROWS[key]]
                raise IllegalMove(f"{count} move goes one cell {way}. Use a move's button.")
            return moves
        if self.has_slides or key not in (*ARROWS, " ", "Enter"):
            return []
        if self.cursor and key not in ARROWS:
            return self._click(state, self.cursor)
        labels = cells.by_cell(self._labels(state))
        if self.cursor is None:
            self.cursor = 0, 0
        else:
            onward = self.cursor[0] + ARROWS[key][0], self.cursor[1] + ARROWS[key][1]
            self.cursor = onward if onward in labels else self.cursor
        label = labels[self.cursor]
        self.table.say(f"{cell_name(self.cursor)} is {'empty' if label in EMPTY else label}.")
        return []

    def _labels(self, state: Any) -> Labels:
        return cells.labels_of(unwrapped(state), self.step)

    def _find_options(self, state: Any) -> list[Option]:
        grid, moves = self._labels(state), list(state.moves())
        afters, joined = [self._labels(state.after(move)) for move in moves], self._joined(grid)
        own = cells.own_cells(grid, moves, afters)
        return [
            Option(
                move,
                cells.changed_cells(grid, after),
                {at for at, label in cells.by_cell(after).items() if label not in EMPTY},
                cells.slides(grid, after, joined) if self.has_slides else {},
                cell,
            )
            for move, after, cell in zip_longest(moves, afters, own or ())
        ]

    def _pieces_fall(self, state: Any) -> bool:
        """Whether each move makes room for one in the cell above it, where there was none."""
        own = {o.cell: o.move for o in self._options(state) if o.cell}

        def makes_room(row: int, col: int) -> bool:
            child, above = state.after(own[row, col]), (row - 1, col)
            if above in own:
                return False
            return not moves_left(child) or above in [o.cell for o in self._options(child)]

        below_top = [cell for cell in own if cell[0] > 0]
        return len(below_top) > 1 and all(makes_room(*cell) for cell in below_top)

    def _click(self, state: Any, cell: Cell) -> list[Any]:
        """The move that a click can only mean. Otherwise it marks cells, for a second click."""
        if cell in (marked := self._second_clicks()):
            return [marked[cell]]
        self.let_go()
        options = self._options(state)
        own = [o for o in options if o.cell == cell or (self.drops and _is_in_column(o, cell))]
        sliding = [o for o in options if any(cell in piece.cells for piece in o.slides)]
        found = own or sliding or [o for o in options if cell in o.changed and o.cell is None]
        if not found:
            raise IllegalMove(f"There is no move at {cell_name(cell)}.")
        # A puzzle's piece slides at a tap. But a pawn or a peg is first chosen, and then its place.
        is_tap = sliding and not is_for_two(state)
        is_landing = cells.by_cell(self._labels(state))[cell] in EMPTY
        if len(found) == 1 and (own or is_tap or is_landing):
            return [found[0].move]
        self.narrowed, self.first_click = found, cell
        how = "Click a marked cell, or use" if self._second_clicks() else "Use"
        self.table.say(f"You chose {cell_name(cell)}. {how} a move's button.")
        return []

    def _second_clicks(self) -> dict[Cell, Any]:
        """A move for each cell that tells it from the others: where it ends, if that will do."""
        counts = Counter(cell for option in self.narrowed for cell in option.changed)
        marked: dict[Cell, Any] = {}
        for option in self.narrowed:
            telling = [c for c in option.changed if counts[c] == 1 and c != self.first_click]
            ends = [cell for cell in telling if cell in option.filled]
            marked |= dict.fromkeys(ends or telling, option.move)
        return marked

    def _reach(self, state: Any, piece: Block) -> dict[Cell, list[tuple[Cell, Any]]]:
        """Breadth first, the shifts that moves can give a piece, each with its (shift, move)s."""
        ways: dict[Cell, list[tuple[Cell, Any]]] = {(0, 0): []}
        frontier = [(state, (0, 0))]
        for position, (down, right) in frontier:
            here = piece.shifted(down, right)
            for option in self._options(position):
                move, slides = option.move, option.slides
                if here not in slides:
                    continue
                shift = down + slides[here][0], right + slides[here][1]
                if shift not in ways:
                    ways[shift] = [*ways[down, right], (shift, move)]
                    child = position.after(move)
                    # One drag keeps to one line. It stops once it has pushed something, has won,
                    # or has used up a turn.
                    must_stop = len(slides) > 1 or child.is_over() or is_for_two(child)
                    if 0 in shift and not must_stop:
                        frontier.append((child, shift))
        return {shift: way for shift, way in ways.items() if len(way) == 1 or (way and 0 in shift)}


def _is_in_column(option: Option, cell: Cell) -> bool:
    return option.cell is not None and option.cell[1] == cell[1]


def _side(grid: Labels) -> int:
    return max(4, min(64, 380 // len(grid), 470 // len(grid[0])))


def _cell_at(x: float, y: float, side: int) -> Cell:
    return int((y - MARGIN) // side), int((x - MARGIN) // side)


def _ring(cell: Cell, side: int, colour: str) -> Box:
    x, y = MARGIN + cell[1] * side + 2, MARGIN + cell[0] * side + 2
    return Box(x, y, side - 4, side - 4, None, colour, 4, 6)


def _piece_shapes(piece: Block, side: int) -> list[Shape]:
    """A piece whose first cell is (0, 0), with its label in the middle."""
    label = piece.label
    if label in _SIDES and len(piece.cells) == 1:
        fill = _SIDES[label]
    elif label.isalpha():
        fill = RED if label in "Xx" else _FILLS[(ord(label[0]) - ord("A")) % len(_FILLS)]
    else:
        tint = colours.SKY if label.isdigit() else colours.ORANGE
        fill = WHITE if label == "0" else mix(tint, WHITE, 0.4)
    row, col = (sum(lines) / len(piece.cells) for lines in zip(*piece.cells))
    if (round(row), round(col)) not in piece.cells:
        row = col = 0
    is_dark = fill in (colours.BLUE, colours.GREEN, RED, GREY)
    ink = WHITE if is_dark else GREY if label == "0" else INK
    size = side * min(0.45, 0.75 / text_width(label, 1, bold=True))
    writing = Text((col + 0.5) * side, (row + 0.5) * side, label, size, ink, bold=True)
    return [*slab(piece.cells, side, side / 16, fill, side / 6), writing]
