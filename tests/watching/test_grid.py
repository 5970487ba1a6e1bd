import numpy as np
import pytest

from puzzlekit import search
from puzzlekit.draw import Line, Squares, Text
from puzzlekit.draw.palette import GREEN, ORANGE
from puzzlekit.watching import record
from puzzlekit.watching.on_grids import SHADES
from tests.watching.scenes import flattened, words
from tests.watching.test_own_log import backtracking

GRID = [[1, 0, 0], [0, 1, 0], [0, 0, -1]]  # the start is blocked, as a snake's head is
CELL = 72


def painted(made, step):
    group = next(s for s in made.scene(step).shapes if len(getattr(s, "shapes", ())) > 4)
    return list(flattened(group.shapes))


def cell(x, y):
    return int(y // CELL), int(x // CELL)


@pytest.mark.parametrize("grid", [GRID, np.array(GRID), np.array(GRID, dtype=float)])
def test_cells_are_numbered_and_shaded_in_order_of_visit(grid):
    made = record(search.bfs, (0, 0), grid=grid)
    shapes = painted(made, 3)
    numbers = {s.text: cell(s.x, s.y) for s in shapes if isinstance(s, Text)}
    assert numbers == {"0": (0, 0), "1": (1, 0), "2": (0, 1), "3": (2, 0)}
    fills = {cell(*c): s.fill for s in shapes if isinstance(s, Squares) for c in s.corners}
    shades = [SHADES.index(fills[numbers[n]]) for n in "0123"]
    assert shades == sorted(set(shades))
    assert {place for place, fill in fills.items() if fill == GREEN} == {(0, 2), (2, 1)}


def test_the_last_step_shows_the_path():
    made = record(search.bfs, (0, 0), grid=GRID)
    (line,) = (s for s in painted(made, made.last) if isinstance(s, Line) and s.colour == ORANGE)
    assert [cell(*point) for point in line.points] == [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2)]


def test_a_search_that_writes_on_the_grid_or_leaves_it_is_still_drawn():
    grid = [row[:] for row in GRID]

    def vandal(start, neighbours, is_goal):
        grid[2][2] = 1
        neighbours(start), neighbours((-1, 0))

    made = record(vandal, (0, 0), grid=grid)
    assert "off the grid" in made.caption(1)
    assert [s.text for s in painted(made, 2) if isinstance(s, Text)] == ["0"]
    assert painted(made, 0) == painted(record(vandal, (0, 0), grid=GRID), 0)


@pytest.mark.parametrize(
    ("grid", "start", "complaint"),
    [
        ([[0, 0], [0]], (0, 0), "same length"),
        ([], (0, 0), "same length"),
        ([0, 1], (0, 0), "list of rows"),
        ([[0, -2]], (0, 0), "Row 0, column 1"),
        (["01"], (0, 0), "Row 0, column 0"),
        (np.zeros((2, 2, 2)), (0, 0), "Row 0, column 0"),
        (np.zeros((5000, 2)), (0, 0), "at most 128"),
        (GRID, (3, 0), "cell of the 3 by 3 grid"),
    ],
)
def test_a_bad_grid_is_refused(grid, start, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        record(search.bfs, start, grid=grid)


def test_terrain_is_paid_for_on_entering_and_prices_every_path():
    swamp = [[0, 9, -1], [0, 2.5, 0]]
    made = record([search.bfs, search.uniform_cost], (0, 0), grid=swamp)
    assert [run.ending.result.cost for run in made.runs] == [9 + 1, 1 + 2.5 + 1 + 1]
    assert {"9", "2.5", "cost 10, 4 expanded"} <= set(words(made.scene(made.last)))


def test_backing_up_is_not_counted_as_expanding():
    # Down the dead end on the left and back: 5 cells, and 2 more calls on the way back.
    made = record(backtracking, (0, 0), grid=[[0, 0, 0], [0, 1, -1], [0, 1, 1]])
    assert (made.last, len(made.trace(0))) == (7, 5)
    assert "3 moves, 5 expanded" in words(made.scene(7))
    assert made.caption(3).startswith("Back at (1, 0)")
