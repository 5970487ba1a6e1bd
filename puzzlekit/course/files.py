"""Where the lessons are, and how the Python files beside them are loaded."""

import sys
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

_HERE = Path(__file__).resolve().parent
# A wheel carries the notebooks inside the package. In a clone they stand beside it.
NOTEBOOKS = (
    _HERE / "notebooks" if (_HERE / "notebooks").is_dir() else _HERE.parents[1] / "notebooks"
)
EXERCISES = NOTEBOOKS / "exercises"
_PACKAGES = "_exercises_"  # each folder of files is imported as a package whose name begins so


def import_file(path: Path) -> ModuleType:
    """Import a Python file by its path, once. It may import its neighbours: `from . import x`."""
    folder = str(path.resolve().parent)
    package = f"{_PACKAGES}{sha256(folder.encode()).hexdigest()[:8]}"
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [folder]
    name = f"{package}.{path.stem.replace('.', '_')}"
    if name not in sys.modules:
        loader = SourceFileLoader(name, str(path.resolve()))
        spec = spec_from_loader(name, loader)
        assert spec
        sys.modules[name] = module_from_spec(spec)
        try:
            loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]  # so that the file is read again once it is mended
            raise
    return sys.modules[name]


def forget_files() -> None:
    for name in [name for name in sys.modules if name.startswith(_PACKAGES)]:
        del sys.modules[name]
