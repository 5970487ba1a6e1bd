"""The exercises of lesson 09: which moves are safe, what room is left, and a pilot of your own."""

from collections.abc import Iterator
from functools import partial
from random import Random
from statistics import fmean
from typing import Any

from puzzlekit import search, snake
from puzzlekit.course import Case, Exercise, Function, Mistake, generated, require_kind
from puzzlekit.snake.rules import Game

from .searches import distances
from .snake_games import (
    Cell,
    as_cells,
    cells_of,
    games,
    random_game,
    smaller_games,
    smaller_grids,
    touching,
)

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
TAIL_LEAVES = "The tail leaves its cell as the head arrives, so that cell is safe."
ONLY_THE_TAIL = "H<../>^.*"


def _ahead(game: Game, move: str) -> Cell:
    return game.head[0] + STEPS[move][0], game.head[1] + STEPS[move][1]


# safe_moves


def safe_moves(game: Game) -> list[str]:
    blocked = game.body if game.tail_is_solid else game.body[:-1]
    moves = []
    for move, (down, right) in {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}.items():
        row, col = game.head[0] + down, game.head[1] + right
        if 0 <= row < game.rows and 0 <= col < game.cols and (row, col) not in blocked:
            moves.append(move)
    return moves


def _move_case(game: Game) -> Case:
    rule = "solid" if game.tail_is_solid else "not solid"
    return Case((game,), board=game, about=f"this game, where the tail is {rule}")


def move_cases() -> Iterator[Case]:
    curled = [
        snake.parse(text, tail_is_solid=solid)
        for solid in (False, True)
        for text in (ONLY_THE_TAIL, "v<*/>H.")
    ]
    solid = generated(partial(random_game, tail_is_solid=True), (2, 3, 4, 6), each=50)
    return map(_move_case, [*games((), 0), *curled, *games(), *solid])


def judge_moves(function: Function, case: Case) -> None:
    game, expected = case.board, safe_moves(case.board)
    answer = function(game)
    found = list(answer) if isinstance(answer, set | frozenset | Iterator) else answer
    require_kind(found, expected)
    if not all(move in list(STEPS) for move in found):
        raise Mistake('Return a list of letters, such as ["U", "R"].', expected)
    for move in sorted(set(found) ^ set(expected)):
        cell = _ahead(game, move)
        if cell == game.body[-1] and game.tail_is_solid:
            reason = "runs into the tail, and in this game `tail_is_solid` is True."
        elif cell == game.body[-1]:
            reason = f"is safe too. {TAIL_LEAVES}"
        elif move in expected:
            reason = "is safe too."
        else:
            reason = "runs into the body." if cell in game.body else "runs into the wall."
        raise Mistake(f"{move} {reason}", expected)


SAFE_MOVES = Exercise(
    "safe_moves",
    safe_moves,
    move_cases,
    hints=(
        "Work out the cell that each move leads to. What are the two ways to die there?",
        "The cell must be on the board, and not under the body. But where will the tail be?",
        "Let `blocked` be `game.body` if `game.tail_is_solid`, or else `game.body[:-1]`. Keep the "
        "moves whose cell is on the board and not in `blocked`.",
    ),
    tried="games, under both tail rules",
    judge=judge_moves,
    off_limits=("after", "is_fatal"),
    shrink=lambda case: map(_move_case, smaller_games(case.board)),
)


# three_foods

MOST_STATES = 20_000  # a cell and the foods eaten, even in their order, make under 500 here


def three_foods(grid: list[list[int]], head: Cell) -> tuple[Any, Function, Function]:
    marks = {(r, c): mark for r, row in enumerate(grid) for c, mark in enumerate(row)}
    foods = frozenset(cell for cell in marks if marks[cell] == -1)

    def neighbours(state: Any) -> list[Any]:
        (row, col), left = state  # the head, and the foods that are left
        around = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        return [(cell, left - {cell}) for cell in around if marks.get(cell, 1) != 1]

    def is_goal(state: Any) -> bool:
        return not state[1]

    return (head, foods), neighbours, is_goal


def _foods_case(random: Random, size: int) -> Case | None:
    rows, cols = random.randint(1, size), random.randint(1, size)
    if rows * cols < 4:
        return None
    grid = [random.choices([0, 1], [4, 1], k=cols) for _ in range(rows)]
    cells = random.sample(cells_of(rows, cols), 4)
    for (row, col), mark in zip(cells, [0, -1, -1, -1]):
        grid[row][col] = mark
    return Case((grid, cells[0]))


def foods_cases() -> Iterator[Case]:
    yield Case(([[-1, 0, -1, -1]], (0, 1)))
    yield from generated(_foods_case, (2, 3, 4, 5), each=70)


