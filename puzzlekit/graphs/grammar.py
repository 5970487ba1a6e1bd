"""The text of a graph. A whole line matches one of two forms, or it is refused by its number.

Edges, as people type them:      S A 1; A G 2     S-A, S-B     "New York" -> Boston: 215
A row, as spreadsheets save it:  S,A,1            S;Bern;4,5   | New York | Boston | 215 |

A line such as `Cluj-Napoca, Saint-Denis` fits both. It is read as the other lines are.
"""

import csv
import re
from collections.abc import Iterator
from itertools import dropwhile, product
from typing import Any, NamedTuple

from puzzlekit.reading import plain
from puzzlekit.state import ParseError
from puzzlekit.wording import shortened

MAX_TEXT = 1_000_000
MAX_LINE = 10_000
MAX_EDGE = 300  # characters

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_PART = r"""[^\s,;:#=<>()\[\]{}"|/→←↔–—-]++"""
_WORD = rf"{_PART}(?:[-–—]{_PART})*+"  # Cluj-Napoca
_NAME = rf'"[^"]++"|{_WORD}'
_PHRASE = rf'"[^"]++"|{_WORD}(?: (?=[^\s\d.+]\S){_WORD})*'  # New York, but not "A 1 km" or "P Q"
_LINK = r"\s*+(?:<-+>|↔|-+>|→|--+)\s*+|\s++[-–—]\s*+|[-–—]\s++"
_COST = rf"(?:(?:\s*+[:=]\s*+|\s++)({_NUMBER})|\s*+\(({_NUMBER})\))?"
_EDGES = [  # each has a tail, a link, a head and a cost
    re.compile(rf"({_PART})([-–—])({_PART}){_COST}"),
    re.compile(rf"({_NAME})(\s++|(?<=\")-)({_NAME}){_COST}"),
    re.compile(rf"({_PHRASE})({_LINK})({_PHRASE}){_COST}"),
    re.compile(rf"({_WORD}(?: {_WORD})*)({_LINK})({_WORD}(?: {_WORD})*)\s*+:\s*+({_NUMBER})()"),
]
_TABLE_COST = re.compile(rf"{_NUMBER}|-?\d+(?:[.,]\d+)+")
_SIGNS = r"[<>=:→←↔,;|\t]|\s[-#]"
_DELIMITERS = "\t|;,"
_TAILS, _HEADS = {"from", "source", "src", "origin"}, {"to", "target", "dst", "destination"}
_EXPECTED = (
    "Expected edges such as 'S A 1; A G 2' or 'S -> A 1', or a table's row such as 'S,A,1'. Put "
    "quotes round a name with spaces or signs in it, and # before a title. Other programs' "
    "formats, such as DOT or a matrix, come in through networkx."
)


class Listed(NamedTuple):
    """An edge as it was given, or with no `head` a node on its own."""

    where: str  # for error messages
    tail: str
    head: str | None = None
    cost: Any = 1
    one_way: bool = False


def edges_in(source: str | bytes, ends: set[str], weight: str | None) -> list[Listed]:
    """`ends` are the names of the start and the goals, which a heading cannot be made of."""
    lines = list(_lines(source))
    if not lines:
        return []
    edges = _below_a_heading(lines, ends, weight)
    if not edges:
        edges = _without_a_heading(lines)
        _refuse_a_doubtful_first_line(edges, ends)
    for edge in edges:
        if (edge.cost is None) != (edges[0].cost is None):
            bare, priced = (edge, edges[0]) if edge.cost is None else (edges[0], edge)
            raise ParseError(
                f"{bare.where} has an edge with no cost. {priced.where} has one with a cost. "
                "Give every edge a cost, or none. Put # before a title."
            )
    return [edge._replace(cost=edge.cost or 1) for edge in edges]


