"""Cut a lesson into slides: where its cells say, at each heading, and before a slide overflows.

Heights are estimated here, in the pixels of a slide 1280 wide and 660 high. slides.js then scales
each slide to the window, and may shrink it by about a third.
"""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

FULL, FULLEST = 800, 1000  # where a new slide begins; and the most that can be shrunk to fit
_PICTURE, _STEP_BAR, _MARGIN = 480, 90, 26
_PROSE_LINE, _CODE_LINE, _LETTERS_A_LINE = 37, 31, 100


@dataclass
class _Slide:
    blocks: list[Tag] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_asked_for: bool = False  # by a cell whose slide type is Slide

    @property
    def height(self) -> float:
        return sum(map(_height, self.blocks))

    def has_room_for(self, block: Tag) -> bool:
        if all(map(_is_heading, self.blocks)):
            return True
        if block.img and any(other.img for other in self.blocks):
            return False
        # An output belongs with what leads up to it, even if the slide must shrink for it.
        is_output = block.img or _has_class(block, "output_area")
        return self.height + _height(block) <= (FULLEST if is_output else FULL)

    def html(self, heading: str) -> str:
        """A slide that begins with no heading of its own repeats the one that it stands under."""
        is_titled = not heading or any(map(_is_heading, self.blocks[:1]))
        title = "" if is_titled else f"<header>{escape(heading)}</header>"
        notes = f'<aside class="notes">{"".join(self.notes)}</aside>' if self.notes else ""
        return title + "".join(map(str, self.blocks)) + notes


def cut(cells: Sequence[NotebookNode], rendered: Sequence[str]) -> list[str]:
    """The HTML of each slide, given the cells and the HTML of each."""
    slides = [_Slide()]
    for cell, html in zip(cells, rendered):
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        kind = kind or ("subslide" if cell.cell_type == "markdown" else "-")
        if kind == "notes":
            slides[-1].notes.append(html)
        elif kind != "skip":
            _add_cell(slides, kind, BeautifulSoup(html, "html.parser"))
    slides = _without_strays([slide for slide in slides if slide.blocks or slide.notes])
    pages, heading = [], ""
    for slide in slides:
        pages.append(slide.html(heading))
        heading = [heading, *(b.get_text() for b in slide.blocks if _is_heading(b))][-1]
    return pages or [""]


def _add_cell(slides: list[_Slide], kind: str, soup: BeautifulSoup) -> None:
    whole = soup.select(".text_cell_render > *, .input, .output_area") or soup.select(":root")
    blocks = [piece for block in whole if not _is_blank(block) for piece in _pieces(block)]
    if kind == "subslide" and _comments_on(slides[-1], blocks):
        slides[-1].blocks.append(blocks.pop(0))
    if kind in ("slide", "subslide") and blocks:
        slides.append(_Slide(is_asked_for=kind == "slide"))
    for block in blocks:
        begins_a_section = block.name in ("h1", "h2") and slides[-1].blocks
        if begins_a_section or not slides[-1].has_room_for(block):
            slides.append(_Slide(_code_that_drew(block, slides[-1])))
        if kind == "fragment":
            block["class"] = " ".join([*block.get_attribute_list("class"), "fragment"])
        slides[-1].blocks.append(block)


def _code_that_drew(block: Tag, slide: _Slide) -> list[Tag]:
    """Take the code from the end of a slide, if it drew this picture and can go with it."""
    is_drawn = block.img and _has_class(block, "output_area")
    if not is_drawn or len(slide.blocks) < 2 or not _has_class(slide.blocks[-1], "input"):
        return []
    if all(map(_is_heading, slide.blocks[:-1])):
        return []
    return [slide.blocks.pop()] if _height(slide.blocks[-1]) + _height(block) <= FULL else []


def _has_class(block: Tag, name: str) -> bool:
    return name in block.get_attribute_list("class")


def _is_blank(block: Tag) -> bool:
    return not block.get_text().strip() and not block.select("img, svg, video, audio, hr, iframe")


def _is_heading(block: Tag) -> bool:
    return block.name in ("h1", "h2", "h3")


