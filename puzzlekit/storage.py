"""Where stored files live, and how they are replaced without ever being half written."""

import os
import tempfile
from itertools import count
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """For what cannot be made again, such as a record of games. It may not exist yet."""
    return Path(os.environ.get("PUZZLEKIT_HOME") or platformdirs.user_data_dir("puzzlekit"))


def cache_folder() -> Path:
    """For what can be built again, such as pattern tables. It may not exist yet."""
    return Path(os.environ.get("PUZZLEKIT_HOME") or platformdirs.user_cache_dir("puzzlekit"))


def replace(path: Path, content: bytes) -> None:
    """Write beside the file, then swap: a kill at any moment leaves the old file or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=path.name, suffix=".part")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def set_aside(path: Path) -> Path:
    """Move a damaged file to a name not yet taken, so that it is never overwritten."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))
