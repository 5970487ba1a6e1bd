"""Solve a large board as people do: finish the top row or left column, and never touch it again."""

from collections.abc import Callable

from puzzlekit.search import Budget, astar
from puzzlekit.tiles.rules import Board, Cells, apart, touching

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

    def guess(state: Cells) -> int:
        away = [(place, home) for place, home in zip(state[1:], homes) if place != home]
        fetch = min((apart(state[0], place, cols) for place, _ in away), default=0)
        return fetch + MOVES_A_STEP * sum(apart(place, home, cols) for place, home in away)

    start = tuple(map(board.cells.index, [0, *tiles]))
    path = astar(start, neighbours, lambda state: state[1:] == homes, guess)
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
