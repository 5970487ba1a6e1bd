"""Open JupyterLab on a folder of lessons."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jupyterlab.labapp import LabApp

from puzzlekit.course.tools.server import guard_memory

NEWS_PLUGIN = "@jupyterlab/apputils-extension:announcements"


def launch(first: Path, jupyter_options: Sequence[str] = ()) -> None:
    """Serve the folder of the notebook `first`, and show that one. Returns when Jupyter ends."""
    ours = [
        f"--ServerApp.root_dir={first.absolute().parent}",
        # The browser opens on this address, and it is also the one that Jupyter prints.
        f"--LabApp.default_url=/lab/tree/{first.name}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in many containers; Jupyter would stop
        print("You are root, so every notebook will run as root.", flush=True)
        ours += ["--ServerApp.allow_root=True"] * ("--allow-root" not in jupyter_options)
    app = LabApp.initialize_server([*ours, *jupyter_options])
    app.web_app.settings.setdefault("page_config_hook", _without_news)
    guard_memory(app)
    app.start()


def _without_news(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """Jupyter's question about its news would cover the first board."""
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), NEWS_PLUGIN]}
