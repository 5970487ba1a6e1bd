"""The one reader of pencil answers. It says how far an answer is right, and never what follows."""

import re
from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from puzzlekit.reading import plain

_NUMBER = r"(?:(?<![\w)])-)?(?:\d*\.\d+|\d+(?:/[1-9]\d*)?)"  # in "4-5", the dash is not a minus
_WORD = r"""-?inf\b|[^\s,;:=>→|.()\[\]{}"-]+"""


def fault_in(answer: Any, expected: Any) -> str:
    """What is wrong with a pencil answer, or nothing if it is right.

    >>> fault_in("s -> b -> a", ["S", "A", "B", "G"])
    'Right so far: S. The next name is not b.'
    """
    if isinstance(expected, Mapping) or any(map(_is_collection, _parts(expected))):
        return _fault_in_parts(answer, expected)
    if isinstance(expected, str):
        expected = re.split(r"(?:[\s,;→]|->)+", expected.strip())
    wanted = [plain(str(item)) for item in _parts(expected)]
    given = _items(answer, wanted)
    noun = "number" if all(map(_is_number, wanted)) else "name"
    if wanted and (not given or noun == "number" and not all(map(_is_number, given))):
        example = "3 1 2" if noun == "number" else "X Y Z"
        return f'Give the {noun}s, as in "{example}".' if wanted[1:] else f"Give the {noun}."
    if isinstance(expected, Set):
        return _fault_in_set(given, wanted)
    if isinstance(answer, Set) and wanted[1:]:
        return "The order matters, and a set has none. Give a list."
    return _fault_in_order(given, wanted, noun)


def _items(answer: Any, wanted: list[str]) -> list[str]:
    """The names and numbers in an answer, whatever stands between them."""
    text = re.sub("[−–]", "-", plain(" ".join(map(str, _parts(answer))))).replace("∞", "inf")
    text = re.sub(r"(?<!\w)'([^']*)'", r"\1", text)  # quotes go, but the mark in A' stays
    text = re.sub(r"(?<![\w)])\+(?=[\d.]|inf)", "", text)  # +1 is 1
    if len(wanted) == 1:
        text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)  # 1,200
    # The expected names are tried first, as one may hold a space or a dash.
    names = sorted((name for name in wanted if name and not _is_number(name)), key=len)
    known = "".join(rf"{re.escape(name)}(?![\w*+'])|" for name in reversed(names))
    items = re.findall(rf"{known}{_NUMBER}(?!\w)|{_WORD}", text, re.IGNORECASE)
    if wanted and all(len(name) == 1 and name.isalpha() for name in wanted):
        letters = r"[^\d./-]'*" if len(items) == 1 else r"[^\d./-]+"  # "SAB", or "S0 A1"
        items = re.findall(letters, "/".join(items))
    if wanted and len(names) == len(wanted):  # a trace may have a cost beside each name
        items = [item for item in items if not _is_number(item)]
    return items


def _fault_in_order(given: list[str], wanted: list[str], noun: str) -> str:
    agree = [_meant(one) == _meant(other) for one, other in zip_longest(given, wanted)]
    if all(agree):
        return ""
    if len(wanted) <= 1:
        return "That is not the right answer."
    right = agree.index(False)
    so_far = f"Right so far: {' '.join(wanted[:right])}."
    if right == len(given):
        return f"{so_far} The list is not finished yet."
    if right == len(wanted):
        return f"{so_far} The list should end there."
    seen = f"{so_far} The next" if right else "The first"
    later = len(given) == len(wanted) and sum(agree) > right
    in_all = f" In their places, you have {sum(agree)} of the {len(wanted)} right." if later else ""
    if not right and len(given) > len(wanted):  # it may hold labels as well as the answer
        in_all = f" Give only the {noun}s that are asked for."
    return f"{seen} {noun} is not {given[right]}.{in_all}"


def _fault_in_set(given: list[str], wanted: list[str]) -> str:
    right = [item for item in given if _meant(item) in map(_meant, wanted)]
    so_far = f"Right so far: {' '.join(right)}. " if right else ""
    if strays := [item for item in given if item not in right]:
        return f"{so_far}{strays[0]} does not belong in the answer."
    return f"{so_far}There is more." if set(map(_meant, wanted)) - set(map(_meant, right)) else ""


def _fault_in_parts(answer: Any, expected: Any) -> str:
    """For a dict, or a list of lists. Each part is read as an answer of its own."""
    if isinstance(expected, Mapping):
        keys = {_meant(key): key for key in answer} if isinstance(answer, Mapping) else {}
        if keys.keys() != set(map(_meant, expected)):
            return f"Give a dict, not text, with the keys {', '.join(map(str, expected))}."
        pairs = {key: (answer[keys[_meant(key)]], expected[key]) for key in expected}
    elif len(answer := _parts(answer)) != len(expected):
        return "Give a list, with the right number of parts."
    else:
        arranged = sorted if isinstance(expected, Set) else list
        in_step = zip(arranged(answer), arranged(expected))
        pairs = {f"part {number}": pair for number, pair in enumerate(in_step, 1)}
    faults = (f"For {key}: {fault}" for key, pair in pairs.items() if (fault := fault_in(*pair)))
    return next(faults, "")


def _meant(item: Any) -> Any:
    text = plain(str(item))
    return round(Fraction(text), 9) if re.fullmatch(_NUMBER, text) else text.casefold()


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(f"{_NUMBER}|-?inf", text))


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _parts(value: Any) -> list[Any]:
    return list(value) if _is_collection(value) else [value]
