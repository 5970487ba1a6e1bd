"""Klotski, or Hakoiri Musume: slide the pieces until the daughter can leave by the door."""

from puzzlekit.klotski.collection import classic, layouts
from puzzlekit.klotski.solver import solve
from puzzlekit.klotski.text import parse

__all__ = ["classic", "layouts", "parse", "solve"]
