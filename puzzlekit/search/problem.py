"""A search problem, in the words that every algorithm here uses.

A problem has a `start` state, a function `neighbours(state)` that gives the states one move away
(textbooks say successors), and a goal test `is_goal(state)`. Together they define the state
space. A solution is a path: a list of states from the start to a goal.

To expand a state is to ask for its neighbours. The frontier holds the states that have been
reached but not yet expanded, and the algorithms differ mainly in which of them goes next.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeVar

S = TypeVar("S")  # a state: anything that can be a dict key
Path = list[S]  # states, from the start to a goal
Neighbours = Callable[[S], Iterable[S]]
GoalTest = Callable[[S], bool]
Heuristic = Callable[[S], float]  # h(n): an estimate of the cost from a state to a goal
Cost = Callable[[S, S], float]  # the cost of going from a state to one of its neighbours


def children(state: Any) -> list[Any]:
    """The states one move away: the default `neighbours`.

    >>> from puzzlekit import tiles
    >>> [child.cells for child in children(tiles.solved(2, 2))]
    [(1, 0, 3, 2), (1, 2, 0, 3)]
    """
    if not hasattr(state, "moves"):
        raise TypeError(f"This {type(state).__name__} has no moves of its own: pass neighbours=.")
    return [state.after(move) for move in state.moves()]


def at_goal(state: Any) -> bool:
    """The default `is_goal`."""
    if not hasattr(state, "is_goal"):
        raise TypeError(f"This {type(state).__name__} has no goal of its own: pass is_goal=.")
    return state.is_goal()


def own_cost(state: Any, child: Any) -> float:
    """The default `cost`: what the state's `move_cost` says, as on a graph, or else 1 a move."""
    return state.move_cost(child) if has_own_costs(state) else 1


def has_own_costs(state: Any) -> bool:
    return callable(getattr(type(state), "move_cost", None))


def moves_between(path: Sequence[Any]) -> list[Any] | None:
    """The move from each state of a path to the next.

    None for plain values, and for a step that no move of the state's own makes.
    """
    if not hasattr(path[0], "moves"):
        return None
    moves = []
    for state, child in pairwise(path):
        matches = [move for move in state.moves() if state.after(move) == child]
        if not matches:
            return None
        moves.append(matches[0])
    return moves


def path_to(state: S, parents: Mapping[S, Any]) -> Path[S]:
    """Follow the parents back to the start, which is their first key. Then turn the path round.

    >>> path_to("G", {"S": None, "A": "S", "G": "A"})
    ['S', 'A', 'G']
    """
    start = next(iter(parents))  # a parent of None is no sure sign: None may be a state
    path = [state]
    while path[-1] != start:
        path.append(parents[path[-1]])
    return path[::-1]
