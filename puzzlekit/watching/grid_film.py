"""A search over the cells of a grid, painted on the grid in order of visit."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from puzzlekit.draw import Box, Disc, Group, Line, Point, Scene, Shape, Squares, Text
from puzzlekit.draw.palette import BLUE, GREEN, GREY, INK, MIST, ORANGE, RED, WHITE, mix
from puzzlekit.table.pictures import Show
from puzzlekit.watching import panels
from puzzlekit.watching.board_film import PathFilm
from puzzlekit.watching.grid import BLOCKED, TARGET, Cell, Grid
from puzzlekit.watching.layout import HEIGHT, PAGE, WIDTH, Area, card, key
from puzzlekit.watching.recording import Recording
from puzzlekit.watching.thumbnails import Thumbnails

SHADES = [mix("#e3f2fb", BLUE, n / 15) for n in range(16)]  # from early to late
KEY: list[tuple[list[Shape], float, str]] = [
    ([Box(0, -7, 14, 14, WHITE, INK, 2.5)], 14, "start"),
    ([Disc(7, 0, 7, RED)], 14, "target"),
    ([Box(0, -7, 14, 14, INK)], 14, "blocked"),
    ([Box(n * 12, -7, 12, 14, SHADES[n * 5]) for n in range(4)], 48, "expanded, early to late"),
    ([Box(3, -4, 8, 8, GREEN)], 12, "seen, not expanded"),
    ([Line([(3, 0), (22, 0)], ORANGE, 6)], 25, "path"),
]


class GridFilm(PathFilm):
    def __init__(self, runs: Sequence[Recording], grid: Grid, show: Show | None) -> None:
        super().__init__(runs)
        self._grid, self._show = grid, show or (lambda state: state)
        self._blocked, self._targets = grid.all(BLOCKED), grid.all(TARGET)
        self._thumbnails = Thumbnails(runs[0].start, show)
        self._firsts = [self._first_steps(run) for run in runs]
        self.seconds_a_step = max(0.02, min(0.5, 20 / (self.last or 1)))

    def scene(self, step: int) -> Scene:
        rest, under = PAGE.rows(388, 18)
        shapes = key(under, KEY)
        if len(self.runs) == 1:
            top, rest = rest.rows(22, 358)
            left, right = rest.columns(3, 2)
            notes, plot = right.rows(1, 1)
            frame, inner = card(notes, "Its variables")
            shapes += self._heading(0, step, top) + self._painted(0, step, left)
            shapes += frame + self._variables(self.runs[0], step, inner)
            return Scene(WIDTH, HEIGHT, shapes + self._plot.draw(step, plot))
        for index, column in enumerate(rest.columns(*[1] * len(self.runs))):
            top, middle, notes = column.rows(22, 306, 44)
            shapes += self._heading(index, step, top) + self._painted(index, step, middle)
            shapes += self._variables(self.runs[index], step, notes)
        return Scene(WIDTH, HEIGHT, shapes)

    def _doing(self, run: Recording, step: int) -> str:
        cell = self._cell(run.state(step))
        words = str(tuple(map(int, cell))) if cell else f"{run.state(step)}, off the grid and"
        return super()._doing(run, step).replace("A state", words, 1)

    def _variables(self, run: Recording, step: int, area: Area) -> list[Shape]:
        notes = run.variables(min(step, run.steps - 1)) if run.steps else {}
        thumbnails = self._thumbnails if area.height > 100 else None
        return panels.variables(notes, area, thumbnails, run.frontier[0])

    def _cell(self, state: Any) -> Cell | None:
        return self._grid.cell(self._show(state))

    def _first_steps(self, run: Recording) -> tuple[dict[Cell, int], dict[Cell, int]]:
        """The step at which each cell was first seen, and first expanded."""
        cells = [self._cell(state) for state in run.family.states]
        seen: dict[Any, int] = {}
        expanded: dict[Any, int] = {}
        for cell, step in zip(cells, run.family.first_seen):
            seen.setdefault(cell, step)
        for step in range(run.steps):
            expanded.setdefault(cells[run.family.expanded[step]], step)
        seen.pop(None, None)
        expanded.pop(None, None)
        return seen, expanded

    def _way(self, run: Recording, step: int) -> list[Cell]:
        answer = run.ending.answer
        if step < run.steps:
            return list(filter(None, map(self._cell, run.way_to(step))))
        if run.ending.result.path:
            return list(filter(None, map(self._cell, run.ending.result.path)))
        return list(filter(None, map(self._grid.cell, answer))) if type(answer) is list else []

    def _painted(self, index: int, step: int, area: Area) -> list[Shape]:
        grid, run, (seen, expanded) = self._grid, self.runs[index], self._firsts[index]
        size = min(72, area.width / grid.cols, area.height / grid.rows)
        line = 1 if size > 8 else 0

        def squares(cells: Sequence[Cell], colour: str, side: float = size - line) -> Squares:
            margin = (size - side) / 2
            return Squares([(c * size + margin, r * size + margin) for r, c in cells], side, colour)

        def middle(cell: Cell) -> Point:
            return (cell[1] + 0.5) * size, (cell[0] + 0.5) * size

        visited = {cell: first for cell, first in expanded.items() if first <= step}
        shade_of = {cell: rank * len(SHADES) // len(expanded) for rank, cell in enumerate(visited)}
        by_shade = defaultdict(list)
        for cell, shade in shade_of.items():
            by_shade[shade].append(cell)
        waiting = [cell for cell, first in seen.items() if first <= step and cell not in visited]
        width, height = grid.cols * size, grid.rows * size
        shapes: list[Shape] = [Box(0, 0, width, height, MIST if line else WHITE, GREY, 1.5)]
        shapes += [squares(list(grid.cells), WHITE)] * line
        shapes.append(squares(self._blocked, INK))
        shapes += [squares(cells, SHADES[shade]) for shade, cells in by_shade.items()]
        shapes.append(squares(waiting, GREEN, max(2, size * 0.3)))
        way, numbered = self._way(run, step), size >= max(17, 7 * len(str(self.last)) + 1)
        thickness = max(1.5, size * (0.5 if numbered else 0.3))
        shapes.append(Line([middle(cell) for cell in way], ORANGE, thickness))
        for cell in self._targets:
            shapes.append(Disc(*middle(cell), max(4, size * 0.36), RED, WHITE, 1.5))
        if start := self._cell(run.start):
            shapes.append(Box(start[1] * size, start[0] * size, size, size, None, INK, 2.5))
        if step < run.steps and (now := self._cell(run.state(step))):
            shapes.append(Disc(*middle(now), max(4, size * 0.46), ORANGE, INK))
        if numbered:
            on_way, font = set(way), min(20, max(11, size * 1.25 / max(2.5, len(str(self.last)))))
            for cell, first in visited.items():
                dark = shade_of[cell] > 9 and cell not in on_way
                shapes.append(Text(*middle(cell), str(first), font, WHITE if dark else INK))
        return [Group(shapes, area.middle[0] - width / 2, area.middle[1] - height / 2)]
