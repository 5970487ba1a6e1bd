"""Stop code that spends nearly all its time inside a library, and then use that library again.

A script, because a lock that was left held would hang the process: the main thread could not
take it.
"""

import faulthandler
import importlib
import io
import logging
import sys
import threading

from matplotlib.figure import Figure
from tqdm import tqdm

from puzzlekit.limits import Budget, Cause, supervise

log = logging.Logger("learner")
log.addHandler(logging.StreamHandler(sys.stderr))


def progress_bar():
    for _ in tqdm(range(50), mininterval=0):
        pass


def log_a_line():
    log.warning("a line")


def print_a_line():
    print("a line", flush=True)


def import_a_module():
    sys.modules.pop("fractions", None)
    assert importlib.import_module("fractions").Fraction(1, 2) * 2 == 1


def draw_a_figure():
    figure = Figure(figsize=(1, 1))
    figure.text(0, 0, "$x^2$")
    figure.savefig(io.BytesIO())


def for_ever(use, threads):
    threads.append(threading.current_thread())
    while True:
        use()


stops = 0
for use in (progress_bar, log_a_line, print_a_line, import_a_module, draw_a_figure):
    for _ in range(40):
        faulthandler.dump_traceback_later(100, exit=True)
        threads = []
        outcome = supervise(lambda: for_ever(use, threads), Budget(0.01, printed=200))  # noqa: B023
        threads[0].join()
        use()
        stops += outcome.cause is Cause.TIME
print(f"\n{stops} stops")
