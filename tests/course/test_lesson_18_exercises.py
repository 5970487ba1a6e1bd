from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from math import inf

import numpy as np
import pytest

from puzzlekit import graphs, search, spider
from tests.course.answers import Proof, assert_fails, assert_passes, by_hand, solution_with


def value_by_a_dict(node):
    if isinstance(node, int | float):
        return node
    if node[0] != "chance":
        return {"max": max, "min": min}[node[0]](map(value_by_a_dict, node[1]))
    total = 0
    for pair in node[1]:
        total += value_by_a_dict(pair[1]) * pair[0]
    return total


def value_by_sorting(node):
    match node:
        case "chance", pairs:
            return sum([p * value_by_sorting(child) for p, child in reversed(pairs)])
        case kind, children:
            values = sorted(value_by_sorting(child) for child in children)
            return values[0] if kind == "min" else values[-1]
    return node


def tree_with_value(random, height):
    """Built from the leaves up, so that its exact value is known without a search."""
    if not height or random.random() < 0.2:
        leaf = random.randint(-30, 30)
        return leaf, Fraction(leaf)
    made = [tree_with_value(random, height - 1) for _ in range(random.randint(1, 3))]
    children, values = map(list, zip(*made))
    if random.random() < 0.6:
        return random.choice([(("max", children), max(values)), (("min", children), min(values))])
    weights = [random.randint(1, 5) for _ in children]
    pairs = [(weight / sum(weights), child) for weight, child in zip(weights, children)]
    return ("chance", pairs), sum(w * v for w, v in zip(weights, values)) / sum(weights)


def tree_by_a_loop(state, neighbours, value):
    scores = {child: tree_by_a_loop(child, neighbours, value) for child in neighbours(state)}
    if state.is_chance:
        total = 0
        for child, score in scores.items():
            total += score * state.probability(child)
        return total
    return (max if state.is_max else min)(scores.values()) if scores else value(state)


def tree_by_sorting(state, neighbours, value):
    scores = [tree_by_sorting(child, neighbours, value) for child in neighbours(state)]
    if len(scores) == 0:
        return value(state)
    if not state.is_chance:
        return sorted(scores, reverse=state.is_max)[0]
    return sum(p * score for p, score in zip(state.probabilities, scores))


def game_trees(random):
    """Each with its value for MAX, by the package's search."""

    def branch(height):
        if not height or random.random() < 0.2:
            return random.randint(-30, 30)
        weights = [random.randint(1, 5) for _ in range(random.randint(1, 3))]
        pairs = [(weight / sum(weights), branch(height - 1)) for weight in weights]
        return graphs.chance(*pairs) if random.random() < 0.4 else [tree for _, tree in pairs]

    for _ in range(200):
        tree = graphs.game_tree(branch(4))
        yield tree, search.children, lambda leaf: leaf.utility, search.expectimax(tree)[0]


def pencil_values():
    b, d = ("chance", [(1 / 2, 2), (1 / 2, 8)]), ("min", [20, 12])
    c = "chance", [(3 / 4, 4), (1 / 4, d)]
    return [value_by_a_dict(node) for node in [("max", [b, c]), b, c, d]]


def chance_by_ranks(exposed, unseen):
    return sum(n for rank, n in unseen.items() if rank + 1 in exposed) / sum(unseen.values())


def chance_of_not_being_stuck(exposed, unseen):
    below = {rank - 1 for rank in exposed}
    stuck = sum(unseen[rank] for rank in unseen if rank not in below)
    return 1 - stuck / sum(unseen.values())


def tables(random):
    for _ in range(400):
        cards = random.choices(range(1, 14), k=random.randint(1, 30))
        exposed = random.choices(range(1, 14), k=random.randint(1, 10))
        share = sum(any(top - card == 1 for top in exposed) for card in cards) / len(cards)
        yield exposed, {rank: cards.count(rank) for rank in cards}, share


def is_close(function, *arguments):
    return abs(function(*arguments[:-1]) - arguments[-1]) < 1e-9


def seen_as_text(game):
    rows = ["?" * len(down) + str(up) for down, up in game.columns]
    return "/".join(rows) + "#" * len(game.stock)


def seen_as_lists(game):
    return [[len(c.down) for c in game.columns], [c.up for c in game.columns], len(game.stock)]


def groups_of_games(random):
    """Games in one group look the same, and games in different groups do not."""

    def reshuffled(game):
        cards = [card for c in game.columns for card in c.down] + list(sum(game.stock, ()))
        random.shuffle(cards)
        columns = [c._replace(down=tuple(cards.pop() for _ in c.down)) for c in game.columns]
        stock = [tuple(cards.pop() for _ in row) for row in game.stock]
        return replace(game, columns=tuple(columns), stock=tuple(stock))

    for _ in range(10):
        game = spider.deal(4, seed=random.randrange(1000))
        first, *rest = game.columns
        looks = [
            game,
            game.after("deal"),
            replace(game, stock=game.stock[1:]),
            replace(game, columns=(first._replace(down=first.down[1:]), *rest)),
            replace(game, columns=(first._replace(up=first.up * 2), *rest)),
        ]
        yield ([(look, reshuffled(look)) for look in looks],)


