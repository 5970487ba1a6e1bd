"""Choose how to solve a board: a shortest solution where that is within reach, or else any."""

from itertools import pairwise

from puzzlekit.search import Budget, OutOfBudget, Result, astar, children
from puzzlekit.search.result import report, solved_by
from puzzlekit.tiles.heuristics import manhattan
from puzzlekit.tiles.rules import Board, require_board
from puzzlekit.tiles.stages import staged_moves

NEARBY_GUESS, NEARBY_STATES = 24, 2000  # how far plain A* is trusted, and how long it may try
NOT_SHORTEST = "This is not the shortest solution, unless by luck: it places one line at a time."


def solve(
    state: Board,
    seconds: float | None = None,
    *,
    max_states: int | None = None,
    budget: Budget | None = None,
) -> Result:
    """A shortest solution up to 4 by 4. On a larger board, some solution."""
    bar = budget is None  # whoever brings a budget reads the progress from it
    budget = budget or Budget(seconds, max_states)
    if proof := require_board(state).why_impossible():
        return report("impossible", budget, reason=proof, name="solve")
    try:
        moves = _shortest(state, budget, bar)
        if moves is None:
            return solve_in_stages(state, budget)
    except OutOfBudget as limit:
        stage = " The pattern tables were not ready yet: allow more time." if budget.stage else ""
        return report("gave up", budget, reason=f"{limit}{stage}", name="solve")
    return solved_by(state, moves, budget, shortest=True, name="solve")


def solve_in_stages(board: Board, budget: Budget) -> Result:
    """Quick at any size. The board must be solvable. Raises OutOfBudget."""
    moves = staged_moves(board, budget, lambda corner: _shortest(corner, budget, False) or [])
    return solved_by(board, moves, budget, reason=NOT_SHORTEST, name="solve")


def _shortest(board: Board, budget: Budget, bar: bool) -> list[int] | None:
    """None where the board is too large for that."""
    from puzzlekit.tiles.patterns import has_tables, patterns_for  # here, as they need NumPy
    from puzzlekit.tiles.shortest import shortest_moves

    if board.is_goal():
        return []
    if len(board.cells) >= 12 and (moves := _nearby(board, budget)):
        return moves
    if not has_tables(board):
        return None
    return shortest_moves(board, patterns_for(board, budget, bar), budget)


def _nearby(board: Board, budget: Budget) -> list[int] | None:
    """A board that is only a few moves from the goal needs no tables, whatever its size."""
    if manhattan(board) > NEARBY_GUESS:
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
