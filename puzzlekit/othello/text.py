"""Read a board or a transcript, as people type and paste them."""

import re
from itertools import dropwhile
from typing import Any

from puzzlekit import reading
from puzzlekit.othello.bits import BOARDS, each
from puzzlekit.othello.rules import BLACK, EMPTY, PASS, WHITE, Position, new
from puzzlekit.state import IllegalMove, ParseError
from puzzlekit.wording import counted, shortened

MARKS = (
    dict.fromkeys(reading.EMPTY_MARKS | {"+"}, EMPTY)
    | dict.fromkeys("xb*@×●•⚫黒黑1", BLACK)
    | dict.fromkeys([*"ow○◯〇⚪白2", "-1"], WHITE)
)
MEANINGS = {BLACK: "a black disc", WHITE: "a white disc", EMPTY: "an empty square"}

_SIDE = "black|white|[xob*w●○黒黑白]"
_TURN = re.compile(
    rf"\(?(?:(?:to move|to play|turn|next|side|手番)\W*)?({_SIDE})"
    r"(?: to (?:move|play)|'s (?:turn|move)|の?番|先)?[.)]?"
)
_TURN_IN_WORDS = re.compile(rf"\b({_SIDE})(?: to (?:move|play)|'s (?:turn|move)|の?番|先)\b\.?")
# "Turn: W" or "white" on a line of its own. A bare X or O is read with the board.
_TURN_LINE = re.compile(rf"(?m)(?:^|(?<=/))[ ,;]{{0,20}}(?=[(\w]\w){_TURN.pattern}[ \t,;]*+$")
_UNDERLINE = re.compile(r"[-=_\s]*+")
_SQUARE = r"[a-h][1-8](?![0-9])"
_PASS = r"pass|pa|pp|ps|パス|-{2,}|@@+"
_STARTS_WITH_A_MOVE = re.compile(
    r"(?!#)[\W_]*+(?:\d++(?:\.0+)?\W++)?(?:(?:pass|pa|pp|ps|パス)\W*+)?[a-h]\d"
)
_TOKEN = re.compile(rf"({_SQUARE})|({_PASS})|\b\d+[-:]\d+\W*$|\.0+\b|[\s,;.:|()'\"→>。-]|(\w+|.)")


def parse(text: Any, size: int | None = None, turn: str | None = None) -> Position:
    """A board, or the position at the end of a transcript.

    `size` is for a transcript that is not on 8x8, and `turn` for a board that does not give it.
    """
    position, moves = read_game(text, 8 if size is None else size, turn)
    if size not in (None, position.size):
        raise ParseError(f"The board is {position.size} squares wide, but size is {size}.")
    for move in moves:
        position = position.after(move)
    return position


def read_game(text: Any, size: int, turn: str | None = None) -> tuple[Position, list[str]]:
    """Where a game starts, and its moves with every pass put in. A board has no moves."""
    text = reading.clean(text).lower()
    if re.search(r"\(;\s{0,9}(gm|ff)\[", text):
        raise ParseError(
            "This is a game in GGF or SGF, which is not read. Give its moves alone: f5 d6 c3."
        )
    sides = set(map(_side, _TURN_IN_WORDS.findall(text) + _TURN_LINE.findall(text)))
    text = _TURN_LINE.sub("", _TURN_IN_WORDS.sub("", text))
    text = re.sub(r"(?m)^ *+(moves|transcript) *:", "", text)
    start = new(size)
    is_transcript = any(map(_STARTS_WITH_A_MOVE.match, re.split("[\n/]", text)))

    def build(lines: list[str]) -> tuple[Position, list[str]]:
        if not any(map(reading.holds_something, lines)):
            raise ParseError("The text is empty. Expected a board, or moves such as f5 d6 c3.")
        if not is_transcript:
            return _board(lines, sides, turn), []
        if turn is not None:
            raise ParseError("A transcript settles whose turn it is, so leave turn= out.")
        moves = _moves(start, "\n".join(dropwhile(_UNDERLINE.fullmatch, lines)))
        if not moves:
            raise ParseError("There are no moves. Expected squares such as f5 d6 c3.")
        return start, moves

    return reading.read(text, _are_marks, build)


def _are_marks(letters: str, below: str) -> bool:
    return set(letters) <= MARKS.keys() or letters == PASS


def _moves(position: Position, text: str) -> list[str]:
    moves: list[str] = []
    for square, passing, other in _TOKEN.findall(text):
        number = len(moves) - moves.count(PASS) + 1  # as on a score sheet, passes have no number
        if other and other not in _numberings(number, len(moves) + 1):
            raise ParseError(
                f"Move {number}: expected a square from a1 to h8, "
                f"not {shortened(repr(other), 30)}. Give a board or moves, not both."
            )
        if not square and (not passing or position.is_over()):
            continue
        left_out = square and position.moves() == [PASS]
        for move in [PASS, square] if left_out else [square or PASS]:
            try:
                position = position.after(move)
            except IllegalMove as refusal:
                advice = " For a game on another board, give its size." if number == 1 else ""
                raise ParseError(f"Move {number} ({move}) is illegal. {refusal}{advice}") from None
            moves.append(move)
    return moves


