"""Fetch the newest complete dump from Wikimedia or a mirror, resuming and verifying it.

The layout is Wikimedia's: `WIKI/` lists a folder for each date, and `WIKI/DATE/dumpstatus.json`
gives each job's state with the size and SHA-1 of its files.
"""

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import NamedTuple, cast
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from kb.loaders.errors import InputError, KBError

_HEADERS = {"User-Agent": "japanese-isa-kb (dump download)"}  # Wikimedia refuses the default
_TIMEOUT = 60  # seconds of silence
_FRUITLESS_ATTEMPTS = 3
_MAX_LISTING = 16 << 20
_BLOCK = 1 << 20
_DATE_LINK = re.compile(rb'href="(?:[^"]*/)?(\d{8})/?"')


class RemoteDump(NamedTuple):
    name: str
    url: str
    size: int
    sha1: str


def find_dump(mirror: str, wiki: str, date: str | None = None) -> RemoteDump:
    """The multistream articles dump of `date`, or the newest that is finished."""
    if not mirror.startswith(("https://", "http://")):
        raise InputError(f"The mirror {mirror} is no web address. Start it with https://.")
    if date and not re.fullmatch(r"\d{8}", date):
        raise InputError(f"{date} is no dump date. Write it as 20240601.")
    root = f"{mirror.rstrip('/')}/{wiki}"
    dates = [date] if date else [d.decode() for d in _DATE_LINK.findall(_read(f"{root}/"))]
    for day in sorted(set(dates), reverse=True):
        name = f"{wiki}-{day}-pages-articles-multistream.xml.bz2"
        status = f"{root}/{day}/dumpstatus.json"
        try:
            for job in json.loads(_read(status) or b"{}").get("jobs", {}).values():
                if job["status"] == "done" and (file := job.get("files", {}).get(name)):
                    return RemoteDump(name, f"{root}/{day}/{name}", int(file["size"]), file["sha1"])
        except (ValueError, KeyError, AttributeError, TypeError) as error:
            raise KBError(f"{status} is no dump status file. Try another --mirror.") from error
    raise KBError(f"{root}/{date or ''} has no finished dump. Try another --date or --mirror.")


def fetch(dump: RemoteDump, folder: Path, advance: Callable[[float], None]) -> Path:
    """Download into `folder`. The file gets its name only once its checksum is right."""
    target, part = folder / dump.name, folder / f"{dump.name}.part"
    if target.exists():
        if _sha1(target) != dump.sha1:
            raise InputError.at(target, None, "it differs from the published dump. Move it away.")
        advance(dump.size)
        return target
    folder.mkdir(parents=True, exist_ok=True)
    part.touch()
    have = part.stat().st_size
    if dump.size - have > shutil.disk_usage(folder).free:
        raise KBError(f"{folder} has no room for {dump.size:,} bytes. Choose another --folder.")
    advance(have)
    fruitless = 0
    while have < dump.size:
        cause = "the connection closed"
        try:
            _continue(dump, part, advance)
        except (OSError, HTTPException) as error:
            cause = str(error)
        fruitless += part.stat().st_size <= have
        have = part.stat().st_size
        if have < dump.size and fruitless == _FRUITLESS_ATTEMPTS:
            raise KBError(
                f"{dump.url} stopped at {have:,} of {dump.size:,} bytes ({cause}). "
                "Run the command again to resume."
            )
    if _sha1(part) != dump.sha1:
        part.unlink()
        raise KBError(f"{dump.url} arrived with a wrong checksum and was deleted. Try again.")
    return part.replace(target)


def _continue(dump: RemoteDump, part: Path, advance: Callable[[float], None]) -> None:
    have = part.stat().st_size
    with _open(dump.url, {"Range": f"bytes={have}-"}) as response:
        resumed = response.status == HTTPStatus.PARTIAL_CONTENT
        if not resumed:
            advance(-have)
        with part.open("ab" if resumed else "wb") as file:
            while block := response.read1(min(_BLOCK, dump.size - file.tell())):
                advance(file.write(block))


def _open(url: str, headers: dict[str, str]) -> HTTPResponse:
    return cast(HTTPResponse, urlopen(Request(url, headers=_HEADERS | headers), timeout=_TIMEOUT))


def _read(url: str) -> bytes:
    """A small page, or nothing if it is not there."""
    try:
        with _open(url, {}) as response:
            return response.read(_MAX_LISTING)
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError) and error.code == HTTPStatus.NOT_FOUND:
            return b""
        raise KBError(f"Could not read {url} ({error}). Check the network or --mirror.") from error


def _sha1(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()
