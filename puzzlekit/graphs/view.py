"""Draw a graph and walk on it, and draw a game tree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

from puzzlekit.diagrams import (
    Diagram,
    Drawing,
    Edge,
    Look,
    text_width,
    tidy_places,
    tree_places,
)
from puzzlekit.draw import Box, Disc, Line, Point, Scene, Shape, Text
from puzzlekit.draw.palette import GREEN, GREY, INK, ORANGE, SKY, WHITE, mix
from puzzlekit.graphs.rules import Graph, Place, TreeNode, cost
from puzzlekit.search import Budget, Result, run, uniform_cost
from puzzlekit.table import Hint, Pointer, TextView
from puzzlekit.table.view import Rows

MAX_BUTTONS = 24
_VISITED = mix(SKY, WHITE, 0.55)


class GraphView(TextView):
    """The whole graph, with the walk so far. Each neighbour has a button, and may be clicked."""

    welcome = "Click a neighbour to go there. Find the cheapest way to the double ring."
    knows_best = False  # the best walk is the cheapest, which `ending` gives, not the shortest

    def diagram(self, state: Place) -> Diagram:
        return _diagram(state.graph, *_drawn_order(state.graph))

    def scene(self, state: Place) -> Scene:
        drawing, walk = self._drawing(state), self._walk(state)
        looks = dict.fromkeys(walk, Look(_VISITED)) | {state: Look(ORANGE, INK, 2.5)}
        lines = dict.fromkeys(pairwise(walk), (ORANGE, 5))
        shapes = drawing.shapes(looks, _notes(drawing.diagram), lines)
        return Scene(drawing.width, drawing.height, shapes, WHITE)

    def thumbnail(self, state: Place) -> Scene:
        width = max(72, text_width(state.name, 30) + 16)
        return Scene(width, 60, [Text(width / 2, 30, state.name, 30)])

    def describe(self, before: Place, move: Any, after: Place) -> str:
        return f"From {before} to {after} costs {cost(before, after):,g}."

    def status(self, state: Place) -> str:
        return f"At {state}, cost so far {_total(self._walk(state)):,g}"

    def ending(self, state: Place) -> str:
        walk = self._walk(state)
        paid, least = _total(walk), _total(uniform_cost(walk[0], cost=cost) or walk)
        if paid <= least * (1 + 1e-9):
            return f"You reached {state} at a cost of {paid:,g}, and no way is cheaper."
        return f"You reached {state} at a cost of {paid:,g}. The cheapest way costs {least:,g}."

    def pointer(self, state: Place, pointer: Pointer) -> Sequence[str]:
        if pointer.kind != "up" or pointer.dragged:
            return []
        node = self._drawing(state).node_at(pointer.x, pointer.y)
        return [] if node in (None, state) else [node.name]

    def controls(self, state: Place) -> Rows:
        return [row[:MAX_BUTTONS] for row in super().controls(state)]

    def solve(self, state: Place, budget: Budget) -> Result:
        result = run(uniform_cost, state, budget=budget, cost=cost)
        if result.path is None:
            return result
        return replace(result, reason=f"It is the cheapest, and costs {_total(result.path):,g}.")

    def point_out(self, state: Place, move: str) -> Hint:
        drawing = self._drawing(state)
        ring = Disc(*drawing.point(state.after(move)), drawing.radius + 8, None, GREEN, 4)
        return Hint(f"The cheapest way goes on to {move}.", [ring])

    def _drawing(self, state: Place) -> Drawing:
        return _drawing(self.diagram(state))

    def _walk(self, state: Place) -> list[Place]:
        """From the start to this state. A still picture has no history."""
        walk = self.table.history.states if hasattr(self, "table") else []
        return walk if walk[-1:] == [state] else [state]


def _total(walk: Sequence[Place]) -> float:
    return sum(cost(state, child) for state, child in pairwise(walk))


def _notes(diagram: Diagram) -> dict[Place, str]:
    estimates = diagram.start.graph.estimates
    if estimates is None:
        return {}
    return {node: f"h={estimates[node.name]:g}".replace("inf", "∞") for node in diagram.names}


@lru_cache(maxsize=8)
def _drawing(diagram: Diagram) -> Drawing:
    is_small = len(diagram.names) <= 8
    return Drawing(diagram, *((520, 280) if is_small else (700, 420)), _notes(diagram))


def _drawn_order(graph: Graph) -> tuple[tuple[str, ...], bool]:
    """What two equal graphs may differ in: the order of the nodes, and being a map."""
    return tuple(dict.fromkeys([graph.start, *graph.edges])), graph.places is not None


@lru_cache(maxsize=8)
def _diagram(graph: Graph, names: tuple[str, ...], is_map: bool) -> Diagram:
    nodes = {name: Place(name, graph) for name in names}
    weighted = any(price != 1 for costs in graph.edges.values() for price in costs.values())
    edges: dict[tuple[str, str], Edge] = {}
    for tail, costs in graph.edges.items():
        for head, price in costs.items():
            one_way = graph.edges[head].get(tail) != price
            if one_way or (head, tail) not in edges:
                label = f"{price:g}" if weighted else ""
                edges[tail, head] = Edge(nodes[tail], nodes[head], label, one_way)
    places = graph.places if is_map and graph.places else _places(names, list(edges), graph.goals)
    return Diagram(
        {node: name for name, node in nodes.items()},
        {node: places[name] for name, node in nodes.items()},
        list(edges.values()),
        nodes[graph.start],
        {nodes[name] for name in graph.goals},
    )


def _places(
    names: Sequence[str], edges: list[tuple[str, str]], goals: frozenset[str]
) -> dict[str, Point]:
    numbers = {name: number for number, name in enumerate(names)}
    pairs = [(numbers[tail], numbers[head]) for tail, head in edges]
    goal = min((numbers[name] for name in goals), default=None)
    return dict(zip(names, tidy_places(len(names), pairs, goal)))


class TreeView(TextView):
    """The tree below a position: squares for MAX and circles for MIN, as `watch` draws them."""

    welcome = "Choose a branch for MAX, then one for MIN."
    buttons = ("Undo", "Redo", "Restart")

    def scene(self, state: TreeNode) -> Scene:
        root = self.table.history.start if hasattr(self, "table") else state
        places = tree_places([root], lambda node: node.children)
        leaves = sum(not node.children for node in places)
        levels = int(max(depth for _, depth in places.values()))
        width, gap = min(780, max(240, 52 * leaves)), min(80, 380 / (levels + 1))
        radius = min(19, 0.46 * width / leaves, 0.4 * gap)
        points = {n: (56 + x * width, 28 + depth * gap) for n, (x, depth) in places.items()}
        shapes: list[Shape] = [
            Line([points[node], points[child]], GREY) for node in points for child in node.children
        ]
        for level in range(levels if gap >= 16 else 0):
            player = "MIN" if (root.depth + level) % 2 else "MAX"
            shapes.append(Text(8, 28 + level * gap, player, 15, GREY, "left", bold=True))
        for node, (x, y) in points.items():
            shapes += _tree_node(node, x, y, radius, ORANGE if node == state else WHITE)
        return Scene(width + 64, levels * gap + 56, shapes, WHITE)

    def thumbnail(self, state: TreeNode) -> Scene:
        return Scene(120, 50, [Text(60, 25, str(state), 22)])

    def status(self, state: TreeNode) -> str:
        return "A leaf" if state.is_over() else f"{'MAX' if state.is_max else 'MIN'} to move"

    def ending(self, state: TreeNode) -> str:
        return f"MAX gets {state.utility:g}."


def _tree_node(node: TreeNode, x: float, y: float, radius: float, fill: str) -> list[Shape]:
    text = node.name if node.children else f"{node.utility:g}"
    size = min(radius * 1.1, 1.8 * radius / text_width(text, 1, bold=True))
    outline = INK if node.children else None
    square = Box(x - radius, y - radius, 2 * radius, 2 * radius, fill, outline, 1.5)
    shape = square if node.is_max else Disc(x, y, radius, fill, outline, 1.5)
    return [shape, Text(x, y, text, size, bold=True)] if size >= 6 else [shape]
