"""Let a pilot fly a game, and stop it with a message if it cannot."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from puzzlekit.limits import Budget, Cause, supervise
from puzzlekit.snake.cycles import cycle, shortcut
from puzzlekit.snake.grid import beside, step
from puzzlekit.snake.paths import Pilot, PilotError, Plan, astar, bfs, dfs, safe
from puzzlekit.snake.rules import Game, read_move
from puzzlekit.snake.tree import tree
from puzzlekit.state import IllegalMove
from puzzlekit.wording import brief, explained, shortened

_BUILT_IN = (dfs, bfs, astar, safe, cycle, shortcut, tree)
pilots: dict[str, Pilot] = {pilot.__name__: pilot for pilot in _BUILT_IN}
MAX_MOVES_PER_CELL = 5  # without eating; after that the pilot must be going round in circles
MAX_SECONDS = 60.0  # for one answer of a learner's pilot


class Starved(PilotError):
    """The pilot has stopped eating."""


def autoplay(game: Game, pilot: Pilot | str) -> Iterator[Game]:
    """Each state after the start, until the game is over. `pilot` is a function or a name.

    Raises PilotError if the pilot raises, returns nonsense, never eats or declines the board,
    or if it is stopped for taking too much time or memory.
    """
    return PilotRun(game, pilot).states()


def trial(game: Game, pilot: Pilot | str) -> dict[str, Any]:
    """Fly a whole game, and sum it up as a row for `experiment`."""
    run = PilotRun(game, pilot)
    # One job for the whole game, since a thread for each move would cost more than most pilots.
    limits = Budget(math.inf, step_seconds=MAX_SECONDS, steps=lambda: id(run.game))
    outcome = supervise(lambda: _play_out(run), limits)
    if outcome.cause not in (None, Cause.ERROR):
        raise PilotError(f"The pilot gave no move. {outcome.message}")
    return outcome.unwrap()


def _play_out(run: "PilotRun") -> dict[str, Any]:
    steps = 0
    try:
        for _ in run.states():
            steps += 1
        outcome = "won" if run.game.is_goal() else "crashed"
    except Starved:
        outcome = "starved"
    return {"outcome": outcome, "steps": steps, "length": run.game.length}


def find_pilot(pilot: Any) -> Pilot:
    found = pilots.get(pilot.strip().lower()) if isinstance(pilot, str) else pilot
    if not callable(found):
        raise ValueError(
            f"A pilot is a function or one of {', '.join(pilots)}, not {brief(pilot)}."
        )
    return found


class PilotRun:
    """A pilot at work: it remembers the plan, so that the pilot need remember nothing."""

    def __init__(self, game: Game, pilot: Pilot | str) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"A pilot flies a game, such as snake.new(), not {brief(game)}.")
        self.game, self.pilot = game, find_pilot(pilot)
        self.plan = Plan(())
        self.to_come: deque[str] = deque()
        self.hungry = 0  # moves since the last meal

    def states(self) -> Iterator[Game]:
        while not self.game.is_over():
            self.arrive(self.game.after(self.next_move()))
            yield self.game

    def next_move(self) -> str:
        game = self.game
        if self.hungry >= MAX_MOVES_PER_CELL * game.rows * game.cols:
            moves, self.hungry = self.hungry, 0  # if resumed, it gets as long again
            raise Starved(f"The pilot has not eaten for {moves:,} moves, so it was stopped.")
        if not self.to_come:
            self.plan = _ask(self.pilot, game)
            self.to_come = deque(self.plan.moves)
        return self.to_come[0]

    def arrive(self, game: Game) -> None:
        """Note that a move has been made. If it was not the plan's, the plan is dropped."""
        if self.to_come and step(self.game.head, self.to_come.popleft()) != game.head:
            self.to_come.clear()
        self.hungry = 0 if game.length > self.game.length else self.hungry + 1
        self.game = game


def _ask(pilot: Pilot, game: Game) -> Plan:
    """The pilot's answer as a plan, whichever form it came in."""
    answer = _answer_of(pilot, game.with_decoy_food())
    moves, searched, note, start = answer if isinstance(answer, Plan) else Plan(answer)
    if start not in (None, game.head):
        raise PilotError(f"A path starts with the head's cell, {game.head}, not {brief(start)}.")
    try:
        return Plan(_read_moves(moves), _read_cells(searched, game), shortened(str(note)))
    except IllegalMove:
        raise PilotError(
            f"The pilot returned {brief(moves)}. It must return a move (U, D, L or R), "
            "a list of moves or a Plan. For a path of cells, return snake.Plan.along(path)."
        ) from None
    except (TypeError, KeyError):
        raise PilotError(
            f"A plan's searched cells must be (row, col) cells of the board: {brief(searched)}."
        ) from None


def _answer_of(pilot: Pilot, game: Game) -> Any:
    if pilot in _BUILT_IN:  # they always end, and a thread would cost more than most of their moves
        return pilot(game)
    outcome = supervise(lambda: pilot(game), Budget(MAX_SECONDS))
    if outcome.cause is None or isinstance(outcome.error, PilotError):
        return outcome.unwrap()
    if outcome.error and outcome.cause in (Cause.ERROR, Cause.RECURSION):
        raise PilotError(f"The pilot raised {explained(outcome.error)}") from outcome.error
    raise PilotError(f"The pilot gave no move. {outcome.message}")


def _read_moves(moves: Any) -> list[str]:
    several = isinstance(moves, Sequence) and not isinstance(moves, str) and len(moves) > 0
    return [read_move(move) for move in (moves if several else [moves])]


def _read_cells(cells: Any, game: Game) -> list[Any]:
    board, once_each = beside(game.rows, game.cols), dict.fromkeys(map(tuple, cells))
    if strays := once_each.keys() - board.keys():
        raise KeyError(strays)
    return list(once_each)
