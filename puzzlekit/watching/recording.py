"""Record a search for a path. A step is one call of `neighbours`.

The hard part is each step's parent, since many steps may have generated its state. The function's
own word comes first: its paths, nodes or table of parents. Then come its recursion, the very object
that it passed, and the frontier entry that it took. What none of these tells stays UNKNOWN.
"""

import sys
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from puzzlekit.limits import memory
from puzzlekit.search import Budget
from puzzlekit.search.measure import Meter, path_result
from puzzlekit.search.problem import GoalTest, Neighbours
from puzzlekit.watching.frontier import Frontier, FrontierLog
from puzzlekit.watching.running import Call, run_to_end
from puzzlekit.watching.variables import (
    NO_STEP,
    SEQUENCES,
    ActiveCall,
    CallStack,
    Notes,
    Reader,
    fields_of,
    variables_in,
)

UNKNOWN = -2  # a parent or a depth. The parent of a root is NO_STEP.
_NO_PLACE = -1
_QUEUE_TRIAL = 100  # steps
_ANCESTORS = 30  # how far back a path is compared with the recording
# How many earlier steps are considered as a parent. With no seen set there may be thousands, and
# a long run would crawl, so it looks back less, and leaves more parents unknown.
_LOOK_BACK, _SHORT_LOOK_BACK, LONG_RUN = 200, 8, 5_000
# A run that was stopped with this much memory in use keeps only its first steps.
LARGE_RECORDING_MB, KEPT_STEPS = 150, 2_000


class StateGraph:
    """Which state was expanded at each step, and its children. States are kept once, by number.

    A place is one child of one step. Arrays take an eighth of the memory of lists.
    """

    def __init__(self, start: Any) -> None:
        self.states: list[Any] = [start]
        self.numbers: dict[Any, int] = {start: 0}
        # By state:
        self.first_seen = array("i", [NO_STEP])  # the step that first generated it
        self.last_step = array("i", [NO_STEP])  # that expanded it
        self._last_place = array("i", [_NO_PLACE])
        # By step:
        self.expanded = array("i")
        self.earlier_step = array("i")  # that expanded the same state
        self._first_place = array("i", [0])
        # By place:
        self._children = array("i")
        self._earlier_place = array("i")  # of the same state
        self._addresses = array("Q")

    def number(self, state: Any) -> int:
        number = self.numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.first_seen.append(NO_STEP)
            self.last_step.append(NO_STEP)
            self._last_place.append(_NO_PLACE)
        return number

    def add_children(self, number: int, children: list[Any], is_expansion: bool = True) -> None:
        states, last_place = self.states, self._last_place
        step, place = len(self.expanded), len(self._children)
        for state in children:
            child = self.numbers.setdefault(state, len(states))
            if child == len(states):
                states.append(state)
                self.first_seen.append(step)
                self.last_step.append(NO_STEP)
                last_place.append(_NO_PLACE)
            self._children.append(child)
            self._earlier_place.append(last_place[child])
            last_place[child] = place
            place += 1
        self._addresses.extend(map(id, children))
        self._first_place.append(place)
        self.expanded.append(number)
        self.earlier_step.append(self.last_step[number])
        if is_expansion:
            self.last_step[number] = step

    def children(self, step: int) -> "array[int]":
        return self._children[self._first_place[step] : self._first_place[step + 1]]

    @property
    def look_back(self) -> int:
        return _LOOK_BACK if len(self.expanded) < LONG_RUN else _SHORT_LOOK_BACK

    def was_generated(self, number: int) -> bool:
        return self._last_place[number] != _NO_PLACE

    def only_generator(self, number: int, since: int) -> int:
        """The one step, from `since` on, that has generated a state. UNKNOWN if not just one."""
        place, first = self._last_place[number], self._first_place[since]
        if place < first or self._earlier_place[place] >= first:
            return UNKNOWN
        return self._step_at(place)

    def generators(self, number: int, since: int, until: int) -> list[int]:
        """The steps in this range that generated a state, the earliest first."""
        low, high = self._first_place[since], self._first_place[until]
        places = (place for place in self._places(number) if place < high)
        return [self._step_at(p) for p in islice(places, _LOOK_BACK) if p >= low][::-1]

    def maker(self, state: Any, number: int) -> int:
        """The one step that returned this very object, known by its address. Else UNKNOWN.

        A string or a small number is the same object wherever it comes from, and tells nothing.
        """
        address, places = id(state), islice(self._places(number), self.look_back)
        matches = [place for place in places if self._addresses[place] == address]
        if not matches and state is self.states[0]:
            return NO_STEP
        return self._step_at(matches[0]) if len(matches) == 1 else UNKNOWN

    def keep_first(self, steps: int) -> None:
        """Let go of the states that came after these steps."""
        places = self._first_place[steps]
        kept = max(*self.expanded[:steps], *self._children[:places], 0) + 1
        del self.states[kept:]
        self.numbers.clear()
        self.numbers.update((state, number) for number, state in enumerate(self.states))
        self._last_place = array("i", [_NO_PLACE]) * kept
        for place in range(places):
            self._last_place[self._children[place]] = place
        del self.first_seen[kept:], self.last_step[kept:]
        del self._children[places:], self._earlier_place[places:], self._addresses[places:]

    def _places(self, number: int) -> Iterator[int]:
        place = self._last_place[number]
        while place != _NO_PLACE:
            yield place
            place = self._earlier_place[place]

    def _step_at(self, place: int) -> int:
        return bisect_right(self._first_place, place) - 1


