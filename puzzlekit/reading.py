"""Turn text as people type, paste and save it into clean lines, for every game's `parse`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from puzzlekit.state import ParseError

MAX_TEXT = 100_000
EMPTY_MARKS = frozenset(".0_-@·・•□。")

_LOOKALIKES = str.maketrans(
    dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\ufe0e\ufe0f\x1a", "")
    | dict.fromkeys("‐‑–—−ー", "-")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("‘’", "'")
    | {"、": ","}
)


def clean(source: Any) -> str:
    """Text, bytes, nested lists or an array, as text in plain characters with \\n line ends."""
    if isinstance(source, bytes | bytearray):
        source = _decoded(bytes(source))
    elif not isinstance(source, str):
        source = _written_out(source)
    _refuse_if_long(len(source))
    _refuse_if_long(len(source.encode(errors="replace")))
    text = unicodedata.normalize("NFKC", source).translate(_LOOKALIKES)
    return "\n".join(text.splitlines())


def lines(source: Any) -> list[str]:
    """The lines that hold something. `/` ends a row too, and so does `]` in a pasted list."""
    text = re.sub(r"(?m)^\s*(```.*|sep=.)$", "", clean(source))
    if re.match(r"\s*(array\()?[\[(]", text):
        text = _without_brackets(text)
    rows = re.split(r"[\n/]", text.replace('"', ""))
    return [row for row in rows if re.search(r"[^\s,;]", row)]


def cells(line: str) -> list[str]:
    """Split a row at its commas, semicolons, bars or tabs (a field may be empty), or at spaces."""
    line = line.strip(" ")
    if line.startswith("|") and line.endswith("|"):
        line = line[1:-1]
    if re.search(r"[,;|]", line):
        return [field.strip() for field in re.split(r"[,;|]", line)]
    if "\t" in line.strip():
        return [field.strip() for field in line.split("\t")]
    return line.split()


def table(rows: Iterable[str]) -> list[list[str]]:
    """The cells of each row, less the empty columns that indenting or a spreadsheet adds."""
    grid = [cells(row) for row in rows]
    for edge in (0, -1):
        while grid and all(row and not row[edge] for row in grid):
            for row in grid:
                del row[edge]
    return grid


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Check an argument such as a board's width."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value <= high:
        raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
    return int(value)


def _refuse_if_long(size: int) -> None:
    if size > MAX_TEXT:
        raise ParseError(f"The text is longer than the limit of {MAX_TEXT // 1000} KB.")


def _decoded(data: bytes) -> str:
    _refuse_if_long(len(data))
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    except UnicodeDecodeError:
        raise ParseError("The bytes are not UTF-8 or UTF-16 text. Save it as UTF-8.") from None


def _without_brackets(text: str) -> str:
    rows = re.sub(r"[\])]\s*,?", "\n", re.sub(r"array\(|[\[(]", "", text))
    if text.count("[") + text.count("(") == 1:  # a flat list of strings holds one row in each
        rows = re.sub(r"""(?<=[^'"]{2}['"])\s*,""", "\n", rows)
    return rows.replace("'", "")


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
