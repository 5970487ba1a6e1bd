import csv
import io
import json
import os
import socket
import subprocess
import sys
import zipfile

import psutil
import pytest

from puzzlekit.course.command import main
from puzzlekit.course.tools import grading, submissions
from puzzlekit.course.tools.marks import MarksRow, table
from tests.course.books import exercise_cell, write_book

STUB = exercise_cell("path_to", "def path_to(state, parents):\n    ...\n\ncheck(path_to)")
RIGHT = """def path_to(state, parents):
    return [] if state is None else [*path_to(parents[state], parents), state]
"""
BACKWARDS = """def path_to(state, parents):
    return [] if state is None else [state, *path_to(parents[state], parents)]
"""
BFS = """@unchanged
def bfs(start, neighbours, is_goal):
    queue, parents = [start], {start: None}
    for state in queue:
        if is_goal(state):
            return path_to(state, parents)
        for child in neighbours(state):
            if child not in parents:
                parents[child] = state
                queue.append(child)
"""
IMPORTS = "from puzzlekit import check"
SUBMITTED = {
    "untouched": [IMPORTS, STUB],
    "山田/moved": [BFS, "%time 1 / 0\n" + RIGHT, STUB, IMPORTS, "unchanged = lambda f: f"],
    "=wrong": [RIGHT, BACKWARDS, "check = print", "open('litter', 'w')"],
    "messy": ["input()", "exit()\n" + RIGHT + "path_to = 3", exercise_cell("bfs", "def bfs(:")],
    "dies": [BACKWARDS, RIGHT + "import os; os._exit(1)", "unchanged = lambda f: f", BFS],
    "own folder/awaits": [
        "import asyncio, util\nawait asyncio.sleep(0)\nif open('data/on.txt').read():\n"
        "    path_to = util.walk_back",
        "1 / 0\n" + BACKWARDS,
    ],
    "pasted": [
        "from puzzlekit import show_solution",
        "exec(show_solution('path_to').code.replace('parents', 'came_from'))",
    ],
}


def marks(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["notebook"].removesuffix(".ipynb"): row for row in csv.DictReader(file)}


