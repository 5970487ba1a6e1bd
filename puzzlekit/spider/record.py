"""Wins, losses and the game in progress, kept in one file.

The file lists games, not totals. Each has an id and is decided once, so neither Undo and Redo nor
a second kernel with the same game open can count it twice.
"""

import json
import math
import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from filelock import FileLock

from puzzlekit import storage
from puzzlekit.seeds import settle_seed
from puzzlekit.spider.rules import PACKS, Game, deal, read_move
from puzzlekit.table.view import Event, GameTable
from puzzlekit.wording import counted, shortened

FILE, FORMAT, VERSION = "spider.json", "puzzlekit spider record", 2
MAX_BYTES, LOCK_SECONDS = 20_000_000, 5
UNDECIDED, DECIDED = ("dealt", "playing"), ("won", "lost", "cleared")
OUT_OF_DATE = (
    "This game has gone on in another window, so moves made here are not being saved. "
    "Run this cell again to carry on from there."
)


@dataclass(frozen=True)
class SavedGame:
    suits: int
    seed: int
    status: str = "dealt"
    moves: str = ""  # in the usual notation, with commas between
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    seconds: float | None = 0.0  # on the clock; None if some moves were not timed
    by_solver: tuple[int, ...] = ()  # the indexes of the moves that the solver made
    revision: str = ""  # new at each save, so a board can tell that another has saved since

    def line(self) -> list[str]:
        return self.moves.split(", ") if self.moves else []

    def position(self) -> Game:
        return reduce(Game.after, self.line(), deal(self.suits, self.seed))


SavedGames = dict[str, SavedGame]  # by id, with the last one played at the end


class Damaged(Exception):
    """The file is not a record."""


class TooNew(Exception):
    """The file is in a later format, which must not be overwritten."""


class Record:
    """Opening a record only reads. `trouble` says why the last read or write failed, if it did."""

    def __init__(self) -> None:
        self.path = storage.data_folder() / FILE
        self.entries: SavedGames = {}
        self.trouble = ""
        self._unsaved: list[Callable[[SavedGames], None]] = []
        try:
            self.entries = self._read()
        except Damaged as fault:
            self.trouble = f"{self.path} is damaged ({fault}). Your first move will set it aside."
        except (OSError, TooNew) as fault:
            self.trouble = f"The record cannot be read: {fault}"

    def tally(self, suits: int) -> tuple[int, int]:
        """Games won and lost."""
        counts = Counter(entry.status for entry in self.entries.values() if entry.suits == suits)
        return counts["won"], counts["lost"]

    def to_resume(self) -> SavedGame | None:
        """The game played last. If that is won, one that another kernel left unfinished."""
        entries = list(self.entries.values())
        if entries and entries[-1].position().is_goal():
            entries = [entry for entry in entries if entry.status == "playing"] or entries
        return entries[-1] if entries else None

    def save(self, entry: SavedGame) -> SavedGame:
        """Store a game as the last one played, and return it as its board should now hold it.

        A result that it has already stands. If another board has saved this game meanwhile, this
        board is out of date, and nothing that it does to the game is stored.
        """
        revision = secrets.token_hex(4)

        def put(entries: SavedGames) -> None:
            if not _is_current(entry, entries):
                return
            stored = entries.pop(entry.id, entry)
            for other in list(entries.values()):
                if other.status == "dealt":
                    del entries[other.id]
                elif other.status in DECIDED and other.moves:
                    entries[other.id] = replace(other, moves="", by_solver=())
            stands = stored.status in DECIDED or entry.status == "dealt"
            status = stored.status if stands else entry.status
            entries[entry.id] = replace(entry, status=status, revision=revision)

        self._change(put)
        saved = self.entries[entry.id]
        if saved.revision == revision:
            return saved
        self.trouble = self.trouble or OUT_OF_DATE
        return replace(entry, status=saved.status)

    def is_current(self, entry: SavedGame) -> bool:
        """Whether no other board has saved this game since this one did."""
        try:
            return bool(self._unsaved) or _is_current(entry, self._read())
        except (OSError, Damaged, TooNew):
            return True

    def clear(self) -> None:
        """Forget the results, but not that those games have been counted."""

        def forget(entries: SavedGames) -> None:
            for entry in list(entries.values()):
                if entry.status in DECIDED:
                    entries[entry.id] = replace(entry, status="cleared")

        self._change(forget)

    def _change(self, change: Callable[[SavedGames], None]) -> None:
        """Read, change and write under a lock. A change that fails is tried again with the next."""
        self._unsaved.append(change)
        self.trouble = ""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(storage.lock_file(self.path), timeout=LOCK_SECONDS):
                storage.remove_drafts(self.path)  # under the lock, nobody else is writing one
                entries = self._read_or_set_aside()
                for unsaved in self._unsaved:
                    unsaved(entries)
                storage.replace(self.path, _written(entries))
            self.entries, self._unsaved = entries, []
        except (OSError, TooNew) as fault:
            self.trouble = f"This game is not being saved: {fault}"
            change(self.entries)

    def _read_or_set_aside(self) -> SavedGames:
        try:
            return self._read()
        except Damaged as fault:
            kept = storage.set_aside(self.path)
            self.trouble = f"The record was damaged ({fault}), and has been kept as {kept}."
            return dict(self.entries)

    def _read(self) -> SavedGames:
        try:
            with self.path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except FileNotFoundError:
            return {}
        if len(content) > MAX_BYTES:
            raise Damaged(f"it is over the limit of {MAX_BYTES // 10**6} MB")
        try:
            return _entries(json.loads(content))
        except (ValueError, TypeError, RecursionError) as fault:
            raise Damaged(shortened(str(fault), 100)) from None


