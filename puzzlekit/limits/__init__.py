"""Limits on other people's code. A `Budget` says how much it may spend; `supervise` enforces that.

Whatever a supervised function does (loop for ever, wait for ever, fill the memory, print without
end, call `exit()`), it is stopped, its line is named, and the kernel goes on as before.

    >>> supervise(lambda: 6 * 7).value
    42
    >>> def spin():
    ...     while True:
    ...         pass
    >>> supervise(spin, Budget(seconds=0.05)).cause
    <Cause.TIME: 1>

One long call into C, such as `10**10**10`, cannot be stopped: Python looks up only between two
of its own instructions.
"""

from puzzlekit.limits.budget import Budget
from puzzlekit.limits.job import is_supervised
from puzzlekit.limits.outcome import Cause, Outcome, OutOfBudget, outcome_of
from puzzlekit.limits.supervisor import supervise, supervise_async

__all__ = [
    "Budget",
    "Cause",
    "OutOfBudget",
    "Outcome",
    "is_supervised",
    "outcome_of",
    "supervise",
    "supervise_async",
]
