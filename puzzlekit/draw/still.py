"""Paint scenes with Pillow, as a picture or a GIF, for wherever there is no live canvas."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from PIL import GifImagePlugin, Image, ImageChops, ImageDraw

from puzzlekit.draw import shapes as s
from puzzlekit.draw.fonts import font_for
from puzzlekit.draw.motion import Frame, scene_at
from puzzlekit.draw.shapes import Scene

_OVERSAMPLE = 2  # Pillow does not smooth edges, so paint large and shrink
_ANCHORS = {"left": "lm", "center": "mm", "right": "rm"}


def picture(scene: s.Scene, scale: float = 2) -> Image.Image:
    """The scene as an RGB image, with `scale` image pixels to a screen pixel."""
    width, height = max(1, round(scene.width * scale)), max(1, round(scene.height * scale))
    image = Image.new("RGB", (width * _OVERSAMPLE, height * _OVERSAMPLE), scene.background)
    _paint(image, scene.shapes, _Place(0, 0, scale * _OVERSAMPLE, scale * _OVERSAMPLE))
    return image.reduce(_OVERSAMPLE)


def png(scene: s.Scene, scale: float = 2) -> bytes:
    file = io.BytesIO()
    picture(scene, scale).save(file, "PNG", compress_level=3)
    return file.getvalue()


class _Place(NamedTuple):
    """Where a group's origin lies in the image, and its scale."""

    x: float
    y: float
    scale_x: float
    scale_y: float

    def point(self, x: float, y: float) -> s.Point:
        return self.x + x * self.scale_x, self.y + y * self.scale_y

    def box(self, x: float, y: float, width: float, height: float, grow: float = 0) -> list[int]:
        corners = *self.point(x - grow, y - grow), *self.point(x + width + grow, y + height + grow)
        left, top, right, bottom = map(round, corners)
        return [left, top, max(left, right - 1), max(top, bottom - 1)]

    def length(self, length: float) -> int:
        return max(1, round(length * min(self.scale_x, self.scale_y)))


def _paint(image: Image.Image, shapes: Sequence[s.Shape], at: _Place) -> None:
    pen = ImageDraw.Draw(image, "RGBA")
    for shape in shapes:
        match shape:
            case s.Group(inner, x, y, scale_x, scale_y):
                scales = at.scale_x * scale_x, at.scale_y * scale_y
                _paint(image, inner, _Place(*at.point(x, y), *scales))
            case s.Box():
                _paint_box(pen, shape, at)
            case s.Disc():
                _paint_disc(pen, shape, at)
            case s.Line():
                _paint_line(pen, shape, at)
            case s.Polygon(points, fill) if len(points) > 2:
                pen.polygon([at.point(*point) for point in points], fill)
            case s.Squares(corners, size, fill):
                for x, y in corners:
                    pen.rectangle(at.box(x, y, size, size), fill)
            case s.Text(x, y, text, size, colour, align, bold, mono):
                font = font_for(text, at.length(size), bold, mono)
                pen.text(at.point(x, y), text.replace("\n", " "), colour, font, _ANCHORS[align])
            case s.Picture(source, x, y, width, height):
                left, top, right, bottom = at.box(x, y, width, height)
                sprite = source.convert("RGBA").resize((right - left + 1, bottom - top + 1))
                image.paste(sprite, (left, top), sprite)


def _paint_box(pen: ImageDraw.ImageDraw, box: s.Box, at: _Place) -> None:
    area = box.x, box.y, box.width, box.height
    if box.fill:
        pen.rounded_rectangle(at.box(*area), at.length(box.radius) if box.radius else 0, box.fill)
    if box.outline:  # a canvas centres an outline on the edge, where Pillow draws it inside
        half = box.thickness / 2
        radius = at.length(box.radius + half) if box.radius else 0
        width = at.length(box.thickness)
        pen.rounded_rectangle(at.box(*area, half), radius, None, box.outline, width)


def _paint_disc(pen: ImageDraw.ImageDraw, disc: s.Disc, at: _Place) -> None:
    if disc.fill:
        pen.ellipse(at.box(disc.x, disc.y, 0, 0, disc.radius), disc.fill)
    if disc.outline:
        area = at.box(disc.x, disc.y, 0, 0, disc.radius + disc.thickness / 2)
        pen.ellipse(area, None, disc.outline, at.length(disc.thickness))


def _paint_line(pen: ImageDraw.ImageDraw, line: s.Line, at: _Place) -> None:
    if len(line.points) > 1:
        pen.line(
            [at.point(*point) for point in line.points], line.colour, at.length(line.thickness)
        )
        for x, y in line.points:
            pen.ellipse(at.box(x, y, 0, 0, line.thickness / 2), line.colour)


Shot = tuple[Scene, float]  # a scene, and the seconds for which it stays up

GLIDE_SECONDS = 0.04  # between the pictures of a moving piece
# A GIF counts in hundredths of a second, and browsers stretch anything under two to ten.
_SHORTEST, _LONGEST = 20, 655_350  # milliseconds


def glide(first: Scene, frames: Sequence[Frame], speed: float) -> Iterator[Shot]:
    """The pictures on the way from `first` through `frames`, leaving out both ends."""
    seconds = sum(frame.seconds for frame in frames)
    count = round(seconds / speed / GLIDE_SECONDS)
    for number in range(1, count + 1):
        yield scene_at(first, frames, seconds * number / (count + 1)), GLIDE_SECONDS


def gif(shots: Iterable[Shot], width: float, height: float, scale: float) -> bytes:
    """A film that loops. Pillow's `save` would hold every picture at once; this holds two."""
    size = max(1, round(width * scale)), max(1, round(height * scale))
    parts, _ = GifImagePlugin.getheader(Image.new("P", size), info={"loop": 0})
    shown = None
    for scene, seconds in shots:
        image = Image.new("RGB", size, scene.background)
        image.paste(picture(scene, scale))
        changed = ImageChops.difference(shown, image).getbbox() if shown else (0, 0, *size)
        box, shown = changed or (0, 0, 1, 1), image
        duration = min(max(_SHORTEST, round(seconds * 100) * 10), _LONGEST)
        parts += GifImagePlugin.getdata(
            image.crop(box).quantize(method=Image.Quantize.MAXCOVERAGE),
            box[:2],
            duration=duration,
            disposal=1,  # what has not changed stays on the screen
            include_color_table=True,
        )
    return b"".join([*parts, b";"])
