"""The parts that the pictures share: areas, cards, thumbnails, variables and the plot."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from math import ceil, isfinite, sqrt
from typing import Any, NamedTuple

from puzzlekit.draw import Box, Disc, Group, Line, Point, Scene, Shape, Text, text_width
from puzzlekit.draw.palette import GREY, INK, MIST, ORANGE, PAPER, RED, SERIES, WHITE, mix
from puzzlekit.table.pictures import Show, view_of
from puzzlekit.table.plain import TextView, text_scene
from puzzlekit.watching.steps import Curve
from puzzlekit.wording import counted, shortened, written

WIDTH, HEIGHT, GAP = 920, 430, 8
FADE = "#ffffff99"
LINE = 22  # the height of a line of variables
MAX_SHAPES = 700  # in one panel: more would make a step slow to show
_MONO_LETTER = 0.61  # the width of a letter, as a share of its size
_REMEMBERED = 300  # thumbnails
_POINTS, _LEGEND_WIDTH = 120, 200  # of the plot

Legend = Sequence[tuple[list[Shape], float, str]]


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, by: float) -> "Area":
        return Area(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)

    def below(self, height: float) -> "Area":
        return Area(self.x, self.y + height, self.width, self.height - height)

    def columns(self, *shares: float) -> "list[Area]":
        return [Area(x, self.y, w, self.height) for x, w in _cut(self.x, self.width, shares)]

    def rows(self, *shares: float) -> "list[Area]":
        return [Area(self.x, y, self.width, h) for y, h in _cut(self.y, self.height, shares)]


PAGE = Area(0, 0, WIDTH, HEIGHT).inset(GAP)


def _cut(start: float, length: float, shares: Sequence[float]) -> list[tuple[float, float]]:
    unit = (length - GAP * (len(shares) - 1)) / sum(shares)
    return [(start + unit * sum(shares[:i]) + GAP * i, unit * s) for i, s in enumerate(shares)]


def label(
    x: float,
    y: float,
    text: str,
    room: float,
    size: float = 15,
    colour: str = INK,
    bold: bool = False,
) -> Text:
    """Text from the left, made a little smaller and then cut, to fit its room."""
    size = max(min(size, room / (text_width(text, 1, bold) or 1)), min(size, 12))
    return Text(x, y, _cut_to_fit(text, room, size, bold), size, colour, "left", bold)


def heading(area: Area, name: str, colour: str, text: str, alarm: bool = False) -> list[Shape]:
    title = label(area.x + 2, area.middle[1], name, area.width * 0.45, 19, colour, bold=True)
    left = title.x + text_width(title.text, title.size, bold=True) + 14
    return [title, label(left, area.middle[1], text, area.right - left, 16, RED if alarm else INK)]


def card(area: Area, title: str = "") -> tuple[list[Shape], Area]:
    """A white panel, and the room that is left in it."""
    shapes: list[Shape] = [Box(*area, WHITE, MIST, 1, 6)]
    if not title:
        return shapes, area.inset(6)
    shapes.append(label(area.x + 8, area.y + 14, title, area.width - 16))
    return shapes, area.inset(6).below(21)


def legend(area: Area, marks: Legend) -> list[Shape]:
    """What the marks mean, in a row. Each comes with its width and its words."""
    shapes: list[Shape] = []
    x, y = area.x + 8, area.middle[1]
    for mark, width, words in marks:
        shapes += [Group(mark, x, y), Text(x + width + 6, y, words, 14, INK, "left")]
        x += width + 24 + text_width(words, 14)
    return shapes


def packed(
    count: int, area: Area, aspect: float, caption: float, least_width: float = 0
) -> list[Area]:
    """Places in reading order for pictures as large as they can be, with room for a caption."""

    def height_in(rows: int) -> float:
        return min(area.height / rows - caption - 4, (area.width / ceil(count / rows) - 6) / aspect)

    if not count:
        return []
    choices = range(1, min(count, 12) + 1)
    roomy = [rows for rows in choices if area.width / ceil(count / rows) >= least_width]
    rows = max(roomy or choices, key=height_in)
    across, height = ceil(count / rows), max(4, height_in(rows))
    wide = min(area.width / across, max(height * aspect + 14, least_width))
    left = area.middle[0] - wide * across / 2 + (wide - height * aspect) / 2
    top = area.middle[1] - (height + caption + 4) * rows / 2 + 2
    places = (divmod(index, across) for index in range(count))
    return [
        Area(left + col * wide, top + row * (height + caption + 4), height * aspect, height)
        for row, col in places
    ]


class Thumbnails:
    def __init__(self, start: Any, show: Show, moves: Iterable[Any], share: float) -> None:
        self._show = show
        self._view = view_of(show(start), ((show(a), show(b)) for a, b in moves))
        self._is_text = type(self._view).scene is TextView.scene
        self._scenes: dict[int, tuple[Any, Scene]] = {}  # by id, as equal states may look unalike
        first = self._scene(start)
        self.aspect = first.width / first.height
        self.most = max(4, int(share * MAX_SHAPES / _count(first.shapes)))  # in one panel

    def name(self, state: Any) -> str | None:
        """What to call a state whose text is one line."""
        try:
            shown = self._show(state)
            text = _text_of(state if isinstance(shown, tuple) else shown)  # a tuple is a picture
        except Exception:
            return None
        return text if len(text) <= 60 and "\n" not in text else None

    def is_brief(self, state: Any) -> bool:
        """Whether its name says as much as its picture, or is short enough for a list."""
        return 0 < len(self.name(state) or "") <= (60 if self._is_text else 12)

    def draw(self, state: Any, area: Area, outline: str | None = None) -> list[Shape]:
        scene = self._scene(state)
        group = scene.fitted(*area)
        size = scene.width * group.scale_x, scene.height * group.scale_y
        return [group, Box(group.x, group.y, *size, None, outline, 3, 2)] if outline else [group]

    def path(
        self, path: list[Any], area: Area, least_height: float, captions: Sequence[str] = ()
    ) -> list[Shape]:
        """States in order, numbered or with captions. The middle of a long path is left out."""
        count = min(len(path), self.most, 40)
        while count > 3 and packed(count, area, self.aspect, 15, 34)[0].height < least_height:
            count -= 1
        numbers: list[int | None] = list(range(count))
        if count < len(path):
            front = (count - 1) // 2
            numbers[front:] = [None, *range(len(path) - (count - front - 1), len(path))]
        shapes: list[Shape] = []
        for number, place in zip(numbers, packed(count, area, self.aspect, 15, 34)):
            if number is None:
                shapes.append(Text(*place.middle, "…", 22, GREY))
            else:
                shapes += self.draw(path[number], place)
                words = captions[number] if captions else f"{number:,}"
                shapes.append(Text(place.middle[0], place.bottom + 9, words, 13, GREY))
        return shapes

    def _scene(self, state: Any) -> Scene:
        if id(state) not in self._scenes:
            if len(self._scenes) > _REMEMBERED:
                self._scenes.clear()
            self._scenes[id(state)] = state, self._picture(state)
        return self._scenes[id(state)][1]

    def _picture(self, state: Any) -> Scene:
        try:
            shown = self._show(state)
            if not self._is_text:
                return self._view.thumbnail(shown)
        except Exception:  # `show` may fail on what a wrong answer holds, so draw that as text
            shown = state
        return replace(text_scene(_squarish(shown), 72, 60), background=PAPER)


def _text_of(value: Any) -> str:
    if type(value) is frozenset:
        return f"{{{', '.join(sorted(map(repr, value)))}}}"
    return str(value)


def _squarish(value: Any) -> str:
    """Text in a block, which can be drawn larger than one long line."""
    is_long_tuple = type(value) is tuple and len(value) > 2
    if is_long_tuple and all(isinstance(word, str) and len(word) > 1 for word in value):
        return "\n".join(value)
    text = shortened(_text_of(value), 600)
    if "\n" in text:
        return text
    # An inner pair, such as ('WA', 'red'), stays on one line.
    glued = re.sub(r"(?<=.)\([^()]{1,24}\)", lambda pair: pair[0].replace(" ", "\0"), text)
    width = max(9, round(sqrt(3 * len(text))))
    is_words = " " in text
    return textwrap.fill(glued, width, break_long_words=not is_words).replace("\0", " ")


def _count(shapes: Any) -> int:
    return sum(_count(shape.shapes) if isinstance(shape, Group) else 1 for shape in shapes) or 1


class Captioned(NamedTuple):
    """A child's picture. One with a colour has an outline, and is the last to be left out."""

    state: Any
    words: str
    colour: str | None = None
    is_faded: bool = False


