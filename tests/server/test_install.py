import hashlib
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kb import ServerError
from kb.server import install

JAR = "org/example/a/1/a-1.jar"
WANTED = {JAR: hashlib.sha256(b"genuine").hexdigest()}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The one file of a Maven mirror."""
    jar = tmp_path / "mirror" / JAR
    jar.parent.mkdir(parents=True)
    jar.write_bytes(b"genuine")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("KB_MAVEN_MIRROR", f"http://me:secret@127.0.0.1:{server.server_port}/")
        yield jar
        server.shutdown()


def test_a_jar_is_downloaded_once(mirror, tmp_path):
    (jar,) = install.install(WANTED, tmp_path / "lib")
    mirror.unlink()
    assert install.install(WANTED, tmp_path / "lib") == [jar]
    assert jar.read_bytes() == b"genuine"


def test_a_damaged_jar_is_downloaded_again(mirror, tmp_path):
    (jar,) = install.install(WANTED, tmp_path / "lib")
    jar.write_bytes(b"genuinE")
    install.install(WANTED, tmp_path / "lib")
    assert jar.read_bytes() == b"genuine"


@pytest.mark.parametrize(("content", "cause"), [(b"other", "checksum"), (None, "HTTP 404")])
def test_a_failed_download_names_cause_and_fix_and_keeps_nothing(mirror, tmp_path, content, cause):
    mirror.write_bytes(content) if content else mirror.unlink()
    with pytest.raises(ServerError, match=f"a-1.jar.*{cause}.*KB_MAVEN_MIRROR") as failure:
        install.install(WANTED, tmp_path / "lib")
    assert "secret" not in str(failure.value)
    assert not list((tmp_path / "lib").glob("*.jar"))


def test_an_unreachable_mirror(tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("KB_MAVEN_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(ServerError, match="Check the network"):
            install.install(WANTED, tmp_path / "lib")


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ServerError, match="KB_CACHE"):
        install.install(WANTED, tmp_path / "file" / "lib")


def test_the_committed_jars_fit_in_one_folder():
    paths = install.checksums()
    assert f"org/neo4j/neo4j/{install.VERSION}/neo4j-{install.VERSION}.jar" in paths
    assert len({path.rpartition("/")[2] for path in paths}) == len(paths)
