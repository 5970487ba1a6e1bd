"""The exercises of lesson 18: expected values, and what a fair player of Spider knows."""

from collections.abc import Iterator
from dataclasses import replace
from math import isclose
from random import Random
from typing import Any

from puzzlekit import graphs, search, spider
from puzzlekit.course import (
    Case,
    Exercise,
    Function,
    Mistake,
    generated,
    require_kind,
    same,
    smaller,
)
from puzzlekit.spider.rules import COLUMNS, Card, Game
from puzzlekit.table.pictures import view_of

from .spider_games import game_of, written

EXPECTIMAX_BY_HAND = Exercise(
    "expectimax_by_hand",
    lambda: [6, 5, 6, 12],
    [Case(())],
    hints=(
        "Begin with the nodes whose children are all leaves: B and D.",
        "At a chance node, multiply each child's value by its probability, and add the results.",
        "B is 1/2 * 2 + 1/2 * 8. C is 3/4 * 4 + 1/4 * D, where D is the smaller of its leaves. "
        "A is the larger of B and C.",
    ),
    by_hand=True,
)


def _require_close(answer: Any, expected: float) -> None:
    """Sums of fractions differ in their last digits with the order of adding."""
    require_kind(answer, expected)
    if not isclose(answer, expected, abs_tol=1e-9):
        raise Mistake("That is not the right number.", expected)


# expectiminimax

ODDS = [[1.0], [0.5, 0.5], [0.25, 0.75], [0.9, 0.1], [0.5, 0.125, 0.375], [1 / 3] * 3]


def expectiminimax(state: Any, neighbours: Function, value: Function) -> float:
    children = neighbours(state)
    if not children:
        return value(state)
    values = [expectiminimax(child, neighbours, value) for child in children]
    if state.is_chance:
        return sum([state.probability(child) * worth for child, worth in zip(children, values)])
    return max(values) if state.is_max else min(values)


def _random_branch(random: Random, height: int) -> Any:
    if height == 0 or random.random() < 0.1:
        return random.randint(-9, 9)
    odds = random.choice(ODDS)
    branches = [_random_branch(random, height - 1) for _ in odds]
    return graphs.chance(*zip(odds, branches)) if random.random() < 0.4 else branches


def _trees() -> Iterator[Any]:
    """Random trees, a die, a huge prize, and trees in which pruning below chance goes wrong."""

    def tree(random: Random, height: int) -> Any:
        return graphs.game_tree(_random_branch(random, height), random.choice(["MAX", "MIN"]))

    yield from generated(tree, range(3), each=30)
    for sign, first in (1, "MAX"), (-1, "MIN"):
        gamble = graphs.chance((0.5, [4 * sign, 0]), (0.5, 10 * sign))
        yield graphs.game_tree([5 * sign, gamble], first)
        yield graphs.game_tree([[1_000_000 * sign, 2_000_000 * sign]], first)
        yield graphs.game_tree([[1_000_000 * sign], [2_000_000 * sign]], first)
    yield graphs.game_tree(graphs.chance(*[(1 / 6, face) for face in range(1, 7)]))
    yield from generated(tree, range(3, 6), each=40)


def _tree_case(tree: Any) -> Case:
    first = "chance" if tree.is_chance else "MAX" if tree.is_max else "MIN"
    about = f"this tree, in which {first} moves first" if tree.children else "a single leaf"
    about += f". {view_of(tree).read_out(tree)}"
    return Case((tree, search.children, lambda leaf: leaf.utility), board=tree, about=about)


def _plain_average(state: Any, neighbours: Function, value: Function) -> float:
    values = [_plain_average(child, neighbours, value) for child in neighbours(state)]
    if state.is_chance:
        return sum(values) / len(values)
    return (max if state.is_max else min)(values) if values else value(state)


def watch_tree(function: Function, case: Case) -> Any:
    from puzzlekit import watch

    tree, neighbours, value = case.arguments
    return watch(function, tree, neighbours, value=value)


EXPECTIMINIMAX = Exercise(
    "expectiminimax",
    expectiminimax,
    lambda: map(_tree_case, _trees()),
    hints=(
        "Start from `expectimax_value`. Which two things does it take for granted?",
        "Ask `state.is_chance` first. If it is false, `state.is_max` says whose turn it is. Do "
        "not prune: a later child can still change an average.",
        "At a chance node, add up `state.probability(child)` times the child's value. Otherwise "
        "return `max(values)` if `state.is_max`, and `min(values)` if not.",
    ),
    tried="trees",
    judge=lambda function, case: _require_close(
        function(*case.arguments), expectiminimax(*case.arguments)
    ),
    mistakes={"It treats all children of a chance node as equally likely.": _plain_average},
    off_limits=("expectimax",),
    watch=watch_tree,
)