class Recording(Meter):
    """The `neighbours` that a watched function is handed. Making one runs the function."""

    def __init__(
        self,
        call: Call,
        start: Any,
        neighbours: Neighbours[Any],
        is_goal: GoalTest[Any],
        seconds: float | None,
        max_states: int,
    ) -> None:
        super().__init__(start, neighbours, Budget(seconds, max_states))
        self.call, self.name, self.is_goal = call, call.name, is_goal
        self.graph = StateGraph(start)
        self.reader = Reader(start, self.graph.numbers)
        # By step:
        self.parents = array("i")  # the step that this one's state came from
        self.levels = array("i")  # of recursion: 1 where there is none
        self.unexpanded = array("i")  # states that were generated and not yet expanded, after it
        self.notes: list[Notes] = []
        # A step that only asks again about a node, on the way back to it, and that node's step.
        self.repeats: dict[int, int] = {}
        self.is_recursive = False
        self._is_in_order = True  # so far, the states were expanded as they were generated
        self._is_plain_queue = False  # and they waited in a deque, once each
        self._guessed: set[int] = set()  # steps whose parent is known only from the object passed
        self._round_start = 0  # the step at which the search last began again from the start
        self._sites: set[tuple[int, int]] = set()  # the lines that have asked about this state
        self._paths: dict[str, tuple[Any, list[int]]] = {}  # a list, and the step for each place
        self._log = FrontierLog(self.reader)
        self._record(seconds)

    def _record(self, seconds: float | None) -> None:
        def judge(answer: Any) -> Any:
            return path_result(answer, self, self.is_goal, self.call.cost, self.name)

        megabytes = memory.level()
        self.ending = run_to_end(self.call, self._search, judge, self, seconds)
        self.steps = self.steps_made = len(self.notes)
        if self.ending.result.outcome == "gave up" and self.ending.answer is None:
            self._shed_memory(megabytes)
        expanded = self.graph.expanded[: self.steps]
        self.frontier = Frontier(self._log, expanded, self._needs_no_frontier)
        del self._log

    def _search(self) -> Any:
        self._stack = CallStack(sys._getframe())
        try:
            answer = self.call(self.start, self, self.is_goal)
            if self._log.is_on and self.notes:
                self._log.step(self._stack.frames, self.reader.end_of_path(answer))
            return answer
        finally:
            self._log.stop()
            self._stack.clear()
            self._paths.clear()
            del self._stack

    def _shed_memory(self, megabytes_before: float) -> None:
        """A runaway search must not leave the kernel too full for the next one."""
        if memory.used() - megabytes_before > memory.WORTH_RELEASING_MB:
            memory.release()
        if memory.used() - megabytes_before > LARGE_RECORDING_MB and self.steps > 1:
            per_step = len(self.graph.states) / self.steps
            self.steps = max(1, min(self.steps - 1, KEPT_STEPS, int(20 * KEPT_STEPS / per_step)))
            del self.notes[self.steps :]
            self.graph.keep_first(self.steps)
            memory.release()

    def _needs_no_frontier(self, step: int) -> bool:
        if step >= self.steps:  # the end, where only a goal that was found has left the frontier
            return not any(step in steps for steps in self._log.losses.values())
        return self.graph.first_seen[self.graph.expanded[step]] == NO_STEP or step in self.repeats

    # While the function runs

    def remember(self, state: Any, found: list[Any]) -> None:
        graph, step = self.graph, len(self.notes)
        call = self._stack.look()
        variables = variables_in(self._stack.frames)
        self._is_in_order = self._is_in_order and step < len(graph.states)
        if self._is_plain_queue and self._is_in_order and graph.states[step] is state:
            self.parents.append(graph.first_seen[step])  # breadth first: there is nothing to ask
            self._distinct_expanded += 1
            graph.add_children(step, found)
        else:
            self._add_step(state, found, call, variables)
        waiting = len(graph.states) - self._distinct_expanded
        if waiting > (self.peak_frontier or 0):
            self.peak_frontier = waiting
        self.unexpanded.append(waiting)
        self.levels.append(call.level)
        self.notes.append(self.reader.note(variables, state))  # last: the step is now whole

    def _add_step(
        self, state: Any, found: list[Any], call: ActiveCall, variables: Mapping[str, Any]
    ) -> None:
        graph, step = self.graph, len(self.notes)
        number = graph.number(state)
        self._distinct_expanded += graph.last_step[number] == NO_STEP
        self._is_in_order = self._is_in_order and number == step
        self.is_recursive = self.is_recursive or call.level > 1
        repeated = self._repeated_step(number, call, variables)
        if repeated != NO_STEP:
            self.repeats[step], parent = repeated, self.parents[repeated]
            found = [child for child in found if child not in graph.numbers]
        else:
            parent = self._parent(state, number, call, variables)
            if parent == NO_STEP and number == 0:
                self._round_start = step
            for active in call.innermost.values():
                active.step = step
        if self._log.is_on:
            self._log.step(self._stack.frames, number)
            if step == _QUEUE_TRIAL and self._is_in_order and not self.is_recursive:
                self._is_plain_queue = self._log.has_deque_of(self.unexpanded[-1] - 1)
                if self._is_plain_queue:  # what it holds follows from the order of the steps
                    self._log.stop()
        graph.add_children(number, found, step not in self.repeats)
        self.parents.append(self.repeats.get(parent, parent))

    def exhausted(self) -> Iterable[Any] | None:
        return self.graph.states if len(self.graph.states) == self._distinct_expanded else None

    def _repeated_step(self, number: int, call: ActiveCall, variables: Mapping[str, Any]) -> int:
        """The step that this one repeats, from a second line or on backing up, or NO_STEP."""
        step, site = len(self.notes), (id(call.frame.f_code), call.frame.f_lasti)
        is_same_state = step > 0 and self.graph.expanded[-1] == number
        if is_same_state and site not in self._sites and call.level == self.levels[-1]:
            self._sites.add(site)
            return self.repeats.get(step - 1, step - 1)
        self._sites = {site}
        for name, value in variables.items():
            if type(value) is list and value and value[0] is self.start and not self.is_recursive:
                path, steps = self._paths.get(name, (None, []))
                if value is not path:
                    self._paths[name] = value, [step]
                elif self.reader.number(value[-1]) == number:
                    depth = len(value) - 1
                    if depth < len(steps) - 1 and self.graph.expanded[steps[depth]] == number:
                        del steps[depth + 1 :]
                        return steps[depth]
                    steps[depth:] = [step]
        return NO_STEP

    def _parent(
        self, state: Any, number: int, call: ActiveCall, variables: Mapping[str, Any]
    ) -> int:
        graph, step = self.graph, len(self.notes)
        if not step:
            return NO_STEP
        if number and graph.last_step[number] < self._round_start:  # most steps end here
            only = graph.only_generator(number, self._round_start)
            if only != UNKNOWN:
                return only
        maker = graph.maker(state, number)
        claims = {
            self._step_of(line, number, maker) for line in self._lines(state, number, variables)
        }
        claims.discard(UNKNOWN)
        if len(claims) == 1:  # two that disagree include a variable left over from an earlier step
            return claims.pop()
        if call.caller and call.caller.step != NO_STEP:
            if number in graph.children(call.caller.step):
                return call.caller.step
        elif self.is_recursive and number == 0:
            return NO_STEP
        if not graph.was_generated(number):  # the start again, or the search's other end
            return NO_STEP if number == 0 or self.is_goal(state) else UNKNOWN
        if maker >= 0:
            self._guessed.add(step)
        return maker

    def _lines(
        self, state: Any, number: int, variables: Mapping[str, Any]
    ) -> Iterator[tuple[Iterable[Any], bool]]:
        """Each variable's account of a state's ancestors, nearest first, and if it is whole."""
        reader = self.reader
        for value in variables.values():
            if isinstance(value, dict):
                # Where states are numbers, a table of depths could pass for one of parents.
                is_depths = reader.states_are_numbers and value.get(self.start) is not None
                if state in value and not is_depths:
                    yield from self._line_in_table(value[state], number)
            elif isinstance(value, SEQUENCES):
                # A list of every state expanded so far may be just a log.
                is_log = len(value) > len(self.notes) - self._round_start
                if (
                    not is_log
                    and reader.end_of_path(value) == number
                    and not self._is_children(value)
                ):
                    yield islice(reversed(value), 1, None), True
            elif value is not state and hasattr(value, "parent"):
                held = self._state_of(value)
                if held is not None and reader.number(held) == number:
                    yield self._line_of_node(value.parent), True

    def _is_children(self, states: Sequence[Any]) -> bool:
        """Whether a list is just the last step's neighbours, which may begin with the start."""
        children = self.graph.children(len(self.notes) - 1)
        return len(states) == len(children) and set(map(self.reader.number, states)) == set(
            children
        )

    def _line_in_table(self, entry: Any, number: int) -> Iterator[tuple[Iterable[Any], bool]]:
        if entry is None and number == 0:
            yield (), True
        is_pair = type(entry) is tuple and len(entry) <= 3 and self.reader.number(entry) is None
        for part in entry if is_pair else [entry]:  # such as (parent, move)
            if self.reader.number(part) is not None:
                yield [part], False

    def _state_of(self, node: Any) -> Any:
        if hasattr(node, "state"):
            return node.state
        parts = (part for name, part in fields_of(node).items() if name != "parent")
        return next((part for part in parts if self.reader.number(part) is not None), None)

    def _line_of_node(self, node: Any) -> Iterator[Any]:
        while node is not None:
            yield self._state_of(node)
            node = getattr(node, "parent", None)

    def _step_of(self, line: tuple[Iterable[Any], bool], child: int, maker: int) -> int:
        """The step that expanded a line's first state, and had the rest of it for ancestors."""
        graph, (states, is_whole) = self.graph, line
        numbers = [self.reader.number(state) for state in islice(states, _ANCESTORS)]
        if not numbers:
            return NO_STEP
        if numbers[0] is None:
            return UNKNOWN
        step = graph.last_step[numbers[0]]
        if is_whole and len(numbers) < _ANCESTORS:
            numbers.append(NO_STEP)
        if is_whole and maker >= 0 and self._descends(maker, numbers):
            return maker
        possible = []
        for _ in range(graph.look_back):
            if step == NO_STEP:
                break
            descends = child in graph.children(step) and self._descends(step, numbers)
            if descends:
                return step
            if descends is None:
                possible.append(step)
            step = graph.earlier_step[step]
        return possible[0] if len(possible) == 1 and step == NO_STEP else UNKNOWN

    def _descends(self, step: int, numbers: Sequence[int | None]) -> bool | None:
        """Whether these are a step's state and ancestors. None if they are, as far as is known."""
        for number in numbers:
            if step < 0:
                return None if step == UNKNOWN else number == NO_STEP
            if self.graph.expanded[step] != number:
                return False
            step = self.parents[step]
        return True

    # Afterwards

    def state(self, step: int) -> Any:
        return self.graph.states[self.graph.expanded[step]]

    def is_guess(self, step: int) -> bool:
        """Whether a step's parent is unknown, or known only from the object that was passed."""
        return self.parents[step] == UNKNOWN or step in self._guessed

    @cached_property
    def is_breadth_first(self) -> bool:
        """Whether each end of the search expanded its states once each, as it generated them."""
        graph = self.graph
        if self.is_recursive or self.repeats:
            return False
        if graph.expanded[: self.steps] == array("i", range(self.steps)):
            return True
        roots: list[int] = []
        latest: dict[int, int] = {}  # for each root, the number of its latest state
        for step, number in enumerate(graph.expanded[: self.steps]):
            seen = graph.first_seen[number]
            roots.append(number if seen == NO_STEP else roots[seen])
            if number <= latest.get(roots[step], -1):
                return False
            latest[roots[step]] = number
        return len(latest) == 2
