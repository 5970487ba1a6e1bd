"""Playing the picture puzzle: load a picture, shuffle it, and slide the tiles back."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from puzzlekit.draw import Frame, Scene
from puzzlekit.draw.palette import INK, YELLOW
from puzzlekit.draw.shapes import arrow
from puzzlekit.grid import DIRECTION_WORDS
from puzzlekit.search import Budget, Result
from puzzlekit.state import IllegalMove
from puzzlekit.table import Button, Entry, Hint, Menu, Pointer, Switch, Upload, View
from puzzlekit.table.view import ARROWS, Remember, Rows, hint_from, spelt_out
from puzzlekit.tiles import scene as art
from puzzlekit.tiles.heuristics import manhattan
from puzzlekit.tiles.picture import load_picture
from puzzlekit.tiles.rules import MAX_SIDE, MIN_SIDE, Board, mixed, solved
from puzzlekit.tiles.solver import solve, solve_in_stages
from puzzlekit.web import MAX_BYTES, download

SIDES = [str(side) for side in range(MIN_SIDE, MAX_SIDE + 1)]
MIXES = {"fully": None, "5 moves": 5, "10 moves": 10, "20 moves": 20, "50 moves": 50}
READY = "Press Shuffle to cut the picture and mix the tiles."
MAX_EXACT_STATES = 30_000_000  # a few 15-puzzles need billions: nobody at a board will wait


class TilesView(View[Board]):
    welcome = "Click a tile in line with the gap to slide it, or use the arrow keys."

    def __init__(self, picture: Any = None, numbers: bool | None = None) -> None:
        self.picture = None if picture is None else load_picture(picture)
        self.numbers = picture is None if numbers is None else bool(numbers)
        self.mix = "fully"
        self.uncut = False  # whether the picture is waiting to be shuffled
        self._layouts: dict[tuple[int, int], art.Layout] = {}  # a cache, for this picture
        self._plan: Result | None = None  # behind the last hint

    def open(self) -> None:
        self._set_picture(self.picture or load_picture())  # only a live board has a default one
        self.changed("start")

    def changed(self, event: str) -> None:
        if event == "start":
            self.uncut = self.table.state.is_goal() and self.table.is_goal(self.table.state)
            if self.uncut:
                self.table.say(READY)

    # Drawing

    def layout(self, state: Board) -> art.Layout:
        size = state.rows, state.cols
        if size not in self._layouts:  # cutting a picture is slow
            self._layouts = {size: art.Layout(*size, self.picture)}
        return self._layouts[size]

    def scene(self, state: Board) -> Scene:
        if self.uncut:
            return art.uncut(self.layout(state))
        return art.scene(state, self.layout(state), self.numbers)

    def thumbnail(self, state: Board) -> Scene:
        return art.scene(state, art.Layout(state.rows, state.cols))

    def animate(self, before: Board, move: int, after: Board) -> list[Frame]:
        return [Frame(self.scene(after), 0.12 if len(after.cells) <= 16 else 0.07)]

    def finale(self, state: Board) -> list[Frame]:
        layout = self.layout(state)
        joined = art.completed(state, layout)
        frames = [Frame(art.completed(state, layout, 0.01), 0), Frame(joined, 0.6)]
        if layout.is_trimmed:  # the tiles left some of the picture out
            frames += [Frame(joined, 0.4), Frame(art.uncut(layout), 0)]
        return frames

    # Words

    def describe(self, before: Board, move: int, after: Board) -> str:
        return f"Tile {move} slid {_way(before, move)}."

    def ending(self, state: Board) -> str:
        return "The picture is whole again!"

    def read_out(self, state: Board) -> str:
        names = [str(tile) if tile else "gap" for tile in state.cells]
        return spelt_out(names[row * state.cols :][: state.cols] for row in range(state.rows))

    def point_out(self, state: Board, move: int) -> Hint:
        layout = self.layout(state)
        (x, y), (to_x, to_y) = (layout.middle(state.cells.index(tile)) for tile in (move, 0))
        thickness = min(layout.tile) / 9
        start = x + (to_x - x) / 5, y + (to_y - y) / 5
        tip = to_x + (to_x - x) / 20, to_y + (to_y - y) / 20
        marks = arrow([start, tip], INK, thickness * 1.4)
        marks += arrow([start, (to_x, to_y)], YELLOW, thickness)
        return Hint(f"Slide tile {move} {_way(state, move)}.", marks)

    # Thinking

    def solve(self, state: Board, budget: Budget) -> Result:
        result = self._any_solution(state, budget)
        if result.moves and len(result.moves) == manhattan(state):  # which no solution can beat
            return replace(result, shortest=True, reason="")
        return result

    def _any_solution(self, state: Board, budget: Budget) -> Result:
        # Keep to one plan while it is followed, or hints on a large board could go in circles.
        plan = self._plan
        if plan and plan.path and plan.moves and state in plan.path:
            done = len(plan.path) - 1 - plan.path[::-1].index(state)
            return replace(plan, path=plan.path[done:], moves=plan.moves[done:], cost=None)
        limit, budget.max_states = budget.max_states, min(budget.max_states, MAX_EXACT_STATES)
        result = solve(state, budget=budget)
        budget.max_states = limit
        return solve_in_stages(state, budget) if result.outcome == "gave up" else result

    def hint(self, state: Board, budget: Budget) -> Remember:
        plan = self.solve(state, budget)
        return Remember(hint_from(self, state, plan), partial(setattr, self, "_plan", plan))

    # Input

    def pointer(self, state: Board, pointer: Pointer) -> list[int]:
        cell, blank = self.layout(state).cell_at(pointer.x, pointer.y), state.cells.index(0)
        if pointer.kind != "down" or cell is None or cell == blank:
            return []
        if cell // state.cols == blank // state.cols:
            step = 1 if cell > blank else -1
        elif cell % state.cols == blank % state.cols:
            step = state.cols if cell > blank else -state.cols
        else:
            raise IllegalMove(f"Tile {state.cells[cell]} is not in the gap's row or column.")
        return [state.cells[pushed] for pushed in range(blank + step, cell + step, step)]

    def key(self, state: Board, key: str) -> list[int]:
        if key not in ARROWS:
            return []
        way = DIRECTION_WORDS[ARROWS[key]]
        if tiles := [tile for tile in state.moves() if _way(state, tile) == way]:
            return tiles
        raise IllegalMove(f"No tile can slide {way}: the gap is at the edge.")

    def controls(self, state: Board) -> Rows:
        def resize(rows: int, cols: int) -> None:
            begin = partial(self.table.start, solved(rows, cols))
            self.table.ask_if_at_stake(f"Change to {rows} by {cols} tiles?", begin)

        return [
            [
                Button("Shuffle", lambda: self.table.ask_if_at_stake("Shuffle?", self._shuffle)),
                Menu("Mix", list(MIXES), self.mix, lambda mix: setattr(self, "mix", mix)),
                Switch("Numbers", self.numbers, lambda on: setattr(self, "numbers", on)),
            ],
            [
                Menu("Rows", SIDES, str(state.rows), lambda n: resize(int(n), state.cols)),
                Menu("Columns", SIDES, str(state.cols), lambda n: resize(state.rows, int(n))),
            ],
            [
                Entry("Picture", "Load", self._fetch, placeholder="https://…"),
                Upload("Upload", "image/*,.heic,.heif", self._receive, MAX_BYTES / 1e6),
            ],
        ]

    def _goal(self) -> Board:
        return replace(self.table.state, cells=self.table.state.goal)

    def _shuffle(self) -> None:
        goal = self._goal()
        self.table.start(mixed(goal, None, MIXES[self.mix]))
        self.table.glide_from(self.scene(goal), 0.6)

    def _fetch(self, url: str) -> None:
        self._load("Loading the picture", lambda: download(url))

    def _receive(self, name: str, content: bytes) -> None:
        self._load("Reading the picture", lambda: content)

    def _load(self, label: str, read: Callable[[], bytes]) -> None:
        self.table.work(label, lambda _: load_picture(read()), self._use, in_background=True)

    def _use(self, picture: Any) -> None:
        self._set_picture(picture)
        if self.table.state.is_goal():
            self.table.start(self._goal())
        else:
            self.table.say("The tiles now show the new picture, and your game goes on.")

    def _set_picture(self, picture: Any) -> None:
        self.picture, self._layouts = picture, {}


def _way(board: Board, tile: int) -> str:
    """The direction in which a tile beside the gap would slide."""
    (row, col), (to_row, to_col) = (divmod(board.cells.index(t), board.cols) for t in (tile, 0))
    return DIRECTION_WORDS[to_row - row, to_col - col]
