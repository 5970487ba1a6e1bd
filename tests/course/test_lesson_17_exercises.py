import math
from itertools import pairwise

import networkx as nx
import pytest

from tests.course.answers import Proof, assert_fails, by_hand, equals, solution_with
from tests.course.referees import is_path


def graph_of(text, kind=nx.DiGraph):
    return kind((a, b, {"weight": int(cost)}) for a, b, cost in map(str.split, text.split(";")))


def order_by_networkx():
    graph = graph_of("S A 7; S B 2; S C 4; B A 3; B D 9; C E 5; A D 1; D G 6; E G 1", nx.Graph)
    costs = nx.single_source_dijkstra_path_length(graph, "S")
    assert len(set(costs.values())) == len(costs)
    return sorted((name for name in costs if costs[name] < costs["G"]), key=costs.get)


def with_a_closed_set(start, neighbours, is_goal, cost):
    from heapq import heappop, heappush

    frontier, paths = [(0, start, [])], {}
    while frontier:
        g, state, before = heappop(frontier)
        if state not in paths:
            paths[state] = before + [state]
            if is_goal(state):
                return paths[state]
            for child in neighbours(state):
                heappush(frontier, (g + cost(state, child), child, paths[state]))
    return None


def with_a_dict_for_a_frontier(start, neighbours, is_goal, cost):
    waiting, parents = {start: 0}, {start: None}
    while waiting:
        state = min(waiting, key=waiting.get)
        g = waiting.pop(state)
        if is_goal(state):
            path = []
            while state is not None:
                path.insert(0, state)
                state = parents[state]
            return path
        for child in neighbours(state):
            total = g + cost(state, child)
            if child not in parents or child in waiting and total < waiting[child]:
                waiting[child], parents[child] = total, state
    return None


def random_roads(random):
    size = random.randint(1, 8)
    graph = nx.gnm_random_graph(size, random.randint(size, 3 * size), random, directed=True)
    return {f"n{a}": {f"n{b}": random.randrange(9) for b in graph[a]} for a in graph}


def maps(random):
    for _ in range(300):
        roads = random_roads(random)
        yield roads, random.sample(sorted(roads), min(len(roads), random.choice([1, 1, 2])))


def finds_a_cheapest_path(function, roads, goals):
    graph = nx.DiGraph({a: {b: {"weight": n} for b, n in roads[a].items()} for a in roads})
    costs = nx.single_source_dijkstra_path_length(graph, "n0")
    problem = "n0", lambda state: list(roads[state]), goals.__contains__
    path = function(*problem, lambda a, b: roads[a][b])
    cheapest = min(costs.get(goal, math.inf) for goal in goals)
    if cheapest == math.inf:
        return path is None
    return is_path(path, *problem) and sum(roads[a][b] for a, b in pairwise(path)) == cheapest


def all_falls_are_small(roads, h):
    return all(h[a] - h[b] <= roads[a][b] for a in roads for b in roads[a])


def by_the_best_step(roads, h):
    for state, steps in roads.items():
        if steps and min(cost + h[child] for child, cost in steps.items()) < h[state]:
            return False
    return True


def heuristics(random):
    for _ in range(600):
        roads = random_roads(random)
        yield roads, {place: random.randrange(4) for place in roads}


def no_reduced_cost_is_negative(roads, h):
    return min((n - h[a] + h[b] for a in roads for b, n in roads[a].items()), default=0) >= 0


def only_just_misleading():
    return {"S": 7, "A": 4, "B": 3, "C": 0, "D": 2, "G": 0}


