"""Read a graph from text, a list of edges, a dict or a networkx graph, and check its parts."""

import math
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from numbers import Real
from typing import Any

from puzzlekit.graphs.grammar import Listed, edges_in
from puzzlekit.graphs.rules import MAX_NODES, Graph, Place
from puzzlekit.reading import plain
from puzzlekit.state import ParseError
from puzzlekit.wording import shortened


def parse(
    source: Any,
    start: Any,
    goal: Any,
    h: Mapping[Any, float] | None = None,
    directed: bool = False,
    weight: str | None = "weight",
) -> Place:
    """The start of a walk on a graph. `goal` is a name or a list of names; `h` is a dict by name.

    `source` is text with a line `S A 1` for each edge, a dict of dicts or of lists, or a networkx
    graph. `weight` names networkx's attribute, or the table's column, that holds the cost.

    >>> parse({"S": {"A": 1, "B": 4}, "A": {"B": 2}}, "S", "B").moves()
    ['A', 'B']
    """
    goals = list(goal) if isinstance(goal, list | set | frozenset | tuple) else [goal]
    if hasattr(source, "adjacency"):
        if source.is_multigraph():
            raise ParseError("Two nodes may have only one edge between them: use a networkx.Graph.")
        source, directed = dict(source.adjacency()), directed or source.is_directed()
    if isinstance(source, str | bytes):
        listed: Iterable[Listed] = edges_in(source, set(map(_name, [start, *goals])), weight)
    elif isinstance(source, Mapping):
        listed = _from_dict(source, weight)
    elif isinstance(source, list | tuple):
        listed = _from_list(source, weight)
    else:
        raise ParseError(
            f"Expected text with a line for each edge, a dict or a networkx graph, "
            f"not {type(source).__name__}."
        )
    edges, first_lines = _gathered(listed, directed, keeps_order=isinstance(source, Mapping))
    goals = [goal] if _name(goal) in edges else goals  # a node may be a tuple, such as (0, 3)
    known_goals = frozenset(_known("goal", name, edges) for name in goals)
    estimates = None if h is None else _estimates(h, first_lines)
    start = _known("start", start, edges)
    return Place(start, Graph(edges, known_goals, estimates, start))


def _from_dict(source: Mapping[Any, Any], weight: str | None) -> Iterator[Listed]:
    for tail, heads in source.items():
        where = f"The entry for {shortened(repr(tail), 40)}"
        if isinstance(heads, str) or not isinstance(heads, Iterable):
            raise ParseError(f"{where} must be a list of names, or a dict from name to cost.")
        yield Listed(where, _name(tail))
        if isinstance(heads, set | frozenset):  # whose order changes from run to run
            heads = sorted(heads, key=str)
        for item in heads.items() if isinstance(heads, Mapping) else heads:
            is_pair = isinstance(item, tuple | list) and len(item) == 2
            if not isinstance(heads, Mapping) and (not is_pair or tuple(item) in source):
                item = item, 1
            yield Listed(where, _name(tail), _name(item[0]), _cost(item[1], weight, where))


def _from_list(rows: Iterable[Any], weight: str | None) -> Iterator[Listed]:
    for number, row in enumerate(rows, 1):
        where = f"Edge {number} ({shortened(repr(row), 50)})"
        if isinstance(row, str):
            yield from (edge._replace(where=where) for edge in edges_in(row, set(), weight))
        elif isinstance(row, tuple | list) and len(row) in (2, 3):
            cost = _cost(row[2], weight, where) if row[2:] else 1
            yield Listed(where, _name(row[0]), _name(row[1]), cost)
        else:
            raise ParseError(f"{where} must be two names and perhaps a cost.")


def _cost(given: Any, weight: str | None, where: str) -> Any:
    """The cost itself, or else it is networkx's dict of an edge's attributes."""
    if not isinstance(given, Mapping):
        return given
    if weight is None or weight in given:
        return given.get(weight, 1)
    numbers = [name for name, value in given.items() if isinstance(value, Real)]
    if numbers or weight != "weight":
        raise ParseError(
            f"{where} has an edge with no {weight!r}. Name the attribute that holds the cost, as "
            f"in weight={(numbers or ['length'])[0]!r}, or pass weight=None for costs of 1."
        )
    return 1


def _gathered(
    listed: Iterable[Listed], directed: bool, keeps_order: bool
) -> tuple[dict[str, dict[str, float]], dict[str, str]]:
    """The costs from each node, and where each node is first named.

    With `keeps_order`, a node's own list of neighbours comes before the edges that lead back.
    """
    edges: dict[str, dict[str, float]] = {}
    first_lines: dict[str, str] = {}
    given: dict[tuple[str, str], tuple[float, str]] = {}
    for where, tail, head, written, one_way in listed:
        for name in [tail] if head is None else [tail, head]:
            edges.setdefault(name, {})
            first_lines.setdefault(name, where)
        if len(edges) > MAX_NODES:
            raise ParseError(f"{where} takes the graph past the limit of {MAX_NODES:,} nodes.")
        if head is None:
            continue
        cost = _amount(written, f"{where}: the cost from {tail} to {head}")
        for pair in [(tail, head)] if directed or one_way else [(tail, head), (head, tail)]:
            earlier, earlier_where = given.setdefault(pair, (cost, where))
            if earlier != cost:
                advice = "" if directed else " If edges go one way, pass directed=True."
                raise ParseError(
                    f"{where} gives {tail} to {head} the cost {cost:g}. "
                    f"{earlier_where} gave it {earlier:g}.{advice}"
                )
        if keeps_order:
            edges[tail][head] = cost
    for (tail, head), (cost, _) in given.items():
        edges[tail].setdefault(head, cost)
    return edges, first_lines


def _amount(written: Any, what: str, may_be_infinite: bool = False) -> float:
    try:
        amount = float(written)
    except (TypeError, ValueError, OverflowError):
        amount = math.nan
    if math.isnan(amount) or (amount == math.inf and not may_be_infinite):
        raise ParseError(f"{what} is {shortened(repr(written), 30)}, not a number.")
    if amount < 0:
        raise ParseError(f"{what} is {amount:g}, but it must not be negative.")
    return int(amount) if amount.is_integer() else amount


def _estimates(h: Any, first_lines: dict[str, str]) -> dict[str, float]:
    if not isinstance(h, Mapping):
        raise ParseError("h must be a dict from each node's name to a number, as in {'S': 7}.")
    estimates = {_name(name): _amount(h[name], f"h[{name!r}]", True) for name in h}
    for name, where in first_lines.items():
        if name not in estimates:
            raise ParseError(f"{where} names {name}, but h has no number for {name}.")
    for name in estimates:
        _known("name in h", name, first_lines)
    return estimates


def _known(role: str, given: Any, names: Mapping[str, Any]) -> str:
    name = _name(given)
    if name in names:
        return name
    if not names:
        raise ParseError("The graph has no edges. Give a line such as 'S A 1' for each.")
    alike = [other for other in names if other.casefold() == name.casefold()]
    alike = alike or get_close_matches(name[:100], names, 1)
    advice = f"Did you mean {alike[0]!r}?" if alike else f"It has {shortened(', '.join(names), 80)}"
    raise ParseError(f"The {role}, {shortened(name, 40)!r}, is on no line of the graph. {advice}")


def _name(given: Any) -> str:
    return plain(str(given)).strip()
