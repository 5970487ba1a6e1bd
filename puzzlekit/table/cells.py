"""Read any value as a grid of cells, and see what its moves do there.

The text alone cannot tell whether "XX" is one car or two crosses, nor where a click belongs. So
both are found by making moves and comparing the grids before and after.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from math import gcd
from typing import Any, NamedTuple

from puzzlekit.grid import DIRECTIONS, Cell, cell_name, distance
from puzzlekit.state import State

Labels = list[list[str]]  # what is written in each cell, row by row

MAX_SIDE = 30
EMPTY, WALL = ("", ".", "·", " ", "_", "-"), "#"
_MARK = r"[^\s|:,;()\[\]{}=<>/\\]"  # the others belong to sentences, or to drawings in characters
_SPACED = re.compile(rf" *(\d+|{_MARK})( +(\d+|{_MARK}))+ *")  # as in "1 2 10"
_RUN_TOGETHER = re.compile(rf"{_MARK}+|#.*#")  # a space is a cell only between walls
_BARRED = re.compile(r"[^|]+(\|[^|]+){2,}")  # as in "X| |O". A pair is more likely to be a table
_RULE = re.compile(r"[ |]*[-+=_]{3}[-+=_ |]*")  # as in "-+-+-", between rows that have bars
_CAPTION = re.compile(r".*( [^\W\d]{2}|[^\W\d]{2}:? ).*")  # as in "X to move"


def labels_of(value: Any, step: int = 0) -> Labels:
    """The cells of a tuple of rows, or else of a value's text. Short rows are filled out.

    With a `step`, the cells are known to stand so many characters apart, and may be spaces.
    """
    rows = [line[::step] for line in str(value).splitlines()] if step else _rows(value)
    grid = [[_label(cell) for cell in row] for row in rows] or [[""]]
    width = max(1, *map(len, grid))
    return [row + [""] * (width - len(row)) for row in grid]


def caption_of(value: Any) -> str:
    """A line of words above or below the rows of a value's text."""
    lines = [] if _is_rows(value) else str(value).strip("\n").splitlines()
    ends = [lines[-1], lines[0]] if len(lines) > 2 else []
    captions = [line for line in ends if _CAPTION.fullmatch(line) and not line.startswith(WALL)]
    return captions[0] if len(captions) == 1 else ""


def is_grid(value: Any) -> bool:
    """Whether a value is plainly a grid, so that it can be drawn as one without being asked."""
    if not isinstance(value, State | str | tuple):
        return False
    rows = _rows(value)
    if not _is_rows(value):
        is_plain = all(isinstance(row, list) or _RUN_TOGETHER.fullmatch(row) for row in rows)
        is_plain = is_plain or (isinstance(value, State) and str(value).isspace())
    else:  # pairs are more likely to be coordinates
        is_plain = all(isinstance(row, str) or len(row) > 2 for row in rows)
    if not (is_plain and 1 < len(rows) <= MAX_SIDE and len(set(map(len, rows))) == 1):
        return False
    are_short = all(len(_label(cell)) <= 4 for row in rows for cell in row)
    return are_short and 1 < len(rows[0]) <= MAX_SIDE


def _is_rows(value: Any) -> bool:
    is_sequence = isinstance(value, tuple | list) and not isinstance(value, State)
    return is_sequence and all(isinstance(row, str | tuple | list) for row in value)


def _rows(value: Any) -> Sequence[Any]:
    if _is_rows(value):
        return value
    lines = str(value).strip("\n").splitlines()
    if caption := caption_of(value):
        lines.remove(caption)
    if any("|" in line for line in lines):
        rows = [_cells_apart(line) for line in lines if not _RULE.fullmatch(line)]
    else:
        rows = [_cells_apart(line) for line in lines]
    return rows if all(rows) else lines


def _cells_apart(line: str) -> list[str]:
    """A row's cells, if bars or spaces keep them apart."""
    if line.startswith("|") and line.rstrip().endswith("|"):
        line = line.rstrip()[1:-1]
    if _BARRED.fullmatch(line):
        return [cell.strip() for cell in line.split("|")]
    return line.split() if _SPACED.fullmatch(line) else []


