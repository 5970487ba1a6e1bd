"""Plain charts of numbers that you already have."""

from collections.abc import Iterable, Mapping
from typing import Any

from matplotlib.axes import Axes

from puzzlekit.draw.palette import BLUE, INK, MIST
from puzzlekit.plots.style import Curve, axes, draw_curves, number, number_ticks, plain
from puzzlekit.search import Result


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
    curves: dict[str, Curve] = {}
    for name, values in series.items():
        points = dict(values if isinstance(values, Mapping) else enumerate(values))
        if not points:
            raise ValueError(f"There are no values to plot for {name!r}.")
        curves[str(name)] = (
            list(points),
            [float(y) for y in points.values()],
        )  # ints can outgrow NumPy
    ax = axes(ax, title, xlabel, ylabel + (" (log scale)" if log else ""))
    draw_curves(ax, curves, log)
    return ax


def bars(
    values: Mapping[Any, float],
    *,
    title: str,
    xlabel: str,
    errors: Mapping[Any, float] | None = None,
    log: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """A bar for each name, with its value written at the end, and error bars if given."""
    if not values:
        raise ValueError("There are no values to plot.")
    size = (9, 1.5 + 0.5 * len(values))
    ax = axes(ax, title, xlabel + (" (log scale)" if log else ""), size=size)
    lengths = [float(value) for value in values.values()]
    spread = [errors[name] for name in values] if errors else None
    drawn = ax.barh(range(len(values)), lengths, 0.62, xerr=spread, color=BLUE, capsize=4, log=log)
    labels = [number(length) for length in lengths]
    if spread:
        labels = [f"{label} ± {error:,.{int(error < 10)}f}" for label, error in zip(labels, spread)]
    ax.bar_label(drawn, labels, padding=6, fontsize=13, color=INK)
    ax.set_yticks(range(len(values)), [plain(name) for name in values], fontsize=13)
    ax.invert_yaxis()
    ax.margins(x=0.2)
    if log:
        ax.set_xlim(1, max(10, max(lengths)) ** 1.2)
    else:
        ax.xaxis.set_major_formatter(number_ticks())
    ax.grid(axis="y", visible=False)
    ax.grid(axis="x", color=MIST, linewidth=0.8)
    return ax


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
    work: dict[str, float] = {}
    for name, result in named:
        found = f"{len(result.path) - 1:,} moves" if result.path else result.outcome
        label = f"{name} ({found})"
        work[label if label not in work else f"{label} #{len(work) + 1}"] = result.expanded
    if not work:
        raise ValueError("There are no results to plot.")
    title = title or f"Least work: {min(work, key=work.__getitem__)}"
    log = max(work.values()) > 50 * min(work.values()) > 0
    return bars(work, title=title, xlabel="states expanded", log=log, ax=ax)
