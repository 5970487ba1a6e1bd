"""How one scene becomes the next."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from puzzlekit.draw.shapes import Group, Scene, Shape


class Frame(NamedTuple):
    """A scene to arrive at, and how long the way there takes.

    On the way, this scene's shapes are shown, and its top-level groups glide from where the
    groups with the same ids were. Undo plays frames backwards, so give a change of looks (a disc
    turning colour while edge-on) a frame of its own that takes no time.
    """

    scene: Scene
    seconds: float = 0.15


def between(before: Scene, after: Scene, share: float) -> Scene:
    origins = {s.id: s for s in before.shapes if isinstance(s, Group) and s.id is not None}

    def on_its_way(shape: Shape) -> Shape:
        if not isinstance(shape, Group) or shape.id not in origins:
            return shape
        old, new = _placing(origins[shape.id]), _placing(shape)
        if old == new:
            return shape
        x, y, scale_x, scale_y = (a + (b - a) * share for a, b in zip(old, new))
        return Group(shape.shapes, x, y, scale_x, scale_y, shape.id)

    return replace(after, shapes=[on_its_way(shape) for shape in after.shapes])


def backwards(first: Scene, frames: Sequence[Frame]) -> list[Frame]:
    """The frames that undo the way from `first` through `frames`."""
    scenes = [first, *(frame.scene for frame in frames)]
    return [Frame(scene, frame.seconds) for scene, frame in zip(scenes, frames)][::-1]


def scene_at(first: Scene, frames: Sequence[Frame], seconds: float) -> Scene:
    for frame in frames:
        if seconds < frame.seconds:
            return between(first, frame.scene, seconds / frame.seconds)
        first, seconds = frame.scene, seconds - frame.seconds
    return first


class Animation:
    """Frames played against the clock, so that a slow machine drops pictures and keeps time."""

    def __init__(self, first: Scene, frames: Sequence[Frame], speed: float = 1) -> None:
        self.first, self.frames, self.speed = first, frames, speed
        self._started = time.monotonic()
        self._ends = self._started + sum(frame.seconds for frame in frames) / speed

    @property
    def remaining(self) -> float:
        return max(0.0, self._ends - time.monotonic())

    def scene(self) -> Scene:
        return scene_at(self.first, self.frames, (time.monotonic() - self._started) * self.speed)


def _placing(group: Group) -> tuple[float, float, float, float]:
    return group.x, group.y, group.scale_x, group.scale_y