def _is_current(entry: SavedGame, entries: SavedGames) -> bool:
    return entries.get(entry.id, entry).revision == entry.revision


def _entries(data: Any) -> SavedGames:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError("it is not a Spider record")
    version, games = data.get("version"), data.get("games")
    if isinstance(version, int) and version > VERSION:
        raise TooNew(f"{FILE} is in version {version} of the format, from a newer puzzlekit.")
    if version not in (1, VERSION) or not isinstance(games, list):
        raise ValueError("its version or its list of games is missing")
    if version == 1:
        games = [_from_version_1(game) for game in games]
    entries = {entry.id: entry for entry in map(_entry, games)}
    if len(entries) < len(games):
        raise ValueError("two games have the same id")
    return entries


def _from_version_1(fields: Any) -> dict[str, Any]:
    """Version 1 kept neither the time, nor who moved, nor a revision."""
    game = dict(fields)
    return game | {"seconds": None if game.get("moves") else 0.0, "by_solver": [], "revision": ""}


def _entry(fields: Any) -> SavedGame:
    entry = SavedGame(**fields)
    kinds = [type(getattr(entry, name)) for name in ("suits", "seed", "status", "moves", "id")]
    sound = (
        fields.keys() == vars(entry).keys()
        and kinds == [int, int, str, str, str]
        and (entry.seconds is None or 0 <= entry.seconds < math.inf)
        and all(type(index) is int for index in entry.by_solver)
        and isinstance(entry.revision, str)
    )
    if not (sound and entry.suits in PACKS and entry.status in UNDECIDED + DECIDED):
        raise ValueError(f"a game is listed as {fields}")
    settle_seed(entry.seed)
    if entry.moves:
        entry.position()  # an illegal move is a ValueError too
    return replace(entry, by_solver=tuple(entry.by_solver))


def _written(entries: SavedGames) -> bytes:
    games = ",\n".join(json.dumps(vars(entry)) for entry in entries.values())
    return f'{{"format": "{FORMAT}", "version": {VERSION}, "games": [\n{games}\n]}}\n'.encode()


class RecordSync:
    """Keeps the record in step with a board. Nothing is written until the person does something."""

    table: GameTable
    entry: SavedGame  # the game on the table

    def __init__(self) -> None:
        self.record = Record()
        self.tallies: dict[int, tuple[int, int]] = {}  # won and lost, by number of suits
        self._resuming = False

    @property
    def at_stake(self) -> bool:
        """Whether leaving now would be a loss. A game begins with its first move."""
        return self.entry.status == "playing" and self.record.is_current(self.entry)

    @property
    def is_undecided(self) -> bool:
        return self.entry.status in UNDECIDED and self.record.is_current(self.entry)

    def open(self, table: GameTable) -> None:
        start = table.state
        if start.seed is None or start != deal(start.suits, start.seed):
            raise ValueError("Only a new deal can be recorded: play(spider.deal(), record=True).")
        self.table, self.entry = table, _entry_for(start)
        if saved := self.record.to_resume():
            self.entry = _entry_for(deal(saved.suits)) if saved.position().is_goal() else saved
            self._resume()
        self._catch_up()

    def changed(self, event: Event) -> None:
        if self._resuming:
            return
        if event == "start":
            self.entry = _entry_for(self.table.state)
            self._save("dealt")
        elif event == "give up":
            self._save("lost")
        else:
            self._save("won" if self.table.state.is_goal() else "playing")

    def abandon(self) -> None:
        if self.at_stake:
            self._save("lost")

    def clear(self) -> None:
        self.record.clear()
        stored = self.record.entries.get(self.entry.id, self.entry)
        self.entry = replace(self.entry, status=stored.status)
        self._catch_up()
        self.table.say("The record is cleared.")

    def verdict(self) -> str:
        won, lost = self.tallies[self.entry.suits]
        score = f"In {counted(self.entry.suits, 'suit')} you have won {won} and lost {lost}."
        return f"This game counts as a loss. {score}" if self.entry.status == "lost" else score

    def _resume(self) -> None:
        entry = self.entry
        message = "Your game is as you left it." if entry.moves else None
        self._resuming = True
        self.table.start(
            deal(entry.suits, entry.seed),
            entry.line(),
            message,
            seconds=entry.seconds,
            by_solver=entry.by_solver,
        )
        self._resuming = False

    def _save(self, status: str) -> None:
        status = self.entry.status if self.entry.status in DECIDED else status
        history, clock = self.table.history, self.table.clock
        game = replace(
            self.entry,
            status=status,
            moves=", ".join(str(read_move(move)) for move in history.moves),
            seconds=round(clock.seconds, 1) if clock.is_whole else None,
            by_solver=tuple(index for index, step in enumerate(history.done) if step.by_solver),
        )
        self.entry = self.record.save(game)
        self._catch_up()

    def _catch_up(self) -> None:
        self.tallies = {suits: self.record.tally(suits) for suits in PACKS}
        self.table.warn(self.record.trouble)


def _entry_for(game: Game) -> SavedGame:
    assert game.seed is not None
    return SavedGame(game.suits, game.seed)
