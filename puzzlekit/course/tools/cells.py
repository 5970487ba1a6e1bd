"""One cell that has been run, as HTML that needs no network and no other file."""

import base64
import mimetypes
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from puzzlekit.course.tools.prose import markdown_html, mathml
from puzzlekit.course.tools.stills import LEFT_OUT
from puzzlekit.wording import brief

MAX_FILE_MB = 10  # for a picture or a linked file to be put inside the page
MAX_PRINTED = 20_000
_WIDGET = "application/vnd.jupyter.widget-view+json"


class CellWriter:
    """Writes the cells of one notebook, and adds to `left_out` whatever cannot come along."""

    def __init__(self, folder: Path, pages: dict[str, str], left_out: list[str]) -> None:
        self._folder, self._left_out = folder, left_out
        self._pages = pages  # the file of each page of the site, by its notebook's name

    def html(self, cell: NotebookNode) -> str:
        if cell.cell_type == "raw":  # Jupyter shows it as plain text, where nbconvert would run it
            return f"<pre>{escape(cell.source)}</pre>"
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if self._can_be_shown(output)]
            for output in cell.outputs:
                _give_alternative(output)
                _typeset(output)
        book = new_notebook(metadata={"language_info": {"name": "python"}})
        book.cells = [cell]
        soup = BeautifulSoup(_exporter().from_notebook_node(book)[0], "html.parser")
        for poster in soup.select(".pk-poster"):
            _word_for_a_page(poster)
        for tag in soup.select("[src]"):
            with self._named_if_bad(tag, "src"):
                self._bring_picture(tag, cell.get("attachments", {}))
        for picture in soup.select("img, svg") if cell.metadata.get("alt") else ():
            words = str(cell.metadata["alt"])
            picture.attrs |= {"alt": words, "aria-label": words, "role": "img"}
        for link in soup.select("a[href]"):
            with self._named_if_bad(link, "href"):
                self._mend_link(link)
        for formula in soup.select(".as-typed"):
            self._left_out.append(f"the formula {formula.text!r} is as typed")
        return str(soup)

    @contextmanager
    def _named_if_bad(self, tag: Tag, attribute: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError):  # an address that is malformed, or a file that is locked
            self._left_out.append(f"{brief(tag.attrs.pop(attribute))}, which cannot be read")

    def _can_be_shown(self, output: NotebookNode) -> bool:
        data = output.get("data", {})
        if LEFT_OUT in data:
            self._left_out.append(f"a {data[LEFT_OUT]} widget, which needs a kernel")
        if len(output.get("text", "")) > MAX_PRINTED:
            output.text = f"{output.text[:MAX_PRINTED]}\n... and more, not shown."
        return _WIDGET not in data and LEFT_OUT not in data

    def _bring_picture(self, tag: Tag, attachments: dict[str, dict[str, str]]) -> None:
        address = urlsplit(str(tag["src"]))
        if address.netloc:
            self._left_out.append(f"{tag['src']}, which is fetched from the web")
        elif address.scheme == "attachment":
            tag["src"] = self._attached(str(tag["src"]).partition(":")[2], attachments)
        elif address.scheme != "data":
            tag["src"] = self._inside(address.path)
        if not tag["src"]:
            tag.replace_with(f"[missing picture: {tag.get('alt') or unquote(address.path)}]")

    def _attached(self, name: str, attachments: dict[str, dict[str, str]]) -> str:
        """A picture that was pasted into the cell, as a data: address. Empty if it is lost."""
        for kind, content in (attachments.get(name) or attachments.get(unquote(name), {})).items():
            return f"data:{kind};base64,{content}"
        self._left_out.append(f"the pasted picture {unquote(name)}, which the cell has lost")
        return ""

    def _mend_link(self, link: Tag) -> None:
        address = urlsplit(str(link["href"]))
        name = Path(unquote(address.path)).name
        if address.scheme or address.netloc or not address.path:
            return
        if name in self._pages:
            link["href"] = address._replace(path=quote(self._pages[name])).geturl()
        elif name.endswith(".ipynb"):  # it may hold solutions, so it is not handed out unasked
            self._left_out.append(f"the link to {name}, which is not in this export")
            link.unwrap()
        else:
            content = self._inside(address.path)
            link.attrs |= {"href": content, "download": name}
            if not content:
                link.unwrap()

    def _inside(self, written: str) -> str:
        """A file beside the notebook as a data: address. It is empty if the file cannot come."""
        path = self._folder / unquote(written)
        if not path.is_file():
            self._left_out.append(f"{unquote(written)}, which was not found")
            return ""
        if path.stat().st_size > MAX_FILE_MB * 1e6:
            self._left_out.append(f"{unquote(written)}, which is over {MAX_FILE_MB} MB")
            return ""
        kind = mimetypes.guess_type(path.name)[0] or "application/octet-stream"
        return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _word_for_a_page(poster: Tag) -> None:
    for live_only in [*poster.find_next_siblings(), *poster.find_previous_siblings()]:
        live_only.decompose()
    for note in poster.select("p"):
        note.string = "In the notebook, this picture is live."
    for picture in poster.select("img"):
        picture["alt"] = f"A still of a live board.\n{picture['alt']}"


def _give_alternative(output: NotebookNode) -> None:
    """Boards come as HTML that has one. Plots come as a bare image, beside their caption."""
    data = output.get("data", {})
    kind = next((kind for kind in ("image/png", "image/jpeg", "image/gif") if kind in data), None)
    if kind and "text/html" not in data:
        words = data.get("text/plain", "")
        words = "A picture." if re.fullmatch(r"(?s)(<.*>)?", words) else words
        width = output.metadata.get(kind, {}).get("width")
        size = f' width="{escape(str(width))}"' if width else ""
        data["text/html"] = (
            f'<img src="data:{kind};base64,{data[kind]}" alt="{escape(words)}"{size}>'
        )


def _typeset(output: NotebookNode) -> None:
    data = output.get("data", {})
    if "text/latex" in data and "text/html" not in data:
        data["text/html"] = mathml(data["text/latex"].strip().strip("$"), is_block=True)


class _Exporter(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        return markdown_html(source)


@cache
def _exporter() -> HTMLExporter:
    """The "basic" template, because nbconvert's others fetch their scripts from the web."""
    return _Exporter(template_name="basic", exclude_input_prompt=True, exclude_output_prompt=True)
