"""A timeline is the pictures and words for every step of some runs, which share one slider."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from puzzlekit.diagrams import ShowsTrail
from puzzlekit.draw import Scene, Shape
from puzzlekit.draw.palette import SERIES
from puzzlekit.table.pictures import Show, view_of
from puzzlekit.watching import panels
from puzzlekit.watching.by_value import ValueRun
from puzzlekit.watching.copies import OneState
from puzzlekit.watching.panels import Area, Plot, Strip, Thumbnails, card
from puzzlekit.watching.steps import Listing, Member, Run, Status, Step, numbers_in_words
from puzzlekit.watching.trace import Trace, TraceRow, one_line
from puzzlekit.wording import counted, written

R = TypeVar("R", Run, ValueRun)
MAX_LISTED = 40  # entries of one variable


class Timeline(ABC, Generic[R]):
    """Step 0 is the first thing that a function did. The step after its last shows how it ended."""

    jump = "Next depth"
    seconds_a_step = 0.7

    def __init__(self, runs: Sequence[R], show: Show) -> None:
        self.runs: Sequence[R] = runs
        self.last = max(run.last for run in runs)
        self.poster_step = self.last
        self._show = show
        moves = ((state, child) for state, children in runs[0].calls for child in children)
        self._thumbnails = Thumbnails(runs[0].start, show, moves, share=2 / (len(runs) + 1))

    @abstractmethod
    def scene(self, step: int) -> Scene: ...

    @abstractmethod
    def _doing(self, run: R, step: int) -> str:
        """What happens at a step, in a sentence."""

    @abstractmethod
    def trace(self, index: int) -> Trace: ...

    @abstractmethod
    def _outcome(self, run: R) -> str:
        """What a function that ended by itself has found, in a sentence."""

    @abstractmethod
    def _landmarks(self, run: R) -> Sequence[int]:
        """The steps that the jump button stops at."""

    def jump_from(self, step: int) -> int:
        """The next landmark of the first run that is still going."""
        run = next((run for run in self.runs if step < run.last), self.runs[0])
        return next((mark for mark in self._landmarks(run) if mark > step), max(step, run.last))

    def caption(self, step: int) -> str:
        if len(self.runs) == 1:
            return self._sentence(self.runs[0], step)
        sentences = ((run.name, self._sentence(run, step)) for run in self.runs)
        return "\n".join(f"{name}: {sentence}" for name, sentence in sentences if sentence)

    def captioned(self, step: int) -> Scene:
        """The scene with its words beneath, for a film. Every step has room for as many."""
        scene: Scene = self.scene(step)
        room = len(self.runs) + 1
        sentences = f"Step {step:,}. {self.caption(step) or self.faults()}".splitlines()
        lines = [line for sentence in sentences for line in textwrap.wrap(sentence, 105)]
        words: list[Shape] = [
            panels.label(10, scene.height + 10 + panels.LINE * row, line, scene.width - 20, 16)
            for row, line in enumerate(lines[:room])
        ]
        return Scene(scene.width, scene.height + panels.LINE * room + 4, [*scene.shapes, *words])

    def faults(self) -> str:
        return "\n".join(run.ending.fault for run in self.runs if run.ending.fault)

    def setting(self) -> str:
        """A graph or a typed tree in words, since the captions do not say what it is."""
        start = self._show(self.runs[0].start)
        view = view_of(start)
        return view.read_out(start) if isinstance(view, ShowsTrail) else ""

    def _name(self, state: Any) -> str:
        return self._thumbnails.name(state) or "a state"

    def _card_of(self, values: Mapping[str, Any], area: Area, title: str = "") -> list[Shape]:
        shapes, inner = card(area, title)
        return shapes + panels.variables(values, inner, self._thumbnails)

    def _last_words(self, run: R) -> str:
        return run.ending.fault or self._sentence(run, run.last)

    def _sentence(self, run: R, step: int) -> str:
        if step < run.last:
            return self._doing(run, step)
        ending = run.ending
        if ending.fault:
            return ""
        if ending.limit:
            return f"It had not finished. {ending.limit}"
        if not ending.result.expanded and len(ending.result.path or ()) != 1:
            return "It never called the neighbours that it was given, so there is little to see."
        return self._outcome(run)


class PathTimeline(Timeline[Run]):
    """What the pictures of a search for a path have in common, on boards, a grid or a graph."""

    _has_pictures = True  # whether a list of states is shown as pictures, or else by their names

    def trace(self, index: int) -> Trace:
        run = self.runs[index]
        ending = self._last_words(run)
        if run.ending.result.path and self._thumbnails.name(run.start):
            ending += f" The path: {', '.join(map(one_line, run.ending.result.path[:200]))}"
            ending += "." if len(run.ending.result.path) <= 200 else ", …"

        def row(number: int) -> TraceRow:
            step = run.steps[run.expansions[number]]
            waiting = None if step.frontier is None else list(step.frontier)
            return TraceRow(
                *(step.state, step.depth, step.g, step.h, step.f),
                None if waiting is None else [entry.state for entry in waiting],
                None if waiting is None else [entry.priority for entry in waiting],
                step.parent_state,
                _cheaper_ways(step, one_line),
            )

        return Trace(len(run.expansions), row, ending, run.is_ordered)

    def _landmarks(self, run: Run) -> Sequence[int]:
        return run.landmarks

    def _doing(self, run: Run, number: int) -> str:
        step = run.steps[number]
        name = self._name(step.state)
        place = name if step.depth is None else f"{name}, at depth {step.depth:,}"
        if step.repeats is not None:
            return f"Back at {place}, asking for its neighbours again."
        new = sum(child.status is Status.NEW for child in step.children)
        found = f"{counted(new, 'new neighbour')} and {len(step.children) - new} seen before"
        again = "It starts again. " if number and number == step.round_start else ""
        sentence = f"{again}Expanding {place}: {found if step.children else 'no neighbours'}."
        return f"{sentence} {_cheaper_ways(step, self._name)}".strip()

    def _outcome(self, run: Run) -> str:
        result = run.ending.result
        # No time is given: much of it went on recording.
        work = f"after expanding {counted(len(run.expansions), 'state')}"
        if repeats := run.last - len(run.expansions):
            work += f" and coming back to one {counted(repeats, 'time')}"
        if result.path:
            cost = f" at a cost of {written(result.cost)}" if run.is_priced else ""
            return f"Solved in {counted(len(result.path) - 1, 'move')}{cost}, {work}."
        if run.ending.remark:
            return f"It {run.ending.remark}, {work}."
        proof = result.reason if result.outcome == "impossible" else ""
        return f"It found no path, {work}. {proof}".strip()

    def _heading(self, index: int, step: int, area: Area) -> list[Shape]:
        run = self.runs[index]
        text = _position(run, run.steps[step]) if step < run.last else _verdict(run)
        alarm = step >= run.last and bool(run.ending.fault)
        return panels.heading(area, run.name, SERIES[index], text, alarm)

    @cached_property
    def _plot(self) -> Plot:
        return Plot([run.curve for run in self.runs])

    def _variables(
        self, run: Run, step: int, area: Area, values: Mapping[str, str | Strip] | None = None
    ) -> list[Shape]:
        """All of them, or else these `values`. Side by side there is no room for a title."""
        title = "Its variables" if step < run.last else "Its variables at the end"
        values = self.values(run, step) if values is None else values
        return self._card_of(values, area, title if len(self.runs) == 1 else "")

    def values(self, run: Run, number: int) -> dict[str, str | Strip]:
        """The function's variables at a step, as words or pictures."""
        variables: Mapping[str, Any] = run.at_return
        if number < run.last:
            step = run.steps[number]
            variables = ({"recursion depth": step.level} if step.level else {}) | step.variables
        return {name: self._value(value) for name, value in variables.items()}

    def _value(self, value: Any) -> str | Strip:
        if isinstance(value, OneState):
            is_named = self._thumbnails.is_brief(value.state) or not self._has_pictures
            return self._name(value.state) if is_named else Strip("a state", [(value.state, "")])
        if not isinstance(value, Listing):
            return written(value)
        entries = value.entries[:MAX_LISTED]
        size = counted(value.size, value.noun)
        if not any(entries):
            return value.text or (size if value.size else "empty")
        states = [entry.state for entry in entries if entry]
        may_repeat = len(set(states)) < len(states) or len(states) < value.size
        if value.noun == "state" and value.kind is list and may_repeat:
            size = f"{value.size:,} entries"  # which may be many more than its different states
        if self._has_pictures and (value.kind is list or value.is_frontier):
            pictured = [entry and (entry.state, _numbers_of(entry)) for entry in entries]
            return Strip(size, pictured, value.is_in_leaving_order)
        if self._has_pictures and not all(map(self._thumbnails.is_brief, states)):
            return size
        words = ", ".join(self._in_words(entry, value) if entry else "…" for entry in entries)
        return f"{size}: {words}" if value.size > 8 or value.noun == "path" else words

    def _in_words(self, entry: Member, listing: Listing) -> str:
        """Such as 'B←A 3', for a table which says that B comes from A, and costs 3."""
        has_parent = entry.parent is not None and listing.kind is dict and not listing.is_frontier
        parent = f"←{self._name(entry.parent)}" if has_parent else ""
        return f"{self._name(entry.state)}{parent} {_numbers_of(entry)}".strip()


