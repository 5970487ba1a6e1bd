from collections import defaultdict
from itertools import permutations, product

import networkx as nx

from tests.course.answers import Proof, assert_fails, by_hand, equals
from tests.course.referees import is_path


def first_colouring():
    """Backtracking meets the colourings in the order in which `product` lists them."""
    touching = ["WA NT", "WA SA", "NT SA", "NT Q", "Q SA", "Q NSW", "NSW SA"]
    for colours in product(["red", "green", "blue"], repeat=5):
        colour = dict(zip(["WA", "NSW", "NT", "Q", "SA"], colours))
        if all(colour[a] != colour[b] for a, b in map(str.split, touching)):
            return list(colours)
    return None


def with_a_stack(start, neighbours, is_goal):
    paths = [[start]]
    while paths:
        path = paths.pop()
        if is_goal(path[-1]):
            return path
        for child in neighbours(path[-1]):
            paths.append([*path, child])
    return None


def with_one_shared_path(start, neighbours, is_goal):
    path = []

    def extend(state):
        path.append(state)
        if is_goal(state) or any(extend(child) for child in neighbours(state)):
            return True
        path.pop()
        return False

    return path if extend(start) else None


def trees(random):
    for _ in range(200):
        parents = {node: random.randrange(node) for node in range(1, random.randint(1, 9))}
        yield parents, random.sample(range(12), 2)


def finds_a_path_down(function, parents, goals):
    problem = (
        (0,),
        lambda state: [(node,) for node, parent in parents.items() if (parent,) == state],
        lambda state: state[0] in goals,
    )
    path = function(*problem)
    return is_path(path, *problem) if {0, *parents} & set(goals) else path is None


def by_comprehension(domains, variable, value, borders):
    new = {x: d - {value} if x in borders[variable] else set(d) for x, d in domains.items()}
    new[variable] = {value}
    return new if all(new.values()) else None


def by_copies(domains, variable, value, borders):
    copies = {name: set(values) for name, values in domains.items()}
    for neighbour in borders[variable]:
        copies[neighbour].discard(value)
        if len(copies[neighbour]) == 0:
            return None
    return copies | {variable: {value}}


def maps(random):
    for _ in range(200):
        graph = nx.gnp_random_graph(random.randint(1, 6), 0.5, random)
        domains = {node: set(random.sample("xyz", random.randint(1, 3))) for node in graph}
        variable = random.choice(list(graph))
        yield domains, variable, min(domains[variable]), nx.to_dict_of_lists(graph)


def values_that_fit_the_choice(domains, variable, value, borders):
    def fits(name, other):
        return (
            other == value if name == variable else other != value or variable not in borders[name]
        )

    left = {name: {v for v in values if fits(name, v)} for name, values in domains.items()}
    return None if set() in left.values() else left


def by_pairs(students):
    clashes = {exam: [] for exams in students.values() for exam in exams}
    for exams in students.values():
        for one, other in permutations(exams, 2):
            clashes[one].append(other)
    return clashes


def by_who_takes_each(students):
    takers = defaultdict(set)
    for name, exams in students.items():
        for exam in exams:
            takers[exam].add(name)
    return {a: {b for b in takers if a != b and takers[a] & takers[b]} for a in takers}


def classes(random):
    for _ in range(200):
        names = range(random.randint(1, 5))
        yield ({name: random.sample("abcdef", random.randint(0, 3)) for name in names},)


def union_of_cliques(students):
    graph = nx.compose_all([nx.complete_graph(exams) for exams in students.values()])
    return {exam: set(graph[exam]) for exam in graph}


def as_sets(answer):
    return None if answer is None else {key: set(items) for key, items in answer.items()}


PROOFS = [
    by_hand("colours_by_hand", first_colouring),
    Proof("backtrack", [with_a_stack, with_one_shared_path], trees, finds_a_path_down),
    Proof(
        "forward_check",
        [by_comprehension, by_copies],
        maps,
        equals(values_that_fit_the_choice, as_sets),
    ),
    Proof(
        "exam_clashes", [by_pairs, by_who_takes_each], classes, equals(union_of_cliques, as_sets)
    ),
]


def test_a_shallow_copy_whose_sets_are_changed_is_told_so():
    def shallow(domains, variable, value, borders):
        new = dict(domains) | {variable: {value}}
        for other in borders[variable]:
            new[other] -= {value}
        return new if all(new.values()) else None

    assert_fails(shallow, "forward_check", "changes the `domains`")
