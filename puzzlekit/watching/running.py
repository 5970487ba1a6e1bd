"""Call a watched function under the supervisor, and say how it ended, whatever it did."""

import inspect
from collections.abc import Callable, Generator, Mapping
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

from puzzlekit.limits import Budget, Cause, Outcome, supervise
from puzzlekit.search import Result
from puzzlekit.search.measure import Meter, WrongStart, WrongStep, given_to, takes
from puzzlekit.search.problem import Cost, own_cost
from puzzlekit.wording import counted, shortened

MAX_SIDE_BY_SIDE = 3
STALL_SECONDS = 4.0  # with no call of `neighbours`, unless the caller has chosen `seconds`


class Call(NamedTuple):
    """A function to watch, and what it is to be given."""

    name: str
    function: Callable[..., Any]
    options: dict[str, Any]
    takes_third: bool  # `is_goal` or `value`; a flood fill has neither
    cost: Cost[Any]
    heuristic: Any  # None if it has none

    def __call__(self, start: Any, neighbours: Any, third: Any) -> Any:
        arguments = (start, neighbours, third) if self.takes_third else (start, neighbours)
        answer = self.function(*arguments, **self.options)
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


def calls(algorithms: Any, options: dict[str, Any]) -> list[Call]:
    """One call for a function, or for each in a list or a dict by name, with its own options."""
    if isinstance(algorithms, Mapping):
        named = [(str(name), function) for name, function in algorithms.items()]
    else:
        functions = algorithms if isinstance(algorithms, list | tuple) else [algorithms]
        named = [(_name_of(function), function) for function in functions]
    if not all(callable(function) for _, function in named):
        raise TypeError(
            "watch needs the search function itself, as in watch(bfs, start), "
            f"not {shortened(repr(algorithms), 60)}."
        )
    if not 1 <= len(named) <= MAX_SIDE_BY_SIDE:
        raise ValueError(f"watch shows 1 to {MAX_SIDE_BY_SIDE} searches at once, not {len(named)}.")
    names = [name for name, _ in named]
    planned = [
        _call(name if names.count(name) == 1 else f"{name} ({number})", function, options)
        for number, (name, function) in enumerate(named, 1)
    ]
    for option in options:
        # `cost=` prices the path of a search that ignores costs, too.
        if option != "cost" and not any(option in call.options for call in planned):
            raise TypeError(f"There is no use for {option}= in {' or '.join(names)}.")
    return planned


def _name_of(function: Any) -> str:
    if isinstance(function, partial):
        given = [getattr(value, "__name__", str(value)) for value in function.keywords.values()]
        return ", ".join([_name_of(function.func), *(shortened(text, 20) for text in given)])
    return getattr(function, "__name__", type(function).__name__)


def _call(name: str, function: Any, options: dict[str, Any]) -> Call:
    signature = inspect.signature(function)
    fixed = function.keywords if isinstance(function, partial) else {}
    own = {
        key: value for key, value in options.items() if takes(function, key) and key not in fixed
    }
    takes_third = _takes_third(signature, own)
    try:
        signature.bind(*[None] * (2 + takes_third), **own)
    except TypeError as complaint:
        raise TypeError(
            f"{name} cannot be called with a start, neighbours, and is_goal or value: "
            f"{complaint}. Anything more that it needs can be given to watch by name."
        ) from None
    given = given_to(function, own)
    cost = fixed.get("cost") or options.get("cost") or given.get("cost")
    heuristic = given.get("heuristic", given.get("h"))
    return Call(name, function, own, takes_third, cost if callable(cost) else own_cost, heuristic)


def _takes_third(signature: inspect.Signature, options: dict[str, Any]) -> bool:
    parameters = list(signature.parameters.values())
    if any(p.kind is p.VAR_POSITIONAL for p in parameters[:3]):
        return True
    if len(parameters) < 3 or parameters[2].name in options:
        return False
    third = parameters[2]  # in flood(start, neighbours, limit=5) it is not meant for a function
    is_positional = third.kind in (third.POSITIONAL_ONLY, third.POSITIONAL_OR_KEYWORD)
    return is_positional and (third.default in (None, third.empty) or callable(third.default))


def run_to_end(
    call: Call,
    search: Callable[[], Any],
    judge: Callable[[Any], Result],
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
        return Ending(judged.value, outcome.value)
    if remark := _remark(outcome.value, call, meter):
        return Ending(_gave_up(call, meter, f"It {remark}."), outcome.value, remark=remark)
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


def _remark(answer: Any, call: Call, meter: Meter) -> str:
    """To count the moves, to fill a region, or not to have begun an exercise is no fault."""
    if isinstance(answer, Yielded):
        return f"yielded {counted(answer.total, 'value')}"
    is_region = isinstance(answer, list) and not call.takes_third
    if is_region or isinstance(answer, set | frozenset | dict):
        return f"returned {counted(len(answer), 'state')}"
    is_stub = answer is None and not meter.budget.expanded
    if is_stub or isinstance(answer, Real) or not call.takes_third:
        return shortened(f"returned {answer}")
    return ""


def _clue(error: BaseException | None, answer: Any, start: Any) -> str:
    if isinstance(error, WrongStart) and answer:
        if isinstance(answer[0], list) and answer[0][:1] == [start]:
            return " Return the path alone, with nothing beside it."
        return f" It begins with {shortened(repr(answer[0]), 60)}."
    if isinstance(error, WrongStep) and type(start).__eq__ is object.__eq__:
        return " Copies of these states are not equal: try @dataclass(frozen=True)."
    return ""
