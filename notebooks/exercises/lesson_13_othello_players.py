"""The exercises of lesson 13: judging a position of Othello."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, product
from math import isnan
from typing import Any

from puzzlekit import othello
from puzzlekit.course import Case, Exercise, Function, Mistake, require_kind
from puzzlekit.othello.matches import Standings, play_out
from puzzlekit.othello.rules import Position

# anchored


def anchored(edge: str, me: str) -> int:
    loose = edge.strip(me)  # what is left without my discs at the two ends
    return len(edge) - len(loose)


def edge_cases() -> Iterator[Case]:
    """The lesson has only the full board, so an answer may rely on eight squares."""
    # Simplest first. In alphabetical order, thousands of edges would begin with an empty corner.
    edges = sorted(product("-XO", repeat=8), key=lambda discs: len(list(groupby(discs))))
    for discs, me in product(edges, "XO"):
        yield Case(("".join(discs), me))


def _from_the_left(edge: str, me: str) -> int:
    return len(edge) - len(edge.lstrip(me))


ANCHORED = Exercise(
    "anchored",
    anchored,
    edge_cases,
    hints=(
        "Start in a corner and walk along the edge. When must you stop?",
        "Count your discs from each end until you meet something else. If the whole edge is "
        "yours, the two walks meet the same discs.",
        "`edge.strip(me)` takes your discs off both ends. Compare its length with the edge's.",
    ),
    tried="edges: all that there are, for both sides",
    mistakes={
        "It counts from only one end. An edge has two corners.": _from_the_left,
        "When the whole edge is yours, it counts every disc twice, once from each end.": (
            lambda edge, me: _from_the_left(edge, me) + _from_the_left(edge[::-1], me)
        ),
        "It counts all your discs. Count only those joined to a corner by your own.": (
            lambda edge, me: edge.count(me)
        ),
    },
)


# evaluate

GAMES, TO_PASS = 40, 0.65
# Black has more of everything: corners, moves, safe discs and discs.
RICH = "XXXXXXXX/XXXXXX-X/X-XXX--X/X-XOO--X/X--OO--X/X--O---X/X------X/XXXXXXXX"
FOR_THE_MOVER = (
    "A position with all four corners must score higher for their owner, in either colour."
)


def evaluate(position: Any) -> float:
    quarter = [[50, -10, 6, 4], [-10, -25, -2, -2], [6, -2, 1, 0], [4, -2, 0, 0]]
    total = 0
    for cell, disc in enumerate(position.cells):
        row, col = divmod(cell, 8)
        if disc != "-":
            weight = quarter[min(row, 7 - row)][min(col, 7 - col)]
            total += weight if disc == position.turn else -weight
    if {"a1", "h1", "a8", "h8"} & set(position.moves()):
        total += 40  # a corner that I can take now is nearly as good as one that I have
    return total


def evaluation_cases() -> Iterator[Case]:
    """A game is a case, so that each is quick. They share a dict, which the last case judges."""
    rich = othello.parse(RICH, turn="X")
    yield Case((rich,), None, rich, "this position, with the colours and the turn each way round")
    games: dict[int, Any] = {}
    for number in range(GAMES):
        yield Case((number,), games, about=f"game {number + 1} against squares")
    yield Case((), games, about=f"{GAMES} games against squares, looking one move ahead")


def judge_evaluation(function: Function, case: Case) -> None:
    worth, games = partial(_worth, function), case.expected
    if games is None:
        _judge_sides(worth, case.board)
    elif case.arguments:
        seed, colour = divmod(case.arguments[0], 2)
        entrants: dict[str, Function] = {
            "yours": partial(_choose, worth),
            "squares": othello.players["squares"],
        }
        black, white = ("squares", "yours") if colour else ("yours", "squares")
        games[case.arguments[0]] = play_out(entrants, 8, (black, white, seed))
    elif (share := Standings(list(games.values())).share("yours")) < TO_PASS:
        raise Mistake(f"It won {share:.1%} of the points against squares, and needs {TO_PASS:.0%}.")


def _worth(function: Function, position: Position) -> float:
    try:
        answer = function(position)
        require_kind(answer, 0)
        if isnan(answer):
            raise Mistake("Your function should return a number, not nan.")
    except Mistake as mistake:
        mistake.expected, mistake.board = ..., position
        raise
    return float(answer)


def _judge_sides(worth: Function, rich: Position) -> None:
    as_white = Position(rich.mine, rich.theirs, "O", rich.size)
    owners, others = (
        [worth(p) for p in pair]
        for pair in [(rich, as_white), (rich.swapped(), as_white.swapped())]
    )
    for colour, owner, other in zip(("Black", "White"), owners, others):
        if owner <= other:
            raise Mistake(
                f"When {colour} has all four corners, it scores {owner:g} with {colour} to move, "
                f"and {other:g} with the other side to move. The first should be higher: a score "
                "is for the side to move, `position.turn`."
            )


def _choose(worth: Function, position: Position) -> str:
    return min(position.moves(), key=lambda move: worth(position.after(move)))


EVALUATE = Exercise(
    "evaluate",
    evaluate,
    evaluation_cases,
    hints=(
        "Start from `square_lead`, which is what `squares` uses. Which danger does it miss?",
        "It values a corner only once a disc is on it, so it never notices that it has offered "
        "one. `position.moves()` says what the side to move can take right now.",
        "Take `square_lead(position)`, and add 40 if a1, h1, a8 or h8 is in `position.moves()`.",
    ),
    tried=f"trials: its sign, {GAMES} games against squares, and its share of their points",
    judge=judge_evaluation,
    off_limits=("guess", "solve"),
    rules=(FOR_THE_MOVER,),
)

CHOICES_AT_TWO_DEPTHS = Exercise(
    "choices_at_two_depths",
    lambda: ["B", "C"],
    [Case(())],
    hints=(
        "With one ply, the search sees only the first tree.",
        "With two plies, it uses only the leaves of the second tree. MIN chooses among them.",
        "With two plies, B is worth the smaller of 6 and -9. Do the same for C and D.",
    ),
    by_hand=True,
)

EXERCISES = [CHOICES_AT_TWO_DEPTHS, ANCHORED, EVALUATE]
