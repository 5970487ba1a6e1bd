"""A film is the pictures and words for every step of some recordings, which share one slider."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from puzzlekit.draw import Scene
from puzzlekit.watching.game_tree import GameTree
from puzzlekit.watching.recording import Recording
from puzzlekit.watching.variables import written
from puzzlekit.wording import counted, shortened

R = TypeVar("R", Recording, GameTree)


class Film(ABC, Generic[R]):
    """Step 0 is the first thing that a function did. The step after its last shows how it ended."""

    jump = "Next depth"
    seconds_a_step = 0.7

    def __init__(self, runs: Sequence[R]) -> None:
        self.runs: Sequence[R] = runs
        self.last = max(run.steps for run in runs)
        self.poster_step = self.last

    @abstractmethod
    def scene(self, step: int) -> Scene: ...

    @abstractmethod
    def _doing(self, run: R, step: int) -> str:
        """What happens at a step, in a sentence."""

    @abstractmethod
    def _landmarks(self, run: R) -> Sequence[int]:
        """The steps that the jump button stops at."""

    def jump_from(self, step: int) -> int:
        """It follows the first run that is still going."""
        run = next((run for run in self.runs if step < run.steps), self.runs[0])
        return next((mark for mark in self._landmarks(run) if mark > step), max(step, run.steps))

    def caption(self, step: int) -> str:
        if len(self.runs) == 1:
            return self._sentence(self.runs[0], step)
        sentences = ((run.name, self._sentence(run, step)) for run in self.runs)
        return "\n".join(f"{name}: {sentence}" for name, sentence in sentences if sentence)

    def faults(self) -> str:
        return "\n".join(run.ending.fault for run in self.runs if run.ending.fault)

    def _sentence(self, run: R, step: int) -> str:
        if step < run.steps:
            return self._doing(run, step)
        result, answer = run.ending.result, run.ending.answer
        if run.ending.fault:
            return ""
        if run.ending.limit:
            return f"It had not finished, and was stopped. {run.ending.limit}"
        if not result.expanded and result.path != [run.start]:
            return "It never called the neighbours that it was given, so there is little to see."
        # No time is given: most of it went on recording.
        cost = f"after expanding {counted(result.expanded, 'state')}."
        if result.path:
            return f"Solved in {counted(len(result.path) - 1, 'move')}, {cost}"
        if result.score is not None:
            move = "" if result.move is None else f" and the move {shortened(str(result.move), 30)}"
            return f"It returned the score {written(result.score)}{move}, {cost}"
        if answer is not None:
            return f"{result.reason.removesuffix('.')}, {cost}"
        proof = result.reason if result.outcome == "impossible" else ""
        return f"It found no path, {cost} {proof}".strip()
