"""The settings of the Jupyter server on Binder. postBuild puts them in place."""

import os

c = get_config()  # noqa: F821 (Jupyter supplies it)

c.ServerApp.jpserver_extensions = {"puzzlekit.course.tools.server": True}
c.LabApp.default_url = "/lab/tree/notebooks/00_start_here.ipynb"
c.JupyterNotebookApp.default_url = "/notebooks/notebooks/00_start_here.ipynb"

# Binder gives its limit in bytes, and kills the processes of anyone who goes over it.
c.MemoryGuard.limit_mb = int(os.environ.get("MEM_LIMIT") or 10**9) // 10**6
