"""`check`: is this exercise solved, and if not, what was seen to go wrong?"""

import inspect
from functools import partial
from typing import Any

from puzzlekit.course.check import autograders
from puzzlekit.course.check.bytecode import instructions, is_stub
from puzzlekit.course.check.catalogue import find_exercise
from puzzlekit.course.check.evidence import Evidence
from puzzlekit.course.check.exercise import BrokenRule, Exercise, Function, Remark, TooMuchWork
from puzzlekit.course.check.trial import Attempt, Borrowed, Trial, Unwritten, is_provided, shown
from puzzlekit.course.check.verdict import Verdict
from puzzlekit.limits import Budget, Cause, Outcome, supervise
from puzzlekit.wording import counted

# These are CPU time, so a busy machine changes no verdict.
SECONDS_A_CASE = 3.5
SECONDS_IN_ALL = 60
SECONDS_FOR_EVIDENCE = 10
MAX_PRINTED = 2000


def check(function: Function, exercise: str | Exercise | None = None) -> Verdict:
    """Try a function on its exercise's cases, from the smallest to the largest.

    The exercise is the one with the function's name, unless `exercise` names another.
    """
    if not autograders.is_marking():
        return _check(function, exercise, MAX_PRINTED)
    # A right answer that prints or logs would lose its marks there, so nothing is printed.
    verdict = _check(function, exercise, printed=-1)
    if not verdict.passed:
        autograders.fail_the_test(verdict)
        return verdict
    return Verdict("passed", verdict.headline)  # with no remark, as Otter may compare the text


def _check(function: Function, exercise: str | Exercise | None, printed: int) -> Verdict:
    if not callable(function):
        advice = "Hand over the function itself, with no brackets or quotes: `check(bfs)`."
        return Verdict("failed", advice)
    if not isinstance(exercise, Exercise):
        try:
            exercise = find_exercise(exercise or getattr(function, "__name__", repr(function)))
        except ValueError as unknown:
            return Verdict("failed", str(unknown))
    if is_provided(function):
        return Verdict("failed", "That is the package's own function. Write yours instead.")
    if _is_untouched(function, exercise):
        return _not_yet(exercise)
    if complaint := _wrong_signature(function, exercise):
        return Verdict("failed", complaint)
    return _verdict_of(Trial(exercise, function), printed)


def _verdict_of(trial: Trial, printed: int) -> Verdict:
    limits = Budget(
        SECONDS_IN_ALL, steps=lambda: trial.right, step_seconds=SECONDS_A_CASE, printed=printed
    )
    outcome = supervise(trial.run, limits)
    if outcome.cause not in (None, Cause.ERROR):
        return _stopped(trial, outcome)
    # A trial catches the learner's errors, so one that is raised here is the teacher's.
    failure = outcome.unwrap()
    if failure is None or isinstance(failure.mistake, Remark):
        return _passed(trial, failure)
    if isinstance(failure.mistake, Unwritten):
        return _not_yet(trial.exercise)
    if isinstance(failure.mistake, Borrowed):
        return Verdict("failed", str(failure.mistake))
    evidence = Evidence(trial, failure)
    # The learner has seen the prints of the first run, so these runs print nothing.
    limits = Budget(
        SECONDS_FOR_EVIDENCE, steps=lambda: trial.latest, step_seconds=SECONDS_A_CASE, printed=-1
    )
    supervise(evidence.gather, limits)
    return _failed(trial, evidence.failure, evidence.diagnosis)


def _not_yet(exercise: Exercise) -> Verdict:
    rules = list(exercise.rules)
    if exercise.off_limits:
        rules.append(f"Do not use these package functions: {', '.join(exercise.off_limits)}.")
    return Verdict(
        "not yet",
        f"Not yet: `{exercise.name}` is waiting for your {'answer' if exercise.by_hand else 'code'}"
        f'. For help, run `hint("{exercise.name}")`.',
        notes=tuple(f"Rule: {rule}" for rule in rules),
    )


