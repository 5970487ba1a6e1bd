"""Random choices that one seed repeats on every machine and in every release.

Python promises that only of `Random.random`, so `shuffle` and `choice` are built on it here.
"""

import random
import secrets
from collections.abc import Iterable, Sequence
from typing import TypeVar

from puzzlekit.reading import whole_number

T = TypeVar("T")
MAX_SEED = 2**63 - 1


def settle_seed(seed: int | None) -> int:
    """The given seed, checked, or a fresh one that is short enough to read out to a class."""
    return secrets.randbelow(10**6) if seed is None else whole_number("seed", seed, 0, MAX_SEED)


class Seeded:
    def __init__(self, seed: int | str) -> None:
        self.random = random.Random(seed).random

    def below(self, count: int) -> int:
        return int(self.random() * count)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pile = list(items)
        for last in range(len(pile) - 1, 0, -1):
            other = self.below(last + 1)
            pile[last], pile[other] = pile[other], pile[last]
        return pile
