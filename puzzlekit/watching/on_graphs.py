"""A search for a path, painted on its graph, with the function's own tables beside the nodes."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf, isclose
from typing import Any, NamedTuple

from puzzlekit.diagrams import Diagram, Drawing, Look
from puzzlekit.diagrams.drawing import NOTE_COLOUR
from puzzlekit.draw import Box, Group, Line, Scene, Shape, Text, text_width
from puzzlekit.draw.palette import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, SKY, WHITE, mix
from puzzlekit.table.pictures import Show
from puzzlekit.watching import panels
from puzzlekit.watching.panels import HEIGHT, PAGE, WIDTH, Area, Legend, card, label, legend
from puzzlekit.watching.steps import (
    Listing,
    Member,
    Run,
    Status,
    Step,
    numbers_in_words,
    table_entries,
)
from puzzlekit.watching.timeline import MAX_LISTED, PathTimeline
from puzzlekit.wording import shortened, written

CURRENT = Look(ORANGE, INK, 3)
EXPANDED = Look(mix(SKY, WHITE, 0.35), INK)
WAITING = Look(mix(GREEN, WHITE, 0.8), GREEN, 3, square=True)
UNSEEN = Look(WHITE, mix(GREY, WHITE, 0.3), 1.2)
TREE_EDGE, WAY_EDGE, CHEAPER_EDGE = (BLUE, 3), (ORANGE, 5.5), (PURPLE, 6)
_LOOK_BACK = 500  # steps, for the states that have been expanded
_ROW = 20  # the height of a line of the frontier


class Arrival(NamedTuple):
    """How the search has come to a state."""

    parent: Any = None
    g: float | None = None


class ListLine(NamedTuple):
    name: str
    number: float | None = None
    detail: str = ""
    colour: str = INK


class GraphTimeline(PathTimeline):
    """Each step shows the graph once its children have joined the frontier."""

    seconds_a_step = 1.5
    _has_pictures = False

    def __init__(self, runs: Sequence[Run], diagram: Diagram, show: Show) -> None:
        super().__init__(runs, show)
        self._diagram = diagram
        rest, self._legend_area = PAGE.rows(388, 18)
        self._areas = []  # for each run: its heading, its graph and its lists
        for column in rest.columns(*[1] * len(runs)):
            top, below = column.rows(22, 358)
            parts = below.columns(7, 2) if len(runs) == 1 else below.rows(300, 50)
            self._areas.append((top, *parts))
        self._is_brief = False  # whether the notes are cut down, for want of room
        self._drawings = [self._drawing(index) for index in range(len(runs))]
        if any(self.notes(run, 0) and not d.noted for run, d in zip(runs, self._drawings)):
            self._is_brief = True
            self._drawings = [self._drawing(index) for index in range(len(runs))]
        if self.last > 20:
            self.seconds_a_step = max(0.1, 30 / self.last)

    def _drawing(self, index: int) -> Drawing:
        """With room at each node for the widest numbers that it will have."""
        run, area = self.runs[index], self._areas[index][1]
        widest: dict[Any, str] = {}
        for step in [*range(min(run.last, 100)), run.last]:
            for node, note in self.notes(run, step).items():
                widest[node] = max(widest.get(node, ""), note, key=len)
        return Drawing(self._diagram, area.width, area.height, widest)

    def scene(self, step: int) -> Scene:
        shapes = legend(self._legend_area, self._legend())
        for index, (top, graph, side) in enumerate(self._areas):
            run = self.runs[index]
            painted = self._drawings[index].shapes(
                self._looks(run, step), self.notes(run, step), self.edges(run, step)
            )
            shapes += self._heading(index, step, top) + card(graph)[0]
            shapes += [Group(painted, graph.x, graph.y), *self._lists(run, step, side)]
        return Scene(WIDTH, HEIGHT, shapes)

    def _legend(self) -> Legend:
        def mark(look: Look) -> list[Shape]:
            return [Box(0, -7, 14, 14, look.fill, look.outline, 2, 2 if look.square else 7)]

        has_frontier = all(not run.last or run.steps[0].frontier is not None for run in self.runs)
        marks: list[tuple[list[Shape], float, str]] = [
            (mark(CURRENT), 14.0, "expanding"),
            (mark(EXPANDED), 14, "expanded"),
            (mark(WAITING), 14, "frontier" if has_frontier else "seen"),
            (mark(UNSEEN), 14, "unseen"),
            ([Line([(2, 0), (18, 0)], *TREE_EDGE)], 20, "way found"),
            ([Line([(2, 0), (18, 0)], *CHEAPER_EDGE)], 20, "cheaper way"),
        ]
        if any(run.holds_f for run in self.runs) and not self._is_brief:
            marks.append(([Text(0, 0, "1+6=7", 14, NOTE_COLOUR, "left")], 50, "g+h=f"))
        return marks

    # On the graph

    def _looks(self, run: Run, number: int) -> dict[Any, Look]:
        steps = _round_so_far(run, number)
        looks = dict.fromkeys(self._diagram.names, UNSEEN)
        frontier = steps[-1].frontier if steps else None
        for step in steps:  # a state that was seen may never have joined the frontier
            look = WAITING if frontier is None else Look()
            looks |= {self._show(child.state): look for child in step.children}
        looks |= {self._show(step.state): EXPANDED for step in steps}
        looks |= {self._show(entry.state): WAITING for entry in frontier or () if not entry.is_old}
        if way := _way_on_show(run, number):
            looks[self._show(way[-1])] = CURRENT
        return looks

    def edges(self, run: Run, number: int) -> dict[tuple[Any, Any], tuple[str, float]]:
        """The style of each edge that stands out, by parent and child."""
        parents = {state: way.parent for state, way in _ways(run, number).items()}
        for _, entry in table_entries(run, number):
            if entry.parent is not None:
                parents[entry.state] = entry.parent
        lines: dict[tuple[Any, Any], tuple[str, float]] = {
            (parent, state): TREE_EDGE for state, parent in parents.items() if parent is not None
        }
        lines |= dict.fromkeys(pairwise(_way_on_show(run, number)), WAY_EDGE)
        if number < run.last:
            step = run.steps[number]
            cheaper = (child for child in step.children if child.status is Status.CHEAPER)
            # A function that lowers a cost and forgets the parent has not taken the new way.
            taken = (child for child in cheaper if parents.get(child.state) == step.state)
            lines |= {(step.state, child.state): CHEAPER_EDGE for child in taken}
        return {(self._show(a), self._show(b)): style for (a, b), style in lines.items()}

    def notes(self, run: Run, number: int) -> dict[Any, str]:
        """The words beside each node."""
        costs = {state: way.g for state, way in _ways(run, number).items()}
        if number >= run.last:  # at the end, a node on the path shows its cost along that path
            costs |= dict(zip(run.ending.result.path or (), run.path_costs))
        own: dict[Any, dict[str, float]] = {state: {} for state in costs}
        for table, entry in table_entries(run, number):
            for field, value in entry.numbers:
                name = field or table.removeprefix("self.")
                own.setdefault(entry.state, {}).setdefault(name, value)
        notes = {node: self._note(run, node, None, {}) for node in self._diagram.names}
        notes |= {self._show(s): self._note(run, s, costs.get(s), own[s]) for s in own}
        return {node: note for node, note in notes.items() if note}

    def _note(self, run: Run, state: Any, g: float | None, own: dict[str, float]) -> str:
        """`own` is what the function's tables have for the state. No number is written twice."""
        h = run.estimate(state)
        parts, said = [], []
        if run.holds_f and g is not None and h is not None:
            sum_in_words = f"{written(g)}+{written(h)}={written(g + h)}"
            parts, said = [f"f={written(g + h)}" if self._is_brief else sum_in_words], [g, h, g + h]
        for name, value in own.items():
            if not any(isclose(value, other) for other in said):
                name = "g" if self._is_brief and value == g else name
                parts.append(f"{name}={written(value)}")
                said.append(value)
        if not said and g is not None and (h is None or run.holds_g):
            parts.append(f"g={written(g)}")
        if h is not None and not (run.holds_f and g is not None) and "h" not in own:
            parts += [] if self._is_brief and parts else [f"h={written(h)}"]
        return " ".join(parts)

    # Beside it

    def _lists(self, run: Run, number: int, area: Area) -> list[Shape]:
        """The frontier, or at the end the path; and the other variables."""
        if number >= run.last and (path := run.ending.result.path):
            name, title = "", "Path, and cost so far"
            lines = [ListLine(self._name(state), g) for state, g in zip(path, run.path_costs)]
        elif number < run.last and (frontier := (step := run.steps[number]).frontier) is not None:
            own = (n for n, v in step.variables.items() if isinstance(v, Listing) and v.is_frontier)
            name = next(own, "Frontier")
            title = f"{shortened(name, 12)}, {'next first' if run.is_ordered else 'as stored'}"
            lines = [self._line(run, step, entry) for entry in frontier[:MAX_LISTED]]
            lines += [ListLine("")] * (len(frontier) - len(lines))
        else:
            return self._variables(run, number, area)
        others = {n: value for n, value in self.values(run, number).items() if n != name}
        if len(self.runs) > 1:
            words = (
                f"{text} {detail if n is None else written(n)}" for text, n, detail, _ in lines
            )
            listed = ", ".join(filter(None, map(str.strip, words))) or "empty"
            return self._card_of({title: listed} | others, area)
        height = 36 + _ROW * min(max(len(lines), 3), 12)
        above, below = area.rows(height, area.height - height - panels.GAP)
        return _in_a_column(title, lines, above) + self._variables(run, number, below, others)

    def _line(self, run: Run, step: Step, entry: Member) -> ListLine:
        name, colour = self._name(entry.state), INK
        cheaper = (child.state for child in step.children if child.status is Status.CHEAPER)
        if entry.is_old:
            name, colour = f"{name} (old)", GREY
        elif entry.state in cheaper and entry.parent == step.state:
            name, colour = f"{name} ↓", mix(PURPLE, INK, 0.35)
        if entry.leaves_next:
            name += " (next)"
        numbers = entry.numbers
        if entry.g is not None and (entry.priority is not None or numbers == (("", entry.g),)):
            # A tuple's other numbers may be mere counters, so of those only g is shown.
            has_g = ("", entry.g) in numbers and entry.g != entry.priority
            numbers = (("g", entry.g),) if has_g else tuple(pair for pair in numbers if pair[0])
        return ListLine(name, entry.priority, numbers_in_words(numbers), colour)


