"""Small pictures of states, and of rows of them."""

import textwrap
from dataclasses import replace
from math import sqrt
from typing import Any

from puzzlekit.draw import Box, Group, Scene, Shape, Text
from puzzlekit.draw.palette import GREY, PAPER
from puzzlekit.state import State
from puzzlekit.table.pictures import Show, view_of
from puzzlekit.table.plain import TextView, text_scene
from puzzlekit.watching.layout import Area, packed
from puzzlekit.wording import shortened

MAX_SHAPES = 700  # in one panel: more would make a step slow to show
_REMEMBERED = 300


class Thumbnails:
    def __init__(self, start: Any, show: Show | None) -> None:
        self._show = show or (lambda value: value)
        self._view = view_of(self._show(start))
        self._scenes: dict[int, tuple[Any, Scene]] = {}  # by id, as equal states may look unalike
        first = self._scene(start)
        self.aspect = first.width / first.height
        self.most = max(4, MAX_SHAPES // _count(first.shapes))

    def draw(self, state: Any, area: Area, outline: str | None = None) -> list[Shape]:
        scene = self._scene(state)
        group = scene.fitted(*area)
        size = scene.width * group.scale_x, scene.height * group.scale_y
        return [group, Box(group.x, group.y, *size, None, outline, 3, 2)] if outline else [group]

    def path(self, path: list[Any], area: Area, least_height: float = 44) -> list[Shape]:
        """States in order, numbered. The middle of a long path is left out."""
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
                shapes.append(Text(place.middle[0], place.bottom + 9, f"{number:,}", 13, GREY))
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
            if not isinstance(self._view, TextView):
                return self._view.thumbnail(shown)
        except Exception:  # a wrong answer may hold anything; the start showed that `show` works
            shown = state
        return replace(text_scene(_squarish(shown), 72, 60), background=PAPER)


def _squarish(value: Any) -> str:
    """Text in a block, which can be drawn larger than one long line."""
    if isinstance(value, tuple) and len(value) > 2 and not isinstance(value, State):
        if all(isinstance(row, str) and len(row) > 1 for row in value):
            return "\n".join(value)
        if all(isinstance(row, tuple) and len(row) == len(value[0]) for row in value):
            return "\n".join(" ".join(map(str, row)) for row in value)
    text = shortened(str(value), 600)
    return text if "\n" in text else textwrap.fill(text, max(9, round(sqrt(3 * len(text)))))


def _count(shapes: Any) -> int:
    return sum(_count(shape.shapes) if isinstance(shape, Group) else 1 for shape in shapes) or 1
