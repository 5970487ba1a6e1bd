"""Copy a function's variables, which will change, into a form that will not.

Whatever a collection holds (states, paths, tuples or nodes) is copied as a table, with a row for
each `Item` and a column for each of its parts:

    (7, 2, [S, A])         numbers {"0": 7, "1": 2}    states {"2": A, "2<": S}
    Node(A, parent, g=4)   numbers {"g": 4}            states {"state": A, "parent.state": S}
    dist[A] = 4            numbers {"value": 4}        states {"key": A}

A path stands for its last state, and the column with "<" has the state before that. Where states
are themselves numbers, a part may be copied as both. What each column means is for `explain`.
"""

import heapq
from collections import deque
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

from puzzlekit.watching.frames import COLLECTIONS, fields_of

SEQUENCES = (list, deque, tuple)
MAX_SEQUENCE, MAX_TABLE = 2_000, 300  # entries of one collection, for it to be copied whole
ALLOWANCE, MAX_AFTERWARDS = 100_000, 20  # entries in a whole run, and of one collection after that
ENDS = 3  # entries that are copied from each end of a list that is too long
_MAX_PARTS = 10  # of a tuple or a node


class Item(NamedTuple):
    states: tuple[tuple[str, int], ...]  # a column, and a state's number in the recording
    numbers: tuple[tuple[str, float], ...] = ()
    path_length: int = 0

    def state(self, column: str) -> int | None:
        for name, state in self.states:
            if name == column:
                return state
        return None


class Copy(NamedTuple):
    """A collection, at one moment."""

    kind: type  # list, set or dict
    size: int
    # As stored. Of a large list only the ends, and of a large dict only the states in hand.
    entries: tuple[Item, ...]
    is_new: bool  # whether its name meant another object at the last copy
    heap_order: tuple[int, ...] | None = None  # the places of the entries, as heappop takes them
    text: str = ""  # of a small one that has no states, such as a table of costs by name

    @property
    def is_whole(self) -> bool:
        return len(self.entries) == self.size


class OneState(NamedTuple):
    state: Any


def is_number(value: Any) -> bool:
    is_usual = type(value) is int or type(value) is float  # far quicker to ask than Real
    return is_usual or (isinstance(value, Real) and not isinstance(value, bool))


def asked(function: Any, *arguments: Any) -> Any:
    """A learner's function's answer, or None if it fails or gives no number."""
    try:
        answer = function(*arguments)
    except Exception:
        return None
    return answer if is_number(answer) else None


