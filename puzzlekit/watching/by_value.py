"""Run a search that takes a `value`, and see from what it did whether it is a game or a walk."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from puzzlekit.limits import Budget
from puzzlekit.search.measure import choice_result
from puzzlekit.search.problem import Neighbours
from puzzlekit.search.two_players import own_value
from puzzlekit.watching.copies import asked, is_number
from puzzlekit.watching.game_tree import GameTree
from puzzlekit.watching.running import Call, Ending, remarked, run_to_end, states_in
from puzzlekit.watching.value_calls import Expanded, Valued, ValueRecorder
from puzzlekit.wording import brief, counted


@dataclass(frozen=True)
class Stride:
    """A step of a walk: one call of `neighbours`."""

    state: Any
    children: list[Any]
    variables: dict[str, Any]
    values: dict[Any, Any]  # by state, those that it asked for before its next step


class ValueRun:
    """A run of a function that takes a `value`. The constructor runs it."""

    def __init__(
        self,
        call: Call,
        start: Any,
        neighbours: Neighbours[Any],
        value: Callable[[Any], Any],
        seconds: float | None,
        max_states: int,
    ) -> None:
        self.name, self.start, self.neighbours, self.value = call.name, start, neighbours, value
        self._call = call
        self._recorder = ValueRecorder(start, neighbours, value, Budget(seconds, max_states))
        search = partial(self._recorder.record, call)
        self.ending = run_to_end(call, search, self._judge, self._recorder, seconds)
        self.is_walk = self._is_walk(self.ending.answer)

    @cached_property
    def tree(self) -> GameTree:
        return GameTree(self.start, list(self._recorder.events), self.value is own_value)

    @cached_property
    def strides(self) -> list[Stride]:
        strides: list[Stride] = []
        values: dict[Any, Any] = {}
        for event in self._recorder.events:
            if isinstance(event, Expanded):
                values = {} if strides else values
                strides.append(Stride(*event, values))
            elif isinstance(event, Valued) and is_number(event.worth):
                values[event.state] = event.worth
        return strides

    @property
    def calls(self) -> list[tuple[Any, list[Any]]]:
        return [(stride.state, stride.children) for stride in self.strides]

    def value_of(self, state: Any, step: int) -> float | None:
        """What `value` told the function at this step or the one before, or else says now."""
        for stride in reversed(self.strides[max(0, step - 1) : step + 1]):
            if state in stride.values:
                return stride.values[state]
        return asked(self.value, state)

    @property
    def last(self) -> int:
        return len(self.strides) if self.is_walk else len(self.tree.moments)

    def _is_walk(self, answer: Any) -> bool:
        tree = self.tree
        deeper = [moment.visit for moment in tree.moments if moment.visit.caller]
        if not any(visit.has_expanded for visit in deeper):  # it did not recurse
            if tree.undrawn or answer is None or self.start not in self._states_in(answer):
                return tree.undrawn > 0
            # It has stayed at the start. Or, where states are numbers, that may be a score.
            return not is_number(answer) or all(abs(answer) != abs(v.value or 0) for v in deeper)
        # A climb that recurses goes down one line, and every call returns the state at its end.
        searched = {visit.node for visit in deeper if visit.has_expanded}
        end = max(searched, key=lambda node: node.depth)
        return len(searched) == end.depth and bool(end.children) and end.state is answer

    def _states_in(self, answer: Any) -> tuple[Any, ...]:
        met = {self.start, *(state for stride in self.strides for state in stride.children)}
        if isinstance(answer, tuple) and len(answer) == 2 and not states_in(answer, met):
            answer = [part for part in answer if not is_number(part)]  # a state and its value
        return states_in(answer, met)

    def _judge(self, answer: Any) -> Ending:
        recorder, call = self._recorder, self._call
        if self._is_walk(answer):
            states = self._states_in(answer)
            found = "a state" if len(states) == 1 else counted(len(states), "state")
            remark = f"returned {found if states else brief(answer)}"
            return remarked(call, recorder, answer, remark, states)
        root = self.tree.returned[-1] if self.tree.returned else None
        score = root.value if root and root.caller is None else None
        is_pair = isinstance(answer, tuple | list) and len(answer) == 2
        if is_number(answer) and (root is None or score == answer):
            return Ending(choice_result((answer, None), recorder, self.name), answer)
        if is_pair and is_number(answer[0]) and self._is_child_or_none(answer[1]):
            return Ending(choice_result(answer, recorder, self.name), answer)
        if is_pair and root and score is not None and root.worked_out == answer:  # with a move
            move = answer[1] if answer[0] is score else answer[0]
            return Ending(recorder.report("solved", score=score, move=move, name=self.name), answer)
        if answer is None and recorder.budget.expanded:
            raise TypeError("A search for two players returns (score, best child), not None.")
        return remarked(call, recorder, answer, f"returned {brief(answer)}")

    def _is_child_or_none(self, part: Any) -> bool:
        """Judged by its type. A number never counts, because it may be the score."""
        return part is None or (isinstance(part, type(self.start)) and not is_number(part))
