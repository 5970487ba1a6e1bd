"""The exercises of lesson 17, on small graphs whose roads have costs and go one way."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import pairwise
from numbers import Real
from random import Random
from typing import Any

from puzzlekit import graphs, search
from puzzlekit.course import Case, Exercise, Function, Mistake, generated
from puzzlekit.draw import Scene
from puzzlekit.table import TextView
from puzzlekit.table.pictures import scene_of

from .searches import NAMES, Calls, require_path_or_none

Roads = dict[str, dict[str, int]]


class MapView(TextView):
    def scene(self, roads: "Map") -> Scene:
        return scene_of(roads.start())


@dataclass(frozen=True)
class Map:
    """A search on it starts at S."""

    roads: Roads
    goals: tuple[str, ...] = ()
    h: dict[str, float] | None = None

    view = MapView  # so that only a map that fails is laid out

    def neighbours(self, place: str) -> list[str]:
        return list(self.roads[place])

    def is_goal(self, place: str) -> bool:
        return place in self.goals

    def cost(self, place: str, child: str) -> int:
        if child not in self.roads.get(place, ()):
            raise Mistake(f"It asked for `cost({place!r}, {child!r})`, but there is no such road.")
        return self.roads[place][child]

    def cost_of(self, path: list[str]) -> int:
        return sum(self.cost(*step) for step in pairwise(path))

    def cheapest(self, start: str = "S") -> list[str] | None:
        return search.uniform_cost(start, self.neighbours, self.is_goal, self.cost)

    def start(self) -> Any:
        return graphs.parse(self.roads, "S", list(self.goals), self.h, directed=True)

    def smaller(self) -> Iterator["Map"]:
        """With a place or a road fewer, or with a road that costs less."""
        for gone in list(self.roads)[1:]:
            kept = {a: _without(near, gone) for a, near in _without(self.roads, gone).items()}
            goals = tuple(goal for goal in self.goals if goal != gone)
            yield Map(kept, goals, self.h and _without(self.h, gone))
        for place, near in self.roads.items():
            for child, cost in near.items():
                yield replace(self, roads=self.roads | {place: _without(near, child)})
                if cost > 1:
                    yield replace(self, roads=self.roads | {place: near | {child: cost - 1}})

    def __str__(self) -> str:
        roads = [f"{a} to {b} {cost}" for a, near in self.roads.items() for b, cost in near.items()]
        about = f"h = {self.h}" if self.h else f"goals: {', '.join(self.goals) or 'none'}"
        return f"roads: {', '.join(roads) or 'none'}; {about}"


def _without(values: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name != key}


def _random_roads(random: Random, size: int) -> Roads:
    """With ties, free roads, and some that cost more than a long way round."""
    places = NAMES[:size]
    roads: Roads = {place: {} for place in places}
    for _ in range(random.randint(size - 1, 3 * size)):
        one, other = random.sample(places, 2)
        roads[one][other] = random.choice([0, 1, 1, 2, 3, 4, 7, 12])
    return roads


def uniform_cost_order() -> list[str]:
    return ["S", "B", "C", "A", "D", "E"]


UNIFORM_COST_ORDER = Exercise(
    "uniform_cost_order",
    uniform_cost_order,
    [Case((), about="your trace")],
    hints=(
        "Write down the frontier after each step, with the path cost g beside every node.",
        "g is the cost of the whole path from S. When you find a cheaper path, lower the node's g.",
        "After S the frontier is B (2), C (4) and A (7). Expanding B lowers A to 5, and adds D.",
    ),
    by_hand=True,
)


# uniform_cost


def uniform_cost(start: Any, neighbours: Function, is_goal: Function, cost: Function) -> Any:
    from heapq import heappop, heappush

    frontier = [(0, [start])]
    lowest = {start: 0}
    while frontier:
        g, path = heappop(frontier)
        if is_goal(path[-1]):
            return path
        for child in neighbours(path[-1]):
            child_g = g + cost(path[-1], child)
            if child not in lowest or child_g < lowest[child]:
                lowest[child] = child_g
                heappush(frontier, (child_g, [*path, child]))
    return None


def _search_case(map_: Map) -> Case:
    return Case(("S", map_.neighbours, map_.is_goal, map_.cost), map_.cheapest(), map_, str(map_))


def _random_search_case(random: Random, size: int) -> Case:
    goals = {random.choice(NAMES[size // 2 : size]) for _ in range(random.choice([1, 1, 2]))}
    return _search_case(Map(_random_roads(random, size), tuple(sorted(goals))))


def search_cases() -> Iterator[Case]:
    yield _search_case(Map({"S": {"G": 3}, "G": {}}, ("G",)))
    yield _search_case(Map({"S": {"G": 5, "A": 1}, "A": {"G": 1}, "G": {}}, ("G",)))
    yield _search_case(Map({"S": {"A": 1}, "A": {"S": 1}}, ("S",)))
    yield from generated(_random_search_case, (2, 3, 4, 5, 6, 8, 10, 14, 20), each=100)


def judge_uniform_cost(function: Function, case: Case) -> None:
    map_ = case.board
    calls = Calls("S", map_.neighbours, map_.is_goal, most=5000)
    path = function("S", calls.neighbours, calls.is_goal, map_.cost)
    require_path_or_none(path, case, calls)
    if path and map_.cost_of(path) > map_.cost_of(case.expected):
        costs = f"{map_.cost_of(path)}, and the cheapest costs {map_.cost_of(case.expected)}"
        raise Mistake(f"This path costs {costs}.", case.expected)


def _keeps_the_first_path(start: Any, near: Function, is_goal: Function, cost: Function) -> Any:
    frontier, seen = [(0, [start])], {start}
    while frontier:
        g, path = heappop(frontier)
        if is_goal(path[-1]):
            return path
        for child in near(path[-1]):
            if child not in seen:
                seen.add(child)
                heappush(frontier, (g + cost(path[-1], child), [*path, child]))
    return None


def _watch_on_the_map(function: Function, case: Case) -> Any:
    from puzzlekit import watch

    return watch(function, case.board.start(), cost=graphs.cost)


UNIFORM_COST = Exercise(
    "uniform_cost",
    uniform_cost,
    search_cases,
    hints=(
        "Start from `cheapest_cost`. It must also remember how it reached each state.",
        "Either keep a dict of parents, as in lesson 02, or put the whole path in the frontier.",
        "Wherever you set `lowest[child]`, also set `parents[child] = state`. When a goal leaves "
        "the frontier, follow the parents back to the start, and reverse the list.",
    ),
    tried="graphs with costs",
    judge=judge_uniform_cost,
    mistakes={
        "It keeps the first path that it finds to each state, even if a cheaper one comes later.": (
            _keeps_the_first_path
        ),
    },
    off_limits=("astar", "best_first", "ida_star"),
    shrink=lambda case: map(_search_case, case.board.smaller()),
    watch=_watch_on_the_map,
)


# is_consistent


def is_consistent(roads: Roads, h: dict[str, float]) -> bool:
    for state in roads:
        for child, cost in roads[state].items():
            if h[state] > cost + h[child]:
                return False
    return True


def tests_the_wrong_way(roads: Roads, h: dict[str, float]) -> bool:
    for state in roads:
        for child, cost in roads[state].items():
            if h[child] > cost + h[state]:
                return False
    return True


def _consistency_case(map_: Map) -> Case:
    """It is shown as a call, since a mistake may depend on a place that has no roads."""
    return Case((map_.roads, map_.h), board=map_)


def _random_consistency_case(random: Random, size: int) -> Case:
    """A consistent h that is tight on many roads. In half the cases, one value is then raised."""
    roads = _random_roads(random, size)
    h: dict[str, float] = {place: random.randrange(12) for place in roads}
    for place in list(roads) * size:
        h[place] = min([h[place], *(cost + h[child] for child, cost in roads[place].items())])
    h[random.choice(list(h))] += random.choice([0, 0, 1, 3])
    return _consistency_case(Map(roads, (), h))


IS_CONSISTENT = Exercise(
    "is_consistent",
    is_consistent,
    lambda: generated(_random_consistency_case, (2, 3, 4, 6, 8), each=60),
    hints=(
        "In the formula, n is the state that the step leaves, and n′ is the one that it reaches.",
        "h may rise by any amount in one step. It is the fall that must be limited.",
        "The formula is broken when `h[state] > cost + h[child]`.",
    ),
    tried="graphs with a heuristic",
    starter=tests_the_wrong_way,
    shrink=lambda case: map(_consistency_case, case.board.smaller()),
    may_change=("roads", "h"),
)


# misleading_h

TRAP = Map(
    {"S": {"A": 2, "B": 1}, "A": {"C": 1}, "B": {"D": 1}, "C": {"G": 4}, "D": {"C": 3}, "G": {}},
    ("G",),
)


def misleading_h() -> dict[str, float]:
    # A looks so far from the goal that C is closed first, by way of B and D.
    return {"S": 0, "A": 5, "B": 0, "C": 0, "D": 0, "G": 0}


def _closed_astar(h: dict[str, float]) -> list[str]:
    """The lesson's function, with the same rule for ties."""
    frontier, closed = [(h["S"], 0, ["S"])], set()
    while True:
        _, g, path = heappop(frontier)
        if TRAP.is_goal(path[-1]):
            return path
        if path[-1] not in closed:
            closed.add(path[-1])
            for child, cost in TRAP.roads[path[-1]].items():
                if child not in closed:
                    heappush(frontier, (g + cost + h[child], g + cost, [*path, child]))


