"""The search tree as it grows over the first steps."""

from collections import defaultdict

from puzzlekit.draw import Disc, Line, Shape, Text
from puzzlekit.draw.palette import GREEN, GREY, INK, ORANGE, WHITE, mix
from puzzlekit.watching.family import NOBODY
from puzzlekit.watching.layout import Area, tree_places
from puzzlekit.watching.recording import Recording

# Nodes keep their places up to each of these steps. Then the tree is laid out afresh, smaller.
STAGES = (8, 16, 26, 40)
Node = tuple[int, int, int]  # its parent's step, its state's number, and how often that was before


class SearchTree:
    def __init__(self, run: Recording, steps: int) -> None:
        self.steps = min(run.steps, steps)
        self._born: dict[Node, int] = {}
        self._expanded: dict[Node, int] = {}
        self._nodes: list[Node] = []  # by step
        below: dict[int, list[Node]] = defaultdict(list)
        family = run.family
        for step in range(self.steps):
            node = run.parents[step], family.expanded[step], 0
            while node in self._expanded:
                node = node[0], node[1], node[2] + 1
            self._born.setdefault(node, step)
            self._expanded[node] = step
            self._nodes.append(node)
            for child in family.children(step):
                if family.first_seen[child] == step:
                    self._born.setdefault((step, child, 0), step)
        for node in self._born:
            below[node[0]].append(node)
        self._places = tree_places(below[NOBODY], lambda n: below[self._expanded.get(n, -2)])
        self._leaves = sum(not below[self._expanded.get(node, -2)] for node in self._born)

    def draw(self, step: int, area: Area, colour: str) -> list[Shape]:
        deepest = max(depth for _, depth in self._places.values()) or 1
        # A deep, thin tree lies on its side, where there is more room for its depth.
        sideways = min(area.width / (deepest + 1), area.height / self._leaves) > min(
            area.height / (deepest + 1), area.width / self._leaves
        )
        along, across = (area.width, area.height) if sideways else (area.height, area.width)
        radius = max(2.5, min(12, along / (deepest + 1) * 0.45, across / self._leaves * 0.48))
        gap = min(90, (along - 2 * radius - 6) / deepest)

        def point(node: Node) -> tuple[float, float]:
            share, depth = self._places[node]
            a, b = radius + 3 + depth * gap, share * across
            return (area.x + a, area.y + b) if sideways else (area.x + b, area.y + a)

        way, node = set(), self._nodes[step]
        while node[0] != NOBODY:
            way.add(node)
            node = self._nodes[node[0]]
        lines: list[Shape] = []
        discs: list[Shape] = []
        done = {node[1] for node in self._nodes[: step + 1]}
        for node, born in self._born.items():
            expanded = self._expanded.get(node, self.steps)
            if born > step or node not in self._expanded and node[1] in done:
                continue  # not there yet, or no longer waiting: another branch got to it first
            x, y = point(node)
            if node[0] != NOBODY:
                style = (INK, 3) if node in way else (mix(GREY, WHITE, 0.4), 1.5)
                lines.append(Line([point(self._nodes[node[0]]), (x, y)], *style))
            if expanded > step:
                discs.append(Disc(x, y, radius * 0.7, WHITE, GREEN if node[0] == step else GREY))
                continue
            now = expanded == step
            discs.append(Disc(x, y, radius + 2, ORANGE, INK) if now else Disc(x, y, radius, colour))
            if radius >= 8:
                discs.append(Text(x, y, str(expanded), radius * 1.2, INK if now else WHITE))
        return lines + discs
