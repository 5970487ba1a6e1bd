"""Each heuristic against the true distance of every board."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from puzzlekit import tiles
from puzzlekit.tiles.patterns import UNREACHED, fill
from puzzlekit.tiles.rules import Board
from tests.tiles import plain

HEURISTICS = [tiles.misplaced, tiles.manhattan, tiles.linear_conflict, tiles.pattern_sum]


@pytest.mark.parametrize(("goal", "boards"), [("123/456/780", 181_440), ("1203/4567", 20_160)])
def test_no_guess_is_too_high_and_each_is_higher_on_average(goal, boards):
    goal = tiles.parse(goal)
    truth = plain.distances(goal.cells, goal.cols)
    everything = [Board(cells, goal.cols, goal.cells) for cells in truth]
    guesses = np.array([list(map(heuristic, everything)) for heuristic in HEURISTICS])
    assert guesses.shape == (4, boards) and (guesses <= list(truth.values())).all()
    assert (guesses[:, 1:] > 0).all()  # only the goal looks solved
    assert (guesses[0] <= guesses[1]).all() and (guesses[1] <= guesses[2:]).all()
    assert (np.diff(guesses.mean(axis=1)) > 0).all()


def test_the_plain_guesses_match_their_definitions():
    def leaving(line, wanted):
        homes = [wanted.index(tile) for tile in line if tile and tile in wanted]
        subsets = (kept for n in range(len(homes) + 1) for kept in combinations(homes, n))
        return len(homes) - max(len(kept) for kept in subsets if list(kept) == sorted(kept))

    for seed in range(300):
        board = tiles.shuffled(2 + seed % 4, 2 + seed % 5, seed)
        grid, goal = (np.reshape(cells, (-1, board.cols)) for cells in (board.cells, board.goal))
        lines = zip(grid.tolist() + grid.T.tolist(), goal.tolist() + goal.T.tolist())
        steps = plain.manhattan(board.cells, board.cols)
        assert tiles.misplaced(board) == ((grid != goal) & (grid > 0)).sum()
        assert tiles.manhattan(board) == steps
        assert tiles.linear_conflict(board) == steps + 2 * sum(leaving(*line) for line in lines)


@pytest.mark.parametrize(("rows", "cols", "group"), [(3, 3, (1, 3, 4)), (2, 4, (1, 4, 5))])
def test_a_table_holds_what_dijkstra_finds(rows, cols, group):
    goal = tuple(cell if cell in (0, *group) else -1 for cell in range(rows * cols))
    graph, wanted = nx.Graph(), {}
    for cells in plain.distances(goal, cols):
        for child in plain.neighbours(cells, cols):
            graph.add_edge(cells, child, weight=int(child[cells.index(0)] in group))
    for cells, cost in nx.single_source_dijkstra_path_length(graph, goal).items():
        index = sum(cells.index(tile) * 16**slot for slot, tile in enumerate(group))
        wanted[index] = min(cost, wanted.get(index, cost))
    table = np.full(16 ** len(group), UNREACHED, np.uint8)
    list(fill(table, rows, cols, group, blank=0))
    assert {index: cost for index, cost in enumerate(table) if cost != UNREACHED} == wanted


def test_tables_are_refused_for_a_large_board():
    with pytest.raises(ValueError, match="up to 4 by 4"):
        tiles.pattern_sum(tiles.solved(5, 5))
