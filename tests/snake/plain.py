"""Snake again, on tuples and with nothing of the package's, as a second opinion."""

from collections import deque

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def moved(game, body, move, food):
    """The body after a move on this game's board, or None if the move is fatal."""
    head = body[0][0] + STEPS[move][0], body[0][1] + STEPS[move][1]
    inside = 0 <= head[0] < game.rows and 0 <= head[1] < game.cols
    if not inside or head in (body if game.tail_is_solid else body[:-1]):
        return None
    return (head, *body) if head == food else (head, *body[:-1])


def steps_to_food(game):
    """Breadth-first search over whole bodies."""
    frontier, seen = deque([(game.body, 0)]), {game.body}
    while frontier:
        body, steps = frontier.popleft()
        if body[0] == game.food:
            return steps
        for move in STEPS:
            if (child := moved(game, body, move, game.food)) and child not in seen:
                seen.add(child)
                frontier.append((child, steps + 1))
    return None


def touching(cell):
    return [(cell[0] + down, cell[1] + right) for down, right in STEPS.values()]


def flooded(game):
    """The head, and the free cells that are joined to it."""
    free = {(r, c) for r in range(game.rows) for c in range(game.cols)} - set(game.body)
    wet = {game.head}
    while more := {near for cell in wet for near in touching(cell)} & free - wet:
        wet |= more
    return wet


def random_body(chance, rows, cols):
    """A walk that never crosses itself, and leaves a cell free."""
    body = [(chance.randrange(rows), chance.randrange(cols))]
    for _ in range(chance.randrange(rows * cols - 1)):
        ways = [(r, c) for r, c in touching(body[-1]) if 0 <= r < rows and 0 <= c < cols]
        if ways := [cell for cell in ways if cell not in body]:
            body.append(chance.choice(ways))
    return body[:: chance.choice([1, -1])]
