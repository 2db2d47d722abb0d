import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from graphs import empty
from hypothesis import settings

from kb import KnowledgeBase
from kb.cli import main
from kb.home import Home
from kb.server.local import LocalServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the reference data (../shared) is absent")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def small_servers():
    """Keep the developer's own settings out, and the tests' servers light."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("KB_NEO4J_", "KB_HOME"))]:
            patch.delenv(name)
        patch.setenv("KB_SERVER_MEMORY", "768m")
        patch.setenv("KB_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
        yield


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    yield home
    LocalServer(home).stop()


@pytest.fixture
def base(shared_home):
    """An empty knowledge base on the one real server that most tests share."""
    with KnowledgeBase(shared_home.path) as base:
        empty(base)
        yield base


@pytest.fixture
def run(base, capsys):
    """Run a command line on `base`."""

    def run(*words):
        capsys.readouterr()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("KB_HOME", str(base.home.path))
            code = main.run([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
