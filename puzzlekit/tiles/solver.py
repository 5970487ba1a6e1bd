"""Choose how to solve a board: a shortest solution where that is within reach, or else any."""

from collections.abc import Callable
from itertools import pairwise

from puzzlekit.search import Budget, OutOfBudget, Result, astar, children
from puzzlekit.search.result import report, solved_by
from puzzlekit.tiles.heuristics import manhattan
from puzzlekit.tiles.rules import Board, Cells, apart, require_board, touching

NEARBY_ESTIMATE, NEARBY_STATES = 24, 2000  # how far plain A* is trusted, and how long it may try
NOT_SHORTEST = "This is not the shortest solution, unless by luck: it places one line at a time."


def solve(
    state: Board,
    seconds: float | None = None,
    *,
    max_states: int | None = None,
    budget: Budget | None = None,
) -> Result:
    """A shortest solution up to 4 by 4. On a larger board, some solution."""
    bar = budget is None  # a caller that gives a budget shows the progress itself
    budget = Budget.within(budget, seconds, max_states)
    if proof := require_board(state).why_impossible():
        return report("impossible", budget, reason=proof, name="solve")
    try:
        moves = _shortest(state, budget, bar)
        if moves is None:
            return solve_in_stages(state, budget)
    except OutOfBudget as limit:
        stage = " The pattern tables were not ready yet." if budget.stage else ""
        return report("gave up", budget, reason=f"{limit}{stage}", name="solve")
    return solved_by(state, moves, budget, shortest=True, name="solve")


def solve_in_stages(board: Board, budget: Budget) -> Result:
    """Quick at any size. The board must be solvable. Raises OutOfBudget."""
    moves = staged_moves(board, budget, lambda corner: _shortest(corner, budget, False) or [])
    return solved_by(board, moves, budget, reason=NOT_SHORTEST, name="solve")


def _shortest(board: Board, budget: Budget, bar: bool) -> list[int] | None:
    """None where the board is too large for that."""
    from puzzlekit.tiles.ida_star import shortest_moves
    from puzzlekit.tiles.patterns import has_tables, patterns_for  # here, as they need NumPy

    if board.is_goal():
        return []
    if len(board.cells) >= 12 and (moves := _nearby(board, budget)):
        return moves
    if not has_tables(board):
        return None
    return shortest_moves(board, patterns_for(board, budget, bar), budget)


def _nearby(board: Board, budget: Budget) -> list[int] | None:
    """A board that is only a few moves from the goal needs no tables, whatever its size."""
    if manhattan(board) > NEARBY_ESTIMATE:
        return None
    last = budget.expanded + NEARBY_STATES

    def neighbours(state: Board) -> list[Board]:
        found = children(state)
        budget.spend(1, len(found))
        return found

    path = astar(board, neighbours, lambda b: b.is_goal() or budget.expanded >= last, manhattan)
    if not path or not path[-1].is_goal():
        return None
    return [before.cells[after.cells.index(0)] for before, after in pairwise(path)]


# A large board is solved as people do it: finish the top row or the left column, and never touch
# it again.

MOVES_A_STEP = 4  # about what it takes to bring a tile one cell on, as the blank must go round it


def staged_moves(board: Board, budget: Budget, finish: Callable[[Board], list[int]]) -> list[int]:
    """Some solution of a solvable board. `finish` solves the corner of 3 by 3 that is left."""
    goal, way_back = _blank_last(board)
    rows, cols, moves = board.rows, board.cols, []
    free = set(range(rows * cols))
    while max(rows, cols) > 3:
        corner = min(free)
        if rows >= cols:
            line, rows = [corner + step for step in range(cols)], rows - 1
        else:
            line, cols = [corner + step * board.cols for step in range(rows)], cols - 1
        # The last tile of a line cannot go in without moving the one before it.
        for homes in [*((cell,) for cell in line[:-2]), tuple(line[-2:])]:
            for cell in _blank_route(board, [goal[home] for home in homes], homes, free, budget):
                moves.append(board.cells[cell])
                board = board.after(moves[-1])
            free -= set(homes)
    names = sorted(goal[cell] for cell in free)  # the corner is a board with tiles from 1 up
    cells, wanted = (tuple(names.index(t[c]) for c in sorted(free)) for t in (board.cells, goal))
    moves += [names[tile] for tile in finish(Board(cells, cols, wanted))]
    return _without_undoing(moves + way_back)


def _blank_last(board: Board) -> tuple[Cells, list[int]]:
    """The goal with its blank slid to the last cell, and the moves from there to the real goal."""
    goal, moves = Board(board.goal, board.cols, board.goal), []
    while goal.cells[-1]:
        moves.append(goal.moves()[-1])  # down if it can, else right
        goal = goal.after(moves[-1])
    return goal.cells, moves[::-1]


def _blank_route(
    board: Board, tiles: list[int], homes: Cells, free: set[int], budget: Budget
) -> list[int]:
    """Where the blank must go to bring some tiles home. A state is its cell, then theirs."""
    near, cols = touching(board.rows, board.cols), board.cols

    def neighbours(state: Cells) -> list[Cells]:
        blank, *places = state
        onward = [cell for cell in near[blank] if cell in free]
        budget.spend(1, len(onward))
        return [(cell, *(blank if p == cell else p for p in places)) for cell in onward]

    def estimate(state: Cells) -> int:
        away = [(place, home) for place, home in zip(state[1:], homes) if place != home]
        fetch = min((apart(state[0], place, cols) for place, _ in away), default=0)
        return fetch + MOVES_A_STEP * sum(apart(place, home, cols) for place, home in away)

    start = tuple(map(board.cells.index, [0, *tiles]))
    path = astar(start, neighbours, lambda state: state[1:] == homes, estimate)
    assert path is not None  # three free lines, or more, leave room for any two tiles
    return [state[0] for state in path[1:]]


def _without_undoing(moves: list[int]) -> list[int]:
    """Where one stage ends and the next begins, a tile may slide and slide straight back."""
    kept: list[int] = []
    for tile in moves:
        if kept[-1:] == [tile]:
            kept.pop()
        else:
            kept.append(tile)
    return kept
