"""The command line's threads: LangGraph's SQLite checkpoints, and an index of them, in one file."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from typing import Any

from filelock import FileLock, Timeout
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from thinkact.core.steps import plain
from thinkact.errors import InputError, ThinkactError
from thinkact.graph.react import graph
from thinkact.util.database import open_database
from thinkact.util.environment import data_folder

FORMAT_VERSION = 1
MAX_NAME_LENGTH = 200


def open_threads() -> AbstractContextManager["Threads"]:
    return open_database(data_folder() / "threads.sqlite", FORMAT_VERSION, Threads)


class Threads:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.checkpointer = SqliteSaver(connection, serde=_CheckedSerializer())
        self.checkpointer.setup()
        connection.execute(
            "CREATE TABLE IF NOT EXISTS threads (name TEXT PRIMARY KEY, question, updated, options)"
        )

    def __contains__(self, name: str) -> bool:
        return bool(self._connection.execute("SELECT 1 FROM threads WHERE name = ?", [name]).fetchone())

    def index(self) -> list[dict[str, str]]:
        """Each thread with its first question, the newest first."""
        rows = self._connection.execute("SELECT name, updated, question FROM threads ORDER BY updated DESC")
        return [dict(zip(("thread", "updated", "question"), row, strict=True)) for row in rows]

    def note(self, name: str, question: str, options: dict[str, Any]) -> None:
        """Keeps the options of the latest question, which resuming it and the next question need."""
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
        """Each question with the fields of its result. One that was cut short is `unfinished`."""
        self.options(name)
        state = graph.copy({"checkpointer": self.checkpointer}).get_state(
            {"configurable": {"thread_id": name}}
        )
        results = list(state.values.get("results", []))
        if "asked" in state.values and not state.values["status"]:
            result = {name: state.values[name] for name in ("answer", "sources", "usage", "details")}
            result["status"] = "paused" if state.interrupts else "unfinished"
            result["trajectory"] = list(map(plain, state.values["trajectory"]))
            results.append({"question": state.values["asked"], **result})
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
        lock = FileLock(data_folder() / "locks" / hashlib.sha256(name.encode()).hexdigest()[:16], timeout=0)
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
