"""The fonts of still pictures, which are also the measure of how wide a text is."""

from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

if TYPE_CHECKING:  # Pillow is loaded with the first font, so that importing a game stays quick
    from PIL.ImageFont import FreeTypeFont

_EAST_ASIAN_FONTS = (  # on Linux, Windows and macOS
    *("NotoSansCJK-Regular.ttc", "NotoSansCJKjp-Regular.otf", "NotoSansJP-Regular.ttf"),
    *("ipaexg.ttf", "ipag.ttf", "DroidSansFallbackFull.ttf"),
    *("YuGothM.ttc", "meiryo.ttc", "msgothic.ttc", "msyh.ttc"),
    *("Hiragino Sans GB.ttc", "Arial Unicode.ttf"),
)
_MEASURED_AT = 100  # a large size, so that rounding to whole pixels does not matter


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False, mono: bool = False) -> float:
    """In pixels. DejaVu is a wide font, so what fits in a still picture fits in a browser too."""
    narrow = "".join(letter for letter in text if not _is_square(letter))
    width = _dejavu(_MEASURED_AT, bold, mono).getlength(narrow) / _MEASURED_AT
    return size * (width + len(text) - len(narrow))


def font_for(text: str, size: int, bold: bool, mono: bool) -> "FreeTypeFont":
    """DejaVu has no Chinese, Japanese or Korean, so for those the system's font is used."""
    return (any(map(_is_square, text)) and east_asian_font(size)) or _dejavu(size, bold, mono)


def _is_square(letter: str) -> bool:
    """Chinese, Japanese and Korean letters are as wide as they are high, in any font."""
    return east_asian_width(letter) in "WF"


@lru_cache(maxsize=32)
def east_asian_font(size: int) -> "FreeTypeFont | None":
    from PIL import ImageFont

    for name in _EAST_ASIAN_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)  # Pillow looks in the system's font folders
    return None


@lru_cache(maxsize=128)
def _dejavu(size: int, bold: bool, mono: bool) -> "FreeTypeFont":
    """DejaVu comes with matplotlib on every system. Finding it does not import matplotlib."""
    from PIL import ImageFont

    package = find_spec("matplotlib")
    assert package is not None and package.origin is not None
    name = f"DejaVuSans{'Mono' if mono else ''}{'-Bold' if bold else ''}.ttf"
    return ImageFont.truetype(Path(package.origin).parent / "mpl-data/fonts/ttf" / name, size)
