"""The exercises of lesson 05: depth-first searches, and a search from both ends."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any

from puzzlekit import search, tiles
from puzzlekit.course import BrokenRule, Case, Exercise, Function, Mistake, generated, require_kind
from puzzlekit.tiles.rules import Board
from puzzlekit.wording import counted

from .searches import (
    Calls,
    Corridors,
    Graph,
    brief,
    distances,
    graph_of,
    random_graph,
    require_path,
    require_path_or_none,
    shrinker,
    watch_search,
)
from .tile_boards import IMPOSSIBLE, graded_boards

# depth_limited


def depth_limited(start: Any, neighbours: Function, is_goal: Function, limit: int) -> Any:
    def extend(path: list[Any]) -> Any:
        if is_goal(path[-1]):
            return path
        if len(path) - 1 < limit:
            for child in neighbours(path[-1]):
                if child not in path and (found := extend([*path, child])):
                    return found
        return None

    return extend([start])


def _limit_case(graph: Graph, limit: int) -> Case:
    best = graph.shortest()
    arguments = graph.start, graph.neighbours, graph.is_goal, limit
    within = best if best and len(best) - 1 <= limit else None
    return Case(arguments, within, graph, f"limit={limit}, {graph}")


def _random_limit_case(random: Random, size: int) -> Case:
    """Most often the limit is just enough, which leaves no room for a wasted move."""
    graph = random_graph(random, size)
    best = graph.shortest()
    limit = len(best) - 1 + random.choice([-1, 0, 0, 0, 1, 2]) if best else random.randrange(5)
    return _limit_case(graph, max(0, min(limit, 6)))


def _board_cases(low: int, high: int) -> Iterator[Case]:
    for board, distance in graded_boards():
        for limit in range(max(0, distance - 1), distance + 2) if low <= distance <= high else ():
            best = tiles.solve(board).path if limit >= distance else None
            about = f"limit={limit}, on a board {counted(distance, 'move')} from the goal"
            yield Case((board, search.children, Board.is_goal, limit), best, board, about)


def limit_cases() -> Iterator[Case]:
    yield from _board_cases(1, 1)
    yield from _board_cases(0, 0)
    yield from generated(_random_limit_case, range(2, 13), each=80)
    yield from _board_cases(2, 7)
    for limit in 30, 31:  # the hardest 8-puzzle needs 31 moves
        about = f"limit={limit}, on a one-way road whose goal is 31 moves away"
        road = list(range(1, 33))
        arguments = 1, lambda place: [place + 1], lambda place: place == 32, limit
        yield Case(arguments, road if limit == 31 else None, about=about)


def shrink_limit(case: Case) -> Iterator[Case]:
    if graph := graph_of(case):
        limit = case.arguments[3]
        for smaller in graph.smaller():
            yield _limit_case(smaller, limit)
            yield _limit_case(smaller, max(0, limit - 1))


def _walks(start: Any, neighbours: Function, moves: int) -> int:
    """How many states a search with no memory at all meets, in that many moves."""
    layer, total = Counter([start]), 1
    for _ in range(moves):
        following: Counter[Any] = Counter()
        for state, ways in layer.items():
            for child in neighbours(state):
                following[child] += ways
        layer, total = following, total + following.total()
    return total


def judge_limited(function: Function, case: Case) -> None:
    start, neighbours, is_goal, limit = case.arguments
    calls = Calls(start, neighbours, is_goal, most=6 * _walks(start, neighbours, limit) + 100)
    path = function(start, calls.neighbours, calls.is_goal, limit)
    require_path_or_none(path, case, calls, " within the limit")
    if path and len(path) - 1 > limit:
        moves = counted(len(path) - 1, "move")
        step = calls.expanded.index(path[limit]) if path[limit] in calls.expanded else None
        seen = f"This path takes {moves}, and the limit is {limit}. It went on from "
        raise Mistake(f"{seen}{brief(path[limit])} with no moves left.", case.expected, step=step)


def _with_a_seen_set(start: Any, neighbours: Function, is_goal: Function, limit: int) -> Any:
    seen = {start}

    def unseen(state: Any) -> Iterator[Any]:
        for child in neighbours(state):
            if child not in seen:
                seen.add(child)
                yield child

    return depth_limited(start, unseen, is_goal, limit)


def _with_a_stack_and_a_seen_set(start: Any, near: Function, is_goal: Function, limit: int) -> Any:
    stack, seen = [[start]], {start}
    while stack:
        path = stack.pop()
        if is_goal(path[-1]):
            return path
        for child in near(path[-1]) if len(path) <= limit else ():
            if child not in seen:
                seen.add(child)
                stack.append([*path, child])
    return None


_TRY_AGAIN = "A state first met by a long way must be tried again when a shorter way leads to it."

DEPTH_LIMITED = Exercise(
    "depth_limited",
    depth_limited,
    limit_cases,
    hints=(
        "`can_reach` says yes at the goal, and returns that yes to its caller. "
        "What could it return instead?",
        "A path. At the goal it is `[state]`; each caller puts its own state in front.",
        "If `is_goal(start)`, return `[start]`. If `limit` is 0, return None. For each child, "
        "search from it with `limit - 1`; if that gives a path, return `[start] + path`. After "
        "the loop, return None.",
    ),
    tried="searches, with limits just too low, just right and to spare",
    judge=judge_limited,
    mistakes={
        "It stops one move short: it finds only the paths of fewer than `limit` moves.": (
            lambda s, near, goal, limit: depth_limited(s, near, goal, limit - 1) if limit else None
        ),
        "It allows one move more than the limit.": (
            lambda start, near, goal, limit: depth_limited(start, near, goal, limit + 1)
        ),
        f"It enters each state only once, as with a seen set. {_TRY_AGAIN}": _with_a_seen_set,
        f"It lets each state on to its stack only once, as with a seen set. {_TRY_AGAIN}": (
            _with_a_stack_and_a_seen_set
        ),
    },
    off_limits=("bfs", "iterative_deepening", "ida_star", "solve"),
    shrink=shrink_limit,
    watch=lambda function, case: watch_search(function, case, limit=case.arguments[3]),
)


# meet_in_middle


def meet_in_middle(start: Any, goal: Any, neighbours: Function) -> int | None:
    frontier, seen = {start}, {start}
    other_frontier, other_seen = {goal}, {goal}
    moves = 0
    while frontier:
        if frontier & other_frontier:
            return moves
        frontier = {child for state in frontier for child in neighbours(state)} - seen
        seen |= frontier
        moves += 1
        frontier, seen, other_frontier, other_seen = other_frontier, other_seen, frontier, seen
    return None


IN_TURNS = "Grow the two ends in turns, and stop as soon as they meet."


def _meeting_case(graph: Graph) -> Case | None:
    if len(graph.goals) != 1:
        return None
    best = graph.shortest()
    arguments = graph.start, graph.goals[0], graph.neighbours
    return Case(arguments, len(best) - 1 if best else None, graph, str(graph))


def meeting_cases() -> Iterator[Case]:
    yield from generated(
        lambda r, size: _meeting_case(random_graph(r, size, [1])), range(1, 17), 70
    )
    for board, distance in [*graded_boards(), (tiles.parse(IMPOSSIBLE), None)]:
        goal = tiles.solved(board.rows, board.cols)
        yield Case((board, goal, search.children), distance, board, "from this board to the goal")


@cache
def _fair_work(start: Board, goal: Board) -> int:
    calls = Calls(start, search.children, most=10**6)
    meet_in_middle(start, goal, calls.neighbours)
    return len(calls.expanded)


def judge_meeting(function: Function, case: Case) -> None:
    (start, goal, neighbours), distance = case.arguments, case.expected
    fair = 100 if graph_of(case) else _fair_work(start, goal)
    calls = Calls(start, neighbours, most=60 * fair + 300)
    moves = function(start, goal, calls.neighbours)
    if distance is None and moves is not None:
        raise Mistake("The two ends never meet here, so the answer is None.", None)
    if moves is None and distance is not None:
        raise Mistake("There is a path, but None came back.", distance)
    require_kind(moves, distance)
    if moves != distance:
        raise Mistake(f"The shortest path takes {counted(distance, 'move')}.", distance)
    if len(calls.expanded) > 4 * fair + 30:
        work = f"{len(calls.expanded):,} expansions, where {fair:,} are enough"
        raise BrokenRule(f"It made {work}. {IN_TURNS}")


def watch_meeting(function: Function, case: Case) -> Any:
    from puzzlekit import watch

    start, goal, neighbours = case.arguments

    def meet_in_middle(start: Any, neighbours: Function, is_goal: Function) -> Any:
        return function(start, goal, neighbours)

    return watch(meet_in_middle, start, neighbours, lambda state: state == goal)


def _one_state_a_turn(start: Any, goal: Any, neighbours: Function) -> int | None:
    ends = [([state], {state: 0}) for state in (start, goal)]
    while start != goal and ends[0][0]:
        (queue, depths), (_, others) = ends
        state = queue.pop(0)
        for child in neighbours(state):
            if child in others:
                return depths[state] + 1 + others[child]
            if child not in depths:
                depths[child] = depths[state] + 1
                queue.append(child)
        ends.reverse()
    return 0 if start == goal else None


def _one_too_many(start: Any, goal: Any, neighbours: Function) -> int | None:
    moves = meet_in_middle(start, goal, neighbours)
    return None if moves is None else moves + 1


MEET_IN_MIDDLE = Exercise(
    "meet_in_middle",
    meet_in_middle,
    meeting_cases,
    hints=(
        "You do not know how far to go from each end. So go a little further, in turns.",
        "Keep a frontier and a seen set for each end. Each turn takes one end a whole layer "
        "further, and adds one move. The ends meet when the two frontiers share a state.",
        "Use sets. While the frontier is not empty: if `frontier & other_frontier`, return the "
        "count; else replace the frontier by its unseen children, add one, and swap the ends.",
    ),
    tried="searches, of odd and even lengths and some impossible, each meeting halfway",
    judge=judge_meeting,
    mistakes={
        "It is always one too many.": _one_too_many,
        "Its ends take turns a state at a time, so the first meeting need not be the best. "
        "Finish a whole layer at each turn.": _one_state_a_turn,
    },
    off_limits=("bidirectional", "solve"),
    shrink=shrinker(_meeting_case),
    rules=(IN_TURNS,),
    watch=watch_meeting,
)


# path_from_distances


def path_from_distances(start: Any, neighbours: Function, distance: dict[Any, int]) -> list[Any]:
    path = [start]
    while distance[path[-1]] > 0:
        path.append(min(neighbours(path[-1]), key=lambda child: distance[child]))
    return path


def _distances_case(graph: Graph) -> Case | None:
    distance = distances(graph.goals, graph.neighbours)
    if graph.start not in distance:
        return None
    arguments = graph.start, graph.neighbours, dict(sorted(distance.items()))
    return Case(arguments, graph.shortest(), graph, f"{graph}\ndistance = {arguments[2]}")


def distances_cases() -> Iterator[Case]:
    yield from generated(lambda r, n: _distances_case(random_graph(r, n, [1])), range(1, 15))
    road = Corridors(1, 31)  # the hardest 8-puzzle needs 31 moves
    case = road.case()
    distance = distances(road.rooms[-1:], road.neighbours)
    yield case._replace(arguments=(*case.arguments[:2], distance))


def judge_descent(function: Function, case: Case) -> None:
    start, neighbours, distance = case.arguments
    path = function(start, Calls(start, neighbours, most=3000).neighbours, distance)
    require_path(path, start, neighbours, lambda state: distance[state] == 0, case.expected)
    if len(path) > len(case.expected):
        moves, fewest = counted(len(path) - 1, "move"), len(case.expected) - 1
        raise Mistake(f"This path takes {moves}, and the shortest takes {fewest}.", case.expected)


PATH_FROM_DISTANCES = Exercise(
    "path_from_distances",
    path_from_distances,
    distances_cases,
    hints=(
        "A state is 5 moves from the goal. How far from the goal is its best neighbour?",
        "Always move to a neighbour whose distance is one less. Stop at distance 0.",
        "Start with `path = [start]`. While the distance of `path[-1]` is over 0, append its "
        "neighbour with the lowest distance.",
    ),
    tried="graphs",
    judge=judge_descent,
    off_limits=("bfs", "solve"),
    shrink=shrinker(_distances_case),
)


# depth_first_order


def depth_first_order() -> list[str]:
    return ["S", "A", "B", "C", "D", "F", "E", "G"]


DEPTH_FIRST_ORDER = Exercise(
    "depth_first_order",
    depth_first_order,
    [Case((), about="your trace")],
    hints=(
        "From the newest node, go to its first neighbour that has not been visited.",
        "If there is no such neighbour, go back along the path until a node has "
        "one. Do not list a node again.",
        "It begins S A B C. C has no new neighbour, so go back to B. D has not been visited yet.",
    ),
    by_hand=True,
)


# deepening_order


def deepening_order() -> list[str]:
    return ["S", "S", "A", "D", "S", "A", "B", "E", "D", "B", "F"]


DEEPENING_ORDER = Exercise(
    "deepening_order",
    deepening_order,
    [Case((), about="your trace")],
    hints=(
        "Each round starts again at S, and remembers nothing of the round before.",
        "There is no seen set. In one round, a node is listed once for each path that reaches it.",
        "Limit 0 gives S. Limit 1 gives S A D. With limit 2, list the children "
        "of A before you go to D.",
    ),
    by_hand=True,
)


EXERCISES = [PATH_FROM_DISTANCES, DEPTH_FIRST_ORDER, DEEPENING_ORDER, DEPTH_LIMITED, MEET_IN_MIDDLE]