def _comments_on(slide: _Slide, blocks: list[Tag]) -> bool:
    """The paragraph after a picture says what to see in it, so the two belong together."""
    if not (slide.blocks and slide.blocks[-1].img and blocks and blocks[0].name == "p"):
        return False
    return slide.height + _height(blocks[0]) <= FULLEST


def _without_strays(slides: list[_Slide]) -> list[_Slide]:
    """A paragraph that is left alone on a slide joins the slide before it, or the one after."""
    kept: list[_Slide] = []
    for slide, following in zip(slides, [*slides[1:], None]):
        is_stray = [block.name for block in slide.blocks] == ["p"] and not slide.is_asked_for
        if not is_stray or slide.blocks[0].img or not (kept or following):
            kept.append(slide)
        elif following and _belongs_with_the_next(slide, kept[-1] if kept else None, following):
            following.blocks[:0], following.notes[:0] = slide.blocks, slide.notes
        else:
            kept[-1].blocks += slide.blocks
            kept[-1].notes += slide.notes
    return kept


def _belongs_with_the_next(stray: _Slide, before: _Slide | None, following: _Slide) -> bool:
    if before is None:
        return True
    if before.height + stray.height > FULLEST:
        return following.height < before.height
    leads_on = stray.blocks[0].get_text().rstrip().endswith(":")
    return leads_on and following.height + stray.height <= FULLEST


def _height(block: Tag) -> float:
    if block.img:
        return _PICTURE + (_STEP_BAR if block.select("[data-steps]") else 0) + _MARGIN
    if _is_heading(block):
        return 2 * _PROSE_LINE + _MARGIN
    rows = block.select("tr")
    if rows:
        texts = (row.get_text(" ", strip=True) for row in rows)
        return sum(_lines(text) * _PROSE_LINE + 17 for text in texts) + _MARGIN
    if block.pre or block.name == "pre":
        return _lines(block.get_text()) * _CODE_LINE + 2 * _MARGIN
    lines = [line for line in block.get_text().splitlines() if line.strip()]
    return _lines("\n".join(lines)) * _PROSE_LINE + _MARGIN


def _lines(text: str) -> int:
    return sum(max(1, math.ceil(len(line) / _LETTERS_A_LINE)) for line in text.strip().splitlines())


def _pieces(block: Tag) -> list[Tag]:
    """A block that no slide could hold, halved until it fits: by its lines, rows or items."""
    if _height(block) <= FULLEST - 150:  # which leaves room for a heading
        return [block]
    halves = [copy.copy(block), copy.copy(block)]
    for number, half in enumerate(halves):
        if not _keep_half(half, is_first=number == 0):
            return [block]
    return [piece for half in halves for piece in _pieces(half)]


def _keep_half(block: Tag, is_first: bool) -> bool:
    """Remove the other half. Returns whether the block could be divided."""
    parts = block.select("tbody > tr") or block.find_all("li", recursive=False)
    if len(parts) > 1:
        middle = len(parts) // 2
        for part in parts[middle:] if is_first else parts[:middle]:
            part.decompose()
        if block.name == "ol" and not is_first:
            block["start"] = str(int(str(block.get("start", "1"))) + middle)
        return True
    inner = parts[0].find(["ul", "ol"]) if parts else None  # one item, with a list of its own
    if isinstance(inner, Tag):
        return _keep_half(inner, is_first)
    code = block if block.name == "pre" else block.pre
    lines = code.decode_contents().strip("\n").split("\n") if code else []
    if code is None or len(lines) < 2:
        return False
    # At the blank line nearest the middle, so that a function stays whole where it can.
    gaps = [n for n in range(len(lines) // 4 + 1, 3 * len(lines) // 4) if not lines[n].strip()]
    middle = min(gaps, key=lambda n: abs(2 * n - len(lines)), default=len(lines) // 2)
    text = "\n".join(lines[:middle] if is_first else lines[middle:]).strip("\n")
    code.clear()
    code.extend(list(BeautifulSoup(f"<pre>{text}</pre>", "html.parser").select("pre")[0].contents))
    return True
