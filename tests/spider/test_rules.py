import random
import subprocess
import sys
from collections import Counter

import pytest

from puzzlekit import IllegalMove, spider
from tests.contract import check_contract
from tests.outside import reference
from tests.spider.positions import DEAD, DEALT_HOME, FINISHING, MIXED, position, run


@pytest.mark.parametrize("start", [spider.deal(1, 1), spider.deal(4, 2), MIXED, DEALT_HOME])
def test_contract(start):
    check_contract(start, spider.parse, steps=40)


@pytest.mark.parametrize("suits", [1, 2, 4])
def test_a_deal_has_the_right_shape_and_cards(suits):
    game = spider.deal(suits, seed=5)
    assert [(len(down), len(up)) for down, up in game.columns] == [(5, 1)] * 4 + [(4, 1)] * 6
    assert [len(row) for row in game.stock] == [10] * 5
    cards = Counter(str(game).replace("|", "").replace("stock:", "").split())
    assert len(cards) == 13 * suits and set(cards.values()) == {8 // suits}


def test_a_number_is_the_same_deal_for_ever():
    """Held to the recipe in the manual, and to the cards themselves."""
    for seed in (0, 1, 2**63 - 1):
        pack = [rank + suit for suit in "SHCDSHCD" for rank in "A23456789TJQK"]
        chance = random.Random(seed)
        for last in range(103, 0, -1):
            other = int(chance.random() * (last + 1))
            pack[last], pack[other] = pack[other], pack[last]
        rows = [pack[i:54:10] for i in range(10)] + [pack[i : i + 10] for i in range(54, 104, 10)]
        assert spider.deal(seed=seed) == spider.parse(rows)
    exposed = [" ".join(str(up[0]) for _, up in spider.deal(n, 1).columns) for n in (4, 2, 1)]
    assert exposed == [
        "8S 7D 6C 8H 6H 6S QS 4H 3C TD",
        "8S 7H 6S 8H 6H 6S QS 4H 3S TH",
        "8S 7S 6S 8S 6S 6S QS 4S 3S TS",
    ]


def test_an_unnumbered_deal_is_given_a_number_that_repeats_it():
    game = spider.deal()
    assert game.suits == 4 and spider.deal(seed=game.seed) == game


@pytest.mark.parametrize("suits", [0, 3, "4", 2.0, True, None, [1]])
def test_other_numbers_of_suits_are_refused(suits):
    with pytest.raises(ValueError, match="1, 2 or 4"):
        spider.deal(suits)


def test_the_moves_listed_are_those_that_the_rules_as_written_allow():
    def allowed(source, target, size):
        cards = source.up[-size:]
        ranks = [card.rank for card in cards]
        in_order = ranks == list(range(ranks[0], ranks[0] - size, -1))
        fits = not target.up or target.up[-1].rank == ranks[0] + 1
        return in_order and len({card.suit for card in cards}) == 1 and fits

    for game in spider.solve(spider.deal(2, seed=3)).path:
        expected = {
            f"{a} {b} {size}"
            for a, source in enumerate(game.columns, 1)
            for b, target in enumerate(game.columns, 1)
            for size in range(1, len(source.up) + 1)
            if a != b and allowed(source, target, size)
        }
        if game.stock and all(up for _, up in game.columns):
            expected.add("deal")
        assert set(map(str, game.moves())) == expected


def test_a_finished_run_leaves_and_uncovered_cards_turn_up():
    after = FINISHING.after("2 1 1")
    assert after == position("| 2H", "| AH", f"| {run('H', 13, 3)}")
    assert after.finished == FINISHING.finished + "S" and not after.is_goal()
    assert after.after("1 3 1").after("2 3 1").is_goal()


def test_a_deal_can_finish_a_run():
    after = DEALT_HOME.after("deal")
    assert str(after.columns[0]) == "| QH" and after.finished[-1] == "S" and not after.stock


def test_king_to_ace_in_mixed_suits_stays():
    game = position(f"| {run('S', 13, 2)}", "| AH", f"AS | {run('H', 13, 2)}").after("2 1 1")
    assert len(game.columns[0].up) == 13


@pytest.mark.parametrize(
    ("game", "move", "rule"),
    [
        (MIXED, "1 2 1", "5 of spades cannot go on the 7 of hearts"),
        (MIXED, "1 8 4", "run in one suit"),
        (MIXED, "1 8 5", "4 cards face up"),
        (MIXED, "8 1 1", "0 cards face up"),
        (MIXED, "1 1 1", "another column"),
        (MIXED, "1 8 0", "at least one card"),
        (MIXED, "0 8 1", "from 1 to 10"),
        (MIXED, "1 11 1", "from 1 to 10"),
        (MIXED, "deal", "stock is empty"),
        (DEALT_HOME.after("3 2 1"), "deal", "No deal while a column is empty: fill column 3"),
    ],
)
def test_a_refusal_states_the_rule(game, move, rule):
    with pytest.raises(IllegalMove, match=rule):
        game.after(move)


@pytest.mark.parametrize("typed", [" 1  3 3\n", "1,3,3", "１　３　３", "1→3 3", "1-3 3"])
def test_moves_as_people_type_them(typed):
    assert MIXED.after(typed) == MIXED.after("1 3 3")


def test_a_game_with_no_move_is_over_but_not_won():
    assert DEAD.moves() == [] and DEAD.is_over() and not DEAD.is_goal()


def test_published_lines_replay_to_a_win():
    data = reference("spider_solutions.json")
    for solution in data["solutions"]:
        game, completed = spider.parse(data), []
        for number, action in enumerate(solution["actions"], 1):
            before, game = game, game.after(action)
            completed += [[number, suit] for suit in game.finished[len(before.finished) :]]
        assert game.is_goal() and completed == solution["runs_completed"]


def test_solving_loads_nothing_heavy():
    script = (
        "import sys; from puzzlekit import spider; spider.solve(spider.deal(1, 1));"
        "assert not {'ipywidgets', 'matplotlib', 'numpy', 'PIL'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
