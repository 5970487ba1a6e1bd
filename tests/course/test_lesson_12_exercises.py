from functools import cache
from math import inf

import pytest

from puzzlekit import graphs, search
from tests.course.answers import Proof, assert_fails, assert_passes, by_hand, solution_with


def negamax_by_a_dict(start, neighbours, value, depth):
    if not neighbours(start) or depth == 0:
        return [value(start), None]
    scores = {
        c: -negamax_by_a_dict(c, neighbours, value, depth - 1)[0]
        for c in reversed(neighbours(start))
    }
    return [max(scores.values()), max(scores, key=scores.get)]


def negamax_with_a_helper(start, neighbours, value, depth):
    def score(state, left):
        children = neighbours(state) if left >= 1 else []
        return -min(score(child, left - 1) for child in children) if children else value(state)

    if depth < 1 or len(neighbours(start)) == 0:
        return value(start), None
    child = min(neighbours(start), key=lambda child: score(child, depth - 1))
    return -score(child, depth - 1), child


def cut_off_within_bounds(start, neighbours, value, depth, alpha=-inf, beta=inf):
    if not neighbours(start) or depth == 0:
        return value(start), None
    choice = None
    for child in reversed(neighbours(start)):
        score = -cut_off_within_bounds(child, neighbours, value, depth - 1, -beta, -alpha)[0]
        if score >= beta:
            return beta, child
        if score > alpha:
            alpha, choice = score, child
    return alpha, choice


def cut_off_in_a_good_order(start, neighbours, value, depth, alpha=-inf, beta=inf):
    waiting = sorted(neighbours(start), key=lambda child: len(neighbours(child)))
    if depth <= 0 or waiting == []:
        return value(start), None
    best = -inf, None
    while waiting and best[0] < beta:
        child = waiting.pop(0)
        reply, _ = cut_off_in_a_good_order(
            child, neighbours, value, depth - 1, -beta, -max(alpha, best[0])
        )
        if -reply > best[0]:
            best = -reply, child
    return best


def table_of_kinds(start, neighbours, value, alpha, beta, table):
    kind, score = table.get(start, ("", 0))
    if kind == "exact" or (kind == "low" and score >= beta) or (kind == "high" and score <= alpha):
        return score
    if not (options := neighbours(start)):
        return value(start)
    given, best = alpha, -inf
    for child in options:
        best = max(best, -table_of_kinds(child, neighbours, value, -beta, -alpha, table))
        if (alpha := max(alpha, best)) >= beta:
            break
    table[start] = "high" if best <= given else "low" if best >= beta else "exact", best
    return best


def table_by_window(start, neighbours, value, alpha, beta, table):
    key = start, alpha, beta
    if key not in table:
        children = neighbours(start)
        for child in children:
            if alpha < beta:
                alpha = max(alpha, -table_by_window(child, neighbours, value, -beta, -alpha, table))
        table[key] = alpha if children else value(start)
    return table[key]


def games(random, count=500, widest=12):
    """Positions are (ply, number). The narrower the game, the more ways lead to each."""
    for _ in range(count):
        plies, width, most = (
            random.randint(0, 7 if widest < 9 else 4),
            random.randint(2, widest),
            random.choice([2, 6, 50]),
        )
        positions = [(ply, n) for ply in range(plies + 1) for n in range(width)]
        moves = {
            (ply, n): [
                (ply + 1, m)
                for m in random.sample(
                    range(width), min(width, random.choice([0, 1, 2, 2, 2, 3, 3]))
                )
            ]
            for ply, n in positions
            if ply < plies
        }
        values = {position: random.randint(-most, most) for position in positions}
        yield (
            (lambda position, moves=moves: list(moves.get(position, []))),
            values.get,
            random.randint(0, 5),
        )


@cache
def for_max(state, neighbours, value, depth, is_max=True):
    """Plain minimax, from the first player's side."""
    children = neighbours(state) if depth else []
    scores = [for_max(child, neighbours, value, depth - 1, not is_max) for child in children]
    return (max if is_max else min)(scores, default=value(state) if is_max else -value(state))


