"""Wins, losses and the game in progress, kept in one file.

The file lists games, not totals. Each has an id and is decided once, so neither Undo and Redo nor
a second kernel with the same game open can count it twice.
"""

import json
import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from filelock import FileLock

from puzzlekit import storage
from puzzlekit.chance import settle_seed
from puzzlekit.spider.rules import PACKS, Game, deal
from puzzlekit.wording import shortened

FILE, FORMAT, VERSION = "spider.json", "puzzlekit spider record", 1
MAX_BYTES, LOCK_SECONDS = 20_000_000, 5
UNDECIDED, DECIDED = ("dealt", "playing"), ("won", "lost", "cleared")


@dataclass(frozen=True)
class Entry:
    suits: int
    seed: int
    status: str = "dealt"
    moves: str = ""  # in the usual notation, with commas between
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    def line(self) -> list[str]:
        return self.moves.split(", ") if self.moves else []

    def position(self) -> Game:
        return reduce(Game.after, self.line(), deal(self.suits, self.seed))


Entries = dict[str, Entry]  # by id, with the last one played at the end


class Damaged(Exception):
    """The file is not a record."""


class TooNew(Exception):
    """The file is in a later format, which must not be overwritten."""


class Record:
    """Opening a record only reads. `trouble` says why the last read or write failed, if it did."""

    def __init__(self) -> None:
        self.path = storage.data_folder() / FILE
        self.entries: Entries = {}
        self.trouble = ""
        self._unsaved: list[Callable[[Entries], None]] = []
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

    def to_resume(self) -> Entry | None:
        """The game played last. If that is won, one that another kernel left unfinished."""
        entries = list(self.entries.values())
        if entries and entries[-1].position().is_goal():
            entries = [entry for entry in entries if entry.status == "playing"] or entries
        return entries[-1] if entries else None

    def save(self, entry: Entry) -> Entry:
        """Store a game as the last one played. A result that it has already stands."""

        def put(entries: Entries) -> None:
            stored = entries.pop(entry.id, entry)
            for other in list(entries.values()):
                if other.status == "dealt":
                    del entries[other.id]
                elif other.status in DECIDED and other.moves:
                    entries[other.id] = replace(other, moves="")
            stands = stored.status in DECIDED or entry.status == "dealt"
            entries[entry.id] = replace(entry, status=stored.status) if stands else entry

        self._change(put)
        return self.entries[entry.id]

    def clear(self) -> None:
        """Forget the results, but not that those games have been counted."""

        def forget(entries: Entries) -> None:
            for entry in list(entries.values()):
                if entry.status in DECIDED:
                    entries[entry.id] = replace(entry, status="cleared")

        self._change(forget)

    def _change(self, change: Callable[[Entries], None]) -> None:
        """Read, change and write under a lock. A change that fails is tried again with the next."""
        self._unsaved.append(change)
        self.trouble = ""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock", timeout=LOCK_SECONDS):
                entries = self._read_or_set_aside()
                for unsaved in self._unsaved:
                    unsaved(entries)
                storage.replace(self.path, _written(entries))
            self.entries, self._unsaved = entries, []
        except (OSError, TooNew) as fault:
            self.trouble = f"This game is not being saved: {fault}"
            change(self.entries)

    def _read_or_set_aside(self) -> Entries:
        try:
            return self._read()
        except Damaged as fault:
            kept = storage.set_aside(self.path)
            self.trouble = f"The record was damaged ({fault}), and has been kept as {kept}."
            return dict(self.entries)

    def _read(self) -> Entries:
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


def _entries(data: Any) -> Entries:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError("it is not a Spider record")
    version, games = data.get("version"), data.get("games")
    if isinstance(version, int) and version > VERSION:
        raise TooNew(f"{FILE} is in version {version} of the format, from a newer puzzlekit.")
    if version != VERSION or not isinstance(games, list):
        raise ValueError("its version or its list of games is missing")
    entries = {entry.id: entry for entry in map(_entry, games)}
    if len(entries) < len(games):
        raise ValueError("two games have the same id")
    return entries


def _entry(fields: Any) -> Entry:
    entry = Entry(**fields)
    kinds = [type(value) for value in vars(entry).values()]
    sound = kinds == [int, int, str, str, str] and fields.keys() == vars(entry).keys()
    if not (sound and entry.suits in PACKS and entry.status in UNDECIDED + DECIDED):
        raise ValueError(f"a game is listed as {fields}")
    settle_seed(entry.seed)
    if entry.moves:
        entry.position()  # an illegal move is a ValueError too
    return entry


def _written(entries: Entries) -> bytes:
    games = ",\n".join(json.dumps(vars(entry)) for entry in entries.values())
    return f'{{"format": "{FORMAT}", "version": {VERSION}, "games": [\n{games}\n]}}\n'.encode()
