import random
from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest

from puzzlekit import IllegalMove, tiles
from puzzlekit.tiles.rules import Board
from tests.contract import check_contract
from tests.tiles.plain import distances, neighbours

SIZES = list(product(range(2, 11), repeat=2))


@pytest.mark.parametrize("size", [(2, 2), (3, 3), (2, 7), (5, 3), (4, 4), (10, 10)])
def test_the_contract(size):
    check_contract(tiles.shuffled(*size, seed=1), tiles.parse, steps=25)


def test_the_contract_with_another_goal():
    def parse(text):
        return tiles.parse(text, goal="123/804/765")

    check_contract(parse("283/164/705"), parse, steps=25)
    assert parse("123/804/765").is_goal() and not parse("123/456/780").is_goal()
    assert parse("123/456/780") != tiles.solved(3, 3)


def test_moves_agree_with_plain_tuples_at_every_size():
    for rows, cols in SIZES:
        for seed in range(4):
            board = tiles.shuffled(rows, cols, seed)
            found = [board.after(tile).cells for tile in board.moves()]
            assert found == neighbours(board.cells, cols)


@pytest.mark.parametrize("move", [4, "4", " ４\n", np.int8(4)])
def test_a_move_as_people_give_it(move):
    assert tiles.parse("123/045/786").after(move).cells == (1, 2, 3, 4, 0, 5, 7, 8, 6)


@pytest.mark.parametrize(
    ("move", "rule"),
    [(3, "not next to the gap"), (0, "1 to 8"), (9, "1 to 8"), (-1, "1 to 8"), (True, "number of")],
)
def test_a_refusal_states_the_rule(move, rule):
    with pytest.raises(IllegalMove, match=rule):
        tiles.parse("123/045/786").after(move)


@pytest.mark.parametrize(
    "goal", ["12/30", "123/450", "12/34/50", "513/402", "1234/5670", "10/23/45/67"]
)
def test_solvable_means_reachable(goal):
    goal = tiles.parse(goal)
    reachable = distances(goal.cells, goal.cols)
    for cells in permutations(goal.cells):
        assert tiles.is_solvable(Board(cells, goal.cols, goal.cells)) == (cells in reachable)


def test_a_walk_stays_solvable_and_one_swap_spoils_it_at_every_size():
    chance = random.Random(0)
    for rows, cols in SIZES:
        cells = goal = tiles.solved(rows, cols).cells
        for _ in range(10):
            for _ in range(41):
                cells = chance.choice(neighbours(cells, cols))
            one, other = chance.sample(goal[:-1], 2)
            swapped = tuple({one: other, other: one}.get(tile, tile) for tile in cells)
            assert tiles.is_solvable(Board(cells, cols, goal))
            assert not tiles.is_solvable(Board(swapped, cols, goal))


def test_shuffles_are_solvable_and_never_solved():
    for (rows, cols), moves in product(SIZES, (None, 1, 12, 24)):
        board = tiles.shuffled(rows, cols, seed=rows + cols, moves=moves)
        assert (board.rows, board.cols) == (rows, cols)
        assert tiles.is_solvable(board) and not board.is_goal()


@pytest.mark.parametrize("size", [(2, 2), (2, 3)])
def test_a_shuffle_by_moves_makes_just_that_many(size):
    truth = distances(tiles.solved(*size).cells, size[1])
    for moves, seed in product(range(1, 38), range(8)):
        distance = truth[tiles.shuffled(*size, seed, moves).cells]
        assert 0 < distance <= moves and distance % 2 == moves % 2
        assert distance == moves or moves > 6  # the shortest circle takes 12


def test_a_full_shuffle_gives_every_board_the_same_chance():
    drawn = Counter(tiles.shuffled(2, 3, seed).cells for seed in range(359 * 30))
    chi_squared = sum((count - 30) ** 2 / 30 for count in drawn.values())
    assert len(drawn) == 359 and abs(chi_squared - 358) < 4 * (2 * 358) ** 0.5


def test_a_seed_gives_the_same_board_in_every_release():
    assert tiles.shuffled(4, 4, seed=7) == tiles.parse("9 12 6 0/7 15 2 3/13 1 11 5/8 14 10 4")
    assert tiles.shuffled(3, 3, seed=1, moves=18) == tiles.parse("835/421/760")
    assert tiles.shuffled(6, 6) != tiles.shuffled(6, 6)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((1, 3), "rows must be"),
        ((3, 11), "cols must be"),
        ((3.5, 3), "whole number"),
        ((3, 3, 1, 0), "moves must be"),
        ((3, 3, 1, 10**9), "moves must be"),
    ],
)
def test_limits_are_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        tiles.shuffled(*arguments)


@pytest.mark.parametrize(
    "name", ["is_solvable", "solve", "misplaced", "manhattan", "linear_conflict", "pattern_sum"]
)
def test_a_plain_tuple_is_told_to_use_parse(name):
    with pytest.raises(TypeError, match="tiles.parse"):
        getattr(tiles, name)((1, 2, 3, 0))
