"""Small notebooks for the tests of the command."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook


def write_book(path, *cells):
    """Text is a code cell. The kernel that it names is a student's own, which is not here."""
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    kernel = {"name": "conda-env-mine", "display_name": "Mine"}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
    return path


def exercise_cell(name, source):
    return new_code_cell(source, metadata={"tags": ["exercise", name]})