def tells_apart(function, groups):
    states = [[function(game) for game in group] for group in groups]
    return all(a == b for a, b in states) and all(a[0] != b[0] for a, b in combinations(states, 2))


PROOFS = [
    by_hand("expectimax_by_hand", pencil_values),
    Proof("expectiminimax", [tree_by_a_loop, tree_by_sorting], game_trees, is_close),
    Proof(
        "expectimax",
        [value_by_a_dict, value_by_sorting],
        lambda random: (tree_with_value(random, 4) for _ in range(300)),
        is_close,
    ),
    Proof("chance_to_move", [chance_by_ranks, chance_of_not_being_stuck], tables, is_close),
    Proof("visible_state", [seen_as_text, seen_as_lists], groups_of_games, tells_apart),
]


WEIGHTED = "sum(probability * expectimax(child) for probability, child in children)"


@pytest.mark.parametrize(
    ("name", "change", "seen", "named"),
    [
        (
            "expectimax",
            (WEIGHTED, "sum(expectimax(c) for _, c in children) / len(children)"),
            "",
            "equally likely",
        ),
        (
            "expectiminimax",
            ("return sum([", "return sum(values) / len(values) #"),
            "",
            "equally likely",
        ),
        ("expectiminimax", ("min(values)", "max(values)"), "", ""),
        ("chance_to_move", ("set(exposed)", "exposed"), "", "once for each place"),
        ("chance_to_move", ("sum(unseen.values())", "len(unseen)"), "", "number of ranks"),
        ("visible_state", ("len(column.down)", "column.down"), "look the same", ""),
        ("visible_state", ("len(game.stock)", "game.stock"), "look the same", ""),
        ("visible_state", ("column.up", "column.up[-1:]"), "can see the difference", ""),
        ("visible_state", ("column.up", "set(column.up)"), "can see the difference", ""),
        ("visible_state", ("tuple(", "("), "the very same game", ""),
        ("visible_state", ("return ", ""), "returned None", ""),
    ],
)
def test_a_planted_mistake(name, change, seen, named):
    assert_fails(solution_with(name, change), name, seen, named)


@pytest.mark.parametrize(
    "columns",
    [
        lambda columns: ([c.up for c in columns], sum(len(c.down) for c in columns)),
        lambda columns: ([card for c in columns for card in c.up], [len(c.down) for c in columns]),
    ],
)
def test_a_state_must_say_which_column_a_card_is_in(columns):
    verdict = assert_fails(lambda game: (columns(game.columns), len(game.stock)), "visible_state")
    assert "is in column 2" in verdict.message and len(verdict.board.empty_columns()) == 8


def test_the_unseen_cards_may_be_used_up_as_no_rule_forbids_it():
    def by_taking_cards_out(exposed, unseen):
        total = sum(unseen.values())
        return sum(unseen.pop(rank - 1, 0) for rank in exposed) / total

    assert_passes(by_taking_cards_out, "chance_to_move")


def test_a_state_may_hold_an_array():
    def with_an_array(game):
        return np.array([len(c.down) for c in game.columns]), seen_as_text(game)

    assert_passes(with_an_array, "visible_state")


def pruned(node, parts, alpha=-inf, beta=inf):
    """Alpha-beta that hands its bounds through chance nodes, where they do not hold."""
    kind, children = parts(node)
    if kind == "leaf":
        return children
    if kind == "chance":
        return sum(p * pruned(child, parts, alpha, beta) for p, child in children)
    scores = []
    for child in children:
        scores.append(pruned(child, parts, alpha, beta))
        alpha, beta = (max(alpha, *scores), beta) if kind == "max" else (alpha, min(beta, *scores))
        if alpha >= beta:
            break
    return max(scores) if kind == "max" else min(scores)


def test_pruning_through_a_chance_node_fails():
    def of_tuples(node):
        return node if isinstance(node, tuple) else ("leaf", node)

    def of_states(state):
        if state.is_chance:
            return "chance", zip(state.probabilities, state.children)
        kind = "max" if state.is_max else "min"
        return (kind, state.children) if state.children else ("leaf", state.utility)

    assert_fails(lambda node: pruned(node, of_tuples), "expectimax")
    verdict = assert_fails(lambda state, near, value: pruned(state, of_states), "expectiminimax")
    verdict.watch().close()
