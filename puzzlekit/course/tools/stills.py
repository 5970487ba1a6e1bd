"""What stands in for boards and plots on a page. This runs in a kernel that is exporting."""

import base64
import html
import io
import json
from functools import cache, partial
from typing import Any

from IPython import get_ipython
from IPython.display import display

from puzzlekit.draw import Scene
from puzzlekit.draw.still import picture

LEFT_OUT = "application/vnd.puzzlekit.left-out"  # an output that names what a page cannot show
MAX_STEPS_MB = 2  # for the pictures of one `watch` or `replay`


def prepare(steps: int) -> None:
    """From now on, a widget shows as pictures, and a plot has words that say what is in it."""
    shell = get_ipython()
    shell.run_line_magic("config", "InlineBackend.figure_formats = ['retina']")
    bundles = shell.display_formatter.mimebundle_formatter
    bundles.for_type_by_name("matplotlib.figure", "Figure", _plot_caption)
    bundles.for_type_by_name("PIL.Image", "Image", _image_caption)
    displays = shell.display_formatter.ipython_display_formatter
    displays.for_type_by_name("ipywidgets.widgets.widget", "Widget", lambda it: _show(it, steps))


def _show(widget: Any, steps: int) -> None:
    from puzzlekit.widgets.live import LiveBoard
    from puzzlekit.widgets.scrubber import Scrubber

    if isinstance(widget, Scrubber):
        display({"text/html": _steppable(widget, steps), "text/plain": repr(widget)}, raw=True)
    elif isinstance(widget, LiveBoard):
        widget._ipython_display_()
    elif type(widget).__module__.startswith("tqdm"):
        pass  # a progress bar has nothing to say once the work is done
    elif hasattr(widget, "children"):
        for child in widget.children:
            _show(child, steps)
    else:
        display({LEFT_OUT: type(widget).__name__}, raw=True)


def _steppable(board: Any, steps: int) -> str:
    """The board's steps, or as many as there is room for, evenly spread: as HTML for steps.js."""
    last, draw = board._last, cache(partial(_step, board))
    size = max(len(draw(step)[0]) for step in (0, last // 2, last))
    gaps = max(1, min(steps, last, int(MAX_STEPS_MB * 1e6 / size) - 2))
    kept = sorted({board.step, *(round(last * gap / gaps) for gap in range(gaps + 1))})
    data = html.escape(json.dumps([draw(step) for step in kept]))
    width = round(board._snapshot(board.step)[0].width)
    note = f"<p>Shortened to {len(kept):,} of its {last + 1:,} pictures, evenly spread.</p>"
    return (
        f'<div class="pk-steps" data-first="{kept.index(board.step)}" data-steps="{data}">'
        f'<img src="{draw(board.step)[0]}" width="{width}" alt="{html.escape(repr(board))}">'
        f"{note if len(kept) <= last else ''}</div>"
    )


def _step(board: Any, step: int) -> tuple[str, str]:
    scene, (status, *others) = board._snapshot(step)
    return _address(scene), " ".join([f"{status}.", *others]).strip()


def _address(scene: Scene) -> str:
    file = io.BytesIO()
    picture(scene, 1.25).save(file, "WEBP", quality=65, method=2)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


def _plot_caption(figure: Any) -> dict[str, str]:
    from puzzlekit.plots.words import describe  # here, so that Matplotlib loads only if it is used

    return {"text/plain": describe(figure)}


def _image_caption(image: Any) -> dict[str, str]:
    return {"text/plain": f"A picture, {image.width} pixels wide and {image.height} high."}
