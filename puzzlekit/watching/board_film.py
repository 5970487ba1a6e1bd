"""A search for a path, drawn with the game's own boards."""

from collections.abc import Sequence

from puzzlekit.draw import Box, Scene, Shape, Text
from puzzlekit.draw.palette import GREEN, GREY, INK, ORANGE, SERIES, mix
from puzzlekit.table.pictures import Show
from puzzlekit.watching import panels
from puzzlekit.watching.film import Film
from puzzlekit.watching.frontier_plot import FrontierPlot
from puzzlekit.watching.layout import HEIGHT, PAGE, WIDTH, Area, card, packed
from puzzlekit.watching.recording import Recording
from puzzlekit.watching.search_tree import STAGES, SearchTree
from puzzlekit.watching.thumbnails import Thumbnails
from puzzlekit.watching.variables import CURRENT
from puzzlekit.wording import counted

FADE = "#ffffff99"


class PathFilm(Film[Recording]):
    """What boards and grids have in common."""

    def __init__(self, runs: Sequence[Recording]) -> None:
        super().__init__(runs)
        self._plot = FrontierPlot(runs)

    def _landmarks(self, run: Recording) -> Sequence[int]:
        return run.deeper_steps

    def _doing(self, run: Recording, step: int) -> str:
        new = [is_new for _, is_new in run.children(step)]
        found = f"{counted(sum(new), 'new neighbour')} and {len(new) - sum(new)} seen before"
        return f"A state at depth {run.depths[step]:,} has {found if new else 'no neighbours'}."

    def _heading(self, index: int, step: int, area: Area) -> list[Shape]:
        run = self.runs[index]
        if step < run.steps:
            return panels.heading(area, run.name, SERIES[index], f"depth {run.depths[step]:,}")
        text = f"{panels.verdict(run.ending)}, {run.steps:,} expanded"
        return panels.heading(area, run.name, SERIES[index], text, bool(run.ending.fault))


class BoardFilm(PathFilm):
    def __init__(self, runs: Sequence[Recording], show: Show | None) -> None:
        super().__init__(runs)
        self._thumbnails = Thumbnails(runs[0].start, show)
        self._thumbnails.most = max(4, self._thumbnails.most * 2 // (len(runs) + 1))
        self._trees = [[SearchTree(run, steps) for steps in STAGES] for run in runs]
        self.poster_step = max(0, min(STAGES[1], *(run.steps for run in runs)) - 1)

    def scene(self, step: int) -> Scene:
        shapes = self._alone(step) if len(self.runs) == 1 else self._side_by_side(step)
        return Scene(WIDTH, HEIGHT, shapes)

    def _alone(self, step: int) -> list[Shape]:
        run = self.runs[0]
        top, rest = PAGE.rows(22, 384)
        left, right = rest.columns(3, 2)
        notes, plot = right.rows(5, 3.6)
        shapes = self._heading(0, step, top) + self._plot.draw(step, plot)
        shapes += self._variables(run, step, notes, "Its variables")
        if step >= run.steps:
            return shapes + self._ending(run, left)
        boards, tree = left.rows(1, 1)
        return shapes + self._expansion(run, step, boards) + self._tree(0, step, tree)

    def _side_by_side(self, step: int) -> list[Shape]:
        above, plot = PAGE.rows(330, 76)
        shapes = self._plot.draw(step, plot)
        for index, column in enumerate(above.columns(*[1] * len(self.runs))):
            run = self.runs[index]
            top, rest = column.rows(16, 310)
            shapes += self._heading(index, step, top)
            if step >= run.steps:
                shapes += self._ending(run, rest)
                continue
            boards, notes, tree = rest.rows(100, 102, 92)
            shapes += self._expansion(run, step, boards) + self._variables(run, step, notes)
            shapes += self._tree(index, step, tree)
        return shapes

    def _expansion(self, run: Recording, step: int, area: Area) -> list[Shape]:
        """The board being expanded, and its children."""
        roomy, thumbnails = area.height > 150, self._thumbnails
        share = min(0.34, max(0.2, area.height * thumbnails.aspect / area.width))
        left, right = area.columns(share, 1 - share)
        names = [name for name, note in run.variables(step).items() if note is CURRENT]
        shapes, inner = card(left, " ".join(["Expanding", *names[-1:]]) * roomy)
        shapes += thumbnails.draw(run.state(step), inner.inset(2), ORANGE)
        children = run.children(step)
        title = f"Its {counted(len(children), 'neighbour')}"
        frame, inner = card(right, title * roomy)
        shapes += frame
        most = min(thumbnails.most, int(inner.width // 42) * (2 if roomy else 1))
        shown = children if len(children) <= most else sorted(children, key=lambda c: not c[1])
        places = packed(min(len(children), most), inner, thumbnails.aspect, 16, 42)
        if len(children) > most:
            shapes.append(Text(*places.pop().middle, f"+{len(children) - most + 1}", 16, GREY))
        for (child, is_new), place in zip(shown, places):
            shapes += thumbnails.draw(child, place, GREEN if is_new else None)
            x, y = place.middle[0], place.bottom + 10
            if is_new:
                shapes.append(Text(x, y, "new", 14, mix(GREEN, INK, 0.3), bold=True))
            else:
                words = "seen before" if place.width > 84 else "seen"
                shapes += [Box(*place, FADE), Text(x, y, words, 14, GREY)]
        return shapes

    def _variables(self, run: Recording, step: int, area: Area, title: str = "") -> list[Shape]:
        shapes, inner = card(area, title + " at the last step" * (step >= run.steps > 0))
        if not run.steps:
            return shapes
        notes = run.variables(min(step, run.steps - 1))
        return shapes + panels.variables(notes, inner, self._thumbnails, run.frontier[0])

    def _tree(self, index: int, step: int, area: Area) -> list[Shape]:
        """The tree while it is small enough to read, and after that just the branch in hand."""
        roomy = area.height > 150
        if tree := next((tree for tree in self._trees[index] if step < tree.steps), None):
            shapes, inner = card(
                area, "The search tree: ● expanded, in this order; ○ waiting" * roomy
            )
            return shapes + tree.draw(step, inner, SERIES[index])
        shapes, inner = card(area, "The way here from the start" if roomy else "The way here")
        return shapes + self._thumbnails.path(
            self.runs[index].way_to(step), inner, 64 if roomy else 36
        )

    def _ending(self, run: Recording, area: Area) -> list[Shape]:
        path, answer = run.ending.result.path, run.ending.answer
        if path:
            title = f"The path: {counted(len(path) - 1, 'move')}"
        elif isinstance(answer, list | tuple) and answer:
            title, path = "What it returned", list(answer)
        elif run.steps:
            title, path = "The way to the last state expanded", run.way_to(run.steps - 1)
        else:
            title, path = "The start", [run.start]
        shapes, inner = card(area, title)
        return shapes + self._thumbnails.path(path, inner, 56)
