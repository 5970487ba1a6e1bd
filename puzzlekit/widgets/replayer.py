"""`replay`: a solution to scrub through."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from puzzlekit.diagrams import ShowsTrail
from puzzlekit.draw import Frame, Scene
from puzzlekit.draw.motion import Animation, backwards
from puzzlekit.draw.saving import FileName, require_between, save_gif
from puzzlekit.draw.still import Shot, glide
from puzzlekit.search import Result
from puzzlekit.search.problem import moves_between
from puzzlekit.state import State
from puzzlekit.table import GridView
from puzzlekit.table.pictures import Show, view_of
from puzzlekit.widgets.scrubber import Scrubber

MAX_GIF_MOVES = 5000
MAX_GLIDING_MOVES = 300  # a longer GIF has one picture a move
_REST, _AT_START, _AT_END = 0.25, 1.0, 2.5  # seconds for which a position stands still


def replay(result: Result | Iterable[Any], *, show: Show | None = None, **options: Any) -> "Replay":
    """Step through a result's path, or through any list of states, such as a game's history."""
    if isinstance(result, Result) and result.path is None:
        raise ValueError(f"There is no path to replay. {result!r}")
    states = result.path if isinstance(result, Result) else result
    if isinstance(states, str) or not isinstance(states, Iterable):
        raise TypeError(f"replay needs a Result or a list of states, not {type(result).__name__}.")
    if not (path := list(states)):
        raise ValueError("There is no path to replay: the list is empty.")
    return Replay(path, show, options)


class Replay(Scrubber):
    def __init__(self, path: list[Any], show: Show | None, options: dict[str, Any]) -> None:
        self._path, self._show = path, show or (lambda value: value)
        self._view = view_of(self._shown(0), pairwise(map(self._show, path)), **options)
        self._arriving: Animation | None = None
        super().__init__(len(path) - 1)
        self._draw()

    @property
    def state(self) -> Any:
        """The position on show."""
        return self._path[self._step]

    def save_gif(self, path: FileName, *, speed: float = 1, scale: float = 1) -> Path:
        """Write the whole replay as a GIF that loops. `scale` multiplies the board's size."""
        require_between("speed", speed, 0.1, 100)
        if self._last > MAX_GIF_MOVES:
            raise ValueError(
                f"A GIF holds up to {MAX_GIF_MOVES:,} moves, and this replay has {self._last:,}. "
                "Replay a part, or every tenth position: replay(states[::10])."
            )
        scenes = (self._scene_at(step) for step in range(self._last + 1))
        width, height = map(max, zip(*((scene.width, scene.height) for scene in scenes)))
        return save_gif(self._shots(speed), (width, height), path, scale)

    def _shots(self, speed: float) -> Iterator[Shot]:
        tick = self._view.tick  # a game in real time keeps its own pace
        for step in range(self._last):
            scene = self._scene_at(step)
            yield scene, (tick or _REST) / speed if step else _AT_START
            if not tick and self._last <= MAX_GLIDING_MOVES:
                yield from glide(scene, self._frames(step + 1), speed)
        yield self._scene_at(self._last), _AT_END

    def _shown(self, step: int) -> Any:
        return self._show(self._path[step])

    def _scene_at(self, step: int) -> Scene:
        self._lay_trail(step)
        return self._view.scene(self._shown(step))

    def _lay_trail(self, step: int) -> None:
        if isinstance(self._view, ShowsTrail):
            self._view.trail = [self._shown(each) for each in range(step + 1)]

    def _arrival(self, step: int) -> tuple[Any, Any, Any] | None:
        """The state before a step, the move and the state after, if one legal move joins them."""
        before, after = self._shown(step - 1), self._shown(step)
        moves = moves_between([before, after]) if isinstance(before, State) else None
        return (before, moves[0], after) if moves else None

    def _frames(self, step: int) -> list[Frame]:
        self._lay_trail(step)
        if arrival := self._arrival(step):
            return self._view.animate(*arrival)
        return [Frame(self._scene_at(step))]

    def _go(self, step: int) -> None:
        before, frames = self._step, []
        gliding = self._arriving and self._arriving.remaining
        shown = self._arriving.scene() if self._arriving and gliding else self._scene()
        step = max(0, min(int(step), self._last))
        if step == before + 1:
            frames = self._frames(step)
        elif step == before - 1:
            frames = backwards(self._scene_at(step), self._frames(before))
        self._arriving = Animation(shown, frames, self._speeds[self._speed])
        super()._go(step)

    def _step_seconds(self) -> float:
        gliding = sum(frame.seconds for frame in self._arriving.frames) if self._arriving else 0
        return self._view.tick or gliding + _REST

    def _animation(self) -> Animation | None:
        return self._arriving

    def _scene(self) -> Scene:
        return self._scene_at(self._step)

    def _alternative(self) -> str:
        if isinstance(self._view, ShowsTrail):  # a node's own text is only its name
            return self._read_out()
        return str(self._shown(self._step))

    def _read_out(self) -> str:
        self._lay_trail(self._step)
        return self._view.read_out(self._shown(self._step))

    def _texts(self) -> tuple[str, str, str]:
        status = f"Move {self._step:,} of {self._last:,}"
        if isinstance(self._view, ShowsTrail):
            self._lay_trail(self._step)
            status += f". {self._view.status(self._shown(self._step))}"
        if self._step == 0:
            return status, "The start.", ""
        if arrival := self._arrival(self._step):
            return status, self._view.describe(*arrival), ""
        if isinstance(self._view, GridView):
            before, after = self._shown(self._step - 1), self._shown(self._step)
            return status, self._view.change_in_words(before, after), ""
        return status, "", ""