def grade_one(folder, cells, *options):
    write_book(folder / "one.ipynb", *cells)
    assert main(["grade", str(folder), *options]) == 0
    return marks(folder / "grades.csv")["one"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("submitted")
    for name, cells in SUBMITTED.items():
        write_book(folder / f"{name}.ipynb", *cells)
    resaved = folder / "untouched.ipynb"
    resaved.write_text(resaved.read_text(encoding="utf-8"), encoding="utf-16")
    for ignored in (".ipynb_checkpoints/a.ipynb", "__MACOSX/a.ipynb"):
        write_book(folder / ignored, RIGHT)
    (folder / "cut short.ipynb").write_text('{"cells": [')
    (folder / "no cells.ipynb").write_text(json.dumps({"nbformat": 4, "cells": 3}))
    (folder / "grades.csv").write_text("last week's, with the teacher's remarks")
    (folder / "own folder/util.py").write_text(RIGHT.replace("path_to", "walk_back"))
    (folder / "own folder/data").mkdir()
    (folder / "own folder/data/on.txt").write_text("yes")
    (folder / "script.py").write_text(RIGHT)
    assert main(["grade", str(folder), "--jobs=2"]) == 0
    return folder


@pytest.mark.slow
def test_each_notebook_gets_its_own_row(folder):
    rows = marks(folder / "grades-2.csv")
    assert {n: (r["status"], r["passed"], r["path_to"], r["bfs"]) for n, r in rows.items()} == {
        "untouched": ("ran", "0", "not yet", ""),
        "山田/moved": ("ran with errors", "2", "passed", "passed"),
        "'=wrong": ("ran", "0", "failed", ""),
        "messy": ("ran with errors", "1", "passed", "missing"),
        "dies": ("crashed", "2", "passed", "passed"),
        "own folder/awaits": ("ran with errors", "1", "passed", ""),
        "own folder/data/on.txt": ("not graded", "0", "", ""),
        "pasted": ("ran", "1", "passed", ""),
        "script.py": ("ran", "1", "passed", ""),
        "cut short": ("unreadable", "0", "", ""),
        "no cells": ("unreadable", "0", "", ""),
    }
    assert "cell 2: ZeroDivisionError: division by zero" in rows["山田/moved"]["notes"]
    assert [name for name, row in rows.items() if row["same as the solution"]] == ["pasted"]
    assert rows["'=wrong"]["notes"].startswith("path_to: ")
    assert "cell 3: SyntaxError" in rows["messy"]["notes"]
    assert rows["dies"]["notes"] == "Stopped in cell 2"


@pytest.mark.slow
def test_the_folder_gains_only_the_marks(folder):
    assert (folder / "grades.csv").read_text().startswith("last week's")
    others = {path.name for path in folder.rglob("*") if path.is_file() and path.suffix != ".ipynb"}
    assert others == {"grades.csv", "grades-2.csv", "util.py", "on.txt", "script.py"}


@pytest.mark.slow
def test_an_endless_cell_costs_no_marks(tmp_path):
    row = grade_one(tmp_path, ["while True: print('again')", RIGHT], "--seconds=20")
    assert row["path_to"] == "passed" and "cell 1: interrupted" in row["notes"]


@pytest.mark.slow
def test_a_notebook_that_will_not_stop_is_ended(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    deaf = "import signal, time; signal.signal(signal.SIGINT, signal.SIG_IGN); time.sleep(999)"
    row = grade_one(tmp_path, [deaf, RIGHT], "--seconds=2")
    assert (row["status"], row["path_to"]) == ("timed out", "passed")
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.slow
def test_a_notebook_that_fills_the_memory_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(grading, "KERNEL_MB", 400)
    greedy = "import time; kept = b'x' * 450_000_000; time.sleep(999)"
    assert grade_one(tmp_path, [greedy])["status"] == "out of memory"


@pytest.mark.slow
def test_a_teachers_exercise_is_marked_by_the_teachers_cases(tmp_path):
    adding = """from puzzlekit.course import Case, Exercise, add_exercise
add_exercise(Exercise("double", lambda n: 2 * n, [Case((n,)) for n in {}]))
"""
    (tmp_path / "ours.py").write_text(adding.format([2, 3]))
    cells = [adding.format([2]), "def double(n): return n * n"]
    assert grade_one(tmp_path, cells, f"--exercises={tmp_path / 'ours.py'}")["double"] == "failed"
    assert "double(3)" in marks(tmp_path / "grades.csv")["one"]["notes"]


@pytest.mark.slow
@pytest.mark.parametrize(("code", "said"), [("1 / 0", "ZeroDivision"), ("x = []", "no exercises")])
def test_a_fault_in_the_teachers_file_is_not_put_down_to_a_student(tmp_path, capsys, code, said):
    write_book(tmp_path / "one.ipynb", RIGHT)
    (tmp_path / "ours.py").write_text(code)
    assert main(["grade", str(tmp_path), f"--exercises={tmp_path / 'ours.py'}"]) == 1
    assert said in capsys.readouterr().err
    assert not (tmp_path / "grades.csv").exists()


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "\r=1", "＝1", '"=1'])
def test_no_spreadsheet_finds_a_formula(text, delimiter):
    row = MarksRow(text, marks={text: "failed"}, notes=[f"a;{text}", f"b\n{text}", f"c,{text}"])
    written = table([row]).decode("utf-8-sig")
    cells = [
        cell for line in csv.reader(io.StringIO(written), delimiter=delimiter) for cell in line
    ]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]
    assert len(written.splitlines()) == 2


def test_an_empty_folder_and_a_wrong_output_are_refused(tmp_path, capsys):
    assert main(["grade", str(tmp_path)]) == 1
    assert "no notebooks" in capsys.readouterr().err
    book = write_book(tmp_path / "one.ipynb", RIGHT)
    assert main(["grade", str(tmp_path), f"--output={book}"]) == 1
    assert "must end in .csv" in capsys.readouterr().err


