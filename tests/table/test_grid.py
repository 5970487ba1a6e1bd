"""The ready view of a grid, and the names of a plain value's moves."""

from dataclasses import dataclass
from functools import partial

import pytest

from puzzlekit import State, klotski, othello, play, replay, search, tiles, watch
from puzzlekit.draw import Group, Text
from puzzlekit.table import GridView, Pointer, TextView, panel
from puzzlekit.table.cells import change_in_words, labels_of, pieces_of
from puzzlekit.table.grid import MARGIN
from puzzlekit.table.pictures import scene_of, view_of
from tests.table.games import ConnectFour, Hexapawn, Nim, TicTacToe, presses

JAM = ("AA..", "XX.B", "...B", "....")
SIDE = 64


def slides(rows):
    grid = {(r, c): letter for r, row in enumerate(rows) for c, letter in enumerate(row)}
    for car in sorted(set(grid.values()) - {"."}):
        cells = [cell for cell in grid if grid[cell] == car]
        for down, right in [(0, -1), (0, 1)] if cells[0][0] == cells[1][0] else [(-1, 0), (1, 0)]:
            moved = [(r + down, c + right) for r, c in cells]
            if all(grid.get(cell) in (".", car) for cell in moved):
                new = grid | dict.fromkeys(cells, ".") | dict.fromkeys(moved, car)
                yield tuple("".join(new[r, c] for c in range(4)) for r in range(4))


def is_out(rows):
    return rows[1].endswith("XX")


def names(game):
    return [button.label for button in panel.controls(game._table)[2]]


def drag(table, cell, down=0, right=0):
    x, y = (MARGIN + (line + 0.5) * SIDE for line in reversed(cell))
    dx, dy = right * SIDE, down * SIDE
    table.pointer(Pointer("down", x, y))
    table.pointer(Pointer("up", x + dx, y + dy, dx, dy, bool(down or right)))


def test_rush_hour_is_dragged_tapped_and_solved():
    game = play(JAM, slides, is_out)
    table = game._table
    assert names(game) == ["A right", "B up", "B down", "X right"]
    assert {s.id for s in table.scene().shapes if isinstance(s, Group)} == {"A", "B", "X"}
    drag(table, (0, 0), down=1, right=9)
    assert game.state[0] == "..AA" and len(game.history) == 3
    drag(table, (1, 3))
    assert game.state[1:] == ("XX..", "...B", "...B")
    drag(table, (3, 0))
    assert "no move at a4" in table.message
    table.key("ArrowRight")
    table.give_up()
    assert is_out(game.state) and "The best possible is 3." in table.message


def test_replay_and_watch_draw_the_pieces():
    shown = replay(search.run(search.bfs, JAM, slides, is_out))
    scene, (status, message, _) = shown._snapshot(1)
    assert (status, message, shown.step) == ("Move 1 of 3", "B down", 0)
    assert {s.id for s in scene.shapes if isinstance(s, Group)} == {"A", "B", "X"}

    def labels(shapes):
        inner = [label for s in shapes if isinstance(s, Group) for label in labels(s.shapes)]
        return inner + [s.text for s in shapes if isinstance(s, Text)]

    assert {"A", "B", "X"} <= set(
        labels(watch(search.bfs, JAM, slides, is_out)._snapshot(1)[0].shapes)
    )


@pytest.mark.parametrize(
    "value", [JAM, "ab\ncd", "a b\nc d", ((1, 2, 3), (4, 0, 5)), "#####\n#@ .#\n#####"]
)
def test_grids_are_recognised(value):
    assert isinstance(view_of(value), GridView)


@pytest.mark.parametrize(
    "value",
    [
        7,
        "cat",
        (1, 2, 3),
        ((0, 0), (0, 1)),
        ["ab", "cd"],
        "A|1\nB|2",
        ("AAA", "B"),
        (),
        "a cat\na dog",
    ],
)
def test_other_values_stay_text(value):
    assert isinstance(view_of(value), TextView)


