"""The board, played through the table with no browser."""

import asyncio
import random

import pytest

from puzzlekit import spider
from puzzlekit.draw import Group, Picture, Text
from puzzlekit.draw.motion import glides
from puzzlekit.spider import cards, scene
from puzzlekit.spider.rules import Card, Column
from puzzlekit.table import Pointer, panel
from puzzlekit.table.modes import Asking, Ended
from puzzlekit.table.pictures import scene_of
from tests.spider.positions import (
    DEAD,
    DEALT_HOME,
    FINISHING,
    MIXED,
    SHUTTLE,
    control,
    point,
    table_for,
    with_hidden_cards_shuffled,
)

STOCK = 40, 380


def click(table, x, y):
    table.pointer(Pointer("down", x, y))
    table.pointer(Pointer("up", x, y))


def drag(table, start, end, last="up"):
    table.pointer(Pointer("down", *start))
    for kind in ("drag", last):
        table.pointer(Pointer(kind, *end, end[0] - start[0], end[1] - start[1], True))


def moves(table):
    return [str(move) for move in table.history.moves]


def pictures(picture):
    """Each card on show, and where it is."""
    found = []
    for shape in picture.shapes:
        if isinstance(shape, Group):
            found.append((id(shape.shapes[0].image), shape.x + shape.shapes[0].x, shape.y))
        elif isinstance(shape, Picture):
            found.append((id(shape.image), shape.x, shape.y))
    return sorted(found)


@pytest.mark.parametrize(("target", "move"), [(2, "1 2 2"), (3, "1 3 3"), (9, "1 9 3")])
def test_two_clicks_move_as_much_of_the_run_as_fits(target, move):
    table = table_for(MIXED)
    click(table, *point(MIXED, 1))
    click(table, point(MIXED, target)[0], 400)
    assert moves(table) == [move]


def test_clicking_the_same_column_lets_go():
    table = table_for(MIXED)
    plain = table.scene().shapes
    click(table, *point(MIXED, 1))
    assert len(table.scene().shapes) == len(plain) + 1
    click(table, *point(MIXED, 1))
    assert len(table.scene().shapes) == len(plain)
    click(table, *point(MIXED, 3))
    assert not moves(table)


@pytest.mark.parametrize(("size", "target", "move"), [(2, 9, "1 9 2"), (3, 2, "1 2 2")])
def test_a_drag_takes_the_cards_from_the_one_grasped(size, target, move):
    table = table_for(MIXED)
    drag(table, point(MIXED, 1, size), point(MIXED, target))
    assert moves(table) == [move]


@pytest.mark.parametrize(
    ("size", "end", "last", "words"),
    [
        (4, point(MIXED, 9), "up", "run in one suit"),
        (1, point(MIXED, 3), "up", "next rank up"),
        (1, STOCK, "up", "Let go"),
        (1, point(MIXED, 9), "cancel", "Click a card"),
    ],
)
def test_a_drag_that_fails_puts_the_cards_back(size, end, last, words):
    table = table_for(MIXED)
    drag(table, point(MIXED, 1, size), end, last)
    assert not moves(table) and words in table.message
    assert pictures(table.scene()) == pictures(scene_of(MIXED))


@pytest.mark.parametrize(
    ("keys", "move"),
    [
        (["1", "0"], "1 10 3"),
        ([" ", "ArrowRight", "Enter"], "1 2 2"),
        (["1", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "ArrowLeft", " "], "1 10 2"),
    ],
)
def test_keys(keys, move):
    table = table_for(MIXED)
    for key in keys:
        table.key(key)
    assert moves(table) == [move]


def test_the_stock_deals_unless_a_column_is_empty():
    table = table_for(DEALT_HOME)
    table.move("3 2 1")
    table.key("d")
    assert "No deal while a column is empty" in table.message
    table.undo()
    click(table, *STOCK)
    assert moves(table) == ["deal"]
    assert table.message == "Dealt a row. A run of spades leaves. The queen of hearts turns up."


def test_undo_and_redo_are_exact_over_a_whole_game():
    result = spider.solve(spider.deal(2, 1))
    table = table_for(result.path[0])
    for move in result.moves:
        table.move(move)
    for game in result.path[-2::-1]:
        table.undo()
        assert (str(table.state), table.state.finished) == (str(game), game.finished)
    for game in result.path[1:]:
        table.redo()
        assert (str(table.state), table.state.finished) == (str(game), game.finished)
    assert "You won" in table.message


@pytest.mark.parametrize(("game", "move"), [(FINISHING, "2 1 1"), (DEALT_HOME, "deal")])
def test_a_film_shows_travel_collection_and_turning_and_ends_on_the_position(game, move):
    table = table_for(game)
    table.move(move)
    frames = table.animation.frames
    groups = [s for f in frames if f.seconds for s in f.scene.shapes if isinstance(s, Group)]
    x, y = scene.finished_corner(len(game.finished))
    assert sum((g.x - cards.WIDTH / 2, g.y) == (x, y) for g in groups) == 13
    assert any(group.scale_x < 0.1 for group in groups)
    assert pictures(frames[-1].scene) == pictures(scene_of(table.state))


