"""Searches whose pictures could easily be wrong, on graphs that can be worked by hand."""

import heapq
import random
from collections import deque
from math import exp
from types import SimpleNamespace

import pytest
from PIL import Image

from puzzlekit import graphs, replay, search, watch
from puzzlekit.draw import Line
from puzzlekit.draw.palette import BLUE, ORANGE
from puzzlekit.watching import record
from puzzlekit.wording import written
from tests.watching import learners, styles
from tests.watching.scenes import flattened, words

BLACKBOARD = graphs.parse("S A 1; S B 4; A B 2; A C 5; A G 12; B C 2; C G 3", "S", "G")
PRICED = {"cost": graphs.cost, "heuristic": graphs.h}


def test_dijkstras_own_table_stands_beside_the_towns_of_romania():
    made = record(styles.dijkstra_no_frontier, graphs.romania(), cost=graphs.cost)
    said = words(made.scene(made.last))
    assert said[said.index("Oradea") + 1] == "dist=146"
    assert said[said.index("Craiova") + 1] == "dist=366"


def test_an_order_that_only_fits_is_not_called_next_first():
    start = graphs.parse("S A 7; S B 4; B G 1; S G 3", "S", "G", {"S": 3, "A": 5, "B": 0, "G": 0})
    made = record(styles.astar_tables_late_removal, start, **PRICED)
    assert not made.trace(0).is_ordered
    assert {"open_set, as stored", "G (next)"} <= set(words(made.scene(0)))


def test_a_nodes_priority_is_its_f_and_a_search_that_holds_no_f_is_given_none():
    start = graphs.parse("S A 1; S B 4; A G 6; B G 1", "S", "G", {"S": 4, "A": 3, "B": 1, "G": 0})
    row = record(styles.astar_slots_nodes, start, **PRICED).trace(0)[0]
    assert (row.f, row.priorities) == (4, [4, 5])
    for climber in (styles.greedy_hill_climbing, styles.greedy_beam):
        assert {row.f for row in record(climber, start, heuristic=graphs.h).trace(0)} == {None}


def test_a_parent_that_was_not_updated_is_drawn_as_the_table_has_it():
    made = record(styles.dijkstra_forgets_parent_update, BLACKBOARD, cost=graphs.cost)
    edges = {f"{a}{b}" for a, b in made.edges(made.runs[0], 1)}
    assert edges == {"SA", "SB", "AC", "AG"}
    assert "dist=3" in words(made.scene(1))


def test_the_loop_is_followed_however_it_is_laid_out():
    def walrus(start, neighbours, is_goal):
        todo, seen = deque([start]), {start}
        while not is_goal(state := todo.popleft()):
            # fmt: off
            fresh = [
                child
                for child in neighbours(state)
                if child not in seen
            ]
            # fmt: on
            seen.update(fresh)
            todo.extend(fresh)

    trace = record(walrus, "S", learners.doors, learners.is_g).trace(0)
    assert ["".join(row.frontier) for row in trace] == ["AB", "BCD", "CD", "DE", "E", "G"]
    assert trace.is_ordered


def test_states_that_are_small_numbers_are_not_taken_for_costs():
    roads = {0: {1: 1, 2: 4}, 1: {2: 2, 3: 5}, 2: {3: 1}, 3: {4: 1}, 4: {}}

    def cheapest(start, neighbours, is_goal, cost):
        heap, dist, before = [(0, start)], {start: 0}, {start: None}
        while heap:
            g, state = heapq.heappop(heap)
            for child in neighbours(state) if g == dist[state] else ():
                if g + cost(state, child) < dist.get(child, 99):
                    dist[child], before[child] = g + cost(state, child), state
                    heapq.heappush(heap, (dist[child], child))

    trace = record(cheapest, 0, roads.get, bool, cost=lambda a, b: roads[a][b]).trace(0)
    assert [(row.parent, row.g) for row in trace] == [(None, 0), (0, 1), (1, 3), (2, 4), (3, 5)]
    assert (trace[1].frontier, trace[1].priorities) == ([2, 2, 3], [3, 4, 6])


