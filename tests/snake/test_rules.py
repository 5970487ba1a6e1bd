import pickle
import random
from collections import Counter
from functools import partial
from itertools import islice

import numpy as np
import pytest

from puzzlekit import IllegalMove, snake
from tests.contract import check_contract
from tests.outside import reference
from tests.snake import plain


@pytest.mark.parametrize("solid", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_the_contract(seed, solid):
    start = snake.new(4 + seed, 7, seed, length=1 + seed, tail_is_solid=solid)
    check_contract(start, partial(snake.parse, seed=seed, tail_is_solid=solid), seed)


def test_the_rules_agree_with_a_plain_version():
    chance, meals, crashes = random.Random(1), 0, 0
    for seed in range(200):
        game = snake.new(4, 5, seed, length=chance.randint(1, 6), tail_is_solid=seed % 2 == 0)
        while not game.is_over():
            bodies = {move: plain.moved(game, game.body, move, game.food) for move in "UDLR"}
            for move, body in bodies.items():
                child = game.after(move)
                assert child.body == (body or game.body) and child.food not in child.body
                assert child.is_over() == (body is None or len(body) == 20)
                assert (child.food != game.food) == (child.length > game.length)
            game = game.after(chance.choice([move for move in bodies if bodies[move]] or "U"))
        meals, crashes = meals + game.length, crashes + (not game.is_goal())
    assert meals > 1200 and crashes > 100


def test_the_head_may_follow_the_tail_unless_it_is_solid():
    assert str(snake.parse("v<*/>H.").after("U")) == "vH*\n>^."
    crashed = snake.parse("v<*/>H.", tail_is_solid=True).after("U")
    assert crashed.is_over() and not crashed.is_goal() and crashed.moves() == []
    with pytest.raises(IllegalMove, match="game is over"):
        crashed.after("R")


@pytest.mark.parametrize("solid", [False, True])
def test_recorded_games_replay_to_a_full_board(solid):
    for record in reference("snake_games.json"):
        size = record["rows"], record["columns"]
        game = snake.new(*size, body=[record["start"]], foods=record["food"], tail_is_solid=solid)
        meals = []
        for count, move in enumerate(record["moves"], 1):
            before, game = game, game.after(move)
            meals += [count] * (game.length - before.length)
        assert meals == record["eaten_at_step"]
        assert game.is_goal() and game.food is None and game.length == record["final_length"]


def test_food_is_uniform_over_the_free_cells():
    firsts = [snake.new(3, 4, seed, body=[(0, 1), (0, 0)]) for seed in range(4000)]
    seconds = [game.after("R") for game in firsts if game.food == (0, 2)]
    for games, free in (firsts, 10), (seconds, 9):
        counts, due = Counter(game.food for game in games), len(games) / free
        assert len(counts) == free
        assert sum((n - due) ** 2 / due for n in counts.values()) < 26  # chi-squared, p = 0.001


def test_a_seed_rests_only_on_what_python_promises():
    free = [(r, c) for r in range(10) for c in range(10) if r != 1 or c > 2]
    assert snake.new(10, 10, seed=7).food == free[int(random.Random("7 3").random() * 97)]


def test_the_array():
    game = snake.parse(">H./..*")
    assert game.grid().tolist() == np.array(game).tolist() == [[1, 1, 0], [0, 0, -1]]


def test_a_new_snake_lies_along_row_1_and_fits_any_board():
    assert snake.new(6, 6).body == snake.new(5, 5).body == ((1, 2), (1, 1), (1, 0))
    for rows in range(1, 6):
        for cols in range(1, 6):
            for length in range(1, rows * cols + 1):
                game = snake.new(rows, cols, 0, length)
                assert game.length == length and snake.new(rows, cols, 0, body=game.body) == game


def test_a_long_game_can_be_pickled():
    *_, game = islice(snake.autoplay(snake.new(64, 64, seed=1, length=3000), "cycle"), 2500)
    assert pickle.loads(pickle.dumps(game)) == game


@pytest.mark.parametrize("spelling", ["u", "Up", " UP ", "Ｕ", "↑"])
def test_a_move_may_be_spelt_out(spelling):
    assert snake.new().after(spelling).head == (0, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": 65}, "rows must be .* 1 to 64"),
        ({"cols": 2.5}, "cols must be"),
        ({"length": 101}, "length must be .* 1 to 100"),
        ({"seed": "x"}, "seed must be"),
        ({"tail_is_solid": "no"}, "True or False"),
        ({"body": []}, "at least one cell"),
        ({"body": (0, 0)}, "list of .row, col. cells"),
        ({"body": [(0, 0), (1, 1)]}, "broken"),
        ({"body": [(0, 0), (0, 1), (0, 0)]}, "twice"),
        ({"body": [(-1, 0)]}, "A row in body"),
        ({"foods": [(0, 10)]}, "A column in foods"),
        ({"foods": [(1, 1)]}, "under the snake"),
    ],
)
def test_a_bad_start_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        snake.new(**options)


def test_games_are_equal_only_if_the_same_food_is_to_come():
    one, other = (snake.new(3, 5, foods=[(1, 3), later]) for later in [(0, 0), (2, 2)])
    assert one != other and one == snake.new(3, 5, foods=[(1, 3), (0, 0)])
