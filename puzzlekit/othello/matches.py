"""Tournaments. Every opening is played twice, with the colours swapped, so luck favours neither."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from math import sqrt
from typing import Any

from puzzlekit.chance import Chance, settle_seed
from puzzlekit.othello.charts import standings
from puzzlekit.othello.opponents import Player, checked_move, find_player
from puzzlekit.othello.rules import BLACK, WHITE, new
from puzzlekit.reading import whole_number

Game = dict[str, Any]  # black, white, black_discs, white_discs, transcript, seed


def opening(seed: int | str, size: int = 8) -> list[str]:
    """A few random moves: six on the full board, four on 6x6 and two on 4x4."""
    chance, position, moves = Chance(seed), new(size), []
    for _ in range(size - 2):
        moves.append(chance.choice(position.moves()))
        position = position.after(moves[-1])
    return moves


def play_out(entrants: Mapping[str, Player], size: int, fixture: tuple[str, str, int]) -> Game:
    black, white, seed = fixture
    names, moves, position = {BLACK: black, WHITE: white}, opening(seed, size), new(size)
    sides = {turn: _seeded(entrants[name], seed) for turn, name in names.items()}
    for move in moves:
        position = position.after(move)
    while not position.is_over():
        moves.append(checked_move(names[position.turn], sides[position.turn], position))
        position = position.after(moves[-1])
    discs = dict(zip(("black_discs", "white_discs"), position.score()))
    return {"seed": seed, "black": black, "white": white, **discs, "transcript": " ".join(moves)}


def _seeded(player: Player, seed: int) -> Player:
    takes_seed = "seed" in inspect.signature(player).parameters
    return partial(player, seed=seed) if takes_seed else player


@dataclass(frozen=True, repr=False)
class Standings:
    """Who beat whom. A win counts 1 and a draw a half."""

    games: list[Game]

    @property
    def names(self) -> list[str]:
        """The players, best first."""
        names = dict.fromkeys(game[side] for game in self.games for side in ("black", "white"))
        return sorted(names, key=self.share, reverse=True)

    def share(self, name: str, against: str | None = None) -> float:
        """The share of the points that a player won, from 0 to 1."""
        points = self._points(name, against)
        return sum(points) / len(points)

    def interval(self, name: str, against: str | None = None) -> tuple[float, float]:
        """Where the true share probably lies: Wilson's 95% interval, honest even at 100%."""
        share, count = self.share(name, against), len(self._points(name, against))
        doubt = 1.96**2 / count
        middle, reach = share + doubt / 2, sqrt(doubt * share * (1 - share) + doubt**2 / 4)
        low, high = (middle - reach) / (1 + doubt), (middle + reach) / (1 + doubt)
        return max(0.0, min(low, share)), min(1.0, max(high, share))

    def plot(self, *, title: str | None = None, ax: Any = None) -> Any:
        """Each player's share of the points, with its error bar."""
        shares = {name: (self.share(name), *self.interval(name)) for name in self.names}
        return standings(shares, len(self._points(self.names[0], None)), title, ax)

    def __repr__(self) -> str:
        """A row for each player, with its share against the player of each column."""
        names = self.names
        rows = [["", *names, "overall"]]
        for name in names:
            shares = ["-" if other == name else f"{self.share(name, other):.0%}" for other in names]
            rows.append([name, *shares, f"{self.share(name):.0%}"])
        widths = [max(map(len, column)) for column in zip(*rows)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)

    def _points(self, name: str, against: str | None) -> list[float]:
        points = []
        for game in self.games:
            for own, other in (("black", "white"), ("white", "black")):
                if game[own] == name and against in (None, game[other]):
                    lead = game[f"{own}_discs"] - game[f"{other}_discs"]
                    points.append(1.0 if lead > 0 else 0.5 if lead == 0 else 0.0)
        if not points:
            raise ValueError(f"{name!r} played no games{f' against {against!r}' * bool(against)}.")
        return points


def named(players: Mapping[str, str | Player] | Iterable[str | Player]) -> dict[str, Player]:
    """Players by name, from a dict or from a list of names and functions."""
    if isinstance(players, Mapping):
        return {str(name): find_player(player) for name, player in players.items()}
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise TypeError(f'players must be a list, such as ["greedy", mine], not {players!r}.')
    found: dict[str, Player] = {}
    for player in map(find_player, players):
        if (name := getattr(player, "__name__", "yours")) in found:
            raise ValueError(f"Two players are called {name}. Name them with a dict.")
        found[name] = player
    return found


def tournament(
    players: Mapping[str, str | Player] | Iterable[str | Player],
    games: int = 20,
    *,
    seed: int | None = 0,
    size: int = 8,
    executor: Any = None,
) -> Standings:
    """Every pair plays `games` games. A player with a `seed` parameter is given its game's seed."""
    from puzzlekit.experiments import experiment  # here, because its progress bar loads widgets

    entrants, size = named(players), new(size).size
    if len(entrants) < 2:
        raise ValueError("A tournament needs at least two players.")
    if whole_number("games", games, 2, 100_000) % 2:
        raise ValueError("games must be even, so that each opening is played with both colours.")
    chance = Chance(settle_seed(seed))
    seeds = [chance.below(10**9) for _ in range(games // 2)]
    fixtures = [
        (black, white, opening_seed)
        for pair in combinations(entrants, 2)
        for opening_seed in seeds
        for black, white in (pair, pair[::-1])
    ]
    return Standings(experiment(partial(play_out, entrants, size), fixtures, executor=executor))
