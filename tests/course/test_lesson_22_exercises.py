from itertools import combinations, product

from tests.course.answers import Proof, assert_fails, by_hand, equals
from tests.course.test_lesson_21_exercises import as_sets


def values_in_some_solution():
    """On a chain of constraints, arc consistency leaves just these."""
    solutions = list(combinations(range(1, 5), 3))
    return dict(zip("ABC", map(set, zip(*solutions))))


def by_any(xs, ys, allowed):
    return {x for x in xs if any(allowed(x, y) for y in ys)}


def by_removing(xs, ys, allowed):
    left = set(xs)
    for x in xs:
        if not [y for y in ys if allowed(x, y)]:
            left.remove(x)
    return left


def random_rule(random, share=0.4):
    pairs = {pair for pair in product(range(4), repeat=2) if random.random() < share}
    return (lambda x, y: (x, y) in pairs), (lambda y, x: (x, y) in pairs)


def random_domain(random):
    return set(random.sample(range(4), random.randint(1, 4)))


def single_arcs(random):
    for _ in range(200):
        yield random_domain(random), random_domain(random), random_rule(random)[0]


def firsts_of_allowed_pairs(xs, ys, allowed):
    return {pair[0] for pair in product(xs, ys) if allowed(*pair)}


def best_so_far(domains):
    best = None
    for cell, domain in enumerate(domains):
        if len(domain) > 1 and (best is None or len(domain) < len(domains[best])):
            best = cell
    return best


def by_sorting(domains):
    return sorted((len(d), cell) for cell, d in enumerate(domains) if len(d) != 1)[0][1]


def boards(random):
    for _ in range(300):
        sizes = [*random.choices(range(1, 7), k=random.randint(0, 6)), random.randint(2, 6)]
        yield (tuple(frozenset(range(size)) for size in random.sample(sizes, len(sizes))),)


def no_open_cell_is_smaller(function, domains):
    cell, sizes = function(domains), [len(domain) for domain in domains]
    is_cell = type(cell) is int and cell in range(len(sizes))
    return is_cell and sizes[cell] > 1 and not set(sizes) & set(range(2, sizes[cell]))


def by_sums(columns, row, column):
    others = [(r, c) for r, c in enumerate(columns) if r != row]
    return sum(c == column or r + c == row + column or r - c == row - column for r, c in others)


def by_three_targets(columns, row, column):
    total = 0
    for other in range(len(columns)):
        gap = other - row
        if gap and columns[other] in (column - gap, column, column + gap):
            total += 1
    return total


def squares(random):
    for _ in range(300):
        size = random.randint(1, 7)
        yield random.choices(range(size), k=size), random.randrange(size), random.randrange(size)


def queens_on_six_rays(columns, row, column):
    steps = product((-1, 1), (-1, 0, 1), range(1, len(columns)))
    reached = {(row + down * far, column + across * far) for down, across, far in steps}
    return len(reached & set(enumerate(columns)))


def until_nothing_changes(domains, arcs):
    domains, changed = dict(domains), True
    while changed:
        changed = False
        for (x, y), allowed in arcs.items():
            kept = {a for a in domains[x] if any(allowed(a, b) for b in domains[y])}
            if len(kept) < len(domains[x]):
                domains[x], changed = kept, True
    return domains if all(domains.values()) else None


def with_a_queue_of_variables(domains, arcs):
    left, shrunk = {x: set(values) for x, values in domains.items()}, list(domains)
    for y in shrunk:
        for x in [tail for tail, head in arcs if head == y]:
            lost = [a for a in left[x] if not any(arcs[x, y](a, b) for b in left[y])]
            if lost:
                left[x].difference_update(lost)
                shrunk.append(x)
    return None if set() in left.values() else left


def networks(random):
    for _ in range(200):
        size, arcs = random.randint(1, 4), {}
        for x, y in combinations(range(size), 2):
            if random.random() < 0.7:
                arcs[x, y], arcs[y, x] = random_rule(random, 0.5)
        yield {x: random_domain(random) for x in range(size)}, arcs


def largest_set_of_supported_values(domains, arcs):
    """By the definition: drop one value that lacks support at a time."""
    alive = {(x, a) for x in domains for a in domains[x]}
    for _ in range(len(alive)):
        for (x, a), (tail, y) in product(sorted(alive), arcs):
            if tail == x and not any(z == y and arcs[x, y](a, b) for z, b in alive):
                alive.remove((x, a))
                break
        else:
            break
    left = {x: {a for z, a in alive if z == x} for x in domains}
    return left if all(left.values()) else None


PROOFS = [
    by_hand("domains_by_hand", values_in_some_solution),
    Proof("revise", [by_any, by_removing], single_arcs, equals(firsts_of_allowed_pairs)),
    Proof("cell_to_guess", [best_so_far, by_sorting], boards, no_open_cell_is_smaller),
    Proof("conflicts", [by_sums, by_three_targets], squares, equals(queens_on_six_rays)),
    Proof(
        "ac3",
        [until_nothing_changes, with_a_queue_of_variables],
        networks,
        equals(largest_set_of_supported_values, as_sets),
    ),
]


def test_two_common_mistakes_are_named():
    def every(xs, ys, allowed):
        return {x for x in xs if not [y for y in ys if not allowed(x, y)]}

    def itself_too(columns, row, column):
        return sum(c == column or abs(c - column) == abs(r - row) for r, c in enumerate(columns))

    assert_fails(every, "revise", "is missing", named="One such y is enough")
    assert_fails(itself_too, "conflicts", named="own row")
