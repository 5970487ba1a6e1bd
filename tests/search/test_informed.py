"""The informed, deepening and two-ended searches, held to networkx on random graphs."""

import random
from collections import Counter

import networkx as nx
import pytest

from puzzlekit import search

SEEDS = range(60)
INFORMED = [search.greedy, search.astar, search.ida_star]


def graph_for(seed):
    graph = nx.gnm_random_graph(14, 20, seed=seed)
    prices = random.Random(seed)
    for edge in graph.edges:
        graph.edges[edge]["weight"] = prices.randint(0, 9)
    return graph


def at_13(node):
    return node == 13


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        (search.iterative_deepening, {}),
        (search.bidirectional, {"goal": 13}),
        (search.astar, {"heuristic": lambda node: 0}),
        (search.ida_star, {"heuristic": lambda node: 0}),
    ],
)
def test_paths_are_shortest_and_none_means_there_is_none(algorithm, options):
    outcomes = set()
    for seed in SEEDS:
        graph = graph_for(seed)
        distances = nx.shortest_path_length(graph, target=13)
        for start in graph:
            path = algorithm(start, graph.neighbors, at_13, **options)
            outcomes.add(path is None)
            if start in distances:
                assert nx.is_path(graph, path)
                assert (path[0], path[-1], len(path) - 1) == (start, 13, distances[start])
            else:
                assert path is None
    assert outcomes == {True, False}


@pytest.mark.parametrize("algorithm", [search.astar, search.ida_star])
def test_paths_are_cheapest_with_any_heuristic_that_never_overestimates(algorithm):
    for seed in SEEDS:
        graph, shrink = graph_for(seed), random.Random(seed)
        truth = nx.shortest_path_length(graph, target=13, weight="weight")
        guesses = {node: shrink.randint(0, far) for node, far in truth.items()}  # not consistent

        def cost(a, b, graph=graph):
            return graph.edges[a, b]["weight"]

        for start in truth:
            path = algorithm(start, graph.neighbors, at_13, guesses.get, cost)
            assert nx.path_weight(graph, path, "weight") == truth[start]


def test_greedy_follows_the_guess_even_the_long_way_round():
    ring = nx.cycle_graph(8)
    guess = {0: 3, 1: 9, 2: 0, 3: 1, 4: 1, 5: 1, 6: 1, 7: 1}.get
    assert search.greedy(0, ring.neighbors, lambda node: node == 2, guess) == [0, 7, 6, 5, 4, 3, 2]


def test_greedy_expands_no_state_twice():
    grid, guesses, expanded = nx.grid_2d_graph(9, 9), random.Random(1), Counter()

    def neighbours(cell):
        expanded[cell] += 1
        return grid.neighbors(cell)

    guess = {cell: guesses.random() for cell in grid}.get
    assert search.greedy((0, 0), neighbours, lambda cell: False, guess) is None
    assert expanded == Counter(list(grid))


def test_astar_with_a_perfect_guess_expands_only_the_path():
    grid = nx.grid_2d_graph(20, 20)
    result = search.run(search.astar, (19, 19), grid.neighbors, (0, 0).__eq__, heuristic=sum)
    assert result.expanded == 38


def test_both_ends_expand_far_fewer_states_than_one():
    tree = nx.balanced_tree(2, 10)
    ends = (1023, tree.neighbors, (2046).__eq__)
    one, both = search.run(search.bfs, *ends), search.run(search.bidirectional, *ends, goal=2046)
    assert both.path == one.path
    assert both.expanded * 10 < one.expanded


def test_deepening_goes_past_the_recursion_limit():
    path = search.ida_star(1500, lambda n: [n - 1, n + 1], (0).__eq__, abs)
    assert path == list(range(1500, -1, -1))


@pytest.mark.parametrize("algorithm", INFORMED)
def test_a_missing_heuristic_is_named(algorithm):
    with pytest.raises(TypeError, match="pass heuristic="):
        algorithm(0, lambda n: [n + 1], at_13)


@pytest.mark.parametrize("options", [{}, {"goal": 12}])
def test_a_missing_or_unsolved_far_end_is_named(options):
    with pytest.raises(ValueError, match="goal="):
        search.bidirectional(0, lambda n: [n + 1], at_13, **options)


@pytest.mark.parametrize("algorithm", [search.astar, search.ida_star])
def test_negative_costs_are_refused(algorithm):
    with pytest.raises(ValueError, match="must not be negative"):
        algorithm(0, lambda n: [n + 1], at_13, lambda n: 0, lambda a, b: -1)
