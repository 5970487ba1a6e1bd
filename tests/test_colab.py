"""With ipywidgets 7, as Colab has it, a board is a still picture. `.ci/colab` runs this so."""

import ipywidgets
import pytest
from nbclient import NotebookClient

from puzzlekit.widgets.live import TOO_OLD
from tests.lessons import PATHS, read

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(ipywidgets.__version__ >= "8", reason="needs ipywidgets 7: run .ci/colab"),
]


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_lesson_runs_to_its_end_with_stills(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    book = NotebookClient(read(path), resources={"metadata": {"path": str(tmp_path)}}).execute()
    shown = [out.get("data", {}) for cell in book.cells for out in cell.get("outputs", [])]
    assert any(TOO_OLD in data.get("text/html", "") and "image/png" in data for data in shown)
    assert not any("application/vnd.jupyter.widget-view+json" in data for data in shown)
