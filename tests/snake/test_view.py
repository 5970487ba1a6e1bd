import asyncio
import math
from types import SimpleNamespace

import pytest
from IPython.core.events import EventManager, available_events

from puzzlekit import play, replay, snake
from puzzlekit.draw import Line, Squares
from puzzlekit.draw.palette import ORANGE
from puzzlekit.snake.scene import SHADES, Layout
from puzzlekit.snake.view import SnakeView
from puzzlekit.table import Pointer, panel
from puzzlekit.table.modes import Ended
from puzzlekit.table.playthrough import Playthrough


def start(**options):
    return snake.new(8, 8, seed=1, body=[(4, 3), (4, 2), (4, 1)], foods=[(0, 7)], **options)


def control(table, label):
    (found,) = [c for row in panel.controls(table) for c in row if c.label == label]
    return found


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.001)


def played(act, game=None):
    """The table once the game is over, where `act` all happened within the first tick."""

    async def session():
        table = Playthrough(game or start(), SnakeView(speed="fastest"))
        act(table)
        await until(lambda: isinstance(table.mode, Ended))
        return table

    return asyncio.run(session())


@pytest.mark.parametrize(
    ("keys", "moves"),
    [
        (["ArrowRight"], "RRRRR"),
        (["ArrowUp", "ArrowLeft"], "ULLLL"),
        (["s", "a"], "DLLLL"),
        (["w", "s"], "UUUUU"),
        (["a", " "], "RRRRR"),
        (["w", "w", "w", "w", "d"], "URRRRR"),
    ],
)
def test_quick_keys_all_count_and_never_bite_the_neck(keys, moves):
    table = played(lambda table: [panel.press_key(table, key) for key in keys])
    assert "".join(table.history.moves) == moves and "the wall" in table.message


def test_a_turn_that_a_meal_has_made_fatal_is_dropped():
    table = Playthrough(snake.parse("H*../....", tail_is_solid=True), SnakeView())
    table.view.turns.extend("RL")  # a snake of one cell has no neck yet
    table.step(), table.step()
    assert table.history.moves == ["R", "R"]


def test_one_swipe_can_turn_twice_and_buttons_steer():
    def swipe(table):
        for kind, dx, dy in ("down", 0, 0), ("drag", 2, -9), ("drag", 3, -30), ("up", -25, -33):
            table.pointer(Pointer(kind, 100 + dx, 100 + dy, dx, dy))

    assert "".join(played(swipe).history.moves) == "ULLLL"
    assert "".join(played(lambda t: control(t, "↓ Down").action()).history.moves) == "DDDD"


def test_while_stepping_a_key_aims_and_the_game_stays_paused():
    table = Playthrough(start(), SnakeView())
    table.step()
    for key in "wsa":
        table.key(key)
    assert "neck" in table.message
    table.key("s")
    assert table.history.count == 1
    table.step()
    assert table.history.moves == ["R", "D"] and table.paused


def test_a_pilot_takes_over_in_mid_game_and_hands_back():
    async def session():
        table = Playthrough(start(), SnakeView(speed="fastest"))
        table.key("w")
        await until(lambda: table.history.count)
        control(table, "Pilot").action("tree")
        await until(lambda: table.state.length > 6)
        table.key("w")
        assert "pilot is steering" in table.message
        control(table, "Pilot").action("you")
        count = table.history.count
        await asyncio.sleep(0.05)
        assert table.paused and table.history.count == count
        table.undo()
        control(table, "Pilot").action("tree")
        table.resume()
        await until(lambda: isinstance(table.mode, Ended))
        assert table.state.is_goal() and "filled the board" in table.message

    asyncio.run(session())


def test_the_board_shows_the_search_and_the_rest_of_the_plan():
    table = Playthrough(start(), SnakeView("bfs"))
    table.step()
    at, shapes = Layout(table.state), table.scene().shapes
    (line,) = (s for s in shapes if isinstance(s, Line) and s.colour == ORANGE)
    assert sum(map(math.dist, line.points, line.points[1:])) == 7 * at.cell
    assert [line.points[0], line.points[-1]] == [at.middle(table.state.head), at.middle((0, 7))]
    shaded = sum(len(s.corners) for s in shapes if isinstance(s, Squares) and s.fill in SHADES)
    assert shaded > 50 and f"searched {shaded} cells" in table.message


def test_undo_brings_the_same_food_again():
    table = Playthrough(snake.new(4, 4, seed=2), SnakeView("shortcut"))
    table.resume()
    first = table.history.states
    table.go_to(3)
    table.resume()
    assert table.history.states == first and first[-1].is_goal()


