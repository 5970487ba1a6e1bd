"""The rules that every lesson is held to."""

import ast
import copy
import itertools
import re

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from puzzlekit.course.check.catalogue import all_exercises
from puzzlekit.course.check.hints import solution_source
from tests.lessons import PATHS, cells, core, estimated_minutes, exercise_of, read

EXERCISES = {exercise.name: exercise for exercise in all_exercises()}
# Python beyond lists, dicts and functions, and the word by which a lesson explains it.
FURTHER_PYTHON = {
    ast.Lambda: "`lambda",
    ast.Nonlocal: "`nonlocal`",
    ast.Global: "`global`",
    ast.NamedExpr: "`:=`",
    ast.Yield: "`yield`",
    ast.YieldFrom: "`yield from`",
    ast.GeneratorExp: "generator",
    ast.ClassDef: "class",
}
LAST_COMMON_LESSON = 6  # the later lessons can be taken in other orders
every_lesson = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


def prose_of(book):
    return "\n".join(cell.source for cell in cells(book, "markdown"))


def functions_of(cell):
    return [node for node in ast.parse(cell.source).body if isinstance(node, ast.FunctionDef)]


@every_lesson
def test_saved_clean_with_ids_and_slides(path):
    book = read(path)
    nbformat.validate(book)
    assert "widgets" not in book.metadata
    assert len({cell.id for cell in book.cells}) == len(book.cells)
    assert all(cell.metadata.slideshow.slide_type for cell in book.cells)
    assert not any(cell.outputs or cell.execution_count for cell in cells(book, "code"))


@every_lesson
def test_links_work_and_lead_on(path):
    prose = prose_of(read(path))
    links = {link for link in re.findall(r"\]\(([^)#]+)", prose) if "://" not in link}
    assert links <= {other.name for other in PATHS}
    for following in PATHS[PATHS.index(path) + 1 :][:1]:
        title = read(following).cells[0].source.splitlines()[0].removeprefix("# ")
        assert prose.endswith(f"Next: [{title}]({following.name})")


@every_lesson
def test_exercises_stand_apart_from_the_lesson(path):
    """No cell gives an answer away under an exercise's name, or needs an exercise done."""
    for cell in cells(read(path), "code"):
        defined = {function.name for function in functions_of(cell)}
        assert defined & set(EXERCISES) == {exercise_of(cell)} - {None}


def test_every_exercise_is_in_one_lesson():
    tagged = [exercise_of(cell) for path in PATHS for cell in read(path).cells]
    assert sorted(filter(None, tagged)) == sorted(EXERCISES)


@every_lesson
def test_an_exercises_rules_are_printed_above_it(path):
    for above, cell in itertools.pairwise(read(path).cells):
        name = exercise_of(cell)
        for rule in EXERCISES[name].rules if name else ():
            assert rule in above.source, f"{name} enforces a rule that its lesson does not print"


@pytest.mark.parametrize("path", PATHS[1:], ids=lambda path: path.stem)
def test_the_learner_writes_early_and_is_told_the_minutes(path):
    book = read(path)
    first = next(place for place, cell in enumerate(book.cells) if exercise_of(cell))
    assert first < len(book.cells) / 3
    assert len(list(filter(exercise_of, core(book)))) >= 2
    assert f"about {estimated_minutes(book)} minutes" in book.cells[0].source


@every_lesson
def test_further_python_is_explained(path):
    earlier = PATHS[: min(PATHS.index(path), LAST_COMMON_LESSON + 1)]
    prose = "\n".join(prose_of(read(lesson)) for lesson in [*earlier, path])
    nodes = [n for cell in cells(read(path), "code") for n in ast.walk(ast.parse(cell.source))]
    needed = {FURTHER_PYTHON[type(node)] for node in nodes if type(node) in FURTHER_PYTHON}
    decorators = [ast.unparse(d) for node in nodes for d in getattr(node, "decorator_list", ())]
    needed |= {f"`@{decorator.split('(')[0]}" for decorator in decorators}
    assert [word for word in needed if word not in prose] == []


@every_lesson
def test_a_plot_with_a_title_of_its_own_has_a_claim_to_test(path):
    """A cell's "claim" is Python that must be true once the cell has run."""
    for cell in cells(read(path), "code"):
        if re.search(r"\btitle=|set_title\(", cell.source):
            assert cell.metadata.get("claim"), cell.source


def printed(cell):
    texts = [out.get("text") or out.get("data", {}).get("text/plain", "") for out in cell.outputs]
    return "".join(text if text.endswith("\n") else f"{text}\n" for text in texts if text)


def numbers(text):
    found = re.findall(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?!\w)", text)
    return {float(number.replace(",", "")) for number in found}


def assert_numbers_are_printed(book):
    """Any number over 12 that is not a result (a rule, a year) is listed in the cell's "given"."""
    known = numbers("".join(map(printed, cells(book, "code"))))
    for cell in cells(book, "markdown"):
        prose = re.sub(r"(?s)```.*?```|`[^`]*`|\]\([^)]*\)", "", cell.source)
        prose = re.sub(
            r"(?i)lessons? \d+(( to | and |, )\d+)*|^# \d+|\[\d+ ·|\d+-puzzle|\d+ minutes",
            "",
            prose,
        )
        quoted = {number for number in numbers(prose) if number > 12 or number % 1}
        assert quoted - known - set(cell.metadata.get("given", [])) == set(), cell.source


def without_times(text):
    return re.sub(r"[\d.]+ (s|ms|seconds)\b|0x[0-9a-f]+", "", text)


# Prints each function of the lesson that passes the exercise as it stands.
OWN_FUNCTIONS = """
from puzzlekit import check as _check
print(*[name for name in {functions!r} if _check(globals()[name], {exercise!r}).passed], end="")
"""


@pytest.mark.slow
@every_lesson
def test_a_lesson_runs(path, tmp_path, monkeypatch):
    """One kernel runs each cell twice, then the lesson's functions and the solutions as answers."""
    monkeypatch.delenv("MPLBACKEND", raising=False)
    book = read(path)
    code = cells(book, "code")
    again = [copy.deepcopy(cell) for cell in code]
    claims = [new_code_cell(f"assert {cell.metadata.get('claim', True)}") for cell in code]
    names = list(filter(None, map(exercise_of, code)))
    own = [one.name for cell in code if not exercise_of(cell) for one in functions_of(cell)]
    borrowed = [new_code_cell(OWN_FUNCTIONS.format(functions=own, exercise=name)) for name in names]
    solved = [
        new_code_cell(f"{solution_source(EXERCISES[n])}\ncheck({n}).require()") for n in names
    ]
    run = nbformat.v4.new_notebook()
    run.cells = [*itertools.chain(*zip(code, claims, again)), *borrowed, *solved]
    folder = {"metadata": {"path": str(tmp_path)}}
    options = {"timeout": 500, "coalesce_streams": True, "store_widget_state": False}
    NotebookClient(run, resources=folder, **options).execute()

    for first, second in zip(code, again):
        assert not [out.text for out in first.outputs if out.get("name") == "stderr"]
        if not first.metadata.get("varies"):  # a cell that times something, or throws dice
            assert without_times(printed(first)) == without_times(printed(second)), first.source
        if exercise_of(first):
            assert first.outputs[-1].data["text/plain"].startswith("Not yet"), first.source
    assert_numbers_are_printed(book)
    for name, cell in zip(names, borrowed):
        assert not printed(cell).strip(), f"the lesson's own {printed(cell)} passes {name}"
    assert not list(tmp_path.iterdir())
