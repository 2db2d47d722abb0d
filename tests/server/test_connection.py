"""Broken connections, lost locks and a server with limits, all on a real Neo4j."""

import select
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from urllib.parse import urlsplit

import neo4j
import pytest

from kb import ServerError
from kb.graph import connection, statements
from kb.graph.connection import Graph
from kb.home import Home
from kb.server import settings
from kb.server.local import LocalServer

LOCK = "MATCH (lock:Lock) SET lock.held = true"
COMMIT = b"\x00\x02\xb0\x12"  # Bolt's message


class Relay:
    """A proxy in front of our server that cuts connections, as a network may."""

    def __init__(self, address):
        self.cut_after = None  # bytes whose answer is never passed on
        self.idle_seconds = None
        self._port = urlsplit(address.bolt).port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = replace(address, bolt=f"bolt://127.0.0.1:{self._listener.getsockname()[1]}")
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._pass_on, args=(client,), daemon=True).start()

    def _pass_on(self, client):
        cutting = False
        with client, socket.create_connection(("127.0.0.1", self._port)) as server:
            while ready := select.select([client, server], [], [], self.idle_seconds)[0]:
                data = ready[0].recv(65536)
                if not data or (cutting and ready[0] is server):
                    return
                if self.cut_after and self.cut_after in data:
                    cutting, self.cut_after = True, None
                (server if ready[0] is client else client).sendall(data)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    server = LocalServer(Home(tmp_path_factory.mktemp("limited")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(settings._FIXED, "db.lock.acquisition.timeout", "1s")
        patch.setitem(settings._FIXED, "db.memory.transaction.max", "16m")
        address = server.start()
    yield address
    server.stop()


@pytest.fixture
def graph(address):
    with closing(Graph(address)) as graph:
        graph.write("MATCH (n) DETACH DELETE n")
        graph.write("CREATE (:Lock)")
        yield graph


@pytest.fixture
def relay(address):
    with closing(Relay(address)) as relay:
        yield relay


@pytest.fixture
def remote(graph, relay):
    with closing(Graph(relay.address)) as remote:
        yield remote


def made(graph):
    return graph.read("MATCH (n:Made) RETURN count(n)").rows[0][0]


def test_a_write_that_was_cut_off_before_its_commit_is_made_once(graph, relay, remote):
    relay.cut_after = b"Made"
    remote.write("CREATE (:Made)")
    assert (relay.cut_after, made(graph)) == (None, 1)


def test_a_commit_without_an_answer_is_not_repeated(graph, relay, remote):
    relay.cut_after = COMMIT
    with pytest.raises(ServerError, match="may or may not have gone through"):
        remote.write("CREATE (:Made)")
    assert made(graph) == 1


def test_a_user_is_not_told_to_repeat_a_write_that_may_have_happened(relay, remote):
    relay.cut_after = b"Made"
    with pytest.raises(ServerError, match="Look before you run it again"):
        statements.execute(remote, "CREATE (:Made)", {}, write=True)


def test_a_connection_that_was_cut_while_idle_is_replaced(relay, remote):
    remote.version()
    relay.idle_seconds = 1
    before = remote.version()
    time.sleep(2)
    relay.idle_seconds = None
    assert remote.version() == before


def test_both_sides_of_a_deadlock_get_through(graph):
    graph.write("CREATE (:Side {n: 0, writes: 0}), (:Side {n: 1, writes: 0})")
    count = "MATCH (side:Side {n: $n}) SET side.writes = side.writes + 1"

    def cross(n):
        for _ in range(20):
            graph.transact([(count, {"n": n}), (count, {"n": 1 - n})])

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(cross, [0, 1]))
    assert graph.read("MATCH (side:Side) RETURN side.writes").rows == [(40,), (40,)]


def test_a_writer_waits_beyond_the_servers_lock_timeout(graph, remote):
    def take():
        with remote.locked(LOCK):
            pass

    with ThreadPoolExecutor(1) as pool:
        with graph.locked(LOCK):
            waiting = pool.submit(take)
            time.sleep(3)
            assert not waiting.done()
        waiting.result()


def test_a_lock_outlasts_a_proxys_idle_timeout(graph, relay, remote, monkeypatch):
    monkeypatch.setattr(connection, "_HEARTBEAT_SECONDS", 0.1)
    with remote.locked(LOCK):
        relay.idle_seconds = 2
        remote.version()
        time.sleep(3)
        relay.idle_seconds = None
        remote.write("CREATE (:Made)")
    assert made(graph) == 1


def test_a_writer_that_lost_its_lock_writes_nothing(graph, remote):
    with remote.locked(LOCK):
        holders = graph.read("SHOW TRANSACTIONS YIELD transactionId, activeLockCount AS locks")
        graph.write("TERMINATE TRANSACTIONS $ids", ids=[id for id, locks in holders.rows if locks])
        with pytest.raises(ServerError, match="dropped the writer's lock"):
            remote.write("CREATE (:Made)")
        with pytest.raises(ServerError, match="dropped the writer's lock"), remote.session():
            pass
    assert made(graph) == 0


def test_a_routed_address_passes_its_writes_on_to_the_next_session(graph):
    with closing(Graph(replace(graph.address, bolt="neo4j" + graph.address.bolt[4:]))) as routed:
        routed.write("CREATE (:Made)")
        assert routed._bookmarks.get_bookmarks() == {graph.version()}
        assert made(routed) == 1


def test_a_limit_of_the_server_is_named(graph):
    many = "UNWIND range(1, 2000000000) AS n "
    with pytest.raises(ServerError, match=r"out of memory.*transaction\.max.*KB_SERVER_MEMORY"):
        graph.read(many + "RETURN collect(toString(n))")
    with pytest.raises(ServerError, match=r"db\.transaction\.timeout"), graph.session() as session:
        session.run(neo4j.Query(many + "RETURN max(toString(n))", timeout=0.1)).consume()


def test_a_value_that_python_cannot_hold_is_no_lost_connection(graph):
    with pytest.raises(ServerError, match="toString"):
        graph.read("RETURN date('+12000-01-01')")
    assert not graph.lost


def test_a_wrong_port_or_scheme_comes_with_its_reason(address):
    http = f"bolt://{urlsplit(address.console).netloc}"
    for uri, reason in [(http, "HTTP"), (address.bolt.replace("bolt", "bolt+s"), "SSL|reset")]:
        with (
            closing(Graph(replace(address, bolt=uri))) as graph,
            pytest.raises(ServerError, match=rf"cannot be reached \(.*({reason})"),
        ):
            graph.read("RETURN 1")
