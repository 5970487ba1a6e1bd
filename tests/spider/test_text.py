import json
import re

import numpy as np
import pytest

from puzzlekit import ParseError, spider
from tests.contract import check_any_text
from tests.outside import reference
from tests.spider.positions import DEALT_HOME, MIXED, position, run

NEW = spider.deal(seed=7)
MIDWAY = spider.solve(spider.deal(2, seed=7)).path[70]
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
SYMBOLS = str.maketrans("SHCD", "♠♥♣♦")


def numbered(text):
    rows = text.splitlines()
    return "\n".join([f"{n}: {row}" for n, row in enumerate(rows[:10], 1)] + rows[10:])


SPELLINGS = {
    "lower case": str.lower,
    "tens": lambda text: text.replace("T", "10"),
    "symbols": lambda text: text.translate(SYMBOLS),
    "emoji": lambda text: re.sub("([♠♥♣♦])", "\\1\ufe0f", text.translate(SYMBOLS)),
    "hollow symbols": lambda text: text.translate(str.maketrans("SHCD", "♤♡♧♢")),
    "suit first": lambda text: re.sub(r"\b(\w)([SHCD])\b", r"\2\1", text).translate(SYMBOLS),
    "full width": lambda text: text.translate(WIDE),
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n",
    "UTF-16": lambda text: text.encode("utf-16"),
    "indented": lambda text: "\n\n    " + text.replace("\n", "\n\n    "),
    "title": lambda text: "Spider, deal 7: 4 suits\n" + text,
    "title with a date": lambda text: "Saved 25/12/2026\n" + text,
    "Japanese title": lambda text: "スパイダー\n" + text.replace("stock:", "山札："),
    "slashes": lambda text: text.replace("\n", " / "),
    "commas": lambda text: text.replace(" ", ","),
    "ideographic commas": lambda text: text.replace(" ", "、"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no spaces": lambda text: text.replace(" ", ""),
    "numbered": numbered,
    "one stock line": lambda text: "stock:".join(
        part.replace("\nstock:", "") for part in text.split("stock:", 1)
    ),
    "list of lines": str.splitlines,
    "pasted list": lambda text: repr(text.splitlines()),
    "pasted list, laid out": lambda text: repr(text.splitlines()).replace("]", ",\n]"),
    "fenced JSON": lambda text: f"```json\n// a game\n{json.dumps(text.splitlines())}\n```",
    "nested lists": lambda text: [row.split() for row in text.splitlines()],
    "array": lambda text: np.array(text.splitlines()),
}


@pytest.mark.parametrize("game", [NEW, MIDWAY, MIXED], ids=["new", "midway", "ending"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_give_the_same_game(spelling, game):
    assert spider.parse(SPELLINGS[spelling](str(game))) == game


def test_a_new_deal_needs_no_bars_or_labels():
    assert spider.parse(str(NEW).replace("| ", "").replace("stock: ", "")) == NEW


def test_every_published_deal_is_read():
    for entry in reference("spider_deals.json"):
        game = spider.parse(entry)
        assert [" ".join(map(str, down + up)) for down, up in game.columns] == entry["columns"]
        assert [" ".join(map(str, row)) for row in game.stock] == entry["stock"]
        assert all(len(up) == 1 for _, up in game.columns)
        assert (game.suits, game.finished) == (entry["suits"], "")
        assert spider.parse(json.dumps(entry)) == game == spider.parse(str(game))
        assert spider.parse(entry["columns"] + entry["stock"]) == game


def test_missing_runs_are_taken_as_finished():
    assert (MIXED.suits, sorted(MIXED.finished)) == (2, list("HHHSSS"))
    assert position().is_goal()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "10 columns.*found 0"),
        (str(MIXED) + "\n|", "found 11"),
        ("8X\n" + str(MIXED).split("\n", 1)[1], "Column 1, card 1.*'8X'"),
        ("eight\n" + str(MIXED).split("\n", 1)[1], "found 9.*'eight' was taken for a title"),
        (str(MIXED).replace("7H", "7X"), "Column 2, card 1.*'7X'"),
        (str(MIXED).replace("6S", "6"), "Column 1, card 4"),
        (str(MIXED).replace("7H", "7S"), "7S appears 2 times, not 1; 7H appears 0 times"),
        (str(MIXED).replace("8S | ", "8S "), "Column 1 needs one bar"),
        (str(MIXED).replace("7S", "| 7S"), "Column 1 needs one bar"),
        (str(MIXED).replace("| 7H", "7H |"), "Column 2: the last card is face up"),
        (str(NEW)[:-3], "Stock row 5 has 9 cards"),
        (str(NEW).rsplit("\n", 1)[0], "whole runs"),
        (str(NEW) + "\n" + str(NEW).splitlines()[-1], "6 rows"),
        (numbered(str(MIXED)).replace("2:", "3:"), "Column 2 is labelled 3"),
        (f"| {run('S')}" + "\n|" * 9, "finished run"),
        (f"{run('S') * 9} {run('H', 13, 2)} | AH" + "\n|" * 9, "No pack holds"),
        ('{"columns": ', "JSON"),
        ({"stock": []}, "'columns' is missing"),
        (None, "not NoneType"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(ParseError, match=cause):
        spider.parse(text)


def test_any_text_gives_a_game_or_a_parse_error():
    check_any_text(spider.parse, [str(game) for game in (NEW, MIXED, DEALT_HOME)])
