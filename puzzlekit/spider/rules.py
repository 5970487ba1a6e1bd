"""The rules of Spider: build eight runs from king down to ace, each in one suit.

      column 1:  4S | 9H 8S 7S      Cards before the bar are face down. 8S 7S is a run, so
      column 2:  KH | 9S            the two can move together onto 9S. Then 9H is free to
      column 3:  |                  move, and when it has gone, 4S turns face up.

There are ten columns, and a stock of five rows of ten cards. A card goes on the next rank up, of
any suit, or into an empty column. Several cards move together only if they are a run: descending,
and in one suit. A whole run of 13 leaves the table. While no column is empty you may deal, which
puts one card from the stock on every column.

Cards are listed from the buried end of a column to the exposed one. A state holds the face-down
cards too, which the player cannot see: Spider is a game of imperfect information.

    >>> game = deal(suits=1, seed=0)
    >>> len(game.columns), len(game.stock)
    (10, 5)
    >>> column = Column(down=(Card(4, "S"),), up=(Card(9, "H"), Card(8, "S"), Card(7, "S")))
    >>> print(column)
    4S | 9H 8S 7S
"""

import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from puzzlekit.reading import MAX_TEXT, clean
from puzzlekit.seeds import Seeded, settle_seed
from puzzlekit.state import IllegalMove, State
from puzzlekit.wording import brief, counted

COLUMNS, RUNS, KING = 10, 8, 13
RANKS = "A23456789TJQK"
SUITS = {"S": "spades", "H": "hearts", "C": "clubs", "D": "diamonds"}
PACKS = {1: "SSSSSSSS", 2: "SHSHSHSH", 4: "SHCDSHCD"}  # the eight runs, by number of suits
DEAL: Literal["deal"] = "deal"


class Card(NamedTuple):
    rank: int  # 1 is the ace and 13 the king
    suit: str

    def __repr__(self) -> str:
        return RANKS[self.rank - 1] + self.suit

    @property
    def name(self) -> str:
        return f"{rank_name(self.rank)} of {SUITS[self.suit]}"


Cards = tuple[Card, ...]


class Column(NamedTuple):
    down: Cards
    up: Cards

    def __str__(self) -> str:
        return " ".join(map(str, [*self.down, "|", *self.up]))

    @property
    def run(self) -> Cards:
        """The cards that can move together: face up, in one suit, descending to the end.

        >>> column.run
        (8S, 7S)
        """
        up, start = self.up, len(self.up) - 1
        while start > 0 and up[start - 1] == (up[start].rank + 1, up[start].suit):
            start -= 1
        return up[start:]


class Move(NamedTuple):
    """Columns count from 0 here, and from 1 in the notation: `from to count`."""

    source: int
    target: int
    size: int

    def __repr__(self) -> str:
        return f"{self.source + 1} {self.target + 1} {self.size}"


Action = Move | Literal["deal"]


