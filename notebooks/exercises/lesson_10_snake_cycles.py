"""The exercises of lesson 10: know a Hamiltonian cycle, make one, and keep a body in order."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from puzzlekit import snake
from puzzlekit.course import Case, Exercise, Function, Mistake, generated, require_kind

from .snake_games import Cell, as_cells, cells_of, random_game, touching


def _turned(random: Random, route: list[Cell]) -> list[Cell]:
    """The same ring, begun anywhere and followed either way."""
    at = random.randrange(len(route))
    return (route[at:] + route[:at])[:: random.choice([1, -1])]


# is_tour


def is_tour(route: list[Cell], rows: int, cols: int) -> bool:
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    steps = zip(route, route[1:] + route[:1])  # the last step goes home
    return sorted(route) == cells and all(abs(r - s) + abs(c - d) == 1 for (r, c), (s, d) in steps)


def _through_every_cell(random: Random, rows: int, cols: int) -> list[Cell]:
    """A random Hamiltonian path, by backbite moves: join the end to a neighbour, cut a step."""
    route = [(r, c if r % 2 == 0 else cols - 1 - c) for r, c in cells_of(rows, cols)]
    for _ in range(random.randrange(20)):
        at = route.index(random.choice(touching(route[-1], rows, cols))) + 1
        route = (route[:at] + route[at:][::-1])[:: random.choice([1, -1])]
    return route


def _route_case(random: Random, size: int) -> Case:
    """A tour, or a route with just one fault, anywhere along it."""
    rows, cols = random.randint(2, size), random.randint(2, size)
    ring = tour(rows, cols)
    if ring is None or random.random() < 0.3:
        return Case((_turned(random, _through_every_cell(random, rows, cols)), rows, cols))
    ring = _turned(random, ring)
    down, right = random.choice([(1, 0), (-1, 0), (0, 1), (0, -1)])
    routes = [
        ring,
        ring,
        [(row + down, col + right) for row, col in ring],
        [(col, row) for row, col in ring],
        _turned(random, [*ring[:2], *ring]),  # a step there and back
        [*ring, ring[0]],
        ring[:2] * (len(ring) // 2),  # as long as a tour
        tour(max(2, rows - 1), max(2, cols - 1)) or ring[:-1],
    ]
    return Case((random.choice(routes), rows, cols))


def route_cases() -> Iterator[Case]:
    square = [(0, 0), (0, 1), (1, 1), (1, 0)]
    yield Case((square, 2, 2))
    yield Case(([(0, 0), (1, 1), (0, 1), (1, 0)], 2, 2))
    yield Case((square, 2, 4))
    yield Case((square * 2, 2, 4))
    yield from generated(_route_case, (2, 3, 3, 4, 4, 6), each=150)
    yield from generated(_route_case, [12], each=30)


def fault_in(route: list[Cell], rows: int, cols: int) -> str:
    """Why a route is not a Hamiltonian cycle, or nothing if it is one."""
    board = set(cells_of(rows, cols))
    if strays := [cell for cell in route if cell not in board]:
        return f"{strays[0]} is off the board."
    if len(set(route)) < len(route):
        twice = next(cell for at, cell in enumerate(route) if cell in route[:at])
        return f"The route lists {twice} twice. Even the first cell must not come again."
    if missed := board - set(route):
        return f"The route misses {min(missed)}."
    for before, cell in pairwise(route):
        if cell not in touching(before, rows, cols):
            return f"The route jumps from {before} to {cell}."
    if route[0] not in touching(route[-1], rows, cols):
        return "The route does not close: its end must touch its start."
    return ""


def judge_route(function: Function, case: Case) -> None:
    answer, fault = function(*case.arguments), fault_in(*case.arguments)
    require_kind(answer, not fault)
    if answer != (not fault):
        fine = "This route is a tour: it has each cell once, and each touches the next."
        raise Mistake(fault or fine, not fault)


IS_TOUR = Exercise(
    "is_tour",
    is_tour,
    route_cases,
    hints=(
        "Test two things: which cells the route holds, and how each leads to the next.",
        "Sorted, the route must equal the list of all cells. Two cells touch if their rows and "
        "columns differ by 1 in all. The last cell must touch the first.",
        "Compare `sorted(route)` with all the cells, row by row. Then test every pair in "
        "`zip(route, route[1:] + route[:1])`.",
    ),
    tried="routes",
    judge=judge_route,
    rules=("Do not change `route`.",),
)


# tour


def tour(rows: int, cols: int) -> list[Cell] | None:
    def comb(rows: int, cols: int) -> list[Cell]:
        route = []
        for row in range(rows):
            across = range(1, cols) if row % 2 == 0 else range(cols - 1, 0, -1)
            route += [(row, col) for col in across]
        return route + [(row, 0) for row in reversed(range(rows))]

    if rows % 2 == 0:
        return comb(rows, cols)
    if cols % 2 == 0:  # turn the board on its side
        return [(row, col) for col, row in comb(cols, rows)]
    return None


def judge_tour(function: Function, case: Case) -> None:
    rows, cols = case.arguments
    answer, wanted = function(rows, cols), "a cycle through every cell"
    if rows * cols % 2:
        if answer is not None:
            raise Mistake("A board with an odd number of cells has no cycle.", None)
        return
    if answer is None:
        raise Mistake("This board has a cycle: one even side is enough, whichever it is.", wanted)
    if fault := fault_in(as_cells(answer, tour(rows, cols)), rows, cols):
        raise Mistake(fault, wanted)


_SIZES = [(rows, cols) for rows in range(2, 8) for cols in range(2, 8)]

TOUR = Exercise(
    "tour",
    tour,
    [Case(size) for size in [*sorted(_SIZES, key=lambda size: size[0] * size[1]), (63, 64)]],
    hints=(
        "The comb needs an even number of rows. What does a 3x4 board look like from the side?",
        "There are three cases: even rows; odd rows and even columns; both odd.",
        "If both are odd, return None. If the rows are even, build the comb. Otherwise build the "
        "comb for `cols` by `rows`, and swap the two numbers in every cell.",
    ),
    tried="boards, from 2x2 to 63x64",
    judge=judge_tour,
    off_limits=("cycle",),
)


# in_order


def in_order(body: list[Cell], route: list[Cell]) -> bool:
    tail = route.index(body[-1])
    past_tail = [(route.index(cell) - tail) % len(route) for cell in body]
    return past_tail == sorted(past_tail, reverse=True)


def _body_case(random: Random, size: int) -> Case | None:
    """A snake that wandered, or one that kept to the route but for shortcuts and a rare slip."""
    game = random_game(random, size)
    rows, cols, ring = game.rows, game.cols, tour(game.rows, game.cols)
    if ring is None:
        return None
    route = _turned(random, ring)
    if random.random() < 0.6:
        body = [game.body[-1]]
        for _ in range(random.randrange(rows * cols - 1)):
            following = route[(route.index(body[0]) + 1) % len(route)]
            cell = random.choice([following] * 9 + touching(body[0], rows, cols))
            body = body if cell in body else [cell, *body]
        game = snake.new(rows, cols, 0, body=body)
    return Case((list(game.body), route), board=game)


def judge_body(function: Function, case: Case) -> None:
    body, route = case.arguments
    answer, expected = function(body, route), in_order(body, route)
    require_kind(answer, expected)
    if answer != expected:
        places = [route.index(cell) for cell in reversed(body)]
        raise Mistake(
            f"From tail to head, the body's places on the route are {places}. Going round once "
            f"from the tail {'meets' if expected else 'does not meet'} them in that order.",
            expected,
        )


def _shorter_bodies(case: Case) -> Iterator[Case]:
    (body, route), game = case.arguments, case.board
    for shorter in (body[1:], body[:-1]) if len(body) > 1 else ():
        yield Case((shorter, route), board=snake.new(game.rows, game.cols, 0, body=shorter))


def _steps(body: list[Cell], route: list[Cell]) -> list[int]:
    return [route.index(ahead) - route.index(behind) for ahead, behind in pairwise(body)]


IN_ORDER = Exercise(
    "in_order",
    in_order,
    lambda: generated(_body_case, (2, 3, 4, 4, 6, 12), each=120),
    hints=(
        "For each cell of the body, ask how many steps along the route it lies from the tail.",
        "The route is a ring, so count with `% len(route)`. Those numbers must rise from the tail "
        "to the head, though they may leave gaps.",
        "For each cell work out `(route.index(cell) - route.index(body[-1])) % len(route)`. The "
        "body lists the head first, so see whether these fall all the way.",
    ),
    tried="bodies, on boards of up to 12x12",
    judge=judge_body,
    mistakes={
        "It treats the route as a line. It is a ring: a body may pass its end and go on from its "
        "start.": lambda body, route: all(step > 0 for step in _steps(body, route)),
        "It allows no gaps. After a shortcut the body is still in order.": (
            lambda body, route: all(step % len(route) == 1 for step in _steps(body, route))
        ),
        "It reads the body the wrong way round: `body` lists the head first.": (
            lambda body, route: in_order(body[::-1], route)
        ),
    },
    shrink=_shorter_bodies,
    rules=("Do not change `body` or `route`.",),
)

EXERCISES = [IS_TOUR, TOUR, IN_ORDER]
