"""Copy the course's notebooks and bring newer ones, without ever losing anyone's work.

A lesson's metadata holds its edition, which rises with each release that changes it. Jupyter keeps
metadata when it saves, so a learner's copy still tells which edition it was made from.
"""

import ast
import json
import os
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from puzzlekit import storage
from puzzlekit.course.files import NOTEBOOKS
from puzzlekit.course.tools.sources import bound_by, statements


def lessons() -> list[Path]:
    """The notebooks in order."""
    if found := sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb")):
        return found
    raise FileNotFoundError("This installation has no notebooks. Install the course again.")


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the notebooks that the folder lacks, and return those copies."""
    folder.mkdir(parents=True, exist_ok=True)
    lacking = [lesson for lesson in lessons() if not os.path.lexists(folder / lesson.name)]
    for lesson in lacking:
        storage.replace(folder / lesson.name, lesson.read_bytes())
    return [folder / lesson.name for lesson in lacking]


def outdated(folder: Path) -> list[Path]:
    """The learner's copies of which there is a newer edition."""
    pairs = [(folder / lesson.name, _edition(lesson)) for lesson in lessons()]
    return [copy for copy, newest in pairs if 0 < _edition(copy) < newest]


def damaged(folder: Path) -> list[Path]:
    """The files that have a lesson's name, but cannot be read as a notebook."""
    copies = [folder / lesson.name for lesson in lessons()]
    return [copy for copy in copies if copy.exists() and not _edition(copy)]


class Upgrade(NamedTuple):
    kept: Path  # the old copy, whole
    brought: list[str]  # the exercises whose answers are in the new lesson, with all they need
    left: list[str]  # those whose answers, or some of what they need, are only in the old copy


def upgrade(copy: Path) -> Upgrade:
    """Put the newest edition in a copy's place, with the learner's answers in its exercises."""
    old, book = _read(copy)["cells"], _read(NOTEBOOKS / copy.name)
    handed_out = {_exercise_of(cell): cell for cell in book["cells"]}
    answers = {}
    for name in filter(None, dict.fromkeys(map(_exercise_of, old))):
        # A cell that was split may have left its tags on only one half.
        cells = [cell for cell in old if _exercise_of(cell) == name or name in _defined([cell])]
        if any(_is_written(cell, name, handed_out.get(name)) for cell in cells):
            answers[name] = cells
    book["cells"] = [new for cell in book["cells"] for new in _in_place_of(cell, answers)]
    lost = _defined(old) - _defined(book["cells"])
    brought = [n for n, cells in answers.items() if n in handed_out and not _used(cells) & lost]
    stem = f"{copy.stem}.edition-{_edition(copy)}"
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    kept = next(path for path in map(copy.with_stem, names) if not os.path.lexists(path))
    storage.replace(kept, copy.read_bytes())
    storage.replace(copy, f"{json.dumps(book, indent=1, ensure_ascii=False)}\n".encode())
    return Upgrade(kept, brought, [name for name in answers if name not in brought])


def _in_place_of(cell: Any, answers: dict[str, list[Any]]) -> list[Any]:
    cells = [cell | {"source": old["source"]} for old in answers.get(_exercise_of(cell) or "", [])]
    for number, further in enumerate(cells[1:], 2):
        if "id" in further:
            further["id"] += f"-{number}"
    return cells or [cell]


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _edition(path: Path) -> int:
    """0 if the file is not there, or is no notebook. The first edition carried no number."""
    try:
        book = _read(path)
        is_notebook = all("source" in cell for cell in book["cells"])
        return int(book["metadata"].get("puzzlekit", {}).get("edition", 1)) if is_notebook else 0
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return 0


def _exercise_of(cell: Any) -> str | None:
    """An exercise's cell is tagged "exercise", and with the exercise's name."""
    tags = cell.get("metadata", {}).get("tags", [])
    return next((tag for tag in tags if tag != "exercise"), None) if "exercise" in tags else None


def _is_written(cell: Any, name: str, handed_out: Any) -> bool:
    """Whether a cell defines the answer, and neither as an empty function nor as handed out."""
    if not _nodes([cell]):
        return f"def {name}" in "".join(cell["source"])  # unfinished, so that it does not parse
    given = [ast.dump(node) for node in _nodes([handed_out] if handed_out else [])]
    own = [node for node in _nodes([cell]) if name in bound_by(node) and not _is_empty(node)]
    return any(ast.dump(node) not in given for node in own)


def _is_empty(function: ast.stmt) -> bool:
    """Only a docstring, `...` or `return ...`."""
    return isinstance(function, ast.FunctionDef) and all(
        ast.unparse(step) == "return ..."
        or (isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant))
        for step in function.body
    )


def _nodes(cells: list[Any]) -> list[ast.stmt]:
    """The statements in those cells that are Python."""
    return [
        statement
        for cell in cells
        if cell.get("cell_type") == "code"
        for statement in statements("".join(cell["source"]))
    ]


def _defined(cells: list[Any]) -> set[str]:
    return {name for statement in _nodes(cells) for name in bound_by(statement)}


def _used(cells: list[Any]) -> set[str]:
    """The names that the cells read, less those that they also give a value."""
    names = [n for statement in _nodes(cells) for n in ast.walk(statement)]
    own = {n.id for n in names if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in names if isinstance(n, ast.arg)}
    return {n.id for n in names if isinstance(n, ast.Name)} - own
