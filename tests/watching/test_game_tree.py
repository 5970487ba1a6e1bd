import random
import sys
from functools import partial
from math import inf

import pytest

from puzzlekit import graphs, othello, search
from puzzlekit.draw import Text
from puzzlekit.watching import record
from puzzlekit.watching.game_tree import Bound
from tests.graphs.test_trees import by_strategies, random_tree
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


def test_the_node_may_be_any_parameter_even_where_states_and_depths_are_both_numbers():
    def nim(start, neighbours, value):
        def minimax(depth, pile):
            options = neighbours(pile)
            best = max((-minimax(depth - 1, child) for child in options), default=None)
            log.append((pile, value(pile) if best is None else best))
            return log[-1][1]

        return minimax(4, start)

    log = []
    made = record(
        nim, 4, lambda pile: [n for n in (pile - 1, pile - 2) if n >= 0], value=lambda _: -1
    )
    assert returned(made.runs[0]) == log


def test_a_move_is_never_drawn_as_a_score():
    def move_first(state, neighbours, value, is_max=True):
        if not neighbours(state):
            return 77, value(state)
        scores = [
            move_first(child, neighbours, value, not is_max)[1] for child in neighbours(state)
        ]
        best = max(scores) if is_max else min(scores)
        return 70 + scores.index(best), best

    def only_the_move(state, neighbours, value):
        scores = [move_first(child, neighbours, value, False)[1] for child in neighbours(state)]
        return scores.index(max(scores))

    run = record(move_first, TREE, branches, value=leaf).runs[0]
    assert [value for state, value in returned(run) if not isinstance(state, int)] == [3, 2, 2, 3]
    assert (run.ending.result.score, run.ending.result.move) == (3, 70)
    run = record(only_the_move, TREE, branches, value=leaf).runs[0]
    assert returned(run)[-1] == (TREE, None) and run.ending.result.score is None


def test_searches_that_want_different_signs_are_refused_or_warned_of():
    def plain(state, neighbours, value, is_max=True):
        scores = [plain(child, neighbours, value, not is_max) for child in neighbours(state)]
        return (max if is_max else min)(scores) if scores else value(state)

    def utility(node):
        return node.utility

    tree = graphs.game_tree([[[3, 5], [6, 9]], [[1, 2], [0, -1]]])
    with pytest.raises(ValueError, match="different signs"):
        record([search.minimax, plain], tree, value=utility)
    assert "wrong sign" in record(search.minimax, tree, value=utility).faults()
    made = record([search.minimax, partial(plain, value=utility)], tree)
    assert [run.ending.result.score for run in made.runs] == [5, 5] and not made.faults()


def test_a_root_that_a_wrapper_calls_has_alpha_and_beta_and_every_node_its_name():
    def wrapper(start, neighbours, value):
        return search.alphabeta(start, neighbours, value)

    made = record(wrapper, graphs.game_tree({"left": [3, 12], "right": [2, 4]}))
    assert made.caption(0) == "A has 2 moves to try (α=-∞, β=∞)."
    said = words(made.scene(made.last))
    assert {"A", "left", "right", "right2"} <= set(said) and said.count("α=3") == 2
    assert "skips 1 move: right2" in str(made.trace(0))


def test_a_search_from_the_right_leaves_the_tree_as_it_was_typed():
    tree = graphs.game_tree([[3, 12], [2, 4]])
    made = record(search.minimax, tree, lambda node: search.children(node)[::-1])
    places = {s.text: s.x for s in made.scene(made.last).shapes if isinstance(s, Text)}
    assert places["B1"] < places["B2"] < places["C1"] < places["C2"]


@pytest.mark.parametrize("first", ["MAX", "MIN"])
def test_every_number_of_an_expectimax_tree_is_its_worth_to_max(first):
    rng = random.Random(3)
    for _ in range(15):
        nested = [random_tree(rng, 3), random_tree(rng, 2)]
        made = record(search.expectimax, graphs.game_tree(nested, first))
        tree, picture = made.runs[0].tree, made._pictures[made.runs[0]]
        assert not made.faults()
        for visit in tree.returned:
            part, state = nested, visit.node.state
            for place in state.route:
                part = getattr(part, "trees", part)[place]
            assert picture.sign(visit.node) * visit.value == by_strategies(part, state.is_max)
            assert not (state.is_chance and tree.chosen_child(visit.node, made.last))
        made.scene(made.last)


def test_an_average_that_equals_one_child_does_not_come_from_it():
    def expect(state, neighbours, value, is_max=True):
        scores = [expect(child, neighbours, value, not is_max) for child in neighbours(state)]
        return (max(scores) if is_max else sum(scores) / len(scores)) if scores else value(state)

    made = record(expect, ((1, 2, 3), (0, 1, 2)), branches, value=leaf)
    tree = made.runs[0].tree
    assert [tree.chosen_child(child, made.last) for child in tree.root.children] == [None, None]
    assert "MIN" not in words(made.scene(made.last))


def best_pair(node, neighbours, value, depth=9):
    """The score, and the place of the best child."""
    options = neighbours(node) if depth else []
    scores = [best_pair(child, neighbours, value, depth - 1)[0] for child in options]
    if not scores:
        return value(node), None
    best = max(scores) if node.is_max else min(scores)
    return best, scores.index(best)


def gives_a_cell(node, neighbours, value):
    scores = [best_pair(child, neighbours, value)[0] for child in neighbours(node)]
    return divmod(scores.index(max(scores)), 2)


def gives_the_helpers_move(node, neighbours, value):
    return best_pair(node, neighbours, value)[1]


def deepens(node, neighbours, value):
    return [best_pair(node, neighbours, value, depth)[0] for depth in (1, 2)][-1]


def has_a_score_for_each_side(node, neighbours, value):
    scores = [has_a_score_for_each_side(child, neighbours, value)[1] for child in neighbours(node)]
    if not scores:
        return None, (value(node), -value(node))
    best = max(scores, key=lambda pair: pair[not node.is_max])
    return scores.index(best), best


def gives_a_dict(node, neighbours, value):
    scores = [gives_a_dict(child, neighbours, value)["score"] for child in neighbours(node)]
    return {"move": None, "score": (max if node.is_max else min)(scores or [value(node)])}


@pytest.mark.parametrize(
    ("algorithm", "score"),
    [
        (gives_a_cell, None),
        (has_a_score_for_each_side, None),
        (gives_the_helpers_move, 7),
        (deepens, 7),
        (gives_a_dict, 7),
    ],
)
def test_the_root_has_its_true_score_or_none(algorithm, score):
    made = record(algorithm, graphs.game_tree([[0, 5], [7, 8]]), value=lambda n: n.utility or 0)
    run = made.runs[0]
    assert run.tree.returned[-1].value == score and run.ending.result.score in (score, None)
    assert "1" not in words(made.scene(made.last))


def test_an_endless_average_is_short_in_its_node_and_longer_in_the_caption():
    made = record(search.expectimax, graphs.game_tree([graphs.chance((1 / 3, 2), (2 / 3, 9)), 4]))
    assert words(made.scene(made.last)).count("6.67") == 2
    assert "B is worth 6.66667" in str(made.trace(0))
