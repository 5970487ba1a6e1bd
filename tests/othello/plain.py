"""Othello written again on a dict of (row, col), sharing nothing with the package."""

import random
from itertools import product

from puzzlekit import othello


def grid(position):
    return {divmod(index, position.size): disc for index, disc in enumerate(position.cells)}


def successors(board, colour):
    """For each legal square's name, the board after it."""
    other, found = "XO".replace(colour, ""), {}
    for (row, col), disc in board.items():
        turned = []
        for down, right in product((-1, 0, 1), repeat=2):
            run, at = [], (row + down, col + right)
            while disc == "-" and board.get(at) == other:
                run.append(at)
                at = at[0] + down, at[1] + right
            turned += run if board.get(at) == colour else []
        if turned:
            found[f"{chr(97 + col)}{row + 1}"] = board | dict.fromkeys(
                [(row, col), *turned], colour
            )
    return found


def random_game(seed, size=8):
    chance, game = random.Random(seed), [othello.new(size)]
    while moves := game[-1].moves():
        game.append(game[-1].after(chance.choice(moves)))
    return game


def scattered(seed, size):
    """Discs at random, which gives long runs and crowded edges more often than play does."""
    chance = random.Random(seed)
    weights = [chance.randint(1, 6) for _ in "XO-"]
    return othello.parse(
        "".join(chance.choices("XO-", weights, k=size**2)), turn=chance.choice("XO")
    )
