"""Small games, written as a learner would. None checks the move that it is given."""

from dataclasses import dataclass

from puzzlekit import State

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


@dataclass(frozen=True)
class TicTacToe(State):
    """A draw with best play. Only `is_goal` says that a win ends it, and only `moves` a draw."""

    cells: str = "........."
    turn: str = "X"

    def moves(self):
        return [at for at, mark in enumerate(self.cells) if mark == "."]

    def after(self, move):
        cells = self.cells[:move] + self.turn + self.cells[move + 1 :]
        return type(self)(cells, "O" if self.turn == "X" else "X")

    def is_goal(self):
        return any(self.cells[a] == self.cells[b] == self.cells[c] != "." for a, b, c in LINES)

    def value(self):
        return -1 if self.is_goal() else 0

    def __str__(self):
        return "\n".join(self.cells[at : at + 3] for at in (0, 3, 6))


@dataclass(frozen=True)
class Nim(State):
    """The last stone wins. By Bouton's theorem, the mover loses just if the heaps' xor is 0."""

    heaps: tuple

    def moves(self):
        return [(at, take) for at, heap in enumerate(self.heaps) for take in range(1, heap + 1)]

    def after(self, move):
        return Nim(tuple(heap - move[1] * (at == move[0]) for at, heap in enumerate(self.heaps)))

    def is_goal(self):
        return not any(self.heaps)

    def value(self):
        assert self.is_goal()  # it has no evaluation
        return -1


@dataclass(frozen=True)
class Hexapawn(State):
    """Gardner's game on 3 by 3, which the second player wins."""

    cells: str = "bbb...www"
    turn: str = "w"

    def moves(self):
        ahead, found = -3 if self.turn == "w" else 3, []
        for at in (at for at in range(9) if self.cells[at] == self.turn and 0 <= at + ahead < 9):
            found += [(at, at + ahead)] * (self.cells[at + ahead] == ".")
            for to in (at + ahead + side for side in (-1, 1) if 0 <= at % 3 + side < 3):
                found += [(at, to)] * (self.cells[to] not in (".", self.turn))
        return found

    def after(self, move):
        cells = list(self.cells)
        cells[move[0]], cells[move[1]] = ".", self.turn
        return Hexapawn("".join(cells), "b" if self.turn == "w" else "w")

    def is_goal(self):
        return "w" in self.cells[:3] or "b" in self.cells[6:]

    def value(self):
        return -1

    __str__ = TicTacToe.__str__


@dataclass(frozen=True)
class ConnectFour(State):
    columns: tuple = ("",) * 7  # each from the bottom up
    is_won: bool = False

    def moves(self):
        return (
            [] if self.is_won else [n for n, column in enumerate(self.columns) if len(column) < 6]
        )

    def after(self, move):
        mark = "XO"[sum(map(len, self.columns)) % 2]
        columns = tuple(c + mark * (n == move) for n, c in enumerate(self.columns))
        row = len(columns[move]) - 1

        def at(col, row):
            return columns[col][row] if 0 <= col < 7 and 0 <= row < len(columns[col]) else "."

        ways = [(0, 1), (1, 0), (1, 1), (1, -1)]
        lines = ("".join(at(move + n * x, row + n * y) for n in range(-3, 4)) for x, y in ways)
        return ConnectFour(columns, any(mark * 4 in line for line in lines))

    def is_goal(self):
        return not self.moves()

    def value(self):
        return -self.is_won

    def __str__(self):
        rows = [" ".join(c.ljust(6, ".")[row] for c in self.columns) for row in range(5, -1, -1)]
        return "\n".join([*rows, f"{'XO'[sum(map(len, self.columns)) % 2]} to move"])


def presses(rows, off=".", on="O"):
    """Lights Out: the neighbours of a tuple of rows."""
    for row, col in ((r, c) for r in range(len(rows)) for c in range(len(rows[0]))):
        yield tuple(
            tuple(
                (off if light == on else on) if abs(r - row) + abs(c - col) < 2 else light
                for c, light in enumerate(lights)
            )
            for r, lights in enumerate(rows)
        )
