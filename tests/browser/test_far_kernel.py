"""A kernel that is far away, busy, cut off, restarted, shut down or gone."""

import pytest
from playwright.sync_api import expect

from puzzlekit.draw.palette import ORANGE
from tests.browser.games import GAMES, SETUP
from tests.browser.lab import jupyter
from tests.browser.relay import Relay

SESSION = "jupyterapp.shell.currentWidget.sessionContext"
WHAT_TO_RUN = "run the cells above this one, and then this one"
BAR = "from puzzlekit import experiment\nrows = experiment(lambda seed: {}, range(3))"
# ipywidgets closes a comm as soon as it has the models' states.
BUSY_AS_MODELS_ARRIVE = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
    const text = typeof data == 'string' ? data : new TextDecoder().decode(data);
    for (const end = Date.now() + 2200; text.includes('"comm_close"') && Date.now() < end; );
    send.call(this, data) }"""


@pytest.fixture
def relay(lab):
    with Relay(lab.port) as relay:
        yield relay


def test_with_the_link_cut_a_piece_still_follows_and_the_board_says_why(relay, notebook):
    book = notebook(SETUP, GAMES[0].cell, port=relay.port)
    board, mouse = book.board(), book.page.mouse
    x, y = board.on_page(36, 322)
    relay.is_cut = True
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 20, y)
    left = board.layers.first.bounding_box()["x"]
    mouse.move(x + 500, y + 20)  # past the end of its track, and off the board
    mouse.move(x + 200, y + 20)
    assert board.layers.first.bounding_box()["x"] == pytest.approx(left - 20 + 2 * 72, abs=1)
    mouse.up()
    expect(board.notice).to_contain_text("not answering", timeout=15_000)
    relay.is_cut = False
    expect(board.notice).to_be_hidden()
    board.wait_for_pixel(180, 322, ORANGE)

    # A silence is noticed as soon as the pointer comes to the board.
    mouse.move(5, 5)
    relay.is_cut = True
    mouse.move(x, y)
    expect(board.notice).to_contain_text(WHAT_TO_RUN, timeout=15_000)
    relay.is_cut = False
    book.page.evaluate(f"() => {SESSION}.session.kernel.reconnect()")
    expect(board.notice).to_be_hidden()
    board.press("Undo")
    board.wait_for_pixel(36, 322, ORANGE)
    assert not book.errors


def test_a_board_comes_back_when_the_page_is_busy_as_it_reloads(notebook):
    book = notebook(SETUP, GAMES[0].cell)
    book.board()
    book.page.add_init_script(BUSY_AS_MODELS_ARRIVE)
    book.reload()
    book.board().drag(*GAMES[0].gesture)
    book.wait_for(GAMES[0].played.format("k"))
    expect(book.page.locator(".pk-poster")).to_be_hidden()
    expect(book.board().notice).to_be_hidden()


def test_with_no_kernel_there_is_one_picture_and_word_of_what_to_run(lab, notebook):
    stepped = "watch(search.bfs, tiles.shuffled(2, 2, seed=1))"
    book = notebook(SETUP, GAMES[0].cell, stepped, BAR, height=1600)
    page, posters = book.page, book.page.locator(".pk-poster")
    for stop in ("restartKernel()", "shutdown()"):
        boards = [book.board(0), book.board(1)]
        # With none of JupyterLab's class names to go by, the still is hidden all the same.
        posters.evaluate_all("all => all.forEach(p => p.previousElementSibling?.remove())")
        for index, board in enumerate(boards):
            expect(posters.nth(index)).to_be_hidden()
            expect(board.notice).to_be_hidden()
        page.evaluate(f"() => {SESSION}.{stop}")
        for board in boards:
            expect(board.notice).to_contain_text("The kernel has stopped", timeout=15_000)
            expect(board.notice).to_contain_text(WHAT_TO_RUN)
        if stop != "shutdown()":
            book.run_all()

    book.reload()
    for index in range(2):
        expect(posters.nth(index).locator("img")).to_be_visible()
        expect(posters.nth(index)).to_contain_text(WHAT_TO_RUN)
    errors = page.get_by_text("model not found")
    expect(errors).to_have_count(2)  # none is the progress bar's
    expect(errors.filter(visible=True)).to_have_count(0)

    # Changed behind Jupyter's back, as by a download or a merge, it is no longer trusted.
    saved = lab.folder / page.evaluate("jupyterapp.shell.currentWidget.context.path")
    saved.write_text(saved.read_text(encoding="utf-8").replace("= 0.5", "= 0.6"), encoding="utf-8")
    page.reload()
    expect(page.get_by_text(WHAT_TO_RUN).filter(visible=True)).to_have_count(2)
    expect(page.locator(".jp-OutputArea img")).to_have_count(2)
    expect(errors).to_have_count(0)


def test_a_board_keeps_the_tabs_icons_in_the_page(notebook):
    book = notebook(SETUP, GAMES[0].cell)
    expect(book.page.locator("link.favicon[href^='blob:']")).to_have_count(2)  # idle and busy
    assert book.errors == []


def test_the_server_extension_compresses_and_lets_the_tabs_icons_be_kept(chromium, tmp_path):
    switch = "--ServerApp.jpserver_extensions=puzzlekit.course.tools.server=True"
    with jupyter(tmp_path, arguments=[switch]) as lab:
        book = lab.open("1")
        page = book.page
        assert "permessage-deflate" in page.evaluate(f"{SESSION}.session.kernel._ws.extensions")
        icons = page.evaluate("[...document.querySelectorAll('link.favicon')].map(l => l.href)")
        assert len(icons) == 2  # idle and busy
        for icon in icons:
            assert "immutable" in page.request.get(icon).headers["cache-control"]
        book.close()


def test_jupyter_ends_the_kernel_of_a_board_that_is_left(chromium, tmp_path):
    """One page stays open after a move. The other is closed on a game that plays itself."""
    settings = {"cull_idle_timeout": 15, "cull_interval": 1, "cull_connected": True}
    arguments = [f"--MappingKernelManager.{name}={value}" for name, value in settings.items()]
    with jupyter(tmp_path, arguments=arguments) as lab:
        left = lab.open(SETUP, GAMES[0].cell)
        board = left.board()
        board.drag(*GAMES[0].gesture)
        expect(board.status).to_contain_text("0:02")
        closed = lab.open(SETUP, "play(snake.new(40, 40), pilot='cycle')")
        closed.board().press("Start")
        expect(closed.board().status).to_contain_text("0:01")
        closed.page.close()
        kernels = f"{lab.base}/api/kernels?token={lab.token}"
        board.wait_until(lambda: left.page.request.get(kernels).json() == [], 120)
        left.page.close()


def test_a_board_waits_for_a_long_cell_through_a_reload(notebook, tmp_path):
    flag = tmp_path / "go"
    book = notebook(SETUP, GAMES[0].cell)
    book.board().drag(*GAMES[0].gesture)
    book.wait_for(GAMES[0].played.format("k"))
    wait = f"import os, time\nwhile not os.path.exists({str(flag)!r}): time.sleep(0.1)"
    book.page.evaluate(f"code => {{ {SESSION}.session.kernel.requestExecute({{code}}) }}", wait)
    book.command("docmanager:save")
    book.page.reload()
    expect(book.page.locator(".pk-poster")).to_contain_text("the board comes back")
    book.page.wait_for_timeout(8000)  # longer than ipywidgets waits for the kernel's models
    flag.touch()
    expect(book.board().status).to_contain_text("1 move")
