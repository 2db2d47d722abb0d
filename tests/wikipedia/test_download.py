import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

NAME = "jawiki-20240601-pages-articles-multistream.xml.bz2"
CONTENT = bytes(range(256)) * 40


def status(state, name):
    file = {"size": len(CONTENT), "sha1": hashlib.sha1(CONTENT).hexdigest(), "url": f"/{name}"}
    jobs = {"articlesmultistreamdumprecombine": {"status": state, "files": {name: file}}}
    return json.dumps({"jobs": jobs | {"xmlstubsdump": {"status": "waiting"}}}).encode()


@pytest.fixture
def site(kb, tmp_path, monkeypatch):
    """A loopback server laid out as Wikimedia's is, whose two newest dumps are unfinished."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folders = ("../", "20240601/", "20240620/", "20240701/", "latest/")
    files = {
        "/jawiki/": "".join(f'<a href="{name}">{name}</a>' for name in folders).encode(),
        "/jawiki/20240620/dumpstatus.json": status("in-progress", NAME.replace("01", "20")),
        "/jawiki/20240601/dumpstatus.json": status("done", NAME),
        f"/jawiki/20240601/{NAME}": CONTENT,
    }
    site = SimpleNamespace(
        files=files, starts=[], ranges=True, limits=[], folder=tmp_path / "dumps"
    )

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in files:
                return self.send_error(404)
            body, start, limit = files[self.path], 0, None
            if self.path.endswith(NAME):
                start = int(self.headers["Range"][len("bytes=") : -1]) if site.ranges else 0
                site.starts.append(start)
                limit = site.limits.pop(0) if site.limits else None
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(body) - start))
            self.end_headers()
            self.wfile.write(body[start:][:limit])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        options = ["--mirror", f"http://127.0.0.1:{server.server_port}", "--folder", site.folder]
        site.download = lambda *more: kb("download", "jawiki", *options, *more)
        yield site
        server.shutdown()


def test_the_newest_finished_dump_is_fetched_once(site):
    for _ in range(2):
        done = site.download()
        assert (done.code, done.out) == (0, f"{site.folder / NAME}\n")
    assert [file.read_bytes() for file in site.folder.iterdir()] == [CONTENT]
    assert site.starts == [0]


@pytest.mark.parametrize(("ranges", "starts"), [(True, [0, 1000, 3000]), (False, [0, 0, 0])])
def test_a_dropped_connection_is_taken_up_again(site, ranges, starts):
    site.ranges, site.limits = ranges, [1000, 2000]
    assert site.download().code == 0
    assert (site.starts, (site.folder / NAME).read_bytes()) == (starts, CONTENT)


def test_a_later_run_resumes(site):
    site.limits = [1000, 0, 0, 0]
    stopped = site.download()
    assert stopped.code == 1
    assert "stopped at 1,000 of 10,240 bytes" in stopped.err
    assert not (site.folder / NAME).exists()
    assert site.download().code == 0
    assert site.starts[-1] == 1000


def test_a_wrong_checksum_leaves_nothing(site):
    site.files[f"/jawiki/20240601/{NAME}"] = CONTENT[::-1]
    done = site.download()
    assert (done.code, list(site.folder.iterdir())) == (1, [])
    assert "wrong checksum" in done.err


def test_another_file_of_that_name_is_left_alone(site):
    site.folder.mkdir()
    (site.folder / NAME).write_bytes(b"mine")
    assert site.download().code == 2
    assert (site.folder / NAME).read_bytes() == b"mine"


def test_dates_and_status_files_are_checked(site):
    assert "no finished dump" in site.download("--date", "20240620").err
    assert site.download("--date", "June").code == 2
    site.files["/jawiki/20240601/dumpstatus.json"] = b"<html>"
    assert "no dump status file" in site.download().err
