"""Where stored files live, and how they are replaced without ever being half written."""

import glob
import os
import secrets
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

import platformdirs

DRAFT_SECONDS = 60  # a draft that is younger may be one that another program is still writing


def data_folder() -> Path:
    """For what cannot be made again, such as a record of games. It may not exist yet."""
    return Path(os.environ.get("PUZZLEKIT_HOME") or platformdirs.user_data_dir("puzzlekit"))


def cache_folder() -> Path:
    """For what can be built again, such as pattern tables. It may not exist yet."""
    return Path(os.environ.get("PUZZLEKIT_HOME") or platformdirs.user_cache_dir("puzzlekit"))


def lock_file(path: Path) -> Path:
    """What a program locks while it changes this file."""
    return Path(f"{path.resolve()}.lock")


def read_cached(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        return file.read(most)


def replace(path: Path, content: bytes) -> None:
    """Write beside the file, then swap: a kill at any moment leaves the old file or the new."""
    replace_all({path: content})


def replace_all(contents: Mapping[Path, bytes]) -> None:
    """All are written before any is swapped in, so a full disk leaves every old file as it was.

    A link stays a link: it is the file at its far end that is replaced.
    """
    contents = {path.resolve(): content for path, content in contents.items()}
    drafts = {path: path.with_name(f"{path.name}.{secrets.token_hex(4)}.part") for path in contents}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            remove_drafts(path, older_than=DRAFT_SECONDS)
            with draft.open("xb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # there may be no old file
                shutil.copymode(path, draft)
        for path, draft in drafts.items():
            _swap_in(draft, path)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def remove_drafts(path: Path, older_than: float = 0) -> None:
    """Delete what writers of this file left behind when they were killed."""
    path = path.resolve()
    for draft in path.parent.glob(f"{glob.escape(path.name)}.{'[0-9a-f]' * 8}.part"):
        with suppress(OSError):
            if not older_than or draft.stat().st_mtime < time.time() - older_than:
                draft.unlink()


def _swap_in(draft: Path, path: Path) -> None:
    """Windows refuses while another program is reading the file, which is mostly for a moment."""
    for wait in (0.01, 0.02, 0.05, 0.1, 0.3, 0.5):
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(wait)
    return os.replace(draft, path)


def set_aside(path: Path) -> Path:
    """Move a damaged file to a name not yet taken, so that it is never overwritten."""
    path = path.resolve()
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))
