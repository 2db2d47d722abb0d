"""Starting the server process, and waiting until it answers queries."""

import json
import subprocess
import time
from base64 import b64encode
from collections.abc import Sequence
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path

from kb.errors import ServerError
from kb.progress import log
from kb.server import console, java, processes, settings

# Generous: recovery after a crash, on a busy machine, takes minutes.
_START_SECONDS = 900
_ATTEMPTS = 3


def launch(folder: Path, ports: Sequence[int], password: str) -> tuple[int, int, int]:
    """Start the server of `folder`, on `ports` if free. Returns pid, Bolt and HTTP port."""
    runtime = java.Java(folder)
    command = runtime.server()
    log.info("Starting Neo4j for %s", folder.parent)
    settings.write_initial_password(folder / "data", password)
    output = folder / "logs" / "console.log"
    for name in ("logs", "import"):
        (folder / name).mkdir(exist_ok=True)
    for _ in range(_ATTEMPTS):
        bolt, http = settings.free_ports(ports)
        settings.write_configuration(folder, _connectors(bolt, http) | console.configuration(http))
        process = processes.spawn(command, folder, output)
        try:
            if _wait_until_started(process, output):
                _check_database(http, password, folder)
                runtime.server_started()
                return process.pid, bolt, http
        except BaseException:
            process.terminate()
            raise
        # Another program can take a port between our look and Neo4j's use of it.
        if "already in use" not in _read(output):
            break
    raise ServerError(f"Neo4j did not start: {java.cause(_read(output))}. Its log is {output}.")


def _connectors(bolt: int, http: int) -> dict[str, str]:
    return {
        f"server.{name}.{role}_address": f"{settings.HOST}:{port}"
        for name, port in (("bolt", bolt), ("http", http))
        for role in ("listen", "advertised")
    }


def _read(output: Path) -> str:
    return output.read_text("utf-8", errors="replace")


def _wait_until_started(process: "subprocess.Popen[bytes]", output: Path) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while process.returncode is None:
        if " Started." in _read(output):
            return True
        if time.monotonic() > deadline:
            raise ServerError(f"Neo4j did not start in {_START_SECONDS} s. Its log is {output}.")
        time.sleep(0.05)
    return False


def _check_database(http: int, password: str, folder: Path) -> None:
    """Neo4j says "Started" even when it could not open the database, so run a query."""
    credentials = b64encode(f"{settings.USER}:{password}".encode()).decode()
    with closing(HTTPConnection(settings.HOST, http, timeout=_START_SECONDS)) as connection:
        connection.request(
            "POST",
            f"/db/{settings.DATABASE}/tx/commit",
            json.dumps({"statements": [{"statement": "RETURN 1"}]}),
            {"Authorization": f"Basic {credentials}", "Content-Type": "application/json"},
        )
        response = connection.getresponse()
        errors = json.load(response)["errors"]
    if response.status == HTTPStatus.UNAUTHORIZED:
        raise ServerError(
            f"Neo4j refuses the password in {folder / 'password'}. "
            "Delete that file, and the next command sets a new one."
        )
    if errors:
        raise ServerError(
            f"Neo4j cannot open the database: {errors[0]['message']} "
            f"See {folder / 'logs' / 'debug.log'}, or go back to a backup with `kb restore`."
        )
