"""What the exercises on search share: small random graphs, and judges of paths and keys."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from random import Random
from typing import Any

from puzzlekit import graphs, search
from puzzlekit.course import Case, Function, Mistake, Remark, TooMuchWork
from puzzlekit.draw import Scene
from puzzlekit.table import TextView
from puzzlekit.table.pictures import scene_of
from puzzlekit.wording import counted, kind_of, shortened

NAMES = "SABCDEFGHIJKLMNOPQRTUVWXYZ"
SECONDS_FOR_A_LARGE_CASE = 2


def distances(starts: Iterable[Any], neighbours: Function) -> dict[Any, int]:
    """The fewest moves from any of the starts, for each state that can be reached."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for state in queue:
        for child in neighbours(state):
            if child not in found:
                found[child] = found[state] + 1
                queue.append(child)
    return found


class GraphView(TextView):
    def scene(self, graph: "Graph") -> Scene:
        return scene_of(graph.place(graph.start))


@dataclass(frozen=True)
class Graph:
    """Nodes named by letters. Every edge goes both ways, and costs one move."""

    edges: dict[str, list[str]]  # each node's neighbours, in the order in which they are given
    start: str
    goals: tuple[str, ...]
    h_values: dict[str, int] = field(default_factory=dict)  # consistent, if there are any
    heading: str = ""  # the task in words, if it is not to go from the start to a goal

    view = GraphView  # so that only a graph that fails is laid out

    def neighbours(self, place: str) -> list[str]:
        return list(self.edges[place])

    def is_goal(self, place: str) -> bool:
        return place in self.goals

    def heuristic(self, place: str) -> int:
        return self.h_values.get(place, 0)

    def shortest(self) -> list[str] | None:
        return search.bfs(self.start, self.neighbours, self.is_goal)

    def __str__(self) -> str:
        goals = " or ".join(self.goals) or "a goal, and there is none"
        lines = [
            self.heading or f"from {self.start} to {goals}",
            "each node's neighbours, in order:",
        ]
        for place, near in self.edges.items():
            h = f"  (h = {self.h_values[place]})" if self.h_values else ""
            lines.append(f"{place}: {' '.join(near) or 'no neighbours'}{h}")
        return "\n".join(lines)

    def place(self, name: str) -> Any:
        """A place as a state of `puzzlekit.graphs`, which can be drawn and watched."""
        return graphs.parse(self.edges, name, list(self.goals), self.h_values or None)

    def with_heuristic(self, wanted: dict[str, int]) -> "Graph":
        """Lower h until it is 0 at goals, and differs by at most 1 along an edge."""
        h_values = {place: 0 if place in self.goals else wanted[place] for place in self.edges}
        pending = list(self.edges)
        for place in pending:
            for near in self.edges[place]:
                if h_values[near] > h_values[place] + 1:
                    h_values[near] = h_values[place] + 1
                    pending.append(near)
        return replace(self, h_values=h_values)

    def smaller(self) -> Iterator["Graph"]:
        """With a place, an edge or a goal fewer, with two places merged, or begun further on."""
        others = [place for place in self.edges if place != self.start]
        found = [self._without(place) for place in others]
        found += [self._without(place, near) for place in others for near in self.edges[place]]
        for one, other in ((a, b) for a in self.edges for b in self.edges[a] if a < b):
            cut = {a: [b for b in near if {a, b} != {one, other}] for a, near in self.edges.items()}
            found.append(replace(self, edges=cut))
        found += [replace(self, goals=tuple(g for g in self.goals if g != x)) for x in self.goals]
        found += [replace(self, start=near)._without(self.start) for near in self.edges[self.start]]
        return (graph.with_heuristic(self.h_values) if self.h_values else graph for graph in found)

    def _without(self, gone: str, heir: str = "") -> "Graph":
        """Leave a place out. Its edges go to `heir`, if there is one."""
        edges = {}
        for place, near in self.edges.items():
            if place != gone:
                joined = near + self.edges[gone] if place == heir else near
                renamed = dict.fromkeys(heir if other == gone else other for other in joined)
                edges[place] = [other for other in renamed if other not in ("", place)]
        return replace(self, edges=edges, goals=tuple(g for g in self.goals if g != gone))


