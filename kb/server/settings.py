"""The local server's memory, ports, password and configuration file."""

import hashlib
import os
import re
import secrets
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from kb.errors import InputError
from kb.home import replacing
from kb.resources import total_memory

HOST = "127.0.0.1"
USER = "neo4j"
DATABASE = "neo4j"

_LEAST_MEGABYTES = 512
_MOST_MEGABYTES_BY_DEFAULT = 16 * 1024
_HASH_ROUNDS = 1024

_FIXED = {
    "server.default_listen_address": HOST,
    "server.default_advertised_address": HOST,
    "dbms.security.auth_enabled": "true",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    # Without this, LOAD CSV reads any file of the user's.
    "server.directories.import": "import",
    # By default every stop idles for ten seconds. No public setting does this; the release is
    # pinned, and one that lacks the setting refuses to start.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "32m",
    "db.tx_log.rotation.retention_policy": "keep_none",
    # Only a checkpoint drops old logs, and replacing neighbours logs a gigabyte a minute.
    "db.checkpoint.interval.time": "1m",
}


def memory_megabytes() -> int:
    """What heap and page cache may take together: KB_SERVER_MEMORY, or a sixth of the machine."""
    machine = total_memory() >> 20
    asked = os.environ.get("KB_SERVER_MEMORY")
    if not asked:
        return min(max(machine // 6, 2 * _LEAST_MEGABYTES), _MOST_MEGABYTES_BY_DEFAULT)
    size = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([mg])i?b?", asked.strip().lower())
    megabytes = int(float(size[1]) * (1024 if size[2] == "g" else 1)) if size else 0
    if not _LEAST_MEGABYTES <= megabytes <= machine:
        raise InputError(
            f"KB_SERVER_MEMORY is {asked!r}. Give a size such as 2g, from {_LEAST_MEGABYTES}m "
            f"to this machine's {machine}m."
        )
    return megabytes


def heap_megabytes() -> int:
    """The heap's share. Transactions live in it, so it gets more than the page cache."""
    return memory_megabytes() * 5 // 8


def free_ports(preferred: Sequence[int]) -> list[int]:
    """Each preferred port if it is free, and another if it is busy or 0."""
    ports = []
    with ExitStack() as held:
        for port in preferred:
            try:
                listener = socket.create_server((HOST, port))
            except OSError:
                listener = socket.create_server((HOST, 0))
            ports.append(held.enter_context(listener).getsockname()[1])
    return ports


def write_configuration(folder: Path, extra: dict[str, str]) -> None:
    """Write `folder`/conf/neo4j.conf."""
    page_cache = memory_megabytes() - heap_megabytes()
    settings = {**_FIXED, "server.memory.pagecache.size": f"{page_cache}m", **extra}
    lines = ["# Written anew at every start.", *(f"{k}={v}" for k, v in settings.items())]
    (folder / "conf").mkdir(parents=True, exist_ok=True)
    (folder / "conf" / "neo4j.conf").write_text("\n".join(lines) + "\n", "utf-8")


def create_password(file: Path) -> None:
    """Store a random password that only this user can read."""
    with replacing(file) as draft:
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_hex(16))


def write_initial_password(data: Path, password: str) -> None:
    """Write what `neo4j-admin dbms set-initial-password` would.

    That command takes the password as an argument, where every user of the machine can see it.
    """
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(_HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    (data / "dbms").mkdir(parents=True, exist_ok=True)
    (data / "dbms" / "auth.ini").write_text(
        f"{USER}:SHA-256,{digest.hex()},{salt.hex()},{_HASH_ROUNDS}:\n"
    )
