"""Lesson 15's large experiment: the same deals, played with and without peeking."""

from typing import Any

from puzzlekit import spider

DEALS, MAX_STATES = 100, 200_000


def peeking() -> list[dict[str, Any]]:
    """A row for each deal: the states that the solver needed, if it won, and how Hint fared."""
    rows = []
    for suits in (1, 2, 4):
        for seed in range(DEALS):
            game = spider.deal(suits, seed)
            result = spider.solve(game, seconds=float("inf"), max_states=MAX_STATES)
            *_, end = game, *spider.autoplay(game)
            needed = result.expanded if result.outcome == "solved" else None
            rows.append({"suits": suits, "seed": seed, "needed": needed, "fair": end.is_goal()})
    return rows


FIGURES = {"spider_peeking": peeking}
