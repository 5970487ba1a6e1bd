"""From text, in any of the ways that people write a grid, to a Klotski board and its goal."""

import re
import textwrap
import unicodedata
from collections import Counter, defaultdict
from itertools import pairwise, product
from string import ascii_uppercase
from typing import Any, NamedTuple

from puzzlekit import reading
from puzzlekit.grid import Cell, where
from puzzlekit.klotski.rules import (
    MAX_SIDE,
    METRICS,
    Board,
    Piece,
    Puzzle,
    all_cells,
    rim,
    shape_of,
    shifted,
)
from puzzlekit.reading import Table
from puzzlekit.state import ParseError
from puzzlekit.wording import shortened

# Japanese and Chinese sets write one name across the two cells of a piece.
NAMES = "父親 母親 祖父 祖母 兄弟 番頭 手代 下男 下女 "
NAMES += "関羽 關羽 关羽 張飛 张飞 趙雲 赵云 馬超 马超 黄忠 黃忠"
TRADITIONAL = (5, 4)  # rows and columns
HALVES = {"^": ("v", 1, 0), "<": (">", 0, 1)}  # the other half, and where it lies
_USE_DOTS = "Write . for each empty cell."


class Sketch(NamedTuple):
    """A box as it was written, before its cells are joined into pieces."""

    rows: int
    cols: int
    labels: dict[Cell, str]
    door: int | None = None  # the left column of a door drawn in the bottom wall


def _are_labels(letters: str, below: str) -> bool:
    """Any letter may be a label, if it is of the case and script of those below.

    A phone may have made the first a capital. A name such as "Classic" is longer than any row.
    """
    if letters.istitle() and len(letters) > max(map(len, below.split("\n"))) + 1:
        return False
    return _kinds(letters[1:]) <= _kinds(below) or set(letters.upper()) <= set(below.upper())


def _kinds(text: str) -> set[str]:
    """Which it has of capitals, small letters, letters with no case, and digits."""
    return {unicodedata.category(sign) for sign in text if sign.isalnum() and sign != "0"}


def _sketch(lines: list[str]) -> Sketch:
    filled = [line for line in lines if reading.holds_something(line)]
    if not filled:
        raise ParseError("There is no board in the text. Expected rows such as HAAI/HAAI/JBBK.")
    size, door = _size_line(filled), None
    if re.fullmatch(r"#{3,}", filled[0].strip()):
        rows, door = _inside_walls(filled)
    else:
        rows = _folded(_split(filled[1:] if size else filled), size)
        _refuse_unclear_blanks(lines, rows)
    _check_shape(rows, size)
    _refuse_numbering(rows)
    labels = {
        (r, c): label
        for r, row in enumerate(rows)
        for c, label in enumerate(row)
        if label.strip() and not set(label) <= reading.EMPTY_MARKS
    }
    if set(HALVES) & set(labels.values()):
        _join_halves(labels)
    _join_names(labels)
    return Sketch(len(rows), len(rows[0]), labels, door)


def _size_line(lines: list[str]) -> Cell | None:
    """A first line such as "5 4", unless it is itself a row of a board two cells wide."""
    found = re.fullmatch(r"(\d\d?) ?[x×,;\s] ?(\d\d?)", lines[0].strip(" \t,;"))
    if found and any(len(row) != 2 for row in reading.table(lines[1:])):
        return int(found[1]), int(found[2])
    return None


def _inside_walls(lines: list[str]) -> tuple[Table, int | None]:
    rows: Table = []
    for number, line in enumerate((line.strip() for line in lines[1:]), 1):
        if re.fullmatch(r"#+(--)?#+", line):
            if any(below.strip(" .\t") for below in lines[number + 1 :]):
                raise ParseError(f"Row {number} is a wall, so no pieces may follow it.")
            if "." in "".join(map("".join, rows)) and " " in "".join(map("".join, rows)):
                raise ParseError(
                    "The box holds both spaces and dots. In this notation the dots mark where a "
                    "piece must go. Write . for every empty cell, and pass that place as goal=."
                )
            return rows, line.index("-") - 1 if "-" in line else None
        if not re.fullmatch(r"#[^#]+#", line):
            raise ParseError(f"Row {number}: expected a wall (#) at each end and none between.")
        rows.append(list(line[1:-1]))
    raise ParseError("The box has a top wall of # signs, but no bottom wall.")


def _split(lines: list[str]) -> Table:
    if all(re.fullmatch(r"\|[^|]+\|", line.strip()) for line in lines):  # the sides of a border
        lines = [line.strip()[1:-1] for line in lines]
    fields, text = reading.trimmed(reading.table(lines)), "\n".join(lines)
    if not fields:
        raise ParseError("The rows have no cells. Expected rows such as HAAI/HAAI/JBBK.")
    if max(map(len, fields)) == 1 and " " not in text:
        return [list(row[0]) for row in fields]
    if re.search(r"[,;|]|\S\t", text) and max(map(len, fields)) > 1:
        return fields
    is_spaced = min(map(len, fields)) > 1
    if reading.EMPTY_MARKS & set(text):  # empty cells have a mark, so spaces only part cells
        return fields if is_spaced else [list("".join("".join(row).split())) for row in fields]
    if is_spaced:
        raise ParseError(
            "It is not clear whether the spaces part the cells or are empty cells. " + _USE_DOTS
        )
    lines = [line.rstrip() for line in textwrap.dedent(text).split("\n")]
    return [list(line.ljust(max(map(len, lines)))) for line in lines]


