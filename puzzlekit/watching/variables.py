"""Note what a function's variables hold, in a few bytes each, since they will change.

Notes are plain tuples of numbers and text, with states by number. Python's garbage collector
skips those, where a million objects of any other kind would stall the slider.
"""

import queue
from collections import deque
from collections.abc import Mapping, Sequence
from numbers import Real
from operator import itemgetter
from typing import Any, NamedTuple

from puzzlekit.wording import counted, shortened

ENDS = 3  # items noted from each end of a list
CURRENT = ...  # stands for the state that is being expanded
_SEQUENCES = (list, deque, tuple)
_QUEUE_METHODS = ("pop", "get", "remove", "dequeue", "__len__")
_both_ends = itemgetter(*range(ENDS), *range(-ENDS, 0))

Notes = tuple[Any, ...]  # names and values by turns; a collection is (size, *ends)
Found = tuple[int, Any, bool]  # an Entry, with the state's number in place of the state


class Entry(NamedTuple):
    """A state as it sat in a list, and the number that sat with it, such as its priority."""

    state: Any
    number: Any = None
    is_path: bool = False


class Collection(NamedTuple):
    size: int
    ends: Sequence[Entry] = ()  # from the front, and then from the back

    def __str__(self) -> str:
        if not self.ends:
            return f"{self.size:,}"
        return counted(self.size, "path" if self.ends[0].is_path else "state")


def written(value: Any) -> str:
    """A noted value, as short as it can be read."""
    if isinstance(value, float):
        is_whole = value % 1 == 0 and abs(value) < 1e9
        return written(int(value)) if is_whole else f"{value:.4g}".replace("inf", "∞")
    if type(value) is int:
        return f"{value:,}" if abs(value) < 10**18 else f"{value.bit_length():,} bits"
    return shortened(repr(value) if isinstance(value, str) else str(value), 24)


class Reader:
    """Knows a state when it sees one, even inside a path, a (priority, state) pair or a node."""

    def __init__(self, states: Sequence[Any], numbers: Mapping[Any, int]) -> None:
        self._states, self._numbers = states, numbers
        self._kinds = (tuple,) if isinstance(states[0], tuple) else (type(states[0]),)
        self._states_are_numbers = isinstance(states[0], Real)

    def number(self, value: Any) -> int | None:
        """None for anything but a state that the search has met. The start is number 0."""
        try:
            return self._numbers.get(value) if isinstance(value, self._kinds) else None
        except TypeError:  # a tuple with a list in it
            return None

    def end_of_path(self, value: Any) -> int | None:
        is_path = isinstance(value, _SEQUENCES) and value and self.number(value[0]) == 0
        return self.number(value[-1]) if is_path else None

    def find(self, item: Any) -> Found | None:
        if (state := self.number(item)) is not None:
            return state, None, False
        if (state := self.end_of_path(item)) is not None:
            return state, None, True
        parts = item if isinstance(item, _SEQUENCES) else _fields(item)
        if not 0 < len(parts) <= 8:
            return None
        first = next(iter(parts))
        if type(first) is tuple and first and self.number(first) is None:
            first = first[0]  # a priority with a tie-breaker
        # Where states are numbers, so is a priority, and it comes first.
        for part in reversed(parts) if self._states_are_numbers else parts:
            beside = first if isinstance(first, int | float) and first is not part else None
            if (state := self.number(part)) is not None:
                return state, beside, False
            if (state := self.end_of_path(part)) is not None:
                return state, beside, True
        return None

    def note(self, variables: dict[str, Any], current: Any) -> Notes:
        notes: list[Any] = []
        for name, value in variables.items():
            if not callable(value) and name[0] not in "._":
                note = self._note(value, current)
                if note is not None:
                    notes += name, note
        return tuple(notes)

    def read(self, notes: Notes) -> dict[str, Any]:
        def entry(end: int | Found) -> Entry:
            state, *rest = end if isinstance(end, tuple) else (end,)
            return Entry(self._states[state], *rest)

        return {
            name: Collection(note[0], [*map(entry, note[1:])]) if type(note) is tuple else note
            for name, note in zip(notes[::2], notes[1::2])
        }

    def _note(self, value: Any, current: Any) -> Any:
        if isinstance(value, (int, float)):
            return value
        if value is current:
            return CURRENT
        if isinstance(value, (dict, set)):
            return (len(value),)
        if isinstance(value, (list, deque)):
            return self._sequence(value)
        if self.number(value) is not None:
            return None
        if isinstance(value, tuple):
            return self._sequence(value)
        if isinstance(value, frozenset):
            return (len(value),)
        if isinstance(value, queue.Queue):
            return self._sequence(value.queue)
        if isinstance(value, queue.SimpleQueue):
            return (value.qsize(),)
        if isinstance(value, str):
            return value[:30]
        if isinstance(value, Real):
            return value
        if any(hasattr(type(value), name) for name in _QUEUE_METHODS):  # of the learner's making
            inside = (part for part in _fields(value) if isinstance(part, (list, deque)))
            return next(map(self._sequence, inside), None)
        return None

    def _sequence(self, items: Any) -> Any:
        size = len(items)
        ends = items if size <= 2 * ENDS else _both_ends(items)
        note: list[Any] = [size]
        for item in ends:
            end: int | Found | None = self.number(item)
            if end is None and (end := self.find(item)) is None:
                return None if isinstance(items, tuple) else (size,)
            note.append(end)
        return tuple(note)


def _fields(item: Any) -> list[Any]:
    if slots := getattr(type(item), "__slots__", ()):
        return [getattr(item, name, None) for name in slots]
    return list(getattr(item, "__dict__", {}).values())


def size_of(name: str, notes: Notes) -> int:
    """Of the collection with this name, or 0 where there is none."""
    names = notes[::2]
    note = notes[2 * names.index(name) + 1] if name in names else None
    return note[0] if type(note) is tuple else 0
