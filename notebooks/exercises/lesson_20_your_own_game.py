"""The exercises of lesson 20: lines on a board, alpha-beta with a depth, and an evaluation."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import inf, isnan
from random import Random
from typing import Any

from puzzlekit.course import Case, Exercise, Function, Mistake, generated, require_kind

from .made_up_games import PRUNE
from .max_and_min import game_cases, minimax_of, require_pruning_of, shrink_case, watch_case

# who_has_won


def who_has_won(lines: Sequence[str]) -> str | None:
    for line in lines:
        if line[0] != "." and line == line[0] * len(line):
            return line[0]
    return None


def _lines_case(random: Random, count: int) -> Case:
    length = random.choice([3, 3, 4, 4, 5, 6])
    lines = ["".join(random.choices("XO.", k=length)) for _ in range(count)]
    mark = random.choice("XO.")
    lines = [line for line in lines if len(set(line)) > 1 or line[0] in (mark, ".")]
    lines.insert(random.randint(0, len(lines)), mark * length)
    if random.random() < 0.5:
        lines.insert(random.randint(0, len(lines)), "." * length)
    return Case((lines,))


def line_cases() -> Iterator[Case]:
    """Every single line, then as many lines as tic-tac-toe has, and as Connect Four has."""
    for length in (3, 4, 5):
        yield from (Case((["".join(marks)],)) for marks in product("XO.", repeat=length))
    yield from generated(_lines_case, [1, 2, 3, 8, 69], each=40)


def _first_of_one_kind(lines: Sequence[str]) -> str | None:
    return next((line[0] for line in lines if len(set(line)) == 1), None)


def _fewer_lines(case: Case) -> Iterator[Case]:
    (lines,) = case.arguments
    return (Case((lines[:at] + lines[at + 1 :],)) for at in range(len(lines)) if len(lines) > 1)


WHO_HAS_WON = Exercise(
    "who_has_won",
    who_has_won,
    line_cases,
    hints=(
        "What does a line look like when X fills it? How can you write that for any length?",
        'A line is full of X if it equals `"X" * len(line)`. A line of dots is not a win.',
        'Loop over the lines. Return `"X"` or `"O"` as soon as one is full of that mark. Return '
        "`None` only after the loop.",
    ),
    tried="lists of lines",
    mistakes={"It takes a line of empty cells for a win.": _first_of_one_kind},
    shrink=_fewer_lines,
    may_change=("lines",),
)


# my_alpha_beta


def my_alpha_beta(
    state: Any,
    neighbours: Function,
    value: Function,
    depth: int,
    is_max: bool,
    alpha: float = float("-inf"),
    beta: float = float("inf"),
) -> float:
    children = neighbours(state) if depth > 0 else []
    if not children:
        return value(state)
    best = float("-inf") if is_max else float("inf")
    for child in children:
        score = my_alpha_beta(child, neighbours, value, depth - 1, not is_max, alpha, beta)
        if is_max:
            best, alpha = max(best, score), max(alpha, score)
        else:
            best, beta = min(best, score), min(beta, score)
        if alpha >= beta:
            break
    return best


def faulty_alpha_beta(
    state: Any,
    neighbours: Function,
    value: Function,
    depth: int,
    is_max: bool,
    alpha: float = -inf,
    beta: float = inf,
) -> float:
    """The lesson's cell. It is compared and never run, so it calls itself by the cell's name."""
    children = neighbours(state) if depth > 0 else []
    if not children:
        return value(state)
    best = -inf if is_max else inf
    for child in children:
        score = my_alpha_beta(child, neighbours, value, depth - 1, is_max)
        if is_max:
            best, alpha = max(best, score), max(alpha, score)
        else:
            best, beta = min(best, score), min(beta, score)
        if alpha >= beta:
            break
    return best


def _one_side_only(
    state: Any, neighbours: Function, value: Function, depth: int, is_max: bool
) -> float:
    children = neighbours(state) if depth > 0 else []
    values = [_one_side_only(child, neighbours, value, depth - 1, is_max) for child in children]
    return (max if is_max else min)(values, default=value(state))


def judge_value(function: Function, case: Case) -> None:
    start, _, _, depth, is_max = case.arguments
    answer, expected = function(*case.arguments), minimax_of(case.board, start, is_max, depth)
    require_kind(answer, expected)
    if answer != expected:
        raise Mistake(f"The value is {answer}, and minimax gives {expected}.", expected)
    require_pruning_of(function, case)


MY_ALPHA_BETA = Exercise(
    "my_alpha_beta",
    my_alpha_beta,
    lambda: game_cases(with_depth=True),
    hints=(
        "Both mistakes are in one line. What does a child need to be told?",
        "In a child it is the other side's turn. A child can prune only if it knows what each "
        "side is already sure of.",
        "Call `my_alpha_beta(child, neighbours, value, depth - 1, not is_max, alpha, beta)`.",
    ),
    tried="games, with minimax's value and alpha-beta's pruning",
    judge=judge_value,
    mistakes={"It lets the same side choose at every ply. The turn must change.": _one_side_only},
    off_limits=("minimax", "alphabeta"),
    starter=faulty_alpha_beta,
    shrink=shrink_case,
    rules=(PRUNE,),
    watch=watch_case,
)

OPEN_LINES_BY_HAND = Exercise(
    "open_lines_by_hand",
    lambda: [1, 2, 1],
    [Case(())],
    hints=(
        "How many lines pass through the centre? Through a corner? Through the middle of an edge?",
        "The line that holds both marks is open for neither side. Count the other lines of each.",
        "With O in a corner, X has three open lines and O has two. Do the same for the edge. O is "
        "MIN, so it chooses the reply with the lower number.",
    ),
    by_hand=True,
)


# rate_lines

GAMES, TO_PASS = 100, 0.65
SLICES = [
    slice(7 * row + col, 7 * (row + 3 * down) + col + 3 * right + 1, 7 * down + right)
    for row, col in product(range(6), range(7))
    for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]
    if row + 3 * down < 6 and 0 <= col + 3 * right < 7
]


def rate_lines(lines: Sequence[str]) -> float:
    total = 0
    for line in lines:
        if "O" not in line:
            total += 10 ** line.count("X")
        if "X" not in line:
            total -= 10 ** line.count("O")
    return total


def _open_lines(lines: Sequence[str]) -> int:
    for_x = "".join([line for line in lines if "O" not in line])
    for_o = "".join([line for line in lines if "X" not in line])
    return for_x.count("X") - for_o.count("O")


def _dropped(cells: str, col: int, mark: str) -> str:
    cell = 7 * (cells[col::7].count(".") - 1) + col
    return cells[:cell] + mark + cells[cell + 1 :]


def _rating(function: Function, lines: list[str]) -> float:
    answer = function(lines)
    try:
        require_kind(answer, 0)
    except Mistake as mistake:
        raise Mistake(str(mistake)) from None  # no one number is expected
    if isnan(answer):
        raise Mistake("Your function should return a number, not nan.")
    return answer


def _winner(evaluations: dict[str, Function], seed: int) -> str | None:
    """One game of Connect Four. Of equally good moves, a player takes the leftmost."""
    cells = "." * 42
    for mark, col in zip("XOXO", Random(seed).choices(range(7), k=4)):
        cells = _dropped(cells, col, mark)
    for mark in "XO" * 19:
        children = [_dropped(cells, col, mark) for col in range(7) if cells[col] == "."]
        lines = [[child[line] for line in SLICES] for child in children]
        if any(mark * 4 in each for each in lines):
            return mark
        ratings = [_rating(evaluations[mark], each) for each in lines]
        cells = children[ratings.index(max(ratings) if mark == "X" else min(ratings))]
    return None


def match_cases() -> Iterator[Case]:
    """A game is a case, so that each is quick. They share a dict, which the last case judges."""
    points: dict[int, float] = {}
    for number in range(GAMES):
        yield Case((number,), points, about=f"game {number + 1} against `open_lines`")
    yield Case((), points, about=f"{GAMES} games against `open_lines`, looking one ply ahead")


def judge_match(function: Function, case: Case) -> None:
    points = case.expected
    if case.arguments:
        seed, seat = divmod(case.arguments[0], 2)
        mine, other = "OX" if seat else "XO"
        winner = _winner({mine: function, other: _open_lines}, seed)
        points[case.arguments[0]] = {mine: 1, other: 0, None: 0.5}[winner]
    elif (share := sum(points.values()) / GAMES) < TO_PASS:
        raise Mistake(f"It won {share:.1%} of the points, and needs {TO_PASS:.0%}.")


RATE_LINES = Exercise(
    "rate_lines",
    rate_lines,
    match_cases,
    hints=(
        "Start from `open_lines`. Which open line is nearest to a win?",
        "Make a line with three marks worth much more than one with two, and that much more than "
        "one with one. Do the same for O, with a minus sign.",
        'In `open_lines`, add `10 ** line.count("X")` for a line with no O, and subtract '
        '`10 ** line.count("O")` for a line with no X.',
    ),
    tried=f"trials: {GAMES} games against `open_lines`, and its share of their points",
    judge=judge_match,
)

EXERCISES = [WHO_HAS_WON, MY_ALPHA_BETA, OPEN_LINES_BY_HAND, RATE_LINES]
