"""Measure any search function, the learner's too, through the `neighbours` it is handed."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Real
from typing import Any

from puzzlekit.limits import Budget, OutOfBudget, outcome_of, supervise
from puzzlekit.search.problem import Cost, GoalTest, Neighbours, at_goal, children
from puzzlekit.search.result import Outcome, Result, report
from puzzlekit.search.two_players import own_value
from puzzlekit.state import IllegalMove, State
from puzzlekit.wording import learners_line, shortened

# Past this many states the meter stops remembering, or it would make every search that is
# frugal with memory as hungry as breadth-first search.
MAX_REMEMBERED = 1_000_000


class WrongStart(IllegalMove):
    """A path that does not begin with the start."""


class WrongStep(IllegalMove):
    """A path that jumps."""


class Meter:
    """Stands in for `neighbours`: counts each call, and enforces the budget."""

    def __init__(self, start: Any, neighbours: Neighbours[Any], budget: Budget) -> None:
        self.start, self.neighbours = require_hashable(start), neighbours
        self.budget = budget
        self.peak_frontier: int | None = 1
        self.limit_reached = ""
        self._is_expanded: dict[Any, bool] = {start: False}  # for each state that was generated
        self._distinct_expanded = 0

    def __call__(self, state: Any) -> list[Any]:
        try:
            self.budget.spend()
        except OutOfBudget as limit:
            # Noted here, so that it is known even if the function swallows the error.
            line = learners_line(traceback.walk_stack(inspect.currentframe()))
            self.limit_reached = f"{limit} It was {line}" if line else str(limit)
            raise
        found = list(self.neighbours(state))
        self.budget.generated += len(found)
        try:
            self.remember(state, found)
        except TypeError:
            for suspect in (state, *found):
                require_hashable(suspect)
            raise
        return found

    def remember(self, state: Any, found: list[Any]) -> None:
        states = self._is_expanded
        if self.peak_frontier is None or len(states) > MAX_REMEMBERED:
            self.forget()
            return
        if not states.get(state):
            states[state] = True
            self._distinct_expanded += 1
        for child in found:
            states.setdefault(child, False)
        self.peak_frontier = max(self.peak_frontier, len(states) - self._distinct_expanded)

    def forget(self) -> None:
        """From now on only count, and prove nothing."""
        self.peak_frontier, self._is_expanded = None, {}

    def exhausted(self) -> Iterable[Any] | None:
        """Every state that was generated, if each of them was expanded too."""
        return self._is_expanded if len(self._is_expanded) == self._distinct_expanded > 0 else None

    def report(self, outcome: Outcome, **fields: Any) -> Result:
        return report(outcome, self.budget, peak_frontier=self.peak_frontier, **fields)


def require_hashable(state: Any) -> Any:
    try:
        hash(state)
    except TypeError:
        raise TypeError(
            f"A search keeps states in sets and dicts, and {shortened(repr(state), 60)} cannot be "
            "hashed. Use tuples in place of lists, and frozensets in place of sets."
        ) from None
    return state


def equality_fault(state: Any) -> str:
    """Why no search can work on a state that is equal only to itself. Empty for any other."""
    if type(state).__eq__ is not object.__eq__:
        return ""
    return (
        f"{type(state).__name__} has no equality, so two copies of one position count as different "
        "states, and a search cannot tell where it has been. Put @dataclass(frozen=True) above "
        "the class, or give it __eq__ and __hash__."
    )


def require_equality(start: Any) -> None:
    """Refuse a State whose moves make copies that are unequal. One that makes no copies is fine."""
    fault = equality_fault(start)
    if fault and isinstance(start, State) and children(start) != children(start):
        raise TypeError(fault)


def run(
    algorithm: Callable[..., Any],
    start: Any,
    neighbours: Neighbours[Any] = children,
    is_goal: GoalTest[Any] = at_goal,
    *,
    seconds: float | None = None,
    max_states: int | None = None,
    budget: Budget | None = None,
    **options: Any,
) -> Result:
    """Call `algorithm(start, neighbours, is_goal, **options)`, check its path and report the cost.

    It may expand `max_states` states and take `seconds` (60 unless told), and spend a `budget`.
    `cost=` prices the path even if the algorithm takes no such option. A search for two players
    is called as `algorithm(start, neighbours, value, **options)`, and gives a score and a move.
    """
    if not callable(algorithm):
        raise TypeError("The first argument must be the search function itself, such as bfs.")
    meter = Meter(start, neighbours, Budget.within(budget, seconds, max_states))
    name = getattr(algorithm, "__name__", "search")

    def choose() -> Result:
        meter.forget()  # there is no goal to prove out of reach
        others = {key: option for key, option in options.items() if key != "value"}
        return choice_result(
            algorithm(start, meter, options.get("value", own_value), **others), meter, name
        )

    def find_path() -> Result:
        require_equality(start)
        own_rules = neighbours is children and is_goal is at_goal
        if own_rules and (proof := getattr(start, "why_impossible", lambda: None)()):
            return meter.report("impossible", reason=proof, name=name)
        cost = given_to(algorithm, options).get("cost")
        passed = {k: v for k, v in options.items() if k != "cost" or takes(algorithm, "cost")}
        try:
            path = algorithm(start, meter, is_goal, **passed)
        except OutOfBudget as limit:  # it may have been everywhere by now, which is a proof
            return path_result(None, meter, is_goal, cost, name, outcome_of(limit).message)
        return path_result(path, meter, is_goal, cost, name)

    two_players = is_for_two_players(algorithm, start, neighbours, is_goal, options)
    outcome = supervise(choose if two_players else find_path, meter.budget)
    if outcome.stopped:
        return meter.report("gave up", reason=outcome.message, name=name)
    return outcome.unwrap()


def takes(function: Callable[..., Any], option: str) -> bool:
    parameters = inspect.signature(function).parameters
    return option in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


def given_to(function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that a call works with: these, over its defaults and a partial's keywords."""
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty} | dict(options)


