"""perft: count every way to play the next few moves. One wrong rule changes the count."""

from typing import Any

from puzzlekit.othello.bits import BOARDS, INNER, legal
from puzzlekit.othello.rules import Position, require_position
from puzzlekit.reading import whole_number

BATCH = 8192  # positions moved at once: enough to keep NumPy busy, and few enough to stay cached


def perft(position: Position, depth: int) -> int:
    """The leaves of the game tree cut off at `depth`. A pass is a move; a finished game a leaf."""
    import numpy as np  # here, so that importing the game stays quick

    require_position(position, "perft")
    if whole_number("depth", depth, 0, 128) == 0:
        return 1
    mine, theirs = np.array([[position.mine], [position.theirs]], np.uint64)
    return _leaves(mine, theirs, BOARDS[position.size], depth)


def _leaves(mine: Any, theirs: Any, board: int, depth: int) -> int:
    """`mine` and `theirs` are arrays, with an entry for each of many positions."""
    import numpy as np

    empty = ~(mine | theirs) & board
    moves = legal(mine, theirs, empty)
    stuck = moves == 0
    if depth == 1:  # the last moves need only be counted, not made
        return int.from_bytes(moves.tobytes()).bit_count() + int(stuck.sum())
    passes = legal(theirs[stuck], mine[stuck], empty[stuck]) != 0
    children = [(theirs[stuck][passes], mine[stuck][passes])]
    while (left := moves != 0).any():  # each position's first move, then each one's second...
        mine, theirs, moves = mine[left], theirs[left], moves[left]
        square = moves & -moves
        turned = _flipped(mine, theirs, square)
        children.append((theirs ^ turned, mine | turned | square))
        moves = moves ^ square
    mine, theirs = (np.concatenate(side) for side in zip(*children))
    batches = (slice(start, start + BATCH) for start in range(0, len(mine), BATCH))
    finished = int((~passes).sum())
    return finished + sum(_leaves(mine[b], theirs[b], board, depth - 1) for b in batches)


def _flipped(mine: Any, theirs: Any, square: Any) -> Any:
    """`bits.flipped` with no `if` in it, so that it works on whole arrays."""
    found, inner = 0, theirs & INNER
    for step, run in ((1, inner), (7, inner), (8, theirs), (9, inner)):
        on, back = run & (square << step), run & (square >> step)
        for _ in range(5):
            on |= run & (on << step)
            back |= run & (back >> step)
        found |= on * ((on << step) & mine != 0) | back * ((back >> step) & mine != 0)
    return found