def _folded(rows: Table, size: Cell | None) -> Table:
    """One line of twenty cells is the traditional box; one line of words is a word a row."""
    height, width = size or TRADITIONAL
    if len(rows) == 1 and len(rows[0]) == height * width:
        return [rows[0][start : start + width] for start in range(0, height * width, width)]
    if len(rows) == 1 and min(map(len, rows[0])) > 2:
        return [list(word) for word in rows[0]]
    return rows


def _refuse_unclear_blanks(lines: list[str], rows: Table) -> None:
    """Where a blank is an empty cell, a blank line or edge may be part of the box, or may not."""
    if all(label.strip() for row in rows for label in row):
        return
    filled = [number for number, line in enumerate(lines) if reading.holds_something(line)]
    gaps = [below - above for above, below in pairwise(filled[-len(rows) :])]
    if len(set(gaps)) > 1:  # evenly spaced lines are only double spacing
        raise ParseError(
            f"The blank line after row {gaps.index(max(gaps)) + 1} could be a row of empty cells, "
            f"or only spacing. {_USE_DOTS}"
        )
    written = reading.table(lines)
    if written != reading.trimmed(written) and (len(rows), len(rows[0])) != TRADITIONAL:
        raise ParseError(
            "The blank rows or columns at the edge could be empty cells, or only a margin. "
            + _USE_DOTS
        )


def _refuse_numbering(rows: Table) -> None:
    """Row numbers and column headings would be read as small pieces, and give another puzzle.

    Pieces that just happen to be in order are written in the way that the other pieces are.
    """
    columns = [list(column) for column in zip(*rows)]
    for name, (edge, *others) in (("row", rows), ("column", columns)):
        rest = "".join(map("".join, others))
        if rest and reading.is_numbering(edge) and not _kinds("".join(edge)) & _kinds(rest):
            raise ParseError(f"The first {name}, {' '.join(edge)}, could be pieces or numbering.")


def _check_shape(rows: Table, size: Cell | None) -> None:
    if not rows:
        raise ParseError("There are no rows between the walls.")
    widths = [len(row) for row in rows]
    width = max(widths[: MAX_SIDE + 1], key=widths.count)
    if len(rows) > MAX_SIDE or width > MAX_SIDE:
        raise ParseError(
            f"The board has {len(rows)} rows and {width} columns. The limit is {MAX_SIDE} of each."
        )
    for number, count in enumerate(widths):
        if count != width:
            place = where((number, min(count, width)))
            raise ParseError(f"At {place}: expected {width} cells in the row, found {count}.")
    if size and sorted(size) != sorted((len(rows), width)):
        raise ParseError(
            f"The first line says {size[0]} by {size[1]}, but the board is {len(rows)} by {width}."
        )


def _join_halves(labels: dict[Cell, str]) -> None:
    """One character a shape: ^ over v, < beside >, and 2 for every single cell."""
    marks = {cell: label.lower() for cell, label in labels.items()}
    for (row, col), mark in marks.items():
        if mark in HALVES:
            other, down, right = HALVES[mark]
            partner = row + down, col + right
            if marks.get(partner) != other:
                raise ParseError(f"At {where(partner)}: expected {other} to finish the {mark}.")
            labels[row, col] = labels[partner] = f"{mark}{row},{col}"
        elif mark == "2":
            labels[row, col] = f"{mark}:{row},{col}"
    for cell, label in labels.items():
        if label in ("v", "V", ">"):
            raise ParseError(f"At {where(cell)}: {label} is half a piece, and expected its other.")


def _join_names(labels: dict[Cell, str]) -> None:
    written = dict(labels)

    def alone(row: int, col: int) -> bool:
        around = (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)
        return all(written.get(cell) != written[row, col] for cell in around)

    for (down, right), (row, col) in product([(1, 0), (0, 1)], written):
        first, second = (row, col), (row + down, col + right)
        name = labels[first] + labels.get(second, "?")
        if name in NAMES.split() and (alone(*first) or alone(*second)):
            labels[first] = labels[second] = f"{name}{row},{col}"


# From labelled cells to pieces and a goal

DAUGHTER = all_cells(2, 2)
GOAL_MARKS = "*!$★☆"  # what level files write for the piece that must get out
_NO_WALLS = (
    "Some level files write the walls and the door as cells. Give only the inside of the box, "
    "and say where a piece must end up with goal=."
)
_SPARE_LABELS = [letter + digit for digit in ("", "1", "2", "3") for letter in ascii_uppercase]


