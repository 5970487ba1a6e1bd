"""Find the work in a folder or a zip file. Every file gets a row, or a reason for having none."""

import os
import re
import shutil
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp

from bs4 import UnicodeDammit
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from puzzlekit.course.tools.kernels import read_bytes, read_notebook
from puzzlekit.course.tools.marks import is_a_table_of_marks
from puzzlekit.wording import shortened

MAX_ZIP_FILES, MAX_ZIP_MB, MAX_ZIP_DEPTH = 10_000, 2000, 3  # for all the zip files together
MAX_BESIDE_MB = 100  # of the files that are copied to a notebook's working folder
_NOTEBOOK_ENDINGS = (".ipynb", ".ipynb.json", ".ipynb.txt")  # as browsers save them
_LITTER = re.compile(r"(?i)\..*|__macosx|__pycache__|site-packages|thumbs\.db|desktop\.ini")
_NAMES_ARE_UTF8 = 0x800  # a flag in a zip file
_TOP = PurePosixPath()
# A learning platform's download puts the student before the name of each file.
_PLATFORMS = [
    r"(.+?_\d+)_assignsubmission_file_?(.*)",  # Moodle: Ann Lee_31_assignsubmission_file_
    r"(.+_attempt_\d{4}(?:-\d\d){5})_(.+)",  # Blackboard: HW_ann_attempt_2025-01-31-09-00-00_
    r"(.+?_\d{2,})_[1-9]\d{2,}_(.+)",  # Canvas: leeann_123_456_ or leeann_LATE_123_456_
]
_RECEIPT = re.compile(r".+_attempt_\d{4}(-\d\d){5}\.txt")  # Blackboard writes one for each student


@dataclass
class Submission:
    name: str  # its path in the folder, through any zip files
    path: Path
    beside: dict[str, Path] = field(default_factory=dict)  # the student's other files, by name
    problem: tuple[str, str] | None = None  # a status and a note, if it cannot be run

    def read(self) -> NotebookNode:
        """Raises OSError or ValueError. A Python file is run as one cell."""
        if self.path.suffix.lower() != ".py" or _holds_a_notebook(self.path):
            return read_notebook(self.path)
        return new_notebook(cells=[new_code_cell(_text(self.path))])

    def files(self) -> dict[str, Path]:
        """As many of the files beside it as there is room for, smallest first."""
        kept, room = {}, MAX_BESIDE_MB * 1e6
        for name, path in sorted(self.beside.items(), key=lambda item: item[1].stat().st_size):
            room -= path.stat().st_size
            if room > 0:
                kept[name] = path
        return kept


class Collection:
    """What was handed in. Zip files are unpacked into `scratch`, and never into the folder."""

    def __init__(
        self, source: Path, scratch: Path, teachers_files: Sequence[Path], encoding: str = "utf-8"
    ) -> None:
        self.submissions: list[Submission] = []
        self.left_out: dict[str, str] = {}  # why a file has no row, by its name
        self.has_garbled_names = False  # some in a zip file are not in `encoding`
        self._files: dict[PurePosixPath, Path] = {}
        self._scratch, self._encoding = scratch, encoding
        self._teachers = [path.resolve() for path in teachers_files]
        self._files_left, self._bytes_left = MAX_ZIP_FILES, MAX_ZIP_MB * 10**6
        if source.is_dir():
            for path in sorted(source.rglob("*")):
                if not path.is_dir():
                    self._add(PurePosixPath(path.relative_to(source).as_posix()), path, 0)
        else:
            self._unpack(_TOP, source, 0)
        self._sort_out()
        self.submissions.sort(key=lambda submission: submission.name)

    def _add(self, name: PurePosixPath, path: Path, depth: int) -> None:
        litter = [n for n, part in enumerate(name.parts, 1) if _LITTER.fullmatch(part)]
        if litter or _RECEIPT.fullmatch(name.name):
            self.left_out["/".join(name.parts[: min(litter, default=None)])] = "a program's own"
        elif not path.is_file():
            self._refuse(name, path, "unreadable", "It is a link to nothing, or no ordinary file.")
        elif path.resolve() in self._teachers or _is_earlier_marks(name, path):
            self.left_out[str(name)] = "yours"
        elif name.suffix.lower() in (".zip", "") and zipfile.is_zipfile(path):
            self._unpack(name, path, depth)
        else:
            self._files[name] = path

    def _unpack(self, name: PurePosixPath, path: Path, depth: int) -> None:
        try:
            with zipfile.ZipFile(path) as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
                self._make_room(members, depth)
                for member in members:
                    self._unpack_one(archive, member, name, depth)
        except (OSError, ValueError, zipfile.BadZipFile) as error:
            label = name if name.parts else PurePosixPath(path.name)
            self._refuse(label, path, "unreadable", str(error))

    def _make_room(self, members: list[zipfile.ZipInfo], depth: int) -> None:
        size = sum(member.file_size for member in members)  # zipfile reads no more than is stated
        if depth >= MAX_ZIP_DEPTH or len(members) > self._files_left or size > self._bytes_left:
            raise ValueError(
                f"It is past the limits for zip files: {MAX_ZIP_FILES:,} files and {MAX_ZIP_MB:,} "
                f"MB in all, and {MAX_ZIP_DEPTH} deep. Unpack it yourself."
            )
        self._files_left -= len(members)
        self._bytes_left -= size

    def _unpack_one(
        self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, inside: PurePosixPath, depth: int
    ) -> None:
        # The stated name is only a label. Nothing is ever written to a path that a zip file chose.
        parts = [part for part in re.split(r"[/\\:]", self._name_of(member)) if part.strip(". ")]
        name = self._unused(inside.joinpath(*parts or ["unnamed"]))
        path = Path(mkdtemp(dir=self._scratch)) / re.sub(r"[^\w. -]", "_", name.name)[-80:]
        try:
            with archive.open(member) as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
        except (OSError, RuntimeError, EOFError, zlib.error, zipfile.BadZipFile) as error:
            self._refuse(name, path, "unreadable", shortened(str(error)))  # a password, or damage
        else:
            self._add(name, path, depth + 1)

    def _name_of(self, member: zipfile.ZipInfo) -> str:
        """Without the flag, zipfile reads a name as code page 437, which it seldom is."""
        if not member.flag_bits & _NAMES_ARE_UTF8:
            with suppress(UnicodeError):
                return member.orig_filename.encode("cp437").decode(self._encoding)
            self.has_garbled_names = True
        return member.filename

    def _unused(self, name: PurePosixPath) -> PurePosixPath:
        """A zip file may hold two files of one name."""
        others = (name.with_stem(f"{name.stem} ({number})") for number in count(2))
        return next(other for other in chain([name], others) if other not in self._files)

    def _refuse(self, name: PurePosixPath, path: Path, status: str, note: str) -> None:
        self.submissions.append(Submission(str(name), path, problem=(status, note)))

    def _sort_out(self) -> None:
        """Notebooks are run, and so is a Python file unless its student's work imports it."""
        files = self._files
        notebooks = {name for name, path in files.items() if _is_notebook(path)}
        scripts = {name for name in files.keys() - notebooks if name.suffix.lower() == ".py"}
        places = _places(files, notebooks | scripts)
        shared = {_TOP, _wrapper(list(files), notebooks)}
        imported: dict[PurePosixPath, set[str]] = defaultdict(set)  # by a student's folder
        for name in notebooks | scripts:
            if places[name].parent not in shared:
                imported[places[name].parent] |= _imports(files[name]) - {places[name].stem}
        beside: dict[PurePosixPath, dict[str, Path]] = defaultdict(dict)
        helpers = set()
        for name in sorted(files.keys() - notebooks):
            for folder in imported.keys() & places[name].parents:
                inside = places[name].relative_to(folder)
                beside[folder][str(inside)] = files[name]
                if name in scripts and inside.parts[0].removesuffix(".py") in imported[folder]:
                    helpers.add(name)
        for name, path in files.items():
            if name in helpers:
                self.left_out[str(name)] = "imported by the work beside it"
            elif name in notebooks or name in scripts:
                self.submissions.append(Submission(str(name), path, beside[places[name].parent]))
            else:
                self._refuse(name, path, "not graded", "It is no notebook or Python file.")


