"""Read notebooks, and start kernels for them."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbformat import NotebookNode

from puzzlekit.wording import shortened

MAX_NOTEBOOK_MB = 100


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_NOTEBOOK_MB * 1e6:
        raise ValueError(f"{path.name} is larger than {MAX_NOTEBOOK_MB} MB.")
    return path.read_bytes()


def read_notebook(path: Path) -> NotebookNode:
    content = read_bytes(path)
    try:
        book = nbformat.convert(nbformat.reader.reads(content), 4)
        if not all(isinstance(cell.source + cell.cell_type, str) for cell in book.cells):
            raise TypeError("a cell holds no text")
    except Exception as error:  # nbformat has no one error for a damaged file
        reason = shortened(str(error), 100)
        raise ValueError(f"{path.name} cannot be read as a notebook ({reason}).") from None
    return book


@contextmanager
def new_kernel(folder: Path, env: dict[str, str], **options: Any) -> Iterator[KernelManager]:
    """A kernel of this very Python, whichever one a notebook names, at work in `folder`."""
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
    manager.start_kernel(
        cwd=str(folder),
        env=env,
        extra_arguments=["--HistoryManager.enabled=False"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        yield manager
    finally:
        manager.shutdown_kernel(now=True)


def call(function: str, *arguments: Any) -> str:
    """Code that calls "module:function" in a kernel, whatever names the notebook has taken."""
    return f"__import__('pkgutil').resolve_name({function!r})(*{arguments!r})"