def expansion(
    area: Area, title: str, state: Any, children: list[Captioned], thumbnails: Thumbnails
) -> list[Shape]:
    """A state, and its children beside it."""
    roomy = area.height > 150
    share = min(0.34, max(0.2, area.height * thumbnails.aspect / area.width))
    left, right = area.columns(share, 1 - share)
    shapes, inner = card(left, title if roomy else "")
    shapes += thumbnails.draw(state, inner.inset(2), ORANGE)
    frame, inner = card(right, f"Its {counted(len(children), 'neighbour')}" if roomy else "")
    shapes += frame
    most = max(2, min(thumbnails.most, int(inner.width // 56) * (2 if roomy else 1)))
    places = packed(min(len(children), most), inner, thumbnails.aspect, 16, 56)
    if len(children) > most:
        children = sorted(children, key=lambda child: child.colour is None)
        shapes.append(Text(*places.pop().middle, f"+{len(children) - most + 1}", 16, GREY))
    for (child, words, colour, is_faded), place in zip(children, places):
        shapes += thumbnails.draw(child, place, colour)
        shapes += [Box(*place, FADE)] if is_faded else []
        if place.width < 84:
            words = {"seen before": "seen", "added again": "again"}.get(words, words)
        ink = mix(colour, INK, 0.3) if colour else GREY
        shapes.append(Text(place.middle[0], place.bottom + 10, words, 13, ink, bold=bool(colour)))
    return shapes


class Strip(NamedTuple):
    """A variable that holds states. Each has words to write below it, and None marks a gap."""

    words: str
    entries: Sequence[tuple[Any, str] | None]
    is_in_leaving_order: bool = False


def variables(values: Mapping[str, str | Strip], area: Area, thumbnails: Thumbnails) -> list[Shape]:
    """Names and values. States get pictures while there is room, the first variables first."""
    size = 16 if area.width > 300 and area.height > 150 else 14
    words = {n: v if isinstance(v, str) else v.words for n, v in values.items()}
    strips = {name: value for name, value in values.items() if isinstance(value, Strip)}
    lines = ceil(sum(len(n) + len(w) + 4 for n, w in words.items()) * size * 0.7 / area.width)
    room = area.height - LINE * min(lines, 4 if area.height > 150 else 1)
    shapes: list[Shape] = []
    for name, strip in strips.items():
        # The first is the frontier, if there is one, and it has the first claim on the room.
        height = min(76 if len(strip.entries) > 1 else 50, room - 8)
        if height < 36:
            break
        room -= height + 8
        text = words.pop(name)
        if strip.is_in_leaving_order and (len(name + text) + 14) * size * _MONO_LETTER < area.width:
            text += ", next first"
        shapes += _flow({name: text}, area, size)
        shapes += _strip(strip, Area(area.x, area.y + LINE, area.width, height), thumbnails)
        area = area.below(LINE + height + 2)
    return shapes + _flow(words, area, size)


def _flow(words: Mapping[str, str], area: Area, size: float) -> list[Shape]:
    """In reading order. A long value has as many lines as leave room for all that follow it."""
    for most_lines in (4, 3, 2, 1):
        texts = _flowed(words, area, size, most_lines)
        if all(text.y + size / 2 <= area.bottom + 3 for text in texts):
            break
    return [text for text in texts if text.y + size / 2 <= area.bottom + 3]


def _flowed(words: Mapping[str, str], area: Area, size: float, most_lines: int) -> list[Text]:
    texts, left, height = [], area.x + 2, size + 4
    x, y = left, area.y + LINE / 2
    for name, value in words.items():
        name = f"{shortened(name, max(8, int(area.width / size / _MONO_LETTER) - 8))}:"
        indent = (len(name) + 0.6) * size * _MONO_LETTER
        if x > left and x + indent + text_width(value[:80], size) > area.right:
            x, y = left, y + height
        texts.append(Text(x, y, name, size, INK, "left", bold=True, mono=True))
        x += indent
        lines = _wrapped(value, area.right - x, area.width - 14, size, most_lines)
        for number, line in enumerate(lines):
            if number:
                x, y = left + 10, y + height
            texts.append(Text(x, y, line, size, INK, "left"))
        # Nothing follows a list on its line, where it would seem to be one more entry.
        x = area.right if ", " in value else x + text_width(texts[-1].text, size) + size
    return texts


def _wrapped(text: str, first: float, later: float, size: float, most_lines: int) -> list[str]:
    """Lines of these widths, broken only between the entries of a list."""
    lines = [""]
    for piece in re.split(r"(?<=,) (?![^(]*\))", text):
        joined, room = f"{lines[-1]} {piece}".strip(), later if len(lines) > 1 else first
        if text_width(joined, size) <= room:
            lines[-1] = joined
        elif len(lines) < most_lines:
            lines.append(piece)
        else:  # the last line overflows, and is cut below
            lines[-1] = joined
            break
    rooms = [first, *[later] * len(lines)]
    return [_cut_to_fit(line, room, size) for line, room in zip(lines, rooms)]


def _cut_to_fit(text: str, room: float, size: float, bold: bool = False) -> str:
    while len(text) > 2 and (width := text_width(text, size, bold)) > room + 1:
        text = shortened(text, max(2, min(len(text) - 1, int(len(text) * room / width) + 1)))
    return text


def _strip(strip: Strip, area: Area, thumbnails: Thumbnails) -> list[Shape]:
    entries = list(strip.entries)
    height = area.height - 14 * any(entry and entry[1] for entry in entries)
    width = min(height * thumbnails.aspect, (area.width - 36) / 4)
    room = min(int((area.width - 20) / (width + 4)), thumbnails.most)
    if len(entries) > room:
        has_end = None in entries[:-1] and room >= 2
        front = [*takewhile(bool, entries[: room // 2 if has_end else room])]
        entries = [*front, None, *(entries[-len(front) :] if has_end else [])]
    shapes: list[Shape] = []
    x = area.x + 2
    for entry in entries:
        if entry is None:
            shapes.append(Text(x + 8, area.y + height / 2, "…", 16, GREY))
            x += 20
            continue
        state, words = entry
        shapes += thumbnails.draw(state, Area(x, area.y, width, height))
        if words:
            shapes.append(Text(x + width / 2, area.bottom - 6, _cut_to_fit(words, width, 13), 13))
        x += width + 4
    return shapes


class Plot:
    """Each run's curve over the steps, with a cursor. What is still to come is pale."""

    def __init__(self, curves: Sequence[Curve]) -> None:
        self._curves = curves
        # In a long run the first steps would be lost in a corner, so the axis grows in stages.
        last = max(1, *(len(curve.values) - 1 for curve in curves))
        ends = [*(end for end in (50, 500, 5_000, 50_000) if 2 * end < last), last]
        self._points = {end: [_thinned(c.values[: end + 1]) for c in curves] for end in ends}

    def draw(self, step: int, area: Area) -> list[Shape]:
        end = min((end for end in self._points if step <= end), default=max(self._points))
        values = [value for points in self._points[end] for _, value in points]
        low, high = min([0, *values]), max([0, *values])
        high += high == low
        title = " / ".join(dict.fromkeys(curve.title for curve in self._curves))
        alone = len(self._curves) == 1
        shapes, inner = card(area, title * alone)
        left = inner.x + 10 + max(text_width(written(value), 13) for value in (low, high))
        right = inner.right - (8 if alone else _LEGEND_WIDTH + 12)
        plot = Area(left, inner.y + 7, right - left, inner.height - 23)

        def point(step: float, value: float) -> Point:
            share = (min(max(value, low), high) - low) / (high - low)
            return plot.x + plot.width * step / end, plot.bottom - plot.height * share

        cursor = point(min(step, end), 0)[0]
        shapes += _axes(plot, end, low, high, "step" if alone else f"{title}, step by step")
        shapes.append(Line([(cursor, plot.y - 4), (cursor, plot.bottom)], INK, 1.5))
        dots = []
        for curve, points, colour in zip(self._curves, self._points[end], SERIES):
            if points:
                now = min(step, len(curve.values) - 1)
                dot = point(now, curve.values[now])
                shapes += [
                    Line([point(*p) for p in points], mix(colour, WHITE, 0.7), 2),
                    Line([*(point(*p) for p in points if p[0] < now), dot], colour, 3),
                    Disc(*dot, 5, colour),
                ]
                dots.append((curve.values[now], curve.name, colour, dot))
        for row, (value, name, colour, (x, y)) in enumerate(sorted(dots, reverse=True)):
            if not alone:  # in the order of the lines, from the top
                text, y = f"{shortened(name, 19)}: {written(value)}", inner.y + 11 + 20 * row
                shapes.append(label(right + 14, y, text, _LEGEND_WIDTH, 15, colour, bold=True))
            elif x > plot.middle[0]:
                shapes.append(Text(x - 9, y - 9, written(value), 15, colour, "right", bold=True))
            else:
                shapes.append(Text(x + 9, y - 9, written(value), 15, colour, "left", bold=True))
        return shapes


def _axes(plot: Area, end: int, low: float, high: float, under: str) -> list[Shape]:
    return [
        Line([(plot.x, plot.y), (plot.x, plot.bottom), (plot.right, plot.bottom)], MIST, 1.5),
        Text(plot.x - 6, plot.y, written(high), 13, GREY, "right"),
        Text(plot.x - 6, plot.bottom, written(low), 13, GREY, "right"),
        Text(plot.middle[0], plot.bottom + 11, shortened(under, 64), 13, GREY),
        Text(plot.right, plot.bottom + 11, f"{end:,}", 13, GREY, "right"),
    ]


def _thinned(values: Sequence[float]) -> list[tuple[int, float]]:
    """(step, value) at the ends, and at the lowest and highest points of each stretch."""
    stride = len(values) // _POINTS + 1
    steps = {0, len(values) - 1} if values else set()
    for first in range(0, len(values), stride):
        part = values[first : first + stride]
        steps |= {first + part.index(min(part)), first + part.index(max(part))}
    return [(step, values[step]) for step in sorted(steps) if isfinite(values[step])]