def test_only_letters_that_touch_are_joined():
    grid = labels_of(("AA.A", "11#A"))
    assert sorted(len(piece.cells) for piece in pieces_of(grid, "A").values()) == [1, 1, 2, 2]
    assert len(pieces_of(grid, "")) == 6


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        ("AA..", "..AA", "A right 2"),
        ("K..\n...", "...\n..K", "K down right 2"),
        ("1 2\n0 3", "1 2\n3 0", "3 left"),
        ("...\n...", "...\n.X.", "X at b2"),
        ("#@$ #", "# @$#", "@ right, $ right"),
        ("o.o.", "o..o", "o at c1 right"),
        ("*.\n..", ".*\n**", "Change a1 b1 a2 b2"),
    ],
)
def test_moves_are_named_by_what_changed(before, after, name):
    assert change_in_words(labels_of(before), labels_of(after), "A") == name


def test_no_button_carries_a_whole_board():
    def board(cells):
        return tiles.parse([cells[:3], cells[3:6], cells[6:]])

    def neighbours(cells):
        return [child.cells for child in search.children(board(cells))]

    cells = (1, 2, 3, 4, 5, 6, 7, 0, 8)
    assert names(play(cells, neighbours, show=board, numbers=False)) == ["5", "7", "8"]
    assert names(play(cells, neighbours)) == ["Move 1", "Move 2", "Move 3"]
    assert names(play(klotski.classic(), search.children))[0] == str(klotski.classic().moves()[0])


class Walker(State):
    def __init__(self, place=0):
        self.place = place

    def moves(self):
        return ["on"]

    def after(self, move):
        return Walker(self.place + 1)

    def is_goal(self):
        return self.place == 2


def test_a_state_without_equality_is_told_so_and_can_still_be_played():
    table = play(Walker())._table
    assert "Walker has no equality" in table.error and "@dataclass(frozen=True)" in table.error
    table.move("on")
    table.hint()
    assert "has no equality" in table.error and table.state.place == 1


def test_a_state_can_ask_for_the_grid():
    @dataclass(frozen=True)
    class Drawn(Walker):
        place: int = 0
        view = GridView

        def __str__(self):
            return "A|B\nA"

    assert "Row 2: A, empty, empty." in play(Drawn())._read_out()


