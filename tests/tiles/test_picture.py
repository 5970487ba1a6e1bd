import io
import random
import sys
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageCms

from puzzlekit import ParseError, tiles
from puzzlekit.tiles.scene import Layout
from tests.tiles.photos import CORNERS, STORED, assert_corners, from_a_phone, quarters, saved

GREYS = [(level,) * 3 for level in (0, 64, 128, 255)]
WHITE = (255, 255, 255)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *(("JPEG", mode) for mode in ("RGB", "CMYK")),
        *(("PNG", mode) for mode in ("RGB", "RGBA", "P")),
        *(("TIFF", mode) for mode in ("RGB", "CMYK")),
        *((kind, "RGB") for kind in ("WEBP", "GIF", "BMP")),
    ],
)
def test_each_format_keeps_its_colours(kind, mode):
    assert_corners(tiles.load_picture(saved(quarters().convert(mode), kind)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", STORED)
def test_a_photo_stands_upright(orientation, kind):
    content = from_a_phone(quarters(), orientation, kind)
    for source in (content, Image.open(io.BytesIO(content))):
        picture = tiles.load_picture(source)
        assert picture.size == (120, 80)
        assert_corners(picture)
        assert_corners(tiles.load_picture(picture))  # and it is not turned a second time


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_a_large_photo_is_shrunk_in_proportion_and_still_upright(kind):
    picture = tiles.load_picture(from_a_phone(quarters(2500, 5000), 6, kind))
    assert picture.size == (600, 1200)
    assert_corners(picture)


def test_heic_is_read_upright_or_else_the_extra_is_named(monkeypatch):
    pytest.importorskip("pillow_heif").register_heif_opener()
    content = from_a_phone(quarters(), 6, "HEIF")
    assert_corners(tiles.load_picture(content))
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(ParseError, match='pillow-heif.*"heic" extra'):
        tiles.load_picture(content)


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG", "MPO"])
def test_of_several_frames_the_first_is_used(kind):
    content = saved(quarters(), kind, save_all=True, append_images=[quarters().rotate(180)])
    assert_corners(tiles.load_picture(content))


def test_what_is_transparent_turns_white():
    clear = quarters().convert("RGBA")
    clear.paste((0, 0, 0, 0), (0, 0, 60, 40))
    indexed = quarters().convert("P")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for source in (
        saved(clear),
        saved(clear, icc_profile=profile),
        saved(clear, "WEBP"),
        saved(quarters(), transparency=CORNERS[0]),
        *(saved(indexed, kind, transparency=indexed.getpixel((0, 0))) for kind in ("PNG", "GIF")),
        np.array(clear),
    ):
        assert_corners(tiles.load_picture(source), [WHITE, *CORNERS[1:]])
    half = tiles.load_picture(saved(Image.new("LA", (8, 8), (0, 128))))
    assert_corners(half, [(127, 127, 127)] * 4, within=1)


def test_greys_of_any_depth_keep_their_shades():
    greys = np.kron([[0, 64], [128, 255]], np.ones((8, 8), int))
    deep = Image.fromarray((greys * 257).astype(np.uint16))
    for source in (saved(deep), saved(deep, "TIFF"), deep, greys, greys / 255, greys.tolist()):
        assert_corners(tiles.load_picture(source), GREYS, within=1)


def test_a_damaged_colour_profile_does_not_lose_the_photo():
    assert_corners(tiles.load_picture(saved(quarters(), "JPEG", icc_profile=b"nonsense")))


def test_every_kind_of_source(tmp_path, monkeypatch):
    path, pixels = tmp_path / "私の 写真（１）.jpg", np.array(quarters())
    path.write_bytes(saved(quarters()))  # the name says JPEG, and is wrong
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    names = [path, str(path), f'"{path}"', f" {path}\n", f"~/{path.name}"]
    for source in (*names, io.BytesIO(path.read_bytes()), quarters(), pixels, pixels / 255):
        assert_corners(tiles.load_picture(source), within=0)


def test_the_callers_image_is_left_alone():
    image = quarters(3000, 100)
    assert tiles.load_picture(image).size == (1200, 40) and image.size == (3000, 100)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("no such photo.jpg", "There is no file"),
        ("", "There is no file"),
        (b"", "not a picture"),
        (b"%PDF-1.7", "Expected JPEG, PNG"),
        (b"<?xml version='1.0'?><svg/>", "SVG"),
        (saved(quarters(), "JPEG")[:-200], "damaged or cut short"),
        (saved(Image.new("1", (8200, 8000))), "65 megapixels"),
        (Image.new("RGB", (0, 5)), "no pixels"),
        (np.zeros((3, 20, 20)), r"shape \(3, 20, 20\)"),
        (np.full((4, 4), -5), "from -5"),
        (np.full((4, 4), np.nan), "from nan"),
        ([[1, 2], [3]], "differ in length"),
        (7, "not int"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(source, words):
    with pytest.raises(ParseError, match=words):
        tiles.load_picture(source)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.png").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(ParseError, match="50 MB"):
        tiles.load_picture(tmp_path / "huge.png")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF"])
def test_any_damage_gives_a_picture_or_an_error(kind):
    chance, good = random.Random(0), saved(quarters(24, 16), kind)
    for _ in range(60):
        content = bytearray(good)
        content[chance.randrange(len(good))] = chance.randrange(256)
        try:
            assert tiles.load_picture(content).mode == "RGB"
        except ParseError as error:
            assert "picture" in str(error)


@pytest.mark.parametrize("size", [(3, 3), (4, 4), (5, 5)])
def test_no_two_tiles_of_the_default_picture_are_alike(size):
    pieces = [np.array(piece, int) for piece in Layout(*size, tiles.load_picture()).pieces]
    for one, other in combinations(pieces, 2):
        assert (abs(one - other).max(axis=2) > 40).mean() > 0.02


def test_a_phones_64_megapixels_are_within_the_limit():
    assert max(tiles.load_picture(saved(Image.new("L", (9248, 6944)), "JPEG")).size) == 1200


def test_webp_has_a_lower_limit(monkeypatch):
    monkeypatch.setattr("puzzlekit.tiles.picture.MAX_COSTLY_PIXELS", 100)
    with pytest.raises(ParseError, match="save it as a JPEG"):
        tiles.load_picture(saved(quarters(), "WEBP"))
