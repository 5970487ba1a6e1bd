"""The searches for two players, on games whose answers are known from theory."""

import random
from dataclasses import dataclass
from math import inf

import pytest

from puzzlekit import IllegalMove, State
from puzzlekit.search import run
from puzzlekit.search.two_players import alphabeta, mcts, minimax


def take(pile):
    """Take one, two or three. Whoever takes the last wins, so a multiple of four is lost."""
    return [pile - count for count in (1, 2, 3) if count <= pile]


def lost(pile):
    return -1 if pile == 0 else 0


@dataclass(frozen=True)
class Pile(State):
    size: int

    def moves(self):
        return [f"take {self.size - left}" for left in take(self.size)]

    def after(self, move):
        return Pile(self.size - int(move[-1]))

    def is_goal(self):
        return self.size == 0

    def value(self):
        return lost(self.size)


LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


def crossed_out(board):
    return -any({board[int(i)] for i in line} in ({"X"}, {"O"}) for line in LINES)


def marks(board):
    mark = "XO"[board.count("X") - board.count("O")]
    free = [] if crossed_out(board) else [i for i in range(9) if board[i] == "."]
    return [board[:i] + mark + board[i + 1 :] for i in free]


@pytest.mark.parametrize("search", [minimax, alphabeta])
@pytest.mark.parametrize("pile", range(1, 13))
def test_a_multiple_of_four_is_lost(search, pile):
    score, child = search(pile, take, lost)
    assert (score, child) == ((1, pile - pile % 4) if pile % 4 else (-1, pile - 1))


@pytest.mark.parametrize("search", [minimax, alphabeta, mcts])
def test_a_finished_game_has_no_best_child(search):
    assert search(0, take, lost) == (-1, None)


@pytest.mark.parametrize("search", [minimax, alphabeta])
def test_depth_limits_what_is_seen(search):
    assert [search(5, take, lost, depth)[0] for depth in range(4)] == [0, 0, 0, 1]
    assert search(5, take, lost, depth=0)[1] is None
    assert search(4, take, lambda pile: 0 if pile else -inf) == (-inf, 3)


def test_noughts_and_crosses_is_a_draw_and_alphabeta_visits_the_published_count():
    result = run(alphabeta, "." * 9, marks, value=crossed_out)
    assert (result.outcome, result.score, result.expanded) == ("solved", 0, 18_297)


def test_alphabeta_agrees_with_minimax_on_random_trees():
    for seed in range(150):

        def branches(path, seed=seed):
            width = random.Random(f"{seed}{path}").randrange(not path, 5)
            return ((*path, i) for i in range(width))

        def worth(path, seed=seed):
            return random.Random(f"{path}{seed}").randrange(-5, 6)

        assert alphabeta((), branches, worth, 4) == minimax((), branches, worth, 4)


@pytest.mark.parametrize("depth", range(1, 7))
def test_with_best_moves_first_alphabeta_meets_knuth_and_moores_bound(depth):
    leaves = []
    alphabeta((), lambda p: [(*p, i) for i in range(3)], lambda p: leaves.append(p) or 0, depth)
    assert len(leaves) == 3 ** (depth // 2) + 3 ** ((depth + 1) // 2) - 1


@pytest.mark.parametrize("pile", [1, 2, 3, 5, 6, 7, 9, 10])
def test_mcts_finds_the_winning_move(pile):
    score, child = mcts(pile, take, lost, playouts=2000)
    assert child == pile - pile % 4 and 0.5 < score <= 1


def test_mcts_blocks_a_line_and_repeats_with_its_seed():
    answers = [mcts("XX..O....", marks, crossed_out, 300, seed) for seed in (1, 1, 2)]
    assert {child for _, child in answers} == {"XXO.O...."}
    assert answers[0] == answers[1] != answers[2]
    with pytest.raises(ValueError, match="playouts must be"):
        mcts(5, take, lost, playouts=0)


@pytest.mark.parametrize("search", [minimax, alphabeta, mcts])
def test_run_uses_a_states_own_moves_and_value(search):
    result = run(search, Pile(6))
    assert (result.outcome, result.move, result.path) == ("solved", "take 2", None)
    assert result.score > 0 and "best move take 2" in repr(result)


def test_run_measures_a_learners_function_whatever_it_calls_its_parameters():
    def mine(pile, moves, worth):
        scored = [(-mine(child, moves, worth)[0], child) for child in moves(pile)]
        return max(scored, default=(worth(pile), None))

    result = run(mine, 3, take, value=lost)
    assert (result.score, result.move, result.expanded, result.generated) == (1, 0, 8, 7)


def test_run_gives_up_at_its_limit():
    result = run(minimax, Pile(40), max_states=100)
    assert (result.outcome, result.score, result.expanded) == ("gave up", None, 100)


def test_run_names_what_is_wrong_with_an_answer():
    with pytest.raises(TypeError, match=r"returns \(score, best child\), not 1"):
        run(lambda start, neighbours, value: 1, Pile(5))
    with pytest.raises(IllegalMove, match="not one move from the start"):
        run(lambda start, neighbours, value: (1, Pile(0)), Pile(5))
    with pytest.raises(TypeError, match="pass value="):
        run(minimax, 5, take)
