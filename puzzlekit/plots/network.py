"""A whole puzzle in one picture: a dot for each state, a line for each move."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle, Rectangle

from puzzlekit.diagrams import MAX_TIDY_NODES, Diagram, Drawing, Edge, HasDiagram, Look, tidy_places
from puzzlekit.diagrams.stress import spread
from puzzlekit.draw import Box, Disc, Line, Polygon, Shape, Text
from puzzlekit.draw.palette import BLUE, GREEN, INK, RED, WHITE, mix
from puzzlekit.plots.style import axes, plain
from puzzlekit.plots.words import listed
from puzzlekit.search import Result, children
from puzzlekit.search.numbering import numbered_graph
from puzzlekit.search.problem import Cost, GoalTest, Neighbours, at_goal, has_own_costs, own_cost
from puzzlekit.state import State
from puzzlekit.table.pictures import view_of
from puzzlekit.wording import counted, written

MAX_STATES = 120_000
MAX_NAME = 20  # letters, in a state's text that is to serve as its label

Moves = list[tuple[int, int]]  # from one state to another, by their numbers


def graph(
    start: Any,
    neighbours: Neighbours[Any] = children,
    is_goal: GoalTest[Any] | None = None,
    *,
    path: Result | Iterable[Any] | None = None,
    cost: Cost[Any] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Every state that `start` can reach. `path` is a result, or a list of states.

    A small graph whose states have short names is drawn with its names, costs and arrows.
    """
    numbers, moves = _walked(start, neighbours)
    walk = list((path.path if isinstance(path, Result) else path) or [])
    if strangers := [step for step, state in enumerate(walk) if state not in numbers]:
        raise ValueError(f"Step {strangers[0]} of the path is not a state of this puzzle.")
    view = view_of(start)
    if isinstance(view, HasDiagram) and (neighbours, is_goal, cost) == (children, None, None):
        diagram: Diagram | None = view.diagram(start)
    else:
        diagram = None
    is_goal = is_goal or (at_goal if isinstance(start, State) else lambda state: False)
    goals = [state for state in numbers if is_goal(state)]
    cost = cost or (own_cost if has_own_costs(start) and neighbours is children else None)
    diagram = diagram or _diagram(numbers, moves, goals, cost)
    if diagram is None or len(diagram.names) > MAX_TIDY_NODES:
        edges = tuple(sorted({(min(move), max(move)) for move in moves}))
        ax = axes(ax, title or _title(len(numbers), len(edges)), size=(9, 7))
        _draw_dots(ax, numbers, edges, goals, walk)
        trail = f". A path of {counted(len(walk) - 1, 'move')} is marked" if walk[1:] else ""
        goal = counted(len(goals), "goal")
        ax.set_label(f"A dot for each of {counted(len(numbers), 'state')}, with {goal}{trail}")
        return ax
    joined = {frozenset(edge[:2]) for edge in diagram.edges}
    words = _title(len(diagram.names), len(joined))
    if cost and len(walk) > 1:
        words += f". The path costs {written(sum(cost(*move) for move in pairwise(walk)))}"
    ax = axes(ax, title or words, size=(9, 5.6) if len(diagram.names) > 8 else (7, 4))
    _draw_diagram(ax, diagram, walk)
    ax.set_label(_in_words(diagram, walk))
    return ax


def _in_words(diagram: Diagram, walk: list[Any]) -> str:
    names = diagram.names
    edges = [
        f"{names[tail]} {'to' if one_way else 'and'} {names[head]}{label and f', cost {label}'}"
        for tail, head, label, one_way in diagram.edges
    ]
    parts = {
        "Start": [names[diagram.start]],
        "Goals": sorted(names[goal] for goal in diagram.goals),
        "Edges": edges,
        "Path": [names.get(state, str(state)) for state in walk],
    }
    return ". ".join(f"{part}: {listed(texts)}" for part, texts in parts.items() if texts)


def _title(states: int, edges: int) -> str:
    return f"{counted(states, 'state')}, joined by {counted(edges, 'move')}"


def _walked(start: Any, neighbours: Neighbours[Any]) -> tuple[dict[Any, int], Moves]:
    if not (whole := numbered_graph(start, neighbours, MAX_STATES)):
        raise ValueError(f"This puzzle has more states than the {MAX_STATES:,} that fit a plot.")
    states, below = whole
    moves = [(tail, head) for tail, heads in enumerate(below) for head in heads if head != tail]
    return {state: number for number, state in enumerate(states)}, moves


