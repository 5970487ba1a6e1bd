import random
import sys
from math import inf

import pytest

from puzzlekit import graphs, othello, search
from puzzlekit.watching import record
from puzzlekit.watching.game_tree import Bound
from tests.watching import learners
from tests.watching.learners import TREE, branches, leaf
from tests.watching.scenes import words


def returned(run):
    return [(step.visit.node.state, step.visit.value) for step in run.tree.moments if step.returns]


def leaves(run):
    return [state for state, _ in returned(run) if isinstance(state, int)]


@pytest.mark.parametrize("algorithm", [search.alphabeta, learners.peeking, learners.max_and_min])
def test_alpha_beta_skips_the_four_and_the_six(algorithm):
    made = record(algorithm, TREE, branches, value=leaf)
    run = made.runs[0]
    assert leaves(run) == [3, 12, 8, 2, 14, 5, 2]
    sign = 1 if algorithm is learners.max_and_min else -1
    inner = [value for state, value in returned(run) if not isinstance(state, int)]
    assert inner == [3 * sign, 2 * sign, 2 * sign, 3]
    assert run.ending.result.score == 3
    crosses = [words(made.scene(step)).count("×") - 1 for step in range(made.last + 1)]
    assert crosses == [0] * 8 + [2] * 8  # from the step at which the second branch returns
    assert "skips 2 moves" in made.caption(8)


@pytest.mark.parametrize("algorithm", [search.minimax, learners.one_liner])
def test_minimax_skips_nothing(algorithm):
    run = record(algorithm, TREE, branches, value=leaf).runs[0]
    assert leaves(run) == [number for branch in TREE for number in branch]
    assert run.ending.result.move == (3, 12, 8)


def test_a_value_shows_only_once_it_has_come_back():
    made = record(search.minimax, TREE, branches, value=leaf)
    assert ["-3" in words(made.scene(step)) for step in (4, 5)] == [False, True]


def test_the_bounds_are_read_from_the_call():
    run = record(search.alphabeta, TREE, branches, value=leaf).runs[0]
    assert run.tree.window(run.tree.root.children[1], 6) == (
        -inf,
        -3,
    )  # on entering the second branch


def test_the_visits_are_those_that_the_function_made_even_among_twins():
    chance = random.Random(5)

    def grown(depth):
        if depth == 0 or chance.random() < 0.15:
            return chance.randint(-2, 2)
        return tuple(grown(depth - 1) for _ in range(chance.randint(1, 3)))

    def logged(start, neighbours, value, depth=9, alpha=-9, beta=9):
        best = -9 if neighbours(start) else value(start)
        for child in neighbours(start):
            best = max(best, -logged(child, neighbours, value, depth - 1, -beta, -max(alpha, best)))
            if best >= beta:
                break
        log.append((start, best))
        return best

    for _ in range(25):
        log = []
        made = record(logged, (grown(3), grown(3)), branches, value=leaf)
        assert returned(made.runs[0]) == log
        assert len({step.visit.node for step in made.runs[0].tree.moments}) == len(log)
        made.scene(made.last)


def test_an_error_leaves_the_unfinished_calls_without_values():
    made = record(search.minimax, TREE, branches, value=lambda number: 1 // (number - 4))
    assert "ZeroDivisionError" in made.faults()
    assert leaves(made.runs[0]) == [3, 12, 8, 2]
    assert TREE not in dict(returned(made.runs[0]))
    assert sys.getprofile() is None
    made.scene(made.last)


@pytest.mark.parametrize(("depth", "perft"), [(3, 56), (5, 1396)])
def test_othello_whole_and_a_line_at_a_time(depth, perft):
    made = record([search.minimax, search.alphabeta], othello.new(), depth=depth)
    full, pruned = (
        [s for s in run.tree.moments if s.visit.node.depth == depth] for run in made.runs
    )
    assert len(pruned) < len(full) == perft
    assert {"d3", "c4", "f5", "e6"} <= set(words(made.scene(made.last)))
    assert ("this is one line of play." in words(made.scene(made.last))) == (depth == 5)
    for step in range(0, made.last, made.last // 20):
        made.scene(step)


def test_if_a_value_is_passed_the_third_parameter_may_have_any_name():
    def mine(position, moves, evaluate):
        return search.minimax(position, moves, evaluate, depth=1)

    # Each first move leaves four discs against one.
    assert (
        record(mine, othello.new(), value=lambda position: position.value())
        .runs[0]
        .ending.result.score
        == 3
    )


def test_an_untouched_stub_is_no_fault():
    assert not record(lambda start, neighbours, value: None, TREE, branches, value=leaf).faults()


def test_a_tree_of_utilities_is_shown_as_in_the_textbook():
    made = record(search.alphabeta, graphs.game_tree([[[3, 5], [6, 9]], [[1, 2], [0, -1]]]))
    said = words(made.scene(made.last))
    assert {"MAX", "MIN", "≥6", "≤2", "α=5", "β=2"} <= set(said)
    assert not {"-3", "-5", "9"} & set(said)
    assert "C is worth at most 2, and skips 1 move: G (α=5, β=2)." in str(made.trace(0))


@pytest.mark.parametrize("algorithm", [search.alphabeta, learners.max_and_min])
def test_every_number_or_bound_is_true_of_the_whole_tree(algorithm):
    chance, bounds = random.Random(2), set()

    def grown(depth):
        if depth == 0:
            return chance.randint(-9, 9)
        return tuple(grown(depth - 1) for _ in range(chance.randint(2, 3)))

    def worth(tree, depth):
        if isinstance(tree, int):
            return tree
        return (min if depth % 2 else max)(worth(child, depth + 1) for child in tree)

    for _ in range(12):
        run = record(algorithm, grown(4), branches, value=leaf).runs[0]
        for visit in (step.visit for step in run.tree.moments if step.returns):
            sign = -1 if algorithm is search.alphabeta and visit.node.depth % 2 else 1
            shown, true = sign * visit.value, worth(visit.node.state, visit.node.depth)
            bound = run.tree.bound(visit, sign)
            bounds.add(bound)
            holds = {Bound.EXACT: true == shown, Bound.AT_MOST: true <= shown}
            assert holds.get(bound, true >= shown)
    assert bounds == set(Bound)


def test_max_and_min_over_a_value_for_the_side_to_move_is_warned_of():
    def plain(state, neighbours, value, is_max=True):
        scores = [plain(child, neighbours, value, not is_max) for child in neighbours(state)]
        return (max if is_max else min)(scores) if scores else value(state)

    tree = graphs.game_tree([[[3, 5], [6, 9]], [[1, 2], [0, -1]]])
    wrong, right = record(plain, tree), record(plain, tree, value=lambda node: node.utility)
    assert "wrong sign" in wrong.faults()
    assert right.caption(right.last) == "It returned the score 5, after expanding 15 states."
