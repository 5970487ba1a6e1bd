"""The board, driven through a table with no browser."""

import asyncio
import threading

import pytest

from puzzlekit import othello
from puzzlekit.draw import Disc, Group, Text
from puzzlekit.draw.motion import scene_at
from puzzlekit.draw.palette import INK, WHITE
from puzzlekit.othello.analysis import black_lead, move_values
from puzzlekit.othello.bits import SQUARES
from puzzlekit.othello.scene import centre
from puzzlekit.othello.view import OthelloView
from puzzlekit.search import Budget
from puzzlekit.table import Pointer, panel
from puzzlekit.table.playthrough import Playthrough

BEFORE_A_PASS = "d3 c3 b3 b2 f5 a3 a1"  # after c1, Black has no move
WIPE_OUT = "e6f4e3f6g5d6e7f5c5"


def table_for(position=None, **options):
    return Playthrough(position or othello.new(), OthelloView(**options))


def tap(table, name):
    x, y = centre(SQUARES[name], table.state.size)
    table.pointer(Pointer("down", x, y))
    table.pointer(Pointer("up", x, y))


def control(table, label):
    return next(c for row in panel.controls(table) for c in row if c.label == label)


def words(scene):
    return [shape.text for shape in scene.shapes if isinstance(shape, Text)]


def test_the_computer_answers_and_undo_goes_back_to_your_own_turn():
    table = table_for()
    tap(table, "f5")
    assert table.history.count == 2 and table.message.startswith("White played")
    assert panel.status(table).startswith("Black 3, White 3\nBlack to move")
    table.undo()
    assert table.state == othello.new()
    table.redo()
    assert table.history.count == 2


def test_the_person_gets_the_side_to_move_unless_told_otherwise():
    assert table_for(othello.parse("f5")).history.count == 0
    assert table_for(black="greedy").history.moves == ["d3"]


def test_two_computers_play_to_the_end():
    table = table_for(othello.new(4), black="strong", white="strong")
    assert table.state.score() == (3, 13)
    assert table.message.startswith("Neither side can move. White wins, 13 to 3")


def test_a_learners_function_joins_the_menu_and_can_change_sides():
    def greedy(position):
        return position.moves()[-1].upper()

    table = table_for(white=greedy)
    assert control(table, "White").value == "greedy'"
    control(table, "White").action("person")
    control(table, "Black").action("greedy'")
    assert table.history.moves == ["e6"]


@pytest.mark.parametrize(
    ("player", "message"),
    [(lambda p: "a1", "chose an illegal move"), (lambda p: 1 / 0, "ZeroDivisionError")],
)
def test_a_faulty_player_is_reported_and_loses_nothing(player, message):
    table = table_for(white=player)
    tap(table, "f5")
    assert message in table.error and table.history.moves == ["f5"]
    control(table, "White").action("greedy")
    assert (table.error, table.history.count) == ("", 2)


def test_the_board_answers_while_the_computer_thinks():
    asked, release = threading.Event(), threading.Event()

    def slow(position):
        asked.set()
        release.wait(60)
        return position.moves()[0]

    async def session():
        table = table_for(white=slow)
        tap(table, "f5")
        while not asked.is_set():
            await asyncio.sleep(0.01)
        tap(table, "d6")
        assert table.message == "It is White's turn, and slow is playing White."
        table.undo()
        release.set()
        await asyncio.sleep(0.1)
        assert table.state == othello.new()

    asyncio.run(session())


def test_a_pass_is_made_announced_and_undone_with_its_move():
    start = othello.parse(BEFORE_A_PASS)
    table = table_for(start, black="person")
    tap(table, "c1")
    assert table.history.moves == ["c1", "pass"]
    assert table.message == "Black has no move and passes, so White goes again."
    assert "Black must pass" in words(table.view.animate(*table.history.done[-1][:3])[1].scene)
    table.undo()
    assert table.state == start


def test_the_news_of_your_pass_outlasts_the_computers_reply():
    def mine(position):
        return "c1" if "c1" in position.moves() else position.moves()[0]

    table = table_for(othello.parse(BEFORE_A_PASS), white=mine)
    assert table.message.startswith("Black had to pass. White played e3")


def test_refusals_and_slips_change_nothing():
    table = table_for()
    tap(table, "a1")
    assert "must flip at least one disc" in table.message
    table.pointer(Pointer("up", *centre(SQUARES["f5"], 8), dx=90, dragged=True))
    table.pointer(Pointer("up", 500, 200))
    assert table.history.count == 0


def test_keys():
    table = table_for(black="person")
    for key in ["ArrowUp"] * 9 + ["ArrowDown"] * 3 + ["ArrowLeft", "q"]:
        table.key(key)
    assert table.message.startswith("c4 would flip 1 disc")
    table.key(" ")
    assert table.history.moves == ["c4"]


def test_legal_squares_are_marked():
    dots = {(s.x, s.y) for s in table_for().scene().shapes if isinstance(s, Disc) and s.radius < 8}
    assert dots == {centre(SQUARES[name], 8) for name in ("d3", "c4", "f5", "e6")}