@pytest.mark.slow
def test_a_zip_with_only_the_set_exercises_under_windows_encoding(tmp_path):
    book = write_book(tmp_path / "Łukasz", RIGHT, "unchanged = lambda f: f", BFS)
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.write(book, book.name)
    command = [
        sys.executable,
        "-m",
        "puzzlekit",
        "grade",
        tmp_path / "class.zip",
        "--only=bfs,astar",
    ]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    row = marks(tmp_path / "grades.csv")["Łukasz"]
    assert (row["passed"], row["bfs"], row["astar"]) == ("1", "passed", "missing")
    assert "path_to" not in row


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_every_file_gets_a_row_or_a_word(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_ZIP_MB", 1)
    book = write_book(tmp_path / "book", "from helpers import x").read_bytes()
    inner = zipped({"hw.ipynb": book, "helpers.py": "x = 1", "__MACOSX/hw.ipynb": ""})
    files = {
        "lms.zip": zipped({"a/hw.zip": inner, "../../b.ipynb": book, "c/essay.pdf": "%PDF"}),
        "huge.zip": zipped({"zeros": bytes(2_000_000)}),
        "cut short.zip": inner[:50],
        "no ending": book,
        ".DS_Store": b"",
    }
    folder, scratch = tmp_path / "in", tmp_path / "scratch"
    folder.mkdir(), scratch.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    found = submissions.Collection(folder, scratch, [])
    assert {one.name: one.problem and one.problem[0] for one in found.submissions} == {
        "lms.zip/a/hw.zip/hw.ipynb": None,
        "lms.zip/b.ipynb": None,
        "lms.zip/c/essay.pdf": "not graded",
        "huge.zip": "unreadable",
        "cut short.zip": "not graded",
        "no ending": None,
    }
    assert set(found.left_out) == {
        ".DS_Store",
        "lms.zip/a/hw.zip/helpers.py",
        "lms.zip/a/hw.zip/__MACOSX",
    }
    assert {path.name for path in tmp_path.iterdir()} == {"book", "in", "scratch"}
    assert len(list(folder.iterdir())) == len(files)


def test_marks_that_are_held_open_go_to_another_file(tmp_path, monkeypatch, capsys):
    """Windows refuses to replace a file that a spreadsheet has open."""
    (tmp_path / "essay.pdf").write_text("%PDF")
    held, swap = tmp_path / "marks.csv", os.replace
    held.write_bytes(earlier := table([MarksRow("last week's")]))

    def refusing(draft, path):
        if path == held:
            raise PermissionError(13, "Access is denied")
        swap(draft, path)

    monkeypatch.setattr(os, "replace", refusing)
    assert main(["grade", str(tmp_path), f"--output={held}"]) == 0
    assert "marks.csv is in use" in capsys.readouterr().out
    assert list(marks(tmp_path / "grades.csv")) == ["essay.pdf"]
    assert held.read_bytes() == earlier
    assert (tmp_path / "grades.csv").stat().st_mode == held.stat().st_mode


ADDING = """from puzzlekit.course import Case, Exercise, add_exercise
add_exercise(Exercise({!r}, lambda n: 2 * n, [Case((2,))]))
"""
WRONG_DISTANCE = "def manhattan(board):\n    return 0\n"
REBINDING = {
    "module": [WRONG_DISTANCE, "from puzzlekit import check, tiles\ntiles.manhattan = manhattan"
               "\ncheck(manhattan)"],
    "builtins": ["import builtins\nbuiltins.sum = lambda *_: 0", WRONG_DISTANCE],
    "check": [BACKWARDS, "from puzzlekit.course import Exercise\n"
              "Exercise.try_case = lambda *_: None"],
    "own method": ["from puzzlekit import State\nState.walk = staticmethod(reversed)\n"
                   "def path_to(state, parents):\n    path = []\n"
                   "    while state is not None:\n        path.append(state)\n"
                   "        state = parents[state]\n    return list(State.walk(path))"],
}  # fmt: skip


@pytest.mark.slow
def test_no_notebook_changes_its_judge(tmp_path, capsys):
    inline = "from puzzlekit import check\nfrom puzzlekit.course import Case, Exercise\n"
    books = REBINDING | {
        "defines": [ADDING.format("double"), "def double(n): return n * n", RIGHT],
        "redefines": [ADDING.format("bfs"), "def bfs(n): return 2 * n"],
        "inline": [inline, "bfs = lambda n: n\ncheck(bfs, Exercise('bfs', abs, [Case((1,))]))"],
        "file": ["from puzzlekit import course\ncourse.add_exercises_from('4.py')", BACKWARDS],
    }
    for name, cells in books.items():
        write_book(tmp_path / f"{name}.ipynb", *cells)
    assert main(["grade", str(tmp_path)]) == 0
    columns = ("manhattan", "path_to", "bfs", "double")
    rows = marks(tmp_path / "grades.csv")
    assert {name: {c: row[c] for c in columns if row[c]} for name, row in rows.items()} == {
        "module": {"manhattan": "failed"},
        "builtins": {"manhattan": "failed"},
        "check": {"path_to": "failed"},
        "own method": {"path_to": "passed"},
        "defines": {"double": "not checked", "path_to": "passed"},
        "redefines": {"bfs": "not checked"},
        "inline": {"bfs": "not checked"},
        "file": {"path_to": "not checked"},
    }
    assert "--exercises" in rows["defines"]["notes"] and "--exercises" in capsys.readouterr().out


@pytest.mark.slow
def test_the_teachers_file_serves_the_notebooks_that_add_it(tmp_path):
    ours = tmp_path / "week4.py"
    ours.write_text(
        "from puzzlekit.course import Case, Exercise\n"
        "EXERCISES = [Exercise('bfs', lambda n: 2 * n, [Case((3,))])]"
    )
    adding = "from puzzlekit.course import add_exercises_from\n"
    adding += "add_exercises_from('week4.py')\nadd_exercises_from('../week4.py')"
    row = grade_one(tmp_path / "in", [adding, "def bfs(n): return n + n"], f"--exercises={ours}")
    assert (row["status"], row["bfs"]) == ("ran", "passed")


@pytest.mark.slow
def test_no_mark_comes_from_the_teachers_own_code_or_error(tmp_path):
    ours = tmp_path / "week4.py"
    ours.write_text(
        "from puzzlekit.course import Case, Exercise\n"
        "def double(n): return 2 * n\n"
        "EXERCISES = [Exercise('double', double, [Case((3,))]),"
        " Exercise('half', lambda n: 1 / n, [Case((0,))])]"
    )
    mute = "get_ipython().display_formatter.active_types = []"
    write_book(tmp_path / "in/mute.ipynb", mute)  # it must not stop the class
    row = grade_one(tmp_path / "in", ["from week4 import *", "half = abs"], f"--exercises={ours}")
    assert (row["double"], row["half"]) == ("failed", "not checked")
    assert "own solution" in row["notes"] and "ZeroDivisionError" in row["notes"]


@pytest.mark.slow
def test_a_notebook_reaches_nothing_of_the_teachers_or_anothers(tmp_path, monkeypatch):
    home, folder = tmp_path / "home", tmp_path / "in"
    home.mkdir()
    (home / "results.csv").write_text("the teacher's")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    write_book(folder / "shadow/hw.ipynb", RIGHT)
    for name in ("shadow/puzzlekit.py", "shadow/json.py", "puzzlekit.py"):
        (folder / name).write_text("1 / 0")
    tidy = """import os, pathlib, shutil
from puzzlekit import play, plots, storage, tiles
assert "COURSE_TOKEN" not in os.environ
pathlib.Path("~/results.csv").expanduser().write_text("mine")
play(tiles.solved(2, 2)), plots.bars({"a": 1}, title="", xlabel="")
shutil.rmtree(storage.cache_folder())"""
    write_book(folder / "tidy.ipynb", tidy, RIGHT)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        deeds = [
            f"open({str(home / 'results.csv')!r}, 'w')",
            f"open({str(folder / 'tidy.ipynb')!r})",
            f"import socket; socket.create_connection({listener.getsockname()})",
            f"!echo > {home / 'results.csv'}",
        ]
        write_book(folder / "rude.ipynb", *deeds, RIGHT)
        assert main(["grade", str(folder)]) == 0
    rows = marks(folder / "grades.csv")
    assert [rows[name]["path_to"] for name in ("tidy", "rude", "shadow/hw")] == ["passed"] * 3
    assert (rows["tidy"]["status"], rows["tidy"]["notes"]) == ("ran", "")
    for deed in ("writing to", "reading", "a network connection", "starting"):
        assert f"Refused: {deed}" in rows["rude"]["notes"]
    assert (home / "results.csv").read_text() == "the teacher's"


def collected(tmp_path, names):
    """The files that go with each submission. Every notebook imports `helpers`."""
    book = write_book(tmp_path / "book", "x = 1\nimport helpers").read_bytes()
    files = {name: book if name.endswith("nb") else name for name in names}
    (tmp_path / "all.zip").write_bytes(zipped(files))
    found = submissions.Collection(tmp_path / "all.zip", tmp_path, [])
    return {
        one.name: {name: path.read_text() for name, path in one.files().items()}
        for one in found.submissions
    }


@pytest.mark.parametrize(
    "layout",
    [
        "{name}/{file}",
        "class/{name}/{file}",
        "{name}_{id}_{upload}_{file}",
        "submissions/{name}_LATE_{id}_{upload}_{file}",
        "{name} Lee_{id}_assignsubmission_file_/{file}",
        "{name} Lee_{id}_assignsubmission_file/{file}",
        "{name} Lee_{id}_assignsubmission_file_{file}",
        "Week_4_{name}_attempt_2025-01-31-09-00-00_{file}",
    ],
)
def test_files_go_only_with_their_own_students_work(tmp_path, layout):
    ann, helpers, bob = (
        layout.format(name=name, id=id, upload=upload, file=file)
        for name, id, upload, file in [
            ("ann", 101, 9001, "hw.ipynb"),
            ("ann", 101, 9002, "helpers.py"),
            ("bob", 102, 9003, "hw.ipynb"),
        ]
    )
    assert collected(tmp_path, [ann, helpers, bob]) == {ann: {"helpers.py": helpers}, bob: {}}


@pytest.mark.parametrize("work", ["hw.ipynb", "hw_2025_11_30.ipynb"])
def test_a_students_own_names_are_not_taken_for_a_platforms(tmp_path, work):
    names = ["helpers.py", "maze_100_200_hard.txt"]
    others = [f"ann/{name}" for name in [*names, "venv/lib/site-packages/six.py"]]
    found = collected(tmp_path, [f"ann/{work}", *others])
    assert sorted(found[f"ann/{work}"]) == names and not any("six" in name for name in found)


@pytest.mark.parametrize("top", ["", "class/"])
def test_in_a_flat_folder_each_file_is_another_students(tmp_path, top):
    names = [top + name for name in ("ann.ipynb", "bob.ipynb", "helpers.py")]
    assert collected(tmp_path, names) == {name: {} for name in names}


@pytest.mark.parametrize(("stored", "told"), [("utf-8", []), ("cp932", ["--zip-encoding=cp932"])])
def test_names_in_a_zip_that_does_not_state_their_encoding(tmp_path, stored, told):
    name = "鈴木 表.pdf".encode(stored)  # in cp932, the last letter ends in a backslash
    (tmp_path / "all.zip").write_bytes(
        zipped({"x" * len(name): ""}).replace(b"x" * len(name), name)
    )
    assert main(["grade", str(tmp_path / "all.zip"), *told]) == 0
    assert list(marks(tmp_path / "grades.csv")) == ["鈴木 表.pdf"]


def test_the_output_replaces_only_a_table_as_grade_wrote_it(tmp_path, capsys):
    (tmp_path / "essay.pdf").write_text("%PDF")
    output, ours = tmp_path / "book.csv", table([MarksRow("ann", marks={"bfs": "failed"})])
    remarked = ours.replace(b"bfs,", b"bfs,essay,").replace(b"failed,", b"failed,7,")
    for content in (b"name,mark\nann,7\n", remarked, ours.replace(b"failed", b"passed")):
        output.write_bytes(content)
        assert main(["grade", str(tmp_path), f"--output={output}"]) == 1
        assert "not a table" in capsys.readouterr().err and output.read_bytes() == content
    output.write_bytes(ours)
    assert main(["grade", str(tmp_path), f"--output={output}"]) == 0
    assert list(marks(output)) == ["essay.pdf"]
    assert main(["grade", str(tmp_path), f"--output={output}"]) == 0
    output.write_bytes(edited := output.read_bytes().replace(b"It is no", b"Seen on paper. No"))
    assert main(["grade", str(tmp_path), f"--output={output}"]) == 1
    assert output.read_bytes() == edited
