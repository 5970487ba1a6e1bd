"""The exercises of lesson 06: heuristics, compared with every 8-puzzle board, and A* itself."""

import heapq
import itertools
from collections.abc import Iterator
from functools import cache
from numbers import Real
from random import Random
from statistics import fmean
from typing import Any

from puzzlekit import search, tiles
from puzzlekit.course import BrokenRule, Case, Exercise, Function, Mistake, generated, require_kind
from puzzlekit.tiles.rules import Board
from puzzlekit.wording import counted

from .lesson_04_tiles_picture import tile_neighbours
from .parents import PathCalls
from .searches import (
    Corridors,
    Graph,
    brief,
    distances,
    random_graph,
    require_path_or_none,
    shrinker,
    too_long,
    watch_search,
)
from .tile_boards import IMPOSSIBLE, SIZES, graded_boards


@cache
def eight_puzzle() -> list[list[Board]]:
    """All 181,440 boards, by their true distance from the goal."""
    goal = tiles.solved(3, 3).cells
    layers = search.layers(goal, lambda cells: tile_neighbours(cells, 3))
    return [[Board(cells, 3, goal) for cells in layer] for layer in layers]


def every_board() -> Iterator[Case]:
    """Nearest first, so that the board on which a heuristic fails is as simple as can be."""
    for distance, layer in enumerate(eight_puzzle()):
        for board in layer:
            yield Case((board,), distance, board)


def _overestimate(estimate: float, distance: int) -> str:
    return (
        f"It overestimates: h is {estimate:g}, and the board is {counted(distance, 'move')} "
        "from the goal." + (" No nearer board is overestimated." if distance else "")
    )


# manhattan


def manhattan(board: Board) -> int:
    total = 0
    for index, tile in enumerate(board.cells):
        if tile != 0:  # the blank is not a tile
            row, col = divmod(index, board.cols)
            home_row, home_col = divmod(tile - 1, board.cols)
            total += abs(row - home_row) + abs(col - home_col)
    return total


def _other_shape(random: Random, moves: int) -> Case:
    board = tiles.shuffled(*random.choice(SIZES), random.randrange(10**6), moves)
    return Case((board,), None, board)


def manhattan_cases() -> Iterator[Case]:
    boards = every_board()
    yield from itertools.islice(boards, 500)
    yield from generated(_other_shape, (1, 2, 4, 10, 80), each=40)
    yield from boards


def judge_manhattan(function: Function, case: Case) -> None:
    estimate, expected = function(case.board), tiles.manhattan(case.board)
    require_kind(estimate, expected)
    if estimate == expected:
        return
    if case.expected is not None and estimate > case.expected:
        raise Mistake(_overestimate(estimate, case.expected), expected)
    size = f"{case.board.rows} rows and {case.board.cols} columns"
    raise Mistake(f"That is not the Manhattan distance of this board, which has {size}.", expected)


def _with_the_blank(board: Board) -> int:
    row, col = divmod(board.cells.index(0), board.cols)
    return tiles.manhattan(board) + (board.rows - 1 - row) + (board.cols - 1 - col)


def _blank_at_minus_one(board: Board) -> int:
    """What `divmod(tile - 1, cols)` makes of tile 0: a home above the top right corner."""
    row, col = divmod(board.cells.index(0), board.cols)
    return tiles.manhattan(board) + (row + 1) + (board.cols - 1 - col)


COUNTS_THE_BLANK = {"It counts the blank too. The blank is not a tile.": _with_the_blank}

MANHATTAN = Exercise(
    "manhattan",
    manhattan,
    manhattan_cases,
    hints=(
        "On an empty board, how many steps lead from (row, col) to (home_row, home_col)?",
        "The rows apart plus the columns apart. Tile 1 belongs at index 0, tile 2 at index 1, and "
        "so on. The blank is not a tile.",
        "Loop over `enumerate(board.cells)`, skipping 0. Use `divmod(index, board.cols)` and "
        "`divmod(tile - 1, board.cols)`, and add up the `abs` of both differences.",
    ),
    tried="boards: the whole 8-puzzle, and some of other shapes",
    judge=judge_manhattan,
    mistakes={
        **COUNTS_THE_BLANK,
        "It counts the blank as a tile whose home is at index -1. Skip the blank.": (
            _blank_at_minus_one
        ),
        "It counts each misplaced tile once. Add how far it has to go.": tiles.misplaced,
        "It assumes that every board is 3 wide. Use `board.cols`.": (
            lambda board: manhattan(Board(board.cells, 3, board.goal))
        ),
    },
    off_limits=("linear_conflict", "solve"),
)


# astar