@dataclass(frozen=True, slots=True, repr=False)
class Game(State):
    """Where every card is. A game never changes: `after` makes a new one."""

    view = "puzzlekit.spider.view:SpiderView"

    columns: tuple[Column, ...]
    stock: tuple[Cards, ...]  # rows of ten, the next one first
    # The rest is for display: it changes no move, so `==` ignores it.
    finished: str = field(compare=False)  # the suit of each run that has left
    suits: int = field(compare=False)
    seed: int | None = field(default=None, compare=False)  # the deal's number

    def moves(self) -> list[Action]:
        """Each part of each run, to each column that takes it; and last, a deal.

        >>> game.moves()[-1]
        'deal'
        """
        found: list[Action] = []
        for source, column in enumerate(self.columns):
            run = column.run
            for target, (_, onto) in enumerate(self.columns):
                if not onto:
                    found += [Move(source, target, size + 1) for size in range(len(run))]
                elif run:
                    size = onto[-1].rank - run[-1].rank  # the one length of run that would fit
                    if 0 < size <= len(run):
                        found.append(Move(source, target, size))
        return [*found, DEAL] if self.stock and not self.empty_columns() else found

    def after(self, move: Any) -> "Game":
        """The game after a move, once whole runs have left and uncovered cards have turned up.

        >>> [len(column.up) for column in game.after("deal").columns]
        [2, 2, 2, 2, 2, 2, 2, 2, 2, 2]
        """
        move = read_move(move)
        columns, finished = list(self.columns), self.finished
        for index, column in self.landed(move).items():
            if len(column.up) >= KING and len(column.run) == KING:
                finished += column.up[-1].suit
                column = Column(column.down, column.up[:-KING])
            if column.down and not column.up:
                column = Column(column.down[:-1], column.down[-1:])
            columns[index] = column
        stock = self.stock[1:] if move == DEAL else self.stock
        return Game(tuple(columns), stock, finished, self.suits, self.seed)

    def is_goal(self) -> bool:
        return len(self.finished) == RUNS

    def is_over(self) -> bool:
        return not self.moves()

    def why_impossible(self) -> str | None:
        if self.stock and sum(len(down) + len(up) for down, up in self.columns) < COLUMNS:
            return "Too few cards are left to fill every column, so the stock can never be dealt."
        return None

    def empty_columns(self) -> list[int]:
        return [index for index, column in enumerate(self.columns) if not column.up]

    def landed(self, move: Action) -> dict[int, Column]:
        """The columns that a move changes, before any run leaves or card turns up."""
        if not isinstance(move, Move):
            self._check_deal()
            pairs = enumerate(zip(self.columns, self.stock[0]))
            return {index: Column(down, (*up, card)) for index, ((down, up), card) in pairs}
        self._check_move(move)
        source, target = self.columns[move.source], self.columns[move.target]
        return {
            move.source: Column(source.down, source.up[: -move.size]),
            move.target: Column(target.down, target.up + source.up[-move.size :]),
        }

    def _check_deal(self) -> None:
        if not self.stock:
            raise IllegalMove("The stock is empty: there is nothing left to deal.")
        empty = self.empty_columns()
        if empty:
            raise IllegalMove(f"No deal while a column is empty: fill column {empty[0] + 1} first.")

    def _check_move(self, move: Move) -> None:
        source, target, size = move
        if not (0 <= source < COLUMNS and 0 <= target < COLUMNS):
            raise IllegalMove(f"The columns are numbered from 1 to {COLUMNS}.")
        if source == target or size < 1:
            raise IllegalMove("A move takes at least one card to another column.")
        up, onto = self.columns[source].up, self.columns[target].up
        if size > len(up):
            raise IllegalMove(f"Column {source + 1} has {counted(len(up), 'card')} face up.")
        if size > len(self.columns[source].run):
            raise IllegalMove("Only a descending run in one suit moves together.")
        if onto and onto[-1].rank != up[-size].rank + 1:
            raise IllegalMove(
                f"The {up[-size].name} cannot go on the {onto[-1].name}: "
                "a card goes on the next rank up, or on an empty column."
            )

    def __str__(self) -> str:
        rows = (f"stock: {' '.join(map(str, row))}" for row in self.stock)
        return "\n".join([*map(str, self.columns), *rows])

    def __repr__(self) -> str:
        return f"<Spider {' / '.join(str(self).splitlines())}>"


def deal(suits: int = 4, seed: int | None = None) -> Game:
    """A new game in four suits, two or one. The seed is the deal's number.

    >>> [len(column.down) for column in deal(seed=1).columns]
    [5, 5, 5, 5, 4, 4, 4, 4, 4, 4]
    """
    if isinstance(suits, bool) or not hasattr(suits, "__index__") or suits not in PACKS:
        raise ValueError(f"suits must be 1, 2 or 4, not {brief(suits)}.")
    seed = settle_seed(seed)
    pack = [Card(rank, suit) for suit in PACKS[suits] for rank in range(1, KING + 1)]
    cards = tuple(Seeded(seed).shuffled(pack))
    piles = [cards[index:54:COLUMNS] for index in range(COLUMNS)]
    stock = tuple(cards[start : start + COLUMNS] for start in range(54, len(cards), COLUMNS))
    return Game(tuple(Column(pile[:-1], pile[-1:]) for pile in piles), stock, "", int(suits), seed)


def rank_name(rank: int) -> str:
    return {1: "ace", 11: "jack", 12: "queen", 13: "king"}.get(rank, str(rank))


def read_move(move: Any) -> Action:
    """A move, from itself or from its notation.

    >>> read_move("3 6 1") == Move(source=2, target=5, size=1)
    True
    """
    if isinstance(move, Move):
        return move
    readable = isinstance(move, str) and len(move) < MAX_TEXT // 4
    text = clean(move).strip().lower() if readable else ""
    if text == DEAL:
        return DEAL
    if found := re.fullmatch(r"(\d\d?)[\s,;>→-]+(\d\d?)[\s,;]+(\d\d?)", text):
        source, target, size = map(int, found.groups())
        return Move(source - 1, target - 1, size)
    raise IllegalMove(f"A move is 'deal' or 'from to count', as in '3 6 1', not {brief(move)}.")
