"""Run each submission in a kernel of its own, and write the marks as a CSV file."""

import csv
import io
import json
import re
import threading
import time
import zipfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.manager import KernelManager
from nbformat import NotebookNode

from puzzlekit import storage
from puzzlekit.course.tools.kernels import call, new_kernel
from puzzlekit.course.tools.submissions import Collection, Submission
from puzzlekit.limits.memory import family_mb
from puzzlekit.wording import counted, shortened

CELL_SHARE = 0.25  # of the notebook's time; after that a cell is interrupted, and the next runs
CELL_MB, KERNEL_MB = 1000, 2500  # growth that interrupts a cell, and the size that ends a kernel
ATTEMPTS = 3  # kernels for one notebook, each leaving out what ended the one before
LEAST_SECONDS_TO_RECOVER = 60
MAX_NOTES = 20
# A spreadsheet set to another language splits at semicolons, so a cell can begin after one too.
_FORMULA = re.compile(r"""(^|[;；])(?=[\s"]*[=+\-@＝＋－＠])""")


@dataclass
class Row:
    notebook: str
    status: str = "ran"
    marks: dict[str, str] = field(default_factory=dict)  # by exercise
    notes: list[str] = field(default_factory=list)
    copied: list[str] = field(default_factory=list)  # answers that are the shipped solution

    @property
    def passed(self) -> int:
        return list(self.marks.values()).count("passed")


@dataclass(frozen=True)
class _Settings:
    seconds: float
    teachers_file: str | None
    only: Sequence[str]  # the exercises that were set. Empty means any
    home: Path
    stop: threading.Event  # set when grading is interrupted


class Ended(Exception):
    """A kernel's run cannot go on. The message is the row's status."""


def grade(
    folder: Path,
    output: Path | None,
    seconds: float,
    exercises: Path | None,
    only: Sequence[str] = (),
    jobs: int = 1,
) -> None:
    if not folder.is_dir() and not zipfile.is_zipfile(folder):
        raise ValueError(f"There is no folder {folder}. Name the one that holds the notebooks.")
    output = output or _unused_name(folder if folder.is_dir() else folder.parent)
    if output.suffix.lower() != ".csv":
        raise ValueError(f"The name for the marks must end in .csv, and {output.name!r} does not.")
    only = " ".join(only).replace(",", " ").split()
    teachers_file = str(exercises.resolve(strict=True)) if exercises else None
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found = Collection(folder, Path(scratch), [output, exercises or output])
        for name, why in found.words.items():
            print(f"Left out {name!r}: {why}.")
        if not found.submissions:
            raise ValueError(f"There are no notebooks in {folder}.")
        to_run = [submission for submission in found.submissions if not submission.problem]
        print(f"Running the code in {counted(len(to_run), 'file')}.", flush=True)
        settings = _Settings(seconds, teachers_file, only, Path(scratch), threading.Event())
        output = _grade_all(found.submissions, settings, jobs, output)
    print(f"Wrote {output.absolute()}.")


def _grade_all(submissions: list[Submission], settings: _Settings, jobs: int, output: Path) -> Path:
    rows: list[Row] = []
    with ThreadPoolExecutor(jobs) as pool:
        waiting = [pool.submit(_grade_one, submission, settings) for submission in submissions]
        try:
            for finished in as_completed(waiting):
                row = finished.result()
                rows = sorted([*rows, row], key=lambda row: row.notebook)
                output = _write(output, rows)  # now, so that an interrupt keeps the rows so far
                print(f"  {row.notebook!r}: {row.status}, {row.passed} passed", flush=True)
        finally:
            settings.stop.set()
            pool.shutdown(cancel_futures=True)
    return output


def _write(output: Path, rows: Sequence[Row]) -> Path:
    """Where the marks went. Windows will not replace a file while a spreadsheet has it open."""
    try:
        storage.replace(output, table(rows))
    except PermissionError:
        held, output = output, _unused_name(output.parent)
        storage.replace(output, table(rows))
        print(f"{held.name} is in use, so the marks now go to {output.name}.")
    return output


