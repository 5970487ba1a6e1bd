"""The memory that a hub is advised to allow: each lesson runs with that limit in force."""

import os

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell

from puzzlekit import tiles
from puzzlekit.limits import memory
from tests.lessons import PATHS, read
from tests.outside import ROOT

ADVISED_MB, SERVER_MB = 700, 120
PEAK = f"""import sys; sys.path.append({str(ROOT)!r})
from tests.benchmarks.harness import peak_megabytes
print(peak_megabytes())"""


def run(report):
    tiles.pattern_sum(tiles.solved(4, 4))
    os.environ.pop("MPLBACKEND", None)
    # This process stands in for the server, so the limit leaves a real server's room for both.
    os.environ["MEM_LIMIT"] = str(int((ADVISED_MB - SERVER_MB + memory.used()) * 1e6))
    peaks, stopped = {}, []
    for path in PATHS[:2] if report.quick else PATHS:
        book = read(path)
        book.cells.append(new_code_cell(PEAK))
        try:
            folder = {"metadata": {"path": os.environ["PUZZLEKIT_HOME"]}}
            NotebookClient(book, resources=folder).execute()
            peaks[path.stem] = float(book.cells[-1].outputs[0].text)
        except CellExecutionError:
            stopped.append(path.stem)
        if "MB of memory" in str([cell.get("outputs") for cell in book.cells]):
            stopped.append(path.stem)
    largest = max(peaks, key=peaks.get)
    report.figure(f"lessons stopped within {ADVISED_MB} MB", stopped, "none", not stopped)
    report.figure("the largest kernel", f"{peaks[largest]:.0f} MB, in {largest}")
