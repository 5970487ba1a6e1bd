"""Record a search for a path. A step is one call of `neighbours`. This only copies."""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from puzzlekit.limits import Budget
from puzzlekit.search.measure import Meter
from puzzlekit.search.problem import Neighbours
from puzzlekit.watching.copies import Copier
from puzzlekit.watching.frames import COLLECTIONS, NO_STEP, CallStack, variables_in
from puzzlekit.watching.running import Call
from puzzlekit.watching.turns import Taking, Turns

WHOLE_STEPS = 3_000  # after these, only states and sizes are kept


class OwnPath(NamedTuple):
    """A variable that, at a call, led from the start to the state that was passed."""

    length: int
    before_last: int | None


@dataclass(slots=True)
class Detail:
    """What is kept of one of the first steps."""

    paths: dict[str, OwnPath]
    takings: dict[str, set[Taking]]  # what was done to each collection since the last turn ended
    is_second_ask: bool  # about the same state, within one turn of the function's loop
    variables: dict[str, Any] = field(default_factory=dict)  # copied when the turn ended


class Recording:
    """States are kept once, and numbered as they are met. Arrays spare the memory of a long run."""

    def __init__(self, start: Any) -> None:
        self.states: list[Any] = [start]
        self.first_seen = array("i", [NO_STEP])  # by state: the step that first generated it
        # By step:
        self.expanded = array("i")
        self.levels = array("i")  # of recursion: 1 where there is none
        self.callers = array("i")  # in a recursion, the step that was made one level up
        self.unexpanded = array("i")  # how many states were generated and not yet expanded
        # The size of each collection at the call, or -1 where there was none of that name:
        self.sizes: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self.details: list[Detail] = []
        self.all_children, self.first_child = array("i"), array("i", [0])
        # Of the whole run:
        self.used_heappop = False
        self.ended_mid_turn = False  # as a search does that returns a goal as soon as it sees one
        self.at_return: dict[str, Any] = {}

    def __len__(self) -> int:
        return len(self.unexpanded)  # it is written last, so a half-written step is not counted

    def children(self, step: int) -> "array[int]":
        return self.all_children[self.first_child[step] : self.first_child[step + 1]]

    def keep_first(self, count: int) -> None:
        """Forget the later steps, and the states that only they met."""
        del self.all_children[self.first_child[count] :], self.first_child[count + 1 :]
        by_step = self.expanded, self.levels, self.callers, self.unexpanded, *self.sizes.values()
        for column in by_step:
            del column[count:]
        known = 1 + max([0, *self.expanded, *self.all_children])
        del self.states[known:], self.first_seen[known:], self.details[count:]
        self.at_return = {}

    def size(self, name: str, step: int) -> int:
        sizes = self.sizes.get(name, ())
        return sizes[step] if step < len(sizes) else -1


class Recorder(Meter):
    """The `neighbours` that a watched function is handed."""

    def __init__(self, start: Any, neighbours: Neighbours[Any], budget: Budget) -> None:
        super().__init__(start, neighbours, budget)
        self.recording = Recording(start)
        self.numbers = {start: 0}
        self._was_expanded = bytearray(1)  # by state
        self._copier = Copier(start, self.numbers)
        self._open: list[Detail] = []  # the steps of the turn that is under way
        self._in_hand: list[Any] = []

    def record(self, call: Call, is_goal: Any) -> Any:
        """Run the function, and give its answer."""
        self._stack, self._turns = CallStack(sys._getframe()), Turns(self._end_turn)
        try:
            return call(self.start, self, is_goal)
        finally:
            self._turns.pause()
            del self.recording.details[len(self.recording) :]  # a step that a stop cut short
            self.recording.ended_mid_turn = bool(self._open)
            self._end_turn()
            self.recording.at_return = self._copy(self._stack.outermost_frames())
            self.recording.used_heappop = self._turns.used_heappop
            self._stack.clear()
            del self._stack, self._turns, self._copier

    def __call__(self, state: Any) -> list[Any]:
        recording = self.recording
        step = len(recording.unexpanded)
        is_second_ask = bool(self._open) and state == self._in_hand[0]
        if step <= WHOLE_STEPS:
            self._turns.pause()
            if not is_second_ask or step == WHOLE_STEPS:
                self._end_turn()
        call = self._stack.look(sys._getframe(1))
        found = super().__call__(state)
        variables = variables_in(self._stack.frames, type(self.start))
        self._note_sizes(variables, step)
        recording.levels.append(call.level)
        recording.callers.append(call.caller.step if call.caller else NO_STEP)
        for active in call.innermost.values():
            active.step = step
        if step < WHOLE_STEPS:
            self._in_hand = [state, *found]
            self._begin_turn(variables, is_second_ask)
        recording.unexpanded.append(len(self.numbers) - self._distinct_expanded)
        if step < WHOLE_STEPS:
            self._turns.follow(self._stack.frames, call.level > 1)
        return found

    def remember(self, state: Any, found: list[Any]) -> None:
        recording, step = self.recording, len(self.recording.unexpanded)
        number = self._number(state, NO_STEP)
        for child in found:
            recording.all_children.append(self._number(child, step))
        recording.first_child.append(len(recording.all_children))
        recording.expanded.append(number)
        self._distinct_expanded += not self._was_expanded[number]
        self._was_expanded[number] = True
        waiting = len(self.numbers) - self._distinct_expanded
        if waiting > (self.peak_frontier or 0):
            self.peak_frontier = waiting

    def exhausted(self) -> Iterable[Any] | None:
        return self.numbers if len(self.numbers) == self._distinct_expanded else None

    def _number(self, state: Any, step: int) -> int:
        states = self.recording.states
        number = self.numbers.setdefault(state, len(states))
        if number == len(states):
            states.append(state)
            self.recording.first_seen.append(step)
            self._was_expanded.append(False)
        return number

    def _note_sizes(self, variables: dict[str, Any], step: int) -> None:
        for name, value in variables.items():
            if isinstance(value, COLLECTIONS):
                sizes = self.recording.sizes[name]
                if len(sizes) < step:
                    sizes.extend([-1] * (step - len(sizes)))
                sizes.append(len(value))

    def _begin_turn(self, variables: dict[str, Any], is_second_ask: bool) -> None:
        detail = Detail({}, {}, is_second_ask)
        for name, value in variables.items():
            if id(value) in self._turns.takings:
                detail.takings[name] = self._turns.takings[id(value)]
                # After `todo = sorted(todo)`, the list that it takes from is not the one on show.
                if self._copier.last.get(name, value) is not value and value:
                    detail.takings[name] = {Taking.OTHER}
            if self._copier.end_of_path(value) == self.recording.expanded[-1]:
                before_last = self._copier.number(value[-2]) if len(value) > 1 else None
                detail.paths[name] = OwnPath(len(value), before_last)
        self.recording.details.append(detail)
        self._open.append(detail)

    def _end_turn(self) -> None:
        if self._open:
            variables = self._copy(self._stack.frames)
            for detail in self._open:
                detail.variables = variables
            self._open = []

    def _copy(self, frames: list[Any]) -> dict[str, Any]:
        variables = variables_in(frames, type(self.start))
        return self._copier.copy(variables, self._in_hand, self._turns.used_heappop)
