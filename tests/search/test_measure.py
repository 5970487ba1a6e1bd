from dataclasses import dataclass

import pytest

from puzzlekit import IllegalMove, State, graphs, othello, search

BLACKBOARD = graphs.parse("S-A 1, S-B 4, A-B 2, A-C 5, A-G 12, B-C 2, C-G 3", "S", "G")


def test_cost_is_by_the_option_or_the_states_own_prices_or_one_a_move():
    assert search.run(search.bfs, BLACKBOARD).cost == 13
    assert search.run(search.uniform_cost, BLACKBOARD).cost == 8
    assert search.run(search.bfs, BLACKBOARD, cost=lambda a, b: 10).cost == 20
    assert search.run(search.bfs, 0, lambda n: [n + 1], lambda n: n == 3).cost == 3
    assert search.run(search.bfs, BLACKBOARD, max_states=1).cost is None


def test_the_peak_frontier_of_a_binary_tree_is_its_last_row():
    def below(n):
        return [2 * n, 2 * n + 1] if n < 16 else []

    assert search.run(search.bfs, 1, below, lambda n: False).peak_frontier == 16
    assert search.run(search.dfs, 1, below, lambda n: False).peak_frontier == 5


def test_a_limit_holds_beside_a_budget_and_leaves_it_alone():
    budget = search.Budget()
    result = search.run(search.bfs, graphs.romania(), max_states=3, budget=budget)
    assert (result.outcome, result.expanded, budget.expanded) == ("gave up", 3, 3)
    assert search.run(search.bfs, graphs.romania(), budget=budget).outcome == "solved"


@dataclass(frozen=True)
class Purse(State):
    coins: int

    def moves(self):
        return [1, 2]

    def after(self, move):
        return Purse(self.coins + move)

    def is_goal(self):
        return self.coins == 4

    def value(self):
        return self.coins


def test_a_third_parameter_of_any_name_is_given_the_goal_test_unless_a_value_is_passed():
    def finds(start, onward, done):
        return search.bfs(start, onward, done)

    def plays(position, onward, done):
        return search.minimax(position, onward, done, depth=1)

    assert search.run(finds, Purse(0)).moves == [2, 2]
    position = othello.new()
    assert search.run(plays, position, value=type(position).value).score == 3  # 4 discs against 1
    with pytest.raises(IllegalMove, match="pass value="):
        search.run(plays, position)


def test_a_function_is_run_once_and_a_third_parameter_with_a_default_keeps_it():
    limits = []

    def flood(start, neighbours, limit=None):
        limits.append(limit)

    search.run(flood, Purse(0))
    assert limits == [None]


def test_states_whose_copies_are_unequal_are_refused_before_the_search():
    class Unequal(Purse):
        __eq__, __hash__ = object.__eq__, object.__hash__

        def after(self, move):
            return Unequal(self.coins + move)

    with pytest.raises(TypeError, match="dataclass"):
        search.run(search.bfs, Unequal(0))
