"""Take out of a notebook what students must not see, as nbgrader, Otter and Jupyter Book mark it.

Solutions and hidden tests go before the notebook is run, so that no output can give one away.
Cells that are only tagged go afterwards, because the others may need what they define.
"""

import re

from nbconvert.preprocessors import TagRemovePreprocessor
from nbformat import NotebookNode

_SECRET = r"(SOLUTION|HIDDEN TEST|MARK SCHEME|IGNORE)"
_MARKER_ALONE = re.compile(rf"(?i)\s*#+ *(BEGIN|END) {_SECRET}S?\W*")  # then case does not matter
_DROPPED_LINE = re.compile(r"# (IGNORE|SEED|SOLUTION NO PROMPT|(BEGIN|END) PROMPT)\s*$")
_SOLVED_LINE = re.compile(r"(\s*(?:[\w.]+(?:, *[\w.]+)* *= *)?).*# ?SOLUTION\b.*")
_HIDDEN_CELL = re.compile(r"(?i)\s*#+ *(hidden( test)?|ignore)[ #]*(\n|$)")
# Otter's settings and the ends of its blocks are raw cells, or are fenced in a text cell.
_OTTERS_MARKER = re.compile(r"(?i)\s*#\s+(assignment\s+config|(begin|end)\s+(\w+))")
_OTTERS_FENCE = re.compile(r"(?ms)^ *```otter *\n(.*?)^ *``` *$")


def remove_solutions(book: NotebookNode) -> list[int]:
    """Returns the numbers of the cells that changed. An emptied cell is tagged for removal."""
    changed, block = [], ""  # the block of Otter's that the cells are in
    is_otters = any(_is_otters_marker(cell) for cell in book.cells)
    for number, cell in enumerate(book.cells, 1):
        before = cell.source
        if _is_otters_marker(cell):
            block = _block_after(cell.source, block)
            continue
        if (is_otters or cell.cell_type == "code") and _HIDDEN_CELL.match(cell.source):
            cell.source = ""
        pieces = _OTTERS_FENCE.split(cell.source)  # text, marker, text, and so on
        kept = [_for_students(cell, pieces[0], block)]
        for marker, text in zip(pieces[1::2], pieces[2::2]):
            block = _block_after(marker, block)
            kept.append(_for_students(cell, text, block))
        cell.source = "".join(kept)
        if cell.source != before:
            changed.append(number)
            if cell.cell_type == "code":
                cell.outputs = []  # a cell that is tagged to be skipped would keep the solution's
            if not cell.source.strip():
                cell.metadata["tags"] = ["remove-cell"]
    return changed


def remove_tagged(book: NotebookNode) -> None:
    """A page cannot fold a cell away, so `hide-input` removes it as `remove-input` does."""

    def tags(part: str) -> set[str]:
        return {f"{verb}{joint}{part}" for verb in ("remove", "hide") for joint in "-_"}

    TagRemovePreprocessor(
        remove_cell_tags=tags("cell"),
        remove_input_tags=tags("input"),
        remove_all_outputs_tags=tags("output"),
        remove_single_output_tags=tags("output"),
    ).preprocess(book, {})
    for cell in book.cells:
        own = set(cell.metadata.get("tags", []))
        if cell.cell_type == "code":
            cell.outputs = [one for one in cell.outputs if f"remove-{one.get('name')}" not in own]
        if own & tags("input"):  # nbconvert leaves it in a raw cell, and in an error's traceback
            cell.source = ""
            for error in (one for one in cell.get("outputs", []) if one.output_type == "error"):
                error.traceback = [f"{error.ename}: {error.evalue}"]


def remove_otters_markers(book: NotebookNode) -> None:
    book.cells = [cell for cell in book.cells if not _is_otters_marker(cell)]


def _is_otters_marker(cell: NotebookNode) -> bool:
    return cell.cell_type == "raw" and bool(_OTTERS_MARKER.match(cell.source))


def _block_after(marker: str, block: str) -> str:
    found = _OTTERS_MARKER.match(marker)
    if not found or not found[2]:
        return block
    return found[3].lower() if found[2].lower() == "begin" else ""


def _for_students(cell: NotebookNode, source: str, block: str) -> str:
    tags = {tag.lower() for tag in cell.metadata.get("tags", [])}
    is_code = cell.cell_type == "code"
    if block == "tests":
        return ""
    nbgrader = cell.metadata.get("nbgrader", {})
    if nbgrader.get("solution"):
        is_released = "checksum" in nbgrader and re.search("YOUR (CODE|ANSWER) HERE", source)
        is_all_answer = not is_released and "BEGIN SOLUTION" not in source
    elif block == "solution" or {"solution", "otter_assign_solution_cell"} & tags:
        is_marked = is_code and re.search("(BEGIN |# ?)SOLUTION", source)
        is_all_answer = not is_marked and "otter_include" not in tags
    else:
        is_all_answer = False
    return "" if is_all_answer else _without_marked_lines(source, "..." if is_code else "")


def _without_marked_lines(source: str, prompt: str) -> str:
    """A region that is never closed runs to the end, and one never opened from the beginning."""
    kept: list[str] = []
    inside = ""
    for line in source.split("\n"):
        marker = line.upper() if _MARKER_ALONE.fullmatch(line) else line
        if inside:
            inside = "" if f"END {inside}" in marker else inside
        elif begun := re.search(rf"BEGIN {_SECRET}|^\s*#+ ?(SOLUTION)\W*$", marker):
            inside = begun[1] or begun[2]
            if inside == "SOLUTION" and "NO PROMPT" not in marker:
                kept.append(line[: len(line) - len(line.lstrip())] + prompt)
        elif re.search(f"END {_SECRET}", marker):
            kept.clear()
        elif not _DROPPED_LINE.search(line):
            solved = _SOLVED_LINE.fullmatch(line)
            kept.append(solved[1] + prompt if solved else line)
    return "\n".join(kept)
