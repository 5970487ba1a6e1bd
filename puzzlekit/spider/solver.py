"""The tuned Spider search. It sees every card, face down or in the stock.

One best-first queue fills up with tidy positions that never deal, since a deal always makes a
mess. So each number of deals left has a queue of its own, and the queues take turns.
"""

from collections.abc import Sequence
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count

from puzzlekit.limits import Budget, OutOfBudget
from puzzlekit.search.result import Result, report, solved_by
from puzzlekit.seeds import Seeded
from puzzlekit.spider.packed import Piles, Play, Position, Step, Weights, pack, pack_cards, unpack
from puzzlekit.spider.rules import Game

FIRST_TRY, GROWTH, LONGEST_TRY = 30_000, 1.3, 150_000  # expansions before starting afresh
MOVE_COST = 0.05
REPEAT_PENALTY = 2.0  # added to a group's priority whenever one of its positions is expanded
TALLY = [16**rank for rank in range(14)]  # in a sum, hex digit n counts the columns ending in n
PEEKED = "The solver sees all the cards, even those face down and in the stock."

Trail = tuple["Trail", Step | None] | None  # a line, linked backwards so that lines share a start
# Priority, a ticket to break ties, moves so far, a position, a step still to make from it, trail.
Waiting = tuple[float, int, int, Position, Step | None, Trail]


class Queue:
    """Best first, with a novelty bonus: positions that expose the same ranks share a penalty."""

    def __init__(self) -> None:
        self.seen: set[Position] = set()
        self.groups: dict[int, list[Waiting]] = {}
        self.penalty: dict[int, float] = {}
        self.best: list[tuple[float, int, int]] = []  # (priority, ticket, group); some are stale

    def push(self, group: int, entry: Waiting) -> None:
        entries = self.groups.setdefault(group, [])
        heappush(entries, entry)
        if entries[0] is entry:
            heappush(self.best, (entry[0] + self.penalty.get(group, 0), entry[1], group))

    def pop(self, piles: Piles) -> tuple[Position, int, Trail] | None:
        """The next position not yet seen. It is only built now, as most never get this far."""
        while self.best:
            priority, ticket, group = heappop(self.best)
            entries, penalty = self.groups[group], self.penalty.get(group, 0)
            if not entries or entries[0][1] != ticket or entries[0][0] + penalty != priority:
                continue
            _, _, made, position, step, trail = heappop(entries)
            if step:
                position, trail = piles.after(position, step), (trail, step)
            if new := position not in self.seen:
                self.seen.add(position)
                self.penalty[group] = penalty = penalty + REPEAT_PENALTY
            if entries:
                heappush(self.best, (entries[0][0] + penalty, entries[0][1], group))
            if new:
                return position, made, trail
        return None


class SearchTry:
    """One search, with one set of weights."""

    def __init__(self, stock: Sequence[bytes], weights: Weights, split: bool) -> None:
        self.stock, self.piles, self.split = stock, Piles(weights.disorder), split
        self.queues = [Queue() for _ in range(len(stock) + 1)]  # by deals made
        self.tickets = count(0, -1)  # of equals, the newest goes first
        self.exhausted = False

    def search(self, start: Position, limit: float, budget: Budget) -> Play | None:
        self._enter(0, start, 0, None)
        limit += budget.expanded
        while budget.expanded < limit and not self.exhausted:
            self.exhausted = True
            for deals, queue in enumerate(self.queues):
                if taken := queue.pop(self.piles):
                    position, made, trail = taken
                    if deals == len(self.stock) and not any(position):
                        return _unwound(trail)
                    self.exhausted = False
                    budget.spend()
                    budget.generated += self._move(queue, position, made + 1, trail)
                    budget.generated += self._deal(deals, position, made + 1, trail)
        return None

    def _move(self, queue: Queue, position: Position, made: int, trail: Trail) -> int:
        piles = [self.piles[cards] for cards in position]
        priority, group = self._rate(position, made)
        options = list(self.piles.steps(position, self.split))
        for step, rest, grown in options:
            source, target = piles[step[0]], piles[step[1]]
            change = rest.disorder + grown.disorder - source.disorder - target.disorder
            shift = TALLY[rest.rank] + TALLY[grown.rank] - TALLY[source.rank] - TALLY[target.rank]
            entry = (priority + change, next(self.tickets), made, position, step, trail)
            queue.push(group + shift, entry)
        return len(options)

    def _deal(self, deals: int, position: Position, made: int, trail: Trail) -> int:
        if deals == len(self.stock) or not (ready := self.piles.filled(position)):
            return 0
        position, steps = ready
        for step in [*steps, None]:
            trail = trail, step
        self._enter(
            deals + 1, self.piles.dealt(position, self.stock[deals]), made + len(steps), trail
        )
        return 1

    def _enter(self, deals: int, position: Position, made: int, trail: Trail) -> None:
        priority, group = self._rate(position, made)
        self.queues[deals].push(group, (priority, next(self.tickets), made, position, None, trail))

    def _rate(self, position: Position, made: int) -> tuple[float, int]:
        priority, group = MOVE_COST * made, 0
        for cards in position:
            pile = self.piles[cards]
            priority += pile.disorder
            group += TALLY[pile.rank]
        return priority, group


