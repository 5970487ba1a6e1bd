"""Every exercise has right answers and a referee, and a seeded sample of its mutants is judged."""

import subprocess
import sys
from dataclasses import replace

import pytest

from puzzlekit.course import Case, Exercise, Mistake
from puzzlekit.course.check import catalogue
from tests.course import mutation
from tests.course.answers import Proof, all_proofs, assert_fails, assert_passes, equals
from tests.outside import ROOT

PROOFS = all_proofs()
EXERCISES = {exercise.name: exercise for exercise in catalogue.all_exercises()}
COSTLY = ("manhattan", "my_heuristic", "evaluate", "my_pilot", "with_table", "legal_bits")


def each_of(names):
    marks = {name: [pytest.mark.slow] if name in COSTLY else [] for name in names}
    return pytest.mark.parametrize("name", [pytest.param(n, marks=marks[n]) for n in names])


def test_every_exercise_has_three_right_answers_and_a_referee():
    assert sorted(PROOFS) == sorted(EXERCISES), "See 'Proving a check' in docs/exercises.md."
    for name, proof in PROOFS.items():
        assert len(proof.answers) >= 2 or EXERCISES[name].by_hand, name
        assert len(EXERCISES[name].hints) == 3, name
    assert len(list(catalogue.all_exercises())) == len(EXERCISES), "Two exercises share a name."


@each_of(PROOFS)
def test_right_answers_pass_however_they_are_written(name):
    for answer in PROOFS[name].answers:
        assert_passes(answer, name)
    assert_fails(EXERCISES[name].solution, name, "package's own")


@pytest.mark.slow
@pytest.mark.parametrize("part", range(4))
def test_a_sample_of_the_mutants(part):
    names = list(PROOFS)[part::4]
    command = [sys.executable, "-m", "tests.course.mutation", "--sample", "2", *names]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "In all" in done.stdout, done.stdout + done.stderr


def largest(numbers):
    best = numbers[0]
    for number in numbers:
        if number > best:
            best = number
    return best


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"cases": [Case(([3, 2],))]}, "wrong but passed"),
        ({"cases": [Case(([1, 1.0],))], "judge": "first"}, "right but failed"),
        ({"mistakes": {"Always 2.": lambda numbers: 2 if 2 in numbers else 3}}, "falsely named"),
    ],
)
def test_the_harness_notices_a_poor_check(fields, fault, monkeypatch):
    def wants_the_first(function, case):
        if type(function(*case.arguments)) is not int:
            raise Mistake("A rule that nobody printed.")

    def lists(random):
        return [([random.randrange(9) for _ in range(3)],) for _ in range(50)]

    exercise = Exercise("largest", largest, [Case(([2, 3],)), Case(([3],))])
    fields = fields | ({"judge": wants_the_first} if "judge" in fields else {})
    monkeypatch.setattr(catalogue, "_added", {"largest": replace(exercise, **fields)})
    counts, reports = mutation.prove(Proof("largest", [], lists, equals(max)))
    assert counts[fault] > 0 and any(report.startswith(fault) for report in reports)
