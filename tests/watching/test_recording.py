import heapq
from dataclasses import dataclass

import pytest

from puzzlekit import klotski, search, tiles
from puzzlekit.watching import record, recorder
from tests.watching import learners
from tests.watching.learners import doors, is_g
from tests.watching.scenes import words


def recorded(algorithm, start="S", neighbours=doors, is_goal=is_g, **options):
    return record(algorithm, start, neighbours, is_goal, **options).runs[0]


def variables(step, algorithm, start="S", neighbours=doors, is_goal=is_g, **options):
    timeline = record(algorithm, start, neighbours, is_goal, **options)
    return timeline.values(timeline.runs[0], step)


def rows(algorithm, start="S", neighbours=doors, is_goal=is_g, **options):
    return record(algorithm, start, neighbours, is_goal, **options).trace(0)


def order(run):
    return "".join(step.state for step in run.steps)


def depths(run):
    return [step.depth for step in run.steps]


def children(run, step):
    return [(child.state, child.status.value) for child in run.steps[step].children]


@pytest.mark.parametrize("algorithm", learners.BREADTH_FIRST)
def test_every_way_of_writing_bfs_gives_the_same_record(algorithm):
    run = recorded(algorithm)
    assert run.ending.result.path == list("SACEG")
    assert order(run) == "SABCDE"
    assert depths(run) == [0, 1, 1, 2, 2, 3]
    assert children(run, 1) == [("S", "seen before"), ("C", "new"), ("D", "new")]
    assert run.way_to(4) == list("SAD")
    assert ["".join(row.frontier) for row in rows(algorithm)] == ["AB", "BCD", "CD", "DE", "E", "G"]
    name, frontier = next(iter(variables(1, algorithm).items()))
    assert "todo" in name and frontier.is_in_leaving_order
    assert [state for state, _ in frontier.entries] == ["B", "C", "D"]


def test_variables_are_as_they_were_once_the_children_had_joined_and_at_the_return():
    assert variables(0, learners.with_parents)["parents"] == "S, A←S, B←S"
    assert variables(1, learners.with_parents)["parents"] == "S, A←S, B←S, C←A, D←A"
    assert variables(2, learners.with_parents).keys() == {"todo", "parents", "child"}
    last = record(learners.forgetful, "S", doors, is_g).last
    assert [variables(n, learners.forgetful)["moves"] for n in (0, last)] == ["0", "4"]


def test_a_variable_that_holds_none_or_one_board_is_shown():
    start = tiles.parse("4 1 3/7 2 6/5 8 0")
    assert variables(0, search.dfs, start, None, None, max_states=3)["parent"] == "None"
    assert variables(1, search.dfs, start, None, None, max_states=3)["parent"].entries == [
        (start, "")
    ]


def test_priorities_and_paths_in_a_frontier_are_told_from_states():
    assert variables(0, learners.with_heap)["todo"].entries == [("A", "1"), ("B", "1")]
    assert variables(2, learners.with_paths)["todo"].words == "2 paths"


def test_a_nodes_priority_is_the_field_that_it_leaves_by():
    @dataclass
    class Node:
        serial: int
        state: str
        f: float

        def __lt__(self, other):
            return self.f < other.f

    def best_first(start, neighbours, is_goal):
        heap = [Node(0, start, 0)]
        while heap:
            for serial, child in enumerate(neighbours(heapq.heappop(heap).state)):
                heapq.heappush(heap, Node(serial, child, {"A": 9, "B": 5, "C": 7}[child]))

    row = rows(best_first, neighbours=lambda s: "ABC" if s == "S" else "")[0]
    assert (row.frontier, row.priorities) == (list("BCA"), [5, 7, 9])


