from itertools import permutations

import networkx as nx
import pytest

from puzzlekit import check, search, snake
from puzzlekit.course import Case
from puzzlekit.course.check.catalogue import find_exercise
from tests.course.answers import Proof, assert_fails, equals, solution_with, written
from tests.course.referees import beside, random_snakes

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def moves_by_the_grid(game):
    grid, (row, col) = game.grid().tolist(), game.head
    if not game.tail_is_solid:
        grid[game.body[-1][0]][game.body[-1][1]] = 0
    cells = {"R": (row, col + 1), "L": (row, col - 1), "D": (row + 1, col), "U": (row - 1, col)}
    return {
        move
        for move, (r, c) in cells.items()
        if r in range(game.rows) and c in range(game.cols) and grid[r][c] != 1
    }


def moves_by_skipping(game):
    found = []
    for move in "UDLR":
        cell = game.head[0] + STEPS[move][0], game.head[1] + STEPS[move][1]
        if min(cell) < 0 or cell[0] >= game.rows or cell[1] >= game.cols:
            continue
        if cell in game.body and (cell != game.body[-1] or game.tail_is_solid):
            continue
        found.append(move)
    return found


def survives(game):
    return {move for move in "UDLR" if game.after(move).why_impossible() is None}


def flood_by_rings(game):
    wet = [game.head]
    for cell in wet:
        wet += [
            c for c in beside(cell, game.rows, game.cols) if c not in wet and c not in game.body
        ]
    return wet[1:]


def flood_by_recursion(game):
    dry = {(r, c) for r in range(game.rows) for c in range(game.cols)} - set(game.body)
    found = set()

    def spread(row, col):
        for cell in (row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1):
            if cell in dry - found:
                found.add(cell)
                spread(*cell)

    spread(*game.head)
    return found


def games_with_rooms(random):
    for game in random_snakes(random, 300):
        room = nx.grid_2d_graph(game.rows, game.cols)
        room.remove_nodes_from(game.body[1:])
        yield game, frozenset(nx.descendants(room, game.head))


def room_to_tail(game):
    """The steps from the head to the tail by free cells, or 0."""
    steps, queue = {game.head: 0}, [game.head]
    for row, col in queue:
        for down, right in STEPS.values():
            cell = row + down, col + right
            if cell == game.body[-1]:
                return steps[row, col] + 1
            if cell not in steps and not game.is_fatal(cell):
                steps[cell] = steps[row, col] + 1
                queue.append(cell)
    return 0


def pilot_by_astar(game):
    plan, fed = snake.pilots["astar"](game), game
    for move in plan.moves:
        fed = fed.after(move)
    if fed.length > game.length and room_to_tail(fed) > 0:
        return plan
    return max(sorted(survives(game)) or "U", key=lambda move: room_to_tail(game.after(move)))


def pilot_by_lanes(game):
    """Follows a fixed ring. On a board that is odd both ways, it asks the other pilot."""
    row, col = game.head
    if game.rows % 2 == 1:
        return pilot_by_astar(game)
    if row % 2 == 1:
        return (
            "R"
            if col < game.cols - 2 or row == game.rows - 1 and col < game.cols - 1
            else "D"
            if col < game.cols - 1
            else "U"
        )
    return "U" if col == game.cols - 1 and row > 0 else "L" if col > 0 else "D"


def fills_the_board(pilot, rows, cols):
    """The printed rule, played by a loop of its own."""
    total = 0
    for seed in range(5):
        game, hungry, plan = snake.new(rows, cols, seed), 0, []
        while not game.is_over() and hungry < 5 * rows * cols and game.length < rows * cols - 3:
            if not plan and not survives(game):
                break
            if not plan:
                answer = pilot(game.with_decoy_food())
                plan = list(getattr(answer, "moves", answer))
            before, game = game.length, game.after(plan.pop(0))
            hungry = 0 if game.length > before else hungry + 1
        total += game.length
    return total >= 5 * round(0.8 * rows * cols)


def foods_as_a_history(grid, head):
    def neighbours(state):
        cell, eaten = state
        for r, c in beside(cell, len(grid), len(grid[0])):
            if grid[r][c] == -1 and (r, c) not in eaten:
                yield (r, c), (*eaten, (r, c))
            elif grid[r][c] != 1:
                yield (r, c), eaten

    return (head, ()), neighbours, lambda state: len(state[1]) == 3


def foods_as_a_set_eaten(grid, head):
    def neighbours(state):
        cells = [(r, c) for r, c in beside(state[0], len(grid), len(grid[0])) if grid[r][c] < 1]
        return [((r, c), state[1] | {(r, c)} if grid[r][c] else state[1]) for r, c in cells]

    return [(head, frozenset()), neighbours, lambda state: len(state[1]) > 2]