def table(rows: Sequence[Row]) -> bytes:
    names = list(dict.fromkeys(name for row in rows for name in row.marks))
    lines = [["notebook", "status", "passed", *names, "notes", "same as the solution"]]
    for row in rows:
        marks = [row.marks.get(name, "") for name in names]
        notes = row.notes if len(row.notes) <= MAX_NOTES else [*row.notes[:MAX_NOTES], "and more"]
        remarks = [" | ".join(notes), " ".join(row.copied)]
        lines.append([row.notebook, row.status, str(row.passed), *marks, *remarks])
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in line] for line in lines)
    return text.getvalue().encode("utf-8-sig", "replace")  # the mark tells Excel that it is UTF-8


def _as_text(cell: str) -> str:
    """One line, in which a spreadsheet finds no formula."""
    return _FORMULA.sub(r"\1'", re.sub(r"[\x00-\x1f\x7f]+", " ", cell))


def _unused_name(folder: Path) -> Path:
    names = chain(["grades.csv"], (f"grades-{number}.csv" for number in count(2)))
    return next(folder / name for name in names if not (folder / name).exists())


def _grade_one(submission: Submission, settings: _Settings) -> Row:
    if submission.problem:
        status, note = submission.problem
        return Row(submission.name, status, notes=[note])
    try:
        book = submission.read()
    except (OSError, ValueError) as error:
        return Row(submission.name, "unreadable", notes=[str(error)])
    marking = _Marking(submission.name, book, settings)
    for attempt in range(1, ATTEMPTS + 1):
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            submission.copy_files_to(Path(folder))
            with new_kernel(Path(folder), settings.home) as manager:
                if marking.attempt(manager, attempt) or settings.stop.is_set():
                    break
    return marking.row()


class _Marking:
    """One notebook on its way to a row, through as many kernels as it ends."""

    def __init__(self, name: str, book: NotebookNode, settings: _Settings) -> None:
        self._name, self._settings, self._tags = name, settings, list(_tags(book))
        cells = enumerate(book.cells, 1)
        self._cells = {number: cell.source for number, cell in cells if cell.cell_type == "code"}
        self._errors: dict[int, str] = {}
        self._avoided: set[int] = set()  # cells that are not to be run as they stand again
        self._endings: list[tuple[str, str]] = []  # how each kernel ended, and in what
        self._marks = dict.fromkeys(settings.only, "not checked")
        self._verdicts: dict[str, str] = {}
        self._copied: list[str] = []

    def attempt(self, manager: KernelManager, number: int) -> bool:
        """Run and mark in one kernel. Returns whether that got to the end."""
        seconds = self._settings.seconds
        kernel = _Kernel(manager, self._settings.stop)
        if number == ATTEMPTS:  # the last chance, so take no risk
            self._avoided = set(self._cells)
        try:
            kernel.begin(self._settings)
            kernel.allow(seconds if number == 1 else max(seconds, LEAST_SECONDS_TO_RECOVER))
            self._run_cells(kernel)
            self._mark(kernel)
        except Ended as ended:
            self._endings.append((str(ended), kernel.doing))
            return False
        finally:
            kernel.client.stop_channels()
        return True

    def _run_cells(self, kernel: "_Kernel") -> None:
        failed = []
        for number, source in self._cells.items():
            kernel.doing = f"cell {number}"
            if number in self._avoided:
                kernel.ask("define", source, may_interrupt=True)
                continue
            self._avoided.add(number)  # until it has come to its end by itself
            self._errors[number], was_interrupted = kernel.run_cell(source)
            if not was_interrupted:
                self._avoided.remove(number)
            if self._errors[number]:
                failed.append(number)
        # Only now, so that the notebook has first done exactly what it would do in Jupyter.
        for number in failed:
            kernel.doing = f"cell {number}"
            make_calls = number not in self._avoided
            kernel.ask("rescue", self._cells[number], make_calls, may_interrupt=True)

    def _mark(self, kernel: "_Kernel") -> None:
        kernel.doing = "the checks"
        answered = kernel.ask("answered", self._tags)
        for name in self._settings.only or answered:
            self._marks.setdefault(name, "not checked")
        for name in [name for name, mark in self._marks.items() if mark == "not checked"]:
            kernel.doing = f"the check of {name}"
            # If this kernel ends now, the next must not try the same answer again.
            self._marks[name], self._verdicts[name] = "failed", "Its check did not come to an end."
            self._marks[name], self._verdicts[name], is_copy = kernel.ask("mark", name)
            if is_copy:
                self._copied.append(name)

    def row(self) -> Row:
        errors = [f"cell {number}: {error}" for number, error in self._errors.items() if error]
        failed = [name for name, mark in self._marks.items() if mark == "failed"]
        notes = [f"Stopped in {doing}" for _, doing in self._endings]
        notes += [f"{name}: {self._verdicts[name]}" for name in failed]
        notes += [f"{name}: the same code as the shipped solution" for name in self._copied]
        status = "ran with errors" if errors else "ran"
        if self._endings:
            status = self._endings[0][0]
        return Row(self._name, status, self._marks, notes + errors, self._copied)


