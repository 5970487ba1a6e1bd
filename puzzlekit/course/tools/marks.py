"""The table of marks, as a CSV file that never takes the place of one of the teacher's own."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

from puzzlekit import storage

MAX_NOTES = 20
_FIRST, _LAST = ["notebook", "status", "passed"], ["notes", "same as the solution"]
_MARKS = {"passed", "failed", "not yet", "missing", "not checked", ""}
# A spreadsheet set to another language splits at semicolons, so a cell can begin after one too.
_FORMULA = re.compile(r"""(^|[;；])(?=[\s"]*[=+\-@＝＋－＠])""")


@dataclass
class MarksRow:
    """One notebook's row."""

    notebook: str
    status: str = "ran"
    marks: dict[str, str] = field(default_factory=dict)  # by exercise
    notes: list[str] = field(default_factory=list)
    copied: list[str] = field(default_factory=list)  # answers that are the shipped solution

    @property
    def passed(self) -> int:
        return list(self.marks.values()).count("passed")


def table(rows: Sequence[MarksRow]) -> bytes:
    names = list(dict.fromkeys(name for row in rows for name in row.marks))
    lines = [[*_FIRST, *names, *_LAST]]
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


def is_a_table_of_marks(path: Path) -> bool:
    """Whether `table` wrote this. With a column added or a mark changed, it is the teacher's."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            if not file.read(100).startswith(",".join(_FIRST)):
                return False
            file.seek(0)
            heading, *rows = csv.reader(file)
    except (OSError, ValueError, csv.Error):
        return False
    return heading[-2:] == _LAST and all(
        len(row) == len(heading)
        and set(row[3:-2]) <= _MARKS
        and row[2] == str(row[3:-2].count("passed"))
        for row in rows
    )


def choose_output(asked: Path | None, folder: Path) -> Path:
    if asked is None:
        names = chain(["grades.csv"], (f"grades-{number}.csv" for number in count(2)))
        return next(folder / name for name in names if not (folder / name).exists())
    if asked.suffix.lower() != ".csv":
        raise ValueError(f"The name for the marks must end in .csv, and {asked.name!r} does not.")
    if asked.exists() and (not is_a_table_of_marks(asked) or _was_edited(asked)):
        raise ValueError(f"{asked} is not a table as `grade` wrote it. Choose another --output.")
    return asked


def write(output: Path, rows: Sequence[MarksRow]) -> Path:
    """Where the marks went. Windows will not replace a file while a spreadsheet has it open."""
    content = table(rows)
    try:
        storage.replace(output, content)
    except PermissionError:
        held, output = output, choose_output(None, output.parent)
        storage.replace(output, content)
        print(f"{held.name} is in use, so the marks now go to {output.name}.")
    with suppress(OSError):  # a cache that cannot be written must not stop the grading
        storage.replace(_checksum_file(output), sha256(content).digest())
    return output


def _was_edited(path: Path) -> bool:
    """A remark typed among the notes leaves the table's form as it was, but not its checksum."""
    file = _checksum_file(path)
    return file.exists() and file.read_bytes() != sha256(path.read_bytes()).digest()


def _checksum_file(path: Path) -> Path:
    return storage.cache_folder() / "marks" / sha256(bytes(path.resolve())).hexdigest()