@cache
def values_for_max(state, neighbours, value, depth, is_max):
    """Plain minimax, where `value` is always for MAX."""
    children = neighbours(state) if depth else []
    scores = [values_for_max(c, neighbours, value, depth - 1, not is_max) for c in children]
    return (max if is_max else min)(scores, default=value(state))


def chooses_well(function, neighbours, value, depth, *bounds):
    score, child = function((0, 0), neighbours, value, depth, *bounds)
    if score != for_max((0, 0), neighbours, value, depth):
        return False
    if not depth or not neighbours((0, 0)):
        return child is None
    return (
        child in neighbours((0, 0)) and for_max(child, neighbours, value, depth - 1, False) == score
    )


def scores_well(function, neighbours, value, depth):
    return function((0, 0), neighbours, value, -inf, inf, {}) == for_max(
        (0, 0), neighbours, value, 99
    )


def prunes_nothing(function):
    """The middle move is best, so from either end a search meets it before the last move."""
    ends = set()

    def value(state):
        ends.add(state)
        return sum("acb".index(move) / (-3) ** ply for ply, move in enumerate(state))

    function("", lambda s: [s + move for move in "abc"] if len(s) < 4 else [], value, 4, -inf, inf)
    return sum(len(end) == 4 for end in ends) == 3**4


def decision_by_signs(state, neighbours, value, is_max):
    def score(state, sign):
        return max((-score(c, -sign) for c in neighbours(state)), default=sign * value(state))

    return min(reversed(neighbours(state)), key=lambda child: score(child, -1 if is_max else 1))


def decision_by_playing_on(state, neighbours, value, is_max):
    ends = {}
    for child in neighbours(state):
        end, turn = child, not is_max
        while neighbours(end):
            end, turn = decision_by_playing_on(end, neighbours, value, turn), not turn
        ends[child] = value(end)
    return max(ends, key=ends.get) if is_max else min(ends, key=ends.get)


def search_within_bounds(state, neighbours, value, is_max, alpha=-inf, beta=inf):
    choice = None
    if not neighbours(state):
        return [value(state), None]
    for child in reversed(neighbours(state)):
        if alpha < beta:
            score = search_within_bounds(child, neighbours, value, not is_max, alpha, beta)[0]
            if is_max and score > alpha:
                alpha, choice = score, child
            elif not is_max and score < beta:
                beta, choice = score, child
    return [alpha if is_max else beta, choice]


def search_by_signs(state, neighbours, value, is_max, alpha=-inf, beta=inf):
    if not is_max:
        score, child = search_by_signs(state, neighbours, lambda s: -value(s), True, -beta, -alpha)
        return -score, child
    best = -inf if neighbours(state) else value(state), None
    for child in neighbours(state):
        score, _ = search_by_signs(child, neighbours, value, False, max(alpha, best[0]), beta)
        if score > best[0]:
            best = score, child
        if score >= beta:
            break
    return best


def unfinished_games(random):
    for neighbours, value, _ in games(random):
        if neighbours((0, 0)):
            yield from ((neighbours, value, is_max) for is_max in (True, False))


def is_best(child, neighbours, value, is_max):
    best = values_for_max((0, 0), neighbours, value, 99, is_max)
    is_a_child = child in neighbours((0, 0))
    return is_a_child and values_for_max(child, neighbours, value, 98, not is_max) == best


def searches_well(function, neighbours, value, is_max):
    score, child = function((0, 0), neighbours, value, is_max)
    best = values_for_max((0, 0), neighbours, value, 99, is_max)
    return score == best and is_best(child, neighbours, value, is_max)


def choice_by_signs(tree, is_max):
    def score(branch, sign):
        if isinstance(branch, list):
            return max(-score(child, -sign) for child in branch)
        return sign * branch

    return min(range(len(tree)), key=lambda index: score(tree[index], -1 if is_max else 1))


