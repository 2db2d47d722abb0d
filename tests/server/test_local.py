import json
import socket
import time
from contextlib import closing, nullcontext
from contextvars import copy_context
from dataclasses import replace

import psutil
import pytest

from kb import ServerError, progress
from kb.graph.connection import Graph
from kb.server import processes

PREAMBLE = """
import sys
from pathlib import Path
from kb.home import Home
from kb.server.local import LocalServer
server = LocalServer(Home(sys.argv[1]))
"""


def java_processes(server):
    return [psutil.Process(pid) for pid in psutil.pids() if processes.belongs(pid, server.folder)]


def query(address, cypher):
    with closing(Graph(address)) as graph:
        return graph.write(cypher).rows


def csv_files(folder, end_id=1):
    nodes, edges = folder / "nodes, [1].csv", folder / "edges.csv"
    nodes.write_text(':ID,name,ids:string[],:LABEL\n1,犬,a\x1fb,Term\n2,"柴\\""\n犬",,Term\n')
    edges.write_text(f":START_ID,:END_ID,:TYPE\n2,{end_id},IS_A\n")
    return nodes, edges


def test_racing_starts_get_one_server_despite_a_stale_pid_and_a_busy_port(server, python, base):
    bystander = python("import time; time.sleep(3600)")
    server.home.create()
    server.folder.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        stale = {"pid": bystander.pid, "bolt": port, "http": port}
        (server.folder / "server.json").write_text(json.dumps(stale))
        assert server.address() is None
        racers = [python(PREAMBLE + "print(server.start().bolt)", server.home.path) for _ in "abc"]
        (answer,) = {racer.stdout.read().strip() for racer in racers}
    assert answer == server.address().bolt != f"bolt://127.0.0.1:{port}"
    assert len(java_processes(server)) == 1

    query(server.address(), "CREATE (:OnlyHere)")
    assert not base.graph.read("MATCH (n:OnlyHere) RETURN n").rows

    assert server.stop()
    assert not server.stop()
    assert not java_processes(server)
    assert bystander.poll() is None
    assert base.graph.read("RETURN 1").rows == [(1,)]


def test_the_server_is_private(base):
    server, address = base.store.server, base.graph.address
    (java,) = java_processes(server)
    listening = [c.laddr.ip for c in java.net_connections() if c.status == psutil.CONN_LISTEN]
    assert [ip.removeprefix("::ffff:") for ip in listening] == ["127.0.0.1"] * 2
    assert address.password not in " ".join(java.cmdline())
    assert server.password_file.stat().st_mode & 0o077 == 0
    with pytest.raises(ServerError, match="refused the user"):
        query(replace(address, password="wrong"), "RETURN 1")
    reporting = "SHOW SETTINGS 'dbms.usage_report.enabled', 'client.allow_telemetry' YIELD value"
    assert query(address, reporting) == [("false",), ("false",)]


def test_only_a_finished_import_replaces_the_database(server, python, tmp_path):
    nodes, edges = csv_files(tmp_path)
    assert not server.has_database
    server.import_graph([nodes], [edges])
    assert server.has_database

    with pytest.raises(ServerError, match=r"import failed.*missing node"):
        server.import_graph([nodes], [csv_files(tmp_path, end_id=9)[1]])

    importing = "server.import_graph([Path(sys.argv[2])], [])"
    victim = python(PREAMBLE + importing, server.home.path, nodes)
    while victim.poll() is None and not any(server.home.path.glob(".staging/*/data/*/neo4j")):
        time.sleep(0.01)
    victim.kill()

    pairs = query(server.start(), "MATCH (a)-[:IS_A]->(b) RETURN a.name, b.ids")
    assert pairs == [('柴\\"\n犬', ["a", "b"])]
    assert len(java_processes(server)) == 1
    assert not (server.home.path / ".staging").exists()


def test_a_killed_server_comes_back_with_its_data_and_a_lost_password_is_replaced(server):
    before = server.start()
    query(before, "CREATE (:Kept)")
    java_processes(server)[0].kill()
    while server.address():
        time.sleep(0.01)
    server.password_file.unlink()
    after = server.start()
    assert after.password != before.password
    assert query(after, "MATCH (n:Kept) RETURN count(n)") == [(1,)]


def test_a_server_that_cannot_start_says_why(server, monkeypatch):
    monkeypatch.setenv("KB_JAVA_OPTIONS", "-XX:+NoSuchFlag")
    with pytest.raises(ServerError, match=r"did not start.*NoSuchFlag.*console\.log"):
        server.start()
    assert server.address() is None


def test_an_import_reports_its_progress(server, tmp_path):
    nodes, edges = tmp_path / "nodes.csv", tmp_path / "edges.csv"
    nodes.write_text(":ID\n" + "".join(f"{n}\n" for n in range(100)))
    rows = (f"{n % 100},{n % 7},IS_A\n" for n in range(200_000))
    edges.write_text(":START_ID,:END_ID,:TYPE\n" + "".join(rows))
    shares = []

    def display(_description, total):
        return nullcontext(lambda amount: shares.append(amount / total))

    context = copy_context()
    context.run(progress.display.set, display)
    context.run(server.import_graph, [nodes], [edges], 200_000)
    assert len(shares) > 4
    assert 0.9 < sum(shares) < 1.3
