"""A course on search, taught through five playable games."""

import sys
from importlib import import_module
from typing import Any

from puzzlekit.state import IllegalMove, ParseError, State

__version__ = "2.0.0"
__all__ = [
    "IllegalMove",
    "ParseError",
    "Standings",
    "State",
    "check",
    "experiment",
    "graphs",
    "hint",
    "klotski",
    "othello",
    "play",
    "plots",
    "replay",
    "search",
    "show_solution",
    "snake",
    "spider",
    "tiles",
    "tournament",
    "watch",
]

# These load on first use, so that a script which only solves never pays for widgets or plots.
_HOMES = {
    "Standings": "matches.standings",
    "check": "course.check.checking",
    "experiment": "experiments",
    "hint": "course.check.hints",
    "show_solution": "course.check.hints",
    "play": "widgets.player",
    "replay": "widgets.replayer",
    "tournament": "matches.tournament",
    "watch": "widgets.watcher",
}

if sys.platform == "emscripten":
    import_module("puzzlekit.browser").adapt()


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"puzzlekit.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"puzzlekit.{name}")
    raise AttributeError(f"puzzlekit has no {name!r}")


def __dir__() -> list[str]:
    return __all__
