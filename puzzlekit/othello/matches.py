"""Othello's tournaments: each game begins with a few random moves, and is scored in discs."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from puzzlekit.matches import standings
from puzzlekit.matches.standings import Played
from puzzlekit.matches.tournament import Entrants, Fixture, Referee, hold
from puzzlekit.othello import opponents
from puzzlekit.othello.rules import Position, new
from puzzlekit.players import GENERAL, Player
from puzzlekit.seeds import Seeded


class Standings(standings.Standings):
    """Each game has its seed, black, white, black_discs, white_discs and transcript."""

    def __init__(self, games: list[Played], size: int = 8) -> None:
        super().__init__(games, new(size))

    def history(self, black: str, white: str, number: int = 0) -> list[Position]:
        return super().history(black, white, number)

    def _names(self, game: Played) -> tuple[str, str]:
        return game["black"], game["white"]

    def _value(self, game: Played) -> float:
        return game["black_discs"] - game["white_discs"]

    def _moves(self, game: Played) -> list[str]:
        return game["transcript"].split()


def tournament(
    players: Entrants,
    games: int = 20,
    *,
    seed: int | None = 0,
    size: int = 8,
    executor: Any = None,
    seconds: float | None = None,
) -> Standings:
    """`puzzlekit.tournament` for Othello. Each opening is played with both colours."""
    referee, known = _referee(size, seconds), {**opponents.players, **GENERAL}
    played = hold(referee, players, known, games, seed, executor)
    return Standings([_in_discs(game, size) for game in played], size)


def opening(seed: int | str, size: int = 8) -> list[str]:
    """A few random moves: six on the full board, four on 6x6 and two on 4x4."""
    chance, position, moves = Seeded(seed), new(size), []
    for _ in range(size - 2):
        moves.append(chance.choice(position.moves()))
        position = position.after(moves[-1])
    return moves


def play_out(entrants: Mapping[str, Player], size: int, fixture: Fixture) -> Played:
    """One game between two functions."""
    return _in_discs(_referee(size, None).play_functions(entrants, fixture), size)


def _referee(size: int, seconds: float | None) -> Referee:
    start = new(size)
    return Referee(start, seconds, partial(opening, size=start.size))


def _in_discs(game: Played, size: int) -> Played:
    """A finished game shares out every square. After a forfeit the other side has them all."""
    squares, lead, forfeits = int(size) ** 2, int(game["value"]), game.get("forfeits")
    black, white = (squares + lead) // 2, (squares - lead) // 2
    if forfeits:
        black, white = (0 if game[seat] in forfeits else squares for seat in ("first", "second"))
    row = {"seed": game["seed"], "black": game["first"], "white": game["second"]}
    row |= {"black_discs": black, "white_discs": white, "transcript": " ".join(game["moves"])}
    return row | {"forfeits": forfeits} if forfeits else row