def test_a_table_of_costs_is_written_on_a_grid():
    made = record(search.uniform_cost, (0, 0), grid=[[0, 17, -1], [0, 1, 1]])
    assert {"18", "cheapest"} <= set(words(made.scene(made.last)))


def test_a_function_is_run_once_and_keeps_its_own_third_parameter():
    limits = []

    def flood(start, neighbours, limit=None):
        limits.append(limit)
        return set(neighbours(start))

    assert not record(flood, graphs.game_tree([1, 2])).faults()
    assert limits == [None]


@pytest.mark.parametrize(
    ("algorithm", "options", "complaint"),
    [
        (search.bfs, {"value": len}, "no use for value="),
        (search.minimax, {"is_goal": bool}, "no use for is_goal="),
        ([search.bfs, search.minimax], {}, "cannot be shown beside"),
    ],
)
def test_an_argument_is_never_dropped(algorithm, options, complaint):
    with pytest.raises(TypeError, match=complaint):
        record(algorithm, graphs.game_tree([1, 2]), **options)


def safe_rows(rows):
    def is_safe(new):
        return all(abs(new - row) not in (0, len(rows) - col) for col, row in enumerate(rows))

    return [(*rows, new) for new in range(4) if is_safe(new)]


def test_backtracking_may_return_the_assignment_itself():
    def backtrack(rows, neighbours, is_goal):
        if is_goal(rows):
            return rows
        return next(filter(None, (backtrack(c, neighbours, is_goal) for c in neighbours(rows))), ())

    made = record(backtrack, (), safe_rows, lambda rows: len(rows) == 4)
    assert not made.faults() and made.runs[0].ending.result.outcome == "solved"
    assert all(row.depth == len(row.state) for row in made.trace(0))
    assert "What it returned" in words(made.scene(made.last))


HEIGHTS = [2, 5, 4, 1, 3, 7, 9, 6]


def beside(place):
    return [other for other in (place - 1, place + 1) if 0 <= other < len(HEIGHTS)]


def climb(start, neighbours, value):
    while value(best := max(neighbours(start), key=value)) > value(start):
        start = best
    return start


def climb_by_recursion(start, neighbours, value):
    best = max(neighbours(start), key=value)
    return climb_by_recursion(best, neighbours, value) if value(best) > value(start) else start


@pytest.mark.parametrize("algorithm", [climb, climb_by_recursion])
def test_a_climb_is_drawn_as_a_walk_with_its_values(algorithm):
    made = record(algorithm, 4, beside, value=HEIGHTS.__getitem__)
    assert not made.faults()
    assert [row.state for row in made.trace(0)] == [4, 5, 6]
    assert made.caption(0) == "At 4 (value 3), with 2 neighbours. It moves to 5 (value 7)."
    assert made.caption(3) == "It returned 6 (value 9), after 3 steps."
    assert {"1", "next: 7", "Value"} <= set(words(made.scene(0)))


def test_a_climb_that_starts_on_a_peak_has_not_returned_a_score():
    made = record(climb, 1, beside, value=HEIGHTS.__getitem__)
    assert made.caption(1) == "It returned 1 (value 5), after 1 step."


def test_annealing_is_a_walk_too():
    visited = []

    def anneal(state, neighbours, value):
        rng = random.Random(0)
        for step in range(40):
            visited.append(state)
            temperature, child = 4 - step / 10, rng.choice(neighbours(state))
            if rng.random() < exp(min(0, value(child) - value(state)) / temperature):
                state = child
        return state, value(state)

    made = record([anneal, climb], 0, beside, value=HEIGHTS.__getitem__)
    assert [row.state for row in made.trace(0)] == visited
    assert all(made.scene(step) for step in range(made.last + 1))


@pytest.mark.parametrize(
    ("number", "text"), [(12345.67, "12,345.67"), (0.1 + 0.2, "0.3"), (-0.0, "0"), (3.0, "3")]
)
def test_numbers_are_not_rounded_away(number, text):
    assert written(number) == text


def test_a_replay_on_a_graph_has_its_trail_and_cost():
    shown = replay(search.run(search.uniform_cost, BLACKBOARD))
    shown.step = 3
    scene, (status, *_) = shown._snapshot(3)
    assert sum(isinstance(s, Line) and s.colour == ORANGE for s in flattened(scene.shapes)) == 3
    assert status.endswith("At C, cost so far 5")
    assert "A and G, cost 12" in repr(shown) and "A and G, cost 12" in repr(
        watch(search.bfs, BLACKBOARD)
    )


