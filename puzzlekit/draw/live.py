"""Paint a scene on an ipycanvas, in one message a frame.

What stands still is painted on the canvas. What moves is painted once, on a hidden canvas called
the sheet. The browser copies each part of the sheet to a layer above the canvas, and moves the
layers itself, so a drag or a glide costs one message however long it lasts.

The commands are much alike, and compress to a tenth. So they go to overlay.js, which unpacks them
and hands them to ipycanvas.
"""

import math
import zlib
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from ipycanvas import Canvas
from ipycanvas.canvas import COMMANDS, _CanvasManager
from ipycanvas.utils import commands_to_buffer
from PIL.Image import Image

from puzzlekit.draw import shapes as s
from puzzlekit.draw.fonts import text_width
from puzzlekit.draw.motion import Placing

SHARPNESS = 2  # canvas pixels to a screen pixel
MAX_SPRITES = 160
MAX_SHEET = 2048  # screen pixels a side; a tablet refuses a canvas much larger than this gives
_SANS = '"DejaVu Sans", Verdana, sans-serif'
_MONO = '"DejaVu Sans Mono", Menlo, Consolas, monospace'


Paths = Mapping[Hashable, Sequence[Placing]]  # for each group that moves, by its id


class Extent(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def placed(self, x: float, y: float, scale_x: float, scale_y: float) -> "Extent":
        xs = x + scale_x * self.left, x + scale_x * self.right
        ys = y + scale_y * self.top, y + scale_y * self.bottom
        return Extent(min(xs), min(ys), max(xs), max(ys))

    def overlaps(self, other: "Extent") -> bool:
        """By over 3 pixels, so that the outlines of two neighbours do not count."""
        wide = min(self.right, other.right) - max(self.left, other.left)
        high = min(self.bottom, other.bottom) - max(self.top, other.top)
        return wide > 3 and high > 3


class Layer(NamedTuple):
    id: Hashable
    shapes: Sequence[s.Shape]
    path: Sequence[Placing]
    extent: Extent  # in whole pixels, about its own origin

    @property
    def zoom(self) -> float:
        """The largest scale that it is shown at, at which it must be painted to be sharp."""
        return max(0.01, *(abs(scale) for placing in self.path for scale in placing[2:]))

    @property
    def size(self) -> tuple[int, int]:
        left, top, right, bottom = self.extent
        return math.ceil((right - left) * self.zoom), math.ceil((bottom - top) * self.zoom)


def split(scene: s.Scene, paths: Paths) -> tuple[list[s.Shape], list[Layer]]:
    """What stands still, and the layers: whatever moves, and whatever lies on top of that."""
    still: list[s.Shape] = []
    layers: list[Layer] = []
    swept: list[Extent] = []
    for shape in scene.shapes:
        if isinstance(shape, s.Group) and shape.id in paths:
            key, shapes, path = shape.id, shape.shapes, paths[shape.id]
        elif swept and any(map(extent([shape]).overlaps, swept)):
            key, shapes, path = None, [shape], [(0, 0, 1, 1)]
        else:
            still.append(shape)
            continue
        left, top, right, bottom = exact = extent(shapes)
        padded = Extent(math.floor(left) - 1, math.floor(top) - 1, int(right) + 2, int(bottom) + 2)
        layers.append(Layer(key, shapes, path, padded))
        swept.append(_enclosing([exact.placed(*placing) for placing in path]))
    return still, layers


def extent(shapes: Sequence[s.Shape]) -> Extent:
    """A rectangle that holds all of the shapes."""
    return _enclosing([_extent_of(shape) for shape in shapes])


def _extent_of(shape: s.Shape) -> Extent:
    points: Sequence[s.Point] = []
    margin = 0.0
    match shape:
        case s.Group(inner, x, y, scale_x, scale_y):
            return extent(inner).placed(*_numbers(x, y, scale_x, scale_y))
        case s.Box(x, y, width, height):
            points, margin = [(x, y), (x + width, y + height)], shape.thickness / 2
        case s.Picture(_, x, y, width, height):
            points = [(x, y), (x + width, y + height)]
        case s.Disc(x, y, radius):
            points, margin = [(x, y)], radius + shape.thickness / 2
        case s.Polygon():
            points = shape.points
        case s.Line():
            points, margin = shape.points, shape.thickness / 2
        case s.Squares(corners, size):
            points = [*corners, *((x + size, y + size) for x, y in corners)]
        case s.Text(x, y, text, size, _, align, bold, mono):
            width = 1.3 * text_width(str(text), size, bold, mono)  # a browser's font may be wider
            left = x - width * {"left": 0, "center": 0.5, "right": 1}[align]
            points = [(left, y - 0.7 * size), (left + width, y + 0.8 * size)]
    around = [_numbers(x - margin, y - margin, x + margin, y + margin) for x, y in points]
    return _enclosing([Extent(*edges) for edges in around])


def _enclosing(extents: Sequence[Extent]) -> Extent:
    lefts, tops, rights, bottoms = zip(*extents or [Extent(0, 0, 0, 0)])
    return Extent(min(lefts), min(tops), max(rights), max(bottoms))


def _pack(layers: Sequence[Layer]) -> tuple[list[s.Point], int]:
    """Each layer's corner, in rows on the smallest square sheet that will do, and that side."""
    side = 128
    while True:
        corners: list[s.Point] = []
        x = y = bottom = 0
        for width, height in (layer.size for layer in layers):
            if x + width > side:
                x, y = 0, bottom
            corners.append((x, y))
            x, bottom = x + width, max(bottom, y + height)
        if bottom <= side and all(layer.size[0] <= side for layer in layers):
            return corners, side
        side *= 2


class LivePainter:
    def __init__(self) -> None:
        # One bad command stops every canvas that shares a manager, so each board has its own.
        self.manager = _CanvasManager(caching=True)
        self.canvas = Canvas(width=2, height=2, _canvas_manager=self.manager)
        self._sprites: dict[int, tuple[Image, Any]] = {}  # by id(image), last used at the end
        self._sent: set[int] = set()
        self._sheets: dict[int, Any] = {}  # by size, as resizing one would race with its painting
        self._target = self.canvas

    def resize(self, scene: s.Scene) -> None:
        size = [max(1, round(n * SHARPNESS)) for n in _numbers(scene.width, scene.height)]
        with self.canvas.hold_sync():
            self.canvas.width, self.canvas.height = size

    def paint(
        self,
        scene: s.Scene | None,
        paths: Paths | None = None,
        held: Sequence[Hashable] = (),
        plan: Mapping[str, Any] | None = None,
    ) -> int:
        """Send a frame, and return its unpacked size. With no scene, the picture stays as it is.

        `plan` goes to the browser in the same message, and gains the layers and how they move.
        """
        manager, plan = self.manager, dict(plan or {})
        manager._current_canvas = None  # a reloaded page must be told the canvas again
        try:
            self._begin(self.canvas)  # an empty list of commands would stop ipycanvas for good
            if scene:
                self.resize(scene)
                still, layers = split(scene, paths or {})
                corners, side = _pack(layers)
                if side > MAX_SHEET:  # then things jump, and do not glide
                    still, layers = list(scene.shapes), []
                self._paint([s.Box(0, 0, scene.width, scene.height, scene.background), *still])
                plan |= {"width": float(scene.width), "layers": []}
                if layers:
                    plan |= self._paint_sheet(layers, corners, side, held)
            header, commands = commands_to_buffer(manager._commands_cache)
            buffers = [commands, *manager._buffers_cache]
            self.canvas.send(header | {"plan": plan}, [zlib.compress(commands), *buffers[1:]])
        except BaseException:
            self.forget()
            raise
        finally:  # a frame that failed is dropped whole, so that the next one draws
            manager._commands_cache, manager._buffers_cache = [], []
        while len(self._sprites) > MAX_SPRITES:
            self._drop_sprite(next(iter(self._sprites)))
        return sum(memoryview(buffer).nbytes for buffer in buffers)

    def forget(self) -> None:
        """Send the pictures again with the next frame, as a reloaded page has lost them."""
        self._sent.clear()

    def close(self) -> None:
        for key in list(self._sprites):
            self._drop_sprite(key)
        for sheet in self._sheets.values():
            sheet.close()
        self.manager.close()

    def _begin(self, target: Any) -> None:
        self._target = target
        target.set_transform(SHARPNESS, 0, 0, SHARPNESS, 0, 0)
        self._set(line_cap="round", line_join="round", text_baseline="middle")

    def _paint_sheet(
        self, layers: list[Layer], corners: list[s.Point], side: int, held: Sequence[Hashable]
    ) -> dict[str, Any]:
        if side not in self._sheets:
            self._sheets[side] = self._hidden_canvas(side * SHARPNESS, side * SHARPNESS)
        self._begin(self._sheets[side])
        self._target.clear_rect(0, 0, side, side)
        described = []
        for layer, (x, y) in zip(layers, corners):
            left, top, zoom = layer.extent.left, layer.extent.top, layer.zoom
            self._paint([s.Group(layer.shapes, x - left * zoom, y - top * zoom, zoom, zoom)])
            described.append(
                {
                    "cut": [SHARPNESS * n for n in (x, y, *layer.size)],
                    "box": _numbers(left, top, *(length / zoom for length in layer.size)),
                    "path": [_numbers(*placing) for placing in layer.path],
                    "held": layer.id in held,
                }
            )
        return {"sheet": self._target.model_id, "layers": described}

    def _paint(self, shapes: Sequence[s.Shape]) -> None:
        canvas = self._target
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

    def _paint_group(self, shapes: Sequence[s.Shape], *placing: float) -> None:
        x, y, scale_x, scale_y = placing
        self._target.save()
        self._target.transform(scale_x, 0, 0, scale_y, x, y)
        try:
            self._paint(shapes)
        finally:
            self._target.restore()

    def _paint_box(self, box: s.Box) -> None:
        canvas = self._target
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
        canvas = self._target
        if shape.fill:
            self._set(fill_style=shape.fill)
            canvas.fill()
        if shape.outline:
            self._set(stroke_style=shape.outline, line_width=_numbers(shape.thickness)[0])
            canvas.stroke()

    def _set(self, **style: str | float) -> None:
        """What `canvas.fill_style = ...` sends, without checks that cost more than the drawing."""
        for name, value in style.items():
            self.manager.send_command(self._target, [COMMANDS["set"], [Canvas.ATTRS[name], value]])

    def _sprite(self, image: Image) -> Any:
        """A hidden canvas that holds the image. An Image widget would be decoded at every draw."""
        key = id(image)
        known = self._sprites.pop(key, None)
        sprite = known[1] if known else self._hidden_canvas(*image.size)
        self._sprites[key] = image, sprite
        if key not in self._sent:
            self._sent.add(key)
            sprite.put_image_data(np.asarray(image.convert("RGBA")))
        return sprite

    def _hidden_canvas(self, width: int, height: int) -> Any:
        layout = self.canvas.layout  # shared, as a layout of its own would never be closed
        return Canvas(width=width, height=height, layout=layout, _canvas_manager=self.manager)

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
