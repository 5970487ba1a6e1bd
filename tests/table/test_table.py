import asyncio
import queue
import threading
import time
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from PIL import Image

from puzzlekit import IllegalMove, State, klotski, play
from puzzlekit.draw import Frame, Scene, Text
from puzzlekit.klotski.view import KlotskiView
from puzzlekit.table import history, panel, playthrough
from puzzlekit.table.modes import Asking, Showing
from puzzlekit.table.plain import TextView
from puzzlekit.table.playthrough import Playthrough
from puzzlekit.table.view import Button, Pointer, Ready, View


@dataclass(frozen=True)
class Count(State):
    """Count to ten by ones and twos."""

    number: int = 0

    def moves(self):
        return [step for step in (1, 2) if self.number + step <= 10]

    def after(self, move):
        if move not in self.moves():
            raise IllegalMove("Count by one or two.")
        return Count(self.number + move)

    def is_goal(self):
        return self.number == 10


def press(table, label):
    (button,) = [c for row in panel.controls(table) for c in row if c.label == label]
    assert button.enabled
    button.action()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)


def test_undo_redo_and_restart():
    table = Playthrough(Count(), TextView())
    for label in ["1", "2", "2", "Undo", "Undo", "Redo"]:
        press(table, label)
    assert table.history.states == [Count(0), Count(1), Count(3)]
    press(table, "1")
    assert not table.history.undone and table.clock.running
    press(table, "Restart")
    assert table.history.count == 3 and "will be lost" in panel.message(table)
    table.answer(True)
    assert table.history.states == [Count(0)] and table.clock.seconds == 0


def test_a_refused_move_says_why_and_changes_nothing():
    table = Playthrough(Count(), TextView())
    table.move(5)
    assert (table.message, table.state) == ("Count by one or two.", Count(0))


def test_a_win_stands_beside_the_best_possible():
    table = Playthrough(Count(), TextView())
    for _ in range(12):
        table.move(1)
    assert "You made 10 moves" in table.message and "best possible is 5" in table.message
    assert not table.clock.running


def test_giving_up_solves_from_where_you_are():
    table = Playthrough(Count(), TextView())
    for label in ["1", "1", "1", "Give up"]:
        press(table, label)
    assert "You made 3 moves and the solver 4" in table.message and table.state.is_goal()


def test_giving_up_on_an_impossible_board_hands_it_back():
    table = Playthrough(klotski.layouts["No way out"], KlotskiView())
    table.give_up()
    assert "no solution" in table.message
    table.move("a5-b5")
    assert table.history.count == 1


def test_following_hints_is_a_shortest_way():
    table = Playthrough(Count(), TextView())
    while not table.state.is_goal():
        table.hint()
        table.move(int(table.message[4]))
    assert table.history.count == 5


def test_a_shown_solution_ignores_input_and_can_be_paused_and_left():
    async def story():
        table = Playthrough(Count(), TextView())
        table.move(1)
        table.give_up()
        table.give_up()
        assert not table.clock.running
        await until(lambda: table.history.count == 2)
        press(table, "Pause")
        table.move(1)
        await until(lambda: table.activity.idle)
        assert table.history.count == 2
        press(table, "Step")
        press(table, "Leave")
        table.move(1)
        await until(lambda: table.activity.idle)
        assert [step.by_solver for step in table.history.done] == [False, True, True, False]

    asyncio.run(story())


@pytest.mark.parametrize("label", ["Cancel", "Undo", "Restart"])
def test_a_solve_can_be_stopped_and_leaves_no_task_or_thread(label):
    class Slow(TextView):
        def solve(self, state, budget):
            while True:
                budget.spend()

    async def story():
        threads = set(threading.enumerate())
        table = Playthrough(Count(), Slow())
        table.move(1)
        table.give_up()
        await until(lambda: "states" in panel.message(table))
        press(table, label)
        table.answer(True)
        await until(lambda: len(asyncio.all_tasks()) == 1 and set(threading.enumerate()) <= threads)
        table.move(2)
        assert table.history.moves[-1] == 2 and not table.error

    asyncio.run(story())


class Against(TextView):
    """An opponent moves from every odd number."""

    def __init__(self, opponent):
        self.opponent = opponent

    def mover(self, state):
        return self.opponent if state.number % 2 else None


def test_undo_goes_back_to_your_own_turn():
    table = Playthrough(Count(), Against(lambda budget: 1))
    table.move(1)
    table.move(1)
    table.undo()
    assert table.state == Count(2)
    table.redo()
    assert table.state == Count(4)


def for_ever(budget):
    while True:
        pass


@pytest.mark.parametrize(
    ("opponent", "error"),
    [
        (lambda b: 1 / 0, "ZeroDivisionError"),
        (lambda b: "up", "one or two"),
        (for_ever, "in for_ever, line"),
    ],
)
def test_a_broken_mover_is_stopped_with_a_message(opponent, error, monkeypatch):
    view = Against(opponent)
    monkeypatch.setattr(playthrough, "MOVER_SECONDS", 0.1 if opponent is for_ever else 30)
    table = Playthrough(Count(), view)
    table.move(1)
    assert error in table.error and table.paused and table.state == Count(1)


def test_a_win_is_announced_only_after_the_last_glide():
    class Gliding(TextView):
        def animate(self, before, move, after):
            return [Frame(self.scene(after), 0.2)]

    async def story():
        table = Playthrough(Count(9), Gliding())
        table.move(1)
        await until(lambda: "Solved" in table.message)
        assert asyncio.get_running_loop().time() - began >= 0.2

    began = time.monotonic()
    asyncio.run(story())


