"""How much memory the kernel holds, how much a search may add, and giving it back afterwards.

All sizes are in megabytes. psutil is imported late, so that importing a game stays quick.
"""

import ctypes
import gc
import os
import sys
import traceback
from contextlib import suppress
from inspect import CO_OPTIMIZED

MAX_GROWTH_MB = 500.0
WORTH_RELEASING_MB = 50.0
_after_last_release = 250.0  # a kernel smaller than this has no garbage worth the wait


def used() -> float:
    import psutil

    return psutil.Process().memory_info().rss / 1e6


def family_mb(pid: int | None) -> float:
    """The memory of a process and all that it has started. Shared pages count each time."""
    import psutil

    family, size = [], 0
    if pid:
        with suppress(psutil.Error):
            family = [parent := psutil.Process(pid), *parent.children(recursive=True)]
    for process in family:
        with suppress(psutil.Error):  # it has just ended
            size += process.memory_info().rss
    return size / 1e6


def free() -> float:
    """What the machine has free, or what is left of this user's share of a hub if that is less."""
    import psutil

    on_the_machine = psutil.virtual_memory().available / 1e6
    share = int(os.environ.get("MEM_LIMIT") or 0) / 1e6  # JupyterHub and Binder set it, in bytes
    if not share:
        return on_the_machine
    server = int(os.environ.get("JPY_PARENT_PID") or 0)  # whose children are the user's kernels
    return min(on_the_machine, share - max(used(), family_mb(server)))


def room() -> float:
    """What a search may add. It gets half of what is free, as a full set doubles in one step."""
    return max(0.0, min(MAX_GROWTH_MB, free() / 2))


def level() -> float:
    """The memory in use, less the garbage of earlier searches if there may be enough to matter."""
    if used() > _after_last_release + WORTH_RELEASING_MB:
        release()
    return used()


def release(error: BaseException | None = None) -> None:
    """Free garbage, with the variables of each function that an error has passed through.

    A notebook keeps its last error, and that would keep a stopped search's whole frontier.
    """
    global _after_last_release
    while error is not None:
        for frame, _ in traceback.walk_tb(error.__traceback__):
            with suppress(RuntimeError):  # the frame is still running
                frame.clear()
                if isinstance(frame.f_locals, dict) and frame.f_code.co_flags & CO_OPTIMIZED:
                    frame.f_locals.clear()  # before Python 3.13, this is a second copy of them
        error = error.__context__
    gc.collect()
    _give_back()
    _after_last_release = used()


def _give_back() -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has this call, and needs it to let go
            ctypes.CDLL(None).malloc_trim(0)
