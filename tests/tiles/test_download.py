"""Every address here leads to the test's own server, socket or file."""

import base64
import socket

import pytest

from puzzlekit import ParseError, tiles
from tests.tiles.photos import assert_corners, quarters, saved


def full_width(text):
    return "".join(chr(ord(letter) + 0xFEE0) for letter in text)


@pytest.mark.parametrize(
    "path",
    [
        "photo.png",
        "zipped",
        "photo.png?size=2#top",
        "私の 写真.png",
        "redirect?/redirect?/photo.png",
    ],
)
def test_a_picture_arrives(web, path):
    assert_corners(tiles.load_picture(f"{web.base}/{path}"))


@pytest.mark.parametrize(
    "typed",
    [" {}\n".format, '"{}"'.format, "<{}>".format, full_width, lambda url: "HTTP" + url[4:]],
)
def test_an_address_as_people_paste_it(web, typed):
    assert_corners(tiles.load_picture(typed(f"{web.base}/photo.png")))


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("missing", r"404.*Not Found"),
        ("page", "web page, not a picture"),
        ("circle", "30 redirects"),
        ("short", "Connection broken"),
        ("huge", "limit of 50 MB"),
        ("endless", "limit of 50 MB"),
        ("babble", "could not be fetched"),
    ],
)
def test_a_failure_is_put_in_plain_words(web, path, words):
    with pytest.raises(ParseError, match=words):
        tiles.load_picture(f"{web.base}/{path}")


@pytest.mark.parametrize("path", ["stalled", "dripping"])
def test_a_slow_reply_is_given_up(web, path, monkeypatch):
    monkeypatch.setattr("puzzlekit.web.MAX_SECONDS", 0.4)
    with pytest.raises(ParseError, match="within 0.4 seconds"):
        tiles.load_picture(f"{web.base}/{path}")


def test_a_server_that_is_down_is_named(web):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ParseError, match="could not be fetched.*127.0.0.1"):
            tiles.load_picture(f"http://127.0.0.1:{deaf.getsockname()[1]}/photo.png")


def test_only_http_is_followed_even_by_a_redirect(web, tmp_path):
    quarters().save(tmp_path / "photo.png")
    for address in ((tmp_path / "photo.png").as_uri(), web.base.replace("http", "ftp") + "/a.png"):
        for source in (address, f"{web.base}/redirect?{address}"):
            with pytest.raises(ParseError, match="http:// or https://"):
                tiles.load_picture(source)
    assert len(web.asked) == 2


def test_a_data_address_is_the_picture_itself():
    address = "data:image/png;base64," + base64.b64encode(saved(quarters())).decode()
    assert_corners(tiles.load_picture(address))
    with pytest.raises(ParseError, match="damaged"):
        tiles.load_picture(address[:53])
