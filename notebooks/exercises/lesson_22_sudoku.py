"""The exercises of lesson 22."""

from collections.abc import Iterator
from itertools import combinations, product
from numbers import Integral
from random import Random
from string import ascii_uppercase
from typing import Any

from puzzlekit.course import Case, Exercise, Function, Mistake, generated

from .lesson_21_constraints import require_sets
from .searches import brief

DOMAINS_BY_HAND = Exercise(
    "domains_by_hand",
    lambda: {"A": {1, 2}, "B": {2, 3}, "C": {3, 4}},
    [Case((), about="your three domains")],
    hints=(
        "There are four arcs: A → B, B → A, B → C and C → B. Revise each once. What is left?",
        "When B loses a value, the arcs A → B and C → B must be revised again.",
        "B loses 1, as no A is below it, and 4, as no C is above it. Now look at A and C again.",
    ),
    by_hand=True,
)


# revise


def revise(xs: set, ys: set, allowed: Function) -> set:
    kept = set()
    for x in xs:
        for y in ys:
            if allowed(x, y):
                kept.add(x)
    return kept


def needs_every_y(xs: set, ys: set, allowed: Function) -> set:
    return {x for x in xs if all(allowed(x, y) for y in ys)}


CONSTRAINTS: dict[str, Function] = {
    "{} < {}": lambda x, y: x < y,
    "{} ≠ {}": lambda x, y: x != y,
    "{} = {}": lambda x, y: x == y,
    "{} = {} + 1": lambda x, y: x == y + 1,
    "{} ≥ {}": lambda x, y: x >= y,
}


def _arc_case(random: Random, size: int) -> Case:
    xs, ys = (set(random.sample(range(size + 1), random.randint(1, size))) for _ in "xy")
    words = random.choice(list(CONSTRAINTS))
    about = f"xs = {xs}, ys = {ys}, and the constraint {words.format('X', 'Y')}"
    return Case((xs, ys, CONSTRAINTS[words]), about=about)


def judge_revise(function: Function, case: Case) -> None:
    answer, expected = function(*case.arguments), revise(*case.arguments)
    if not isinstance(answer, set | frozenset):
        raise Mistake(f"Return a set, and not {brief(answer)}.", expected)
    if lost := expected - answer:
        raise Mistake(f"{min(lost)} is missing, although some value of Y allows it.", expected)
    if extra := answer - expected:
        stray = brief(min(extra, key=repr))
        raise Mistake(f"{stray} is not a value of X that some Y allows.", expected)


REVISE = Exercise(
    "revise",
    revise,
    lambda: generated(_arc_case, (1, 2, 3, 5, 9), each=40),
    hints=(
        "For one value x, how do you find out whether it may stay?",
        "One allowed y is enough. Build a new set, so that you do not change one while you loop.",
        "For each `x` in `xs` and each `y` in `ys`, add `x` to the new set if `allowed(x, y)`.",
    ),
    tried="arcs",
    judge=judge_revise,
    mistakes={"It keeps x only if every y allows it. One such y is enough.": needs_every_y},
)


# cell_to_guess


def cell_to_guess(domains: Any) -> int:
    open_cells = [cell for cell in range(len(domains)) if len(domains[cell]) > 1]
    return min(open_cells, key=lambda cell: len(domains[cell]))


def first_open_cell(domains: Any) -> Any:
    for cell in range(len(domains)):
        if len(domains[cell]) > 1:
            return cell
    return None


def _cells_case(random: Random, size: int) -> Case | None:
    least = random.choice([2, 2, 3, 5, 9])
    sizes = [random.choice([1, random.randint(least, 9)]) for _ in range(size)]
    if size == 81 and random.random() < 0.5:  # the only best cell is among the last
        sizes = [max(count, least + 1) if 1 < count < 9 else count for count in sizes]
        sizes[random.choice([-1, -1, -5])] = least
    domains = tuple(frozenset(random.sample(range(1, 10), count)) for count in sizes)
    about = f"cells whose domains have these sizes: {' '.join(map(str, sizes))}"
    return Case((domains,), about=about) if max(sizes) > 1 else None


def judge_cell(function: Function, case: Case) -> None:
    [domains] = case.arguments
    cell, best = function(domains), cell_to_guess(domains)
    if isinstance(cell, bool) or not isinstance(cell, Integral) or cell not in range(len(domains)):
        raise Mistake(f"Return the number of a cell, and not {brief(cell)}.", best)
    if len(domains[cell]) == 1:
        raise Mistake(f"Cell {cell} has one digit already, so there is nothing to guess.", best)
    if len(domains[cell]) > len(domains[best]):
        sizes = f"{len(domains[cell])} digits, but cell {best} has only {len(domains[best])}"
        raise Mistake(f"Cell {cell} has {sizes}.", best)