def test_a_step_and_a_whole_search_can_be_saved(tmp_path):
    watcher = watch(search.uniform_cost, BLACKBOARD)
    watcher.step = 1
    (tmp_path / "step.png").write_text("an older file")
    with Image.open(watcher.save_picture(tmp_path / "step.png", scale=1)) as picture:
        assert picture.size == (920, 430)
        assert tuple(bytes.fromhex(BLUE[1:])) in {c[:3] for _, c in picture.getcolors(10**6)}
    with Image.open(watcher.save_gif(tmp_path / "all.gif", scale=0.5)) as film:
        assert film.n_frames == len(watcher.trace) + 1
    assert watcher.step == 1
    with pytest.raises(ValueError, match=r"must end in \.png"):
        watcher.save_picture(tmp_path / "step.txt")


def test_romania_has_room_for_its_sums():
    made = record(search.astar, graphs.romania(), heuristic=graphs.h)
    assert {"140+253=393", "h=161"} <= set(words(made.scene(1)))


def test_a_search_from_both_ends_has_its_frontier_until_they_meet():
    trace = record(search.bidirectional, "S", learners.doors, learners.is_g, goal="G").trace(0)
    assert sorted(trace[1].frontier) == ["A", "B", "E"]


@pytest.mark.parametrize("way", ["sorted", "heapify"])
def test_a_list_that_is_put_in_order_before_each_taking_is_shown_as_stored(way):
    def cheapest(start, neighbours, is_goal, cost):
        todo = [(0, [start])]
        while todo:
            if way == "sorted":
                todo = sorted(todo)
                g, path = todo.pop(0)
            else:
                heapq.heapify(todo)
                g, path = heapq.heappop(todo)
            if is_goal(path[-1]):
                return path
            for child in neighbours(path[-1]):
                todo += [] if child in path else [(g + cost(path[-1], child), [*path, child])]
        return None

    start = graphs.parse("S A 1; S B 9; A G 2", "S", "G")
    trace = record(cheapest, start, cost=graphs.cost).trace(0)
    assert trace[1].priorities == [9, 3] and not trace.is_ordered


def test_a_node_that_is_changed_while_it_waits_in_a_tuple_is_copied_afresh():
    def in_place(start, neighbours, is_goal, cost):
        nodes = {start: SimpleNamespace(state=start, g=0)}
        heap = [(0, start.name, nodes[start])]
        while not is_goal((node := heapq.heappop(heap)[2]).state):
            for child in neighbours(node.state):
                g = node.g + cost(node.state, child)
                if child not in nodes:
                    nodes[child] = SimpleNamespace(state=child, g=g)
                    heapq.heappush(heap, (g, child.name, nodes[child]))
                nodes[child].g = min(g, nodes[child].g)

    trace = record(in_place, BLACKBOARD, cost=graphs.cost).trace(0)
    assert [row.g for row in trace] == [0, 1, 3, 5]


def test_a_table_by_name_is_written_out():
    def by_name(start, neighbours):
        dist = {child.name: graphs.cost(start, child) for child in neighbours(start)}
        return len(dist)

    made = record(by_name, BLACKBOARD)
    assert made.values(made.runs[0], made.last)["dist"] == "{'A': 1, 'B': 4}"


def test_a_state_that_follows_another_need_not_have_come_from_it():
    def by_name(start, neighbours, is_goal, cost):
        dist, places, done = {"S": 0}, {"S": start}, []
        while not is_goal(state := places.pop(min(places, key=dist.get))):
            done.append(state)
            for child in set(neighbours(state)) - set(done):
                g = dist[state.name] + cost(state, child)
                places[child.name], dist[child.name] = child, min(g, dist.get(child.name, g))

    start = graphs.parse("S A 1; S B 2; A B 5; B G 1", "S", "G")
    row = record(by_name, start, cost=graphs.cost).trace(0)[2]
    assert row.state.name == "B" and row.parent in (None, start) and row.g in (None, 2)
