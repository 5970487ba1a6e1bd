"""Textbook search algorithms, and `run`, which measures any of them. Knows no game."""

from puzzlekit.search.best_first import uniform_cost
from puzzlekit.search.blind import bfs, dfs, layers
from puzzlekit.search.budget import Budget, OutOfBudget
from puzzlekit.search.measure import run
from puzzlekit.search.nouns import children
from puzzlekit.search.result import Result

__all__ = [
    "Budget",
    "OutOfBudget",
    "Result",
    "bfs",
    "children",
    "dfs",
    "layers",
    "run",
    "uniform_cost",
]
