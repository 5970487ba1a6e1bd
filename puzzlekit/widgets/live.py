"""The one live board: a canvas, with controls and a few lines of text beside it.

This is the kernel's half, and overlay.js is the browser's. The browser sends events. The kernel
answers each at once, so that silence means trouble, and sends numbered frames. The browser says
when it has shown one, and the kernel never gets far ahead of it, so a slow link loses pictures
but not time.

A board that nobody plays sends nothing, or Jupyter would never end its kernel as idle. So the
browser runs the clock, and a board whose page is hidden or closed is not drawn.
"""

import base64
import html
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as w
from IPython import get_ipython
from IPython.display import display
from traitlets import Bool, Unicode

from puzzlekit.draw import Scene
from puzzlekit.draw.live import LivePainter, Paths
from puzzlekit.draw.motion import Animation, Glide, placings
from puzzlekit.draw.still import png
from puzzlekit.table.activity import in_words, running_loop
from puzzlekit.table.history import Clock
from puzzlekit.table.pictures import image_tag
from puzzlekit.table.view import Control, Grip, Pointer, Rows
from puzzlekit.widgets.form import Form, close_all

FRAME_SECONDS = 1 / 50
# Drawing waits while at least so many frames, and more than so many bytes, are on their way.
# Small frames get through, so Snake shows every move even when each takes a while to arrive.
FRAMES_AHEAD, BYTES_AHEAD = 2, 32_000
SILENT_SECONDS = 6  # for which frames go unshown, before the page is taken to have closed

CLOSED = "This board has been closed. Run the cell that made it again."
STILL = (
    "This is only a picture. If a cell is running, the board comes back when that ends. "
    "If not, run the cells above this one, and then this one."
)
TOO_OLD = "This is only a picture, because a live board needs ipywidgets 8, which is not here."
# These tidy JupyterLab's own boxes: the one that a hidden still leaves behind, and the error that
# stands in for a widget whose kernel has gone. Hiding the still itself is the overlay's job.
_TIDY = """<style>
.jp-OutputArea-child:has(.pk-poster):has(+ * .pk-live),
.jp-OutputArea-child:has(.pk-poster) + :has(> .jupyter-widgets):not(:has(.pk-live))
{display: none}
</style>"""

# For each notebook cell: its latest run, and the boards which that run made.
_boards_by_cell: dict[str, tuple[str, list["LiveBoard"]]] = {}


