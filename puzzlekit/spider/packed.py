"""Spider for searching: a card is one byte, a column is `bytes`, and a position is ten of them.

A card's low four bits are its rank and the next two its suit, so the next card up in the same
suit is simply `card + 1`. Whatever depends on one column alone is worked out once and kept.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from puzzlekit.spider.rules import DEAL, KING, SUITS, Action, Card, Game, Move

RANK, FACE_DOWN = 0x0F, 0x40
BLANK = 0x0F  # a card that could be anything: it has a rank that nothing fits on
Position = tuple[bytes, ...]
Step = tuple[int, int, int]  # a Move's three numbers, as a plain tuple is quicker to make
Play = list[Step | None]  # a line of play, in which None is a deal


class Weights(NamedTuple):
    """What each kind of untidiness adds to a column's disorder."""

    off_suit: float = 3.5  # a card on the next rank up, but of another suit
    gap: float = 6  # a card on any other rank
    face_down: float = 3
    occupied: float = 7

    def disorder(self, cards: bytes) -> float:
        off_suit, gap, face_down, total = self
        for under, over in pairwise(cards):
            if under & FACE_DOWN:
                total += face_down
            if under & ~FACE_DOWN != (over & ~FACE_DOWN) + 1:
                total += off_suit if under & RANK == (over & RANK) + 1 else gap
        return total


class Pile(NamedTuple):
    """A column once a finished run has left it and its last card has turned up."""

    cards: bytes
    disorder: float
    rank: int  # of the exposed card, or 0
    run: int  # how many cards can move together


class Piles(dict[bytes, Pile]):
    """Look up any column here, and it is measured the first time."""

    def __init__(self, measure: Callable[[bytes], float]) -> None:
        self._measure = measure  # gives a column's disorder

    def __missing__(self, cards: bytes) -> Pile:
        if not cards:
            pile = Pile(cards, 0, 0, 0)
        elif cards[-1] & FACE_DOWN:
            pile = self[cards[:-1] + bytes([cards[-1] ^ FACE_DOWN])]
        elif cards[-1] == BLANK:
            pile = Pile(cards, self._measure(cards), BLANK, 0)
        else:
            run = 1
            while run < len(cards) and cards[-run - 1] == cards[-run] + 1:
                run += 1
            pile = Pile(cards, self._measure(cards), cards[-1] & RANK, run)
            pile = self[cards[:-KING]] if run == KING else pile
        self[cards] = pile
        return pile

    def disorder(self, position: Position) -> float:
        return sum(self[cards].disorder for cards in position)

    def after(self, position: Position, step: Step) -> Position:
        source, target, size = step
        columns = list(position)
        columns[source] = self[position[source][:-size]].cards
        columns[target] = self[position[target] + position[source][-size:]].cards
        return tuple(columns)

    def dealt(self, position: Position, row: bytes) -> Position:
        return tuple([self[cards + row[i : i + 1]].cards for i, cards in enumerate(position)])

    def allows(self, position: Position, step: Step) -> bool:
        source, target = self[position[step[0]]], self[position[step[1]]]
        fits = not target.cards or target.rank == source.rank + step[2]
        return fits and step[2] <= source.run and step[0] != step[1]

    def steps(self, position: Position, split: bool = False) -> Iterator[tuple[Step, Pile, Pile]]:
        """The moves worth trying, each with the two columns that it leaves behind.

        Unless `split` is set, a run is split only to make a longer one in suit.
        """
        piles = [self[cards] for cards in position]
        ending_in: dict[int, list[int]] = {}
        for index, pile in enumerate(piles):
            ending_in.setdefault(pile.rank, []).append(index)
        empty = ending_in.get(0, [])[:1]  # empty columns are alike, so try only one
        for source, (cards, _, rank, run) in enumerate(piles):
            for size in range(1, run + 1):
                targets = ending_in.get(rank + size, [])
                if empty and size < len(cards):
                    targets = targets + empty
                for target in targets:
                    onto = piles[target]
                    longer = onto.run + size > run and onto.cards[-1] == cards[-size] + 1
                    if size == run or longer or split:
                        grown = self[onto.cards + cards[-size:]]
                        yield (source, target, size), self[cards[:-size]], grown

    def filled(self, position: Position) -> tuple[Position, list[Step]] | None:
        """Fill the empty columns, so that a deal is allowed, doing the least harm each time."""
        steps = []
        while b"" in position:
            options = [
                (self._harm(cards, size), (source, position.index(b""), size))
                for source, cards in enumerate(position)
                for size in {1, self[cards].run}
                if 0 < size <= self[cards].run and size < len(cards)
            ]
            if not options:
                return None
            steps.append(min(options)[1])
            position = self.after(position, steps[-1])
        return position, steps

    def _harm(self, cards: bytes, size: int) -> float:
        return self[cards[:-size]].disorder - self[cards].disorder


def pack_cards(cards: Iterable[Card], flag: int = 0) -> bytes:
    return bytes(rank | list(SUITS).index(suit) << 4 | flag for rank, suit in cards)


def pack(game: Game) -> Position:
    return tuple(pack_cards(down, FACE_DOWN) + pack_cards(up) for down, up in game.columns)


def unpack(line: Iterable[Step | None]) -> list[Action]:
    return [Move(*step) if step else DEAL for step in line]
