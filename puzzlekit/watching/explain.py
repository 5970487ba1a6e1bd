"""Turn a recording into steps. This is pure: it needs no running function and no thread.

A step states three kinds of fact, and leaves the rest blank:

1. what the calls show: the state, its children, and the nesting of the calls;
2. the function's own values, under its own names;
3. what follows from those with certainty: a parent (see `parents`), and g along the parents.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, pairwise
from math import inf, isclose
from typing import Any

from puzzlekit.search.measure import given_to, takes
from puzzlekit.search.problem import has_own_costs, own_cost
from puzzlekit.watching.columns import Columns, field_name, read_columns, state_column
from puzzlekit.watching.copies import ENDS, Copy, Item, OneState, asked, is_number
from puzzlekit.watching.frames import NO_STEP
from puzzlekit.watching.frontier import Queued, find_frontier
from puzzlekit.watching.parents import UNKNOWN, Ancestry
from puzzlekit.watching.recorder import Recording
from puzzlekit.watching.running import Call, Ending
from puzzlekit.watching.steps import Child, Curve, Listing, Member, OnDemand, Run, Status, Step
from puzzlekit.watching.turns import Taking

Sample = tuple[float, float, float]  # a number that the function had for a state, and its g and h


def explain(recording: Recording, call: Call, ending: Ending) -> Run:
    path, count = ending.result.path or [], len(recording)
    reader = _Reader(recording, call, path)
    ancestry, repeats = reader.ancestry, reader.ancestry.repeats
    prices = (asked(call.cost, *move) or 0 for move in pairwise(path))
    return Run(
        call.name,
        recording.states[0],
        OnDemand(count, lru_cache(maxsize=4_000)(reader.step)),
        OnDemand(count, reader.call),
        ending,
        reader.curve(),
        [step for step in range(count) if step not in repeats] if repeats else range(count),
        reader.way_to,
        at_return=reader.variables(recording.at_return),
        path_costs=list(accumulate(prices, initial=0)) if reader.shows_g else [None] * len(path),
        round_starts=ancestry.round_starts,
        landmarks=_landmarks(ancestry),
        is_ordered=reader.is_ordered,
        is_priced=reader.is_priced,
        holds_g=reader.holds_g,
        holds_f=reader.holds_f,
        estimate=reader.estimate,
    )


def _fits(columns: Iterable[list[Sample]], formula: Callable[[float, float], float]) -> bool:
    """Whether some column always equals the formula. One seen only where g is 0 proves nothing."""
    return any(
        any(g for _, g, _ in cases) and all(isclose(n, formula(g, h)) for n, g, h in cases)
        for cases in columns
    )


def _landmarks(ancestry: Ancestry) -> list[int]:
    steps, deepest = set(ancestry.round_starts), 0
    for step, depth in enumerate(ancestry.depths):
        if depth > deepest:
            steps.add(step)
            deepest = depth
    return sorted(steps)


class _Reader:
    def __init__(self, recording: Recording, call: Call, path: list[Any]) -> None:
        self._path, self._options = path, given_to(call.function, call.options)
        self._recording, self._call, self._states = recording, call, recording.states
        self._frontier = find_frontier(recording)
        self._columns = self._read_columns()
        self.ancestry = Ancestry(recording, self._frontier, self._columns)
        self.is_priced = call.cost is not own_cost or has_own_costs(self._states[0])
        self._costs: dict[int, float | None] = {NO_STEP: 0, UNKNOWN: None}  # g, by step

    def _read_columns(self) -> dict[str, Columns]:
        recording, frontier = self._recording, self._frontier
        generated: dict[tuple[int, int], int] = {}
        names: dict[str, None] = {}
        for step, detail in enumerate(recording.details):
            names |= {n: None for n, value in detail.variables.items() if isinstance(value, Copy)}
            for child in recording.children(step):
                generated.setdefault((recording.expanded[step], child), step)
        own = {name: state_column(recording, name) for name in names}
        own |= {frontier.name: frontier.column} if frontier else {}
        return {
            name: read_columns(recording, name, column, generated)
            for name, column in own.items()
            if column is not None
        }

    def step(self, step: int) -> Step:
        recording, ancestry = self._recording, self.ancestry
        state, parent = self._state_at(step), ancestry.parents[step]
        g, h = self._g(step) if self.shows_g else None, self.estimate(state)
        frontier = self._waiting(step)
        if step < len(recording.details):
            variables = self.variables(recording.details[step].variables, state)
        else:
            sizes = {name: recording.size(name, step) for name in recording.sizes}
            variables = {name: Listing(list, size) for name, size in sizes.items() if size >= 0}
        if self._frontier and frontier is not None and self._frontier.name in variables:
            variables[self._frontier.name] = variables[self._frontier.name]._replace(
                size=len(frontier),
                entries=frontier,
                is_frontier=True,
                is_in_leaving_order=self.is_ordered,
            )
        return Step(
            state,
            self._children(step),
            variables,
            None if parent == UNKNOWN else parent,
            self._state_at(parent),
            None if ancestry.depths[step] == UNKNOWN else ancestry.depths[step],
            g,
            h,
            g + h if self.holds_f and g is not None and h is not None else None,
            frontier,
            ancestry.repeats.get(step),
            self._round_start(step),
            recording.levels[step] if ancestry.is_recursive else None,
        )

    def call(self, step: int) -> tuple[Any, list[Any]]:
        children = [self._states[child] for child in self._recording.children(step)]
        return self._state_at(step), children

    def _state_at(self, step: int) -> Any:
        """The state that a step expanded. None for NO_STEP and UNKNOWN."""
        return self._states[self._recording.expanded[step]] if step >= 0 else None

    def _round_start(self, step: int) -> int:
        starts = self.ancestry.round_starts
        return starts[bisect_right(starts, step) - 1]

    def way_to(self, step: int) -> list[Any]:
        way = []
        while step >= 0:
            way.append(self._state_at(step))
            step = self.ancestry.parents[step]
        return way[::-1] if step == NO_STEP else []

    def curve(self) -> Curve:
        recording, name, count = self._recording, self._call.name, len(self._recording)
        if frontier := self._frontier:
            if self.ancestry.is_plain_queue:
                return Curve(name, f"Size of {frontier.name}", recording.unexpanded)
            sizes = [detail.variables[frontier.name].size for detail in recording.details]
            sizes += recording.sizes[frontier.name][len(sizes) :]
            return Curve(name, f"Size of {frontier.name}", sizes[:count])
        if self.ancestry.is_recursive:
            return Curve(name, "Recursion depth", recording.levels[:count])
        return Curve(name, "Seen, not yet expanded", recording.unexpanded)

    # g, h and f

    def estimate(self, state: Any) -> float | None:
        heuristic = self._call.heuristic
        return asked(heuristic.get if isinstance(heuristic, Mapping) else heuristic, state)

    def _g(self, step: int) -> float | None:
        unpriced = []
        while step not in self._costs:
            unpriced.append(step)
            step = self.ancestry.parents[step]
        for step in reversed(unpriced):
            parent = self.ancestry.parents[step]
            self._costs[step] = self._g_by(parent, self._recording.expanded[step])
        return self._costs[step]

    def _g_by(self, step: int, child: int) -> float | None:
        """The cost of a child, by way of a step that generated it."""
        so_far = self._g(step)
        if step < 0 or so_far is None:
            return so_far
        price = asked(self._call.cost, self._state_at(step), self._states[child])
        return None if price is None else so_far + price

    @cached_property
    def shows_g(self) -> bool:
        """False if the function keeps sums that are not g, so that only its own are shown."""
        keeps_sums = any(columns.numbers for columns in self._columns.values())
        if self.is_priced and takes(self._call.function, "cost") and keeps_sums:
            # A lone variable is no proof: it has numbers only for the few states expanded.
            sums = [cases for (_, column), cases in self._numbers_held.items() if column]
            return _fits(sums, lambda g, h: g) or _fits(sums, lambda g, h: g + h)
        return self.is_priced or self.holds_f

    @cached_property
    def holds_g(self) -> bool:
        return _fits(self._numbers_held.values(), lambda g, h: g)

    @cached_property
    def holds_f(self) -> bool:
        has_h = self._call.heuristic is not None
        return has_h and _fits(self._numbers_held.values(), lambda g, h: g + h)

    @cached_property
    def _numbers_held(self) -> dict[tuple[str, str], list[Sample]]:
        """For each variable and column: the numbers that it had for states, with their g and h."""
        held = defaultdict(list)
        h = cache(lambda state: self.estimate(self._states[state]) or 0)
        has_costs = self.is_priced or self._call.heuristic is not None
        for step in range(len(self._recording.details) if has_costs else 0):
            for source, number, state, g in self._numbers_at(step):
                if g is not None:
                    held[source].append((number, g, h(state)))
        return held

    def _numbers_at(self, step: int) -> Iterator[tuple[tuple[str, str], float, int, float | None]]:
        state, frontier = self._recording.expanded[step], self._frontier
        for name, value in self._recording.details[step].variables.items():
            if is_number(value):
                yield (name, ""), value, state, self._g(step)
        entries: list[tuple[str, Item]] = []
        if frontier:
            entries += [(frontier.name, entry) for entry in frontier.added.get(step, ())]
        for name, rows in self.ancestry.rows[step].items():
            entries += [(name, rows[c]) for c in self.ancestry.lowered[step] if c in rows]
        for name, entry in entries:
            columns = self._columns[name]
            child = entry.state(columns.state) or 0
            # A table may have taken this step's number, and kept another step's parent.
            is_by_this_step = self.ancestry.named_parent(child, step) in (None, state)
            parent = step if is_by_this_step else self.ancestry.parent_of(child, None, step)
            g = self._g_by(parent if columns.state == "key" else step, child)
            for column, number in columns.numbers_of(entry).items():
                yield (name, column), number, child, g

    # Children

    def _children(self, step: int) -> list[Child]:
        numbers, children = self._recording.children(step), []
        kept = self._kept[step] if step < len(self._kept) else {}
        for place, number in enumerate(numbers):
            state = self._states[number]
            g = self._g_by(step, number) if self.shows_g else None
            if number in numbers[:place]:
                children.append(Child(state, Status.SEEN))
            elif self._is_new(number, step):
                children.append(Child(state, Status.NEW, number in kept, g))
            elif number not in kept:
                children.append(Child(state, Status.SEEN, False, g))
            elif kept[number]:
                children.append(Child(state, Status.CHEAPER, True, g, *kept[number]))
            else:
                children.append(Child(state, Status.ADDED_AGAIN, True, g))
        return children

    def _is_new(self, state: int, step: int) -> bool:
        first_seen, start = self._recording.first_seen[state], self._round_start(step)
        if first_seen == NO_STEP or first_seen >= start:
            return first_seen == step
        places = self._recording.first_child
        return state not in self._recording.all_children[places[start] : places[step]]

    @cached_property
    def _kept(self) -> list[dict[int, tuple[float, ...]]]:
        """By step, the children that were put in the frontier, or given a lower number in a table.

        For a cheaper way there are two numbers: the least that the state had before, and the new.
        """
        found: list[dict[int, tuple[float, ...]]] = []
        least: dict[int, float] = {}
        for step, lowered in enumerate(self.ancestry.lowered):
            if step == self._round_start(step):
                least = {0: -inf}
            own: dict[int, float | None] = dict(lowered)
            for entry in self._frontier.added.get(step, ()) if self._frontier else ():
                own.setdefault(self._state_of(entry), self._priority(entry))
            found.append({})
            for state, number in own.items():
                now = self._g_by(step, state) if self.shows_g else number
                is_cheaper = now is not None and now < least.get(state, -inf)
                found[step][state] = (least[state], now) if is_cheaper and now is not None else ()
                if now is not None:
                    least[state] = min(now, least.get(state, inf))
        return found

    # The frontier

    @property
    def is_ordered(self) -> bool:
        if self._frontier:
            return self._frontier.order is not None
        # With several lists, the order is certain only if every state did leave in it.
        as_generated = list(range(len(self._states)))
        return self.ancestry.is_by_layers and list(self._recording.expanded) == as_generated

    def _state_of(self, entry: Item) -> int:
        assert self._frontier
        return entry.state(self._frontier.column) or 0

    def _priority(self, entry: Item) -> float | None:
        return next((n for column, n in entry.numbers if column == self._priority_column), None)

    @cached_property
    def _priority_column(self) -> str | None:
        """An entry's only number, or the first of a tuple in a heap, or one that is named so."""
        assert self._frontier
        columns = self._columns[self._frontier.name].numbers
        if self._frontier.order is Taking.BACK:  # a stack's order does not depend on any number
            return None
        if len(columns) == 1:
            return columns[0]
        first = ("0", "0.0") if self._frontier.order is Taking.HEAP else ()
        named = (column for column in columns if field_name(column) in ("f", "priority"))
        return next((column for column in columns if column in first), next(named, None))

    def _waiting(self, step: int) -> Sequence[Member] | None:
        frontier, recording = self._frontier, self._recording
        line = frontier.lines[step] if frontier and step < len(frontier.lines) else None
        if frontier and line is not None:
            line = [queued for queued in line if queued.entry.state(frontier.column) is not None]
            return OnDemand(len(line), lambda place: self._queued(line, place, step))
        if not (self.ancestry.is_plain_queue or step < self.ancestry.steps_by_layers):
            return None
        # In breadth-first search the frontier is every state that has been generated and not yet
        # expanded, so it need not be copied.
        states: Sequence[int] = range(step + 1, step + 1 + recording.unexpanded[step])
        is_from_both_ends = self.ancestry.is_by_layers and recording.first_seen.count(NO_STEP) > 1
        if is_from_both_ends:
            done = set(recording.expanded[: step + 1])
            generated = enumerate(recording.first_seen)
            states = [state for state, at in generated if at <= step and state not in done]
        return OnDemand(
            len(states),
            lambda place: self._listed(states[place], recording.first_seen[states[place]]),
        )

    def _listed(self, state: int, parent: int) -> Member:
        g = self._g_by(parent, state) if self.shows_g else None
        return Member(self._states[state], parent=self._state_at(parent), g=g)

    def _queued(self, line: list[Queued], place: int, step: int) -> Member:
        assert self._frontier
        queued = line[place]
        state = self._state_of(queued.entry)
        later = range(step + 1 if queued.origin is None else queued.origin + 1, step + 1)
        is_by_priority = self._frontier.order in (Taking.HEAP, None) and queued.entry.numbers
        columns = self._columns[self._frontier.name]
        return self._listed(state, self.ancestry.parent_of(state, queued, step))._replace(
            numbers=columns.named_numbers(queued.entry, without=self._priority_column),
            priority=self._priority(queued.entry),
            is_old=bool(is_by_priority) and any(self._kept[each].get(state) for each in later),
            leaves_next=not self.is_ordered and queued is self._next_to_leave(line, step),
        )

    def _next_to_leave(self, line: list[Queued], step: int) -> Queued | None:
        """The entry that did leave next. After the last step, that is the goal's."""
        assert self._frontier
        if step + 1 < len(self._recording) or self._recording.ended_mid_turn:
            return self._frontier.taken.get(step + 1)
        goals = [q for q in line if self._states[self._state_of(q.entry)] in self._path[-1:]]
        return goals[0] if len(goals) == 1 else None

    # Variables

    def variables(self, copies: Mapping[str, Any], in_hand: Any = None) -> dict[str, Any]:
        """The frontier first, and single states last. Not the state in hand, nor unused options."""
        frontier = self._frontier.name if self._frontier else None
        names = sorted(copies, key=lambda n: (n != frontier, isinstance(copies[n], OneState)))
        shown = {}
        for name in names:
            value = copies[name]
            is_in_hand = isinstance(value, OneState) and value.state == in_hand
            if not (is_in_hand or (value is None and name in self._options)):
                shown[name] = self._listing(name, value) if isinstance(value, Copy) else value
        return shown

    def _listing(self, name: str, copy: Copy) -> Listing:
        columns = self._columns.get(name)
        if columns is None or (copy.kind is not list and not copy.is_whole):
            return Listing(copy.kind, copy.size, text=copy.text)
        entries = list(copy.entries)
        if copy.kind is set:  # it has no order of its own, so take the one in which they were met
            entries.sort()

        def listed(entry: Item) -> Member | None:
            state = entry.state(columns.state)
            if state is None:
                return None
            parent = None if columns.parent is None else entry.state(columns.parent)
            before = None if parent is None else self._states[parent]
            return Member(self._states[state], columns.named_numbers(entry), before)

        shown: Sequence[Member | None] = OnDemand(len(entries), lambda n: listed(entries[n]))
        if not copy.is_whole:
            shown = [*shown[:ENDS], None, *shown[ENDS:]]
        is_paths = any(entry.path_length for entry in entries[:1])
        noun = "item" if copy.kind is dict else "path" if is_paths else "state"
        return Listing(copy.kind, copy.size, noun, shown)
