"""The record, as a person's play changes it. Opening another table stands for a new kernel."""

import subprocess
import sys

import pytest

from puzzlekit import spider, storage
from puzzlekit.spider import record
from puzzlekit.spider.record import Record, SavedGame
from puzzlekit.table.history import Clock
from tests.spider.positions import MIXED, control, table_for

START = spider.deal(1, seed=1)
WIN = spider.solve(START).moves

VERSION_1 = """{"format": "puzzlekit spider record", "version": 1, "games": [
{"suits": 4, "seed": 7, "status": "won", "moves": "", "id": "a1"},
{"suits": 2, "seed": 8, "status": "lost", "moves": "", "id": "b2"},
{"suits": 4, "seed": 1, "status": "playing", "moves": "2 1 1, deal", "id": "c3"}
]}
"""


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLEKIT_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "spider.json"


def opened(moves=()):
    table = table_for(START, record=True)
    for move in moves:
        table.move(move)
    return table


def nearly_won():
    Record().save(SavedGame(1, 1, "playing", ", ".join(map(str, WIN[:-1]))))
    return opened()


def press(table, label, yes=True):
    control(table, label).action()
    question = table.mode.text
    table.answer(yes)
    return question


def tally(suits=1):
    return Record().tally(suits)


def test_a_plain_position_never_touches_the_record(file):
    table = table_for(START)
    table.move("deal")
    press(table, "New game")
    table.start(MIXED)
    table.give_up()
    assert table.state.is_goal() and not file.parent.exists()


def test_opening_and_looking_write_nothing(file):
    table = opened()
    table.hint()
    table.key("1")
    assert not file.parent.exists()
    table.key("d")
    before = file.stat()
    opened().scene()
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("game", [MIXED, START.after("deal")])
def test_only_a_new_deal_can_be_recorded(game):
    with pytest.raises(ValueError, match="new deal"):
        table_for(game, record=True)


def test_the_game_is_resumed_with_its_history():
    first = opened(WIN[:12])
    first.undo()
    second = table_for(spider.deal(4), record=True)
    assert second.history.states == first.history.states and second.state.seed == 1
    for table in (first, second):
        table.undo()
        table.redo()
    assert second.message == first.message
    assert len(second.animation.frames) == len(first.animation.frames)


def test_new_game_asks_and_counts_a_loss_even_after_a_restart():
    opened(WIN[:2]).restart()
    table = opened()
    assert "count as a loss" in press(table, "New game", yes=False)
    assert tally() == (0, 0) and table.state == START
    press(table, "New game")
    assert tally() == (0, 1) and tally(4) == (0, 0) and opened().state == table.state


def test_a_deal_that_was_never_touched_is_not_a_game():
    table = opened()
    control(table, "Suits").action("4")
    assert "loss" not in table.mode.text
    table.answer(True)
    assert tally() == (0, 0) and opened().state.suits == 4


def test_a_win_counts_once_however_it_is_undone():
    table = opened(WIN)
    assert "won 1 and lost 0" in table.message
    table.undo()
    table.redo()
    table.undo()
    opened(WIN[-1:])
    table.restart()
    press(table, "New game")
    assert tally() == (1, 0)


def test_after_a_win_the_next_visit_has_a_new_deal():
    nearly_won().move(WIN[-1])
    table = opened()
    assert table.history.count == 0 and not table.state.finished and table.state.suits == 1


def test_give_up_is_a_loss_even_if_the_last_move_is_made_by_hand():
    table = nearly_won()
    table.give_up()
    assert table.state.is_goal() and "counts as a loss" in table.message
    table.undo()
    opened(WIN[-1:])
    press(table, "New game")
    assert tally() == (0, 1)


def test_clearing_asks_and_a_cleared_win_does_not_come_back():
    table = nearly_won()
    table.move(WIN[-1])
    press(table, "Clear record", yes=False)
    assert tally() == (1, 0)
    press(table, "Clear record")
    table.undo()
    table.redo()
    assert tally() == (0, 0)


def test_clearing_keeps_the_game_in_progress():
    table = opened(WIN[:3])
    press(table, "Clear record")
    assert opened().state == table.state


def test_one_game_open_twice_counts_once():
    first, second = nearly_won(), opened()
    first.move(WIN[-1])
    press(second, "New game")
    assert tally() == (1, 0)


def test_a_game_left_by_another_kernel_comes_back():
    left, other = opened(), opened()
    left.move("deal")
    for move in WIN:
        other.move(move)
    assert opened().state == left.state


WRITER = """
from puzzlekit.spider.record import SavedGame, Record
for seed in range(25):
    record = Record()
    record.save(SavedGame(4, seed, "won"))
    assert not record.trouble, record.trouble
"""


