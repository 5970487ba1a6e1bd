"""Call a watched function under the supervisor, and say how it ended, whatever it did."""

import inspect
from collections.abc import Callable, Container, Generator, Mapping
from contextlib import suppress
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

from puzzlekit.limits import Budget, Cause, Outcome, supervise
from puzzlekit.search import Result
from puzzlekit.search.measure import (
    Meter,
    WrongStart,
    WrongStep,
    given_to,
    goes_by_value,
    path_result,
    takes,
    third_argument,
)
from puzzlekit.search.problem import Cost, own_cost
from puzzlekit.state import IllegalMove
from puzzlekit.wording import brief, counted, shortened

MAX_SIDE_BY_SIDE = 3
STALL_SECONDS = 4.0  # with no call of `neighbours`, unless the caller has chosen `seconds`


class Call(NamedTuple):
    """A function to watch, and what it is to be given."""

    name: str
    function: Callable[..., Any]
    options: dict[str, Any]
    third: str | None  # "is_goal" or "value". A flood fill has neither
    cost: Cost[Any]
    heuristic: Any  # None if it has none

    @property
    def is_by_value(self) -> bool:
        return goes_by_value(self.function, self.third)

    def __call__(self, start: Any, neighbours: Any, third: Any) -> Any:
        arguments = (start, neighbours, third) if self.third else (start, neighbours)
        by_name = {"value": third} if self.is_by_value and "value" in self.options else {}
        answer = self.function(*arguments, **self.options | by_name)
        # A generator, such as `layers`, runs only when it is asked for its values.
        return Yielded(sum(1 for _ in answer)) if isinstance(answer, Generator) else answer


class Yielded(NamedTuple):
    total: int


class Ending(NamedTuple):
    result: Result
    answer: Any = None  # what the function returned
    fault: str = ""  # what went wrong, in a plain sentence
    limit: str = ""  # the limit that stopped it, if one did
    remark: str = ""  # an answer that is neither a path nor a fault, such as "returned 4"
    interrupted: bool = False
    states: tuple[Any, ...] = ()  # those that it returned, if it returned states that are no path


def calls(algorithms: Any, options: dict[str, Any], has_goal_test: bool) -> list[Call]:
    """One call for a function, or for each in a list or a dict by name, with its own options."""
    if isinstance(algorithms, Mapping):
        named = [(str(name), function) for name, function in algorithms.items()]
    else:
        functions = algorithms if isinstance(algorithms, list | tuple) else [algorithms]
        named = [(_name_of(function), function) for function in functions]
    if not all(callable(function) for _, function in named):
        raise TypeError(
            "watch needs the search function itself, as in watch(bfs, start), "
            f"not {brief(algorithms)}."
        )
    if not 1 <= len(named) <= MAX_SIDE_BY_SIDE:
        raise ValueError(f"watch shows 1 to {MAX_SIDE_BY_SIDE} searches at once, not {len(named)}.")
    names = [name for name, _ in named]
    planned = []
    for number, (name, function) in enumerate(named, 1):
        name = name if names.count(name) == 1 else f"{name} ({number})"
        planned.append(_call(name, function, options, has_goal_test))
    used: set[str | None] = {"cost"}  # it prices the path of a search that ignores costs, too
    used |= {option for call in planned for option in [*call.options, call.third]}
    unused = [option for option in options if option not in used]
    if len({call.is_by_value for call in planned}) > 1:
        raise TypeError("A search that takes a value cannot be shown beside a search for a goal.")
    if has_goal_test and planned[0].is_by_value:
        unused.append("is_goal")
    if unused:
        raise TypeError(f"There is no use for {unused[0]}= in {' or '.join(names)}.")
    return planned


def _name_of(function: Any) -> str:
    if isinstance(function, partial):
        given = [getattr(value, "__name__", str(value)) for value in function.keywords.values()]
        return ", ".join([_name_of(function.func), *(shortened(text, 20) for text in given)])
    return getattr(function, "__name__", type(function).__name__)


def _call(name: str, function: Any, options: dict[str, Any], has_goal_test: bool) -> Call:
    fixed = function.keywords if isinstance(function, partial) else {}
    third = third_argument(function, options, has_goal_test)
    own = {
        key: value
        for key, value in options.items()
        if takes(function, key) and key not in fixed and key != third
    }
    try:
        inspect.signature(function).bind(*[None] * (3 if third else 2), **own)
    except TypeError as complaint:
        raise TypeError(
            f"{name} cannot be called with a start, neighbours, and is_goal or value: "
            f"{complaint}. Anything more that it needs can be given to watch by name."
        ) from None
    given = given_to(function, own)
    cost = fixed.get("cost") or options.get("cost") or given.get("cost")
    heuristic = given.get("heuristic", given.get("h"))
    return Call(name, function, own, third, cost if callable(cost) else own_cost, heuristic)


