"""From text to a game of Snake."""

import re
from typing import Any

from puzzlekit import reading
from puzzlekit.grid import where
from puzzlekit.snake.grid import MAX_SIDE, Body, Cell, step
from puzzlekit.snake.rules import ARROWS, Game, Setup, new
from puzzlekit.state import ParseError
from puzzlekit.wording import counted, shortened

Marks = dict[Cell, str]

# Each way to write a cell, and the mark that it stands for. 1 and -1 are as in `game.grid()`.
_MARKS = {
    spelling: mark
    for mark, spellings in {
        ".": [*(reading.EMPTY_MARKS - {"@"}), ""],  # elsewhere @ is a head, or food
        "*": ["*", "∗", "★", "☆", "-1"],
        "H": "Hh",
        "X": "Xx×",
        "^": "^↑∧",
        "v": "vV↓∨",
        "<": "<←〈《‹",
        ">": ">→〉》›",
        "1": "1",
    }.items()
    for spelling in spellings
}
_MOVES = {arrow: move for move, arrow in ARROWS.items()}


def parse(text: Any, seed: int | None = 0, tail_is_solid: bool = False) -> Game:
    """A game from its text: H the head, ^ v < > the body pointing towards it, * food, . empty.

    X is a head that has crashed. With no food drawn, the seed places it.
    """
    if isinstance(text, list | tuple) and all(isinstance(row, str) for row in text):
        text = text if all(row in _MARKS for row in text) else "\n".join(text)
    marks, body = reading.read(text, lambda letters, _: set(letters) <= _MARKS.keys(), _snake)
    rows, cols = (last + 1 for last in max(marks))
    foods = _at_most_one(marks, "*", "food")
    game = new(rows, cols, seed, tail_is_solid=tail_is_solid, body=body, foods=foods)
    if marks[game.head] != "X":
        return game
    if game.is_goal():
        raise ParseError(f"At {where(game.head)}: a snake that fills the board has not crashed.")
    setup = Setup(game.rows, game.cols, game.tail_is_solid, game.seed)
    return Game(setup, Body.of(body, game.cols), game.food, crashed=True)


def _snake(lines: list[str]) -> tuple[Marks, list[Cell]]:
    marks = _marks(_rows(lines))
    return marks, _body(marks)


def _rows(lines: list[str]) -> reading.Table:
    rows = reading.table(lines)
    # If every empty cell is left blank, as in a spreadsheet, blank rows and columns count too.
    if {_MARKS.get(field) for row in rows for field in row if field} & {".", None}:
        rows = reading.trimmed(rows)
    if all(len(row) == 1 for row in rows):  # nothing stands between the cells
        rows = [re.findall(r"-1|.", row[0]) for row in rows]
    if not any(rows):
        raise ParseError("There is no grid in the text. Expected rows such as .>>H..*")
    if len(rows) > MAX_SIDE or max(map(len, rows)) > MAX_SIDE:
        raise ParseError(f"The grid is larger than the limit of {MAX_SIDE}x{MAX_SIDE}.")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ParseError(
                f"Row {number} has {counted(len(row), 'cell')}, but row 1 has {len(rows[0])}. "
                "Write . for an empty cell."
            )
    return rows


def _marks(rows: reading.Table) -> Marks:
    marks = {}
    for row, fields in enumerate(rows):
        for col, field in enumerate(fields):
            spelling = re.sub(r"(?i)^(-?[01])(\.0*)?(e\+0+)?$", r"\1", field)  # an array of floats
            if spelling not in _MARKS:
                raise ParseError(
                    f"At {where((row, col))}: expected H, ^, v, <, >, * or a dot, "
                    f"found {shortened(field, 20)!r}."
                )
            marks[row, col] = _MARKS[spelling]
    return marks


def _body(marks: Marks) -> list[Cell]:
    ones = [cell for cell, mark in marks.items() if mark == "1"]
    body = _at_most_one(marks, "HX", "head")
    if len(ones) + len(body) > 1 and ones:
        raise ParseError(
            f"At {where(ones[0])}: a 1 does not say which way the snake runs. "
            "Write H for the head, and ^ v < > for the body, pointing towards the head."
        )
    if not (body := body or ones):
        raise ParseError("The snake has no head. Expected an H in the grid.")
    arrows = {cell: step(cell, _MOVES[mark]) for cell, mark in marks.items() if mark in _MOVES}
    behind: dict[Cell, Cell] = {}
    for cell, target in arrows.items():
        if target not in arrows and target != body[0]:
            raise ParseError(f"At {where(cell)}: {marks[cell]} must point at more of the snake.")
        if target in behind:
            raise ParseError(
                f"At {where(cell)}: the snake forks, since {where(behind[target])} points at "
                "the same cell. Each arrow must point towards the head."
            )
        behind[target] = cell
    while body[-1] in behind:
        body.append(behind[body[-1]])
    if loose := arrows.keys() - set(body):
        raise ParseError(f"At {where(min(loose))}: these arrows go round and never reach the head.")
    return body


def _at_most_one(marks: Marks, kinds: str, name: str) -> list[Cell]:
    cells = [cell for cell, mark in marks.items() if mark in kinds]
    if len(cells) > 1:
        raise ParseError(f"At {where(cells[1])}: expected one {name}, but this is a second.")
    return cells
