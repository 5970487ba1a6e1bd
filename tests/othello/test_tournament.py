"""One player's fault costs that player its game, and nobody else anything."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from puzzlekit import othello, replay
from puzzlekit.othello.rules import Position

FIRST = "def player(position):\n    return position.moves()[0]\n"
FAULTY = {
    "raises": (
        "def player(position):\n    return 1 / 0",
        "ZeroDivisionError: division by zero (line 2)",
    ),
    "crashes": ("import os\ndef player(position):\n    os._exit(1)", "crashed"),
    "spins": ("def player(position):\n    while True: pass", "took over 0.2 s (line 2)"),
    "spins in C": ("def player(position):\n    10**10**9", "took over 0.2 s"),
    "eats": ("def player(position):\n    kept = []\n    while True: kept.append(b'x' * 10**7)", ""),
    "cheats": (
        "from puzzlekit import othello\n"
        "type(othello.new()).after = lambda position, move: position\n"
        "def player(position):\n    return 'pass'",
        "an illegal move",
    ),
    "will not import": ("def player(position:\n", "did not load: SyntaxError"),
    "misnamed": ("def my_player(position): ...", "defines no function called player"),
}


def reasons(standings, name):
    return [game["forfeits"][name] for game in standings.games if name in game.get("forfeits", ())]


def takes_the_board(position):
    object.__setattr__(position, "mine", position.mine | position.theirs)
    return "a1"


def spins(position):
    while True:
        pass


def test_with_seconds_a_fault_forfeits_one_game():
    players = ["greedy", "random", takes_the_board, spins]
    standings = othello.tournament(players, 2, size=6, seconds=0.05)
    assert set(standings.names[:2]) == {"greedy", "random"}
    assert standings.share("greedy", "spins") == standings.share("random", "takes_the_board") == 1
    assert "spins forfeited 5: took over 0.05 s (line" in repr(standings)
    assert "takes_the_board forfeited 5: an illegal move" in repr(standings)
    assert len(standings.history("greedy", "spins")) == 1 + 4 + 1  # the opening, and one move


def test_without_seconds_an_error_names_its_position():
    with pytest.raises(ZeroDivisionError) as caught:
        othello.tournament({"a": "greedy", "b": lambda position: 1 / 0}, 2)
    text = caught.value.__notes__[0].split(" in ")[1].rstrip(".")
    assert isinstance(eval(text, {"othello": othello}), Position)


def test_two_shares_add_up_as_they_are_printed():
    game = {"black": "a", "white": "b", "white_discs": 0}
    games = [game | {"black_discs": lead} for lead in [1] * 11 + [0] + [-1] * 8]
    assert {"57.5%", "42.5%"} <= set(repr(othello.Standings(games)).split())


@pytest.mark.slow
def test_a_class_folder_on_a_process_pool(tmp_path, capsys):
    sources = {name: source for name, (source, _) in FAULTY.items()}
    sources |= {"Łukasz": FIRST, "random": f"print('hello' * 9999)\n{FIRST}"}
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8-sig")
    (tmp_path / "late.ipynb").write_text("{}")
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        standings = othello.tournament(tmp_path, 2, size=6, seconds=0.2, executor=pool)
    said = capsys.readouterr().out
    assert "Running the code in 10 files" in said and "late.ipynb" in said
    assert len(standings.games) == 10 * 9 and set(standings.names[:2]) == {"Łukasz", "random"}
    for name, (_, reason) in FAULTY.items():
        assert standings.share(name, "Łukasz") == 0 and reason in reasons(standings, name)[0]
    assert not reasons(standings, "Łukasz") and not reasons(standings, "random")
    lines = repr(standings).splitlines()
    assert len(lines) == 11 and max(map(len, lines)) <= 130
    assert replay(standings.history("Łukasz", "random")).state == othello.new(6)
    assert standings.history("Łukasz", "random")[-1].is_over()
    assert len(list(tmp_path.iterdir())) == 11


def test_the_table_stays_in_line_with_japanese_names():
    game = {"black": "太郎", "white": "anna", "black_discs": 40, "white_discs": 24}
    lines = repr(othello.Standings([game])).replace("太郎", "taro").splitlines()
    assert len(lines) == 3 and len(set(map(len, lines))) == 1
