"""Take the dithering out of a winning line: a search that hurries wastes many moves."""

from collections.abc import Sequence

from puzzlekit.search.budget import Budget
from puzzlekit.spider.packed import Line, Piles, Position

REACH = 60  # how many moves apart two moves may be, and still be merged


class Shortener:
    """Every change keeps `line` a win, so it is safe to stop at any moment."""

    def __init__(self, start: Position, stock: Sequence[bytes], line: Line, piles: Piles) -> None:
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
                    direct: Line = [(step[0], onward[1], size)] if step[0] != onward[1] else []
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

    def _swap(self, first: int, last: int, stretch: Line) -> bool:
        """Put a stretch in place of line[first:last], if it is legal and ends in the same place."""
        path = self._walk(self.path[first], stretch)
        if len(path) <= len(stretch) or path[-1] != self.path[last]:
            return False
        self.line[first:last], self.path[first : last + 1] = stretch, path
        return True

    def _walk(self, start: tuple[Position, int], line: Line) -> list[tuple[Position, int]]:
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
