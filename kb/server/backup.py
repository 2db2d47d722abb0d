"""A whole home as one zip file: a Neo4j dump, and the files that cannot be made again."""

import json
import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath

from kb.errors import InputError, KBError
from kb.home import FORMAT_VERSION, Home, replacing, require_format
from kb.progress import task
from kb.server import admin, install, swap
from kb.server.local import LocalServer

_MANIFEST = "backup.json"
_LONGEST_MANIFEST = 65_536
_COMPRESSED_ALREADY = (".dump", ".parquet")


def kept_paths(home: Home) -> list[Path]:
    """What a backup holds beside the graph."""
    return [home.ledger, home.text, home.counts, home.models, home.reports, home.path / "review"]


def holds_data(server: LocalServer) -> bool:
    """Whether a restore would overwrite anything."""
    return server.has_database or any(path.exists() for path in kept_paths(server.home))


def check_destination(home: Home, file: Path, overwrite: bool) -> None:
    """Refuse a place for a backup before anything is stopped for it."""
    if file.is_dir() or not file.parent.is_dir():
        raise InputError(f"{file} is no file in an existing folder. Name one, such as kb.zip.")
    ours = [*kept_paths(home), home.manifest, home.server, home.cache]
    if any(file.resolve().is_relative_to(path) for path in ours):
        raise InputError(f"{file} is part of the home. Put the backup outside {home.path}.")
    if file.exists() and not overwrite:
        raise InputError(f"{file} exists. Name another file, or add --force to replace it.")


def write(server: LocalServer, file: Path) -> None:
    """Write the backup, leaving the server stopped. The caller holds the writer's lock."""
    home = server.home
    with server.stopped() as scratch, replacing(file) as draft:
        members = dict(_members(home, scratch))
        if server.has_database:
            members[admin.DUMP] = admin.dump(server.folder, scratch)
        draft.touch(mode=0o600)
        with (
            task("Writing the backup", len(members)) as advance,
            zipfile.ZipFile(draft, "w", compresslevel=1, strict_timestamps=False) as archive,
        ):
            manifest = {"format": FORMAT_VERSION, "neo4j": install.VERSION, "files": len(members)}
            archive.writestr(_MANIFEST, json.dumps(manifest))
            for name, path in members.items():
                stored = name.endswith(_COMPRESSED_ALREADY)
                archive.write(path, name, zipfile.ZIP_STORED if stored else zipfile.ZIP_DEFLATED)
                advance(1)
        _flush(draft)


def _members(home: Home, scratch: Path) -> Iterator[tuple[str, Path]]:
    for root in filter(Path.exists, kept_paths(home)):
        if root == home.ledger:
            # Through SQLite, which first rolls back what a killed writer left.
            copy = scratch / root.name
            with closing(sqlite3.connect(root)) as live, closing(sqlite3.connect(copy)) as target:
                live.backup(target)
            yield root.name, copy
            continue
        for path in [root, *sorted(root.rglob("*"))]:
            name = path.relative_to(home.path).as_posix()
            # Readers make and replace the .arrays files at any time, from the rest.
            if "/.draft-" not in name and path.suffix != ".arrays":
                yield name, path


def verify(home: Home, file: Path) -> None:
    """Refuse a file that is no backup, is damaged, or would not fit in the home."""
    with _opened(file) as archive:
        with archive.open(_MANIFEST) as stream:
            manifest = json.loads(stream.read(_LONGEST_MANIFEST))
        require_format(manifest["format"], file)
        names = set(archive.namelist()) - {_MANIFEST}
        if len(names) != manifest["files"]:
            raise zipfile.BadZipFile("files are missing or were added")
        allowed = {admin.DUMP, *(path.name for path in kept_paths(home))}
        for name in names:
            parts = PurePosixPath(name).parts
            if not parts or parts[0] not in allowed or ".." in parts:
                raise zipfile.BadZipFile(f"{name} has no place in a home")
        needed = sum(member.file_size for member in archive.infolist())
        free = shutil.disk_usage(next(filter(Path.exists, [home.path, *home.path.parents]))).free
        if needed > free:
            raise KBError(
                f"{file} unpacks to {needed >> 20} MB, and {home.path} has {free >> 20} MB free. "
                "Free some space, or name another --home."
            )
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} fails its checksum")


def restore(server: LocalServer, file: Path) -> None:
    """Replace the home's contents with a verified backup. The caller holds the writer's lock."""
    home = server.home
    # The old journal and cache would be taken for those of the restored home.
    names = [path.name for path in [*kept_paths(home), home.cache]]
    names += [f"{home.ledger.name}-journal", server.data.relative_to(home.path).as_posix()]
    with server.stopped() as staging:
        with _opened(file) as archive:
            for member in archive.infolist():
                _flush(Path(archive.extract(member, staging)))
        if (staging / admin.DUMP).exists():
            admin.load(server.folder, staging / server.folder.name, staging)
        swap.commit(home.path, staging, names)


@contextmanager
def _opened(file: Path) -> Iterator[zipfile.ZipFile]:
    if not file.is_file():
        raise InputError(f"There is no file {file}. Name one that `kb backup` wrote.")
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(
            f"{file} is damaged or is no backup ({str(error).strip(chr(34))}). "
            "Nothing was changed. Name a whole file that `kb backup` wrote."
        ) from error


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
