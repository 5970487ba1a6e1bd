"""What the course asks of a Jupyter server. Jupyter loads this module as an extension."""

from typing import Any

# Room for a picture of 50 MB. Tornado's own limit is 10 MiB, and past it an upload just vanishes.
MAX_MESSAGE_BYTES = 64 * 2**20


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(app: Any) -> None:
    allow_large_uploads(app)


def allow_large_uploads(app: Any) -> None:
    app.web_app.settings.setdefault("websocket_max_message_size", MAX_MESSAGE_BYTES)
