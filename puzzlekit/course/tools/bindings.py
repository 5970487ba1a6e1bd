"""Undo what a notebook has rebound in the package or in builtins, before its answers are judged.

A learner may write `tiles.manhattan = manhattan` to try it in the game. Left so, the judge would
compare that answer with itself.
"""

import builtins
import pkgutil
import sys
from importlib import import_module
from typing import Any

import puzzlekit

_NOT_FOR_JUDGES = ("puzzlekit.__main__", "puzzlekit.widgets", "puzzlekit.plots", "puzzlekit.course")


class Bindings:
    """The names in every module and class of the package, as they are when this is made."""

    def __init__(self) -> None:
        _import_all(puzzlekit)
        modules = [it for name, it in sys.modules.items() if name.split(".")[0] == "puzzlekit"]
        named = [pair for module in modules for pair in vars(module).items()]
        classes = {it for _, it in named if isinstance(it, type) and "puzzlekit." in it.__module__}
        self._builtins = dict(vars(builtins))
        self._names = [(owner, dict(vars(owner))) for owner in (*modules, *classes)]
        self._caches = [it for _, it in named if hasattr(it, "cache_clear")]
        public = [it for name, it in named if not name.startswith("_")]
        # Such as `klotski.layouts`, which a notebook can change without rebinding it.
        self._tables = [(it, it.copy()) for it in public if type(it) in (dict, list)]

    def restore(self) -> None:
        builtins.__dict__.update(self._builtins)  # first, since the rest of this uses them
        for owner, names in self._names:
            _restore(owner, names)
        for table, content in self._tables:
            table.clear()
            (table.update if isinstance(table, dict) else table.extend)(content)
        for cache in self._caches:
            cache.cache_clear()


def _import_all(package: Any) -> None:
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        if found.name not in _NOT_FOR_JUDGES:
            module = import_module(found.name)
            if found.ispkg:
                _import_all(module)


def _restore(owner: Any, names: dict[str, Any]) -> None:
    for name, value in names.items():
        if vars(owner).get(name, ...) is not value:
            setattr(owner, name, value)
    # A new name stays, as an answer may use it, unless it hides a built-in or an inherited one.
    for name in vars(owner).keys() - names.keys():
        is_inherited = any(name in vars(base) for base in getattr(owner, "__mro__", ())[1:])
        if is_inherited or name in vars(builtins):
            delattr(owner, name)
