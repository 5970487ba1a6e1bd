"""Tournaments. Every opening is played twice, with the colours swapped, so luck favours neither."""

import math
import os
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from puzzlekit.limits import Budget, supervise
from puzzlekit.othello.entrants import Forfeit, PlayerProcess, files_in, move_within
from puzzlekit.othello.opponents import Player, checked_move, find_player, seeded
from puzzlekit.othello.rules import BLACK, PASS, WHITE, new
from puzzlekit.othello.standings import Game, Standings
from puzzlekit.reading import whole_number
from puzzlekit.seeds import Seeded, settle_seed

Fixture = tuple[str, str, int]  # Black's name, White's name, and the opening's seed
FOLDER_SECONDS = 2.0  # for a move of a player in a file, unless the caller says


def tournament(
    players: Mapping[str, str | Player] | Iterable[str | Player] | os.PathLike[str],
    games: int = 20,
    *,
    seed: int | None = 0,
    size: int = 8,
    executor: Any = None,
    seconds: float | None = None,
) -> Standings:
    """Every pair plays `games` games. A player with a `seed` parameter is given its game's seed.

    With `seconds`, the CPU time for a move, a player forfeits a game by an error, an illegal move
    or overtime. `players` may be a folder of .py files that each define `player`. That runs their
    code, with access to everything that you can reach.
    """
    from puzzlekit.experiments import experiment  # here, because its progress bar loads widgets

    size = new(size).size
    if seconds is not None and not (hasattr(seconds, "__float__") and seconds > 0):
        raise ValueError(f"seconds must be a number above 0, not {seconds!r}.")
    if whole_number("games", games, 2, 100_000) % 2:
        raise ValueError("games must be even, so that each opening is played with both colours.")
    chance = Seeded(settle_seed(seed))
    seeds = [chance.below(10**9) for _ in range(games // 2)]
    if isinstance(players, str | os.PathLike):
        files = files_in(Path(players).expanduser())
        print(f"Running the code in {len(files)} files.")
        failed = _that_fail_to_load(files)
        play_pair = partial(_play_files, files, failed, size, seconds or FOLDER_SECONDS)
        matches = experiment(play_pair, _matches(files, seeds), executor=executor)
        return Standings([game for match in matches for game in match["games"]], size)
    entrants = named(players)
    fixtures = [fixture for match in _matches(entrants, seeds) for fixture in match]
    play_one = partial(play_out, entrants, size, seconds=seconds)
    return Standings(experiment(play_one, fixtures, executor=executor), size)


def named(players: Mapping[str, str | Player] | Iterable[str | Player]) -> dict[str, Player]:
    """Players by name, from a dict or from a list of names and functions."""
    if isinstance(players, Mapping):
        return {str(name): find_player(player) for name, player in players.items()}
    if not isinstance(players, Iterable):
        raise TypeError(f'players must be a list, such as ["greedy", mine], not {players!r}.')
    found: dict[str, Player] = {}
    for player in map(find_player, players):
        name = getattr(player, "__name__", "yours")
        if name in found:
            raise ValueError(f"Two players are called {name}. Name them with a dict.")
        found[name] = player
    return found


def _matches(names: Iterable[str], seeds: list[int]) -> list[list[Fixture]]:
    """The fixtures of each pair."""
    pairs = list(combinations(names, 2))
    if not pairs:
        raise ValueError("A tournament needs at least two players.")
    return [
        [(black, white, seed) for seed in seeds for black, white in (pair, pair[::-1])]
        for pair in pairs
    ]


def opening(seed: int | str, size: int = 8) -> list[str]:
    """A few random moves: six on the full board, four on 6x6 and two on 4x4."""
    chance, position, moves = Seeded(seed), new(size), []
    for _ in range(size - 2):
        moves.append(chance.choice(position.moves()))
        position = position.after(moves[-1])
    return moves


def play_out(
    entrants: Mapping[str, Player], size: int, fixture: Fixture, seconds: float | None = None
) -> Game:
    """One game between two functions."""
    black, white, seed = fixture
    players = {name: seeded(entrants[name], seed) for name in (black, white)}
    if seconds is not None:
        timed = {name: partial(move_within, seconds, player) for name, player in players.items()}
        return _referee(timed, size, fixture)
    checked = {name: partial(checked_move, name, player) for name, player in players.items()}
    # A player may take as long as it likes, or wait for a person, but not fill the memory.
    limits = Budget(math.inf, blocked_seconds=math.inf)
    return supervise(lambda: _referee(checked, size, fixture), limits).unwrap()


def _that_fail_to_load(files: Mapping[str, Path]) -> dict[str, str]:
    """The reasons, by name. Finding out once saves waiting for such a file in every game."""
    failed = {}
    for name, path in files.items():
        with PlayerProcess(path, FOLDER_SECONDS) as process:
            try:
                process.start()
            except Forfeit as reason:
                failed[name] = str(reason)
    return failed


def _play_files(
    files: Mapping[str, Path],
    failed: Mapping[str, str],
    size: int,
    seconds: float,
    match: list[Fixture],
) -> dict[str, list[Game]]:
    """All the games of one pair, each player in a process of its own."""
    first, second, _ = match[0]
    absent = {name: failed[name] for name in (first, second) if name in failed}
    if absent:
        return {"games": [_forfeited(fixture, [], absent, size) for fixture in match]}
    with (
        PlayerProcess(files[first], seconds) as one,
        PlayerProcess(files[second], seconds) as other,
    ):
        games = []
        for fixture in match:
            seed = fixture[2]
            players = {first: partial(one.move, seed=seed), second: partial(other.move, seed=seed)}
            games.append(_referee(players, size, fixture))
    return {"games": games}


def _referee(players: Mapping[str, Player], size: int, fixture: Fixture) -> Game:
    """Play a game. Each of these players gives a legal move, or raises."""
    black, white, seed = fixture
    names, moves, position = {BLACK: black, WHITE: white}, opening(seed, size), new(size)
    for move in moves:
        position = position.after(move)
    while not position.is_over():
        name = names[position.turn]
        try:
            moves.append(PASS if position.moves() == [PASS] else players[name](position))
        except Forfeit as reason:
            return _forfeited(fixture, moves, {name: str(reason)}, size)
        except Exception as error:
            error.add_note(f"The player {name} was to move in {position!r}.")
            raise
        position = position.after(moves[-1])
    return _row(fixture, moves, position.score())


def _forfeited(fixture: Fixture, moves: list[str], reasons: dict[str, str], size: int) -> Game:
    """As in tournament Othello, the other side is given the whole board."""
    black, white = (0 if name in reasons else size * size for name in fixture[:2])
    return _row(fixture, moves, (black, white)) | {"forfeits": reasons}


def _row(fixture: Fixture, moves: list[str], score: tuple[int, int]) -> Game:
    black, white, seed = fixture
    discs = {"black_discs": score[0], "white_discs": score[1]}
    return {"seed": seed, "black": black, "white": white, **discs, "transcript": " ".join(moves)}
