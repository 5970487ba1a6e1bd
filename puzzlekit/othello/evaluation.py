"""A guess at the final lead in discs, from mobility, corners and stability."""

from functools import cache
from typing import NamedTuple

from puzzlekit.othello.bits import INNER, bit, final_lead, legal

# What one more of each than the other side is worth, in discs at the end of the game.
MOBILITY = 16.0  # all the legal moves, against none
FRONTIER = 0.6  # an empty square beside their discs, where I may soon have a move
CORNER = 7.0
STABLE = 1.2  # a disc that can never be flipped
DIAGONAL = -5.0  # a disc diagonally next to an empty corner, which tends to give it away
BESIDE = -1.5  # a disc on the edge next to an empty corner


class Geometry(NamedTuple):
    corners: int
    sides: int  # the first and last columns
    ends: int  # the first and last rows
    risks: dict[int, tuple[int, int]]  # empty corners -> the squares diagonal to and beside them


@cache
def geometry(size: int) -> Geometry:
    inward = {0: 1, size - 1: size - 2}
    risks = {0: (0, 0)}
    for row, near_row in inward.items():
        for col, near_col in inward.items():
            diagonal, beside = bit(near_row, near_col), bit(row, near_col) | bit(near_row, col)
            risks |= {k | bit(row, col): (d | diagonal, b | beside) for k, (d, b) in risks.items()}
    sides = sum(bit(row, col) for row in range(size) for col in inward)
    ends = sum(bit(row, col) for row in inward for col in range(size))
    return Geometry(sides & ends, sides, ends, risks)


def stable(discs: int, shape: Geometry) -> int:
    """Discs that, along each of their four lines, touch the edge or a stable disc of their own."""
    corners, sides, ends, _ = shape
    found, grown = 0, discs & corners
    while grown != found:
        found = grown
        across = sides | found << 1 | found >> 1
        upright = ends | found << 8 | found >> 8
        slanting = sides | ends | (found << 7 | found >> 7) & (found << 9 | found >> 9)
        grown = discs & across & upright & slanting
    return found


def around(discs: int) -> int:
    """The squares next to these discs. Discs on the sides count only up and down."""
    row = (discs & INNER) << 1 | (discs & INNER) >> 1 | discs
    return row | row << 8 | row >> 8


def guess(mine: int, theirs: int, empty: int, shape: Geometry) -> float:
    """For the side to move."""
    my_moves = legal(mine, theirs, empty).bit_count()
    their_moves = legal(theirs, mine, empty).bit_count()
    if not my_moves and not their_moves:
        return final_lead(mine, theirs, empty)
    diagonal, beside = shape.risks[empty & shape.corners]
    total = (
        MOBILITY * (my_moves - their_moves) / (my_moves + their_moves + 2)
        + FRONTIER * ((around(theirs) & empty).bit_count() - (around(mine) & empty).bit_count())
        + DIAGONAL * ((mine & diagonal).bit_count() - (theirs & diagonal).bit_count())
        + BESIDE * ((mine & beside).bit_count() - (theirs & beside).bit_count())
    )
    if shape.corners & ~empty:
        total += CORNER * (
            (mine & shape.corners).bit_count() - (theirs & shape.corners).bit_count()
        )
        total += STABLE * (stable(mine, shape).bit_count() - stable(theirs, shape).bit_count())
    # Squeezed smoothly, so that no guess is as good as winning every square.
    squares = (mine | theirs | empty).bit_count()
    return total * squares / (squares * squares + total * total) ** 0.5
