r"""Adversarial search: two players take turns, and one's gain is the other's loss (zero-sum).

Each search is `f(start, neighbours, value, ...)` and returns `(score, best child)`. They are
written in the negamax form, which needs no separate code for MAX and MIN:

- `value(state)` is what a state is worth *to the side about to move*: its utility if the game is
  over, and otherwise an evaluation. The score is for the side to move at `start`.
- Every move hands the turn over, so a pass is a move, and a child's worth is minus its parent's.
- A state is terminal when `neighbours` gives nothing. There, or at depth 0, the best child is None.

The examples play this game tree, where MAX picks a branch and then MIN picks a leaf:

          root             MAX
         /    \
        a      b           MIN
       / \    / \
      3   5  2   9

>>> tree = {"root": ["a", "b"], "a": [3, 5], "b": [2, 9]}
>>> def neighbours(state):
...     return tree.get(state, [])
>>> def value(leaf):
...     print("looks at", leaf)
...     return leaf
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf, isclose, log, sqrt
from typing import Any, Generic

from puzzlekit.reading import whole_number
from puzzlekit.search.problem import Neighbours, S, children
from puzzlekit.seeds import Seeded, settle_seed

Value = Callable[[S], float]
Choice = tuple[float, S | None]  # a score, and the child that earns it


def own_value(state: Any) -> float:
    """The default `value`."""
    if not callable(getattr(state, "value", None)):
        raise TypeError(f"This {type(state).__name__} has no value of its own: pass value=.")
    return state.value()


def is_chance(state: Any) -> bool:
    """Whether luck picks the next state. Such a state also has `probability(child)`."""
    return getattr(state, "is_chance", False)


def choices(state: S, neighbours: Neighbours[S]) -> list[S]:
    """The children that the side to move may choose from."""
    if is_chance(state):
        raise ValueError(f"Nobody chooses at the chance node {state}: use search.expectimax.")
    return list(neighbours(state))


def minimax(
    start: S, neighbours: Neighbours[S] = children, value: Value[S] = own_value, depth: float = inf
) -> Choice[S]:
    """Look `depth` moves ahead, and choose the child that is worst for the other side.

    >>> minimax("root", neighbours, value)
    looks at 3
    looks at 5
    looks at 2
    looks at 9
    (3, 'a')
    """
    options = choices(start, neighbours) if depth > 0 else []
    if not options:
        return value(start), None
    best, best_child = -inf, options[0]
    for child in options:
        score = -minimax(child, neighbours, value, depth - 1)[0]
        if score > best:
            best, best_child = score, child
    return best, best_child


def alphabeta(
    start: S,
    neighbours: Neighbours[S] = children,
    value: Value[S] = own_value,
    depth: float = inf,
    alpha: float = -inf,
    beta: float = inf,
) -> Choice[S]:
    """Alpha-beta pruning: minimax's answer, without the moves that cannot change it.

    The side to move is already sure of `alpha`, and the other side can hold it to `beta`.
    A score that is not strictly between the two is only a bound.

    Once b is known to be worth at most 2, its other leaf does not matter:

    >>> alphabeta("root", neighbours, value)
    looks at 3
    looks at 5
    looks at 2
    (3, 'a')
    """
    options = choices(start, neighbours) if depth > 0 else []
    if not options:
        return value(start), None
    best, best_child = -inf, options[0]
    for child in options:
        score = -alphabeta(child, neighbours, value, depth - 1, -beta, -alpha)[0]
        if score > best:
            best, best_child = score, child
        alpha = max(alpha, best)
        if best >= beta:  # a cut-off: the other side will never let the game come here
            break
    return best, best_child


def expectimax(
    start: S, neighbours: Neighbours[S] = children, value: Value[S] = own_value, depth: float = inf
) -> Choice[S]:
    """Minimax for a game with luck: a chance node is worth the average of its outcomes.

    Luck takes nobody's turn. So a chance node does not change the sign or use up any `depth`,
    and it has no best child.

    >>> from puzzlekit.graphs import chance, game_tree
    >>> expectimax(game_tree([chance((0.5, [2, 4]), (0.5, 7)), 3]))
    (4.5, B)
    """
    options = list(neighbours(start)) if depth > 0 else []
    if not options:
        return value(start), None
    if is_chance(start):
        average = 0.0
        for child, probability in outcomes(start, options).items():
            average += probability * expectimax(child, neighbours, value, depth)[0]
        return average, None
    best, best_child = -inf, options[0]
    for child in options:
        score = -expectimax(child, neighbours, value, depth - 1)[0]
        if score > best:
            best, best_child = score, child
    return best, best_child


def outcomes(state: Any, options: list[S]) -> dict[S, float]:
    """The probability of each child of a chance node."""
    probabilities = {child: state.probability(child) for child in options}
    total = sum(probabilities.values())
    if not isclose(total, 1, abs_tol=1e-6):
        raise ValueError(f"The probabilities at {state} add up to {total:g}, and not to 1.")
    return probabilities


@dataclass(eq=False)
class MonteCarloNode(Generic[S]):
    """A state in the tree of `mcts`, with the results of the playouts that passed through it."""

    state: S
    visits: int = 0
    total: float = 0  # wins less losses, for the side that moved here
    children: "list[MonteCarloNode[S]]" = field(default_factory=list)

    def ucb(self, parent_visits: int, exploration: float) -> float:
        """The upper confidence bound (UCB1): the average result, plus a bonus if seldom tried."""
        if not self.visits:
            return inf
        return self.total / self.visits + exploration * sqrt(log(parent_visits) / self.visits)


def mcts(
    start: S,
    neighbours: Neighbours[S] = children,
    value: Value[S] = own_value,
    playouts: int = 1000,
    seed: int | None = 0,
    exploration: float = 1.4,
) -> Choice[S]:
    """Monte Carlo tree search: play random games, most of them after the moves that do best.

    `value` is asked only who won. The score is the chosen child's average, from -1 to +1.

    >>> win_or_lose = {"root": ["a", "b"], "a": [1, 1], "b": [-1, 1]}
    >>> mcts("root", lambda state: win_or_lose.get(state, []), lambda leaf: leaf)
    (1.0, 'a')
    """
    chance = Seeded(settle_seed(seed))
    root = MonteCarloNode(start)
    root.children = [MonteCarloNode(child) for child in choices(start, neighbours)]
    if not root.children:
        return playout(start, neighbours, value, chance), None
    for _ in range(whole_number("playouts", playouts, 1, 1_000_000)):
        path = _select(root, neighbours, exploration)  # selection and expansion
        result = playout(path[-1].state, neighbours, value, chance)  # simulation
        for node in reversed(path):  # back-propagation
            result = -result
            node.visits += 1
            node.total += result
    best = max(root.children, key=lambda node: (node.visits, node.total))
    return best.total / best.visits, best.state


def playout(state: S, neighbours: Neighbours[S], value: Value[S], chance: Seeded) -> int:
    """Play at random to the end: +1 if the side to move now wins, -1 if it loses, 0 for a draw."""
    sign = 1
    options = choices(state, neighbours)
    while options:
        state, sign = chance.choice(options), -sign
        options = choices(state, neighbours)
    result = value(state)
    if result == 0:
        return 0
    return sign if result > 0 else -sign


def _select(
    root: MonteCarloNode[S], neighbours: Neighbours[S], exploration: float
) -> list[MonteCarloNode[S]]:
    """Follow the children with the highest UCB, to a node never tried or to the end of the game."""
    node, path = root, [root]
    while node is root or node.visits:
        node.children = node.children or [
            MonteCarloNode(child) for child in choices(node.state, neighbours)
        ]
        if not node.children:
            break
        visits = node.visits
        node = max(node.children, key=lambda child: child.ucb(visits, exploration))
        path.append(node)
    return path
