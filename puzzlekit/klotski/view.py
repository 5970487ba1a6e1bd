"""Playing Klotski: drag a piece, tap it, or pick it up and carry it with the keys."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby, pairwise

from puzzlekit.draw import Box, Disc, Frame, Scene
from puzzlekit.draw.palette import INK
from puzzlekit.draw.shapes import arrow
from puzzlekit.grid import DIRECTION_WORDS, Cell, cell_name
from puzzlekit.klotski import scene as art
from puzzlekit.klotski.collection import layouts
from puzzlekit.klotski.rules import METRICS, Board, Move, Piece, Route, routes, shifted
from puzzlekit.klotski.solver import solve
from puzzlekit.search import Budget, Result
from puzzlekit.state import IllegalMove
from puzzlekit.table import Grip, Hint, Menu, Pointer, View
from puzzlekit.table.view import ARROWS, Event, Rows

SECONDS_A_CELL = 0.12
COUNTING = {"each cell": "step", "each straight slide": "line", "each piece moved": "piece"}


class KlotskiView(View[Board]):
    welcome = (
        "Drag or tap a piece. By keyboard: the arrows choose a piece, "
        "and Space picks it up and puts it down."
    )

    def __init__(self) -> None:
        self.let_go()

    def let_go(self) -> None:
        self.chosen: str | None = None  # the piece's letter, which stays the same as it moves
        self.carried: tuple[float, float] | None = None  # how far, in rows and columns
        self.aiming = False  # whether a tap has asked where the chosen piece should go
        self.dropped = 0  # how many of the coming moves were dragged, and need no animation

    def changed(self, event: Event) -> None:
        self.dropped = max(0, self.dropped - 1)

    # Drawing

    def scene(self, state: Board) -> Scene:
        moved = (self.chosen, *self.carried) if self.chosen and self.carried else None
        scene = art.scene(state, moved, self.chosen)
        if not self.aiming:
            return scene
        layout = art.Layout(state)
        targets = [layout.point(row + 0.5, col + 0.5) for row, col in self._targets(state)]
        return replace(scene, shapes=[*scene.shapes, *(Disc(*xy, 9, INK) for xy in targets)])

    def thumbnail(self, state: Board) -> Scene:
        return art.scene(state, small=True)

    def animate(self, before: Board, move: Move, after: Board) -> list[Frame]:
        if self.dropped:
            return [] if self.dropped > 1 else [Frame(self.scene(after), 0.06)]
        route = before.route(move)
        label = before.pieces[route[0]]
        shifts = ((label, *_offset(route[0], place)) for place in route[1:])
        return [Frame(art.scene(before, shift, self.chosen), SECONDS_A_CELL) for shift in shifts]

    def finale(self, state: Board) -> list[Frame]:
        if not (piece := art.leaver(state)):
            return []
        way_out = max(piece)[0] - min(piece)[0] + 2.5
        return [Frame(art.scene(state, (state.pieces[piece], way_out, 0)), 1.2)]

    # Words

    def describe(self, before: Board, move: Move, after: Board) -> str:
        route = before.route(move)
        return f"{_name(before, route[0], 'The')} moved {_directions(route)}."

    def ending(self, state: Board) -> str:
        piece = art.leaver(state)
        return f"{_name(state, piece, 'The')} is out!" if piece else "Solved!"

    def read_out(self, state: Board) -> str:
        pieces = [
            f"{_name(state, piece, 'The')}: {' '.join(map(cell_name, sorted(piece)))}."
            for piece in sorted(state.pieces, key=min)
        ]
        cells = [(row, col) for row in range(state.box.rows) for col in range(state.box.cols)]
        empty = " ".join(cell_name(cell) for cell in cells if not state.piece_at(cell))
        return f"{' '.join(pieces)} Empty: {empty}."

    def point_out(self, state: Board, move: Move) -> Hint:
        route = state.route(move)
        layout = art.Layout(state)
        # Start at the leading edge, so that the arrow leaves the piece's name readable.
        down, right = _offset(*route[:2])
        x, y = layout.middle(route[1] - route[0])
        way = [(-0.6 * down, -0.6 * right), *(_offset(route[1], place) for place in route[1:])]
        marks = arrow([(x + c * layout.cell, y + r * layout.cell) for r, c in way], INK, 7)
        return Hint(f"Move {_name(state, route[0])} {_directions(route)}.", marks)

    def solve(self, state: Board, budget: Budget) -> Result:
        return solve(state, budget=budget)

    def controls(self, state: Board) -> Rows:
        start, metric = self.table.history.start, state.box.metric
        name = next((n for n, b in layouts.items() if _counted(b, metric) == start), None)
        counting = next(words for words, kind in COUNTING.items() if kind == metric)

        def recount(words: str) -> None:
            message = f"Back at the start. A move is now {METRICS[COUNTING[words]]}."
            board = _counted(start, COUNTING[words])
            question = f"Start again, counting {words}?"
            self.table.ask_if_at_stake(question, lambda: self.table.start(board, message=message))

        def lay_out(name: str) -> None:
            board = _counted(layouts[name], metric)
            self.table.ask_if_at_stake(f"Start {name}?", lambda: self.table.start(board))

        layout_menu = Menu("Layout", list(layouts), name, lay_out)
        return [[layout_menu, Menu("Count", list(COUNTING), counting, recount)]]

    # Input

    def grips(self, state: Board) -> list[Grip]:
        return [_grip(state, piece) for piece in state.pieces if state.reach(piece, "piece")]

    def joined(self, before: Board, first: Move, second: Move) -> list[Move] | None:
        """Where a move is any path of one piece, to take that piece further is the same move."""
        if before.box.metric != "piece":
            return None
        start, *_, pause = before.route(first)
        picked_up, *_, end = before.after(first).route(second)
        if picked_up != pause:
            return None
        return [] if end == start else [Move(min(start), min(end))]

    def pointer(self, state: Board, pointer: Pointer) -> list[Move]:
        layout = art.Layout(state)
        if pointer.kind == "down":
            return self._press(state, layout.cell_at(pointer.x, pointer.y))
        if self.carried is None:
            return []
        if pointer.kind == "cancel":
            self.carried = None
        elif pointer.dragged:
            dx, dy = _grip(state, self._piece(state)).offset_for(pointer.dx, pointer.dy)
            self.carried = dy / layout.cell, dx / layout.cell
        if pointer.kind != "up":
            return []
        return self._drop(state) if pointer.dragged else self._tap(state)

    def key(self, state: Board, key: str) -> list[Move]:
        if key not in (*ARROWS, " ", "Enter"):
            return []
        self.aiming = False
        if self.chosen is None:
            self._choose(state, min(state.pieces, key=min))
        elif key in ARROWS and self.carried is None:
            self._choose(state, _next_piece(state, self._piece(state), ARROWS[key]))
        elif key in ARROWS:
            self._carry(state, ARROWS[key])
        elif self.carried is None:
            self._places(state, or_refuse=True)
            self.carried = (0, 0)
            self.table.say("Picked up. The arrows carry it, and Space puts it down.")
        else:
            self.table.say("Put down.")
            return self._drop(state)
        return []

    def _piece(self, state: Board) -> Piece:
        return next(piece for piece, label in state.pieces.items() if label == self.chosen)

    def _choose(self, state: Board, piece: Piece) -> None:
        self.chosen = state.pieces[piece]
        self.table.sound("select")
        self.table.say(f"{_name(state, piece, 'The')} is chosen.")

    def _places(self, state: Board, or_refuse: bool = False) -> dict[Cell, Route]:
        """Everywhere that a hand can take the chosen piece, by how far away it is."""
        piece = self._piece(state)
        reach = state.reach(piece, "piece")
        if or_refuse and not reach:
            name = _name(state, piece, "The")
            raise IllegalMove(f"{name} is boxed in: pieces slide through empty cells only.")
        return {(0, 0): (piece,)} | {_offset(piece, place): route for place, route in reach.items()}

    def _targets(self, state: Board) -> dict[Cell, Route]:
        """For each empty cell that the chosen piece can cover, the nearest way to cover it."""
        routes = reversed(self._places(state).values())
        return {cell: route for route in routes for cell in route[-1] - route[0]}

    def _press(self, state: Board, cell: Cell) -> list[Move]:
        route = self._targets(state).get(cell) if self.aiming else None
        self.aiming, self.carried = False, None
        if route:
            return _moves_along(state, route, self.table.is_goal)
        if piece := state.piece_at(cell):
            self._choose(state, piece)
            self.carried = (0, 0)
        else:
            self.chosen = None
        return []

    def _tap(self, state: Board) -> list[Move]:
        self.carried = None
        _, *routes = self._places(state, or_refuse=True).values()
        if len(routes) == 1:
            return _moves_along(state, routes[0], self.table.is_goal)
        self.aiming = True
        self.table.say("Tap a dot to say where it goes.")
        return []

    def _carry(self, state: Board, step: Cell) -> None:
        down, right = self.carried or (0, 0)
        onward = round(down) + step[0], round(right) + step[1]
        if onward not in self._places(state):
            raise IllegalMove("It cannot go that way: pieces slide through empty cells only.")
        self.carried = onward

    def _drop(self, state: Board) -> list[Move]:
        (down, right), self.carried = self.carried or (0, 0), None
        route = self._places(state, or_refuse=True)[round(down), round(right)]
        moves = _moves_along(state, route, self.table.is_goal)
        self.dropped = len(moves)
        return moves


def _grip(board: Board, piece: Piece) -> Grip:
    """A piece runs on tracks between the places within its reach."""
    layout, label = art.Layout(board), board.pieces[piece]
    side = layout.cell
    places = [(0, 0), *(_offset(piece, place) for place in board.reach(piece, "piece"))]
    tracks = [
        ((col * side, row * side), (to_col * side, to_row * side))
        for row, col in places
        for to_row, to_col in ((row + 1, col), (row, col + 1))
        if (to_row, to_col) in places
    ]
    boxes = [Box(*layout.point(*cell), side, side) for cell in sorted(piece)]
    return Grip(boxes, [label, (label, "name")], tracks or [((0, 0), (0, 0))])


def _moves_along(board: Board, route: Route, is_goal: Callable[[Board], bool]) -> list[Move]:
    """The fewest moves that take a piece to the end of a route, stopping early at the goal."""
    start, end = route[0], route[-1]
    room = start.union(*board.reach(start, "piece"))
    stops = {start: [start]}
    frontier = [start]
    for place in frontier:
        for onward in routes(place, room, board.box.metric):
            if onward not in stops:
                stops[onward] = [*stops[place], onward]
                frontier.append(onward)
    moves = []
    for place, onward in pairwise(stops[end]):
        if not is_goal(board):
            moves.append(Move(min(place), min(onward)))
            board = board.after(moves[-1])
    return moves


def _next_piece(board: Board, piece: Piece, step: Cell) -> Piece:
    """The nearest piece that way, preferring those in line."""
    for distance in range(1, max(board.box.rows, board.box.cols)):
        for cell in sorted(shifted(piece, step[0] * distance, step[1] * distance) - piece):
            if other := board.piece_at(cell):
                return other
    ahead = [p for p in board.pieces if sum(a * b for a, b in zip(_offset(piece, p), step)) > 0]
    return min(ahead, key=lambda other: math.dist(min(piece), min(other)), default=piece)


def _offset(piece: Piece, place: Piece) -> Cell:
    (row, col), (to_row, to_col) = min(piece), min(place)
    return to_row - row, to_col - col


def _counted(board: Board, metric: str) -> Board:
    return Board(replace(board.box, metric=metric), board.pieces)


def _name(board: Board, piece: Piece, article: str = "the") -> str:
    name = art.names(board)[board.pieces[piece]]
    return f"{article} {name or f'piece {board.pieces[piece]}'}"


def _directions(route: Route) -> str:
    legs = groupby(DIRECTION_WORDS[_offset(*pair)] for pair in pairwise(route))
    lengths = [(word, len(list(steps))) for word, steps in legs]
    return ", then ".join(word if length == 1 else f"{word} {length}" for word, length in lengths)
