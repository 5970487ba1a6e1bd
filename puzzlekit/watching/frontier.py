"""Find which of a function's collections is its frontier, and follow each entry through it.

It is the one that held each state before it was expanded, lost it then, and gained nothing but
children. Its order of leaving is known only where the function was seen to take from its front,
from its back or by `heappop`, and every step bears that out. An order that merely fits is no fact.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from puzzlekit.watching.columns import entries_of
from puzzlekit.watching.copies import Copy, Item
from puzzlekit.watching.recorder import Recording
from puzzlekit.watching.turns import Taking


class Queued(NamedTuple):
    entry: Item
    origin: int | None  # the step that added it. None if two steps added just such an entry


@dataclass
class Frontier:
    name: str
    column: str  # with each entry's state
    order: Taking | None
    # By step:
    lines: list[list[Queued] | None] = field(default_factory=list)  # in leaving order, if known
    taken: dict[int, Queued] = field(default_factory=dict)  # the entry that left, to be expanded
    added: dict[int, list[Item]] = field(default_factory=dict)
    restarts: set[int] = field(default_factory=set)  # at which it was made afresh, from the start


class NotTheFrontier(Exception):
    """A step contradicts the collection, the column or the order that is being tried."""


def find_frontier(recording: Recording) -> Frontier | None:
    found: list[Frontier] = []
    for name in list(recording.sizes) if recording.details else ():
        first = next((entry for _, entry in entries_of(recording, name) if entry.states), None)
        for column, _ in first.states if first else [("", 0)]:
            for order in dict.fromkeys([_order_seen(recording, name), None]):
                try:
                    found.append(_follow(recording, Frontier(name, column, order)))
                    break
                except NotTheFrontier:
                    continue
    # A heap may have a set beside it, to look states up in. The heap says more.
    return max(found, key=lambda frontier: frontier.order is not None, default=None)


def _order_seen(recording: Recording, name: str) -> Taking | None:
    takings = set().union(*(detail.takings.get(name, ()) for detail in recording.details))
    if not takings and recording.used_heappop:
        return Taking.HEAP
    return takings.pop() if takings in ({Taking.FRONT}, {Taking.BACK}) else None


def _follow(recording: Recording, frontier: Frontier) -> Frontier:
    """Fill in a frontier's steps, or raise NotTheFrontier."""
    stored: list[Queued] | None = []  # after the step before. None if it was too large to copy
    has_lost_one = any(frontier.name in detail.takings for detail in recording.details)
    for step, detail in enumerate(recording.details):
        copy = detail.variables.get(frontier.name)
        if not isinstance(copy, Copy):
            raise NotTheFrontier
        if detail.is_second_ask:
            frontier.lines.append(frontier.lines[-1])
            continue
        if step and stored is not None:
            if _is_restart(recording, frontier, step, stored, copy):
                frontier.restarts.add(step)
                stored = []
            else:
                stored = _take(recording, frontier, step, stored, copy)
                has_lost_one = True
        if not copy.is_whole:
            stored = None
        elif stored is None:
            stored = [Queued(entry, None) for entry in copy.entries]
        else:
            stored = _add(recording, frontier, step, stored, copy.entries)
        frontier.lines.append(None if stored is None else _in_order(stored, copy, frontier.order))
    at_return = recording.at_return.get(frontier.name)
    lost_the_goal = isinstance(at_return, Copy) and at_return.size < len(stored or ())
    if frontier.order and isinstance(at_return, Copy) and len(recording) == len(frontier.lines):
        _check_last_taking(frontier.lines[-1] or [], at_return)
    # The start may have been taken out only at the end of its own turn.
    after_start = [queued.entry.state(frontier.column) for queued in frontier.lines[0] or ()]
    has_lost_one |= recording.size(frontier.name, 0) == 1 and 0 not in after_start
    # In a search by layers that ends at once, the first layer loses a state and gains none.
    has_gained_one = any(frontier.added.values()) or len(recording.states) == 1
    if not ((has_lost_one or lost_the_goal) and (has_gained_one or stored is None)):
        raise NotTheFrontier
    return frontier


