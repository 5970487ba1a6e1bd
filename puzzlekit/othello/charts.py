"""Figures: a tournament, and a number for each square. Matplotlib loads only when one is drawn."""

from collections.abc import Iterable, Mapping
from math import isnan, isqrt, nan
from typing import TYPE_CHECKING

from puzzlekit.draw.palette import GREY, INK, MIST, PAPER, SKY

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_squares(
    values: Iterable[float | None],
    *,
    title: str = "",
    labels: bool = True,
    ax: "Axes | None" = None,
) -> "Axes":
    """A board with a number on each square, in reading order. Higher is bluer; None is blank."""
    from matplotlib.colors import LinearSegmentedColormap

    from puzzlekit.plots.style import axes, number

    numbers = [nan if value is None else float(value) for value in values]
    if len(numbers) not in (16, 36, 64):
        raise ValueError(f"A board has 16, 36 or 64 squares, but this has {len(numbers)}.")
    size = isqrt(len(numbers))
    rows = [numbers[start : start + size] for start in range(0, size * size, size)]
    colours = LinearSegmentedColormap.from_list("squares", [PAPER, SKY])
    ax = axes(ax, size=(6.6, 5.4))
    ax.set_title(title, fontsize=15, fontweight="bold", color=INK, pad=10, parse_math=False)
    ax.pcolormesh(range(size), range(size), rows, cmap=colours, edgecolor=GREY, linewidth=0.5)
    for index, value in enumerate(numbers):
        row, col = divmod(index, size)
        if labels and not isnan(value):
            ax.text(col, row, number(value), fontsize=13, color=INK, ha="center", va="center")
    ax.set_xticks(range(size), "abcdefgh"[:size])
    ax.set_yticks(range(size), "12345678"[:size])
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set(xlim=(-0.5, size - 0.5), ylim=(size - 0.5, -0.5), aspect="equal")
    ax.spines[:].set(visible=True, color=GREY)
    ax.grid(False)
    return ax


def standings(
    shares: Mapping[str, tuple[float, float, float]],
    games: int,
    title: str | None,
    ax: "Axes | None",
) -> "Axes":
    """`shares` holds each player's share and the two ends of its error bar, best player first."""
    from matplotlib.ticker import PercentFormatter

    from puzzlekit.plots import axes

    (first, (_, low, _)), (second, (_, _, high)), *_ = shares.items()
    finding = (
        f"{first} is clearly best" if low > high else f"{first} and {second} are too close to call"
    )
    label = f"share of the points in {games:,} games each, with 95% error bars"
    ax = axes(ax, title or finding, label, size=(9, 1.6 + 0.55 * len(shares)))
    for row, (share, low, high) in enumerate(shares.values()):
        ax.barh(row, share, 0.62, xerr=[[share - low], [high - share]], color=SKY, capsize=5)
        ax.text(high + 0.012, row, f"{share:.0%}", fontsize=13, color=INK, va="center")
    ax.axvline(0.5, color=GREY, linestyle="--", linewidth=1)
    ax.set_yticks(range(len(shares)), list(shares), fontsize=13, parse_math=False)
    ax.invert_yaxis()
    ax.set_xlim(0, 1.1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y", visible=False)
    ax.grid(axis="x", color=MIST, linewidth=0.8)
    return ax
