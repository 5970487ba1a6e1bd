"""The exercises of lesson 15, on the package's Spider games."""

import math
from collections.abc import Iterator
from dataclasses import replace
from numbers import Real
from random import Random
from typing import Any

from puzzlekit import spider
from puzzlekit.course import Case, Exercise, Function, Mistake, generated
from puzzlekit.spider.rules import COLUMNS, KING, Card, Column, Game

from .searches import judge_keys
from .spider_games import Cards, game_of, random_column, random_stock, written


def _both(first: Game, second: Game) -> str:
    def in_words(game: Game) -> str:
        lines = str(game).splitlines()
        columns = " / ".join(lines[:COLUMNS]).rstrip(" /|") or "no cards"
        return " / ".join([columns, *lines[COLUMNS:]])

    return f"the game drawn here, {in_words(first)}\nagainst {in_words(second)}"


def _smaller_pairs(first: Game, second: Game) -> Iterator[tuple[Game, Game]]:
    """Without a column that both games have, or without the last row of each stock."""

    def without(game: Game, column: Column) -> Game:
        at = game.columns.index(column)
        return game_of(game.columns[:at] + game.columns[at + 1 :], game.stock)

    shared = [column for column in dict.fromkeys(first.columns) if column in second.columns]
    pairs = [(without(first, column), without(second, column)) for column in shared]
    pairs.append((replace(first, stock=first.stock[:-1]), replace(second, stock=second.stock[:-1])))
    for pair in pairs:
        if pair != (first, second) and any(column.up for column in pair[0].columns):
            yield pair


# table_key


def table_key(game: Game) -> Any:
    if game.stock:  # each column is waiting for its own cards, so its place matters
        return game.columns, game.stock
    return tuple(sorted(game.columns)), game.stock


def _key_case(first: Game, second: Game) -> Case:
    if first.stock != second.stock:
        difference = "their stocks differ"
    elif sorted(first.columns) != sorted(second.columns):
        difference = "their columns differ in more than their order"
    elif first.stock and first.columns != second.columns:
        difference = "their columns are in another order, which matters while there is a stock"
    else:
        difference = None
    return Case((first, second), difference, first, _both(first, second))


def _one_card_changed(random: Random, cards: Cards) -> Cards:
    if not cards:
        return cards
    at = random.randrange(len(cards))
    rank, suit = cards[at]
    card = random.choice([Card(rank % KING + 1, suit), Card(rank, "H" if suit == "S" else "S")])
    return random.choice([(*cards[:at], card, *cards[at + 1 :]), cards[at:] + cards[:at]])


def _nearly(random: Random, game: Game) -> Game:
    """The game with one thing changed, or none: a poor key confuses only games that are alike."""
    columns, stock = list(game.columns), list(game.stock)
    one, other = random.sample(range(COLUMNS), 2)
    (down, up), (other_down, other_up) = columns[one], columns[other]
    match random.randrange(9):
        case 0:
            columns[one] = Column(_one_card_changed(random, down), up)
        case 1:
            columns[one] = Column(down, _one_card_changed(random, up))
        case 2:
            columns[one] = Column(down[:-1], down[-1:] + up)  # a card turns up
        case 3 if up and other_up:
            columns[one], columns[other] = Column(other_down, up), Column(down, other_up)
        case 4 if len(up) > 1:
            columns[one] = Column(down, up[:-1])
            columns[other] = Column(other_down, other_up + up[-1:])
        case 5:
            columns[one] = columns[other]
        case 6 if stock:
            row = random.randrange(len(stock))
            stock[row] = _one_card_changed(random, stock[row])
        case 7:
            stock = random.choice([stock[::-1], stock[1:], stock[:-1]])
        case 8:
            columns[one], columns[other] = columns[other], columns[one]
    if not stock and random.random() < 0.5:
        random.shuffle(columns)
    return game_of(columns, tuple(stock))


def _random_key_case(random: Random, size: int) -> Case:
    kinds = [random_column(random, random.randint(n > 0, size)) for n in range(2 * size)]
    columns = random.choices(kinds, k=COLUMNS)  # some columns are alike, which a set forgets
    game = game_of(columns, random_stock(random, random.choice([0, 0, 1, min(size, 3)])))
    return _key_case(game, _nearly(random, game))


def key_cases() -> Iterator[Case]:
    for first, second in [
        ("| 7S, | 9H", "| 9H, | 7S"),
        ("| 7S, | 9H", "| 7S, |, | 9H"),
        ("| 7S, | 9H", "| 9H 7S"),
        ("| 7S, | 9H", "| 7H, | 9S"),
        ("| 7S 9H", "| 9H 7S"),
        ("2C | 7S, 4D | 9H", "4D | 7S, 2C | 9H"),
        ("8S | 7S", "| 8S 7S"),
        ("| 7S, | 7S, | 9H", "| 7S, | 9H, | 9H"),
    ]:
        yield _key_case(written(*first.split(",")), written(*second.split(",")))
    yield from generated(_random_key_case, (1, 2, 3, 5), each=350)
    game = spider.deal(4, seed=4)
    yield _key_case(game, spider.parse(str(game)))
    yield _key_case(game, replace(game, columns=game.columns[::-1]))


TABLE_KEY = Exercise(
    "table_key",
    table_key,
    key_cases,
    hints=(
        "Two lists hold the same things in any order if they are equal once both are sorted.",
        "Sort the columns only when the stock is empty. Until then, each place has its own cards "
        "coming, and the stock is part of the key too.",
        "If `game.stock` has rows, return `(game.columns, game.stock)`. Otherwise return "
        "`tuple(sorted(game.columns))`.",
    ),
    tried="pairs of games, with a stock and without",
    judge=judge_keys,
    shrink=lambda case: (_key_case(*pair) for pair in _smaller_pairs(*case.arguments)),
)


