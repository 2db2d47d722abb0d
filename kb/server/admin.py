"""Neo4j's offline tools: import, dump and load. The server of `folder` must be stopped."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from kb.errors import ServerError
from kb.server import java, processes, settings

DUMP = f"{settings.DATABASE}.dump"


def import_csv(
    folder: Path, workspace: Path, nodes: Sequence[Path], relationships: Sequence[Path]
) -> None:
    """Make `workspace`/data from CSV files."""
    workspace.mkdir()
    # The importer reads a path as a pattern and splits it at commas, so it gets plain names.
    inputs = []
    for kind, paths in (("nodes", nodes), ("relationships", relationships)):
        for number, path in enumerate(paths):
            link = workspace / f"{kind}{number}{path.suffix}"
            link.symlink_to(path.resolve())
            inputs.append(f"--{kind}={link.name}")
    _run(
        folder,
        workspace,
        ["import", "full", settings.DATABASE],
        "--id-type=integer",
        "--array-delimiter=U+001F",
        "--multiline-fields=true",  # slower, but a file's name may hold a line break
        "--bad-tolerance=0",
        f"--max-off-heap-memory={settings.memory_megabytes()}m",
        *inputs,
    )


def dump(folder: Path, destination: Path) -> Path:
    """Dump the database of `folder` into the folder `destination`, and return the file."""
    _run(folder, folder, ["dump", settings.DATABASE], f"--to-path={destination}")
    return destination / DUMP


def load(folder: Path, workspace: Path, source: Path) -> None:
    """Make `workspace`/data from the dump in the folder `source`."""
    _run(folder, workspace, ["load", settings.DATABASE], f"--from-path={source}")


def _run(folder: Path, workspace: Path, action: Sequence[str], *options: str) -> None:
    settings.write_configuration(workspace, {})
    places = {"NEO4J_HOME": str(workspace), "NEO4J_CONF": str(workspace / "conf")}
    done = subprocess.run(
        [*java.Java(folder).admin(), "database", *action, "--verbose", *options],
        cwd=workspace,
        env=processes.environment() | places,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise ServerError(f"Neo4j's {action[0]} failed: {java.cause(done.stdout)}.")