def misleading_from_the_true_costs():
    true = {"S": 7, "A": 5, "B": 8, "C": 4, "D": 7, "G": 0}
    return {place: cost if place in "AS" else cost // 4 for place, cost in true.items()}


def closes_c_by_the_dear_way(function):
    """The graph has two paths, so the search can be worked out from the f and g of five nodes."""
    h, graph = function(), graph_of("S A 2; S B 1; A C 1; B D 1; D C 3; C G 4")
    true = nx.shortest_path_length(graph, target="G", weight="weight")
    if h.keys() != true.keys() or not all(0 <= h[place] <= true[place] for place in true):
        return False
    return max((g + h[place], g) for place, g in zip("BDC", (1, 2, 5))) < (2 + h["A"], 2)


def astar_with_a_dict(start, neighbours, is_goal, heuristic, cost):
    waiting, best = {start: 0}, {start: (0, [start])}
    while waiting:
        state = min(waiting, key=waiting.get)
        del waiting[state]
        g, path = best[state]
        if is_goal(state):
            return path
        for child in neighbours(state):
            total = g + cost(state, child)
            if child not in best or total < best[child][0]:
                best[child] = total, path + [child]
                waiting[child] = total + heuristic(child)
    return None


def astar_that_tests_when_it_pops(start, neighbours, is_goal, heuristic, cost):
    from heapq import heappop, heappush

    frontier, expanded_at = [(0, 0, start, ())], {}
    while frontier:
        _, g, state, before = heappop(frontier)
        if is_goal(state):
            return [*before, state]
        if g < expanded_at.get(state, math.inf):
            expanded_at[state] = g
            for child in neighbours(state):
                total = g + cost(state, child)
                heappush(frontier, (total + heuristic(child), total, child, (*before, state)))
    return None


def guided_maps(random):
    for roads, goals in maps(random):
        graph = nx.DiGraph({a: {b: {"weight": n} for b, n in roads[a].items()} for a in roads})
        true = nx.multi_source_dijkstra_path_length(graph.reverse(), goals)
        yield roads, goals, {place: random.choice([0, true.get(place, 9)]) for place in roads}


def finds_it_with_a_heuristic(function, roads, goals, h):
    return finds_a_cheapest_path(lambda s, n, g, cost: function(s, n, g, h.get, cost), roads, goals)


PROOFS = [
    Proof(
        "astar_with_costs",
        [astar_with_a_dict, astar_that_tests_when_it_pops],
        guided_maps,
        finds_it_with_a_heuristic,
    ),
    by_hand("uniform_cost_order", order_by_networkx),
    Proof(
        "uniform_cost", [with_a_closed_set, with_a_dict_for_a_frontier], maps, finds_a_cheapest_path
    ),
    Proof(
        "is_consistent",
        [all_falls_are_small, by_the_best_step],
        heuristics,
        equals(no_reduced_cost_is_negative),
    ),
    Proof(
        "misleading_h",
        [only_just_misleading, misleading_from_the_true_costs],
        lambda random: [()],
        closes_c_by_the_dear_way,
    ),
]


def test_a_search_that_never_improves_a_path_is_told_both_costs():
    answer = solution_with("uniform_cost", (" or child_g < lowest[child]", ""))
    assert_fails(answer, "uniform_cost", "and the cheapest costs", "keeps the first path")


def test_a_place_with_no_roads_is_shown_where_it_matters():
    answer = solution_with("is_consistent", ("    return True", "        return True"))
    assert "'S': {}" in assert_fails(answer, "is_consistent").message


def test_a_pencil_trace_is_told_how_much_is_right():
    assert_fails(lambda: "S B C A D E G", "uniform_cost_order", "should end there")


def test_the_first_path_is_named_whatever_the_heap_holds():
    def uniform_cost(start, neighbours, is_goal, cost):
        frontier, paths = [(0, start)], {start: [start]}
        while frontier:
            frontier.sort()
            g, state = frontier.pop(0)
            if is_goal(state):
                return paths[state]
            for child in neighbours(state):
                if child not in paths:
                    paths[child] = [*paths[state], child]
                    frontier.append((g + cost(state, child), child))
        return None

    assert_fails(uniform_cost, "uniform_cost", "costs", "keeps the first path")


def test_a_goal_test_on_joining_is_not_told_that_it_keeps_the_first_path():
    early = "if is_goal(child):\n                return [*path, child]\n            child_g ="
    assert_fails(solution_with("uniform_cost", ("child_g =", early)), "uniform_cost", "costs")


@pytest.mark.parametrize(
    ("change", "seen"),
    [
        ((" + heuristic(child)", ""), "a rule is broken"),
        (
            ("child not in lowest or child_g < lowest[child]", "child_g < lowest.get(child, 999)"),
            "None",
        ),
    ],
)
def test_astar_with_costs(change, seen):
    assert_fails(
        solution_with("astar_with_costs", change), "astar_with_costs", seen
    ).watch().close()


@pytest.mark.parametrize("slip", ["g + cost(start, child)", "2 * g + cost(path[-1], child)"])
def test_a_slip_in_the_sum_is_not_told_that_it_keeps_the_first_path(slip):
    assert_fails(solution_with("uniform_cost", ("g + cost(path[-1], child)", slip)), "uniform_cost")
