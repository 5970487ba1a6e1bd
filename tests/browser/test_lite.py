"""The JupyterLite site in Chromium, under a path, with every request to elsewhere refused."""

import json
from contextlib import closing

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.games import CELLS, GAMES
from tests.browser.lab import _browser
from tests.browser.lite import Visitor, build, lite, static_host
from tests.tiles.photos import quarters, saved

pytestmark = pytest.mark.timeout(1200)
PLACE = "class/week 1"
SLIPS = """import queue
from puzzlekit import check, search, tiles

def loops(start, neighbours, is_goal):
    while True:
        try:
            while True: pass
        except: pass

def waits(start, neighbours, is_goal):
    queue.Queue().get()

def hoards(start, neighbours, is_goal):
    kept = []
    while True: kept.append([0] * 5000)

def right(start, neighbours, is_goal):
    paths, seen = [[start]], {start}
    for path in paths:
        if is_goal(path[-1]):
            return path
        for child in neighbours(path[-1]):
            if child not in seen:
                seen.add(child)
                paths.append([*path, child])"""


@pytest.fixture(scope="module")
def host(chromium, tmp_path_factory):
    with static_host(folder := tmp_path_factory.mktemp("host")) as host:
        host.site = folder / PLACE
        build(host.site)
        yield host


def test_a_learner_works_in_the_site_and_finds_the_work_again(host, tmp_path):
    """One visit, because each new kernel takes many seconds to start."""
    with _browser() as browser, closing(Visitor(browser, f"{host.base}/class/week%201/")) as book:
        assert book.name() == "00_start_here.ipynb"
        book.open("02_klotski_bfs.ipynb")
        book.run_all()
        assert book.faults() == []
        assert any("image/png" in output.get("data", {}) for output in book.outputs())
        play_the_five_boards(book)
        upload_a_picture(book)
        cancel_a_long_search(book)
        stop_each_slip(book)
        find_the_work_in_a_new_site(book, host)
        assert book.outside == [] and book.errors == []


def play_the_five_boards(book):
    book.run(*(cell.replace("deal(4, 1))", "deal(4, 1), record=True)") for cell in CELLS))
    for index, game in enumerate(GAMES):
        board = book.board(index)
        board.drag(*game.gesture) if len(game.gesture) > 1 else board.click(*game.gesture[0])
        book.wait_for(game.played.format(game.name), 120)
        expect(board.error).to_have_text("")


def upload_a_picture(book):
    board = book.board(1)
    with book.page.expect_file_chooser() as chooser:
        board.press("Upload")
    photo = {"name": "photo.png", "mimeType": "image/png", "buffer": saved(quarters(300, 300))}
    chooser.value.set_files(photo)
    board.wait_for_pixel(90, 90, "#ff0000")


def cancel_a_long_search(book):
    hardest = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1"  # one of the boards that need 80 moves
    book.run(f"from puzzlekit import play, tiles\nplay(tiles.parse({hardest!r}))")
    board = book.board()
    board.press("Give up")
    expect(board.root).to_contain_text(" states")
    board.press("Cancel")
    expect(board.button("Give up")).to_be_enabled()
    expect(board.notice).to_have_text("")


def stop_each_slip(book):
    book.run(SLIPS)
    for slip, words in {"loops": "still running", "waits": "wait", "hoards": "memory"}.items():
        message = book.value(f"check({slip}, 'bfs').message")
        assert words in message and f"in {slip}, line" in message
    assert book.value("check(right, 'bfs').passed") == "True"


def find_the_work_in_a_new_site(book, host):
    assert any(code == 200 and "patterns-4x4" in path for code, path in host.asked)
    book.command("docmanager:save")
    (host.site / "CNAME").write_text("course.example")
    build(host.site)
    assert (host.site / "CNAME").exists()
    book.page.reload()
    book.wait_for_kernel()
    book.open("02_klotski_bfs.ipynb")
    expect(book.page.locator(".jp-Notebook")).to_contain_text("def loops")

    book.run("from puzzlekit import play, spider\ngame = play(spider.deal(1, 5), record=True)")
    assert book.value("game.state == spider.deal(4, 1).after('2 1 1')") == "True"


def test_a_distribution_on_a_server_will_do_and_solutions_stay_out(host, tmp_path):
    """A site's own copy of Pyodide is laid out as the whole distribution is."""
    source = "def f():\n    ### BEGIN SOLUTION\n    return 41 + 1\n    ### END SOLUTION"
    cell = nbformat.v4.new_code_cell(source, outputs=[nbformat.v4.new_output("stream", text="42")])
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "week 1.ipynb")
    (tmp_path / "marks.csv").write_text("private")
    address, site = f"{host.base}/class/week%201/static/pyodide", tmp_path / "site"
    done = lite(site, "--pyodide", address, "--from", tmp_path)
    assert done.returncode == 0, done.stderr
    [published] = (site / "files").iterdir()
    [cell] = nbformat.read(published, 4).cells
    assert "41" not in cell.source and cell.outputs == []
    assert "path=week%201.ipynb" in (site / "index.html").read_text(encoding="utf-8")
    packages = json.loads((site / "static/pyodide/pyodide-lock.json").read_bytes())["packages"]
    assert {"numpy", "pillow", "ipython", "ipycanvas", "puzzlekit-course"} <= packages.keys()
    assert all((site / "static/pyodide" / p["file_name"]).is_file() for p in packages.values())


def test_a_folder_that_is_no_earlier_site_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    done = lite(tmp_path)
    assert done.returncode == 1 and "no earlier site" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