def _unwound(trail: Trail) -> Play:
    line = []
    while trail:
        trail, step = trail
        line.append(step)
    return line[::-1]


def _win(start: Position, stock: Sequence[bytes], budget: Budget) -> Play | None:
    """A search that has gone astray seldom recovers, so start again with other weights."""
    chance, weights, limit, split = Seeded(0), Weights(), float(FIRST_TRY), False
    while True:
        attempt = SearchTry(stock, weights, split)
        line = attempt.search(start, limit, budget)
        if line is not None or (attempt.exhausted and split):
            return line
        split = split or attempt.exhausted
        weights = Weights(*(weight * (0.6 + 0.8 * chance.random()) for weight in Weights()))
        limit = min(limit * GROWTH, LONGEST_TRY)


def solve(
    state: Game,
    seconds: float | None = None,
    *,
    max_states: int | None = None,
    budget: Budget | None = None,
) -> Result:
    """A way to win, found by looking at all the cards. It need not be the shortest."""
    if not isinstance(state, Game):
        raise TypeError("solve needs a Spider game. Make one with spider.deal or spider.parse.")
    budget = Budget.within(budget, seconds, max_states)
    if proof := state.why_impossible():
        return report("impossible", budget, reason=proof, name="spider.solve")
    start, stock = pack(state), [pack_cards(row) for row in state.stock]
    try:
        line = _win(start, stock, budget)
        reason = "It ran out of moves worth trying, but it does not try them all."
    except OutOfBudget as limit:
        line, reason = None, str(limit)
    if line is None:
        return report("gave up", budget, reason=f"{reason} {PEEKED}", name="spider.solve")
    shortener = Shortener(start, stock, line, Piles(Weights().disorder))
    with suppress(OutOfBudget):  # a long win is better than none
        shortener.shorten(budget)
    return solved_by(state, unpack(shortener.line), budget, reason=PEEKED, name="spider.solve")


# A search that hurries wastes many moves, so its winning line is shortened afterwards.

REACH = 60  # how many moves apart two moves may be, and still be merged


class Shortener:
    """Every change keeps `line` a win, so it is safe to stop at any moment."""

    def __init__(self, start: Position, stock: Sequence[bytes], line: Play, piles: Piles) -> None:
        self.stock, self.piles, self.line = stock, piles, line
        self.path = self._walk((start, 0), line)

    def shorten(self, budget: Budget) -> None:
        index = len(self.line) - 1
        while index >= 0:
            budget.spend(0)
            if not (self._merge(index) or self._jump(index)):
                index -= 1

    def _merge(self, first: int) -> bool:
        """Cards that go from a to b, and later from b to c, may be able to go straight to c."""
        if not (step := self.line[first]):
            return False
        for last in range(first + 1, min(first + REACH, len(self.line))):
            onward = self.line[last]
            if onward and onward[0] == step[1]:
                between = self.line[first + 1 : last]
                for size in {step[2], onward[2]}:
                    direct: Play = [(step[0], onward[1], size)] if step[0] != onward[1] else []
                    for stretch in ([*direct, *between], [*between, *direct]):
                        if self._swap(first, last + 1, stretch):
                            return True
        return False

    def _jump(self, first: int) -> bool:
        """One move may reach a position that the line takes several to reach."""
        position, deals = self.path[first]
        later = {stop: index for index, stop in enumerate(self.path[first:], first)}
        for step, _, _ in self.piles.steps(position, split=True):
            last = later.get((self.piles.after(position, step), deals), 0)
            if last > first + 1:
                return self._swap(first, last, [step])
        return False

    def _swap(self, first: int, last: int, stretch: Play) -> bool:
        """Put a stretch in place of line[first:last], if it is legal and ends in the same place."""
        path = self._walk(self.path[first], stretch)
        if len(path) <= len(stretch) or path[-1] != self.path[last]:
            return False
        self.line[first:last], self.path[first : last + 1] = stretch, path
        return True

    def _walk(self, start: tuple[Position, int], line: Play) -> list[tuple[Position, int]]:
        """Each position on the way with the deals made so far, up to the first illegal step."""
        position, deals = start
        path = [start]
        for step in line:
            if step and self.piles.allows(position, step):
                position = self.piles.after(position, step)
            elif not step and all(position):
                position, deals = self.piles.dealt(position, self.stock[deals]), deals + 1
            else:
                break
            path.append((position, deals))
        return path
