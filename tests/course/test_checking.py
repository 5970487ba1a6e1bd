import collections
import functools
import itertools
import queue
import subprocess
import sys

import numpy as np
import pytest

from puzzlekit import check, hint, search, show_solution
from puzzlekit.course import Case, Exercise, add_exercise, add_exercises_from, generated, smaller
from puzzlekit.course.check import catalogue, checking
from tests.course.answers import assert_fails, assert_passes, solution_with, written


@pytest.mark.parametrize(
    "function",
    [
        search.bfs,
        functools.partial(search.bfs),
        lambda s, n, g: search.bfs(s, n, g),
        lambda s, n, g: search.run(search.bfs, s, n, g).path,
    ],
)
def test_borrowing_the_packages_search_does_not_pass(function):
    assert_fails(function, "bfs", "package's own")


@pytest.mark.parametrize(
    "body", ["...", "pass", '"""Doc."""', "return ...", "raise NotImplementedError"]
)
def test_a_stub_is_not_yet(body):
    verdict = check(written(f"def bfs(start, neighbours, is_goal):\n    {body}", "bfs"))
    assert not verdict.passed and verdict.message.startswith("Not yet")


def spins(start, neighbours, is_goal):
    while True:
        pass


def spins_and_swallows(start, neighbours, is_goal):
    for _ in itertools.count():
        try:  # noqa: SIM105
            print("again")
        except:  # noqa: E722
            pass


def recurses(start, neighbours, is_goal):
    return recurses(start, neighbours, is_goal)


def exits(start, neighbours, is_goal):
    sys.exit()


def blocks(start, neighbours, is_goal):
    return queue.Queue().get()


