"""Fetch a picture from the web: http and https only, within a time and a size."""

import http.client
import re
import ssl
import time
import unicodedata
import urllib.error
import urllib.request
import zlib
from typing import Any
from urllib.parse import quote, urlsplit

import truststore

from puzzlekit import __version__
from puzzlekit.limits import Budget, OutOfBudget, supervise
from puzzlekit.state import ParseError
from puzzlekit.wording import shortened

MAX_BYTES = 50_000_000
MAX_SECONDS = 20.0
TOO_BIG = f"The picture is larger than the limit of {MAX_BYTES // 10**6} MB."


def download(address: str) -> bytes:
    """Raises ParseError, in words meant for whoever typed the address."""
    if tidied(address).lower().startswith("data:"):
        return _held_in(tidied(address))
    url = _checked(address)
    # A socket's timeout is for each read, so it would let a server that drips go on for ever.
    limits = Budget(seconds=MAX_SECONDS, blocked_seconds=MAX_SECONDS)
    try:
        return supervise(lambda: _fetch(url), limits).unwrap()
    except ParseError:
        raise
    except (OSError, http.client.HTTPException, ValueError, OutOfBudget, zlib.error) as error:
        raise ParseError(_in_plain_words(error, urlsplit(url).hostname)) from None


def _held_in(address: str) -> bytes:
    """A data: address is the picture itself. "Copy image address" often gives one."""
    if len(address) > 2 * MAX_BYTES:
        raise ParseError(TOO_BIG)
    try:
        with urllib.request.urlopen(address) as reply:
            return reply.read()
    except ValueError:
        raise ParseError("That data: address is damaged or cut short. Copy it again.") from None


def tidied(address: str) -> str:
    """An address without what pasting, or typing in full-width letters, adds to it."""
    address = re.sub("[\ufeff\u200b]", "", address).strip().strip("\"'<>“”「」")
    plain = unicodedata.normalize("NFKC", address)
    return plain if plain[:7] != address[:7] else address  # a real address may hold such letters


def _checked(address: str) -> str:
    try:
        parts = urlsplit(tidied(address))
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            path, query = (quote(part, "%/:=&?~+!$,;'@()*[]") for part in parts[2:4])
            host = parts.netloc.encode("idna").decode()
            return parts._replace(netloc=host, path=path, query=query, fragment="").geturl()
    except ValueError:
        pass
    raise ParseError(
        "Expected a web address that starts with http:// or https://, "
        f"not {shortened(address, 60)!r}."
    )


class _Redirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, request: Any, reply: Any, *details: Any) -> Any:
        reply.close()  # or its body would be read, however long it is
        if urlsplit(details[-1]).scheme not in ("http", "https"):
            raise ParseError("That address redirects to one that is not http:// or https://.")
        return super().redirect_request(request, reply, *details)


def _fetch(url: str) -> bytes:
    deadline = time.monotonic() + MAX_SECONDS
    headers = {"User-Agent": f"puzzlekit/{__version__}", "Accept": "image/*"}
    # The system's own certificates: the Python from python.org has none on a Mac.
    https = urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    opener = urllib.request.build_opener(_Redirects, https)
    with opener.open(urllib.request.Request(url, headers=headers), timeout=MAX_SECONDS) as reply:
        if (reply.length or 0) > MAX_BYTES:
            raise ParseError(TOO_BIG)
        content = bytearray()
        while piece := reply.read1(1 << 16):
            content += piece
            if len(content) > MAX_BYTES:
                raise ParseError(TOO_BIG)
            if time.monotonic() > deadline:
                raise TimeoutError
        if reply.length:  # what was promised and has not come
            raise ParseError("The connection broke before the whole picture had arrived.")
    if reply.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip", "deflate"):
        # Some servers compress unasked. The 32 lets zlib take either kind of header.
        return zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(content, MAX_BYTES + 1)
    return bytes(content)


def _in_plain_words(error: Exception, host: str | None) -> str:
    if isinstance(error, urllib.error.HTTPError):
        error.close()
        if error.code in (301, 302, 303, 307, 308):
            return "That address redirects in a circle, or to one that is not http:// or https://."
        meaning = http.client.responses.get(error.code, "an error")
        return f"There is no picture to be had there: {host} answered {error.code} ({meaning})."
    cause = getattr(error, "reason", error)
    if isinstance(cause, TimeoutError | OutOfBudget):
        return f"The picture did not arrive from {host} within {MAX_SECONDS:g} seconds."
    return f"The picture could not be fetched from {host}: {shortened(str(cause), 120)}."
