"""The exercises of lesson 12: searches for two players, on made-up games and on Othello."""

from collections.abc import Iterator
from functools import cache
from inspect import signature
from math import inf
from numbers import Integral, Real
from random import Random
from typing import Any

from puzzlekit import othello, search
from puzzlekit.course import (
    BrokenRule,
    Case,
    Exercise,
    Function,
    Mistake,
    generated,
    require_kind,
)
from puzzlekit.othello.rules import Position

from .made_up_games import (
    PRUNE,
    START,
    Game,
    random_merging_game,
    random_tree,
    require_choice,
    require_pruning,
    shrink_game,
)
from .max_and_min import game_cases, minimax_of, require_pruning_of, shrink_case, watch_case
from .searches import Calls, brief

SEARCHES = ("minimax", "alphabeta", "solve")


def _tree_case(random: Random, height: int) -> Case:
    depth = random.choice([height, height, height + 1, random.randint(0, height)])
    return random_tree(random, height).case(depth)


def tree_cases() -> Iterator[Case]:
    """Made-up games, then Othello: cut short, finished, and with passes."""
    yield Game({START: ["a", "b"]}, {START: 0, "a": 3, "b": -5}).case(1)
    yield from generated(_tree_case, range(1, 6), each=80)
    yield from generated(lambda r, size: random_tree(r, size, ties=False).case(size), range(2, 7))
    for factor in (1 / 8, 1000):  # an evaluation function may give fractions, or large numbers
        trees = generated(random_tree, range(1, 4), each=10)
        yield from (game.scaled(factor).case(3) for game in trees)
    games = [("b1", 0), ("b1", 1), ("b1 a1", 3), ("b1 c1 d3", 4), ("b1 a1 a2 a3", 5)]
    starts = [(othello.parse(moves, size=4), depth) for moves, depth in games]
    boards = ["XX--/----/----/---O/X", "XO--/----/----/----/O", "XO--/O---/----/----/X"]
    for position, depth in starts + [(othello.parse(board), 4) for board in boards]:
        about = f"this position, to depth {depth}"
        yield Case((position, search.children, Position.value, depth), board=position, about=about)


def _counted(start: Any, neighbours: Function) -> Function:
    return Calls(start, neighbours, most=100_000).neighbours


def watch_tree(function: Function, case: Case) -> Any:
    from puzzlekit import watch

    start, neighbours, value, depth = case.arguments
    return watch(function, start, neighbours, value=value, depth=depth)


# The two pencil exercises

MINIMAX_VALUES = Exercise(
    "minimax_values_by_hand",
    lambda: [6, 4, 6, 4, 9, 6, 7],
    [Case(())],
    hints=(
        "Begin just above the leaves, with D, E, F and G. Whose turn is it there?",
        "D to G take the larger of their leaves. B and C take the smaller of their children.",
        "D is 4 and E is 9, so B is 4. Do the same for C. Then A is the larger of B and C.",
    ),
    by_hand=True,
)


PRUNED_LEAVES = Exercise(
    "pruned_leaves_by_hand",
    lambda: {"E3", "G1", "G2"},
    [Case(())],
    hints=(
        "After D, what is MIN sure of at B? That is beta while you search E.",
        "Stop at E as soon as a leaf reaches beta. After B, MAX is sure of B's value: that is "
        "alpha while you search C.",
        "D is 6, so E stops at its first leaf of 6 or more. Then alpha is 6. Work out F, and ask "
        "whether MAX could still choose C.",
    ),
    by_hand=True,
)


# minimax_decision


def minimax_decision(state: Any, neighbours: Function, value: Function, is_max: bool) -> Any:
    def minimax_value(state: Any, is_max: bool) -> float:
        values = [minimax_value(child, not is_max) for child in neighbours(state)]
        if not values:
            return value(state)
        return max(values) if is_max else min(values)

    children = neighbours(state)
    values = [minimax_value(child, not is_max) for child in children]
    return children[values.index(max(values) if is_max else min(values))]


def _require_best(child: Any, case: Case, expected: Any) -> None:
    start, neighbours, _, is_max = case.arguments
    if child not in neighbours(start):
        raise Mistake(f"{brief(child)} is not one of the children of {start}.", expected)
    worth, best = minimax_of(case.board, child, not is_max), minimax_of(case.board, start, is_max)
    if worth != best:
        side = "MAX" if is_max else "MIN"
        raise Mistake(f"The child {child} is worth {worth}, and {side} can get {best}.", expected)


