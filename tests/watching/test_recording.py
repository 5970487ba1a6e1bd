import pytest

from puzzlekit import klotski, search, tiles
from puzzlekit.watching.filming import film
from puzzlekit.watching.variables import CURRENT, Entry
from tests.watching import learners
from tests.watching.learners import doors, is_g


def recorded(algorithm, start="S", neighbours=doors, is_goal=is_g, **options):
    return film(algorithm, start, neighbours, is_goal, **options).runs[0]


def order(run):
    return "".join(run.state(step) for step in range(run.steps))


@pytest.mark.parametrize("algorithm", learners.BREADTH_FIRST)
def test_every_way_of_writing_bfs_gives_the_same_record(algorithm):
    run = recorded(algorithm)
    assert run.ending.result.path == list("SACEG")
    assert order(run) == "SABCDE"
    assert list(run.depths) == [0, 1, 1, 2, 2, 3]
    assert run.children(1) == [("S", False), ("C", True), ("D", True)]
    assert run.children(2) == [("S", False), ("D", False)]
    assert run.way_to(4) == list("SAD")
    assert not run.recursive
    name, sizes = run.frontier
    assert (name, list(sizes)) == ("todo", [0, 1, 2, 1, 1, 0])
    assert [entry.state for entry in run.variables(2)["todo"].ends] == ["C", "D"]


def test_variables_are_as_they_were_at_the_step():
    run = recorded(learners.with_parents)
    assert [run.variables(step)["parents"].size for step in range(6)] == [1, 3, 5, 5, 6, 6]
    assert run.variables(3)["here"] is CURRENT
    assert not {"neighbours", "is_goal"} & run.variables(3).keys()


def test_priorities_and_paths_in_a_frontier_are_told_from_states():
    assert recorded(learners.with_heap).variables(1)["todo"].ends == [Entry("B", 1)]
    assert str(recorded(learners.with_paths).variables(2)["todo"]) == "2 paths"


def test_a_long_frontier_keeps_both_ends():
    run = recorded(search.bfs, 0, lambda n: range(1, 101) if n == 0 else [], lambda n: False)
    frontier = run.variables(1)["frontier"]
    assert frontier.size == 99
    assert [entry.state for entry in frontier.ends] == [2, 3, 4, 98, 99, 100]


@pytest.mark.parametrize("algorithm", [learners.recursive, learners.recursive_generator])
def test_recursion_shows_its_depth(algorithm):
    run = recorded(algorithm)
    assert order(run) == "SBDACE"
    assert [run.variables(step)["recursion depth"] for step in range(6)] == [1, 2, 3, 4, 5, 6]
    assert run.way_to(3) == list("SBDA")  # not S, A, though S saw A first
    assert run.variables(3)["seen"].size == 4  # which belongs to the outer function


def test_recursion_that_backs_up():
    tree = {"S": "AB", "A": "", "B": "CD", "C": "", "D": ""}
    run = recorded(learners.recursive, neighbours=tree.get)
    assert order(run) == "SBDCA"
    assert list(run.levels) == [1, 2, 3, 3, 2]
    assert run.ending.result.outcome == "impossible"


def test_without_a_seen_set_a_state_has_the_depth_of_each_visit():
    run = recorded(learners.forgetful)
    assert list(run.depths) == [run.variables(step)["moves"] for step in range(run.steps)]
    assert order(run).count("S") > 1


@pytest.mark.parametrize("algorithm", [search.iterative_deepening, search.ida_star])
def test_deepening_starts_again_from_depth_zero(algorithm):
    start = tiles.parse("4 1 3/7 2 6/5 8 0")
    options = {"heuristic": lambda board: 0} if algorithm is search.ida_star else {}
    run = film(algorithm, start, **options).runs[0]
    assert list(run.depths) == [run.variables(step)["path"].size - 1 for step in range(run.steps)]
    assert list(run.depths).count(0) > 3


def test_dfs_follows_its_own_parents():
    run = film(search.dfs, klotski.parse("AABC/AAB./D.E.")).runs[0]
    path = run.ending.result.path
    steps = {run.state(step): step for step in range(run.steps)}
    assert run.way_to(steps[path[-2]]) == path[:-1]


def test_a_search_from_both_ends_has_two_roots():
    run = recorded(search.bidirectional, goal="G")
    assert order(run)[:2] == "SG"
    assert list(run.depths)[:3] == [0, 0, 1]


def test_a_board_that_parity_rules_out_is_still_searched():
    result = film(search.bfs, tiles.parse("2 1 3/4 5 0")).runs[0].ending.result
    assert (result.outcome, result.expanded) == ("impossible", 6 * 5 * 4 * 3 * 2 // 2)


def test_a_generator_is_run_to_its_end():
    assert order(film(search.layers, "S", doors).runs[0]) == "SABCDEG"
