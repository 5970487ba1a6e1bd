"""Turn a canvas's mouse and touch events into one kind of pointer."""

import math
from collections.abc import Callable
from typing import Any

from puzzlekit.draw.live import SHARPNESS
from puzzlekit.table.view import Pointer

TAP_SLACK = 6  # pixels that a tap may wander before it is a drag


class Gestures:
    def __init__(self, canvas: Any, send: Callable[[Pointer], None]) -> None:
        self._send = send
        self._last: Pointer | None = None  # None while nothing is pressed
        canvas.on_mouse_down(self._down)
        canvas.on_mouse_move(lambda x, y: self._follow("drag", x, y))
        canvas.on_mouse_up(lambda x, y: self._follow("up", x, y))
        canvas.on_mouse_out(lambda x, y: self._end("up"))  # no "up" ever comes from outside
        canvas.on_touch_start(lambda touches: self._down(*touches[0]))
        canvas.on_touch_move(lambda touches: self._follow("drag", *touches[0]))
        canvas.on_touch_end(lambda touches: self._end("up"))  # which has no position of its own
        canvas.on_touch_cancel(lambda touches: self._end("cancel"))

    def _down(self, x: float, y: float) -> None:
        self._end("cancel")  # a right click sends a "down" that has no "up"
        self._last = Pointer("down", x / SHARPNESS, y / SHARPNESS)
        self._send(self._last)

    def _follow(self, kind: Any, x: float, y: float) -> None:
        if last := self._last:
            x, y = x / SHARPNESS, y / SHARPNESS
            dx, dy = last.dx + x - last.x, last.dy + y - last.y
            pointer = Pointer(kind, x, y, dx, dy, last.dragged or math.hypot(dx, dy) > TAP_SLACK)
            self._last = pointer if kind == "drag" else None
            self._send(pointer)

    def _end(self, kind: Any) -> None:
        if last := self._last:
            self._last = None
            self._send(last._replace(kind=kind))
