"""Keep a job from flooding the page or ending the kernel. For other code nothing changes."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from puzzlekit.limits.job import current_job
from puzzlekit.wording import shell

_DISPLAY_CHARACTERS = 200  # what one `display` counts as
_lock = threading.Lock()
_jobs_running = 0


@contextmanager
def page_guarded() -> Iterator[None]:
    """Put stand-ins in place, and take them away when the last job that needs them has ended."""
    global _jobs_running
    with _lock:
        _jobs_running += 1
        for owner, name, in_a_job in _guarded():
            usual = getattr(owner, name, None)
            if usual and not isinstance(usual, _StandIn):
                with suppress(AttributeError):  # a stream that cannot be changed
                    setattr(owner, name, _StandIn(usual, in_a_job))
    try:
        yield
    finally:
        with _lock:
            _jobs_running -= 1
            for owner, name, _ in _guarded():
                if not _jobs_running and isinstance(method := getattr(owner, name, None), _StandIn):
                    setattr(owner, name, method.usual)


def _guarded() -> list[tuple[Any, str, Callable[..., Any]]]:
    """Each object, the name of its method, and what a job gets in place of that."""
    return [
        (sys.stdout, "write", _write),
        (sys.stderr, "write", _write),
        (getattr(shell(), "display_pub", None), "publish", _publish),
        (shell(), "ask_exit", lambda usual: sys.exit()),  # what `exit()` calls in a notebook
    ]


class _StandIn:
    def __init__(self, usual: Callable[..., Any], in_a_job: Callable[..., Any]) -> None:
        self.usual, self._in_a_job = usual, in_a_job

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        job = current_job()
        if job is None or job.is_printing:  # IPython wraps `write` too, so one may call another
            return self.usual(*arguments, **options)
        job.is_printing = True
        try:
            return self._in_a_job(self.usual, *arguments, **options)
        finally:
            job.is_printing = False


def _write(write: Callable[[str], Any], text: str) -> Any:
    if not isinstance(text, str):
        return write(text)  # which raises the usual error
    room = _take_room(len(text))
    if room >= 0:
        write(text if len(text) <= room else f"{text[:room]}\n... and more, not shown.\n")
    return len(text)


def _publish(publish: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    is_update = options.get("update")  # such as a progress bar's, which adds nothing to the page
    if is_update or (room := _take_room(_DISPLAY_CHARACTERS)) >= _DISPLAY_CHARACTERS:
        publish(*arguments, **options)
    elif room >= 0:
        print("... and more, not shown.")


def _take_room(characters: int) -> int:
    """The room that the job had before."""
    job = current_job()
    assert job
    room, job.room_to_print = job.room_to_print, job.room_to_print - characters
    return room
