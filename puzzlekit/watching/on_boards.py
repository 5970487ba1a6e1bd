"""A search for a path, drawn with the game's own boards and its search tree."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from puzzlekit.diagrams import tree_places
from puzzlekit.draw import Box, Line, Point, Scene, Shape, Text, text_width
from puzzlekit.draw.palette import GREEN, GREY, INK, ORANGE, PURPLE, SERIES, WHITE, mix
from puzzlekit.table.pictures import Show
from puzzlekit.watching import panels
from puzzlekit.watching.frames import NO_STEP
from puzzlekit.watching.panels import HEIGHT, PAGE, WIDTH, Area, Captioned, Thumbnails, card, label
from puzzlekit.watching.running import Yielded
from puzzlekit.watching.steps import Run, Status
from puzzlekit.watching.timeline import PathTimeline
from puzzlekit.wording import counted

COLOURS = {Status.NEW: GREEN, Status.CHEAPER: PURPLE, Status.ADDED_AGAIN: GREY}
# A tree's nodes keep their places up to each of these steps. Then it is laid out afresh, smaller.
STAGES = (8, 16, 26, 40)
_LEVEL = 23  # the least height of one level of a tree


class BoardTimeline(PathTimeline):
    def __init__(self, runs: Sequence[Run], show: Show) -> None:
        super().__init__(runs, show)
        self.poster_step = max(0, min(STAGES[1], *(run.last for run in runs)) - 1)

    def scene(self, step: int) -> Scene:
        shapes = self._alone(step) if len(self.runs) == 1 else self._side_by_side(step)
        return Scene(WIDTH, HEIGHT, shapes)

    def _alone(self, step: int) -> list[Shape]:
        run = self.runs[0]
        top, rest = PAGE.rows(22, 384)
        left, right = rest.columns(3, 2)
        notes, plot = right.rows(7, 3.6)
        shapes = self._heading(0, step, top) + self._plot.draw(step, plot)
        shapes += self._variables(run, step, notes)
        if step >= run.last:
            return shapes + self._ending(run, left)
        boards, tree = left.rows(160, 216)
        return shapes + self._expansion(run, step, boards) + self._tree(0, step, tree)

    def _side_by_side(self, step: int) -> list[Shape]:
        above, plot = PAGE.rows(338, 68)
        shapes = self._plot.draw(step, plot)
        for index, column in enumerate(above.columns(*[1] * len(self.runs))):
            run = self.runs[index]
            top, rest = column.rows(16, 314)
            shapes += self._heading(index, step, top)
            if step >= run.last:
                shapes += self._ending(run, rest)
                continue
            if len(self.runs) == 2:
                boards, below = rest.rows(100, 206)
                tree, notes = below.columns(1, 1)
            else:
                boards, notes, tree = rest.rows(80, 90, 128)
            shapes += self._expansion(run, step, boards)
            shapes += self._variables(run, step, notes)
            shapes += self._tree(index, step, tree)
        return shapes

    def _expansion(self, run: Run, number: int, area: Area) -> list[Shape]:
        step = run.steps[number]
        children = [
            Captioned(state, status.value, COLOURS.get(status), status is Status.SEEN)
            for state, status, *_ in step.children
        ]
        title = "Expanding" if step.repeats is None else "Back at"
        return panels.expansion(area, title, step.state, children, self._thumbnails)

    def _tree(self, index: int, step: int, area: Area) -> list[Shape]:
        """The tree while it is small enough to read, and after that just the way here."""
        run, roomy = self.runs[index], area.width > 500
        if run.steps[step].depth is None:
            shapes, inner = card(area)
            words = "The way here cannot be told."
            return [*shapes, label(inner.x + 4, inner.middle[1], words, inner.width, 15, GREY)]
        if step - run.steps[step].round_start >= STAGES[-1]:
            shapes, inner = card(area, "The way here from the start" if roomy else "The way here")
            return shapes + self._thumbnails.path(run.way_to(step), inner, 64 if roomy else 36)
        title = "This round's tree" if len(run.round_starts) > 1 else "The search tree"
        shapes, inner = card(area, f"{title}: ● expanded, ○ not expanded" if roomy else "")
        return shapes + SearchTree(run, step, self._thumbnails).draw(inner, SERIES[index])

    def _ending(self, run: Run, area: Area) -> list[Shape]:
        path, answer = run.ending.result.path, run.ending.answer
        if path:
            title = f"The path: {counted(len(path) - 1, 'move')}"
        elif run.ending.states:
            title, path = "What it returned", list(run.ending.states)
        elif isinstance(answer, list | tuple) and answer and not isinstance(answer, Yielded):
            title, path = "What it returned", list(answer)
        elif run.last and run.way_to(run.last - 1):
            title, path = "The way to the last state expanded", run.way_to(run.last - 1)
        else:
            title, path = "The start", [run.start]
        shapes, inner = card(area, title)
        return shapes + self._thumbnails.path(path, inner, 56)


class Twig(NamedTuple):
    """A node of the search tree."""

    parent: int | None  # the step that generated it
    state: Any
    turn: int = 0  # how often this step's child was expanded before


class SearchTree:
    """One round's tree at a step, root on top. Of a deep one, only the levels near the end."""

    def __init__(self, run: Run, step: int, thumbnails: Thumbnails) -> None:
        self._run, self._step, self._thumbnails = run, step, thumbnails
        first = run.steps[step].round_start
        stage = next(stage for stage in STAGES if step - first < stage)
        self._added: dict[Twig, int] = {}  # the step from which each is shown
        self._expanded: dict[Twig, int] = {}
        self._nodes: dict[int | None, Twig] = {}  # by step
        for each in range(first, min(run.last, first + stage)):
            if run.steps[each].round_start == first:
                self._add(each)
        self._below: dict[int | None, list[Twig]] = defaultdict(list)
        for node in self._added:
            self._below[node.parent].append(node)

    def _add(self, number: int) -> None:
        step = self._run.steps[number]
        if step.repeats is not None:
            self._nodes[number] = self._nodes[step.repeats]
            return
        node = Twig(step.parent, step.state)
        while node in self._expanded:
            node = node._replace(turn=node.turn + 1)
        self._added.setdefault(node, number)
        self._expanded[node], self._nodes[number] = number, node
        for child in step.children:
            if child.status is not Status.SEEN:
                self._added.setdefault(Twig(number, child.state), number)

    def _children(self, node: Twig, deepest: int) -> list[Twig]:
        step = self._expanded.get(node)
        return [] if step is None or self._run.steps[step].depth == deepest else self._below[step]

    def draw(self, area: Area, colour: str) -> list[Shape]:
        line = [self._nodes[self._step]]
        while line[0].parent in self._nodes:
            line.insert(0, self._nodes[line[0].parent])
        levels = int(area.height // _LEVEL)
        hidden = max(0, len(line) + 1 - levels)  # the lowest level is for the children in hand
        tops = [line[hidden]] if hidden else self._below[NO_STEP]
        places = tree_places(tops, partial(self._children, deepest=hidden + levels - 1))
        gap = min(64, (area.height - 24) / max(1, *(depth for _, depth in places.values())))
        points = {
            n: (area.x + x * area.width, area.y + 12 + d * gap) for n, (x, d) in places.items()
        }
        shown = {node: at for node, at in points.items() if self._added[node] <= self._step}
        shapes: list[Shape] = []
        for node in shown:
            parent = self._nodes.get(node.parent)
            if parent in points:
                style = (INK, 3) if node in line else (mix(GREY, WHITE, 0.4), 1.5)
                shapes.append(Line([points[parent], points[node]], *style))
        if hidden:  # in the corner that is further from the top node
            (x, y), words = points[tops[0]], f"↑ {counted(hidden, 'level')}"
            corner = (area.x + 2) if x > area.middle[0] else area.right - text_width(words, 13)
            shapes.append(Text(corner, y, words, 13, GREY, "left"))
        return shapes + self._marks(shown, points, gap, colour)

    def _marks(
        self, shown: dict[Twig, Point], points: dict[Twig, Point], gap: float, colour: str
    ) -> list[Shape]:
        """Each node has its state's name if all the names fit, and else its step's number."""
        pairs = [(a, b) for a in points.values() for b in points.values() if a[1] == b[1]]
        room = min((b[0] - a[0] for a, b in pairs if a[0] < b[0]), default=150)
        radius = max(2.5, min(12, gap * 0.44, room * 0.48))
        names = {n: self._thumbnails.name(n.state) for n in shown}
        size = min(14, radius * 1.25)
        is_named = radius >= 8 and all(n and text_width(n, size) + 6 < room for n in names.values())
        shapes: list[Shape] = []
        for node, (x, y) in shown.items():
            step = self._expanded.get(node, self._run.last)
            fill, outline, ink = colour, colour, WHITE
            if node == self._nodes[self._step]:
                fill, outline, ink = ORANGE, INK, INK
            elif step > self._step:
                fill, outline, ink = WHITE, GREEN if node.parent == self._step else GREY, INK
            text = (names[node] or "") if is_named else "" if step > self._step else str(step)
            half = max(radius, text_width(text, size) / 2 + 4) if is_named else radius
            high = radius if text else radius * 0.7
            half = half if text else high
            shapes.append(Box(x - half, y - high, 2 * half, 2 * high, fill, outline, 2, high))
            if text and radius >= 8:
                shapes.append(Text(x, y, text, min(size, 2 * half / text_width(text, 1)), ink))
        return shapes
