"""Plain charts of numbers that you already have."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from puzzlekit.draw.palette import BLUE, INK, MIST, SKY
from puzzlekit.plots.style import Series, axes, draw_curves, number, number_ticks, plain
from puzzlekit.search import Result
from puzzlekit.wording import counted, written


def lines(
    series: Mapping[str, Mapping[Any, float] | Iterable[float]],
    *,
    title: str,
    xlabel: str,
    ylabel: str,
    log: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """A named line for each series: a list of values from x = 0, or a dict from x to y."""
    curves: dict[str, Series] = {}
    for name, values in series.items():
        points = dict(values if isinstance(values, Mapping) else enumerate(values))
        if not points:
            raise ValueError(f"There are no values to plot for {name!r}.")
        heights = [float(y) for y in points.values()]  # an int can be too large for NumPy
        curves[str(name)] = (list(points), heights)
    ax = axes(ax, title, xlabel, ylabel + (" (log scale)" if log else ""))
    draw_curves(ax, curves, log)
    return ax


def bars(
    values: Mapping[Any, float],
    *,
    title: str,
    xlabel: str,
    errors: Mapping[Any, float | tuple[float, float]] | None = None,
    log: bool = False,
    percent: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """A bar for each name, with its value written at the end. With `percent`, 0.5 is 50%.

    An error is a number, which counts both ways, or the two ends of the error bar.
    """
    if not values:
        raise ValueError("There are no values to plot.")
    rows = range(len(values))
    height = min(0.5 * len(rows), max(5.5, 0.24 * len(rows)))  # many bars stand closer together
    ax = axes(ax, title, xlabel + (" (log scale)" if log else ""), size=(9, 1.5 + height))
    lengths = [float(value) for value in values.values()]
    spreads = [errors[name] if errors else 0 for name in values]
    ends = [_ends(length, spread) for length, spread in zip(lengths, spreads)]
    below = [length - low for length, (low, _) in zip(lengths, ends)]
    above = [high - length for length, (_, high) in zip(lengths, ends)]
    xerr, colour = ([below, above], SKY) if errors else (None, BLUE)  # error bars need a pale bar
    ax.barh(rows, lengths, 0.62, xerr=xerr, color=colour, capsize=4, log=log)
    least = min((length for length in lengths if length > 0), default=1)
    left = 1 if least >= 2 else least / 3  # where a log scale begins, so that the least has a bar
    for row, length, spread, (low, high) in zip(rows, lengths, spreads, ends):
        label = f"{length:.0%}" if percent else number(length)
        if errors and not isinstance(spread, Sequence):
            label += f" ± {spread:.0%}" if percent else f" ± {_error(spread)}"
        if length < 0 and not log:
            _label_bar(ax, label, (low, row), "right")
        else:
            _label_bar(ax, label, (max(high, left) if log else high, row), "left")
    family = ax.xaxis.label.get_fontfamily()
    ax.set_yticks(rows, [plain(name) for name in values], fontsize=13, family=family)
    ax.invert_yaxis()
    ax.margins(x=0.1 if percent else 0.2)
    if log:
        ax.set_xlim(left, left * max(10, max(lengths) / left) ** 1.2)
    else:
        ax.xaxis.set_major_formatter(PercentFormatter(1) if percent else number_ticks())
    ax.grid(axis="y", visible=False)
    ax.grid(axis="x", color=MIST, linewidth=0.8)
    return ax


def _ends(length: float, error: float | tuple[float, float]) -> tuple[float, float]:
    return error if isinstance(error, Sequence) else (length - error, length + error)


def _label_bar(ax: Axes, label: str, end: tuple[float, float], align: str) -> None:
    gap = (6 if align == "left" else -6, 0)
    style: dict[str, Any] = {"ha": align, "va": "center", "fontsize": 13, "color": INK}
    ax.annotate(label, end, gap, textcoords="offset points", **style)


def _error(error: float) -> str:
    """One decimal place, or as many as it takes to show a small error's first two digits."""
    if 0 < error < 1:
        return f"{error:.2g}"
    return f"{error:,.1f}" if error < 10 else f"{error:,.0f}"


def state_counts(
    counts: Mapping[Any, int], *, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """Numbers of states side by side, on a log scale if they lie far apart."""
    if not counts:
        raise ValueError("There are no counts to plot.")
    low, high = min(counts.values()), max(counts.values())
    title = title or f"From {number(low)} states to {number(high)}"
    return bars(counts, title=title, xlabel="states", log=high > 50 * low > 0, ax=ax)


def compare(
    results: Mapping[str, Result] | Iterable[Result],
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The work that each search did, beside what it found. Any `search.run` result will do."""
    named = results.items() if isinstance(results, Mapping) else [(r.name, r) for r in results]
    pairs = [(str(name), result) for name, result in named]
    if not pairs:
        raise ValueError("There are no results to plot.")
    is_priced = any(result.path and result.cost != len(result.path) - 1 for _, result in pairs)
    work: dict[str, float] = {}
    for name, result in pairs:
        label = f"{name} ({_found(result, is_priced)})"
        work[label if label not in work else f"{label} #{len(work) + 1}"] = result.expanded
    log = max(work.values()) > 50 * min(work.values()) > 0
    title = title or _verdict(pairs, "Cheapest" if is_priced else "Shortest")
    return bars(work, title=title, xlabel="states expanded", log=log, ax=ax)


def _found(result: Result, is_priced: bool) -> str:
    if result.path:
        moves = counted(len(result.path) - 1, "move")
        return f"cost {written(result.cost)}, {moves}" if is_priced else moves
    return result.outcome if result.score is None else f"score {result.score:+g}"


def _verdict(results: list[tuple[str, Result]], best_word: str) -> str:
    """Who found the best path, if they differ, and who worked least. To give up is not to win."""

    def least(amounts: list[tuple[str, float]]) -> str:
        lowest = min(amount for _, amount in amounts)
        names = [name for name, amount in amounts if math.isclose(amount, lowest)]
        return "" if len(names) == len(amounts) > 1 else " and ".join(names)

    finished = [(name, result) for name, result in results if result.outcome != "gave up"]
    if not finished:
        return "No search finished"
    worker = least([(name, result.expanded) for name, result in finished])
    work = f"Least work: {worker}" if worker else "Equal work"
    if len(finished) < len(results):
        work += ", of those that finished"
    costs = [(name, result.cost) for name, result in finished if result.cost is not None]
    finder = least(costs) if len(costs) > 1 else ""
    return f"{best_word} path: {finder}. {work}" if finder else work
