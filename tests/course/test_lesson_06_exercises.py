from functools import cache
from heapq import heappop, heappush
from itertools import count

import pytest

from puzzlekit import graphs, search, tiles
from puzzlekit.tiles.rules import Board
from tests.course.answers import Proof, assert_fails, by_hand, solution_with
from tests.course.referees import (
    finds_a_shortest_path,
    moves_to_goal,
    random_graphs,
    tile_distances,
)


def manhattan_by_tile(board):
    cols = board.cols
    places = enumerate(map(board.cells.index, range(1, len(board.cells))))
    return sum(abs(home // cols - at // cols) + abs(home % cols - at % cols) for home, at in places)


def manhattan_by_rows(board):
    total = 0
    for row in range(board.rows):
        for col in range(board.cols):
            if tile := board.cells[row * board.cols + col]:
                home = divmod(board.goal.index(tile), board.cols)
                total += abs(home[0] - row) + abs(home[1] - col)
    return total


def boards_with_steps(random):
    """Each tile is walked home, a step at a time."""
    for _ in range(400):
        rows, cols = random.randint(2, 5), random.randint(2, 5)
        board, steps = tiles.shuffled(rows, cols, random.randrange(999), random.choice([2, 99])), 0
        for index, tile in enumerate(board.cells):
            while tile and index != tile - 1:
                stride = 1 if index % cols != (tile - 1) % cols else cols
                behind = index % cols < (tile - 1) % cols if stride == 1 else index < tile - 1
                index, steps = index + (stride if behind else -stride), steps + 1
        yield board, steps


def astar_with_a_closed_set(start, neighbours, is_goal, heuristic):
    ticket = count(0, -1)
    frontier, closed = [(0, next(ticket), (start,))], set()
    while frontier:
        path = heappop(frontier)[-1]
        if is_goal(path[-1]):
            return path
        if path[-1] not in closed:
            closed.add(path[-1])
            for child in neighbours(path[-1]):
                heappush(frontier, (len(path) + heuristic(child), next(ticket), (*path, child)))
    return None


def astar_with_no_heap(start, neighbours, is_goal, heuristic):
    buckets, depths, parents = {heuristic(start): [start]}, {start: 0}, {}
    while totals := [total for total in buckets if buckets[total]]:
        state = buckets[min(totals)].pop()
        if is_goal(state):
            path = [state]
            while path[0] != start:
                path.insert(0, parents[path[0]])
            return path
        depth = depths[state] + 1
        for child in neighbours(state):
            if depth < depths.get(child, float("inf")):
                depths[child], parents[child] = depth, state
                buckets.setdefault(depth + heuristic(child), []).append(child)
    return None


def guided_problems(random):
    """The distance to a set of nodes that holds the goals is a consistent heuristic."""
    for edges, goals in random_graphs(random, 1000, 20):
        decoys = set(random.sample(sorted(edges), random.randint(0, len(edges) // 4)))
        h = dict.fromkeys(edges, 0) | moves_to_goal(edges, goals | decoys)
        yield edges, goals, h.get


class Unordered(tuple):
    """Like a board, it cannot break a tie in a heap."""

    __lt__ = __gt__ = None


def finds_it_with_unordered_states(function, *problem):
    def unordered(start, neighbours, *others):
        return function(Unordered(start), lambda s: list(map(Unordered, neighbours(s))), *others)

    return finds_a_shortest_path(unordered, *problem)


conflict = cache(tiles.linear_conflict)


summed_steps = cache(tiles.manhattan)


def by_the_last_move(board):
    if 6 in board.cells[6:] or 8 in board.cells[2::3] or board.is_goal():
        return conflict(board)
    return max(conflict(board), summed_steps(board) + 2)


def with_a_table(board):
    return near_the_goal().get(board.cells, max(conflict(board), 9))


@cache
def near_the_goal():
    layers = zip(range(9), search.layers(tiles.solved(3, 3)))
    return {board.cells: moves for moves, layer in layers for board in layer}


@cache
def eight_puzzle():
    goal = tiles.solved(3, 3).cells
    return [(Board(cells, 3, goal), moves) for cells, moves in tile_distances(3, 3).items()]


def beats_nothing(function):
    return sum(function(board) - conflict(board) for board, _ in eight_puzzle()) <= 0


def order_of(algorithm):
    roads = "S-A 1, S-B 2, S-C 4, A-D 5, B-D 2, C-E 3, D-G 4, E-G 3"
    start = graphs.parse(roads, "S", "G", dict(zip("SABCDEG", [5, 5, 6, 3, 4, 2, 0])))
    order = []

    def is_goal(node):
        order.append(node.name)
        return node.is_goal()

    algorithm(start, search.children, is_goal, graphs.h)
    return order


PROOFS = [
    by_hand("greedy_order", lambda: order_of(search.greedy)),
    by_hand("astar_order", lambda: order_of(lambda *problem: search.astar(*problem, graphs.cost))),
    Proof(
        "manhattan",
        [manhattan_by_tile, manhattan_by_rows],
        boards_with_steps,
        lambda function, board, steps: function(board) == steps,
    ),
    Proof(
        "astar",
        [astar_with_a_closed_set, astar_with_no_heap],
        guided_problems,
        finds_it_with_unordered_states,
    ),
    Proof(
        "my_heuristic",
        [by_the_last_move, with_a_table],
        lambda random: eight_puzzle(),
        lambda function, board, moves: function(board) <= moves,
        breaks_rule=beats_nothing,
        remember=True,
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "seen", "named"),
    [
        (
            [("tile != 0", "True"), ("tile - 1", "(tile - 1) % len(board.cells)")],
            "is 1 move from",
            "the blank",
        ),
        ([("return total", "return 2 * total")], "overestimates", ""),
        ([("board.cols", "3")], "not the Manhattan distance", "3 wide"),
        (
            [("abs(row - home_row) + abs(col - home_col)", "index != tile - 1")],
            "",
            "misplaced tile once",
        ),
    ],
)
def test_manhattan(changes, seen, named):
    assert_fails(solution_with("manhattan", *changes), "manhattan", seen, named)


@pytest.mark.slow
def test_the_nearest_overestimated_board_is_drawn():
    near, far = tiles.parse("023/156/478"), tiles.parse("867/254/301")
    verdict = assert_fails(
        lambda board: 99 * (board in (near, far)), "my_heuristic", "4 moves from"
    )
    assert verdict.board == near


@pytest.mark.slow
def test_linear_conflict_is_told_that_it_is_the_same():
    verdict = assert_fails(lambda board: conflict(board), "my_heuristic", "just the same")
    assert "Came back" not in verdict.message


@pytest.mark.parametrize(
    ("change", "seen", "named"),
    [
        (("len(path) + heuristic(child)", "heuristic(child)"), "the shortest takes", "h alone"),
        ((" or len(path) < depths[child]", ""), "the shortest takes", "keeps the first path"),
        (("next(ticket)", "0"), "compared two boards", ""),
    ],
)
def test_astar(change, seen, named):
    assert_fails(solution_with("astar", change), "astar", seen, named).watch().close()


@pytest.mark.slow
def test_a_search_that_ignores_the_heuristic_is_right_but_does_not_pass():
    assert_fails(solution_with("astar", (" + heuristic(child)", "")), "astar", " right")


def test_lowering_a_priority_inside_the_heap_fails():
    def astar(start, neighbours, is_goal, heuristic):
        ticket = count()
        entries = {start: [heuristic(start), next(ticket), [start]]}
        frontier = list(entries.values())
        while frontier:
            path = heappop(frontier)[2]
            if is_goal(path[-1]):
                return path
            for child in neighbours(path[-1]):
                entry = [len(path) + heuristic(child), next(ticket), [*path, child]]
                if child not in entries:
                    entries[child] = entry
                    heappush(frontier, entry)
                elif entry[0] < entries[child][0]:
                    entries[child][0], entries[child][2] = entry[0], entry[2]
        return None

    assert_fails(astar, "astar", "the shortest takes")
