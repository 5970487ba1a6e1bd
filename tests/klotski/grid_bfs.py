"""A plain search that copies grids. Sharing no code, it is an oracle and a yardstick."""

from collections import deque

STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))


def pieces_of(grid):
    pieces = {}
    for r, row in enumerate(grid):
        for c, letter in enumerate(row):
            if letter != ".":
                pieces.setdefault(letter, []).append((r, c))
    return pieces


def key_of(grid):
    return frozenset(map(tuple, pieces_of(grid).values()))


def children_of(grid, metric):
    for letter, cells in pieces_of(grid).items():
        seen, todo = {(0, 0)}, [((0, 0), STEPS)]
        for (down, right), steps in todo:
            for step in steps:
                dr, dc = offset = down + step[0], right + step[1]
                if offset not in seen and all(
                    0 <= r + dr < len(grid)
                    and 0 <= c + dc < len(grid[0])
                    and grid[r + dr][c + dc] in (".", letter)
                    for r, c in cells
                ):
                    seen.add(offset)
                    child = [list(row) for row in grid]
                    for r, c in cells:
                        child[r][c] = "."
                    for r, c in cells:
                        child[r + dr][c + dc] = letter
                    yield child
                    if metric != "step":
                        todo.append((offset, STEPS if metric == "piece" else [step]))


def shortest(text, goal, metric):
    start, wanted = [list(row) for row in text.split("/")], key_of(goal.split("/"))
    frontier, seen = deque([(start, key_of(start), 0)]), {key_of(start)}
    while frontier:
        grid, key, depth = frontier.popleft()
        if wanted <= key:
            return depth
        for child in children_of(grid, metric):
            if (key := key_of(child)) not in seen:
                seen.add(key)
                frontier.append((child, key, depth + 1))
    return None
