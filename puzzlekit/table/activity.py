"""The one thing that a board is doing by itself: thinking, playing on, or nothing."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from puzzlekit.limits import Cause, Outcome, supervise_async
from puzzlekit.search import Budget
from puzzlekit.state import IllegalMove, ParseError
from puzzlekit.table.view import Remember
from puzzlekit.wording import explained


class NoAnswer(Exception):
    """A job failed or was stopped. The message says why, and names the learner's line."""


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
        self,
        label: str,
        job: Callable[[Budget], Any],
        seconds: float | None = None,
        may_wait: bool = False,
    ) -> Any:
        """A supervised job's value. With a label, its progress and a Cancel button are shown.

        A job that `may_wait`, for a download or another program, can spend all its time so.
        """
        budget = Budget(seconds)
        if may_wait:
            budget.blocked_seconds = budget.seconds
        self.label, self.budget = label, budget
        if label:
            self._on_change()
        try:
            outcome = await supervise_async(lambda: job(budget), budget)
        finally:
            if self.budget is budget:
                self.label, self.budget = "", None
        if outcome.cause:
            raise NoAnswer(_why(outcome))
        if isinstance(outcome.value, Remember):
            outcome.value.store()
            return outcome.value.value
        return outcome.value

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


def in_words(error: BaseException) -> str:
    """An error for the person at the board. Those that were written for them stand as they are."""
    is_plain = isinstance(error, IllegalMove | ParseError | NoAnswer)
    return str(error) if is_plain else explained(error)


def _why(outcome: Outcome[Any]) -> str:
    if outcome.stopped or outcome.cause is not Cause.ERROR or outcome.error is None:
        return f"There was no answer. {outcome.message}"
    if isinstance(outcome.error, IllegalMove) and outcome.line:  # the learner's code broke a rule
        return explained(outcome.error)
    return in_words(outcome.error)
