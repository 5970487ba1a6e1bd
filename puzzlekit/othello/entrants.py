"""Other people's players: one that goes wrong forfeits its game, and the tournament goes on.

A player in a file runs in a process of its own, so that not even a crash or a change to the rules
reaches the referee. The two talk in lines of JSON. This guards against accidents and pranks: it is
no sandbox, and the code can do whatever its user can.
"""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL, PIPE
from types import ModuleType
from typing import Any, Self

from puzzlekit.limits import Budget, Cause, Outcome, memory, supervise
from puzzlekit.othello.opponents import Player, seeded
from puzzlekit.othello.rules import Position, notation
from puzzlekit.state import IllegalMove
from puzzlekit.wording import shortened

LOAD_SECONDS = 10.0  # of CPU, to run a player's file
_SPARE_SECONDS = 1.0  # a process that has not stopped its own player by then is ended
_SLOWEST_MACHINE = 30  # seconds by the clock, for one of CPU


class Forfeit(Exception):
    """A player loses this game. The message says why."""


def move_within(seconds: float, player: Player, position: Position) -> str:
    """A legal move, made within so much CPU time. Raises Forfeit."""
    limits = Budget(seconds=seconds, blocked_seconds=seconds + 1, printed=500)
    outcome = supervise(lambda: player(replace(position)), limits)
    if outcome.cause:
        raise Forfeit(_reason(outcome, seconds))
    return _legal(outcome.value, position)


def _legal(move: Any, position: Position) -> str:
    try:
        position.after(move)
    except IllegalMove as refusal:
        raise Forfeit(f"an illegal move. {refusal}") from None
    return notation(move)


def _reason(outcome: Outcome[Any], seconds: float) -> str:
    """In few words, since it stands in a line of the standings."""
    if outcome.cause in (Cause.TIME, Cause.BLOCKED):
        what = f"took over {seconds:g} s"
    elif outcome.cause is Cause.MEMORY:
        what = "used too much memory"
    else:
        what = shortened(f"{type(outcome.error).__name__}: {outcome.error}", 100)
    return f"{what} (line {outcome.line.number})" if outcome.line else what


def files_in(folder: Path) -> dict[str, Path]:
    """The players' files, by their names without .py."""
    if not folder.is_dir():
        raise TypeError(
            f'players must be a list, such as ["greedy", mine], or a folder of .py files, and '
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
        self._process: Any = None
        self._reader = ThreadPoolExecutor(1)  # reading a pipe has no time limit of its own

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end()
        self._reader.shutdown(wait=False)

    def start(self) -> None:
        import psutil  # here, so that importing the game stays quick

        if self._process is None:
            # -P: a student's random.py in the folder must not take the place of Python's.
            command = [sys.executable, "-P", "-c", f"import {__name__} as it; it.serve()"]
            self._process = psutil.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
            try:
                self._ask([str(self._path), self._seconds], LOAD_SECONDS)
            except Forfeit as reason:
                self._end()
                raise Forfeit(f"did not load: {reason}") from None

    def move(self, position: Position, seed: int) -> str:
        """A legal move. Raises Forfeit."""
        self.start()
        request = [position.mine, position.theirs, position.turn, position.size, seed]
        return _legal(self._ask(request, self._seconds), position)

    def _ask(self, request: list[Any], seconds: float) -> Any:
        import psutil

        try:
            reply = json.loads(self._exchange(f"{json.dumps(request)}\n".encode(), seconds))
            answer, reason = reply["answer"], reply["forfeit"]
        except (OSError, ValueError, TypeError, KeyError, psutil.Error):
            self._end()
            raise Forfeit("crashed") from None
        if reason:
            raise Forfeit(shortened(" ".join(str(reason).split())))
        return answer

    def _exchange(self, request: bytes, seconds: float) -> bytes:
        """The process minds its own limits. This ends one that cannot, or will not."""
        process, allowed = self._process, seconds + _SPARE_SECONDS
        cpu_limit = sum(process.cpu_times()[:2]) + allowed
        deadline = time.monotonic() + _SLOWEST_MACHINE * allowed
        process.stdin.write(request)
        process.stdin.flush()
        reply = self._reader.submit(process.stdout.readline, 10_000)
        while not wait([reply], 0.05).done:
            is_too_large = process.memory_info().rss / 1e6 > 2 * memory.MAX_GROWTH_MB
            is_late = sum(process.cpu_times()[:2]) > cpu_limit or time.monotonic() > deadline
            if is_too_large or is_late:
                self._end()
                raise Forfeit(
                    "used too much memory" if is_too_large else f"took over {seconds:g} s"
                )
        return reply.result()

    def _end(self) -> None:
        import psutil

        process, self._process = self._process, None
        if process:
            with suppress(psutil.Error):
                for member in [*process.children(recursive=True), process]:
                    member.kill()
            process.wait()
            for pipe in (process.stdin, process.stdout):
                with suppress(OSError):
                    pipe.close()


def _run_file(path: str, module: ModuleType) -> None:
    exec(compile(Path(path).read_bytes(), path, "exec"), vars(module))


def serve() -> None:
    """The player's end: load its file, then answer each position with a move."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard_stream in (0, 1):  # so that the player's own input and print disturb nothing
        os.dup2(nowhere, standard_stream)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]

    def reply(answer: Any = None, forfeit: str = "") -> None:
        replies.write(f"{json.dumps({'answer': answer, 'forfeit': forfeit})}\n".encode())

    path, seconds = json.loads(requests.readline())
    sys.path.append(str(Path(path).parent))
    module = sys.modules["entrant"] = ModuleType("entrant")
    module.__file__ = path
    loaded = supervise(lambda: _run_file(path, module), Budget(LOAD_SECONDS))
    if loaded.cause:
        return reply(forfeit=_reason(loaded, LOAD_SECONDS))
    player = getattr(module, "player", None)
    if not callable(player):
        return reply(forfeit="it defines no function called player")
    reply()
    for request in requests:
        *fields, seed = json.loads(request)
        try:
            reply(move_within(seconds, seeded(player, seed), Position(*fields)))
        except Forfeit as reason:
            reply(forfeit=str(reason))
    return None
