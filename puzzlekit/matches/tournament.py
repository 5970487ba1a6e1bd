"""Tournaments. Each seed is played twice, with the seats swapped, so that luck favours neither."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from puzzlekit.computer import after_turn, final_value
from puzzlekit.limits import Budget, supervise
from puzzlekit.matches.entrants import Forfeit, PlayerProcess, files_in, move_within
from puzzlekit.matches.standings import Played, Standings
from puzzlekit.players import GENERAL, Player, checked_move, computer, find_player, name_of, seeded
from puzzlekit.reading import whole_number
from puzzlekit.seeds import Seeded, settle_seed
from puzzlekit.state import FOR_TWO, PASS, State, is_for_two, moves_left

Entrants = Mapping[str, str | Player] | Iterable[str | Player] | os.PathLike[str]
Fixture = tuple[str, str, int]  # the names of the first player and the second, and the seed
FOLDER_SECONDS = 2.0  # for a move of a player in a file, unless the caller says
MAX_MOVES = 10_000  # after which a game is a draw


def tournament(
    start: State,
    players: Entrants,
    games: int = 20,
    *,
    seed: int | None = 0,
    executor: Any = None,
    seconds: float | None = None,
) -> Standings:
    """Every pair plays `games` games from `start`, half of them in each seat.

    A player with a `seed` parameter is given its game's seed. With `seconds`, the CPU time for a
    move, a player forfeits a game by an error, an illegal move or overtime. `players` may be a
    folder of .py files that each define `player`, and then their code is run.
    """
    if not is_for_two(start):
        raise TypeError(f"tournament needs the start of a game for two first. {FOR_TWO}")
    referee = Referee(start, seconds)
    return Standings(hold(referee, players, GENERAL, games, seed, executor), start)


@dataclass(frozen=True)
class Referee:
    """Plays single games. It can be pickled, so a worker can do that too."""

    start: State
    seconds: float | None = None
    opening: Callable[[int], list[Any]] | None = None  # from a seed to moves that are made for both

    def play_functions(self, entrants: Mapping[str, Player], fixture: Fixture) -> Played:
        first, second, seed = fixture
        players = {name: seeded(entrants[name], seed) for name in (first, second)}
        if self.seconds is not None:
            timed = {n: partial(move_within, self.seconds, player) for n, player in players.items()}
            return self._play(timed, fixture)
        checked = {name: partial(checked_move, name, player) for name, player in players.items()}
        # A player may take as long as it likes, or wait for a person, but not fill the memory.
        budget = Budget(math.inf, blocked_seconds=math.inf)
        return supervise(lambda: self._play(checked, fixture), budget).unwrap()

    def play_files(
        self, files: Mapping[str, Path], failed: Mapping[str, str], match: list[Fixture]
    ) -> dict[str, list[Played]]:
        """All the games of one pair, each player in a process of its own."""
        first, second, _ = match[0]
        if absent := {name: failed[name] for name in (first, second) if name in failed}:
            return {"games": [_forfeited(fixture, [], absent) for fixture in match]}
        seconds, games = self.seconds or FOLDER_SECONDS, []
        with (
            PlayerProcess(files[first], seconds) as one,
            PlayerProcess(files[second], seconds) as other,
        ):
            for fixture in match:
                moves = (partial(process.move, seed=fixture[2]) for process in (one, other))
                games.append(self._play(dict(zip((first, second), moves)), fixture))
        return {"games": games}

    def _play(self, players: Mapping[str, Player], fixture: Fixture) -> Played:
        """Each of these players gives a legal move, or raises."""
        position, moves = self.start, self.opening(fixture[2]) if self.opening else []
        for move in moves:
            position = position.after(move)
        while choices := moves_left(position):
            if len(moves) == MAX_MOVES:
                return _played(fixture, moves, 0)
            name = fixture[:2][len(moves) % 2]
            try:
                moves.append(PASS if choices == [PASS] else players[name](position))
            except Forfeit as reason:
                return _forfeited(fixture, moves, {name: str(reason)})
            except Exception as error:
                error.add_note(f"The player {name} was to move in {position!r}.")
                raise
            position = after_turn(position, moves[-1])
        value = final_value(position)
        return _played(fixture, moves, 0 - value if len(moves) % 2 else value)  # never -0.0


def hold(
    referee: Referee,
    players: Entrants,
    known: Mapping[str, Player],
    games: int,
    seed: int | None,
    executor: Any,
) -> list[Played]:
    """All the games of a tournament. `known` are the players that may be entered by name."""
    from puzzlekit.experiments import experiment  # here, because its progress bar loads widgets

    seconds = referee.seconds
    if seconds is not None and not (hasattr(seconds, "__float__") and seconds > 0):
        raise ValueError(f"seconds must be a number above 0, not {seconds!r}.")
    if whole_number("games", games, 2, 100_000) % 2:
        raise ValueError("games must be even, so that each player moves first equally often.")
    chance = Seeded(settle_seed(seed))
    seeds = [chance.below(10**9) for _ in range(games // 2)]
    if isinstance(players, str | os.PathLike):
        files = files_in(Path(players).expanduser())
        matches = _matches(files, seeds)
        print(f"Running the code in {len(files)} files.")
        play_pair = partial(referee.play_files, files, _that_fail_to_load(files))
        rows = experiment(play_pair, matches, executor=executor)
        return [game for row in rows for game in row["games"]]
    entrants = _named(players, known)
    for name, player in entrants.items():
        if player is computer and seconds is not None:  # it must not forfeit by thinking too long
            entrants[name] = partial(computer, seconds=min(2, seconds / 2))
    fixtures = [fixture for match in _matches(entrants, seeds) for fixture in match]
    return experiment(partial(referee.play_functions, entrants), fixtures, executor=executor)


def _named(players: Any, known: Mapping[str, Player]) -> dict[str, Player]:
    """Players by name, from a dict or from a list of names and functions."""
    if isinstance(players, Mapping):
        return {str(name): find_player(player, known) for name, player in players.items()}
    if not isinstance(players, Iterable):
        raise TypeError(f'players must be a list, such as ["random", mine], not {players!r}.')
    found: dict[str, Player] = {}
    for player in (find_player(player, known) for player in players):
        if (name := name_of(player)) in found:
            raise ValueError(f"Two players are called {name}. Name them with a dict.")
        found[name] = player
    return found


def _matches(names: Iterable[str], seeds: list[int]) -> list[list[Fixture]]:
    """The fixtures of each pair."""
    pairs = list(combinations(names, 2))
    if not pairs:
        raise ValueError("A tournament needs at least two players.")
    return [
        [(first, second, seed) for seed in seeds for first, second in (pair, pair[::-1])]
        for pair in pairs
    ]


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


def _forfeited(fixture: Fixture, moves: list[Any], reasons: dict[str, str]) -> Played:
    first, second, _ = fixture
    value = (second in reasons) - (first in reasons)
    return _played(fixture, moves, value) | {"forfeits": reasons}


def _played(fixture: Fixture, moves: list[Any], value: float) -> Played:
    first, second, seed = fixture
    return {"seed": seed, "first": first, "second": second, "moves": moves, "value": value}