@pytest.mark.parametrize(
    ("function", "seen"),
    [
        (spins, "still running"),
        (spins_and_swallows, "still running"),
        (recurses, "RecursionError"),
        (exits, "exit()"),
        pytest.param(blocks, "waiting", marks=pytest.mark.slow),
    ],
)
def test_a_slip_names_its_line_and_a_right_answer_passes_next(function, seen, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(checking, "SECONDS_A_CASE", 9 if function is blocks else 0.3)
        verdict = assert_fails(function, "bfs", seen)
    assert f"in {function.__name__}, line " in verdict.headline
    assert "right so far" not in verdict.headline and len(capsys.readouterr().out) < 3000
    assert_passes(solution_with("bfs"), "bfs")


@pytest.mark.parametrize(
    ("function", "seen"),
    [
        (lambda start: [start], "def bfs(start, neighbours, is_goal)"),
        (lambda neighbours, start, is_goal: [start], "another order"),
        (lambda start, neighbours, is_goal: 1 / 0, "ZeroDivisionError"),
        (lambda start, neighbours, is_goal: {start}, "list of states"),
        (lambda start, neighbours, is_goal: (yield start), "list of states"),
        (lambda start, neighbours, is_goal: neighbours([start]), "takes one state"),
        ([1, 2], "function itself"),
    ],
)
def test_a_broken_function_gets_a_plain_message(function, seen):
    assert_fails(function, "bfs", seen)


def test_a_failure_shows_the_smallest_board_and_both_answers():
    verdict = check(solution_with("bfs", ("path[::-1]", "path")))
    assert str(verdict.board) == "AA..\nAA.."
    assert "Came back: [<Klotski .AA./.AA.>, <Klotski AA../AA..>]" in verdict.message
    assert "Expected: [<Klotski AA../AA..>, <Klotski .AA./.AA.>]" in verdict.message
    assert '<img src="data:image/png' in verdict._repr_html_()


def test_html_in_an_answer_or_error_stays_text():
    def raises(state, parents):
        raise ValueError("<script>`<img src=x>`")

    for function in (raises, lambda state, parents: ["<script>", "<img src=x>"]):
        page = check(function, "path_to")._repr_html_()
        assert "&lt;script&gt;" in page and "<script" not in page and "<img src=x" not in page


def test_only_a_near_name_is_suggested():
    assert 'check(your_function, "bfs")' in check(written("def my_bfs(): ...", "my_bfs")).message
    assert "If you meant" not in check(written("def careful(game): ...", "careful")).message


@pytest.mark.parametrize(
    "source",
    [
        "def path_to(state, parents, path=[]):\n",
        "path = []\ndef path_to(state, parents):\n",
    ],
)
def test_what_is_kept_from_an_earlier_call_is_named_and_left_as_it_was(source):
    body = (
        "    while state is not None:\n        path.append(state)\n        state = parents[state]\n"
    )
    function = written(f"{source}{body}    return path[::-1]", "path_to")
    for _ in range(2):  # the second time, even the first case fails
        assert_fails(function, "path_to", named="`path` keeps what earlier calls put in it")


def test_a_table_that_is_only_read_is_not_blamed():
    source = "EXTRA = [0]\ndef path_to(s, p): return [*path_to(p[s], p), s, *EXTRA] if s else []"
    function = written(source, "path_to")
    assert_fails(function, "path_to")
    assert function.__globals__["EXTRA"] == [0]


def test_require_shows_the_verdict_and_raises_unless_it_passed(capsys):
    check(solution_with("path_to")).require()
    assert "passed on" in capsys.readouterr().out
    for source in "def path_to(state, parents): ...", "def path_to(state, parents): return 1":
        with pytest.raises(AssertionError, match="Not yet|should return a list"):
            check(written(source, "path_to")).require()


def test_the_rules_are_shown_until_the_work_begins():
    verdict = check(written("def hardest_start(states, neighbours, is_goal): ...", "hardest_start"))
    assert "Rule: It can be done with only one search." in verdict.message
    assert verdict.watch() is verdict


# A teacher's own exercises


@pytest.fixture
def no_added_exercises(monkeypatch):
    monkeypatch.setattr(catalogue, "_added", {})


def test_a_teacher_adds_an_exercise_and_hints_come_one_at_a_time(no_added_exercises):
    def answer(number: int) -> int:
        return 2 * number

    hints = ["first", "second", "third"]
    add_exercise(Exercise("double", answer, [Case((2,)), Case((3,))], hints))
    assert_passes(lambda n: n + n, "double")
    assert "Expected: 6" in check(lambda n: n * n, "double").message
    for count in (1, 2, 3, 3):
        text = repr(hint("double"))
        assert [word in text for word in hints] == [n < count for n in range(3)]
        assert "2 * number" not in text
    assert show_solution("double").code == "def double(number):\n    return 2 * number\n"
    with pytest.raises(ValueError, match="needs cases"):
        add_exercise(Exercise("none", answer, []))


def test_a_teachers_file_overrides_a_namesake(no_added_exercises, tmp_path):
    (tmp_path / "numbers_to_try.py").write_text("NUMBERS = [1, 2]")
    (tmp_path / "week 1.v2.py").write_text(
        "from puzzlekit.course import Case, Exercise\nfrom .numbers_to_try import NUMBERS\n"
        "EXERCISES = [Exercise('bfs', lambda n: -n, [Case((n,)) for n in NUMBERS])]"
    )
    add_exercises_from(tmp_path / "week 1.v2.py")
    assert_passes(lambda n: 0 - n, "bfs")


def test_finding_an_exercise_imports_only_its_own_lesson():
    program = (
        "import sys; from puzzlekit import hint; hint('bfs');"
        "print([name[-21:] for name in sys.modules if '.lesson_' in name])"
    )
    found = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert found.strip() == "['lesson_02_klotski_bfs']"


def test_a_lambda_is_shown_as_a_definition_wherever_it_stands(no_added_exercises):
    # fmt: off
    add_exercise(Exercise("twice", cases=[Case((2,))],
                          mistakes={"m": lambda n: n + 2}, solution=lambda n: (2 *
                                                                                n)))
    add_exercise(Exercise("half", mistakes={"m": lambda n: n - 1}, solution=lambda n: n / 2,
                          cases=[Case((2,))]))
    # fmt: on
    assert show_solution("twice").code == "def twice(n):\n    return 2 * n\n"
    assert show_solution("half").code == "def half(n):\n    return n / 2\n"


def test_generated_cases_are_shrunk_to_a_smallest():
    exercise = Exercise(
        "total",
        lambda numbers: sum(numbers),
        lambda: generated(lambda random, size: Case((random.choices(range(99), k=size + 5),))),
        shrink=lambda case: (Case((numbers,)) for numbers in smaller(case.arguments[0])),
    )
    verdict = check(lambda numbers: sum(n for n in numbers if n < 90), exercise)
    assert dict(verdict.details) == {"Tried": "total([90])", "Came back": "0", "Expected": "90"}


def test_a_mistake_is_named_only_if_its_model_agrees_on_every_case():
    cases = [Case((n,)) for n in (1, 5)]
    exercise = Exercise("next", lambda n: n + 2, cases, mistakes={"Adds one.": lambda n: n + 1})
    assert check(lambda n: 1 + n, exercise).diagnosis == "Adds one."
    assert check(lambda n: 2 * n, exercise).diagnosis == ""


class Box:
    def __init__(self):
        self.cells = [1, 2]


@pytest.mark.parametrize(
    ("value", "cells_of"),
    [
        (np.array([1, 2]), lambda value: value),
        (([1, 2], 0), lambda value: value[0]),
        ({"cells": np.array([1, 2])}, lambda value: value["cells"]),
        (collections.deque([1, 2]), lambda value: value),
        (Box(), lambda value: value.cells),
    ],
)
def test_a_wrong_answer_cannot_spoil_a_case(value, cells_of):
    def spoils(value):
        cells_of(value)[0] = 9

    exercise = Exercise("total", lambda value: 3, [Case((value,))])
    assert_fails(spoils, exercise)
    assert_passes(lambda value: sum(cells_of(value)), exercise)


def test_a_slow_answer_is_told_that_it_is_right_so_far(monkeypatch):
    def slow(number):
        return sum(1 for _ in range(200_000)) and number

    monkeypatch.setattr(checking, "SECONDS_IN_ALL", 0.3)
    cases = [Case((n,)) for n in range(10_000)]
    verdict = assert_fails(
        slow, Exercise("same", lambda n: n, cases, quicker="Do less."), "right so far"
    )
    assert "Do less." in verdict.message and "never ends" not in verdict.message
    assert not verdict.details


def test_the_form_that_is_asked_for_is_the_one_expected():
    exercise = Exercise("pair", lambda: (1, 2), [Case(())])
    assert_fails(lambda: 3, exercise, "should return a tuple")
    assert_fails(lambda: reversed([2, 1]), exercise, "`list(...)` collects them")
    assert_fails(lambda: ["C"], Exercise("peg", lambda: "C", [Case(())]), "return a string")


def test_an_error_in_a_comprehension_names_the_function_around_it():
    path_to = written(
        "def path_to(state, parents):\n    return [1 / 0 for _ in parents]", "path_to"
    )
    assert_fails(path_to, "path_to", "in path_to, line 2")


def test_an_exercise_is_handed_out_without_its_solution(no_added_exercises):
    add_exercise(Exercise("double", lambda n: ..., [Case((2,), 4), Case((3,), 6)]))
    assert check(lambda n: n + n, "double").passed and not check(lambda n: n * n, "double").passed
    assert "without its solution" in repr(show_solution("double"))
    assert "show_solution" not in repr(hint("double"))
    with pytest.raises(ValueError, match="needs `expected`"):
        check(lambda n: n, Exercise("double", lambda n: ..., [Case((2,))]))


@pytest.mark.parametrize("called", ["starter", "total"])
def test_a_recursive_starter_is_untouched_under_the_exercises_name(called):
    names = {}
    exec(f"def starter(n):\n    return n and {called}(n - 1)", names)
    exec("def total(n):\n    return n and total(n - 1)", names)
    exercise = Exercise("total", lambda n: 6, [Case((3,))], starter=names["starter"])
    assert check(names["total"], exercise).status == "not yet"


def test_moving_a_line_out_of_an_if_is_a_change_to_the_starter():
    def starter(n):
        if n < 0:
            n = -n
            n += 1
        return n

    def mended(n):
        if n < 0:
            n = -n
        n += 1
        return n

    exercise = Exercise("size", lambda n: abs(n) + 1, [Case((-1,)), Case((2,))], starter=starter)
    assert (check(starter, exercise).status, check(mended, exercise).status) == (
        "not yet",
        "passed",
    )


def test_an_endless_loop_is_given_no_advice_on_speed(monkeypatch):
    monkeypatch.setattr(checking, "SECONDS_A_CASE", 0.3)
    exercise = Exercise("sum", lambda a, b, c: 6, [Case((1, 2, 3))], quicker="Do less.")
    assert "Do less." not in assert_fails(spins, exercise, "still running").message
