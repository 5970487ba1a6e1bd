import math

import numpy as np
import pytest

from puzzlekit.course import Case, Exercise
from tests.course.answers import assert_fails, assert_passes

TOWNS = ["Arad", "Rimnicu Vilcea", "Aix-en-Provence"]


def pencil(expected):
    return Exercise("pencil", lambda: expected, [Case(())], by_hand=True)


@pytest.mark.parametrize(
    ("expected", "answers"),
    [
        (list("SBA"), [("s", "b", "a"), "S, B, A", "sba", "S -> B -> A", "Ｓ、Ｂ　ａ", "S-B-A"]),
        (list("SBA"), ["S(0) B(1.5) A(-2)", [("S", 0), ("B", 1), ("A", 2)], "S=0 B=1 A=2"]),
        (list("SBA"), ["S0 B1 A2", iter("SBA")]),
        ("S B A", ["sba", ["S", "B", "A"]]),
        (TOWNS, ["arad rimnicu vilcea aix-en-provence", [town.upper() for town in TOWNS]]),
        ([4, -10, 0.5], ["4, -10, 1/2", "４ −１０ ０.５", "4 -10 .5", np.array([4, -10, 0.5])]),
        ([1, -1, math.inf], ["+1 -1 +inf"]),
        (["S", "A'"], ["s a'", "'S', A'"]),
        ([4, 5], ["4-5", "[4,5]", ["4", "5"], "4 5."]),
        ([0.3, -math.inf], [[0.1 + 0.2, -math.inf], "0.3 -∞"]),
        (1200, [1200.0, "1,200", "１２００"]),
        (True, [True, "true"]),
        ([], [[], ""]),
        ({"E3", "G1"}, ["g1 e3", ["G1", "E3"], {"e3", "G1"}]),
        ({"WA": {"red", "blue"}, "NT": 2}, [{"nt": "2", "wa": "Blue, red"}]),
        ([(0, 1), (1, 1)], [[[0, 1], [1, 1]]]),
    ],
)
def test_an_answer_is_read_as_it_was_meant(expected, answers):
    for answer in answers:
        assert_passes(lambda answer=answer: answer, pencil(expected))


@pytest.mark.parametrize(
    ("expected", "answer", "seen"),
    [
        (list("SABG"), "S A C", "Right so far: S A. The next name is not C."),
        (list("SABG"), "s a", "Right so far: S A. The list is not finished"),
        (list("SA"), "S A G", "should end there"),
        (list("SA"), [5, 9], "Give the names"),
        (list("SA"), {"S", "A"}, "The order matters"),
        ([6, 4, 6, 9], [6, 5, 6, 9], "not 5. In their places, you have 3 of the 4 right."),
        ([4, 10], "-4 10", "The first number is not -4."),
        ([4, 10], "4 1 0", "The next number is not 1."),
        ([4, 10], ["S", "A"], "Give the numbers"),
        (5, ".5", "not the right answer"),
        (48, 24, "not the right answer"),
        ("A", "A'", "not the right answer"),
        (list("BC"), "B then C", "The next name is not then."),
        ("A", "A*", "not the right answer"),
        ("O(b^d)", "O(b*d)", "not the right answer"),
        ({"E3", "G1"}, "E3 F1", "Right so far: E3. F1 does not belong"),
        ({"E3", "G1"}, "E3 e3", "There is more"),
        ({"A": 1, "B": 2}, {"A": 1, "B": 3}, "For B:"),
        ({"A": 1, "B": 2}, [1, 2], "the keys A, B"),
        ([(0, 1), (1, 1)], [(0, 1), (1, 2)], "For part 2:"),
    ],
)
def test_a_wrong_answer_is_told_how_far_it_is_right_and_no_more(expected, answer, seen):
    assert "Expected" not in assert_fails(lambda: answer, pencil(expected), seen).message
