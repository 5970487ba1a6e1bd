"""The panels that several pictures share: a heading, the variables and the frontier plot."""

from collections.abc import Sequence
from typing import Any

from puzzlekit.draw import Disc, Line, Shape, Text
from puzzlekit.draw.palette import GREY, INK, MIST, RED, SERIES, WHITE, mix
from puzzlekit.watching.layout import LETTER, Area, card, label
from puzzlekit.watching.recording import Recording
from puzzlekit.watching.running import Ending
from puzzlekit.watching.thumbnails import Thumbnails
from puzzlekit.watching.variables import Collection, Current, Entry, written
from puzzlekit.wording import counted, shortened

LINE = 22  # the height of a line of variables
PLOT_POINTS = 200


def heading(area: Area, name: str, colour: str, text: str, alarm: bool = False) -> list[Shape]:
    title = label(area.x + 2, area.middle[1], name, area.width * 0.5, 19, colour, bold=True)
    left = title.x + len(title.text) * title.size * 0.66 + 12
    return [title, label(left, area.middle[1], text, area.right - left, 16, RED if alarm else INK)]


def verdict(ending: Ending) -> str:
    """How a run ended, in a few words."""
    result = ending.result
    if ending.fault:
        return "stopped" if ending.answer is None else "wrong answer"
    if result.path is not None:
        return counted(len(result.path) - 1, "move")
    if result.score is not None:
        return f"score {written(result.score)}"
    if ending.answer is not None:
        return result.reason.removeprefix("It ").removesuffix(", not a path.")
    return "gave up" if "limit" in result.reason else "no path"


def variables(
    notes: dict[str, Any], area: Area, thumbnails: Thumbnails | None = None, first: str = ""
) -> list[Shape]:
    """Names and values. Lists of states get pictures of both ends, while there is room."""
    names = sorted((n for n in notes if notes[n] is not Current), key=lambda name: name != first)
    lists = [n for n in names if type(notes[n]) is Collection and notes[n].ends]
    shapes: list[Shape] = []
    if thumbnails:
        for name in lists[: 2 if area.height > 170 else 1]:
            names.remove(name)
            height = min(64, area.height - 2 * LINE)
            if len(lists) > 1 and area.height > 170 or name != lists[0]:
                height = min(height, 48)
            shapes += _flow({name: notes[name]}, area)
            shapes += _ends(
                notes[name], Area(area.x, area.y + LINE, area.width, height), thumbnails
            )
            area = area.below(LINE + height + 2)
    return shapes + _flow({name: notes[name] for name in names}, area)


def _flow(notes: dict[str, Any], area: Area, size: float = 15) -> list[Shape]:
    shapes: list[Shape] = []
    x, y, letter = area.x + 2, area.y + LINE / 2, size * LETTER
    for name, note in notes.items():
        value = written(note)
        name = shortened(name, max(6, int(area.width / letter) - len(value) - 2))
        width = (len(name) + 2 + len(value)) * letter
        if x + width > area.right and x > area.x + 2:
            x, y = area.x + 2, y + LINE
        if y + size / 2 > area.bottom + 2:
            break
        shapes.append(Text(x, y, f"{name}:", size, INK, "left", bold=True, mono=True))
        shapes.append(Text(x + (len(name) + 1.6) * letter, y, value, size, INK, "left", mono=True))
        x += width + 1.5 * letter
    return shapes


def _ends(collection: Collection, area: Area, thumbnails: Thumbnails) -> list[Shape]:
    entries: list[Entry | None] = [*collection.entries()]
    caption = 14 * any(entry and entry.number is not None for entry in entries)
    height = area.height - caption
    width = min(height * thumbnails.aspect, (area.width - 40) / 4)
    room = min(int((area.width - 20) / (width + 4)), thumbnails.most)
    if collection.size > min(room, len(entries)):
        each = min(room, len(entries)) // 2
        entries = [*entries[:each], None, *entries[-each:]]
    shapes: list[Shape] = []
    x = area.x + 2
    for entry in entries:
        if entry is None:
            shapes.append(Text(x + 8, area.y + height / 2, "…", 16, GREY))
            x += 20
            continue
        shapes += thumbnails.draw(entry.state, Area(x, area.y, width, height))
        if entry.number is not None:
            shapes.append(Text(x + width / 2, area.bottom - 6, written(entry.number), 13))
        x += width + 4
    return shapes