def run_to_end(
    call: Call,
    search: Callable[[], Any],
    judge: Callable[[Any], Ending],
    meter: Meter,
    seconds: float | None,
) -> Ending:
    """Run `search`, which calls the function with `meter`, and then `judge` its answer."""
    budget = meter.budget

    def steps() -> int:
        if meter.limit_reached:  # the function has swallowed the error, and goes on
            limits.cancel()
        return budget.expanded

    limits = Budget(
        budget.seconds + 1,
        steps=steps,
        step_seconds=STALL_SECONDS if seconds is None else seconds + 1,
        blocked_seconds=max(3, seconds or 0),
    )
    try:
        outcome = supervise(search, limits)
        budget.cancel()  # a function that could not be stopped must record no more
        if outcome.cause or meter.limit_reached:
            return _cut_short(call, meter, outcome)
        judged = supervise(lambda: judge(outcome.value), Budget(seconds=budget.seconds + 60))
    except KeyboardInterrupt:
        budget.cancel()
        fault = f"{call.name} was interrupted."
        return Ending(_gave_up(call, meter, fault), fault=fault, interrupted=True)
    if judged.value:
        return judged.value
    complaint = f"{judged.error or judged.message}{_clue(judged.error, outcome.value, meter.start)}"
    fault = f"{call.name} gave a wrong answer. {complaint}"
    return Ending(_gave_up(call, meter, fault), outcome.value, fault)


def _cut_short(call: Call, meter: Meter, outcome: Outcome[Any]) -> Ending:
    where = f" It was {outcome.line}" if outcome.line else ""
    if outcome.cause is Cause.STALLED:
        fault = (
            f"{call.name} went on without calling neighbours, so it was stopped. Does a loop never "
            f"end? If it is only slow, give watch more seconds=.{where}"
        )
    elif outcome.cause is Cause.BLOCKED:
        fault = f"{call.name} did not finish. {outcome.message}"
    elif outcome.stopped or meter.limit_reached:
        limit = meter.limit_reached or outcome.message
        return Ending(_gave_up(call, meter, limit), limit=limit)
    else:
        fault = f"{call.name} stopped with an error. {outcome.message}"
    return Ending(_gave_up(call, meter, fault), fault=fault)


def _gave_up(call: Call, meter: Meter, reason: str) -> Result:
    return meter.report("gave up", reason=reason, name=call.name)


def judge_path(answer: Any, call: Call, meter: Meter, is_goal: Any, met: Container[Any]) -> Ending:
    """Raises an error for a wrong path. `met` holds the states that the search has met."""
    states = states_in(answer, met)
    is_one_state = len(states) == 1 and states[0] is answer and not isinstance(answer, Real)
    if is_one_state and is_goal(answer):
        remark = "returned a goal"
    elif len(states) > 1 and states[0] != meter.start and all(map(is_goal, states)):
        remark = f"returned {len(states):,} goals"
    else:
        try:
            return Ending(path_result(answer, meter, is_goal, call.cost, call.name), answer)
        except (TypeError, IllegalMove):
            remark = "returned a state that is no goal" if is_one_state else _remark(answer, call)
            if not remark:
                raise
        return remarked(call, meter, answer, remark, states if is_one_state else ())
    result = meter.report("solved", reason=f"It {remark}.", name=call.name)
    return Ending(result, answer, remark=remark, states=states)


def states_in(answer: Any, met: Container[Any]) -> tuple[Any, ...]:
    """The state that an answer is, or the states of which it is a list. Else none."""
    for states in [answer], answer if isinstance(answer, list | tuple) else ():
        with suppress(TypeError):  # a list cannot be looked up
            if all(state in met for state in states):
                return tuple(states)
    return ()


def remarked(call: Call, meter: Meter, answer: Any, remark: str, states: Any = ()) -> Ending:
    return Ending(_gave_up(call, meter, f"It {remark}."), answer, remark=remark, states=states)


def _remark(answer: Any, call: Call) -> str:
    """Words for an answer that is no path and yet no fault, such as a count. Else empty."""
    if isinstance(answer, Yielded):
        return f"yielded {counted(answer.total, 'value')}"
    if isinstance(answer, dict):
        return f"returned a dict of {counted(len(answer), 'item')}"
    if isinstance(answer, set | frozenset) or (isinstance(answer, list) and not call.third):
        return f"returned {counted(len(answer), 'state')}"
    if isinstance(answer, Real) or not call.third:
        return shortened(f"returned {answer}")
    return ""


def _clue(error: BaseException | None, answer: Any, start: Any) -> str:
    if isinstance(error, WrongStart) and answer:
        if isinstance(answer[0], list) and answer[0][:1] == [start]:
            return " Return the path alone, with nothing beside it."
        return f" It begins with {brief(answer[0])}."
    if isinstance(error, WrongStep) and type(start).__eq__ is object.__eq__:
        return " Copies of these states are not equal: try @dataclass(frozen=True)."
    return ""
