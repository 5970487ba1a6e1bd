"""A Jupyter server extension for a far or a small server. It is off until it is switched on."""

import os
from typing import Any

from tornado.ioloop import PeriodicCallback
from traitlets import Int
from traitlets.config import LoggingConfigurable

from puzzlekit.limits.memory import family_mb

SPARE_MB = 200  # what a lesson can take in the moment before the guard has made room


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(app: Any) -> None:
    compress_messages(app)
    send_at_once(app)
    cache_tab_icons(app)
    guard_memory(app)


def guard_memory(app: Any) -> None:
    guard = MemoryGuard(parent=app)
    if guard.limit_mb:
        PeriodicCallback(guard.make_room, callback_time=250).start()


def compress_messages(app: Any) -> None:
    """A board's frames are much alike, so compression makes them tens of times smaller."""
    settings = app.web_app.settings
    if settings.get("websocket_compression_options") is None:  # Jupyter has put None there
        settings["websocket_compression_options"] = {}


def send_at_once(app: Any) -> None:
    """Switch off Nagle's algorithm, which holds a small frame back for up to a round trip."""
    settings = app.web_app.settings
    usual: Any = settings["kernel_websocket_connection_class"]

    class PromptConnection(usual):
        def connect(self) -> Any:
            if self.websocket_handler.ws_connection:  # unless the page has gone already
                self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings["kernel_websocket_connection_class"] = PromptConnection


def cache_tab_icons(app: Any) -> None:
    """Jupyter swaps the tab's icon at each message from a board, and would fetch it each time."""
    settings = app.web_app.settings
    cached = settings.get("static_immutable_cache", [])
    settings["static_immutable_cache"] = [*cached, f"{settings['static_url_prefix']}favicons/"]


class MemoryGuard(LoggingConfigurable):
    """Closing a lesson's tab leaves its kernel running, so lessons pile up until memory is full."""

    limit_mb = Int(0, help="Near this much memory, end idle kernels. 0 is no limit.", config=True)

    def __init__(self, parent: Any) -> None:
        super().__init__(parent=parent)
        self._kernels = parent.kernel_manager
        self._sizes: dict[str, float] = {}  # of the kernels, with the one last used at the end

    async def make_room(self) -> None:
        """End the kernel that has been left the longest; never one at work, nor the last used."""
        working = self._look()
        spare = [kernel for kernel in list(self._sizes)[:-1] if kernel not in working]
        if spare and family_mb(os.getpid()) > self.limit_mb - SPARE_MB:
            self.log.warning("Memory is short, so the kernel left idle the longest is ended.")
            await self._kernels.shutdown_kernel(spare[0], now=True)

    def _look(self) -> set[str]:
        """The kernels at work: those that Jupyter calls busy, and those that are growing."""
        kernels = {key: self._kernels.get_kernel(key) for key in self._kernels.list_kernel_ids()}
        self._sizes = {key: size for key, size in self._sizes.items() if key in kernels}
        working = set()
        for key, kernel in kernels.items():
            size = family_mb(getattr(kernel.provisioner, "pid", None))
            # Give up searches on a thread, while the kernel calls itself idle.
            growing = key not in self._sizes or size > self._sizes[key] + 1
            if growing or getattr(kernel, "execution_state", "") == "busy":
                working.add(key)
                self._sizes.pop(key, None)
            self._sizes[key] = size
        return working
