import math
import pickle
import random
from itertools import pairwise, product

import pytest

from puzzlekit import IllegalMove, search, spider
from puzzlekit.limits import memory


def random_graph(seed, size=9):
    """One-way roads with prices, and the cheapest and shortest distances by Floyd and Warshall."""
    chance = random.Random(seed)
    roads = {
        a: {b: chance.randrange(9) for b in chance.sample(range(size), 2)} for a in range(size)
    }
    tables = []
    for price in (lambda a, b: roads[a][b], lambda a, b: 1):
        far = {(a, b): price(a, b) for a in roads for b in roads[a]} | {(a, a): 0 for a in roads}
        for via, a, b in product(roads, repeat=3):
            through = far.get((a, via), math.inf) + far.get((via, b), math.inf)
            far[a, b] = min(far.get((a, b), math.inf), through)
        tables.append(far)
    return roads, *tables


@pytest.mark.parametrize("seed", range(25))
def test_against_all_pairs_distances(seed):
    roads, cheapest, shortest = random_graph(seed)
    for goal in roads:
        puzzle = 0, roads.get, goal.__eq__
        bfs, dfs = search.run(search.bfs, *puzzle), search.run(search.dfs, *puzzle)
        priced = search.run(search.uniform_cost, *puzzle, cost=lambda a, b: roads[a][b])
        if shortest[0, goal] == math.inf:
            assert {bfs.outcome, dfs.outcome, priced.outcome} == {"impossible"}
        else:
            assert len(bfs.path) - 1 == shortest[0, goal] and bfs.moves is None
            assert len(set(dfs.path)) == len(dfs.path)
            assert sum(roads[a][b] for a, b in pairwise(priced.path)) == cheapest[0, goal]
    depths = {s: depth for depth, layer in enumerate(search.layers(0, roads.get)) for s in layer}
    assert depths == {s: shortest[0, s] for s in roads if shortest[0, s] < math.inf}


def count_up(number):
    return [number + 1]


def test_run_counts_the_work():
    result = search.run(search.bfs, 0, lambda n: [n + 1, n], lambda n: n == 5)
    assert (result.expanded, result.generated, result.path) == (5, 10, [0, 1, 2, 3, 4, 5])


def test_impossible_only_when_proved():
    def quits(start, neighbours, is_goal):
        neighbours(start)

    def overlooks(start, neighbours, is_goal):
        return search.bfs(start, neighbours, lambda state: False)

    ring = 0, lambda n: [(n + 1) % 4]
    assert search.run(quits, *ring, lambda n: False).outcome == "gave up"
    assert search.run(overlooks, *ring, lambda n: n == 2).outcome == "gave up"
    assert search.run(overlooks, *ring, lambda n: False).outcome == "impossible"


@pytest.mark.parametrize(
    ("path", "error"),
    [([0, 1, 3], "Step 2"), ([1, 2, 3], "begin with the start"), ([0, 1], "not a goal")],
)
def test_a_wrong_path_is_an_error(path, error):
    with pytest.raises(IllegalMove, match=error):
        search.run(lambda *_: path, 0, count_up, lambda n: n == 3)


def test_limits_and_cancelling():
    endless = search.bfs, 0, count_up, lambda n: False
    assert search.run(*endless, max_states=50).expanded == 50
    assert "0.05 seconds" in search.run(*endless, seconds=0.05).reason
    cancelled = search.Budget()
    cancelled.cancel()
    assert "cancelled" in search.run(*endless, budget=cancelled).reason
    with pytest.raises(ValueError, match="seconds must be"):
        search.run(*endless, seconds=-1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: search.bfs(spider.deal(4, 1)),
        lambda: search.dfs(0, lambda n: [n + 1], lambda n: False),
        lambda: list(search.layers(0, neighbours=lambda n: [n + 1])),
    ],
)
def test_even_a_bare_search_stops_when_memory_is_short_and_keeps_no_frontier(call, monkeypatch):
    monkeypatch.setattr(memory, "room", lambda: 1)
    with pytest.raises(search.OutOfBudget, match="memory") as stop:
        call()
    assert not any("frontier" in entry.frame.f_locals for entry in stop.traceback)


def test_the_searches_can_be_sent_to_a_process_pool():
    assert pickle.loads(pickle.dumps(search.astar)) is search.astar


def test_run_stops_a_function_that_never_asks_for_neighbours():
    def forgets_to_pop(start, neighbours, is_goal):
        while True:
            is_goal(start)

    result = search.run(forgets_to_pop, 0, lambda n: [n + 1], lambda n: False, seconds=0.01)
    assert result.outcome == "gave up" and "line" in result.reason


def test_plain_messages_for_unusable_states():
    with pytest.raises(TypeError, match="cannot be hashed"):
        search.run(search.bfs, [0], count_up, bool)
    with pytest.raises(TypeError, match="cannot be hashed"):
        search.run(search.bfs, 0, lambda n: [[n]], bool)
    with pytest.raises(TypeError, match="pass is_goal="):
        search.bfs((1, 2))


@pytest.mark.parametrize("algorithm", [search.bfs, search.dfs, search.uniform_cost])
@pytest.mark.parametrize("path", [[1, None, 2, 3], [None, 1, 2], [1, 2, None]])
def test_none_may_be_a_state(algorithm, path):
    def onward(state):
        return path[path.index(state) + 1 :][:1]

    assert algorithm(path[0], onward, lambda state: state == path[-1]) == path
