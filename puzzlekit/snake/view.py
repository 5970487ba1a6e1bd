"""Playing Snake in real time, by hand or with a pilot."""

from collections import deque
from copy import copy
from functools import partial
from itertools import accumulate, takewhile

from puzzlekit.draw import Frame, Scene
from puzzlekit.grid import where
from puzzlekit.players import Mendable, name_of
from puzzlekit.search import Budget
from puzzlekit.snake.grid import STEPS, WORDS, Cell, beside, moves_along, step
from puzzlekit.snake.paths import Pilot
from puzzlekit.snake.piloting import PilotRun, find_pilot, pilots
from puzzlekit.snake.rules import Game, new
from puzzlekit.snake.scene import scene
from puzzlekit.table import Button, Menu, Mover, Pointer, View
from puzzlekit.table.view import Command, Ready, Remember, Rows
from puzzlekit.wording import counted, shortened

YOU = "you"
SPEEDS = {"slow": 0.35, "normal": 0.16, "fast": 0.06, "faster": 0.02, "fastest": 0.001}
KEYS = dict(zip("wsad", STEPS)) | {f"Arrow{word.title()}": move for move, word in WORDS.items()}
BUTTONS = {"← Left": "L", "↑ Up": "U", "↓ Down": "D", "→ Right": "R"}
OPPOSITE = dict(zip("UDLR", "DURL"))
SWIPE = 20  # pixels
MAX_TURNS = 12  # waiting to be made; a slow link may deliver many keys at once


