"""Paths through cells that the body will have left by the time the head arrives."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from puzzlekit.snake.grid import Cell, beside, distance
from puzzlekit.snake.plans import Path, food_of
from puzzlekit.snake.rules import Game

# The ways to pass time in a tight corner can be too many to try.
MAX_LENGTHS, MAX_STEPS = 30, 20_000


def opening_times(game: Game) -> dict[Cell, int]:
    """For each cell of the body, the first move on which the head may enter it."""
    return {cell: time for time, cell in enumerate(game.body[::-1], 1 + game.tail_is_solid)}


def dawdle(game: Game, to_beat: int) -> Path:
    """The shortest path to the food of fewer than `to_beat` moves, or an empty one.

    A search that enters each cell once, as early as it can, misses a path that comes late on
    purpose to find a door open. So try each possible length in turn, depth first.
    """
    food, opens = food_of(game), opening_times(game)
    lengths = range(distance(game.head, food), to_beat, 2)  # a detour always adds an even number
    # Skip the lengths that would be too short even for a snake that could stand still.
    first = bisect_left(lengths, True, key=lambda n: game.head in _latest_times(game, n, opens))
    tried = (path for n in lengths[first:][:MAX_LENGTHS] for path in _paths(game, n, opens))
    return next((path for path in islice(tried, MAX_STEPS) if path[-1] == food), [])


def _paths(game: Game, moves: int, opens: dict[Cell, int]) -> Iterator[Path]:
    """Every start of a path that might still reach the food in so many moves."""
    near, latest = beside(game.rows, game.cols), _latest_times(game, moves, opens)
    solid_for = game.length - 1 + game.tail_is_solid  # moves for which the head's trail is fatal
    path: Path = []
    stack = [(game.head, 0)]
    while stack:
        cell, time = stack.pop()
        path[time:] = [cell]
        yield path
        trail = path[max(0, len(path) - solid_for) :]
        for child in near[cell]:
            if opens.get(child, 0) <= time + 1 <= latest.get(child, 0) and child not in trail:
                stack.append((child, time + 1))


def _latest_times(game: Game, moves: int, opens: dict[Cell, int]) -> dict[Cell, int]:
    """The last move on which the head could enter each cell and still be in time."""
    near, frontier = beside(game.rows, game.cols), [food_of(game)]
    latest = {frontier[0]: moves}
    for cell in frontier:
        for before in near[cell]:
            soonest = 0 if before == game.head else opens.get(before, 1)
            if before not in latest and soonest < latest[cell]:
                latest[before] = latest[cell] - 1
                frontier.append(before)
    return latest
