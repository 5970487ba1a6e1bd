"""Under nbgrader and Otter, a check that does not pass must cost its test the marks."""

import os
import sys
import traceback

from puzzlekit.course.check.verdict import Verdict
from puzzlekit.wording import shell


def is_marking() -> bool:
    return _is_in_otters_test() or "NBGRADER_EXECUTION" in os.environ


def fail_the_test(verdict: Verdict) -> None:
    """Otter wants an exception. nbgrader wants an error among the cell's outputs.

    nbgrader's is shown but not raised, because a student's own cell may hold a check too, and the
    rest of that cell must still run.
    """
    if _is_in_otters_test() or not shell():
        verdict.require()
    error = AssertionError("The check did not pass.")
    shell().showtraceback((AssertionError, error, None), exception_only=True)


def _is_in_otters_test() -> bool:
    """Otter sets no variable, but it calls each test from this package of its own."""
    callers = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    return any(str(f.f_globals.get("__name__")).startswith("otter.test_files.") for f in callers)
