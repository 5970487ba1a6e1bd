"""Node-and-edge diagrams, for whatever draws a graph: its own view, `watch` and `plots.graph`."""

from puzzlekit.diagrams.drawing import Diagram, Drawing, Edge, HasDiagram, Look, ShowsTrail
from puzzlekit.diagrams.layout import MAX_TIDY_NODES, tidy_places, tree_places

__all__ = [
    "MAX_TIDY_NODES",
    "Diagram",
    "Drawing",
    "Edge",
    "HasDiagram",
    "Look",
    "ShowsTrail",
    "tidy_places",
    "tree_places",
]
