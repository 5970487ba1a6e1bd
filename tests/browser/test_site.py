"""An export, read from the disk with the network off."""

from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from puzzlekit.course.command import main
from tests.course.books import write_book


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
    expect(page.get_by_alt_text("JBBK")).to_be_visible()
    page.get_by_role("link", name="Slides").first.click()
    expect(page.locator("#place")).to_have_text("1 / 2")
    expect(page.get_by_alt_text("JBBK")).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Two")).to_be_visible()
    expect(page.get_by_text("Later")).to_be_hidden()
    page.keyboard.press(" ")
    expect(page.get_by_text("Later")).to_be_visible()
    page.reload()
    expect(page.locator("#place")).to_have_text("2 / 2")
    assert not faults
    page.close()
