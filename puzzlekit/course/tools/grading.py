"""Run each submission in a room and a kernel of its own, and collect the marks."""

import ast
import json
import threading
import time
import zipfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from typing import Any, cast

from jupyter_client.manager import KernelManager
from nbformat import NotebookNode

from puzzlekit.course.files import EXERCISES
from puzzlekit.course.tools.kernels import call, new_kernel
from puzzlekit.course.tools.marks import MarksRow, choose_output, write
from puzzlekit.course.tools.submissions import Collection, Submission
from puzzlekit.limits.memory import family_mb
from puzzlekit.limits.stranger import Room, end_family
from puzzlekit.wording import counted, shortened

CELL_SHARE = 0.25  # of the notebook's time; after that a cell is interrupted, and the next runs
CELL_MB, KERNEL_MB = 1000, 2500  # growth that interrupts a cell, and the size that ends a kernel
ATTEMPTS = 3  # kernels for one notebook, each leaving out what ended the one before
LEAST_SECONDS_TO_RECOVER = 60
NOT_YOURS = "The notebook has its own version of this exercise. Pass yours with --exercises FILE."


@dataclass(frozen=True)
class _Settings:
    seconds: float
    teachers_file: Path | None
    only: Sequence[str]  # the exercises that were set. Empty means any
    hidden: list[Path]  # where the other students' work is
    stop: threading.Event  # set when grading is interrupted


class KernelEnded(Exception):
    """A kernel's run cannot go on. The message is the row's status."""


def grade(
    folder: Path,
    output: Path | None,
    seconds: float,
    exercises: Path | None,
    only: Sequence[str] = (),
    jobs: int = 1,
    zip_encoding: str = "utf-8",
) -> None:
    if not folder.is_dir() and not zipfile.is_zipfile(folder):
        raise ValueError(f"There is no folder {folder}. Name the one that holds the notebooks.")
    output = choose_output(output, folder if folder.is_dir() else folder.parent)
    only = " ".join(only).replace(",", " ").split()
    exercises = exercises.resolve(strict=True) if exercises else None
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found = Collection(folder, Path(scratch), [exercises] if exercises else [], zip_encoding)
        for name, why in found.left_out.items():
            print(f"Left out {name!r}: {why}.")
        if not found.submissions:
            raise ValueError(f"There are no notebooks in {folder}.")
        to_run = [submission for submission in found.submissions if not submission.problem]
        print(f"Running the code in {counted(len(to_run), 'file')}.", flush=True)
        hidden = [folder, Path(scratch), output]
        settings = _Settings(seconds, exercises, only, hidden, threading.Event())
        _grade_all(found.submissions, settings, jobs, output)
    if found.has_garbled_names:
        print("If some names are garbled, give their encoding, such as --zip-encoding cp932.")


def _grade_all(submissions: list[Submission], settings: _Settings, jobs: int, output: Path) -> None:
    rows: list[MarksRow] = []
    with ThreadPoolExecutor(jobs) as pool:
        waiting = [pool.submit(_grade_one, submission, settings) for submission in submissions]
        try:
            for finished in as_completed(waiting):
                row = finished.result()
                rows = sorted([*rows, row], key=lambda row: row.notebook)
                output = write(output, rows)  # now, so that an interrupt keeps the rows so far
                print(f"  {row.notebook!r}: {row.status}, {row.passed} passed", flush=True)
        finally:
            settings.stop.set()
            pool.shutdown(cancel_futures=True)
    for note in sorted({note for row in rows for note in row.notes if note.endswith(NOT_YOURS)}):
        print(f"Not checked: {note!r}")
    print(f"Wrote {output.absolute()}.")


def _grade_one(submission: Submission, settings: _Settings) -> MarksRow:
    if submission.problem:
        status, note = submission.problem
        return MarksRow(submission.name, status, notes=[note])
    try:
        marking = _Marking(submission.name, submission.read(), settings)
    except (OSError, ValueError) as error:
        return MarksRow(submission.name, "unreadable", notes=[str(error)])
    for attempt in range(1, ATTEMPTS + 1):
        try:
            room = _room_for(submission, settings)
        except OSError as error:  # such as a file whose name is too long for this system
            return MarksRow(submission.name, "unreadable", notes=[shortened(str(error))])
        connection = str(room.home / "kernel.json")  # the kernel writes to this file too
        with (
            room,
            new_kernel(room.folder, room.environment(), connection_file=connection) as kernel,
        ):
            is_finished = marking.attempt(kernel, attempt)
            marking.refusals += room.refusals()
        if is_finished or settings.stop.is_set():
            break
    return marking.row()


