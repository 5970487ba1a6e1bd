"""The commonest faults of a search that returns a path. Each is named only where it is seen."""

import sys
from collections.abc import Iterator
from itertools import pairwise
from types import FrameType
from typing import Any

from puzzlekit.course import Function, Mistake
from puzzlekit.wording import is_learners

from .searches import Calls, brief


class PathCalls(Calls):
    """Also looks at the search's own dict of parents, if it has one, whenever it is called."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._earlier: dict[tuple[Any, Any], Any] = {}  # (state, child): the parent that child had
        self._circle: Mistake | None = None
        self._lines_left = 0

    def path_from(self, search: Function, *others: Any) -> Any:
        """Run a search. `others` are its arguments after the goal test."""
        tracer = sys.gettrace()
        try:
            return search(self.start, self.neighbours, self.is_goal, *others)
        except Mistake as mistake:
            if self._circle and isinstance(mistake.__context__, RecursionError):
                raise self._circle from None
            raise
        finally:
            sys.settrace(tracer)

    def neighbours(self, state: Any) -> list[Any]:
        children, self._circle = super().neighbours(state), None
        if isinstance(state, str):  # only on the small graphs, as looking is slow
            for _, table in _dicts(sys._getframe(1)):
                for child in children:
                    if isinstance(table.get(child), str):
                        self._earlier.setdefault((state, child), table[child])
        return children

    def is_goal(self, state: Any) -> bool:
        found = super().is_goal(state)
        if found and not self.is_large:
            self._look_for_a_circle([state, *self.expanded[-1:]], sys._getframe(1))
        return found

    def _look_for_a_circle(self, ends: list[Any], frame: FrameType) -> None:
        """A circle alone is no fault: a search may stop at a start that is its own parent.

        So from here we count the lines that it runs, and stop it only if it goes on and on.
        """
        for name, table in _dicts(frame):
            if circle := _circle(table, next((end for end in ends if end in table), self.start)):
                self._circle = _goes_round(name, circle)
                self._lines_left = 20_000 + 200 * len(table)
                sys.settrace(self._count_line)
                for caller in _learners_frames(frame):
                    caller.f_trace = self._count_line
                return

    def _count_line(self, frame: FrameType, event: str, _: Any) -> Any:
        if not self._circle or not is_learners(frame.f_code.co_filename):
            return None
        self._lines_left -= 1
        if self._lines_left < 0:
            raise self._circle
        return self._count_line

    def replaced_parent(self, path: list[Any], depths: dict[Any, int]) -> str:
        """Words for a step of the path whose child had been given a nearer parent before."""
        for parent, child in pairwise(path):
            first = self._earlier.get((parent, child))
            if first in depths and depths[first] < depths[parent]:
                return (
                    f"{child} had the parent {first} already, and then it gets a new parent, "
                    f"{parent}, which is further from the start. Keep the first parent: a state "
                    "counts as seen when it joins the frontier, and not only when it leaves."
                )
        return ""

    def kept_first_path(self, path: list[Any], cost: Function) -> str:
        """Words for a path made of first meetings, though a cheaper way was met in time."""
        g, first, done, cheaper = {self.start: 0}, {}, set(), []
        for state in self.expanded:
            done.add(state)
            for child in self._neighbours(state) if state in g else ():
                if child not in g:
                    g[child], first[child] = g[state] + cost(state, child), state
                elif child in path and child not in done:
                    cheaper += [(state, child)] if g[state] + cost(state, child) < g[child] else []
        if not cheaper or any(first.get(child) != parent for parent, child in pairwise(path)):
            return ""
        state, child = cheaper[0]
        return (
            f"Here it keeps the first path that it found to {brief(child)}, from "
            f"{brief(first[child])}. Later it expanded {brief(state)}, which gives a cheaper one, "
            "but that did not replace the first."
        )


def _learners_frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame and is_learners(frame.f_code.co_filename):
        yield frame
        frame = frame.f_back


def _dicts(frame: FrameType) -> Iterator[tuple[str, dict[Any, Any]]]:
    for caller in _learners_frames(frame):
        yield from ((name, v) for name, v in caller.f_locals.items() if isinstance(v, dict))


def _circle(table: dict[Any, Any], state: Any) -> list[Any]:
    """The states that come round again, if one follows the table from this state."""
    trail = [state]
    while isinstance(parent := table.get(trail[-1]), type(state)):
        if parent in trail:
            return [*trail[trail.index(parent) :], parent]
        trail.append(parent)
    return []


def _goes_round(name: str, circle: list[Any]) -> Mistake:
    links = ", and ".join(f"the parent of {brief(a)} is {brief(b)}" for a, b in pairwise(circle))
    return Mistake(
        "It reached a goal, and then it did not end.",
        diagnosis=f"`{name}` goes round in a circle: {links}. Followed back from the goal, the "
        "parents must end at the start, whose parent is None.",
    )
