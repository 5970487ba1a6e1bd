from random import Random

import networkx as nx
import pytest

from puzzlekit import graphs, search, tiles


def test_it_agrees_with_networkx_on_random_graphs():
    random, outcomes = Random(0), set()
    for _ in range(300):
        graph = nx.gnm_random_graph(6, 10, random, directed=True)
        for edge in graph.edges.values():
            edge["weight"] = random.randint(0, 4)
        guess = {node: random.choice([0, 0, 1, 2, 4]) for node in graph}
        truth = nx.multi_source_dijkstra_path_length(graph.reverse(), {4, 5})
        reached = graph.subgraph({0} | nx.descendants(graph, 0))
        too_high = [node for node in reached if guess[node] > truth.get(node, 99)]
        falls = [(a, b) for a, b, w in reached.edges(data="weight") if guess[a] > w + guess[b]]
        verdict = search.audit(
            guess.get,
            0,
            graph.successors,
            {4, 5}.__contains__,
            lambda a, b, g=graph: g[a][b]["weight"],
        )
        assert (verdict.admissible, verdict.consistent) == (
            not too_high,
            not too_high and not falls,
        )
        if too_high:
            assert verdict.state in too_high and truth[verdict.state] == min(
                map(truth.get, too_high)
            )
        elif falls:
            assert (verdict.state, verdict.child) in falls
        outcomes.add((verdict.admissible, verdict.consistent))
    assert len(outcomes) == 3


def test_a_graphs_own_costs_are_used():
    """Russell and Norvig (4th edition, section 3.5.2) give straight-line distance as consistent."""
    assert search.audit(graphs.h, graphs.romania()).consistent
    assert not search.audit(graphs.h, graphs.romania(), cost=lambda a, b: 1).admissible


def test_the_nearest_overestimated_board_is_drawn():
    verdict = search.audit(lambda board: 2 * tiles.manhattan(board), tiles.solved(2, 3))
    assert tiles.manhattan(verdict.state) == 1 and "of the 360 states" in repr(verdict)
    assert verdict._repr_html_().count("<img") == 1


def test_rounding_is_no_fault():
    start = graphs.parse("S A 0.1; A G 0.7", "S", "G", h={"S": 0.8, "A": 0.7, "G": 0})
    assert search.audit(graphs.h, start).consistent


def test_what_cannot_be_audited_is_refused():
    with pytest.raises(search.OutOfBudget, match="More than 100 states"):
        search.audit(tiles.manhattan, tiles.solved(4, 4), max_states=100)
    with pytest.raises(TypeError, match="returns a number, but gave None"):
        search.audit(lambda board: None, tiles.solved(2, 2))
    assert "none of them is a goal" in repr(search.audit(tiles.manhattan, tiles.parse("21/30")))


def test_large_numbers_are_told_apart():
    roads, h = {"S": ["G"], "G": []}, {"S": 1_000_001, "G": 0}
    verdict = search.audit(h.get, "S", roads.get, lambda state: state == "G", lambda a, b: 10**6)
    assert "gives 1,000,001, and the true cost is 1,000,000." in verdict.message
