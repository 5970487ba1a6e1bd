"""A plot in words, for a reader who cannot see it: its finding, then its main figures."""

import html
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from puzzlekit.wording import shell

MAX_LISTED = 100  # bars, edges or labels
MAX_POINTS = 12  # a line with more is given by its ends and its extremes


def with_words(figure: Figure, **_: Any) -> dict[str, Any]:
    """JupyterLab gives a bare image no alternative text, so a figure shows itself as HTML."""
    words = describe(figure)
    drawn = _png(figure) if shell() else None
    if not drawn:
        return {"text/plain": words}
    png, size = drawn if isinstance(drawn, tuple) else (drawn, {})
    width = f' width="{size["width"]}"' if "width" in size else ""
    tag = f'<img src="data:image/png;base64,{png}" alt="{html.escape(words)}"{width}>'
    return {"text/plain": words, "text/html": tag}


def _png(figure: Figure) -> Any:
    """IPython asks for a bare PNG next. It is handed this one, as to draw again takes as long."""
    formatter = shell().display_formatter.formatters["image/png"]
    printers = formatter.singleton_printers  # by the id of the object that each is for
    printers.pop(id(figure), None)
    drawn = formatter(figure)

    def hand_over(_: Figure) -> Any:
        del printers[id(figure)]
        return drawn

    printers[id(figure)] = hand_over
    return drawn


def describe(figure: Figure) -> str:
    parts = [figure.get_suptitle(), *(part for ax in figure.axes for part in _about(ax))]
    sentences = [" ".join(part.replace(r"\$", "$").split()) for part in parts if part.strip()]
    return " ".join(["A plot.", *(s if s[-1] in ".?!" else f"{s}." for s in sentences)])


def _about(ax: Axes) -> Iterator[str]:
    yield from (ax.get_title("left"), ax.get_title("center"), ax.get_title("right"))
    # A drawing's coordinates mean nothing, so it tells its content in the label of its axes.
    told = str(ax.get_label())  # Matplotlib's own are like "<colorbar>"
    if told and not told.startswith("<"):
        yield told
        return
    for way, label in (("Across", ax.get_xlabel()), ("Up", ax.get_ylabel())):
        yield f"{way}: {label}" if label else ""
    bars = [bars for bars in ax.containers if isinstance(bars, BarContainer)]
    for one in bars:
        yield _about_bars(ax, one)
    lines = [line for line in ax.lines if _is_data(ax, line)]
    for line in lines[:MAX_LISTED]:
        yield _about_points(_name(line, "A line"), np.ravel(line.get_xdata()), line.get_xydata())
    for dots in (dots for dots in ax.collections if isinstance(dots, PathCollection)):
        places = np.asarray(dots.get_offsets())
        yield _about_points(_name(dots, "Dots"), places[:, 0], places)
    said = {line.get_label() for line in lines}
    said |= {_figure(value) for one in bars for value in np.asarray(one.datavalues)}
    legend = ax.get_legend()
    labels = [text.get_text() for text in (*ax.texts, *(legend.get_texts() if legend else ()))]
    if labels := [label for label in labels if label and label not in said]:
        yield f"Labels: {listed(labels)}"


def _is_data(ax: Axes, line: Line2D) -> bool:
    """Not a rule across the plot, a marker at one point, or the caps of error bars."""
    is_a_cap = line.get_linestyle() == "None" and line.get_marker() in ("|", "_")
    is_one_point = line.get_linestyle() == "None" and np.size(line.get_xdata()) == 1
    return line.get_transform() is ax.transData and not is_a_cap and not is_one_point


def _about_bars(ax: Axes, bars: BarContainer) -> str:
    is_upright = bars.orientation == "vertical"
    axis = ax.xaxis if is_upright else ax.yaxis
    names = {at: label.get_text() for at, label in zip(axis.get_ticklocs(), axis.get_ticklabels())}
    entries = []
    for bar in bars:
        middle = round(bar.get_center()[0 if is_upright else 1], 6)
        length = bar.get_height() if is_upright else bar.get_width()
        entries.append(f"{names.get(middle) or _figure(middle)}: {_figure(length)}")
    return f"{_name(bars, 'Bars')}: {listed(entries)}"


def _about_points(name: str, xs: Any, places: Any) -> str:
    """`xs` may be names or dates, for which `places` has only numbers."""
    points = [(x, y) for x, (_, y) in zip(xs, places) if np.isfinite(y)]
    if len(points) <= MAX_POINTS:
        return f"{name}: {'; '.join(map(_point, points))}"
    words = f"{name}: from {_point(points[0])} to {_point(points[-1])}"
    ends = (points[0][1], points[-1][1])
    for word, extreme in (("highest", max), ("lowest", min)):
        point = extreme(points, key=lambda point: point[1])
        words += "" if point[1] in ends else f"; {word} {_point(point)}"
    return words


def _name(artist: Any, otherwise: str) -> str:
    """Matplotlib's own names, for what was given none, begin with an underscore."""
    label = str(artist.get_label() or "_")
    return otherwise if label.startswith("_") else label


def _point(point: tuple[Any, float]) -> str:
    return f"{_figure(point[1])} at {_figure(point[0])}"


def _figure(value: Any) -> str:
    if not isinstance(value, int | float | np.number):
        return str(value)
    return f"{value:,.0f}" if 1000 <= abs(float(value)) < 1e15 else f"{value:.4g}"


def listed(texts: list[str]) -> str:
    return "; ".join(texts[:MAX_LISTED]) + ("; and more" if len(texts) > MAX_LISTED else "")