def _places(
    names: Iterable[PurePosixPath], work: set[PurePosixPath]
) -> dict[PurePosixPath, PurePosixPath]:
    """Where each file would be, if its platform had given each student a folder.

    A student is one who has handed in work, so a file called maze_100_200_hard.txt keeps its name.
    """
    students = {_split(part)[0] for name in work for part in name.parts}

    def moved(part: str) -> str:
        student, own_name = _split(part)
        return f"{student}/{own_name}" if student and student in students else part

    return {name: PurePosixPath(*map(moved, name.parts)) for name in names}


def _split(part: str) -> tuple[str, str]:
    """The student that a platform has put before a name, if any, and the name as handed in."""
    found = next(filter(None, (re.fullmatch(form, part) for form in _PLATFORMS)), None)
    # Canvas numbers a file that is handed in again: helpers-1.py.
    return (found[1], re.sub(r"-\d+(?=\.py$)", "", found[2])) if found else ("", part)


def _wrapper(names: list[PurePosixPath], notebooks: set[PurePosixPath]) -> PurePosixPath:
    """The folder round everything, if it holds several notebooks and so is no one student's."""
    common = PurePosixPath(*os.path.commonprefix([name.parent.parts for name in names]))
    return common if sum(name.parent == common for name in notebooks) > 1 else _TOP


def _is_earlier_marks(name: PurePosixPath, path: Path) -> bool:
    return bool(re.fullmatch(r"grades(-\d+)?\.csv", str(name))) or is_a_table_of_marks(path)


def _imports(path: Path) -> set[str]:
    """The modules that a notebook or a Python file names, found without reading it as either."""
    pattern = r"\bfrom (\w+)[\w.]* import [\w, ]*|(?:\bimport|%run) ([\w, ]+)"
    try:
        found = re.findall(pattern, _text(path).replace(r"\n", "\n"))
    except (OSError, ValueError):  # its own row will say so
        return set()
    return {name for pair in found for name in re.findall(r"\w+", " ".join(pair))}


def _text(path: Path) -> str:
    return UnicodeDammit(read_bytes(path), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def _is_notebook(path: Path) -> bool:
    return path.name.lower().endswith(_NOTEBOOK_ENDINGS) or _holds_a_notebook(path)


def _holds_a_notebook(path: Path) -> bool:
    """Whatever its name, as a download may have lost its ending."""
    try:
        with path.open("rb") as file:
            start = file.read(4000).replace(b"\0", b"")
    except OSError:
        return False
    return bool(re.match(rb'(?s)\W{0,20}\{.*"(cells|nbformat)"\s*:', start))