class Overlay(anywidget.AnyWidget):
    """The pane over the canvas. Its text traits are the ids of the widgets that it works with."""

    _esm = Path(__file__).with_name("overlay.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("overlay.css").read_text(encoding="utf-8")
    board = Unicode().tag(sync=True)
    manager = Unicode().tag(sync=True)
    canvas = Unicode().tag(sync=True)
    poster = Unicode().tag(sync=True)  # the class of the still picture that it hides
    is_in_page = Bool(sys.platform == "emscripten").tag(sync=True)  # the kernel, as in JupyterLite
    takes_pointer = Bool().tag(sync=True)  # if it does not, a swipe scrolls the page


class LiveBoard(w.VBox):
    """Subclasses say what to show, by the methods in the first group, and call `_refresh`."""

    def _scene(self) -> Scene:
        raise NotImplementedError

    def _alternative(self) -> str:
        """The picture as text."""
        raise NotImplementedError

    def _read_out(self) -> str:
        """The position, for a screen reader that asks."""
        return self._alternative()

    def _controls(self) -> Rows:
        return []

    def _answers(self) -> list[Control]:
        """The buttons under the message, if that is a question."""
        return []

    def _texts(self) -> tuple[str, str, str]:
        """The status, what just happened, and an error."""
        return "", "", ""

    def _spoken(self, status: str, message: str) -> str:
        """What a screen reader is told whenever it changes."""
        return f"{status}. {message}"

    def _animation(self) -> Animation | None:
        """While this runs, it is shown in place of `_scene`."""
        return None

    def _grips(self) -> tuple[Sequence[Grip], Grip | None]:
        """What can be dragged, and what is being dragged."""
        return [], None

    def _changes_in(self) -> float | None:
        """Seconds until the picture or text changes by itself, if it will."""
        return None

    def _clock(self) -> Clock | None:
        """To be shown after the status."""
        return None

    def _set_on_show(self, is_on_show: bool) -> None:
        """Called when the page is hidden or closed, and when it is back."""

    def _pointer(self, pointer: Pointer) -> None:
        pass

    def _key(self, key: str) -> None:
        pass

    def _stop(self) -> None:
        """End any task: the board is being closed."""

    def _release(self) -> None:
        """Drop whatever is large. IPython keeps a closed board as `Out[n]`, but it is not drawn."""

    # The machinery

    def __init__(self, takes_pointer: bool = False) -> None:
        self._loop, self._closed = running_loop(), False
        self._timer: Any = None  # for the next drawing, which is due at `_due`
        self._watchdog: Any = None  # counts the seconds for which frames go unshown
        self._due, self._is_away = 0.0, False
        self._drawn_at, self._fault = 0.0, ""
        self._has_page = False  # whether a browser has asked for frames
        self._painted: object = None  # what the latest picture was made from
        self._plan: dict[str, Any] = {}  # and what was sent with it
        self._unshown: dict[int, int] = {}  # the size of each frame on its way, by its number
        self._frame_number = self._press = 0
        self._sound_is_on, self._sound = False, ""  # the sound goes with the next frame
        self._painter = LivePainter()
        canvas = self._painter.canvas
        self._overlay = Overlay(
            manager=self._painter.manager.model_id,
            canvas=canvas.model_id,
            poster=f"pk-poster-{canvas.model_id}",
            takes_pointer=takes_pointer,
        )
        self._overlay.on_msg(lambda _, event, buffers: self._on_loop(self._receive, event, buffers))
        self._frame = w.Box([canvas, self._overlay]).add_class("pk-frame")
        self._form, self._answer_form = Form(self._handler), Form(self._handler)
        self._lines = [w.HTML().add_class(f"pk-{name}") for name in ("status", "message", "error")]
        status, message, error = self._lines
        # Beside a narrow picture the words go under the controls; under a wide one, next to them.
        controls = w.VBox([status, self._form], layout={"flex": "4 1 500px"})
        words = w.VBox([message, self._answer_form, error], layout={"flex": "1 1 290px"})
        row = {"flex_flow": "row wrap", "align_items": "flex-start", "grid_gap": "0 14px"}
        panel = w.HBox([controls, words], layout=row | {"flex": "1 1 360px"})
        super().__init__([w.HBox([self._frame, panel], layout=row)])
        self.add_class("pk-live")
        self._overlay.board = self.model_id
        _boards_of_this_run().append(self)

    def close(self) -> None:
        """Stop the board and free its widgets."""
        if getattr(self, "_closed", True):
            return
        self._closed = True
        self._stop()
        for timer in filter(None, (self._timer, self._watchdog)):
            timer.cancel()
        for form in (self._form, self._answer_form):
            form.show([])  # their actions would keep the game alive
        close_all(self)
        self._painter.close()
        self._painted = None
        self._release()

    def _ipython_display_(self) -> None:
        if self._closed:
            display({"text/plain": CLOSED}, raw=True)
        elif not hasattr(self, "_repr_mimebundle_"):
            display(poster(self._scene(), self._read_out(), sentence=TOO_OLD), raw=True)
        else:
            display(poster(self._scene(), self._read_out(), self._overlay.poster), raw=True)
            display(self._repr_mimebundle_() | {"text/plain": ""}, raw=True)

    def __repr__(self) -> str:
        return CLOSED if self._closed else self._alternative()

    # From the browser

    def _on_loop(self, function: Callable[..., None], *args: Any) -> None:
        if self._loop:  # some kernels call back on a second thread
            self._loop.call_soon_threadsafe(function, *args)
        else:
            function(*args)

    def _handler(self, function: Callable[..., Any]) -> Callable[..., None]:
        """Wrap a widget's callback so that it runs on the board's thread."""
        return lambda *args: self._on_loop(self._act, function, *args)

    def _act(self, function: Callable[..., Any], *args: Any) -> None:
        """Do what the person asked. An error in a callback would otherwise be shown nowhere."""
        if not self._closed:
            try:
                self._fault = ""
                function(*args)
            except Exception as error:
                self._fault = in_words(error)
            self._refresh()

    def _receive(self, event: dict[str, Any], buffers: Sequence[Any] = ()) -> None:
        if self._closed:
            return
        self._set_away(event["event"] == "away")
        if event["event"] == "shown":
            was_waiting = self._is_ahead()
            self._unshown = {n: size for n, size in self._unshown.items() if n > event["frame"]}
            self._watch_for_silence()
            if was_waiting:
                self._refresh()
        if event["event"] in ("shown", "away"):
            return
        # Sent through the canvas: an overlay that a busy page is slow to load never hears messages.
        self._painter.canvas.send({"say": self._read_out()} if event["event"] == "read" else {})
        match event["event"]:
            case "ready":
                self._has_page, self._painted, self._unshown = True, None, {}
                if event.get("fresh"):  # a page that has just been loaded has none of the pictures
                    self._painter.forget()
                self._refresh()
            case "pointer":
                pointer = Pointer(**event["pointer"])
                if pointer.dragged or pointer.kind in ("up", "cancel"):
                    self._press = event["press"]
                self._act(self._pointer, pointer)
            case "key":
                self._act(self._key, event["key"])
            case "file":
                self._act(self._form.receive_file, event, b"".join(buffers))

    def _set_away(self, is_away: bool) -> None:
        if is_away != self._is_away:
            self._is_away, self._painted, self._unshown = is_away, None, {}
            self._watch_for_silence()
            self._set_on_show(not is_away)
            self._refresh()

    def _watch_for_silence(self, seconds: int = 0) -> None:
        """A page that crashes or loses its link cannot say that it has gone.

        The seconds are counted one by one, so that a long cell, which holds up the browser's
        answers too, counts as only one.
        """
        if self._watchdog:
            self._watchdog.cancel()
        self._watchdog = None
        if seconds >= SILENT_SECONDS:
            self._set_away(True)
        elif self._unshown and self._loop:
            self._watchdog = self._loop.call_later(1, self._watch_for_silence, seconds + 1)

    # To the browser

    def _refresh(self, delay: float = 0) -> None:
        """Draw soon. Many calls within one frame make one drawing."""
        if self._closed or self._is_away:
            return
        if not self._loop:
            self._draw()
            return
        due = self._loop.time() + max(delay, self._drawn_at + FRAME_SECONDS - time.monotonic())
        if self._timer is None or due < self._due:
            if self._timer:
                self._timer.cancel()
            self._timer, self._due = self._loop.call_at(due, self._draw), due

    def _is_ahead(self) -> bool:
        return len(self._unshown) >= FRAMES_AHEAD and sum(self._unshown.values()) > BYTES_AHEAD

    def _draw(self) -> None:
        self._timer = None
        if self._is_away or self._is_ahead():  # the text and the controls wait too
            return
        animation = self._animation()
        glide, seconds = (animation and animation.glide()) or (None, None)
        delays = [delay for delay in (seconds, self._changes_in()) if delay is not None]
        status = message = error = ""
        try:
            status, message, error = self._texts()
            try:
                self._form.show(self._controls())
                self._answer_form.show([self._answers()])
            finally:  # a fault in listing the moves must not hide the position that has it
                plan = {"spoken": self._spoken(status, message), "goes_on": bool(delays)}
                self._paint(glide, seconds, plan)
        except Exception as fault:
            error = in_words(fault)
        for line, text in zip(self._lines, (status, message, self._fault or error)):
            line.value = html.escape(text)
        if delays and self._loop:
            self._refresh(max(min(delays), 0.002))

    def _paint(self, glide: Glide | None, seconds: float | None, plan: dict[str, Any]) -> None:
        """Send the picture and its plan, leaving out whatever the browser has already."""
        scene = glide.scene if glide else self._scene()
        self._frame.layout.width = f"{scene.width:.0f}px"
        if self._loop and not self._has_page:
            self._painter.resize(scene)
            return
        grips, held = ([], None) if glide else self._grips()
        clock = self._clock()
        plan |= {
            "wound": clock and (clock.since, 0 if clock.running else clock.seconds),
            "asks": bool(self._answers()),
            "grips": [_described(grip) for grip in grips],
            "held": held and _described(held),
            "press": self._press,
            "audible": self._sound_is_on,
            "uploads": self._form.uploads(),
        }
        picture = (id(glide), glide) if glide else (scene, held)
        is_new = picture != self._painted
        # While it changes by itself, even an unchanged picture tells the browser that we are here.
        is_due = plan["goes_on"] and time.monotonic() > self._drawn_at + 0.5
        if not (is_new or is_due or self._sound or plan != self._plan):
            return
        self._drawn_at = time.monotonic()
        self._frame_number += 1
        extras: dict[str, Any] = {"frame": self._frame_number, "sound": self._sound}
        if clock:
            extras["clock"] = clock.seconds, clock.runs_for
        paths: Paths = {}
        if glide:
            paths, (first, *_, last) = glide.paths, glide.times
            shares = [(moment - first) / (last - first) for moment in glide.times]
            extras |= {"seconds": seconds, "shares": shares}
        elif held:
            paths = {key: [at] for key, at in placings(scene).items() if key in held.ids}
            on_top = sorted(scene.shapes, key=lambda shape: getattr(shape, "id", None) in paths)
            scene = Scene(scene.width, scene.height, on_top, scene.background)
        held_ids = held.ids if held else ()
        size = self._painter.paint(scene if is_new else None, paths, held_ids, plan | extras)
        self._painted, self._plan, self._sound = picture, plan, ""
        if self._loop:
            self._unshown[self._frame_number] = size
            if not self._watchdog:
                self._watch_for_silence()


def _described(grip: Grip) -> dict[str, Any]:
    boxes = [[float(n) for n in (box.x, box.y, box.width, box.height)] for box in grip.boxes]
    tracks = [[[float(x), float(y)] for x, y in track] for track in grip.tracks]
    return {"boxes": boxes, "tracks": tracks}


def poster(scene: Scene, alternative: str, name: str = "", sentence: str = STILL) -> dict[str, Any]:
    """The still picture that goes before a board, for wherever there is no kernel."""
    picture = image_tag(scene, alternative)
    return {
        "text/plain": alternative,
        "text/html": f'{_TIDY}<div class="pk-poster {name}">{picture}<p>{sentence}</p></div>',
        "image/png": base64.b64encode(png(scene, 1)).decode(),
    }


def close_earlier_boards() -> None:
    """Close the boards that the running cell made when it last ran, or they would pile up.

    A new board does this itself. Call it sooner to free their memory before costly work.
    """
    _boards_of_this_run()


def _boards_of_this_run() -> list[LiveBoard]:
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    cell = request.get("metadata", {}).get("cellId")
    if not cell:
        return []
    run = request["header"]["msg_id"]
    earlier_run, boards = _boards_by_cell.get(cell, (run, []))
    while earlier_run != run and boards:
        boards.pop().close()
    _boards_by_cell[cell] = run, boards
    return boards
