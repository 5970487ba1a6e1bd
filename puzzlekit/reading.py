"""One reader for every game's `parse`: text as people type, paste and save it.

Only what can be no part of a board is passed over: fences, ruled borders, and titles above it. A
game says which marks it writes and builds its board from the other lines, or refuses them.
"""

import csv
import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from puzzlekit.state import ParseError
from puzzlekit.wording import shortened

T = TypeVar("T")
Table = list[list[str]]  # the cells of each row
AreMarks = Callable[[str, str], object]  # could these letters be cells, above this text?

MAX_TEXT = 100_000
MAX_ROWS = 500  # lines that hold something
EMPTY_MARKS = frozenset(".0_-@·・•□。")

_INVISIBLE = str.maketrans("", "", "\ufeff\u200b\u200e\u200f\u2060\ufe0e\ufe0f\x1a")
_PUNCTUATION = str.maketrans("“”‘’、", "\"\"'',")
_LINES = str.maketrans("‐‑–—−ー│┃║", "------|||")
_DECORATION = re.compile(r"```.*|sep=.|([+┌└├╔╚][-=─═]++)+[+┐┘┤╗╝]|[┌└├][─┬┴┼]+[┐┘┤]")
_PYTHON_NAME = re.compile(r"\A\s*+(?:\w++ *= *)?(?:(?:np\.)?array\()?(?=[\[(])")  # start = [...