def _passed(trial: Trial, remarked: Attempt | None) -> Verdict:
    exercise = trial.exercise
    if not trial.right:
        raise ValueError(f"The exercise {exercise.name!r} has no cases to try.")
    tried = counted(trial.right, "case") if exercise.tried == "cases" else None
    headline = f"`{exercise.name}` passed on {tried or f'{trial.right:,} {exercise.tried}'}."
    if exercise.by_hand:
        headline = f"`{exercise.name}` passed: that is the right answer."
    return Verdict("passed", headline, notes=(str(remarked.mistake),) if remarked else ())


def _stopped(trial: Trial, outcome: Outcome[Any]) -> Verdict:
    """A limit ended the run, so nothing is known to be wrong with any answer."""
    attempt, headline = trial.latest, f"{_right_so_far(trial)}{outcome.message}"
    if attempt is None or outcome.cause is Cause.TIME:  # every case ended, so it is only slow
        return Verdict("failed", headline, notes=(trial.exercise.quicker,))
    details = (("Tried", _tried(trial, attempt)),)
    unknown = "Either it never ends on this case, or it is too slow for it."
    notes = (unknown,) if outcome.cause is Cause.STALLED else ()
    return Verdict("failed", headline, details, attempt.case.board, notes=notes)


def _right_so_far(trial: Trial) -> str:
    return (
        f"Your function is right so far, on {counted(trial.right, 'case')}. " if trial.right else ""
    )


def _failed(trial: Trial, attempt: Attempt, diagnosis: str) -> Verdict:
    exercise, mistake = trial.exercise, attempt.mistake
    assert mistake
    headline, details, notes = str(mistake), {"Tried": _tried(trial, attempt)}, []
    if isinstance(mistake, BrokenRule):
        headline = f"Your answers are right on every case tried, but a rule is broken. {mistake}"
    elif isinstance(mistake, TooMuchWork):
        headline = f"{_right_so_far(trial)}{mistake}"
    elif attempt.came_back:
        details["Came back"] = attempt.came_back
    if mistake.expected is not ... and not exercise.by_hand:
        expected = mistake.expected
        in_words = isinstance(expected, str) and exercise.judge
        details["Expected"] = expected if in_words else shown(expected)
        if details["Expected"] == attempt.came_back:  # they differ where neither is shown
            del details["Expected"]
    watcher = None
    if exercise.watch:
        watcher = partial(_watch, exercise.watch, trial.function, attempt)
        notes.append(f"To step through this case, run `{_check_call(trial)}.watch()`.")
    diagnosis = diagnosis or mistake.diagnosis
    board = attempt.case.board if mistake.board is None else mistake.board
    return Verdict(
        "failed", headline, tuple(details.items()), board, diagnosis, tuple(notes), watcher
    )


def _tried(trial: Trial, attempt: Attempt) -> str:
    """The case in words, or as a call."""
    arguments = attempt.unanswered or attempt.case.arguments
    return attempt.case.about or f"{trial.exercise.name}({', '.join(map(shown, arguments))})"


def _check_call(trial: Trial) -> str:
    name, own = trial.exercise.name, getattr(trial.function, "__name__", "")
    if own == name:
        return f"check({name})"
    return f'check({own if own.isidentifier() else "your_function"}, "{name}")'


def _watch(open_watch: Function, function: Function, attempt: Attempt) -> Any:
    watcher = open_watch(function, attempt.case)
    step = attempt.mistake.step if attempt.mistake else None
    watcher.step = 10**9 if step is None else step  # with no step to blame, the last
    return watcher


def _is_untouched(function: Function, exercise: Exercise) -> bool:
    if not inspect.isfunction(function):
        return False
    if is_stub(function):
        return True
    starter = getattr(exercise.starter, "__code__", None)
    own = instructions(function.__code__, exercise.name)
    return starter is not None and instructions(starter, exercise.name) == own


def _wrong_signature(function: Function, exercise: Exercise) -> str | None:
    wanted = list(inspect.signature(exercise.solution).parameters)
    try:
        signature = inspect.signature(function)
    except ValueError:  # a built-in that does not say
        return None
    advice = f"Begin with `def {exercise.name}({', '.join(wanted)}):`."
    try:
        signature.bind(*wanted)
    except TypeError:
        return f"Your function's parameters are ({', '.join(signature.parameters)}). {advice}"
    given = list(signature.parameters)[: len(wanted)]
    if given != wanted and sorted(given) == sorted(wanted):
        return f"Your function's parameters are in another order. {advice}"
    return None
