import asyncio
import os
import re
import tomllib
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from traitlets.config import Configurable

from puzzlekit.course.tools import server
from tests.outside import ROOT


class Machine(Configurable):
    """Stands in for a server of 100 MB, with its kernels."""

    def __init__(self):
        super().__init__()
        self.kernel_manager, self.sizes, self.busy = self, {}, set()
        self.guard = server.MemoryGuard(self)
        self.guard.limit_mb = 1000

    def list_kernel_ids(self):
        return list(self.sizes)

    def get_kernel(self, key):
        state = "busy" if key in self.busy else "idle"
        return SimpleNamespace(provisioner=SimpleNamespace(pid=key), execution_state=state)

    async def shutdown_kernel(self, key, now):
        del self.sizes[key]

    def megabytes(self, pid):
        return 100 + sum(self.sizes.values()) if pid == os.getpid() else self.sizes[pid]

    def after(self, **sizes):
        self.sizes |= sizes
        for _ in range(4):
            asyncio.run(self.guard.make_room())
        return "".join(self.sizes)


@pytest.fixture
def machine(monkeypatch):
    machine = Machine()
    monkeypatch.setattr(server, "family_mb", machine.megabytes)
    assert [machine.after(**{key: 200}) for key in "abc"] == ["a", "ab", "abc"]
    return machine


def test_the_lesson_left_longest_makes_room(machine):
    assert machine.after(d=200) == "bcd"


def test_a_busy_kernel_is_kept(machine):
    machine.busy = {"a"}
    assert machine.after(d=200) == "acd"


def test_a_search_in_an_old_lesson_keeps_that_lesson_however_large(machine):
    assert machine.after(a=900) == "a"


def test_binder_pins_a_version_that_the_package_accepts_of_all_it_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    environment = (ROOT / "binder/environment.yml").read_text(encoding="utf-8")
    lines = re.findall(r"(?m)^ +- (.+?)(?:-base|(?<=nbconvert)-core)?==?([\d.]+)$", environment)
    pinned = {name.replace("_", "-"): version for name, version in lines}
    for needed in map(Requirement, project["dependencies"]):
        if not needed.marker or needed.marker.evaluate(
            {"sys_platform": "linux", "platform_machine": "x86_64"}
        ):
            assert pinned[needed.name] in needed.specifier
