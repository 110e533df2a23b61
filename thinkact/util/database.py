"""Opens the SQLite files that hold a user's data. Each has a format version, and is never overwritten."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from thinkact.errors import ThinkactError

Store = TypeVar("Store")


@contextmanager
def open_database(
    path: Path, version: int, set_up: Callable[[sqlite3.Connection], Store], **options: Any
) -> Iterator[Store]:
    """`set_up` creates what is missing. Any failure of the file, in the block too, is named in an error."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError as error:
        raise _unusable(path, error) from error
    try:
        with closing(sqlite3.connect(path, timeout=30, check_same_thread=False, **options)) as connection:
            with FileLock(path.with_suffix(".lock")):  # two processes may both be the first
                (found,) = connection.execute("PRAGMA user_version").fetchone()
                if found > version:
                    raise ThinkactError(
                        f"{path} has format {found}, from a newer thinkact. Upgrade to open it."
                    )
                store = set_up(connection)
                if found == 0:
                    connection.execute(f"PRAGMA user_version = {version}")
            yield store
    except sqlite3.Error as error:
        raise _unusable(path, error) from error


def _unusable(path: Path, error: Exception) -> ThinkactError:
    if type(error) is sqlite3.DatabaseError:
        return ThinkactError(
            f"{path} is damaged ({error}). It is left as it is: move it away to start afresh."
        )
    return ThinkactError(
        f"Cannot use {path} ({error}). If the disk is full, free some room; or use another folder "
        "(THINKACT_HOME holds threads and lessons). What was stored is kept."
    )
