"""Figures for a projector. Each function takes `ax=` and returns the axes."""

from puzzlekit.plots.charts import bars, compare, lines, state_counts
from puzzlekit.plots.growth import frontier, seen
from puzzlekit.plots.network import graph
from puzzlekit.plots.style import axes

__all__ = ["axes", "bars", "compare", "frontier", "graph", "lines", "seen", "state_counts"]
