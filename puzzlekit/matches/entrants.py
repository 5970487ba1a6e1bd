"""Other people's players: one that goes wrong forfeits its game, and the tournament goes on.

A player in a file runs in a process of its own, so that not even a crash or a change to the rules
reaches the referee. The referee sends pickles, which can carry a game that was defined in a
notebook. The player answers in JSON, because to read a stranger's pickle is to run their code.
"""

import json
import os
import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from copy import copy
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from puzzlekit.limits import Budget, Cause, Outcome, memory, supervise
from puzzlekit.limits.stranger import Room, family_seconds
from puzzlekit.players import Player, legal_move, seeded
from puzzlekit.state import IllegalMove, State
from puzzlekit.wording import brief, shortened

LOAD_SECONDS = 10.0  # of CPU, to run a player's file
_SPARE_SECONDS = 1.0  # a process that has not stopped its own player by then is ended
_SLOWEST_MACHINE = 30  # seconds by the clock, for one of CPU


class Forfeit(Exception):
    """A player loses this game. The message says why."""


def move_within(seconds: float, player: Player, position: State) -> Any:
    """A legal move, made within so much CPU time. Raises Forfeit."""
    budget = Budget(seconds, blocked_seconds=seconds + 1, printed=500)
    outcome = supervise(lambda: player(copy(position)), budget)
    if outcome.cause:
        raise Forfeit(_reason(outcome, seconds))
    try:
        return legal_move(position, outcome.value)
    except IllegalMove as refusal:
        raise Forfeit(f"an illegal move. {refusal}{_if_unwritten(repr(outcome.value))}") from None


def _reason(outcome: Outcome[Any], seconds: float) -> str:
    """In few words, since it stands in a line of the standings."""
    if outcome.cause in (Cause.TIME, Cause.BLOCKED):
        what = f"took over {seconds:g} s"
    elif outcome.cause is Cause.MEMORY:
        what = "used too much memory"
    else:
        what = shortened(f"{type(outcome.error).__name__}: {outcome.error}", 100)
    place = f" (line {outcome.line.number})" if outcome.line else ""
    return f"{what}{place}{_if_unwritten(what)}"


def _if_unwritten(fault: str) -> str:
    return " Is a function still `...`? Then it returns None." if "None" in fault else ""


def files_in(folder: Path) -> dict[str, Path]:
    """The players' files, by their names without .py."""
    if not folder.is_dir():
        raise TypeError(
            f'players must be a list, such as ["random", mine], or a folder of .py files, and '
            f"there is no folder {str(folder)!r}."
        )
    paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__"))]
    files = {path.stem: path.resolve() for path in paths if path.suffix.lower() == ".py"}
    others = [path.name for path in paths if path.resolve() not in files.values()]
    if others:
        print(f"Left out, as they are not .py files: {', '.join(others)}.")
    return files


class PlayerProcess:
    """The referee's end. The process starts when it is needed, and again if it has been ended."""

    def __init__(self, path: Path, seconds: float) -> None:
        self._path, self._seconds = path, seconds
        self._room: Room | None = None
        self._reader = ThreadPoolExecutor(1)  # reading a pipe has no time limit of its own

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end()
        self._reader.shutdown(wait=False)

    def start(self) -> None:
        if self._room is None:
            name = self._path.name
            self._room = Room({name: self._path}, hidden=[self._path.parent])
            self._process: Any = self._room.start(f"{__name__}:serve")
            import_path = [os.path.abspath(folder) for folder in sys.path]  # to find the game
            try:
                self._ask((name, self._seconds, import_path), LOAD_SECONDS)
            except Forfeit as reason:
                self._end()
                raise Forfeit(f"did not load: {reason}") from None

    def move(self, position: State, seed: int) -> Any:
        """A legal move. Raises Forfeit."""
        self.start()
        notation = self._ask((position, seed), self._seconds)
        for move in position.moves():
            if str(move) == notation:
                return move
        raise Forfeit(f"an illegal move: {brief(notation)}")

    def _ask(self, request: tuple[Any, ...], seconds: float) -> Any:
        import cloudpickle  # here, so that importing a game stays quick

        message = cloudpickle.dumps(request)
        try:
            reply = json.loads(self._exchange(message, seconds))
            answer, reason = reply["answer"], reply["forfeit"]
        except (OSError, ValueError, TypeError, KeyError):
            self._end()
            raise Forfeit("crashed") from None
        if reason:
            raise Forfeit(shortened(" ".join(str(reason).split())))
        return answer

    def _exchange(self, request: bytes, seconds: float) -> bytes:
        """The process minds its own limits. This ends one that cannot, or will not."""
        process, allowed = self._process, seconds + _SPARE_SECONDS

        def send_and_receive() -> bytes:
            process.stdin.write(request)
            process.stdin.flush()
            return process.stdout.readline(10_000)

        reply = self._reader.submit(send_and_receive)
        deadline, cpu_limit = time.monotonic() + _SLOWEST_MACHINE * allowed, None
        while not wait([reply], 0.05).done:  # most moves are made before the first costly look
            cpu = family_seconds(process.pid)
            cpu_limit = cpu_limit or cpu + allowed
            is_too_large = memory.family_mb(process.pid) > 2 * memory.MAX_GROWTH_MB
            if is_too_large or cpu > cpu_limit or time.monotonic() > deadline:
                self._end()
                what = "used too much memory" if is_too_large else f"took over {seconds:g} s"
                raise Forfeit(what)
        return reply.result()

    def _end(self) -> None:
        room, self._room = self._room, None
        if room:
            room.close()


def serve() -> None:
    """The player's end: load its file, then answer each position with a move."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard_stream in (0, 1):  # so that the player's own input and print disturb nothing
        os.dup2(nowhere, standard_stream)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]

    def reply(answer: Any = None, forfeit: str = "") -> None:
        replies.write(f"{json.dumps({'answer': answer, 'forfeit': forfeit})}\n".encode())

    name, seconds, import_path = pickle.load(requests)
    sys.path += import_path
    module = sys.modules["entrant"] = ModuleType("entrant")
    module.__file__ = os.path.abspath(name)
    loaded = supervise(lambda: _run_file(name, module), Budget(LOAD_SECONDS))
    if loaded.cause:
        return reply(forfeit=_reason(loaded, LOAD_SECONDS))
    player = getattr(module, "player", None)
    if not callable(player):
        return reply(forfeit="it defines no function called player")
    reply()
    while requests.peek():
        position, seed = pickle.load(requests)
        try:
            reply(str(move_within(seconds, seeded(player, seed), position)))
        except Forfeit as reason:
            reply(forfeit=str(reason))
    return None


def _run_file(name: str, module: ModuleType) -> None:
    exec(compile(Path(name).read_bytes(), name, "exec"), vars(module))
