"""The `puzzlekit` command."""

import argparse
import codecs
import math
import sys
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from puzzlekit import __version__
from puzzlekit.course.tools.copying import copy_lessons, damaged, lessons, outdated, upgrade
from puzzlekit.wording import counted

HOME_FOLDER = "~/puzzlekit-course"


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):  # piped output on Windows cannot hold every name's letters
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    ours, jupyters = _split(list(sys.argv[1:] if arguments is None else arguments))
    options = vars(_parser().parse_args(ours))
    if jupyters:
        options["jupyter_options"] = jupyters
    try:
        is_zip_to_grade = "jobs" in options and zipfile.is_zipfile(options["folder"])
        if options["folder"].is_file() and not is_zip_to_grade:
            raise ValueError(f"{options['folder']} is a file, not a folder.")
        options.pop("run")(**options)
    except (OSError, ValueError) as error:
        print(f"puzzlekit: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _split(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Our arguments, and Jupyter's: in opening the course, all from the first option on."""
    words = list(takewhile(lambda word: not word.startswith("-"), arguments))
    if words[:1] not in ([], ["open"]) or {"-h", "--help", "--version"} & set(arguments):
        return arguments, []
    return words or ["open"], arguments[len(words) :]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="puzzlekit",
        description="A course on search. With no command, it does `open`.",
        epilog="Options after `puzzlekit` or `puzzlekit open FOLDER` go to Jupyter: --port=8890",
    )
    parser.add_argument("--version", action="version", version=f"puzzlekit {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    opening = command("open", "copy the lessons that FOLDER lacks, and open JupyterLab there")
    _folder(opening, "default: %(default)s", nargs="?", default=HOME_FOLDER)
    opening.set_defaults(run=_open)

    copying = command("copy", "copy the lessons that FOLDER lacks")
    _folder(copying, "nothing in it is overwritten")
    copying.set_defaults(run=_copy)

    upgrading = command("upgrade", "bring the newer lessons to FOLDER, keeping all your work")
    _folder(upgrading, "default: %(default)s", nargs="?", default=HOME_FOLDER)
    upgrading.set_defaults(run=_upgrade)

    _add_export(command("export", "run the lessons, and write them to FOLDER as a web site"))
    _add_grade(command("grade", "run the students' notebooks in FOLDER, and write their marks"))
    _add_lite(command("lite", "write the course to FOLDER as a site that runs in the browser"))
    return parser


def _add_export(parser: argparse.ArgumentParser) -> None:
    _folder(parser, "where the site goes; it replaces an earlier export there")
    parser.add_argument("--slides", action="store_true", help="write slides too")
    parser.add_argument("--solutions", action="store_true", help="show solutions and hidden cells")
    _add_sources(parser)
    parser.add_argument(
        "--seconds", type=_seconds, default=600, help="the limit for a notebook; default: 600"
    )
    parser.add_argument(
        "--steps", type=_count, default=60, help="pictures for each watch and replay; default: 60"
    )
    parser.set_defaults(run=_later("exporting:export"))


def _add_lite(parser: argparse.ArgumentParser) -> None:
    _folder(parser, "where the site goes; it replaces an earlier site there")
    _add_sources(parser)
    parser.add_argument("--pyodide", metavar="DIR", help="a copy of Pyodide, or its address")
    parser.add_argument("--wheels", metavar="DIR", type=_path, help="packages for the browser")
    parser.set_defaults(run=_later("lite:lite"))


def _add_sources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="sources",
        metavar="PATH",
        type=_path,
        nargs="+",
        action="extend",
        default=[],
        help="notebooks of your own, or folders of them, in place of the course's",
    )


def _add_grade(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "This runs the students' code. It stops accidents; malice needs a container."
    _folder(parser, "the submitted work, at any depth; or a zip file of it")
    parser.add_argument("--output", metavar="FILE", type=_path, help="default: FOLDER/grades.csv")
    parser.add_argument(
        "--seconds", type=_seconds, default=300, help="the limit for a notebook; default: 300"
    )
    parser.add_argument(
        "--exercises", metavar="FILE", type=_path, help="a Python file that adds your own exercises"
    )
    parser.add_argument(
        "--only",
        metavar="NAME",
        nargs="+",
        action="extend",
        default=[],
        help="the exercises that were set; default: all that a notebook answers",
    )
    parser.add_argument("--jobs", type=_count, default=1, help="notebooks to run at once")
    parser.add_argument(
        "--zip-encoding", type=_encoding, default="utf-8", help="of names in zip files: cp932"
    )
    parser.set_defaults(run=_later("grading:grade"))


def _later(function: str) -> Callable[..., None]:
    """Each command loads only what it needs, so `copy` and `--help` are quick."""
    return lambda **options: resolve_name(f"puzzlekit.course.tools.{function}")(**options)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a number above 0, not {text!r}")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError as error:
        raise argparse.ArgumentTypeError(error) from None


def _folder(parser: argparse.ArgumentParser, about: str, **options: Any) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=_path, help=about, **options)


def _path(text: str) -> Path:
    return Path(text).expanduser()  # Windows shells leave the ~ to us


def _copy(folder: Path) -> None:
    copied = len(copy_lessons(folder))
    kept = len(lessons()) - copied
    print(f"Copied {counted(copied, 'notebook')} to {folder.absolute()}.", flush=True)
    if kept:
        print(f"Kept {kept} already there. For a fresh copy of one, rename yours.", flush=True)
    _name_the_damaged(folder)
    newer = [copy.stem for copy in outdated(folder)]
    if newer:
        print(f"These lessons have a newer version: {', '.join(newer)}.")
        print(f'To get them and keep your work, run: puzzlekit upgrade "{folder}"', flush=True)


def _upgrade(folder: Path) -> None:
    if not folder.is_dir():
        raise ValueError(f"There is no folder {folder}. Name the one that holds your lessons.")
    old_copies = outdated(folder)
    for copy in old_copies:
        kept, brought, left = upgrade(copy)
        print(f"{copy.name} is new. Your copy is kept as {kept.name}.")
        if brought:
            print(f"  Your answers to {', '.join(brought)} are in both.")
        if left:
            print(f"  Only your copy has the whole of your answers to {', '.join(left)}.")
    _name_the_damaged(folder)
    added = copy_lessons(folder)
    print(f"Upgraded {counted(len(old_copies), 'lesson')}, and added {len(added)}.")


def _name_the_damaged(folder: Path) -> None:
    for copy in damaged(folder):
        print(f"{copy.name} cannot be read as a notebook. Rename it, and run this again.")


def _open(folder: Path, jupyter_options: Sequence[str] = ()) -> None:
    _copy(folder)
    _later("launch:launch")(first=folder / lessons()[0].name, jupyter_options=jupyter_options)
