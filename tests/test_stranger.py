"""A room is tried only against files, a listener and a process that the test itself has made."""

import socket
import subprocess
import sys

import psutil
import pytest

from puzzlekit.limits.stranger import Room, family_seconds


def run(room, code):
    options = {"cwd": room.folder, "env": room.environment(), "capture_output": True, "text": True}
    return subprocess.run([sys.executable, "-c", f"import os, sys\n{code}"], **options)


def test_the_code_has_a_home_of_its_own_and_none_of_our_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    (tmp_path / "a").write_text("raise SystemExit('the wrong module')")
    code = """import random, tempfile, shutil, multiprocessing
from puzzlekit import storage
for folder in (".", "~", tempfile.mkdtemp(), storage.cache_folder(), storage.data_folder()):
    open(os.path.expanduser(f"{folder}/results.csv"), "w").write("mine")
shutil.rmtree(storage.cache_folder())
with multiprocessing.get_context("spawn").Pool(1) as pool:
    print(pool.map(abs, [-1]), os.environ.get("COURSE_TOKEN"), os.listdir("data"))"""
    with Room({"random.py": tmp_path / "a", "data/b": tmp_path / "a"}) as room:
        assert run(room, code).stdout == "[1] None ['b']\n"
        assert room.refusals() == []
    assert not room.folder.exists()


@pytest.mark.parametrize(
    "deed",
    [
        "open(file, 'w')",
        "open(file, 'r+')",
        "os.remove(file)",
        "os.replace(file, 'mine')",
        "open('mine', 'w').close(); os.replace('mine', file)",
        "os.symlink(file, 'link'); open('link', 'a')",
        "import shutil; shutil.rmtree(os.path.dirname(file))",
        "os.chdir(os.path.dirname(file)); os.truncate('marks.csv', 0)",
        "import pexpect; pexpect.spawn('sh', ['-c', f'echo > {file}']).read()",
        "os.system(f'echo > {file}')",
        "import subprocess as s; s.run([sys.executable, '-c', f'open({file!r}, \"w\")'], env={})",
        "os.remove('../../refusals.txt')",
        "import subprocess; subprocess.run(f'echo > {file}', shell=True)",
        "import subprocess as s; s.check_call([sys.executable, '-c', f'open({file!r}, \"w\")'])",
    ],
)
def test_a_file_outside_is_left_alone(tmp_path, deed):
    file = tmp_path / "marks.csv"
    file.write_text("the teacher's")
    with Room() as room:
        assert "Refused" in run(room, f"file = {str(file)!r}\n{deed}").stderr
        assert len(room.refusals()) == 1
    assert file.read_text() == "the teacher's"


def test_hidden_folders_and_other_rooms_cannot_be_read(tmp_path):
    for name in ("theirs.py", "week4.py"):
        (tmp_path / name).write_text("text")
    with (
        Room({"theirs.py": tmp_path / "theirs.py"}) as other,
        Room(hidden=[tmp_path], readable=[tmp_path / "week4.py"]) as room,
    ):
        for folder in (tmp_path, other.folder):
            assert "Refused" in run(room, f"open({str(folder / 'theirs.py')!r})").stderr
            assert "Refused" in run(room, f"os.listdir({str(folder)!r})").stderr
        assert run(room, f"print(open({str(tmp_path / 'week4.py')!r}).read())").stdout == "text\n"


def test_no_connection_is_made():
    with socket.create_server(("127.0.0.1", 0)) as listener, Room() as room:
        run(room, f"import socket; socket.create_connection({listener.getsockname()})")
        assert room.refusals() == ["Refused: a network connection to 127.0.0.1"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_one_room_cannot_stop_another_and_leaving_ends_its_process():
    with Room() as other, Room() as room:
        process = other.start("builtins:input")
        run(room, f"os.kill({process.pid}, 9)")
        assert room.refusals() == ["Refused: stopping another program"]
        assert process.poll() is None
    assert not psutil.pid_exists(process.pid)


def test_the_time_of_a_launchers_child_counts():
    busy = "import time\nwhile time.process_time() < 0.3: pass\nprint(flush=True); input()"
    launcher = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {busy!r}])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", launcher], **pipes) as process:
        process.stdout.readline()
        assert family_seconds(process.pid) >= 0.25
        process.communicate(b"\n")
