"""Small random games for two players, and judges of a search's score, choice and pruning."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from numbers import Real
from random import Random
from typing import Any

from puzzlekit import search
from puzzlekit.course import BrokenRule, Case, Function, Mistake, Remark
from puzzlekit.draw import Box, Line, Scene, Text
from puzzlekit.table import TextView

from .searches import brief

START = "start"
PRUNE = "Try the moves in any order, but skip every branch that alpha-beta skips in that order."


class Position(str):
    """A position's name. It also answers as Othello's do, for a search that orders its moves."""

    game: "Game"

    def moves(self) -> list["Position"]:
        return self.game.neighbours(self)

    def after(self, move: "Position") -> "Position":
        return move

    def value(self) -> float:
        return self.game.value(self)


class GameView(TextView):
    def scene(self, game: "Game") -> Scene:
        layers = game.layers()
        width = max(300, 76 * max(map(len, layers)))
        places = {
            name: (width * (n + 0.5) / len(layer), 26 + 80 * depth)
            for depth, layer in enumerate(layers)
            for n, name in enumerate(layer)
        }
        shapes: list[Any] = [
            Line([places[name], places[child]])
            for name in places
            for child in game.children.get(name, ())
        ]
        for name, (x, y) in places.items():
            shapes += [Box(x - 32, y - 16, 64, 32, "#ffffff", "#1f2933"), Text(x, y, name, size=17)]
            if name not in game.children:
                shapes.append(Text(x, y + 30, str(game.values[name]), size=19, bold=True))
        return Scene(width, 80 * len(layers), shapes)


@dataclass(frozen=True)
class Game:
    children: dict[str, list[str]]  # a position that is not here ends the game
    values: dict[str, float]  # a result at an end, and a guess elsewhere
    start: str = START

    view = GameView

    def position(self, name: str) -> Position:
        position = Position(name)
        position.game = self
        return position

    def neighbours(self, name: str) -> list[Position]:
        return [self.position(child) for child in self.children.get(name, ())]

    def value(self, name: str) -> float:
        return self.values[name]

    def layers(self) -> list[list[str]]:
        return list(search.layers(self.start, lambda name: self.children.get(name, ())))

    def ends(self) -> list[str]:
        return [name for layer in self.layers() for name in layer if name not in self.children]

    def is_tree(self) -> bool:
        names = [name for layer in self.layers() for name in layer]
        return sum(len(self.children.get(name, ())) for name in names) == len(names) - 1

    def has_ties(self) -> bool:
        values = [abs(self.values[end]) for end in self.ends()]
        return len(set(values)) < len(values)

    def scaled(self, factor: float) -> "Game":
        values = {name: factor * value for name, value in self.values.items()}
        return Game(self.children, values, self.start)

    def __str__(self) -> str:
        names = [name for layer in self.layers() for name in layer if name in self.children]
        lines = [f"{name} -> {' '.join(self.children[name])}" for name in names]
        return "\n".join(lines) or f"{self.start}, which has no moves"

    def case(self, depth: int | None = None, side: str = "the side to move there") -> Case:
        """A search to the end of the game, or to a depth. The values are for `side`."""
        layers = self.layers()
        valued = (
            self.ends()
            if depth is None
            else [
                name
                for level, layer in enumerate(layers[: depth + 1])
                for name in layer
                if level == depth or name not in self.children
            ]
        )
        values = ", ".join(f"{name} {self.values[name]}" for name in valued)
        about = "this game" if depth is None else f"this game, to depth {depth}"
        # A position at the depth limit may have moves, and is then drawn as no leaf.
        stops = "The leaves" if set(valued) <= set(self.ends()) else "The last positions to look at"
        arguments = self.position(self.start), self.neighbours, self.value
        return Case(
            arguments if depth is None else (*arguments, depth),
            board=self,
            about=f"{about}. {stops}, each with its value for {side}: {values}",
        )

    def smaller(self) -> Iterator["Game"]:
        """Begun a move later, ended sooner, or with one move fewer."""
        for child in self.children.get(self.start, ()):
            yield Game(self.children, self.values, child)
        for name in (name for layer in self.layers() for name in layer if name in self.children):
            others = {key: moves for key, moves in self.children.items() if key != name}
            yield Game(others, self.values, self.start)
            for child in self.children[name] if len(self.children[name]) > 1 else ():
                kept = [other for other in self.children[name] if other != child]
                yield Game(others | {name: kept}, self.values, self.start)


def random_tree(random: Random, height: int, ties: bool = True) -> Game:
    """Uneven, with forced moves and early ends. Values from a small range often tie."""
    children, names = {}, [START]
    for name in names:
        stem = "" if name == START else name
        if len(stem) < height and (not stem or random.random() < 0.85):
            children[name] = [stem + move for move in "abc"[: random.choice([1, 2, 2, 2, 3])]]
            names += children[name]
    most = random.choice([1, 3, 9, 999])
    if ties:
        return Game(children, {name: random.randint(-most, most) for name in names})
    return Game(children, dict(zip(names, random.sample(range(-999, 1000), len(names)))))


def random_merging_game(random: Random, height: int) -> Game:
    """A few positions at each depth, so that each is reached in many ways and with many bounds."""
    layers = [[START]] + [
        [f"{letter}{depth}" for letter in "abcd"[: random.randint(2, 4)]]
        for depth in range(1, height + 1)
    ]
    children = {
        name: random.sample(following, min(len(following), random.choice([1, 2, 2, 3])))
        for layer, following in zip(layers, layers[1:])
        for name in layer
        if name == START or random.random() < 0.85
    }
    most = random.choice([2, 5, 9])
    return Game(children, {name: random.randint(-most, most) for names in layers for name in names})


def shrink_game(case: Case) -> Iterator[Case]:
    for game in case.board.smaller() if isinstance(case.board, Game) else ():
        for depth in (
            [None] if len(case.arguments) == 3 else [case.arguments[3] - 1, case.arguments[3]]
        ):
            if depth is None or depth >= 0:
                yield game.case(depth)


def require_choice(answer: Any, case: Case) -> None:
    """Raise a Mistake unless the answer is minimax's score, and a child that earns it."""
    start, neighbours, value, depth = case.arguments
    expected = search.alphabeta(start, neighbours, value, depth)
    if not (isinstance(answer, tuple | list) and len(answer) == 2 and isinstance(answer[0], Real)):
        raise Mistake("Return a pair: the score, then the best child.", expected)
    score, child = answer
    if score != expected[0]:
        raise Mistake(f"The score is {score}, and minimax gives {expected[0]}.", expected)
    if expected[1] is None:
        if child is not None:
            raise Mistake("At depth 0, or when the game is over, the best child is None.", expected)
    elif child not in neighbours(start):
        raise Mistake("The score is right, but the child is not one move from the start.", expected)
    elif (earned := -search.alphabeta(child, neighbours, value, depth - 1)[0]) != score:
        raise Mistake(f"The score is right, but {brief(child)} earns only {earned}.", expected)


