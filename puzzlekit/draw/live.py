"""Paint a scene on an ipycanvas, in one message a frame."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from ipycanvas import Canvas
from ipycanvas.canvas import COMMANDS, _CanvasManager
from PIL.Image import Image

from puzzlekit.draw import shapes as s
from puzzlekit.draw.changes import Area, changed_area

SHARPNESS = 2  # canvas pixels to a screen pixel
MAX_SPRITES = 160
_SANS = '"DejaVu Sans", Verdana, sans-serif'
_MONO = '"DejaVu Sans Mono", Menlo, Consolas, monospace'


class LivePainter:
    def __init__(self) -> None:
        # One bad command stops every canvas that shares a manager, so each board has its own.
        self.manager = _CanvasManager(caching=True)
        self.canvas = Canvas(width=2, height=2, _canvas_manager=self.manager)
        self._sprites: dict[int, tuple[Image, Any]] = {}  # by id(image), last used at the end
        self._sent: set[int] = set()

    def paint(self, scene: s.Scene, over: s.Scene | None = None) -> None:
        """`over` is the scene that the canvas shows now, if that is known."""
        canvas = self.canvas
        size = [max(1, round(n * SHARPNESS)) for n in _numbers(scene.width, scene.height)]
        with canvas.hold_sync():
            canvas.width, canvas.height = size
        self.manager._current_canvas = None  # a reloaded page must be told the canvas again
        try:
            canvas.set_transform(SHARPNESS, 0, 0, SHARPNESS, 0, 0)
            self._set(line_cap="round", line_join="round", text_baseline="middle")
            shapes = [s.Box(0, 0, scene.width, scene.height, scene.background), *scene.shapes]
            if area := changed_area(over, scene):
                self._paint_within(area, shapes)
            else:
                self._paint(shapes)
            self.manager.flush()
        except BaseException:
            self.forget()
            raise
        finally:  # a frame that failed is dropped whole, so that the next one draws
            self.manager._commands_cache, self.manager._buffers_cache = [], []
        while len(self._sprites) > MAX_SPRITES:
            self._drop_sprite(next(iter(self._sprites)))

    def forget(self) -> None:
        """Send the pictures again with the next frame, as a reloaded page has lost them."""
        self._sent.clear()

    def close(self) -> None:
        for key in list(self._sprites):
            self._drop_sprite(key)
        self.manager.close()

    def _paint(self, shapes: Sequence[s.Shape]) -> None:
        canvas = self.canvas
        for shape in shapes:
            match shape:
                case s.Group(inner, x, y, scale_x, scale_y):
                    self._paint_group(inner, *_numbers(x, y, scale_x, scale_y))
                case s.Box():
                    self._paint_box(shape)
                case s.Disc(x, y, radius):
                    canvas.begin_path()
                    canvas.arc(*_numbers(x, y, max(radius, 0)), 0, math.tau)
                    self._fill_and_outline(shape)
                case s.Polygon(points, fill) if len(points) > 2:
                    self._set(fill_style=fill)
                    canvas.fill_polygon(_array(points))
                case s.Line(points, colour, thickness) if len(points) > 1:
                    self._set(stroke_style=colour, line_width=_numbers(thickness)[0])
                    canvas.stroke_lines(_array(points))
                case s.Squares(corners, size, fill) if len(corners):
                    self._set(fill_style=fill)
                    xs, ys = _array(corners).T.copy()
                    canvas.fill_rects(xs, ys, *_numbers(size))
                case s.Text(x, y, text, size, colour, align, bold, mono):
                    font = f"{'bold ' * bold}{size:.1f}px {_MONO if mono else _SANS}"
                    self._set(font=font, fill_style=colour, text_align=align)
                    canvas.fill_text(str(text), *_numbers(x, y + size * 0.07))
                case s.Picture(image, x, y, width, height):
                    canvas.draw_image(self._sprite(image), *_numbers(x, y, width, height))

    def _paint_within(self, area: Area, shapes: Sequence[s.Shape]) -> None:
        canvas = self.canvas
        canvas.save()
        canvas.begin_path()
        canvas.rect(area.left, area.top, area.right - area.left, area.bottom - area.top)
        canvas.clip()
        self._paint([shape for shape in shapes if area.touches(shape)])
        canvas.restore()

    def _paint_group(self, shapes: Sequence[s.Shape], *placing: float) -> None:
        x, y, scale_x, scale_y = placing
        self.canvas.save()
        self.canvas.transform(scale_x, 0, 0, scale_y, x, y)
        try:
            self._paint(shapes)
        finally:
            self.canvas.restore()

    def _paint_box(self, box: s.Box) -> None:
        canvas = self.canvas
        x, y, width, height, radius = _numbers(box.x, box.y, box.width, box.height, box.radius)
        radius = min(radius, width / 2, height / 2)
        canvas.begin_path()
        if radius > 0:
            corners = [(x + width, y), (x + width, y + height), (x, y + height), (x, y)]
            canvas.move_to(x + radius, y)
            for corner, following in zip(corners, corners[1:] + corners[:1]):
                canvas.arc_to(*corner, *following, radius)
        else:
            canvas.rect(x, y, width, height)
        self._fill_and_outline(box)

    def _fill_and_outline(self, shape: s.Box | s.Disc) -> None:
        canvas = self.canvas
        if shape.fill:
            self._set(fill_style=shape.fill)
            canvas.fill()
        if shape.outline:
            self._set(stroke_style=shape.outline, line_width=_numbers(shape.thickness)[0])
            canvas.stroke()

    def _set(self, **style: str | float) -> None:
        """What `canvas.fill_style = ...` sends, without checks that cost more than the drawing."""
        for name, value in style.items():
            self.manager.send_command(self.canvas, [COMMANDS["set"], [Canvas.ATTRS[name], value]])

    def _sprite(self, image: Image) -> Any:
        """A hidden canvas that holds the image. An Image widget would be decoded at every draw."""
        key = id(image)
        sprite = self._sprites.pop(key)[1] if key in self._sprites else self._new_sprite(image)
        self._sprites[key] = image, sprite
        if key not in self._sent:
            self._sent.add(key)
            sprite.put_image_data(np.asarray(image.convert("RGBA")))
        return sprite

    def _new_sprite(self, image: Image) -> Any:
        size = {"width": image.width, "height": image.height}
        return Canvas(**size, layout=self.canvas.layout, _canvas_manager=self.manager)

    def _drop_sprite(self, key: int) -> None:
        self._sent.discard(key)
        self._sprites.pop(key)[1].close()


def _numbers(*values: float) -> list[float]:
    """Plain finite floats. Anything else would stop the canvas for good, with no error."""
    if not math.isfinite(sum(values)):
        raise ValueError(f"A shape has a position or size that is not a finite number: {values}")
    return [float(value) for value in values]


def _array(points: Sequence[s.Point]) -> np.ndarray:
    array = np.array(points, dtype=np.float32).reshape(len(points), 2)
    _numbers(array.sum())
    return array
