"""Play without peeking: what Hint suggests. Only the face-up cards are ever looked at.

It is a best-first search of a few hundred positions. A card that turns up becomes a blank, which
cannot move or be built on, and the search carries on past it. Each first step that cannot be taken
back (a card turns up, or a run leaves) is scored by the lowest cost that was reached after it.

A plan ends on such a step, or on a deal. There are only so many of those, so following plans
cannot lead in a circle.
"""

from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import pairwise

from puzzlekit.limits import Budget
from puzzlekit.spider.packed import (
    BLANK,
    FACE_DOWN,
    RANK,
    Piles,
    Position,
    Step,
    pack_cards,
    unpack,
)
from puzzlekit.spider.rules import COLUMNS, DEAL, KING, RUNS, Action, Game

# What each thing adds to a column's cost. They were tuned by local search, on deals below 6000.
OCCUPIED = 325
EACH_FACE_DOWN = 110
OFF_SUIT = 170  # a card on the next rank up, but of another suit
OUT_OF_ORDER = 50  # a card on any other rank...
ON_NO_HIGHER_RANK = 45  # ...and this as well if it covers one of its own rank or lower
EXTENDS_A_RUN = -12  # times the length of the run so far
BLANK_ON_TOP = -60
POWER = 0.78  # of a column's sum. Below 1, it pays to keep the disorder in a few columns

MOVE_COST, FINISHED_RUN = 3, -430
NEW_CARD_CAN_MOVE = -265  # times the chance that it can

EXPANSIONS, LAST_RESORT = 200, 3000  # for a plan; and before admitting defeat
MAX_POSITIONS = 10_000  # reached in one search, which keeps every hint quick
MAX_SHUFFLES = 200  # positions tried before `no_way_on` stops looking

Steps = tuple[Step, ...]


def plan(game: Game, *, budget: Budget | None = None) -> list[Action]:
    """Moves as far as the next new card or finished run, or [] if it sees no way on."""
    if not isinstance(game, Game):
        raise TypeError("plan needs a Spider game. Make one with spider.deal or spider.parse.")
    # Every face-down card becomes the same blank, so nothing below can depend on what it is.
    hidden = bytes([FACE_DOWN | BLANK])
    visible = tuple(hidden * len(down) + pack_cards(up) for down, up in game.columns)
    search = _Lookahead(visible, bool(game.stock), budget or Budget())
    search.run(last_resort=False)
    if not search.candidates and game.stock:
        return _tidy_and_deal(visible, search.lines, search.piles)
    if not search.candidates:
        search.run(last_resort=True)
    return unpack(search.best(_unseen_ranks(game)))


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


def column_cost(cards: bytes) -> float:
    """The evaluation function, for one column that is not empty. Lower is better."""
    total, run = OCCUPIED, 1
    for under, over in pairwise(cards):
        run = run + 1 if under == over + 1 else 1
        if under & FACE_DOWN:
            total += EACH_FACE_DOWN
        elif run > 1:
            total += EXTENDS_A_RUN * (run - 1)
        elif under & RANK == (over & RANK) + 1:
            total += OFF_SUIT
        elif under & RANK > over & RANK:
            total += OUT_OF_ORDER
        else:
            total += OUT_OF_ORDER + ON_NO_HIGHER_RANK
    if cards[-1] == BLANK:
        total += BLANK_ON_TOP
    return int(100 * (max(total, 1) / 100) ** POWER)


class _Lookahead:
    """One search. A candidate is a line of steps that ends in its first irreversible one."""

    def __init__(self, start: Position, has_stock: bool, budget: Budget) -> None:
        self.start, self.has_stock, self.budget = start, has_stock, budget
        self.piles = Piles(column_cost)
        self.candidates: dict[Steps, float] = {}  # the lowest cost reached after each
        self.lines: dict[Position, Steps] = {}  # each position's candidate, or else its own steps

    def run(self, last_resort: bool) -> None:
        frontier = [(self.piles.disorder(self.start), self.start)]
        self.lines = {self.start: ()}
        for expanded in range(LAST_RESORT if last_resort else EXPANSIONS):
            has_enough = self.candidates and expanded >= EXPANSIONS
            if not frontier or has_enough or len(self.lines) > MAX_POSITIONS:
                break
            self.budget.spend()
            cost, position = heappop(frontier)
            line = self.lines[position]
            is_past_candidate = line in self.candidates
            for step, change, irreversible in self._steps(position, split=last_resort):
                child = self.piles.after(position, step)
                if child in self.lines:
                    continue
                self.lines[child] = child_line = line if is_past_candidate else (*line, step)
                if is_past_candidate or irreversible:
                    lowest = self.candidates.get(child_line, cost + change)
                    self.candidates[child_line] = min(lowest, cost + change)
                heappush(frontier, (cost + change, child))

    def best(self, unseen: Counter[int]) -> Steps:
        def score(line: Steps) -> float:
            return self.candidates[line] + NEW_CARD_CAN_MOVE * self._chance_to_move(line, unseen)

        return min(self.candidates, key=score, default=())

    def _steps(self, position: Position, split: bool) -> Iterator[tuple[Step, float, bool]]:
        """Each step, what it adds to the cost, and whether it cannot be taken back."""
        piles = self.piles
        for step, rest, grown in piles.steps(position, split):
            source, target = piles[position[step[0]]], piles[position[step[1]]]
            change = rest.disorder + grown.disorder - source.disorder - target.disorder + MOVE_COST
            if len(grown.cards) >= len(target.cards):
                yield step, change, rest.rank == BLANK
            # A run leaves. With fewer cards than columns, the stock could never be dealt.
            elif not self.has_stock or sum(map(len, position)) - KING >= COLUMNS:
                yield step, change + FINISHED_RUN, True

    def _chance_to_move(self, line: Steps, unseen: Counter[int]) -> float:
        """The chance that an unseen card has somewhere to go, just after these steps."""
        position = self.start
        for step in line:
            position = self.piles.after(position, step)
        if b"" in position:
            return 1
        exposed = {cards[-1] & RANK for cards in position}
        return sum(unseen[rank - 1] for rank in exposed) / max(unseen.total(), 1)


def _unseen_ranks(game: Game) -> Counter[int]:
    """Counted as a player would: the pack, less the finished runs and the face-up cards."""
    in_play = Counter(dict.fromkeys(range(1, KING + 1), RUNS - len(game.finished)))
    return in_play - Counter(card.rank for column in game.columns for card in column.up)


def _tidy_and_deal(position: Position, lines: dict[Position, Steps], piles: Piles) -> list[Action]:
    options = []
    for reached, line in lines.items():
        ready = piles.filled(reached)
        if ready:
            steps = (*line, *ready[1])
            options.append((piles.disorder(ready[0]) + MOVE_COST * len(steps), steps))
    if not options:
        return []
    _, steps = min(options)
    for made, step in enumerate(steps, 1):
        position = piles.after(position, step)
        if piles[position[step[0]]].rank == BLANK:  # filling a column turned a card, so think again
            return unpack(steps[:made])
    return [*unpack(steps), DEAL]
