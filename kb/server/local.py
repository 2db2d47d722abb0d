"""The Neo4j of one home. Finding it is cheap; what starts or changes it is imported on use."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from kb.home import Home, replacing
from kb.progress import log
from kb.server import processes, settings, swap
from kb.server.address import Address


class LocalServer:
    """A Neo4j Community server that keeps its data in the home and outlives the command."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.folder = home.server
        self.data = self.folder / "data"
        self.password_file = self.folder / "password"
        self._state_file = self.folder / "server.json"

    @property
    def has_database(self) -> bool:
        """Whether the server has ever run or been filled."""
        self.recover()
        return (self.data / "databases" / settings.DATABASE).is_dir()

    def address(self) -> Address | None:
        """Where the server listens, or None unless it is up and ready."""
        state = self._state()
        if "pid" in state and processes.belongs(state["pid"], self.folder):
            return self._address(state["bolt"], state["http"])
        return None

    def start(self) -> Address:
        """Start the server unless it is up, and wait until it answers queries."""
        if running := self.address():
            return running
        from kb.server.launch import launch

        with self._locked():
            if running := self.address():
                return running
            self._halt()
            if not self.password_file.exists():
                settings.create_password(self.password_file)
                # Only accounts are kept there: Neo4j makes it anew with the new password.
                for part in ("databases", "transactions"):
                    swap.remove(self.data / part / "system")
            state = self._state()
            ports = [state.get("bolt", 0), state.get("http", 0)]
            pid, bolt, http = launch(self.folder, ports, self.password_file.read_text())
            self._save_state({"pid": pid, "bolt": bolt, "http": http})
            address = self._address(bolt, http)
            log.info("Neo4j is up at %s, and stays up until `kb stop`.", address.bolt)
            return address

    def stop(self) -> bool:
        """Stop the server cleanly. Returns whether it was running."""
        if not self.folder.is_dir():  # the home may have been deleted under its server
            return processes.end_all(self.folder)
        with self._locked():
            return self._halt()

    def import_graph(
        self, nodes: Sequence[Path], relationships: Sequence[Path], edges: int = 0
    ) -> None:
        """Replace the database with CSV files, all or nothing, and leave the server stopped.

        Each file starts with an importer header. IDs are integers; U+001F separates array items.
        """
        from kb.server import admin

        with self.stopped() as staging:
            admin.import_csv(self.folder, staging / self.folder.name, nodes, relationships, edges)
            swap.commit(self.home.path, staging, [self.data.relative_to(self.home.path).as_posix()])

    def recover(self) -> None:
        """Finish an import or restore that was killed after its commit."""
        if swap.pending(self.home.path):
            with self._locked():
                pass

    @contextmanager
    def stopped(self) -> Iterator[Path]:
        """Stop the server and keep others from starting it. Yields a scratch folder in the home."""
        with self._locked():
            self._halt()
            with swap.scratch(self.home.path) as folder:
                yield folder

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        self.home.create()
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with FileLock(self.folder / "lock", is_singleton=True):
            swap.finish(self.home.path)
            yield

    def _halt(self) -> bool:
        """End the server, and whatever a killed command left running."""
        state = self._state()
        if state.pop("pid", None):
            self._save_state(state)
        was_running = processes.end_all(self.folder)
        swap.discard(self.home.path)
        return was_running

    def _state(self) -> dict[str, int]:
        with suppress(FileNotFoundError, ValueError):
            return dict(json.loads(self._state_file.read_bytes()))
        return {}

    def _save_state(self, state: dict[str, int]) -> None:
        with replacing(self._state_file) as draft:
            draft.write_text(json.dumps(state))

    def _address(self, bolt: int, http: int) -> Address:
        return Address(
            bolt=f"bolt://{settings.HOST}:{bolt}",
            console=f"http://{settings.HOST}:{http}/browser/",
            user=settings.USER,
            password=self.password_file.read_text(),
            database=settings.DATABASE,
        )
