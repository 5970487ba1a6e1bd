"""Make a job that runs on another thread pass through checkpoints. Until then they cost nothing."""

import ctypes
import dis
import sys
import traceback
from types import CodeType, FrameType
from typing import Any

from puzzlekit.limits.job import Stopped, current_job, must_stop_at

TOOL = 4  # one of the numbers in `sys.monitoring` that no debugger or profiler uses


class Monitored:
    """From Python 3.12, `sys.monitoring` reports the jumps and starts of chosen functions."""

    monitoring: Any = getattr(sys, "monitoring", None)
    _users: dict[CodeType, set["Monitored"]] = {}  # two jobs may be in the same function

    def switch_on(self, innermost: FrameType) -> None:
        """In each function that the job is inside now."""
        events = self.monitoring.events
        if self.monitoring.get_tool(TOOL) is None:
            self.monitoring.use_tool_id(TOOL, "puzzlekit")
        self.monitoring.register_callback(TOOL, events.JUMP, self._on_event)
        self.monitoring.register_callback(TOOL, events.PY_START, self._on_event)
        for frame, _ in traceback.walk_stack(innermost):
            self._users.setdefault(frame.f_code, set()).add(self)
            self.monitoring.set_local_events(TOOL, frame.f_code, events.JUMP | events.PY_START)

    def switch_off(self) -> None:
        for code, users in list(self._users.items()):
            users.discard(self)
            if not users and self._users.pop(code, None) is not None:
                self.monitoring.set_local_events(TOOL, code, 0)

    @staticmethod
    def _on_event(code: CodeType, source: int, target: int = -1) -> None:
        if target <= source and must_stop_at(sys._getframe(1)):  # a forward jump is no loop
            raise Stopped


class Traced:
    """Python 3.11 has only `sys.settrace`, which a thread must call for itself.

    So the interpreter is asked, through C, to call `_begin_tracing` on the job's thread at its
    next instruction. Make this object on that thread, and use it only while the thread lives.
    """

    def __init__(self) -> None:
        self._thread_state = ctypes.PYFUNCTYPE(ctypes.c_void_p)(
            ("PyThreadState_Get", ctypes.pythonapi)
        )()

    def switch_on(self, innermost: FrameType) -> None:
        _trace_frames(innermost)
        ctypes.pythonapi._PyEval_SetTrace(ctypes.c_void_p(self._thread_state), _begin_tracing, None)

    def switch_off(self) -> None:
        """The tracing ends with its thread."""


@ctypes.PYFUNCTYPE(ctypes.c_int)
def _begin_tracing() -> int:
    sys.settrace(_trace)
    return 0


def _trace_frames(innermost: FrameType) -> None:
    for frame, _ in traceback.walk_stack(innermost):
        frame.f_trace, frame.f_trace_opcodes = _trace, True


def _trace(frame: FrameType, event: str, _: object) -> None:
    if (event == "call" or (event == "opcode" and _is_loop_turning(frame))) and must_stop_at(frame):
        raise _StoppedByTracing


def _is_loop_turning(frame: FrameType) -> bool:
    names = (dis.opname[number] for number in frame.f_code.co_code[frame.f_lasti :: 2])
    return "BACKWARD" in next(name for name in names if name != "EXTENDED_ARG")


class _StoppedByTracing(Stopped):
    def __del__(self) -> None:
        """To raise an error ends the tracing. If a bare `except:` has swallowed it, begin again."""
        if current_job():
            _trace_frames(sys._getframe(1))
            sys.settrace(_trace)


Checkpoints = Monitored if Monitored.monitoring else Traced
