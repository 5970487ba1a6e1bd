"""Playing Othello: tap a square, or choose one with the keys. Either side can be a computer."""

from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from puzzlekit.draw import Frame, Scene, Shape
from puzzlekit.othello import scene as art
from puzzlekit.othello.analysis import HINT_DEPTH, black_lead, move_values, rays
from puzzlekit.othello.bits import BOARDS, NAMES, SQUARES, bit, cell
from puzzlekit.othello.opponents import players
from puzzlekit.othello.rules import BLACK, COLOURS, OTHER, PASS, WHITE, Position, new
from puzzlekit.othello.text import read_game
from puzzlekit.players import Player
from puzzlekit.search import Budget
from puzzlekit.state import ParseError
from puzzlekit.table import Button, Control, Entry, Hint, Menu, Pointer, Slider, Switch, View
from puzzlekit.table.seats import PERSON, Seats
from puzzlekit.table.view import ARROWS, Command, Event, Rows
from puzzlekit.wording import counted

TURNING, RESTING, PASSING = 0.14, 0.2, 1.0  # seconds
SIZES = {f"{size} x {size}": size for size in BOARDS}
Lead = tuple[float, bool]  # Black's, and whether it is exact


class OthelloView(View[Position]):
    welcome = (
        "Tap a square with a dot. By keyboard: the arrows choose a square, and Space plays it."
    )
    buttons = (Command.UNDO, Command.REDO, Command.RESTART, Command.HINT)
    players = players
    opponent = "squares"

    def __init__(
        self,
        black: str | Player | None = None,
        white: str | Player | None = None,
        rays: bool = False,
        transcript: Any = None,
    ) -> None:
        self.chosen = {COLOURS[BLACK]: black, COLOURS[WHITE]: white}
        self.shows_rays, self.transcript = bool(rays), transcript
        self.leads: list[Lead] = []  # for each position of the game under review; else empty
        self.is_pasted = False  # whether that game was pasted, so that its players are not known
        self.cursor = 0  # a square, or 0 for none

    @property
    def seats(self) -> Seats:
        assert self.table.seats
        return self.table.seats

    def open(self) -> None:
        if self.transcript is not None or any(self.chosen.values()):
            for side, choice in self.chosen.items():
                self.seats.seat(side, choice or PERSON)
        if self.transcript is not None:
            start, moves = read_game(self.transcript, self.table.state.size)
            self._review_pasted(start, moves, _leads(start, moves, Budget()))

    def sides(self, start: Position) -> tuple[str, str]:
        return COLOURS[start.turn], COLOURS[OTHER[start.turn]]

    def changed(self, event: Event) -> None:
        if event in ("start", "restart"):
            self.cursor = 0
            if event == "restart" or not self.table.history.done:  # else a pasted game has come
                self._leave_review()

    # Drawing

    def scene(self, state: Position) -> Scene:
        played = _discs(self.table.history.moves) if hasattr(self, "table") else []
        shapes = art.board(state, SQUARES[played[-1]] if played else 0) + art.legal_marks(state)
        if self.cursor and not state.is_over():
            if self.shows_rays and self.cursor & state.empty:
                shapes += art.ray_marks(self.cursor, rays(state, self.cursor), state.size)
            shapes.append(art.cursor(self.cursor, state.size))
        return self._framed(state, shapes)

    def thumbnail(self, state: Position) -> Scene:
        return art.thumbnail(state)

    def animate(self, before: Position, move: str, after: Position) -> list[Frame]:
        if move == PASS:
            notice = art.board(before) + art.banner(f"{COLOURS[before.turn]} must pass")
            shown = self._framed(before, notice)
            return [Frame(shown, 0), Frame(shown, PASSING), Frame(self.scene(after), 0)]
        square, turning = SQUARES[move], before.theirs & after.theirs
        placed = replace(before, mine=before.mine | square)
        stages = [
            (placed, 0, 0),
            (placed, turning, TURNING),
            (after, turning, 0),
            (after, 0, TURNING),
            (after, 0, RESTING),
        ]
        return [
            Frame(self._framed(after, art.board(discs, square, edge_on)), seconds)
            for discs, edge_on, seconds in stages
        ]

    def _framed(self, state: Position, shapes: list[Shape]) -> Scene:
        if not hasattr(self, "table"):
            return art.still(state, shapes)
        history = self.table.history
        if self.shows_rays and self.cursor & state.empty and not state.is_over():
            heading = f"{COLOURS[state.turn]} at {NAMES[self.cursor]}"
            extra = art.ray_list(heading, rays(state, self.cursor))
        elif self.leads:
            extra = art.chart(self.leads, history.count)
        else:
            extra = art.score_sheet(history.start.turn, history.moves)
        is_anonymous = self.leads and self.is_pasted
        names = {c: side if is_anonymous else self.seats.who(side) for c, side in COLOURS.items()}
        return art.beside(shapes + extra, state, names)

    def _all_moves(self) -> list[str]:
        history = self.table.history
        return [*history.moves, *(step.move for step in reversed(history.undone))]

    # Words

    def describe(self, before: Position, move: str, after: Position) -> str:
        mover, other = COLOURS[before.turn], COLOURS[after.turn]
        if move == PASS:
            return f"{mover} has no move and passes, so {other} goes again."
        flipped = counted((before.theirs & after.theirs).bit_count(), "disc")
        # A computer replies at once, so the news of a pass must outlast the move that follows it.
        passed = hasattr(self, "table") and self.table.history.moves[-2:] == [PASS, move]
        words = f"{mover} played {move} and flipped {flipped}."
        return f"{other} had to pass. {words}" if passed else words

    def status(self, state: Position) -> str:
        black, white = state.score()
        return f"Black {black}, White {white}\n{art.standing(state)}"

    def ending(self, state: Position) -> str:
        low, high = sorted(state.score())
        spare = counted(state.empty.bit_count(), "empty square")
        fate = "shared" if low == high else "counted for the winner"
        note = f", with {spare} {fate}" if state.empty else ""
        return f"Neither side can move. {art.standing(state)}, {high} to {low}{note}."

    def read_out(self, state: Position) -> str:
        sides = [
            f"{name}: {' '.join(s for s, square in SQUARES.items() if state.disc_on(square) == c)}."
            for c, name in COLOURS.items()
        ]
        choices = f": {' '.join(state.moves())}" if state.moves() else ""
        return f"{' '.join(sides)} {art.standing(state)}{choices}."

    # Thinking

    def hint(self, state: Position, budget: Budget) -> Hint:
        values, exact = move_values(state, budget)
        best = max(values, key=values.__getitem__)
        kind = (
            "Exact: {}'s final lead in discs after each move, if both sides then play perfectly."
            if exact
            else f"Not exact: a guess at {{}}'s final lead in discs, from {HINT_DEPTH} moves ahead."
        )
        text = f"{kind.format(COLOURS[state.turn])} Best: {best} ({art.signed(values[best])})."
        return Hint(text, art.value_marks(values, exact, state.size))

    # Controls

    def controls(self, state: Position) -> Rows:
        size = next(words for words, size in SIZES.items() if size == state.size)
        transcript = " ".join(_discs(self._all_moves()))
        review: list[Control] = []
        if self.leads:
            made, last = (len(_discs(m)) for m in (self.table.history.moves, self._all_moves()))
            slider = Slider("Move", 0, last, made, self._go_to)
            review = [Button("End review", self._end_review), slider]
        return [
            [
                Menu("Board", list(SIZES), size, self._resize),
                Switch("Rays", self.shows_rays, self._switch_rays),
            ],
            [Entry("Game", "Review", self._review, transcript, "paste moves: f5 d6 c3 ...")],
            review,
        ]

    def _resize(self, words: str) -> None:
        begin = partial(self.table.start, new(SIZES[words]))
        self.table.ask_if_at_stake(f"Start a game on {words}?", begin)

    def _switch_rays(self, on: bool) -> None:
        self.shows_rays = on
        self.table.say("Tap an empty square to see its eight rays." if on else self.welcome)

    def _review(self, text: str) -> None:
        """The box holds the game on the board, unless another has been put there."""
        table, start, moves = self.table, self.table.history.start, self._all_moves()
        label = "Weighing up the game"
        # The box may be a move behind, as the computer can reply while Review is on its way.
        if _discs(moves)[: len(text.split())] != text.split():
            try:
                pasted = read_game(text, start.size)
            except ParseError as error:
                return table.say(str(error))
            if (pasted[0], _discs(pasted[1])) != (start, _discs(moves)):
                job, then = partial(_leads, *pasted), partial(self._review_pasted, *pasted)
                question = "Put this game on the board?"
                return table.ask_if_at_stake(question, lambda: table.work(label, job, then))
        if moves:
            return table.work(label, partial(_leads, start, moves), self._begin_review)
        return table.say("There are no moves to review yet. Play some, or paste a game in the box.")

    def _review_pasted(self, start: Position, moves: list[str], leads: list[Lead]) -> None:
        self.seats.are_resting = self.is_pasted = True
        self.table.start(start, moves)
        if moves:
            self._begin_review(leads)

    def _begin_review(self, leads: list[Lead]) -> None:
        self.leads, self.seats.are_resting = leads, True
        self.table.clock.stop()
        self.table.go_to(0)
        self.table.say("Drag the slider through the game. The chart shows who is ahead.")

    def _go_to(self, number: int) -> None:
        """Passes are not numbered, so go on to where the next disc is about to be put down."""
        moves = self._all_moves()
        stops = [count for count, move in enumerate(moves) if move != PASS] + [len(moves)]
        self.table.go_to(stops[number])
        self.table.say(f"The position after {counted(number, 'move')}.")

    def _leave_review(self) -> None:
        self.leads, self.seats.are_resting, self.is_pasted = [], False, False

    def _end_review(self) -> None:
        self._go_to(len(_discs(self._all_moves())))
        self._leave_review()
        self.table.resume()

    def _branch_off(self, move: str) -> None:
        self.leads = []
        self.table.move(move)  # while the seats rest, the person may move for either side
        self._leave_review()
        self.table.resume()

    # Input

    def pointer(self, state: Position, pointer: Pointer) -> list[str]:
        square = art.square_at(pointer.x, pointer.y, state.size)
        if pointer.kind != "up" or not square:
            return []
        if square != art.square_at(pointer.x - pointer.dx, pointer.y - pointer.dy, state.size):
            return []  # a press that ends on another square is no tap
        if self.shows_rays and square != self.cursor:
            return self._choose(state, square)
        self.cursor = square if self.shows_rays else 0
        return self._play(state, square)

    def key(self, state: Position, key: str) -> list[str]:
        if key not in (*ARROWS, " ", "Enter"):
            return []
        if not self.cursor:
            return self._choose(state, SQUARES.get(state.moves()[0], bit(0, 0)))
        if key not in ARROWS:
            return self._play(state, self.cursor)
        row, col = (
            min(max(a + b, 0), state.size - 1) for a, b in zip(cell(self.cursor), ARROWS[key])
        )
        return self._choose(state, bit(row, col))

    def _choose(self, state: Position, square: int) -> list[str]:
        self.cursor, name = square, NAMES[square]
        turning = state.theirs & state.after(name).theirs  # raises IllegalMove, with the rule
        flipped = counted(turning.bit_count(), "disc")
        self.table.say(f"{name} would flip {flipped}. Tap it or press Space to play it.")
        return []

    def _play(self, state: Position, square: int) -> list[str]:
        move, history = NAMES[square], self.table.history
        if self.leads and history.undone and history.undone[-1].move == move:
            return [move]  # the move that was played, so the review goes on
        if self.leads:
            state.after(move)  # raises IllegalMove, with the rule
            later = counted(len(history.undone), "later move")
            lost = f" That drops {later} of this game." if history.undone else ""
            question = f"End the review, and play {move} from here?{lost}"
            self.table.ask(question, partial(self._branch_off, move))
            return []
        return [move]


def _discs(moves: list[str]) -> list[str]:
    """The moves that put a disc down."""
    return [move for move in moves if move != PASS]


def _leads(start: Position, moves: list[str], budget: Budget) -> list[Lead]:
    return [black_lead(p, budget) for p in accumulate(moves, Position.after, initial=start)]
