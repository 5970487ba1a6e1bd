import os
import re
import subprocess
import sys

import pytest

from puzzlekit import storage
from puzzlekit.seeds import Seeded
from tests.outside import ROOT

GAMES = ["klotski", "tiles", "snake", "othello", "spider"]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@pytest.mark.parametrize(
    "use",
    [
        "klotski.solve(klotski.classic())",
        "tiles.solve(tiles.shuffled(3, 3, seed=1))",
        "list(snake.autoplay(snake.new(4, 4, seed=1), snake.pilots['cycle']))",
        "othello.solve(othello.new(4))",
        "spider.solve(spider.deal(1, seed=1))",
    ],
    ids=GAMES,
)
def test_solving_loads_neither_widgets_nor_plots(use):
    script = f"import sys; from puzzlekit import {', '.join(GAMES)}; {use}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"ipywidgets", "ipycanvas", "matplotlib"} & set(loaded)


@pytest.mark.parametrize("name", ["", "search", "plots", "course", "draw", "table", *GAMES])
def test_the_reference_page_lists_every_public_name(name):
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    module = __import__(f"puzzlekit.{name}".strip("."), fromlist=["__all__"])
    section = page.split(f"## `{module.__name__}`\n")[1].split("\n## ")[0]
    assert [n for n in module.__all__ if not re.search(rf"`{n}\b", section)] == []
    assert all(hasattr(module, public) for public in module.__all__)


@every_page
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text(encoding="utf-8"))
    script = tmp_path / "example.py"  # a real file, so that its functions have a source
    script.write_text("\n".join(blocks), encoding="utf-8")
    if blocks:
        subprocess.run([sys.executable, script], check=True)


@every_page
def test_the_links_in_the_docs_work(page):
    links = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [x for x in links if "://" not in x and not (page.parent / x).exists()] == []


def test_a_seed_rests_only_on_what_python_promises():
    # random.Random(1).random() gives 0.134, 0.847, 0.763: swap 3 with 0, 2 with 2, and 1 with 1.
    assert Seeded(1).shuffled("abcd") == list("dbca")


def test_a_failed_write_leaves_the_old_file_and_damage_is_kept(tmp_path, monkeypatch):
    path = tmp_path / "record"
    for content in (b"first", b"second"):
        storage.replace(path, content)
        storage.set_aside(path)
    storage.replace(path, b"third")
    monkeypatch.setattr(os, "fsync", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        storage.replace(path, b"fourth")
    assert sorted(file.read_bytes() for file in tmp_path.iterdir()) == [
        b"first",
        b"second",
        b"third",
    ]


def test_a_file_that_another_program_is_reading_is_replaced_when_it_lets_go(tmp_path, monkeypatch):
    refusals, swap = [PermissionError(13, "Access is denied")] * 3, os.replace

    def refusing(draft, path):
        if refusals:
            raise refusals.pop()
        swap(draft, path)

    monkeypatch.setattr(os, "replace", refusing)
    storage.replace(tmp_path / "record", b"saved")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"saved"]
