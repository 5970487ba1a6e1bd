"""How every plot looks: large type, the boards' palette, and labels on the lines."""

import logging
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

import matplotlib.pyplot as plt
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from puzzlekit.draw.fonts import east_asian_font, text_width
from puzzlekit.draw.palette import INK, MIST, SERIES, WHITE
from puzzlekit.plots.words import with_words

DASHES = ("-", "--", "-.", ":")  # so that colour alone never tells two lines apart
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
Series = tuple[Sequence[float], Sequence[float]]


def axes(
    ax: Axes | None = None,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    size: tuple[float, float] = (9, 4.2),
) -> Axes:
    """The given axes, or new ones, dressed for a projector."""
    families = list(plt.rcParams["font.family"])
    if (font := _cjk_font()) and font not in families:
        plt.rcParams["font.family"] = [*families, font]  # used only for letters that the rest lack
    if ax is None:
        _, ax = plt.subplots(figsize=size, facecolor=WHITE, layout="constrained")
    figure: Any = ax.figure.figure  # the whole, if these axes are in a part of one
    figure._repr_mimebundle_ = partial(with_words, figure)
    ax.set_facecolor(WHITE)
    ax.set_prop_cycle(color=SERIES)
    ax.set_title(
        plain(title),
        family=plt.rcParams["font.family"],
        fontsize=15,
        fontweight="bold",
        color=INK,
        loc="left",
        wrap=True,
        pad=10,
    )
    ax.set_xlabel(plain(xlabel), family=plt.rcParams["font.family"], fontsize=13, color=INK)
    ax.set_ylabel(plain(ylabel), family=plt.rcParams["font.family"], fontsize=13, color=INK)
    ax.tick_params(labelsize=12, colors=INK)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color=MIST, linewidth=0.8)
    ax.set_axisbelow(True)
    return ax


@cache
def _cjk_font() -> str | None:
    """The name of a font for Japanese and Chinese letters, which Matplotlib's own font lacks."""
    found = east_asian_font(12)
    name = found.getname()[0] if found else None
    if name not in font_manager.get_font_names():
        return None
    # Many of these have no bold face, and Matplotlib would say so in red under every plot.
    log = logging.getLogger(font_manager.__name__)
    log.addFilter(lambda record: name not in (record.args or ()))
    return name


def plain(text: object) -> str:
    """Matplotlib would read what stands between two dollar signs as mathematics."""
    return str(text).replace("$", r"\$")


def number(value: float) -> str:
    """25,955 rather than 2.6e4, and words once the digits are too many to count."""
    for size, word in ((1e12, "trillion"), (1e9, "billion")):
        if size <= abs(value) < size * 1000:
            return f"{value / size:.3g} {word}"
    if abs(value) >= 1e15:
        digits, power = f"{value:.1e}".split("e+")
        return f"{digits} × 10{power.translate(_RAISED)}".removeprefix("1.0 × ")
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def number_ticks() -> FuncFormatter:
    return FuncFormatter(lambda value, _: number(value))


def draw_curves(ax: Axes, curves: Mapping[str, Series], log: bool = False) -> None:
    """Lines that carry their own names: at the peak, or at the end of a line that only rises."""
    for index, (name, (xs, ys)) in enumerate(curves.items()):
        colour, dashes = SERIES[index % len(SERIES)], DASHES[index % len(DASHES)]
        marker = "o" if len(xs) < 16 else ""
        ax.plot(xs, ys, dashes, color=colour, linewidth=2.5, marker=marker, label=plain(name))
    if log:
        ax.set_yscale("log")
    ax.margins(y=0.12)
    lowest = min(min(ys) for _, ys in curves.values())
    if not log and lowest >= 0:
        ax.set_ylim(bottom=0)
    elif log and lowest >= 1:  # these are counts, and a tick at 0.01 would make no sense
        ax.set_ylim(bottom=max(0.6, ax.get_ylim()[0]))
    ax.yaxis.set_major_formatter(number_ticks())
    if all(float(x).is_integer() for xs, _ in curves.values() for x in xs):
        ax.locator_params(axis="x", integer=True)
        ax.xaxis.set_major_formatter(number_ticks())
    if len(curves) > 1:
        _name_curves(ax, curves)


def _name_curves(ax: Axes, curves: Mapping[str, Series]) -> None:
    ax.autoscale_view()
    to_share = (ax.transScale + ax.transLimits).transform  # data to shares of the axes
    anchors = []
    for index, (name, (xs, ys)) in enumerate(curves.items()):
        peak = max(range(len(ys)), key=lambda i: (ys[i], i))
        peak = peak if 0 < peak < len(ys) - 1 else len(ys) - 1
        x, y = to_share((xs[peak], ys[peak]))
        anchors.append((y, x, name, SERIES[index % len(SERIES)]))
    taken: list[tuple[float, float, float]] = []
    for y, x, name, colour in sorted(anchors):
        left, right, y = x + 0.012, x + 0.03 + 0.026 * text_width(name, 1), y + 0.02
        for other_left, other_right, other_y in taken:
            if left < other_right and other_left < right and abs(y - other_y) < 0.07:
                y = other_y + 0.07
        taken.append((left, right, y))
        style = {"fontsize": 13, "fontweight": "bold", "va": "center", "color": colour}
        ax.text(left, y, plain(name), style, transform=ax.transAxes, bbox=_BACKING)


_BACKING = {"facecolor": WHITE, "edgecolor": "none", "alpha": 0.75, "pad": 1}
