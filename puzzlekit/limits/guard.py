"""Keeps a stranger's code inside its room, by an audit hook. `stranger.py` makes the room.

The room's `sitecustomize.py` runs this file, so it can import nothing of the package. Python
tells the hook of each file, connection and program before it opens one, and the hook may refuse.
Code in C is not audited, so other programs are refused outright: they could do anything.
"""

import errno
import json
import os
import sys
from pathlib import Path
from typing import Any

PREFIX = "puzzlekit-room-"  # of each room's name
OWN, RULES, REFUSALS = "own", "rules.json", "refusals.txt"  # what is inside a room
MAX_REFUSALS = 10

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each audit event that changes files, the places of those files among its arguments.
_CHANGES = {
    "os.mkdir": [0], "os.truncate": [0], "os.chmod": [0], "os.chown": [0], "os.utime": [0],
    "os.rename": [0, 1], "os.link": [0, 1], "os.symlink": [1], "sqlite3.connect": [0],
}  # fmt: skip
_DELETES = {"os.remove", "os.rmdir", "shutil.rmtree"}
_LISTS = {"os.listdir", "os.scandir"}
_SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}
_LOOKS_UP = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}
_STARTS = {"os.system", "os.spawn", "os.startfile"}  # a fork is allowed, as it keeps the hook
# Matplotlib and Python's own library run these to find fonts and to learn about the machine.
_HARMLESS_PROGRAMS = {"fc-list", "system_profiler", "uname", "ldconfig"}


class Guard:
    def __init__(self, room: Path) -> None:
        rules = json.loads((room / RULES).read_text("utf-8"))
        self._room, self._refused = room, 0
        self._hidden = set(map(Path, rules["hidden"]))
        self._readable = {room, *map(_resolved, [sys.prefix, *sys.path, *rules["readable"]])}

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        deed = self._forbidden_deed(event, arguments)
        if not deed:
            return
        line = f"Refused: {' '.join(deed.split())[:200]}"
        self._refused += 1
        if self._refused <= MAX_REFUSALS:
            with open(str(self._room / REFUSALS), "a", encoding="utf-8", errors="replace") as log:
                log.write(f"{line}\n")
        error = PermissionError(line)
        error.errno = errno.EPERM  # libraries tell errors apart by this
        raise error

    def _forbidden_deed(self, event: str, arguments: tuple[Any, ...]) -> str | None:
        if event == "open" and arguments[2] & _WRITING:
            is_our_note = arguments[0] == str(self._room / REFUSALS) and arguments[1] == "a"
            return None if is_our_note else self._if_outside("writing to", arguments[0])
        if event == "open" or event in _LISTS:
            return self._if_hidden(arguments[0])
        if event == "os.mkdir" and os.path.isdir(arguments[0]):
            return None  # nothing will change, and `makedirs(exist_ok=True)` asks this all the time
        if event in _CHANGES:
            deeds = (self._if_outside("writing to", arguments[at]) for at in _CHANGES[event])
            return next(filter(None, deeds), None)
        if event in _DELETES:
            return self._if_outside("deleting", arguments[0])
        if event in _SENDS:
            return self._if_network(arguments[1])
        if event in _LOOKS_UP and arguments[0] not in (None, "localhost", "127.0.0.1", "::1"):
            return f"a network connection to {arguments[0]}"
        if event in ("subprocess.Popen", "os.exec", "os.posix_spawn"):
            return self._if_unguarded(arguments[0], arguments[1], arguments[-1])
        if event in _STARTS:
            return "starting another program"
        if event in ("os.kill", "os.killpg") and arguments[1] and not _is_own(arguments[0]):
            return "stopping another program"
        return None

    def _if_outside(self, verb: str, file: Any) -> str | None:
        if isinstance(file, int) or file in (os.devnull, ":memory:"):  # an int is open already
            return None
        path = _resolved(file)
        is_own = path.is_relative_to(self._room / OWN)
        is_shared_memory = path.is_relative_to("/dev/shm") and path.name.startswith("pym-")
        return None if is_own or is_shared_memory else f"{verb} {path}"

    def _if_hidden(self, file: Any) -> str | None:
        """The nearest folder that has a rule decides. Other rooms are always hidden."""
        if isinstance(file, int):
            return None
        path = _resolved(file or ".")
        for place in (path, *path.parents):
            if place in self._hidden:
                return f"reading {path}"
            if place in self._readable:
                return None
            if place.name.startswith(PREFIX) and place.parent == self._room.parent:
                return f"reading {path}"
        return None

    def _if_network(self, address: Any) -> str | None:
        if isinstance(address, str):  # a socket that is a file, as multiprocessing makes
            return self._if_outside("a connection to", address)
        # On Windows, asyncio talks to itself through a pair of sockets that it connects here.
        if address is None or sys._getframe(3).f_code.co_name.endswith("socketpair"):
            return None
        return f"a network connection to {address[0]}"

    def _if_unguarded(self, program: Any, command: Any, environment: Any) -> str | None:
        """This same Python may start, if its environment leads it to this guard."""
        name = os.fsdecode(program) if program else str(command)  # Windows gives only the line
        paths = (os.environ if environment is None else environment).get("PYTHONPATH", "")
        is_python = name.lstrip('"').startswith(sys.executable)
        is_guarded = is_python and str(self._room) in paths.split(os.pathsep)
        is_harmless = os.path.basename(name) in _HARMLESS_PROGRAMS
        return None if is_guarded or is_harmless else f"starting {name}"


def _resolved(file: Any) -> Path:
    return Path(os.path.realpath(os.fsdecode(file)))


def _is_own(pid: int) -> bool:
    import psutil

    return pid in (os.getpid(), *(child.pid for child in psutil.Process().children(True)))


if __name__ == "sitecustomize":
    sys.addaudithook(Guard(Path(__file__).parent))
