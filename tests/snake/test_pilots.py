import random
from collections import Counter
from itertools import islice, pairwise, product

import pytest

from puzzlekit import snake
from puzzlekit.course.figures import shipped
from puzzlekit.snake import PilotError, Plan
from tests.snake import plain

SURE = ["cycle", "shortcut", "tree"]
both_rules = pytest.mark.parametrize("solid", [False, True])


def random_games(count, solid, sides=(3, 4, 5)):
    chance = random.Random(3)
    for seed in range(count):
        rows, cols = chance.choice(sides), chance.choice(sides)
        body = plain.random_body(chance, rows, cols)
        yield snake.new(rows, cols, seed, tail_is_solid=solid, body=body)


def followed(game, plan):
    for move in plan.moves:
        game = game.after(move)
    return game


def test_dfs_finds_a_path_just_when_the_food_is_joined_to_the_head():
    found = Counter()
    for game in random_games(500, solid=True):
        plan, joined = snake.pilots["dfs"](game), game.food in plain.flooded(game)
        assert ("no path" not in plan.note) == joined
        assert followed(game, plan).length == game.length + joined
        assert joined or set(plan.searched) == plain.flooded(game)
        found[joined] += 1
    assert min(found[True], found[False]) > 30


def test_dfs_copes_with_the_largest_board():
    game = snake.new(64, 64, body=[(0, 0)], foods=[(0, 63)])
    assert len(snake.pilots["dfs"](game).moves) == 4095  # up and down every column
    walled = snake.new(64, 64, body=[(62, 63), (62, 62), (63, 62)], foods=[(63, 63)]).after("U")
    walled = snake.new(64, 64, body=[*walled.body, (63, 62)], foods=[walled.food])
    plan = snake.pilots["dfs"](walled)
    assert "no path" in plan.note and len(plan.searched) == 4092


@both_rules
def test_bfs_and_astar_are_as_short_as_a_search_over_whole_bodies(solid):
    waited = 0
    for game in random_games(1200, solid):
        best = plain.steps_to_food(game)
        waited += best is not None and game.food not in plain.flooded(game)
        for name in "bfs", "astar":
            plan = snake.pilots[name](game)
            if best is None:
                assert "no path" in plan.note
            else:
                assert len(plan.moves) == best, f"{name}\n{game}"
                assert followed(game, plan).length == game.length + 1
    assert waited > 30


def test_on_an_open_board_astar_searches_only_its_path():
    game = snake.new(20, 20, body=[(0, 0)], foods=[(19, 19)])
    assert [len(snake.pilots[name](game).searched) for name in ("bfs", "astar")] == [400, 39]


@both_rules
def test_safe_can_reach_its_tail_after_every_meal(solid):
    meals = 0
    for seed in range(25):
        game = snake.new(6, 5, seed, tail_is_solid=solid)
        for before, after in pairwise([game, *islice(snake.autoplay(game, "safe"), 150)]):
            if after.length > before.length and not after.is_goal():
                meals += 1
                assert plain.flooded(after) & set(plain.touching(after.body[-1])), str(after)
    assert meals > 400


def test_safe_refuses_the_meal_that_kills_bfs():
    game = snake.parse("*.H../>>^../^..../^<<..")
    assert snake.trial(game, "bfs") == {"outcome": "crashed", "steps": 3, "length": 9}
    assert "cut it off" in snake.pilots["safe"](game).note
    assert snake.trial(game, "safe")["length"] > 9


@both_rules
@pytest.mark.parametrize("pilot", SURE)
def test_thousands_of_small_games_are_all_won(pilot, solid):
    sizes = [(2, 2), (2, 4), (4, 2), (4, 4), (2, 6), (4, 6), (6, 4)]
    sizes += [(6, 6)] if pilot == "tree" else [(2, 3), (3, 2), (3, 4), (4, 3), (5, 4), (4, 5)]
    chance = random.Random(4)
    for seed in range(1000):
        rows, cols = chance.choice(sizes)
        length = chance.choice([1, 2, 3, chance.randrange(1, rows * cols)])
        game = snake.new(rows, cols, seed, length, solid)
        assert snake.trial(game, pilot)["outcome"] == "won", (rows, cols, seed, length)


@both_rules
@pytest.mark.parametrize("pilot", SURE)
def test_no_fall_of_the_food_can_beat_them(pilot, solid):
    """Every body that can arise on 4x4, with the food on every free cell."""
    bodies = [snake.new(4, 4, length=1).body]
    seen, cells = set(bodies), list(product(range(4), repeat=2))
    for body in bodies:
        for food in set(cells) - set(body):
            game = snake.new(4, 4, body=body, foods=[food], tail_is_solid=solid)
            fed = next(s for s in snake.autoplay(game, pilot) if s.length > game.length)
            if fed.body not in seen:
                seen.add(fed.body)
                bodies.append(fed.body)
    assert {len(body) for body in seen} == set(range(1, 17))


@both_rules
@pytest.mark.parametrize("pilot", SURE)
def test_they_can_take_over_from_themselves_at_any_move(pilot, solid):
    def forgetful(game):
        return snake.pilots[pilot](game).moves[0]

    for seed in range(15):
        assert snake.trial(snake.new(6, 6, seed, 1, solid), forgetful)["outcome"] == "won"


