"""The player's hand: what has been chosen or picked up, by mouse, finger or keyboard."""

from collections.abc import Callable

from puzzlekit.draw import Point
from puzzlekit.spider import cards
from puzzlekit.spider import scene as art
from puzzlekit.spider.rules import COLUMNS, DEAL, Action, Game, Move
from puzzlekit.state import IllegalMove
from puzzlekit.table import Pointer
from puzzlekit.table.view import ARROWS

DIGITS = {str((index + 1) % 10): index for index in range(COLUMNS)}


class Hand:
    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self.cursor: int | None = None  # the column that the keyboard points at
        self.let_go()

    def let_go(self) -> None:
        self.source: int | None = None  # the chosen column
        self.size = 0  # how many of its cards are held
        self.pressed: tuple[int, int] | None = None  # a column, and how many cards a drag takes
        self.offset: Point | None = None  # how far they have been dragged

    def pointer(self, game: Game, pointer: Pointer) -> list[Action]:
        if pointer.kind == "down":
            return self._press(game, pointer.x, pointer.y)
        if self.pressed is None:
            return []
        column, size = self.pressed
        if pointer.kind == "cancel":
            self.let_go()
        elif pointer.dragged and size:
            return self._drag(game, pointer, column, size)
        elif pointer.kind == "up":
            return self._choose(game, column)
        return []

    def key(self, game: Game, key: str) -> list[Action]:
        if key == "d":
            self.let_go()
            return [DEAL]
        if key in DIGITS or key in (" ", "Enter"):
            self.cursor = DIGITS.get(key, self.cursor or 0)
            return self._choose(game, self.cursor)
        down, right = ARROWS.get(key, (0, 0))
        if right:
            self.cursor = 0 if self.cursor is None else (self.cursor + right) % COLUMNS
            up = game.columns[self.cursor].up
            ending = f"ends in the {up[-1].name}" if up else "is empty"
            self.say(f"Column {self.cursor + 1} {ending}.")
        elif down and self.source is not None:
            longest = len(game.columns[self.source].run)
            self._hold(game, self.source, min(max(self.size - down, 1), longest))
        return []

    def _press(self, game: Game, x: float, y: float) -> list[Action]:
        index, self.cursor = art.column_at(x), None
        if index is None:
            self.let_go()
            return [DEAL] if art.on_stock(x, y) else []
        column = game.columns[index]
        tops = art.heights(column)
        on_a_card = column.up and tops[0] <= y <= tops[-1] + cards.HEIGHT
        self.pressed = index, 1 + sum(top > y for top in tops) if on_a_card else 0
        return []

    def _drag(self, game: Game, pointer: Pointer, source: int, size: int) -> list[Action]:
        if size > len(game.columns[source].run):
            self.let_go()
            raise IllegalMove("Only a descending run in one suit, face up, moves together.")
        self.source, self.size, self.offset = source, size, (pointer.dx, pointer.dy)
        if pointer.kind != "up":
            return []
        target = art.column_at(art.column_x(source) + cards.WIDTH / 2 + pointer.dx)
        return self._put(game, source, source if target is None else target)

    def _choose(self, game: Game, index: int) -> list[Action]:
        self.pressed = None
        if self.source is not None:
            return self._put(game, self.source, index)
        if not game.columns[index].up:
            raise IllegalMove(f"Column {index + 1} is empty. Choose the cards to move first.")
        self._hold(game, index, len(game.columns[index].run))
        return []

    def _hold(self, game: Game, source: int, size: int) -> None:
        self.source, self.size = source, size
        self.say(f"Holding {named(game, source, size)}. Now choose a column.")

    def _put(self, game: Game, source: int, target: int) -> list[Action]:
        """Move as much of what is held as fits. If none does, the rules will say why."""
        size, up, onto = self.size, game.columns[source].up, game.columns[target].up
        self.let_go()
        if source == target:
            self.say("Let go.")
            return []
        fitting = onto[-1].rank - up[-1].rank if onto else size
        return [Move(source, target, fitting if 0 < fitting <= size else size)]


def named(game: Game, index: int, size: int) -> str:
    """The last cards of a column, in words."""
    up = game.columns[index].up
    return f"the {up[-1].name}" if size == 1 else f"{size} cards from the {up[-size].name} down"