def choice_by_recursion(tree, is_max):
    values = []
    for branch in tree:
        turn = not is_max
        while isinstance(branch, list):
            branch, turn = branch[choice_by_recursion(branch, turn)], not turn
        values.append(branch)
    ranked = sorted(range(len(tree)), key=values.__getitem__)
    return ranked[-1] if is_max else ranked[0]


def trees_with_best_branches(random):
    def nested(height):
        if height and random.random() < 0.8:
            return [nested(height - 1) for _ in range(random.randint(1, 3))]
        return random.randint(-20, 20)

    for _ in range(300):
        tree = [nested(3) for _ in range(random.randint(1, 3))]
        for is_max in True, False:
            # A root with one move gives MIN the next turn, and a second such node returns it.
            values = [search.minimax(graphs.game_tree([b] if is_max else [[b]]))[0] for b in tree]
            best = max(values) if is_max else min(values)
            yield tree, is_max, [index for index, value in enumerate(values) if value == best]


def pencil_values():
    nodes = [graphs.game_tree([[[4, 1], [9, 3]], [[2, 6], [7, 5]]])]
    for node in nodes:
        nodes += node.children
    return [search.minimax(node)[0] * (1 if node.is_max else -1) for node in nodes if node.children]


def pencil_pruned():
    tree, seen = graphs.game_tree([[[6, 2], [3, 7, 4]], [[1, 5], [8, 9]]]), []
    search.alphabeta(tree, search.children, lambda leaf: seen.append(leaf) or leaf.value())
    leaves = list(search.layers(tree))[-1]
    return {leaf.name for leaf in leaves if leaf not in seen}


PROOFS = [
    by_hand("minimax_values_by_hand", pencil_values),
    by_hand("pruned_leaves_by_hand", pencil_pruned),
    Proof(
        "minimax_decision",
        [decision_by_signs, decision_by_playing_on],
        unfinished_games,
        lambda function, *game: is_best(function((0, 0), *game), *game),
    ),
    Proof(
        "alpha_beta_search",
        [search_within_bounds, search_by_signs],
        unfinished_games,
        searches_well,
    ),
    Proof(
        "minimax_choice",
        [choice_by_signs, choice_by_recursion],
        trees_with_best_branches,
        lambda function, tree, is_max, best: function(tree, is_max) in best,
    ),
    Proof("negamax", [negamax_by_a_dict, negamax_with_a_helper], games, chooses_well),
    Proof(
        "cut_off",
        [cut_off_within_bounds, cut_off_in_a_good_order],
        lambda random: games(random, 1500),
        lambda function, *game: (
            chooses_well(function, *game, -inf, inf) and chooses_well(function, *game)
        ),
        breaks_rule=prunes_nothing,
    ),
    Proof(
        "with_table",
        [table_of_kinds, table_by_window],
        lambda random: games(random, 4000, 4),
        scores_well,
    ),
]

STORE = "(best if best > alpha else low, best if best < beta else high)"


@pytest.mark.parametrize(
    ("name", "change", "seen", "named"),
    [
        (
            "minimax_decision",
            ("not is_max) for child in children", "is_max) for child in children"),
            "can get",
            "",
        ),
        ("minimax_decision", ("return children[", "return values["), "not one of the children", ""),
        ("alpha_beta_search", ("return best, best_child", "return best"), "", ""),
        ("alpha_beta_search", ("break", "pass"), "answers are right", ""),
        ("alpha_beta_search", ("not is_max, alpha, beta", "not is_max"), "answers are right", ""),
        ("negamax", ('float("-inf")', "-1000"), "minimax gives", ""),
        ("negamax", ("-negamax", "negamax"), "minimax gives", "negate a child's score"),
        ("negamax", ("depth - 1", "depth"), "minimax gives", "to the end of the game"),
        ("negamax", ("if not options", "if depth == 0"), "", "ends the game"),
        ("negamax", ("return best, best_child", "return best"), "Return a pair", ""),
        ("cut_off", ("score > best", "score >= best"), "earns only", "equal score"),
        ("cut_off", ("break", "pass"), "answers are right", ""),
        ("cut_off", ("max(alpha, best)", "score"), "answers are right", ""),
        ("cut_off", ("-beta, -alpha)", "-1e9, -alpha)"), "answers are right", ""),
        ("with_table", (STORE, "(best, best)"), "minimax gives", "stores a bound"),
        ("with_table", (STORE, "(low, high)"), "must save work", ""),
    ],
)
def test_a_planted_mistake(name, change, seen, named):
    verdict = assert_fails(solution_with(name, change), name, seen, named)
    assert "<div" in verdict._repr_html_()
    verdict.watch().close()