def is_for_two_players(
    algorithm: Callable[..., Any],
    start: Any,
    neighbours: Neighbours[Any],
    is_goal: GoalTest[Any] | None,
    options: Mapping[str, Any],
) -> bool:
    """Whether a search's third argument is `value`, and not `is_goal`. This is the only rule.

    The caller says so with `value=`, or the function by its parameter's name. Where neither does,
    and the start has both a value and a goal test to offer, the function is tried.
    """
    parameters = inspect.signature(algorithm).parameters
    if "value" in options or "value" in parameters:
        return True
    if "is_goal" in parameters or is_goal not in (None, at_goal):
        return False
    if not callable(getattr(start, "value", None)):
        return False
    probe, meter = _Probe(), Meter(start, neighbours, Budget(max_states=1000))
    silently = Budget(seconds=2, printed=-1)
    supervise(lambda: algorithm(start, meter, probe.ask, **options), silently)
    return probe.was_asked and not probe.was_tested


class _Probe:
    """A stand-in answer. An `if` tests a goal test's answer, where a value is added or compared."""

    was_asked = was_tested = False

    def ask(self, state: Any) -> "_Probe":
        self.was_asked = True
        return self

    def __bool__(self) -> bool:
        self.was_tested = True
        raise OutOfBudget("That is all that was to be found out.")


def path_result(
    path: Any,
    meter: Meter,
    is_goal: GoalTest[Any],
    cost: Cost[Any] | None,
    name: str,
    reason: str = "The search found no path.",
) -> Result:
    """Check and price what a search returned. Raises IllegalMove or TypeError if it is no path."""
    if path is not None:
        path = _checked_path(path, meter.start, meter.neighbours, is_goal)
        total = _total(path, cost) if callable(cost) else None
        return meter.report("solved", path=path, moves=_moves_along(path), cost=total, name=name)
    states = meter.exhausted()
    if states is not None and not any(map(is_goal, states)):
        proof = "Every state that can be reached was tried, and none is a goal."
        return meter.report("impossible", reason=proof, name=name)
    return meter.report("gave up", reason=reason, name=name)


def _total(path: list[Any], cost: Cost[Any]) -> float | None:
    """None where a function's own `cost` is some other thing than `cost(state, child)`."""
    try:
        return sum(cost(*move) for move in pairwise(path))
    except TypeError:
        return None


def choice_result(answer: Any, meter: Meter, name: str) -> Result:
    """With plain values, which have no moves, the result's `move` is the best child itself."""
    if not (isinstance(answer, tuple | list) and len(answer) == 2 and isinstance(answer[0], Real)):
        raise TypeError(
            f"A search for two players returns (score, best child), not {shortened(repr(answer))}."
        )
    score, move = answer
    if move is not None:
        if move not in list(meter.neighbours(meter.start)):
            raise IllegalMove("The best child is not one move from the start.")
        move = (_moves_along([meter.start, move]) or [move])[0]
    return meter.report("solved", score=score, move=move, name=name)


def _checked_path(
    path: Any, start: Any, neighbours: Neighbours[Any], is_goal: GoalTest[Any]
) -> list[Any]:
    """The path as it comes out when replayed from the start."""
    if isinstance(path, str) or not isinstance(path, Sequence):
        raise TypeError(f"A search returns a list of states or None, not {shortened(repr(path))}.")
    if not path or path[0] != start:
        raise WrongStart("The path does not begin with the start.")
    replayed = [start]
    for step, state in enumerate(list(path)[1:], 1):
        matches = [child for child in neighbours(replayed[-1]) if child == state]
        if not matches:
            raise WrongStep(f"Step {step} of the path is not one move from the state before it.")
        replayed.append(matches[0])
    if not is_goal(replayed[-1]):
        raise IllegalMove(f"The path ends at step {len(path) - 1}, which is not a goal.")
    return replayed


def _moves_along(path: list[Any]) -> list[Any] | None:
    """None for plain values, and for steps that only the caller's own `neighbours` allows."""
    if not hasattr(path[0], "moves"):
        return None
    moves = []
    for state, child in pairwise(path):
        matches = [move for move in state.moves() if state.after(move) == child]
        if not matches:
            return None
        moves.append(matches[0])
    return moves
