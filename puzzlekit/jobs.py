"""Run a function on its own thread, and stop it even if it loops for ever."""

import contextvars
import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class Stopped(BaseException):
    """Raised inside a job that is told to stop. `except Exception` does not swallow it."""


class Job(Generic[T]):
    """Starts at once. `future` gets the function's value or its error."""

    def __init__(self, function: Callable[[], T]) -> None:
        self.future: Future[T] = Future()
        self.future.set_running_or_notify_cancel()
        context = contextvars.copy_context()  # so that prints go to the cell that started the job
        self._thread = threading.Thread(target=context.run, args=(self._run, function), daemon=True)
        self._thread.start()

    def stop(self, grace: float = 0.0) -> None:
        """Give the job `grace` seconds to end by itself, then interrupt it. Does not wait."""
        if not self.future.done():
            threading.Thread(target=self._interrupt, args=(grace,), daemon=True).start()

    def _run(self, function: Callable[[], T]) -> None:
        try:
            try:
                self.future.set_result(function())
            except Exception as error:
                self.future.set_exception(error)
        except BaseException as error:  # Stopped or exit(), which must not reach the kernel's loop
            if not self.future.done():
                self.future.set_exception(RuntimeError(f"ended by {type(error).__name__}"))

    def _interrupt(self, grace: float) -> None:
        self._thread.join(grace)
        # Signals reach only the main thread and alarms do not exist on Windows; this call works
        # everywhere. It is repeated, because a bare `except:` may swallow hundreds.
        while self._thread.is_alive() and not self.future.done():
            thread = ctypes.c_ulong(self._thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Stopped))
            self._thread.join(0.002)
