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
from puzzlekit.course import BrokenRule, Case, Exercise, Function, Mistake, generated
from puzzlekit.draw import Scene
from puzzlekit.reading import plain
from puzzlekit.table import TextView
from puzzlekit.table.pictures import scene_of

from .parents import PathCalls
from .searches import NAMES, require_path_or_none

Roads = dict[str, dict[str, float]]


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

    def cost(self, place: str, child: str) -> float:
        if child not in self.roads.get(place, ()):
            raise Mistake(f"It asked for `cost({place!r}, {child!r})`, but there is no such road.")
        return self.roads[place][child]

    def heuristic(self, place: str) -> float:
        return self.h[place] if self.h else 0

    def cost_of(self, path: list[str]) -> float:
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
                for less in (cost // 2, cost - 1) if cost > 1 else ():
                    yield replace(self, roads=self.roads | {place: near | {child: less}})

    def __str__(self) -> str:
        roads = [f"{a} to {b} {cost}" for a, near in self.roads.items() for b, cost in near.items()]
        about = f"goals: {', '.join(self.goals) or 'none'}" + (f"; h = {self.h}" if self.h else "")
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


def _random_map(random: Random, size: int) -> Map:
    """Some have costs below 1, and some have costs in thousands."""
    goals = {random.choice(NAMES[size // 2 : size]) for _ in range(random.choice([1, 1, 2]))}
    unit = random.choice([1, 1, 1, 1, 0.25, 1000]) if size > 4 else 1
    roads = _random_roads(random, size)
    scaled = {a: {b: cost * unit for b, cost in near.items()} for a, near in roads.items()}
    return Map(scaled, tuple(sorted(goals)))


# The second way to G is so much cheaper that even a search with a slip in its sums would take it.
SHORT_CUT = Map({"S": {"G": 50, "A": 1}, "A": {"G": 1}, "G": {}}, ("G",))


def _maps() -> Iterator[Map]:
    yield Map({"S": {"G": 3}, "G": {}}, ("G",))
    yield SHORT_CUT
    yield Map({"S": {"G": 3, "A": 1}, "A": {"G": 1}, "G": {}}, ("G",))
    yield Map({"S": {"A": 1}, "A": {"S": 1}}, ("S",))
    yield from generated(_random_map, (2, 3, 4, 5, 6, 8, 10, 14, 20), each=100)
    # One long road, whose names have more than one letter.
    towns = ["S", *(f"T{number}" for number in range(1, 20))]
    roads: Roads = {a: {b: 100} for a, b in pairwise(towns)}
    yield Map(roads | {towns[-1]: {}}, (towns[-1],))


def _judge_cheapest(function: Function, case: Case) -> PathCalls:
    map_ = case.board
    calls = PathCalls("S", map_.neighbours, map_.is_goal, most=5000)
    asked = []

    def cost(place: str, child: str) -> Any:
        asked.append((place, child))
        return map_.cost(place, child)

    path = calls.path_from(function, *case.arguments[3:-1], cost)
    require_path_or_none(path, case, calls)
    if path and map_.cost_of(path) > map_.cost_of(case.expected):
        costs = f"{map_.cost_of(path):g}, and the cheapest costs {map_.cost_of(case.expected):g}"
        # One that asks again about the dear road, in place of the cheap one, has another fault.
        asked_rightly = ("A", "G") in asked or asked.count(("S", "G")) <= 1
        is_clear = map_.roads == SHORT_CUT.roads and asked_rightly
        diagnosis = calls.kept_first_path(path, map_.cost) if is_clear else ""
        raise Mistake(f"This path costs {costs}.", case.expected, diagnosis=diagnosis)
    return calls


def judge_uniform_cost(function: Function, case: Case) -> None:
    _judge_cheapest(function, case)


def _watch_on_the_map(function: Function, case: Case) -> Any:
    from puzzlekit import watch

    estimate = {"heuristic": graphs.h} if case.board.h else {}
    return watch(function, case.board.start(), cost=graphs.cost, **estimate)


UNIFORM_COST = Exercise(
    "uniform_cost",
    uniform_cost,
    lambda: map(_search_case, _maps()),
    hints=(
        "Start from `cheapest_cost`. It must also remember how it reached each state.",
        "Either keep a dict of parents, as in lesson 02, or put the whole path in the frontier.",
        "Wherever you set `lowest[child]`, also set `parents[child] = state`. When a goal leaves "
        "the frontier, follow the parents back to the start, and reverse the list.",
    ),
    tried="graphs with costs",
    judge=judge_uniform_cost,
    off_limits=("astar", "best_first", "ida_star"),
    shrink=lambda case: map(_search_case, case.board.smaller()),
    watch=_watch_on_the_map,
)


# astar_with_costs


def astar_with_costs(
    start: Any, neighbours: Function, is_goal: Function, heuristic: Function, cost: Function
) -> Any:
    from heapq import heappop, heappush

    frontier = [(heuristic(start), 0, [start])]  # f, g and the path
    lowest = {start: 0}
    while frontier:
        _, g, path = heappop(frontier)
        if is_goal(path[-1]):
            return path
        for child in neighbours(path[-1]):
            child_g = g + cost(path[-1], child)
            if child not in lowest or child_g < lowest[child]:  # even if it has been expanded
                lowest[child] = child_g
                heappush(frontier, (child_g + heuristic(child), child_g, [*path, child]))
    return None


USE_THE_HEURISTIC = "Expand no state whose f = g + h is more than the cost of a cheapest path."


def _guided_case(map_: Map) -> Case:
    """Any h that is too high for this map is lowered, so that h is admissible."""
    h = {}
    for place in map_.roads:
        rest = map_.cheapest(place)
        h[place] = min(map_.heuristic(place), map_.cost_of(rest) if rest else math.inf)
    map_ = replace(map_, h=h)
    arguments = "S", map_.neighbours, map_.is_goal, map_.heuristic, map_.cost
    return Case(arguments, map_.cheapest(), map_, str(map_))


def guided_cases() -> Iterator[Case]:
    """An h that is exact at some places and 0 at others is seldom consistent."""
    random = Random(0)
    for map_ in _maps():
        high = sum(cost for near in map_.roads.values() for cost in near.values())
        h = {place: random.choice([0, 2, high, high]) for place in map_.roads}
        yield _guided_case(replace(map_, h=h))
    yield _guided_case(replace(TRAP, h=misleading_h()))


def judge_astar(function: Function, case: Case) -> None:
    map_, expanded = case.board, _judge_cheapest(function, case).expanded
    for step, place in enumerate(expanded if case.expected else ()):
        way, best = replace(map_, goals=(place,)).cheapest(), map_.cost_of(case.expected)
        f = map_.cost_of(way or []) + map_.heuristic(place)
        if f > best:
            seen = f"It expanded {place}, whose f is at least {f:g}"
            raise BrokenRule(f"{seen}. The cheapest path costs {best:g}.", step=step)


ASTAR_WITH_COSTS = Exercise(
    "astar_with_costs",
    astar_with_costs,
    guided_cases,
    hints=(
        "Your `uniform_cost` already reopens a state. What is different about the priority of A*?",
        "Keep the lowest g of each state, and no closed set. The priority is g + h, but it is g "
        "alone that you compare, and add the next step cost to.",
        "Put `(f, g, path)` in the heap. For each child, `child_g = g + cost(state, child)`. If "
        "the child is new, or `child_g < lowest[child]`, store it, and push "
        "`(child_g + heuristic(child), child_g, path + [child])`.",
    ),
    tried="graphs with costs, whose heuristics are admissible but not always consistent",
    judge=judge_astar,
    off_limits=("astar", "uniform_cost", "best_first", "ida_star"),
    shrink=lambda case: map(_guided_case, case.board.smaller()),
    rules=(USE_THE_HEURISTIC,),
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
    frontier, closed = [(h["S"], 0.0, ["S"])], set()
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
    if isinstance(h, dict):
        h = {plain(str(name)).upper(): value for name, value in h.items()}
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

EXERCISES = [UNIFORM_COST_ORDER, UNIFORM_COST, ASTAR_WITH_COSTS, IS_CONSISTENT, MISLEADING_H]
