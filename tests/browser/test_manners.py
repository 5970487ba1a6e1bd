"""What every board does, whichever game is on it. The tests share one notebook."""

import pytest
from playwright.sync_api import expect

from puzzlekit.draw.palette import ORANGE
from tests.browser.games import CELLS, GAMES

STEPPED = [
    "r = replay(klotski.solve(klotski.classic()))\nr",
    "w = watch(search.bfs, tiles.shuffled(2, 3, seed=1))\nw",
]
EVERY_BOARD = pytest.mark.parametrize("index", range(len(GAMES) + len(STEPPED)))
EVERY_GAME = pytest.mark.parametrize("index", range(len(GAMES)), ids=[game.name for game in GAMES])
MOVES = "sum(len(board.history) - 1 for board in (k, t, n, o, s)) + r.step + w.step"
SCROLLER = "document.querySelector('.jp-WindowedPanel-outer')"
PLACES = """root => Object.fromEntries([...root.querySelectorAll('.widget-button, select')]
    .map(control => {
        const {x, y} = control.getBoundingClientRect();
        return [control.options?.[0].text ?? control.textContent, [x, y]] }))"""


@pytest.fixture(scope="module")
def shared(lab):
    book = lab.open(*CELLS, *STEPPED, height=680)
    # Jupyter's own menu would open on a right click, and take the rest of the gesture.
    book.page.evaluate("addEventListener('contextmenu', e => e.stopImmediatePropagation(), true)")
    yield book
    book.close()


@pytest.fixture
def book(shared):
    shared.value("[board._table.restart() for board in (k, t, n, o, s)]")
    shared.value("[setattr(board, 'step', 0) for board in (r, w)]")
    yield shared
    assert not shared.errors


def settled(book):
    """The moves made on all the boards, after a moment for input that is on its way."""
    book.page.wait_for_timeout(150)
    return book.value(MOVES)


@EVERY_GAME
def test_a_press_hits_what_is_under_it_and_nothing_scrolls(book, index):
    game, board, mouse = GAMES[index], book.board(index), book.page.mouse
    book.page.evaluate("document.activeElement.blur()")
    # Leave the board's foot below the window, where taking the focus would scroll to it.
    top = board.canvas.bounding_box()["y"]
    book.page.evaluate(f"by => {SCROLLER}.scrollBy(0, by)", top - (630 - game.gesture[0][1]))
    book.page.wait_for_timeout(200)
    box = board.canvas.bounding_box()
    first, *others = [(box["x"] + x, box["y"] + y) for x, y in game.gesture]
    mouse.move(*first)
    mouse.down()
    for point in others:
        mouse.move(*point)
    mouse.up()
    book.wait_for(game.played.format(game.name))
    book.page.keyboard.press("ArrowDown")
    book.page.keyboard.press("End")
    assert board.canvas.bounding_box() == box


@pytest.mark.parametrize("index", [5, 6])
def test_a_button_does_not_scroll_to_its_picture(book, index):
    board = book.board(index)
    book.page.evaluate(
        f"by => {SCROLLER}.scrollBy(0, by)", board.button("Next").bounding_box()["y"] - 130
    )
    book.page.wait_for_timeout(200)
    box = board.button("Next").bounding_box()
    book.page.mouse.click(box["x"] + 20, box["y"] + 10)
    expect(board.status).to_contain_text(" 1 of")
    expect(board.pane).to_be_focused()
    assert board.button("Next").bounding_box() == box


@EVERY_GAME
def test_only_the_primary_button_plays_and_a_drag_can_be_called_off(book, index):
    board, mouse = book.board(index), book.page.mouse
    first, *others = [board.on_page(*point) for point in GAMES[index].gesture]
    for button in ("middle", "right"):
        mouse.move(*first)
        mouse.down(button=button)
        for point in others:
            mouse.move(*point)
        mouse.up(button=button)
    assert settled(book) == "0"
    if GAMES[index].name in "ks":
        for call_off in (lambda: book.page.keyboard.press("Escape"), lambda: mouse.move(5, 300)):
            mouse.move(*first)
            mouse.down()
            mouse.move(*others[-1], steps=3)
            expect(board.layers).not_to_have_count(0)
            call_off()
            mouse.up()
            expect(board.layers).to_have_count(0)
            expect(board.pane).to_be_focused()
        assert settled(book) == "0"


def test_escape_puts_down_what_the_keys_carry(book):
    board = book.board(0)
    board.keys("ArrowDown", "ArrowDown", "ArrowDown", "Space", "ArrowRight", "ArrowRight")
    board.wait_for_pixel(180, 322, ORANGE)
    board.keys("Escape")
    board.wait_for_pixel(36, 322, ORANGE)
    assert settled(book) == "0"


