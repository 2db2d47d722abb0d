"""The local server, its console, and backups."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from kb.api.core import Core
from kb.errors import InputError
from kb.progress import log
from kb.server.address import Address
from kb.server.local import LocalServer


@dataclass(frozen=True)
class Console:
    """Where the Neo4j Browser is, and how to sign in.

    `password_file` is set for the local server. For a server of your own, `files` is the folder
    with the style and the saved queries, which only the local server can load by itself.
    """

    url: str
    address: Address
    password_file: Path | None = None
    files: Path | None = None


class Serving(Core):
    def start(self) -> Address:
        """Start the local server unless it is up. A server of your own is only checked."""
        self.close()
        graph = self.store.connect()
        graph.read("RETURN 1")
        return graph.address

    def stop(self) -> bool:
        """Stop the local server, once any writer has finished. Returns whether it was running."""
        server = self._local_server("stop", "Stop it with its own tools")
        self.close()
        if not self.home.exists:
            return server.stop()
        with self.store.exclusive():
            return server.stop()

    def browse(self) -> Console:
        """Make the Neo4j Browser ready for this knowledge base; open the result's `url`."""
        address = self.graph.address
        page = address.console or _usual_console(address.bolt)
        url = f"{page}?{urlencode({'dbms': _with_user(address), 'db': address.database})}"
        if self.own_server:
            console = Console(url, address, files=self._write_console_files())
        else:
            console = Console(url, address, password_file=LocalServer(self.home).password_file)
        return console

    def backup(self, file: Path | str, *, overwrite: bool = False) -> None:
        """Write the whole knowledge base, decisions included, to one file.

        The local server pauses meanwhile. An existing file is replaced only with `overwrite`.
        """
        from kb.server import backup

        server = self._local_server(
            "back up", f"Use `neo4j-admin database dump` there, and copy {self.home.path} with it"
        )
        self.store.require_home()
        backup.check_destination(self.home, Path(file), overwrite)
        with self.store.exclusive(), self._pausing(server):
            if server.has_database:
                # Neo4j cannot dump after a crash, and an interrupted change must be finished.
                with self.store.writing():
                    pass
                self.close()
            backup.write(server, Path(file))

    def restore(self, file: Path | str, *, overwrite: bool = False) -> None:
        """Fill the home from a backup, all or nothing. One with data needs `overwrite`."""
        from kb.server import backup

        server = self._local_server(
            "restore", "Unzip the backup and give neo4j.dump to `neo4j-admin database load` there"
        )
        backup.verify(self.home, Path(file))
        with self.store.exclusive():
            if backup.holds_data(server) and not overwrite:
                raise InputError(
                    f"{self.home.path} already holds a knowledge base. "
                    "Name an empty folder with --home, or add --force to replace it."
                )
            with self._pausing(server):
                backup.restore(server, Path(file))

    def _local_server(self, action: str, instead: str) -> LocalServer:
        if self.own_server:
            raise InputError(
                f"kb cannot {action} your own server at {self.own_server.bolt}. {instead}, "
                "or unset KB_NEO4J_URI to use the local server."
            )
        return LocalServer(self.home)

    @contextmanager
    def _pausing(self, server: LocalServer) -> Iterator[None]:
        """Around work that stops the server: if it was up, it is brought back."""
        was_running = server.address() is not None
        if was_running:
            log.info("Pausing Neo4j.")
        self.close()
        try:
            yield
        except Exception:
            if was_running:
                server.start()
            raise
        if was_running:
            server.start()

    def _write_console_files(self) -> Path:
        from kb.server import console

        self.home.create()
        folder = self.home.cache / "console"
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in console.our_files().items():
            if name != console.GUIDE:
                (folder / name).write_bytes(content)
        return folder


def _usual_console(bolt: str) -> str:
    """Where a Neo4j with default ports serves its Browser."""
    parts = urlsplit(bolt)
    host = parts.netloc.removesuffix(f":{parts.port}")
    encrypted = "+" in parts.scheme
    return f"https://{host}:7473/browser/" if encrypted else f"http://{host}:7474/browser/"


def _with_user(address: Address) -> str:
    return address.bolt.replace("://", f"://{address.user}@", 1)
