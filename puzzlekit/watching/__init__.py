"""Record a search, and turn each of its steps into a picture.

    a search for a goal:   recorder -> explain -> steps -> on_boards, on_graphs or on_grids
    one that takes value:  value_calls -> by_value -> game_tree -> on_trees, or else on_walks

The recorders only copy, with the help of `frames`, `turns` and `copies`. All that is worked out is
in `explain`, with `columns`, `frontier` and `parents`, and in `game_tree`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from puzzlekit.diagrams import HasDiagram
from puzzlekit.limits import Budget, memory
from puzzlekit.search.measure import require_equality, require_hashable
from puzzlekit.search.problem import at_goal, children
from puzzlekit.search.two_players import own_value
from puzzlekit.state import State
from puzzlekit.table.pictures import Show, view_of
from puzzlekit.watching.by_value import ValueRun
from puzzlekit.watching.explain import explain
from puzzlekit.watching.on_boards import BoardTimeline
from puzzlekit.watching.on_graphs import GraphTimeline
from puzzlekit.watching.on_grids import GridTimeline, Maze
from puzzlekit.watching.on_trees import TreeTimeline
from puzzlekit.watching.on_walks import WalkTimeline
from puzzlekit.watching.recorder import WHOLE_STEPS, Recorder
from puzzlekit.watching.running import Call, calls, judge_path, run_to_end
from puzzlekit.watching.steps import Run
from puzzlekit.watching.timeline import Timeline

R = TypeVar("R", Run, ValueRun)

MAX_STATES = 200_000  # enough for the whole 8-puzzle
MAX_KEPT_MB = 250  # of a search that was stopped at a limit
MAX_TREE_STATES = 20_000  # enough for alpha-beta on the whole of tic-tac-toe


def record(
    algorithms: Any,
    start: Any,
    neighbours: Callable[[Any], Any] | None = None,
    is_goal: Callable[[Any], bool] | None = None,
    *,
    show: Show | None = None,
    grid: Any = None,
    seconds: float | None = None,
    max_states: int | None = None,
    **options: Any,
) -> Timeline[Any]:
    """Run each function once, and choose how to draw it. The arguments are those of `watch`."""
    require_hashable(start)
    show = show or (lambda state: state)
    shown = show(start)  # a `show` that fails should do so before the search
    maze = None if grid is None else Maze(grid, shown)
    has_goal_test = is_goal is not None
    if maze and not isinstance(start, State):
        neighbours, is_goal = neighbours or maze.neighbours, is_goal or maze.is_target
        options = {"cost": maze.cost} | options if maze.terrain else options
    planned = calls(algorithms, options, has_goal_test)
    if neighbours is None and not hasattr(start, "moves"):
        children(start)  # raises, with the advice to pass neighbours=
    given = {"start": start, "neighbours": neighbours or children, "seconds": seconds}
    if planned[0].is_by_value:
        if maze:
            raise TypeError("There is no use for grid= in a search that takes a value.")
        most = MAX_TREE_STATES if max_states is None else max_states
        value = options.get("value") or own_value
        run = partial(ValueRun, **given, value=value, max_states=most)
        return _by_value(_each(run, planned), show)
    require_equality(start)
    if is_goal is None:
        has_goal = hasattr(start, "is_goal") or any(call.third for call in planned)
        is_goal = at_goal if has_goal else lambda state: False
    most = MAX_STATES if max_states is None else max_states
    runs = _each(partial(_run, **given, is_goal=is_goal, max_states=most), planned)
    if maze:
        return GridTimeline(runs, maze, show)
    view = view_of(shown)
    if isinstance(view, HasDiagram):
        return GraphTimeline(runs, view.diagram(shown), show)
    return BoardTimeline(runs, show)


def _each(run: Callable[[Call], R], planned: list[Call]) -> list[R]:
    runs: list[R] = []
    for call in planned:
        runs.append(run(call))
        if runs[-1].ending.interrupted:  # one press of the stop button stops them all
            break
    return runs


def _run(
    call: Call, start: Any, neighbours: Any, is_goal: Any, seconds: float | None, max_states: int
) -> Run:
    recorder, level = Recorder(start, neighbours, Budget(seconds, max_states)), memory.level()
    ending = run_to_end(
        call,
        lambda: recorder.record(call, is_goal),
        lambda answer: judge_path(answer, call, recorder, is_goal, recorder.numbers),
        recorder,
        seconds,
    )
    # A watch keeps its recording, so a few runaway searches in a row would fill the memory.
    if ending.limit and memory.used() - level > MAX_KEPT_MB:
        kept = min(WHOLE_STEPS, len(recorder.recording))
        recorder.recording.keep_first(kept)
        recorder.numbers.clear()
        memory.release()
        ending = ending._replace(limit=f"Only its first {kept:,} steps are kept. {ending.limit}")
    return explain(recorder.recording, call, ending)


def _by_value(runs: list[ValueRun], show: Show) -> Timeline[Any]:
    if not any(run.is_walk for run in runs):
        return TreeTimeline(runs, show)
    if any(not run.is_walk and run.tree.root.children and len(run.strides) > 1 for run in runs):
        raise ValueError("One of these searches a game tree, and one walks. Watch them apart.")
    for run in runs:
        run.is_walk = True
    return WalkTimeline(runs, show)
