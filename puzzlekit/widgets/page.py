"""What a live board puts on the page before itself: a still picture, its styles and a script."""

import base64
from typing import Any

from puzzlekit.draw import Scene
from puzzlekit.draw.still import png
from puzzlekit.table.pictures import image_tag

# The poster is for wherever there is no kernel. A live board in the same cell hides it.
_STYLE = """<style>
.jp-OutputArea:has(.pk-live) .jp-OutputArea-child:has(.pk-poster) {display: none}
.pk-live canvas {border-radius: 8px; cursor: pointer; outline: none; touch-action: none}
.pk-live canvas:focus {outline: 3px solid #56b4e9; outline-offset: -3px}
.pk-live .widget-button, .pk-live .widget-upload {width: auto; min-width: 64px; font-size: 14px}
.pk-live .widget-inline-hbox {width: auto; max-width: 100%}
.pk-live .widget-inline-hbox .widget-label {width: auto; font-size: 14px}
.pk-live .widget-checkbox {margin: 2px 8px}
.pk-live .widget-dropdown {margin: 2px 8px 2px 4px}
.pk-live .widget-dropdown > select {width: auto; flex: 0 1 auto}
.pk-live .widget-hslider, .pk-live .widget-text {flex: 1 1 220px}
.pk-live .widget-html-content {line-height: 1.35; white-space: pre-wrap; overflow-wrap: anywhere}
.pk-status {font-size: 20px; font-weight: 600; font-variant-numeric: tabular-nums}
.pk-message {font-size: 16px; min-height: 24px}
.pk-error {font-size: 15px; color: var(--jp-error-color1, #d55e00)}
</style>"""

# Keeps the notebook's shortcuts from taking a board's keys, and lets the page scroll over a board.
# Each mouse move would cost the kernel a message, so only those of a drag are let through.
_SCRIPT = """<script>if (!window.pkShim) { window.pkShim = true;
const mine = e => e.target.matches?.('.pk-live canvas');
document.addEventListener('focusin', e => {
  if (e.target.matches?.('.pk-live :is(canvas, select, .noUi-handle)'))
    e.target.setAttribute('data-lm-suppress-shortcuts', 'true') }, true);
document.addEventListener('wheel', e => { if (mine(e)) e.stopPropagation() }, true);
document.addEventListener('mousemove', e => { if (mine(e) && !e.buttons) e.stopPropagation() },
  true);
}</script>"""


def poster(scene: Scene, alternative: str) -> dict[str, Any]:
    picture = image_tag(scene, alternative)
    note = "<p>Run this cell to bring the picture to life.</p>"
    return {
        "text/plain": alternative,
        "text/html": f'{_STYLE}<div class="pk-poster">{picture}{note}</div>{_SCRIPT}',
        "image/png": base64.b64encode(png(scene, 1)).decode(),
    }
