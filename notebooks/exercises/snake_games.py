"""Games of Snake for the exercises of lessons 08 to 10."""

from collections.abc import Iterator
from random import Random
from typing import Any

from puzzlekit import snake
from puzzlekit.course import Mistake, generated, require_kind
from puzzlekit.snake.rules import Game

Cell = tuple[int, int]
Grid = list[list[int]]

TEACHING_BOARDS = (
    "H*",
    ".../.H*/...",
    "H../.../..*",
    "H..../...../..*../...../.....",
    "..../>>H./...*",
    "H.v*/^<<.",
    ".v.*/.v../.>H./....",
    "...v../H..v../^<<<.*",
    ".v..../.v..../.>>>H./*.....",
)


def cells_of(rows: int, cols: int) -> list[Cell]:
    return [(row, col) for row in range(rows) for col in range(cols)]


def touching(cell: Cell, rows: int, cols: int) -> list[Cell]:
    row, col = cell
    around = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
    return [(r, c) for r, c in around if 0 <= r < rows and 0 <= c < cols]


def random_game(random: Random, size: int, tail_is_solid: bool = False) -> Game:
    """A board of up to `size` by `size`, seldom square, with a snake that wandered at random."""
    rows, cols = random.randint(2, size), random.randint(2, size)
    body = [random.choice(cells_of(rows, cols))]
    for _ in range(random.randrange(rows * cols - 1)):
        if free := [cell for cell in touching(body[-1], rows, cols) if cell not in body]:
            body.append(random.choice(free))
    food = random.choice([cell for cell in cells_of(rows, cols) if cell not in body])
    head_first = body[:: random.choice([1, -1])]  # the end that got stuck may be head or tail
    return snake.new(rows, cols, 0, tail_is_solid=tail_is_solid, body=head_first, foods=[food])


def games(sizes: tuple[int, ...] = (2, 3, 4, 5, 7, 9), each: int = 60) -> Iterator[Game]:
    yield from map(snake.parse, TEACHING_BOARDS)
    yield from generated(random_game, sizes, each)
    if sizes:  # the lessons play on 10 by 10
        yield from (snake.new(10, 10, body=[(0, 0)], foods=[(9, col)]) for col in (0, 9))
        yield snake.new(10, 10, body=[(9, 8)], foods=[(0, 9)])


def smaller_games(game: Game) -> Iterator[Game]:
    """With a row or a column fewer at one edge, or a shorter snake. Food that is cut off moves."""
    assert game.food
    rows, cols, solid = game.rows, game.cols, game.tail_is_solid
    for top, left, height, width, body in [
        (0, 0, rows - 1, cols, game.body),
        (1, 0, rows - 1, cols, game.body),
        (0, 0, rows, cols - 1, game.body),
        (0, 1, rows, cols - 1, game.body),
        # Not two cells: there the tail is also the neck, which would confuse the example.
        *((0, 0, rows, cols, game.body[:n]) for n in range(1, game.length) if n != 2),
    ]:
        food, *cells = [(row - top, col - left) for row, col in (game.food, *body)]
        board = cells_of(height, width)
        if set(cells) <= set(board):
            beside = [cell for cell in touching(cells[0], height, width) if cell not in cells]
            free = [cell for cell in board if cell not in (*cells, *beside)]
            for place in [food] if food in board else beside + free:
                yield snake.new(height, width, 0, tail_is_solid=solid, body=cells, foods=[place])


def smaller_grids(grid: Grid, cell: Cell) -> Iterator[tuple[Grid, Cell]]:
    """With a row, a column or a mark fewer. The cell stays, and comes with its new place."""
    row, col = cell
    for r in range(len(grid)):
        if r != row:
            yield grid[:r] + grid[r + 1 :], (row - (r < row), col)
    for c in range(len(grid[0])):
        if c != col:
            yield [marks[:c] + marks[c + 1 :] for marks in grid], (row, col - (c < col))
    for r, c in cells_of(len(grid), len(grid[0])):
        if grid[r][c]:
            cleared = [list(marks) for marks in grid]
            cleared[r][c] = 0
            yield cleared, cell


def as_cells(answer: Any, expected: Any) -> list[Cell]:
    """Any collection of cells, as a list of tuples."""
    if hasattr(answer, "__iter__") and not isinstance(answer, str):
        answer = list(answer)
    require_kind(answer, expected)
    for cell in answer:
        if isinstance(cell, str) or not hasattr(cell, "__len__") or len(cell) != 2:
            raise Mistake(f"Each cell should be a (row, col) pair, not {cell!r}.", expected)
    return [tuple(cell) for cell in answer]