class FrontierPlot:
    """The size of each run's frontier over the steps. What is still to come is pale."""

    def __init__(self, runs: Sequence[Recording]) -> None:
        self._runs = runs
        self._curves = [_peaks(run.frontier[1]) for run in runs]
        self._steps = max(1, *(run.steps - 1 for run in runs))
        self._peak = max((size for curve in self._curves for _, size in curve), default=0) or 1

    def draw(self, step: int, area: Area) -> list[Shape]:
        names = list(dict.fromkeys(run.frontier[0] for run in self._runs))
        title = " and ".join(names)
        if area.height > 110:
            shapes, inner = card(area, f"{title[0].upper()}{title[1:]}, step by step")
        else:
            shapes, inner = card(area)
        left = inner.x + 10 + 8 * len(f"{self._peak:,}")
        plot = Area(left, inner.y + 7, inner.right - left - 8, inner.height - 23)

        def point(step: float, size: float) -> tuple[float, float]:
            across, up = min(step / self._steps, 1), size / self._peak
            return plot.x + plot.width * across, plot.bottom - plot.height * up

        cursor = point(step, 0)[0]
        under = "step" if area.height > 110 else f"{title}, step by step"
        shapes += [
            Line([(plot.x, plot.y), point(0, 0), (plot.right, plot.bottom)], MIST, 1.5),
            Text(plot.x - 6, plot.y, f"{self._peak:,}", 13, GREY, "right"),
            Text(plot.x - 6, plot.bottom, "0", 13, GREY, "right"),
            Text(plot.middle[0], plot.bottom + 11, under, 13, GREY),
            Text(plot.right, plot.bottom + 11, f"{self._steps:,}", 13, GREY, "right"),
            Line([(cursor, plot.y - 4), (cursor, plot.bottom)], INK, 1.5),
        ]
        taken: list[tuple[float, float]] = []
        for run, curve, colour in zip(self._runs, self._curves, SERIES):
            if not curve:
                continue
            now = min(step, run.steps - 1)
            size = run.frontier[1][now]
            x, y = point(now, size)
            shapes += [
                Line([point(*p) for p in curve], mix(colour, WHITE, 0.7), 2),
                Line([*(point(*p) for p in curve if p[0] < now), (x, y)], colour, 3),
                Disc(x, y, 5, colour),
            ]
            text = f"{shortened(run.name, 20)} {size:,}" if len(self._runs) > 1 else f"{size:,}"
            shapes.append(_tag(text, x, y, colour, plot, taken))
        return shapes


def _tag(
    text: str, x: float, y: float, colour: str, plot: Area, taken: list[tuple[float, float]]
) -> Text:
    """A label beside a point, moved up or down until it is clear of the others."""
    heights = [h for h in (y - 11, y + 11, y - 26, y + 26, y - 41, y + 41) if plot.y - 6 < h]
    heights = [h for h in heights if h < plot.bottom - 5] or [y]
    clear = (h for h in heights if all(abs(x - a) > 220 or abs(h - b) > 14 for a, b in taken))
    y = next(clear, heights[0])
    taken.append((x, y))
    if x > plot.x + plot.width * 0.7:
        return Text(x - 8, y, text, 14, colour, "right", bold=True)
    return Text(x + 8, y, text, 14, colour, "left", bold=True)


def _peaks(sizes: Sequence[int]) -> list[tuple[int, int]]:
    """(step, size) at the highest point of each stretch, so that no peak is lost."""
    stride = len(sizes) // PLOT_POINTS + 1
    stretches = ((first, sizes[first : first + stride]) for first in range(0, len(sizes), stride))
    peaks = [(first + part.index(max(part)), max(part)) for first, part in stretches]
    return [(0, sizes[0]), *peaks, (len(sizes) - 1, sizes[-1])] if sizes else []
