import math
from decimal import Decimal
from itertools import product

import networkx as nx

from tests.course.answers import Proof, assert_fails, by_hand, solution_with
from tests.course.referees import random_graphs


def stops_on_the_row():
    heights, stops = dict(enumerate([2, 5, 4, 1, 3, 7, 9, 6, 4, 5, 8])), []
    for place in map("ABCDEFGHIJK".index, "CDIJ"):
        for _ in heights:
            place = max((place - 1, place, place + 1), key=lambda at: heights.get(at, 0))
        stops.append("ABCDEFGHIJK"[place])
    return stops


def climb_by_recursion(start, neighbours, value):
    better = sorted(
        (child for child in neighbours(start) if value(child) > value(start)), key=value
    )
    return climb_by_recursion(better[-1], neighbours, value) if better else start


def climb_with_a_flag(start, neighbours, value):
    state, improved = start, True
    while improved:
        improved = False
        for child in neighbours(state):
            if value(child) > value(state):
                state, improved = child, True
    return state


def landscapes(random):
    for edges, _ in random_graphs(random, 400, largest=12):
        yield edges, {node: random.randrange(-4, 5) for node in edges}


def stops_at_a_sink_of_the_steepest_steps(function, edges, values):
    steps = nx.DiGraph()
    steps.add_nodes_from(edges)
    for a, near in edges.items():
        steps.add_edges_from(
            (a, b) for b in near if values[a] < values[b] == max(map(values.get, near))
        )
    end = function((0,), lambda node: list(edges[node]), values.__getitem__)
    return end in {(0,), *nx.descendants(steps, (0,))} and steps.out_degree(end) == 0


def capped_change(old_value, new_value, temperature):
    return math.e ** (min(new_value - old_value, 0) / temperature)


def by_the_loss(old_value, new_value, temperature):
    loss = old_value - new_value
    return math.exp(-loss / temperature) if loss > 0 else 1.0


def moves(random):
    return product((-2, 0, 3, 3.5), (-4, 0, 3, 7), (0.5, 1, 3, 0.0002))


def is_the_metropolis_rule(function, old, new, temperature):
    ratio = (Decimal(new) / Decimal(temperature)).exp() / (
        Decimal(old) / Decimal(temperature)
    ).exp()
    return math.isclose(function(old, new, temperature), min(1, ratio), abs_tol=1e-12)


PROOFS = [
    by_hand("where_climbs_stop", stops_on_the_row),
    Proof(
        "hill_climb",
        [climb_by_recursion, climb_with_a_flag],
        landscapes,
        stops_at_a_sink_of_the_steepest_steps,
    ),
    Proof("acceptance", [capped_change, by_the_loss], moves, is_the_metropolis_rule),
]


def test_a_climb_of_one_step_is_shown_the_better_neighbour():
    answer = solution_with("hill_climb", ("state = best", "return best"))
    assert_fails(answer, "hill_climb", "is better")


def test_a_decision_in_place_of_a_probability_is_told_its_form():
    assert_fails(lambda old, new, temperature: new >= old, "acceptance", "not True or False")


def test_a_climb_with_a_limit_on_its_moves_fails():
    for moves in 5, 100:
        changes = ("while True", f"for _ in range({moves})"), ("= best", "= best\n    return state")
        assert_fails(solution_with("hill_climb", *changes), "hill_climb", "is better")


def test_acceptance_is_tried_as_cold_as_the_lesson_gets():
    assert_fails(lambda a, b, heat: min(1, math.exp((b - a) / heat)), "acceptance", "Overflow")


def test_a_missing_probability_is_told_the_true_one():
    verdict = assert_fails(lambda old, new, temperature: print(end=""), "acceptance", "None")
    assert dict(verdict.details)["Expected"] == "0.3679"
