"""The exercises of lesson 08: trace and fix a depth-first search, then make one count."""

import copy
import sys
from collections import deque
from collections.abc import Iterator
from functools import partial
from math import comb
from random import Random
from types import FrameType
from typing import Any

from puzzlekit import search
from puzzlekit.course import BrokenRule, Case, Exercise, Function, Mistake, generated
from puzzlekit.snake.rules import Game

from .searches import require_path
from .snake_games import (
    Cell,
    Grid,
    as_cells,
    cells_of,
    games,
    smaller_games,
    smaller_grids,
    touching,
)

KEEP_THE_GRID = "Do not change the `grid` that you are given."


def backtracking_order() -> list[str]:
    return ["S", "A", "C", "B", "D", "F", "E", "G"]


BACKTRACKING_ORDER = Exercise(
    "backtracking_order",
    backtracking_order,
    [Case((), about="your trace")],
    hints=(
        "Write down the stack after each step, as in the table above.",
        "Always continue from the node at the end of the stack. Back up only when all of its "
        "neighbours have been entered.",
        "The search begins S, A, C. C has a neighbour that has not been entered yet.",
    ),
    by_hand=True,
)


def ways_on(grid: Grid, cell: Cell) -> list[Cell]:
    row, col = cell
    ways = []
    for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
        if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] != 1:
            ways.append((r, c))
    return ways


# wrapping_neighbours


def wrapping_neighbours(grid: Grid, cell: Cell) -> list[Cell]:
    row, col = cell
    cells = []
    for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
        r, c = r % len(grid), c % len(grid[0])
        if grid[r][c] != 1:
            cells.append((r, c))
    return cells


def faulty_wrapping_neighbours(grid: Grid, cell: Cell) -> list[Cell]:
    row, col = cell
    cells = []
    for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
        if r < len(grid) and c < len(grid[0]) and grid[r][c] == 0:
            cells.append((r, c))
    return cells


def _wrapping_case(random: Random, size: int) -> Case:
    rows, cols = random.randint(3, size), random.randint(3, size)
    grid = [random.choices([0, 1, -1], [5, 2, 1], k=cols) for _ in range(rows)]
    row, col = random.choice(cells_of(rows, cols))
    grid[row][col] = random.choice([0, 1])
    return Case((grid, (row, col)))


def shrink_wrapping(case: Case) -> Iterator[Case]:
    for grid, cell in smaller_grids(*case.arguments):
        if len(grid) >= 3 and len(grid[0]) >= 3:
            yield Case((grid, cell))


def judge_wrapping(function: Function, case: Case) -> None:
    (grid, cell), expected = case.arguments, wrapping_neighbours(*case.arguments)
    found = as_cells(function(grid, cell), expected)
    for row, col in found:
        if (row, col) not in cells_of(len(grid), len(grid[0])):
            raise Mistake(f"{row, col} is off the board. Count rows and columns from 0.", expected)
        if (row, col) not in expected:
            reason = "snake" if grid[row][col] == 1 else f"not a neighbour of {cell}"
            raise Mistake(f"{row, col} is {reason}.", expected)
    for row, col in expected:
        if (row, col) not in found:
            holds = "It holds the food, which is -1." if grid[row][col] else "It is empty."
            raise Mistake(f"{row, col} is missing. {holds}", expected)
    if len(found) > len(expected):
        raise Mistake("A cell is listed twice.", expected)


WRAPPING_NEIGHBOURS = Exercise(
    "wrapping_neighbours",
    wrapping_neighbours,
    lambda: generated(_wrapping_case, (3, 4, 5, 7), each=80),
    hints=(
        "Try it on the 5x5 grid, from (0, 0), (4, 4) and (2, 1). What is wrong or missing?",
        "A row of -1 must become the last row, and a row after the last must become 0. The "
        "remainder, `%`, does both. Also, the food is not 0.",
        "In the loop, let `r, c = r % len(grid), c % len(grid[0])`. Keep the cell if it is not 1.",
    ),
    tried="grids",
    judge=judge_wrapping,
    starter=faulty_wrapping_neighbours,
    shrink=shrink_wrapping,
    rules=(KEEP_THE_GRID,),
)


# find_food


def find_food(grid: Grid, head: Cell) -> list[Cell] | None:
    grid = [list(row) for row in grid]
    path = [head]
    while path:
        row, col = path[-1]
        for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
            if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] != 1:
                path.append((r, c))
                if grid[r][c] == -1:  # look first, and mark afterwards
                    return path
                grid[r][c] = 1
                break
        else:
            path.pop()
    return None


def starving_find_food(grid: Grid, head: Cell) -> list[Cell] | None:
    grid = [list(row) for row in grid]
    path = [head]
    while path:
        row, col = path[-1]
        if grid[row][col] == -1:
            return path
        for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
            if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] == 0:
                path.append((r, c))
                grid[r][c] = 1
                break
        else:
            path.pop()
    return None


MARK_THE_GRID = "Mark cells in the copy of the grid, and use no seen set."


def _food_case(game: Game) -> Case:
    return Case((game.grid().tolist(), game.head), board=game)


def _with_variables(function: Function, *arguments: Any) -> tuple[Any, list[tuple[str, Any]]]:
    """The answer, and what the variables held when the function and its helpers returned."""
    variables: list[tuple[str, Any]] = []

    def note(frame: FrameType, event: str, _: Any) -> Any:
        frame.f_trace_lines = False
        if event == "return":
            variables.extend(frame.f_locals.items())
        return note

    def enter(frame: FrameType, event: str, _: Any) -> Any:
        in_package = str(frame.f_globals.get("__name__")).startswith("puzzlekit.")
        return None if in_package or frame.f_globals is vars(copy) else note(frame, event, _)

    before = sys.gettrace()
    sys.settrace(enter)
    try:
        return function(*arguments), variables
    finally:
        sys.settrace(before)


