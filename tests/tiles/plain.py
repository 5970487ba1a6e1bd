"""The puzzle on plain tuples, sharing no code with the package: the tests' second opinion."""

from functools import cache


def neighbours(cells, cols):
    blank, found = cells.index(0), []
    up, down = blank >= cols, blank + cols < len(cells)
    left, right = blank % cols > 0, blank % cols < cols - 1
    for step, allowed in ((-cols, up), (-1, left), (1, right), (cols, down)):
        if allowed:
            child = list(cells)
            child[blank], child[blank + step] = child[blank + step], 0
            found.append(tuple(child))
    return found


@cache
def distances(goal, cols):
    """The true distance of every board that can reach the goal."""
    found, waiting = {goal: 0}, [goal]
    for cells in waiting:
        for child in neighbours(cells, cols):
            if child not in found:
                found[child] = found[cells] + 1
                waiting.append(child)
    return found


def manhattan(cells, cols):
    return sum(
        abs(at // cols - (tile - 1) // cols) + abs(at % cols - (tile - 1) % cols)
        for at, tile in enumerate(cells)
        if tile
    )


def replays(board, moves):
    """Whether each tile in turn can slide, and the last one makes the goal."""
    cells = board.cells
    for tile in moves:
        child = tuple({0: tile, tile: 0}.get(other, other) for other in cells)
        if child not in neighbours(cells, board.cols):
            return False
        cells = child
    return cells == board.goal
