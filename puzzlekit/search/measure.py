"""Measure any search function, the learner's too, through the `neighbours` it is handed."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Real
from typing import Any, Literal

from puzzlekit.limits import Budget, OutOfBudget, outcome_of, supervise
from puzzlekit.search.problem import Cost, GoalTest, Neighbours, at_goal, children, moves_between
from puzzlekit.search.result import Finding, Result, report
from puzzlekit.search.two_players import own_value
from puzzlekit.state import IllegalMove, State
from puzzlekit.wording import brief, learners_line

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

    def report(self, outcome: Finding, **fields: Any) -> Result:
        return report(outcome, self.budget, peak_frontier=self.peak_frontier, **fields)


def require_hashable(state: Any) -> Any:
    try:
        hash(state)
    except TypeError:
        raise TypeError(
            f"A search keeps states in sets and dicts, and {brief(state)} cannot be "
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
    third = third_argument(algorithm, options, is_goal is not at_goal)
    is_by_value = goes_by_value(algorithm, third)
    if is_by_value and is_goal is not at_goal:
        raise TypeError(f"There is no use for is_goal in {name}, which takes a value.")

    def choose() -> Result:
        meter.forget()  # there is no goal to prove out of reach
        if third is None:  # it takes its value by name
            return choice_result(algorithm(start, meter, **options), meter, name)
        others = {key: option for key, option in options.items() if key != "value"}
        answer = algorithm(start, meter, options.get("value", own_value), **others)
        return choice_result(answer, meter, name)

    def find_path() -> Result:
        require_equality(start)
        own_rules = neighbours is children and is_goal is at_goal
        if own_rules and (proof := getattr(start, "why_impossible", lambda: None)()):
            return meter.report("impossible", reason=proof, name=name)
        cost = given_to(algorithm, options).get("cost")
        passed = {k: v for k, v in options.items() if k != "cost" or takes(algorithm, "cost")}
        try:
            path = algorithm(start, meter, *([is_goal] if third else []), **passed)
        except OutOfBudget as limit:  # it may have been everywhere by now, which is a proof
            return path_result(None, meter, is_goal, cost, name, outcome_of(limit).message)
        return path_result(path, meter, is_goal, cost, name)

    outcome = supervise(choose if is_by_value else find_path, meter.budget)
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


def third_argument(
    function: Callable[..., Any], options: Mapping[str, Any], has_goal_test: bool
) -> Literal["value", "is_goal"] | None:
    """What a search is given after `start` and `neighbours`. It is never run to find this out.

    It is what the caller passed; else `value`, if the parameter has that name; else the goal test,
    unless the parameter has another name and a default, as in `flood(start, neighbours, limit=5)`.
    """
    parameters = list(inspect.signature(function).parameters.values())
    names = [parameter.name for parameter in parameters]
    is_value_passed = "value" in options and "value" not in names
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters[:3]):
        return "value" if is_value_passed else "is_goal"
    if len(parameters) < 3 or parameters[2].kind > parameters[2].POSITIONAL_OR_KEYWORD:
        return None
    name, default = parameters[2].name, parameters[2].default
    if name in ("value", "is_goal"):
        return "value" if name == "value" else "is_goal"
    is_required = default is inspect.Parameter.empty
    if name in options or not (is_required or default is None or callable(default)):
        return None
    if is_value_passed:
        return "value"
    return "is_goal" if is_required or has_goal_test else None


def goes_by_value(function: Callable[..., Any], third: str | None) -> bool:
    """Whether a search takes a `value` and no goal test, as minimax and hill climbing do."""
    return third == "value" or (third is None and "value" in inspect.signature(function).parameters)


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
        return meter.report("solved", path=path, moves=moves_between(path), cost=total, name=name)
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
            f"A search for two players returns (score, best child), not {brief(answer)}."
        )
    score, move = answer
    if move is not None:
        if move not in list(meter.neighbours(meter.start)):
            raise IllegalMove("The best child is not one move from the start.")
        move = (moves_between([meter.start, move]) or [move])[0]
    return meter.report("solved", score=score, move=move, name=name)


def _checked_path(
    path: Any, start: Any, neighbours: Neighbours[Any], is_goal: GoalTest[Any]
) -> list[Any]:
    """The path as it comes out when replayed from the start."""
    if isinstance(path, str) or not isinstance(path, Sequence):
        raise TypeError(f"A search returns a list of states or None, not {brief(path)}.")
    if not path or path[0] != start:
        is_choice = len(path) == 2 and isinstance(path[0], Real) and hasattr(start, "value")
        advice = " For a search for two players, pass value=, or give its parameter that name."
        raise WrongStart(f"The path does not begin with the start.{advice if is_choice else ''}")
    replayed = [start]
    for step, state in enumerate(list(path)[1:], 1):
        matches = [child for child in neighbours(replayed[-1]) if child == state]
        if not matches:
            raise WrongStep(f"Step {step} of the path is not one move from the state before it.")
        replayed.append(matches[0])
    if not is_goal(replayed[-1]):
        raise IllegalMove(f"The path ends at step {len(path) - 1}, which is not a goal.")
    return replayed
