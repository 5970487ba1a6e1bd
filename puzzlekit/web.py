"""Fetch a picture from the web: http and https only, within a time and a size."""

import ssl
import urllib.request
from typing import Any

from puzzlekit import __version__
from puzzlekit.limits import Budget, OutOfBudget, supervise
from puzzlekit.reading import plain
from puzzlekit.state import ParseError
from puzzlekit.wording import shortened

MAX_BYTES = 50_000_000
MAX_SECONDS = 20.0
TOO_BIG = f"The picture is larger than the limit of {MAX_BYTES // 10**6} MB."


def download(address: str) -> bytes:
    """Raises ParseError, in words meant for whoever typed the address."""
    address = tidied(address)
    if address.lower().startswith("data:"):
        return _held_in(address)
    # A socket's timeout is for each read, so it would let a server that drips go on for ever.
    budget = Budget(MAX_SECONDS, blocked_seconds=MAX_SECONDS)
    try:
        return supervise(lambda: fetch(address, budget), budget).unwrap()
    except OutOfBudget:
        raise ParseError(f"The picture did not arrive within {MAX_SECONDS:g} seconds.") from None


def tidied(address: str) -> str:
    """An address without what pasting, or typing in full-width letters, adds to it."""
    address = address.strip().strip("\ufeff\u200b\"'<>“”「」")
    is_full_width = address[:4] != plain(address[:4])  # further on, such letters may be meant
    return plain(address) if is_full_width else address


def _held_in(address: str) -> bytes:
    """A data: address is the picture itself. "Copy image address" often gives one."""
    if len(address) > 2 * MAX_BYTES:
        raise ParseError(TOO_BIG)
    try:
        with urllib.request.urlopen(address) as reply:
            return reply.read()
    except ValueError:
        raise ParseError("That data: address is damaged or cut short. Copy it again.") from None


def fetch(address: str, budget: Budget) -> bytes:
    import requests  # here, as few ever load a picture from the web
    import truststore

    class SystemCertificates(requests.adapters.HTTPAdapter):
        """A school's network may need a certificate that only the system has."""

        def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
            context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            super().init_poolmanager(*arguments, **options, ssl_context=context)

    session, content = requests.Session(), bytearray()
    session.mount("https://", SystemCertificates())
    session.headers.update({"User-Agent": f"puzzlekit/{__version__}", "Accept": "image/*"})
    try:
        with session, session.get(address, timeout=MAX_SECONDS, stream=True) as reply:
            promised = reply.raw.length_remaining or 0
            pieces = reply.iter_content(4096)
            while max(promised, len(content)) <= MAX_BYTES and (piece := next(pieces, b"")):
                content += piece
                budget.spend()
    except (requests.exceptions.InvalidSchema, requests.exceptions.MissingSchema):
        raise ParseError(
            "Expected a web address that starts with http:// or https://, in any redirect too."
        ) from None
    except requests.Timeout:
        raise OutOfBudget("The server did not answer.") from None
    except (requests.RequestException, ValueError) as error:
        raise ParseError(f"The picture could not be fetched: {shortened(str(error))}") from None
    if not reply.ok:
        answer = f"{reply.status_code} ({reply.reason})"
        raise ParseError(f"There is no picture to be had there: the server answered {answer}.")
    if max(promised, len(content)) > MAX_BYTES:
        raise ParseError(TOO_BIG)
    return bytes(content)