def _round_so_far(run: Run, number: int) -> Sequence[Step]:
    number = min(number, run.last - 1)
    first = run.steps[number].round_start if run.last else 0
    return run.steps[max(first, number - _LOOK_BACK) : number + 1]


def _way_on_show(run: Run, number: int) -> list[Any]:
    if number >= run.last:
        return run.ending.result.path or []
    return run.way_to(number) or [run.steps[number].state]


def _ways(run: Run, number: int) -> dict[Any, Arrival]:
    """For each state, the way by which it waits, or else the way by which it was expanded."""
    steps, ways = _round_so_far(run, number), {}
    for step in steps:
        ways[step.state] = Arrival(step.parent_state, step.g)
        if step.frontier is None:
            ways |= {c.state: Arrival(step.state, c.g) for c in step.children if c.is_kept}
    waiting = list(steps[-1].frontier or ()) if steps else []
    if not run.is_ordered:
        waiting.sort(key=lambda entry: inf if entry.g is None else entry.g)
    expanded = {step.state: ways[step.state] for step in steps}
    for entry in reversed(waiting):
        # An entry for a state that has been expanded counts only if it is a cheaper way.
        before = expanded.get(entry.state)
        if not before or (entry.g is not None and before.g is not None and entry.g < before.g):
            ways[entry.state] = Arrival(entry.parent, entry.g)
    return ways


def _in_a_column(title: str, lines: list[ListLine], area: Area) -> list[Shape]:
    shapes, inner = card(area, title)
    room = int(inner.height // _ROW)
    if len(lines) > room:
        lines = [*lines[: room - 1], ListLine(f"and {len(lines) - room + 1:,} more", colour=GREY)]
    lines = lines or [ListLine("empty", colour=GREY)]
    for place, (name, number, detail, colour) in enumerate(lines):
        y, text = inner.y + (place + 0.5) * _ROW, "" if number is None else written(number)
        right = inner.right - (text_width(text, 16) + 12 if text else 2)
        if text_width(detail, 13) > inner.width / 2:
            detail = ""
        room_for_name = right - text_width(detail, 13) - inner.x - 8
        shapes.append(label(inner.x + 2, y, name, room_for_name, 16, colour, bold=colour != GREY))
        shapes += [Text(right, y, detail, 13, GREY, "right")] if detail else []
        shapes += [Text(inner.right - 2, y, text, 16, colour, "right")] if text else []
    return shapes
