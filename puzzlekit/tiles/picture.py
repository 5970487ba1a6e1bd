"""Turn a picture, however it was saved, into a plain upright RGB image of a handy size."""

import contextlib
import io
import os
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from puzzlekit.draw.palette import WHITE
from puzzlekit.state import ParseError
from puzzlekit.tiles.landscape import landscape
from puzzlekit.web import MAX_BYTES, TOO_BIG, download, tidied
from puzzlekit.wording import shortened

MAX_PIXELS = 65_000_000  # a phone's "64 megapixels" are a little over 64
# These formats take about 16 bytes a pixel to decode, which is four times what the others do.
COSTLY_FORMATS, MAX_COSTLY_PIXELS = ("WEBP", "AVIF"), 25_000_000
LONGEST_SIDE = 1200  # twice the widest board, for sharp screens
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF", "AVIF", "BMP", "TIFF")
_TOO_MANY = f"The picture has more than the limit of {MAX_PIXELS // 10**6} megapixels."


def load_picture(source: Any = None) -> Image.Image:
    """A picture from a URL, a path, bytes, a Pillow image or an array. Left out, a landscape.

    It comes back as RGB, upright, and at most 1,200 pixels a side. Raises ParseError.
    """
    if source is None:
        return landscape().copy()
    if isinstance(source, Image.Image):
        image, ours = source, False
    elif isinstance(source, np.ndarray | list | tuple):
        image, ours = _from_array(source), True
    else:
        image, ours = _opened(_content(source)), True
    if image.width * image.height > MAX_PIXELS:
        raise ParseError(_TOO_MANY)
    if ours and image.format in COSTLY_FORMATS and image.width * image.height > MAX_COSTLY_PIXELS:
        raise ParseError(
            f"The limit for a {image.format} picture is {MAX_COSTLY_PIXELS // 10**6} megapixels. "
            "Make it smaller, or save it as a JPEG."
        )
    if not image.width * image.height:
        raise ParseError("The picture has no pixels.")
    try:
        if ours:
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))  # a JPEG can be read at a smaller size
        return _plain(image if ours else image.copy())
    except Exception as error:  # each decoder has its own kinds of error
        raise ParseError(f"The picture is damaged or cut short: {shortened(str(error))}") from None


def _content(source: Any) -> bytes:
    if isinstance(source, str) and re.match(r"(?i)[a-z]{2,}://|data:|www\.", tidied(source)):
        source = download(source)
    if isinstance(source, str | os.PathLike):
        source = _read_file(os.fspath(source))
    elif isinstance(source, io.RawIOBase | io.BufferedIOBase):
        source = source.read(MAX_BYTES + 1)
    if not isinstance(source, bytes | bytearray | memoryview):
        kind = type(source).__name__
        raise ParseError(f"Expected a URL, a path, a Pillow image or an array, not {kind}.")
    if len(source) > MAX_BYTES:
        raise ParseError(TOO_BIG)
    return bytes(source)


def _read_file(name: str) -> bytes:
    path = Path(os.path.expanduser(name if os.path.exists(name) else tidied(name)))
    if not os.path.isfile(path):
        raise ParseError(
            f"There is no file {shortened(name)!r}. The folder in use is {Path.cwd()}."
        )
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ParseError(f"{shortened(name)!r} cannot be read: {error.strerror}.") from None


def _opened(content: bytes) -> Image.Image:
    """Only the header is read here, so the size can be checked before any memory is spent."""
    if content[4:8] == b"ftyp" and content[8:11] in (b"hei", b"hev", b"mif", b"msf"):
        _allow_heic()
    Image.init()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # our limit is lower
            return Image.open(io.BytesIO(content), formats=[f for f in _FORMATS if f in Image.OPEN])
    except Image.DecompressionBombError:
        raise ParseError(_TOO_MANY) from None
    except Exception:
        start = content[:2000].lower()
        if re.search(rb"<(!doctype html|html|head|body)", start):
            raise ParseError(
                "That is a web page, not a picture. "
                'Right-click the picture on the page and choose "Copy image address".'
            ) from None
        what = "an SVG drawing" if b"<svg" in start else "not a picture, or it is damaged"
        raise ParseError(f"That is {what}. Expected JPEG, PNG, WebP, GIF or HEIC.") from None


def _allow_heic() -> None:
    try:
        import pillow_heif
    except ImportError:
        raise ParseError(
            "That is a HEIC photo. Save it as a JPEG, or install the package pillow-heif in the "
            'way that you installed the course: it is the "heic" extra.'
        ) from None
    pillow_heif.register_heif_opener()


def _from_array(source: Any) -> Image.Image:
    expected = "Expected an array of numbers: rows by columns, with 1, 3 or 4 values for a pixel."
    try:
        array = np.asarray(source)
    except ValueError:
        raise ParseError(f"The rows of the picture differ in length. {expected}") from None
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[:, :, 0]
    shaped = array.ndim == 2 or array.ndim == 3 and array.shape[2] in (2, 3, 4)
    if not shaped or not array.size or array.dtype.kind not in "buif":
        raise ParseError(f"The picture is {array.dtype} of shape {array.shape}. {expected}")
    if array.shape[0] * array.shape[1] > MAX_PIXELS:
        raise ParseError(_TOO_MANY)
    return Image.fromarray(_eight_bit(array))


def _eight_bit(array: np.ndarray) -> np.ndarray:
    """White is 1, 255 or 65,535: the first of these that the values stay within."""
    if array.dtype == np.uint8:
        return array
    low, high = array.min(), array.max()
    if not -0.01 <= low <= high <= 65535:
        raise ParseError(f"Expected pixels from 0 to 1, 255 or 65535, not from {low} to {high}.")
    white = 65535 if high > 255.5 or array.dtype.str[1:] == "u2" else 255 if high > 1.01 else 1
    levels = np.empty(array.shape, np.uint8)
    for row, values in enumerate(array):  # by rows, as a copy in floats could be a gigabyte
        levels[row] = (values * (255 / white) + 0.5).clip(0, 255)
    return levels


def _plain(image: Image.Image) -> Image.Image:
    image.load()
    if image.mode[0] in "IF":  # Pillow would turn everything above 255 white
        info, image = image.info, Image.fromarray(_eight_bit(np.asarray(image)))
        image.info = {key: value for key, value in info.items() if key == "exif"}
    profile, clear = image.info.get("icc_profile"), image.has_transparency_data
    if clear and image.mode != "RGBA" or image.mode not in ("RGB", "RGBA", "CMYK", "L"):
        image = image.convert("RGBA" if clear else "RGB")
    if (factor := max(image.size) // (2 * LONGEST_SIDE)) > 1:
        image = image.reduce(factor)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    with contextlib.suppress(Exception):  # a photo with damaged EXIF data is still used
        image = ImageOps.exif_transpose(image)
    plain = Image.new("RGB", image.size, WHITE)
    plain.paste(_in_screen_colours(image, profile), mask=image.getchannel("A") if clear else None)
    return plain


def _in_screen_colours(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Phones and printers say in a profile what their numbers mean. Without it, colours are off."""
    if profile:
        with contextlib.suppress(Exception):  # profiles are often wrong or damaged
            from PIL import ImageCms

            screen = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, io.BytesIO(profile), screen, outputMode="RGB")  # type: ignore
    return image.convert("RGB")
