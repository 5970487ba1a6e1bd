"""A record that version 1 of the format wrote. Every release must open it: never edit the file."""

import shutil
from pathlib import Path

from puzzlekit import spider
from puzzlekit.spider.record import Record
from tests.spider.positions import table_for

STORED = Path(__file__).with_name("record_version_1.json")


def test_a_version_1_record_opens_and_play_goes_on(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLEKIT_HOME", str(tmp_path))
    shutil.copy(STORED, tmp_path / "spider.json")
    table = table_for(spider.deal(2), record=True)
    assert not table.error and (table.state.suits, table.state.seed) == (4, 1)
    assert table.history.count == 2 and len(table.state.stock) == 4
    assert str(table.state).startswith("6S QC AC 9H 2C | 8S 7D JC\nAS 5D AH 9D | 4C 8D\n")

    table.move("deal")
    assert [Record().tally(suits) for suits in (1, 2, 4)] == [(1, 0), (0, 1), (0, 0)]
    assert table_for(spider.deal(2), record=True).state == table.state
