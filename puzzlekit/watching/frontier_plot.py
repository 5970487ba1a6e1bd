"""The size of each run's frontier over the steps, with a cursor. What is still to come is pale."""

from collections.abc import Sequence

from puzzlekit.draw import Disc, Line, Point, Shape, Text
from puzzlekit.draw.palette import GREY, INK, MIST, SERIES, WHITE, mix
from puzzlekit.watching.layout import Area, card, label
from puzzlekit.watching.recording import Recording
from puzzlekit.wording import shortened

POINTS = 200
KEY_WIDTH = 200


class FrontierPlot:
    def __init__(self, runs: Sequence[Recording]) -> None:
        self._runs = runs
        # In a long run the first steps would be lost in a corner, so the axis grows in stages.
        last = max(1, *(run.steps for run in runs))
        ends = [*(end for end in (50, 500, 5_000, 50_000) if 2 * end < last), last]
        self._curves = {end: [_peaks(run.frontier[1][: end + 1]) for run in runs] for end in ends}

    def draw(self, step: int, area: Area) -> list[Shape]:
        end = min((end for end in self._curves if step <= end), default=max(self._curves))
        peak = max((size for curve in self._curves[end] for _, size in curve), default=0) or 1
        name, *others = {run.frontier[0] for run in self._runs}
        title = f"Size of {name}" if name.isidentifier() else name.capitalize()
        title = "Size of each frontier" if others else title
        alone = len(self._runs) == 1
        shapes, inner = card(area, title * alone)
        left = inner.x + 10 + 8 * len(f"{peak:,}")
        right = inner.right - (8 if alone else KEY_WIDTH + 12)
        plot = Area(left, inner.y + 7, right - left, inner.height - 23)

        def point(step: float, size: float) -> Point:
            return plot.x + plot.width * step / end, plot.bottom - plot.height * size / peak

        cursor = point(min(step, end), 0)[0]
        shapes += _axes(plot, end, peak, "step" if alone else f"{title}, step by step")
        shapes.append(Line([(cursor, plot.y - 4), (cursor, plot.bottom)], INK, 1.5))
        dots = []
        for run, curve, colour in zip(self._runs, self._curves[end], SERIES):
            if curve:
                now = min(step, run.steps - 1)
                size = run.frontier[1][now]
                dot = point(now, size)
                shapes += [
                    Line([point(*p) for p in curve], mix(colour, WHITE, 0.7), 2),
                    Line([*(point(*p) for p in curve if p[0] < now), dot], colour, 3),
                    Disc(*dot, 5, colour),
                ]
                dots.append((size, run.name, colour, dot))
        for row, (size, name, colour, (x, y)) in enumerate(sorted(dots, reverse=True)):
            if not alone:  # in the order of the lines, from the top
                text, y = f"{shortened(name, 19)}: {size:,}", inner.y + 11 + 20 * row
                shapes.append(label(right + 14, y, text, KEY_WIDTH, 15, colour, bold=True))
            elif x > plot.middle[0]:
                shapes.append(Text(x - 9, y - 9, f"{size:,}", 15, colour, "right", bold=True))
            else:
                shapes.append(Text(x + 9, y - 9, f"{size:,}", 15, colour, "left", bold=True))
        return shapes


def _axes(plot: Area, end: int, peak: int, under: str) -> list[Shape]:
    return [
        Line([(plot.x, plot.y), (plot.x, plot.bottom), (plot.right, plot.bottom)], MIST, 1.5),
        Text(plot.x - 6, plot.y, f"{peak:,}", 13, GREY, "right"),
        Text(plot.x - 6, plot.bottom, "0", 13, GREY, "right"),
        Text(plot.middle[0], plot.bottom + 11, shortened(under, 50), 13, GREY),
        Text(plot.right, plot.bottom + 11, f"{end:,}", 13, GREY, "right"),
    ]


def _peaks(sizes: Sequence[int]) -> list[tuple[int, int]]:
    """(step, size) at the highest point of each stretch, so that no peak is lost."""
    stride = len(sizes) // POINTS + 1
    stretches = ((first, sizes[first : first + stride]) for first in range(0, len(sizes), stride))
    peaks = [(first + part.index(max(part)), max(part)) for first, part in stretches]
    return [(0, sizes[0]), *peaks, (len(sizes) - 1, sizes[-1])] if sizes else []
