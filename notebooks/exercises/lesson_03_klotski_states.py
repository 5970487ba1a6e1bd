"""The exercises of lesson 03: what counts as the same state, and a search from every goal."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

from puzzlekit import klotski, search
from puzzlekit.course import BrokenRule, Case, Exercise, Function, Mistake, generated
from puzzlekit.wording import counted

from .klotski_grids import Cell, Grid, grid_of, lettered, random_pieces, rectangle
from .searches import (
    Calls,
    Corridors,
    Graph,
    brief,
    distances,
    graph_of,
    judge_keys,
    random_graph,
    shrinker,
)

# mirror_key


def mirror_key(grid: Grid) -> Any:
    keys = []
    for rows in (grid, [row[::-1] for row in grid]):
        pieces: dict[str, list[Cell]] = {}
        for r, row in enumerate(rows):
            for c, letter in enumerate(row):
                if letter != ".":
                    pieces.setdefault(letter, []).append((r, c))
        keys.append(tuple(sorted(tuple(cells) for cells in pieces.values())))
    return min(keys)  # a board and its mirror image offer the same two, and so pick the same one


def _changed(random: Random, shapes: list[set[Cell]]) -> list[set[Cell]]:
    """The same pieces, or nearly: a poor key confuses only boards that are much alike."""
    *others, one = random.sample(shapes, len(shapes))
    free = rectangle(0, 0, 5, 4).difference(*others)
    down, right = random.choice([(0, 1), (1, 0), (0, -1), (-1, 0), (0, 2), (2, 0), (0, 3), (1, 1)])
    moved = {(row + down, col + right) for row, col in one}
    return random.choice(
        [
            shapes,
            [{(4 - row, col) for row, col in cells} for cells in shapes],  # upside down
            [*others, moved] if moved <= free else shapes,
            [*others, {(row, 3 - col) for row, col in one}]
            if {(row, 3 - col) for row, col in one} <= free
            else shapes,
            [*others, *({cell} for cell in one)] if len(one) == 2 else shapes,  # cut in two
        ]
    )


def _pair_case(random: Random, size: int) -> Case:
    pieces = random_pieces(random, size)
    shapes = _changed(random, list(pieces.values()))
    same_letters = len(shapes) == len(pieces) and random.random() < 0.3
    grid = grid_of(dict(zip(pieces, shapes)) if same_letters else lettered(random, shapes))
    return _pair(
        grid_of(pieces), tuple(row[::-1] for row in grid) if random.random() < 0.5 else grid
    )


def _pair(first: Grid, second: Grid) -> Case:
    alike = mirror_key(first) == mirror_key(second)
    difference = None if alike else "they differ by more than letters and a mirror"
    rows = "".join(f"\n{one}   {other}" for one, other in zip(first, second))
    return Case((first, second), difference, about=f"these two grids{rows}")


def key_cases() -> Iterator[Case]:
    for pair in (
        "AA../AA../..../..../.... ..AA/..AA/..../..../....",
        "AA../AA../..../..../B..C AA../AA../..../..../C..B",
        "AA../AA../..../BB../CC.. AA../AA../..../BC../BC..",
        "AA../AA../..../BB../CC.. AA../AA../..../BB../CD..",
        "AA../AA../..../BB../CC.. BB../CC../..../AA../AA..",
    ):
        first, second = (tuple(text.split("/")) for text in pair.split())
        yield _pair(first, second)
    yield from generated(_pair_case, (1, 2, 3, 4, 7, 10), each=200)


MIRROR_KEY = Exercise(
    "mirror_key",
    mirror_key,
    key_cases,
    hints=(
        "A board and its mirror image have one shape key each. You need one key for the pair.",
        "Calculate both keys. Then make one value from them that ignores which came first.",
        "Flip the grid with `row[::-1]` for each row. Call `shapes_in` on the grid and on the "
        "flipped grid, and return a `frozenset` of the two keys: a set has no order. `min` cannot "
        "choose between two sets, because for sets `<` only asks if one is inside the other.",
    ),
    tried="pairs of boards: mirrored, with other letters, and nearly the same",
    judge=judge_keys,
)


# hardest_start


def hardest_start(states: list[Any], neighbours: Function, is_goal: Function) -> Any:
    # Search backwards from all the goals at once. The last state found is the furthest.
    order = [state for state in states if is_goal(state)]
    seen = set(order)
    for state in order:  # the list grows as we go, which makes it a queue
        for child in neighbours(state):
            if child not in seen:
                seen.add(child)
                order.append(child)
    return order[-1]


ONE_SEARCH = "It can be done with only one search."


def _graph_case(graph: Graph) -> Case | None:
    if not graph.goals:
        return None
    arguments = list(graph.edges), graph.neighbours, graph.is_goal
    goals = f"the goal{'s' if len(graph.goals) > 1 else ''} {', '.join(graph.goals)}"
    graph = replace(graph, heading=f"every node of this graph, with {goals}")
    return Case(arguments, distances(graph.goals, graph.neighbours), graph, str(graph))


def _random_case(random: Random, size: int) -> Case | None:
    graph = random_graph(random, size, goals=(1, 2, 2, 3))
    edges = dict(random.sample(list(graph.edges.items()), size))  # the states come in any order
    return _graph_case(Graph(edges, next(iter(edges)), graph.goals))


@cache
def _board_case(text: str) -> Case:
    """The component of this board, and another on which no board can be solved."""
    starts = [klotski.parse(board, metric="step") for board in (text, "AABC/AAB.")]
    moves = cache(search.children)
    states = sorted(distances(starts, moves), key=str)
    is_goal = type(states[0]).is_goal
    about = f"{len(states)} boards, some of which cannot be solved"
    return Case((states, moves, is_goal), distances(filter(is_goal, states), moves), about=about)


def component_cases() -> Iterator[Case]:
    yield from generated(_random_case, range(1, 13), each=40)
    yield from map(_board_case, ["AA../AA../..B.", "AAB./AA../.C..", "AA../AA../B.CD"])
    large = Corridors(600, 110)  # the lesson has 65,880 placements
    away = distances(large.rooms[-1:], large.neighbours)
    arguments = list(large.rooms), large.neighbours, large.is_goal
    yield Case(arguments, away, about=f"a large graph, of {len(away):,} states")


def judge_hardest(function: Function, case: Case) -> None:
    (states, neighbours, is_goal), away = case.arguments, case.expected
    calls = Calls(states[0], neighbours, is_goal, most=2 * len(states) ** 2 + 100)
    answer = function(states, calls.neighbours, calls.is_goal)
    hardest = max(away, key=away.get)
    board = None if graph_of(case) or calls.is_large else answer
    if not isinstance(answer, type(hardest)) or answer not in states:
        raise Mistake("Return one of the states itself, and nothing else.", hardest)
    if answer not in away:
        raise Mistake(f"{brief(answer)} cannot be solved, so it does not count.", hardest, board)
    if away[answer] < away[hardest]:
        raise Mistake(
            f"{brief(answer)} is {counted(away[answer], 'move')} from its nearest goal, "
            f"and {brief(hardest)} is {counted(away[hardest], 'move')} from its nearest.",
            hardest,
            board,
        )
    if len(calls.expanded) > 3 * len(states) and not graph_of(case):
        work = f"{len(calls.expanded):,} times, for {len(states)} states"
        raise BrokenRule(f"It called `neighbours` {work}. {ONE_SEARCH}")


def watch_hardest(function: Function, case: Case) -> Any:
    from puzzlekit import watch

    states, neighbours, is_goal = case.arguments

    def hardest_start(start: Any, neighbours: Function, is_goal: Function) -> Any:
        return function(list(states), neighbours, is_goal)

    return watch(hardest_start, next(filter(is_goal, states)), neighbours, is_goal)


HARDEST_START = Exercise(
    "hardest_start",
    hardest_start,
    component_cases,
    hints=(
        "Every move can be undone, so a board is as far from a goal as that goal is from it.",
        "Search backwards. Put every goal in the frontier at depth 0; the last state that the "
        "search reaches is the hardest.",
        "Make a queue of all the states that are goals, and a seen set of the same. Run the usual "
        "loop with no goal test, and return the last state taken from the queue.",
    ),
    tried="graphs and sets of boards, with impossible ones mixed in, in one search each",
    judge=judge_hardest,
    mistakes={
        "It searches from only one of the goals. Distance is to the nearest of them all.": (
            lambda states, near, is_goal: hardest_start(
                [next(filter(is_goal, states))], near, is_goal
            )
        ),
    },
    shrink=shrinker(_graph_case),
    rules=(ONE_SEARCH, "Do not change `states`."),
    watch=watch_hardest,
)


# states_by_letter


def states_by_letter() -> int:
    return (4 * 3 * 2 * 1) * (2 * 1)  # the orders of the single pieces, and of the upright ones


STATES_BY_LETTER = Exercise(
    "states_by_letter",
    states_by_letter,
    [Case((), about="your number")],
    hints=(
        "Only pieces of the same shape can exchange letters.",
        "Count the orders of the single pieces, and the orders of the upright pieces.",
        "Each order of the single pieces goes with each order of the upright ones. So multiply.",
    ),
    by_hand=True,
)

EXERCISES = [STATES_BY_LETTER, MIRROR_KEY, HARDEST_START]
