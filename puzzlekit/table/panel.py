"""Which controls stand beside a game just now, and what its lines of text say.

Controls that come and go are placed after those that stay, so no button moves under the pointer.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from puzzlekit.table.modes import Asking, Showing
from puzzlekit.table.playthrough import Playthrough
from puzzlekit.table.seats import PERSON, Seats
from puzzlekit.table.view import Button, Command, Control, Menu, Rows

SHORTCUTS = {"z": Command.UNDO, "y": Command.REDO, "h": Command.HINT}
ANSWERS = {"y": True, "n": False, "Escape": False}


def controls(table: Playthrough) -> Rows:
    """The shared buttons, those for whatever is going on by itself, and the game's own rows."""
    rows: Rows = [[*_shared_buttons(table).values()], _transport(table)]
    if table.seats:
        rows.append([_seat_menu(table, table.seats, side) for side in table.seats.sides])
    rows += table.view.controls(table.state)
    return [[_dropping_question(table, control) for control in row] for row in rows]


def answers(table: Playthrough) -> list[Control]:
    """The buttons that stand under a question."""
    if not isinstance(table.mode, Asking):
        return []
    return [Button("Yes", lambda: table.answer(True)), Button("No", lambda: table.answer(False))]


def status(table: Playthrough) -> str:
    return table.view.status(table.state)


def message(table: Playthrough) -> str:
    if isinstance(table.mode, Asking):
        return table.mode.text
    if table.busy and table.busy.budget:
        return f"{table.busy.label}… {table.busy.budget.progress()}"
    if isinstance(table.mode, Showing) and table.mode.to_come:
        return f"{table.mode.title} {len(table.mode.to_come):,} to go. {table.message}"
    return table.message


def spoken(table: Playthrough) -> str:
    """What a screen reader is told. It leaves out the clock, and the counts of a search."""
    if isinstance(table.mode, Asking):
        return f"{table.mode.text} Press Y for yes, or N for no."
    if table.busy:
        return table.busy.label
    latest = table.message if isinstance(table.mode, Showing) and table.message else message(table)
    return f"{latest} {status(table)}"


def press_key(table: Playthrough, key: str) -> None:
    """A key answers a question, or stands for a shared button, or else is the game's."""
    buttons = _shared_buttons(table)
    if isinstance(table.mode, Asking):
        if key in ANSWERS:
            table.answer(ANSWERS[key])
    elif key == "Escape":
        table.put_down()
    elif key in SHORTCUTS and SHORTCUTS[key] in buttons:
        if buttons[SHORTCUTS[key]].enabled:
            buttons[SHORTCUTS[key]].action()
    else:
        table.key(key)


def _shared_buttons(table: Playthrough) -> dict[Command, Button]:
    def restart() -> None:
        table.ask_if_at_stake("Go back to the start?", table.restart)

    def give_up() -> None:
        if cost := table.view.cost_of_giving_up():
            table.ask(f"Give up? {cost}", table.give_up)
        else:
            table.give_up()

    history, can_solve = table.history, table.takes_input
    own_turn = table.view.tick is not None or table.mover is None
    actions: dict[Command, tuple[Callable[[], None], object]] = {
        Command.UNDO: (table.undo, history.done),
        Command.REDO: (table.redo, history.undone),
        Command.RESTART: (restart, history.done or history.undone),
        Command.HINT: (table.hint, can_solve and own_turn and not table.activity.label),
        Command.GIVE_UP: (give_up, can_solve),
    }
    return {
        command: Button(command.value, action, bool(enabled))
        for command, (action, enabled) in actions.items()
        if command in table.commands
    }


def _transport(table: Playthrough) -> list[Control]:
    if table.busy:
        return [Button("Cancel", table.leave)]
    is_showing = isinstance(table.settled_mode, Showing)
    if table.is_over or not (is_showing or table.mover):
        return []
    if table.paused:
        has_begun = table.history.done or is_showing
        toggle = Button("Resume" if has_begun else "Start", table.resume, name="Pause")
    else:
        toggle = Button("Pause", table.pause, name="Pause")
    row: list[Control] = [toggle, Button("Step", table.step)]
    return [*row, Button("Leave", table.leave)] if is_showing else row


def _seat_menu(table: Playthrough, seats: Seats, side: str) -> Menu:
    def seat(name: str) -> None:
        seats.seat(side, name)
        table.say(f"{side} is now played by {'a person' if name == PERSON else name}.")
        table.resume()

    return Menu(side, seats.choices, seats.who(side), seat)


def _dropping_question(table: Playthrough, control: Any) -> Control:
    """While a question is open, using any other control answers No."""

    def action(*values: Any) -> None:
        table.answer(False)
        control.action(*values)

    return replace(control, action=action) if isinstance(table.mode, Asking) else control