def _check_last_taking(line: list[Queued], at_return: Copy) -> None:
    """The goal is never expanded, so only what is left at the return shows which entry went."""
    stayed = [queued.entry for queued in line[len(line) - at_return.size :]]
    is_known = at_return.is_whole and at_return.size < len(line)
    if is_known and Counter(stayed) != Counter(at_return.entries):
        raise NotTheFrontier


def _is_restart(
    recording: Recording, frontier: Frontier, step: int, stored: list[Queued], copy: Copy
) -> bool:
    """Whether the start is expanded again, and did not come from the frontier as it was."""
    if recording.expanded[step] != 0 or recording.size(frontier.name, step) != 0:
        return False
    return copy.is_new or all(queued.entry.state(frontier.column) != 0 for queued in stored)


def _take(
    recording: Recording, frontier: Frontier, step: int, stored: list[Queued], copy: Copy
) -> list[Queued]:
    """Note the entry that left for this step, and give those that stayed."""
    state, size = recording.expanded[step], recording.size(frontier.name, step)
    gone = len(stored) - size  # more than one, if the function skipped some
    if frontier.order:
        line = frontier.lines[-1] or []
        if not 1 <= gone <= len(line) or line[gone - 1].entry.state(frontier.column) != state:
            raise NotTheFrontier
        frontier.taken[step] = line[gone - 1]
        left = set(map(id, line[:gone]))
        return [queued for queued in stored if id(queued) not in left]
    lost = Counter(queued.entry for queued in stored) - Counter(copy.entries)
    held = [queued for queued in stored if queued.entry.state(frontier.column) == state]
    missing = [queued for queued in held if queued.entry in lost]
    # A list that is made afresh at each step, such as the children, only seems to lose states.
    was_emptied = size == 0 and gone > 1 and frontier.name not in recording.details[step].takings
    was_replaced = copy.is_new and (gone <= 0 or was_emptied)
    if not held or was_replaced or (gone <= 0 and copy.is_whole and not missing):
        raise NotTheFrontier
    if len(set(missing or held)) > 1:
        return stored
    frontier.taken[step] = taken = (missing or held)[0]
    return [queued for queued in stored if queued is not taken]


def _add(
    recording: Recording,
    frontier: Frontier,
    step: int,
    stayed: list[Queued],
    entries: Sequence[Item],
) -> list[Queued]:
    """The entries after a step, as stored, each with its origin."""
    old = tuple(queued.entry for queued in stayed)
    is_at_back, is_at_front = entries[: len(old)] == old, entries[len(entries) - len(old) :] == old
    if is_at_back and (not is_at_front or not old):
        added = list(entries[len(old) :])
        stored = stayed + [Queued(entry, step) for entry in added]
    elif is_at_front and (not is_at_back or len(entries) == len(old)):
        added = list(entries[: len(entries) - len(old)])
        stored = [Queued(entry, step) for entry in added] + stayed
    else:  # they have moved, so an entry is known only by what it holds
        added = list(Counter(entries) - Counter(old))
        origins = defaultdict(set)
        for queued in [*stayed, *(Queued(entry, step) for entry in added)]:
            origins[queued.entry].add(queued.origin)
        only = {entry: steps.pop() for entry, steps in origins.items() if len(steps) == 1}
        stored = [Queued(entry, only.get(entry)) for entry in entries]
    children = set(recording.children(step))
    frontier.added[step] = [entry for entry in added if entry.state(frontier.column) in children]
    others = {entry for entry in added if entry.state(frontier.column) not in children}
    # A new entry that is not a child must be an old one with a new priority, or marked as removed.
    if others:
        allowed = {entry.state(frontier.column) for entry in old} | ({None} if old else set())
        if any(entry.state(frontier.column) not in allowed for entry in others):
            raise NotTheFrontier
    return [Queued(queued.entry, None) if queued.entry in others else queued for queued in stored]


def _in_order(stored: list[Queued], copy: Copy, order: Taking | None) -> list[Queued]:
    if order is Taking.HEAP:
        if copy.heap_order is None:
            raise NotTheFrontier
        return [stored[place] for place in copy.heap_order]
    return stored[::-1] if order is Taking.BACK else stored