def step_of(texts: Iterable[str]) -> int:
    """How far apart the marks in some texts stand. A blank board cannot show that itself."""
    lines = [line for text in texts for line in text.splitlines()]
    return gcd(*(col for line in lines for col, mark in enumerate(line) if mark != " "))


def _label(cell: Any) -> str:
    if cell is None or isinstance(cell, bool):
        return "*" if cell else ""
    return str(cell)


def by_cell(grid: Labels) -> dict[Cell, str]:
    return {
        (row, col): label for row, labels in enumerate(grid) for col, label in enumerate(labels)
    }


# Pieces


class Block(NamedTuple):
    label: str
    cells: frozenset[Cell]

    def shifted(self, down: int, right: int) -> "Block":
        return Block(self.label, frozenset((row + down, col + right) for row, col in self.cells))

    @property
    def shape(self) -> "Block":
        row, col = min(self.cells)
        return self.shifted(-row, -col)


def pieces_of(grid: Labels, joined: Container[str]) -> dict[Hashable, Block]:
    """What stands on a grid. Cells that touch are one piece if their label is among `joined`.

    A piece that is alone in having its label is known by that, so it can be followed as it moves.
    """
    left = {cell: label for cell, label in by_cell(grid).items() if label not in (*EMPTY, WALL)}
    pieces = []
    while left:
        cells = [next(iter(left))]
        label = left.pop(cells[0])
        for row, col in cells if label in joined else ():
            for beside in ((row + down, col + right) for down, right in DIRECTIONS.values()):
                if left.get(beside) == label:
                    del left[beside]
                    cells.append(beside)
        pieces.append(Block(label, frozenset(cells)))
    counts = Counter(piece.label for piece in pieces)
    return {p.label if counts[p.label] == 1 else (p.label, min(p.cells)): p for p in pieces}


def letters_in(grid: Labels) -> set[str]:
    return {label for row in grid for label in row if label.isalpha()}


def solid_letters(moves: Iterable[tuple[Labels, Labels]]) -> set[str]:
    """The letters whose cells hold together as pieces, from the grids before and after some moves.

    A letter is loose if a move gives its cells a new shape, as each cross in tic-tac-toe does. The
    rest are solid, provided that a piece of several cells has been seen to slide.
    """
    seen, loose, slid = set[str](), set[str](), set[str]()
    for before, after in moves:
        seen |= letters_in(before) | letters_in(after)
        old, new = (Counter(p.shape for p in pieces_of(g, seen).values()) for g in (before, after))
        loose |= {shape.label for shape in new - old}
        slid |= {piece.label for piece in slides(before, after, seen) if len(piece.cells) > 1}
    return seen - loose if slid - loose else set()


def moves_near(start: Any, neighbours: Callable[[Any], Any]) -> Iterator[tuple[Any, Any]]:
    """Breadth first, each move as the pair of values before and after it. It may never end."""
    frontier, seen = [start], {start}
    for value in frontier:
        for child in neighbours(value):
            yield value, child
            if child not in seen:
                seen.add(child)
                frontier.append(child)


def slides(before: Labels, after: Labels, joined: Container[str]) -> dict[Block, Cell]:
    """The pieces that have plainly moved, and by how many rows and columns. A 0 is a gap."""
    old, new = (set(pieces_of(grid, joined).values()) for grid in (before, after))
    found = {}
    for piece in sorted(old - new, key=lambda piece: min(piece.cells)):
        gone = [other for other in old - new if other.label == piece.label]
        come = [other for other in new - old if other.shape == piece.shape]
        if len(gone) == len(come) == 1 and piece.label != "0":
            (row, col), (to_row, to_col) = min(piece.cells), min(come[0].cells)
            found[piece] = to_row - row, to_col - col
    return found


# Clicks