def require_pruning(run: Function, game: Game) -> None:
    """Raise BrokenRule if `run(start, neighbours, value)` looks at an end that alpha-beta skips.

    A search may try moves in any order, and look ahead to choose one. So each end is put off by
    two forced moves, out of sight of that, and alpha-beta is replayed in the search's own order.
    """
    ends = game.ends()
    children = game.children | {e: [f"{e}'"] for e in ends} | {f"{e}'": [f"{e}''"] for e in ends}
    later = {f"{e}'": -game.values[e] for e in ends} | {f"{e}''": game.values[e] for e in ends}
    longer = Game(children, game.values | later, game.start)
    looked_at: dict[str, int] = {}

    def value(name: str) -> float:
        if name.endswith("''"):
            looked_at.setdefault(name[:-2], len(looked_at))
        return longer.values[name]

    run(longer.position(game.start), longer.neighbours, value)
    needed = _ends_needed(game, looked_at)
    if needless := [end for end in looked_at if end not in needed]:
        seen = (
            f"It looked at {len(looked_at)} leaves of this game, where alpha-beta with the same "
            f"order of moves needs {len(needed)}: {needless[0]} could not change the answer."
        )
        if game.has_ties():  # to search on after a tie is wasteful, but it is still alpha-beta
            raise Remark(f"{seen} A search may also cut off when alpha equals beta.")
        raise BrokenRule(f"{seen} {PRUNE}")


def _ends_needed(game: Game, order: dict[str, int]) -> set[str]:
    first_seen: dict[str, float] = {}
    for layer in reversed(game.layers()):
        for name in layer:
            below = (first_seen[child] for child in game.children.get(name, ()))
            first_seen[name] = min(below, default=order.get(name, inf))
    needed = set()

    def value(name: str) -> float:
        needed.add(name)
        return game.values[name]

    def in_order(name: str) -> list[str]:
        return sorted(game.children.get(name, ()), key=first_seen.__getitem__)

    search.alphabeta(game.start, in_order, value)
    return needed
