"""Draw a graph whose nodes have places: names, weights and arrows, with no label over another."""

import cmath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from puzzlekit.diagrams.layout import MAX_TIDY_NODES
from puzzlekit.draw import Box, Disc, Line, Point, Shape, Text, text_width
from puzzlekit.draw.palette import BLUE, GREY, INK, WHITE, mix
from puzzlekit.draw.shapes import arrow, on_patch
from puzzlekit.wording import shortened

NOTE_COLOUR = mix(BLUE, INK, 0.25)
_PLAIN_EDGE = mix(GREY, WHITE, 0.25), 1.6
_SIZES = (18, 16, 14, 13, 12, 11, 10)  # of type: the largest at which nothing overlaps is used
_DIRECTIONS = [cmath.rect(1, cmath.tau * n / 16) for n in (12, 4, 0, 8, 14, 10, 2, 6)]
_DIRECTIONS += [cmath.rect(1, cmath.tau * n / 16) for n in range(1, 16, 2)]
MAX_WEIGHTS = 80  # more could not be read, and would take long to place
_ATTEMPTS = 12  # rounds of placing the labels, while just a few still collide
_COLLISION = 1000  # the penalty for covering a label or a node, where covering an edge costs 1


class Edge(NamedTuple):
    tail: Any
    head: Any
    label: str = ""
    one_way: bool = False


@dataclass(frozen=True, eq=False)
class Diagram:
    """A node is any hashable value, as a rule a state."""

    names: Mapping[Any, str]
    places: Mapping[Any, Point]  # in any unit, with y downwards
    edges: Sequence[Edge]
    start: Any
    goals: Collection[Any]


@runtime_checkable
class HasDiagram(Protocol):
    """A view whose states are the nodes of one graph, so that a search can be painted on it."""

    def diagram(self, state: Any) -> Diagram: ...


@runtime_checkable
class ShowsTrail(Protocol):
    """A view that draws the way to a state. `replay` tells it the way, as it has no table."""

    trail: Sequence[Any]


class Look(NamedTuple):
    """How one node is painted."""

    fill: str = WHITE
    outline: str = INK
    thickness: float = 1.6
    square: bool = False


