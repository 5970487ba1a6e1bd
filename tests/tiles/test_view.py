import asyncio

import numpy as np
import pytest
from PIL import Image, ImageDraw

from puzzlekit import tiles
from puzzlekit.draw.palette import INK
from puzzlekit.draw.still import picture
from puzzlekit.table import Pointer, panel
from puzzlekit.table.modes import Asking, Ended, Showing
from puzzlekit.table.playthrough import Playthrough
from puzzlekit.tiles import view
from puzzlekit.tiles.scene import MAX_HEIGHT, MAX_WIDTH, Layout
from tests.table.test_table import until
from tests.tiles.photos import CORNERS, quarters, saved

DARK = tuple(bytes.fromhex(INK[1:]))


def table_for(board, **options):
    return Playthrough(tiles.parse(board), view.TilesView(**options))


def use(table, label, *values):
    next(c for row in panel.controls(table) for c in row if c.label == label).action(*values)


def click(table, cell):
    for kind in ("down", "up"):
        table.pointer(Pointer(kind, *table.view.layout(table.state).middle(cell)))


def at_rest(table):
    table.animation = None
    return picture(table.scene(), 1).convert("RGB")


def colours(table):
    """In the middle of each cell."""
    image, layout = at_rest(table), table.view.layout(table.state)
    return [image.getpixel(layout.middle(cell)) for cell in range(len(table.state.cells))]


def test_a_click_slides_a_tile_or_a_whole_line():
    table = table_for("123/405/786")
    click(table, 3)
    assert table.state == tiles.parse("123/045/786") and table.message == "Tile 4 slid right."
    click(table, 5)
    assert table.state == tiles.parse("123/450/786") and table.history.count == 3
    click(table, 6)  # next by index, but round the edge
    assert "Tile 7 is not in the gap's row or column" in table.message
    click(table, 5)
    table.pointer(Pointer("down", 2, 2))
    assert table.history.count == 3


def test_an_arrow_says_which_way_a_tile_slides():
    table = table_for("123/405/786")
    for key in ("ArrowDown", "ArrowLeft", "q"):
        table.key(key)
    assert table.state == tiles.parse("130/425/786")
    table.key("ArrowLeft")
    assert "No tile can slide left" in table.message and table.history.count == 2


def test_the_gap_is_dark_until_the_last_tile_appears():
    table = table_for("12/03", picture=quarters())
    assert colours(table) == [*CORNERS[:2], DARK, CORNERS[2]]
    click(table, 3)
    assert colours(table) == CORNERS
    assert "whole again" in table.message and "best possible is 1" in table.message
    table.undo()
    assert colours(table)[2] == DARK


def test_pieces_follow_the_goal():
    table = Playthrough(tiles.parse("10/23", goal="01/23"), view.TilesView(quarters()))
    assert colours(table) == [CORNERS[1], DARK, *CORNERS[2:]]


def test_numbers_can_be_laid_over_the_picture():
    table = table_for("12/03", picture=quarters())
    without = at_rest(table)
    use(table, "Numbers", True)
    assert at_rest(table) != without
    use(table, "Numbers", False)
    assert at_rest(table) == without


@pytest.mark.parametrize("way", ["Picture", "Upload"])
def test_loading_shows_the_whole_picture_and_shuffle_cuts_it(web, way):
    table = table_for("12/30")
    use(table, way, *([f"{web.base}/photo.png"] if way == "Picture" else ["a", saved(quarters())]))
    assert colours(table) == CORNERS and "Press Shuffle" in table.message
    use(table, "Shuffle")
    assert colours(table) == [[DARK, *CORNERS][tile] for tile in table.state.cells]
    assert not table.state.is_goal()


def test_a_picture_loaded_before_the_first_move_keeps_the_board():
    table = table_for("12/03")
    use(table, "Upload", "a", saved(quarters()))
    assert table.state == tiles.parse("12/03") and colours(table)[2] == DARK


def test_one_move_from_the_goal_is_known_to_be_the_shortest():
    table = Playthrough(tiles.solved(5, 5).after(24), view.TilesView())
    table.hint()
    assert table.message.endswith("the goal is 1 move off.")


def test_a_second_give_up_still_says_that_the_solver_took_a_long_way():
    async def story():
        table = Playthrough(tiles.shuffled(5, 5, seed=1), view.TilesView())
        table.give_up()
        await until(lambda: isinstance(table.mode, Showing))
        while len(table.mode.to_come) > 1:
            table.step()
        table.leave()
        table.give_up()
        await until(lambda: isinstance(table.mode, Ended))
        assert "not the shortest" in table.message

    asyncio.run(story())


