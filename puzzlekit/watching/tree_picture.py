"""Draw a game tree at a step: all of it if it fits, or else the line in hand and its siblings."""

from collections import defaultdict
from itertools import pairwise
from math import inf

from puzzlekit.draw import Box, Disc, Line, Point, Shape, Squares, Text
from puzzlekit.draw.palette import BLUE, GREY, INK, ORANGE, SKY, WHITE, mix
from puzzlekit.state import State
from puzzlekit.watching.game_tree import GameTree, Node, Step
from puzzlekit.watching.layout import Area, tree_places
from puzzlekit.watching.variables import written

MAX_LEAVES, MAX_LEVELS = 260, 9
SPECK = 2.4  # the side of a node that has no room for a shape of its own
DONE, SKIPPED = mix(SKY, WHITE, 0.55), "#c4c9d0"
UNDER_WAY = mix(ORANGE, WHITE, 0.7)


class TreePicture:
    def __init__(self, run: GameTree) -> None:
        self._run = run
        self._whole = tree_places([run.root], _in_order) if self._fits() else None
        self._moves = _move_names(run.root)

    def draw(self, step: int, area: Area) -> list[Shape]:
        places = self._whole or self._line_in_hand(step)
        top, deepest = (f(depth for _, depth in places.values()) for f in (min, max))
        gap = min(110, (area.height - 4) / (deepest - top + 0.75))
        points = {
            node: (area.x + share * area.width, area.y + 2 + (depth - top + 0.375) * gap)
            for node, (share, depth) in places.items()
        }
        radii = _radii(points, min(19, gap * (0.36 if self._whole else 0.3)))
        run = self._run
        shown = {
            node: point
            for node, point in points.items()
            if not node.parent or run.latest(node.parent, step) or self._is_skipped(node, step)
        }
        return self._edges(step, shown, radii) + self._marks(step, shown, radii)

    def _edges(self, step: int, points: dict[Node, Point], radii: dict[int, float]) -> list[Shape]:
        """Like edges from one node make one line, out and back, as that is quicker to paint."""
        best = {node: self._best_child(node, step) for node in points if node.children}
        fans: dict[tuple[Node, str, float], list[Point]] = defaultdict(list)
        for node, (x, y) in points.items():
            if node.parent and node.parent in points:
                style = self._edge(node, step, best[node.parent] is node, radii[node.depth] < 4)
                above_x, above_y = points[node.parent]
                ends = (above_x, above_y + radii[node.depth - 1]), (x, y - radii[node.depth])
                fans[node.parent, *style] += ends
        return [Line(fans[fan], *fan[1:]) for fan in sorted(fans, key=lambda fan: fan[2])]

    def _marks(self, step: int, points: dict[Node, Point], radii: dict[int, float]) -> list[Shape]:
        now = self._run.history[step].visit.node if step < self._run.steps else None
        specks: dict[str, list[Point]] = defaultdict(list)
        marks: list[Shape] = []
        # Left to right, so that values below can take turns, but the node in hand goes on top.
        in_order = sorted(points, key=lambda node: (node is now, node.depth, points[node]))
        for number, node in enumerate(in_order):
            (x, y), latest = points[node], self._run.latest(node, step)
            radius = max(radii[node.depth], 13 if node is now else 0)
            if radius < 4:
                specks[BLUE if latest else SKIPPED].append((x - SPECK / 2, y - radius))
                continue
            skipped = self._is_skipped(node, step)
            marks += _mark(node.depth, x, y, radius, latest, skipped, node is now)
            if node in self._moves and len(self._moves) <= 12 and radius >= 9:
                marks.append(Text(x - radius - 3, y, self._moves[node], 13, INK, "right"))
            if radius < 9 and not _in_order(node) and (text := _value(latest)):  # no room inside
                marks.append(Text(x, y + radius + 9 + 13 * (number % 2), text, 12))
        return [*(Squares(corners, SPECK, fill) for fill, corners in specks.items()), *marks]

    def _fits(self) -> bool:
        """Whether the tree is small, once skipped branches are grown as deep as the others."""
        deepest = max((step.visit.node.depth for step in self._run.history), default=0)
        level, leaves = [self._run.root], 0
        for _ in range(min(deepest, MAX_LEVELS)):
            for node in level:
                if not node.steps:
                    self._grow(node)
            leaves += sum(not _in_order(node) for node in level)
            level = [child for node in level for child in _in_order(node)]
            if leaves + len(level) > MAX_LEAVES:
                return False
        return deepest < MAX_LEVELS

    def _grow(self, node: Node) -> None:
        try:
            node.bear(list(self._run.neighbours(node.state)))
        except Exception:  # the search never asked, so its `neighbours` need not have an answer
            return

    def _line_in_hand(self, step: int) -> dict[Node, Point]:
        """A row for each depth. At the end, the line is the one that both sides would play."""
        run = self._run
        if step < run.steps:
            line = run.history[step].visit.node.line()
        else:
            line = [run.root]
            while best := self._best_child(line[-1], step):
                line.append(best)
        line = line[-MAX_LEVELS + 2 :] if step < run.steps else line[: MAX_LEVELS - 2]
        places: dict[Node, Point] = {line[0]: (0.5, line[0].depth)}
        for node in line:
            row = _in_order(node)
            width = min(1, len(row) / 9)
            for index, child in enumerate(row):
                places[child] = 0.5 + width * ((index + 0.5) / len(row) - 0.5), child.depth
        return places

    def _is_skipped(self, node: Node, step: int) -> bool:
        while node.parent and not self._run.latest(node, step):
            node = node.parent
            if latest := self._run.latest(node, step):
                return latest.returns
        return False

    def _best_child(self, node: Node, step: int) -> Node | None:
        """The first child whose value the node took: turned round, as negamax does, or as it is."""
        latest = self._run.latest(node, step)
        if not (latest and latest.returns and latest.visit.value is not None):
            return None
        lasts = [self._run.latest(child, step) for child in _in_order(node)]
        visits = [last.visit for last in lasts if last and last.visit.value is not None]
        value, values = latest.visit.value, [visit.value for visit in visits]
        if values and -min(values) == value and self._turns_signs(value, values):
            return visits[values.index(-value)].node
        return visits[values.index(value)].node if value in values else None

    def _turns_signs(self, value: float, values: list[float]) -> bool:
        """Where both readings fit, as 3 does for children worth 3 and -3, ask the other nodes."""
        if value not in values:
            return True
        for visit, returns, _ in self._run.history[:500]:
            below = [inner.value for inner in visit.visits]
            if returns and visit.value and (visit.value in below) != (-visit.value in below):
                return -visit.value in below
        return True

    def _edge(self, node: Node, step: int, is_best: bool, thin: bool) -> tuple[str, float]:
        latest = self._run.latest(node, step)
        if not latest:
            return SKIPPED, 1.2
        if not latest.returns or node.steps.count(step):
            return ORANGE, 4
        if is_best:
            return BLUE, 2 if thin else 3.5
        return GREY, 1 if thin else 1.5