def changed_cells(before: Labels, after: Labels) -> list[Cell]:
    new = by_cell(after)
    return [cell for cell, label in by_cell(before).items() if new.get(cell) != label]


def own_cells(grid: Labels, moves: Sequence[Any], afters: Sequence[Labels]) -> list[Cell] | None:
    """A different cell for each move, if the moves show one. A click there makes that move."""
    changes = [changed_cells(grid, after) for after in afters]
    for choices in (
        [_named(move, cells) for move, cells in zip(moves, changes)],
        [_placed(grid, after, cells) for after, cells in zip(afters, changes)],
        [_taken(after, cells) for after, cells in zip(afters, changes)],
    ):
        if found := _one_each(choices):
            return found
    # Lights Out: each move switches a patch, and each cell that can change is the middle of one.
    middles = _one_each([_middles(cells) for cells in changes])
    return middles if middles and set(middles) == set().union(*changes) else None


def _named(move: Any, changed: list[Cell]) -> list[Cell]:
    """The changed cell that a move is, as (row, column) or by its name."""
    return [cell for cell in changed if str(move) in (str(cell), cell_name(cell))]


def _placed(before: Labels, after: Labels, changed: list[Cell]) -> list[Cell]:
    """The only cell that changes, or the only one filled by a move that empties none."""
    old, new = by_cell(before), by_cell(after)
    if len(changed) == 1:
        return changed
    filled = [cell for cell in changed if old[cell] in EMPTY]
    empties = any(new.get(cell, "") in EMPTY for cell in changed)
    return filled if len(filled) == 1 and not empties else []


def _taken(after: Labels, changed: list[Cell]) -> list[Cell]:
    """The cells of a move that only empties. In Nim and Chomp, one is in no smaller move."""
    new = by_cell(after)
    return changed if all(new.get(cell, "") in EMPTY for cell in changed) else []


def _middles(cells: list[Cell]) -> list[Cell]:
    spread = {cell: sum(distance(cell, other) for other in cells) for cell in cells}
    return [cell for cell in cells if spread[cell] == min(spread.values())]


def _one_each(choices: list[list[Cell]]) -> list[Cell] | None:
    """A cell from each list and none twice, if the shorter lists leave the longer no choice."""
    taken: dict[int, Cell] = {}
    for index in sorted(range(len(choices)), key=lambda index: len(choices[index])):
        free = set(choices[index]) - set(taken.values())
        if len(free) != 1:
            return None
        taken[index] = free.pop()
    return [taken[index] for index in range(len(choices))]


def change_in_words(before: Labels, after: Labels, joined: Container[str]) -> str | None:
    """A short name for the move between two grids, such as "A right 2", if one can be seen."""
    words, pieces = [], pieces_of(before, joined)
    for piece, (down, right) in slides(before, after, joined).items():
        place = "" if piece.label in pieces else f" at {cell_name(min(piece.cells))}"
        legs = [("down", down), ("up", -down), ("right", right), ("left", -right)]
        ways = [way if far == 1 else f"{way} {far}" for way, far in legs if far > 0]
        words.append(f"{piece.label}{place} {' '.join(ways)}")
    if 0 < len(words) <= 2:
        return ", ".join(words)
    changed = changed_cells(before, after)
    if len(changed) == 1:
        label = by_cell(after).get(changed[0], "")
        return f"{'Clear' if label in EMPTY else f'{label} at'} {cell_name(changed[0])}"
    return f"Change {' '.join(map(cell_name, changed))}" if 0 < len(changed) <= 5 else None


def move_names(value: Any, children: Sequence[Any]) -> list[str | None]:
    """A name for the move to each child, for a plain value, whose moves have none of their own."""
    grid, afters = labels_of(value), [labels_of(child) for child in children]
    joined = solid_letters((grid, after) for after in afters)
    names = [change_in_words(grid, after, joined) for after in afters]
    for index, cell in enumerate(own_cells(grid, children, afters) or ()):
        if len(changed_cells(grid, afters[index])) > 1 and not slides(grid, afters[index], joined):
            names[index] = cell_name(cell)
    return names
