"""Pattern tables on disk, tried on 3 by 4, whose tables are built in a moment."""

import subprocess
import sys

import pytest
from filelock import FileLock

from puzzlekit import tiles
from puzzlekit.search import Budget
from puzzlekit.tiles import patterns

BOARD = tiles.parse("0 3 2 1 / 8 7 6 5 / 4 11 10 9")  # published as one of the hardest: 53 moves
NAME = "patterns-3x4-0.v1.bin"


def forget():
    patterns._loaded.clear()
    patterns._patterns.cache_clear()


def moves_in_a_new_kernel(**options):
    forget()
    return len(tiles.solve(BOARD, **options).moves)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLEKIT_HOME", str(tmp_path))
    forget()
    return tmp_path


def test_tables_are_built_once_with_a_progress_bar(home, capsys, monkeypatch):
    assert moves_in_a_new_kernel() == 53
    assert "Building pattern tables" in capsys.readouterr().err and (home / NAME).exists()
    monkeypatch.delattr(patterns, "fill")
    assert moves_in_a_new_kernel() == 53 and not capsys.readouterr().err


@pytest.mark.parametrize(
    "damage",
    [
        lambda good: b"",
        lambda good: good[:-1],
        lambda good: good[:5000] + bytes([good[5000] ^ 1]) + good[5001:],
        lambda good: good.replace(b".v1.", b".v0.", 1),
    ],
)
def test_a_damaged_file_is_set_aside_and_built_again(home, damage):
    tiles.pattern_sum(BOARD)
    good = (home / NAME).read_bytes()
    (home / NAME).write_bytes(damage(good))
    forget()
    with pytest.warns(UserWarning, match="damaged.*set aside"):
        tiles.pattern_sum(BOARD)
    assert (home / NAME).read_bytes() == good
    assert (home / f"{NAME}.damaged-1").read_bytes() == damage(good)


def test_a_home_that_cannot_be_written_only_means_that_nothing_is_kept(home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("PUZZLEKIT_HOME", str(home / "file" / "below"))
    assert moves_in_a_new_kernel() == 53


def test_a_cancelled_build_leaves_nothing_behind(home):
    class Impatient(Budget):
        def spend(self, *work):
            if "building pattern tables" in self.progress():
                self.cancel()
            super().spend(*work)

    result = tiles.solve(BOARD, budget=Impatient())
    assert result.outcome == "gave up" and "tables were not ready" in result.reason
    assert not list(home.glob("*.bin*"))
    assert len(tiles.solve(BOARD).moves) == 53


def test_a_kernel_waits_for_another_but_keeps_to_its_budget(home):
    budget = Budget(seconds=1.5)
    with FileLock((home / NAME).with_suffix(".lock")):
        assert tiles.solve(BOARD, budget=budget).outcome == "gave up"
    assert "waiting for another kernel" in budget.progress()


def test_of_kernels_that_start_together_one_builds_and_all_are_right():
    code = f"from puzzlekit import tiles; print(tiles.solve(tiles.parse({str(BOARD)!r}), 300))"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    kernels = [subprocess.Popen([sys.executable, "-c", code], **pipes) for _ in range(3)]
    answers, bars = zip(*(kernel.communicate() for kernel in kernels))
    assert all(answer.startswith("Solved in 53 moves") for answer in answers)
    assert sum("Building" in bar for bar in bars) == 1 and "damaged" not in "".join(bars)