def test_a_long_queue_is_known_at_every_step():
    trace = rows(search.bfs, 1, lambda n: [2 * n, 2 * n + 1], lambda n: n == 3100)
    for n in (99, 500, 3000, 3001, 3002, 3099):
        row = trace[n - 1]
        assert (row.state, row.parent, row.depth) == (n, n // 2, n.bit_length() - 1)
        assert row.frontier == list(range(n + 1, 2 * n + 2))


def test_past_the_copying_limit_a_queue_is_still_known_and_a_heap_is_left_out(monkeypatch):
    monkeypatch.setattr(recorder, "WHOLE_STEPS", 5)
    problem = 1, lambda n: [2 * n, 2 * n + 1], lambda n: n == 40
    assert rows(search.bfs, *problem)[19].frontier == list(range(21, 42))
    assert rows(search.uniform_cost, *problem)[19].frontier is None
    assert variables(19, search.uniform_cost, *problem)["frontier"] == "19 items"


@pytest.mark.parametrize("algorithm", [learners.recursive, learners.recursive_generator])
def test_recursion_shows_its_depth(algorithm):
    run = recorded(algorithm)
    assert order(run) == "SBDACE"
    assert [variables(step, algorithm)["recursion depth"] for step in range(6)] == [*"123456"]
    assert run.way_to(3) == list("SBDA")  # not S, A, though S saw A first
    assert variables(3, algorithm)["seen"].startswith("S, A, B, D")  # the outer function's


def test_recursion_that_backs_up():
    tree = {"S": "AB", "A": "", "B": "CD", "C": "", "D": ""}
    run = recorded(learners.recursive, neighbours=tree.get)
    assert order(run) == "SBDCA"
    assert depths(run) == [0, 1, 2, 2, 1]
    assert run.ending.result.outcome == "impossible"


def test_an_outer_limit_is_not_hidden_by_an_inner_countdown():
    def within(state, neighbours, limit):
        return limit > 0 and any(within(c, neighbours, limit - 1) for c in neighbours(state))

    def deepen(start, neighbours, is_goal):
        for limit in range(4):
            within(start, neighbours, limit)

    assert [variables(step, deepen)["limit"] for step in range(7)] == [*"1222333"]
    assert variables(6, deepen)["limit in within"] == "1"


def test_what_cannot_be_told_is_left_out():
    def erratic(start, neighbours, is_goal):
        for state in "SABSD":
            neighbours(state)

    timeline = record(erratic, "S", doors, is_g)
    assert [row.depth for row in timeline.trace(0)] == [0, 1, 1, None, None]
    assert {row.frontier for row in timeline.trace(0)} == {None}
    assert "depth" not in timeline.caption(4)
    assert "The way here cannot be told." in words(timeline.scene(4))


def test_a_cheaper_way_is_told_by_priority_when_the_costs_are_the_functions_own():
    costs = {"S": {"A": 1, "B": 4}, "A": {"B": 2}, "B": {}}

    def dijkstra(start, neighbours, is_goal):
        return search.uniform_cost(start, neighbours, is_goal, lambda a, b: costs[a][b])

    run = recorded(dijkstra, neighbours=costs.get)
    assert children(run, 1) == [("B", "cheaper")]
    row = rows(dijkstra, neighbours=costs.get)[1]
    assert (row.remark, row.g) == ("A cheaper way to B: 3, not 4.", None)


@pytest.mark.parametrize("algorithm", [search.iterative_deepening, search.ida_star])
def test_deepening_starts_again_from_depth_zero(algorithm):
    start = tiles.parse("4 1 3/7 2 6/5 8 0")
    options = {"heuristic": lambda board: 0} if algorithm is search.ida_star else {}
    timeline = record(algorithm, start, **options)
    run = timeline.runs[0]
    lengths = [step.variables["path"].size for step in run.steps]
    assert [depth + 1 for depth in depths(run)] == lengths
    assert len(run.round_starts) == lengths.count(1) > 3
    assert {status for _, status in children(run, run.round_starts[-1])} == {"new"}


def test_dfs_follows_its_own_parents():
    run = record(search.dfs, klotski.parse("AABC/AAB./D.E.")).runs[0]
    path = run.ending.result.path
    steps = {run.steps[step].state: step for step in range(run.last)}
    assert run.way_to(steps[path[-2]]) == path[:-1]


def test_a_search_from_both_ends_has_two_roots():
    run = recorded(search.bidirectional, goal="G")
    assert order(run)[:2] == "SG"
    assert depths(run)[:3] == [0, 0, 1]


def test_a_board_that_parity_rules_out_is_still_searched():
    result = record(search.bfs, tiles.parse("2 1 3/4 5 0")).runs[0].ending.result
    assert (result.outcome, result.expanded) == ("impossible", 6 * 5 * 4 * 3 * 2 // 2)


def test_a_generator_is_run_to_its_end():
    assert order(record(search.layers, "S", doors).runs[0]) == "SABCDEG"
