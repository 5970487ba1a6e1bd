"""Keep pattern tables on disk: built once, checked on loading, and shared between kernels."""

import contextlib
import hashlib
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from puzzlekit import storage
from puzzlekit.limits import Budget

VERSION = 1  # of the file's format, and of the groups and indexes that give it meaning
Build = Callable[[], Iterator[float]]  # fills the tables, yielding the share that is done


def load_or_build(name: str, tables: memoryview, build: Build, budget: Budget, bar: bool) -> None:
    """Fill `tables` from their file, or else build them and write it for next time."""
    path = storage.cache_folder() / f"{name}.v{VERSION}.bin"
    with _only_builder(path, budget):
        if not _load(path, tables):
            _show_progress(build(), budget, bar)
            with contextlib.suppress(OSError):  # a read-only home: nothing is remembered
                storage.replace(path, _header(path, tables) + tables)
    budget.stage = ""


@contextlib.contextmanager
def _only_builder(path: Path, budget: Budget) -> Iterator[None]:
    """Wait while another kernel builds the same tables. The lock ends with its process."""
    lock = FileLock(path.with_suffix(".lock"))
    while not lock.is_locked:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0.1)
        except Timeout:
            budget.stage = "waiting for another kernel to build the pattern tables"
            budget.spend(0)
        except (OSError, NotImplementedError):  # no lock to be had: at worst both kernels build
            break
    try:
        yield
    finally:
        lock.release()


def _header(path: Path, tables: memoryview) -> bytes:
    return f"puzzlekit {path.name} sha256 {hashlib.sha256(tables).hexdigest()}\n".encode()


def _load(path: Path, tables: memoryview) -> bool:
    try:
        stored = storage.read_cached(path, len(tables) + 200)
    except OSError:
        return False
    header, content = stored[: -len(tables)], memoryview(stored)[-len(tables) :]
    if len(content) == len(tables) and header == _header(path, content):
        tables[:] = content
        return True
    kept = ""
    with contextlib.suppress(OSError):
        kept = f" It has been set aside as {storage.set_aside(path).name}."
    warnings.warn(f"{path} is damaged, so the pattern tables are built again.{kept}", stacklevel=1)
    return False


def _show_progress(shares: Iterator[float], budget: Budget, bar: bool) -> None:
    from puzzlekit.experiments import progress_bar  # here, as it is slow to import

    label, layout = "Building pattern tables, once only", "{l_bar}{bar}| {elapsed}"
    with progress_bar(label if bar else None, 100, bar_format=layout) as meter:
        for share in shares:
            meter.update(int(100 * share) - meter.n)
            blocks = "█" * round(10 * share)
            budget.stage = f"building pattern tables, once only {blocks:░<10} {share:.0%}"
            budget.spend(0)
