"""A run as the table that a student writes by hand."""

import html
from collections.abc import Callable
from typing import Any, NamedTuple

from puzzlekit.watching.steps import OnDemand
from puzzlekit.wording import aligned, shortened, written


class TraceRow(NamedTuple):
    """One expansion. None stands for what does not apply, or cannot be known."""

    state: Any
    depth: int | None
    g: float | None = None
    h: float | None = None
    f: float | None = None
    frontier: list[Any] | None = None  # once the children have joined
    priorities: list[float | None] | None = None  # of those states
    parent: Any = None
    remark: str = ""


def one_line(state: Any) -> str:
    return shortened(" / ".join(line.strip() for line in str(state).strip().splitlines()), 80)


class Trace(OnDemand[TraceRow]):
    """A row for each expansion, worked out when it is asked for. It prints as a table."""

    _MAX_SHOWN, _MAX_PRINTED, _MAX_WAITING = 100, 2_000, 30

    def __init__(
        self, count: int, row: Callable[[int], TraceRow], ending: str, is_ordered: bool
    ) -> None:
        super().__init__(count, row)
        self._ending = ending
        self.is_ordered = is_ordered  # whether each frontier is listed with the next to leave first

    def __str__(self) -> str:
        return self._text(self._MAX_PRINTED)

    def __repr__(self) -> str:
        return self._text(self._MAX_SHOWN)

    def _repr_html_(self) -> str:
        def line(cells: list[str], tag: str) -> str:
            opening = f'<{tag} style="text-align:left">'
            return f"<tr>{''.join(f'{opening}{html.escape(c)}</{tag}>' for c in cells)}</tr>"

        (head, *rows), footer = self._table(self._MAX_SHOWN)
        body = "".join(line(cells, "td") for cells in rows)
        return (
            f'<table class="tex2jax_ignore mathjax_ignore" style="font-size:15px">'
            f"<thead>{line(head, 'th')}</thead><tbody>{body}</tbody></table>"
            f"<p>{html.escape(footer)}</p>"
        )

    def _text(self, most: int) -> str:
        table, footer = self._table(most)
        return "\n".join([*(line.rstrip() for line in aligned(table)), footer])

    def _table(self, most: int) -> tuple[list[list[str]], str]:
        """A heading and rows of cells, less the columns that are empty; and the words below."""
        order = "next first" if self.is_ordered else "as stored"
        table = [["", "state", "depth", "g", "h", "f", f"frontier afterwards, {order}", ""]]
        for index, row in enumerate(self[:most]):
            numbers = ["" if n is None else written(n) for n in (row.depth, row.g, row.h, row.f)]
            table.append(
                [str(index), one_line(row.state), *numbers, self._waiting(row), row.remark]
            )
        used = [c for c in range(len(table[0])) if c < 2 or any(cells[c] for cells in table[1:])]
        more = f"The first {most:,} of {self._count:,} rows; trace[n] is any other. "
        footer = (more if self._count > most else "") + self._ending
        return [[cells[column] for column in used] for cells in table], footer

    def _waiting(self, row: TraceRow) -> str:
        if row.frontier is None or row.priorities is None:
            return ""
        most = self._MAX_WAITING if len(one_line(row.state)) <= 16 else 2
        entries = [
            one_line(state) + ("" if priority is None else f" ({written(priority)})")
            for state, priority in zip(row.frontier[:most], row.priorities)
        ]
        if len(row.frontier) > most:
            entries.append(f"and {len(row.frontier) - most:,} more")
        return ", ".join(entries) or "empty"
