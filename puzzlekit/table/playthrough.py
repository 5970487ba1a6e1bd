"""One game in progress: moves, undo, hints, giving up, and whoever else is playing."""

import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from puzzlekit.computer import after_turn
from puzzlekit.draw import Frame, Scene, Shape
from puzzlekit.draw.motion import Animation, backwards
from puzzlekit.players import Player, checked_move, legal_move, must_pass
from puzzlekit.search import Budget, Result
from puzzlekit.search.measure import equality_fault
from puzzlekit.state import FOR_TWO, PASS, IllegalMove, is_for_two, moves_left
from puzzlekit.table.activity import Activity, NoAnswer, in_words
from puzzlekit.table.history import Clock, History, Ply
from puzzlekit.table.modes import (
    Asking,
    Ended,
    Mode,
    Paused,
    Playing,
    Showing,
    Solving,
    Stepping,
    Working,
)
from puzzlekit.table.seats import PERSON, Seats
from puzzlekit.table.view import (
    Command,
    Event,
    Grip,
    Hint,
    Mover,
    Pointer,
    Ready,
    Remember,
    View,
    fewest_moves,
    hint_from,
    no_solution,
)
from puzzlekit.wording import counted

MOVER_SECONDS = 10.0  # that an opponent or a pilot may think before it is stopped
SOLVER_REST, OPPONENT_REST = 0.15, 0.5  # seconds between moves, so that the eye can follow them
DEAD_END = "There is no move from here. Undo, or restart."


