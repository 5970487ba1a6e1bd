"""Published puzzles with known answers, kept outside the project since their licences vary."""

import csv
import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDER = Path(os.environ.get("PUZZLEKIT_REFERENCE", ROOT.parent / "shared" / "reference"))


def reference(name):
    """The content of a JSON or CSV file. Skips the test where the file is absent."""
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"{name} is outside data: set PUZZLEKIT_REFERENCE to the folder that holds it")
    with path.open(encoding="utf-8", newline="") as file:
        return json.load(file) if path.suffix == ".json" else list(csv.DictReader(file))