@pytest.mark.parametrize(
    ("pilot", "message"),
    [
        (lambda game: game.nose, "AttributeError"),
        (lambda game: 7, "returned 7"),
        (lambda game: list("DLUR"), "not eaten"),
    ],
)
def test_a_faulty_pilot_pauses_the_game_and_another_can_go_on(pilot, message):
    table = Playthrough(start(), SnakeView(pilot))
    table.resume()
    assert message in table.error and table.paused and not table.state.is_over()
    control(table, "Pilot").action("astar")
    table.resume()
    assert table.state.length > 3 and not table.error


def test_a_pilot_that_never_answers_is_stopped(monkeypatch):
    def stuck(game):
        while True:
            pass

    table = Playthrough(start(), SnakeView(stuck))
    monkeypatch.setattr("puzzlekit.table.playthrough.MOVER_SECONDS", 0.05)
    table.resume()
    assert "no answer" in table.error and table.paused


def test_the_menu_has_the_learners_pilots(monkeypatch):
    def bfs(game):
        return "U"

    monkeypatch.setitem(snake.pilots, "diver", lambda game: "D")
    table = Playthrough(start(), SnakeView(bfs))
    assert control(table, "Pilot").options[-2:] == ["diver", "bfs (yours)"]
    table.step()
    control(table, "Pilot").action("bfs")
    assert table.history.moves == ["U"] and table.view.run.pilot is snake.pilots["bfs"]


def test_a_new_game_keeps_the_rules():
    table = Playthrough(start(tail_is_solid=True), SnakeView())
    table.step()
    control(table, "New game").action()
    table.answer(True)
    assert (table.state.rows, table.state.tail_is_solid, table.history.count) == (8, True, 0)


def test_play_and_replay_take_a_game():
    with pytest.raises(ValueError, match="one of slow, normal"):
        play(start(), speed=3)
    film = replay(snake.autoplay(start(), "astar"))
    film.step = 7
    assert film.state.length == 4 and "and ate" in film._texts()[1]


@pytest.mark.parametrize("pilot", ["bfs", "safe", "cycle", "shortcut", lambda game: "R"])
def test_the_colours_that_are_named_are_the_ones_on_the_board(pilot):
    table = Playthrough(snake.new(6, 6, seed=1), SnakeView(pilot))
    while table.history.count < 30 and not table.state.is_over():
        table.step()
        shapes = table.scene().shapes
        orange = any(isinstance(s, Line) and s.colour == ORANGE and s.points for s in shapes)
        blue = any(isinstance(s, Squares) and s.fill in SHADES and s.corners for s in shapes)
        assert ("(orange)" in table.message, "(blue)" in table.message) == (orange, blue)


def test_a_mended_pilot_is_the_one_that_resumes(monkeypatch):
    monkeypatch.setitem(snake.pilots, "mine", lambda game: list("RRR"))
    table = Playthrough(start(), SnakeView("mine"))
    table.step()
    monkeypatch.setitem(snake.pilots, "mine", lambda game: "U")
    table.resume()
    assert "".join(table.history.moves) == "RUUUUU"


def test_a_new_pilot_appears_in_a_paused_menu(monkeypatch):
    shell = SimpleNamespace(events=EventManager(None, available_events))
    monkeypatch.setattr("puzzlekit.widgets.player.get_ipython", lambda: shell)
    game = play(start())
    monkeypatch.setitem(snake.pilots, "late", lambda game: "U")
    shell.events.trigger("post_run_cell", None)
    assert "late" in game._form.widget("Pilot").options
    game.close()
    assert not shell.events.callbacks["post_run_cell"]


def test_keys_that_arrive_all_at_once_are_all_played():
    table = played(lambda table: [panel.press_key(table, key) for key in "wdwasas"])
    assert "".join(table.history.moves).startswith("URULDLD")


@pytest.mark.parametrize("is_registered", [False, True])
def test_a_pilot_that_is_mended_in_its_cell_runs_as_mended(monkeypatch, is_registered):
    notebook = {}
    exec("def mine(game): return 1 / 0", notebook)
    if is_registered:
        monkeypatch.setitem(snake.pilots, "mine", notebook["mine"])
    table = Playthrough(start(), SnakeView(notebook["mine"]))
    table.step()
    assert "ZeroDivisionError" in table.error
    exec("def mine(game): return 'U'", notebook)
    table.step()
    assert table.history.moves == ["U"] and not table.error
