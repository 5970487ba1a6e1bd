"""How a breadth-first search grows, depth by depth."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, islice
from numbers import Integral
from typing import Any, NamedTuple

from matplotlib.axes import Axes

from puzzlekit.draw.palette import BLUE, INK, SERIES
from puzzlekit.plots.charts import lines
from puzzlekit.search import Budget, OutOfBudget, children, layers
from puzzlekit.search.problem import GoalTest, Neighbours, at_goal
from puzzlekit.state import State
from puzzlekit.wording import brief

MAX_STATES = 300_000  # a plot of a game too large to walk shows its first depths
_LEADER: dict[str, Any] = {"arrowstyle": "-", "color": INK, "linestyle": ":"}


class Growth(NamedTuple):
    counts: list[int]  # of states first reached at each depth
    goal_depth: int | None
    whole: bool  # False where the walk was cut short


def frontier(
    source: Any,
    neighbours: Neighbours[Any] | None = None,
    is_goal: GoalTest[Any] | None = None,
    *,
    goal_depth: int | Mapping[str, int] | None = None,
    max_depth: int | None = None,
    log: bool = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The number of states first reached at each depth, with the goal's depth marked.

    `source` is a start to search from, a list of counts, or a dict of either by name.
    """
    growths = _growths(source, neighbours, is_goal, goal_depth, max_depth)
    series = {name: growth.counts for name, growth in growths.items()}
    peak, depth = max((n, -d) for counts in series.values() for d, n in enumerate(counts))
    verb = "peaks at" if all(growth.whole for growth in growths.values()) else "reaches"
    title = title or f"The frontier {verb} {peak:,} states, at depth {-depth}"
    return _draw(series, growths, title, "states at this depth", log, ax, goal_height=0.55)


def seen(
    source: Any,
    neighbours: Neighbours[Any] | None = None,
    is_goal: GoalTest[Any] | None = None,
    *,
    goal_depth: int | Mapping[str, int] | None = None,
    max_depth: int | None = None,
    log: bool = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The number of states seen up to each depth. Takes the same arguments as `frontier`."""
    growths = _growths(source, neighbours, is_goal, goal_depth, max_depth)
    series = {name: list(accumulate(growth.counts)) for name, growth in growths.items()}
    total, depth = max((totals[-1], len(totals) - 1) for totals in series.values())
    title = title or f"{total:,} states have been seen by depth {depth}"
    return _draw(series, growths, title, "states seen so far", log, ax, goal_height=0.2)


def _growths(
    source: Any, neighbours: Any, is_goal: Any, goal_depth: Any, max_depth: int | None
) -> dict[str, Growth]:
    growths = {}
    for name, item in (source if isinstance(source, Mapping) else {"": source}).items():
        if neighbours or isinstance(item, State):
            test = is_goal or (at_goal if isinstance(item, State) else lambda state: False)
            growth = _walk(item, neighbours or children, test, max_depth)
        elif _is_counts(item):
            growth = Growth(list(item)[: None if max_depth is None else max_depth + 1], None, True)
        else:
            raise TypeError(
                f"{brief(item)} is not a game's state or a list of counts. "
                "If it is a start, pass its neighbours too."
            )
        marked = goal_depth.get(name) if isinstance(goal_depth, Mapping) else goal_depth
        growths[name] = growth if marked is None else growth._replace(goal_depth=marked)
    return growths


def _is_counts(item: Any) -> bool:
    """Never a tuple, which is as likely to be a state, such as (1, 2, 3) for three jugs."""
    is_a_list = not isinstance(item, tuple) and hasattr(item, "__len__") and len(item) > 0
    return is_a_list and all(isinstance(count, Integral) and int(count) >= 0 for count in item)


def _walk(start: Any, neighbours: Any, is_goal: GoalTest[Any], max_depth: int | None) -> Growth:
    budget = Budget()

    def within_budget(state: Any) -> list[Any]:
        found = list(neighbours(state))
        budget.spend(1, len(found))
        return found

    counts: list[int] = []
    goal_depth = None
    try:
        stop = None if max_depth is None else max_depth + 1
        for depth, layer in enumerate(islice(layers(start, within_budget), stop)):
            counts.append(len(layer))
            if goal_depth is None and any(map(is_goal, layer)):
                goal_depth = depth
            if sum(counts) > MAX_STATES:
                return Growth(counts, goal_depth, False)
    except OutOfBudget:
        return Growth(counts, goal_depth, False)
    return Growth(counts, goal_depth, len(counts) != stop)


def _draw(
    series: Mapping[str, Sequence[int]],
    growths: dict[str, Growth],
    title: str,
    ylabel: str,
    log: bool,
    ax: Axes | None,
    goal_height: float,
) -> Axes:
    """`goal_height` is how far up the plot the goal's label goes, to keep clear of the curve."""
    cut = "" if all(growth.whole for growth in growths.values()) else "; deeper states not counted"
    xlabel = f"depth (moves from the start{cut})"
    ax = lines(series, title=title, xlabel=xlabel, ylabel=ylabel, log=log, ax=ax)
    for index, (name, growth) in enumerate(growths.items()):
        values, depth = series[name], growth.goal_depth
        if len(series) == 1 and not log:
            ax.fill_between(range(len(values)), values, color=BLUE, alpha=0.12)
        if depth is not None and 0 <= depth < len(values):
            colour = SERIES[index % len(SERIES)]
            ax.plot(depth, values[depth], "*", color=colour, markersize=18, markeredgecolor=INK)
            at_edge = depth > 0.85 * max(map(len, series.values()))
            ax.annotate(
                f"goal at depth {depth}" if len(series) == 1 else f"goal: {depth}",
                (depth, values[depth]),
                (0.97 * depth, goal_height + 0.1 * index),
                textcoords=("data", "axes fraction"),
                fontsize=13,
                color=INK,
                horizontalalignment="right" if at_edge else "left",
                arrowprops=_LEADER | {"relpos": (1, 1) if at_edge else (0.1, 0)},
            )
    return ax
