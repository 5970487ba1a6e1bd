"""The exercises of lesson 07: the bounds of IDA*, and what a pattern database holds."""

from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any

from puzzlekit import search, tiles
from puzzlekit.course import Case, Exercise, Function, Mistake, generated, require_kind
from puzzlekit.tiles.rules import Board

from .searches import Calls
from .tile_boards import Cells, graded_boards

# next_bound


def next_bound(state: Any, neighbours: Function, heuristic: Function, bound: float) -> float:
    def lowest(state: Any, depth: int) -> float:
        total = depth + heuristic(state)
        if total > bound:
            return total
        return min(lowest(child, depth + 1) for child in neighbours(state))

    return lowest(state, 0)


def doubled(board: Board) -> int:
    return 2 * tiles.manhattan(board)


def halved(board: Board) -> float:
    return tiles.manhattan(board) / 2


def uneven(board: Board) -> float:
    """Seldom the same for two boards, so that the lowest f is met in only one place."""
    return (
        tiles.manhattan(board) + sum(i * i * tile for i, tile in enumerate(board.cells)) % 64 / 64
    )


def _never_twice(start: Board, heuristic: Function, bound: float) -> float:
    """The next bound for a round that meets each state only at its least depth."""
    layer, seen, depth, over = {start}, {start}, 0, []
    while layer:
        over += [depth + heuristic(s) for s in layer if depth + heuristic(s) > bound]
        within = [state for state in layer if depth + heuristic(state) <= bound]
        layer = {child for state in within for child in search.children(state)} - seen
        seen |= layer
        depth += 1
    return min(over, default=-1)


def _bound_case(board: Board, heuristic: Function, bound: float) -> Case | None:
    """None where it matters whether the last move may be taken back: either way is right."""
    arguments = board, search.children, heuristic, bound
    expected = next_bound(*arguments)
    return (
        Case(arguments, expected, board)
        if expected == _never_twice(*arguments[::2], bound)
        else None
    )


def _random_bound_case(random: Random, moves: int) -> Case | None:
    board = tiles.shuffled(*random.choice([(2, 3), (3, 2), (3, 3)]), random.randrange(10**6), moves)
    heuristic = random.choice([tiles.manhattan, tiles.misplaced, halved, doubled, uneven, uneven])
    bound = heuristic(board) + random.choice([-2, 0, 0, 0.5, 1, 2, 3])
    no_goal_within = 0 <= bound < len(search.astar(board, heuristic=tiles.manhattan) or []) - 1
    return _bound_case(board, heuristic, bound) if no_goal_within else None


@cache
def bound_cases() -> list[Case]:
    teaching = [
        _bound_case(board, heuristic, heuristic(board))
        for board, distance in graded_boards()
        for heuristic in (tiles.manhattan, tiles.misplaced)
        if heuristic(board) < min(distance, 12)
    ]
    # Only a deep round meets a state by a long way first, which is where a seen set goes wrong.
    deep = _bound_case(tiles.parse("21/43/50"), uneven, 15)
    shallow = generated(_random_bound_case, (2, 4, 7, 10, 13), each=60)
    fifteen = tiles.shuffled(4, 4, seed=7)  # the lesson's board
    large = _bound_case(fifteen, tiles.manhattan, tiles.manhattan(fifteen))
    return [case for case in (*teaching, *shallow, deep, large) if case]


def judge_bound(function: Function, case: Case) -> None:
    start, neighbours, heuristic, bound = case.arguments
    answer = function(start, Calls(start, neighbours, most=20_000).neighbours, heuristic, bound)
    require_kind(answer, case.expected)
    if answer <= bound:
        raise Mistake(f"The next bound must be over this one, which is {bound:g}.", case.expected)
    if answer != case.expected:
        raise Mistake("That is not the lowest f that is over the bound.", case.expected)


def watch_bound(function: Function, case: Case) -> Any:
    from puzzlekit import watch

    start, neighbours, heuristic, bound = case.arguments

    def next_bound(start: Any, neighbours: Function, is_goal: Function) -> Any:
        return function(start, neighbours, heuristic, bound)

    return watch(next_bound, start, neighbours)


NEXT_BOUND = Exercise(
    "next_bound",
    next_bound,
    bound_cases,
    hints=(
        "Each place where the search turns back has an f that is over the bound.",
        "Let the recursion return a number in place of yes or no: the lowest f at which it "
        "turned back, anywhere below this state.",
        "Write `lowest(state, depth)`. If `depth + heuristic(state)` is over the bound, return "
        "it. Otherwise return the `min` of `lowest(child, depth + 1)` over the children.",
    ),
    tried="searches, with five heuristics",
    judge=judge_bound,
    mistakes={
        "It always adds two, which suits only Manhattan distance. Find the lowest f at "
        "which the search turns back.": lambda state, neighbours, heuristic, bound: bound + 2,
        "It always adds one. Find the lowest f at which the search turns back.": (
            lambda state, neighbours, heuristic, bound: bound + 1
        ),
        "It turns back at an f that equals the bound. Such an f is still within it.": (
            lambda state, near, heuristic, bound: next_bound(state, near, heuristic, bound - 1e-6)
        ),
    },
    watch=watch_bound,
)


