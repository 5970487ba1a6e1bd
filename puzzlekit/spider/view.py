"""Playing Spider: choosing and dragging cards, words, hints, and starting a new game."""

import re
from collections.abc import Callable
from dataclasses import replace

from puzzlekit.draw import Box, Frame, Point, Scene, Shape
from puzzlekit.draw.palette import ORANGE, SKY, YELLOW
from puzzlekit.draw.shapes import arrow
from puzzlekit.reading import clean
from puzzlekit.search import Budget, Result
from puzzlekit.seeds import MAX_SEED
from puzzlekit.spider import cards
from puzzlekit.spider import scene as art
from puzzlekit.spider.fair import no_way_on, plan
from puzzlekit.spider.record import RecordSync
from puzzlekit.spider.rules import COLUMNS, DEAL, PACKS, SUITS, Action, Game, Move, deal, read_move
from puzzlekit.spider.solver import solve
from puzzlekit.state import IllegalMove
from puzzlekit.table import Button, Control, Entry, Grip, Hint, Menu, Pointer, View
from puzzlekit.table.view import ARROWS, Event, Remember, Rows
from puzzlekit.wording import counted, shortened

DIGITS = {str((index + 1) % 10): index for index in range(COLUMNS)}


class Selection:
    """What has been chosen or picked up, by mouse, finger or keyboard."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self.cursor: int | None = None  # the column that the keyboard points at
        self.hinted: Action | None = None  # the move that is outlined
        self.let_go()

    def let_go(self) -> None:
        self.source: int | None = None  # the chosen column
        self.size = 0  # how many of its cards are held
        self.pressed: tuple[int, int] | None = None  # a column, and how many cards a drag takes
        self.offset: Point | None = None  # how far they have been dragged

    def pointer(self, game: Game, pointer: Pointer) -> list[Action]:
        if pointer.kind == "down":
            return self._press(game, pointer)
        if self.pressed is None:
            return []
        column, size = self.pressed
        if pointer.kind == "cancel":
            self.let_go()
        elif pointer.dragged and size:
            return self._drag(game, pointer, column, size)
        elif pointer.kind == "up":
            return self._choose(game, column, size)
        return []

    def key(self, game: Game, key: str) -> list[Action]:
        if key == "d":
            self.let_go()
            return [DEAL]
        if key in DIGITS or key in (" ", "Enter"):
            self.cursor = DIGITS.get(key, self.cursor or 0)
            return self._choose(game, self.cursor)
        down, right = ARROWS.get(key, (0, 0))
        if right:
            self.cursor = 0 if self.cursor is None else (self.cursor + right) % COLUMNS
            up = game.columns[self.cursor].up
            ending = f"ends in the {up[-1].name}" if up else "is empty"
            self.say(f"Column {self.cursor + 1} {ending}.")
        elif down and self.source is not None:
            longest = len(game.columns[self.source].run)
            self._hold(game, self.source, min(max(self.size - down, 1), longest))
        return []

    def _press(self, game: Game, pointer: Pointer) -> list[Action]:
        x, y = pointer.x, pointer.y
        index, self.cursor = art.column_at(x), None
        if index is None:
            self.let_go()
            return [DEAL] if art.on_stock(x, y) and not pointer.repeated else []
        column = game.columns[index]
        tops = art.heights(column)
        on_a_card = column.up and tops[0] <= y <= tops[-1] + cards.HEIGHT
        self.pressed = index, 1 + sum(top > y for top in tops) if on_a_card else 0
        return []

    def _drag(self, game: Game, pointer: Pointer, source: int, size: int) -> list[Action]:
        if size > len(game.columns[source].run):
            self.let_go()
            raise IllegalMove("Only a descending run in one suit, face up, moves together.")
        self.source, self.size, self.offset = source, size, (pointer.dx, pointer.dy)
        if pointer.kind != "up":
            return []
        target = art.column_at(art.column_x(source) + cards.WIDTH / 2 + pointer.dx)
        return self._put(game, source, source if target is None else target)

    def _choose(self, game: Game, index: int, clicked: int = 0) -> list[Action]:
        """`clicked` counts the cards from the one under the pointer to the end of the column."""
        self.pressed = None
        if self.source is not None:
            return self._put(game, self.source, index)
        if not game.columns[index].up:
            raise IllegalMove(f"Column {index + 1} is empty. Choose the cards to move first.")
        size, hinted = len(game.columns[index].run), self.hinted
        if isinstance(hinted, Move) and hinted.source == index and clicked <= hinted.size:
            size = hinted.size
        elif 1 < clicked < size:  # the last card is the largest target, and stands for the run
            size = clicked
        self._hold(game, index, size)
        return []

    def _hold(self, game: Game, source: int, size: int) -> None:
        self.source, self.size = source, size
        self.say(f"Holding {named(game, source, size)}. Now choose a column.")

    def _put(self, game: Game, source: int, target: int) -> list[Action]:
        """Move as much of what is held as fits. If none does, the rules will say why."""
        size, up, onto = self.size, game.columns[source].up, game.columns[target].up
        self.let_go()
        if source == target:
            self.say("Let go.")
            return []
        fitting = onto[-1].rank - up[-1].rank if onto else size
        return [Move(source, target, fitting if 0 < fitting <= size else size)]


def named(game: Game, index: int, size: int) -> str:
    """The last cards of a column, in words."""
    up = game.columns[index].up
    return f"the {up[-1].name}" if size == 1 else f"{size} cards from the {up[-size].name} down"


NO_WAY_ON = "There is no way on from here. Undo some moves, or start a new game."


class SpiderView(View[Game]):
    """With `record=True` the game is saved and counted, and a saved one is resumed instead."""

    welcome = (
        "Click a card, then a column; or drag. Click the stock to deal. "
        "Keys: 1 to 0, or arrows and Space; D deals."
    )
    knows_best = False

    def __init__(self, record: bool = False) -> None:
        self.sync = RecordSync() if record else None
        self.selection = Selection(self._say)
        self.dropped = False  # whether the moving cards were dragged, and so need not travel
        self.advice: dict[Game, Action] = {}  # the plan behind the last hint

    def let_go(self) -> None:
        self.selection.let_go()

    # Drawing

    def scene(self, state: Game) -> Scene:
        selection, lying, marks = self.selection, art.spots(state.columns), []
        carried: art.Spots = {}
        if selection.source is not None and selection.offset:
            dx, dy = selection.offset
            column = state.columns[selection.source]
            for key in art.last_places(column, selection.source, selection.size):
                carried[key] = lying[key]._replace(x=lying[key].x + dx, y=lying[key].y + dy)
        elif selection.source is not None:
            marks.append(art.outline(state, selection.source, selection.size, YELLOW))
        if selection.cursor is not None:
            marks.append(Box(art.column_x(selection.cursor), 2, cards.WIDTH, 19, None, SKY, 3, 6))
        lying = art.lifted(lying, carried)
        in_runs = {key for grip in self.grips(state) for key in grip.ids}
        table = art.scene(lying, len(state.stock), state.finished, self._tallies(), in_runs)
        return replace(table, shapes=[*table.shapes, *marks])

    def thumbnail(self, state: Game) -> Scene:
        return art.thumbnail(state)

    def animate(self, before: Game, move: Action, after: Game) -> list[Frame]:
        return art.frames(before, read_move(move), self._tallies(), self.dropped)

    def finale(self, state: Game) -> list[Frame]:
        return [Frame(art.with_banner(self.scene(state), state), 0)]

    def _tallies(self) -> list[Shape]:
        return art.tallies(self.sync.tallies) if self.sync else []

    # Words

    def describe(self, before: Game, move: Action, after: Game) -> str:
        move = read_move(move)  # a resumed game's moves are in notation
        words = [f"Moved {_way(before, move)}." if isinstance(move, Move) else "Dealt a row."]
        words += [f"A run of {SUITS[s]} leaves." for s in after.finished[len(before.finished) :]]
        for old, new in zip(before.columns, after.columns):
            if len(new.down) < len(old.down):
                words.append(f"The {new.up[0].name} turns up.")
        return " ".join([*words, NO_WAY_ON] if no_way_on(after) else words)

    def status(self, state: Game) -> str:
        number = [] if state.seed is None else [f"Deal {state.seed}"]
        return "  ·  ".join([*number, counted(state.suits, "suit"), super().status(state)])

    def ending(self, state: Game) -> str:
        if not state.is_goal():
            return NO_WAY_ON
        helped = any(step.by_solver for step in self.table.history.done)
        words = "All eight runs are home." if helped else "You won!"
        return f"{words} {self.sync.verdict()}" if self.sync else words

    def read_out(self, state: Game) -> str:
        """Only what can be seen: the state's own text would give the hidden cards away."""
        columns = []
        for number, (down, up) in enumerate(state.columns, 1):
            seen = [f"{len(down)} face down"] if down else []
            seen += [card.name for card in up]
            columns.append(f"Column {number}: {', '.join(seen) or 'empty'}.")
        return f"{' '.join(columns)} Deals left: {len(state.stock)}. Runs: {len(state.finished)}."

    def cost_of_giving_up(self) -> str:
        return "This game will count as a loss." if self.sync and self.sync.is_undecided else ""

    def _say(self, text: str) -> None:
        self.table.sound("select")
        self.table.say(text)

    # Input

    def grips(self, state: Game) -> list[Grip]:
        """Each card of a run takes those after it along."""
        grips = []
        for index, column in enumerate(state.columns):
            tops = art.heights(column)
            for size in range(len(column.run), 0, -1):
                height = tops[-1] - tops[-size] + cards.HEIGHT
                box = Box(art.column_x(index), tops[-size], cards.WIDTH, height)
                grips.append(Grip([box], art.last_places(column, index, size)))
        return grips

    def pointer(self, state: Game, pointer: Pointer) -> list[Action]:
        moves = self.selection.pointer(state, pointer)
        self.dropped = pointer.dragged and any(move in state.moves() for move in moves)
        return moves

    def key(self, state: Game, key: str) -> list[Action]:
        return self.selection.key(state, key)

    def controls(self, state: Game) -> Rows:
        number = "" if state.seed is None else str(state.seed)
        suits = [str(count) for count in PACKS]
        row: list[Control] = [
            Button("New game", lambda: self._offer(state.suits)),
            Menu("Suits", suits, str(state.suits), lambda choice: self._offer(int(choice))),
            Entry("Deal", "Play this deal", self._offer_number, number, "its number"),
        ]
        return [[*row, Button("Clear record", self._offer_to_clear)] if self.sync else row]

    # Thinking

    def solve(self, state: Game, budget: Budget) -> Result:
        return solve(state, budget=budget)

    def hint(self, state: Game, budget: Budget) -> Hint | Remember:
        # Keep to one plan until it ends. Planning afresh at each step could undo the step before.
        advice = self.advice
        if state not in advice:
            advice, position = {}, state
            for move in plan(state, budget=budget):
                advice[position], position = move, position.after(move)
        if state not in advice:
            stuck = no_way_on(state)
            return Hint(NO_WAY_ON if stuck else "No move that I can see gets any further.")

        def store() -> None:
            self.selection.let_go()
            self.advice, self.selection.hinted = advice, advice[state]

        return Remember(self.point_out(state, advice[state]), store)

    def point_out(self, state: Game, move: Action) -> Hint:
        if not isinstance(move, Move):
            corner = art.stock_corner(len(state.stock) - 1)
            frame = Box(*corner, cards.WIDTH, cards.HEIGHT, None, ORANGE, 5, cards.RADIUS)
            return Hint("Deal a row: click the stock.", [frame])
        source = art.outline(state, move.source, move.size, ORANGE)
        target = art.outline(state, move.target, 1, ORANGE)
        ends = [(box.x + box.width / 2, box.y + box.height - 36) for box in (source, target)]
        marks = [source, target, *arrow(ends, ORANGE, 6)]
        return Hint(f"Move {_way(state, move)}.", marks)

    # New games, and the record

    def open(self) -> None:
        if self.sync:
            self.sync.open(self.table)

    def changed(self, event: Event) -> None:
        self.selection.let_go()
        self.selection.hinted, self.dropped = None, False
        if self.sync:
            self.sync.changed(event)

    def _offer(self, suits: int, seed: int | None = None) -> None:
        def begin() -> None:
            if self.sync:
                self.sync.abandon()
            self.table.start(deal(suits, seed))

        game = "a new game" if seed is None else f"deal {seed}"
        warning = " This one will count as a loss." if self.sync and self.sync.at_stake else ""
        self.table.ask(f"Start {game} in {counted(suits, 'suit')}?{warning}", begin)

    def _offer_number(self, text: str) -> None:
        typed = clean(text).strip().lower() if len(text) < 100 else ""
        found = re.fullmatch(r"(?:deal|no\.?|#)?\s*(\d+|\d{1,3}(?:[, ]\d{3})+)", typed)
        if found and (seed := int(re.sub("[, ]", "", found[1]))) <= MAX_SEED:
            self._offer(self.table.state.suits, seed)
        else:
            wanted = f"A deal's number is a whole number from 0 to {MAX_SEED}"
            self.table.say(f"{wanted}, not {shortened(text, 30)!r}.")

    def _offer_to_clear(self) -> None:
        if self.sync:
            self.table.ask("Clear all your wins and losses?", self.sync.clear)


def _way(game: Game, move: Move) -> str:
    cards_moved = named(game, move.source, move.size)
    return f"{cards_moved}, column {move.source + 1} to {move.target + 1}"
