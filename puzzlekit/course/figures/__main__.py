"""Compute the shipped figures again: all of them, or those named."""

import argparse
import json
from importlib import import_module
from pkgutil import iter_modules

from puzzlekit import storage
from puzzlekit.course import figures


def main() -> None:
    makers = {}
    for module in iter_modules(figures.__path__):
        if module.name != "__main__":
            makers.update(import_module(f"{figures.__name__}.{module.name}").FIGURES)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(makers)}")
    names = parser.parse_args().names or list(makers)
    if unknown := set(names) - set(makers):
        parser.error(f"no figure is called {', '.join(sorted(unknown))}")
    for name in names:
        print(f"Computing {name}")
        content = json.dumps({"version": figures.VERSION, "data": makers[name]()})
        storage.replace(figures.DATA / f"{name}.json", f"{content}\n".encode())


if __name__ == "__main__":
    main()