# pattern_distance


def pattern_distance(board: Board, group: Cells) -> int:
    from collections import deque

    def key(board: Any) -> Any:  # the other tiles all look alike
        return tuple(board.cells.index(tile) for tile in (0, *group))

    homes = tuple(board.goal.index(tile) for tile in group)
    frontier, done = deque([(board, 0)]), set()
    while True:
        board, spent = frontier.popleft()
        if key(board)[1:] == homes:
            return spent
        if key(board) not in done:
            done.add(key(board))
            for tile in board.moves():
                if tile in group:
                    frontier.append((board.after(tile), spent + 1))
                else:  # a free move goes to the front, which keeps the queue in order of cost
                    frontier.appendleft((board.after(tile), spent))


def _pattern_case(random: Random, size: int) -> Case:
    """Boards of four and six cells with groups of any size, then the 8-puzzle with small groups."""
    rows, cols = {1: (2, 2), 2: (2, 3), 3: (3, 2), 4: (2, 3), 5: (3, 3)}[size]
    board = tiles.shuffled(rows, cols, random.randrange(10**6), random.choice([3, 8, 21]))
    group = random.sample(range(1, rows * cols), 2 if size == 5 else random.randint(1, 3))
    return Case((board, tuple(group)), board=board)


@cache
def pattern_cases() -> list[Case]:
    boards = map(tiles.parse, ["123/450", "123/405", "123/045", "023/145"])
    cases = [Case((board, group), board=board) for board in boards for group in [(1,), (4, 5)]]
    # On these, the path with the fewest moves is not the cheapest, so a plain BFS is wrong.
    for text, group in ("231/450", (1, 4)), ("240/531", (4, 5)):
        cases.append(Case((tiles.parse(text), group), board=tiles.parse(text)))
    cases += generated(_pattern_case, range(1, 6), each=30)
    cases = [case._replace(expected=pattern_distance(*case.arguments)) for case in cases]
    # A right search over whole boards needs seconds for a high cost on the 8-puzzle.
    return [case for case in cases if len(case.board.cells) < 9 or case.expected <= 3]


def _counts_every_move(board: Board, group: Cells) -> int:
    others = {tile: -1 for tile in board.cells if tile not in (0, *group)}

    def neighbours(cells: Cells) -> Iterator[Cells]:
        for index in (i for i in range(len(cells)) if _apart(i, cells.index(0), board.cols) == 1):
            child = list(cells)
            child[cells.index(0)], child[index] = cells[index], 0
            yield tuple(child)

    start = tuple(others.get(tile, tile) for tile in board.cells)
    return len(search.bfs(start, neighbours, lambda c: all(c[t - 1] == t for t in group)) or []) - 1


def _apart(one: int, other: int, cols: int) -> int:
    return abs(one // cols - other // cols) + abs(one % cols - other % cols)


PATTERN_DISTANCE = Exercise(
    "pattern_distance",
    pattern_distance,
    pattern_cases,
    hints=(
        "Some moves cost 1 and some cost 0. Always expand the state with the lowest cost so far.",
        "Use a priority queue, or a deque. To keep it small, treat two boards as "
        "the same state when the "
        "blank and the group's tiles are on the same cells.",
        "Keep (board, spent) pairs in a deque, and take from the front. Skip a board whose key "
        "has been expanded. A move of a tile in the group goes to the back with `spent + 1`; any "
        "other goes to the front with `spent`. Stop when the group's tiles are "
        "all in their goal cells.",
    ),
    tried="boards and groups, of one to three tiles",
    mistakes={
        "It counts the moves of the other tiles too. They must be free, or the groups' "
        "distances cannot be added up.": _counts_every_move,
        "It adds up each tile's own distance. But the group's tiles block each other, and a tile "
        "can slide only into the blank.": lambda board, group: sum(
            _apart(board.cells.index(tile), tile - 1, board.cols) for tile in group
        ),
    },
    off_limits=("pattern_sum",),
)


# ida_star_bounds


def ida_star_bounds() -> list[int]:
    return [4, 5, 7, 9]


IDA_STAR_BOUNDS = Exercise(
    "ida_star_bounds",
    ida_star_bounds,
    [Case((), about="your list of bounds")],
    hints=(
        "The first bound is h(S). The last bound is the length of the path that is found.",
        "In each round, note the f of every node at which the search turns back. The lowest of "
        "them is the next bound.",
        "In the first round the search turns back at A (2 + 3) and at B (3 + 4).",
    ),
    by_hand=True,
)

EXERCISES = [IDA_STAR_BOUNDS, NEXT_BOUND, PATTERN_DISTANCE]