def _room_for(submission: Submission, settings: _Settings) -> Room:
    files, readable = submission.files(), [EXERCISES]
    # A notebook may import from the teacher's file, and that file may read others beside it.
    if file := settings.teachers_file:
        files.setdefault(file.name, file)
        readable += [file, file.parent]
    return Room(files, settings.hidden, readable)


class _Marking:
    """Marks one notebook. If a cell ends the kernel, the next attempt leaves that cell out."""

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
        self.refusals: list[str] = []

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
        except KernelEnded as ended:
            self._endings.append((str(ended), kernel.doing))
            return False
        finally:
            kernel.client.stop_channels()
            end_family(kernel.pid)  # Jupyter would miss a child that has left its process group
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
        for name in [name for name in self._marks if name not in self._verdicts]:
            kernel.doing = f"the check of {name}"
            # If this kernel ends now, the next must not try the same answer again.
            self._marks[name], self._verdicts[name] = "failed", "Its check did not come to an end."
            self._marks[name], self._verdicts[name], is_copy = kernel.ask("mark", name)
            if is_copy:
                self._copied.append(name)

    def row(self) -> MarksRow:
        errors = [f"cell {number}: {error}" for number, error in self._errors.items() if error]
        notes = [f"Stopped in {doing}" for _, doing in self._endings]
        notes += dict.fromkeys(self.refusals)
        for name, verdict in self._verdicts.items():
            if self._marks[name] in ("failed", "not checked"):
                notes.append(f"{name}: {verdict or NOT_YOURS}")
        notes += [f"{name}: the same code as the shipped solution" for name in self._copied]
        status = "ran with errors" if errors else "ran"
        if self._endings:
            status = self._endings[0][0]
        return MarksRow(self._name, status, self._marks, notes + errors, self._copied)


def _tags(book: NotebookNode) -> Iterator[str]:
    for cell in book.cells:
        with suppress(AttributeError, TypeError):  # the metadata may have been edited by hand
            yield from map(str, cell.metadata.tags)


class _Kernel:
    """Runs cells and the functions of `marking` in a kernel, and holds it to its limits."""

    def __init__(self, manager: KernelManager, stop: threading.Event) -> None:
        self.manager, self.client, self._stop = manager, manager.client(), stop
        self.pid: int = cast(Any, manager.provisioner).pid
        self.doing = "starting"
        self.allow(300)
        self.client.start_channels()

    def allow(self, seconds: float) -> None:
        self._patience, self._deadline = CELL_SHARE * seconds, time.monotonic() + seconds

    def begin(self, settings: _Settings) -> None:
        try:
            self.client.wait_for_ready(300)
            self.client.iopub_channel.stop()  # nobody reads the output, and it may be endless
            self.ask("begin", str(settings.teachers_file or ""), list(settings.only))
        except (KernelEnded, RuntimeError) as error:  # no student's fault, so it gives no mark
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
        code = call(f"puzzlekit.course.tools.marking:{function}", *arguments)
        wanted = {"it": f"__import__('json').dumps({code})"}
        request = self.client.execute("", silent=True, user_expressions=wanted, allow_stdin=False)
        reply = self._wait_for(request, may_interrupt).get("user_expressions", {}).get("it", {})
        # A kernel sends the repr of a value, unless the notebook has changed how it shows values.
        with suppress(KeyError, SyntaxError, TypeError, ValueError):
            return json.loads(ast.literal_eval(reply["data"]["text/plain"]))
        why = f"{reply['ename']}: {reply.get('evalue')}" if "ename" in reply else "no reply"
        raise KernelEnded(shortened(f"crashed ({why})"))

    def _wait_for(self, request: str, may_interrupt: bool) -> dict[str, Any]:
        since, size_then = time.monotonic(), family_mb(self.pid)
        while time.monotonic() < self._deadline and not self._stop.is_set():
            with suppress(Empty):
                reply = self.client.get_shell_msg(timeout=0.1)
                if reply["parent_header"].get("msg_id") == request:
                    return reply["content"]
            if not self.manager.is_alive():
                raise KernelEnded("crashed")
            size = family_mb(self.pid)
            if size > KERNEL_MB:
                raise KernelEnded("out of memory")
            is_late = time.monotonic() > since + self._patience
            if may_interrupt and (is_late or size > size_then + CELL_MB):
                self.manager.interrupt_kernel()
                since, size_then = time.monotonic(), size
        raise KernelEnded("timed out")