def test_searching_on_after_a_tie_passes_with_a_note():
    verdict = assert_passes(solution_with("cut_off", ("alpha >= beta", "alpha > beta")), "cut_off")
    assert "alpha equals beta" in verdict.message


def test_pruned_leaves_may_be_named_in_any_order():
    assert_passes(lambda: ["g2", "E3", "G1"], "pruned_leaves_by_hand")
    assert_fails(lambda: "E3 G", "pruned_leaves_by_hand", "does not belong")
    assert_fails(lambda: "G1 G2", "pruned_leaves_by_hand", "There is more")


def test_playing_a_pruned_child_fails_on_a_tiny_game():
    verdict = assert_fails(
        solution_with("cut_off", ("score > best", "score >= best")), "cut_off", named="equal"
    )
    assert len(verdict.board.ends()) == 3


@pytest.mark.parametrize(
    "order",
    [
        "sorted(options, key=lambda child: len(child.moves()))",
        "sorted(options, key=value)",
        "options[::-1]",
    ],
)
def test_any_order_of_moves_passes(order):
    assert_passes(solution_with("cut_off", ("child in options", f"child in {order}")), "cut_off")


def test_a_failing_tree_is_shrunk():
    def by_indexes(tree, is_max):
        values = [by_indexes(b, not is_max) if isinstance(b, list) else b for b in tree]
        return values.index(max(values) if is_max else min(values))

    verdict = assert_fails(by_indexes, "minimax_choice")
    assert "minimax_choice([3, [7]], False)" in verdict.message


def test_a_position_with_moves_is_not_called_a_leaf():
    answer = solution_with("negamax", ("depth - 1", "depth"))
    assert "leaves" not in assert_fails(answer, "negamax", named="below `depth`").message


def test_a_game_that_is_over_at_its_start_says_so():
    answer = solution_with("negamax", ("if not options", "if depth == 0"))
    assert "has no moves" in assert_fails(answer, "negamax", named="ends the game").message


def test_a_child_that_was_cut_off_is_not_chosen_on_a_tie():
    ties = ("score > best", "score >= best"), ("score < best", "score <= best")
    answer = solution_with("alpha_beta_search", *ties)
    assert_fails(answer, "alpha_beta_search", "can get", "equal score")


def test_a_wrong_default_bound_fails():
    def with_a_wrong_default(start, neighbours, value, depth, alpha=inf, beta=inf):
        return cut_off_within_bounds(start, neighbours, value, depth, alpha, beta)

    assert_fails(with_a_wrong_default, "cut_off", "its own defaults")


def test_the_bounds_need_no_defaults():
    def without_defaults(start, neighbours, value, depth, alpha, beta):
        return cut_off_within_bounds(start, neighbours, value, depth, alpha, beta)

    assert_passes(without_defaults, "cut_off")


def test_a_small_number_in_place_of_infinity_fails():
    capped = "return max(-99, *values) if is_max else min(99, *values)"
    answer = solution_with(
        "minimax_choice", ("return max(values) if is_max else min(values)", capped)
    )
    assert_fails(answer, "minimax_choice", "minimax values")
