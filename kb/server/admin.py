"""Neo4j's offline tools: import, dump and load. The server of `folder` must be stopped."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from kb.errors import ServerError
from kb.server import java, settings


def import_csv(
    folder: Path, workspace: Path, nodes: Sequence[Path], relationships: Sequence[Path]
) -> None:
    """Make `workspace`/data from CSV files."""
    _keep_accounts(folder, workspace)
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
        "--multiline-fields=true",
        "--bad-tolerance=0",
        f"--max-off-heap-memory={settings.memory_megabytes()}m",
        *inputs,
    )


def _keep_accounts(folder: Path, workspace: Path) -> None:
    """Copy the system database, which holds the accounts and is slow to create."""
    workspace.mkdir(exist_ok=True)
    for part in ("data/databases/system", "data/transactions/system"):
        if (folder / part).is_dir():
            shutil.copytree(folder / part, workspace / part)


def _run(folder: Path, workspace: Path, action: Sequence[str], *options: str) -> None:
    settings.write_configuration(workspace, {})
    done = subprocess.run(
        [*java.command(folder), "org.neo4j.cli.AdminTool", "database", *action, *options],
        cwd=workspace,
        env={**os.environ, "NEO4J_HOME": str(workspace), "NEO4J_CONF": str(workspace / "conf")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise ServerError(f"Neo4j's {action[0]} failed: {java.cause(done.stdout)}")