def _in_order(node: Node) -> list[Node]:
    """Children in the order of their first visit, and then the skipped. A leaf shows none."""
    if node.steps and not any(child.steps for child in node.children):
        return []
    return sorted(node.children, key=lambda child: child.steps[0] if child.steps else inf)


def _move_names(root: Node) -> dict[Node, str]:
    if not isinstance(root.state, State):
        return {}
    names = {root.state.after(move): str(move) for move in root.state.moves()}
    return {child: names[child.state] for child in root.children if child.state in names}


def _radii(points: dict[Node, Point], largest: float) -> dict[int, float]:
    """For each depth, the largest radius at which no two nodes touch."""
    rows = defaultdict(list)
    for node, (x, _) in points.items():
        rows[node.depth].append(x)
    gaps = {d: min((b - a for a, b in pairwise(sorted(xs))), default=inf) for d, xs in rows.items()}
    return {depth: min(largest, gap * 0.46) for depth, gap in gaps.items()}


def _mark(
    depth: int, x: float, y: float, radius: float, latest: Step | None, skipped: bool, now: bool
) -> list[Shape]:
    """A square where the first player is to move, and a circle for the other."""
    fill, outline = (SKIPPED, None) if skipped else (WHITE, GREY)
    if latest:
        fill, outline = ORANGE if now else DONE if latest.returns else UNDER_WAY, INK
    shapes = [_shape(depth, x, y, radius, fill, outline)]
    if skipped and radius >= 7:
        shapes.append(Text(x, y, "×", radius * 1.3, GREY))
    if radius >= 9 and (text := _value(latest)):
        size = min(radius * 1.15 + 2, radius * 3.4 / len(text))
        if size >= 8:
            shapes.append(Text(x, y, text, size, bold=size > 12))
    return shapes


def _value(latest: Step | None) -> str:
    has_value = latest and latest.returns and latest.visit.value is not None
    return written(latest.visit.value) if latest and has_value else ""


def _shape(depth: int, x: float, y: float, radius: float, fill: str, outline: str | None) -> Shape:
    if depth % 2:
        return Disc(x, y, radius, fill, outline, 1.2)
    return Box(x - radius, y - radius, 2 * radius, 2 * radius, fill, outline, 1.2)


KEY: list[tuple[list[Shape], float, str]] = [
    ([_shape(0, 8, 0, 8, DONE, INK)], 16, "first player to move"),
    ([_shape(1, 8, 0, 8, DONE, INK)], 16, "second player"),
    ([Text(5, 0, "3", 15, bold=True)], 10, "what the call returned"),
    ([Line([(0, 0), (16, 0)], BLUE, 3.5)], 16, "where it came from"),
    (_mark(1, 8, 0, 8, None, True, False), 16, "skipped"),
]
