"""The exercises of lesson 02: breadth-first search, which holds for any puzzle."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

from puzzlekit import klotski, search
from puzzlekit.course import Case, Exercise, Function, Mistake, Remark, generated
from puzzlekit.wording import counted

from .parents import PathCalls
from .searches import (
    NAMES,
    Calls,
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

# path_to


def path_to(state: Any, parents: dict[Any, Any]) -> list[Any]:
    path = []
    while state is not None:
        path.append(state)
        state = parents[state]
    return path[::-1]  # it was collected from the end to the start


def _parent_case(random: Random, size: int) -> Case:
    """A tree with its entries in any order. States may be numbers, and any of them may be 0."""
    states: list[Any] = list(NAMES[:size] if random.random() < 0.5 else range(size))
    random.shuffle(states)
    entries = [(s, random.choice(states[:n][-2:]) if n else None) for n, s in enumerate(states)]
    return Case((random.choice(states), dict(random.sample(entries, size))))


def parent_cases() -> Iterator[Case]:
    rooms = {"hall": None, "study": "hall", "kitchen": "hall", "garden": "kitchen"}
    yield Case(("study", {"hall": None, "study": "hall"}), ["hall", "study"])
    yield Case(("hall", rooms), ["hall"])
    yield Case(("garden", rooms), ["hall", "kitchen", "garden"])
    yield from generated(_parent_case)
    yield Case((300, {n: n - 1 if n else None for n in range(400)}), list(range(301)))


def _stops_at_zero(state: Any, parents: dict[Any, Any]) -> list[Any]:
    path = path_to(state, parents)
    return path[path.index(0) + 1 :] if 0 in path else path


PATH_TO = Exercise(
    "path_to",
    path_to,
    parent_cases,
    hints=(
        "`parents[state]` is one step nearer the start. What is the parent of the start?",
        "Walk from the state to its parent, and on to that one's parent, until you meet None. "
        "That collects the path backwards.",
        "Start with `path = []`. While `state is not None`: append it, then set "
        "`state = parents[state]`. Return the list reversed.",
    ),
    tried="tables of parents, with paths of 1 to 301 states",
    mistakes={
        "The path is reversed: it should begin with the start.": lambda *a: path_to(*a)[::-1],
        "It always leaves out the start.": lambda *a: path_to(*a)[1:],
        "It always leaves out the state itself.": lambda *a: path_to(*a)[:-1],
        "It stops at a state that is 0, which counts as false. Test `is not None`.": _stops_at_zero,
        "None only marks the start's lack of a parent. Leave it out.": (
            lambda *a: [None, *path_to(*a)]
        ),
    },
    rules=("Do not change `parents`.",),
)


# bfs


def bfs(start: Any, neighbours: Function, is_goal: Function) -> list[Any] | None:
    from collections import deque

    frontier = deque([start])
    parents = {start: None}
    while frontier:
        state = frontier.popleft()
        if is_goal(state):
            path = []
            while state is not None:
                path.append(state)
                state = parents[state]
            return path[::-1]
        for child in neighbours(state):
            if child not in parents:  # parents is also the seen set
                parents[child] = state
                frontier.append(child)
    return None


@cache
def _board_case(text: str, metric: str) -> Case:
    start = klotski.parse(text, metric=metric)
    moves = cache(search.children)
    arguments = start, moves, type(start).is_goal
    return Case(arguments, bfs(*arguments), start, "a search from this board")


def _graph_case(graph: Graph) -> Case:
    arguments = graph.start, graph.neighbours, graph.is_goal
    return Case(arguments, graph.shortest(), graph, str(graph))


def search_cases() -> Iterator[Case]:
    for text in "AA../AA..", ".AA./.AA.", "AA../AA../....":
        yield _board_case(text, "step")
    yield from generated(lambda *a: _graph_case(random_graph(*a)), range(2, 12), each=50)
    for text in "AABC/AAB.", "AAB./AA../.C..", "AABC/AAB./D.E.":
        yield _board_case(text, "step")
        yield _board_case(text, "line")  # where states of one depth can be neighbours
    yield _board_case("BAAC/BAAC/.DD./E..F", "step")
    yield Corridors(250, 120).case()  # the classic board has 25,955 states, and needs 116 steps


def judge_bfs(function: Function, case: Case) -> None:
    start, neighbours, is_goal = case.arguments
    # Enough for a search that tries every path of a small graph, or each board many times.
    calls = PathCalls(start, neighbours, is_goal, most=3000 if isinstance(start, str) else 100_000)
    path = calls.path_from(function)
    require_path_or_none(path, case, calls)
    if path and len(path) > len(case.expected):
        mistake = _out_of_order(path, case, calls) or too_long(path, case, calls)
        mistake.diagnosis = calls.replaced_parent(path, distances([start], neighbours))
        raise mistake
    if (step := calls.first_repeat()) is not None:
        raise Remark(
            "It does more work than it must: it asked twice for the neighbours of "
            f"{brief(calls.expanded[step])}, in one search. A state that is marked as seen on "
            "its way into the frontier, the start too, is expanded only once."
        )


def _out_of_order(path: list[Any], case: Case, calls: Calls) -> Mistake | None:
    """If the calls show that a state was expanded while a nearer one was still waiting."""
    start, neighbours, is_goal = case.arguments
    depths, waiting, done = distances([start], neighbours), [start], set()
    for step, state in enumerate([*calls.expanded, path[-1]]):
        nearest = min(waiting, key=depths.__getitem__, default=state)
        # A search may stop as soon as it meets a goal, a depth ahead of those that it expands.
        ahead = 1 if state == path[-1] and not is_goal(nearest) else 0
        if state in waiting and depths[nearest] < depths[state] - ahead:
            newest = " That was the newest state in the frontier." if state == waiting[-1] else ""
            return Mistake(
                f"This path takes {counted(len(path) - 1, 'move')}, and the shortest takes "
                f"{len(case.expected) - 1}. It went on to {brief(state)}, at depth "
                f"{depths[state]}, before it had expanded {brief(nearest)}, at depth "
                f"{depths[nearest]}.{newest}",
                case.expected,
                step=min(step, len(calls.expanded) - 1),  # the goal itself is never expanded
            )
        done.add(state)
        waiting = [s for s in dict.fromkeys([*waiting, *neighbours(state)]) if s not in done]
    return None


BFS = Exercise(
    "bfs",
    bfs,
    search_cases,
    hints=(
        "`fewest_moves` already finds the goal. What would it have to remember to say how?",
        "Replace the seen set by a dict, `parents`, that maps each state to the one it came from. "
        "On reaching a goal, follow the parents back.",
        "Start with `frontier = deque([start])` and `parents = {start: None}`. Take a state with "
        "`popleft`. If it is a goal, return `path_to(state, parents)`. For each child not in "
        "`parents`, record its parent and append it. After the loop, return None.",
    ),
    tried="boards and graphs, some solved and some impossible: every path legal and shortest",
    judge=judge_bfs,
    off_limits=("solve", "uniform_cost", "astar", "run"),
    shrink=shrinker(_graph_case),
    watch=watch_search,
)


# count_reachable


def count_reachable(start: Any, neighbours: Function) -> int:
    layer, seen, total = {start}, set(), 0
    while layer:
        total += len(layer)
        seen.update(layer)
        # A set, so that a child with two parents in this layer is kept only once.
        layer = {child for state in layer for child in neighbours(state) if child not in seen}
    return total


def faulty_count_reachable(start: Any, neighbours: Function) -> int:
    layer, seen, total = [start], set(), 0
    while layer:
        total += len(layer)
        seen.update(layer)
        layer = [child for state in layer for child in neighbours(state) if child not in seen]
    return total


def _count_case(graph: Graph) -> Case:
    reachable = len(distances([graph.start], graph.neighbours))
    graph = replace(graph, goals=(), heading=f"from {graph.start}")
    return Case((graph.start, graph.neighbours), reachable, graph, str(graph))


def count_cases() -> Iterator[Case]:
    yield from generated(lambda *a: _count_case(random_graph(*a)), range(1, 13))
    # A name of one letter hides the difference between `{start}` and `set(start)`.
    yield _count_case(Graph({"hall": ["study"], "study": ["hall"]}, "hall", ()))


COUNT_REACHABLE = Exercise(
    "count_reachable",
    count_reachable,
    count_cases,
    hints=(
        "Print each layer for the house. Which room is listed twice?",
        "Two states of one layer can have the same child. It is not in `seen` yet, so it enters "
        "the next layer twice.",
        "Make each layer a set, or add each child to `seen` as soon as it is found.",
    ),
    tried="graphs",
    mistakes={
        "It counts a state once for each shortest path that leads to it.": faulty_count_reachable
    },
    starter=faulty_count_reachable,
    off_limits=("layers",),
    shrink=shrinker(_count_case),
)


# bfs_order


def bfs_order() -> list[str]:
    return ["S", "B", "D", "E", "F", "A", "C", "G"]


BFS_ORDER = Exercise(
    "bfs_order",
    bfs_order,
    [Case((), about="your trace")],
    hints=(
        "Write the queue down after each step. Nodes join at the back, and leave from the front.",
        "A node that has been in the queue never joins it again. The order is by "
        "depth, and not by alphabet.",
        "After S the queue is B D. After B it is D E F. Now expand D: only one "
        "of its neighbours is new.",
    ),
    by_hand=True,
)


EXERCISES = [COUNT_REACHABLE, BFS_ORDER, PATH_TO, BFS]