class Copier:
    def __init__(self, start: Any, numbers: Mapping[Any, int]) -> None:
        self._start, self._numbers = start, numbers
        self._state_type: Any = tuple if isinstance(start, tuple) else type(start)
        self._allowance = ALLOWANCE
        self.last: dict[str, Any] = {}  # the collections at the last copy, by name
        # What cannot change is read once, and then found by its id.
        # The value is kept beside its entry, or Python could give that id to another object.
        self._read: dict[int | tuple[int, int], tuple[Any, Item]] = {}

    def number(self, value: Any) -> int | None:
        """None for anything but a state that the search has met. The start is number 0."""
        try:
            return self._numbers.get(value) if isinstance(value, self._state_type) else None
        except TypeError:  # a tuple with a list in it
            return None

    def end_of_path(self, value: Any) -> int | None:
        """The last state of what may be a path from the start."""
        if not (isinstance(value, SEQUENCES) and value and self.number(value[0]) == 0):
            return None
        is_all_states = len(value) < 3 or self.number(value[-2]) is not None
        return self.number(value[-1]) if is_all_states else None

    def copy(
        self, variables: Mapping[str, Any], in_hand: Sequence[Any], has_heap: bool
    ) -> dict[str, Any]:
        """Numbers, text and None stay as they are. `in_hand` is a state and its children."""
        copies: dict[str, Any] = {}
        collections: dict[str, Any] = {}
        for name, value in variables.items():
            if callable(value) or (value is self._start and name == "start"):
                continue
            if value is None or isinstance(value, Real):
                copies[name] = value
            elif self.number(value) is not None:
                copies[name] = OneState(value)
            elif isinstance(value, str):
                copies[name] = value[:30]
            elif any(value is other for other in collections.values()):
                continue  # a second name for the same collection
            elif isinstance(value, COLLECTIONS) or self.end_of_path(value) is not None:
                collections[name] = value
                copies[name] = self._collection(name, value, in_hand, has_heap)
        self.last = collections
        if len(self._read) > 2 * MAX_SEQUENCE:
            self._read.clear()
        return copies

    def _collection(self, name: str, value: Any, in_hand: Sequence[Any], has_heap: bool) -> Copy:
        kind = list if isinstance(value, SEQUENCES) else dict if isinstance(value, dict) else set
        most = MAX_SEQUENCE if kind is list else MAX_TABLE
        is_whole = len(value) <= (most if self._allowance > 0 else MAX_AFTERWARDS)
        if kind is dict:
            keys = value if is_whole else [key for key in dict.fromkeys(in_hand) if key in value]
            entries = [self._row(key, value[key]) for key in list(keys)]
        elif is_whole:
            entries = [self._entry(item) for item in value]
        else:
            places = [*range(ENDS), *range(-ENDS, 0)] if kind is list else []
            entries = [self._entry(value[place]) for place in places]
        self._allowance -= len(entries)
        order = _heap_order(value) if has_heap and is_whole and isinstance(value, list) else None
        is_small = 0 < len(value) <= MAX_AFTERWARDS and not any(entry.states for entry in entries)
        text = _as_text(kind(value)) if is_small else ""
        return Copy(kind, len(value), tuple(entries), value is not self.last.get(name), order, text)

    def _row(self, key: Any, value: Any) -> Item:
        if (id(key), id(value)) in self._read:
            return self._read[id(key), id(value)][1]
        if (state := self.number(key)) is None:
            return Item(())
        is_state = self.number(value) is not None
        entry = self._parts(value, "value", levels=0 if is_state else 3)
        entry = Item((("key", state), *entry.states), entry.numbers, entry.path_length)
        if self._is_fixed(value):
            self._read[id(key), id(value)] = (key, value), entry
        return entry

    def _entry(self, item: Any) -> Item:
        if id(item) in self._read:
            return self._read[id(item)][1]
        state = self.number(item)
        entry = self._parts(item, "", levels=3) if state is None else Item((("", state),))
        if self._is_fixed(item):
            self._read[id(item)] = item, entry
        return entry

    def _is_fixed(self, value: Any) -> bool:
        """Whether it cannot change. A tuple can, if it holds a list or a node."""
        if isinstance(value, tuple):
            return len(value) <= _MAX_PARTS and all(map(self._is_fixed, value))
        return value is None or isinstance(value, (self._state_type, int, float, str))

    def _parts(self, value: Any, column: str, levels: int) -> Item:
        """Every reading of a value: (S, A) may be a path, or a state and its parent."""
        states: list[tuple[str, int]] = []
        numbers = [(column, value)] if is_number(value) else []
        length = 0
        if (state := self.number(value)) is not None:
            states.append((column, state))
        elif (end := self.end_of_path(value)) is not None:
            length = len(value)
            states.append((column, end))
            if length > 1 and (before := self.number(value[-2])) is not None:
                states.append((f"{column}<", before))
        # A priority such as (3, 2) may happen to equal a cell of a grid, so its parts are read too.
        is_cell = isinstance(value, tuple) and len(value) <= 3
        is_atom = bool(numbers) or (state is not None and not is_cell)
        parts = _named_parts(value) if levels and not is_atom and length <= 4 else {}
        for name, part in parts.items():
            is_link = _is_link(value, part)
            deeper = min(1, levels - 1) if is_link else levels - 1
            inner = self._parts(part, f"{column}.{name}".lstrip("."), deeper)
            states += inner.states
            numbers += () if is_link else inner.numbers
            length = length or (0 if is_link else inner.path_length)
        return Item(tuple(states), tuple(numbers), length)


def _as_text(collection: Any) -> str:
    parts = [*collection, *(collection.values() if isinstance(collection, dict) else ())]
    is_plain = all(part is None or isinstance(part, str | int | float) for part in parts)
    return repr(collection)[:400] if is_plain else ""


def _named_parts(value: Any) -> dict[str, Any]:
    if value is None or isinstance(value, str | Real) or callable(value):
        return {}
    if isinstance(value, (dict, *SEQUENCES)) and len(value) > _MAX_PARTS:
        return {}
    if isinstance(value, dict):
        return {key: part for key, part in value.items() if isinstance(key, str)}
    if isinstance(value, SEQUENCES) and not hasattr(value, "_fields"):
        return {str(place): part for place, part in enumerate(value)}
    return fields_of(value)


def _is_link(value: Any, part: Any) -> bool:
    """Whether a part is another node, such as the parent. Its numbers are not this one's."""
    if type(part) is not type(value):
        return False
    return type(part) not in SEQUENCES or (len(part) == len(value) and not is_number(part[-1]))


def _heap_order(heap: list[Any]) -> tuple[int, ...] | None:
    places: dict[int, list[int]] = {}
    for place, item in enumerate(heap):
        places.setdefault(id(item), []).append(place)
    rest = heap.copy()
    try:
        return tuple(places[id(heapq.heappop(rest))].pop() for _ in heap)
    except Exception:  # a list that is no heap may hold things that cannot be compared
        return None