def judge_decision(function: Function, case: Case) -> None:
    _require_best(function(*case.arguments), case, minimax_decision(*case.arguments))


MINIMAX_DECISION = Exercise(
    "minimax_decision",
    minimax_decision,
    lambda: game_cases(with_depth=False),
    hints=(
        "`minimax_value` can tell you what each child is worth. Whose turn is it in a child?",
        "List the children, and list their values with `not is_max`. MAX wants the child with the "
        "largest value, and MIN the one with the smallest.",
        "Let `values = [minimax_value(child, neighbours, value, not is_max) for child in "
        "children]`. For MAX, return `children[values.index(max(values))]`. For MIN, use `min`.",
    ),
    tried="games, for MAX and for MIN",
    judge=judge_decision,
    off_limits=SEARCHES,
    shrink=shrink_case,
    watch=watch_case,
)


# alpha_beta_search


def alpha_beta_search(
    state: Any,
    neighbours: Function,
    value: Function,
    is_max: bool,
    alpha: float = float("-inf"),
    beta: float = float("inf"),
) -> tuple[float, Any]:
    children = neighbours(state)
    if not children:
        return value(state), None
    best, best_child = float("-inf") if is_max else float("inf"), None
    for child in children:
        score, _ = alpha_beta_search(child, neighbours, value, not is_max, alpha, beta)
        if is_max and score > best:
            best, best_child, alpha = score, child, max(alpha, score)
        if not is_max and score < best:
            best, best_child, beta = score, child, min(beta, score)
        if alpha >= beta:
            break
    return best, best_child


def judge_search(function: Function, case: Case) -> None:
    start, _, _, is_max = case.arguments
    best = minimax_of(case.board, start, is_max)
    answer, expected = function(*case.arguments), (best, minimax_decision(*case.arguments))
    if not (isinstance(answer, tuple | list) and len(answer) == 2 and isinstance(answer[0], Real)):
        raise Mistake("Return a pair: the value, then the best child.", expected)
    if answer[0] != best:
        raise Mistake(f"The value is {answer[0]}, and minimax gives {best}.", expected)
    _require_best(answer[1], case, expected)
    require_pruning_of(function, case)


def _changes_on_a_tie(state: Any, neighbours: Function, value: Function, is_max: bool) -> Any:
    best, best_child = -inf if is_max else inf, None
    for child in neighbours(state):
        bounds = (best, inf) if is_max else (-inf, best)
        score, _ = alpha_beta_search(child, neighbours, value, not is_max, *bounds)
        if score >= best if is_max else score <= best:
            best, best_child = score, child
    return (value(state) if best_child is None else best), best_child


ALPHA_BETA_SEARCH = Exercise(
    "alpha_beta_search",
    alpha_beta_search,
    lambda: game_cases(with_depth=False),
    hints=(
        "Follow the steps that you took with the pencil. When does the best child change?",
        "Keep `best` and `best_child`. Each call returns a pair, and you need only its first "
        "half. MAX raises alpha, MIN lowers beta, and both stop when `alpha >= beta`.",
        "Let `score, _ = alpha_beta_search(child, neighbours, value, not is_max, alpha, beta)`. "
        "If `is_max and score > best`, set `best`, `best_child` and `alpha = max(alpha, score)`. "
        "For MIN, use `<`, `beta` and `min`.",
    ),
    tried="games, with minimax's answer and alpha-beta's pruning",
    judge=judge_search,
    mistakes={
        "It changes its best child on an equal score. But a child that was cut off gives only a "
        "bound, so change only for a better score.": _changes_on_a_tie,
    },
    off_limits=SEARCHES,
    shrink=shrink_case,
    rules=(PRUNE,),
    watch=watch_case,
)


# minimax_choice


def minimax_choice(tree: list[Any], is_max: bool) -> int:
    def value(branch: Any, is_max: bool) -> float:
        if not isinstance(branch, list):
            return branch
        values = [value(child, not is_max) for child in branch]
        return max(values) if is_max else min(values)

    values = [value(branch, not is_max) for branch in tree]
    return values.index(max(values) if is_max else min(values))


