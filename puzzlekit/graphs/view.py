"""Draw a graph and walk on it, and draw a game tree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

from puzzlekit.diagrams import Diagram, Drawing, Edge, Look, tidy_places, tree_places
from puzzlekit.diagrams.trees import level_labels, player_mark, probability_label
from puzzlekit.draw import Disc, Line, Point, Scene, Shape, Text, text_width
from puzzlekit.draw.palette import GREEN, GREY, INK, ORANGE, SKY, WHITE, mix
from puzzlekit.graphs.rules import Graph, Place, TreeNode, cost
from puzzlekit.search import Budget, Result, run, uniform_cost
from puzzlekit.table import Hint, Pointer, TextView
from puzzlekit.table.view import Rows
from puzzlekit.wording import shortened, written

MAX_BUTTONS = 24
MAX_READ_OUT = 100  # edges or nodes
_VISITED = mix(SKY, WHITE, 0.55)


class TrailView(TextView):
    """A view that draws the way by which a state was reached."""

    trail: Sequence[Any] = ()  # set by `replay`

    def _walk(self, state: Any) -> list[Any]:
        """The moves that have led to this state. A still picture has none."""
        walk = list(self.table.history.states if hasattr(self, "table") else self.trail)
        if walk[-1:] != [state]:
            return [state]
        jumps = [n for n in range(1, len(walk)) if walk[n].name not in walk[n - 1].moves()]
        return walk[max(jumps, default=0) :]


class GraphView(TrailView):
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
        return f"From {before} to {after} costs {written(cost(before, after))}."

    def status(self, state: Place) -> str:
        return f"At {state}, cost so far {written(_total(self._walk(state)))}"

    def read_out(self, state: Place) -> str:
        diagram, graph = self.diagram(state), state.graph
        edges = [
            f"{tail} {'to' if one_way else 'and'} {head}{f', cost {label}' if label else ''}"
            for tail, head, label, one_way in diagram.edges
        ]
        goals = f"the goal is {' or '.join(sorted(graph.goals))}" if graph.goals else "no goal"
        text = f"A graph, at {state}; {goals}. Edges: {_listed(edges)}."
        if graph.estimates is not None:
            text += f" h: {_listed([f'{n} {written(graph.estimates[n])}' for n in graph.edges])}."
        return text

    def ending(self, state: Place) -> str:
        walk = self._walk(state)
        paid, least = _total(walk), _total(uniform_cost(walk[0], cost=cost) or walk)
        reached = f"You reached {state} at a cost of {written(paid)}"
        if paid <= least * (1 + 1e-9):
            return f"{reached}, and no way is cheaper."
        return f"{reached}. The cheapest way costs {written(least)}."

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
        reason = f"From {state} no way is cheaper: it costs {written(_total(result.path))}."
        return replace(result, reason=reason)

    def point_out(self, state: Place, move: str) -> Hint:
        drawing = self._drawing(state)
        ring = Disc(*drawing.point(state.after(move)), drawing.radius + 8, None, GREEN, 4)
        return Hint(f"The cheapest way goes on to {move}.", [ring])

    def _drawing(self, state: Place) -> Drawing:
        return _drawing(self.diagram(state))


def _total(walk: Sequence[Place]) -> float:
    return sum(cost(state, child) for state, child in pairwise(walk))


def _listed(items: list[str]) -> str:
    more = f"; and {len(items) - MAX_READ_OUT:,} more" if len(items) > MAX_READ_OUT else ""
    return "; ".join(items[:MAX_READ_OUT]) + more or "none"


def _notes(diagram: Diagram) -> dict[Place, str]:
    estimates = diagram.start.graph.estimates
    if estimates is None:
        return {}
    return {node: f"h={written(estimates[node.name])}" for node in diagram.names}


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
                label = written(price) if weighted else ""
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


class TreeView(TrailView):
    """A game tree: squares for MAX, circles for MIN and diamonds for chance, as in `watch`."""

    welcome = "Choose a branch for each side in turn."
    buttons = ("Undo", "Redo", "Restart")
    opponent = "person"  # a tree is for working through, so one person chooses for both sides

    def sides(self, start: TreeNode) -> tuple[str, str]:
        return ("MAX", "MIN") if start.is_max else ("MIN", "MAX")

    def scene(self, state: TreeNode) -> Scene:
        walk = self._walk(state)
        places = tree_places(walk[:1], lambda node: node.children)
        leaves = [node for node in places if not node.children]
        levels = int(max(depth for _, depth in places.values()))
        widest = max(52, *(text_width(leaf.name, 13) + 8 for leaf in leaves))
        width, gap = min(780, max(240, widest * len(leaves))), min(80, 380 / (levels + 1))
        space = width / len(leaves)
        radius = min(19, 0.46 * space, 0.4 * gap)
        points = {n: (64 + x * width, 28 + depth * gap) for n, (x, depth) in places.items()}
        edges = [(node, child) for node in points for child in node.children]
        shapes: list[Shape] = [
            Line([points[node], points[child]], *((ORANGE, 5) if child in walk else (GREY, 2)))
            for node, child in edges
        ]
        players = defaultdict(set)
        for node, child in edges if gap >= 16 else ():
            players[points[node][1]].add(_player(node))
            if node.is_chance and radius >= 9:
                shapes += probability_label(points[node], points[child], node.probability(child))
        for node, (x, y) in points.items():
            shapes += _tree_node(node, (x, y), radius, ORANGE if node == state else WHITE)
            if not node.children and gap >= 40 and text_width(node.name, 13) < space:
                shapes.append(Text(x, y + radius + 8, node.name, 13, GREY))
        return Scene(width + 72, levels * gap + 68, shapes + level_labels(8, players), WHITE)

    def thumbnail(self, state: TreeNode) -> Scene:
        width = max(120, text_width(str(state), 22) + 12)
        return Scene(width, 50, [Text(width / 2, 25, str(state), 22)])

    def status(self, state: TreeNode) -> str:
        if state.is_over():
            return "A leaf"
        return "Luck decides" if state.is_chance else f"{_player(state)} to move"

    def read_out(self, state: TreeNode) -> str:
        nodes = [state]
        for node in nodes:
            nodes += [child for child in node.children if child.children]
        if state.is_over():
            return f"A leaf of a game tree: {state}."
        return f"A game tree. {_listed([_branches_in_words(node) for node in nodes])}."

    def ending(self, state: TreeNode) -> str:
        return f"MAX gets {written(state.utility)}."


def _player(node: TreeNode) -> str:
    return "chance" if node.is_chance else "MAX" if node.is_max else "MIN"


def _branches_in_words(node: TreeNode) -> str:
    branches = [str(child) for child in node.children]
    if node.is_chance:
        branches = [f"{b} with probability {p:.3g}" for b, p in zip(branches, node.probabilities)]
    return f"{node.name} ({_player(node)}) leads to {', '.join(branches)}"


def _tree_node(node: TreeNode, at: Point, radius: float, fill: str) -> list[Shape]:
    text = shortened(node.name, 16) if node.children else written(node.utility)
    size = min(radius * 1.1, 1.8 * radius / text_width(text or " ", 1, bold=True))
    shapes = player_mark(_player(node), at, radius, fill, INK if node.children else None)
    if node.children and size < 11 <= radius:  # a long name stands beside its node
        return [*shapes, Text(at[0] - 1.25 * radius - 3, at[1], text, 14, INK, "right", bold=True)]
    return [*shapes, Text(*at, text, size, bold=True)] if size >= 6 else shapes