# expectimax


def expectimax(node: Any) -> float:
    if not isinstance(node, tuple):
        return node
    kind, children = node
    if kind == "chance":
        return sum(probability * expectimax(child) for probability, child in children)
    values = [expectimax(child) for child in children]
    return max(values) if kind == "max" else min(values)


def _random_node(random: Random, height: int) -> Any:
    if height == 0 or random.random() < 0.15:
        return random.choice([random.randint(-9, 9), random.randint(-200, 200) / 2])
    kind = random.choice(["max", "min", "chance"])
    odds = random.choice(ODDS)
    children = [_random_node(random, height - 1) for _ in odds]
    return kind, list(zip(odds, children)) if kind == "chance" else children


def _as_tuples(tree: Any) -> Any:
    children = [_as_tuples(child) for child in tree.children]
    if tree.is_chance:
        return "chance", list(zip(tree.probabilities, children))
    return ("max" if tree.is_max else "min", children) if children else tree.utility


def tuple_cases() -> Iterator[Case]:
    yield from generated(lambda r, size: Case((_random_node(r, size),)), range(5), each=80)
    yield from (Case((_as_tuples(tree),)) for tree in _trees())


def _subtrees(case: Case) -> Iterator[Case]:
    if isinstance(case.arguments[0], tuple):
        kind, children = case.arguments[0]
        yield from (Case((child[1] if kind == "chance" else child,)) for child in children)


def _ignores_probabilities(node: Any) -> float:
    if not isinstance(node, tuple):
        return node
    kind, children = node
    if kind == "chance":
        return sum(_ignores_probabilities(child) for _, child in children) / len(children)
    return (max if kind == "max" else min)(map(_ignores_probabilities, children))


EXPECTIMAX = Exercise(
    "expectimax",
    expectimax,
    tuple_cases,
    hints=(
        "There are four kinds of node. Begin with the number, which is its own value.",
        "Unpack any other node as `kind, children = node`, and call `expectimax` on each child. "
        "The children of a chance node are pairs.",
        "For a chance node, add up `probability * expectimax(child)`. For the other two, take "
        "the `max` or the `min` of the children's values.",
    ),
    tried="trees",
    judge=lambda function, case: _require_close(
        function(*case.arguments), expectimax(*case.arguments)
    ),
    mistakes={
        "It treats all children of a chance node as equally likely.": _ignores_probabilities,
    },
    shrink=_subtrees,
    may_change=("node",),
)


# chance_to_move


def chance_to_move(exposed: list[int], unseen: dict[int, int]) -> float:
    can_move = 0
    for rank in set(exposed):  # a card that has two places is still one card
        can_move += unseen.get(rank - 1, 0)
    return can_move / sum(unseen.values())


def faulty_chance_to_move(exposed: list[int], unseen: dict[int, int]) -> float:
    can_move = 0
    for rank in exposed:
        can_move += unseen.get(rank - 1, 0)
    return can_move / len(unseen)


def card_cases() -> Iterator[Case]:
    def make(random: Random, size: int) -> Case:
        ranks = sorted(random.sample(range(1, 14), min(13, size + random.randint(0, 4))))
        unseen = {rank: random.randint(1, 8) for rank in ranks}
        return Case((random.choices(range(1, 14), k=size), unseen))

    yield Case(([5, 5], {4: 2, 9: 6}))
    yield from generated(make, each=30)
    yield Case(([5, 10], {4: 0, 9: 3, 12: 1}))  # late in a game, a rank has no unseen card


CHANCE_TO_MOVE = Exercise(
    "chance_to_move",
    chance_to_move,
    card_cases,
    hints=(
        "Follow the function by hand on the example. What does it divide, and by what?",
        "The probability is the number of cards that can move, divided by the number of unseen "
        "cards. No card may be counted twice.",
        "Loop over `set(exposed)`, and divide by `sum(unseen.values())`.",
    ),
    tried="tables",
    judge=lambda function, case: _require_close(
        function(*case.arguments), chance_to_move(*case.arguments)
    ),
    mistakes={
        "It counts a card once for each place that it can go to. Count each card once.": (
            lambda exposed, unseen: (
                sum(unseen.get(rank - 1, 0) for rank in exposed) / sum(unseen.values())
            )
        ),
        "It divides by the number of ranks. Divide by the number of unseen cards.": (
            lambda exposed, unseen: (
                sum(unseen.get(rank - 1, 0) for rank in set(exposed)) / len(unseen)
            )
        ),
    },
    starter=faulty_chance_to_move,
    shrink=lambda case: (Case((less, case.arguments[1])) for less in _fewer(case.arguments[0])),
    may_change=("exposed", "unseen"),
)


