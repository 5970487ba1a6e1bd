"""One seed gives one game in every release. seeded_games.json is a record, and is never edited."""

import hashlib
import json
from itertools import islice
from pathlib import Path

from puzzlekit import klotski, othello, search, snake, spider, tiles

SEEDS = (0, 1, 7, 31_999, 32_001, 2**40)


def _walk(state):
    """Thirty moves chosen by their place in `moves()`, which holds that order too."""
    for turn in range(30):
        yield state, state.moves()
        if state.is_over() or not state.moves():
            return
        state = state.after(state.moves()[turn * 7 % len(state.moves())])


def _digest(items):
    text = "\n".join(f"{state}\n{[str(move) for move in moves]}" for state, moves in items)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def seeded_games():
    starts = {f"klotski {name}": board for name, board in klotski.layouts.items()}
    starts |= {f"othello {size}": othello.new(size) for size in (4, 6, 8)}
    games = {}
    for seed in SEEDS:
        starts |= {f"spider {suits} {seed}": spider.deal(suits, seed) for suits in (1, 2, 4)}
        for rows, cols in ((2, 3), (3, 3), (4, 4), (5, 7)):
            starts[f"tiles {rows}x{cols} {seed}"] = tiles.shuffled(rows, cols, seed)
            starts[f"tiles {rows}x{cols} {seed} near"] = tiles.shuffled(rows, cols, seed, moves=9)
        for pilot in ("bfs", "cycle", "shortcut"):
            states = islice(snake.autoplay(snake.new(6, 8, seed), pilot), 150)
            games[f"snake {pilot} {seed}"] = _digest((state, ()) for state in states)
        games[f"mcts {seed}"] = str(search.mcts(othello.new(4), playouts=30, seed=seed))
    return games | {name: _digest(_walk(start)) for name, start in starts.items()}


def test_a_seed_gives_the_game_that_it_gave():
    recorded = json.loads(Path(__file__).with_name("seeded_games.json").read_text("utf-8"))
    assert recorded.items() <= seeded_games().items()
