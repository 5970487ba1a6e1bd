"""The exercises of lesson 19."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from random import Random
from typing import Any

from puzzlekit.course import Case, Exercise, Function, Mistake, generated, require_kind

from .searches import Calls, Graph, brief, graph_of, random_graph

WHERE_CLIMBS_STOP = Exercise(
    "where_climbs_stop",
    lambda: ["B", "B", "G", "K"],
    [Case(())],
    hints=(
        "Look at both neighbours, and move to the higher one if it is higher than where you are.",
        "Only the next step counts. A climb does not know which peak is the highest.",
        "From D, the neighbours have the values 4 and 3, so the climb goes to C first.",
    ),
    by_hand=True,
)


# hill_climb


def hill_climb(start: Any, neighbours: Function, value: Function) -> Any:
    state = start
    while True:
        best = max(neighbours(state), key=value, default=state)
        if value(best) <= value(state):
            return state
        state = best


def _climb_case(graph: Graph, values: dict[str, int]) -> Case:
    lines = [f"{a} ({values[a]}): {' '.join(near) or 'none'}" for a, near in graph.edges.items()]
    about = "\n".join([f"from {graph.start}. Each state, its value and its neighbours:", *lines])
    return Case((graph.start, graph.neighbours, values.__getitem__), None, about=about)


def _random_climb_case(random: Random, size: int) -> Case:
    """With plateaus, ties and values below 0. The values tend to rise away from the start."""
    graph = replace(random_graph(random, size), goals=())
    low, spread = random.choice([-30, -3, 0, 5]), random.choice([2, 4, 9])
    values = {
        place: low + at // 2 + random.randrange(spread) for at, place in enumerate(graph.edges)
    }
    return _climb_case(graph, values)


def _slope_case(steps: int, lowest: float, rise: float) -> Case:
    def beside(state: int) -> list[int]:
        return [near for near in (state - 1, state + 1) if 0 <= near <= steps]

    about = f"from 0, in a row of states 0 to {steps}. Values begin at {lowest}, and rise by {rise}"
    return Case((0, beside, lambda state: lowest + rise * state), about=about)


def climb_cases() -> Iterator[Case]:
    yield from generated(_random_climb_case, (1, 2, 3, 4, 6, 9, 14, 20), each=60)
    yield from (_slope_case(12, 0, 1), _slope_case(30, -5000, 0.001), _slope_case(300, 0, 100))
    about = "from 0, which has the neighbours 1 to 60. The value of each state is its number"
    yield Case((0, lambda state: [0] if state else list(range(1, 61)), float), about=about)


def shrink_climb(case: Case) -> Iterator[Case]:
    graph, value = graph_of(case), case.arguments[2]
    for smaller in graph.smaller() if graph else ():
        yield _climb_case(smaller, {place: value(place) for place in smaller.edges})


def _stops(state: Any, neighbours: Function, value: Function) -> set[Any]:
    """Every state at which steepest ascent can stop, however it breaks ties."""
    best = max(map(value, neighbours(state)), default=-math.inf)
    if best <= value(state):
        return {state}
    steepest = [child for child in neighbours(state) if value(child) == best]
    return {stop for child in steepest for stop in _stops(child, neighbours, value)}


def judge_climb(function: Function, case: Case) -> None:
    start, neighbours, value = case.arguments
    stops = _stops(start, neighbours, value)
    expected = " or ".join(map(str, sorted(stops)))
    end = function(start, Calls(start, neighbours, most=3000).neighbours, value)
    graph = graph_of(case)
    if not isinstance(end, type(start)) or (graph and end not in graph.edges):
        raise Mistake(f"Return the state where the climb stops. {brief(end)} is not a state.")
    better = [child for child in neighbours(end) if value(child) > value(end)]
    if better:
        raise Mistake(f"It stops at {end}, but the neighbour {better[0]} is better.", expected)
    if end not in stops:
        raise Mistake(f"Steepest ascent from {start} does not stop at {end}.", expected)


HILL_CLIMB = Exercise(
    "hill_climb",
    hill_climb,
    climb_cases,
    hints=(
        "`max(states, key=value)` gives the state with the highest value.",
        "Stop if the best neighbour is not better. If you moved to an equal one, you could go to "
        "and fro for ever.",
        "In a loop, set `best = max(neighbours(state), key=value, default=state)`. Return `state` "
        "if `value(best) <= value(state)`. Otherwise go on from `best`.",
    ),
    tried="landscapes",
    judge=judge_climb,
    shrink=shrink_climb,
)


# acceptance


def acceptance(old_value: float, new_value: float, temperature: float) -> float:
    from math import exp

    if new_value >= old_value:
        return 1
    return exp((new_value - old_value) / temperature)


def with_the_wrong_sign(old_value: float, new_value: float, temperature: float) -> float:
    from math import exp

    return exp((old_value - new_value) / temperature)


def judge_acceptance(function: Function, case: Case) -> None:
    answer, expected = function(*case.arguments), acceptance(*case.arguments)
    require_kind(answer, round(expected, 4))
    if isinstance(answer, bool) and answer != expected:
        raise Mistake("Return the probability, and not True or False.", round(expected, 4))
    if not 0 <= answer <= 1:
        raise Mistake("A probability is from 0 to 1.", round(expected, 4))
    if not math.isclose(answer, expected, rel_tol=1e-6, abs_tol=1e-9):
        raise Mistake("That is not the probability of accepting this move.", round(expected, 4))


def acceptance_cases() -> Iterator[Case]:
    for temperature, old, change in product((2, 1, 0.25, 10), (5, 0, -3), (-2, 1, 0, -1, -0.5, 6)):
        yield Case((old, old + change, temperature))
    for new in -3, -4, -9:  # the lesson's last step is this cold
        yield Case((-4, new, 0.0002))


ACCEPTANCE = Exercise(
    "acceptance",
    acceptance,
    acceptance_cases,
    hints=(
        "Try it on the example. Is the result below 1?",
        "Δ is the new value minus the old. A move that is not worse needs no formula, and "
        "when it is cold, the formula gives a number too large for Python.",
        "Return 1 if `new_value >= old_value`. Otherwise return "
        "`exp((new_value - old_value) / temperature)`.",
    ),
    tried="moves",
    judge=judge_acceptance,
    starter=with_the_wrong_sign,
)

EXERCISES = [WHERE_CLIMBS_STOP, HILL_CLIMB, ACCEPTANCE]