def _fewer(ranks: list[int]) -> Iterator[list[int]]:
    return (less for less in smaller(ranks) if 0 < len(less) < len(ranks))


# visible_state


def visible_state(game: Game) -> Any:
    columns = tuple((len(column.down), column.up) for column in game.columns)
    return columns, len(game.stock)


def _with_column(game: Game, index: int, **parts: Any) -> Game:
    columns = list(game.columns)
    columns[index] = columns[index]._replace(**parts)
    return replace(game, columns=tuple(columns))


def _changed_games(game: Game, index: int) -> Iterator[tuple[str, Game, bool]]:
    """What was changed, the changed game, and whether it looks the same."""
    (down, up), where = game.columns[index], f"column {index + 1}"
    hidden = _with_column(game, index, down=(*down[1:], down[0]))
    yield f"the face-down cards of {where} are in another order", hidden, True
    swapped = _with_column(game, index, down=(game.stock[0][0], *down[1:]))
    stock = ((down[0], *game.stock[0][1:]), *game.stock[1:])
    yield "a face-down card and a stock card change places", replace(swapped, stock=stock), True
    yield "the stock is in another order", replace(game, stock=game.stock[::-1]), True
    yield "one deal fewer is left", replace(game, stock=game.stock[1:]), False
    yield f"{where} has one face-down card fewer", _with_column(game, index, down=down[1:]), False
    for at, card in enumerate(up):
        suit = next(other.suit for other in sum(game.stock, ()) if other.suit != card.suit)
        others = {"rank": Card(card.rank % 13 + 1, card.suit), "suit": Card(card.rank, suit)}
        for part, other in others.items():
            changed = _with_column(game, index, up=(*up[:at], other, *up[at + 1 :]))
            yield f"a face-up card of {where} has another {part}", changed, False
    columns = (*game.columns[1:], game.columns[0])
    yield "the columns are in another order", replace(game, columns=columns), False
    yield from ((change, moved, False) for change, moved in _with_a_card_moved(game, index))


def _with_a_card_moved(game: Game, index: int) -> Iterator[tuple[str, Game]]:
    """The cards are the same, so a state must say where each of them lies."""
    (down, up), where = game.columns[index], f"column {index + 1}"
    beside = (index + 1) % COLUMNS
    other = game.columns[beside]
    fewer = _with_column(game, index, down=down[1:])
    moved = _with_column(fewer, beside, down=(down[0], *other.down))
    yield f"a face-down card of {where} is in column {beside + 1}", moved
    if len(set(up)) > 1:
        fewer = _with_column(game, index, up=up[:-1])
        moved = _with_column(fewer, beside, up=(up[-1], *other.up))
        yield f"a face-up card of {where} is in column {beside + 1}", moved
        moved = _with_column(game, index, up=(*up[1:], up[0]))
        yield f"the face-up cards of {where} are in another order", moved


def _games_to_change() -> Iterator[tuple[Game, int]]:
    """Each with the column to change. The first is small enough to read at a glance."""
    yield game_of(written("2C 4D | 8H 7S", "| 5C").columns, spider.deal(4, seed=0).stock[:2]), 0
    for seed in range(20):
        game = spider.deal(suits=4, seed=seed)
        for _ in range(seed % 3):
            game = game.after("deal")
        yield game, seed % COLUMNS


def pair_cases() -> Iterator[Case]:
    for game, index in _games_to_change():
        for change, other, alike in _changed_games(game, index):
            about = f"this game, and a copy in which {change}"
            yield Case((game, other), alike, board=game, about=about)


def judge_pair(function: Function, case: Case) -> None:
    first, second = (function(game) for game in case.arguments)
    if first is None or second is None:
        raise Mistake("Your function returned None.")
    if case.expected and not same(first, second):
        if not same(function(case.arguments[0]), first):
            raise Mistake(
                "Two calls on the very same game give states that are not equal. "
                "Build the state from values that `==` can compare, such as tuples and numbers."
            )
        raise Mistake("The two games look the same, but their states are different.")
    if not case.expected and same(first, second):
        raise Mistake("A player can see the difference, but the two states are equal.")


VISIBLE_STATE = Exercise(
    "visible_state",
    visible_state,
    pair_cases,
    hints=(
        "Look at the picture of the game. What can you say about each column, and the stock?",
        "Keep the face-up cards themselves. Of the hidden cards, keep only how many there are.",
        "Make a tuple with `(len(column.down), column.up)` for each column. Return it together "
        "with `len(game.stock)`.",
    ),
    tried="pairs of games",
    judge=judge_pair,
)

EXERCISES = [EXPECTIMAX_BY_HAND, EXPECTIMINIMAX, CHANCE_TO_MOVE, VISIBLE_STATE, EXPECTIMAX]
