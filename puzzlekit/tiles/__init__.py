"""The sliding picture puzzle: the 8-puzzle, the 15-puzzle, and any size from 2x2 to 10x10."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from puzzlekit.tiles.heuristics import linear_conflict, manhattan, misplaced, pattern_sum
from puzzlekit.tiles.rules import is_solvable, shuffled, solved
from puzzlekit.tiles.solver import solve
from puzzlekit.tiles.text import parse

if TYPE_CHECKING:
    from puzzlekit.tiles.census import depth_counts
    from puzzlekit.tiles.picture import load_picture

__all__ = [
    "depth_counts",
    "is_solvable",
    "linear_conflict",
    "load_picture",
    "manhattan",
    "misplaced",
    "parse",
    "pattern_sum",
    "shuffled",
    "solve",
    "solved",
]

_HOMES = {"depth_counts": "census", "load_picture": "picture"}  # they need NumPy and Pillow


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"puzzlekit.tiles has no {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