def plain(text: str | bytes | bytearray) -> str:
    """With ordinary letters for full-width ones, and without characters that cannot be seen."""
    if not isinstance(text, str):
        try:
            text = text.decode(json.detect_encoding(text))
        except UnicodeDecodeError:
            raise ParseError("The bytes are not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    return unicodedata.normalize("NFKC", text).translate(_INVISIBLE).translate(_PUNCTUATION)


def clean(source: Any) -> str:
    """Text, bytes, nested lists or an array, as a board's text with \\n line ends."""
    if not isinstance(source, str | bytes | bytearray):
        source = _written_out(source)
    _refuse_if_long(len(source))
    return "\n".join(plain(source).translate(_LINES).splitlines())


def read(source: Any, are_marks: AreMarks, build: Callable[[list[str]], T]) -> T:
    """What `build` makes of the rows below any titles. Blank lines are among those rows."""
    lines = _PYTHON_NAME.sub("", clean(source)).split("\n")
    lines = [line for line in lines if not _DECORATION.fullmatch(line.strip())]
    filled = [number for number, line in enumerate(lines) if holds_something(line)]
    _refuse_if_many(len(filled))
    titles: list[str] = []
    for number, below in zip(filled, filled[1:]):
        if not _is_title(lines[number], "\n".join(lines[below:][:20]), are_marks):
            break
        titles.append(lines[number].strip())
    for title in titles:
        _refuse_a_second_board(title, build)
    rows = _rows("\n".join(lines[filled[len(titles) - 1] + 1 :] if titles else lines))
    try:
        return build(rows)
    except ParseError as error:
        raise ParseError(f"{error} {_likely_cause(titles, rows, are_marks)}".strip()) from None


def _is_title(line: str, below: str, are_marks: AreMarks) -> bool:
    """The one rule: a title is marked as one, or at least half of it is words.

    A word is mostly letters, which the game would not write as cells. It has three different ones,
    or two in a script without capitals, so that a slip such as "ooo." is not dropped as a title.
    """
    line = line.strip(' \t,;"')
    if re.match(r"# |//|%|.*:$", line) and re.search(r"[^\W\d_]{2}", line):
        return True

    def is_word(field: str) -> bool:
        letters = "".join(filter(str.isalpha, field))
        needed = 2 if letters.lower() == letters.upper() else 3
        is_mostly_letters = 2 * len(letters) > len(field)
        return is_mostly_letters and len(set(letters)) >= needed and not are_marks(letters, below)

    fields = re.findall(r"""[^\s,;|'"()\[\]]+""", line)
    return 2 * sum(map(is_word, fields)) >= len(fields) > 0


def _refuse_a_second_board(title: str, build: Callable[[list[str]], object]) -> None:
    """Such as a goal or a starting position: without it, the rest would mean something else."""
    rest = re.sub(r"^[#/%\s]+|\b[^\W\d_]{2,}\b:?(?!\S)|[\"\[\]]", " ", title).strip()
    if rest.isdigit() and len(rest) < 5:  # the number of a level, or a year
        return
    try:
        build(_rows(rest))
    except ParseError:
        return
    raise ParseError(
        f"The line {shortened(title, 50)!r} holds a board of its own, or moves. "
        "Give one board in the text. A goal is given apart, as goal=."
    )


def _rows(text: str) -> list[str]:
    """`/` ends a row too, and so does `]` in a pasted list."""
    if text.lstrip().startswith(("[", "(")):
        is_flat = text.count("[") + text.count("(") == 1
        text = re.sub(r"[\])]\s*+,?\s*", "\n", re.sub(r"[\[(]", "", text))
        if is_flat and re.search(r"""['"][^'",]{2}""", text):  # strings that each hold a row
            text = re.sub(r"""['"]\s*+,""", "\n", text)
        text = re.sub("['\"]", "", text)
    rows = re.split(r"[\n/]", text)
    _refuse_if_many(sum(map(holds_something, rows)))
    return rows


def _likely_cause(titles: list[str], rows: list[str], are_marks: AreMarks) -> str:
    cells = trimmed(table(rows))
    if len(cells) > 2 and is_numbering([row[0].rstrip(":.)") for row in cells if row]):
        return "If the numbers that begin the lines are line numbers, remove them."
    if len(cells) > 1 and is_numbering(cells[0]):
        return "If the line at the top names the columns, remove it."
    if titles:
        return f"The line {shortened(titles[-1], 30)!r} was taken for a title."
    text = "\n".join(rows[-3:])
    words = [row.strip() for row in rows if "+-" in row or _is_title(row, text, are_marks)]
    return f"If {shortened(words[0], 30)!r} is no row of the board, remove it." if words else ""


def is_numbering(cells: Sequence[str]) -> bool:
    """Whether these cells count rows or columns: a b c, 0 1 2 or 1 2 3."""
    orders = ("abcdefghij", "ABCDEFGHIJ", "0123456789", "12345678910")
    names = "".join(cells)
    return len(cells) > 2 and all(cells[1:]) and any(order.startswith(names) for order in orders)


def holds_something(line: str) -> bool:
    return bool(line.strip(' \t,;"'))


def table(lines: list[str]) -> Table:
    """The cells of each line: a spreadsheet's fields, which may be blank, or what spaces part."""
    rows = []
    for line in filter(None, (line.strip(" ") for line in lines)):
        if len(line) > 1 and line[0] == line[-1] == "|":
            line = line[1:-1]
        if delimiter := next((sign for sign in ",;|\t" if sign in line), None):
            fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            rows.append([field.strip() for field in fields])
        else:
            rows.append(line.strip('"').split())
    return rows


def trimmed(rows: Table) -> Table:
    """Less its blank rows, and the blank columns that indenting or a spreadsheet adds."""
    rows = [row for row in rows if any(row)]
    for _ in range(2):  # the left edge, and then the right
        margin = min((list(map(bool, row)).index(True) for row in rows), default=0)
        rows = [row[margin:][::-1] for row in rows]
    return rows


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Check an argument such as a board's width."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value <= high:
        raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
    return int(value)


def _refuse_if_long(size: int) -> None:
    if size > MAX_TEXT:
        raise ParseError(f"The text is longer than the limit of {MAX_TEXT // 1000} KB.")


def _refuse_if_many(rows: int) -> None:
    if rows > MAX_ROWS:
        raise ParseError(f"The text has {rows:,} rows. The limit is {MAX_ROWS}.")


def _written_out(source: Any) -> str:
    if not _is_list(source):
        raise ParseError(f"Expected text, a list of rows or an array, not {type(source).__name__}.")
    _refuse_if_long(getattr(source, "size", len(source)))
    _refuse_if_long(sum(len(row) for row in source if _is_list(row) or isinstance(row, str)))
    if all(isinstance(row, str) for row in source) and any(len(row) > 2 for row in source):
        return "\n".join(source)
    rows = source if any(_is_list(row) for row in source) else [source]
    return "\n".join(
        ",".join(map(_written_cell, row)) if _is_list(row) else str(row) for row in rows
    )


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _written_cell(value: Any) -> str:
    if _is_list(value):
        raise ParseError("Expected a list of rows of cells, but a cell is itself a list.")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "." if value is None or not str(value).strip() else str(value)