def shrink_foods(case: Case) -> Iterator[Case]:
    for grid, head in smaller_grids(*case.arguments):
        if sum(marks.count(-1) for marks in grid) == 3:
            yield Case((grid, head))


def _fewest_moves(start: Any, neighbours: Function, is_goal: Function) -> int | None:
    states = 0

    def checked(state: Any) -> list[Any]:
        children = neighbours(state)
        if not hasattr(children, "__iter__"):
            raise Mistake(f"`neighbours` should return a list of states, not {children!r}.")
        return [_hashable(child) for child in children]

    for depth, layer in enumerate(search.layers(_hashable(start), checked)):
        if any(map(is_goal, layer)):
            return depth
        states += len(layer)
        if states > MOST_STATES:
            raise Mistake(
                f"BFS found over {MOST_STATES:,} different states on this small grid, and no goal. "
                "A state should hold only what the moves and the goal test depend on."
            )
    return None


def _hashable(state: Any) -> Any:
    try:
        hash(state)
    except TypeError:
        advice = "Use a tuple in place of a list, and a frozenset in place of a set."
        raise Mistake(f"The state {state!r} cannot go into a seen set. {advice}") from None
    return state


def judge_foods(function: Function, case: Case) -> None:
    expected = _fewest_moves(*three_foods(*case.arguments))
    problem = function(*case.arguments)
    is_triple = isinstance(problem, tuple | list) and len(problem) == 3
    if not (is_triple and all(map(callable, problem[1:]))):
        raise Mistake("Return the initial state and two functions: `start, neighbours, is_goal`.")
    found = _fewest_moves(*problem)
    if found != expected:
        seen = "finds no goal" if found is None else f"reaches a goal at depth {found}"
        truth = f"The three foods need {expected} moves." if expected else "A food is out of reach."
        raise Mistake(f"With your states, BFS {seen}. {truth}")


THREE_FOODS = Exercise(
    "three_foods",
    three_foods,
    foods_cases,
    hints=(
        "The snake may be on one cell twice, before and after a meal. What is different then?",
        "A state needs the head's cell, and the foods that are left. Do not write in the grid: "
        "all states share it.",
        "Start with `(head, frozenset(foods))`. A step to `cell` gives `(cell, left - {cell})`. "
        "A state is a goal when `left` is empty.",
    ),
    tried="grids, with walls and with food that cannot be reached",
    judge=judge_foods,
    shrink=shrink_foods,
)


# reachable


def reachable(game: Game) -> set[Cell]:
    found = set()
    frontier = [game.head]
    while frontier:
        row, col = frontier.pop()
        for cell in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
            on_board = 0 <= cell[0] < game.rows and 0 <= cell[1] < game.cols
            if on_board and cell not in game.body and cell not in found:
                found.add(cell)
                frontier.append(cell)
    return found


def _flood_case(game: Game) -> Case:
    return Case((game,), board=game, about="this game")


def flood_cases() -> Iterator[Case]:
    return map(_flood_case, [*games(), *generated(random_game, [12], each=5)])


def judge_flood(function: Function, case: Case) -> None:
    game, expected = case.board, reachable(case.board)
    found = as_cells(function(game), expected)
    for cell in found:
        if cell not in cells_of(game.rows, game.cols):
            raise Mistake(f"{cell} is off the board.", expected)
        if cell in game.body:
            part = "the head" if cell == game.head else "under the body"
            raise Mistake(f"{cell} is {part}. Return free cells only.", expected)
        if cell not in expected:
            raise Mistake(f"The body cuts {cell} off from the head.", expected)
    if missing := expected - set(found):
        raise Mistake(f"The head can reach {min(missing)}, which is missing.", expected)


def _stops_at_the_food(game: Game) -> set[Cell]:
    free = reachable(game) - {game.food}
    found = distances([game.head], lambda cell: free & set(touching(cell, game.rows, game.cols)))
    return free & set(found)


REACHABLE = Exercise(
    "reachable",
    reachable,
    flood_cases,
    hints=(
        "This is a search with no goal. What is in its seen set when the frontier is empty?",
        "Start from the head. Each neighbour that is free and new joins both the answer and the "
        "frontier. The head itself is not free.",
        "Keep `found = set()` and `frontier = [game.head]`. While there is a frontier, pop a cell, "
        "and add its neighbours that are on the board, off the body and not yet found.",
    ),
    tried="games, on boards of up to 12 by 12",
    judge=judge_flood,
    mistakes={
        "It finds only the cells beside the head. Each new cell must join the frontier too.": (
            lambda game: {_ahead(game, move) for move in STEPS} & reachable(game)
        ),
        "It leaves out the food's cell, which is free too.": (
            lambda game: reachable(game) - {game.food}
        ),
        "It treats the food as a wall. The food's cell is free.": _stops_at_the_food,
    },
    shrink=lambda case: map(_flood_case, smaller_games(case.board)),
)


