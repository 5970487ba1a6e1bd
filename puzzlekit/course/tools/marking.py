"""The half of grading that runs inside a student's kernel."""

import ast
import inspect
import os
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

from IPython import get_ipython

from puzzlekit import course
from puzzlekit.course.check import catalogue
from puzzlekit.course.check.bytecode import instructions
from puzzlekit.course.check.checking import check
from puzzlekit.course.check.exercise import Exercise
from puzzlekit.course.check.hints import solution_source
from puzzlekit.course.tools.bindings import Bindings
from puzzlekit.course.tools.sources import bound_by
from puzzlekit.wording import explained, shortened


class _Judges:
    """The exercises that give marks: the teacher's and the course's, and never the notebook's."""

    def __init__(self, teachers_file: str) -> None:
        self._teachers_file = teachers_file
        self.teachers = self._add_teachers()
        if teachers_file and not self.teachers:
            raise ValueError(f"{teachers_file} has no exercises. List them in `EXERCISES`.")
        self.names = list(dict.fromkeys(exercise.name for exercise in catalogue.all_exercises()))
        self.notebooks: set[str] = set()  # the names of the exercises that the notebook has made
        self.is_a_file_missing = False  # a file of exercises that the notebook wanted to add
        self._bindings = Bindings()
        self._observe_the_notebook()

    def afresh(self, name: str) -> Exercise:
        """The exercise as it would be if the notebook had never run."""
        self._bindings.restore()
        catalogue.forget_exercises()
        self._add_teachers()
        return catalogue.find_exercise(name)

    def _add_teachers(self) -> set[str]:
        if self._teachers_file:
            catalogue.add_exercises_from(self._teachers_file)
        return catalogue.added_names()

    def _observe_the_notebook(self) -> None:
        """Note each exercise that is made from now on, as it can only be the notebook's own."""
        validate = Exercise.__post_init__

        def note(exercise: Exercise) -> None:
            validate(exercise)
            self.notebooks.add(exercise.name)

        def add_if_there(path: str | Path) -> None:
            if Path(path).is_file():
                catalogue.add_exercises_from(path)
            elif not self._teachers_file:
                self.is_a_file_missing = True
                raise FileNotFoundError(f"There is no {path}. Pass it with --exercises.")

        Exercise.__post_init__ = note  # type: ignore[method-assign, assignment]
        course.add_exercises_from = add_if_there


_judges: _Judges
_answers: dict[str, list[Any]] = defaultdict(list)  # each function that has had an exercise's name


def begin(teachers_file: str, only: list[str]) -> None:
    global _judges
    _judges = _Judges(teachers_file)
    for name in only:
        if name not in _judges.names:
            raise ValueError(f"There is no exercise {name!r}. If it is yours, pass --exercises.")
    shell = get_ipython()
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)  # IPython's own end the kernel
    shell.events.register("post_run_cell", lambda result: _note_answers())
    sys.path.append(os.getcwd())  # last, so that no student's file hides a module of the judges'


def define(source: str) -> None:
    """Run only a cell's definitions and plain values, as the whole of it would end the kernel."""
    statements, filename = _parsed(source)
    _run([statement for statement in statements if _is_a_definition(statement)], filename)


def rescue(source: str, make_calls: bool) -> None:
    """Define what a cell did not get as far as, without replacing what the notebook has."""
    statements, filename = _parsed(source)
    if not make_calls:
        statements = [statement for statement in statements if _is_a_definition(statement)]
    _run([one for one in statements if any(map(_is_missing, bound_by(one)))], filename)


def answered(tags: list[str]) -> list[str]:
    """The exercises that the notebook has a function or a tagged cell for."""
    _note_answers()
    for name, functions in _answers.items():
        # The last one written counts, even if the empty one that was handed out comes later.
        written = (f for f in functions[::-1] if len(functions) == 1 or _is_written(f, name))
        get_ipython().user_ns[name] = next(written, functions[-1])
    names = dict.fromkeys([*_judges.names, *sorted(_judges.notebooks)])
    return [name for name in names if name in _answers or name in tags]


def mark(name: str) -> tuple[str, str, bool]:
    """The mark, the verdict's words, and whether the code is the shipped solution's."""
    is_the_notebooks = name in _judges.notebooks and name not in _judges.teachers
    if is_the_notebooks or name not in _judges.names:
        return "not checked", "", False
    if name not in _answers:
        return "missing", "", False
    function, exercise = get_ipython().user_ns.get(name), _judges.afresh(name)
    try:
        verdict = check(function, exercise)
    except Exception as error:  # `check` catches the student's errors, so this is the teacher's
        return "not checked", f"The exercise itself raised {explained(error)}.", False
    if verdict.status == "failed" and _judges.is_a_file_missing:  # it may answer another question
        return "not checked", "", False
    is_copy = verdict.passed and _is_the_solution(function, exercise)
    return verdict.status, shortened(verdict.message, 500), is_copy


def _parsed(source: str) -> tuple[list[ast.stmt], str]:
    """A cell's statements, and a file name under which a verdict can find their lines."""
    shell = get_ipython()
    try:
        source = shell.transform_cell(source)
        return ast.parse(source).body, shell.compile.cache(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [], ""


def _run(statements: list[ast.stmt], filename: str) -> None:
    for statement in statements:
        with suppress(BaseException):  # the cell's error has been reported already
            exec(compile(ast.Module([statement], []), filename, "exec"), get_ipython().user_ns)
        _note_answers()


def _is_a_definition(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return bool(bound_by(statement))


def _is_missing(name: str) -> bool:
    if name in _judges.names:
        return not any(_is_written(function, name) for function in _answers.get(name, ()))
    return name not in get_ipython().user_ns


def _note_answers() -> None:
    names = get_ipython().user_ns
    for name in names.keys() & {*_judges.names, *_judges.notebooks}:
        function = names[name]
        imported = str(getattr(function, "__module__", "")).startswith("puzzlekit.")
        theirs = callable(function) and not imported
        if theirs and function not in _answers[name]:
            _answers[name].append(function)


def _is_written(function: Any, name: str) -> bool:
    return check(function, name).status != "not yet"


def _is_the_solution(function: Any, exercise: Exercise) -> bool:
    """Whether the two differ only in layout, comments and the names of their variables."""
    try:
        module = compile(solution_source(exercise), "solution", "exec")
    except (OSError, SyntaxError, TypeError):  # a teacher's solution may have no source
        return False
    code = getattr(inspect.unwrap(function), "__code__", None)
    solutions = [part for part in module.co_consts if isinstance(part, CodeType)]
    return code is not None and instructions(code) in map(instructions, solutions)