def random_graph(random: Random, size: int, goals: Sequence[int] = (1, 1, 1, 2, 3)) -> Graph:
    """With odd cycles, ties, dead ends, islands and any order of neighbours, as bugs need."""
    places = NAMES[:size]
    edges: dict[str, list[str]] = {place: [] for place in places}
    reach = random.choice([2, 3, 4, size])  # joining only near letters makes long paths
    wanted = [n for n in range(1, size) if random.random() < 0.96]
    wanted += [random.randrange(1, size) for _ in range(random.randrange(size * 2 // 3 + 1))]
    for number in wanted:
        one, other = places[number], places[random.randrange(max(0, number - reach), number)]
        if other not in edges[one]:
            edges[one].append(other)
            edges[other].append(one)
    for near in edges.values():
        random.shuffle(near)
    chosen = {random.choice(places[size // 2 :]) for _ in range(random.choice(goals))}
    return Graph(edges, "S", tuple(sorted(chosen)))


@dataclass(frozen=True)
class Corridors:
    """A large case that is cheap to search: corridors of numbered rooms, which meet in one hall.

    The hall is the start. The goal is the last room, at the far end of the last corridor.
    """

    count: int
    length: int

    @property
    def rooms(self) -> range:
        return range(self.count, self.count * (self.length + 1) + 1)

    def neighbours(self, room: int) -> list[int]:
        hall = self.rooms[0]
        if room == hall:
            return list(self.rooms[1 : self.count + 1])
        return [
            near for near in (max(room - self.count, hall), room + self.count) if near in self.rooms
        ]

    def is_goal(self, room: int) -> bool:
        return room == self.rooms[-1]

    def case(self, *others: Any) -> Case:
        """`others` are a search's arguments after the goal test."""
        about = f"a graph with {len(self.rooms):,} states, and a goal {self.length} moves away"
        arguments = self.rooms[0], self.neighbours, self.is_goal, *others
        return Case(arguments, list(self.rooms[:: self.count]), about=about)


def graph_of(case: Case) -> Graph | None:
    """The graph whose `neighbours` is among a case's arguments. None if the case is a board."""
    owners = (getattr(argument, "__self__", None) for argument in case.arguments)
    return next((owner for owner in owners if isinstance(owner, Graph)), None)


def shrinker(case_of: Callable[[Graph], Case | None]) -> Callable[[Case], Iterator[Case]]:
    """An exercise's `shrink`, given how it makes a case (or None) from a graph."""

    def shrink(case: Case) -> Iterator[Case]:
        graph = graph_of(case)
        return filter(None, map(case_of, graph.smaller() if graph else ()))

    return shrink


def watch_search(function: Function, case: Case, **options: Any) -> Any:
    """An exercise's `watch`, for a case that begins (start, neighbours, is_goal)."""
    from puzzlekit import watch

    if graph := graph_of(case):
        estimate = {"heuristic": graphs.h} if "heuristic" in options else {}

        def neighbours(place: Any) -> list[Any]:  # in the case's own order, or the steps may differ
            return [place.after(name) for name in graph.neighbours(place.name)]

        return watch(function, graph.place(graph.start), neighbours, **options | estimate)
    return watch(function, *case.arguments[:3], **options)


def brief(state: Any) -> str:
    return state if isinstance(state, str) else shortened(repr(state), 60)


class Calls:
    """The `neighbours` and `is_goal` that a judge hands over. They record what they are asked."""

    def __init__(
        self, start: Any, neighbours: Function, is_goal: Function | None = None, *, most: int
    ) -> None:
        self.start, self._neighbours, self._is_goal, self.most = start, neighbours, is_goal, most
        self.expanded: list[Any] = []
        self.tested: dict[Any, bool] = {}
        self.is_large = isinstance(getattr(neighbours, "__self__", None), Corridors)
        self._began = time.process_time()

    def neighbours(self, state: Any) -> list[Any]:
        self._require_state(state, "neighbours")
        if self.is_large:
            self._end_if_slow()
        elif len(self.expanded) >= self.most:
            raise self._too_much_work()
        self.expanded.append(state)
        return list(self._neighbours(state))

    def is_goal(self, state: Any) -> bool:
        assert self._is_goal
        self._require_state(state, "is_goal")
        self.tested[state] = self._is_goal(state)
        return self.tested[state]

    def first_repeat(self) -> int | None:
        """The step at which some state was first expanded again."""
        seen = set()
        for step, state in enumerate(self.expanded):
            if state in seen:
                return step
            seen.add(state)
        return None

    def before_none(self) -> str:
        """What the calls show of a search that missed a path. Each sentence is a fact."""
        if goals := [state for state, is_goal in self.tested.items() if is_goal]:
            return f"It had reached a goal: `is_goal` said True for {brief(goals[0])}."
        if not self.tested:
            return "It never called `is_goal`."
        if len(set(self.expanded)) > 1 and set(self.tested) == {self.start}:
            return "It never asked `is_goal` about any state but the start."
        if self._is_goal and self._is_goal(self.start):
            return "The start is a goal, and it never asked `is_goal` about the start."
        if not self.expanded:
            return "It never called `neighbours`."
        if set(self.expanded) == {self.start}:
            # With a goal one move away, a right search also expands only the start.
            if self._is_goal and (near := [*filter(self._is_goal, self._neighbours(self.start))]):
                return f"It never asked `is_goal` about {brief(near[0])}, a neighbour of the start."
            return "It never asked for the neighbours of any state but the start."
        return ""

    def _require_state(self, value: Any, name: str) -> None:
        if not isinstance(value, type(self.start)):
            raise Mistake(
                f"`{name}` takes one state, but was given {brief(value)}, "
                f"which is of type {type(value).__name__}."
            )

    def _end_if_slow(self) -> None:
        """A large case is there to find a search that gives up early. A slow one is not wrong."""
        if time.process_time() - self._began > SECONDS_FOR_A_LARGE_CASE:
            raise Remark(
                "It will be slow on a large puzzle: the check's largest search was stopped after "
                f"{len(self.expanded):,} expansions in {SECONDS_FOR_A_LARGE_CASE} seconds."
            )

    def _too_much_work(self) -> TooMuchWork:
        times = Counter(self.expanded)
        ((state, most),) = times.most_common(1)
        again = f", and {most:,} times for {brief(state)}" if most > 2 else ""
        return TooMuchWork(
            f"On this case it was stopped after {len(self.expanded):,} calls of `neighbours`, far "
            f"more than are needed. It had asked about {counted(len(times), 'state')}{again}.",
            step=self.first_repeat(),
        )


def require_path(
    path: Any, start: Any, neighbours: Function, is_goal: Function, expected: Any = ...
) -> None:
    """Raise a Mistake unless `path` is a list of states that goes from the start to a goal."""
    _require_list_of_states(path, start, expected)
    if path[0] != start and path[-1] == start:
        raise Mistake("The path ends with the start. It should begin with it.", expected)
    if path[0] != start:
        raise Mistake("The path does not begin with the start.", expected)
    for state, child in pairwise(path):
        if child not in neighbours(state):
            jump = f"from {brief(state)} to {brief(child)}"
            raise Mistake(f"The path goes {jump}, which is not one move.", expected)
    if not is_goal(path[-1]):
        raise Mistake(f"The path ends at {brief(path[-1])}, which is not a goal.", expected)


def _require_list_of_states(path: Any, start: Any, expected: Any) -> None:
    if isinstance(path, str) or not isinstance(path, Sequence):
        raise Mistake(f"Return a list of states, not {kind_of(path)}.", expected)
    if not path:
        raise Mistake("The list is empty. A path holds at least the start.", expected)
    strays = [item for item in path if not isinstance(item, type(start))]
    if strays and hasattr(start, "moves") and strays[0] in start.moves():
        raise Mistake("These are moves. The list should hold states.", expected)
    if strays:
        raise Mistake(
            f"The list should hold states, and nothing else. It holds {brief(strays[0])}, "
            f"which is of type {type(strays[0]).__name__}.",
            expected,
        )


def require_path_or_none(path: Any, case: Case, calls: Calls, where: str = "") -> None:
    """For a case that begins (start, neighbours, is_goal), and expects a path or None."""
    if case.expected is None:
        if path is not None and not (isinstance(path, list | tuple) and path):
            raise Mistake(f"There is no path{where}, so the answer is None.", None)
    elif path is None:
        seen = f"There is a path{where}, but None came back. {calls.before_none()}"
        raise Mistake(seen.strip(), case.expected)
    if path is not None:
        start, neighbours, is_goal = case.arguments[:3]
        require_path(path, start, neighbours, is_goal, case.expected)


def too_long(path: Sequence[Any], case: Case, calls: Calls) -> Mistake:
    """The Mistake for a path that is legal and not shortest. It shows the first detour."""
    start, neighbours, _ = case.arguments[:3]
    seen = f"This path takes {counted(len(path) - 1, 'move')}, and the shortest takes "
    seen += f"{len(case.expected) - 1}."
    if len(case.expected) == 1:
        return Mistake(f"{seen} The start is already a goal.", case.expected)
    for moves, layer in enumerate(search.layers(start, neighbours)):
        if moves >= len(case.expected):
            break
        near = set(layer)
        for late in (at for at in range(moves + 1, len(path)) if path[at] in near):
            state, parent = path[late], path[late - 1]
            step = calls.expanded.index(parent) if parent in calls.expanded else None
            detour = f"It comes to {brief(state)} from {brief(parent)}, on move {late}"
            better = f"though {brief(state)} is only {counted(moves, 'move')} from the start"
            return Mistake(f"{seen} {detour}, {better}.", case.expected, step=step)
    return Mistake(f"{seen} Another goal is nearer.", case.expected)


def judge_keys(key: Function, case: Case) -> None:
    """For a case of two states. It expects None if they share a key, or else how they differ."""
    first, second = keys = [key(state) for state in case.arguments]
    if any(one is None for one in keys):
        raise Mistake("Your function returned None.")
    try:
        hash((first, second))
    except TypeError:
        raise Mistake(
            "A key goes into a set, so it cannot be or hold a list, a set or a dict. "
            "Use tuples, strings and frozensets."
        ) from None
    if case.expected is None and first != second:
        raise Mistake("These two count as the same, but they get different keys.")
    if case.expected is not None and first == second:
        raise Mistake(f"These two get the same key, but {case.expected}.")
