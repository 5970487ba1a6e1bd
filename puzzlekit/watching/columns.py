"""Find what the columns of a function's collections hold, from all their copies.

Nothing depends on what a variable is called. A column holds parents only if, in every entry of
every copy, its state had by then generated the entry's own state.
"""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from puzzlekit.watching.copies import Copy, Item
from puzzlekit.watching.recorder import Recording
from puzzlekit.watching.steps import Numbers


class Columns(NamedTuple):
    state: str  # the one with the state that an entry is about
    parent: str | None
    numbers: tuple[str, ...]

    def numbers_of(self, entry: Item) -> dict[str, float]:
        return {column: number for column, number in entry.numbers if column in self.numbers}

    def named_numbers(self, entry: Item, without: str | None = None) -> Numbers:
        return tuple((field_name(c), n) for c, n in self.numbers_of(entry).items() if c != without)


def field_name(column: str) -> str:
    """What the function calls a column. A place in a tuple and a dict's value have no name."""
    name = column.rpartition(".")[2]
    return "" if name.isdigit() or column == "value" else name


def entries_of(recording: Recording, name: str) -> Iterator[tuple[int, Item]]:
    """Each different entry that a variable held, with the first step at which it did."""
    met: set[Item] = set()
    for step, detail in enumerate(recording.details):
        copy = detail.variables.get(name)
        for entry in copy.entries if isinstance(copy, Copy) else ():
            if entry not in met:
                met.add(entry)
                yield step, entry


def state_column(recording: Recording, name: str) -> str | None:
    """The column with the state that each entry is about, or None if that is not clear."""
    rows = [dict(entry.states) for _, entry in entries_of(recording, name)]
    if any("key" in row for row in rows):
        return "key"
    full = [c for c in (rows[0] if rows else ()) if "<" not in c and all(c in row for row in rows)]
    return "" if "" in full else full[0] if len(full) == 1 else None


def read_columns(
    recording: Recording, name: str, state: str, generated: dict[tuple[int, int], int]
) -> Columns:
    """`generated` has the first step at which each state generated each of its children."""
    numbers: dict[str, None] = {}
    owns: list[set[str]] = []  # for each entry, the columns that have its own state
    parents: list[set[str]] = []  # and those whose state had generated it
    for step, entry in entries_of(recording, name):
        if (own := entry.state(state)) is None:
            continue
        numbers |= dict.fromkeys(column for column, _ in entry.numbers)
        owns.append({column for column, other in entry.states if other == own})
        if recording.first_seen[own] >= 0:  # a root's parent may be None, itself or anything
            parents.append({c for c, up in entry.states if generated.get((up, own), inf) <= step})
    own_columns = set.intersection(*owns) if owns else {state}
    parent_columns = set.intersection(*parents) - own_columns if parents else set()
    # A state that is a number, or is made of numbers, is not one of the entry's numbers.
    not_numbers = parent_columns | (own_columns if parents else {state})
    kept = [c for c in numbers if not any(_is_within(c, other) for other in not_numbers)]
    return Columns(state, min(parent_columns, default=None), tuple(kept))


def _is_within(column: str, outer: str) -> bool:
    return outer in ("", column) or column.startswith(f"{outer}.")
