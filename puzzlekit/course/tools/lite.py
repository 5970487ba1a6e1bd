"""Build the course as a JupyterLite site: static files, in which Python runs in the browser."""

import gzip
import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import nbformat
from jupyter_core.paths import jupyter_path

from puzzlekit import storage, tiles
from puzzlekit.course.tools import handouts, runtime
from puzzlekit.course.tools.copying import lessons
from puzzlekit.course.tools.exporting import notebooks_in
from puzzlekit.course.tools.kernels import read_notebook
from puzzlekit.wording import counted

LISTING = "puzzlekit-lite.json"  # the files of a site, by which an earlier one is known
_EXTENSIONS = [
    "@jupyterlite/pyodide-kernel-extension",
    "@jupyter-widgets/jupyterlab-manager",
    "ipycanvas",
    "anywidget",
]


def lite(folder: Path, sources: Sequence[Path], pyodide: str | None, wheels: Path | None) -> None:
    if not find_spec("jupyterlite_pyodide_kernel"):
        raise ValueError('This needs the extra "lite". In a clone: pip install ".[lite]"')
    earlier = _earlier_site(folder)
    with TemporaryDirectory() as scratch:
        work, site = Path(scratch, "work"), Path(scratch, "site")
        first = _put_contents(work / "files", sources or lessons())
        packages = runtime.put_runtime(work / "static" / "pyodide", pyodide, wheels)
        _put_tables(work / "static" / "pyodide")
        _build(work, site, packages)
        _open_on(site / "index.html", first)
        count = _replace(folder, site, earlier)
    print(f"Wrote {counted(count, 'file')} to {folder.absolute()}. To try the site, run:")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')


def _earlier_site(folder: Path) -> set[str]:
    if (folder / LISTING).exists():
        return {LISTING, *json.loads((folder / LISTING).read_bytes())}
    if folder.exists() and any(folder.glob("[!.]*")):
        raise ValueError(f"{folder} holds files, and is no earlier site. Name a new folder.")
    return set()


def _put_contents(files: Path, sources: Sequence[Path]) -> str:
    """Returns the name of the first notebook. Of a folder, only the notebooks are published."""
    files.mkdir(parents=True)
    names = []
    for path in notebooks_in(sources):
        if (files / path.name).exists():
            raise ValueError(f"Two files are called {path.name}. Rename one.")
        if path.suffix == ".ipynb":
            nbformat.write(_for_students(path), files / path.name)
            names.append(path.name)
        else:
            shutil.copyfile(path, files / path.name)
    if not names:
        raise ValueError("--from names no notebook.")
    return names[0]


def _for_students(path: Path) -> nbformat.NotebookNode:
    book = read_notebook(path)
    if cleared := handouts.remove_solutions(book):
        print(f"Left out of {path.name}: solutions or tests in {counted(len(cleared), 'cell')}.")
    handouts.remove_otters_markers(book)
    book.metadata.pop("widgets", None)
    for cell in book.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return book


def _put_tables(folder: Path) -> None:
    """The 15-puzzle's pattern tables would take half a minute to build in each kernel."""
    tiles.pattern_sum(tiles.solved(4, 4))
    for path in storage.cache_folder().glob("patterns-4x4-0.*.bin"):
        # Not named .gz, which some hosts unpack on the way and others do not.
        (folder / f"{path.name}.gzipped").write_bytes(gzip.compress(path.read_bytes(), 6))


def _build(work: Path, site: Path, packages: list[str]) -> None:
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": packages}}
    page = {
        "appName": "puzzlekit",
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
    }
    build = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,  # or every extension that the teacher has would be published
        "federated_extensions": [_extension(name) for name in _EXTENSIONS],
    }
    (work / "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": page}))
    (work / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
    command = [sys.executable, "-m", "jupyterlite_core", "build", f"--output-dir={site}"]
    done = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ValueError(f"JupyterLite could not build the site:\n{done.stderr[-2000:]}")


def _extension(name: str) -> str:
    for folder in jupyter_path("labextensions", name):
        if Path(folder).exists():
            return folder
    raise ValueError(f"JupyterLab's extension {name} is missing. Install the course again.")


def _open_on(index: Path, notebook: str) -> None:
    script = f'<script>location.replace("lab/index.html?path={quote(notebook)}")</script>'
    index.write_bytes(index.read_bytes().replace(b"<head>", b"<head>" + script.encode(), 1))


def _replace(folder: Path, site: Path, earlier: set[str]) -> int:
    """Whatever else is in the folder, such as a host's CNAME file, stays."""
    files = {p.relative_to(site).as_posix(): p for p in site.rglob("*") if p.is_file()}
    for name in files.keys() - earlier:
        if (folder / name).exists():
            raise ValueError(f"{folder / name} is not from an earlier site. Move it away.")
    contents = {folder / LISTING: json.dumps(sorted(files), indent=0).encode()}
    storage.replace_all(contents | {folder / name: p.read_bytes() for name, p in files.items()})
    for path in [p for p in folder.rglob("*") if p.is_file()]:
        if path.relative_to(folder).as_posix() in earlier - {LISTING, *files}:
            path.unlink()
    return len(files)
