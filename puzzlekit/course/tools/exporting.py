"""Run notebooks, and write them out as a site that needs no server and no network."""

import ast
import math
import os
import time
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from puzzlekit import storage
from puzzlekit.course.tools import handouts
from puzzlekit.course.tools.copying import lessons
from puzzlekit.course.tools.kernels import call, new_kernel, read_notebook
from puzzlekit.course.tools.pages import Lesson, signature, site
from puzzlekit.course.tools.sources import statements
from puzzlekit.wording import counted, shortened

# With the blocking client, nbclient notices neither a time limit nor a dead kernel.
_CLIENT = "jupyter_client.asynchronous.AsyncKernelClient"


class _Options(NamedTuple):
    solutions: bool
    seconds: float  # for one notebook
    steps: int  # of each `watch` and `replay`


def export(
    folder: Path,
    sources: Sequence[Path],
    slides: bool,
    solutions: bool,
    seconds: float = 600,
    steps: int = 60,
) -> None:
    paths = notebooks_in(sources) if sources else lessons()
    ran = [Lesson(path, read_notebook(path), []) for path in paths]
    _make_room(folder, paths, slides)
    print(f"Running {counted(len(paths), 'notebook')}.", flush=True)
    warnings.filterwarnings("ignore", "Proactor event loop")  # on Windows; pyzmq manages by itself
    options = _Options(solutions, seconds, steps)
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        for lesson in ran:
            print(f"  {lesson.path.name}", flush=True)
            # A teacher's notebook may read a file beside it. The course's own must write none.
            _prepare(lesson, lesson.path.parent if sources else Path(home), Path(home), options)
    pages = site(ran, slides, solutions)
    _replace_earlier_site(folder, pages)
    for lesson in ran:
        for missing in dict.fromkeys(lesson.left_out):
            print(f"Not in the page of {lesson.path.name}: {missing}.")
    print(f"Wrote {counted(len(pages), 'page')}. Open {(folder / 'index.html').absolute()}")


def notebooks_in(sources: Sequence[Path]) -> list[Path]:
    paths = []
    for source in sources:
        found = sorted(source.glob("[!.]*.ipynb")) if source.is_dir() else [source]
        if not found or not source.exists():
            raise ValueError(f"There is no notebook at {source}.")
        paths += found
    return paths


def _make_room(folder: Path, paths: Sequence[Path], slides: bool) -> None:
    """Refuse now what would otherwise go wrong after minutes of running."""
    endings = [".html", ".slides.html"] if slides else [".html"]
    names = ["index.html", *(path.stem + ending for path in paths for ending in endings)]
    for name in names:
        if [other.lower() for other in names].count(name.lower()) > 1:
            raise ValueError(f"Two pages would be called {name}. Rename a notebook.")
        if (folder / name).exists() and not _is_ours(folder / name):
            raise ValueError(
                f"{folder / name} is not from an export. Move it, or export elsewhere."
            )
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryDirectory(dir=folder).cleanup()  # fails if the folder cannot be written to


def _replace_earlier_site(folder: Path, pages: dict[str, str]) -> None:
    contents = {folder / name: page.encode(errors="replace") for name, page in pages.items()}
    storage.replace_all(contents)
    for old in filter(_is_ours, list(folder.glob("*.html"))):
        if old.name not in pages:
            old.unlink()  # or a page with solutions could outlive an export without them


def _is_ours(page: Path) -> bool:
    """Whether an export wrote this file, under this name. A renamed copy is the teacher's."""
    if not page.is_file():
        return False
    with page.open(encoding="utf-8", errors="replace") as file:
        return signature(page.name) in file.read(2000)


def _prepare(lesson: Lesson, folder: Path, home: Path, options: _Options) -> None:
    """Run a lesson, and leave in it only what its page may show."""
    cleared = [] if options.solutions else handouts.remove_solutions(lesson.book)
    if cleared:
        lesson.left_out.append(f"the solutions or tests in {counted(len(cleared), 'cell')}")
    _run(lesson, folder, home, options, min(cleared, default=math.inf))
    handouts.remove_otters_markers(lesson.book)
    if not options.solutions:
        handouts.remove_tagged(lesson.book)


def _run(lesson: Lesson, folder: Path, home: Path, options: _Options, first_gap: float) -> None:
    """From the cell `first_gap` on, a cell may fail for want of a solution that was removed."""
    book, name = lesson.book, lesson.path.name
    # With a home of its own, so that the teacher's record of games stays as it is.
    env = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    with new_kernel(folder, env | {"PUZZLEKIT_HOME": str(home)}, client_class=_CLIENT) as manager:
        client = NotebookClient(book, manager, store_widget_state=False, startup_timeout=300)
        number = 0
        try:
            with client.setup_kernel():
                _aside(client, call("puzzlekit.course.tools.stills:prepare", options.steps))
                deadline = time.monotonic() + options.seconds
                client.timeout_func = lambda cell: max(1, round(deadline - time.monotonic()))
                for number, cell in enumerate(book.cells, 1):
                    if options.solutions and cell.cell_type == "code":
                        _put_solutions_in(client, cell)
                    client.allow_errors = number >= first_gap
                    client.execute_cell(cell, number - 1)
                    if client.allow_errors and (error_name := _remove_error(cell)):
                        lesson.left_out.append(f"the {error_name} of cell {number}, run unsolved")
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            reason = _reason(error, options.seconds)
            raise ValueError(f"{name}, cell {number}: {reason} Nothing is written.") from None
        finally:
            if client.kc:
                client.kc.stop_channels()


def _remove_error(cell: NotebookNode) -> str:
    """The name of the cell's error, if it had one that is not part of the lesson."""
    errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
    if not errors or "raises-exception" in cell.metadata.get("tags", []):
        return ""
    cell.outputs = [output for output in cell.outputs if output not in errors]
    return str(errors[0].ename)


def _aside(client: NotebookClient, code: str) -> str:
    """What some code prints. It leaves no cell in the notebook."""
    cells = client.nb.cells
    cells.append(new_code_cell(code))
    try:
        outputs = client.execute_cell(cells[-1], len(cells) - 1, store_history=False).outputs
    finally:
        cells.pop()
    return "".join(output.text for output in outputs if output.get("name") == "stdout")


def _put_solutions_in(client: NotebookClient, cell: NotebookNode) -> None:
    """The kernel is asked, because it alone knows the exercises that a teacher has added."""
    tags = cell.metadata.get("tags", [])
    if "exercise" not in tags:
        return
    lines = cell.source.splitlines()
    for node in reversed(statements(cell.source)):
        if isinstance(node, ast.FunctionDef) and node.name in tags:
            shown = call("puzzlekit:show_solution", node.name)
            solution = _aside(client, f"print({shown}.code)").rstrip()
            if solution:  # an exercise may have been handed out without one
                lines[node.lineno - 1 : node.end_lineno] = solution.splitlines()
    cell.source = "\n".join(lines)


def _reason(error: Exception, seconds: float) -> str:
    if isinstance(error, CellExecutionError):
        return shortened(f"{error.ename}: {error.evalue}".rstrip(".")) + "."
    if isinstance(error, CellTimeoutError):
        return f"The notebook was still running after {seconds:g} seconds. --seconds allows more."
    return "The kernel died."