def astar(start: Any, neighbours: Function, is_goal: Function, heuristic: Function) -> Any:
    from heapq import heappop, heappush
    from itertools import count

    ticket = count()  # breaks ties, so that the heap never compares two states
    frontier = [(heuristic(start), next(ticket), [start])]
    depths = {start: 0}
    while frontier:
        _, _, path = heappop(frontier)
        if is_goal(path[-1]):
            return path
        for child in neighbours(path[-1]):
            if child not in depths or len(path) < depths[child]:
                depths[child] = len(path)
                heappush(frontier, (len(path) + heuristic(child), next(ticket), [*path, child]))
    return None


USE_THE_HEURISTIC = "Expand no state whose f = g + h is more than the length of a shortest path."


class UnorderedBoard(Board):
    """Says in plain words what Python would say of `<` between two boards."""

    def __lt__(self, other: Any) -> bool:
        raise Mistake(
            "It compared two boards with `<`, as a heap does when two entries tie. Boards have no "
            "order. Put a number that never repeats, such as `next(ticket)`, before the state."
        )


def _graph_case(graph: Graph) -> Case:
    arguments = graph.start, graph.neighbours, graph.is_goal, graph.heuristic
    return Case(arguments, graph.shortest(), graph, str(graph))


def _random_case(random: Random, size: int) -> Case:
    """A consistent heuristic, so that A* may keep a closed set, but as uneven as can be."""
    graph = random_graph(random, size)
    wanted = {place: random.choice([0, 1, 2, 3, size, size, size]) for place in graph.edges}
    return _graph_case(graph.with_heuristic(wanted))


@cache
def _board_case(board: Board) -> Case:
    start, moves = UnorderedBoard(board.cells, board.cols, board.goal), cache(search.children)
    arguments = start, moves, Board.is_goal, tiles.manhattan
    return Case(arguments, astar(*arguments), board, "this board, with Manhattan distance")


def astar_cases() -> Iterator[Case]:
    near = [board for board, distance in graded_boards() if distance < 4]
    yield from map(_board_case, near[1:] + near[:1])  # a path shows its form better than [start]
    yield from generated(_random_case, (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 26), each=100)
    # Lowering a priority inside a heap, without repairing the heap, seldom shows. On these it does.
    yield from (_random_case(Random(seed), 22) for seed in (53, 487, 9040))
    yield from (_board_case(board) for board, distance in graded_boards() if distance >= 4)
    yield from (_board_case(tiles.shuffled(3, 3, seed, moves=18)) for seed in range(12))
    rare = "643/178/025", "613/408/257", "570/283/164", IMPOSSIBLE
    yield from (_board_case(tiles.parse(text)) for text in rare)
    yield Corridors(250, 31).case(lambda state: 0)  # as long a search as on the hardest board


def _may_expand(case: Case) -> set[Any]:
    """The states whose least g + h is within the length of a shortest path."""
    start, neighbours, _, heuristic = case.arguments
    if case.expected is None:
        return set(distances([start], neighbours))
    found = layer = {start}
    for depth in range(1, len(case.expected)):
        children = {child for state in layer for child in neighbours(state)} - found
        layer = {child for child in children if depth + heuristic(child) < len(case.expected)}
        found = found | layer
    return found


def judge_astar(function: Function, case: Case) -> None:
    start, neighbours, is_goal, heuristic = case.arguments
    allowed = _may_expand(case)
    calls = PathCalls(start, neighbours, is_goal, most=20 * len(allowed) + 1000)
    path = calls.path_from(function, heuristic)
    require_path_or_none(path, case, calls)
    if path and len(path) > len(case.expected):
        mistake = too_long(path, case, calls)
        mistake.diagnosis = calls.kept_first_path(path, lambda state, child: 1)
        raise mistake
    for step, state in enumerate(calls.expanded):
        if state not in allowed:
            raise BrokenRule(
                f"It expanded {brief(state)}, whose g + h is more than the "
                f"{counted(len(case.expected) - 1, 'move')} of the shortest path. "
                "A* never has to.",
                step=step,
            )


def _greedy(start: Any, near: Function, is_goal: Function, heuristic: Function) -> Any:
    ticket = itertools.count()
    frontier, depths = [(0, next(ticket), [start])], {start: 0}
    while frontier:
        path = heapq.heappop(frontier)[2]
        if is_goal(path[-1]):
            return path
        for child in near(path[-1]):
            if child not in depths or len(path) < depths[child]:
                depths[child] = len(path)
                heapq.heappush(frontier, (heuristic(child), next(ticket), [*path, child]))
    return None


