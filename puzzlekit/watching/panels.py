"""The panels that several pictures share: a heading, and the function's variables."""

from typing import Any

from puzzlekit.draw import Shape, Text
from puzzlekit.draw.palette import GREY, INK, RED
from puzzlekit.watching.layout import LETTER, Area, label
from puzzlekit.watching.running import Ending
from puzzlekit.watching.thumbnails import Thumbnails
from puzzlekit.watching.variables import CURRENT, Collection, Entry, written
from puzzlekit.wording import counted, shortened

LINE = 22  # the height of a line of variables


def heading(area: Area, name: str, colour: str, text: str, alarm: bool = False) -> list[Shape]:
    title = label(area.x + 2, area.middle[1], name, area.width * 0.5, 19, colour, bold=True)
    left = title.x + len(title.text) * title.size * 0.66 + 12
    return [title, label(left, area.middle[1], text, area.right - left, 16, RED if alarm else INK)]


def verdict(ending: Ending) -> str:
    """How a run ended, in a few words."""
    result = ending.result
    if ending.fault:
        return "stopped" if ending.answer is None else "wrong answer"
    if result.path is not None:
        return counted(len(result.path) - 1, "move")
    if result.score is not None:
        return f"score {written(result.score)}"
    if ending.answer is not None:
        return shortened(result.reason.removeprefix("It ").removesuffix("."), 24)
    return "gave up" if ending.limit else "no path"


def variables(
    notes: dict[str, Any], area: Area, thumbnails: Thumbnails | None = None, first: str = ""
) -> list[Shape]:
    """Names and values. Lists of states get pictures of both ends, while there is room."""
    names = sorted((n for n in notes if notes[n] is not CURRENT), key=lambda name: name != first)
    lists = [n for n in names if type(notes[n]) is Collection and notes[n].ends]
    shapes: list[Shape] = []
    roomy = area.height > 170 and area.width > 300
    size, pictured = 17 if roomy else 15, lists[: 1 + roomy]
    height = min(76, (area.height - LINE * (1 + roomy)) / (len(pictured) or 1) - LINE - 2)
    if thumbnails:
        for name in pictured:
            names.remove(name)
            shapes += _flow({name: notes[name]}, area, size)
            shapes += _ends(
                notes[name], Area(area.x, area.y + LINE, area.width, height), thumbnails
            )
            area = area.below(LINE + height + 2)
    return shapes + _flow({name: notes[name] for name in names}, area, size)


def _flow(notes: dict[str, Any], area: Area, size: float) -> list[Shape]:
    shapes: list[Shape] = []
    x, y, letter = area.x + 2, area.y + LINE / 2, size * LETTER
    for name, note in notes.items():
        value = written(note)
        name = shortened(name, max(6, int(area.width / letter) - len(value) - 2))
        width = (len(name) + 2 + len(value)) * letter
        if x + width > area.right and x > area.x + 2:
            x, y = area.x + 2, y + LINE
        if y + size / 2 > area.bottom + 2:
            break
        shapes.append(Text(x, y, f"{name}:", size, INK, "left", bold=True, mono=True))
        shapes.append(Text(x + (len(name) + 1.6) * letter, y, value, size, INK, "left", mono=True))
        x += width + 1.5 * letter
    return shapes


def _ends(collection: Collection, area: Area, thumbnails: Thumbnails) -> list[Shape]:
    entries: list[Entry | None] = [*collection.ends]
    caption = 14 * any(entry and entry.number is not None for entry in entries)
    height = area.height - caption
    width = min(height * thumbnails.aspect, (area.width - 40) / 4)
    room = min(int((area.width - 20) / (width + 4)), thumbnails.most)
    if collection.size > min(room, len(entries)):
        each = min(room, len(entries)) // 2
        entries = [*entries[:each], None, *entries[-each:]]
    shapes: list[Shape] = []
    x = area.x + 2
    for entry in entries:
        if entry is None:
            shapes.append(Text(x + 8, area.y + height / 2, "…", 16, GREY))
            x += 20
            continue
        shapes += thumbnails.draw(entry.state, Area(x, area.y, width, height))
        if entry.number is not None:
            shapes.append(Text(x + width / 2, area.bottom - 6, written(entry.number), 13))
        x += width + 4
    return shapes