# disorder


def disorder(game: Game) -> float:
    total = 0
    for column in game.columns:
        cards = column.down + column.up
        total += 4 * len(column.down) + (1 if cards else 0)
        for under, over in zip(cards, cards[1:]):
            if under.rank != over.rank + 1:
                total += 2
            elif under.suit != over.suit:
                total += 1
    return total


# The two games of a case differ only in what one of these rules is about, so any prices will do.
OWN_SUIT = "a card on the next rank up is best in the same suit, and worse in another"
ANY_OTHER_RANK = "a card on any other rank is worse still"
FACE_DOWN = "a face-down card makes a game worse"
EMPTY_COLUMN = "an empty column makes a game better"


def _disorder_case(tidier: Game, messier: Game, rule: str) -> Case:
    return Case((tidier, messier), rule, tidier, _both(tidier, messier))


def _random_disorder_case(random: Random, size: int) -> Case:
    rank, (suit, other_suit) = random.randint(1, KING - 1), random.sample("SHCD", 2)
    card, own, off = Card(rank, suit), Card(rank + 1, suit), Card(rank + 1, other_suit)
    wrong_rank = random.choice([r for r in range(1, KING + 1) if r != rank + 1])
    wrong = Card(wrong_rank, random.choice([suit, other_suit]))
    covered = (card, *random_column(random, random.randrange(size)).up[:1])

    def on_the_first(host: Card, spare: Card) -> list[Column]:
        return [Column((), (host, *covered)), Column((), (spare,))]

    def on_the_second(spare: Card, host: Card) -> list[Column]:
        return on_the_first(host, spare)[::-1]

    together, empty = Column((), (own, card)), Column((), ())
    tidier, messier, rule = random.choice(
        [
            (on_the_first(own, off), on_the_second(own, off), OWN_SUIT),
            (on_the_first(off, wrong), on_the_second(off, wrong), ANY_OTHER_RANK),
            ([together], [Column((own,), (card,))], FACE_DOWN),
            ([together, empty], [Column((), (own,)), Column((), (card,))], EMPTY_COLUMN),
        ]
    )
    others = [random_column(random, random.randrange(size)) for _ in range(COLUMNS - len(tidier))]
    at = random.randint(0, len(others))
    games = (game_of(others[:at] + columns + others[at:]) for columns in (tidier, messier))
    return _disorder_case(next(games), next(games), rule)


def disorder_cases() -> Iterator[Case]:
    yield _disorder_case(written("| 8S 7S", "| 8H"), written("| 8S", "| 8H 7S"), OWN_SUIT)
    yield _disorder_case(written("| 8H 7S", "| 2H"), written("| 8H", "| 2H 7S"), ANY_OTHER_RANK)
    yield _disorder_case(written("| 8S 7S"), written("8S | 7S"), FACE_DOWN)
    yield _disorder_case(written("| 8S 7S"), written("| 8S", "| 7S"), EMPTY_COLUMN)
    yield from generated(_random_disorder_case, (1, 2, 5), each=150)
    whole = spider.deal(suits=1, seed=0)  # with its stock, as the lesson's searches meet it
    firsts = written("| 8S 7S", "8S | 7S").columns[:2]
    tidier, messier = (replace(whole, columns=(first, *whole.columns[1:])) for first in firsts)
    yield _disorder_case(tidier, messier, FACE_DOWN)


def judge_disorder(score: Function, case: Case) -> None:
    tidier, messier = scores = [score(game) for game in case.arguments]
    for value in scores:
        if not isinstance(value, Real) or not math.isfinite(value):
            raise Mistake(f"Your function should return a finite number, not {value!r}.")
    if tidier >= messier:
        raise Mistake(
            f"The first game should score lower than the second, because {case.expected}. "
            f"They score {float(tidier):g} and {float(messier):g}."
        )


DISORDER = Exercise(
    "disorder",
    disorder,
    disorder_cases,
    hints=(
        "Start from the lesson's `mess`. Which two faults does it treat as equally bad?",
        "Give each fault a weight: a face-down card, a column in use, a card on the wrong rank, "
        "and, for less than that, a card on the right rank in the wrong suit.",
        "For each column, add a weight for each card in `column.down`, and one if it has any "
        "cards. Then, for each `under, over` pair in `column.down + column.up`, add a high weight "
        "if `under.rank != over.rank + 1`, or else a lower one if the suits differ.",
    ),
    tried="pairs of games, one tidier than the other",
    judge=judge_disorder,
    shrink=lambda case: (
        _disorder_case(*pair, case.expected) for pair in _smaller_pairs(*case.arguments)
    ),
    rules=(OWN_SUIT, ANY_OTHER_RANK, f"{FACE_DOWN}, and {EMPTY_COLUMN}"),
)


def greedy_order_in_spider() -> list[str]:
    return ["S", "A", "C", "E", "B", "F", "D"]


GREEDY_ORDER = Exercise(
    "greedy_order_in_spider",
    greedy_order_in_spider,
    [Case((), about="your trace")],
    hints=(
        "Write down the frontier after each step, with h beside every node.",
        "The frontier keeps the nodes from earlier steps. Take the lowest h of them all.",
        "After S the frontier is A (4) and D (9). After A it is C (2), B (5) and D (9).",
    ),
    by_hand=True,
)

EXERCISES = [GREEDY_ORDER, TABLE_KEY, DISORDER]
