import random
from itertools import combinations

import networkx as nx
import pytest

from puzzlekit import ParseError, graphs, search
from puzzlekit.draw import Text, text_width
from puzzlekit.table import Pointer
from puzzlekit.table.pictures import scene_of, view_of
from puzzlekit.table.playthrough import Playthrough


def test_romania_gives_the_textbooks_costs():
    # Russell and Norvig, 4th edition, figures 3.17 and 3.18.
    found = [
        search.run(f, graphs.romania(), heuristic=graphs.h) for f in (search.astar, search.greedy)
    ]
    assert [(result.cost, result.expanded) for result in found] == [(418, 5), (450, 3)]


def random_graph(seed, nodes, directed=False):
    chance = random.Random(seed)
    graph = nx.gnm_random_graph(nodes, nodes * 3 // (1 if directed else 2), seed, directed)
    for edge in graph.edges:
        graph.edges[edge]["weight"] = chance.randint(0, 20)
    return graph


@pytest.mark.parametrize("directed", [False, True])
def test_random_graphs_agree_with_networkx(directed):
    for seed in range(60):
        graph = random_graph(seed, 12, directed)
        true = dict(nx.shortest_path_length(graph, target=11, weight="weight"))
        guesses = {n: true.get(n, 50) * random.Random(n + seed).random() for n in graph}
        start = graphs.parse(graph, 0, 11, guesses)
        results = [
            search.run(search.uniform_cost, start),
            search.run(search.astar, start, heuristic=graphs.h, cost=graphs.cost),
        ]
        assert [result.cost for result in results] == [true.get(0)] * 2
        if 0 in true:
            assert len(search.bfs(start)) == len(nx.shortest_path(graph, 0, 11))
        else:
            assert results[0].outcome == "impossible"


@pytest.mark.parametrize("nodes", [0, 4, 9, 16, 30])
def test_no_label_lies_over_another_or_off_the_picture(nodes):
    start = graphs.parse(random_graph(1, nodes), 0, nodes - 1) if nodes else graphs.romania()
    scene, boxes = scene_of(start), []
    for text in (shape for shape in scene.shapes if isinstance(shape, Text)):
        half = text_width(text.text, text.size, text.bold, text.mono) / 2
        assert half <= text.x <= scene.width - half
        boxes.append((text, half))
    assert set(start.graph.edges) <= {text.text for text, _ in boxes}
    for (a, half_a), (b, half_b) in combinations(boxes, 2):
        assert abs(a.x - b.x) >= half_a + half_b or abs(a.y - b.y) >= 0.45 * (a.size + b.size)


def test_a_walk_by_clicks_counts_its_cost_and_refuses_a_jump():
    start = graphs.parse("S A 1; A G 12; A B 2; B G 3", "S", "G")
    view = view_of(start)
    game = Playthrough(start, view)

    def click(name):
        game.pointer(Pointer("up", *view._drawing(start).point(type(start)(name, start.graph))))

    click("G")
    assert game.message == "No edge leads from S to G."
    click("A"), click("G")
    assert view.status(game.state) == "At G, cost so far 13"
    assert view.ending(game.state).endswith("The cheapest way costs 6.")


def test_a_game_tree_gives_maxs_value_at_any_depth():
    chance = random.Random(3)

    def grown(depth):
        if depth == 0 or chance.random() < 0.25:
            return chance.randint(-9, 9)
        return [grown(depth - 1) for _ in range(chance.randint(1, 3))]

    def worth(tree, best=max):
        other = min if best is max else max
        return best(worth(child, other) for child in tree) if isinstance(tree, list) else tree

    assert search.alphabeta(graphs.game_tree([[[3, 5], [6, 9]], [[1, 2], [0, -1]]]))[0] == 5
    for nested in (grown(chance.randint(1, 5)) for _ in range(200)):
        tree = graphs.game_tree(nested)
        assert search.alphabeta(tree)[0] == search.minimax(tree)[0] == worth(nested)
        scene_of(tree)


@pytest.mark.parametrize(
    ("nested", "complaint"),
    [([[1], []], r"tree\[1\] is \[\]"), ([[1, "2"]], r"tree\[0\]\[1\]"), ([0] * 3000, "2,000")],
)
def test_a_bad_tree_is_refused_by_its_place(nested, complaint):
    with pytest.raises(ParseError, match=complaint):
        graphs.game_tree(nested)


def test_a_large_cost_keeps_all_its_digits():
    start = graphs.parse("S G 1234568; S A 1234566; A G 1", "S", "G")
    assert {"1,234,568", "1,234,566"} <= {
        shape.text for shape in scene_of(start).shapes if isinstance(shape, Text)
    }
    table = Playthrough(start, view_of(start))
    table.move("G")
    assert "cost of 1,234,568. The cheapest way costs 1,234,567." in table.message