def test_kernels_writing_at_once_lose_no_result():
    patient = "from puzzlekit.spider import record; record.LOCK_SECONDS = 300" + WRITER
    writers = [subprocess.Popen([sys.executable, "-c", patient]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert tally(4) == (75, 0)


@pytest.mark.parametrize("moment", ["fsync", "replace"])
def test_a_kill_in_mid_write_damages_nothing(file, moment):
    storage.replace(file, VERSION_1.encode())
    dying = f"import os; os.{moment} = lambda *_: os._exit(9)" + WRITER
    assert subprocess.run([sys.executable, "-c", dying]).returncode == 9
    assert file.read_text() == VERSION_1
    table = opened()
    press(table, "New game")  # the dead kernel's lock is not in the way
    assert tally(4) == (1, 1) and not table.error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_is_read(file, encoding):
    storage.replace(file, VERSION_1.replace("\n", "\r\n").encode(encoding))
    assert (tally(4), tally(2)) == ((1, 0), (0, 1))
    assert opened().state == spider.deal(4, 1).after("2 1 1").after("deal")


def test_a_resumed_game_keeps_its_time_and_who_moved():
    first = opened(WIN[:-3])
    first.clock = Clock(125)
    first.give_up()
    first.undo()
    helped = first.history.count - len(WIN[:-3])
    second = opened(first.history.undone[-1][1:2])
    assert str(second.clock) == "2:05" and helped > 0
    assert f"You made {len(WIN) - 2} moves and the solver {helped}," in second.message


def test_an_older_copy_never_overwrites_newer_moves():
    older = opened(WIN[:2])
    newer = opened(WIN[2:6])
    for _ in range(2):
        older.move("deal")
        assert "another window" in older.error and opened().state == newer.state
    newer.move(WIN[6])
    assert not newer.error and opened().history.count == 7


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[]",
        "[" * 100_000,
        VERSION_1[:150],
        VERSION_1.replace("2 1 1", "1 2 1"),
        VERSION_1.replace('"won"', '"<b>"'),
        VERSION_1.replace('"seed": 7', '"seed": -7'),
        VERSION_1.replace('"suits": 2', '"suits": "2"'),
        VERSION_1.replace(', "id": "a1"', ""),
        VERSION_1.replace("b2", "a1"),
        VERSION_1.replace('"version": 1', '"version": "1"'),
        VERSION_1 + " " * record.MAX_BYTES,
    ],
    ids=range(12),
)
def test_a_damaged_file_is_set_aside_at_the_first_move(file, content):
    storage.replace(file, content.encode())
    table = opened()
    assert "damaged" in table.error and file.read_text() == content
    table.move("deal")
    kept = file.with_name("spider.json.damaged-1")
    assert kept.read_text() == content and str(kept) in table.error
    assert opened().state == table.state


def test_a_newer_format_is_left_alone(file):
    newer = VERSION_1.replace('"version": 1', '"version": 3')
    storage.replace(file, newer.encode())
    table = opened(["deal"])
    assert "newer" in table.error and table.history.count == 1 and file.read_text() == newer


def test_a_home_that_cannot_be_written_only_stops_the_saving(file):
    file.parent.write_text("a file is in the folder's place")
    table = opened(["deal"])
    press(table, "New game")
    assert "not being saved" in table.error
    file.parent.unlink()
    table.move("deal")
    assert tally() == (0, 1) and not table.error


@pytest.mark.parametrize(("label", "words"), [("Give up", "loss"), ("Restart", "will be lost")])
def test_nothing_is_lost_without_a_question(file, label, words):
    table = opened(WIN[:3])
    before = file.read_text()
    assert words in press(table, label, yes=False) and file.read_text() == before


def test_a_board_that_is_out_of_date_cannot_hide_the_newer_game():
    ahead = opened(WIN[:1])
    behind = opened()
    press(ahead, "New game")
    ahead.move("deal")
    behind.move(WIN[1])
    assert "another window" in behind.error and opened().state == ahead.state


def test_a_board_that_is_out_of_date_cannot_lose_the_game_for_the_other():
    ahead = opened(WIN[:1])
    behind = opened()
    ahead.move(WIN[1])
    assert "loss" not in press(behind, "New game") and tally() == (0, 0)
    ahead.move(WIN[2])
    assert not ahead.error and opened().state == ahead.state


def test_a_linked_record_stays_a_link_and_old_drafts_go(file, tmp_path):
    real = tmp_path / "synced.json"
    file.parent.mkdir()
    file.symlink_to(real)
    (tmp_path / "synced.json.0123abcd.part").write_text("left by a kill")
    opened(WIN[:2])
    assert (
        file.is_symlink() and "playing" in real.read_text() and not list(tmp_path.rglob("*.part"))
    )