def _worth(branch: Any, is_max: bool) -> float:
    if not isinstance(branch, list):
        return branch
    return (max if is_max else min)(_worth(child, not is_max) for child in branch)


def _nested(random: Random, height: int, most: int) -> list[Any]:
    return [
        _nested(random, height - 1, most)
        if height > 1 and random.random() < 0.8
        else random.randint(-most, most)
        for _ in range(random.choice([1, 2, 2, 3, 3]))
    ]


def _smaller_trees(tree: list[Any]) -> Iterator[list[Any]]:
    """With one branch left out, or made smaller, or replaced by a branch of its own."""
    for at, branch in enumerate(tree):
        if len(tree) > 1:
            yield tree[:at] + tree[at + 1 :]
        for less in [*branch, *_smaller_trees(branch)] if isinstance(branch, list) else ():
            yield [*tree[:at], less, *tree[at + 1 :]]


def shrink_choice(case: Case) -> Iterator[Case]:
    tree, is_max = case.arguments
    # With one branch there would be nothing to choose.
    return (Case((less, is_max)) for less in _smaller_trees(tree) if len(less) > 1)


def judge_choice(function: Function, case: Case) -> None:
    tree, is_max = case.arguments
    values = [_worth(branch, not is_max) for branch in tree]
    answer, best = function(tree, is_max), minimax_choice(tree, is_max)
    if not isinstance(answer, Integral) or int(answer) not in range(len(values)):
        raise Mistake(f"Return the index of a branch, from 0 to {len(values) - 1}.", best)
    if values[int(answer)] != values[best]:
        side = "MAX" if is_max else "MIN"
        raise Mistake(f"The branches have the minimax values {values}, and {side} chooses.", best)


MINIMAX_CHOICE = Exercise(
    "minimax_choice",
    minimax_choice,
    lambda: generated(
        lambda random, size: Case(
            (_nested(random, size, 9 if size < 5 else 9000), random.random() < 0.5)
        ),
        range(1, 6),
        each=120,
    ),
    hints=(
        "First write a helper that gives the minimax value of a branch, like `minimax_value`.",
        "In each branch of `tree`, it is the other side's turn. List the values of the branches.",
        "Let `values = [value(branch, not is_max) for branch in tree]`. Return the index of its "
        "`max` if `is_max`, and of its `min` if not. `values.index(x)` finds an index.",
    ),
    tried="trees, for MAX and for MIN",
    judge=judge_choice,
    off_limits=SEARCHES,
    shrink=shrink_choice,
    may_change=("tree",),
)


# negamax


def negamax(start: Any, neighbours: Function, value: Function, depth: int) -> tuple[float, Any]:
    options = neighbours(start) if depth > 0 else []
    if not options:
        return value(start), None
    best, best_child = float("-inf"), None
    for child in options:
        score = -negamax(child, neighbours, value, depth - 1)[0]
        if score > best:
            best, best_child = score, child
    return best, best_child


def judge_negamax(function: Function, case: Case) -> None:
    start, neighbours, value, depth = case.arguments
    require_choice(function(start, _counted(start, neighbours), value, depth), case)


def _keeps_the_sign(start: Any, neighbours: Function, value: Function, depth: int) -> Any:
    options = neighbours(start) if depth > 0 else []
    scored = [(_keeps_the_sign(c, neighbours, value, depth - 1)[0], c) for c in options]
    return max(scored, key=lambda pair: pair[0], default=(value(start), None))


def _misses_the_end(start: Any, neighbours: Function, value: Function, depth: int) -> Any:
    if depth == 0:
        return value(start), None
    scored = [(-_misses_the_end(c, neighbours, value, depth - 1)[0], c) for c in neighbours(start)]
    return max([(-inf, None), *scored], key=lambda pair: pair[0])


MISTAKES: dict[str, Function] = {
    "It does not negate a child's score. A child's score is for the other side.": _keeps_the_sign,
    "It misses that a state with no neighbours ends the game. Return its `value`.": _misses_the_end,
    "It searches on below `depth`, to the end of the game. Subtract 1 for each move.": (
        lambda start, near, value, depth: negamax(start, near, value, 99 if depth else 0)
    ),
    "It looks one move further than `depth`.": (
        lambda start, neighbours, value, depth: negamax(start, neighbours, value, depth + 1)
    ),
}

