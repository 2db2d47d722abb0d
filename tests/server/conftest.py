import subprocess
import sys

import pytest

from kb.home import Home
from kb.server.local import LocalServer


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A server that has never run, in a folder whose name needs quoting everywhere."""
    monkeypatch.setenv("LC_ALL", "C")  # as under cron
    server = LocalServer(Home(tmp_path / "知識 base, (1)"))
    yield server
    server.stop()


@pytest.fixture
def python():
    """Start a Python program in another process, which ends with the test."""
    started = []

    def python(code, *arguments):
        command = [sys.executable, "-c", code, *map(str, arguments)]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield python
    for process in started:
        process.kill()
        process.communicate()
