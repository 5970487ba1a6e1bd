"""An export, read from the disk with the network off."""

import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from puzzlekit.course.command import main
from tests.course.books import write_book
from tests.outside import ROOT


def test_pages_and_slides_read_offline(lab, tmp_path):
    later = new_markdown_cell("Later", metadata={"slideshow": {"slide_type": "fragment"}})
    cells = ["from puzzlekit import klotski, play", "play(klotski.classic())"]
    cells = [new_markdown_cell("# One"), *cells, new_markdown_cell("## Two"), later]
    book = write_book(tmp_path / "a.ipynb", *cells)
    assert main(["export", str(tmp_path), "--slides", "--from", str(book)]) == 0
    page = lab.browser.new_page(viewport={"width": 1366, "height": 768}, offline=True)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.goto((tmp_path / "index.html").as_uri())
    page.get_by_role("link", name="One").click()
    expect(page.get_by_alt_text("The daughter")).to_be_visible()
    page.get_by_role("link", name="Slides").first.click()
    expect(page.locator("#place")).to_have_text("1 / 2")
    expect(page.get_by_alt_text("The daughter")).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Two")).to_be_visible()
    expect(page.get_by_text("Later")).to_be_hidden()
    page.keyboard.press(" ")
    expect(page.get_by_text("Later")).to_be_visible()
    page.reload()
    expect(page.locator("#place")).to_have_text("2 / 2")
    assert not faults
    page.close()


def test_a_clicker_steps_through_a_replay_before_it_turns_the_slide(lab, tmp_path):
    cells = ["from puzzlekit import replay\nreplay(range(100))", new_markdown_cell("## Two")]
    book = write_book(tmp_path / "a.ipynb", new_markdown_cell("# One"), *cells)
    assert main(["export", str(tmp_path), "--slides", "--steps=2", "--from", str(book)]) == 0
    page = lab.browser.new_page(viewport={"width": 1366, "height": 768}, offline=True)
    page.goto((tmp_path / "a.slides.html").as_uri())
    for seen in (page.get_by_role("heading", name="One"), page.get_by_text("3 of its 100")):
        expect(seen).to_be_in_viewport()
    presses = [("PageDown", 1, 1), ("ArrowRight", 1, 2), ("PageDown", 2, 2), ("PageUp", 1, 2)]
    for key, slide, step in [*presses, ("ArrowLeft", 1, 1), ("ArrowDown", 2, 1)]:
        page.keyboard.press(key)
        expect(page.locator("#place")).to_have_text(f"{slide} / 2")
        expect(page.locator(".steps input")).to_have_value(str(step))
    page.close()


def test_a_plot_has_its_words_in_jupyterlab_too(notebook):
    book = notebook(
        "from puzzlekit import plots\nplots.bars({'A*': 5}, title='Less work', xlabel='states');"
    )
    expect(book.page.get_by_alt_text("Less work. Across: states. Bars: A*: 5")).to_be_visible()


# Shows each slide in turn, and lists those that overflow or that are one paragraph and no more.
MEASURE = """() => slides.flatMap((slide, number) => {
    show(number);
    const parts = [...slide.children].filter(part => !part.matches("aside, header"));
    const stray = parts.length === 1 && parts[0].matches("p") && !parts[0].querySelector("img");
    const over = main.scrollHeight > main.clientHeight || main.scrollWidth > main.clientWidth;
    return over || stray ? [`${number + 1} ${over ? "overflows" : "is a stray paragraph"}`] : [];
})"""


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_every_slide_of_a_lesson_fits_and_every_search_can_be_stepped(lab, tmp_path, path):
    assert main(["export", str(tmp_path), "--slides", "--steps=1", "--from", str(path)]) == 0
    page = lab.browser.new_page(offline=True)
    page.goto((tmp_path / f"{path.stem}.slides.html").as_uri())
    for width, height in ((1366, 768), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(MEASURE) == []
    page.goto((tmp_path / f"{path.stem}.html").as_uri())
    for board in page.locator(".pk-steps").all():
        board.get_by_role("button", name="End").click()
        last = board.locator("span").inner_text()
        board.get_by_role("button", name="Back").click()
        assert "Press Play" not in last and board.locator("span").inner_text() != last
    page.close()