def parse(text: Any, goal: Any = None, metric: str = "line") -> Board:
    """A board from its text: a letter a piece, `.` for an empty cell, a row a line.

    `goal` is a grid of the same size that shows where some pieces must end up. Left out, the
    2x2 piece must reach the bottom centre. `metric` is what counts as one move: "step", "line"
    or "piece".
    """
    if not isinstance(metric, str) or metric.strip().lower() not in METRICS:
        raise ValueError(f'metric must be "step", "line" or "piece", not {metric!r}.')

    def build(lines: list[str]) -> Board:
        grid = _sketch(lines)
        pieces = _pieces(grid)
        wanted = _door_goal(grid, pieces) if goal is None else _drawn_goal(goal, grid, pieces)
        box = Puzzle(grid.rows, grid.cols, wanted, metric.strip().lower())
        return Board(box, _printable(pieces))

    return reading.read(text, _are_labels, build)


def _pieces(grid: Sketch) -> dict[Piece, str]:
    cells: defaultdict[str, set[Cell]] = defaultdict(set)
    for cell, label in grid.labels.items():
        if label in ("#", "\ufffd"):
            raise ParseError(f"At {where(cell)}: expected a letter or a dot, found {label}.")
        if re.fullmatch(r"-\d+", label):
            raise ParseError(f"At {where(cell)}: {label} is not a piece. {_NO_WALLS}")
        cells[label].add(cell)
    pieces = {frozenset(piece): label for label, piece in cells.items()}
    for piece, label in pieces.items():
        _refuse_a_wall(piece, label, grid)
        _check_in_one_part(piece, label)
        for cell in sorted(rim(piece) & grid.labels.keys()):
            if grid.labels[cell].lower() == label.lower():
                raise ParseError(
                    f"{label!r} touches {grid.labels[cell]!r} at {where(cell)}: that could be one "
                    "piece or two. Use the same case for one piece, or another letter for two."
                )
    if not pieces:
        raise ParseError("The grid has no pieces. Expected a letter for each piece.")
    return pieces


def _refuse_a_wall(piece: Piece, label: str, grid: Sketch) -> None:
    border = all_cells(grid.rows, grid.cols) - shifted(
        all_cells(grid.rows - 2, grid.cols - 2), 1, 1
    )
    if min(grid.rows, grid.cols) > 3 and len(piece & border) > 0.7 * len(border):
        raise ParseError(f"{shortened(label, 20)!r} runs round the edge like a wall. {_NO_WALLS}")


def _check_in_one_part(piece: Piece, label: str) -> None:
    part = frozenset([min(piece)])
    while more := rim(part) & piece:
        part |= more
    if part != piece:
        raise ParseError(
            f"{shortened(label, 20)!r} is at {where(min(part))} and at {where(min(piece - part))}, "
            "which are not joined, so it is not clear which cells make a piece. "
            "Give each piece a letter of its own, and write . for an empty cell."
        )


def _door_goal(grid: Sketch, pieces: dict[Piece, str]) -> frozenset[Piece]:
    squares = [label for piece, label in pieces.items() if shape_of(piece) == DAUGHTER]
    for mark in set(GOAL_MARKS) & set(pieces.values()):
        if squares != [mark]:
            raise ParseError(
                f"{mark} seems to mark the piece that must get out, but the usual goal is for any "
                "2x2 piece to reach the door. Say what the goal is with goal=."
            )
    if not squares:
        raise ParseError("There is no 2x2 piece to bring to the door. Add one, or pass goal=.")
    if grid.door is None and grid.cols % 2:
        raise ParseError(f"A box {grid.cols} wide has no centre for a 2x2 piece. Pass goal=.")
    left = grid.cols // 2 - 1 if grid.door is None else grid.door
    if left > grid.cols - 2:
        raise ParseError("The door in the bottom wall lies outside the box.")
    return frozenset([shifted(DAUGHTER, grid.rows - 2, left)])


def _drawn_goal(goal: Any, board: Sketch, pieces: dict[Piece, str]) -> frozenset[Piece]:
    def build(lines: list[str]) -> dict[Piece, str]:
        grid = _sketch(lines)
        if (grid.rows, grid.cols) != (board.rows, board.cols):
            raise ParseError(
                f"The goal is {grid.rows} by {grid.cols}, the board {board.rows} by {board.cols}."
            )
        return _pieces(grid)

    try:
        wanted = reading.read(goal, _are_labels, build)
    except ParseError as error:
        raise ParseError(f"In the goal: {error}") from None
    spare = Counter(map(shape_of, pieces))
    for piece in wanted:
        spare[shape_of(piece)] -= 1
        if spare[shape_of(piece)] < 0:
            raise ParseError(f"The board has no piece to fill the goal at {where(min(piece))}.")
    return frozenset(wanted)


def _printable(pieces: dict[Piece, str]) -> dict[Piece, str]:
    """Keep the labels if every font can show them and they read back the same. Else use A, B, …"""
    labels = list(pieces.values())
    plain = all(re.fullmatch("[A-Za-z1-9]", label) for label in labels)
    distinct = len({label.upper() for label in labels}) == len(labels)
    if plain and distinct:
        return {piece: label.upper() for piece, label in pieces.items()}
    return dict(zip(pieces, _SPARE_LABELS))
