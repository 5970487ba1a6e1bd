"""Find what the columns of a function's collections hold, from all their copies.

Nothing depends on what a variable is called. A column holds parents only if, in every entry of
every copy, its state had by then generated the entry's own state.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from puzzlekit.watching.copies import Copy, Entry
from puzzlekit.watching.recorder import Recording
from puzzlekit.watching.steps import Numbers


class Columns(NamedTuple):
    state: str  # the one with the state that an entry is about
    parent: str | None
    numbers: tuple[str, ...]

    def numbers_of(self, entry: Entry) -> dict[str, float]:
        return {column: number for column, number in entry.numbers if column in self.numbers}

    def named_numbers(self, entry: Entry) -> Numbers:
        return tuple((field_name(column), n) for column, n in self.numbers_of(entry).items())


def field_name(column: str) -> str:
    """What the function calls a column. A place in a tuple and a dict's value have no name."""
    name = column.rpartition(".")[2]
    return "" if name.isdigit() or column == "value" else name


def entries_of(recording: Recording, name: str) -> Iterator[tuple[int, Entry]]:
    """Each different entry that a variable held, with the first step at which it did."""
    met: set[Entry] = set()
    for step, detail in enumerate(recording.details):
        copy = detail.variables.get(name)
        for entry in copy.entries if isinstance(copy, Copy) else ():
            if entry not in met:
                met.add(entry)
                yield step, entry


def state_column(recording: Recording, name: str) -> str | None:
    """For a collection that is not the frontier. None unless it is plain which column that is."""
    rows = [dict(entry.states) for _, entry in entries_of(recording, name)]
    if any("key" in row for row in rows):
        return "key"
    full = [c for c in (rows[0] if rows else ()) if "<" not in c and all(c in row for row in rows)]
    return "" if "" in full else full[0] if len(full) == 1 else None


def read_columns(
    recording: Recording, name: str, state: str, generated: dict[tuple[int, int], int]
) -> Columns:
    """`generated` has the first step at which each state generated each of its children."""
    is_own: dict[str, bool] = defaultdict(lambda: True)
    is_parent: dict[str, bool] = defaultdict(lambda: True)
    numbers: dict[str, None] = {}
    for step, entry in entries_of(recording, name):
        if (own := entry.state(state)) is None:
            continue
        numbers |= dict.fromkeys(column for column, _ in entry.numbers)
        states = dict(entry.states)
        is_root = recording.first_seen[own] < 0  # its parent may be None, itself or anything
        for column in [*states, *(column for column, _ in entry.numbers)]:
            is_own[column] &= states.get(column) == own
            if not is_root:
                is_parent[column] &= generated.get((states.get(column, -1), own), step + 1) <= step
    parents = [column for column, holds in is_parent.items() if holds and not is_own[column]]
    # A state that is a number, or is made of numbers, is not one of the entry's numbers.
    not_numbers = [state, *parents, *(c for c, holds in is_own.items() if holds and c in is_parent)]
    kept = [c for c in numbers if not any(_is_within(c, other) for other in not_numbers)]
    return Columns(state, parents[0] if parents else None, tuple(kept))


def _is_within(column: str, outer: str) -> bool:
    return outer in ("", column) or column.startswith(f"{outer}.")