def test_a_pause_before_the_solvers_first_move_offers_resume():
    was_cancelled = threading.Event()

    class Waiting(TextView):
        def solve(self, state, budget):
            while not was_cancelled.is_set():  # or it may finish before Cancel is pressed
                budget.spend(0)
            return super().solve(state, budget)

    async def story():
        table = Playthrough(Count(), Waiting())
        table.give_up()
        await until(lambda: table.busy)
        press(table, "Cancel")
        was_cancelled.set()
        table.give_up()
        table.on_change = lambda: (
            isinstance(table.mode, Showing) and not table.paused and table.pause()
        )
        await until(lambda: isinstance(table.mode, Showing) and table.paused)
        assert table.history.count == 0 and panel.controls(table)[1][0].label == "Resume"
        assert "Cancelled" not in panel.message(table)

    asyncio.run(story())


def test_a_view_may_choose_its_buttons_and_start_another_game():
    class Old(TextView):
        buttons = ("Undo", "Give up")

        def controls(self, state):
            def then(number):
                self.table.start(Count(), [number])
                self.table.say(f"{self.table.history.count} made.")

            return [[Button("Jump", lambda: self.table.work("Jumping", lambda b: 2, then))]]

    table = Playthrough(Count(), Old())
    assert [button.label for button in panel.controls(table)[0]] == ["Undo", "Give up"]
    press(table, "Jump")
    assert (table.state, table.message) == (Count(2), "1 made.")
    press(table, "Give up")
    assert "The best possible is 5" in table.message


def test_the_default_view_knows_the_best_possible():
    class Bare(View):
        def scene(self, state):
            return Scene(9, 9, [])

    table = Playthrough(Count(8), Bare())
    table.move(1), table.move(1)
    assert table.message.endswith("The best possible is 1.")


def test_a_dead_end_is_announced_and_stops_the_clock():
    table = play(0, lambda n: [n + 1] if n < 2 else [], lambda n: n == 9)._table
    press(table, "1")
    assert table.clock.running
    press(table, "2")
    assert "no move from here" in table.message and not table.clock.running
    press(table, "Undo")
    assert "no move" not in table.message


def test_a_goal_that_is_passed_in_is_the_goal():
    game = play(klotski.classic(), is_goal=lambda board: str(board).endswith("..PQ"))
    game._table.hint()
    assert game._table.message == "Move the clerk right 2. That way the goal is 1 move off."
    game._table.give_up()
    assert len(game.history) == 2 and game._table.message.startswith("Solved!")


def test_another_control_answers_no_and_an_error_goes_with_its_cause():
    table = Playthrough(Count(), TextView())
    for label in ["1", "Restart", "2"]:
        press(table, label)
    assert table.state == Count(3) and not isinstance(table.mode, Asking)
    table.warn("Something failed.")
    press(table, "Hint")
    assert not table.error


def test_a_move_in_hand_starts_no_thread(monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", lambda self: pytest.fail("a thread"))
    view = Against(Ready(1))
    table = Playthrough(Count(), view)
    table.move(1)
    assert table.state == Count(2)


def leaves(budget):
    raise SystemExit


def recurses(budget):
    return recurses(budget)


@pytest.mark.parametrize("mover", [leaves, recurses, lambda b: queue.Queue().get()])
def test_every_stop_names_the_learners_line(mover, monkeypatch):
    view = Against(mover)
    monkeypatch.setattr(playthrough, "MOVER_SECONDS", 0.05)
    table = Playthrough(Count(), view)
    table.move(1)
    assert f"in {mover.__name__}, line" in table.error and table.paused


def test_the_clock_does_not_count_an_absence(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(history, "time", SimpleNamespace(monotonic=lambda: now[0]))
    table = Playthrough(Count(), TextView())
    for now[0] in (100, 110, 5000):
        table.move(1)
    assert table.clock.seconds == 10 + history.IDLE_SECONDS
    table.set_on_show(False)
    now[0] = 9000
    table.set_on_show(True)
    assert table.clock.seconds == 10 + history.IDLE_SECONDS


@dataclass(frozen=True)
class Latin(State):
    """Fill a square of four cells with 1 and 2, each once in a row and once in a column."""

    digits: tuple = (1, 0, 0, 0)

    def moves(self):
        empty = [cell for cell in range(4) if not self.digits[cell]]
        return [(cell, digit) for cell in empty for digit in self.domain(cell)]

    def domain(self, cell):
        return sorted({1, 2} - {self.digits[cell ^ 1], self.digits[cell ^ 2]})

    def after(self, move):
        if move not in self.moves():
            raise IllegalMove("That digit does not fit.")
        return Latin(tuple(move[1] if at == move[0] else d for at, d in enumerate(self.digits)))

    def is_goal(self):
        return all(self.digits)


class LatinView(View):
    chosen = 0

    def scene(self, state):
        labels = [str(digit or state.domain(cell)) for cell, digit in enumerate(state.digits)]
        return Scene(200, 50, [Text(25 + 50 * cell, 25, text) for cell, text in enumerate(labels)])

    def pointer(self, state, pointer):
        self.chosen = int(pointer.x // 50)
        return []

    def key(self, state, key):
        return [(self.chosen, int(key))] if key.isdigit() else []


def test_a_view_can_choose_a_cell_take_digits_and_be_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(Latin, "view", LatinView)
    game = play(Latin())
    game._pointer(Pointer("down", 75, 25))
    game._key("1")
    assert game._table.message == "That digit does not fit."
    game._key("2")
    assert [shape.text for shape in game._scene().shapes] == ["1", "2", "[2]", "[1]"]
    with Image.open(game.save_picture(tmp_path / "board.png")) as saved:
        assert saved.size == (400, 100)
    press(game._table, "Give up")
    assert game.state == Latin((1, 2, 2, 1))