@both_rules
@pytest.mark.parametrize("pilot", SURE)
def test_from_any_position_they_win_or_decline_before_moving(pilot, solid):
    outcomes = Counter()
    for game in random_games(250, solid, sides=(4, 4, 6)):
        try:
            snake.pilots[pilot](game)
        except PilotError as refusal:
            assert "cannot promise" in str(refusal)
            outcomes["declined"] += 1
        else:
            outcomes[snake.trial(game, pilot)["outcome"]] += 1
    assert outcomes.keys() == {"won", "declined"} and outcomes["won"] > 60


@pytest.mark.parametrize(
    ("pilot", "size", "reason"),
    [
        ("cycle", (5, 5), "even number of cells"),
        ("shortcut", (1, 6), "no room to turn"),
        ("tree", (5, 6), "2x2 blocks"),
    ],
)
def test_they_say_why_a_board_will_not_do(pilot, size, reason):
    with pytest.raises(PilotError, match=reason):
        snake.trial(snake.new(*size), pilot)


def test_the_cycle_takes_as_long_as_theory_says():
    # With k cells free, the steps to the food have mean (k + 1) / 2 and variance (k² - 1) / 12.
    steps = [snake.trial(snake.new(4, 4, seed, 1), "cycle")["steps"] for seed in range(400)]
    error = (sum(k * k - 1 for k in range(1, 16)) / 12 / 400) ** 0.5
    assert sum(steps) / 400 == pytest.approx(15 * 18 / 4, abs=3 * error)


def test_the_shipped_figure_is_what_the_pilots_do():
    rows = [row for row in shipped("snake_steps_by_size") if row["size"] <= 10]
    assert {row["pilot"] for row in rows} == set(SURE)
    for row in rows:
        game = snake.new(row["size"], row["size"], row["seed"])
        assert snake.trial(game, row["pilot"]).items() <= row.items()


def peeking(game):
    """Would steer by where the next food falls, if it could learn that."""
    plan = snake.pilots["bfs"](game)
    food = followed(game, plan).food or (0, 0)
    return snake.pilots["dfs"](game) if sum(food) % 2 else plan


@pytest.mark.parametrize("pilot", [*snake.pilots, peeking])
def test_changing_future_food_never_changes_a_move(pilot):
    def heads_until_a_meal(game):
        heads = []
        for state in islice(snake.autoplay(game, pilot), 100):
            heads.append(state.head)
            if state.length > game.length:
                break
        return heads

    layer = "tree" if pilot == "tree" else "shortcut"  # of bodies that the pilot will accept
    for game in list(snake.autoplay(snake.new(6, 6, seed=5), layer))[:-1:9]:
        futures = [(1, []), (2, []), (1, [(0, 0)]), (3, [(5, 4), (2, 2)])]
        twins = [snake.new(6, 6, s, body=game.body, foods=[game.food, *f]) for s, f in futures]
        first, *others = map(heads_until_a_meal, twins)
        assert first and all(other == first for other in others)


@pytest.mark.parametrize("answer", ["right", ["R", "R"], ("R",), Plan("R"), Plan(["R"], [[0, 1]])])
def test_a_pilot_may_return_a_move_a_list_or_a_plan(answer):
    states = list(snake.autoplay(snake.parse(">H.*"), lambda game: answer))
    assert [str(state) for state in states[:2]] == [".>H*", "*>>H"]


@pytest.mark.parametrize(
    ("pilot", "message"),
    [
        (lambda game: 1 / 0, "raised ZeroDivisionError.*line"),
        (lambda game: None, "returned None"),
        (lambda game: [], r"returned \[\]"),
        (lambda game: "north", "returned 'north'"),
        (lambda game: [(1, 2), (1, 3)], "Plan.along"),
        (lambda game: Plan.along([(1, 2), (3, 3)]), "path is broken"),
        (lambda game: Plan.along([(5, 5), (5, 6)]), "starts with the head"),
        (lambda game: Plan(["R"], [(99, 0)]), "cells of the board"),
        (lambda game: Plan(["R"], 7), "cells of the board"),
        (lambda game: list("DLUR"), "not eaten for 500 moves"),
    ],
)
def test_a_faulty_pilot_is_stopped_with_a_message(pilot, message):
    with pytest.raises(PilotError, match=message):
        list(snake.autoplay(snake.new(foods=[(9, 9)]), pilot))


def test_a_trial_counts_starving_as_a_loss():
    row = snake.trial(snake.new(foods=[(9, 9)]), lambda game: list("DLUR"))
    assert row == {"outcome": "starved", "steps": 500, "length": 3}


@pytest.mark.parametrize("name", snake.pilots)
def test_a_finished_game_needs_no_plan(name):
    full = snake.new(4, 4, length=16)
    assert list(snake.autoplay(full, name)) == []
    with pytest.raises(PilotError, match="game is over"):
        snake.pilots[name](full)


def test_wrong_arguments_are_refused_at_the_call():
    with pytest.raises(ValueError, match="one of dfs, bfs"):
        snake.autoplay(snake.new(), "greedy")
    with pytest.raises(TypeError, match="flies a game"):
        snake.autoplay("bfs", snake.new())