def test_the_win_is_announced_after_the_last_card_lands():
    async def play():
        table = table_for(FINISHING.after("2 1 1").after("1 3 1"))
        announced = []
        table.on_sound = lambda name: name == "win" and announced.append(table.animation.first)
        table.move("2 3 1")
        landing = table.animation
        while not isinstance(table.mode, Ended):
            assert "won" not in table.message
            await asyncio.sleep(0.01)
        assert landing.remaining == 0 and len(announced) == 1 and "You won" in table.message

    asyncio.run(play())


def test_no_way_on_is_announced():
    table = table_for(SHUTTLE)
    table.move("9 10 1")
    assert "no way on" in table.message
    table = table_for(spider.parse(str(DEAD).replace("| AH\n| 3S", "3S | AH\n|")))
    table.move("2 3 1")
    assert isinstance(table.mode, Ended) and "no way on" in table.message
    assert "No way on" in [s.text for s in table.scene().shapes if isinstance(s, Text)]


@pytest.mark.parametrize("length", [1, 13, 14, 20, 40, 99])
@pytest.mark.parametrize("step", [1, 2])
def test_long_columns_stay_on_the_table(length, step):
    column = Column(
        (Card(1, "S"),) * 5, tuple(Card(13 - step * n % 13, "S") for n in range(length))
    )
    tops = scene.heights(column)
    assert len(set(tops)) == length + 5 and tops == sorted(tops)
    assert tops[-1] + cards.HEIGHT <= scene.HEIGHT


def test_the_picture_gives_no_hidden_card_away():
    game = spider.deal(seed=1)
    twin = with_hidden_cards_shuffled(game, random.Random(0))
    assert pictures(scene_of(game)) == pictures(scene_of(twin))
    assert scene_of(game, small=True) == scene_of(twin, small=True)


def test_a_thumbnail_has_a_block_for_each_run():
    labels = [shape.text for shape in scene_of(MIXED, small=True).shapes if isinstance(shape, Text)]
    assert labels == ["1", "9", "7-5", "7", "8", "K-9", "4-A", "K-T", "6-A", "Deals left: 0"]


def test_following_the_hints_is_the_policy_that_plays_whole_games():
    start = spider.deal(2, 2)
    table = table_for(start)
    for game in spider.autoplay(start):
        table.hint()
        assert table.marks
        table.move(table.view.advice[table.state])
        assert table.state == game


def test_give_up_shows_a_win_and_owns_up_to_peeking():
    table = table_for(MIXED)
    table.give_up()
    assert table.state.is_goal() and "sees all the cards" in table.message
    assert "You won" not in table.message


@pytest.mark.parametrize("typed", ["1234", " １２３４ ", "#1234", "1,234", "Deal 1234"])
def test_a_number_can_be_typed_in(typed):
    table = table_for(spider.deal(2, 1))
    control(table, "Deal").action(typed)
    assert table.state.seed == 1
    table.answer(True)
    assert table.state == spider.deal(2, 1234) and "Deal 1234" in panel.status(table)


@pytest.mark.parametrize("typed", ["", "-1", "1.5", "1,2", "<b>", "9" * 5000, " " * 99 + "12x"])
def test_other_text_is_refused(typed):
    table = table_for(MIXED)
    control(table, "Deal").action(typed)
    assert not isinstance(table.mode, Asking) and "whole number" in table.message


def test_mashing_everything_breaks_nothing():
    chance, table = random.Random(0), table_for(spider.deal(1, 3))

    def spot():
        return chance.uniform(-5, 935), chance.uniform(0, 200)

    actions = [
        lambda: click(table, *spot()),
        lambda: drag(table, spot(), spot(), chance.choice(["up", "drag", "cancel"])),
        lambda: table.pointer(Pointer(chance.choice(["down", "drag", "up"]), *spot())),
        lambda: table.key(chance.choice([*"1234567890 d", "ArrowUp", "ArrowDown", "ArrowLeft"])),
        lambda: chance.choice([table.undo, table.redo])(),
        lambda: table.move(chance.choice(table.state.moves() or ["deal"])),
    ]
    for _ in range(1500):
        chance.choice(actions)()
        assert table.view.scene(table.state).shapes and not table.error
    assert table.history.count > 20


def test_clicking_what_a_hint_outlines_makes_the_hints_move():
    start = spider.deal(1, 0)
    parts = 0
    for game in [start, *spider.autoplay(start)][:-1]:
        move = next(iter(spider.plan(game)), "deal")
        if move != "deal" and move.size < len(game.columns[move.source].run):
            table, parts = table_for(game), parts + 1
            table.hint()
            click(table, *point(game, move.source + 1, move.size))
            click(table, scene.column_x(move.target) + 9, 400)
            assert table.history.moves == [move]
    assert parts


def test_a_click_on_a_covered_card_holds_from_that_card():
    table = table_for(MIXED)
    click(table, *point(MIXED, 1, 2))
    click(table, *point(MIXED, 9))
    assert moves(table) == ["1 9 2"]


def test_a_deal_is_one_movement():
    table = table_for(spider.deal(4, 1))
    table.move("deal")
    (glide,) = glides(table.animation.first, table.animation.frames)
    assert len(glide.paths) == 10


def test_what_is_read_out_gives_no_hidden_card_away():
    game = spider.deal(seed=1)
    view, twin = table_for(game).view, with_hidden_cards_shuffled(game, random.Random(0))
    assert view.read_out(game) == view.read_out(twin) != view.read_out(game.after("deal"))
