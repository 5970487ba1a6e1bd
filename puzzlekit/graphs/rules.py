r"""A walk on a graph, and a game on a tree.

On a graph you stand at a node, and a move follows one edge and pays its cost. The cheapest way
need not have the fewest moves. Here S, A, G takes two moves and costs 13, and S, A, B, G costs 6:

    S --1-- A --12-- G
             \      /
              2    3
               \  /
                B

In a game tree, MAX and MIN take turns to choose a branch, and at a chance node luck chooses.
The leaf that they reach says what MAX wins and MIN loses: its utility.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, product
from numbers import Real
from string import ascii_uppercase
from typing import Any

from puzzlekit.state import IllegalMove, ParseError, State
from puzzlekit.wording import brief, shortened, written

MAX_NODES = 2_000
MAX_TREE_DEPTH = 50


@dataclass(frozen=True)
class Graph:
    edges: Mapping[str, Mapping[str, float]]  # edges[a][b] is the cost of going from a to b
    goals: frozenset[str]
    estimates: Mapping[str, float] | None  # h, by name
    start: str = field(compare=False)
    places: Mapping[str, tuple[float, float]] | None = field(default=None, compare=False)

    def __hash__(self) -> int:
        return hash((len(self.edges), self.goals))


@dataclass(frozen=True, repr=False)
class Place(State):
    """A node of a graph. A move is the name of a neighbour.

    >>> from puzzlekit import graphs
    >>> start = graphs.parse("S A 1; A G 12; A B 2; B G 3", "S", "G")
    >>> start.after("A").moves()
    ['S', 'G', 'B']
    """

    view = "puzzlekit.graphs.view:GraphView"

    name: str
    graph: Graph = field(hash=False)

    def moves(self) -> list[str]:
        return list(self.graph.edges[self.name])

    def after(self, move: Any) -> "Place":
        self.move_cost(move)
        return Place(str(move), self.graph)

    def is_goal(self) -> bool:
        return self.name in self.graph.goals

    def move_cost(self, child: Any) -> float:
        """The cost of the edge from here to a neighbour."""
        costs = self.graph.edges[self.name]
        if str(child) not in costs:
            raise IllegalMove(f"No edge leads from {self} to {shortened(str(child), 40)}.")
        return costs[str(child)]

    def __lt__(self, other: "Place") -> bool:
        """Alphabetical order, so that a heap of (cost, place) breaks ties as textbooks do."""
        return self.name < other.name

    def __repr__(self) -> str:
        return self.name


def cost(state: Place, child: Place) -> float:
    """The cost of the edge between two neighbours. Pass it to a search as `cost=`.

    >>> from puzzlekit import graphs
    >>> arad = graphs.romania()
    >>> cost(arad, arad.after("Sibiu"))
    140
    """
    return _checked(state).move_cost(child)


def h(state: Place) -> float:
    """The graph's estimate of the cost from a node to the goal. Pass it as `heuristic=`.

    >>> from puzzlekit import graphs
    >>> h(graphs.romania())
    366
    """
    estimates = _checked(state).graph.estimates
    if estimates is None:
        raise ValueError("This graph has no estimates: give graphs.parse a dict of them as h=.")
    return estimates[state.name]


def _checked(state: Any) -> Place:
    if not isinstance(state, Place):
        raise TypeError(f"Expected a state made by graphs.parse, not {brief(state)}.")
    return state


@dataclass(frozen=True, repr=False)
class TreeNode(State):
    """A position in a game tree. A move is the name of a child."""

    view = "puzzlekit.graphs.view:TreeView"
    shows_utilities = True  # `watch` writes MAX's numbers on this tree, as a textbook does

    name: str  # A, B, C and so on, row by row. The leaves under B are B1, B2 and so on.
    route: tuple[int, ...]  # the places of the branches that lead here, as names may repeat
    is_max: bool  # whether it is MAX's turn. At a chance node, whether it is MAX's turn next
    utility: float | None  # what MAX wins, at a leaf
    children: "tuple[TreeNode, ...]" = field(default=(), hash=False)
    probabilities: tuple[float, ...] = ()  # of the children of a chance node

    @property
    def depth(self) -> int:
        return len(self.route)

    @property
    def is_chance(self) -> bool:
        return bool(self.probabilities)

    @property
    def takes_turns(self) -> bool:
        """Whether the two sides simply alternate from here on, with no luck between them."""
        return not self.is_chance and all(child.takes_turns for child in self.children)

    def probability(self, child: "TreeNode") -> float:
        """How likely luck is to pick this child of a chance node."""
        if not self.is_chance:
            raise ValueError(f"{self.name} is not a chance node.")
        return self.probabilities[self.children.index(child)]

    def moves(self) -> list[str]:
        return [child.name for child in self.children]

    def after(self, move: Any) -> "TreeNode":
        for child in self.children:
            if child.name == move:
                return child
        raise IllegalMove(f"{shortened(str(move), 40)} is not a child of {self.name}.")

    def is_goal(self) -> bool:
        return False

    def is_over(self) -> bool:
        return not self.children

    def value(self) -> float:
        """The worth to the side about to move, which is what negamax asks for.

        A search that stops above the leaves has nothing to go on, and is told 0.
        """
        utility = self.utility or 0
        return utility if self.is_max else -utility

    def __repr__(self) -> str:
        return self.name if self.children else f"{self.name} = {written(self.utility)}"


@dataclass(frozen=True)
class ChanceBranch:
    """What `chance` makes, for `game_tree` to read."""

    probabilities: tuple[float, ...]
    trees: tuple[Any, ...]


def chance(*outcomes: tuple[float, Any]) -> ChanceBranch:
    """A chance node for `game_tree`, from pairs of a probability and a tree. It takes no turn.

    In `[chance((0.5, [2, 4]), (0.5, 7)), 3]`, MAX chooses, a coin is tossed, and then MIN
    chooses between 2 and 4.
    """
    for outcome in outcomes:
        is_pair = isinstance(outcome, tuple | list) and len(outcome) == 2
        if not (is_pair and _is_number(outcome[0]) and 0 <= outcome[0] <= 1):
            raise ParseError(
                "Each outcome is a pair of a probability from 0 to 1 and a tree, as in "
                f"chance((0.5, 3), (0.5, [2, 4])), not {brief(outcome)}."
            )
    probabilities = tuple(float(probability) for probability, _ in outcomes)
    if not math.isclose(sum(probabilities), 1, abs_tol=1e-6):
        raise ParseError(
            f"The probabilities add up to {sum(probabilities):g}, and not to 1. "
            "Write a third as 1/3."
        )
    return ChanceBranch(probabilities, tuple(tree for _, tree in outcomes))


def game_tree(nested: Any, first: str = "MAX") -> TreeNode:
    """A game for two from nested lists, whose numbers are MAX's utilities at any depth.

    A dict in place of a list names its branches. `first` is who moves first: "MAX" or "MIN".

    >>> from puzzlekit import search
    >>> search.alphabeta(game_tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    (3, B)
    >>> search.alphabeta(game_tree({"left": [3, 12], "right": [4, 6]}))
    (4, right)
    """
    side = str(first).strip().upper()
    if side not in ("MAX", "MIN"):
        raise ValueError(f'first must be "MAX" or "MIN", not {brief(first)}.')
    names = _tree_names(nested)

    def node(tree: Any, route: tuple[int, ...], is_max: bool) -> TreeNode:
        if _is_number(tree):
            utility = int(tree) if float(tree).is_integer() else float(tree)
            return TreeNode(names[route], route, is_max, utility)
        probabilities = tree.probabilities if isinstance(tree, ChanceBranch) else ()
        is_max_next = is_max if probabilities else not is_max
        children = tuple(
            node(branch, (*route, index), is_max_next)
            for index, branch in enumerate(_branches(tree))
        )
        return TreeNode(names[route], route, is_max, None, children, probabilities)

    return node(nested, (), side == "MAX")


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not math.isnan(value)


def _branches(tree: Any) -> list[Any]:
    """Empty for a leaf, and for what is no tree."""
    if isinstance(tree, ChanceBranch):
        return list(tree.trees)
    if isinstance(tree, Mapping):
        return list(tree.values())
    is_list = isinstance(tree, list | tuple) or getattr(tree, "ndim", 0) > 0
    return list(tree) if is_list else []


def _rows(nested: Any) -> list[tuple[Any, tuple[int, ...]]]:
    """Each part of a tree with its route, row by row, checked on the way."""
    parts: list[tuple[Any, tuple[int, ...]]] = [(nested, ())]
    for tree, route in parts:
        branches = _branches(tree)
        if not branches and not _is_number(tree):
            where = "".join(f"[{index}]" for index in route)
            raise ParseError(
                f"tree{where} is {brief(tree)}. Expected a number, or a list of "
                "one or more branches, as in [[3, 12, 8], [2, 4, 6]]."
            )
        if len(parts) + len(branches) > MAX_NODES or len(route) > MAX_TREE_DEPTH:
            raise ParseError(
                f"A game tree may have {MAX_NODES:,} nodes and {MAX_TREE_DEPTH} levels at most."
            )
        parts += [(branch, (*route, index)) for index, branch in enumerate(branches)]
    return parts


def _tree_names(nested: Any) -> dict[tuple[int, ...], str]:
    """The name of the node at each route: its key in a dict, or else one that is made up."""
    parts = _rows(nested)
    names: dict[tuple[int, ...], str] = {}
    for tree, route in parts:
        keys = [str(key) for key in tree] if isinstance(tree, Mapping) else []
        if len(set(keys)) < len(keys):
            raise ParseError(f"Two branches have one name, among {brief(keys)}.")
        names |= {(*route, index): key for index, key in enumerate(keys)}
    taken = set(names.values())
    letters = (letter for letter in _letters() if letter not in taken)
    for tree, route in parts:
        if route not in names:
            is_leaf = route and _is_number(tree)
            names[route] = f"{names[route[:-1]]}{route[-1] + 1}" if is_leaf else next(letters)
    return names


def _letters() -> Iterator[str]:
    """A to Z, then AA, AB and so on."""
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))