def _require_paint(function: Function, grid: Grid, head: Cell) -> None:
    """The rule is broken if no copy of the grid was painted, and a collection holds the cells."""
    path, variables = _with_variables(function, grid, head)
    board = set(cells_of(len(grid), len(grid[0])))
    seen_sets = []
    for name, value in variables:
        for held in (value, *getattr(value, "__dict__", {}).values()):
            rows = held.tolist() if hasattr(held, "ndim") else held
            if isinstance(rows, list) and len(rows) == len(grid) and rows != grid:
                if all(isinstance(row, list) and len(row) == len(grid[0]) for row in rows):
                    return
            elif isinstance(held, set | frozenset | dict | list | deque) and held is not path:
                # A cell has four neighbours, so more than four are not just the ways on from it.
                cells = [cell for cell in held if isinstance(cell, tuple) and cell in board]
                if len(cells) > 4 and cells != path:
                    seen_sets.append(name)
    if seen_sets:
        raise BrokenRule(
            f"It marks no grid, and keeps its cells in `{seen_sets[0]}`. {MARK_THE_GRID}"
        )


def judge_path(function: Function, case: Case) -> None:
    grid, head = case.arguments
    neighbours, is_food = partial(ways_on, grid), case.board.food.__eq__
    answer, possible = function(grid, head), search.bfs(head, neighbours, is_food)
    if possible is None:
        if answer is not None:
            raise Mistake("The body blocks every way to the food here, so there is no path.", None)
        return
    wanted = "a path from the head to the food"
    if answer is None:
        raise Mistake("There is a path to the food, but None came back.", wanted)
    path = as_cells(answer, possible)
    require_path(path, head, neighbours, is_food, wanted)
    if len(set(path)) < len(path):
        raise Mistake("The path enters a cell twice, so the snake would run into itself.", wanted)
    if len(grid) == len(grid[0]) == 5:  # a sample, as looking at the variables is slow
        _require_paint(function, grid, head)


def _never_backs_up(grid: Grid, head: Cell) -> list[Cell] | None:
    path = [head]
    while grid[path[-1][0]][path[-1][1]] != -1:
        ways = [cell for cell in ways_on(grid, path[-1]) if cell not in path]
        if not ways:
            return None
        path.append(ways[0])
    return path


FIND_FOOD = Exercise(
    "find_food",
    find_food,
    lambda: map(_food_case, games()),
    hints=(
        "Follow it by hand on the grid [[1, -1]]. Fix what stops it, then follow it again.",
        "It must be allowed to step on the food, and must look at a cell before it marks it.",
        "Change `== 0` to `!= 1`. Move the test for -1 to just after `path.append`, and make it "
        "test `grid[r][c]`.",
    ),
    tried="grids, with dead ends and with food that cannot be reached",
    judge=judge_path,
    mistakes={
        "It finds no path on any grid, even with the food beside its head.": starving_find_food,
        "It gives up at the first dead end. It should back up, and try another way.": (
            _never_backs_up
        ),
    },
    starter=starving_find_food,
    off_limits=("dfs", "bfs"),
    shrink=lambda case: map(_food_case, smaller_games(case.board)),
    rules=(MARK_THE_GRID, KEEP_THE_GRID),
)


# count_paths


def count_paths(rows: int, cols: int) -> int:
    def paths_from(cell: Cell, used: set[Cell]) -> int:
        if cell == (rows - 1, cols - 1):
            return 1
        row, col = cell
        total = 0
        used.add(cell)
        for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
            if 0 <= r < rows and 0 <= c < cols and (r, c) not in used:
                total += paths_from((r, c), used)
        used.remove(cell)  # another path may come through here
        return total

    return paths_from((0, 0), set())


def _marks_for_ever(rows: int, cols: int) -> int:
    used = set()

    def paths_from(cell: Cell) -> int:
        if cell == (rows - 1, cols - 1):
            return 1
        used.add(cell)
        return sum(paths_from(near) for near in touching(cell, rows, cols) if near not in used)

    return paths_from((0, 0))


_SIZES = [(rows, cols) for rows in range(1, 8) for cols in range(1, 8) if 1 < rows * cols <= 20]

COUNT_PATHS = Exercise(
    "count_paths",
    count_paths,
    [Case(size) for size in sorted(_SIZES, key=lambda size: (size[0] * size[1], size))],
    hints=(
        "To find one path, a cell stays marked for ever. What goes wrong if you want them all?",
        "Mark only the cells of the present path. The paths from a cell are the sum of the paths "
        "from each unmarked neighbour.",
        "Write `paths_from(cell, used)`. At the far corner return 1. Otherwise add the cell to "
        "`used`, add up `paths_from` over its free neighbours, and remove the cell again.",
    ),
    tried="boards, of up to 20 cells",
    mistakes={
        "It counts only the shortest paths. A path may go up and left too.": (
            lambda rows, cols: comb(rows + cols - 2, rows - 1)
        ),
        "A cell stays marked after the search has backed out of it, so no other path can use it. "
        "Remove the mark.": _marks_for_ever,
    },
)

EXERCISES = [BACKTRACKING_ORDER, FIND_FOOD, WRAPPING_NEIGHBOURS, COUNT_PATHS]
