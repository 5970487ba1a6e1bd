"""Place the nodes of a graph as a person would on a blackboard.

A tree hangs from its root. Any other graph is spread out so that distance on the page follows
distance in moves, and is turned to run from the start on the left to the goal on the right.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np

from puzzlekit.diagrams.stress import adjacency, distances_from, spread
from puzzlekit.draw import Point

N = TypeVar("N", bound=Hashable)

MAX_TIDY_NODES = 50


def tree_places(roots: Sequence[N], children: Callable[[N], Sequence[N]]) -> dict[N, Point]:
    """Each node's (share of the way across, depth). The leaves are evenly spaced."""
    places: dict[N, Point] = {}
    leaves = 0

    def place(node: N, depth: int) -> float:
        nonlocal leaves
        below = [place(child, depth + 1) for child in children(node)]
        if not below:
            below = [leaves + 0.5]
            leaves += 1
        places[node] = (below[0] + below[-1]) / 2, depth
        return places[node][0]

    for root in roots:
        place(root, 0)
    return {node: (across / leaves, depth) for node, (across, depth) in places.items()}


def tidy_places(count: int, pairs: Sequence[tuple[int, int]], goal: int | None) -> list[Point]:
    """A place for each node, by number. Node 0 is the start, and `pairs` are the edges."""
    edges = list(dict.fromkeys((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]))
    if count < 3:
        return [(number, 0) for number in range(count)]
    if tree := _as_tree(count, edges):
        return tree
    places = spread(count, edges)
    places = places - places[0]
    far_end = goal or int(np.abs(places).argmax())
    places = places * np.exp(-1j * np.angle(places[far_end]))
    if places[1].imag > places[2].imag:  # the first neighbour goes above the second
        places = places.conj()
    if count <= MAX_TIDY_NODES:
        places = _clear_of_edges(places, np.array(edges, dtype=int).reshape(-1, 2))
    return [(place.real, place.imag) for place in places.tolist()]


def _clear_of_edges(places: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """An edge that passes behind a node looks like two that end there, so each is pushed away."""
    # In the proportions of the picture, as the places will be stretched to fill it.
    places = 1.8 * places.real / np.ptp(places.real) + 1j * places.imag / (np.ptp(places.imag) or 1)
    wanted = 0.45 / len(places) ** 0.5
    is_an_end = (np.arange(len(places))[:, None, None] == edges).any(axis=2)
    for _ in range(30):
        tails, along = places[edges[:, 0]], places[edges[:, 1]] - places[edges[:, 0]]
        share = ((places[:, None] - tails) / along).real.clip(0, 1)
        away = places[:, None] - (tails + share * along) + 1e-6j * along  # from the nearest point
        lack = np.where(is_an_end, 0, np.maximum(0, wanted - np.abs(away)))
        pushes = lack * away / np.abs(away)
        places = places + 0.5 * pushes.sum(axis=1) / np.maximum(1, (lack > 0).sum(axis=1))
    return places


def _as_tree(count: int, edges: list[tuple[int, int]]) -> list[Point] | None:
    """Places with the root on top, if the graph is a tree that is neither too deep nor too wide."""
    depths = distances_from(0, adjacency(count, edges))
    if len(edges) != count - 1 or -1 in depths:
        return None
    below: dict[int, list[int]] = {node: [] for node in range(count)}
    for edge in edges:
        parent, child = sorted(edge, key=depths.__getitem__)
        below[parent].append(child)
    leaves = sum(not children for children in below.values())
    if leaves == 1:  # a chain reads from left to right
        return [(depth, 0) for depth in depths]
    if leaves > 16 or max(depths) > 6:
        return None
    places = tree_places([0], below.__getitem__)
    return [places[node] for node in below]
