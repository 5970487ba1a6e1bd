"""Any game for two: its board, the general opponent, and its tournaments."""

import asyncio
import random
import shlex
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial, reduce
from multiprocessing import get_context
from operator import xor

import pytest

from puzzlekit import Standings, State, graphs, klotski, othello, play, search, tournament
from puzzlekit.computer import advise
from puzzlekit.players import computer
from puzzlekit.state import IllegalMove
from puzzlekit.table import panel, playthrough
from tests.table.games import ConnectFour, Hexapawn, Nim, TicTacToe
from tests.table.test_table import press, until

AMPLE = 600  # seconds; a search that reaches the end of the game stops there


def lowest(position):
    return position.moves()[0]


def perfect(position, seed):
    return computer(position, AMPLE, seed)


def played(start, *moves):
    return reduce(lambda state, move: state.after(move), moves, start)


# The opponent


def test_the_computer_agrees_with_boutons_theorem():
    chance = random.Random(1)
    for _ in range(40):
        start = Nim(tuple(chance.randint(1, 4) for _ in range(3)))
        move, outcome = advise(start, AMPLE, 0)
        assert outcome == (1 if reduce(xor, start.heaps) else -1)
        assert outcome == -1 or reduce(xor, start.after(move).heaps) == 0


def test_the_computer_gets_the_minimax_value_of_random_trees():
    chance = random.Random(2)

    def tree(depth):
        if depth == 0 or chance.random() < 0.2:
            return chance.randint(-4, 4)
        return [tree(depth - 1) for _ in range(chance.randint(1, 3))]

    for seed in range(200):
        root = graphs.game_tree([tree(4), tree(4), tree(4)])
        child = root.after(advise(root, AMPLE, seed).move)
        assert -search.minimax(child)[0] == search.minimax(root)[0]


def test_the_computer_finds_the_published_score_of_small_othello():
    position = othello.new(4)
    while not position.is_over():
        position = position.after(perfect(position, 0))
    assert position.score() == (3, 13)


def test_in_a_game_too_large_it_takes_a_win_and_stops_one():
    three = played(ConnectFour(), 2, 6, 2, 6, 2)
    assert advise(three, 1) == (2, None)
    assert advise(three.after(6), 0.2) == (2, 1)
    assert {advise(three, 1e-9, seed).move for seed in range(5)} == {2}  # with no time to search


# The board


def test_a_person_plays_the_computer_and_is_told_of_a_loss():
    game = play(TicTacToe("XO.......", "X"), second=partial(computer, seconds=AMPLE))
    table = game._table
    assert panel.status(table) == "X (you) to move" and "Give up" not in table.commands
    table.move(2)
    assert len(game.history) == 3 and table.message.startswith("O played")
    table.undo()
    assert len(game.history) == 1
    table = play(TicTacToe("OO.X..X..", "X"))._table
    table.move(8)
    assert (table.message, panel.status(table)) == ("You lose: computer wins.", "O (computer) wins")
    table.undo()
    assert table.history.count == 0 and table.takes_input


@pytest.mark.parametrize(
    ("start", "seats", "moves", "ending"),
    [
        (TicTacToe(), {"second": lowest}, [4, 2, 6], "You win!"),
        (TicTacToe(), {"first": lowest}, [3, 4], "You lose: lowest wins."),
        (TicTacToe(), {"second": "person"}, [0, 3, 1, 4, 8, 5], "O wins."),
        (TicTacToe("XOXXOOOX.", "X"), {}, [8], "It is a draw."),
        (Nim((1, 1)), {"first": lowest, "second": "random"}, [], "Second player (random) wins."),
    ],
)
def test_the_end_is_told_as_it_is(start, seats, moves, ending):
    table = play(start, **seats)._table
    for move in moves:
        table.move(move)
    assert table.message == ending and not table.takes_input


def won_by_x(value):
    class Careless(TicTacToe):
        def value(self):
            return value

    table = play(Careless("XX.OO...."), second="person")._table
    table.move(2)
    return table


