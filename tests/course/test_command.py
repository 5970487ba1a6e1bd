import json
import os

import nbformat
import pytest

import puzzlekit
from puzzlekit.course.command import main
from puzzlekit.course.tools import copying, launch
from tests.course.books import exercise_cell, write_book
from tests.outside import ROOT

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def contents(paths):
    return {path.name: path.read_bytes() for path in paths}


@pytest.fixture
def launched(monkeypatch, tmp_path):
    calls = []
    monkeypatch.setattr(launch, "launch", lambda **given: calls.append(tuple(given.values())))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return calls


def test_copy_only_copies(tmp_path, launched):
    assert main(["copy", "~/授業 1/new"]) == 0
    assert contents((tmp_path / "授業 1/new").iterdir()) == contents(LESSONS)
    assert not launched


def test_a_learners_work_is_kept_and_what_is_missing_comes_back(tmp_path, capsys):
    mine = {LESSONS[0].name: b"my work", LESSONS[1].name: b"", "notes.txt": b"mine too"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    assert main(["copy", str(tmp_path)]) == 0
    assert contents(tmp_path.iterdir()) == contents(LESSONS) | mine
    said = capsys.readouterr().out
    assert "Kept 2" in said and said.count("cannot be read") == 2


@pytest.mark.parametrize(
    ("typed", "folder", "passed_on"),
    [
        ("", "puzzlekit-course", []),
        ("--port 8890 --no-browser", "puzzlekit-course", ["--port", "8890", "--no-browser"]),
        ("open here --port=8890", "here", ["--port=8890"]),
    ],
)
def test_open_copies_then_shows_the_first_lesson(tmp_path, launched, typed, folder, passed_on):
    assert main(typed.split()) == 0
    [(first, options)] = launched
    assert first.resolve() == (tmp_path / folder / LESSONS[0].name).resolve()
    assert first.exists() and list(options) == passed_on


@pytest.mark.parametrize("command", ["copy", "open", "export", "grade"])
def test_a_file_in_place_of_the_folder_is_named_and_kept(tmp_path, launched, capsys, command):
    (tmp_path / "essay").write_text("mine")
    assert main([command, "essay"]) == 1
    assert "essay is a file, not a folder" in capsys.readouterr().err
    assert (tmp_path / "essay").read_text() == "mine"


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf", "soon"])
def test_a_limit_must_be_a_time(capsys, seconds):
    with pytest.raises(SystemExit):
        main(["grade", "work", f"--seconds={seconds}"])
    assert "a number above 0" in capsys.readouterr().err


def test_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"puzzlekit {puzzlekit.__version__}\n"


def test_a_newer_lesson_is_announced_and_brought_without_losing_work(tmp_path, monkeypatch, capsys):
    def lesson(folder, prose, first, second, **metadata):
        cells = [prose, exercise_cell("first", first), exercise_cell("second", second)]
        path = write_book(tmp_path / folder / "01_one.ipynb", *cells)
        book = nbformat.read(path, 4)
        book.metadata.update(metadata)
        nbformat.write(book, path)
        return path

    stub, answer = "def first():\n    ...", "def first():\n    return 'é'"
    lesson("new", "'new words'", stub, "def second(new):\n    ...", puzzlekit={"edition": 2})
    mine = lesson("mine", "'my notes'", answer, 'def second():\n    """Old."""\n    ...')
    before = mine.read_bytes()
    (mine.parent / "01_one.edition-1.ipynb").write_text("also mine")
    monkeypatch.setattr(copying, "NOTEBOOKS", tmp_path / "new")
    assert main(["copy", str(mine.parent)]) == 0
    assert "newer version: 01_one" in capsys.readouterr().out and mine.read_bytes() == before
    for _ in range(2):
        assert main(["upgrade", str(mine.parent)]) == 0
    sources = [cell.source for cell in nbformat.read(mine, 4).cells]
    assert sources == ["'new words'", answer, "def second(new):\n    ..."]
    kept = contents(mine.parent.glob("*edition*"))
    assert kept == {"01_one.edition-1.ipynb": b"also mine", "01_one.edition-1-2.ipynb": before}


FIRST, TRY = "def first():\n    return helper()", "check(first)"
HELPER = "def helper():\n    return 1"


@pytest.mark.parametrize(
    ("cells", "now", "said"),
    [
        ([exercise_cell("first", s) for s in (HELPER, FIRST, TRY)], [HELPER, FIRST, TRY], "both"),
        ([f"{HELPER}\n{FIRST}", exercise_cell("first", TRY)], [f"{HELPER}\n{FIRST}", TRY], "both"),
        ([HELPER, exercise_cell("first", FIRST)], [FIRST], "Only your copy"),
        ([exercise_cell("first", "def first():\n    return ...")], ["def first(): ..."], None),
    ],
)
def test_upgrade_claims_only_what_it_brought(tmp_path, monkeypatch, capsys, cells, now, said):
    new = write_book(tmp_path / "new/01_one.ipynb", exercise_cell("first", "def first(): ..."))
    book = nbformat.read(new, 4)
    book.metadata.puzzlekit = {"edition": 2}
    nbformat.write(book, new)
    mine = write_book(tmp_path / "mine/01_one.ipynb", *cells)
    monkeypatch.setattr(copying, "NOTEBOOKS", new.parent)
    assert main(["upgrade", str(mine.parent)]) == 0
    upgraded, words = json.loads(mine.read_bytes())["cells"], capsys.readouterr().out
    assert ["".join(cell["source"]) for cell in upgraded] == now
    assert len({cell["id"] for cell in upgraded}) == len(now)
    assert [claim for claim in ("both", "Only your copy") if claim in words] == [said] * bool(said)


def test_a_lesson_has_its_name_only_once_it_is_whole(tmp_path, monkeypatch):
    named_early = []
    monkeypatch.setattr(os, "fsync", lambda _: named_early.append(len([*tmp_path.glob("*.ipynb")])))
    assert main(["copy", str(tmp_path)]) == 0
    assert named_early == list(range(len(LESSONS)))


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_each_lesson_has_an_edition(path):
    assert copying._edition(path) > 0
