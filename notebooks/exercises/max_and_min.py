"""Cases and judges for searches that are written with MAX and MIN, whose values are all for MAX.

A case's arguments are `start, neighbours, value`, then the depth if there is one, and `is_max`.
"""

from collections.abc import Iterator
from math import inf
from random import Random
from typing import Any

from puzzlekit import search
from puzzlekit.course import Case, Function, generated

from .made_up_games import START, Game, random_merging_game, random_tree, require_pruning


def case_of(game: Game, is_max: bool, depth: int | None) -> Case:
    case = game.case(depth, side="MAX")
    about = f"{case.about}. {'MAX' if is_max else 'MIN'} moves first"
    return case._replace(arguments=(*case.arguments, is_max), about=about)


def depth_of(case: Case) -> int | None:
    return case.arguments[3] if len(case.arguments) == 5 else None


def game_cases(with_depth: bool) -> Iterator[Case]:
    """Small trees, then large and fractional values, and games as long as tic-tac-toe."""

    def case(random: Random, game: Game, height: int) -> Case:
        depth = random.choice([height, height, height + 1, random.randint(0, height)])
        return case_of(game, random.random() < 0.5, depth if with_depth else None)

    def tree(random: Random, height: int) -> Case:
        return case(random, random_tree(random, height, ties=random.random() < 0.6), height)

    def scaled(random: Random, height: int) -> Case:
        game = random_tree(random, height).scaled(random.choice([1 / 8, 1000]))
        return case(random, game, height)

    first = Game({START: ["a", "b"]}, {START: 0, "a": 3, "b": -5})
    yield case_of(first, True, 1 if with_depth else None)
    yield from generated(tree, range(1, 6), each=70)
    yield from generated(scaled, range(1, 4))
    yield from generated(lambda r, n: case(r, random_merging_game(r, n), n), range(6, 10), each=8)


def shrink_case(case: Case) -> Iterator[Case]:
    is_max, depth = case.arguments[-1], depth_of(case)
    for game in case.board.smaller():
        if game.start not in game.children:  # there would be nothing to choose
            continue
        if game.start == case.board.start:
            yield case_of(game, is_max, depth)
        elif depth != 0:
            yield case_of(game, not is_max, depth and depth - 1)


def minimax_of(game: Game, name: str, is_max: bool, depth: float = inf) -> float:
    children = game.children.get(name, []) if depth > 0 else []
    values = [minimax_of(game, child, not is_max, depth - 1) for child in children]
    return (max if is_max else min)(values, default=game.values[name])


def require_pruning_of(function: Function, case: Case) -> None:
    """`require_pruning` speaks negamax, so the signs are changed on the way there and back."""
    game, is_max, depth = case.board, case.arguments[-1], depth_of(case)
    if not game.is_tree() or (depth is not None and depth < len(game.layers()) - 1):
        return

    def signs(start: str, neighbours: Function) -> dict[str, int]:
        layers = enumerate(search.layers(start, neighbours), 0 if is_max else 1)
        return {name: (-1) ** ply for ply, layer in layers for name in layer}

    def run(start: str, neighbours: Function, value: Function) -> None:
        sign = signs(start, neighbours)
        deeper = [] if depth is None else [depth + 2]  # each end is put off by two moves
        function(start, neighbours, lambda name: sign[name] * value(name), *deeper, is_max)

    for_mover = {n: s * game.values[n] for n, s in signs(game.start, game.neighbours).items()}
    require_pruning(run, Game(game.children, for_mover, game.start))


def watch_case(function: Function, case: Case) -> Any:
    from puzzlekit import watch

    start, neighbours, value, *_, is_max = case.arguments
    depth = {} if depth_of(case) is None else {"depth": depth_of(case)}
    return watch(function, start, neighbours, value=value, is_max=is_max, **depth)
