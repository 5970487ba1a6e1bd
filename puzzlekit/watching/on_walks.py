"""A search that walks from state to state by their values, as hill climbing and annealing do."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from puzzlekit.draw import Scene, Shape
from puzzlekit.draw.palette import GREEN, SERIES
from puzzlekit.table.pictures import Show
from puzzlekit.watching import panels
from puzzlekit.watching.by_value import ValueRun
from puzzlekit.watching.panels import HEIGHT, PAGE, WIDTH, Area, Captioned, Plot, card
from puzzlekit.watching.steps import Curve
from puzzlekit.watching.timeline import Timeline
from puzzlekit.watching.trace import Trace, TraceRow
from puzzlekit.wording import counted, written


class WalkTimeline(Timeline[ValueRun]):
    jump = "Next move"

    def __init__(self, runs: Sequence[ValueRun], show: Show) -> None:
        super().__init__(runs, show)
        self.seconds_a_step = max(0.05, min(1.2, 30 / (self.last or 1)))
        self._states = {run: [s.state for s in run.strides] + _last_move(run) for run in runs}
        self._values = {
            run: [run.value_of(state, step) for step, state in enumerate(self._states[run])]
            for run in runs
        }
        curves = [
            Curve(run.name, "Value", [] if None in values else [value or 0 for value in values])
            for run, values in self._values.items()
        ]
        self._plot = Plot(curves)

    def scene(self, step: int) -> Scene:
        above, below = PAGE.rows(250, 156)
        shapes: list[Shape] = []
        for index, column in enumerate(above.columns(*[1] * len(self.runs))):
            run, (top, rest) = self.runs[index], column.rows(22, 220)
            at = min(step, len(self._states[run]) - 1)
            value = self._values[run][at] if at >= 0 else None
            words = "" if value is None else f"value {written(value)}"
            shapes += panels.heading(top, run.name, SERIES[index], words)
            if len(self.runs) == 1 and step < run.last and run.strides[-1].variables:
                rest, notes = rest.columns(4, 1)
                values = {name: written(n) for name, n in run.strides[step].variables.items()}
                shapes += self._card_of(values, notes, "Its variables")
            shapes += self._choice(run, step, rest) if step < run.last else self._end(run, rest)
        if len(self.runs) == 1 and step < self.last:
            walk, below = below.columns(1, 1)
            shapes += self._walk(self.runs[0], step, walk, "The walk so far, with its values")
        return Scene(WIDTH, HEIGHT, shapes + self._plot.draw(step, below))

    def _choice(self, run: ValueRun, step: int, area: Area) -> list[Shape]:
        """The state, and its neighbours with the values that the function asked for."""
        stride, onward = run.strides[step], self._states[run][step + 1 : step + 2]
        children = []
        for child in stride.children:
            words = written(stride.values[child]) if child in stride.values else ""
            if child in onward and child != stride.state:
                children.append(Captioned(child, f"next: {words}" if words else "next", GREEN))
            else:
                children.append(Captioned(child, words))
        return panels.expansion(area, "At", stride.state, children, self._thumbnails)

    def _end(self, run: ValueRun, area: Area) -> list[Shape]:
        if len(run.ending.states) != 1:
            return self._walk(run, run.last, area, "The walk")
        answer, walk = area.columns(1, 3 if len(self.runs) == 1 else 2)
        shapes, inner = card(answer, "It returned")
        shapes += self._thumbnails.draw(run.ending.states[0], inner.inset(2), GREEN)
        return shapes + self._walk(run, run.last, walk, "The walk")

    def _walk(self, run: ValueRun, step: int, area: Area, title: str) -> list[Shape]:
        shapes, inner = card(area, title)
        so_far = zip(self._states[run][: step + 1], self._values[run])
        visits = [next(stay) for _, stay in groupby(so_far, key=lambda visit: visit[0])]
        values = ["" if value is None else written(value) for _, value in visits]
        return shapes + self._thumbnails.path([state for state, _ in visits], inner, 56, values)

    def _landmarks(self, run: ValueRun) -> Sequence[int]:
        states = self._states[run]
        return [step for step in range(1, run.last) if states[step] != states[step - 1]]

    def _doing(self, run: ValueRun, step: int) -> str:
        stride, states = run.strides[step], self._states[run]
        neighbours = counted(len(stride.children), "neighbour")
        here = f"At {self._described(run, step)}, with {neighbours}."
        if step + 1 == len(states):
            return here
        if states[step + 1] == stride.state:
            return f"{here} It stays."
        verb = "It moves to" if states[step + 1] in stride.children else "Next it expands"
        return f"{here} {verb} {self._described(run, step + 1)}."

    def _described(self, run: ValueRun, step: int) -> str:
        name, value = self._name(self._states[run][step]), self._values[run][step]
        return name if value is None else f"{name} (value {written(value)})"

    def _outcome(self, run: ValueRun) -> str:
        found, states = run.ending.remark or "returned", run.ending.states
        if len(states) == 1:
            value = run.value_of(states[0], run.last)
            found = f"returned {self._name(states[0])}"
            found += "" if value is None else f" (value {written(value)})"
        return f"It {found}, after {counted(run.last, 'step')}."

    def trace(self, index: int) -> Trace:
        run = self.runs[index]

        def row(step: int) -> TraceRow:
            return TraceRow(run.strides[step].state, None, remark=self._doing(run, step))

        return Trace(run.last, row, self._last_words(run), False)


def _last_move(run: ValueRun) -> list[Any]:
    """The state that it returned, if that is one more move and was never expanded."""
    if not (run.ending.states and run.strides):
        return []
    end = run.ending.states[-1]
    is_new = all(stride.state != end for stride in run.strides)
    return [end] if is_new and end in run.strides[-1].children else []