def test_a_loss_by_ones_own_move_gives_its_ground():
    assert won_by_x(1).message == "O wins. value() is 1 for O, the side to move."


@pytest.mark.parametrize("value", [True, "X", None, float("nan")])
def test_a_value_that_is_no_worth_names_no_winner(value):
    table = won_by_x(value)
    assert panel.status(table) == "The game is over" and "must return a number" in table.error


def test_a_second_turn_in_a_row_is_refused():
    class Again(TicTacToe):
        def after(self, move):
            return Again(super().after(move).cells, self.turn)

    table = play(Again(), second=lowest)._table
    table.move(4)
    assert "turn is still 'X'" in table.message and table.history.count == 0
    table.hint()
    assert "turn is still 'X'" in table.error
    with pytest.raises(IllegalMove, match="turn is still 'X'"):
        tournament(Again(), ["random", lowest], 2)


def test_a_hint_expects_the_other_sides_best():
    for cells, words in [
        ("XX.OO....", "Try c1. You can force a win"),
        ("X..OO..X.", "Try c2. If both sides play their best, it is a draw"),
        ("OO.OXX.X.", "you lose"),
    ]:
        table = play(TicTacToe(cells))._table
        table.hint()
        assert words in table.message and table.marks


@pytest.mark.parametrize(
    ("player", "error"),
    [
        (lambda position: 4, "4 is not one of 0, 1, 2, 3, 5"),
        (lambda position: None, "None is not one of"),
        (lambda position: position.after(0), "It returned a position"),
        (lambda position: 1 / 0, "ZeroDivisionError"),
        (lambda position: [None for _ in iter(int, 1) if False], "There was no answer"),
    ],
)
def test_a_player_that_fails_is_reported_and_the_game_kept(player, error, monkeypatch):
    monkeypatch.setattr(playthrough, "MOVER_SECONDS", 0.2 if "answer" in error else 30)
    table = play(TicTacToe(), second=player)._table
    table.move(4)
    assert error in table.error and table.history.moves == [4]
    table.move(0)
    assert "It is O's turn" in table.message and table.history.moves == [4]


@pytest.mark.parametrize("wrap", [lambda function: function, partial])
def test_a_player_that_is_mended_runs_as_mended(wrap):
    notebook = {}
    exec("def mine(position): return 1 / 0", notebook)
    table = play(TicTacToe(), second=wrap(notebook["mine"]))._table
    table.move(4)
    exec("def mine(position): return 8", notebook)
    press(table, "Resume")
    assert table.history.moves == [4, 8] and not table.error


def test_an_earlier_version_that_was_kept_can_play_the_later():
    notebook = {}
    exec("def mine(position): return position.moves()[0]\nold = mine", notebook)
    exec("def mine(position): return position.moves()[-1]", notebook)
    table = play(TicTacToe(), first=notebook["old"], second=notebook["mine"])._table
    assert table.history.moves == [0, 8, 1, 7, 2]


def test_nobody_moves_while_the_page_is_closed(monkeypatch):
    monkeypatch.setattr(playthrough, "OPPONENT_REST", 0)

    async def story():
        table = play(TicTacToe(), first=lowest, second=lowest)._table
        await until(lambda: table.history.count)
        table.set_on_show(False)
        await until(lambda: table.activity.idle)
        assert not table.is_over and not table.clock.running
        table.set_on_show(True)
        await until(lambda: table.is_over)

    asyncio.run(story())


def test_a_person_cannot_make_a_move_that_the_rules_do_not_list():
    table = play(TicTacToe("XO......."))._table
    table.move(1)
    assert "1 is not one of 2, 3" in table.message and table.history.count == 0


def test_wrong_seats_are_refused():
    with pytest.raises(TypeError, match=r"game for two.*value\(\)"):
        play(klotski.classic(), second="computer")
    with pytest.raises(ValueError, match="one of person, computer, random, not 'human'"):
        play(TicTacToe(), first="human")
    with pytest.raises(TypeError, match="start of a game for two"):
        tournament(["random", lowest], 2)


