"""Prove the checks by mutation: python -m tests.course.mutation [NAME ...]

Every one-edit mutant of each right answer goes to `check` and to a brute-force referee that shares
no code with it. They must agree, and a mistake that is named must be one that the mutant has.
"""

import argparse
import ast
import copy
import dataclasses
import functools
import hashlib
import inspect
import json
import math
import os
import subprocess
import sys
import textwrap
import time
import warnings
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from random import Random

from puzzlekit import check
from puzzlekit.course.check.catalogue import find_exercise
from puzzlekit.course.check.exercise import same
from puzzlekit.course.check.hints import solution_source
from puzzlekit.limits import Budget, supervise
from tests.course.answers import all_proofs

ROOT = Path(__file__).parents[2]
FAULTS = ("wrong but passed", "right but failed", "falsely named")
CUT_SHORT = ("right so far", "it was stopped after", "TooManySteps")
COUNTS = ("mutants", "wrong", "right, broke a rule", "right, cut short", "named", *FAULTS)

OPERATORS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult],
    ast.BitXor: [ast.BitOr],
}
for one, other in [
    (ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
    (ast.Add, ast.Sub),
    (ast.FloorDiv, ast.Mod),
    (ast.BitAnd, ast.BitOr),
    (ast.LShift, ast.RShift),
    (ast.And, ast.Or),
]:
    OPERATORS |= {one: [other], other: [one]}
PAIRS = "min max, any all, pop popleft, append appendleft, rows cols, up down, lstrip rstrip"
OPPOSITES = {a: b for pair in PAIRS.split(",") for a, b in (pair.split(), pair.split()[::-1])}


def changed(node, **fields):
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def edits(node, alike):
    """Each node that one edit makes of this one. `alike` gives the variables of a name's type."""
    if isinstance(node, ast.Compare):
        for at, old in enumerate(node.ops):
            for new in OPERATORS[type(old)]:
                yield changed(node, ops=[*node.ops[:at], new(), *node.ops[at + 1 :]])
        if len(node.ops) == 2:
            yield ast.Compare(node.left, node.ops[:1], node.comparators[:1])
            yield ast.Compare(node.comparators[0], node.ops[1:], node.comparators[1:])
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (changed(node, op=new()) for new in OPERATORS.get(type(node.op), ()))
    if isinstance(node, ast.BoolOp):
        for at in range(len(node.values)):
            yield changed(node, values=node.values[:at] + node.values[at + 1 :])
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        values = [not node.value] if type(node.value) is bool else [node.value - 1, node.value + 1]
        yield from (ast.parse(repr(value), mode="eval").body for value in values)
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        names = alike.get(node.id) or filter(None, [OPPOSITES.get(node.id)])
        yield from (changed(node, id=name) for name in names)
    if isinstance(node, ast.Attribute) and node.attr in OPPOSITES:
        yield changed(node, attr=OPPOSITES[node.attr])
    if isinstance(node, ast.If | ast.IfExp):
        yield from (changed(node, test=ast.Constant(value)) for value in (True, False))
    if isinstance(node, ast.comprehension) and node.ifs:
        yield changed(node, ifs=[])
    if isinstance(node, ast.Break | ast.Continue):
        yield ast.Continue() if isinstance(node, ast.Break) else ast.Break()
    if isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield ast.Pass()


def mutants(source, alike):
    """The source of every one-edit mutant."""
    tree = ast.parse(source)
    found = {ast.unparse(tree): None}
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            holder = value if isinstance(value, list) else vars(parent)
            for key in range(len(value)) if isinstance(value, list) else [field]:
                old = holder[key]
                for holder[key] in edits(old, alike):
                    found[ast.unparse(ast.fix_missing_locations(tree))] = None
                holder[key] = old
    return list(found)[1:]


class TooManySteps(Exception):
    """Ends a mutant that loops, after the same number of steps on any machine."""


def small_exponent(number):
    """`mine << theirs` would fill the memory in one step, which nothing could stop."""
    if number > 10_000:
        raise TooManySteps
    return number


class Answer:
    """A right answer's source, and how to run it or a mutant of it with its steps counted."""

    def __init__(self, source, namespace, remember):
        self.source, self.namespace, self.remember = source, namespace, remember
        self.most_steps = defaultdict(list)  # by caller: the original's most, up to each call
        self.is_mutant = False
        self.begin("")

    def begin(self, caller):
        self.caller, self.calls, self.steps, self.limit = caller, 0, 0, math.inf
        self.has_looped = False

    def call(self):
        """A mutant may take 20 times the steps that the original had needed by the same call."""
        most = self.most_steps[self.caller]
        if not self.is_mutant:
            most.append(most[-1] if most else 0)
        elif self.has_looped:  # its verdict is settled, so shrinking need not wait as long
            self.limit = 300
        else:
            same_call = -1 if self.remember or self.calls >= len(most) else self.calls
            self.limit = 20 * (most or self.most_steps["check"])[same_call] + 2000
        self.calls, self.steps = self.calls + 1, 0

    def step(self):
        self.steps += 1
        if not self.is_mutant:
            most = self.most_steps[self.caller]
            most[-1] = max(most[-1], self.steps)
        elif self.steps > self.limit:
            self.has_looped = True
            raise TooManySteps

    def compiled(self, source):
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.For | ast.While | ast.FunctionDef):
                node.body.insert(0, ast.parse("__step__()").body[0])
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.LShift | ast.Pow):
                node.right = ast.Call(ast.Name("__exponent__", ast.Load()), [node.right], [])
        ast.fix_missing_locations(tree)
        namespace = self.namespace | {"__name__": "__main__", "__step__": self.step}
        namespace["__exponent__"] = small_exponent
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)
            exec(compile(tree, "<mutant>", "exec"), namespace)
        function = namespace[tree.body[-1].name]

        @functools.wraps(function, updated=())
        def counted(*arguments):
            self.call()
            return function(*arguments)

        return functools.cache(counted) if self.remember else counted

    def alike(self, proof, inputs):
        """For each variable, the others of its type: a swap for any other would just raise."""
        types = defaultdict(set)

        def note(frame, event, _):
            if event == "return" and frame.f_code.co_filename == "<mutant>":
                for name, value in frame.f_locals.items():
                    if name.isidentifier() and value is not None:
                        types[name].add(type(value))

        function = self.compiled(self.source)
        self.begin("types")
        sys.setprofile(note)
        try:
            for arguments in inputs[:: len(inputs) // 40 + 1]:
                proof.referee(function, *copied(arguments))
        finally:
            sys.setprofile(None)
        return {a: [b for b in sorted(types) if b != a and types[a] & types[b]] for a in types}


def answers_to(proof):
    sources = [(solution_source(find_exercise(proof.name)), {})]
    for answer in proof.answers:
        sources.append(
            (textwrap.dedent(inspect.getsource(answer)), vars(inspect.getmodule(answer)))
        )
    return [Answer(source, namespace, proof.remember) for source, namespace in sources]


def copied(arguments):
    return [copy.deepcopy(a) if isinstance(a, list | dict | set) else a for a in arguments]


def is_right(proof, function, inputs):
    def run():
        return all(proof.referee(function, *copied(arguments)) for arguments in inputs)

    return supervise(run, Budget(seconds=60)).value


def behaviour(proof, function, arguments):
    """All that a function answers on one input, or just True if the referee accepts it."""
    answers = []

    def recorded(*given):
        answers.append(function(*given))
        return answers[-1]

    try:
        return bool(proof.referee(recorded, *copied(arguments))) or answers
    except Exception:
        return answers


def has_the_mistake(proof, function, model, inputs):
    """Whether it acts as the mistake's model on inputs that the check has never seen."""
    sample = inputs[:: len(inputs) // 2000 + 1]
    return all(
        same(behaviour(proof, function, arguments), behaviour(proof, model, arguments))
        for arguments in sample
    )


def findings(proof, exercise, answer, source, inputs):
    """The counts that one mutant adds to, and its verdict."""
    function = answer.compiled(source)
    answer.begin("check")
    verdict = check(function, exercise)
    answer.begin("referee")
    right = is_right(proof, function, inputs)
    broke_a_rule = verdict.headline.startswith("Your answers are right")
    found = ["mutants"] if right else ["mutants", "wrong"]
    if not right and (verdict.passed or broke_a_rule):
        found.append("wrong but passed")
    elif verdict.passed and proof.breaks_rule and proof.breaks_rule(function):
        found += ["wrong", "wrong but passed"]
    elif right and broke_a_rule:
        found.append("right, broke a rule")
    elif right and any(words in verdict.headline for words in CUT_SHORT):
        found.append("right, cut short")
    elif right and not verdict.passed:
        found.append("right but failed")
    if verdict.diagnosis:
        found.append("named")
        answer.begin("diagnosis")
        model = exercise.mistakes.get(verdict.diagnosis)  # a cause that a judge saw has none
        if right or model and not has_the_mistake(proof, function, model, inputs):
            found.append("falsely named")
    return found, verdict


def with_fixed_cases(exercise):
    """Making the cases again for each mutant would cost more than trying them."""
    cases = list(exercise.all_cases())
    if not exercise.judge:
        cases = [
            case._replace(expected=exercise.solution(*copied(case.arguments)))
            if case.expected is ...
            else case
            for case in cases
        ]
    return dataclasses.replace(exercise, cases=cases)


def prove(proof, sample=None, listed=FAULTS):
    """The counts for one exercise, and a report of each mutant that adds to a `listed` count."""
    exercise, inputs = with_fixed_cases(find_exercise(proof.name)), list(proof.inputs(Random(1)))
    counts, reports = Counter(), []
    for answer in answers_to(proof):
        found, verdict = findings(proof, exercise, answer, answer.source, inputs)
        assert found == ["mutants"] and verdict.passed, f"{found}\n{answer.source}\n{verdict}"
        sources = mutants(answer.source, answer.alike(proof, inputs))
        Random(0).shuffle(sources)
        answer.is_mutant = True
        original = ast.unparse(ast.parse(answer.source)).splitlines()
        for source in islice(sources, sample):
            found, verdict = findings(proof, exercise, answer, source, inputs)
            counts.update(found)
            if kinds := [kind for kind in found if kind in listed]:
                old, new = next(p for p in zip(original, source.splitlines()) if p[0] != p[1])
                said = f"{verdict.headline} {verdict.diagnosis}"
                reports.append(
                    f"{kinds[-1]}: {original[0]}\n- {old.strip()}\n+ {new.strip()}\n{said}"
                )
    return counts, reports


def fingerprint(proof):
    """Changes with the engine, the harness, and the lesson's exercises, helpers and proofs."""
    lesson = Path(inspect.getfile(find_exercise(proof.name).solution))
    helpers = [path for path in lesson.parent.glob("*.py") if not path.name.startswith("lesson_")]
    paths = [lesson, *helpers, *ROOT.glob("puzzlekit/course/check/*.py"), Path(__file__)]
    paths += Path(__file__).parent.glob(f"test_{lesson.name[:9]}*.py")
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()


def main():
    proofs = all_proofs()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="exercises; all if none is given")
    parser.add_argument("--sample", type=int, help="this many mutants of each answer, by a seed")
    parser.add_argument("--resume", type=Path, help="a folder that keeps each exercise's counts")
    parser.add_argument(
        "--list", choices=COUNTS, action="append", default=[], help="show these too"
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(proofs):
        parser.error(f"no proof is called {', '.join(sorted(unknown))}")
    total = Counter()
    for name in options.names or proofs:
        counts, reports = resumed(proofs[name], options)
        total.update(counts)
        print(summary(name, counts), *(textwrap.indent(r, "    ") for r in reports), sep="\n")
        sys.stdout.flush()
    print(summary("In all", total))
    return any(total[fault] for fault in FAULTS)


def resumed(proof, options):
    key = [fingerprint(proof), options.sample, options.list]
    path = options.resume and options.resume / f"{proof.name}.json"
    if path and path.exists() and (kept := json.loads(path.read_text("utf-8")))["key"] == key:
        return Counter(kept["counts"]), kept["reports"]
    began = time.process_time()
    counts, reports = prove(proof, options.sample, (*FAULTS, *options.list))
    counts["seconds"] = time.process_time() - began
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"key": key, "counts": counts, "reports": reports}), "utf-8")
    return counts, reports


def summary(name, counts):
    figures = "; ".join(f"{counts[kind]:,} {kind}" for kind in COUNTS)
    return f"{name}: {figures}; {counts['seconds']:.0f} s of CPU"


if __name__ == "__main__":
    if os.environ.get("PYTHONHASHSEED") != "0":  # so that sets of strings keep one order
        command = [sys.executable, "-m", "tests.course.mutation", *sys.argv[1:]]
        sys.exit(subprocess.call(command, env=os.environ | {"PYTHONHASHSEED": "0"}, cwd=ROOT))
    sys.exit(main())
