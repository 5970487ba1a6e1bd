"""Count every board of a size, depth by depth, with NumPy.

A board is one number, with four bits for the tile on each cell. A depth is a sorted array of
boards for each cell that the blank may be on, so one sum makes the same move on all of them.
"""

import numpy as np

from puzzlekit.reading import whole_number
from puzzlekit.tiles.rules import solved, touching

Boards = dict[int, np.ndarray]  # by the blank's cell

MAX_WHOLE, MAX_CELLS, MAX_DEPTH = 12, 16, 23  # past these, a depth would not fit in 1 GB


def depth_counts(rows: int, cols: int, max_depth: int | None = None) -> list[int]:
    """How many boards need 0, 1, 2 and so on moves, up to the hardest or to `max_depth`."""
    goal = solved(rows, cols)
    size, near = len(goal.cells), touching(goal.rows, goal.cols)
    if size > MAX_CELLS or size > MAX_WHOLE and max_depth is None:
        raise ValueError(
            f"{rows} by {cols} has too many boards to count. The limit is {MAX_WHOLE} cells, "
            f"or {MAX_CELLS} cells with max_depth={MAX_DEPTH} or less."
        )
    if max_depth is not None:
        whole_number("max_depth", max_depth, 0, MAX_DEPTH if size > MAX_WHOLE else 10**6)
    packed = sum(tile << 4 * cell for cell, tile in enumerate(goal.cells))
    previous: Boards = {}
    layer, counts = {size - 1: np.array([packed], np.uint64)}, [1]
    while len(counts) - 1 != max_depth:
        following: Boards = {}
        for cell in {cell for blank in layer for cell in near[blank]}:
            moved = np.concatenate([_slid(layer[b], cell, b) for b in near[cell] if b in layer])
            # A move changes the depth by exactly one, so only the depth before can hold repeats.
            following[cell] = _new_among(moved, previous.pop(cell, None))
        previous, layer = layer, {cell: found for cell, found in following.items() if len(found)}
        if not layer:
            break
        counts.append(sum(map(len, layer.values())))
    return counts


def _slid(boards: np.ndarray, cell: int, blank: int) -> np.ndarray:
    tiles = boards >> np.uint64(4 * cell)
    tiles &= np.uint64(15)
    tiles *= np.uint64(1 << 4 * cell | 1 << 4 * blank)
    tiles ^= boards
    return tiles


def _new_among(boards: np.ndarray, old: np.ndarray | None) -> np.ndarray:
    """Each board once, in order, without the old ones."""
    boards.sort(kind="stable")  # this kind is quick on runs that are already in order
    keep = np.ones(len(boards), bool)
    keep[1:] = boards[1:] != boards[:-1]
    if old is not None:
        places = boards.searchsorted(old).clip(max=len(boards) - 1)
        keep[places[boards[places] == old]] = False
    return boards[keep]
