"""`play`: a game to play."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from IPython import get_ipython

from puzzlekit.draw import Scene
from puzzlekit.draw.motion import Animation
from puzzlekit.draw.saving import FileName, save_picture
from puzzlekit.players import Player
from puzzlekit.search.measure import require_hashable
from puzzlekit.state import State
from puzzlekit.table import panel
from puzzlekit.table.cells import moves_near
from puzzlekit.table.grid import GridView
from puzzlekit.table.history import Clock, History
from puzzlekit.table.pictures import Show, view_of
from puzzlekit.table.plain import MenuView, PlainState, TextView, unwrapped
from puzzlekit.table.playthrough import Playthrough
from puzzlekit.table.view import Control, Grip, Pointer, Rows, Switch, View
from puzzlekit.widgets.live import CLOSED, LiveBoard


def play(
    state: Any,
    neighbours: Callable[[Any], Any] | None = None,
    is_goal: Callable[[Any], bool] | None = None,
    *,
    show: Show | None = None,
    first: str | Player | None = None,
    second: str | Player | None = None,
    **options: Any,
) -> "PlayBoard":
    """A board to play on. `options` are the game's own, such as `picture=` for tiles.

    In a game for two, `first` and `second` are each "person", "computer" or a function from a
    position to a move. Left out, a person moves first, against the computer.

    A plain value can be played too, given its `neighbours` and `is_goal`. It is drawn as the
    state that `show` makes of it, or else as a grid or as text.
    """
    if neighbours:
        plain, view = _plain_game(state, neighbours, is_goal, show or (lambda v: v), options)
        return PlayBoard(Playthrough(plain, view, None, first, second))
    if not isinstance(shown := show(state) if show else state, State):
        raise TypeError(
            f"play needs a game's state, such as klotski.classic(), not {type(shown).__name__}. "
            "For a plain value pass neighbours and is_goal too, or show=."
        )
    if is_goal and shown is not state:
        raise TypeError("is_goal tests a plain value, so pass that value's neighbours too.")
    view = view_of(require_hashable(shown), **options)
    return PlayBoard(Playthrough(shown, view, is_goal, first, second))


def _plain_game(
    value: Any,
    neighbours: Callable[[Any], Any],
    is_goal: Callable[[Any], bool] | None,
    show: Show,
    options: dict[str, Any],
) -> tuple[PlainState, View[Any]]:
    def own_goal(value: Any) -> bool:
        return isinstance(value, State) and value.is_goal()

    state = PlainState(require_hashable(value), neighbours, is_goal or own_goal, show)
    moves = ((show(before), show(after)) for before, after in moves_near(value, neighbours))
    view = view_of(show(value), moves, **options)
    is_ready_view = type(view) in (GridView, TextView) and show(value) is value
    return state, view if is_ready_view else _ShownView(view)


class _ShownView(MenuView):
    """A button for each of a plain value's neighbours, beside the picture that `show` leads to."""

    def __init__(self, painter: View[Any]) -> None:
        self.painter = painter

    def scene(self, state: PlainState) -> Scene:
        return self.painter.scene(state.show(state.value))

    def read_out(self, state: PlainState) -> str:
        return self.painter.read_out(state.show(state.value))


class PlayBoard(LiveBoard):
    def __init__(self, table: Playthrough) -> None:
        self._table = table
        super().__init__(takes_pointer=type(table.view).pointer is not View.pointer)
        self._table.on_change, self._table.on_sound = self._refresh, self._play_sound
        self._shell = get_ipython()
        if self._shell:
            self._shell.events.register("post_run_cell", self._after_cell)
        self._draw()

    @property
    def state(self) -> Any:
        """The position on the board now."""
        return unwrapped(self._history().state)

    @property
    def history(self) -> list[Any]:
        """Every position from the start to the one on the board now."""
        return [unwrapped(state) for state in self._history().states]

    def save_picture(self, path: FileName, *, scale: float = 2) -> Path:
        """Write the board as a PNG, JPEG, WebP or PDF file. `scale` multiplies its size."""
        if self._closed:
            raise ValueError(CLOSED)
        return save_picture(self._table.scene_at_rest(), path, scale)

    def _history(self) -> History:
        return self._last_history if self._closed else self._table.history

    def _release(self) -> None:
        self._last_history = self._table.history
        del self._table  # with its view, which may hold a large picture

    def _after_cell(self, result: object) -> None:
        """Another cell may have changed what a menu offers, such as Snake's pilots."""
        self._refresh()

    def _play_sound(self, name: str) -> None:
        if self._sound_is_on:
            self._sound = name

    def _switch_sound(self, on: bool) -> None:
        self._sound_is_on = on

    def _scene(self) -> Scene:
        return self._table.scene()

    def _animation(self) -> Animation | None:
        return self._table.animation

    def _grips(self) -> tuple[Sequence[Grip], Grip | None]:
        return self._table.grips(), self._table.held

    def _alternative(self) -> str:
        """Not the state's own text, which in Spider would show the hidden cards."""
        return self._table.view.read_out(self._table.state)

    def _controls(self) -> Rows:
        shared, transport, *others = panel.controls(self._table)
        # The switch keeps its row open, so nothing moves when Pause or Cancel appears there.
        sound = Switch("Sound", self._sound_is_on, self._switch_sound)
        return [shared, [sound, *transport], *others]

    def _answers(self) -> list[Control]:
        return panel.answers(self._table)

    def _texts(self) -> tuple[str, str, str]:
        return panel.status(self._table), panel.message(self._table), self._table.error

    def _spoken(self, status: str, message: str) -> str:
        return panel.spoken(self._table)

    def _changes_in(self) -> float | None:
        return 0.2 if self._table.busy else None

    def _clock(self) -> Clock:
        return self._table.clock

    def _set_on_show(self, is_on_show: bool) -> None:
        self._table.set_on_show(is_on_show)

    def _pointer(self, pointer: Pointer) -> None:
        self._table.pointer(pointer)

    def _key(self, key: str) -> None:
        panel.press_key(self._table, key)

    def _stop(self) -> None:
        self._table.close()
        if self._shell:
            self._shell.events.unregister("post_run_cell", self._after_cell)
