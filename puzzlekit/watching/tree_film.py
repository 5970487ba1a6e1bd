"""A search for two players, drawn as its tree, with values backing up and skipped branches grey."""

from collections.abc import Sequence

from puzzlekit.draw import Scene, Shape
from puzzlekit.draw.palette import ORANGE, SERIES
from puzzlekit.table.pictures import Show
from puzzlekit.watching import panels
from puzzlekit.watching.film import Film
from puzzlekit.watching.game_tree import GameTree
from puzzlekit.watching.layout import HEIGHT, PAGE, WIDTH, Area, card, key
from puzzlekit.watching.thumbnails import Thumbnails
from puzzlekit.watching.tree_picture import KEY, TreePicture
from puzzlekit.watching.variables import written
from puzzlekit.wording import counted


class TreeFilm(Film[GameTree]):
    jump = "Next branch"

    def __init__(self, runs: Sequence[GameTree], show: Show | None) -> None:
        super().__init__(runs)
        self._thumbnails = Thumbnails(runs[0].start, show)
        self._pictures = [TreePicture(run) for run in runs]

    def scene(self, step: int) -> Scene:
        rest, under = PAGE.rows(388, 18)
        shapes = key(under, KEY)
        for index, row in enumerate(rest.rows(*[1] * len(self.runs))):
            side, tree = row.columns(1, 4)
            frame, inner = card(tree)
            shapes += frame + self._pictures[index].draw(step, inner)
            shapes += self._side(index, step, side)
        return Scene(WIDTH, HEIGHT, shapes)

    def _side(self, index: int, step: int, area: Area) -> list[Shape]:
        """The function's name, the position in hand, and the variables of its call."""
        run = self.runs[index]
        top = Area(area.x, area.y, area.width * 2, 22)  # a heading gives its name half the room
        shapes = panels.heading(top, run.name, SERIES[index], "")
        if step < run.steps:
            state, notes = run.history[step].visit.node.state, run.variables(step)
        else:
            visited = {step.visit.node for step in run.history}
            leaves = {step.visit.node for step in run.history if not step.visit.visits}
            state, notes = run.start, {"visited": len(visited), "leaves": len(leaves)}
            if run.ending.result.score is not None:
                notes = {"score": run.ending.result.score, **notes}
        notes = {name: note for name, note in notes.items() if isinstance(note, int | float)}
        height = min(area.width / self._thumbnails.aspect, area.height - 26 - 4 * panels.LINE)
        if height > 50:
            board = Area(area.x, area.y + 26, area.width, height).inset(2)
            shapes += self._thumbnails.draw(state, board, ORANGE)
        return shapes + panels.variables(notes, area.below(28 + height * (height > 50)))

    def _landmarks(self, run: GameTree) -> Sequence[int]:
        return sorted(
            n for child in run.root.children for n in child.steps if run.history[n].returns
        )

    def _doing(self, run: GameTree, step: int) -> str:
        visit, returns, _ = run.history[step]
        node = visit.node
        place = f"A position {counted(node.depth, 'move')} ahead" if node.depth else "The start"
        if not returns:
            return f"{place} has {counted(len(node.children), 'move')} to try."
        value = "no number" if visit.value is None else written(visit.value)
        skipped = sum(not run.latest(child, step) for child in node.children)
        if not visit.visits:
            return f"{place} returns {value}, and looks no further."
        if skipped:
            return f"{place} returns {value}, and skips {counted(skipped, 'move')}."
        return f"{place} returns {value}, having tried every move."

    def _sentence(self, run: GameTree, step: int) -> str:
        sentence = super()._sentence(run, step)
        if step >= run.steps and run.undrawn:
            return f"{sentence} Only recursive calls are drawn, which leaves out {run.undrawn:,}."
        return sentence
