"""Figures that take too long to compute in a lesson, and so are shipped as data.

Each module here has `FIGURES`, a dict from a name to a function that computes it as plain JSON
values. `python -m puzzlekit.course.figures [NAME ...]` computes them again, into `data/`.
"""

import json
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent / "data"
VERSION = 1


def shipped(name: str) -> Any:
    """The data of a figure that was computed ahead of time."""
    known = sorted(path.stem for path in DATA.glob("*.json"))
    if name not in known:
        raise ValueError(f"No figure called {name!r} is shipped. There are: {', '.join(known)}.")
    return json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))["data"]
