"""Which state was expanded at each step, and its children. States are kept once, by number."""

from array import array
from bisect import bisect_right
from typing import Any

NOBODY = -1


class Family:
    def __init__(self, start: Any) -> None:
        self.states: list[Any] = []
        self.numbers: dict[Any, int] = {}
        # By state:
        self.first_seen = array("i")  # the step that first generated it
        self.last_expanded = array("i")
        self._first_place, self._last_place = array("i"), array("i")  # its unclaimed places
        # By step:
        self.expanded = array("i")
        self._first_child = array("i", [0])
        # By place, which is one child of one step:
        self._children = array("i")
        self._next_place = array("i")  # where the same state turns up next
        self.number(start)

    def number(self, state: Any, step: int = NOBODY) -> int:
        number = self.numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.first_seen.append(step)
            for column in (self.last_expanded, self._first_place, self._last_place):
                column.append(NOBODY)
        return number

    def add(self, number: int, children: list[Any]) -> None:
        step = self.last_expanded[number] = len(self.expanded)
        self.expanded.append(number)
        for state in children:
            child, place = self.number(state, step), len(self._children)
            self._children.append(child)
            self._next_place.append(NOBODY)
            if self._first_place[child] == NOBODY:
                self._first_place[child] = place
            else:
                self._next_place[self._last_place[child]] = place
            self._last_place[child] = place
        self._first_child.append(len(self._children))

    def children(self, step: int) -> "array[int]":
        return self._children[self._first_child[step] : self._first_child[step + 1]]

    def claim(self, number: int) -> int:
        """The step that a plain queue would say this state came from: oldest first, in turn."""
        place = self._first_place[number]
        if place == NOBODY:
            return NOBODY
        self._first_place[number] = self._next_place[place]
        return bisect_right(self._first_child, place) - 1
