"""Write a scene as a picture, or some scenes as a GIF. The file that is named is replaced."""

import io
import os
from collections.abc import Iterable
from numbers import Real
from pathlib import Path
from typing import Any

from puzzlekit.draw.shapes import Scene
from puzzlekit.draw.still import Shot, gif, picture

FileName = str | os.PathLike[str]
PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".pdf": "PDF"}


def save_picture(scene: Scene, path: FileName, scale: float = 2) -> Path:
    path = _checked(path, list(PICTURE_FORMATS))
    require_between("scale", scale, 0.1, 4)
    file = io.BytesIO()  # so that a failure leaves an older file as it was
    picture(scene, scale).convert("RGB").save(
        file, PICTURE_FORMATS[path.suffix.lower()], quality=92
    )
    path.write_bytes(file.getvalue())
    return path


def save_gif(
    shots: Iterable[Shot], size: tuple[float, float], path: FileName, scale: float
) -> Path:
    path = _checked(path, [".gif"])
    require_between("scale", scale, 0.1, 4)
    path.write_bytes(gif(shots, *size, scale))
    return path


def _checked(name: FileName, endings: list[str]) -> Path:
    path = Path(name).expanduser()
    if path.suffix.lower() not in endings:
        wanted = " or ".join(endings)
        raise ValueError(f"The file's name must end in {wanted}, and {path.name!r} does not.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to save it in.")
    return path


def require_between(name: str, value: Any, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}.")