CELL_TO_GUESS = Exercise(
    "cell_to_guess",
    cell_to_guess,
    lambda: generated(_cells_case, (1, 2, 3, 5, 9, 81), each=40),
    hints=(
        "Can you know the best cell before you have looked at all of them?",
        "Leave out the cells that have one digit. Of the others, keep the best so far.",
        "List the cells with more than one digit. Then use `min`, with a `key=` that gives the "
        "size of a cell's domain.",
    ),
    tried="boards",
    judge=judge_cell,
    starter=first_open_cell,
)


# conflicts


def conflicts(columns: list, row: int, column: int) -> int:
    count = 0
    for other_row, other_column in enumerate(columns):
        apart = abs(other_column - column)
        if other_row != row and (apart == 0 or apart == abs(other_row - row)):
            count += 1
    return count


def counts_its_own_row(columns: list, row: int, column: int) -> int:
    return conflicts(columns, row, column) + (columns[row] == column)


def square_cases() -> Iterator[Case]:
    for size in (1, 2, 3):
        for *columns, row, column in product(range(size), repeat=size + 2):
            yield Case((columns, row, column))

    def anywhere(random: Random, size: int) -> Case:
        *columns, row, column = random.choices(range(size), k=size + 2)
        return Case((columns, row, column))

    yield from generated(anywhere, (4, 8, 100, 1000), each=20)


CONFLICTS = Exercise(
    "conflicts",
    conflicts,
    square_cases,
    hints=(
        "Two squares are on one diagonal. What can you say of the rows and columns between them?",
        "They are as many rows apart as columns. `abs` makes that work in both directions.",
        "Loop over `enumerate(columns)`, and skip `row` itself. Count a queen if its column is "
        "`column`, or if `abs` of the difference in columns equals that of the difference in rows.",
    ),
    tried="squares",
    mistakes={"It counts the queen of the square's own row. Skip that row.": counts_its_own_row},
)


# ac3


def ac3(domains: dict, arcs: dict) -> dict | None:
    domains, queue = dict(domains), list(arcs)
    while queue:
        x, y = queue.pop(0)
        kept = {a for a in domains[x] if any(arcs[x, y](a, b) for b in domains[y])}
        if not kept:
            return None
        if kept != domains[x]:
            domains[x] = kept
            queue += [(tail, head) for tail, head in arcs if head == x]
    return domains


def revises_once(domains: dict, arcs: dict) -> dict | None:
    domains, queue = dict(domains), list(arcs)
    while queue:
        x, y = queue.pop(0)
        kept = {a for a in domains[x] if any(arcs[x, y](a, b) for b in domains[y])}
        if not kept:
            return None
        domains[x] = kept
    return domains


def _network_case(random: Random, size: int) -> Case:
    names, values = ascii_uppercase[:size], range(1, size + 3)
    domains = {name: set(random.sample(values, random.randint(size, size + 2))) for name in names}
    pairs = list(combinations(names, 2))
    arcs, rules = {}, []
    for x, y in random.sample(pairs, min(len(pairs), random.randint(size - 1, size + 1))):
        words = random.choice(list(CONSTRAINTS))
        arcs[x, y] = allowed = CONSTRAINTS[words]
        arcs[y, x] = lambda b, a, allowed=allowed: allowed(a, b)
        rules.append(words.format(x, y))
    return Case((domains, arcs), about=f"{domains}, with {', '.join(rules) or 'no constraint'}")


def judge_ac3(function: Function, case: Case) -> None:
    answer, expected = function(*case.arguments), ac3(*case.arguments)
    if expected is not None:
        require_sets(answer, expected, "values")
    elif answer is not None:
        raise Mistake("A domain becomes empty in the end, so the answer is None.", None)


AC3 = Exercise(
    "ac3",
    ac3,
    lambda: generated(_network_case, (1, 2, 3, 4, 6, 9), each=50),
    hints=(
        "A value of some other variable may have needed a value that x has just lost.",
        "So the arcs that point to x must be revised again, but only if x has really shrunk. "
        "Otherwise the queue would never be empty.",
        "If `kept != domains[x]`, store it, and add each arc `(tail, head)` with `head == x`.",
    ),
    tried="problems",
    judge=judge_ac3,
    starter=revises_once,
)

EXERCISES = [DOMAINS_BY_HAND, REVISE, CELL_TO_GUESS, CONFLICTS, AC3]
