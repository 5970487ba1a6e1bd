import pytest

from puzzlekit import graphs, search, tiles, watch
from puzzlekit.draw import Line
from puzzlekit.draw.palette import PURPLE
from puzzlekit.watching import record
from tests.watching.scenes import flattened, words

BLACKBOARD = graphs.parse("S-A 1, S-B 4, A-B 2, A-C 5, A-G 12, B-C 2, C-G 3", "S", "G")


def test_the_trace_of_astar_on_romania_is_the_textbooks():
    # Russell and Norvig, 4th edition, figure 3.18.
    trace = watch(search.astar, graphs.romania(), heuristic=graphs.h, cost=graphs.cost).trace
    assert [(str(row.state), row.depth, row.g, row.h, row.f) for row in trace] == [
        ("Arad", 0, 0, 366, 366),
        ("Sibiu", 1, 140, 253, 393),
        ("Rimnicu Vilcea", 2, 220, 193, 413),
        ("Fagaras", 2, 239, 176, 415),
        ("Pitesti", 3, 317, 100, 417),
    ]
    assert "Sibiu (393), Timisoara (447), Zerind (449)" in str(trace)
    assert trace[-1].remark == "A cheaper way to Bucharest: 418, not 450."
    assert "at a cost of 418" in str(trace)


def test_only_the_numbers_that_a_search_goes_by_are_given():
    made = record([search.greedy, search.uniform_cost], graphs.romania(), heuristic=graphs.h)
    assert made.trace(0)[1][2:5] == (140, 253, None)
    assert made.trace(1)[1][2:5] == (75, None, None)
    assert record(search.bfs, tiles.parse("1 2 3/4 5 0/7 8 6")).trace(0)[0][2:5] == (None,) * 3


def test_a_cheaper_way_is_drawn_and_the_dearer_entry_is_marked():
    made = record(search.uniform_cost, BLACKBOARD)
    said = words(made.scene(1))
    listed = said[said.index("frontier, next first") + 1 : said.index("Its variables")]
    assert listed == ["B ↓", "3", "B (old)", "4", "C", "6", "G", "13"]
    assert {f"cheapest={g}" for g in (0, 1, 3, 6, 13)} <= set(said)
    purple = [
        sum(isinstance(s, Line) and s.colour == PURPLE for s in flattened(made.scene(n).shapes))
        for n in (0, 1)
    ]
    assert purple[1] == purple[0] + 1


@pytest.mark.parametrize(
    "algorithm",
    [search.bfs, search.dfs, search.iterative_deepening, search.ida_star, search.layers],
)
def test_every_step_of_any_search_is_painted_on_the_graph(algorithm):
    start = graphs.parse("S A 1; A B 2; S B 4; B G 1", "S", "G", dict.fromkeys("SABG", 0))
    made = record([algorithm, search.astar], start, heuristic=graphs.h)
    assert not made.faults()
    for step in range(made.last + 1):
        assert words(made.scene(step)).count("G") >= 2


def test_names_stay_text_in_the_table_and_a_closed_watch_keeps_only_its_result():
    watcher = watch(search.bfs, graphs.parse({"<b>": ["G"]}, "<b>", "G"))
    assert "&lt;b&gt;" in watcher.trace._repr_html_() and "<b>" not in watcher.trace._repr_html_()
    watcher.close()
    assert watcher.result.cost == 1
    with pytest.raises(RuntimeError, match="closed"):
        _ = watcher.trace
