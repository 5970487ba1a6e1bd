"""The Python of a JupyterLite site: Pyodide, just the packages that the course needs, and a lock
file that lists them, so that the site fetches nothing from elsewhere.
"""

import hashlib
import json
import shutil
import urllib.request
import zipfile
from importlib import metadata
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import puzzlekit
from puzzlekit.course.files import EXERCISES

_CORE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
_LOCK = "pyodide-lock.json"
_NEEDED = ["micropip", "ipython", "jedi", "comm"]  # by the kernel
_NEEDED += ["anywidget", "ipycanvas", "matplotlib", "filelock", "platformdirs", "tqdm"]
_ONLY_JAVASCRIPT = {"widgetsnbextension", "jupyterlab-widgets"}  # for a server to hand out
_BROWSER = {"sys_platform": "emscripten", "platform_system": "Emscripten", "extra": ""}

Entry = dict[str, Any]  # a package in the lock file


def put_runtime(folder: Path, pyodide: str | None, wheels: Path | None) -> list[str]:
    """Returns the packages' names. Each is taken from the first place that has it: `wheels`,
    Pyodide's own distribution, or this environment, whose widgets match the site's JavaScript.
    """
    from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

    source = pyodide or PYODIDE_CDN_URL
    source = source.rstrip("/") if "://" in source else Path(source).expanduser().resolve().as_uri()
    folder.mkdir(parents=True)
    for name in [*_CORE, _LOCK]:
        _fetch(source, name, folder)
    lock = json.loads((folder / _LOCK).read_bytes())
    offered = {canonicalize_name(name): entry for name, entry in lock["packages"].items()}
    given = (
        {canonicalize_name(p.name.split("-")[0]): p for p in wheels.glob("*.whl")} if wheels else {}
    )
    if wheels and not given:
        raise ValueError(f"There are no wheels in {wheels}.")
    entries: dict[str, Entry] = {}
    wanted = [*_NEEDED, *given]
    for name in map(canonicalize_name, wanted):  # the list grows as we go
        if name in entries:
            continue
        if name in given:
            entries[name] = _entry(Path(shutil.copyfile(given[name], folder / given[name].name)))
        elif name in offered:
            entries[name] = offered[name]
            _fetch(source, offered[name]["file_name"], folder)
        else:
            entries[name] = _entry(_packed(metadata.distribution(name), folder))
        wanted += entries[name]["depends"]
    entries["puzzlekit-course"] = _entry(_packed_course(folder)) | {"depends": []}
    (folder / _LOCK).write_text(json.dumps(lock | {"packages": entries}))
    return list(entries)


def _fetch(source: str, name: str, folder: Path) -> None:
    try:
        with urllib.request.urlopen(f"{source}/{name}", timeout=60) as reply:
            (folder / name).write_bytes(reply.read())
    except OSError as error:
        raise ValueError(
            f"{name} could not be had from {source} ({error}). --pyodide names a copy of Pyodide, "
            "and --wheels a folder of the packages that it lacks."
        ) from None


def _entry(wheel: Path) -> Entry:
    [package] = metadata.distributions(path=[str(wheel)])
    needs = map(Requirement, package.requires or [])
    needs_here = (need for need in needs if not need.marker or need.marker.evaluate(_BROWSER))
    return {
        "name": canonicalize_name(package.name),
        "version": package.version,
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "depends": sorted({canonicalize_name(need.name) for need in needs_here} - _ONLY_JAVASCRIPT),
        "imports": [],
        "install_dir": "site",
        "package_type": "package",
    }


def _packed(package: metadata.Distribution, folder: Path) -> Path:
    """An installed package as a wheel again, without what was compiled for this machine."""
    names = [name for name in package.files or [] if name.parts[0] != ".."]
    return _wheel(package, folder, {name.as_posix(): Path(name.locate()) for name in names})


def _packed_course(folder: Path) -> Path:
    """From its folders, because an install for editing lists none of its files."""
    homes = {"puzzlekit": Path(puzzlekit.__file__).parent}
    homes["puzzlekit/course/notebooks/exercises"] = EXERCISES
    files = {
        f"{place}/{path.relative_to(home).as_posix()}": path
        for place, home in homes.items()
        for path in home.rglob("*.*")
    }
    return _wheel(metadata.distribution("puzzlekit-course"), folder, files)


def _wheel(package: metadata.Distribution, folder: Path, files: dict[str, Path]) -> Path:
    stem = f"{canonicalize_name(package.name).replace('-', '_')}-{package.version}"
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.writestr(f"{stem}.dist-info/METADATA", package.read_text("METADATA") or "")
        for name, path in files.items():
            is_licence = "licen" in name.lower()
            is_record = ".dist-info/" in name and not is_licence  # it may name this machine's paths
            if not is_record and path.suffix not in (".pyc", ".so", ".pyd", ".ipynb"):
                wheel.writestr(name, path.read_bytes())
    return folder / f"{stem}-py3-none-any.whl"