def _diagram(
    numbers: dict[Any, int], moves: Moves, goals: list[Any], cost: Cost[Any] | None
) -> Diagram | None:
    """None unless the states are few, and each has a name of one short line."""
    if len(numbers) > MAX_TIDY_NODES:
        return None
    names = {state: str(state) for state in numbers}
    if any(len(name) > MAX_NAME or "\n" in name for name in names.values()):
        return None
    states = list(numbers)
    labels = {(a, b): written(cost(states[a], states[b])) if cost else "" for a, b in moves}
    edges = []
    for (tail, head), label in labels.items():
        one_way = labels.get((head, tail)) != label
        if one_way or tail < head:
            edges.append(Edge(states[tail], states[head], label, one_way))
    places = tidy_places(len(states), moves, numbers[goals[0]] if goals else None)
    return Diagram(names, dict(zip(states, places)), edges, states[0], set(goals))


def _draw_diagram(ax: Axes, diagram: Diagram, walk: list[Any]) -> None:
    """One unit of the axes is one point of type, so that the labels take the room planned."""
    ax.set_axis_off()
    ax.figure.figure.draw_without_rendering()  # which settles the size of the axes
    width, height = (pixels * 72 / ax.figure.dpi for pixels in (ax.bbox.width, ax.bbox.height))
    ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal")
    looks = dict.fromkeys(walk, Look(mix(RED, WHITE, 0.75)))
    looks |= {goal: looks.get(goal, Look())._replace(outline=GREEN) for goal in diagram.goals}
    lines = dict.fromkeys(pairwise(walk), (RED, 4))
    for order, shape in enumerate(Drawing(diagram, width, height).shapes(looks, {}, lines)):
        _add_shape(ax, shape, order)


def _add_shape(ax: Axes, shape: Shape, order: int) -> None:
    style: dict[str, Any] = {"zorder": order, "clip_on": False}
    match shape:
        case Line(points, colour, thickness):
            ax.plot(*zip(*points), color=colour, linewidth=thickness, **style)
        case Polygon(points, fill):
            ax.fill(*zip(*points), color=fill, linewidth=0, **style)
        case Box(x, y, width, height, fill):
            ax.add_patch(Rectangle((x, y), width, height, facecolor=fill, **style))
        case Disc(x, y, radius, fill, outline, thickness):
            ax.add_patch(
                Circle((x, y), radius, fc=fill or "none", ec=outline, lw=thickness, **style)
            )
        case Text(x, y, text, size, colour, _, bold):
            style |= {"size": size, "color": colour, "weight": "bold" if bold else "normal"}
            ax.text(x, y, plain(text), ha="center", va="center_baseline", **style)


def _draw_dots(
    ax: Axes,
    numbers: dict[Any, int],
    edges: Sequence[tuple[int, int]],
    goals: list[Any],
    walk: list[Any],
) -> None:
    ax.set_axis_off()
    ax.margins(0.08)  # room for the flags
    ax.set_aspect("equal", adjustable="datalim")
    places = _laid_out(len(numbers), edges)
    points = np.column_stack([places.real, places.imag])
    dot = float(np.clip(6000 / len(numbers), 1, 60))
    segments = list(points[np.array(edges, dtype=int).reshape(-1, 2)])
    ax.add_collection(
        LineCollection(segments, colors=mix(BLUE, WHITE, 0.4), linewidths=0.2 * dot**0.5)
    )
    ax.scatter(places.real, places.imag, s=dot, color=BLUE, linewidths=0, zorder=2)
    if goals:
        label = f"goals ({len(goals):,})"
        xs, ys = points[[numbers[goal] for goal in goals]].T
        ax.scatter(xs, ys, s=dot + 8, color=GREEN, marker="s", zorder=3, label=label)
        under: dict[str, Any] = {"loc": "upper right", "bbox_to_anchor": (1, 0.02)}
        ax.legend(fontsize=13, frameon=False, markerscale=max(1, 3 / dot**0.5), **under)
    _flag(ax, points[0], "start")
    if len(walk) > 1:
        trail = points[[numbers[state] for state in walk]]
        ax.plot(*trail.T, color=WHITE, linewidth=4.5, zorder=4)
        ax.plot(*trail.T, color=RED, linewidth=2.5, zorder=4)
        is_goal = walk[-1] in goals
        text = f"move {len(walk) - 1:,}"
        _flag(ax, trail[-1], f"goal, {text}" if is_goal else text, below=True, is_goal=is_goal)


def _flag(
    ax: Axes, point: np.ndarray, text: str, below: bool = False, is_goal: bool = False
) -> None:
    marker, colour = ("s", GREEN) if is_goal else ("o", WHITE)
    ax.plot(*point, marker, color=colour, markeredgecolor=INK, markeredgewidth=2, ms=9, zorder=5)
    ax.annotate(
        text,
        (point[0], point[1]),
        (14, -34 if below else 26),
        textcoords="offset points",
        fontsize=14,
        fontweight="bold",
        bbox={"facecolor": WHITE, "edgecolor": INK, "boxstyle": "round"},
        arrowprops={"arrowstyle": "-", "color": INK},
        zorder=6,
    )


# Cached by the edges, so that another path on the same graph is drawn without a new layout.
_laid_out = lru_cache(maxsize=1)(spread)
