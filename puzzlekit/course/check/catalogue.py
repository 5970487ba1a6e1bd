"""Every exercise by name: the course's own, and those that a teacher adds.

Both kinds live in ordinary Python files, each with a list called `EXERCISES`.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from puzzlekit.course.check.exercise import Exercise
from puzzlekit.course.files import EXERCISES, forget_files, import_file

_added: dict[str, Exercise] = {}


def add_exercise(exercise: Exercise) -> None:
    """Let `check`, `hint` and `show_solution` find an exercise by its name, in this kernel."""
    _added[exercise.name] = exercise


def add_exercises_from(path: str | Path) -> None:
    """Run a Python file, once, and add the exercises in its list `EXERCISES`."""
    for exercise in _read(Path(path)):
        add_exercise(exercise)


def added_names() -> set[str]:
    return set(_added)


def forget_exercises() -> None:
    """Start afresh: nothing is added, and each file will be run again when it is next needed."""
    _added.clear()
    forget_files()


def all_exercises() -> Iterator[Exercise]:
    """A teacher's first, so that they win over namesakes; then the course's, lesson by lesson."""
    yield from _added.values()
    for path in _lesson_files():
        yield from _read(path)


def find_exercise(name: str) -> Exercise:
    if name in _added:
        return _added[name]
    # Reading a file is far quicker than importing it, so those that quote the name are tried first.
    for path in sorted(_lesson_files(), key=lambda p: f'"{name}"' not in p.read_text("utf-8")):
        for exercise in _read(path):
            if exercise.name == name:
                return exercise
    names = [exercise.name for exercise in all_exercises()]
    likely = get_close_matches(str(name), names, cutoff=0.65)  # a slip of the finger, no further
    if likely:
        advice = f'If you meant `{likely[0]}`, say so: `check(your_function, "{likely[0]}")`.'
    else:
        advice = 'Keep the name from the exercise\'s cell, or say it: `check(mine, "its_name")`.'
    raise ValueError(f"There is no exercise called {name!r}. {advice}")


def _lesson_files() -> list[Path]:
    return sorted(EXERCISES.glob("lesson_*.py"))


def _read(path: Path) -> list[Exercise]:
    return list(getattr(import_file(path), "EXERCISES", ()))
