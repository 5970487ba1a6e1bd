"""The rules of Othello: trap the other side's discs between two of yours, and they flip.

        a b c d                   a b c d
     1  - - - -                1  - X - -     Black (X) plays b1. The white disc on b2 now
     2  - O X -    Black: b1   2  - X X -     lies between b1 and Black's b3, so it flips
     3  - X O -                3  - X O -     and becomes black.
     4  - - - -                4  - - - -

A move puts a disc on an empty square. From there, look along each of the eight straight lines.
Where an unbroken run of the other side's discs ends in one of yours, the whole run flips. A move
must flip at least one disc, and a player who has no such move must pass. When neither side can
move the game is over, and whoever has more discs wins.

A move is a square's name or "pass". The discs are kept as bitboards, which `bits.py` explains.

    >>> start = new(size=4)
    >>> print(start.after("b1"))
    -X--
    -XX-
    -XO-
    ----
    O to move
"""

from dataclasses import dataclass
from typing import Any

from puzzlekit.othello.bits import BOARDS, NAMES, SQUARES, bit, each, final_lead, flipped, legal
from puzzlekit.reading import clean
from puzzlekit.state import PASS, IllegalMove, State
from puzzlekit.wording import brief

BLACK, WHITE, EMPTY = "X", "O", "-"
OTHER = {BLACK: WHITE, WHITE: BLACK}
COLOURS = {BLACK: "Black", WHITE: "White"}


@dataclass(frozen=True, slots=True, repr=False)
class Position(State):
    """The discs, and whose turn it is. A position never changes: `after` makes a new one."""

    mine: int  # the discs of the side to move, as a bitboard
    theirs: int
    turn: str  # "X" or "O"
    size: int

    view = "puzzlekit.othello.view:OthelloView"

    @property
    def empty(self) -> int:
        """The empty squares, as a bitboard."""
        return BOARDS[self.size] ^ self.mine ^ self.theirs

    @property
    def cells(self) -> str:
        """A character for each square, in reading order: X, O or -."""
        return "".join(map(self.disc_on, each(BOARDS[self.size])))

    def disc_on(self, square: int) -> str:
        if square & self.mine:
            return self.turn
        return OTHER[self.turn] if square & self.theirs else EMPTY

    def moves(self) -> list[str]:
        """The squares that flip something; or else a pass; or nothing, if the game is over.

        >>> start.moves()
        ['b1', 'a2', 'd3', 'c4']
        """
        squares = legal(self.mine, self.theirs, self.empty)
        if squares:
            return [NAMES[square] for square in each(squares)]
        return [PASS] if legal(self.theirs, self.mine, self.empty) else []

    def after(self, move: Any) -> "Position":
        """The position after a move, with the other side to play.

        >>> start.after("a1")
        Traceback (most recent call last):
        puzzlekit.state.IllegalMove: Black would flip nothing at a1, ...
        """
        name = notation(move)
        square = SQUARES.get(name, 0) & self.empty
        turned = flipped(self.mine, self.theirs, square) if square else 0
        if turned:
            mine = self.mine | turned | square
            # The turn passes, so what was theirs is the new position's `mine`.
            return Position(self.theirs ^ turned, mine, OTHER[self.turn], self.size)
        if name == PASS and self.moves() == [PASS]:
            return self.swapped()
        raise IllegalMove(self._refusal(name))

    def swapped(self) -> "Position":
        """The same discs with the other side to move, for asking what that side could do."""
        return Position(self.theirs, self.mine, OTHER[self.turn], self.size)

    def is_goal(self) -> bool:
        """Neither side can move."""
        return not self.moves()

    def score(self) -> tuple[int, int]:
        """(Black's discs, White's discs). A finished game's empty squares go to the winner.

        >>> start.after("b1").score()
        (4, 1)
        """
        both = self.size**2 if self.is_over() else (self.mine | self.theirs).bit_count()
        black_lead = self.value() if self.turn == BLACK else -self.value()
        return (both + black_lead) // 2, (both - black_lead) // 2

    def value(self) -> int:
        """How far the side to move is ahead in the score. At the end, this is its utility.

        >>> start.after("b1").value()
        -3
        """
        return final_lead(self.mine, self.theirs, self.empty if self.is_over() else 0)

    def __str__(self) -> str:
        cells, size = self.cells, self.size
        rows = [cells[start : start + size] for start in range(0, size * size, size)]
        return "\n".join([*rows, f"{self.turn} to move"])

    def __repr__(self) -> str:
        return f"othello.parse('{self.cells} {self.turn}')"

    def _refusal(self, name: str) -> str:
        """The rule that a move breaks."""
        moves, colour = self.moves(), COLOURS[self.turn]
        if not moves:
            return "The game is over: neither side can move."
        if name == PASS:
            return f"{colour} can play {moves[0]}, and only a player with no move may pass."
        if not SQUARES[name] & BOARDS[self.size]:
            return f"There is no {name} on a board of {self.size} by {self.size}."
        if not SQUARES[name] & self.empty:
            return f"{name} is taken: a disc goes on an empty square."
        return f"{colour} would flip nothing at {name}, and a move must flip at least one disc."


def notation(move: Any) -> str:
    """A move as the rules write it, however it was typed.

    >>> notation(" F5")
    'f5'
    """
    if isinstance(move, str) and len(move) < 20:
        name = move if move in SQUARES else clean(move).strip().lower()
        if name in SQUARES or name == PASS:
            return name
    raise IllegalMove(f'A move is a square such as "f5", or "pass", not {brief(move)}.')


def new(size: int = 8) -> Position:
    """The start: four discs in the middle, and Black to move.

    >>> new().moves()
    ['d3', 'c4', 'f5', 'e6']
    """
    if not hasattr(size, "__index__") or int(size) not in BOARDS:
        raise ValueError(f"size must be 4, 6 or 8, not {size!r}.")
    high = int(size) // 2
    low = high - 1
    return Position(
        bit(low, high) | bit(high, low), bit(low, low) | bit(high, high), BLACK, 2 * high
    )


def require_position(position: Any, user: str) -> None:
    if not isinstance(position, Position):
        raise TypeError(f"{user} needs an Othello position. Make one with othello.new or parse.")