def judge_misleading_h(function: Function, case: Case) -> None:
    h = function()
    if not isinstance(h, dict) or h.keys() != TRAP.roads.keys():
        raise Mistake('Return a dict with the keys "S", "A", "B", "C", "D" and "G".')
    for place, value in h.items():
        if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
            raise Mistake(f"h({place}) must be a number, 0 or more, and it is {value!r}.")
        true_cost = TRAP.cost_of(TRAP.cheapest(place) or [])
        if float(value) > true_cost:
            seen = f"h({place}) is {value}, but the cheapest path from {place} costs {true_cost}"
            raise Mistake(f"{seen}. So h is not admissible.", board=replace(TRAP, h=h))
    path = _closed_astar(h)
    if path == TRAP.cheapest():
        raise Mistake(
            f"This h is admissible. But `closed_astar` still finds the cheapest path, "
            f"{', '.join(path)}.",
            board=replace(TRAP, h=h),
        )


MISLEADING_H = Exercise(
    "misleading_h",
    misleading_h,
    [Case(())],
    hints=(
        "Find the cheapest path first. Which node on it can also be reached by a worse path?",
        "C must be expanded by way of B and D, before A is expanded.",
        "Make h(A) as high as it may be, which is its true cost to G. Keep the others low.",
    ),
    tried="graph: it is admissible, and `closed_astar` misses the cheapest path",
    judge=judge_misleading_h,
)

EXERCISES = [UNIFORM_COST_ORDER, UNIFORM_COST, IS_CONSISTENT, MISLEADING_H]
