"""Keeps other processes and threads off a file or folder. The system frees a lock whose holder dies."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def locked(path: Path, *, busy: Exception | None = None, notice: str = "") -> Iterator[None]:
    """Holds the lock file `path`. If another has it, raises `busy`, or else logs `notice` and waits."""
    lock = FileLock(path)  # It makes the folder.
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if busy:
            raise busy from None
        if notice:
            logging.getLogger("thinkact").warning("%s", notice)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
