import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from puzzlekit.course.tools.handouts import remove_solutions
from puzzlekit.course.tools.prose import markdown_html
from puzzlekit.course.tools.slides import cut

ANSWER = {"nbgrader": {"solution": True}}


def handed_out(*cells):
    book = new_notebook(cells=list(cells))
    remove_solutions(book)
    return [cell.source for cell in book.cells if cell.cell_type != "raw"]


@pytest.mark.parametrize(
    ("source", "left"),
    [
        ("def f():\n  ### BEGIN SOLUTION\n  x\n  ### END SOLUTION\nf()", "def f():\n  ...\nf()"),
        ("a\r\n# BEGIN SOLUTION\r\nx\r\n# END SOLUTION\r\nb", "a\r\n...\nb"),
        ("a\n# Begin solution\nx\n# end solution\nb", "a\n...\nb"),
        ("a\n# BEGIN SOLUTION NO PROMPT\nx\n# END SOLUTION", "a"),
        ("a\n### BEGIN SOLUTION\nnever closed", "a\n..."),
        ("never opened\n### END SOLUTION\nb", "b"),
        ("a\n### BEGIN HIDDEN TESTS\nx\n### END HIDDEN TESTS", "a"),
        ("a, b = 4, 2 # SOLUTION\n  f(x=1) # SOLUTION", "a, b = ...\n  ..."),
        ("a\nx # SOLUTION NO PROMPT", "a"),
        ("# HIDDEN\nx", ""),
        ("# Ignore walls\nx = 1  # solution", "# Ignore walls\nx = 1  # solution"),
    ],
)
def test_marked_lines_are_removed(source, left):
    assert handed_out(new_code_cell(source)) == [left]


def test_an_answer_with_no_marks_inside_goes_whole():
    scheme = "Task\n=== BEGIN MARK SCHEME ===\nx\n=== END MARK SCHEME ==="
    assert handed_out(
        new_code_cell("# YOUR CODE HERE\nx", metadata=ANSWER),
        new_markdown_cell("x", metadata=ANSWER),
        new_markdown_cell(scheme),
        new_raw_cell("# BEGIN SOLUTION"),
        new_markdown_cell("x"),
        new_raw_cell("# END SOLUTION"),
        new_markdown_cell("Why?\n```otter\n# BEGIN SOLUTION\n```\nx"),
        new_markdown_cell("```otter\n# END SOLUTION\n```"),
        new_markdown_cell("Next"),
    ) == ["", "", "Task", "", "Why?\n", "", "Next"]


@pytest.mark.parametrize(
    "live",
    [
        "<script>alert(1)</script>",
        "<img src=a.png onerror=alert(1)>",
        "[a](javascript:alert(1))",
        '<iframe srcdoc="alert(1)"></iframe>',
        "<svg onload=alert(1)></svg>",
        "<style>alert {}</style>",
    ],
)
def test_a_text_cell_runs_nothing(live):
    assert "alert" not in markdown_html(f"Before\n\n{live}\n\nAfter")


def test_a_text_cell_keeps_its_harmless_html():
    source = (
        '<b style="color: red">a</b> $x<2$ `<script>`\n\n|a|\n|-:|\n|1|\n\n```python\ndef f\n```'
    )
    soup = BeautifulSoup(markdown_html(source), "html.parser")
    assert "red" in soup.b["style"] and soup.math.mo.text == "<" and soup.code.text == "<script>"
    assert "right" in soup.td["style"] and soup.select_one(".highlight .k").text == "def"


def test_a_long_inner_list_is_divided_and_each_slide_keeps_the_heading():
    cell = new_markdown_cell("## Plan\n\n- All\n" + "".join(f"  - item {n}\n" for n in range(30)))
    html = f'<div class="text_cell_render">{markdown_html(cell.source)}</div>'
    slides = [BeautifulSoup(slide, "html.parser") for slide in cut([cell], [html])]
    assert [len(slide.select("li li")) for slide in slides] == [15, 15]
    assert all(slide.text.startswith("Plan") for slide in slides)
