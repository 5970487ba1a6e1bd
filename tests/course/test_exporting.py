import json
import os
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from puzzlekit.course.command import main
from tests.course.books import exercise_cell, write_book
from tests.outside import ROOT

pytestmark = pytest.mark.slow

PICTURES = [
    new_markdown_cell("# Boards & <plots>\n\nOn to [two](二%20b.ipynb), not [three](c.ipynb)."),
    "from puzzlekit import check, klotski, play, plots, replay\nboard = klotski.parse('AA./AA.', "
    "goal='.AA/.AA')\nplay(board)",
    "replay(['<b>mine</b>'])",
    "board",
    "plots.lines({'ours': [1, 4], 'theirs': [2, 3]}, title='<b>Up</b>', xlabel='depth', "
    "ylabel='states');",
    new_markdown_cell("See it rise.\n\n## Apart\n\nMore."),
    new_code_cell("from PIL import Image\nImage.new('RGB', (3, 2))", metadata={"alt": "Night"}),
    new_code_cell("print('<b>aside</b>')", metadata={"slideshow": {"slide_type": "skip"}}),
]
ADDING = """from puzzlekit import check
from puzzlekit.course import Case, Exercise, add_exercise
from answers import answer
add_exercise(Exercise("double", answer, [Case((3,))]))"""
EXERCISE = exercise_cell("double", "kept = 1\n\ndef double(n):\n    ...\n\ncheck(double)")


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def export(folder, *options):
    return main(["export", str(folder), *map(str, options)])


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    write_book(folder / "a.ipynb", *PICTURES)
    write_book(folder / "二 b.ipynb", ADDING, EXERCISE)
    (folder / "answers.py").write_text("def answer(n):\n    return n + n\n")
    return folder


@pytest.fixture(scope="module")
def site(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert export(folder, "--slides", "--solutions", "--from", source) == 0
    return folder


def test_every_link_leads_to_a_page_and_every_page_is_linked(site):
    pages = {path.name: read(path) for path in site.iterdir()}
    assert len(pages) == 5
    assert {unquote(a["href"]) for page in pages.values() for a in page("a")} == set(pages)
    assert unquote(pages["a.html"].main.find("a", string="two")["href"]) == "二 b.html"


def test_nothing_is_fetched(site):
    for path in site.iterdir():
        page = read(path)
        assert all(tag["src"].startswith("data:") for tag in page.select("[src]"))
        assert not page("link") and "url(" not in "".join(map(str, page("style")))


def test_each_board_and_plot_is_one_still_with_words(site):
    page = read(site / "a.html")
    played, replayed, board, plot, image = (picture["alt"] for picture in page("img"))
    assert "a1 b1 a2 b2" in played and "a1 b1 a2 b2" in board and image == "Night"
    assert all(words in plot for words in ("<b>Up</b>", "depth", "ours: 1 at 0; 4 at 1", "theirs"))
    assert "<b>mine</b>" in replayed and not page("b") and len(page("script")) == 1
    assert page.title.text == "Boards & <plots>"
    assert "Run this cell" not in page.text


def test_slides_keep_a_picture_with_its_comment(site):
    slides = read(site / "a.slides.html")("section")
    assert all(len(slide("img")) <= 1 for slide in slides)
    [commented] = [slide for slide in slides if "See it rise." in slide.text]
    assert "depth" in commented.img["alt"] and "Apart" not in commented.text
    assert not any("aside" in slide.text for slide in slides)


def test_solutions_are_shown_on_request_and_leave_no_trace(source, site, tmp_path):
    solved = read(site / "二 b.html").text
    assert "kept = 1" in solved and "return n + n" in solved and "passed on 1" in solved
    for page in site.iterdir():
        (tmp_path / page.name).write_bytes(page.read_bytes())
    (tmp_path / "my copy.html").write_bytes((site / "a.html").read_bytes())
    assert export(tmp_path, "--from", source / "二 b.ipynb") == 0
    assert {path.name for path in tmp_path.iterdir()} == {"index.html", "二 b.html", "my copy.html"}
    unsolved = read(tmp_path / "二 b.html").text
    assert "Not yet" in unsolved and "n + n" not in unsolved


def test_a_page_of_the_teachers_own_is_never_replaced(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert export(tmp_path) == 1
    assert "index.html is not from an export" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_failing_cell_is_named_and_the_earlier_site_stays(site, tmp_path, capsys):
    before = {path: path.read_bytes() for path in site.iterdir()}
    bad = write_book(tmp_path / "bad.ipynb", "1", exercise_cell("bfs", "def bfs(:"))
    assert export(site, "--solutions", "--from", bad) == 1
    assert "bad.ipynb, cell 2: SyntaxError" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in site.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "said"), [("gone.ipynb", "no notebook at"), ("index.ipynb", "Two pages would be")]
)
def test_a_source_that_cannot_be_a_page_is_refused(tmp_path, capsys, name, said):
    write_book(tmp_path / "index.ipynb", "1")
    assert export(tmp_path / "site", "--from", tmp_path / name) == 1
    assert said in capsys.readouterr().err


