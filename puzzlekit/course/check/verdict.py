"""What a check says, as a value, as text and as a card in a notebook."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from puzzlekit.draw import Scene
from puzzlekit.draw.palette import GREEN, GREY, RED
from puzzlekit.table.pictures import image_tag, view_of

_LOOKS = {"passed": ("✓", GREEN), "failed": ("✗", RED), "not yet": ("…", GREY)}


@dataclass(frozen=True, repr=False)
class Verdict:
    status: Literal["passed", "failed", "not yet"]
    headline: str  # what was seen
    details: tuple[tuple[str, str], ...] = ()  # (what it is, its text)
    board: Any = None
    diagnosis: str = ""  # the mistake, where there is evidence for one
    notes: tuple[str, ...] = ()
    _open_watch: Callable[[], Any] | None = field(default=None, compare=False)

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def message(self) -> str:
        lines = [self.headline, *(f"{label}: {text}" for label, text in self.details)]
        lines += self._paragraphs()
        is_text = self.board is not None and not isinstance(self.board, Scene)
        if is_text and not any("\n" in line and str(self.board) in line for line in lines):
            lines.append(f"The board:\n{self.board}")
        return "\n".join(lines)

    def require(self) -> None:
        """Show the verdict, and raise AssertionError unless it passed: for nbgrader or Otter."""
        from IPython.display import display  # here, as it is slow to import in a script

        display(self)
        if not self.passed:
            raise AssertionError(self.message)

    def watch(self) -> Any:
        """The case that failed, with your function, in `watch`: at the first step that goes wrong.

        Where there is nothing to watch, this is the verdict itself, so the cell still shows it.
        """
        if not self._open_watch:
            return self
        watcher = self._open_watch()
        watcher.complain(self.headline.replace("`", ""))
        return watcher

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        sign, colour = _LOOKS[self.status]
        rows = "".join(
            f'<div style="margin-top:6px">{label}: <code style="white-space:pre-wrap">'
            f"{html.escape(text)}</code></div>"
            for label, text in self.details
        )
        for text in self._paragraphs():
            rows += f'<div style="margin-top:8px">{with_code(text)}</div>'
        words = f"<div><b>{sign}</b> {with_code(self.headline)}{rows}</div>"
        return card(f'{self._picture()}<div style="flex:1 1 300px">{words}</div>', colour)

    def _paragraphs(self) -> list[str]:
        return [text for text in (self.diagnosis, *self.notes) if text]

    def _picture(self) -> str:
        if self.board is None:
            return ""
        if isinstance(self.board, Scene):
            scene, alternative = self.board, "The case that failed"
        else:
            view = view_of(self.board)
            scene, alternative = view.scene(self.board), view.read_out(self.board)
        return image_tag(scene, alternative, min(1, 280 / scene.height))


def card(content: str, colour: str) -> str:
    style = (
        f"border-left:6px solid {colour};background:{colour}14;padding:10px 14px;font-size:15px;"
        "line-height:1.45;display:flex;flex-wrap:wrap;gap:16px;align-items:flex-start"
    )
    # The two classes stop MathJax from reading a learner's dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{content}</div>'


def with_code(text: str) -> str:
    """Text as HTML, with `code` in the code font."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
