"""Lay a graph out so that distance on the page follows distance in moves.

Comparing every pair of 25,955 states is out of reach, so each is compared only with its own
neighbours and with a few far-flung landmarks: pivot MDS for a first guess, then sparse stress.
"""

from collections.abc import Sequence

import numpy as np

LANDMARKS = 60
ROUNDS = 60


def spread(count: int, edges: Sequence[tuple[int, int]]) -> np.ndarray:
    """A place, as x + iy, for each node of a graph. The nodes are numbered from 0."""
    if count < 3:
        return np.arange(count, dtype=np.complex64)
    adjacent = _connected(count, edges)
    landmarks, distances = _landmarks(adjacent)
    places = _first_guess(distances)
    tails = np.repeat(np.arange(count), [len(near) for near in adjacent])
    heads = np.concatenate(adjacent)
    # A landmark stands for the region that is nearest to it: weight = region size / distance².
    region_size = np.bincount(distances.argmin(axis=0), minlength=len(landmarks))[:, None]
    weights = np.where(distances > 0, region_size / np.maximum(distances, 3) ** 2, 0)
    weights = weights.astype(np.float32)
    total = weights.sum(axis=0) + np.bincount(tails, minlength=count)
    for _ in range(ROUNDS):
        targets = (weights * _target(places, places[landmarks, None], distances)).sum(axis=0)
        np.add.at(targets, tails, _target(places[tails], places[heads], 1))
        places = (0.1 * places + 0.9 * targets / total).astype(np.complex64)
    return _lying_flat(places)


def adjacency(count: int, edges: Sequence[tuple[int, int]]) -> list[list[int]]:
    adjacent: list[list[int]] = [[] for _ in range(count)]
    for one, other in edges:
        adjacent[one].append(other)
        adjacent[other].append(one)
    return adjacent


def _connected(count: int, edges: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Each node's neighbours. Separate parts are tied to node 0, so that all distances exist."""
    adjacent = adjacency(count, edges)
    while -1 in (distances := distances_from(0, adjacent)):
        apart = distances.index(-1)
        adjacent[0].append(apart)
        adjacent[apart].append(0)
    return adjacent


def _target(place: np.ndarray, other: np.ndarray, distance: np.ndarray | int) -> np.ndarray:
    """Where a node would stand, to be at the right distance from another."""
    away = place - other
    return other + away * (distance / (np.abs(away) + np.float32(1e-6)))


def _landmarks(adjacent: list[list[int]]) -> tuple[list[int], np.ndarray]:
    """Each landmark is the node furthest from those before it."""
    landmarks, rows = [], []
    nearest = np.full(len(adjacent), np.inf)
    for _ in range(min(LANDMARKS, len(adjacent))):
        landmarks.append(int(nearest.argmax()))
        rows.append(distances_from(landmarks[-1], adjacent))
        nearest = np.minimum(nearest, rows[-1])
    return landmarks, np.array(rows, dtype=np.float32)


def distances_from(start: int, adjacent: list[list[int]]) -> list[int]:
    distances = [-1] * len(adjacent)
    distances[start], queue = 0, [start]
    for node in queue:
        for other in adjacent[node]:
            if distances[other] < 0:
                distances[other] = distances[node] + 1
                queue.append(other)
    return distances


def _first_guess(distances: np.ndarray) -> np.ndarray:
    squares = distances.T.astype(float) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    _, directions = np.linalg.eigh(squares.T @ squares)
    x, y = (squares @ directions[:, [-1, -2]]).T
    noise = np.random.default_rng(0).normal(0, 0.05, (2, len(x)))  # so that no two nodes coincide
    places = (x + 1j * y) * distances.max() / (np.ptp(x) or 1) + noise[0] + 1j * noise[1]
    return places.astype(np.complex64)


def _lying_flat(places: np.ndarray) -> np.ndarray:
    """Turned so that the long side runs across the page."""
    places = places - places.mean()
    return places * np.exp(-0.5j * np.angle((places**2).sum()))
