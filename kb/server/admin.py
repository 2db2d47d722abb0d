"""Neo4j's offline tools: import, dump and load. The server of `folder` must be stopped."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from kb.errors import ServerError
from kb.progress import task
from kb.server import java, processes, settings

DUMP = f"{settings.DATABASE}.dump"

# The importer reads the edges, and then goes over them in passes that are each much quicker.
_READING_COST, _LATER_PASSES = 6, 4
_RECORDS_DONE = re.compile(r"\] *[\d.]+[KMB]? \S *([\d.]+)([KMB]?)$")  # [---]1.06M ∆ 880K


def import_csv(
    folder: Path, workspace: Path, nodes: Sequence[Path], relationships: Sequence[Path], edges: int
) -> None:
    """Make `workspace`/data from CSV files that hold about this many edges."""
    workspace.mkdir()
    # The importer reads a path as a pattern and splits it at commas, so it gets plain names.
    inputs = []
    for kind, paths in (("nodes", nodes), ("relationships", relationships)):
        for number, path in enumerate(paths):
            link = workspace / f"{kind}{number}{path.suffix}"
            link.symlink_to(path.resolve())
            inputs.append(f"--{kind}={link.name}")
    lines = _run(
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
    with task("Importing the graph", edges * (_READING_COST + _LATER_PASSES) or None) as advance:
        cost = 1
        for line in lines:
            if ", started " in line:
                cost = _READING_COST if line.startswith("Relationships,") else 1
            elif done := _RECORDS_DONE.search(line):
                advance(cost * float(done[1]) * 1000 ** " KMB".index(done[2] or " "))


def dump(folder: Path, destination: Path) -> Path:
    """Dump the database of `folder` into the folder `destination`, and return the file."""
    list(_run(folder, folder, ["dump", settings.DATABASE], f"--to-path={destination}"))
    return destination / DUMP


def load(folder: Path, workspace: Path, source: Path) -> None:
    """Make `workspace`/data from the dump in the folder `source`."""
    list(_run(folder, workspace, ["load", settings.DATABASE], f"--from-path={source}"))


def _run(folder: Path, workspace: Path, action: Sequence[str], *options: str) -> Iterator[str]:
    """Yield the tool's output as it comes, and raise at its end if it failed."""
    settings.write_configuration(workspace, {})
    places = {"NEO4J_HOME": str(workspace), "NEO4J_CONF": str(workspace / "conf")}
    output = []
    with subprocess.Popen(
        [*java.Java(folder).admin(), "database", *action, "--verbose", *options],
        cwd=workspace,
        env=processes.environment() | places,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as tool:
        try:
            for line in tool.stdout or ():
                output.append(line)
                yield line
        except BaseException:
            tool.kill()
            raise
    if tool.returncode:
        raise ServerError(f"Neo4j's {action[0]} failed: {java.cause(''.join(output))}.")