# my_pilot


def my_pilot(game: Game) -> Any:
    from puzzlekit import snake

    def steps_to_tail(state: Game) -> int:
        """By free cells; 0 if the tail is out of reach."""
        steps, frontier = {state.head: 0}, [state.head]
        for row, col in frontier:
            for cell in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
                if cell == state.body[-1]:
                    return steps[row, col] + 1
                on_board = 0 <= cell[0] < state.rows and 0 <= cell[1] < state.cols
                if on_board and cell not in state.body and cell not in steps:
                    steps[cell] = steps[row, col] + 1
                    frontier.append(cell)
        return 0

    plan = snake.pilots["bfs"](game)
    fed = game
    for move in plan.moves:
        fed = fed.after(move)
    if fed.is_goal() or (fed.length > game.length and steps_to_tail(fed)):
        return plan
    # The long way round to the tail changes the snake's shape, which may open a safe path.
    moves = [move for move in "UDLR" if not game.after(move).is_over()]
    return max(moves or "U", key=lambda move: steps_to_tail(game.after(move)))


FULL_ENOUGH, SEEDS = 0.8, 5
MOVES_PER_CELL = 5  # with no meal for this many moves for each cell, the snake has starved
FILL = "The check plays seeds 0 to 4 on 5x5, 6x6 and 5x7, and asks for 80% on each size."
Ending = tuple[Game, str]  # the last position in which the snake lived, and what happened there


def pilot_cases() -> Iterator[Case]:
    """A game is a case, so that each is quick. After a size's games comes their average."""
    for rows, cols in (5, 5), (6, 6), (5, 7):
        endings: dict[int, Ending] = {}
        for seed in range(SEEDS):
            about = f"a game from snake.new({rows}, {cols}, seed={seed})"
            yield Case((snake.new(rows, cols, seed),), endings, about=about)
        yield Case(
            (), endings, about=f"snake.new({rows}, {cols}, seed), for seeds 0 to {SEEDS - 1}"
        )


def judge_pilot(function: Function, case: Case) -> None:
    endings = case.expected
    if case.arguments:
        endings[case.arguments[0].seed] = _fly(function, case.arguments[0])
        return
    mean = fmean(game.length for game, _ in endings.values())
    worst, what_happened = min(endings.values(), key=lambda ending: ending[0].length)
    wanted = round(FULL_ENOUGH * worst.rows * worst.cols)
    if mean < wanted:
        raise Mistake(
            f"It reached length {mean:.3g} on average. Its worst game, with seed {worst.seed}, "
            f"ended as drawn here. {what_happened}",
            f"length {wanted} or more",
            worst,
        )


def _fly(pilot: Function, game: Game) -> Ending:
    cells, hungry = game.rows * game.cols, 0
    try:
        for state in snake.autoplay(game, pilot):
            if state.is_over() and not state.is_goal():
                return game, _how_it_died(game)
            hungry = 0 if state.length > game.length else hungry + 1
            game = state
            if hungry == MOVES_PER_CELL * cells:
                return game, f"It stayed alive, but went {hungry} moves without eating."
            if game.length == cells - 3:  # the last meals are by far the slowest, and not needed
                break
    except snake.PilotError as error:
        if not safe_moves(game):  # there was no good answer to give
            return game, _how_it_died(game)
        if isinstance(error.__cause__, Mistake):
            error.__cause__.board = game
            raise error.__cause__ from None
        raise Mistake(str(error), board=game) from None
    return game, ""


def _how_it_died(game: Game) -> str:
    ways = safe_moves(game)
    if not ways:
        return "It was trapped, with no safe move left."
    only_the_tail = [_ahead(game, move) for move in ways] == [game.body[-1]]
    seen = f"It made a fatal move, though it could have gone {' or '.join(ways)}."
    return f"{seen} {TAIL_LEAVES}" if only_the_tail else seen


MY_PILOT = Exercise(
    "my_pilot",
    my_pilot,
    pilot_cases,
    hints=(
        "Start from `careful`, and watch it starve. What does its body look like, lap after lap?",
        "The shortest way to the tail makes the snake into a ring that never changes. When a meal "
        "is unsafe, take a longer way: make the move that leaves the tail furthest away, yet "
        "still in reach.",
        "If the meal is safe, return its path. Otherwise, for each move that is not fatal, take "
        "`game.after(move)` and measure the path from its head to its tail, with 0 for none. "
        "Return the move with the longest.",
    ),
    tried=f"trials: {SEEDS} games on each size, and each average of at least {FULL_ENOUGH:.0%}",
    judge=judge_pilot,
    off_limits=("safe", "cycle", "shortcut", "tree"),
    rules=(FILL,),
)

EXERCISES = [SAFE_MOVES, THREE_FOODS, REACHABLE, MY_PILOT]