@EVERY_BOARD
def test_chords_are_jupyters_and_plain_keys_are_not(book, index):
    board, keyboard = book.board(index), book.page.keyboard
    book.page.evaluate(
        """() => { window.commands = [];
            window.listener ??= (_, {id}) => commands.push(id);
            jupyterapp.commands.commandExecuted.connect(window.listener) }"""
    )
    board.keys("Control+s", "Control+d", "Meta+Shift+z", "Alt+y")
    assert settled(book) == "0"
    assert "docmanager:save" in book.page.evaluate("commands")
    book.page.evaluate("commands.length = 0")
    board.keys("b", "x", "m", "Shift+M", "Tab")
    assert board.root.evaluate("root => root.contains(document.activeElement)")
    expect(board.pane).not_to_be_focused()
    for key in ("a", "x", "Escape", "d", "d"):  # on a control, and then on the board again
        keyboard.press(key)
    assert book.page.evaluate("commands") == []
    keyboard.press("Shift+Tab")
    assert not board.root.evaluate("root => root.contains(document.activeElement)")


@EVERY_GAME
def test_no_click_loses_a_game_and_no_button_moves(book, index):
    game, board = GAMES[index], book.board(index)
    expect(board.button("Restart")).to_be_disabled()
    board.on_page(0, 0)
    before = board.root.evaluate(PLACES)
    board.drag(*game.gesture)
    book.wait_for(game.played.format(game.name))
    expect(board.button("Restart")).to_be_enabled()
    board.button("Restart").dblclick()
    expect(board.message).to_contain_text("will be lost")
    expect(board.message).to_be_in_viewport()
    assert board.button("Yes").bounding_box()["y"] > board.message.bounding_box()["y"]
    after = board.root.evaluate(PLACES)
    shift = after["Undo"][1] - before["Undo"][1]  # by which the test itself has scrolled
    staying = before.keys() & after.keys()
    assert len(staying) > 5
    assert {k: [after[k][0], after[k][1] - shift] for k in staying} == {
        k: before[k] for k in staying
    }
    board.press("No")
    expect(board.button("Yes")).to_have_count(0)
    assert book.value(game.played.format(game.name)) == "True"


def test_a_menu_asks_and_shows_what_is_on_the_board(book):
    board = book.board(3)
    board.drag(*GAMES[3].gesture)
    menu = board.root.locator("select", has_text="6 x 6")
    expect(board.root.get_by_role("textbox")).to_have_value("d3")
    menu.press("ArrowUp")
    expect(board.message).to_contain_text("Start a game on 6 x 6?")
    expect(menu).to_have_value("8 x 8")
    board.keys("y")
    expect(menu).to_have_value("6 x 6")
    board.choose("Board", "8 x 8")
    book.wait_for("o.state == othello.new()")


@pytest.mark.parametrize(
    ("index", "told", "position"),
    [
        (0, "The clerk moved right. 1 move", "The clerk: b5."),
        (1, "Tile 2 slid down. 1 move", "Row 1: 1, gap, 3."),
        (2, "ran into the wall", "The head is at row 1, column 4"),
        (3, "Black played d3 and flipped 1 disc.", "White: e5."),
        (4, "column 2 to 1", "Column 1: 5 face down, 8 of spades, 7 of diamonds."),
    ],
)
def test_a_screen_reader_is_told_each_move_and_can_ask(book, index, told, position):
    board = book.board(index)
    speech = board.root.get_by_role("status")
    board.drag(*GAMES[index].gesture)
    expect(speech).to_contain_text(told)
    board.root.get_by_role("application", name="Board").press("?")
    expect(speech).to_contain_text(position)


def test_sound_is_off_until_it_is_asked_for(book):
    board = book.board(1)
    book.page.evaluate(
        """() => { window.notes = 0; const start = OscillatorNode.prototype.start;
            OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at) } }"""
    )
    board.keys("ArrowUp")
    expect(board.status).to_contain_text("1 move")
    assert book.page.evaluate("notes") == 0
    board.root.get_by_text("Sound", exact=True).click()
    book.page.wait_for_function("window.puzzlekitAudio?.state == 'running'")
    board.keys("ArrowLeft")
    book.page.wait_for_function("notes == 1")


def test_shift_enter_plays_nothing_and_keeps_the_board(book):
    book.value("globals().update(earlier=o)")
    book.board(3).keys("ArrowDown", "Shift+Enter")
    assert settled(book) == "0" and book.value("o is earlier") == "True"
