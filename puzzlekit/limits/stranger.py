"""The one way to start a stranger's code: a student's notebook, or a player in a tournament.

The code gets a room, which is a temporary folder with its own home, cache and working folder.
Every Python that starts with the room's environment runs `guard.py` first, which refuses to write
outside the room or to use the network. This stops accidents and pranks. Malice needs a container.
"""

import json
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from puzzlekit.limits import guard

# All that the code learns of our environment. Tokens and passwords are kept in the rest.
_PASSED_ON = (
    "PATH", "PATHEXT", "SYSTEMROOT", "WINDIR", "LANG", "LC_ALL", "LC_CTYPE", "TZ",
    "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "PYTHONUTF8",
)  # fmt: skip


class Room:
    """Use it in a `with`. Leaving that ends what `start` started, and deletes the folder.

    `files` are copied to the working folder, each under its key. The code cannot read the
    `hidden` folders, except for the files and folders inside them that are `readable`.
    """

    def __init__(
        self,
        files: Mapping[str, Path] | None = None,
        hidden: Iterable[Path] = (),
        readable: Iterable[Path] = (),
    ) -> None:
        self._temporary = TemporaryDirectory(prefix=guard.PREFIX, ignore_cleanup_errors=True)
        self._root = Path(self._temporary.name).resolve()
        self._processes: list[subprocess.Popen[bytes]] = []
        own = self._root / guard.OWN
        self.folder, self.home, self._tmp = own / "work", own / "home", own / "tmp"
        for folder in (self.folder, self.home, self._tmp):
            folder.mkdir(parents=True)
        for name, path in (files or {}).items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, self.folder / name)
        # Python imports a module called sitecustomize, if there is one, before any other code.
        run = f"exec(compile(open({guard.__file__!a}, 'rb').read(), {guard.__file__!a}, 'exec'))"
        (self._root / "sitecustomize.py").write_text(run, "ascii")
        rules = {
            "hidden": [str(path) for path in hidden],
            "readable": [str(path) for path in (Path(__file__).parents[1], *readable)],
        }
        resolved = {key: list(map(os.path.realpath, paths)) for key, paths in rules.items()}
        (self._root / guard.RULES).write_text(json.dumps(resolved), "utf-8")
        (self._root / guard.REFUSALS).touch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for process in self._processes:
            end_family(process.pid)
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):  # what was left in it can no longer be sent
                    pipe.close()
        self._processes.clear()
        self._temporary.cleanup()

    def environment(self) -> dict[str, str]:
        """For a Python that is to run in this room, with `folder` as its working folder."""
        paths = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
        homes = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PUZZLEKIT_HOME")
        return {
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            **dict.fromkeys(homes, str(self.home)),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._tmp)),
            "PYTHONPATH": os.pathsep.join([str(self._root), *map(os.path.abspath, paths)]),
            "PYTHONUSERBASE": site.getuserbase(),  # where `pip install --user` put the packages
            "PYTHONSAFEPATH": "1",  # a student's random.py must not take the place of Python's
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",  # sets keep one order, so that one answer gets one result
        }

    def start(self, function: str) -> "subprocess.Popen[bytes]":
        """Call "module:function" in a new Python, with pipes to its input and its output."""
        code = f"import pkgutil; pkgutil.resolve_name({function!r})()"
        process = subprocess.Popen(
            [sys.executable, "-c", code],
            cwd=self.folder,
            env=self.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._processes.append(process)
        return process

    def refusals(self) -> list[str]:
        """What the code has tried in vain so far, such as "Refused: writing to /home/x.csv"."""
        lines = (self._root / guard.REFUSALS).read_text("utf-8", "replace").splitlines()
        return list(dict.fromkeys(lines))


def family_seconds(pid: int) -> float:
    """The CPU time of a process and all that it has started.

    The family counts because on Windows a virtual environment's Python only launches the real one.
    """
    import psutil  # here, so that importing a game stays quick

    seconds = 0.0
    for process in _family(pid):
        with suppress(psutil.Error):  # it has just ended
            seconds += sum(process.cpu_times()[:4])  # its own, and its finished children's
    return seconds


def end_family(pid: int) -> None:
    import psutil

    for process in _family(pid):
        with suppress(psutil.Error):
            process.kill()


def _family(pid: int) -> list[Any]:
    import psutil

    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    return []
