"""Play without peeking: what Hint suggests. Only the face-up cards are ever looked at.

A plan ends on a step that can never be taken back: a card turns up, a run leaves, or a row is
dealt. There are only so many of those, so following plans cannot lead in a circle.
"""

from collections.abc import Iterator
from heapq import heappop, heappush

from puzzlekit.search.budget import Budget
from puzzlekit.spider.packed import FACE_DOWN, Piles, Position, Step, Weights, pack_cards, unpack
from puzzlekit.spider.rules import DEAL, Action, Game

WEIGHTS = Weights(off_suit=3.5, gap=6, face_down=3, occupied=12)
MOVE_COST = 0.3
GLANCE, LAST_RESORT = 300, 3000  # positions expanded for a plan; and before admitting defeat
MAX_SHUFFLES = 200  # positions tried before `no_way_on` stops looking

BLANK = b"\0"  # a card that has just turned up, and could be anything

Steps = tuple[Step, ...]


def plan(game: Game, *, budget: Budget | None = None) -> list[Action]:
    """Moves as far as the next new card or finished run, or [] if it sees no way on."""
    if not isinstance(game, Game):
        raise TypeError("plan needs a Spider game. Make one with spider.deal or spider.parse.")
    # Every face-down card becomes the same blank, so nothing below can depend on what it is.
    visible = tuple(bytes([FACE_DOWN]) * len(down) + pack_cards(up) for down, up in game.columns)
    piles, budget = Piles(WEIGHTS), budget or Budget()
    gains, others = _look_ahead(visible, piles, budget, last_resort=False)
    if not gains and game.stock:
        return _tidy_and_deal(visible, others, piles)
    gains = gains or _look_ahead(visible, piles, budget, last_resort=True)[0]
    return unpack(min(gains)[1]) if gains else []


def autoplay(game: Game) -> Iterator[Game]:
    """Follow plan after plan, without Undo, until the game is won or there is no plan."""
    while moves := plan(game):
        for move in moves:
            game = game.after(move)
            yield game


def no_way_on(game: Game) -> bool:
    """Whether it is certain that the moves left, if any, only shift cards to and fro."""
    if game.why_impossible():
        return True
    reached, seen = [game], {game}
    for state in reached:
        if state.stock or state.empty_columns() or len(seen) > MAX_SHUFFLES:
            return False
        for child in map(state.after, state.moves()):
            if _to_do(child) != _to_do(game):
                return False
            if child not in seen:
                seen.add(child)
                reached.append(child)
    return True


def _to_do(game: Game) -> tuple[int, int]:
    return sum(len(column.down) for column in game.columns), len(game.finished)


def _look_ahead(
    start: Position, piles: Piles, budget: Budget, last_resort: bool
) -> tuple[list[tuple[float, Steps]], dict[Position, Steps]]:
    """Best first. Gives the lines that turn a card or finish a run, and the other positions."""
    frontier = [(piles.disorder(start), start)]
    lines: dict[Position, Steps] = {start: ()}
    gains: list[tuple[float, Steps]] = []
    for expanded in range(LAST_RESORT if last_resort else GLANCE):
        if not frontier or (gains and expanded >= GLANCE):
            break
        budget.spend()
        cost, position = heappop(frontier)
        for step, rest, grown in piles.steps(position, split=last_resort):
            source, target = piles[position[step[0]]], piles[position[step[1]]]
            change = rest.disorder + grown.disorder - source.disorder - target.disorder
            price, line = cost + change + MOVE_COST, (*lines[position], step)
            finishes = len(rest.cards + grown.cards) < len(source.cards + target.cards)
            if finishes or rest.cards.endswith(BLANK):
                gains.append((price, line))
            elif (child := piles.after(position, step)) not in lines:
                lines[child] = line
                heappush(frontier, (price, child))
    return gains, lines


def _tidy_and_deal(position: Position, lines: dict[Position, Steps], piles: Piles) -> list[Action]:
    options = []
    for reached, line in lines.items():
        if ready := piles.filled(reached):
            steps = (*line, *ready[1])
            options.append((piles.disorder(ready[0]) + MOVE_COST * len(steps), steps))
    if not options:
        return []
    _, steps = min(options)
    for made, step in enumerate(steps, 1):
        position = piles.after(position, step)
        if position[step[0]].endswith(BLANK):  # filling a column turned a card, so think again
            return unpack(steps[:made])
    return [*unpack(steps), DEAL]
