"""A search for a path, painted on a grid of cells."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf
from numbers import Integral
from typing import Any

from puzzlekit.draw import Box, Disc, Group, Line, Point, Scene, Shape, Squares, Text
from puzzlekit.draw.palette import BLUE, GREEN, GREY, INK, MIST, ORANGE, RED, WHITE, mix
from puzzlekit.draw.shapes import on_patch
from puzzlekit.grid import DIRECTIONS, Cell
from puzzlekit.table.pictures import Show
from puzzlekit.watching.panels import HEIGHT, PAGE, WIDTH, Area, Legend, legend
from puzzlekit.watching.steps import Member, Run, table_entries
from puzzlekit.watching.timeline import PathTimeline
from puzzlekit.wording import brief, shortened, written

BLOCKED, EMPTY, TARGET = 1, 0, -1
MAX_SIDE = 128
_ROOMY_CELL = 34  # the least side of a cell that has numbers in its corners
SHADES = [mix("#e3f2fb", BLUE, n / 15) for n in range(16)]  # from early to late
TERRAIN = "#8a5a1e"
GRID_LEGEND: Legend = [
    ([Box(0, -7, 14, 14, WHITE, INK, 2.5)], 14, "start"),
    ([Disc(7, 0, 7, RED)], 14, "target"),
    ([Box(0, -7, 14, 14, INK)], 14, "blocked"),
    ([Box(n * 9, -7, 9, 14, SHADES[n * 5]) for n in range(4)], 36, "expanded, early to late"),
    ([Box(3, -4, 8, 8, GREEN)], 12, "found, not expanded"),
    ([Line([(3, 0), (18, 0)], ORANGE, 6)], 21, "path"),
]
TERRAIN_LEGEND: Legend = [([Box(0, -7, 14, 14, mix(TERRAIN, WHITE, 0.5), TERRAIN)], 14, "costly")]


class Maze:
    """1 is blocked, 0 is empty, -1 is a target, and a number over 1 is the cost of entering.

    It is a copy, because a search may well write on the grid that it was given.
    """

    def __init__(self, rows: Any, start: Any) -> None:
        try:
            widths = {len(row) for row in rows} if len(rows) <= MAX_SIDE else {MAX_SIDE + 1}
        except TypeError:
            raise TypeError("grid= is a list of rows, or a 2D array, of 1, 0 and -1.") from None
        if len(widths) != 1 or 0 in widths:
            raise ValueError("The rows of the grid must all have the same length, of 1 or more.")
        self.rows, self.cols = len(rows), widths.pop()
        if self.cols > MAX_SIDE:
            raise ValueError(f"A grid may be at most {MAX_SIDE} by {MAX_SIDE}.")
        self.cells = {(r, c): value for r, row in enumerate(rows) for c, value in enumerate(row)}
        for (row, col), value in self.cells.items():
            is_number = hasattr(value, "__float__") and not hasattr(value, "__len__")
            if not (is_number and (value in (EMPTY, TARGET) or BLOCKED <= value < inf)):
                raise ValueError(
                    f"Row {row}, column {col} of the grid is {shortened(str(value), 20)!r}. "
                    "Expected 1 (blocked), 0 (empty), -1 (target), or a cost of more than 1."
                )
        self.terrain = {cell: float(value) for cell, value in self.cells.items() if value > BLOCKED}
        if self.cell(start) is None:
            raise ValueError(
                f"The start must be a (row, col) cell of the {self.rows} by {self.cols} grid, "
                f"not {brief(start)}."
            )

    def cost(self, state: Any, child: Any) -> float:
        cost = self.terrain.get(self.cell(child) or (-1, -1), 1)
        return int(cost) if cost % 1 == 0 else cost

    def cell(self, state: Any) -> Cell | None:
        """The cell that a state is, or starts with, as (row, col, time) does."""
        if isinstance(state, tuple | list) and state:
            if len(state) >= 2 and all(isinstance(n, Integral) for n in state[:2]):
                return (state[0], state[1]) if (state[0], state[1]) in self.cells else None
            return self.cell(state[0])
        return None

    def all(self, kind: int) -> list[Cell]:
        return [cell for cell, value in self.cells.items() if value == kind]

    def neighbours(self, cell: Cell) -> list[Cell]:
        """Up, down, left and right."""
        beside = [(cell[0] + down, cell[1] + right) for down, right in DIRECTIONS.values()]
        return [other for other in beside if self.cells.get(other, BLOCKED) != BLOCKED]

    def is_target(self, state: Any) -> bool:
        cell = self.cell(state)
        return cell is not None and self.cells[cell] == TARGET


class GridTimeline(PathTimeline):
    """Cells are shaded, and numbered where there is room, in order of expansion."""

    _has_pictures = False

    def __init__(self, runs: Sequence[Run], grid: Maze, show: Show) -> None:
        super().__init__(runs, show)
        self._grid = grid
        self._blocked, self._targets = grid.all(BLOCKED), grid.all(TARGET)
        self._firsts: dict[tuple[int, int], tuple[dict[Cell, int], dict[Cell, int]]] = {}
        self.seconds_a_step = max(0.02, min(0.5, 20 / (self.last or 1)))

    def scene(self, step: int) -> Scene:
        rest, under = PAGE.rows(388, 18)
        shapes: list[Shape] = []
        is_alone = len(self.runs) == 1
        for index, column in enumerate(rest.columns(*[1] * len(self.runs))):
            top, below = column.rows(22, 358)
            grid, notes = below.columns(3, 2) if is_alone else below.rows(296, 54)
            if is_alone:
                notes, plot = notes.rows(3, 2)
                shapes += self._plot.draw(step, plot)
            shapes += self._heading(index, step, top) + self._painted(index, step, grid)
            shapes += self._variables(self.runs[index], step, notes)
        return Scene(WIDTH, HEIGHT, shapes + legend(under, self._legend(step, grid)))

    def _cell_size(self, area: Area) -> float:
        return min(72, area.width / self._grid.cols, area.height / self._grid.rows)

    def _legend(self, step: int, area: Area) -> Legend:
        marks = [*GRID_LEGEND, *(TERRAIN_LEGEND if self._grid.terrain else [])]
        tables = (n for run in self.runs for n, entry in table_entries(run, step) if entry.numbers)
        if self._cell_size(area) >= _ROOMY_CELL and (name := next(tables, None)):
            corner: list[Shape] = [Box(0, -8, 16, 16, WHITE, GREY, 1), Text(11, 3, "7", 10)]
            marks.append((corner, 16, shortened(name, 12)))
        return marks

    def _name(self, state: Any) -> str:
        cell = self._cell(state)
        if cell is None:
            return f"{shortened(str(state), 30)}, off the grid"
        return str(tuple(map(int, cell)))

    def _cell(self, state: Any) -> Cell | None:
        return self._grid.cell(self._show(state))

    def _first_steps(self, index: int, step: int) -> tuple[dict[Cell, int], dict[Cell, int]]:
        """The step at which each cell was first seen, and first expanded, in this step's round."""
        run = self.runs[index]
        first = max(start for start in run.round_starts if start <= step)
        if (index, first) not in self._firsts:
            seen: dict[Any, int] = {}
            expanded: dict[Any, int] = {}
            end = next((start for start in run.round_starts if start > first), run.last)
            for each in range(first, end):
                state, children = run.calls[each]
                expanded.setdefault(self._cell(state), each)
                for child in children:
                    seen.setdefault(self._cell(child), each)
            seen.pop(None, None)
            expanded.pop(None, None)
            self._firsts[index, first] = seen, expanded
        return self._firsts[index, first]

    def _way(self, run: Run, step: int) -> list[Cell]:
        answer = run.ending.answer
        if step < run.last:
            return list(filter(None, map(self._cell, run.way_to(step))))
        if run.ending.result.path:
            return list(filter(None, map(self._cell, run.ending.result.path)))
        return list(filter(None, map(self._grid.cell, answer))) if type(answer) is list else []

    def _painted(self, index: int, step: int, area: Area) -> list[Shape]:
        grid, run = self._grid, self.runs[index]
        seen, expanded = self._first_steps(index, step)
        size = self._cell_size(area)
        turns = {cell: turn for turn, (cell, first) in enumerate(expanded.items()) if first <= step}
        shades = {cell: turn * len(SHADES) // len(expanded) for cell, turn in turns.items()}
        waiting = [cell for cell, first in seen.items() if first <= step and cell not in turns]
        shapes = self._ground(size, shades)
        shapes.append(_squares(waiting, GREEN, size, max(2, size * 0.3)))
        tables = [entry for _, entry in table_entries(run, step)]
        shapes += self._parents(tables, size)
        way, digits = self._way(run, step), len(str(len(expanded)))
        numbered = size >= max(17, 7 * digits + 1)
        thickness = max(1.5, size * (0.5 if numbered else 0.3))
        shapes.append(Line([_middle(cell, size) for cell in way], ORANGE, thickness))
        for cell in self._targets:
            shapes.append(Disc(*_middle(cell, size), max(4, size * 0.36), RED, WHITE, 1.5))
        if start := self._cell(run.start):
            shapes.append(Box(start[1] * size, start[0] * size, size, size, None, INK, 2.5))
        if step < run.last and (now := self._cell(run.steps[step].state)):
            shapes.append(Disc(*_middle(now, size), max(4, size * 0.46), ORANGE, INK))
        if numbered:
            on_way, font = set(way), min(20, max(11, size * 1.25 / max(2.8, digits)))
            for cell, turn in turns.items():
                dark = shades[cell] > 9 and cell not in on_way
                shapes.append(Text(*_middle(cell, size), str(turn), font, WHITE if dark else INK))
        if size >= _ROOMY_CELL:
            shapes += self._corner_numbers(tables, size)
        width, height = grid.cols * size, grid.rows * size
        return [Group(shapes, area.middle[0] - width / 2, area.middle[1] - height / 2)]

    def _ground(self, size: float, shades: dict[Cell, int]) -> list[Shape]:
        """Costly cells are brown, and keep a brown rim when they are shaded."""
        grid, side = self._grid, size - 1 if size > 8 else size
        shapes: list[Shape] = [Box(0, 0, grid.cols * size, grid.rows * size, MIST, GREY, 1.5)]
        layers = defaultdict(list, {(WHITE, side): list(grid.cells), (INK, side): self._blocked})
        dearest = max(grid.terrain.values(), default=1)
        for cell, cost in grid.terrain.items():
            layers[mix(WHITE, TERRAIN, 0.25 + round(0.45 * cost / dearest, 1)), side].append(cell)
        for cell, shade in shades.items():
            layers[SHADES[shade], side * 0.68 if cell in grid.terrain else side].append(cell)
        return shapes + [_squares(cells, fill, size, s) for (fill, s), cells in layers.items()]

    def _parents(self, entries: list[Member], size: float) -> list[Shape]:
        """A short line from each cell towards its parent in the function's table."""
        shapes: list[Shape] = []
        for entry in entries if size >= 17 else ():
            cell = self._cell(entry.state)
            parent = None if entry.parent is None else self._cell(entry.parent)
            if cell and parent:
                (x, y), (to_x, to_y) = _middle(parent, size), _middle(cell, size)
                ends = [(x + (to_x - x) * share, y + (to_y - y) * share) for share in (0.38, 0.62)]
                shapes.append(Line(ends, INK, 2))
        return shapes

    def _corner_numbers(self, entries: list[Member], size: float) -> list[Shape]:
        """Top left, a cell's cost. Bottom right, its number in the function's first table."""
        shapes: list[Shape] = []
        for (row, col), cost in self._grid.terrain.items():
            text = Text(col * size + 2.5, row * size + 7, written(cost), 11, WHITE, "left", True)
            shapes += on_patch(text, TERRAIN)
        numbers = {self._cell(e.state): e.numbers[0][1] for e in reversed(entries) if e.numbers}
        for cell, number in numbers.items():
            if cell:
                x, y = (cell[1] + 1) * size - 2.5, (cell[0] + 1) * size - 7
                shapes += on_patch(Text(x, y, written(number), 11, INK, "right"))
        return shapes


def _squares(cells: Sequence[Cell], colour: str, size: float, side: float) -> Squares:
    margin = (size - side) / 2
    return Squares([(c * size + margin, r * size + margin) for r, c in cells], side, colour)


def _middle(cell: Cell, size: float) -> Point:
    return (cell[1] + 0.5) * size, (cell[0] + 0.5) * size
