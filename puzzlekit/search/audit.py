"""Hold a heuristic against the true costs of a puzzle that is small enough to list.

A heuristic h is *admissible* if it never overestimates: h(state) <= the least cost to a goal.
It is *consistent* if it is not above 0 at a goal, and no move lowers it by more than it costs:
h(state) <= cost(state, child) + h(child). Every consistent heuristic is admissible.

    >>> roads = {"S": ["A"], "A": ["G"], "G": []}
    >>> verdict = audit({"S": 2, "A": 0, "G": 0}.get, "S", roads.get, lambda place: place == "G")
    >>> verdict.admissible, verdict.consistent, verdict.state, verdict.child
    (True, False, 'S', 'A')
"""

import html
from dataclasses import dataclass
from heapq import heappop, heappush
from math import inf, isclose
from numbers import Real
from pkgutil import resolve_name
from typing import Any

from puzzlekit.limits import Budget, OutOfBudget, supervise
from puzzlekit.search.numbering import numbered_graph
from puzzlekit.search.problem import (
    Cost,
    GoalTest,
    Heuristic,
    Neighbours,
    at_goal,
    children,
    own_cost,
)
from puzzlekit.wording import brief, counted, written

Edges = list[list[tuple[int, float]]]  # for each state's number, (a child's number, the cost)


@dataclass(frozen=True, repr=False)
class Audit:
    admissible: bool
    consistent: bool
    message: str
    state: Any = None  # of the states that break either, the nearest to a goal
    child: Any = None  # where the move that breaks consistency leads
    show: Any = None

    def __repr__(self) -> str:
        return "\n".join([self.message, *(f"{label}:\n{state}" for label, state in self._drawn())])

    def _repr_html_(self) -> str:
        # Found by name, as a state finds its view, so that search imports no drawing.
        pictures = resolve_name("puzzlekit.table.pictures")
        figures = ""
        for label, state in self._drawn():
            scene = pictures.scene_of(state, self.show)
            image = pictures.image_tag(scene, str(state), min(1, 280 / scene.height))
            figures += f"<div>{label}<br>{image}</div>"
        words = html.escape(self.message).replace("\n", "<br>")
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="font-size:15px"><p>{words}</p>'
            f'<div style="display:flex;flex-wrap:wrap;gap:16px">{figures}</div></div>'
        )

    def _drawn(self) -> list[tuple[str, Any]]:
        labelled = [("The state", self.state), ("After the move", self.child)]
        return [(label, state) for label, state in labelled if state is not None]


def audit(
    heuristic: Heuristic[Any],
    start: Any,
    neighbours: Neighbours[Any] = children,
    is_goal: GoalTest[Any] = at_goal,
    cost: Cost[Any] = own_cost,
    *,
    show: Any = None,
    max_states: int = 250_000,
    seconds: float = 60,
) -> Audit:
    """Try `heuristic` on every state that can be reached from `start`.

    Raises OutOfBudget if there are more than `max_states`, since a sample would prove nothing.
    `show` turns a plain value into a game's state, for drawing.
    """

    def work() -> Audit:
        states, edges = _explore(start, neighbours, cost, max_states)
        goals = [number for number, state in enumerate(states) if is_goal(state)]
        estimates = [_estimate(heuristic, state) for state in states]
        return _judge(states, edges, estimates, _true_costs(edges, goals), show)

    return supervise(work, Budget(seconds)).unwrap()


def _explore(
    start: Any, neighbours: Neighbours[Any], cost: Cost[Any], max_states: int
) -> tuple[list[Any], Edges]:
    if not (graph := numbered_graph(start, neighbours, max_states)):
        raise OutOfBudget(
            f"More than {max_states:,} states can be reached, and an audit must try them all. "
            "Use a smaller puzzle, or raise max_states=."
        )
    states, below = graph
    edges = [
        [(n, cost(state, states[n])) for n in numbers] for state, numbers in zip(states, below)
    ]
    if wrong := [price for moves in edges for _, price in moves if not price >= 0]:
        raise ValueError(f"A move must cost 0 or more, and one costs {wrong[0]}.")
    return states, edges


def _estimate(heuristic: Heuristic[Any], state: Any) -> float:
    estimate = heuristic(state)
    if not isinstance(estimate, Real) or estimate != estimate:  # only nan differs from itself
        found, where = brief(estimate), brief(state)
        raise TypeError(f"A heuristic returns a number, but gave {found} for {where}.")
    return float(estimate)


def _true_costs(edges: Edges, goals: list[int]) -> list[float]:
    """Uniform-cost search (Dijkstra's algorithm) from all the goals, taking moves backwards."""
    parents: Edges = [[] for _ in edges]
    for number, moves in enumerate(edges):
        for child, price in moves:
            parents[child].append((number, price))
    costs, frontier = [inf] * len(edges), [(0.0, goal) for goal in goals]
    while frontier:
        spent, number = heappop(frontier)
        if spent < costs[number]:
            costs[number] = spent
            for parent, price in parents[number]:
                if spent + price < costs[parent]:
                    heappush(frontier, (spent + price, parent))
    return costs


def _judge(
    states: list[Any], edges: Edges, estimates: list[float], truths: list[float], show: Any
) -> Audit:
    nearest_first = sorted(range(len(states)), key=truths.__getitem__)
    tried = f"{counted(len(states), 'state')} that can be reached"
    too_high = [n for n in nearest_first if _exceeds(estimates[n], truths[n])]
    if too_high:
        n = too_high[0]
        message = (
            f"Not admissible, and so not consistent: it overestimates {len(too_high):,} of the "
            f"{tried}.\nAt the one nearest to a goal it gives {written(estimates[n])}, "
            f"and the true cost is {written(truths[n])}."
        )
        return Audit(False, False, message, states[n], None, show)
    for n in nearest_first:
        for child, price in edges[n]:
            if _exceeds(estimates[n], price + estimates[child]):
                message = (
                    f"Admissible on the {tried}, but not consistent.\n"
                    f"It falls from {written(estimates[n])} to {written(estimates[child])} "
                    f"on a move that costs only {written(price)}."
                )
                return Audit(True, False, message, states[n], states[child], show)
    message = f"Admissible and consistent on the {tried}."
    if min(truths) == inf:
        message += " But none of them is a goal, so no estimate could have been too high."
    return Audit(True, True, message)


def _exceeds(estimate: float, bound: float) -> bool:
    """By more than rounding: 0.1 + 0.2 is a little over 0.3."""
    return estimate > bound and not isclose(estimate, bound, abs_tol=1e-12)