def test_a_disc_narrows_in_its_old_colour_and_widens_in_its_new():
    view, start = OthelloView(), othello.new()
    frames = view.animate(start, "f5", start.after("f5"))

    def e5(seconds):
        shapes = scene_at(view.scene(start), frames, seconds).shapes
        group = next(s for s in shapes if isinstance(s, Group) and s.id == SQUARES["e5"])
        return group.shapes[0].fill, round(group.scale_x, 1)

    assert [e5(0), e5(0.07), e5(0.21), e5(9)] == [(WHITE, 1), (WHITE, 0.5), (INK, 0.5), (INK, 1)]


def test_a_hint_values_every_move_and_says_whether_it_is_exact():
    table = table_for(othello.new(4))
    table.hint()
    assert table.message.startswith("Exact") and words(table.scene()).count("-10") == 4
    table = table_for()
    table.hint()
    assert table.message.startswith("Not exact")
    assert sum(word.endswith("?") for word in words(table.scene())) == 4


def test_rays_give_all_eight_reasons_and_a_second_tap_plays():
    table = table_for(othello.parse("-X-X--/-OO---/--OOOO/X-O---/------/------/X"), black="person")
    control(table, "Rays").action(True)
    tap(table, "b3")
    assert words(table.scene())[12:21] == [
        "Black at b3",
        *("empty is next", "flips 1", "flips 1", "empty is next"),
        *("runs off the edge", "own disc is next", "empty is next", "ends on empty"),
    ]
    assert table.history.count == 0
    tap(table, "b3")
    assert table.history.moves[0] == "b3"


def test_a_pasted_game_can_be_scrubbed_with_its_chart():
    table = table_for()
    control(table, "Game").action(WIPE_OUT)
    assert (control(table, "Move").high, table.history.count) == (9, 0)
    control(table, "Move").action(9)
    assert "Black +64, exact" in words(table.scene())
    control(table, "Move").action(3)
    assert table.state == othello.parse(WIPE_OUT[:6])
    assert any(word.endswith("a guess") for word in words(table.scene()))
    tap(table, "d6")
    assert "drops 6 later moves" in panel.message(table) and control(table, "Move").high == 9
    table.answer(True)
    assert table.history.moves[:4] == ["e6", "f4", "e3", "d6"] and not table.view.leads


def test_review_takes_an_option_a_board_or_the_game_in_play():
    assert control(table_for(transcript=BEFORE_A_PASS + " c1 e3"), "Move").high == 9
    table = table_for()
    tap(table, "f5")
    control(table, "Game").action("f5 f5")
    assert "Move 2 (f5) is illegal" in table.message and table.history.count == 2
    control(table, "Game").action("")
    assert control(table, "Move").high == 2
    control(table, "Game").action(str(othello.new(6)).replace("\n", " "))
    table.answer(True)
    assert table.state == othello.new(6)
    control(table, "Board").action("4 x 4")
    assert table.state == othello.new(4)


def test_a_review_loses_nothing_and_changes_no_player():
    table = table_for(white="greedy")
    control(table, "Game").action(BEFORE_A_PASS + " c1 e3")
    control(table, "Move").action(7)
    tap(table, "c1")  # the move that was played
    assert table.state.moves() == ["pass"] and not panel.controls(table)[1]
    table.redo()
    tap(table, next(move for move in table.state.moves() if move != "e3"))
    table.answer(False)
    assert control(table, "Game").value == BEFORE_A_PASS + " c1 e3"
    assert control(table, "White").value == "greedy"
    control(table, "End review").action()
    assert table.history.count == 10 and not table.view.leads
    tap(table, table.state.moves()[0])
    assert table.message.startswith("White played")


def test_the_chart_is_exact_wherever_hint_is():
    game = [othello.new(6)]
    while not game[-1].is_over():
        game.append(game[-1].after(othello.players["greedy"](game[-1])))
    for position in (p for p in game if p.empty.bit_count() in (12, 15)):
        values, exact = move_values(position, Budget())
        lead, chart_is_exact = black_lead(position, Budget())
        assert exact == chart_is_exact == (position.empty.bit_count() == 12)
        assert not exact or abs(lead) == abs(max(values.values()))


def test_there_is_no_hint_for_the_computer():
    table = table_for(white=lambda position: 1 / 0)
    tap(table, "f5")
    assert not control(table, "Hint").enabled


def test_a_review_of_your_own_game_keeps_its_clock_and_asks_nothing():
    table = table_for()
    tap(table, "f5")
    clock = table.clock
    control(table, "Game").action("f5")  # as the box stood before the computer's reply
    assert control(table, "Move").high == 2 and table.clock is clock
    assert {"person", "squares"} <= set(words(table.scene()))


def test_a_pasted_game_names_no_players_and_numbers_no_passes():
    table = table_for(transcript=BEFORE_A_PASS + " c1 e3")
    control(table, "Move").action(8)
    assert table.message == "The position after 8 moves." and "e3" in table.state.moves()
    assert "person" not in words(table.scene())
