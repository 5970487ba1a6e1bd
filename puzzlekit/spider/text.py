"""Read a Spider position from text. Every card is accounted for, so a slip cannot pass unseen."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from puzzlekit.reading import EMPTY_MARKS, clean, holds_something, read
from puzzlekit.spider.rules import COLUMNS, KING, PACKS, RANKS, SUITS, Card, Cards, Column, Game
from puzzlekit.state import ParseError
from puzzlekit.wording import counted, shortened

_SYMBOLS = str.maketrans("♠♤♥♡❤♣♧♦♢◆◇¦丨", "SSHHHCCDDDD||")
_RANK, _SUIT = "(?:1[0-3]|[1-9ATJQK])", "[SHCD]"
_CARD = f"{_RANK}{_SUIT}|{_SUIT}{_RANK}"
_STOCK = re.compile(r"[\s,;]*(?:STOCK|山札|牌堆)(?:\s*\d\s*:|\s*:)?")
_NUMBER = re.compile(r"[\s,;]*(?:COLUMN\s*)?(\d\d?)\s*[:.)]")
_NEW_DEAL = [5] * 6 + [6] * 4  # the lengths of its columns


def parse(text: Any) -> Game:
    """Ten lines such as `3C AC | 8C 7C` (face down, bar, face up), then `stock:` lines.

    A new deal needs no bars, and may be a dict of "columns" and "stock".
    """
    return read(_text(text), _are_cards, _game)


def _game(lines: list[str]) -> Game:
    rows = [line.upper().translate(_SYMBOLS) for line in lines if holds_something(line)]
    column_rows, stock_rows = _split(rows)
    if len(column_rows) != COLUMNS:
        raise ParseError(
            f"Expected {COLUMNS} columns, one a line, but found {len(column_rows)}. Write an empty "
            "column as a bare bar, and begin a row of the stock with 'stock:'."
        )
    piles = [_pile(row, number) for number, row in enumerate(column_rows, 1)]
    stock = _stock(stock_rows)
    is_new = len(stock) == 5 and sorted(len(p[0]) for p in piles if len(p) == 1) == _NEW_DEAL
    columns = tuple(_column(pile, number, is_new) for number, pile in enumerate(piles, 1))
    cards = [card for part in (*(down + up for down, up in columns), *stock) for card in part]
    return Game(columns, stock, *_finished_and_suits(_runs(cards)))


def _text(source: Any) -> str:
    """A dict of "columns" and "stock", or the JSON of one, as lines."""
    if not isinstance(source, Mapping):
        text = re.sub(r"(?m)^[ \t]*+(```|//).*", "", clean(source)).strip()
        if not text.startswith("{"):
            return text
        try:
            source = json.loads(re.sub(r",\s*+(?=[\]}])", "", text.replace("'", '"')))
        except (ValueError, RecursionError) as error:
            raise ParseError(f"The text begins like JSON, but is not: {error}.") from None
    if "columns" not in source:
        raise ParseError("Expected 'columns' and 'stock' among the keys, but 'columns' is missing.")
    return f"{clean(source['columns'])}\nstock:\n{clean(source.get('stock', ''))}"


def _are_cards(letters: str, below: str) -> object:
    return re.fullmatch("[ATJQKSHCD]+|COLUMN|STOCK", letters.upper())


def _split(rows: list[str]) -> tuple[list[str], list[str]]:
    """The columns' rows and the stock's. Rows of ten cards after the tenth need no label."""
    for index, row in enumerate(rows):
        unlabelled = index >= COLUMNS and "|" not in row and len(_words(row)) == COLUMNS
        if unlabelled or _STOCK.match(row):
            return rows[:index], rows[index:]
    return rows, []


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,;'\".-]+", text) if not set(word) <= EMPTY_MARKS]


def _cards(text: str, where: str, earlier: int = 0) -> Cards:
    cards: list[Card] = []
    for word in _words(text):
        if not re.fullmatch(f"(?:{_CARD})+", word):
            raise ParseError(
                f"{where}, card {earlier + len(cards) + 1}: expected a rank and a suit, "
                f"such as 7C, TH or 10♥, not {shortened(word, 20)!r}."
            )
        for name in re.findall(_CARD, word):
            rank = name.strip("SHCD")
            number = int(rank) if rank.isdigit() else RANKS.index(rank) + 1
            cards.append(Card(number, name.replace(rank, "")))
    return tuple(cards)


def _pile(row: str, number: int) -> list[Cards]:
    """The cards on each side of the row's bars."""
    if label := _NUMBER.match(row):
        if int(label[1]) != number:
            raise ParseError(f"Column {number} is labelled {label[1]}: list them from 1 to 10.")
        row = row[label.end() :]
    parts: list[Cards] = []
    for part in row.split("|"):
        parts.append(_cards(part, f"Column {number}", sum(map(len, parts))))
    return parts


def _column(pile: list[Cards], number: int, is_new: bool) -> Column:
    if is_new:
        return Column(pile[0][:-1], pile[0][-1:])
    if len(pile) == 1 and len(pile[0]) <= 1:
        return Column((), pile[0])
    if len(pile) != 2:
        raise ParseError(
            f"Column {number} needs one bar, to say which cards are face down: 3C AC | 8C 7C."
        )
    column = Column(*pile)
    if column.down and not column.up:
        raise ParseError(f"Column {number}: the last card is face up, so it goes after the bar.")
    if any(len(Column((), column.up[: end + 1]).run) == KING for end in range(len(column.up))):
        raise ParseError(f"Column {number} holds a finished run, which would have left by now.")
    return column


def _stock(rows: list[str]) -> tuple[Cards, ...]:
    stock: list[Cards] = []
    for row in rows:
        where = f"Stock row {len(stock) + 1}"
        cards = _cards(_STOCK.sub("", row, count=1), where)
        if len(cards) % COLUMNS:
            raise ParseError(f"{where} has {counted(len(cards), 'card')}, but a row has ten.")
        stock += [cards[start : start + COLUMNS] for start in range(0, len(cards), COLUMNS)]
    if len(stock) > 5:
        raise ParseError(f"The stock has {len(stock)} rows, but it holds five at most.")
    return tuple(stock)


def _runs(cards: list[Card]) -> Counter[str]:
    """How many runs of each suit are still in play. Cards only ever leave as whole runs."""
    copies, runs, faults = Counter(cards), Counter[str](), []
    for suit in SUITS:
        run = [Card(rank, suit) for rank in range(1, KING + 1)]
        runs[suit] = usual = sorted(copies[card] for card in run)[KING // 2]
        faults += [
            f"{card} appears {counted(copies[card], 'time')}, not {usual}"
            for card in run
            if copies[card] != usual
        ]
    if faults:
        raise ParseError(f"The cards do not make whole runs: {'; '.join(faults[:4])}.")
    return +runs


def _finished_and_suits(runs: Counter[str]) -> tuple[str, int]:
    """The runs that have left, taking the pack with the fewest suits that fits."""
    order = sorted(SUITS, key=lambda suit: suit not in runs)
    for suits, pack in PACKS.items():
        whole = Counter(dict.fromkeys(order[:suits], len(pack) // suits))
        if runs <= whole:
            return "".join((whole - runs).elements()), suits
    found = ", ".join(f"{count} of {SUITS[suit]}" for suit, count in runs.items())
    raise ParseError(
        f"No pack holds these runs: {found}. It has 8 of one suit, 4 of two or 2 of four."
    )