def _lines(source: str | bytes) -> Iterator[tuple[str, str]]:
    """Each line that holds something, after the words that say where it is."""
    if len(source) > MAX_TEXT:
        raise ParseError(f"The text is longer than the limit of {MAX_TEXT // 1000:,} KB.")
    for number, line in enumerate(plain(source).replace("−", "-").splitlines(), 1):
        where = f"Line {number} ({shortened(line.strip(), 50)!r})"
        if len(line) > MAX_LINE:
            raise ParseError(f"{where} is too long. Put each edge on a line of its own.")
        if not re.fullmatch(r"(#|```).*|sep=.?|[-|:,;\s]*", line.strip()):
            yield where, line.strip(" ")


def _without_a_heading(lines: list[tuple[str, str]]) -> list[Listed]:
    readings = [(where, _as_edges(where, line), _as_row(where, line)) for where, line in lines]
    has_rows = any(row and not typed for _, typed, row in readings)
    has_typed = any(typed and not row for _, typed, row in readings)
    edges: list[Listed] = []
    for (where, typed, row), (_, line) in zip(readings, lines):
        if not typed and not row:
            raise ParseError(f"{where} cannot be read. {_EXPECTED}")
        if typed and row and typed != row:
            # With nothing else to go by, `S A, S B` has the look of `New York, Los Angeles`.
            is_row = has_rows or bool(re.fullmatch(r"\w+ \w+, ?\w+ \w+", line))
            if is_row and has_typed:
                raise ParseError(f"{where} could be one edge or two. {_EXPECTED}")
            typed = row if is_row else typed
        edges += typed or row
    if not has_rows:
        _refuse_a_doubtful_dash(lines)
    return edges


def _refuse_a_doubtful_dash(lines: list[tuple[str, str]]) -> None:
    """`Los Angeles-Arad` has the form of `Arad Cluj-Napoca`, which spaces join.

    So it is read in that way only where spaces join every edge.
    """
    matches = [(where, match) for where, line in lines for match in _matches(line)]
    if all(match[2].isspace() for _, match in matches):
        return
    for where, match in matches:
        unquoted = [name for name in (match[1], match[3]) if not name.startswith('"')]
        if match[2].isspace() and re.search("[-–—]", "".join(unquoted)):
            raise ParseError(
                f"{where} could be joined by its space or by its dash. Put quotes round a name "
                "that holds either."
            )


def _matches(line: str) -> list[re.Match[str]]:
    """One for each edge of a line, or none unless the whole line is edges."""
    matches = []
    for piece in re.findall(r'(?:"[^"]*"?|[^;,/"])+', _without_comment(line).strip()):
        piece = piece.strip()
        attempts = (form.fullmatch(piece) for form in _EDGES if len(piece) <= MAX_EDGE)
        if not (match := next(filter(None, attempts), None)):
            return []
        matches.append(match)
    return matches


def _as_edges(where: str, line: str) -> list[Listed]:
    edges = []
    for match in _matches(line):
        tail, link, head, cost, bracketed = match.groups()
        one_way = bool(re.fullmatch("-+>|→", link.strip()))
        tail, head = tail.strip('"').strip(), head.strip('"').strip()
        edges.append(Listed(where, tail, head, cost or bracketed or None, one_way))
    return edges


def _without_comment(line: str) -> str:
    return re.sub(r'("[^"]*")|\s#.*', r"\1", line)


def _as_row(where: str, line: str) -> list[Listed]:
    """Two names, perhaps a cost, and after a cost perhaps remarks that are no numbers."""
    for delimiter, text in product(_DELIMITERS, (line, _without_comment(line))):
        fields = list(dropwhile(lambda field: not field, _fields(text, delimiter)))
        tail, head, cost, *rest = [*fields, "", "", ""]
        if not (tail and head) or any(re.match(r"[-+.]?\d", field) for field in rest):
            continue
        if _TABLE_COST.fullmatch(cost):
            return [Listed(where, tail, head, _number(cost, delimiter, where))]
        # With no cost to show that this is a table, each name must be one that could be typed.
        unquoted = re.sub(r'"[^"]*"|\s#\s.*', "", line).replace(delimiter, " ")
        has_signs = text != _without_comment(line) or re.search(_SIGNS, unquoted)
        if not (cost or any(rest) or has_signs or _is_priced_edge(tail) or _is_priced_edge(head)):
            return [Listed(where, tail, head, None)]
    return []


