"""A real JupyterHub on this machine, where two users follow the link of docs/installing.md."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlencode

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import lab as jupyterlab
from tests.outside import ROOT

PATH = os.pathsep.join(
    [str(Path(sys.executable).parent), str(ROOT / "node_modules/.bin"), os.environ["PATH"]]
)
PASSWORD = "only for this test"
CONFIG = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = {password!r}
c.Authenticator.allowed_users = {{"one", "two"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.start_timeout = c.Spawner.http_timeout = 240
c.Spawner.args = [
    "--allow-root",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
c.Spawner.args.append("--ServerApp.jpserver_extensions=puzzlekit.course.tools.server=True")
"""


def free_ports(count):
    with ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


@pytest.fixture
def hub(tmp_path):
    """The hub's address."""
    missing = [
        name
        for name in ("jupyterhub", "configurable-http-proxy")
        if not shutil.which(name, path=PATH)
    ]
    if missing and not os.environ.get("CI") or sys.platform != "linux":
        pytest.skip(f"a hub needs Linux, and what .ci/run installs: {missing}")
    ports, log = free_ports(3), tmp_path / "hub.log"
    homes = str(tmp_path / "homes" / "{username}")
    config = CONFIG.format(ports=ports, password=PASSWORD, homes=homes)
    (tmp_path / "jupyterhub_config.py").write_text(config, encoding="utf-8")
    with log.open("w") as file:
        env = os.environ | {"PATH": PATH}
        process = psutil.Popen(["jupyterhub"], cwd=tmp_path, env=env, stdout=file, stderr=file)
    try:
        while "is now running" not in log.read_text(encoding="utf-8"):
            assert process.poll() is None, log.read_text(encoding="utf-8")
            time.sleep(0.2)
        yield f"http://127.0.0.1:{ports[0]}"
    finally:
        with suppress(psutil.Error):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    member.kill()
        process.wait()


def test_two_users_follow_the_link_and_play(lab, hub, tmp_path):
    repository = tmp_path / "course"
    shutil.copytree(ROOT / "notebooks", repository / "notebooks")
    author = ["-c", "user.name=Teacher", "-c", "user.email=teacher@example.org"]
    for command in (["init", "-b", "main"], ["add", "."], [*author, "commit", "-m", "Lessons"]):
        subprocess.run(["git", *command], cwd=repository, check=True, capture_output=True)
    first = "lab/tree/course/notebooks/00_start_here.ipynb"
    link = {"repo": repository.as_uri(), "branch": "main", "urlpath": first}
    books = []
    for user in ("one", "two"):
        page = lab.browser.new_context(viewport={"width": 1366, "height": 900}).new_page()
        page.goto(f"{hub}/hub/user-redirect/git-pull?{urlencode(link)}")
        page.fill("#username_input", user)
        page.fill("#password_input", PASSWORD)
        page.click("#login_submit")
        page.wait_for_url("**/lab/**", timeout=240_000)
        page.wait_for_function(jupyterlab.READY, timeout=240_000)
        books.append(jupyterlab.Notebook(page))
        books[-1].run_all()
    one, two = books
    for book in books:
        book.board().drag((36, 322), (108, 322))  # the Klotski piece in the corner, one cell right
        expect(book.board().status).to_contain_text("1 move")
    one.board().press("Undo")
    expect(one.board().status).to_contain_text("0 moves")
    expect(two.board().status).to_contain_text("1 move")
    log = (tmp_path / "hub.log").read_text(encoding="utf-8")
    assert log.count("puzzlekit.course.tools.server | extension was successfully loaded") == 2
    for book in books:
        book.page.context.close()
