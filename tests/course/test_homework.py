"""The example assignment, through the real nbgrader and Otter, as docs/homework.md tells it."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from puzzlekit import check
from tests.course.answers import solution_with
from tests.outside import ROOT

pytestmark = pytest.mark.slow

EXAMPLE = ROOT / "docs" / "homework"
BFS = """def bfs(start, neighbours, is_goal):
    paths, seen = [[start]], {start}
    while paths:
        path = paths.pop(0)
        if is_goal(path[-1]):
            return path
        new = [child for child in neighbours(path[-1]) if child not in seen]
        seen.update(new)
        paths += [[*path, child] for child in new]
"""
WITHIN = """def boards_within(board, moves):
    seen = {board}
    for _ in range(moves):
        seen |= {state.after(move) for state in seen for move in state.moves()}
    return len(seen)
"""
NOISE = "import logging, warnings; print(1); logging.warning(2); warnings.warn(str(start))"
# Each student's answers, and their points of the 7 that are marked automatically.
STUDENTS = {
    "right": ([BFS.replace(":\n", f":\n    {NOISE}\n", 1), WITHIN], 7),
    "wrong": (
        [
            BFS.replace("pop(0)", "pop()"),
            "def boards_within(board, moves):\n    return 2 ** (moves + 1) - 1",
        ],
        2,
    ),
    "endless": (["def bfs(start, neighbours, is_goal):\n    while True:\n        pass", WITHIN], 4),
    "untouched": ([], 0),
}


def tool(name, *arguments, folder):
    """Run a command of this environment."""
    scripts = str(Path(sys.executable).parent)
    command = shutil.which(name, path=scripts)
    if not command and not os.environ.get("CI"):
        pytest.skip(f'{name} is not installed: pip install -e ".[slow]"')
    env = os.environ | {"PATH": os.pathsep.join([scripts, os.environ["PATH"]])}
    env.pop("MPLBACKEND", None)
    subprocess.run([command, *map(str, arguments)], cwd=folder, env=env, check=True)


def hand_in(handed_out, answers, path):
    book = nbformat.read(handed_out, 4)
    for answer in answers:
        [cell] = [cell for cell in book.cells if cell.source.startswith(answer.splitlines()[0])]
        cell.source = answer
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(book, path)


def assert_gives_nothing_away(handed_out):
    text = handed_out.read_text(encoding="utf-8")
    assert not any(secret in text for secret in ("len(seen)", "12345/67890", "order of depth"))


def test_nbgrader(tmp_path):
    shutil.copytree(EXAMPLE / "nbgrader", tmp_path, dirs_exist_ok=True)
    tool("nbgrader", "generate_assignment", "hw1", folder=tmp_path)
    handed_out = tmp_path / "release/hw1/hw1.ipynb"
    assert_gives_nothing_away(handed_out)
    for name, (answers, _) in STUDENTS.items():
        hand_in(handed_out, answers, tmp_path / "submitted" / name / "hw1/hw1.ipynb")
    for command in (["autograde", "hw1"], ["generate_feedback", "hw1"], ["export"]):
        tool("nbgrader", *command, folder=tmp_path)
    with (tmp_path / "grades.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert {row["student_id"]: float(row["score"]) for row in rows} == {
        name: points for name, (_, points) in STUDENTS.items()
    }
    assert {float(row["max_score"]) for row in rows} == {10}
    right, wrong = (
        (tmp_path / "feedback" / name / "hw1/hw1.html").read_text(encoding="utf-8")
        for name in ("right", "wrong")
    )
    assert wrong.count("data:image/png") >= right.count("data:image/png") + 2  # the failing cases


def test_otter(tmp_path):
    shutil.copy(EXAMPLE / "otter/hw1.ipynb", tmp_path)
    tool("python", "-m", "pip", "wheel", "-q", "--no-deps", ROOT, folder=tmp_path)
    tool("otter", "assign", "hw1.ipynb", "dist", folder=tmp_path)
    handed_out, [autograder] = tmp_path / "dist/student/hw1.ipynb", tmp_path.glob("dist/*/*.zip")
    assert_gives_nothing_away(handed_out)
    for name, (answers, points) in STUDENTS.items():
        hand_in(handed_out, answers, tmp_path / name / "hw1.ipynb")
        tool("otter", "run", "-a", autograder, "-o", name, f"{name}/hw1.ipynb", folder=tmp_path)
        results = json.loads((tmp_path / name / "results.json").read_text(encoding="utf-8"))
        assert sum(test.get("score", 0) for test in results["tests"]) == points
        said = "".join(test.get("output", "") for test in results["tests"])
        assert ("line" in said and "AssertionError" in said) or name != "endless"


def test_otters_doctest_format(tmp_path):
    """Otter's default, in which a test passes if it shows what it showed the teacher."""
    verdict = repr(check(solution_with("bfs"), "bfs"))
    case = {"code": f">>> from puzzlekit import check\n>>> check(bfs)\n{verdict}"}
    test = {"name": "bfs", "points": 1, "suites": [{"type": "doctest", "cases": [case]}]}
    (tmp_path / "bfs.py").write_text(f"OK_FORMAT = True\ntest = {test!r}")
    for name, points in (("right", 1), ("wrong", 0)):
        checking = "import otter; result = otter.Notebook(tests_dir='.').check('bfs')"
        code = f"{STUDENTS[name][0][0]}\n{checking}\nassert result.grade == {points}, result"
        (tmp_path / "hw.ipynb").write_text('{"cells": [], "metadata": {}, "nbformat": 4}')
        tool("python", "-c", code, folder=tmp_path)
