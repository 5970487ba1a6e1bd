import asyncio
import gc
import threading
import weakref

import pytest
from ipywidgets.widgets.widget import _instances

from puzzlekit import klotski, play, replay, snake, spider
from puzzlekit.draw.motion import glides
from puzzlekit.table import Menu, Pointer, Slider
from puzzlekit.widgets import live
from puzzlekit.widgets.form import Form
from puzzlekit.widgets.live import poster
from tests.table.test_table import until


def control(board, label):
    return board._form.widget(label)


def test_plain_values_are_played_by_buttons():
    game = play(1, lambda n: [n + 1, 2 * n], lambda n: n == 8)
    for label in ["2", "4", "Undo", "3", "Give up"]:
        control(game, label).click()
    assert game.history == [1, 2, 3, 4, 8] and game.state == 8


def test_replay_follows_its_slider_and_buttons():
    result = klotski.solve(klotski.layouts["First steps"])
    film = replay(result)
    control(film, "Step").value = 4
    control(film, "Back").click()
    assert (film.step, film.state) == (3, result.path[3])
    control(film, "Play").click()
    assert film.state.is_goal()


def test_unusable_arguments_get_plain_messages():
    with pytest.raises(ValueError, match="no path to replay.*Impossible"):
        replay(klotski.solve(klotski.layouts["No way out"]))
    with pytest.raises(TypeError, match="needs a game's state"):
        play("HAAI")
    with pytest.raises(TypeError, match="picture="):
        play(klotski.classic(), picture="cat.png")


def test_html_in_a_state_or_error_stays_text():
    def neighbours(text):
        if len(text) > 20:
            raise ValueError("<script>")
        return ['"><img src=x onerror=alert(1)>']

    game = play("start", neighbours)
    control(game, "Move 1").click()
    shown = [line.value for line in game._lines]
    shown.append(poster(game._scene(), game._alternative())["text/html"])
    assert "&lt;img src=x" in shown[3] and "&lt;script&gt;" in shown[2]
    assert not any("<img src=x" in text for text in shown)


def test_closing_frees_every_widget():
    before = set(_instances)
    game = play(klotski.layouts["First steps"])
    control(game, "Give up").click()
    game.close()
    assert set(_instances) <= before


class Page:
    """Stands in for the browser's half of a board."""

    def __init__(self, board):
        self.board, self.plans = board, []
        board._painter.canvas.send = self.receive
        self.send("ready")

    def receive(self, message, buffers=()):
        if "plan" in message:
            self.plans.append(message["plan"])

    def send(self, event, **details):
        self.board._receive({"event": event, **details})

    async def frames(self, count):
        async with asyncio.timeout(60):
            while len(self.plans) < count:
                await asyncio.sleep(0.005)


def test_drawing_waits_for_the_browser_and_then_shows_the_newest(monkeypatch):
    monkeypatch.setattr(live, "BYTES_AHEAD", 0)
    monkeypatch.setattr(live, "SILENT_SECONDS", 600)

    async def story():
        film = replay(klotski.solve(klotski.layouts["First steps"]))
        page = Page(film)
        for step in (2, 4, 6, 8):
            await asyncio.sleep(0.05)
            film.step = step
        await asyncio.sleep(0.05)
        assert len(page.plans) == 2 and "Move 8" not in film._lines[0].value
        page.send("shown", frame=1)
        await page.frames(3)
        assert "Move 8" in page.plans[-1]["spoken"]

    asyncio.run(story())


def test_a_page_that_falls_silent_stops_the_game_until_it_is_back(monkeypatch):
    monkeypatch.setattr(live, "SILENT_SECONDS", 1)

    async def story():
        game = play(snake.new(40, 40, seed=1), pilot="cycle")
        page = Page(game)
        control(game, "Start").click()
        await until(lambda: game._table.history.count and game._table.paused)
        sent = len(page.plans)
        game._table.say("Nobody is there.")
        await asyncio.sleep(0.1)
        assert len(page.plans) == sent and not game._table.clock.running
        page.send("ping")
        await page.frames(sent + 1)
        assert game._table.paused and "Nobody is there." in page.plans[-1]["spoken"]

    asyncio.run(story())


def test_the_still_of_spider_keeps_the_hidden_cards_hidden():
    game = spider.deal(4, 1)
    alternative = game._repr_mimebundle_()["text/html"].split("alt=")[1]
    assert "5 face down" in alternative and str(game).splitlines()[0] not in alternative


def test_a_drag_is_one_frame_and_its_drop_glides_from_where_it_was_let_go():
    async def story():
        game = play(klotski.classic())
        page = Page(game)
        await page.frames(1)
        assert len(page.plans[0]["grips"]) == 4
        for kind, dx in [("down", 0), ("drag", 10), ("drag", 30), ("up", 60)]:
            pointer = Pointer(kind, 36 + dx, 322, dx, 0, dx > 0)
            page.send("pointer", press=7, pointer=pointer._asdict())
            if dx == 10:
                await page.frames(2)
                assert [layer["held"] for layer in page.plans[-1]["layers"]] == [True]
        (glide,) = glides(game._table.animation.first, game._table.animation.frames)
        assert [x for x, *_ in glide.paths["P"]] == [22 + 60, 22 + 72]

    asyncio.run(story())


def test_a_choice_from_another_thread_is_not_lost_while_the_form_is_drawn():
    chosen = []
    form = Form(lambda function: function)

    def rows(step):
        return [
            [Menu("Speed", "ab", "a", chosen.append), Slider("Step", 0, 9, step, chosen.append)]
        ]

    def choose(_):
        thread = threading.Thread(target=setattr, args=(form.widget("Speed"), "value", "b"))
        thread.start()
        thread.join()

    form.show(rows(0))
    form.widget("Step").observe(choose, "value")
    form.show(rows(1))
    assert chosen == ["b"]


def test_a_closed_board_keeps_its_history_and_no_still_says_press():
    game = play(klotski.classic())
    game.close()
    assert game.history == [game.state] and "closed" in repr(game)
    assert "Press" not in "".join(replay([klotski.classic()])._snapshot(0)[1])


def test_a_closed_board_lets_go_of_its_game():
    game = play(klotski.classic())
    table = weakref.ref(game._table)
    game.close()
    gc.collect()
    assert table() is None
