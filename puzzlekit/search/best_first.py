"""Best-first search: always expand the state n in the frontier with the lowest f(n).

g(n) is the cost of the path to n, and the heuristic h(n) estimates the cost from n to a goal.

    uniform-cost search    f(n) = g(n)
    greedy search          f(n) = h(n)
    A* and IDA*            f(n) = g(n) + h(n)

Of two states with equal f, the one that joined the frontier first leaves first, except that A*
prefers the lower h. `tie_break=` replaces that rule with a function of a state, whose least leaves
first: `tie_break=str` is alphabetical order.

A heuristic is admissible if it never overestimates. The examples go from S to G in this graph:

    S --1-- A --1-- B
    |               |
    +---5-- G --1---+

>>> roads = {"S": {"A": 1, "G": 5}, "A": {"B": 1}, "B": {"G": 1}, "G": {}}
>>> h = {"S": 3, "A": 2, "B": 1, "G": 0}
>>> def cost(state, child):
...     return roads[state][child]
>>> def is_goal(state):
...     return state == "G"
"""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from typing import Any

from puzzlekit.search.problem import (
    Cost,
    GoalTest,
    Heuristic,
    Neighbours,
    Path,
    S,
    at_goal,
    children,
    own_cost,
    path_to,
)

TieBreak = Callable[[S], Any]


def best_first(
    start: S,
    neighbours: Neighbours[S],
    is_goal: GoalTest[S],
    priority: Callable[[S, float], Any],
    cost: Cost[S],
) -> Path[S] | None:
    """Expand the state with the lowest `priority(state, g)` until it is a goal.

    The frontier is a priority queue, kept as a heap. A state that is reached again more cheaply
    is queued again (reopened), so a heuristic need only be admissible, and not consistent.
    """
    ticket = count()  # breaks ties, so that the heap never has to compare two states
    frontier = [(priority(start, 0), next(ticket), 0.0, start)]
    parents: dict[S, S | None] = {start: None}
    cheapest = {start: 0.0}  # the lowest g found for each state
    while frontier:
        _, _, g, state = heappop(frontier)
        if g > cheapest[state]:  # a cheaper way here was found while this one waited
            continue
        if is_goal(state):  # test on the way out: a goal just generated may not be the cheapest
            return path_to(state, parents)
        for child in neighbours(state):
            child_g = g + not_negative(cost(state, child))
            if child not in cheapest or child_g < cheapest[child]:
                parents[child], cheapest[child] = state, child_g
                heappush(frontier, (priority(child, child_g), next(ticket), child_g, child))
    return None


def not_negative(cost: float) -> float:
    """With a negative cost, a state that has been expanded could always be improved on."""
    if cost < 0:
        raise ValueError(f"A move costs {cost}, but costs must not be negative.")
    return cost


def no_heuristic(state: object) -> float:
    """The default `heuristic`: there is none that suits every puzzle."""
    raise TypeError("This search needs an estimate of the distance to the goal: pass heuristic=.")


def uniform_cost(
    start: S,
    neighbours: Neighbours[S] = children,
    is_goal: GoalTest[S] = at_goal,
    cost: Cost[S] = own_cost,
    tie_break: TieBreak[S] | None = None,
) -> Path[S] | None:
    """Uniform-cost search, or Dijkstra's algorithm. It is optimal: no path is cheaper.

    >>> uniform_cost("S", roads.get, is_goal, cost)
    ['S', 'A', 'B', 'G']
    """

    def priority(state: S, g: float) -> Any:
        return (g, tie_break(state)) if tie_break else g

    return best_first(start, neighbours, is_goal, priority, cost)


def greedy(
    start: S,
    neighbours: Neighbours[S] = children,
    is_goal: GoalTest[S] = at_goal,
    heuristic: Heuristic[S] = no_heuristic,
    tie_break: TieBreak[S] | None = None,
) -> Path[S] | None:
    """Greedy best-first search: expand what looks nearest to the goal. Quick, but not optimal.

    It pays no heed to costs, so it keeps the first way that it finds to each state.

    >>> greedy("S", roads.get, is_goal, h.get)
    ['S', 'G']
    """

    def priority(state: S) -> Any:
        return (heuristic(state), tie_break(state)) if tie_break else heuristic(state)

    ticket = count()
    frontier = [(priority(start), next(ticket), start)]
    parents: dict[S, S | None] = {start: None}
    while frontier:
        _, _, state = heappop(frontier)
        if is_goal(state):
            return path_to(state, parents)
        for child in neighbours(state):
            if child not in parents:
                parents[child] = state
                heappush(frontier, (priority(child), next(ticket), child))
    return None


def astar(
    start: S,
    neighbours: Neighbours[S] = children,
    is_goal: GoalTest[S] = at_goal,
    heuristic: Heuristic[S] = no_heuristic,
    cost: Cost[S] = own_cost,
    tie_break: TieBreak[S] | None = None,
) -> Path[S] | None:
    """A* search. It is optimal if the heuristic is admissible.

    >>> astar("S", roads.get, is_goal, h.get, cost)
    ['S', 'A', 'B', 'G']
    """

    def priority(state: S, g: float) -> tuple[float, Any]:
        h = heuristic(state)
        return g + h, tie_break(state) if tie_break else h

    return best_first(start, neighbours, is_goal, priority, cost)


def ida_star(
    start: S,
    neighbours: Neighbours[S] = children,
    is_goal: GoalTest[S] = at_goal,
    heuristic: Heuristic[S] = no_heuristic,
    cost: Cost[S] = own_cost,
) -> Path[S] | None:
    """Iterative-deepening A*: depth-first search under a rising bound on f.

    It is optimal if the heuristic is admissible, as A* is, but it needs almost no memory.

    >>> ida_star("S", roads.get, is_goal, h.get, cost)
    ['S', 'A', 'B', 'G']
    """
    bound = heuristic(start)
    while bound < math.inf:
        frontier = [(0.0, [start])]  # a stack of paths, each with its cost
        next_bound = math.inf
        while frontier:
            g, path = frontier.pop()
            state = path[-1]
            f = g + heuristic(state)
            if f > bound:
                next_bound = min(next_bound, f)  # the least that lets the search go further
                continue
            if is_goal(state):
                return path
            for child in reversed(list(neighbours(state))):
                if child not in path:
                    frontier.append((g + not_negative(cost(state, child)), [*path, child]))
        bound = next_bound
    return None
