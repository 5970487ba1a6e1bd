"""Controls as plain values. They are listed afresh after every event, and known by their label."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Button:
    label: str
    action: Callable[[], object]
    enabled: bool = True


@dataclass(frozen=True)
class Switch:
    label: str
    value: bool
    action: Callable[[bool], object]


@dataclass(frozen=True)
class Menu:
    label: str
    options: Sequence[str]
    value: str | None
    action: Callable[[str], object]


@dataclass(frozen=True)
class Slider:
    label: str
    low: int
    high: int
    value: int
    action: Callable[[int], object]


@dataclass(frozen=True)
class Entry:
    """A box for text. Its button, or Enter, hands the text over."""

    label: str
    button: str
    action: Callable[[str], object]
    value: str = ""
    placeholder: str = ""


@dataclass(frozen=True)
class Upload:
    label: str
    accept: str  # as in HTML, such as "image/*"
    action: Callable[[str, bytes], object]  # is given the file's name and content


Control = Button | Switch | Menu | Slider | Entry | Upload
Rows = list[list[Control]]
