"""`watch`: a search to step through."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from puzzlekit.draw import Scene
from puzzlekit.draw.saving import FileName, require_between, save_gif
from puzzlekit.limits import memory
from puzzlekit.search import Result
from puzzlekit.table.pictures import Show
from puzzlekit.table.view import Button, Rows
from puzzlekit.watching import record
from puzzlekit.watching.timeline import Timeline
from puzzlekit.watching.trace import Trace
from puzzlekit.widgets.live import close_earlier_boards
from puzzlekit.widgets.scrubber import Scrubber

MAX_GIF_STEPS = 500
_AT_END = 3.0  # seconds for which a GIF shows how the search ended


def watch(
    algorithm: Any,
    start: Any,
    neighbours: Callable[[Any], Any] | None = None,
    is_goal: Callable[[Any], bool] | None = None,
    *,
    show: Show | None = None,
    **options: Any,
) -> "Watcher":
    """Run `algorithm(start, neighbours, is_goal)`, then step through what it did.

    A list of two or three functions, or a dict of them by name, is shown side by side.
    `show` turns a plain value into a game's state for drawing. The `options` are:

    - `grid=`, rows of 1 (blocked), 0, -1 (target) and costs, to paint a search over cells;
    - `value=`, for a search for two players, or one that climbs;
    - `seconds=` and `max_states=`, to change the limits on each run;
    - anything else, such as `heuristic=` or `depth=`, for each function that takes it.
    """
    close_earlier_boards()  # first, or the cell's last recording would be held beside its new one
    return Watcher(record(algorithm, start, neighbours, is_goal, show=show, **options))


class Watcher(Scrubber):
    _speeds = {"slow": 0.4, "normal": 1.0, "fast": 5.0, "fastest": 100.0}

    def __init__(self, timeline: Timeline[Any]) -> None:
        self._timeline = timeline
        self._complaint = ""  # from a check
        self._results = [run.ending.result for run in timeline.runs]
        super().__init__(timeline.last)
        if failed := [run for run in timeline.runs if run.ending.fault]:
            was_cut_short = failed[0].ending.answer is None and failed[0].last > 0
            self._step = failed[0].last - was_cut_short
        self._draw()

    @property
    def results(self) -> list[Result]:
        """What each function found, and what it cost."""
        return list(self._results)

    @property
    def result(self) -> Result:
        """The result of the only function, or of the first."""
        return self.results[0]

    @property
    def traces(self) -> list[Trace]:
        """For each function, a table with a row for each expansion."""
        return [self._open_timeline().trace(index) for index in range(len(self._results))]

    @property
    def trace(self) -> Trace:
        """The table of the only function, or of the first."""
        return self.traces[0]

    def save_gif(self, path: FileName, *, speed: float = 1, scale: float = 1) -> Path:
        """Write every step, with its caption, as a GIF that loops."""
        require_between("speed", speed, 0.1, 100)
        if self._last > MAX_GIF_STEPS:
            raise ValueError(
                f"A GIF holds up to {MAX_GIF_STEPS:,} steps, and this search has {self._last:,}. "
                f"Watch its beginning, with max_states={MAX_GIF_STEPS}."
            )
        timeline = self._open_timeline()
        seconds = timeline.seconds_a_step / speed
        shots = (
            (timeline.captioned(step), seconds if step < self._last else _AT_END)
            for step in range(self._last + 1)
        )
        first = timeline.captioned(0)
        return save_gif(shots, (first.width, first.height), path, scale)

    def complain(self, complaint: str) -> None:
        """Say under the picture what is wrong with the run. This is for `check`."""
        self._complaint = complaint
        self._refresh()

    def _open_timeline(self) -> Timeline[Any]:
        if self._closed:
            raise RuntimeError("This watch was closed, or its cell was run again. Watch once more.")
        return self._timeline

    def _faults(self) -> str:
        return self._timeline.faults() or self._complaint

    def _release(self) -> None:
        was_runaway = any(run.ending.limit for run in self._timeline.runs)
        del self._timeline
        # Its states may fill hundreds of megabytes, which Python would keep.
        if was_runaway and not sys.is_finalizing():
            memory.release()

    def _ipython_display_(self) -> None:
        if self._closed:
            return super()._ipython_display_()
        # Where there is no kernel only the poster is seen, and step 0 says little.
        step = self._step
        if not (step or self._complaint):
            self._step = self._timeline.poster_step
        try:
            return super()._ipython_display_()
        finally:
            self._step = step

    def _scene(self) -> Scene:
        return self._open_timeline().scene(self._step)

    def _alternative(self) -> str:
        timeline = self._timeline
        parts = [timeline.setting(), timeline.caption(timeline.last), self._faults()]
        return "\n".join(filter(None, parts))

    def _read_out(self) -> str:
        timeline = self._timeline
        ending = self._step < self._last and timeline.caption(self._last)
        parts = [timeline.caption(self._step), self._faults(), timeline.setting()]
        parts.append(f"At the end: {ending}" if ending else "")
        return " ".join(filter(None, parts))

    def _texts(self) -> tuple[str, str, str]:
        timeline, step = self._timeline, self._step
        return f"Step {step:,} of {self._last:,}", timeline.caption(step), self._faults()

    def _step_seconds(self) -> float:
        return self._timeline.seconds_a_step

    def _jump(self) -> None:
        self.step = self._timeline.jump_from(self._step)

    def _controls(self) -> Rows:
        (*buttons, speed), slider = super()._controls()
        more = self._step < self._last
        jump = Button(self._timeline.jump, self._jump, more)
        end = Button("End", lambda: self._key("End"), more)
        return [[*buttons, jump, end, speed, *slider]]

    def _key(self, key: str) -> None:
        if key == "ArrowDown":
            self._jump()
        else:
            super()._key(key)