def _tags(book: NotebookNode) -> Iterator[str]:
    for cell in book.cells:
        with suppress(AttributeError, TypeError):  # the metadata may have been edited by hand
            yield from map(str, cell.metadata.tags)


class _Kernel:
    """Runs cells and the functions of `marking` in a kernel, and holds it to its limits."""

    def __init__(self, manager: KernelManager, stop: threading.Event) -> None:
        self.manager, self.client, self._stop = manager, manager.client(), stop
        self.doing = "starting"
        self.allow(300)
        self.client.start_channels()

    def allow(self, seconds: float) -> None:
        self._patience, self._deadline = CELL_SHARE * seconds, time.monotonic() + seconds

    def begin(self, settings: _Settings) -> None:
        try:
            self.client.wait_for_ready(300)
            self.client.iopub_channel.stop()  # nobody reads the output, and it may be endless
            self.ask("begin", settings.teachers_file, list(settings.only))
        except (Ended, RuntimeError) as error:  # no student's fault, so it is no student's mark
            raise ValueError(f"Grading could not start: {error}") from None

    def run_cell(self, source: str) -> tuple[str, bool]:
        """As Jupyter runs it. Returns its error if it has one, and whether it was interrupted."""
        request = self.client.execute(source, allow_stdin=False, stop_on_error=False)
        reply = self._wait_for(request, may_interrupt=True)
        if reply["status"] == "ok":
            return "", False
        if reply.get("ename") == "KeyboardInterrupt":
            return "interrupted, for taking too much time or memory", True
        return shortened(f"{reply.get('ename')}: {reply.get('evalue')}"), False

    def ask(self, function: str, *arguments: Any, may_interrupt: bool = False) -> Any:
        code = {"it": call(f"puzzlekit.course.tools.marking:{function}", *arguments)}
        request = self.client.execute("", silent=True, user_expressions=code, allow_stdin=False)
        reply = self._wait_for(request, may_interrupt).get("user_expressions", {}).get("it", {})
        if reply.get("status") != "ok":
            raise Ended(shortened(f"crashed ({reply.get('ename')}: {reply.get('evalue')})"))
        return json.loads(reply["data"]["text/plain"])

    def _wait_for(self, request: str, may_interrupt: bool) -> dict[str, Any]:
        pid = getattr(self.manager.provisioner, "pid", None)
        since, size_then = time.monotonic(), family_mb(pid)
        while time.monotonic() < self._deadline and not self._stop.is_set():
            with suppress(Empty):
                reply = self.client.get_shell_msg(timeout=0.1)
                if reply["parent_header"].get("msg_id") == request:
                    return reply["content"]
            if not self.manager.is_alive():
                raise Ended("crashed")
            size = family_mb(pid)
            if size > KERNEL_MB:
                raise Ended("out of memory")
            is_late = time.monotonic() > since + self._patience
            if may_interrupt and (is_late or size > size_then + CELL_MB):
                self.manager.interrupt_kernel()
                since, size_then = time.monotonic(), size
        raise Ended("timed out")
