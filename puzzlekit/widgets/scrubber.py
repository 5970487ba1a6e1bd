"""A board with numbered steps: play, pause, step, speed and a slider."""

from pathlib import Path

from puzzlekit.draw import Scene
from puzzlekit.draw.saving import FileName, save_picture
from puzzlekit.table.activity import Activity, in_words
from puzzlekit.table.view import Button, Menu, Rows, Slider
from puzzlekit.widgets.live import LiveBoard


class Scrubber(LiveBoard):
    """Subclasses draw `self.step`, which runs from 0 to `last`."""

    _speeds = {"slow": 0.5, "normal": 1.0, "fast": 3.0, "fastest": 10.0}

    def __init__(self, last: int) -> None:
        super().__init__()
        self._step, self._last = 0, last
        self._playing, self._speed = False, "normal"
        self._activity = Activity(self._failed, self._refresh)

    @property
    def step(self) -> int:
        """The step on show. Set it to move there."""
        return self._step

    @step.setter
    def step(self, step: int) -> None:
        self._pause()
        self._go(step)

    def save_picture(self, path: FileName, *, scale: float = 2) -> Path:
        """Write the step on show as a PNG, JPEG, WebP or PDF file. `scale` multiplies its size."""
        return save_picture(self._scene(), path, scale)

    def _snapshot(self, step: int) -> tuple[Scene, tuple[str, str, str]]:
        """The scene at rest and the texts of any step, for a page that has no kernel."""
        shown, self._step = self._step, step
        try:
            return self._scene(), self._texts()
        finally:
            self._step = shown

    def _changes_in(self) -> float | None:
        return 1 if self._playing else None  # so that the browser knows to expect more frames

    def _step_seconds(self) -> float:
        """How long the step on show stays up at normal speed."""
        return 0.5

    def _go(self, step: int) -> None:
        self._step = max(0, min(int(step), self._last))
        self._refresh()

    def _play(self) -> None:
        async def advance() -> None:
            if self._step == self._last:
                self._go(0)
                await self._activity.wait(0.4)
            while self._step < self._last:
                self._go(self._step + 1)
                await self._activity.wait(self._step_seconds() / self._speeds[self._speed])
            self._playing = False

        self._playing = True
        self._activity.begin(advance)

    def _pause(self) -> None:
        self._playing = False
        self._activity.cancel()

    def _stop(self) -> None:
        self._pause()

    def _failed(self, error: Exception) -> None:
        self._playing, self._fault = False, in_words(error)

    def _controls(self) -> Rows:
        def set_step(step: int) -> None:
            self.step = step

        def set_speed(speed: str) -> None:
            self._speed = speed

        play = Button("Play", self._play, self._last > 0, name="Play")
        buttons = [
            Button("Pause", self._pause, name="Play") if self._playing else play,
            Button("Back", lambda: set_step(self._step - 1), self._step > 0),
            Button("Next", lambda: set_step(self._step + 1), self._step < self._last),
        ]
        speed = Menu("Speed", list(self._speeds), self._speed, set_speed)
        return [[*buttons, speed], [Slider("Step", 0, self._last, self._step, set_step)]]

    def _key(self, key: str) -> None:
        step = self._step
        targets = {"ArrowLeft": step - 1, "ArrowRight": step + 1, "Home": 0, "End": self._last}
        if key in targets:
            self.step = targets[key]
        elif key == " ":
            (self._pause if self._playing else self._play)()
