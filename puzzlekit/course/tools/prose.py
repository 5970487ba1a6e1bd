"""A text cell as HTML: Markdown, with maths, and with no more than Jupyter would let it hold."""

from functools import cache
from html import escape

from bs4 import BeautifulSoup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbconvert.preprocessors.sanitize import SanitizeHTML

_TAGS = """a abbr audio b blockquote br caption center cite code col colgroup dd del details div
dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp
section small source span strike strong sub summary sup table tbody td tfoot th thead tr tt u ul
var video"""
_ATTRIBUTES = """align alt border class color colspan controls data-src dir face height href id lang
name open rowspan size span start style title valign width"""


def markdown_html(source: str) -> str:
    renderer = _Renderer(escape=False, exclude_anchor_links=True)
    soup = BeautifulSoup(MarkdownWithMath(renderer=renderer).render(source), "html.parser")
    for live in soup.select("script, style"):
        live.decompose()
    # The sanitiser would drop an address such as attachment:a.png, and MathML. So pictures pass
    # through it under another attribute, and maths as text.
    for picture in soup.select("[src]"):
        picture["data-src"] = picture["src"]
    soup = BeautifulSoup(_sanitiser().sanitize_html_tags(str(soup)), "html.parser")
    for picture in soup.select("[data-src]"):
        picture["src"] = picture.attrs.pop("data-src")
    for formula in soup.select("code.latex"):
        typeset = mathml(formula.get_text(), "block" in formula.get_attribute_list("class"))
        formula.replace_with(BeautifulSoup(typeset, "html.parser"))
    return str(soup)


def mathml(latex: str, is_block: bool) -> str:
    """A browser typesets MathML with no script."""
    from math_core import LatexError, LatexToMathML  # here, as only some notebooks need it

    try:
        return LatexToMathML().convert_with_local_state(latex, displaystyle=is_block)
    except LatexError:
        return f'<code class="as-typed">{escape(latex)}</code>'


@cache
def _sanitiser() -> SanitizeHTML:
    allowed = SanitizeHTML(tags=_TAGS.split(), attributes={"*": _ATTRIBUTES.split()}, strip=True)
    allowed.styles += ["background", "border", "border-left", "margin", "max-width", "padding"]
    return allowed


class _Renderer(IPythonRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        words = BeautifulSoup(f"<p>{text}</p>", "html.parser").get_text()
        return f'<img src="{escape(url)}" alt="{escape(words)}">'

    def inline_math(self, body: str) -> str:
        return f'<code class="latex">{escape(body)}</code>'

    def block_math(self, body: str) -> str:
        return f'<code class="latex block">{escape(body)}</code>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")
