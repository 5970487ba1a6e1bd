import os
import signal

import pytest

os.environ.setdefault("MPLBACKEND", "agg")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test, nor any kernel that it starts, may touch the user's stored files."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PUZZLEKIT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session", autouse=True)
def interrupts_arrive():
    """A shell starts its background jobs with Ctrl+C ignored, and some tests press it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def pytest_itemcollected(item):
    if item.path.parent.name == "browser":
        item.add_marker(pytest.mark.slow)
