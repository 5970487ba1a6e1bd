import random
from functools import partial

import pytest

from puzzlekit import IllegalMove, klotski, search
from tests.contract import check_contract
from tests.klotski.grid_bfs import children_of, key_of
from tests.outside import reference

METRICS = ["step", "line", "piece"]
MA, MAS_GOAL = "BBBAA/CCDDA/EFFGG/EEHHH/..I..", "...AA/...EA/...EE/...../....."


@pytest.mark.parametrize("metric", METRICS)
def test_contract(metric):
    check_contract(klotski.classic(metric), partial(klotski.parse, metric=metric))
    parse = partial(klotski.parse, goal=MAS_GOAL, metric=metric)
    check_contract(parse(MA), parse)


def test_contract_with_more_pieces_than_letters():
    rows = [[f"p{row}{col}" for col in range(10)] for row in range(10)]
    rows[0][:2] = rows[1][:2] = ["big", "big"]
    rows[5][5] = rows[5][6] = "."
    check_contract(klotski.parse(rows), klotski.parse, steps=10)


@pytest.mark.parametrize("metric", METRICS)
def test_moves_match_a_plain_grid(metric):
    chance, board = random.Random(0), klotski.parse("AAB.../AAB.C./.DD.CC/.D..E.", metric=metric)
    for _ in range(100):
        children = search.children(board)
        expected = [key_of(grid) for grid in children_of(str(board).split(), metric)]
        assert sorted(sorted(key_of(str(c).split())) for c in children) == sorted(
            map(sorted, expected)
        )
        board = chance.choice(children)


@pytest.mark.parametrize("metric", METRICS)
def test_states_per_depth(metric):
    expected = reference("klotski_facts.json")["computed"]["states_per_depth"][metric]
    assert [len(layer) for layer in search.layers(klotski.classic(metric))] == expected


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        ("b5-b4", "no piece on b5"),
        ("a5-a6", "inside the box"),
        ("b1-b2", "in the way"),
        ("b4-c5", "straight line"),
        ("a5-a5", "somewhere else"),
        ("P right", "as in b4-b5"),
    ],
)
def test_a_refusal_states_its_rule(move, rule):
    with pytest.raises(IllegalMove, match=rule):
        klotski.classic().after(move)


def test_a_move_may_name_any_cell_of_its_piece_in_any_spelling():
    board = klotski.classic().after("a5-c5")
    for move in ["a3-a4", "a4-a5", "A4 A5", "a4a5", "a4 -> a5", "ａ４－ａ５"]:
        assert str(board.after(move)) == "HAAI\nHAAI\n.BBK\nJNOK\nJ.PQ"


def test_letters_do_not_count_but_rules_do():
    assert klotski.parse("IZZH/IZZH/KBBJ/KONJ/Q..P") == klotski.classic()
    assert klotski.classic("step") != klotski.classic("line")
    assert klotski.parse(str(klotski.classic()), "..../..../..../AA../AA..") != klotski.classic()


def test_sliding_brings_like_pieces_into_every_order():
    """Lesson 03 multiplies by 4! x 4!. That holds if the graph's loops generate all 576 swaps."""
    start = klotski.classic("step")
    first, queue, swaps = {start: start}, [start], set()
    letters = sorted(start.pieces.values())
    for board in queue:
        for child in search.children(board):
            if first.setdefault(child, child) is child:
                queue.append(child)
            swap = {first[child].pieces[piece]: letter for piece, letter in child.pieces.items()}
            swaps.add(tuple(letters.index(swap[letter]) for letter in letters))
    orders = search.layers(tuple(range(10)), lambda o: [tuple(o[i] for i in s) for s in swaps])
    assert sum(map(len, orders)) == 24 * 24