def _is_priced_edge(field: str) -> bool:
    return any(edge.cost for edge in _as_edges("", field))


def _fields(line: str, delimiter: str) -> list[str]:
    line = line.strip().strip("|") if delimiter == "|" else line
    [fields] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    return [field.strip() for field in fields]


def _number(cost: str, delimiter: str, where: str) -> str:
    """Where a comma marks decimals, a dot marks thousands, and the other way round."""
    marks = "[.,]" if delimiter == ";" else ","
    if re.fullmatch(rf"[1-9]\d{{0,2}}{marks}\d{{3}}|.*[.,].*[.,].*", cost):
        raise ParseError(
            f"{where}: {cost} could mean thousands or decimals. Write thousands with no mark, "
            "and decimals with fewer or more than three digits."
        )
    return cost.replace(",", ".")


def _below_a_heading(
    lines: list[tuple[str, str]], ends: set[str], weight: str | None
) -> list[Listed]:
    """The rows of a table whose first row is certainly a heading. Otherwise none.

    It is one if it says "from" and "to", or stands over a column of numbers, and names no node.
    """
    (first, top), delimiter = lines[0], max(_DELIMITERS, key=lines[0][1].count)
    names = _fields(top, delimiter)
    rows = [(where, _fields(line, delimiter) + [""] * len(names)) for where, line in lines[1:]]
    columns = {name.lower(): column for column, name in enumerate(names) if name}
    if len(columns) < 2 or any(map(_TABLE_COST.fullmatch, names)):
        return []
    named = [columns[name] for side in (_TAILS, _HEADS) for name in side & columns.keys()]
    is_named = len(named) == 2 and bool(_TAILS & columns.keys() and _HEADS & columns.keys())
    tail, head = named if is_named else list(columns.values())[:2]
    others = [column for column in columns.values() if column not in (tail, head)]
    numbers = [c for c in others if any(_TABLE_COST.fullmatch(row[c]) for _, row in rows)]
    if not is_named and not numbers:
        return []
    if {names[tail], names[head]} & ends.union(*((row[tail], row[head]) for _, row in rows)):
        raise ParseError(f"{first} could be a heading, or an edge that lacks its cost.")
    if weight is None or weight.lower() in columns:
        numbers = [columns[weight.lower()]] if weight else []
    elif weight != "weight" or len(numbers) > 1 or (not is_named and numbers != others[:1]):
        raise ParseError(
            f"{first} does not show which columns to use. Head the names with 'from' and 'to', "
            "and give the heading of the costs as weight=."
        )
    edges = []
    for where, row in rows:
        if not (row[tail] and row[head]) or any(row[len(names) :]):
            raise ParseError(f"{where} does not fit the heading {shortened(top, 50)!r}.")
        cost = _number(row[numbers[0]], delimiter, where) if numbers else None
        edges.append(Listed(where, row[tail], row[head], cost or None))
    return edges


def _refuse_a_doubtful_first_line(edges: list[Listed], ends: set[str]) -> None:
    """`graph LR` and `town,neighbour` are edges by their form, but are joined to nothing."""
    first, *others = edges
    names = {first.tail, first.head or ""}
    is_apart = not names & ends.union(*((edge.tail, edge.head) for edge in others))
    is_in_words = any(re.search(r"[^\W\d_]{3}|[^\W\d_a-zA-Z]{2}", name) for name in names)
    if others and first.cost is None and is_apart and is_in_words:
        raise ParseError(
            f"{first.where} could be a heading or an edge. Put # before a heading, or move an "
            "edge further down."
        )
