import random
from fractions import Fraction
from itertools import product

import pytest

from puzzlekit import ParseError, graphs, search
from puzzlekit.graphs import chance, game_tree
from puzzlekit.graphs.rules import ChanceBranch
from puzzlekit.table.pictures import scene_of, view_of
from tests.watching.scenes import words

COIN = [chance((0.5, [2, 4]), (0.5, 7)), 3]


def random_tree(rng, height, luck=0.35):
    if height == 0 or rng.random() < 0.1:
        return rng.randint(-9, 9)
    if rng.random() < luck:
        odds = rng.choice([(0.5, 0.5), (0.25, 0.75), (0.125, 0.375, 0.5)])
        return chance(*((p, random_tree(rng, height - 1, luck)) for p in odds))
    return [random_tree(rng, height - 1, luck) for _ in range(rng.randint(1, 2))]


def by_strategies(tree, max_begins):
    """MAX's worth in the normal form: every plan of MAX against every plan of MIN."""
    decisions = {True: {}, False: {}}

    def collect(part, route, is_max):
        if isinstance(part, ChanceBranch):
            for index, branch in enumerate(part.trees):
                collect(branch, (*route, index), is_max)
        elif isinstance(part, list):
            decisions[is_max][route] = range(len(part))
            for index, branch in enumerate(part):
                collect(branch, (*route, index), not is_max)

    def payoff(part, route, plan):
        if isinstance(part, ChanceBranch):
            pairs = enumerate(zip(part.probabilities, part.trees))
            return sum(p * payoff(branch, (*route, index), plan) for index, (p, branch) in pairs)
        if isinstance(part, list):
            return payoff(part[plan[route]], (*route, plan[route]), plan)
        return part

    def plans(is_max):
        return [dict(zip(decisions[is_max], p)) for p in product(*decisions[is_max].values())]

    collect(tree, (), max_begins)
    return max(min(payoff(tree, (), a | b) for b in plans(False)) for a in plans(True))


@pytest.mark.parametrize("first", ["MAX", "MIN"])
def test_expectimax_agrees_with_trying_every_pair_of_plans(first):
    rng, sign = random.Random(first), 1 if first == "MAX" else -1
    for _ in range(120):
        nested = [random_tree(rng, 3), random_tree(rng, 2)]
        score, child = search.expectimax(game_tree(nested, first))
        assert sign * score == by_strategies(nested, first == "MAX")
        assert sign * score == by_strategies(nested[child.route[0]], first != "MAX")


@pytest.mark.parametrize("algorithm", [search.minimax, search.alphabeta])
def test_min_may_have_the_root(algorithm):
    rng = random.Random(1)
    for _ in range(60):
        nested = random_tree(rng, 4, luck=0)
        assert -algorithm(game_tree(nested, first="min"))[0] == by_strategies(nested, False)


def test_luck_takes_no_turn_and_no_depth():
    assert search.expectimax(game_tree(COIN), depth=2)[0] == 4.5
    assert search.expectimax(game_tree(chance((Fraction(1, 4), [1, 9]), (0.75, 1)))) == (3, None)


@pytest.mark.parametrize("algorithm", [search.minimax, search.alphabeta, search.mcts])
def test_a_search_that_knows_no_luck_refuses_a_chance_node(algorithm):
    with pytest.raises(ValueError, match="expectimax"):
        algorithm(game_tree(COIN))


def test_dicts_name_branches_and_other_names_keep_clear_of_them():
    tree = game_tree({"A": {"L": 1, "R": [2, 3]}, "C": {"L": 1, "R": [[4]]}})
    assert (tree.name, tree.moves()) == ("B", ["A", "C"])
    assert tree.after("A").after("R").moves() == ["R1", "R2"]
    assert tree.after("C").after("R").moves() == ["D"]
    assert tree.after("A").after("L") != tree.after("C").after("L")


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: chance((0.33, 1), (0.33, 2), (0.33, 3)), "add up to 0.99"),
        (lambda: chance(), "add up to 0"),
        (lambda: chance(0.5, 3), "pair"),
        (lambda: chance((50, 1), (50, 2)), "from 0 to 1"),
        (lambda: game_tree([chance((1, "x"))]), r"tree\[0\]\[0\]"),
        (lambda: game_tree({}), "Expected a number"),
        (lambda: game_tree({1: 2, "1": 3}), "one name"),
        (lambda: game_tree([1], first="black"), '"MAX" or "MIN"'),
    ],
)
def test_a_bad_tree_is_refused(make, complaint):
    with pytest.raises((ParseError, ValueError), match=complaint):
        make()


@pytest.mark.parametrize("algorithm", [search.uniform_cost, search.greedy, search.astar])
def test_ties_go_to_the_first_to_join_unless_a_rule_is_given(algorithm):
    edges = {"S": "CBA", "A": "G", "B": "G", "C": "G", "G": ""}
    options = {} if algorithm is search.uniform_cost else {"heuristic": lambda node: 0}
    assert algorithm("S", edges.get, "G".__eq__, **options)[1] == "C"
    assert algorithm("S", edges.get, "G".__eq__, tie_break=str, **options)[1] == "A"


def test_a_rule_for_ties_replaces_the_lower_h_of_astar():
    start = graphs.parse("S A 1; S B 2; A G 2; B G 1", "S", "G", {"S": 3, "A": 2, "B": 1, "G": 0})
    assert search.astar(start, heuristic=graphs.h)[1].name == "B"
    assert search.astar(start, heuristic=graphs.h, tie_break=str)[1].name == "A"


def test_a_tree_is_drawn_and_read_out_with_its_values_and_probabilities():
    tree = game_tree(COIN, first="MIN")
    assert {"MIN", "MAX", "0.5", "7", "C2"} <= set(words(scene_of(tree)))
    assert view_of(tree).read_out(tree) == (
        "A game tree. A (MIN) leads to B, A2 = 3; B (chance) leads to C with probability 0.5, "
        "B2 = 7 with probability 0.5; C (MAX) leads to C1 = 2, C2 = 4."
    )
