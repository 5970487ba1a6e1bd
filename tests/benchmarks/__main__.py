"""Run the benchmarks: python -m tests.benchmarks [--quick] [NAME ...]"""

import argparse
import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

import pytest

from tests.benchmarks.harness import Report


def main():
    known = sorted(
        path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
    )
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}")
    parser.add_argument("--quick", action="store_true", help="fewer games; proves no target")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")
    print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores")
    report = Report(arguments.quick)
    with tempfile.TemporaryDirectory() as os.environ["PUZZLEKIT_HOME"]:
        for name in arguments.names or known:
            print(name, flush=True)
            try:
                importlib.import_module(f"tests.benchmarks.bench_{name}").run(report)
            except pytest.skip.Exception as reason:
                report.skip(f"the rest of {name}", reason)
    print(f"Missed: {', '.join(report.missed) or 'none'}.")
    print(f"Skipped: {', '.join(report.skipped) or 'none'}.")
    return bool(report.missed)


if __name__ == "__main__":
    sys.exit(main())
