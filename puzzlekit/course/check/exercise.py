"""What an exercise is: a solution, cases from smallest to largest, a judge and three hints."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from random import Random
from typing import Any, NamedTuple, TypeVar

from puzzlekit.course.check.bytecode import is_stub
from puzzlekit.course.check.pencil import fault_in
from puzzlekit.wording import kind_of

Function = Callable[..., Any]
T = TypeVar("T")


class Case(NamedTuple):
    """One trial. It must take well under a second: that is how an endless loop is told apart."""

    arguments: tuple[Any, ...]
    expected: Any = ...  # left out, it is whatever the solution returns
    board: Any = None  # a state, a scene or any value, drawn if this case fails
    about: str = ""  # the case in words, where its arguments would not read well


class Mistake(Exception):
    """Raised by a judge. The message says what was seen to be wrong, and guesses at no cause."""

    def __init__(
        self,
        message: str,
        expected: Any = ...,
        board: Any = None,
        *,
        step: int | None = None,
        diagnosis: str = "",
    ) -> None:
        super().__init__(message)
        self.expected = expected  # a value, or words, for what should have come back
        self.board = board  # drawn in place of the case's own
        self.step = step  # the first expansion that went wrong, where `watch` opens
        self.diagnosis = diagnosis  # the cause, if the judge saw it happen


class TooMuchWork(Mistake):
    """The judge stopped the function before it answered. It is told that it was right so far."""


class BrokenRule(Mistake):
    """The answer is right, but breaks one of the exercise's `rules`. A judge raises this last.

    The check goes on with the other cases, so that it can truly say that every answer was right.
    """


class Remark(BrokenRule):
    """The answer is right, and wasteful in a way that no rule forbids. It passes, with a note."""


@dataclass(frozen=True)
class Exercise:
    name: str
    # Its parameters are the exercise's. Its source is shown on request, so it imports what it
    # needs inside itself, and calls no function that the learner does not have.
    solution: Function
    cases: Iterable[Case] | Callable[[], Iterable[Case]]  # smallest first
    hints: Sequence[str] = ()  # a question, the idea, an outline
    tried: str = "cases"  # finishes "Passed on 12 ...", to say what was tried
    # `judge(function, case)` calls the function and raises Mistake. Use one where more than one
    # answer is right. Without it, the answer must equal the expected one.
    judge: Callable[[Function, Case], None] | None = None
    # For each message, a model: a function that makes that mistake. The message is shown only
    # if the learner's function agrees with that model, and no other, on every case tried.
    mistakes: Mapping[str, Function] = field(default_factory=dict)
    off_limits: Sequence[str] = ()  # package functions, besides its namesakes, that do the work
    starter: Function | None = None  # the code that the learner is given, if it is not a stub
    _: KW_ONLY
    shrink: Callable[[Case], Iterable[Case]] | None = None  # valid cases a little smaller than one
    rules: Sequence[str] = ()  # all that is asked besides right answers, as the lesson prints it
    may_change: Sequence[str] = ()  # the parameters that the function is meant to write to
    quicker: str = ""  # advice for an answer that ends on every case, but is too slow in all
    watch: Callable[[Function, Case], Any] | None = None  # calls `puzzlekit.watch` on a case
    by_hand: bool = False  # the function returns a pencil answer, so the right one is never shown

    def __post_init__(self) -> None:
        if callable(self.cases):
            return
        cases = list(self.cases)  # a generator could be read only once
        object.__setattr__(self, "cases", cases)
        if not cases or not all(isinstance(c, Case) and type(c.arguments) is tuple for c in cases):
            raise ValueError("An exercise needs cases, each a Case with a tuple: Case((1, 2)).")

    def all_cases(self) -> Iterable[Case]:
        return self.cases() if callable(self.cases) else self.cases

    def try_case(self, function: Function, case: Case) -> None:
        """Raise a Mistake unless the function is right on this case."""
        if self.judge:
            self.judge(function, case)
            return
        expected = case.expected
        if expected is ...:
            if is_stub(self.solution):
                raise ValueError(f"`{self.name}` has no solution, so each Case needs `expected`.")
            expected = self.solution(*copy.deepcopy(case.arguments))
        answer = function(*case.arguments)
        if self.by_hand:
            if fault := fault_in(answer, expected):
                raise Mistake(fault)
            return
        require_kind(answer, expected)
        if not same(answer, expected):
            raise Mistake("That is not the right answer.", expected)


def generated(
    make: Callable[[Random, int], T | None], sizes: Iterable[int] = range(1, 11), each: int = 20
) -> Iterator[T]:
    """`each` cases from `make(random, size)` for every size, the same ones every time.

    Sizes should rise, so that the first case to fail is a small one. `make` may give None to skip.
    """
    random = Random(0)
    for size in sizes:
        for _ in range(each):
            if (case := make(random, size)) is not None:
                yield case


def smaller(value: Any) -> Iterator[Any]:
    """For `shrink`: the value with one item left out or made smaller, or a number nearer to 0.

    >>> list(smaller([4, 0]))
    [[0], [4], [0, 0], [2, 0], [3, 0]]
    """
    if type(value) is int:
        nearer = (0, int(value / 2), value - 1 if value > 0 else value + 1)
        yield from dict.fromkeys(number for number in nearer if abs(number) < abs(value))
    elif isinstance(value, dict):
        yield from ({k: v for k, v in value.items() if k != key} for key in value)
        yield from (value | {key: item} for key in value for item in smaller(value[key]))
    elif isinstance(value, set | frozenset):
        yield from (value - {item} for item in sorted(value, key=repr))
    elif type(value) in (str, list, tuple):
        yield from (value[:at] + value[at + 1 :] for at in range(len(value)))
        if not isinstance(value, str):
            for at, old in enumerate(value):
                for item in smaller(old):
                    yield type(value)([*value[:at], item, *value[at + 1 :]])


def require_kind(answer: Any, expected: Any) -> None:
    """Raise a Mistake if the answer is not even the right kind of value. Form comes first."""
    if expected is None or type(answer) is type(expected):
        return
    if answer is None:
        raise Mistake("Your function returned None.", expected)
    if isinstance(expected, bool):
        right, wanted = same(answer, True) or same(answer, False), "True or False"
    elif isinstance(expected, Real):
        right, wanted = isinstance(answer, Real), "a number"
    elif isinstance(expected, list | tuple):
        right = _is_list(_without_numpy(answer))
        wanted = "a tuple" if isinstance(expected, tuple) else "a list"
    elif isinstance(expected, str):
        right, wanted = isinstance(answer, str), "a string"
    else:
        return
    if not right:
        raise Mistake(f"Your function should return {wanted}, not {kind_of(answer)}.", expected)


def same(answer: Any, expected: Any) -> bool:
    """Equality that does not mind a tuple, a deque or an array in place of a list."""
    answer, expected = _without_numpy(answer), _without_numpy(expected)
    if _is_list(answer) and _is_list(expected):
        return len(answer) == len(expected) and all(map(same, answer, expected))
    if isinstance(answer, dict) and isinstance(expected, dict):
        return answer.keys() == expected.keys() and all(
            same(answer[k], expected[k]) for k in answer
        )
    equal = answer == expected
    return bool(_without_numpy(equal.all(axis=None)) if hasattr(equal, "all") else equal)


def _is_list(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str)


def _without_numpy(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value