def _numbers_of(entry: Member) -> str:
    return numbers_in_words(entry.numbers) if entry.priority is None else written(entry.priority)


def _cheaper_ways(step: Step, name: Callable[[Any], str]) -> str:
    return " ".join(
        f"A cheaper way to {name(child.state)}: {written(child.now)}, not {written(child.was)}."
        for child in step.children
        if child.status is Status.CHEAPER
    )


def _position(run: Run, step: Step) -> str:
    """Such as 'round 3, depth 2, g = 5'."""
    parts = []
    if len(run.round_starts) > 1:
        parts.append(f"round {run.round_starts.index(step.round_start) + 1}")
    if step.depth is not None:
        parts.append(f"depth {step.depth:,}")
    scores = {"g": step.g, "h": step.h, "f": step.f}
    parts += [f"{name} = {written(n)}" for name, n in scores.items() if n is not None]
    return ", ".join(parts)


def _verdict(run: Run) -> str:
    """How a run ended, in a few words."""
    ending, result = run.ending, run.ending.result
    if ending.fault:
        found = "stopped" if ending.answer is None else "wrong answer"
    elif result.path is None:
        found = ending.remark[:32] or ("gave up" if ending.limit else "no path")
    elif run.is_priced:
        found = f"cost {written(result.cost)}"
    else:
        found = counted(len(result.path) - 1, "move")
    return f"{found}, {len(run.expansions):,} expanded"
