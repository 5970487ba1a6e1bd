"""The one thing that a board is doing by itself: thinking, playing on, or nothing."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from puzzlekit.jobs import Job
from puzzlekit.search import Budget, OutOfBudget

T = TypeVar("T")


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


class Activity:
    """Beginning something new cancels the old, so no task is ever left behind.

    In a plain script there is no event loop. There, whatever is begun runs to its end at once,
    with no waiting for animations.
    """

    def __init__(
        self, on_error: Callable[[Exception], None], on_change: Callable[[], None]
    ) -> None:
        self.loop = running_loop()
        self.label = ""  # what is being thought about
        self.budget: Budget | None = None
        self._task: asyncio.Task[None] | None = None
        self._on_error, self._on_change = on_error, on_change

    @property
    def idle(self) -> bool:
        return self._task is None or self._task.done()

    def begin(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self.cancel()
        if loop := self.loop or running_loop():
            self._task = loop.create_task(self._guarded(work))
        else:
            asyncio.run(self._to_the_end(work))
        self._on_change()

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._task, self.label, self.budget = None, "", None

    async def wait(self, seconds: float) -> None:
        await asyncio.sleep(seconds if self.loop else 0)

    async def think(
        self, label: str, job: Callable[[Budget], T], seconds: float | None = None
    ) -> T:
        """Run a job on a thread. With a label, its progress and a Cancel button are shown."""
        budget = Budget(seconds)
        self.label, self.budget = label, budget
        if label:
            self._on_change()
        thread = Job(lambda: job(budget))
        answer = asyncio.wrap_future(thread.future)
        try:
            # A job that minds its budget stops by itself; the extra second is for one that cannot.
            await asyncio.wait([answer], timeout=budget.seconds + 1)
            if not answer.done():
                raise OutOfBudget(f"There was no answer within {budget.seconds:g} seconds.")
            return answer.result()
        finally:
            answer.cancel()
            budget.cancel()
            thread.stop(grace=0.5)
            if self.budget is budget:
                self.label, self.budget = "", None

    async def _guarded(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            await work()
        except Exception as error:  # in a task it would otherwise be shown nowhere at all
            self._on_error(error)
        self._on_change()

    async def _to_the_end(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._task = asyncio.create_task(self._guarded(work))
        while self._task and not self._task.done():
            await asyncio.wait([self._task])