class SnakeView(View[Game]):
    buttons = (Command.UNDO, Command.REDO, Command.RESTART)

    def __init__(self, pilot: Pilot | str | None = None, speed: str = "normal") -> None:
        if speed not in list(SPEEDS):
            raise ValueError(f"speed must be one of {', '.join(SPEEDS)}, not {speed!r}.")
        self._set_speed(speed)
        self.guests: dict[str, Pilot] = {}  # a pilot that is in this board's menu alone
        self._followed: dict[str, tuple[Pilot, Mendable]] = {}  # each pilot as it was entered
        self.driver = YOU if pilot is None else self._name_of(find_pilot(pilot))
        self.welcome = self._invitation()
        self.run: PilotRun | None = None
        self.searched: list[Cell] = []  # what the board shows of the pilot's thinking
        self.planned: list[Cell] = []
        self.turns: deque[str] = deque()  # asked for, and not yet made
        self.last_move = "R"
        self.starts_on_a_key = True  # whether a turn also starts the clock
        self._swiped = (0.0, 0.0)

    def open(self) -> None:
        self._forget_plans()

    def changed(self, event: str) -> None:
        game, done = self.table.state, self.table.history.done
        self.last_move = done[-1].move if done else "R"
        if event != "move":
            self._forget_plans()
            return
        self.starts_on_a_key = False
        if self._is_mended():
            self._forget_plans()
        elif self.run:
            self.run.arrive(game)
            self._show_plan(self.run)
        # A turn may have come in while the move was being made, so check the next one again.
        while self.turns and (self.turns[0] == self.last_move or self._bites(self.turns[0])):
            self.turns.popleft()

    def resumed(self) -> None:
        if self._is_mended():
            self._forget_plans()
        elif self.run:
            self.run.hungry = 0  # a pilot that was stopped for not eating gets as long again

    def _show_plan(self, run: PilotRun) -> None:
        """Settle what is drawn and what is said together, so that the two agree."""
        game, (moves, searched, note, _) = run.game, run.plan
        self.searched, self.planned = [], []
        if game.is_over():
            return
        # After a meal, the search would be for food that is no longer there.
        if run.hungry or run.to_come:
            self.searched = list(searched)
        path = accumulate(run.to_come, step, initial=game.head)
        self.planned = list(takewhile(beside(game.rows, game.cols).__contains__, path))
        parts = []
        if self.searched:
            parts.append(f"searched {counted(len(searched), 'cell')} (blue)")
        if len(self.planned) > 1:
            parts.append(f"has {len(run.to_come):,} of its {len(moves):,} moves to go (orange)")
        thinking = f"The pilot {' and '.join(parts)}." if parts else ""
        self.table.say(" ".join(filter(None, [self.table.message, thinking, note])))

    # Drawing

    def scene(self, state: Game) -> Scene:
        if self.run and self.run.game is state:
            return scene(state, self._heading(state), self.searched, self.planned)
        return scene(state, self._next_move(state))

    def animate(self, before: Game, move: str, after: Game) -> list[Frame]:
        return []

    # Words

    def status(self, state: Game) -> str:
        moves = counted(self.table.history.count, "move")
        return f"Length {state.length:,} of {state.rows * state.cols:,}  ·  {moves}"

    def describe(self, before: Game, move: str, after: Game) -> str:
        if after.is_over():
            return "The board is full." if after.is_goal() else "It crashed."
        return f"Went {WORDS[move]}{' and ate' if after.length > before.length else ''}."

    def ending(self, state: Game) -> str:
        if state.is_goal():
            return f"The snake filled the board in {counted(self.table.history.count, 'move')}!"
        cell = step(state.head, self.last_move)
        obstacle = "itself" if cell in state.body else "the wall"
        if cell == state.body[-1]:
            obstacle = "its tail, which is solid in this game,"
        return f"The snake ran into {obstacle} at length {state.length:,}. Undo, or start again."

    def read_out(self, state: Game) -> str:
        food = f" The food is at {where(state.food)}." if state.food else ""
        return (
            f"The board is {state.rows} by {state.cols}. The head is at {where(state.head)}, "
            f"facing {WORDS[self._heading(state)]}, and the tail at {where(state.body[-1])}.{food}"
        )

    def _invitation(self) -> str:
        if self.driver != YOU:
            return f"The pilot is {self.driver}. Start the clock, or go one Step at a time."
        return "Click the board, then steer with the arrow keys, WASD or swipes. Space pauses."

    # Input

    def key(self, state: Game, key: str) -> list[str]:
        if key in KEYS:
            self._steer(KEYS[key])
        elif key == " ":
            (self.table.resume if self.table.paused else self.table.pause)()
        return []

    def pointer(self, state: Game, pointer: Pointer) -> list[str]:
        """A swipe counts as soon as it is long enough, and the finger may go on to another."""
        if pointer.kind == "down":
            self._swiped = (0, 0)
        right, down = pointer.dx - self._swiped[0], pointer.dy - self._swiped[1]
        if pointer.kind != "cancel" and max(abs(right), abs(down)) >= SWIPE:
            self._swiped = pointer.dx, pointer.dy
            self._steer("LR"[right > 0] if abs(right) > abs(down) else "UD"[down > 0])
        return []

    def controls(self, state: Game) -> Rows:
        by_hand = self.driver == YOU and not state.is_over()
        return [
            [Button(text, partial(self._steer, move), by_hand) for text, move in BUTTONS.items()],
            [
                Menu("Pilot", [YOU, *self._pilots()], self.driver, self._hand_over),
                Menu("Speed", list(SPEEDS), self.speed, self._set_speed),
                Button("New game", self._new_game),
            ],
        ]

    def _steer(self, move: str) -> None:
        table = self.table
        if self.run:
            return table.say(f"The pilot is steering. To take over, set Pilot to {YOU}.")
        aiming = table.paused and not self.starts_on_a_key
        if aiming:
            self.turns.clear()
        if (move == OPPOSITE[self.turns[-1]]) if self.turns else self._bites(move):
            return table.say("The snake cannot turn straight back into its own neck.")
        previous = self.turns[-1] if self.turns else self._heading(table.state)
        if move != previous and len(self.turns) < MAX_TURNS:
            self.turns.append(move)
        if aiming:
            table.say(f"Paused, facing {WORDS[move]}. Press Step, or Resume.")
        elif table.paused:
            self.starts_on_a_key = False
            table.resume()
        return None

    def _bites(self, move: str) -> bool:
        game = self.table.state
        return game.length > 1 and move == OPPOSITE[self._heading(game)]

    def _set_speed(self, speed: str) -> None:
        self.speed, self.tick = speed, SPEEDS[speed]

    def _new_game(self) -> None:
        old = self.table.history.start
        game = new(old.rows, old.cols, None, old.length, old.tail_is_solid)
        self.table.ask_if_at_stake("Start a new game?", lambda: self.table.start(game))

    # Who moves

    def mover(self, state: Game) -> Mover:
        run = self.run
        if run is None:
            return Ready(self._next_move(state))
        if run.to_come:
            return Ready(run.to_come[0])

        def ask_pilot(budget: Budget) -> Remember:
            draft = copy(run)
            return Remember(draft.next_move(), partial(setattr, self, "run", draft))

        return ask_pilot

    def _next_move(self, state: Game) -> str:
        return self.turns[0] if self.turns else self._heading(state)

    def _heading(self, state: Game) -> str:
        return moves_along(state.body[1::-1])[0] if state.length > 1 else self.last_move

    def _pilots(self) -> dict[str, Pilot]:
        """The pilots in the menu, each as its cell last defined it."""
        guests = {name: guest for name, guest in self.guests.items() if name not in pilots}
        entered = pilots | guests
        for name, pilot in entered.items():
            if name not in self._followed or self._followed[name][0] is not pilot:
                self._followed[name] = pilot, Mendable(pilot)
        return {name: self._followed[name][1].latest for name in entered}

    def _is_mended(self) -> bool:
        return self.run is not None and self.run.pilot is not self._pilots().get(self.driver)

    def _name_of(self, pilot: Pilot) -> str:
        if names := [name for name, known in pilots.items() if known is pilot]:
            return names[0]
        name = shortened(name_of(pilot), 30)
        name = f"{name} (yours)" if name in (YOU, *pilots) else name
        self.guests[name] = pilot
        return name

    def _hand_over(self, driver: str) -> None:
        self.driver = driver
        self._forget_plans()
        self.table.warn("")
        if not self.table.state.is_over():
            self.table.say(self.welcome)
        # A pilot carries straight on, but a person needs a moment to find the keys.
        (self.table.pause if self.table.paused or driver == YOU else self.table.resume)()

    def _forget_plans(self) -> None:
        """Forget the plan and the turns, which were for another position or another driver."""
        pilot = self._pilots().get(self.driver)
        self.run = PilotRun(self.table.state, pilot) if pilot else None
        self.searched, self.planned = [], []
        self.turns.clear()
        self.starts_on_a_key, self.welcome = True, self._invitation()
