"""Play many seeded games, here or on a pool of workers, and collect a row for each."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, as_completed
from typing import Any

from tqdm import tqdm

from puzzlekit.wording import brief, shell

Row = dict[str, Any]
PlayOne = Callable[[Any], Mapping[str, Any]]


def experiment(
    play_one: PlayOne,
    seeds: Iterable[Any],
    *,
    executor: Executor | None = None,
    label: str | None = "Playing",
) -> list[Row]:
    """Call `play_one(seed)`, which returns a dict, for each seed. Returns the rows in that order.

    Each row gains its "seed". `executor` is any `concurrent.futures` executor or a Dask client,
    and is left open. `label` names the progress bar; None hides it.
    """
    if not callable(play_one):
        raise TypeError("experiment needs the function itself: pass play_one, not play_one(...).")
    if isinstance(seeds, str) or not isinstance(seeds, Iterable):
        raise TypeError(f"seeds must be a list or a range, such as range(100), not {seeds!r}.")
    seeds = list(seeds)
    with progress_bar(label, len(seeds), unit="game") as bar:
        if executor is not None:
            return _on_workers(play_one, seeds, executor, bar.update)
        rows = []
        for seed in seeds:
            rows.append(_row(play_one, seed))
            bar.update()
        return rows


def progress_bar(label: str | None, total: int, **options: Any) -> "tqdm[Any]":
    """A tqdm bar that goes when its work is done. With no label, it is hidden."""
    if label and hasattr(shell(), "kernel"):
        options |= {"file": _NotebookLine(), "ncols": 90, "ascii": False}
    return tqdm(total=total, desc=label, leave=False, disable=not label, **options)


class _NotebookLine:
    """A line of output that is written over. tqdm's own widget would be saved with the notebook,
    and show as an error when that is opened again.
    """

    def __init__(self) -> None:
        from IPython.display import display  # here, so that a script never pays for it

        self._handle = display({"text/plain": ""}, raw=True, display_id=True)

    def write(self, text: str) -> None:
        if text.strip("\r"):  # tqdm ends by writing spaces over the bar
            self._handle.update({"text/plain": text.strip()}, raw=True)

    def flush(self) -> None:
        pass


def _on_workers(
    play_one: PlayOne, seeds: list[Any], executor: Any, count_one: Callable[[], object]
) -> list[Row]:
    if hasattr(executor, "get_executor"):  # a Dask client, whose own futures are of another kind
        executor = executor.get_executor(pure=False)
    if isinstance(executor, type) or not hasattr(executor, "submit"):
        raise TypeError(f"executor must be like ProcessPoolExecutor(), not {executor!r}.")
    futures = []
    try:
        for seed in seeds:
            futures.append(executor.submit(_row, play_one, seed))
        for future in as_completed(futures):
            future.result()  # so that an error shows at once
            count_one()
        return [future.result() for future in futures]
    finally:  # after an error or an interrupt, the workers must not play on for hours
        for future in futures:
            future.cancel()


def _row(play_one: PlayOne, seed: Any) -> Row:
    try:
        row = play_one(seed)
    except Exception as error:
        error.add_note(f"This happened in the game with seed {seed!r}.")
        raise
    if not isinstance(row, Mapping):
        raise TypeError(
            f'Each game must return a dict, such as {{"steps": 12}}, '
            f"but seed {seed!r} gave {brief(row)}."
        )
    return {"seed": seed, **row}
