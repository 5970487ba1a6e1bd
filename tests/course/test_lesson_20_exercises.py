from functools import cache, lru_cache
from itertools import product
from math import inf
from operator import itemgetter
from random import Random

import pytest

from tests.course.answers import (
    Proof,
    assert_fails,
    assert_passes,
    by_hand,
    equals,
    solution_with,
)
from tests.course.test_lesson_12_exercises import games, values_for_max


def winner_by_sets(lines):
    marks = [set(line) for line in lines]
    return "X" if {"X"} in marks else "O" if {"O"} in marks else None


def winner_by_counting(lines):
    for mark in "OX":
        if any(line.count(mark) == len(line) for line in lines):
            return mark
    return None


def lists_of_lines(random):
    for _ in range(1500):
        length = random.randint(3, 5)
        lines = ["".join(random.choices("XO.", k=length)) for _ in range(random.randint(1, 12))]
        if "X" * length not in lines or "O" * length not in lines:
            yield (lines,)


def full_line(lines):
    return next((mark for mark in "XO" if mark * len(lines[0]) in lines), None)


def within_bounds(state, neighbours, value, depth, is_max, alpha=-inf, beta=inf):
    if depth == 0 or not neighbours(state):
        return value(state)
    for child in reversed(neighbours(state)):
        if alpha < beta:
            score = within_bounds(child, neighbours, value, depth - 1, not is_max, alpha, beta)
            alpha, beta = (max(alpha, score), beta) if is_max else (alpha, min(beta, score))
    return alpha if is_max else beta


def by_signs(state, neighbours, value, depth, is_max, alpha=-inf, beta=inf):
    if not is_max:
        return -by_signs(state, neighbours, lambda s: -value(s), depth, True, -beta, -alpha)
    scores = []
    for child in neighbours(state) if depth else []:
        sure = max([alpha, *scores])
        if sure >= beta:
            break
        scores.append(by_signs(child, neighbours, value, depth - 1, False, sure, beta))
    return max(scores) if scores else value(state)


def gives_the_value(function, neighbours, value, depth):
    return all(
        function((0, 0), neighbours, value, depth, is_max)
        == values_for_max((0, 0), neighbours, value, depth, is_max)
        for is_max in (True, False)
    )


@cache
def straight_lines(rows, cols, length):
    cells = set(product(range(rows), range(cols)))
    rays = [
        [(row + n * down, col + n * right) for n in range(length)]
        for row, col in sorted(cells)
        for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]
    ]
    return [ray for ray in rays if cells.issuperset(ray)]


@cache
def lead_in(line):
    return line.count("X") - line.count("O") if {"X", "O"} - set(line) else 0


def open_lines(lines):
    return sum(map(lead_in, lines))


def pencil_values():
    def after(reply):
        marks = {(1, 1): "X", reply: "O"}
        return open_lines(tuple(map(marks.get, ray)) for ray in straight_lines(3, 3, 3))

    replies = set(product(range(3), repeat=2)) - {(1, 1)}
    return [after((0, 0)), after((0, 1)), min(map(after, replies))]


def rate_by_a_table(lines):
    worth = [0, 1, 8, 100]
    mine = [worth[line.count("X")] for line in lines if "O" not in line]
    return sum(mine) - sum([worth[line.count("O")] for line in lines if "X" not in line])


def rate_by_powers(lines):
    leads = [line.count("X") - line.count("O") for line in lines if not {"X", "O"} <= set(line)]
    return sum([lead**5 for lead in leads])


READERS = [itemgetter(*[6 * col + 5 - row for row, col in ray]) for ray in straight_lines(6, 7, 4)]


@lru_cache(maxsize=7)
def lines_after(columns):
    """A board is a tuple of columns, each a string from the bottom up."""
    cells = "".join([column.ljust(6, ".") for column in columns])
    return ["".join(read(cells)) for read in READERS]


def beats_open_lines(function):
    """The printed rules, played by a loop of its own."""

    def drop(columns, col, mark):
        return (*columns[:col], columns[col] + mark, *columns[col + 1 :])

    points = 0
    for seed, mine in product(range(50), "XO"):
        columns, result = ("",) * 7, 0.5
        for ply, col in enumerate(Random(seed).choices(range(7), k=4)):
            columns = drop(columns, col, "XO"[ply % 2])
        for ply in range(4, 42):
            mark, sign = "XO"[ply % 2], (-1) ** ply
            children = [drop(columns, col, mark) for col in range(7) if len(columns[col]) < 6]
            if any(mark * 4 in lines_after(child) for child in children):
                result = mark == mine
                break
            rate = function if mark == mine else open_lines
            ratings = [sign * rate(list(lines_after(child))) for child in children]
            columns = children[ratings.index(max(ratings))]
        points += result
    return points >= 65


PROOFS = [
    Proof("who_has_won", [winner_by_sets, winner_by_counting], lists_of_lines, equals(full_line)),
    Proof("my_alpha_beta", [within_bounds, by_signs], games, gives_the_value),
    by_hand("open_lines_by_hand", pencil_values),
    Proof("rate_lines", [rate_by_a_table, rate_by_powers], lambda random: [()], beats_open_lines),
]


@pytest.mark.parametrize(
    ("name", "change", "seen", "named"),
    [
        ("who_has_won", ('line[0] != "." and ', ""), "", "empty cells"),
        ("who_has_won", ("len(line)", "3"), "", ""),
        ("my_alpha_beta", ("not is_max, alpha", "is_max, alpha"), "minimax gives", "same side"),
        ("my_alpha_beta", ("not is_max, alpha, beta", "not is_max"), "answers are right", ""),
        ("my_alpha_beta", ("depth - 1", "depth"), "minimax gives", ""),
        ("my_alpha_beta", ('best = float("-inf")', "best = -1000"), "minimax gives", ""),
        ("rate_lines", ("return total", "return -total"), "needs 65%", ""),
        ("rate_lines", ("return total", 'return float("nan")'), "not nan", ""),
    ],
)
def test_a_planted_mistake(name, change, seen, named):
    assert_fails(solution_with(name, change), name, seen, named)


def test_the_opponent_only_draws_level_with_itself():
    assert_fails(open_lines, "rate_lines", "50.0%")


def test_searching_on_after_a_tie_passes_with_a_note():
    answer = solution_with("my_alpha_beta", ("alpha >= beta", "alpha > beta"))
    assert "alpha equals beta" in assert_passes(answer, "my_alpha_beta").message


def test_a_failing_search_can_be_watched():
    answer = solution_with("my_alpha_beta", ("depth - 1", "depth"))
    assert_fails(answer, "my_alpha_beta").watch().close()
