"""Who plays each side of a game for two, whose turn it is, and who has won."""

from collections.abc import Mapping
from typing import Any

from puzzlekit.computer import final_value
from puzzlekit.players import GENERAL, Mendable, Player, name_of
from puzzlekit.state import IllegalMove, moves_left

PERSON = "person"


class Seats:
    """The sides take turns, so the count of moves made tells whose turn it is."""

    def __init__(self, sides: tuple[str, str], players: Mapping[str, Player]) -> None:
        self.sides = sides  # their names, and first the side that moves at the start
        self.are_resting = False  # nobody moves by itself, as in the review of a game
        known = {**players, **{n: p for n, p in GENERAL.items() if n not in players}}
        self._menu = {name: Mendable(player) for name, player in known.items()}
        self._seated: dict[str, str] = {}  # the name of each side's player

    @property
    def choices(self) -> list[str]:
        return [PERSON, *self._menu]

    def fill(self, first: str | Player | None, second: str | Player | None, opponent: str) -> None:
        """Unless told otherwise, a person moves first, and just one of the two is a person."""
        self.seat(self.side(0), PERSON if first is None else first)
        partner = PERSON if self.player(self.side(0)) else opponent
        self.seat(self.side(1), partner if second is None else second)

    def seat(self, side: str, choice: str | Player) -> None:
        """Give a side to a person, to a player in the menu, or to a function, which joins it."""
        if isinstance(choice, str):
            name = choice if choice in self._menu else choice.strip().lower()
            if name in self.choices:
                self._seated[side] = name
                return
        if not callable(player := choice):
            names = ", ".join(self.choices)
            raise ValueError(f"A player is a function or one of {names}, not {choice!r}.")
        name = name_of(player)
        while name == PERSON or self._menu.setdefault(name, Mendable(player)).latest is not player:
            name += "'"
        self._seated[side] = name

    def side(self, count: int) -> str:
        """The side to move after so many moves."""
        return self.sides[count % 2]

    def who(self, side: str) -> str:
        return self._seated.get(side, PERSON)

    def player(self, side: str) -> Player | None:
        """The function that plays a side. None for a person."""
        name = self.who(side)
        return None if name == PERSON else self._menu[name].latest

    def require_person(self, count: int) -> None:
        """Raises IllegalMove, unless a person may move after so many moves."""
        side = self.side(count)
        if self.who(side) != PERSON and not self.are_resting:
            raise IllegalMove(f"It is {side}'s turn, and {self.who(side)} is playing {side}.")

    def winner(self, end: Any, count: int) -> str | None:
        """The side that has won a game which ended after so many moves. None for a draw."""
        value = final_value(end)
        return None if value == 0 else self.side(count if value > 0 else count + 1)

    def standing(self, state: Any, count: int) -> str:
        """Whose turn it is, or who won."""
        if moves_left(state):
            return f"{self._title(self.side(count))} to move"
        try:
            winner = self.winner(state, count)
        except Exception:  # `verdict` reports what is wrong with value(), and the board still draws
            return "The game is over"
        return f"{self._title(winner)} wins" if winner else "A draw"

    def verdict(self, end: Any, count: int) -> str:
        winner = self.winner(end, count)
        if winner is None:
            return "It is a draw."
        if self._yours() is None:
            words = f"{self._title(winner)} wins."
        else:
            words = "You win!" if winner == self._yours() else f"You lose: {self.who(winner)} wins."
        if winner != self.side(count):
            return words
        # The last move lost. Some games are so, but so is a value() that speaks for the wrong side.
        return f"{words} value() is {final_value(end):g} for {winner}, the side to move."

    def _yours(self) -> str | None:
        """The person's side, if there is just one person."""
        own = [side for side in self.sides if self.who(side) == PERSON]
        return own[0] if len(own) == 1 else None

    def _title(self, side: str) -> str:
        if self.who(side) != PERSON:
            return f"{side} ({self.who(side)})"
        return f"{side} (you)" if side == self._yours() else side
