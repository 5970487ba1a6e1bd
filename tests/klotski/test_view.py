import pytest

from puzzlekit import klotski
from puzzlekit.draw import Line
from puzzlekit.klotski.scene import Layout
from puzzlekit.klotski.view import KlotskiView
from puzzlekit.table import Pointer
from puzzlekit.table.playthrough import Playthrough


def table_for(board):
    return Playthrough(board, KlotskiView())


def drag(table, cell, to):
    layout = Layout(table.state)
    (x, y), (to_x, to_y) = (layout.point(row + 0.5, col + 0.5) for row, col in (cell, to))
    table.pointer(Pointer("down", x, y))
    table.pointer(Pointer("up", to_x, to_y, to_x - x, to_y - y, cell != to))


def tap(table, cell):
    drag(table, cell, cell)


def place_of(scene, letter):
    return next((s.x, s.y) for s in scene.shapes if getattr(s, "id", None) == letter)


@pytest.mark.parametrize(("metric", "count"), [("step", 2), ("line", 2), ("piece", 1)])
def test_a_drag_round_a_corner_counts_by_the_metric(metric, count):
    table = table_for(klotski.classic(metric))
    drag(table, (3, 1), (4, 2))
    assert str(table.state).endswith("J.OK\nP.NQ") and table.history.count == count


def test_a_drag_stops_where_the_piece_is_blocked():
    table = table_for(klotski.classic())
    drag(table, (4, 0), (4, 9))
    assert str(table.state).endswith("..PQ") and table.history.count == 1
    drag(table, (0, 1), (3, 1))
    assert "boxed in" in table.message and table.history.count == 1


def test_a_tap_moves_when_there_is_no_choice_and_asks_when_there_is():
    table = table_for(klotski.classic())
    tap(table, (4, 0))
    assert table.history.count == 0
    tap(table, (4, 2))
    tap(table, (2, 0))
    assert str(table.state).endswith(".BBK\nJNOK\nJ.PQ")


def test_the_keys_carry_a_piece_as_one_move():
    table = table_for(klotski.classic())
    for key in [
        "ArrowDown",
        "ArrowDown",
        "ArrowDown",
        " ",
        "ArrowRight",
        "ArrowRight",
        "ArrowRight",
    ]:
        table.key(key)
    assert "cannot go that way" in table.message
    table.key("Enter")
    assert list(map(str, table.history.moves)) == ["a5-c5"]


def test_a_piece_glides_cell_by_cell_round_a_corner():
    board = klotski.classic("piece")
    frames = KlotskiView().animate(board, "b4-c5", board.after("b4-c5"))
    layout = Layout(board)
    assert [place_of(f.scene, "N") for f in frames] == [layout.point(4, 1), layout.point(4, 2)]


def test_the_daughter_leaves_the_picture_but_not_the_state():
    table = table_for(klotski.layouts["First steps"])
    table.give_up()
    table.animation = None
    assert table.state.is_goal() and place_of(table.scene(), "A")[1] > table.scene().height


def test_the_menus_change_layout_and_metric():
    table = table_for(klotski.classic())
    table.view.controls(table.state)[0][1].action("each cell")
    layout, _ = table.view.controls(table.state)[0]
    assert (layout.value, table.state) == ("Classic", klotski.classic("step"))
    layout.action("Watertight")
    assert table.state == klotski.parse(str(klotski.layouts["Watertight"]), metric="step")


def test_two_drags_of_one_piece_are_one_move_where_any_path_is():
    table = table_for(klotski.classic("piece"))
    drag(table, (3, 1), (4, 1))
    drag(table, (4, 1), (4, 2))
    assert list(map(str, table.history.moves)) == ["b4-c5"]
    drag(table, (4, 2), (3, 1))
    assert table.history.count == 0
    drag(table, (4, 0), (4, 1))
    drag(table, (4, 3), (4, 2))
    assert table.history.count == 2


def test_names_are_drawn_over_the_goals_outline():
    shapes = table_for(klotski.parse("AA../AA../B...", goal=".AA./.AA./....")).scene().shapes
    last_line = max(n for n, shape in enumerate(shapes) if isinstance(shape, Line))
    on_top = [s.text for group in shapes[last_line + 1 :] for s in group.shapes[1:]]
    assert "daughter" in on_top and "cook" in on_top


@pytest.mark.parametrize(("menu", "choice"), [(0, "Watertight"), (1, "each cell")])
def test_the_menus_ask_before_they_end_a_game(menu, choice):
    table = table_for(klotski.classic())
    table.move("a5-b5")
    table.view.controls(table.state)[0][menu].action(choice)
    assert table.history.count == 1 and choice in table.mode.text