def test_a_failure_leaves_the_game_as_it_was(web, tmp_path):
    table = table_for("123/405/786")
    click(table, 3)
    before = at_rest(table)
    quarters().save(tmp_path / "photo.png")
    for control, words in [
        (("Picture", f"{web.base}/missing"), "404"),
        (("Picture", f"{web.base}/page"), "web page"),
        (("Picture", ""), "Expected a web address"),
        (("Picture", str(tmp_path / "photo.png")), "Expected a web address"),
        (("Upload", "notes.txt", b"Buy milk"), "not a picture"),
    ]:
        use(table, *control)
        assert words in table.error and "Error" not in table.error
        assert at_rest(table) == before and table.history.count == 1


def test_the_menus_choose_the_size_and_the_mix():
    table = table_for("12/03")
    for control in [("Rows", "4"), ("Columns", "10"), ("Mix", "5 moves"), ("Shuffle",)]:
        use(table, *control)
    assert (table.state.rows, table.state.cols) == (4, 10)
    assert len(tiles.solve(table.state).moves) == 5


@pytest.mark.parametrize("shape", [(900, 900), (1200, 675), (500, 1100), (1200, 150)])
@pytest.mark.parametrize("size", [(2, 2), (3, 5), (10, 2), (10, 10)])
def test_a_circle_stays_round_on_any_board(shape, size):
    photo, (x, y) = Image.new("RGB", shape), (side // 2 for side in shape)
    ImageDraw.Draw(photo).ellipse((x - 25, y - 25, x + 25, y + 25), "red")
    table = table_for(tiles.solved(*size), picture=photo)
    layout = table.view.layout(table.state)
    assert layout.width <= MAX_WIDTH and layout.height <= MAX_HEIGHT
    for scene in (table.scene(), table.view.finale(table.state)[-1].scene):
        red = np.array(picture(scene, 1))[:, :, 0] > 150
        assert abs(red.any(axis=0).sum() - red.any(axis=1).sum()) <= 2 and red.any()


def test_tiles_stay_large_enough_to_press():
    for shape in [(1200, 1), (1, 1200), (1, 1)]:
        assert min(Layout(10, 10, Image.new("RGB", shape)).tile) >= 20


@pytest.mark.parametrize("size", [(3, 3), (5, 4)])
def test_hints_lead_to_the_goal(size):
    table = table_for(tiles.shuffled(*size, seed=2))
    for _ in range(len(tiles.solve(table.state).moves)):
        table.hint()
        assert table.marks
        table.move(int(table.message.split()[2]))
    assert table.state.is_goal()


@pytest.mark.parametrize("ask", ["Hint", "Give up"])
def test_an_unsolvable_board_says_why(ask):
    table = table_for("213/456/780")
    use(table, ask)
    assert "no solution" in table.message and "parity" in table.message


def test_a_board_too_hard_to_wait_for_gets_some_solution(monkeypatch):
    monkeypatch.setattr(view, "MAX_EXACT_STATES", 10)
    table = table_for(tiles.shuffled(2, 5, seed=1))
    table.give_up()
    assert table.state.is_goal() and "not the shortest" in table.message
    assert "best possible" not in table.message
    assert "not the shortest" in table.message


def test_a_hint_claims_no_distance_that_it_does_not_know():
    table = table_for(tiles.shuffled(5, 5, seed=1))
    table.hint()
    assert "not the shortest" in table.message and " off" not in table.message


@pytest.mark.parametrize("control", [("Shuffle",), ("Rows", "4")])
def test_nothing_ends_a_game_without_asking(control):
    table = table_for("123/405/786")
    click(table, 3)
    use(table, *control)
    assert isinstance(table.mode, Asking) and table.history.count == 1


def test_a_picture_that_arrives_during_play_is_used_and_the_game_goes_on():
    async def story():
        table = table_for("20/13")
        use(table, "Upload", "a.png", saved(quarters()))
        click(table, 0)
        while not table.background.idle:
            await asyncio.sleep(0.01)
        assert table.history.count == 1 and colours(table)[1] == CORNERS[1]

    asyncio.run(story())


def test_a_trimmed_picture_ends_whole():
    wide = Image.new("RGB", (800, 200), "blue")
    wide.paste("red", (0, 0, 20, 200))
    table = table_for("12/03", picture=wide)
    click(table, 3)
    assert (255, 0, 0) in [colour for _, colour in at_rest(table).getcolors(1 << 24)]


def test_numbers_fit_the_narrowest_tiles():
    table = table_for(tiles.shuffled(10, 10, 1), picture=Image.new("RGB", (100, 900)), numbers=True)
    width = table.view.layout(table.state).tile[0]
    assert all(tile.shapes[2].x + tile.shapes[2].width <= width for tile in table.scene().shapes)
