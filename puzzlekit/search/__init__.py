"""Textbook search algorithms, and `run`, which measures any of them. Knows no game.

The algorithms hold no counters or limits, so that they read as they do in a book. The names
offered here are the same functions, each wrapped so that it cannot take the kernel's last memory.
"""

import functools
import inspect
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from puzzlekit.limits import Budget, OutOfBudget, is_supervised, memory
from puzzlekit.search import best_first, uninformed
from puzzlekit.search.audit import audit
from puzzlekit.search.measure import run
from puzzlekit.search.problem import children
from puzzlekit.search.result import Result
from puzzlekit.search.two_players import alphabeta, expectimax, mcts, minimax

__all__ = [
    "Budget",
    "OutOfBudget",
    "Result",
    "alphabeta",
    "astar",
    "audit",
    "bfs",
    "bidirectional",
    "children",
    "dfs",
    "expectimax",
    "greedy",
    "ida_star",
    "iterative_deepening",
    "layers",
    "mcts",
    "minimax",
    "run",
    "uniform_cost",
]

F = TypeVar("F", bound=Callable[..., Any])


def _within_memory(algorithm: F) -> F:
    """The algorithm, which now raises OutOfBudget when it has taken too much memory."""

    @functools.wraps(algorithm)
    def limited(start: Any, neighbours: Any = children, *others: Any, **options: Any) -> Any:
        if is_supervised():  # by `run`, `watch` or `check`, which mind the memory themselves
            return algorithm(start, neighbours, *others, **options)
        budget = Budget(seconds=math.inf)

        def counted_neighbours(state: Any) -> Any:
            budget.spend()
            return neighbours(state)

        with _releasing_memory():
            answer = algorithm(start, counted_neighbours, *others, **options)
        return _each_of(answer) if inspect.isgenerator(answer) else answer

    limited.__module__ = __name__  # so that a process pool can find it by name
    return cast(F, limited)


def _each_of(generator: Iterator[Any]) -> Iterator[Any]:
    with _releasing_memory():
        yield from generator


@contextmanager
def _releasing_memory() -> Iterator[None]:
    """A notebook keeps its last error, and the error would keep the whole frontier."""
    try:
        yield
    except (OutOfBudget, KeyboardInterrupt) as stop:
        memory.release(stop)
        raise


bfs = _within_memory(uninformed.bfs)
dfs = _within_memory(uninformed.dfs)
iterative_deepening = _within_memory(uninformed.iterative_deepening)
bidirectional = _within_memory(uninformed.bidirectional)
layers = _within_memory(uninformed.layers)
uniform_cost = _within_memory(best_first.uniform_cost)
greedy = _within_memory(best_first.greedy)
astar = _within_memory(best_first.astar)
ida_star = _within_memory(best_first.ida_star)
