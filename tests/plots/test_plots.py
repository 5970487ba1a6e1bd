import warnings

import matplotlib.pyplot as plt
import numpy as np
import pytest

from puzzlekit import graphs, plots, search
from puzzlekit.diagrams.stress import spread
from puzzlekit.plots import growth, style
from puzzlekit.plots.words import describe


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def flips(bits):
    """The corners of a 4-cube, whose layers are a row of Pascal's triangle."""
    return [bits ^ 1 << place for place in range(4)]


def texts(ax):
    return [text.get_text() for text in ax.texts]


def test_frontier_and_seen_plot_the_true_counts_and_mark_the_goal():
    _, given = plt.subplots()
    ax = plots.frontier(0, flips, lambda bits: bits == 7, ax=given)
    assert ax is given and list(ax.lines[0].get_ydata()) == [1, 4, 6, 4, 1]
    assert "goal at depth 3" in texts(ax) and "6 states, at depth 2" in ax.get_title("left")
    assert list(plots.seen([1, 4, 6, 4, 1]).lines[0].get_ydata()) == [1, 5, 11, 15, 16]


def test_an_endless_puzzle_is_cut_short_and_says_so(monkeypatch):
    monkeypatch.setattr(growth, "MAX_STATES", 100)
    ax = plots.frontier(1, lambda n: [2 * n, 2 * n + 1])
    assert list(ax.lines[0].get_ydata()) == [1, 2, 4, 8, 16, 32, 64]
    assert "not counted" in ax.get_xlabel()


def test_bars_carry_their_numbers():
    ax = plots.state_counts({"small": 12, "large": 10_461_394_944_000})
    assert texts(ax) == ["12", "10.5 trillion"] and ax.get_xscale() == "log"


def test_compare_keeps_results_that_share_a_name():
    results = [search.run(search.bfs, 0, lambda n: [n + 1], goal.__eq__) for goal in (3, 3, 5)]
    assert [bar.get_width() for bar in plots.compare(results).patches] == [3, 3, 5]


def test_a_name_with_dollar_signs_stays_text():
    ax = plots.lines({r"$\oops$": [1, 2], "b": [2, 1]}, title=r"$\no$", xlabel="x", ylabel="y")
    ax.figure.canvas.draw()
    assert r"\$\oops\$" in texts(ax)


def test_graph_draws_every_state_and_the_path():
    ax = plots.graph(0, flips, path=[0, 1, 3])
    assert ax.get_title("left") == "16 states, joined by 32 moves"
    assert sorted(map(int, texts(ax))) == list(range(16))
    with pytest.raises(ValueError, match="Step 1"):
        plots.graph(0, flips, path=[0, 99])


def test_the_layout_makes_a_ring_round():
    places = spread(300, [(n, (n + 1) % 300) for n in range(300)])
    assert np.ptp(np.abs(places)) < 0.1 * np.abs(places).mean()


def test_numbers_too_large_for_numpy_are_plotted():
    series = {"large": [1, 10**25], "small": [1, 2]}
    ax = plots.lines(series, title="", xlabel="", ylabel="", log=True)
    ax.figure.canvas.draw()
    assert ax.get_ylim()[1] > 1e25


BLACKBOARD = graphs.parse("S-A 1, S-B 4, A-B 2, A-C 5, A-G 12, B-C 2, C-G 3", "S", "G")


def test_a_small_graph_has_its_names_and_costs():
    ax = plots.graph(BLACKBOARD, path=search.uniform_cost(BLACKBOARD))
    assert sorted(texts(ax)) == sorted([*"SABCG", "1", "4", "2", "5", "12", "2", "3"])
    assert ax.get_title("left").endswith("The path costs 8")


def test_only_a_move_that_cannot_be_taken_back_has_an_arrow():
    def arrowheads(moves):
        return sum(isinstance(patch, plt.Polygon) for patch in plots.graph("a", moves.get).patches)

    assert arrowheads({"a": "b", "b": "ac", "c": ""}) - arrowheads({"a": "b", "b": "a"}) == 1


def test_a_large_graph_says_that_the_path_ends_at_the_goal():
    ax = plots.graph(0, lambda n: [(n + 1) % 90], lambda n: n == 2, path=[0, 1, 2])
    assert texts(ax) == ["start", "goal, move 2"]


def test_a_graph_is_walked_afresh_each_time():
    def ring(n):
        return [(n + 1) % size]

    for size in (5, 60):
        assert plots.graph(0, ring).get_title("left").startswith(f"{size} states")


