"""Find the view for any value, and make a still picture of it."""

import base64
import html
import inspect
from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from typing import Any

from puzzlekit.draw import Scene
from puzzlekit.draw.still import png
from puzzlekit.state import State
from puzzlekit.table.cells import is_grid
from puzzlekit.table.grid import GridView
from puzzlekit.table.plain import TextView
from puzzlekit.table.view import View

Show = Callable[[Any], Any]  # turns a learner's plain value into a game's state, for drawing


def view_of(state: Any, moves: Iterable[tuple[Any, Any]] = (), /, **options: Any) -> View[Any]:
    """A new view of the kind that the state names, or else a ready one: a grid, or text.

    `moves` are pairs of a plain value and a neighbour. They show a grid which cells are one piece.
    """
    kind = getattr(type(state), "view", None)
    kind = resolve_name(kind) if isinstance(kind, str) else kind
    if not (isinstance(kind, type) and issubclass(kind, View)):
        kind = GridView if is_grid(state) else TextView
    known = inspect.signature(kind).parameters if options else {}
    if unknown := [name for name in options if name not in known]:
        offered = ", ".join(f"{name}=" for name in known) or "none"
        raise TypeError(f"This game has no option {unknown[0]}=. Its options: {offered}.")
    view = kind(**options)
    if isinstance(view, GridView) and not isinstance(state, State):
        view.learn(moves)
    return view


def scene_of(
    value: Any, show: Show | None = None, small: bool = False, moves: Iterable[tuple[Any, Any]] = ()
) -> Scene:
    state = show(value) if show else value
    view = view_of(state, moves)
    return view.thumbnail(state) if small else view.scene(state)


def image_tag(scene: Scene, alternative: str, scale: float = 1) -> str:
    """HTML for a still picture, `scale` times the scene's size."""
    data = base64.b64encode(png(scene, 1.5 * scale)).decode()
    return (
        f'<img src="data:image/png;base64,{data}" width="{round(scene.width * scale)}" '
        f'alt="{html.escape(alternative)}" style="max-width:100%;height:auto">'
    )


def bundle(state: Any) -> dict[str, Any]:
    """What Jupyter shows for a state on the last line of a cell."""
    view = view_of(state)
    scene = view.scene(state)
    scale = min(1, 340 / scene.height)  # a still need not be as large as a board to play on
    return {
        "text/plain": str(state),
        "text/html": image_tag(scene, view.read_out(state), scale),
        "image/png": base64.b64encode(png(scene, scale)).decode(),
    }
