"""A DuckDB database on disk that works within a memory limit and outlives a kill."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from kb.loaders.errors import KBError

_THREAD_MEMORY = 2**28  # each thread holds buffers that cannot spill


def _connect(folder: Path) -> duckdb.DuckDBPyConnection:
    folder.mkdir(exist_ok=True)
    settings: dict[str, str | bool | int | float | list[str]] = {
        "temp_directory": str(folder / "spill"),
        "preserve_insertion_order": False,
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        # These turn sorts and windows, which spill best, into heaps and aggregates.
        "disabled_optimizers": "top_n,top_n_window_elimination",
    }
    # DuckDB takes ? for the start of a URL's query. Without a file it still spills, but forgets.
    file = str(folder.resolve() / "steps.duckdb")
    return duckdb.connect(":memory:" if "?" in file else file, config=settings)


def _limit(database: duckdb.DuckDBPyConnection, memory: int) -> None:
    # DuckDB's defaults heed a container's limits, which the machine's totals do not.
    [(usable, threads)] = database.sql(
        "SELECT parse_formatted_bytes(current_setting('memory_limit')), current_setting('threads')"
    ).fetchall()
    memory = min(memory, usable * 2 // 5)
    database.execute(f"SET threads = {max(1, min(threads, memory // _THREAD_MEMORY))}")
    database.execute(f"SET memory_limit = '{memory}B'")
    database.execute("SET enable_progress_bar = false")


@contextmanager
def spilling_database(folder: Path, memory: int) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open the folder's database with the tables that earlier runs finished.

    It takes `memory` bytes, or less in a small machine or container.
    """
    shutil.rmtree(folder / "spill", ignore_errors=True)
    try:
        try:
            database = _connect(folder)
        except duckdb.Error:  # a kill cut its header short
            shutil.rmtree(folder)
            database = _connect(folder)
        with database:
            _limit(database, memory)
            yield database
    except duckdb.Error as error:
        cause = str(error).partition("\n")[0]
        # DuckDB also reports a disk too full to spill to as a lack of memory.
        if isinstance(error, duckdb.OutOfMemoryException) and "temp_directory_size" not in str(
            error
        ):
            fix = "Give the machine or container more memory"
        else:
            fix = f"Check that the disk of {folder.parent} has room and that no file is damaged"
        raise KBError(f"DuckDB stopped ({cause}). {fix}, and run the command again.") from error
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # how DuckDB passes on Ctrl-C
            raise KeyboardInterrupt from None
        raise
