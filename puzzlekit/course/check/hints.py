"""Help on request: three hints, one at a time, and the solution."""

import ast
import html
import inspect
import re
import textwrap
from collections import Counter
from dataclasses import dataclass

from puzzlekit.course.check.bytecode import is_stub
from puzzlekit.course.check.catalogue import find_exercise
from puzzlekit.course.check.exercise import Exercise, Function
from puzzlekit.course.check.verdict import card, with_code
from puzzlekit.draw.palette import BLUE

_given: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Help:
    text: str
    code: str = ""

    def __repr__(self) -> str:
        return f"{self.text}\n{self.code}".strip()

    def _repr_html_(self) -> str:
        code = f"<pre>{html.escape(self.code)}</pre>" if self.code else ""
        return card(f'<div style="white-space:pre-wrap">{with_code(self.text)}{code}</div>', BLUE)


def hint(exercise: str | Function) -> Help:
    """The next hint for an exercise, given its name or your function. Earlier ones stay in view."""
    found = _find(exercise)
    _given[found.name] += 1
    given, count = _given[found.name], len(found.hints)
    lines = [f"Hint {n} of {count}: {text}" for n, text in enumerate(found.hints[:given], 1)]
    if given < count:
        lines.append("Run this again for another.")
    elif is_stub(found.solution):
        lines.append("There are no more hints.")
    else:
        lines.append(f'There are no more hints. `show_solution("{found.name}")` gives an answer.')
    return Help("\n\n".join(lines))


def show_solution(exercise: str | Function) -> Help:
    """One way to solve an exercise."""
    found = _find(exercise)
    if is_stub(found.solution):
        return Help(f"`{found.name}` was handed out without its solution.")
    return Help(f"One way to write `{found.name}`:", solution_source(found))


def solution_source(exercise: Exercise) -> str:
    """The solution as a learner would write it: under the exercise's name, with no types."""
    if getattr(exercise.solution, "__name__", "") == "<lambda>":
        return _as_definition(exercise.solution, exercise.name)
    source = textwrap.dedent(inspect.getsource(exercise.solution))
    definition = ast.parse(source).body[0]
    if not isinstance(definition, ast.FunctionDef):
        return source
    lines = _without_types(source, definition).splitlines()
    renamed = re.sub(rf"(?<![\w.]){definition.name}\(", f"{exercise.name}(", "\n".join(lines))
    return renamed + "\n"


def _as_definition(function: Function, name: str) -> str:
    """A lambda's own lines need not be Python by themselves, so it is found in its whole file."""
    code, (lines, _) = function.__code__, inspect.findsource(function)
    spans = {(line, start, end) for line, _, start, end in code.co_positions()}
    on_its_line = [
        node
        for node in ast.walk(ast.parse("".join(lines)))
        if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno
    ]
    found = max(  # of several on one line, the one whose body is where this one's instructions are
        on_its_line,
        key=lambda n: (n.body.lineno, n.body.col_offset, n.body.end_col_offset) in spans,
    )
    return f"def {name}({ast.unparse(found.args)}):\n    return {ast.unparse(found.body)}\n"


def _without_types(source: str, definition: ast.FunctionDef) -> str:
    lines = source.splitlines()
    # From the bottom up, so that joining a long header moves no line that is still to be edited.
    typed = [n for n in ast.walk(definition) if isinstance(n, ast.FunctionDef | ast.AnnAssign)]
    for node in sorted(typed, key=lambda node: -node.lineno):
        first, indent = node.lineno - 1, " " * node.col_offset
        if isinstance(node, ast.AnnAssign):
            lines[first] = re.sub(r": [^=]+ =", " =", lines[first], count=1)
        elif node.body[0].lineno > node.lineno:
            last = next(n for n in range(first, len(lines)) if re.search(r":\s*(#.*)?$", lines[n]))
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            lines[first : last + 1] = [f"{indent}def {node.name}({ast.unparse(node.args)}):"]
    return "\n".join(lines)


def _find(exercise: str | Function) -> Exercise:
    return find_exercise(getattr(exercise, "__name__", str(exercise)))