def test_compare_shows_cost_and_crowns_no_one_on_a_tie_or_for_giving_up():
    results = [search.run(f, BLACKBOARD) for f in (search.bfs, search.uniform_cost)]
    ax = plots.compare(results)
    assert ax.get_title("left") == "Cheapest path: uniform_cost. Equal work"
    assert ax.get_yticklabels()[0].get_text() == "bfs (cost 13, 2 moves)"
    stopped = search.run(search.dfs, BLACKBOARD, max_states=1)
    assert plots.compare([results[0], stopped]).get_title("left").startswith("Least work: bfs")


@pytest.mark.parametrize("state", [(8, 0, 0), (3, 3, 1), (1, 2, 3), (2, 4, 1, 3, 5)])
def test_a_state_is_not_taken_for_counts(state):
    with pytest.raises(TypeError, match="pass its neighbours"):
        plots.frontier(state)


def test_small_values_and_errors_are_seen():
    errors = {"a": 0.03, "b": 12}
    ax = plots.bars({"a": 0.2, "b": 300}, errors=errors, title="", xlabel="", log=True)
    assert texts(ax) == ["0.2 ± 0.03", "300 ± 12"] and ax.get_xlim()[0] < 0.2


def test_japanese_labels_have_their_letters():
    if not style._cjk_font():
        pytest.skip("no font with Japanese letters is installed")
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # Matplotlib warns of each glyph that it lacks
        plots.bars({"幅優先": 1}, title="探索", xlabel="秒").figure.canvas.draw()
        plots.graph(graphs.parse("東京 大阪 5", "東京", "大阪")).figure.canvas.draw()


def test_a_japanese_font_with_no_bold_face_brings_no_warning(caplog):
    if not style._cjk_font():
        pytest.skip("no font with Japanese letters is installed")
    ax = plots.axes()
    ax.text(0, 0, "Bold", fontweight="black", fontsize=13.7)  # Matplotlib warns once for each size
    ax.figure.canvas.draw()
    assert style._cjk_font() not in caplog.text


def test_shares_with_uneven_error_bars():
    errors = {"a": (0.6, 0.9), "b": (0.1, 0.4)}
    ax = plots.bars({"a": 0.8, "b": 0.2}, title="", xlabel="", errors=errors, percent=True)
    assert [(text.get_text(), text.xy) for text in ax.texts] == [
        ("80%", (0.9, 0)),
        ("20%", (0.4, 1)),
    ]
    ends = [x for bar in ax.collections[0].get_segments() for x, _ in bar]
    assert ends == pytest.approx([0.6, 0.9, 0.1, 0.4])


def test_a_plot_in_words_gives_its_finding_and_figures():
    counts = [1, *range(2, 40, 2), 5000, 3]
    words = describe(plots.frontier(counts, log=True).figure)
    assert "peaks at 5,000 states" in words and "mathdefault" not in words
    assert "from 1 at 0 to 3 at 21; highest 5,000 at 20" in words
    ax = plots.bars({"A*": 12, "$1": 3400}, title="Work", xlabel="n", errors={"A*": 1, "$1": 2})
    assert describe(ax.figure).startswith("A plot. Work. Across: n. Bars: A*: 12; $1: 3,400.")


def test_a_graph_in_words_gives_its_edges_and_no_coordinates():
    ring = plots.graph(0, lambda n: [(n + 1) % 3], lambda n: n == 2, path=[0, 1, 2])
    assert describe(ring.figure).endswith(
        "Start: 0. Goals: 2. Edges: 0 to 1; 1 to 2; 2 to 0. Path: 0; 1; 2."
    )
    roads = plots.graph(graphs.parse("S G 4", "S", "G"))
    assert describe(roads.figure).endswith("Edges: S and G, cost 4.")
    dots = plots.graph(0, lambda n: [(n + 1) % 200], path=[0, 1, 2], title="Ring")
    assert describe(dots.figure) == (
        "A plot. Ring. A dot for each of 200 states, with 0 goals. A path of 2 moves is marked."
    )


def test_scattered_dots_in_words():
    ax = plots.axes()
    ax.scatter([1, 2], [40, 50])
    assert describe(ax.figure) == "A plot. Dots: 40 at 1; 50 at 2."


def test_axes_of_ones_own_get_words_too():
    figure, (left, right) = plt.subplots(1, 2)
    plots.bars({"bfs": 7}, title="Work", xlabel="states", ax=left)
    plots.lines({"dfs": [1, 4]}, title="Depth", xlabel="step", ylabel="depth", ax=right)
    words = figure._repr_mimebundle_()["text/plain"]
    assert "bfs: 7" in words and "dfs: 1 at 0; 4 at 1" in words