def click(table, row, col):
    side = min(SIDE, 380 // len(table.view._labels(table.state)))
    for kind in ("down", "up"):
        table.pointer(Pointer(kind, MARGIN + (col + 0.5) * side, MARGIN + (row + 0.5) * side))


def pieces(scene):
    return sum(isinstance(shape, Group) for shape in scene.shapes)


def test_tic_tac_toe_is_clicked_and_its_marks_stay_apart():
    table = play(TicTacToe(), second="person")._table
    for cell in [(0, 0), (1, 0), (0, 1), (1, 1), (0, 1)]:
        click(table, *cell)
    assert table.message == "There is no move at b1." and pieces(table.scene()) == 4
    for key in [" ", "ArrowRight", "ArrowRight", "ArrowRight", " "]:
        table.key(key)
    assert table.state.cells == "XXXOO...." and pieces(table.scene()) == 5
    assert pieces(scene_of(table.state)) == pieces(scene_of(("XXX", "OO.", "..."))) == 5


@pytest.mark.parametrize(
    ("row", "between"),
    [
        ("{}{}{}", "\n"),
        ("{} {} {}", "\n"),
        ("{}|{}|{}", "\n-+-+-\n"),
        (" {} | {} | {} ", "\n-----------\n"),
        ("| {} | {} | {} |", "\n"),
    ],
)
@pytest.mark.parametrize("empty", " .-")
def test_tic_tac_toe_is_clicked_however_it_is_printed(row, between, empty):
    class Printed(TicTacToe):
        def __str__(self):
            marks = self.cells.replace(".", empty)
            return between.join(row.format(*marks[at : at + 3]) for at in (0, 3, 6))

    table = play(Printed(), second="person")._table
    for move in [0, 2, 3, 5, 8, 6, 4]:
        click(table, *divmod(move, 3))
    assert (table.state.cells, table.message) == ("X.OXXOO.X", "X wins.")


def test_moves_in_different_columns_do_not_fall():
    class Reversi(State):
        def __init__(self, position):
            self.position = position

        def moves(self):
            return self.position.moves()

        def after(self, move):
            return Reversi(self.position.after(move))

        def is_goal(self):
            return self.position.is_goal()

        def __str__(self):
            return str(self.position)

    table = play(Reversi(othello.new(4)))._table
    click(table, 3, 1)
    assert table.history.moves == []
    click(table, 0, 1)
    assert table.history.moves == ["b1"]


def test_a_click_takes_a_stone_and_those_after_it():
    class Rows(Nim):
        def after(self, move):
            return Rows(super().after(move).heaps)

        def __str__(self):
            return "\n".join(("O" * heap).ljust(5, ".") for heap in self.heaps)

    table = play(Rows((3, 4, 5)), second="person")._table
    click(table, 2, 1)
    click(table, 1, 3)
    assert table.state.heaps == (3, 3, 1)


def test_a_peg_is_chosen_before_it_jumps():
    def jumps(rows):
        for at in range(2):
            if "oo." in rows[at]:
                yield (*rows[:at], rows[at].replace("oo.", "..o", 1), *rows[at + 1 :])

    game = play(("oo.o", "oo.."), jumps)
    for cell in [(0, 1), (1, 0), (1, 1), (1, 0)]:
        click(game._table, *cell)
    assert len(game.history) == 1
    click(game._table, 1, 2)
    assert game.state == ("oo.o", "..o.")


def test_a_taken_cell_does_not_play_the_last_one_in_its_column():
    table = play(TicTacToe("XO.OX.X.O", "X"), second="person")._table
    click(table, 0, 1)
    assert table.history.count == 0


def test_connect_four_is_clicked_anywhere_in_a_column():
    table = play(ConnectFour(), second="person")._table
    for cell in [(0, 3), (5, 3), (2, 6)]:
        click(table, *cell)
    assert table.history.moves == [3, 3, 6] and pieces(table.scene()) == 3
    assert table.view.read_out(table.state).endswith("empty, X. O to move")


@pytest.mark.parametrize(("off", "on"), [(".", "O"), ("o", "X"), (0, 1), (False, True), (".", "#")])
@pytest.mark.parametrize("shape", [(3, 3), (5, 5), (2, 3)])
def test_a_light_is_switched_by_clicking_it(off, on, shape):
    neighbours, (rows, cols) = partial(presses, off=off, on=on), shape
    game = play(((on, on, *[off] * (cols - 2)),) * rows, neighbours)
    assert names(game)[:4] == ["a1", "b1", "c1", "d1" if cols > 3 else "a2"]
    for index in range(rows * cols):
        expected = list(neighbours(game.state))[index]
        click(game._table, *divmod(index, cols))
        assert game.state == expected
    assert not game._table.view.solid


def test_a_second_click_or_a_drag_chooses_between_moves():
    table = play(Hexapawn(), second="person")._table
    drag(table, (2, 1), down=-2)
    click(table, 0, 0)
    assert table.history.moves == [(7, 4)] and "You chose a1" in table.message
    click(table, 1, 1)
    assert table.history.moves == [(7, 4), (0, 4)] and pieces(table.scene()) == 5


def test_the_moves_of_a_set_are_named_by_what_they_add_and_remove():
    game = play(frozenset({1, 2}), lambda held: [held | {3}, held - {1} | {4}])
    assert names(game) == ["add 3", "add 4; remove 1"]
    banks = play((frozenset("FWG"), frozenset()), lambda s: [(s[0] - {"F"}, s[1] | {"F"})])
    assert names(banks) == ["{G, W}, {F}"]