class Playthrough:
    """What a view knows as its `table`. `is_goal`, if given, takes the place of the state's own."""

    mode: Mode
    marks: Sequence[Shape]  # a hint's

    def __init__(
        self,
        state: Any,
        view: View[Any],
        is_goal: Callable[[Any], bool] | None = None,
        first: str | Player | None = None,
        second: str | Player | None = None,
    ) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self.on_sound: Callable[[str], None] = lambda name: None
        self.activity = Activity(self._fail, lambda: self.on_change())  # does what the mode says
        self.background = Activity(lambda e: self.warn(in_words(e)), lambda: self.on_change())
        self.animation: Animation | None = None
        self.held: Grip | None = None  # what the browser is dragging
        self._pressed: Grip | None = None
        self._is_on_show = True  # whether its page is open
        self._own_goal = is_goal
        self.view, self.seats = view, _seats_for(state, view, first, second)
        self._lay_out(History(state), Clock())
        if Command.GIVE_UP in self.commands:
            self.error = equality_fault(state)  # it can still be played by hand
        view.table = self
        view.open()
        if self.mover:
            self._enter(self.mode)

    # What there is to show

    @property
    def state(self) -> Any:
        return self.history.state

    @property
    def is_over(self) -> bool:
        if self._own_goal and self.is_goal(self.state):
            return True
        if self.seats:
            return not moves_left(self.state)
        return self.state.is_over() and not (self._own_goal and self.state.is_goal())

    @property
    def commands(self) -> list[Command]:
        """The shared buttons that apply. No solver can finish a game for two."""
        offered = [command for command in Command if command in self.view.buttons]
        return [command for command in offered if not (self.seats and command is Command.GIVE_UP)]

    @property
    def mover(self) -> Mover | None:
        """Who moves next, if not the person."""
        return self._mover_at(self.state, self.history.count)

    @property
    def settled_mode(self) -> Mode:
        """The mode, or the one that a question will go back to."""
        return self.mode.back if isinstance(self.mode, Asking) else self.mode

    @property
    def paused(self) -> bool:
        mode = self.settled_mode
        return mode.paused if isinstance(mode, Showing) else isinstance(mode, Paused | Stepping)

    @property
    def moving(self) -> bool:
        return self.animation is not None and self.animation.remaining > 0

    @property
    def busy(self) -> Activity | None:
        """The work whose progress is on show, if there is any."""
        return next((work for work in (self.activity, self.background) if work.label), None)

    @property
    def takes_input(self) -> bool:
        """Whether the board is the person's, or will be once they have answered a question."""
        return not (isinstance(self.settled_mode, Solving | Showing) or self.is_over)

    def scene(self) -> Scene:
        return self.animation.scene() if self.animation and self.moving else self.scene_at_rest()

    def scene_at_rest(self) -> Scene:
        if isinstance(self.settled_mode, Ended) and (finale := self._finale()):
            return finale[-1].scene
        scene = self.view.scene(self.state)
        return replace(scene, shapes=[*scene.shapes, *self.marks]) if self.marks else scene

    def grips(self) -> Sequence[Grip]:
        is_free = self._listens and not (self.seats and self.mover)
        return self.view.grips(self.state) if is_free else []

    # What a view may call

    def is_goal(self, state: Any) -> bool:
        """Whether a state is what this game is being played for."""
        return bool(self._own_goal(state)) if self._own_goal else state.is_goal()

    def say(self, text: str) -> None:
        self.message = text
        self.on_change()

    def warn(self, text: str) -> None:
        """Show an error until the next thing happens. An empty text takes it away."""
        self.error = text
        self.on_change()

    def sound(self, name: str) -> None:
        """Play "select", "move" or "win", if the sound is switched on."""
        self.on_sound(name)

    def ask(self, text: str, on_yes: Callable[[], object]) -> None:
        """Put a question with Yes and No. Play waits for the answer."""
        if self.view.tick:
            self.pause()
        self._enter(Asking(text, on_yes, self.settled_mode))

    def ask_if_at_stake(self, text: str, on_yes: Callable[[], object]) -> None:
        """For what ends this game: ask first, unless there are no moves or the puzzle is solved."""
        is_solved = Command.GIVE_UP in self.commands and self.is_goal(self.state)
        if (self.history.done or self.history.undone) and not is_solved:
            self.ask(f"{text} The moves of this game will be lost.", on_yes)
        else:
            on_yes()

    def start(
        self,
        state: Any,
        moves: Iterable[Any] = (),
        message: str | None = None,
        *,
        seconds: float | None = None,
        by_solver: Collection[int] = (),
    ) -> None:
        """Begin another game, in which `moves` have been made already.

        They took `seconds`, and the solver made those whose indexes are in `by_solver`.
        """
        history = History(state)
        for index, move in enumerate(moves):
            history.push(move, index in by_solver)
        if self.seats:
            self.seats.sides = self.view.sides(state)
        self._begin(history, Clock(seconds if history.done else seconds or 0), "start", message)

    def glide_from(self, first: Scene, seconds: float) -> None:
        """Show `first` for a moment, and then let it glide into the position on the board."""
        self.animation = None
        self.animation = Animation(first, [Frame(first, 0.3), Frame(self.scene(), seconds)])

    def work(
        self,
        label: str,
        job: Callable[[Budget], Any],
        then: Callable[[Any], object],
        *,
        in_background: bool = False,
    ) -> None:
        """Do something slow, with progress and Cancel, and hand its value to `then`.

        A change of position cancels it, unless it is `in_background`.
        """

        async def work_aside() -> None:
            then(await self.background.think(label, job, may_wait=True))

        self.error = ""
        if in_background:
            self.background.begin(work_aside)
        else:
            self._enter(Working(label, job, then, self._mode_after_work(), may_wait=True))

    def move(self, move: Any) -> None:
        """Make a move for the person."""
        if self._listens:
            self._attempt(lambda: [move])

    def go_to(self, count: int) -> None:
        """Jump to the position after so many moves, keeping the later ones for Redo."""
        event: Event = "undo" if count < self.history.count else "redo"
        self._interrupt()
        while self.history.count > max(count, 0):
            self.history.undo()
        while self.history.count < count and self.history.undone:
            self.history.redo()
        self._travelled(event, f"The position after {counted(self.history.count, 'move')}.")

    def pause(self) -> None:
        self._set_paused(True)

    def resume(self) -> None:
        self.error = ""
        self.view.resumed()
        self._set_paused(False)

    # What the person does

    def pointer(self, pointer: Pointer) -> None:
        if not self._listens:
            return
        if pointer.dragged:
            self.animation = None  # what is being dragged must be seen at once
        if pointer.kind == "down":
            under = [grip for grip in self.grips() if grip.covers(pointer.x, pointer.y)]
            self._pressed = under[-1] if under else None
        elif pointer.kind == "drag" and self._pressed:
            self.held = self._pressed if pointer.dragged else None
            return
        elif pointer.kind != "drag":
            if self._pressed and pointer.kind == "up" and pointer.dragged:
                # The view catches up with the browser, so that the drop glides from there.
                self._attempt(lambda: self.view.pointer(self.state, pointer._replace(kind="drag")))
            self.held = self._pressed = None
        self._attempt(lambda: self.view.pointer(self.state, pointer))

    def key(self, key: str) -> None:
        if self._listens:
            self._attempt(lambda: self.view.key(self.state, key))

    def put_down(self) -> None:
        """Drop whatever is chosen or carried, where it came from."""
        if self._listens and not self.moving:
            before = self.scene()
            self._let_go()
            if self.scene() != before:
                self.say("Let go.")

    def answer(self, yes: bool) -> None:
        if isinstance(question := self.mode, Asking):
            self.mode = question.back
            if yes:
                question.on_yes()
            if self.mode is question.back:
                self._enter(question.back)

    def undo(self) -> None:
        if self.history.done:
            shown, frames = self._interrupt(), []
            states = [step.before for step in reversed(self.history.done)]
            for _ in range(self._steps_to_own_turn(states, -1)):
                step = self.history.undo()
                frames += backwards(self.view.scene(step.before), self._frames(step))
            self.animation = Animation(shown, frames, speed=1.5)
            self._travelled("undo", "Taken back.")

    def redo(self) -> None:
        if self.history.undone:
            shown, frames = self._interrupt(), []
            states = [step.after for step in reversed(self.history.undone)]
            for _ in range(self._steps_to_own_turn(states, 1)):
                step = self.history.redo()
                frames += self._frames(step)
            self.animation = Animation(shown, frames)
            self._travelled("redo", self.view.describe(step.before, step.move, step.after))

    def restart(self) -> None:
        self._begin(History(self.history.start), Clock(), "restart", "Back at the start.")

    def step(self) -> None:
        """One move of the solver, opponent or pilot, and then a pause.

        A move in hand is made at once, or quick presses would cancel each other.
        """
        self.error = ""
        self.clock.stop()
        if isinstance(self.mode, Playing | Stepping) and self.activity.budget:
            self.mode = Stepping()  # the move that is being thought about will be the step
            return
        self.view.resumed()
        mover = None if self.is_over else self.mover
        if isinstance(self.mode, Showing) and self.mode.to_come:
            self._make([self.mode.to_come.popleft()], by_solver=True)
            self.pause()
        elif isinstance(mover, Ready):
            self.mode = Paused()
            self._make([mover.move])
            self._enter(self.mode)
        elif mover:
            self._enter(Stepping())

    def hint(self) -> None:
        state = self.state

        def find(budget: Budget) -> Hint | Remember:
            if self._own_goal and not self.seats:
                return hint_from(self.view, state, self._solve(state, budget))
            return self.view.hint(state, budget)

        def show(hint: Hint) -> None:
            self.message, self.marks = hint

        if self._listens:
            self.error = ""
            self._enter(Working("Looking for a hint", find, show, self._mode_after_work()))

    def give_up(self) -> None:
        state = self.state
        if self._listens:
            self._interrupt()
            self.message = ""
            self._enter(Solving("Solving", lambda b: self._solve(state, b), self._show, Playing()))

    def leave(self) -> None:
        """Stop thinking, or stop showing the solution, and hand the board back."""
        self.message = "Cancelled." if self.busy else "The board is yours again."
        self.background.cancel()
        self._interrupt()
        self._wait_for_the_person()

    def set_on_show(self, is_on_show: bool) -> None:
        """While its page is closed or hidden, nothing moves and the clock stands."""
        self._is_on_show = is_on_show
        if not is_on_show:
            self.clock.stop()
        if isinstance(self.mode, Playing | Showing):
            self._enter(Paused() if self.view.tick else self.mode)

    def close(self) -> None:
        self.activity.cancel()
        self.background.cancel()
        self.clock.stop()

    # Changing the mode. modes.py has the table of these changes.

    def _enter(self, mode: Mode) -> None:
        """End whatever the board was doing by itself, and begin what this mode does."""
        self.mode = mode
        if self.paused or isinstance(mode, Solving) or self.is_over:
            self.clock.stop()
        self.activity.begin(self._work if isinstance(mode, Working) else self._play_on)

    def _set_paused(self, paused: bool) -> None:
        if isinstance(self.mode, Showing):
            self._enter(replace(self.mode, paused=paused))
        elif not isinstance(self.mode, Ended):
            self._enter(Paused() if paused else Playing())

    def _mode_after_work(self) -> Mode:
        mode = self.settled_mode
        return mode.back if isinstance(mode, Working) else mode

    def _wait_for_the_person(self) -> None:
        self._enter(Paused() if not self.is_over and self.mover else Playing())

    def _fail(self, error: Exception) -> None:
        """Stop whatever was going on, and say why."""
        self.mode, self.error = Paused(), in_words(error)
        self.clock.stop()

    def _lay_out(self, history: History, clock: Clock) -> None:
        self.history, self.clock = history, clock
        self.mode = Paused() if self.view.tick else Playing()
        self.message, self.error = self.view.welcome, ""
        self.marks = ()
        self._solvers_caveat = ""
        if self.is_over and not history.done:
            self.message = "There is nothing left to do on this board."
        elif self._is_dead_end():
            self.message = "There is no move from here."

    def _begin(self, history: History, clock: Clock, event: Event, message: str | None) -> None:
        self._interrupt()
        self._lay_out(history, clock)
        self.message = message or self.message
        self.view.changed(event)
        self._enter(self.mode)

    def _interrupt(self) -> Scene:
        """Stop everything that belongs to this position. Returns the picture that was showing."""
        shown = self.scene()
        self.activity.cancel()
        self._let_go()
        self.mode, self.animation, self.marks, self.error = Playing(), None, (), ""
        return shown

    def _show(self, result: Result) -> None:
        if result.moves is None:
            self.message = no_solution(result)
            return
        kind = "The shortest solution" if result.shortest else "A solution"
        title = f"{kind} takes {counted(len(result.moves), 'move')}. {result.reason}"
        self.mode = Showing(deque(result.moves), title.strip())
        if not any(step.by_solver for step in self.history.done):
            self._solvers_caveat = ""  # else it is still true of the solver's earlier moves
        if not result.shortest:
            self._solvers_caveat = result.reason
        self.view.changed("give up")

    # What the modes do

    async def _work(self) -> None:
        work = self.mode
        assert isinstance(work, Working)
        value = await self.activity.think(work.label, work.job, may_wait=work.may_wait)
        self.mode = work.back
        work.then(value)
        self._enter(self.mode)

    async def _play_on(self) -> None:
        """Let whoever's turn it is move, for as long as that is not the person."""
        while not isinstance(self.mode, Asking | Ended):
            began = time.monotonic()
            while self.animation and self.moving and self.activity.loop:
                await self.activity.wait(self.animation.remaining)
            if self.is_over:
                return await self._finish()
            if not self._is_on_show or (self.paused and not isinstance(self.mode, Stepping)):
                break
            if isinstance(self.mode, Showing):
                await self.activity.wait(SOLVER_REST)
                self._make([self.mode.to_come.popleft()], by_solver=True)
            elif mover := self.mover:
                await self._let_move(mover, began)
            else:
                break
        return None

    async def _let_move(self, mover: Mover, began: float) -> None:
        if isinstance(mover, Ready):
            move = mover.move
        else:
            move = await self.activity.think("", mover, MOVER_SECONDS, may_wait=True)
        if self.seats:
            await self.activity.wait(began + OPPONENT_REST - time.monotonic())
        if isinstance(self.mode, Stepping):
            self.mode = Paused()
        self._make([move])
        if self.view.tick and not self.is_over:  # missed ticks are not caught up: the game slows
            await self.activity.wait(began + self.view.tick - time.monotonic())

    async def _finish(self) -> None:
        if not self.history.done:
            return
        self._let_go()
        self.animation = Animation(self.scene(), self._finale())
        self.mode = Ended()
        has_own_ending = not moves_left(self.state) if self.seats else self.state.is_over()
        self.message = self.view.ending(self.state) if has_own_ending else "Solved!"
        if self.seats and has_own_ending:
            winner = self.seats.winner(self.state, self.history.count)
            if winner and self.seats.who(winner) == PERSON:
                self.sound("win")
        elif self.is_goal(self.state):
            self.sound("win")
            if Command.GIVE_UP in self.commands:
                self.say(f"{self.message} {self._tally()}".strip())
                await self._add_best_possible()

    async def _add_best_possible(self) -> None:
        start = self.history.start
        if self.view.knows_best:
            with suppress(NoAnswer):  # nobody asked for this search, so its limits are no error
                best = await self.activity.think("", lambda budget: self._solve(start, budget))
                if best.shortest and best.moves is not None:
                    self.message += f" The best possible is {len(best.moves):,}."

    # Making moves

    @property
    def _listens(self) -> bool:
        return self.takes_input and not isinstance(self.mode, Asking)

    def _mover_at(self, state: Any, count: int) -> Mover | None:
        seats = self.seats
        if not seats:
            return self.view.mover(state)
        if seats.are_resting or not moves_left(state):
            return None
        if must_pass(state):
            return Ready(PASS)
        side = seats.side(count)
        if player := seats.player(side):
            return lambda budget: checked_move(seats.who(side), player, state)
        return self.view.mover(state)

    def _attempt(self, read_input: Callable[[], Sequence[Any]]) -> None:
        shown = self.scene()
        self.clock.keep_going()
        try:
            if moves := read_input():
                if self.seats:
                    self.seats.require_person(self.history.count)
                    moves = [legal_move(self.state, moves[0])]  # then it is the other side's turn
                self.mode = Playing()
                try:
                    self._make(moves, shown, by_person=True)
                finally:
                    self._enter(self.mode)
        except IllegalMove as refusal:
            self.message = str(refusal)
        self.on_change()

    def _make(
        self,
        moves: Sequence[Any],
        shown: Scene | None = None,
        by_solver: bool = False,
        by_person: bool = False,
    ) -> None:
        # A game in real time has no glide, and must not pay for a picture that nobody sees.
        shown = shown or (None if self.view.tick else self.scene())
        frames: list[Frame] = []
        words: list[str] = []
        for move in moves:
            if self.seats:
                after_turn(self.state, move)
            step = self.history.push(move, by_solver)
            frames += self._frames(step)
            words.append(self.view.describe(step.before, step.move, step.after))
            self.message, self.error, self.marks = " ".join(words), "", ()
            self.held = self._pressed = None
            if by_person:
                self._join_last_two()
            self.view.changed("move")
        self.animation = Animation(shown, frames) if shown else None
        if self.is_over:
            self.clock.stop()
        elif not by_solver and not self.paused:
            self.clock.start()
        self._announce_dead_end()
        self.sound("move")
        self.on_change()

    def _join_last_two(self) -> None:
        steps = self.history.done[-2:]
        if len(steps) == 2 and not steps[0].by_solver:
            moves = self.view.joined(steps[0].before, steps[0].move, steps[1].move)
            if moves is not None:
                del self.history.done[-2:]
                for move in moves:
                    self.history.push(move)

    def _is_dead_end(self) -> bool:
        """A puzzle that is not over by its own rules, and yet has no move."""
        return not (self.is_over or self.state.moves() or self.mover)

    def _announce_dead_end(self) -> None:
        if self._is_dead_end():
            self.message = f"{self.message} {DEAD_END}"
            self.clock.stop()

    def _frames(self, step: Ply) -> list[Frame]:
        return self.view.animate(step.before, step.move, step.after)

    def _finale(self) -> list[Frame]:
        """A view's finale is for the game's own ending, not for a goal that was passed in."""
        return self.view.finale(self.state) if self.state.is_over() else []

    def _let_go(self) -> None:
        self.held = self._pressed = None
        self.view.let_go()

    def _steps_to_own_turn(self, states: Iterable[Any], direction: int) -> int:
        """Undo and Redo skip the opponent's turns. Where no turn is the person's, they go one."""
        if self.view.tick is None:
            for steps, state in enumerate(states, 1):
                count = self.history.count + direction * steps
                if state.is_over() or not self._mover_at(state, count):
                    return steps
        return 1

    def _travelled(self, event: Event, message: str) -> None:
        self.message = message
        self.clock.keep_going()
        self._announce_dead_end()
        self.view.changed(event)
        self._wait_for_the_person()

    def _solve(self, state: Any, budget: Budget) -> Result:
        if self._own_goal:  # a game's own solver knows only the game's own goal
            return fewest_moves(state, self._own_goal, budget)
        return self.view.solve(state, budget)

    def _tally(self) -> str:
        count = self.history.count
        helped = sum(step.by_solver for step in self.history.done)
        own = counted(count - helped, "move")
        if not self.clock.is_whole:  # then who made the earlier moves is not known either
            return f"The game took {counted(count, 'move')}."
        if helped:
            shares = f"You made {own} and the solver {helped:,}, so {count:,} in all."
            return f"{shares} {self._solvers_caveat}"
        return f"You made {own} in {self.clock}."


def _seats_for(
    state: Any, view: View[Any], first: str | Player | None, second: str | Player | None
) -> Seats | None:
    if not is_for_two(state):
        if first is not None or second is not None:
            raise TypeError(f"first= and second= are for a game for two. {FOR_TWO}")
        return None
    seats = Seats(view.sides(state), view.players)
    seats.fill(first, second, view.opponent)
    return seats
