"""Find the step that each step's state came from. Many steps may have generated it.

The sources, in the order in which they are tried:

1. the step that added the very entry that left the frontier, if that is more than a bare state;
2. the function's own table of parents;
3. in a recursion, the call one level up;
4. the function's own path;
5. the last step that gave the state a lower number in one of the function's tables;
6. the only step that generated the state;
7. in breadth-first search, the first step that generated it.

That each state is a child of the one before proves nothing: any short search may look so.
"""

from array import array
from collections.abc import Iterator
from functools import cached_property
from math import inf

from puzzlekit.watching.columns import Columns
from puzzlekit.watching.copies import Copy, Item
from puzzlekit.watching.frames import NO_STEP
from puzzlekit.watching.frontier import Frontier, Queued
from puzzlekit.watching.recorder import Recording
from puzzlekit.watching.turns import Taking

UNKNOWN = -2  # a parent or a depth. The parent of a root is NO_STEP


class Ancestry:
    def __init__(
        self, recording: Recording, frontier: Frontier | None, columns: dict[str, Columns]
    ) -> None:
        self._recording, self._frontier, self._columns = recording, frontier, columns
        self.is_recursive = max(recording.levels, default=1) > 1
        self.repeats: dict[int, int] = {}  # from a step that asks again, to the first that asked
        self.round_starts = [0]
        # By step:
        self.parents, self.depths = array("i"), array("i")
        self.rows: list[dict[str, dict[int, Item]]] = []  # of each table, by state
        self.lowered: list[dict[int, float]] = []  # the children given a lower number in a table
        # By state, the steps that gave it a lower number in a table, and those that expanded it:
        self._improvers: dict[int, list[int]] = {}
        self._expanders: dict[int, list[int]] = {}
        self._read_tables()
        self._find_parents()

    def parent_of(self, state: int, queued: Queued | None, now: int) -> int:
        """The parent of a state that waits after the step `now`, by sources 1, 2 and 5 above."""
        origin = UNKNOWN if queued is None or queued.origin is None else queued.origin
        is_bare = queued is None or not (queued.entry.numbers or len(queued.entry.states) > 1)
        if not is_bare and origin != UNKNOWN:
            return origin
        if (named := self.named_parent(state, now)) is not None:
            if origin >= 0 and self._recording.expanded[origin] == named:
                return max(origin, self._latest(self._improvers, state, now))
            return self._latest(self._expanders, named, now)
        return max(origin, self._latest(self._improvers, state, now)) if is_bare else UNKNOWN

    def named_parent(self, state: int, now: int) -> int | None:
        """The state that the function's tables give as a state's parent, if they agree."""
        named = {
            rows[state].state(column)
            for name, rows in self.rows[now].items()
            if (column := self._columns[name].parent) is not None and state in rows
        }
        return named.pop() if len(named) == 1 else None

    def _latest(self, steps: dict[int, list[int]], state: int, now: int) -> int:
        return next((step for step in reversed(steps.get(state, [])) if step <= now), UNKNOWN)

    def _read_tables(self) -> None:
        tables = [name for name, columns in self._columns.items() if columns.state == "key"]
        numbers: dict[tuple[str, int], float] = {}  # each table's latest for each state
        for step, detail in enumerate(self._recording.details):
            state = self._recording.expanded[step]
            self._expanders.setdefault(state, []).append(step)
            if state == 0 and any(copy.is_new for copy in _copies(detail.variables, dict)):
                numbers.clear()  # it has begun again, with new tables
            self.rows.append({})
            self.lowered.append({})
            for name in tables:
                copy = detail.variables.get(name)
                entries = copy.entries if isinstance(copy, Copy) else ()
                rows = self.rows[step][name] = {e.states[0][1]: e for e in entries if e.states}
                for child in rows.keys() & set(self._recording.children(step)) - {0, state}:
                    now = next(iter(self._columns[name].numbers_of(rows[child]).values()), inf)
                    if now < numbers.get((name, child), inf):
                        self.lowered[step].setdefault(child, now)
                    numbers[name, child] = now
            for state in self.lowered[step]:
                self._improvers.setdefault(state, []).append(step)

    def _find_parents(self) -> None:
        recording = self._recording
        generators: dict[int, int] = {}  # by state: the step that generated it; UNKNOWN if several
        for step in range(len(recording)):
            state = recording.expanded[step]
            if step >= len(recording.details) and self.is_plain_queue:  # most steps of a long run
                self._add(recording.first_seen[state])
                continue
            if (repeated := self._repeated(step)) is not None:
                self.repeats[step] = self.repeats.get(repeated, repeated)
                parent = self.parents[repeated]
            elif self._is_root(step):
                parent = NO_STEP
                if step and state == 0:
                    self.round_starts.append(step)
                    generators.clear()
            else:
                only = generators.get(state, UNKNOWN) if state else UNKNOWN
                parent = next((p for p in self._sources(step, only) if p != UNKNOWN), UNKNOWN)
                parent = self.repeats.get(parent, parent)
            self._add(parent)
            if repeated is None and not self.is_plain_queue:
                for child in set(recording.children(step)):
                    generators[child] = UNKNOWN if child in generators else step

    def _add(self, parent: int) -> None:
        above = self.depths[parent] if parent >= 0 else parent
        self.parents.append(parent)
        self.depths.append(UNKNOWN if above == UNKNOWN else above + 1)

    def _repeated(self, step: int) -> int | None:
        if step < len(self._recording.details) and self._recording.details[step].is_second_ask:
            return step - 1
        return self._by_path[step][1] if step < len(self._by_path) else None

    def _is_root(self, step: int) -> bool:
        recording, frontier = self._recording, self._frontier
        state = recording.expanded[step]
        if step == 0:
            return True
        if state != 0:  # a root if no step generated it, as with the goal in bidirectional search
            return recording.first_seen[state] == NO_STEP and step == self._first_steps[state]
        if frontier and step < len(frontier.lines) and frontier.lines[step - 1] is not None:
            return step in frontier.restarts
        if frontier:
            return bool(frontier.restarts) and recording.size(frontier.name, step) == 0
        if self.is_recursive:
            return recording.levels[step] == 1
        return step < len(self._by_path) and self._by_path[step][0] == NO_STEP

    @cached_property
    def _first_steps(self) -> dict[int, int]:
        return {state: step for step, state in reversed(list(enumerate(self._recording.expanded)))}

    def _sources(self, step: int, only_generator: int) -> Iterator[int]:
        recording, state = self._recording, self._recording.expanded[step]
        if step < len(recording.details):
            taken = self._frontier.taken.get(step) if self._frontier else None
            named = self.named_parent(state, step)
            parent = self.parent_of(state, taken, step - 1) if taken else UNKNOWN
            is_disputed = parent >= 0 and named not in (None, recording.expanded[parent])
            if is_disputed and self._frontier and not self._columns[self._frontier.name].parent:
                return  # the frontier and a table disagree, so the parent stays unknown
            yield parent
            if named is not None:
                yield self._latest(self._expanders, named, step - 1)
        caller = recording.callers[step]
        if caller != NO_STEP and not self._frontier and state in recording.children(caller):
            yield caller
        if step < len(self._by_path):
            yield self._by_path[step][0]
        if step < len(recording.details) and not (self._frontier or self.is_recursive):
            yield self._latest(self._improvers, state, step - 1)
        yield only_generator
        if self.is_plain_queue or self.is_by_layers:
            yield recording.first_seen[state]

    @cached_property
    def _by_path(self) -> list[tuple[int, int | None]]:
        """For each step its parent, and the step that it repeats, by a variable that is a path."""
        if self._frontier or not self._recording.details:
            return []
        attempts = map(self._along, self._recording.details[0].paths)
        return next(filter(None, attempts), [])

    def _along(self, name: str) -> list[tuple[int, int | None]]:
        """Empty unless, at every step, the variable is a path that ends in the state in hand.

        The parent of S, A, B is the latest step whose path was S, A. If one list is kept for the
        whole run and has shrunk back to S, A, the function has backed up, and is asking again.
        """
        recording = self._recording
        found: list[tuple[int, int | None]] = []
        latest: dict[tuple[int | None, int], int] = {}  # the step, by its state and path's length
        lengths: list[int] = []
        is_one_list = True
        for step, detail in enumerate(recording.details):
            copy, state = detail.variables.get(name), recording.expanded[step]
            if name not in detail.paths or not isinstance(copy, Copy):
                return []
            length, before_last = detail.paths[name]
            is_one_list &= not (step and copy.is_new)
            lengths.append(length)
            has_backed_up = step > 0 and is_one_list and length <= lengths[step - 1]
            parent = latest.get((before_last, length - 1), UNKNOWN) if length > 1 else NO_STEP
            earlier = latest.get((state, length))
            is_same_node = earlier is not None and found[earlier][0] == parent
            if has_backed_up and is_same_node and not self.is_recursive:
                found.append((parent, earlier))
                continue
            if length > 1 and (parent == UNKNOWN or state not in recording.children(parent)):
                return []
            found.append((parent, None))
            latest[state, length] = step
        # A list that gains each state as it is expanded may be a log, which happens to be a path.
        is_log = is_one_list and lengths == list(range(1, len(lengths) + 1))
        has_tables = any(_copies(detail.variables, dict) for detail in recording.details)
        return [] if is_log and (has_tables or self.is_by_layers) else found

    @cached_property
    def _is_in_order(self) -> bool:
        """Whether each end of the search expanded its states once each, as it generated them."""
        recording = self._recording
        roots: list[int] = []
        latest: dict[int, int] = {}  # for each root, the number of its latest state
        for step, state in enumerate(recording.expanded[: len(recording)]):
            seen = recording.first_seen[state]
            roots.append(state if seen == NO_STEP else roots[seen])
            if state <= latest.get(roots[step], -1):
                return False
            latest[roots[step]] = state
        has_no_gaps = len(latest) > 1 or latest == {0: len(recording) - 1}
        return has_no_gaps and not self.is_recursive

    @cached_property
    def is_plain_queue(self) -> bool:
        """Whether the frontier is a queue of every state that is generated and not yet expanded."""
        recording, frontier = self._recording, self._frontier
        if not (frontier and frontier.order is Taking.FRONT and self._is_in_order):
            return False
        sizes = recording.sizes[frontier.name][1 : len(recording)]
        return all(size == waiting - 1 for size, waiting in zip(sizes, recording.unexpanded))

    @property
    def is_by_layers(self) -> bool:
        return self.steps_by_layers > 0

    @cached_property
    def steps_by_layers(self) -> int:
        """The steps for which it goes breadth first with several lists in place of one queue."""
        if self._frontier or not self._is_in_order:
            return 0
        recording, waiting, done = self._recording, set[int](), set[int]()
        for step, detail in enumerate(recording.details):
            done.add(recording.expanded[step])
            waiting = {*waiting, *recording.children(step)} - done
            lists = _copies(detail.variables, list)
            if not all(copy.is_whole for copy in lists):  # too long to copy, so it was no accident
                return len(recording) if step else 0
            held = {state for copy in lists for entry in copy.entries for _, state in entry.states}
            if not waiting <= held:  # the last step may return before all its children join
                return step if step + 1 == len(recording) and recording.ended_mid_turn else 0
        return len(recording)


def _copies(variables: dict[str, object], kind: type) -> list[Copy]:
    return [copy for copy in variables.values() if isinstance(copy, Copy) and copy.kind is kind]
