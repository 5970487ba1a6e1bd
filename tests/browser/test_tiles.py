"""The picture puzzle in real JupyterLab."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from puzzlekit.draw.palette import INK
from puzzlekit.tiles.scene import Layout
from tests.tiles.photos import CORNERS, from_a_phone, quarters, web_server

COLOURS = ["#" + bytes(corner).hex() for corner in CORNERS]
MIDDLES = [Layout(2, 2, quarters()).middle(cell) for cell in range(4)]


def playing(board, options=""):
    return f"from puzzlekit import play, tiles\ngame = play(tiles.{board}, {options})\ngame"


def wait_for_colours(board, colours):
    """In the middle of each cell of 2 by 2, give or take what JPEG does to them."""

    def near(point, colour):
        found = board.pixel(*point) or "#808080"
        return all(abs(a - b) < 24 for a, b in zip(*map(bytes.fromhex, (found[1:], colour[1:]))))

    board.wait_until(lambda: all(map(near, MIDDLES, colours)))


def upload(board, path):
    with board.page.expect_file_chooser() as chooser:
        board.root.get_by_role("button", name="Upload").click()
    chooser.value.set_files(path)


def test_click_keys_touch_reload_and_the_last_tile(lab, notebook):
    quarters().save(lab.folder / "quarters.png")
    book = notebook(playing("parse('20/13')", "picture='quarters.png'"), has_touch=True)
    red, green, blue, _ = COLOURS
    board = book.board()
    wait_for_colours(board, [green, INK, red, blue])
    board.click(*MIDDLES[2])
    expect(board.message).to_contain_text("not in the gap's row or column")
    board.click(*MIDDLES[0])
    wait_for_colours(board, [INK, green, red, blue])

    book.reload()
    board = book.board()
    wait_for_colours(board, [INK, green, red, blue])
    board.keys("ArrowUp")
    wait_for_colours(board, [red, green, INK, blue])
    board.touch(MIDDLES[3])
    wait_for_colours(board, COLOURS)
    expect(board.message).to_contain_text("You made 3 moves")
    assert book.value("game.state.is_goal()") == "True" and not book.errors


def test_an_address_fails_harmlessly_then_loads_and_is_shuffled(notebook):
    book = notebook(playing("solved(2, 2)"))
    board = book.board()
    address = board.root.get_by_placeholder("https://")
    with web_server() as web:
        address.fill(f"{web.base}/missing")
        board.press("Load")
        expect(board.error).to_contain_text("404")
        address.fill(f"{web.base}/stalled")
        board.press("Load")
        board.press("Cancel")
        expect(board.message).to_contain_text("Cancelled")
        assert book.value("game.state.cells") == "(1, 2, 3, 0)"
        address.fill(f"{web.base}/redirect?/photo.png")
        address.press("Enter")
        wait_for_colours(board, COLOURS)
    expect(board.error).to_have_text("")
    board.press("Shuffle")
    book.wait_for("not game.state.is_goal()")
    cells = book.value("''.join(map(str, game.state.cells))")
    wait_for_colours(board, [[INK, *COLOURS][int(tile)] for tile in cells])
    board.press("Give up")
    wait_for_colours(board, COLOURS)
    assert not book.errors


def test_the_largest_board_fits_a_laptop_beside_its_buttons(notebook):
    wide = "picture=tiles.load_picture().resize((1200, 800))"
    board = notebook(playing("shuffled(10, 10, seed=1)", wide)).board()
    board.press("Give up")
    expect(board.message).to_contain_text("not the shortest")
    assert board.root.bounding_box()["height"] < 500


def test_a_17_mb_photo_arrives_upright_and_one_of_70_is_refused(notebook, tmp_path):
    grain = np.random.default_rng(0).integers(0, 16, (3000, 4500, 3), np.uint8)
    photo = Image.fromarray(np.array(quarters(4500, 3000)) ^ grain)
    content = from_a_phone(photo, 6, quality=100, subsampling=0)
    assert 17e6 < len(content) < 30e6
    (tmp_path / "photo.jpg").write_bytes(content)
    (tmp_path / "huge.jpg").write_bytes(bytes(70_000_000))
    board = notebook(playing("solved(2, 2)")).board()
    upload(board, tmp_path / "huge.jpg")
    expect(board.error).to_have_text("huge.jpg is larger than the limit of 50 MB.")
    board.notice.evaluate(
        """notice => new MutationObserver(() => (window.told ??= []).push(notice.textContent))
            .observe(notice, {childList: true})"""
    )
    upload(board, tmp_path / "photo.jpg")
    wait_for_colours(board, COLOURS)
    assert board.page.evaluate("told")[0] == "Sending photo.jpg: 0%"
    expect(board.notice).to_be_hidden()
    expect(board.message).to_contain_text("Press Shuffle")
    expect(board.error).to_have_text("")
