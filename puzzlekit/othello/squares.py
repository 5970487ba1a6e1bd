"""A figure with a number on each square. Matplotlib loads only when one is drawn."""

from collections.abc import Iterable
from math import isnan, isqrt, nan
from typing import TYPE_CHECKING

from puzzlekit.draw.palette import GREY, INK, PAPER, SKY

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