def test_othello_takes_first_and_second_too():
    assert play(othello.new(), first="greedy")._table.history.moves == ["d3"]


# Tournaments


@pytest.mark.parametrize(
    ("start", "value"),
    [(TicTacToe(), 0), (Nim((1, 2, 4)), 1), (Nim((1, 2, 3)), -1), (Hexapawn(), -1)],
)
def test_perfect_players_get_the_known_result(start, value):
    standings = tournament(start, {"a": perfect, "b": perfect, "random": "random"}, 2)
    for game in standings.games:
        if game["first"] != "random":
            assert game["value"] >= value
        if game["second"] != "random":
            assert game["value"] <= value
    assert standings.share("a", "b") == 0.5 and isinstance(standings, Standings)
    history = standings.history("b", "a")
    assert history[0] == start and (history[-1].is_over() or not history[-1].moves())


def test_forfeits_are_printed_and_plotted():
    def evaluate(position): ...

    def unfinished(position):
        return max(position.moves(), key=lambda move: -evaluate(position.after(move)))

    standings = tournament(TicTacToe(), [lowest, unfinished], 4, seconds=5)
    assert standings.share("lowest") == 1 and "Is a function still `...`?" in repr(standings)
    ax = standings.plot()
    assert ax.get_yticklabels()[1].get_text() == "unfinished (forfeited 4)"
    assert "unfinished forfeited" in ax.get_title("left")


def test_a_game_without_end_is_a_draw():
    @dataclass(frozen=True)
    class Waiting(TicTacToe):
        def after(self, move):
            return Waiting(self.cells, "O" if self.turn == "X" else "X")

    assert tournament(Waiting(), {"a": lowest, "b": lowest}, 2).share("a") == 0.5


def test_workers_play_the_same_games():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        there = tournament(Hexapawn(), ["random", lowest], 6, executor=pool)
    assert there == tournament(Hexapawn(), ["random", lowest], 6)


def test_a_folder_plays_a_game_that_no_module_holds_and_writes_nothing(tmp_path):
    @dataclass(frozen=True)
    class Stones(State):
        left: int

        def moves(self):
            return [take for take in (1, 2) if take <= self.left]

        def after(self, move):
            return Stones(self.left - move)

        def is_goal(self):
            return self.left == 0

        def value(self):
            return -1

    kept, folder = tmp_path / "results.txt", tmp_path / "players"
    kept.write_text("the teacher's")
    folder.mkdir()
    (folder / "wise.py").write_text("def player(position): return position.left % 3 or 1")
    (folder / "ones.py").write_text("def player(position): return 1")
    (folder / "writer.py").write_text(f"def player(position): open({str(kept)!r}, 'w')")
    standings = tournament(Stones(7), folder, 2)
    assert standings.names == ["wise", "ones", "writer"] and standings.share("wise") == 1
    assert "writer forfeited 4: PermissionError: Refused" in repr(standings)
    assert kept.read_text() == "the teacher's"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the mock launcher is a shell script")
def test_the_player_is_watched_behind_a_launcher(tmp_path, monkeypatch):
    """On Windows, a virtual environment's python.exe starts the real one and waits for it."""
    launcher, folder = tmp_path / "python", tmp_path / "players"
    launcher.write_text(f'#!/bin/sh\n{shlex.quote(sys.executable)} "$@"\nexit $?\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    monkeypatch.setattr("puzzlekit.matches.entrants._SLOWEST_MACHINE", 10**6)  # so only CPU counts
    folder.mkdir()
    (folder / "spins.py").write_text("def player(position): 10**10**9")
    (folder / "lowest.py").write_text("def player(position): return position.moves()[0]")
    assert "spins forfeited 2: took over 0.2 s" in repr(
        tournament(Nim((2, 2)), folder, 2, seconds=0.2)
    )
