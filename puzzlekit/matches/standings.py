"""A tournament's results. Matplotlib loads only when they are drawn."""

from dataclasses import dataclass, field
from itertools import accumulate
from math import sqrt
from typing import Any

from puzzlekit.draw.palette import GREY, WHITE
from puzzlekit.wording import aligned, counted, shortened

# One game, with the keys "seed", "first" and "second" (the players' names), "moves", and "value"
# (of its end, to the first player). A forfeited game also has "forfeits", which gives the reason
# under the name of the player at fault.
Played = dict[str, Any]

MAX_CROSS_TABLE = 6  # players; with more, a column for each would not fit a screen


@dataclass(frozen=True, repr=False)
class Standings:
    """Who beat whom. A win counts 1 and a draw a half."""

    games: list[Played]
    start: Any = field(default=None, compare=False)

    @property
    def names(self) -> list[str]:
        """The players, best first."""
        names = dict.fromkeys(side for game in self.games for side in self._names(game))
        return sorted(names, key=self.share, reverse=True)

    def share(self, name: str, against: str | None = None) -> float:
        """The share of the points that a player won, from 0 to 1."""
        points = self._points(name, against)
        return sum(points) / len(points)

    def interval(self, name: str, against: str | None = None) -> tuple[float, float]:
        """Where the true share probably lies: Wilson's 95% interval, honest even at 100%."""
        share, count = self.share(name, against), len(self._points(name, against))
        doubt = 1.96**2 / count
        middle, reach = share + doubt / 2, sqrt(doubt * share * (1 - share) + doubt**2 / 4)
        low, high = (middle - reach) / (1 + doubt), (middle + reach) / (1 + doubt)
        return max(0.0, min(low, share)), min(1.0, max(high, share))

    def history(self, first: str, second: str, number: int = 0) -> list[Any]:
        """The positions of a game, for `replay`. `number` counts that pairing's games from 0."""
        games = [game for game in self.games if self._names(game) == (first, second)]
        if not 0 <= number < len(games):
            played = counted(len(games), "game")
            raise ValueError(f"{first!r} moved first in {played} against {second!r}.")
        moves = self._moves(games[number])
        return list(accumulate(moves, lambda state, move: state.after(move), initial=self.start))

    def plot(self, *, title: str | None = None, ax: Any = None) -> Any:
        """Each player's share of the points, with its error bar and any forfeits."""
        from puzzlekit.plots import bars

        names = self.names
        forfeits = {name: len(self._reasons(name)) for name in names}
        labels = {n: f"{n} (forfeited {count:,})" if count else n for n, count in forfeits.items()}
        if forfeits[names[1]] and len(names) == 2:
            finding = f"{names[1]} forfeited: print the standings to see why"
        elif self.interval(names[0])[0] > self.interval(names[1])[1]:
            finding = f"{names[0]} is clearly best"
        else:
            finding = "No clear winner: the error bars overlap"
        games = len(self._points(names[0], None))
        ax = bars(
            {labels[name]: self.share(name) for name in names},
            title=title or finding,
            xlabel=f"share of the points in {games:,} games each, with 95% error bars",
            errors={labels[name]: self.interval(name) for name in names},
            percent=True,
            ax=ax,
        )
        ax.axvline(0.5, color=GREY, linestyle="--", linewidth=1)
        for share in ax.texts:  # so that the line does not strike a number out
            share.set_bbox({"facecolor": WHITE, "linewidth": 0, "pad": 1})
        return ax

    # How a game is written down. Othello has its own way.

    def _names(self, game: Played) -> tuple[str, str]:
        return game["first"], game["second"]

    def _value(self, game: Played) -> float:
        return game["value"]

    def _moves(self, game: Played) -> list[Any]:
        return game["moves"]

    # As text

    def __repr__(self) -> str:
        names = self.names
        if len(names) > MAX_CROSS_TABLE:
            return "\n".join(self._ranking(names))
        at_fault = [name for name in names if self._forfeits(name)]
        forfeits = [f"{name} {self._forfeits(name)}" for name in at_fault]
        return "\n".join([*self._cross_table(names), *forfeits])

    def _cross_table(self, names: list[str]) -> list[str]:
        """A row for each player, with its share against the player of each column."""
        rows = [["", *names, "overall"]]
        for name in names:
            shares = [
                "-" if other == name else _percent(self.share(name, other)) for other in names
            ]
            rows.append([name, *shares, _percent(self.share(name))])
        return aligned(rows, str.rjust)

    def _ranking(self, names: list[str]) -> list[str]:
        """A line for each player. Players with one share have one place."""
        shares = [self.share(name) for name in names]
        rows = [["", "player", "share", "won", "drew", "lost"]]
        for name, share in zip(names, shares):
            counts = [str(self._points(name, None).count(points)) for points in (1, 0.5, 0)]
            rows.append(
                [str(shares.index(share) + 1), shortened(name, 24), _percent(share), *counts]
            )
        reasons = ["", *map(self._forfeits, names)]
        lines = zip(aligned(rows, str.rjust), reasons)
        return [shortened(f"{line}  {why}".rstrip(), 130) for line, why in lines]

    def _forfeits(self, name: str) -> str:
        """How many games a player forfeited, and the first reason. Empty if there were none."""
        reasons = self._reasons(name)
        return f"forfeited {len(reasons):,}: {reasons[0]}" if reasons else ""

    def _reasons(self, name: str) -> list[str]:
        return [game["forfeits"][name] for game in self.games if name in game.get("forfeits", ())]

    def _points(self, name: str, against: str | None) -> list[float]:
        points = []
        for game in self.games:
            (first, second), value = self._names(game), self._value(game)
            for own, other, lead in ((first, second, value), (second, first, -value)):
                if own == name and against in (None, other):
                    if lead < 0 or name in game.get("forfeits", ()):
                        points.append(0.0)
                    else:
                        points.append(1.0 if lead > 0 else 0.5)
        if not points:
            opponent = f" against {against!r}" if against else ""
            raise ValueError(f"{name!r} played no games{opponent}.")
        return points


def _percent(share: float) -> str:
    """With a decimal where there is one, so that 57.5% and 42.5% still add up."""
    return f"{round(100 * share, 1):g}%"
