"""The exercises of lesson 21."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from random import Random
from string import ascii_uppercase
from typing import Any

from puzzlekit.course import Case, Exercise, Function, Mistake, generated, smaller

from .searches import Calls, brief, require_path_or_none, watch_search

COLOURS_BY_HAND = Exercise(
    "colours_by_hand",
    lambda: ["red", "green", "green", "red", "blue"],
    [Case((), about="your five colours")],
    hints=(
        "WA and NSW share no border, so both can begin as red. Go on from there.",
        "SA touches all of the other four. It has a colour left only if they use just two.",
        "With NSW red, both choices for NT lead to a dead end at SA. So NSW takes its next colour.",
    ),
    by_hand=True,
)


# backtrack


def backtrack(start: Any, neighbours: Function, is_goal: Function) -> Any:
    if is_goal(start):
        return [start]
    for child in neighbours(start):
        path = backtrack(child, neighbours, is_goal)
        if path is not None:
            return [start] + path
    return None


def never_goes_back(start: Any, neighbours: Function, is_goal: Function) -> Any:
    if is_goal(start):
        return [start]
    for child in neighbours(start):
        path = never_goes_back(child, neighbours, is_goal)
        if path is None:
            return None
        return [start] + path
    return None


def _random_borders(random: Random, size: int) -> dict[str, list[str]]:
    names, share = ascii_uppercase[:size], random.choice([0.2, 0.4, 0.6])
    pairs = [pair for pair in combinations(names, 2) if random.random() < share]
    return {a: [b for b in names if (a, b) in pairs or (b, a) in pairs] for a in names}


def _colouring_case(random: Random, size: int) -> Case:
    borders = _random_borders(random, size)
    names, colours = list(borders), ["red", "green", "blue"][: random.choice([2, 3, 3])]

    def neighbours(state: tuple[str, ...]) -> list[tuple[str, ...]]:
        if len(state) == size:
            return []
        used = [colour for name, colour in zip(names, state) if name in borders[names[len(state)]]]
        return [(*state, colour) for colour in colours if colour not in used]

    def is_goal(state: tuple[str, ...]) -> bool:
        return len(state) == size

    lines = [f"{name} touches {' '.join(near) or 'nothing'}" for name, near in borders.items()]
    about = "\n".join([f"a map of {size} regions, with {' and '.join(colours)}", *lines])
    return Case(((), neighbours, is_goal), backtrack((), neighbours, is_goal), about=about)


def judge_backtrack(function: Function, case: Case) -> None:
    start, neighbours, is_goal = case.arguments
    calls = Calls(start, neighbours, is_goal, most=100_000)
    require_path_or_none(function(start, calls.neighbours, calls.is_goal), case, calls)


BACKTRACK = Exercise(
    "backtrack",
    backtrack,
    lambda: generated(_colouring_case, (0, 1, 2, 3, 4, 5, 7, 9, 12), each=25),
    hints=(
        "How many turns can the `for` loop make, as it stands?",
        "A child that gives None is one dead end. The next child may still lead to a goal.",
        "Inside the loop, return only `if path is not None`. Return None after the loop.",
    ),
    tried="maps, of which some cannot be coloured",
    judge=judge_backtrack,
    off_limits=("dfs", "bfs", "iterative_deepening"),
    starter=never_goes_back,
    watch=watch_search,
)


# forward_check


def forward_check(domains: dict, variable: Any, value: Any, borders: dict) -> dict | None:
    new = dict(domains)
    new[variable] = {value}
    for other in borders[variable]:
        new[other] = domains[other] - {value}
        if not new[other]:
            return None
    return new


def _domains_case(random: Random, size: int) -> Case:
    borders = _random_borders(random, size)
    values: list[Any] = random.choice([[0, 1, 2], [1, 2, 3, 4], ["red", "green", "blue"]])
    domains = {name: set(random.sample(values, random.randint(1, 3))) for name in borders}
    variable = random.choice(list(borders))
    return Case((domains, variable, random.choice(sorted(domains[variable])), borders))


def require_sets(answer: Any, expected: dict[Any, set[Any]], of: str) -> None:
    """A dict with the same keys, and the same items under each in any order."""
    if not isinstance(answer, Mapping):
        raise Mistake(f"Return a dict, and not {brief(answer)}.", expected)
    for key in [*expected, *answer]:
        if key not in answer or key not in expected:
            where = "is missing from" if key in expected else "does not belong in"
            raise Mistake(f"{key!r} {where} the dict.", expected)
        if not isinstance(answer[key], set | frozenset | list | tuple):
            raise Mistake(f"The entry for {key!r} is not a set of {of}.", expected)
        if set(answer[key]) != expected[key]:
            raise Mistake(f"The entry for {key!r} does not have the right {of}.", expected)


def judge_forward_check(function: Function, case: Case) -> None:
    answer, expected = function(*case.arguments), forward_check(*case.arguments)
    if expected is not None:
        require_sets(answer, expected, "values")
    elif answer is not None:
        raise Mistake("A neighbour has no value left, so the answer is None.", None)


FORWARD_CHECK = Exercise(
    "forward_check",
    forward_check,
    lambda: generated(_domains_case, (1, 2, 3, 4, 7, 12), each=40),
    hints=(
        "Which domains change, and which stay as they are?",
        "Copy the dict with `dict(domains)`. Then put new sets in the copy: `remove` and `-=` "
        "would change the sets that the old dict still holds.",
        "Set `new[variable] = {value}`. For each `other` in `borders[variable]`, set "
        "`new[other] = domains[other] - {value}`, and return None if that is empty.",
    ),
    tried="maps",
    judge=judge_forward_check,
    rules=("Do not change `domains` or its sets",),
)


# exam_clashes


def exam_clashes(students: dict) -> dict:
    clashes: dict = {exam: set() for exams in students.values() for exam in exams}
    for exams in students.values():
        for exam in exams:
            clashes[exam] |= set(exams) - {exam}
    return clashes


def _class_case(random: Random, size: int) -> Case:
    exams = ["maths", "art", "law", "music", "history", "physics", "French", "biology"][: size + 1]
    lists = [random.sample(exams, random.randint(0, min(4, len(exams)))) for _ in range(size)]
    return Case(({f"student {number}": taken for number, taken in enumerate(lists, 1)},))


def shrink_class(case: Case) -> Iterator[Case]:
    [students] = case.arguments
    names = {exam for exams in students.values() for exam in exams}
    fewer = (less for less in smaller(students) if all(set(x) <= names for x in less.values()))
    return (Case((less,)) for less in fewer)


def judge_clashes(function: Function, case: Case) -> None:
    require_sets(function(*case.arguments), exam_clashes(*case.arguments), "exams")


EXAM_CLASHES = Exercise(
    "exam_clashes",
    exam_clashes,
    lambda: generated(_class_case, (1, 2, 3, 5, 7, 30), each=30),
    hints=(
        "What are the variables? When do two of them have a constraint?",
        "Two exams clash if some student takes both. An exam does not clash with itself, and one "
        "that clashes with nothing still needs a day.",
        "Begin with an empty set for every exam. For each student, and each exam of theirs, add "
        "their other exams to its set.",
    ),
    tried="classes",
    judge=judge_clashes,
    shrink=shrink_class,
)

EXERCISES = [COLOURS_BY_HAND, BACKTRACK, FORWARD_CHECK, EXAM_CLASHES]
