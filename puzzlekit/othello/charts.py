"""The figure of a tournament."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from puzzlekit.draw.palette import GREY, INK, MIST, SKY
from puzzlekit.plots import axes


def standings(
    shares: Mapping[str, tuple[float, float, float]], games: int, title: str | None, ax: Axes | None
) -> Axes:
    """`shares` holds each player's share and the two ends of its error bar, best player first."""
    (first, (_, low, _)), (second, (_, _, high)), *_ = shares.items()
    finding = (
        f"{first} is clearly best" if low > high else f"{first} and {second} are too close to call"
    )
    label = f"share of the points in {games:,} games each, with 95% error bars"
    ax = axes(ax, (title or finding).replace("$", r"\$"), label, size=(9, 1.6 + 0.55 * len(shares)))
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