NEGAMAX = Exercise(
    "negamax",
    negamax,
    tree_cases,
    hints=(
        "Start from `negamax_score`. It needs another reason to stop, and a child to return.",
        "Replace `max` with a loop, so that you can remember which child gave the best score. The "
        "call to itself now returns a pair, and you want only the first half.",
        "If `depth == 0` or there are no neighbours, return `value(start), None`. Otherwise score "
        "each child as `-negamax(child, neighbours, value, depth - 1)[0]`, and return the "
        "highest score with its child.",
    ),
    tried="games, made-up ones and Othello with passes",
    judge=judge_negamax,
    mistakes=MISTAKES,
    off_limits=SEARCHES,
    shrink=shrink_game,
    watch=watch_tree,
)


# cut_off


def cut_off(
    start: Any,
    neighbours: Function,
    value: Function,
    depth: int,
    alpha: float = float("-inf"),
    beta: float = float("inf"),
) -> tuple[float, Any]:
    options = neighbours(start) if depth > 0 else []
    if not options:
        return value(start), None
    best, best_child = float("-inf"), None
    for child in options:
        score = -cut_off(child, neighbours, value, depth - 1, -beta, -alpha)[0]
        if score > best:
            best, best_child = score, child
        alpha = max(alpha, best)
        if alpha >= beta:
            break
    return best, best_child


def _require_right_defaults(function: Function, case: Case) -> None:
    """The lesson's `watch` gives no bounds. A function need not have defaults for them."""
    try:
        signature(function).bind(*case.arguments)
    except TypeError:
        return
    try:
        require_choice(function(*case.arguments), case)
    except Mistake as mistake:
        seen = f"With its own defaults for alpha and beta, it goes wrong. {mistake}"
        raise Mistake(seen, mistake.expected) from None


def judge_cut_off(function: Function, case: Case) -> None:
    start, neighbours, value, depth = case.arguments
    require_choice(function(start, _counted(start, neighbours), value, depth, -inf, inf), case)
    _require_right_defaults(function, case)
    if isinstance(case.board, Game) and depth >= len(case.board.layers()) - 1:
        require_pruning(lambda *game: function(*game, depth + 2, -inf, inf), case.board)


def _takes_a_tie(
    start: Any,
    neighbours: Function,
    value: Function,
    depth: int,
    alpha: float = -inf,
    beta: float = inf,
) -> Any:
    options = neighbours(start) if depth > 0 else []
    best, best_child = (-inf if options else value(start)), None
    for child in options:
        score = -cut_off(child, neighbours, value, depth - 1, -beta, -max(alpha, best))[0]
        if score >= best:
            best, best_child = score, child
    return best, best_child


CUT_OFF = Exercise(
    "cut_off",
    cut_off,
    tree_cases,
    hints=(
        "Start from your `negamax`. Each side is now the one that takes the largest score.",
        "What I am sure of is the most that you can hope for, negated. So the two "
        "bounds swap places and signs on the way down.",
        "Call the child with `-beta, -alpha`. After each child, let `alpha = max(alpha, best)`, "
        "and `break` if `alpha >= beta`. Change the best child only for a strictly higher score.",
    ),
    tried="games, with minimax's answer and alpha-beta's pruning",
    judge=judge_cut_off,
    mistakes={
        "It changes its best child on an equal score. But a child that was cut off is worth only "
        "at most its score, so change only for a higher one.": _takes_a_tie,
    },
    off_limits=SEARCHES,
    shrink=shrink_game,
    rules=(PRUNE,),
    watch=watch_tree,
)


# with_table


def with_table(
    start: Any, neighbours: Function, value: Function, alpha: float, beta: float, table: Any
) -> float:
    low, high = table.get(start, (float("-inf"), float("inf")))
    if low >= beta or low == high:
        return low
    if high <= alpha:
        return high
    options = neighbours(start)
    best = float("-inf") if options else value(start)
    for child in options:
        score = -with_table(child, neighbours, value, -beta, -max(alpha, best), table)
        best = max(best, score)
        if best >= beta:
            break
    table[start] = (best if best > alpha else low, best if best < beta else high)
    return best


SAVE_WORK = "Where many orders of moves reach one position, the table must save work."


