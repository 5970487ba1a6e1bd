"""Small helpers for the sentences that people read."""

import linecache
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple
from unicodedata import east_asian_width

_PACKAGE = Path(__file__).parent
_OURS = (
    f"{_PACKAGE}{os.sep}",
    f"{_PACKAGE.parent / 'notebooks' / 'exercises'}{os.sep}",
    "<string>",  # such as the methods that `dataclass` writes
)
_STANDARD_LIBRARY = (f"{Path(traceback.__file__).parent}{os.sep}", "<frozen")


class SourceLine(NamedTuple):
    """A line of the learner's code."""

    function: str
    number: int
    text: str

    def __str__(self) -> str:
        place = f"in {self.function}, line {self.number}"
        return f"{place}: {self.text}" if self.text else place


def counted(count: int, noun: str) -> str:
    """'1 move', '25,955 moves'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, most: int = 200) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def brief(value: object) -> str:
    """A value as Python would show it, cut short enough to quote in a message."""
    return shortened(repr(value), 60)


def written(value: Any) -> str:
    """A number or some other plain value, as short as it can be read."""
    if isinstance(value, float):
        digits = 10 if abs(value) >= 1_000 else 6
        return f"{value + 0:,.{digits}g}".replace("inf", "∞")  # adding 0 turns -0 into 0
    if type(value) is int:
        return f"{value:,}" if abs(value) < 10**18 else f"{value.bit_length():,} bits"
    return shortened(repr(value) if isinstance(value, str) else str(value), 24)


def aligned(rows: list[list[str]], justify: Callable[[str, int], str] = str.ljust) -> list[str]:
    """A table as lines of text. A Chinese, Japanese or Korean letter takes up two spaces."""

    def wide_letters(cell: str) -> int:
        return sum(east_asian_width(letter) in "WF" for letter in cell)

    widths = [max(len(cell) + wide_letters(cell) for cell in column) for column in zip(*rows)]
    return [
        "  ".join(justify(cell, width - wide_letters(cell)) for cell, width in zip(row, widths))
        for row in rows
    ]


def kind_of(answer: object) -> str:
    """Words for an answer of the wrong kind. The names of iterators' types explain nothing."""
    if isinstance(answer, Iterator):
        return "an iterator, which gives its items one at a time. `list(...)` collects them"
    return f"a value of type {type(answer).__name__}"


def explained(error: BaseException) -> str:
    """An error in one sentence, with the learner's own line where their code raised it."""
    text = shortened(f"{type(error).__name__}: {error}", 400)
    line = learners_line(reversed(list(traceback.walk_tb(error.__traceback__))))
    return f"{text} ({line})" if line else text


def learners_line(innermost_first: Iterable[tuple[FrameType, int | None]]) -> SourceLine | None:
    """The first line of a stack, given as frames and line numbers, that the learner wrote."""
    for frame, number in innermost_first:
        code = frame.f_code
        if is_learners(code.co_filename):
            number = number or code.co_firstlineno
            text = linecache.getline(code.co_filename, number).strip()
            return SourceLine(_function_name(code), number, shortened(text))
    return None


def _function_name(code: CodeType) -> str:
    """A comprehension or a lambda goes by the function that it stands in, if there is one."""
    names = [name for name in code.co_qualname.split(".") if not name.startswith("<")]
    return names[-1] if names else code.co_name


def is_ours(filename: str) -> bool:
    return filename.startswith(_OURS)


def is_learners(filename: str) -> bool:
    is_installed = "site-packages" in filename or "dist-packages" in filename
    return not (is_ours(filename) or is_installed or filename.startswith(_STANDARD_LIBRARY))


def shell() -> Any:
    """IPython's shell, or None in a plain script, which so never pays for importing it."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
