"""The `puzzlekit` command."""

import argparse
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from puzzlekit.course.copying import copy_lessons, lessons
from puzzlekit.wording import counted

HOME_FOLDER = "~/puzzlekit-course"


def main(arguments: Sequence[str] | None = None) -> int:
    ours, jupyters = _split(list(sys.argv[1:] if arguments is None else arguments))
    options = vars(_parser().parse_args(ours))
    if jupyters:
        options["jupyter_options"] = jupyters
    try:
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
    if words[:1] not in ([], ["open"]) or {"-h", "--help"} & set(arguments):
        return arguments, []
    return words or ["open"], arguments[len(words) :]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="puzzlekit",
        description="A course on search. With no command, it does `open`.",
        epilog="Options after `puzzlekit` or `puzzlekit open FOLDER` go to Jupyter: --port=8890",
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    opening = command("open", "copy the lessons that FOLDER lacks, and open JupyterLab there")
    _folder(opening, "default: %(default)s", nargs="?", default=HOME_FOLDER)
    opening.set_defaults(run=_open)

    copying = command("copy", "copy the lessons that FOLDER lacks")
    _folder(copying, "nothing in it is overwritten")
    copying.set_defaults(run=_copy)
    return parser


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


def _open(folder: Path, jupyter_options: Sequence[str] = ()) -> None:
    from puzzlekit.course.launch import launch  # each command loads only what it needs

    _copy(folder)
    launch(folder / lessons()[0].name, jupyter_options)