def table_cases() -> Iterator[Case]:
    yield from generated(
        lambda r, size: random_tree(r, size, ties=False).case(), range(1, 6), each=20
    )
    yield from generated(lambda *a: random_merging_game(*a).case(), range(2, 9), each=250)
    yield Case((), about="a game of 8 moves, each one of a, b and c, in which their order is lost")


def judge_table(function: Function, case: Case) -> None:
    if not case.arguments:
        _require_saving(function)
        return
    (start, neighbours, value), game = case.arguments, case.board

    @cache
    def truth(name: str) -> float:
        return max((-truth(child) for child in game.children.get(name, ())), default=value(name))

    answer = function(start, _counted(start, neighbours), value, -inf, inf, {})
    require_kind(answer, truth(start))
    if answer != truth(start):
        raise Mistake(f"The score is {answer}, and minimax gives {truth(start)}.", truth(start))
    if not game.has_ties() and game.is_tree():  # in a tree, the table gives no help
        require_pruning(lambda *three: function(*three, -inf, inf, {}), game)


def _require_saving(function: Function) -> None:
    """Play one game twice: with positions that merge, and with each order of moves kept apart."""

    def work(name_of: Function) -> int:
        children = {name_of(m): [name_of(m + move) for move in "abc"] for m in orders[:inner]}
        game = Game(children, {name_of(m): values["".join(sorted(m))] for m in orders}, name_of(""))
        calls = Calls(game.position(game.start), game.neighbours, most=10**6)
        function(calls.start, calls.neighbours, game.value, -inf, inf, {})
        return len(calls.expanded)

    orders, inner, values = _orders_of_moves()
    merged, apart = work(lambda moves: f"({''.join(sorted(moves))})"), work(lambda m: f"({m})")
    if merged >= apart:
        raise BrokenRule(
            f"It made {merged:,} expansions, no fewer than when no two positions are equal. "
            f"{SAVE_WORK}"
        )


@cache
def _orders_of_moves() -> tuple[list[str], int, dict[str, int]]:
    """Every order of up to eight moves, how many are unfinished, and each position's value."""
    orders, random = [""], Random(0)
    for moves in orders:
        if len(moves) < 8:
            orders += [moves + move for move in "abc"]
    values = {"".join(sorted(moves)): random.randint(-99, 99) for moves in orders}
    return orders, len(orders) - 3**8, values


def _stores_bounds_as_values(
    start: Any, neighbours: Function, value: Function, alpha: float, beta: float, table: Any
) -> float:
    if start not in table:
        options = neighbours(start)
        best = -inf if options else value(start)
        for child in options:
            bounds = -beta, -max(alpha, best)
            best = max(best, -_stores_bounds_as_values(child, neighbours, value, *bounds, table))
            if best >= beta:
                break
        table[start] = best
    return table[start]


def watch_table(function: Function, case: Case) -> Any:
    from puzzlekit import watch

    start, neighbours, value = case.arguments or random_merging_game(Random(0), 4).case().arguments
    return watch(function, start, neighbours, value=value, alpha=-inf, beta=inf, table={})


WITH_TABLE = Exercise(
    "with_table",
    with_table,
    table_cases,
    hints=(
        "A search that was cut off has not found the state's value. What has it found?",
        "Store two numbers for a state: it is worth at least `low`, and at most `high`. They "
        "settle a later visit if they are equal, or if they lie outside that visit's bounds.",
        "Return `low` if `low >= beta` or `low == high`, and `high` if `high <= alpha`. Otherwise "
        "search. Store `best` as `low` if it is above the `alpha` you were given, and as `high` "
        "if it is below `beta`.",
    ),
    tried="games, most of them with many ways to reach one state",
    judge=judge_table,
    mistakes={
        "It stores a bound as if it were a value. A score of `beta` or more means only 'at least', "
        "and one no higher than the `alpha` that you were given means only 'at most'.": (
            _stores_bounds_as_values
        )
    },
    off_limits=SEARCHES,
    shrink=shrink_game,
    rules=(PRUNE, SAVE_WORK),
    may_change=("table",),
    watch=watch_table,
)

EXERCISES = [
    MINIMAX_VALUES,
    MINIMAX_DECISION,
    PRUNED_LEAVES,
    ALPHA_BETA_SEARCH,
    MINIMAX_CHOICE,
    NEGAMAX,
    CUT_OFF,
    WITH_TABLE,
]
