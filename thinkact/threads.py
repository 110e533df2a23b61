"""The command line's threads: LangGraph's SQLite checkpoints, and an index of them, in one file."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from thinkact.environment import data_folder
from thinkact.errors import InputError, ThinkactError
from thinkact.graph.react import graph
from thinkact.steps import plain

FORMAT_VERSION = 1
MAX_NAME_LENGTH = 200


@contextmanager
def open_threads() -> Iterator["Threads"]:
    """Any failure of the file, in the block too, becomes an error that names it."""
    path = data_folder() / "threads.sqlite"
    try:
        with closing(_connect(path)) as connection:
            yield Threads(connection, path)
    except sqlite3.Error as error:
        raise _store_error(path, error) from error


class Threads:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection, self._path = connection, path
        self.checkpointer = SqliteSaver(connection, serde=_CheckedSerializer())
        with FileLock(path.with_suffix(".lock")):  # two processes may both be the first
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise ThinkactError(
                    f"{path} has format {version}, from a newer thinkact. Upgrade to open it."
                )
            self.checkpointer.setup()
            if version == 0:
                connection.executescript(
                    "CREATE TABLE IF NOT EXISTS threads (name TEXT PRIMARY KEY, question, updated, options);"
                    f"PRAGMA user_version = {FORMAT_VERSION};"
                )

    def index(self) -> list[dict[str, str]]:
        """Each thread with its first question, the newest first."""
        rows = self._connection.execute("SELECT name, updated, question FROM threads ORDER BY updated DESC")
        return [dict(zip(("thread", "updated", "question"), row, strict=True)) for row in rows]

    def note(self, name: str, question: str, options: dict[str, Any]) -> None:
        """Keeps the options of the latest question, which resuming it needs."""
        with self._connection:
            row = (name, question, datetime.now(UTC).isoformat(timespec="milliseconds"), json.dumps(options))
            self._connection.execute(
                "INSERT INTO threads VALUES (?, ?, ?, ?) "
                "ON CONFLICT DO UPDATE SET updated = excluded.updated, options = excluded.options",
                row,
            )

    def options(self, name: str) -> dict[str, Any]:
        row = self._connection.execute("SELECT options FROM threads WHERE name = ?", [name]).fetchone()
        if row is None:
            raise InputError(f"There is no thread named {name!r}. `thinkact threads list` names them.")
        return dict(json.loads(row[0]))

    def results(self, name: str) -> list[dict[str, Any]]:
        """Each question with the fields of its result. The status of one that did not end is `unfinished`."""
        self.options(name)
        state = graph.copy({"checkpointer": self.checkpointer}).get_state(
            {"configurable": {"thread_id": name}}
        )
        results = list(state.values.get("results", []))
        if "asked" in state.values and not state.values["status"]:
            steps = list(map(plain, state.values["trajectory"]))
            results.append({"question": state.values["asked"], "status": "unfinished", "trajectory": steps})
        return results

    def delete(self, name: str) -> None:
        self.options(name)
        with self.claimed(name):
            self.checkpointer.delete_thread(name)
            with self._connection:
                self._connection.execute("DELETE FROM threads WHERE name = ?", [name])

    @contextmanager
    def claimed(self, name: str) -> Iterator[None]:
        """Keeps other processes off one thread, where their steps would interleave."""
        if not name.strip() or not name.isprintable() or len(name) > MAX_NAME_LENGTH:
            raise InputError(f"A thread's name is 1 to {MAX_NAME_LENGTH} printable characters.")
        lock = FileLock(
            self._path.parent / "locks" / hashlib.sha256(name.encode()).hexdigest()[:16], timeout=0
        )
        try:
            lock.acquire()
        except Timeout:
            raise ThinkactError(
                f"Another process is using the thread {name!r}. Wait for it to end."
            ) from None
        try:
            yield
        finally:
            lock.release()


class _CheckedSerializer(JsonPlusSerializer):
    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        try:
            return super().loads_typed(data)
        except (ValueError, TypeError, NotImplementedError) as error:
            raise sqlite3.DatabaseError(f"a checkpoint cannot be read: {error}") from error


def _connect(path: Path) -> sqlite3.Connection:
    try:
        (path.parent / "locks").mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError as error:
        raise _store_error(path, error) from error
    return sqlite3.connect(path, timeout=30, check_same_thread=False)


def _store_error(path: Path, error: Exception) -> ThinkactError:
    if type(error) is sqlite3.DatabaseError:
        return ThinkactError(
            f"{path} is damaged ({error}). It is left as it is: move it away to start afresh."
        )
    return ThinkactError(
        f"Cannot use {path} ({error}). If the disk is full, free some room; or set THINKACT_HOME to another "
        "folder. What was stored is kept."
    )