def _numberings(number: int, ply: int) -> set[str]:
    """What may stand before a move. Any other number could be a mistyped square."""
    counts = (number, (number + 1) // 2, ply, ply + 1, (ply + 1) // 2, ply // 2 + 1)
    return {f"{count:0{width}}" for count in counts for width in (1, 2)}


def _board(lines: list[str], said: set[str], turn: str | None) -> Position:
    # A problem's solution follows its side to move and a semicolon.
    lines = [re.sub(r"^\s*+([xo-]{64} [xo]);.*", r"\1", line) for line in lines]
    rows, sides = _squares(reading.table(lines)), set(said)
    for edge in (0, -1):  # the side to move may stand alone, above the board or below it
        if len(rows) > 1 and (alone := _TURN.fullmatch("".join(rows[edge]))):
            sides.add(_side(alone[1]))
            del rows[edge]
    rows = _without_row_numbers(rows)
    if len(rows) == 1:
        rows = _folded(rows[0], sides)
    cells = _cells(rows)
    _require_square(rows)
    black, white = (
        sum(square for square, disc in zip(each(BOARDS[len(rows)]), cells) if disc == colour)
        for colour in (BLACK, WHITE)
    )
    position = Position(black, white, BLACK, len(rows))
    if turn is not None:
        if not (given := _TURN.fullmatch(str(turn).lower())):
            raise ParseError(f'turn must be "X" or "O", not {shortened(repr(turn), 30)}.')
        sides.add(_side(given[1]))
    if len(sides) > 1:
        raise ParseError("Both Black and White are said to be the side to move.")
    if not sides and position != new(position.size):
        raise ParseError('Say whose turn it is: add the line "X to move" or "O to move".')
    return Position(white, black, WHITE, position.size) if WHITE in sides else position


def _side(word: str) -> str:
    return MARKS[word[0]]


def _squares(fields: reading.Table) -> reading.Table:
    """The marks of each row. A field may be one square, or a run of squares."""
    written = {MARKS.get(field) for row in fields for field in row if field}
    if written <= {BLACK, WHITE} and fields and (size := len(fields[0])) in BOARDS:
        # Every empty square is left blank, as in a spreadsheet, so blank rows count too.
        fields = [[field or EMPTY for field in row] for row in fields[:size]] + fields[size:]
    rows = [
        [mark for field in row for mark in re.findall(r"^-1$|^$|\S", field)]
        for row in reading.trimmed(fields)
    ]
    return [row for row in rows if not reading.is_numbering(row)]


def _without_row_numbers(rows: reading.Table) -> reading.Table:
    for edge in (0, -1):
        if len(rows) > 1 and all(
            len(row) > len(rows) and row[edge] == str(number) for number, row in enumerate(rows, 1)
        ):
            rows = [row[1:] if edge == 0 else row[:-1] for row in rows]
    return rows


def _folded(marks: list[str], sides: set[str]) -> reading.Table:
    """The rows of a board written on one line. A mark left over is the side to move."""
    for size in BOARDS:
        if said := _TURN.fullmatch("".join(marks[size * size :])):
            sides.add(_side(said[1]))
        if said or len(marks) == size * size:
            return [marks[start : start + size] for start in range(0, size * size, size)]
    raise ParseError(
        "Expected moves such as f5 d6 c3, or a board of X, O and -. "
        f"A board on one line has 16, 36 or 64 squares, but this has {len(marks)}."
    )


def _cells(rows: reading.Table) -> list[str]:
    used: dict[str, str] = {}  # one mark for each meaning, or 0 might be a mistyped O
    for number, row in enumerate(rows, 1):
        for column, mark in enumerate(row, 1):
            place, meaning = f"Row {number}, column {column}", MARKS.get(mark)
            if meaning is None:
                raise ParseError(
                    f"{place}: expected X, O or -, not {repr(mark) if mark else 'a blank'}."
                )
            if used.setdefault(meaning, mark) != mark:
                both = f"{mark!r} and {used[meaning]!r} would both mean {MEANINGS[meaning]}"
                raise ParseError(f"{place}: {both}. Use X, O and -.")
    if used.get(EMPTY) == "0" and WHITE not in used and used.get(BLACK, "1") != "1":
        raise ParseError("0 could be a white disc or an empty square. Use X, O and -.")
    return [MARKS[mark] for row in rows for mark in row]


def _require_square(rows: reading.Table) -> None:
    if len(rows) not in BOARDS:
        raise ParseError(f"A board has 4, 6 or 8 rows, but this has {len(rows)}.")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows):
            found = counted(len(row), "square")
            raise ParseError(f"Row {number} has {found}: expected {len(rows)}.")
