"""Work out what to call each watched function, and which arguments to hand it."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from puzzlekit.wording import shortened

MAX_SIDE_BY_SIDE = 3


class Call(NamedTuple):
    name: str
    function: Callable[..., Any]
    options: dict[str, Any]
    takes_third: bool  # `is_goal` or `value`; a flood fill has neither

    def __call__(self, start: Any, neighbours: Any, third: Any) -> Any:
        arguments = (start, neighbours, third) if self.takes_third else (start, neighbours)
        return self.function(*arguments, **self.options)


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
        if not any(option in call.options for call in planned):
            raise TypeError(f"There is no use for {option}= in {' or '.join(names)}.")
    return planned


def _name_of(function: Any) -> str:
    if isinstance(function, partial):
        given = [getattr(value, "__name__", str(value)) for value in function.keywords.values()]
        return ", ".join([_name_of(function.func), *(shortened(text, 20) for text in given)])
    return getattr(function, "__name__", type(function).__name__)


def _call(name: str, function: Any, options: dict[str, Any]) -> Call:
    signature = inspect.signature(function)
    takes_any = any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values())
    fixed = function.keywords if isinstance(function, partial) else {}
    own = {
        key: value
        for key, value in options.items()
        if (takes_any or key in signature.parameters) and key not in fixed
    }
    takes_third = _takes_third(signature, own)
    try:
        signature.bind(*[None] * (2 + takes_third), **own)
    except TypeError as complaint:
        raise TypeError(
            f"{name} cannot be called with a start, neighbours, and is_goal or value: "
            f"{complaint}. Anything more that it needs can be given to watch by name."
        ) from None
    return Call(name, function, own, takes_third)


def _takes_third(signature: inspect.Signature, options: dict[str, Any]) -> bool:
    parameters = list(signature.parameters.values())
    if any(p.kind is p.VAR_POSITIONAL for p in parameters[:3]):
        return True
    if len(parameters) < 3 or parameters[2].name in options:
        return False
    third = parameters[2]  # in flood(start, neighbours, limit=5) it is not meant for a function
    is_positional = third.kind in (third.POSITIONAL_ONLY, third.POSITIONAL_OR_KEYWORD)
    return is_positional and (third.default in (None, third.empty) or callable(third.default))
