import networkx as nx
import pytest

from puzzlekit import graphs
from puzzlekit.draw import Text
from puzzlekit.table.pictures import scene_of


@pytest.mark.parametrize("nodes", [4, 6, 8, 12])
def test_no_edge_passes_through_the_name_of_another_node(nodes):
    for seed in range(25):
        graph = nx.gnm_random_graph(nodes, nodes * 3 // 2, seed)
        shapes = scene_of(graphs.parse(graph, 0, nodes - 1)).shapes
        at = {int(s.text): complex(s.x, s.y) for s in shapes if isinstance(s, Text)}
        for one, other in graph.edges:
            dots = [at[one] + (at[other] - at[one]) * share / 100 for share in range(101)]
            passed = set(graph) - {one, other}
            assert min(abs(dot - at[node]) for dot in dots for node in passed) > 15, seed