ASTAR = Exercise(
    "astar",
    astar,
    astar_cases,
    hints=(
        "`best_first_length` has the loop, but it forgets how it reached each state.",
        "Use f = g + h as the priority, and keep parents as in lesson 02. When a shorter "
        "way to a state is found, its parent changes too.",
        "Keep `depths` and `parents`. Pop the lowest entry; if it is a goal, follow the parents "
        "back. For each child that is new, or now nearer, set both, and push "
        "`(depth + 1 + heuristic(child), next(ticket), child)`. After the loop, return None.",
    ),
    tried="boards and graphs: every path legal and shortest, with no needless state expanded",
    judge=judge_astar,
    mistakes={
        "It goes by h alone, as greedy search does. The priority of A* is g + h.": (_greedy),
    },
    off_limits=("best_first", "ida_star", "bfs", "solve"),
    shrink=shrinker(_graph_case),
    rules=(USE_THE_HEURISTIC,),
    watch=lambda function, case: watch_search(function, case, heuristic=case.arguments[3]),
)


# my_heuristic


def my_heuristic(board: Board) -> int:
    from puzzlekit import tiles

    # The last move takes 6 or 8 out of the bottom right corner, so one of them must go there.
    six_is_low, eight_is_right = board.cells.index(6) // 3 == 2, board.cells.index(8) % 3 == 2
    detour = 0 if board.is_goal() or six_is_low or eight_is_right else 2
    # Adding the detour to linear conflict could count the same two moves twice.
    return max(tiles.linear_conflict(board), tiles.manhattan(board) + detour)


def contest_cases() -> Iterator[Case]:
    """Every board, then their average. The cases share the list that keeps each h."""
    estimates = [0.0] * sum(map(len, eight_puzzle()))
    for number, case in enumerate(every_board()):
        yield Case(case.arguments, (case.expected, estimates, number), case.board)
    yield Case((), estimates, about="the average over all the boards")


@cache
def _average_to_beat() -> float:
    return fmean(tiles.linear_conflict(board) for layer in eight_puzzle() for board in layer)


def judge_contest(function: Function, case: Case) -> None:
    if not case.arguments:
        _require_a_lead(fmean(case.expected))
        return
    distance, estimates, number = case.expected
    estimate = estimates[number] = function(case.board)
    if not isinstance(estimate, Real) or estimate != estimate:
        raise Mistake("Your function should return a number.")
    if estimate > distance:
        raise Mistake(_overestimate(float(estimate), distance), f"at most {distance}")


def _require_a_lead(average: float) -> None:
    rival = _average_to_beat()
    if average <= rival:
        gap = "just the same" if average == rival else f"{rival - average:.2g} more"
        raise BrokenRule(
            f"It never overestimates, but it must also beat linear conflict. Its average h is "
            f"{average:.2f}, and linear conflict's is {gap}."
        )


MY_HEURISTIC = Exercise(
    "my_heuristic",
    my_heuristic,
    contest_cases,
    hints=(
        "Think about the very last move of any solution. Which tiles can make it?",
        "Only 6 or 8, out of the bottom right corner. If 6 is not in the bottom row and 8 is not "
        "in the right column, one of them needs two extra moves.",
        "Add those two moves to `tiles.manhattan(board)`, unless the board is solved. Return the "
        "`max` of that and `tiles.linear_conflict(board)`: it is admissible, as both are.",
    ),
    tried="trials: it overestimates none of the 181,440 boards, and it beats linear conflict",
    judge=judge_contest,
    mistakes=COUNTS_THE_BLANK,
    off_limits=("solve", "pattern_sum"),
)


# greedy_order


def greedy_order() -> list[str]:
    return ["S", "C", "E", "G"]


GREEDY_ORDER = Exercise(
    "greedy_order",
    greedy_order,
    [Case((), about="your trace")],
    hints=(
        "Greedy search looks only at h. The lengths of the roads do not matter to it.",
        "At each step, take the node with the lowest h from the whole frontier.",
        "After S the frontier holds A (h = 5), B (h = 6) and C (h = 3).",
    ),
    by_hand=True,
)


# astar_order


def astar_order() -> list[str]:
    return ["S", "A", "C", "B", "D", "G"]


ASTAR_ORDER = Exercise(
    "astar_order",
    astar_order,
    [Case((), about="your trace")],
    hints=(
        "For each node in the frontier, write down g, h and f = g + h. Take the lowest f.",
        "g is the length of the whole path from S. If you find a shorter path to "
        "a node in the frontier, its g and f fall.",
        "After S the frontier holds A (1 + 5), B (2 + 6) and C (4 + 3). "
        "Expanding A adds D, with 6 + 4.",
    ),
    by_hand=True,
)


EXERCISES = [GREEDY_ORDER, ASTAR_ORDER, MANHATTAN, ASTAR, MY_HEURISTIC]
