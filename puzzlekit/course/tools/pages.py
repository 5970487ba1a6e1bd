"""Turn notebooks that have been run into pages and slides. Each is one file, pictures and all."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from puzzlekit.course.tools.cells import CellWriter
from puzzlekit.course.tools.slides import cut

_HERE = Path(__file__).parent


class Lesson(NamedTuple):
    path: Path
    book: NotebookNode
    left_out: list[str]  # what its page could not hold. Making the page fills this in

    @property
    def title(self) -> str:
        prose = "\n".join(cell.source for cell in self.book.cells if cell.cell_type == "markdown")
        heading = re.search(r"(?m)^# +(.+)", re.sub(r"(?s)```.*?```", "", prose))
        return heading[1].strip() if heading else self.path.stem

    def file(self, slides: bool = False) -> str:
        return self.path.stem + (".slides.html" if slides else ".html")

    def link(self, text: str = "", slides: bool = False) -> str:
        return f'<a href="{quote(self.file(slides))}">{escape(text or self.title)}</a>'


def signature(name: str) -> str:
    """What marks a file as an export's own, which the next export may replace."""
    return f'<meta name="generator" content="puzzlekit export 1: {escape(name)}">'


def site(lessons: Sequence[Lesson], slides: bool, solutions: bool) -> dict[str, str]:
    """Every page, by the name of its file."""
    pages = {"index.html": _index(lessons, slides, solutions)}
    files = {lesson.path.name: lesson.file() for lesson in lessons}
    for place, lesson in enumerate(lessons):
        writer = CellWriter(lesson.path.parent, files, lesson.left_out)
        cells = [writer.html(cell) for cell in lesson.book.cells]
        bar = _bar(lessons, place, slides)
        body = f"{bar}<main>{''.join(cells)}</main>{bar}"
        pages[lesson.file()] = _page(lesson.file(), lesson.title, body)
        if slides:
            pages[lesson.file(slides)] = _deck(lesson, cells)
    return pages


def _page(name: str, title: str, body: str, kind: str = "page") -> str:
    colours = HtmlFormatter(style="default").get_style_defs(".highlight")
    if "data-steps=" in body:
        body += f"<script>{_asset('steps.js')}</script>"
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">{signature(name)}\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{colours}\n{_asset('pages.css')}</style>\n"
        f'</head><body class="{kind}">{body}</body></html>\n'
    )


def _asset(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def _index(lessons: Sequence[Lesson], slides: bool, solutions: bool) -> str:
    items = "".join(
        f"<li>{lesson.link()} {lesson.link('Slides', slides) if slides else ''}</li>"
        for lesson in lessons
    )
    about = "You can step through the searches here. To play a game, open the lesson's notebook."
    about += " The exercises are shown with their solutions." if solutions else ""
    body = (
        f'<main><h1>A course on search</h1><p>{about}</p><ul class="contents">{items}</ul></main>'
    )
    return _page("index.html", "A course on search", body)


def _bar(lessons: Sequence[Lesson], place: int, slides: bool) -> str:
    links = [
        lessons[place - 1].link("← Previous") if place else "",
        '<a href="index.html">All lessons</a>',
        lessons[place].link("Slides", slides) if slides else "",
        lessons[place + 1].link("Next →") if place + 1 < len(lessons) else "",
    ]
    return f"<nav>{''.join(links)}</nav>"


def _deck(lesson: Lesson, cells: Sequence[str]) -> str:
    bar = (
        f'<nav>{lesson.link()}<button id="back" aria-label="Back">←</button>'
        '<span id="place" aria-live="polite"></span>'
        '<button id="next" aria-label="Next">→</button></nav>'
    )
    sections = "".join(f"<section>{slide}</section>" for slide in cut(lesson.book.cells, cells))
    body = f"<main>{sections}</main>{bar}<script>{_asset('slides.js')}</script>"
    return _page(lesson.file(slides=True), lesson.title, body, "slides")