def grids_with_three_foods(random):
    """The fewest moves are those of the best order of the foods."""
    for _ in range(120):
        rows, cols = random.choice([(1, 6), (6, 1), (2, 2), (2, 5), (4, 3), (5, 5)])
        room = nx.grid_2d_graph(rows, cols)
        head, *others = random.sample(sorted(room), rows * cols)
        foods, walls = others[:3], others[3 : 3 + random.randrange(5)]
        room.remove_nodes_from(walls)
        far = dict(nx.all_pairs_shortest_path_length(room))
        tours = permutations(foods) if all(food in far[head] for food in foods) else []
        fewest = min((far[head][a] + far[a][b] + far[b][c] for a, b, c in tours), default=None)
        marks = dict.fromkeys(foods, -1) | dict.fromkeys(walls, 1)
        yield [[marks.get((r, c), 0) for c in range(cols)] for r in range(rows)], head, fewest


def takes_the_fewest_moves(function, grid, head, fewest):
    path = search.bfs(*function(grid, head))
    return (len(path) - 1 if path else None) == fewest


def test_a_state_that_cannot_be_hashed_is_explained():
    assert_fails(solution_with("three_foods", ("frozenset", "set")), "three_foods", "frozenset")


PROOFS = [
    Proof(
        "three_foods",
        [foods_as_a_history, foods_as_a_set_eaten],
        grids_with_three_foods,
        takes_the_fewest_moves,
    ),
    Proof(
        "safe_moves",
        [moves_by_the_grid, moves_by_skipping],
        lambda random: ((game,) for game in random_snakes(random, 500)),
        equals(survives, set),
    ),
    Proof(
        "reachable",
        [flood_by_rings, flood_by_recursion],
        games_with_rooms,
        lambda function, game, room: set(function(game)) == room,
    ),
    Proof(
        "my_pilot",
        [pilot_by_astar, pilot_by_lanes],
        lambda random: [(5, 5), (6, 6), (5, 7)],
        fills_the_board,
    ),
]

LONG_WAY = 'max(moves or "U", key=lambda move: steps_to_tail(game.after(move)))'
SHORT_WAY = 'min(moves or "U", key=lambda move: steps_to_tail(game.after(move)) or 99)'


@pytest.mark.parametrize(
    ("name", "change", "seen", "named"),
    [
        ("safe_moves", ("game.body[:-1]", "game.body"), "The tail leaves", ""),
        ("safe_moves", ("game.body if", "game.body[:-1] if"), "runs into the tail", ""),
        ("safe_moves", ("append(move)", "append((row, col))"), "list of letters", ""),
        ("reachable", ("frontier.append(cell)", "pass"), "which is missing", "beside the head"),
        ("reachable", ("return found", "return found - {game.food}"), "missing", "food"),
        ("my_pilot", (" and steps_to_tail(fed)", ""), "trapped", ""),
        ("my_pilot", (LONG_WAY, SHORT_WAY), "without eating", ""),
        ("my_pilot", ('"bfs"', '"safe"'), "package's own `safe`", ""),
    ],
)
def test_a_planted_mistake(name, change, seen, named):
    assert_fails(solution_with(name, change), name, seen, named)


@pytest.mark.parametrize(
    ("pilot", "seen"),
    [
        (lambda game: "L", "though it could have gone"),
        (lambda game: game.nose, "AttributeError"),
        (lambda game: (0, 1), "must return a move"),
    ],
)
def test_a_pilots_end_is_explained(pilot, seen):
    assert_fails(pilot, "my_pilot", seen)


def test_a_pilot_that_is_not_written_yet_is_not_a_failure():
    pilot = written("def my_pilot(game):\n    raise NotImplementedError", "my_pilot")
    assert check(pilot).status == "not yet"


@pytest.mark.parametrize(
    ("name", "change", "named", "cells"),
    [
        ("safe_moves", ("game.body[:-1]", "game.body[:-2]"), "", 6),
        ("reachable", ("frontier.append(cell)", "pass"), "beside the head", 4),
    ],
)
def test_a_failing_game_is_shrunk(name, change, named, cells):
    board = assert_fails(solution_with(name, change), name, named=named).board
    assert board.rows * board.cols <= cells


def test_a_smaller_grid_keeps_the_head_and_three_foods():
    case = Case(([[0, -1, -1, -1], [0, 1, 0, 0]], (0, 0)))
    assert [less.arguments for less in find_exercise("three_foods").shrink(case)] == [
        ([[0, -1, -1, -1]], (0, 0)),
        ([[0, -1, -1, -1], [0, 0, 0, 0]], (0, 0)),
    ]


def test_the_food_is_blamed_only_where_it_is_all_that_is_missing():
    assert "food" not in assert_fails(lambda game: set(), "reachable", "missing").headline
    answer = solution_with("reachable", ("return found", "return found - {game.food}"))
    assert_fails(answer, "reachable", "missing", "leaves out the food")
    answer = solution_with("reachable", ("not in game.body", "not in (*game.body, game.food)"))
    assert_fails(answer, "reachable", "missing", "food as a wall")