class Drawing:
    """A diagram fitted to a size. Labels are placed once, so they keep still as the colours change.

    `notes` are the longest that will stand beside each node. They are left out if they cannot fit.
    """

    def __init__(
        self, diagram: Diagram, width: float, height: float, notes: Mapping[Any, str] | None = None
    ) -> None:
        self.diagram, self.width, self.height = diagram, width, height
        self._names = {node: shortened(name, 20) for node, name in diagram.names.items()}
        self._inside = all(text_width(name, 1) <= 2.05 for name in self._names.values())
        self._two_arrows = {(edge.head, edge.tail) for edge in diagram.edges if edge.one_way}
        self._labels: dict[Any, complex] = {}  # the middle of the words beside each node
        self._weights: dict[Edge, complex] = {}
        self.noted: Collection[Any] = ()  # the nodes that have room for a note
        weighted = [edge for edge in diagram.edges if edge.label]
        self._weighted = weighted if len(weighted) <= MAX_WEIGHTS else []
        if len(self._names) > MAX_TIDY_NODES:
            self._inside = False
            self._scale(12, max(2, 50 / len(self._names) ** 0.5))
            return
        for wanted in [notes, {}] if notes else [{}]:
            if any(self._place_labels(size, wanted) for size in _SIZES):
                self.noted = set(wanted)
                break

    def point(self, node: Any) -> Point:
        return _xy(self._points[node])

    def node_at(self, x: float, y: float) -> Any:
        """The node that a click is meant for, or None."""
        gaps = {node: abs(point - complex(x, y)) for node, point in self._points.items()}
        nearest = min(gaps, key=gaps.__getitem__)
        return nearest if gaps[nearest] <= self.radius + 16 else None

    def shapes(
        self,
        looks: Mapping[Any, Look],
        notes: Mapping[Any, str],
        lines: Mapping[tuple[Any, Any], tuple[str, float]],
    ) -> list[Shape]:
        """`lines` gives a colour and a thickness to the edges that stand out, by (tail, head)."""
        styles = {}
        for edge in self.diagram.edges:
            backwards = None if edge.one_way else lines.get((edge.head, edge.tail))
            styles[edge] = max(
                lines.get(edge[:2], _PLAIN_EDGE), backwards or _PLAIN_EDGE, key=lambda s: s[1]
            )
        shapes: list[Shape] = []
        for edge in sorted(styles, key=lambda edge: styles[edge][1]):
            shapes += self._edge(edge, *styles[edge])
        for edge, middle in self._weights.items():
            shapes += on_patch(Text(*_xy(middle), edge.label, self.size))
        for node in self._points:
            shapes += self._node(node, looks.get(node, Look()))
        for node in self._labels:
            shapes += self._words(node, notes.get(node, "") if node in self.noted else "")
        return shapes

    def _edge(self, edge: Edge, colour: str, thickness: float) -> list[Shape]:
        tail, head = self._ends(edge)
        if edge.tail == edge.head:
            return [Disc(*_xy(tail), self.radius * 0.7, None, colour, thickness)]
        if not edge.one_way:
            return [Line([_xy(tail), _xy(head)], colour, thickness)]
        gap = self.radius + (7 if edge.head in self.diagram.goals else 3)
        tip = head - _unit(head - tail) * gap
        _, point = arrow([_xy(tail), _xy(tip)], colour, max(min(3.6, self.radius / 2), thickness))
        return [Line([_xy(tail), _xy(tip - _unit(head - tail) * 6)], colour, thickness), point]

    def _node(self, node: Any, look: Look) -> list[Shape]:
        """A goal has a second ring, and an arrow from nowhere points at the start."""
        (x, y), shapes = self.point(node), list[Shape]()
        radii = [self.radius + 4, self.radius] if node in self.diagram.goals else [self.radius]
        for r in radii:
            paint = look.fill if r == self.radius else WHITE, look.outline, look.thickness
            square = Box(x - r, y - r, 2 * r, 2 * r, *paint, 3)
            shapes.append(square if look.square else Disc(x, y, r, *paint))
        if node == self.diagram.start:
            ends = (complex(x, y) + self._entrance * (radii[0] + gap) for gap in (17, 2))
            shapes += arrow([_xy(end) for end in ends], INK, 3)
        if self._inside:
            name = self._names[node]
            size = min(self.size + 2, 1.75 * self.radius / text_width(name or " ", 1, bold=True))
            shapes.append(Text(x, y, name, size, bold=True))
        return shapes

    def _words(self, node: Any, note: str) -> list[Shape]:
        (x, y), shapes = _xy(self._labels[node]), list[Shape]()
        shift = 0.55 * self.size if node in self.noted and not self._inside else 0
        if not self._inside:
            shapes += on_patch(Text(x, y - shift, self._names[node], self.size, bold=True))
        if note:
            shapes += on_patch(Text(x, y + shift, note, self.size, NOTE_COLOUR))
        return shapes

    def _ends(self, edge: Edge) -> tuple[complex, complex]:
        tail, head = self._points[edge.tail], self._points[edge.head]
        if edge.tail == edge.head:  # the middle of a loop
            return (tail + self.radius * (0.9 - 0.9j),) * 2
        # Arrows that run both ways between two nodes keep to their own sides.
        aside = _unit(head - tail) * 5j if edge[:2] in self._two_arrows else 0
        return tail + aside, head + aside

    def _scale(self, size: float, radius: float, side: float = 0) -> None:
        """Stretch the places over the room, less a margin for labels."""
        self.size, self.radius = size, radius
        xs, ys = zip(*self.diagram.places.values())
        margin_x, margin_y = max(radius + 24, side), radius + 8 + 1.2 * size

        def stretched(values: Sequence[float], length: float, margin: float) -> list[float]:
            low, span = min(values), max(values) - min(values)
            shares = [(value - low) / span if span else 0.5 for value in values]
            return [margin + share * (length - 2 * margin) for share in shares]

        points = map(
            complex, stretched(xs, self.width, margin_x), stretched(ys, self.height, margin_y)
        )
        self._points = dict(zip(self.diagram.places, points))
        self._entrance = self._free_side(self.diagram.start)

    def _free_side(self, node: Any) -> complex:
        """The direction from a node that is clearest of edges: the left, if that will do."""
        others = [a if b == node else b for a, b, *_ in self.diagram.edges if node in (a, b)]
        taken = [_unit(self._points[other] - self._points[node]) for other in others]
        sides = [cmath.rect(1, cmath.tau * eighth / 8) for eighth in (4, 5, 3, 6, 2, 7, 1, 0)]
        return max(sides, key=lambda side: min([0.7, *(abs(side - way) for way in taken)]))

    def _place_labels(self, size: float, notes: Mapping[Any, str]) -> bool:
        """Give each label the freest of a few spots. Returns whether none covers another."""
        extents = {}
        for node, name in self._names.items():
            widths = [] if self._inside else [text_width(name, size, bold=True)]
            widths += [text_width(notes[node], size)] if node in notes else []
            if widths:
                extents[node] = complex(max(widths) + 4, 1.1 * size * len(widths) + 1)
        widest = max((extent.real for extent in extents.values()), default=0)
        radius = size * (1.1 if self._inside else 0.6)
        self._scale(size, radius, min(widest * 0.55, self.width / 10))
        labels = [(self._spots_by(node, extent), extent) for node, extent in extents.items()]
        for edge in self._weighted:
            extent = complex(text_width(edge.label, size) + 4, size + 1)
            labels.append((self._spots_on(edge, extent), extent))
        penalties = self._edge_penalties(labels)
        for index, (node, (spots, extent)) in enumerate(zip(extents, labels)):
            penalties[index] += _COLLISION * self._is_misleading(node, spots, extent)
        middles, paid = self._choose(labels, penalties)
        # Large type is not worth having many names struck through by edges.
        struck = sum(penalty >= 1 for penalty in paid[: len(extents)])
        is_clear = max(paid, default=0) < _COLLISION and (size <= 12 or struck <= len(extents) / 12)
        self._labels = dict(zip(extents, middles))
        self._weights = dict(zip(self._weighted, middles[len(extents) :]))
        points = np.array(list(self._points.values()))
        gaps = np.abs(points[:, None] - points)[np.triu_indices(len(points), 1)]
        return is_clear and bool((gaps > 2.3 * self.radius).all())

    def _spots_by(self, node: Any, extent: complex) -> np.ndarray:
        reach = self.radius + (6 if node in self.diagram.goals else 2)
        ways = np.array(_DIRECTIONS)
        # A side or a corner of the label touches a circle round the node.
        sides = ways / np.maximum(np.abs(ways.real), np.abs(ways.imag))
        to_middle = (sides.real * extent.real + 1j * sides.imag * extent.imag) / 2
        return self._points[node] + ways * reach + to_middle

    def _is_misleading(self, node: Any, spots: np.ndarray, extent: complex) -> np.ndarray:
        """For each spot, whether a label there would be nearer to another node than to its own."""
        apart = spots[:, None] - np.array(list(self._points.values()))
        across = np.maximum(0, np.abs(apart.real) - extent.real / 2)
        gaps = np.hypot(across, np.maximum(0, np.abs(apart.imag) - extent.imag / 2))
        return gaps.argmin(axis=1) != list(self._points).index(node)

    def _spots_on(self, edge: Edge, extent: complex) -> np.ndarray:
        """Along the edge, and failing that just beside it."""
        tail, head = self._ends(edge)
        if edge.tail == edge.head:
            return tail + (self.radius * 0.7 + abs(extent) / 2) * np.array(_DIRECTIONS)
        along = tail + (head - tail) * np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74])
        normal = _unit(head - tail) * 1j
        aside = normal * (abs(normal.real) * extent.real + abs(normal.imag) * extent.imag + 3) / 2
        if edge[:2] in self._two_arrows:
            return along + aside
        return np.concatenate([along, along[:3] + aside, along[:3] - aside])

    def _choose(
        self, labels: list[tuple[np.ndarray, complex]], penalties: list[np.ndarray]
    ) -> tuple[list[complex], list[float]]:
        """Local search: each label in turn moves to its best spot, given where the others are."""
        start, side = self._points[self.diagram.start], 2 * self.radius
        fixed = [  # a wide box and a tall one make a cross, which is near enough to a circle
            (point, extent)
            for point in self._points.values()
            for extent in (complex(side, 0.7 * side), complex(0.7 * side, side))
        ]
        fixed.append((start + self._entrance * (self.radius + 10), 14 + 14j))
        middles = np.array([spots[0] for spots, _ in labels] + [point for point, _ in fixed])
        extents = np.array([extent for _, extent in [*labels, *fixed]])
        paid = [0.0] * len(labels)
        failures = [np.zeros(len(spots)) for spots, _ in labels]
        for attempt in range(1, _ATTEMPTS):
            for index, (spots, extent) in enumerate(labels):
                covered = _overlap(spots[:, None] - middles, extents + extent)
                covered[:, index] = False
                total = penalties[index] + _COLLISION * covered.sum(axis=1)
                # A label that is boxed in tries another spot each time, so that others make way.
                best = (total + 10 * failures[index] * (total >= _COLLISION)).argmin()
                failures[index][best] += total[best] >= _COLLISION
                middles[index], paid[index] = spots[best], total[best]
            stuck = sum(penalty >= _COLLISION for penalty in paid)
            if attempt >= 3 and not 0 < stuck <= 3:
                break
        return middles[: len(labels)].tolist(), paid

    def _edge_penalties(self, labels: list[tuple[np.ndarray, complex]]) -> list[np.ndarray]:
        """For each spot of each label: the edges under it, and whether it is off the picture."""
        ends = np.array([self._ends(edge) for edge in self.diagram.edges]).reshape(-1, 2)
        dots = ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * np.linspace(0, 1, 24)
        page, penalties = complex(self.width, self.height), list[np.ndarray]()
        first_weight = len(labels) - len(self._weighted)
        for spots, extent in labels:
            edges = _overlap(spots[:, None, None] - dots, np.array(extent)).any(axis=2).sum(axis=1)
            on_page = _overlap(spots - page / 2, np.array(page - extent))
            if len(penalties) >= first_weight:  # a weight may lie on its own edge at no extra cost
                edges = np.maximum(edges, 1)
            # Of equal spots, the first is the most natural.
            penalties.append(edges + _COLLISION * ~on_page + 0.02 * np.arange(len(spots)))
        return penalties


def _overlap(apart: np.ndarray, extents: np.ndarray) -> np.ndarray:
    """Whether two boxes overlap, given how far apart their middles are and their sizes' sum."""
    return (np.abs(apart.real) < extents.real / 2) & (np.abs(apart.imag) < extents.imag / 2)


def _unit(vector: complex) -> complex:
    return vector / (abs(vector) or 1)


def _xy(point: complex) -> Point:
    return point.real, point.imag
