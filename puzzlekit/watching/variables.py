"""Note what a function's variables hold, in a few bytes each, since they will change."""

import queue
from collections import deque
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

from puzzlekit.wording import counted, shortened

ENDS = 3  # items noted from each end of a list
_SEQUENCES = (list, deque, tuple)
_NOTHING = object()


class Entry(NamedTuple):
    """A state as it sat in a list, and the number that sat with it, such as its priority."""

    state: Any
    number: Any = None
    is_path: bool = False


class Collection(NamedTuple):
    size: int
    ends: tuple[Any, ...] = ()  # states or Entries, from the front and then from the back

    def entries(self) -> list[Entry]:
        return [end if type(end) is Entry else Entry(end) for end in self.ends]

    def __str__(self) -> str:
        if not self.ends:
            return f"{self.size:,}"
        return counted(self.size, "path" if self.entries()[0].is_path else "state")


class Current:
    """Stands for the state that is being expanded."""


def written(value: Any) -> str:
    """A noted value, as short as it can be read."""
    if isinstance(value, float):
        return (
            f"{value:.4g}".replace("inf", "∞")
            if value % 1 or abs(value) > 1e9
            else f"{value + 0:.0f}"
        )
    if type(value) is int and abs(value) < 10**18:
        return f"{value:,}"
    return shortened(repr(value) if isinstance(value, str) else str(value), 24)


class Reader:
    """Knows a state when it sees one, even inside a path, a (priority, state) pair or a node."""

    def __init__(self, start: Any, is_known: Callable[[Any], bool]) -> None:
        self._start, self._kind, self._is_known = start, type(start), is_known
        # A class of the game's own is proof enough; a tuple or a number could be anything.
        self._plain = isinstance(start, tuple | Real | str | frozenset)

    def is_state(self, value: Any) -> bool:
        try:
            return type(value) is self._kind and (not self._plain or self._is_known(value))
        except TypeError:  # a tuple with a list in it
            return False

    def is_path(self, value: Any) -> bool:
        return (
            isinstance(value, _SEQUENCES)
            and len(value) > 0
            and self.is_state(value[0])
            and value[0] == self._start
            and self.is_state(value[-1])
        )

    def entry(self, item: Any) -> Entry | None:
        if self.is_state(item):
            return Entry(item)
        if self.is_path(item):
            return Entry(item[-1], None, True)
        parts = item if isinstance(item, _SEQUENCES) else getattr(item, "__dict__", {}).values()
        if not 0 < len(parts) <= 8:
            return None
        first = next(iter(parts))
        first = first[0] if type(first) is tuple and first and not self.is_state(first) else first
        # Where states are numbers, so is a priority, and it comes first.
        for part in reversed(parts) if isinstance(self._start, Real) else parts:
            number = first if isinstance(first, int | float) and first is not part else None
            if self.is_state(part):
                return Entry(part, number)
            if self.is_path(part):
                return Entry(part[-1], number, True)
        return None

    def note(self, variables: dict[str, Any], current: Any) -> tuple[Any, ...]:
        """Names and notes by turns, in one flat tuple, which takes the least memory."""
        notes: list[Any] = []
        for name, value in variables.items():
            if name[0] not in "._" and not callable(value):
                note = self._note(value, current)
                if note is not _NOTHING:
                    notes += name, note
        return tuple(notes)

    def _note(self, value: Any, current: Any) -> Any:
        if isinstance(value, int | float):
            return value
        if self.is_state(value):
            return Current if value is current else _NOTHING
        if isinstance(value, dict | set | frozenset):
            return Collection(len(value))
        if isinstance(value, queue.Queue):
            value = value.queue
        if isinstance(value, _SEQUENCES):
            return self._sequence(value)
        if isinstance(value, queue.SimpleQueue):
            return Collection(value.qsize())
        if isinstance(value, str):
            return value[:30]
        return value if isinstance(value, Real) else _NOTHING

    def _sequence(self, items: Any) -> Any:
        size = len(items)
        ends = []
        for index in range(size) if size <= 2 * ENDS else (*range(ENDS), *range(-ENDS, 0)):
            item = items[index]
            if not self.is_state(item) and (item := self.entry(item)) is None:
                return _NOTHING if isinstance(items, tuple) else Collection(size)
            ends.append(item)
        return Collection(size, tuple(ends))


def by_name(notes: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(notes[::2], notes[1::2]))
