"""Neo4j's jars: downloaded once per user, and checked against the committed checksums."""

import hashlib
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path, PurePosixPath

from filelock import FileLock
from platformdirs import user_cache_path

from kb.errors import ServerError
from kb.home import replacing
from kb.progress import log, task

VERSION = "5.26.30"
_DOWNLOADS_AT_ONCE = 8
_TIMEOUT_SECONDS = 60


def cache_folder() -> Path:
    """Where this user's copy of Neo4j is kept."""
    root = os.environ.get("KB_CACHE") or user_cache_path("japanese-isa-kb")
    return Path(root).expanduser().resolve() / f"neo4j-{VERSION}"


def checksums() -> dict[str, str]:
    """The SHA-256 of every jar, by its path in a Maven repository."""
    lines = files("kb.server").joinpath("data/jars.sha256").read_text("ascii").splitlines()
    return {path: digest for digest, path in map(str.split, lines)}


def install(wanted: Mapping[str, str], folder: Path) -> list[Path]:
    """Fetch the jars that `folder` lacks or holds damaged, and return the paths of all."""
    jars = {path: folder / PurePosixPath(path).name for path in wanted}

    def lacking() -> list[str]:
        return [path for path, jar in jars.items() if _digest(jar) != wanted[path]]

    # The first look takes no lock, so that a complete cache may be read-only.
    if lacking():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".lock"):
                _download_all({path: (jars[path], wanted[path]) for path in lacking()})
        except OSError as error:
            raise ServerError(
                f"Cannot write Neo4j to {folder}: {error.strerror}. "
                "Set KB_CACHE to a writable folder with 400 MB free."
            ) from error
    return list(jars.values())


def _digest(jar: Path) -> str | None:
    try:
        with jar.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def _download_all(jars: Mapping[str, tuple[Path, str]]) -> None:
    if not jars:
        return
    log.info("Downloading Neo4j Community %s (GPL-3.0): %d files, once.", VERSION, len(jars))
    pool = ThreadPoolExecutor(_DOWNLOADS_AT_ONCE)
    try:
        with task("Downloading Neo4j", len(jars)) as advance:
            for _ in pool.map(lambda path: _download(path, *jars[path]), jars):
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)


def _download(path: str, jar: Path, digest: str) -> None:
    from jgo.constants import MAVEN_CENTRAL_URL
    from requests import Session
    from requests.adapters import HTTPAdapter
    from urllib3.util import Retry

    repository = (os.environ.get("KB_MAVEN_MIRROR") or MAVEN_CENTRAL_URL).rstrip("/")
    # A mirror's URL may hold a password.
    shown = repository.rpartition("@")[2]
    retry = Retry(3, backoff_factor=0.3, status_forcelist=(429, 500, 502, 503, 504))
    try:
        with Session() as session:
            session.mount(repository, HTTPAdapter(max_retries=retry))
            response = session.get(f"{repository}/{path}", timeout=_TIMEOUT_SECONDS)
    except OSError as error:
        raise _failure(jar, shown, type(error).__name__) from error
    if not response.ok:
        raise _failure(jar, shown, f"HTTP {response.status_code}")
    if hashlib.sha256(response.content).hexdigest() != digest:
        raise _failure(jar, shown, "its checksum is wrong, so it was discarded")
    with replacing(jar) as draft:
        draft.write_bytes(response.content)


def _failure(jar: Path, repository: str, cause: str) -> ServerError:
    return ServerError(
        f"Could not download Neo4j ({jar.name} from {repository}): {cause}. "
        "Check the network and HTTPS_PROXY and run the command again; finished files are kept. "
        "Or set KB_MAVEN_MIRROR to a Maven mirror, or KB_NEO4J_URI to a server of your own."
    )