def test_a_teachers_lecture_comes_along_or_is_named(tmp_path, capsys):
    (tmp_path / "my pic.png").write_bytes(b"picture")
    (tmp_path / "data.csv").write_text("a,b")
    prose = r"![a](my%20pic.png) [data](data.csv) [lost](gone.pdf) $f(n) = \frac{g}{2}$ $\nosuch$"
    book = write_book(
        tmp_path / "talk.ipynb",
        new_markdown_cell(f"# Talk\n\n{prose}"),
        new_markdown_cell("Say this.", metadata={"slideshow": {"slide_type": "notes"}}),
        "import ipywidgets as w\nfrom puzzlekit import play, replay, tiles\n"
        "w.HBox([play(tiles.solved(2, 2)), replay(range(100)), w.IntSlider()])",
        "from IPython.display import Math\nMath('x^2')",
    )
    assert export(tmp_path / "site", "--slides", "--steps=3", "--from", book) == 0
    page, said = read(tmp_path / "site/talk.html"), capsys.readouterr().out
    assert page.img["src"] == "data:image/png;base64,cGljdHVyZQ=="
    assert page.find("a", download="data.csv")["href"].endswith("base64,YSxi")
    assert len(page("img")) == 3 and page.mfrac and page.msup
    steps = json.loads(page.select_one("[data-steps]")["data-steps"])
    assert [words.split()[1] for _, words in steps] == ["0", "33", "66", "99"]
    assert "4 of its 100 pictures" in read(tmp_path / "site/talk.slides.html").text
    assert all(name in said for name in ("gone.pdf", "IntSlider", "nosuch"))
    assert "Say this." in read(tmp_path / "site/talk.slides.html").section.aside.text


@pytest.mark.parametrize(
    ("cell", "said"),
    [("while True: pass", "after 2 seconds"), ("import os; os._exit(1)", "kernel died")],
)
def test_an_endless_cell_or_a_dead_kernel_ends_the_export(tmp_path, capsys, cell, said):
    book = write_book(tmp_path / "a.ipynb", cell)
    seconds = 2 if "seconds" in said else 200
    assert export(tmp_path / "site", f"--seconds={seconds}", "--from", book) == 1
    assert said in capsys.readouterr().err


def test_a_full_disk_leaves_the_earlier_site_whole(site, tmp_path, monkeypatch):
    before, written = {path: path.read_bytes() for path in site.iterdir()}, []

    def filling(file):
        written.append(file)
        if len(written) > 1:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", filling)
    assert export(site, "--from", write_book(tmp_path / "a.ipynb", "1")) == 1
    assert {path: path.read_bytes() for path in site.iterdir()} == before


@pytest.mark.parametrize("path", ["nbgrader/source/hw1/hw1.ipynb", "otter/hw1.ipynb"])
def test_a_homework_is_exported_without_its_secrets(tmp_path, path):
    secrets = ("paths.append", "len(seen)", "12345/67890", "order of depth")
    for options, is_shown in (([], False), (["--solutions"], True)):
        assert export(tmp_path, "--slides", *options, "--from", ROOT / "docs/homework" / path) == 0
        for name in ("hw1.html", "hw1.slides.html"):
            text = read(tmp_path / name).text
            assert [secret in text for secret in secrets] == [is_shown] * len(secrets)
            assert "def bfs(start" in text and "Why is it shortest?" in text
            assert "BEGIN QUESTION" not in text and "Traceback" not in text


def test_tags_hide_what_they_name_and_hidden_cells_still_run(tmp_path):
    def tagged(tag, source):
        return new_code_cell(source, metadata={"tags": [tag]})

    book = write_book(
        tmp_path / "a.ipynb",
        new_markdown_cell("# Answers", metadata={"tags": ["remove_cell"]}),
        new_markdown_cell("```python\n# a comment\n```\n\n# Title"),
        new_raw_cell("setup", metadata={"tags": ["remove-input"]}),
        new_code_cell("int('x')  # setup", metadata={"tags": ["hide-input", "raises-exception"]}),
        tagged("remove-cell", "setup = 6; print('one')"),
        tagged("remove-input", "print(setup * 7)"),
        tagged("hide-output", "print(2 ** 10)"),
        tagged("remove-stderr", "import sys; print(3 ** 5, file=sys.stderr)"),
    )
    assert export(tmp_path / "site", "--from", book) == 0
    text = read(tmp_path / "site/a.html").text + read(tmp_path / "site/index.html").text
    assert read(tmp_path / "site/a.html").title.text == "Title" and "ValueError" in text
    assert "42" in text and "2 ** 10" in text and "3 ** 5" in text
    assert not any(hidden in text for hidden in ("Answers", "setup", "one", "1024", "243"))


def test_pictures_come_along_or_are_named_and_take_the_cells_alt(tmp_path, capsys):
    shown = '![a](attachment:my%20a.png) <img src="attachment:my a.png"> ![b][r]\n\n[r]: gone.png'
    pasted = new_markdown_cell(f"{shown}\n\n![c](attachment:lost.png)")
    pasted.attachments = {"my a.png": {"image/png": "AAAA"}}
    pasted.source += f' <a href="http://[x">d</a> [e]({"e" * 400}.pdf)'
    board = new_code_cell("from puzzlekit import tiles\ntiles.solved(2, 2)", metadata={"alt": "Ab"})
    assert export(tmp_path / "site", "--from", write_book(tmp_path / "a.ipynb", pasted, board)) == 0
    page, said = read(tmp_path / "site/a.html"), capsys.readouterr().out
    assert [img["src"] for img in page("img")[:-1]] == ["data:image/png;base64,AAAA"] * 2
    assert page("img")[-1]["alt"] == "Ab" and page.text.count("missing picture") == 2
    assert "gone.png" in said and "lost.png" in said and "eeee" in said
