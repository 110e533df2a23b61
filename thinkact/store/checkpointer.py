"""LangGraph's SQLite checkpointer, for sync and async graphs alike, with failures that name their cause."""

import sqlite3
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from langgraph.checkpoint.base import CheckpointTuple
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from thinkact.util.database import StoreError, naming_failures

RUN_ID = "json_extract(CAST(metadata AS TEXT), '$.run_id')"


class Checkpointer(SqliteSaver):
    """The async methods block on purpose: an event loop can send nothing on until the step is on disk."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        super().__init__(connection, serde=_CheckedSerializer())
        self.path = path

    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        """All or nothing. SqliteSaver's own commits what a failed write had got through."""
        with naming_failures(self.path), self.lock, self.conn, closing(self.conn.cursor()) as cursor:
            try:
                yield cursor
            except sqlite3.IntegrityError as error:  # the schema's triggers
                raise StoreError(str(error)) from None

    def delete_for_runs(self, run_ids: Sequence[str]) -> None:
        where = "thread_id = ? AND checkpoint_ns = ? AND"
        with self.cursor() as cursor:
            for run_id in run_ids:
                doomed = cursor.execute(
                    "SELECT parent_checkpoint_id, thread_id, checkpoint_ns, checkpoint_id FROM checkpoints "
                    f"WHERE {RUN_ID} = ? ORDER BY checkpoint_id DESC",
                    [run_id],
                )
                for parent, *key in doomed.fetchall():
                    cursor.execute(f"DELETE FROM checkpoints WHERE {where} checkpoint_id = ?", key)
                    cursor.execute(f"DELETE FROM writes WHERE {where} checkpoint_id = ?", key)
                    # A state is rebuilt from its ancestors, so a gap would lose every earlier answer.
                    adopt = "UPDATE checkpoints SET parent_checkpoint_id = ?"
                    cursor.execute(f"{adopt} WHERE {where} parent_checkpoint_id = ?", [parent, *key])

    async def adelete_for_runs(self, run_ids: Sequence[str]) -> None:
        self.delete_for_runs(run_ids)

    async def aget_tuple(self, *arguments: Any, **keywords: Any) -> Any:
        return self.get_tuple(*arguments, **keywords)

    async def aget_delta_channel_history(self, **keywords: Any) -> Any:
        return self.get_delta_channel_history(**keywords)

    async def alist(self, *arguments: Any, **keywords: Any) -> AsyncIterator[CheckpointTuple]:
        for found in [*self.list(*arguments, **keywords)]:  # `list` holds the lock until its end
            yield found

    async def aput(self, *arguments: Any, **keywords: Any) -> Any:
        return self.put(*arguments, **keywords)

    async def aput_writes(self, *arguments: Any, **keywords: Any) -> None:
        self.put_writes(*arguments, **keywords)


class _CheckedSerializer(JsonPlusSerializer):
    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        try:
            return super().loads_typed(data)
        except (ValueError, TypeError, NotImplementedError) as error:
            raise sqlite3.DatabaseError(f"a checkpoint cannot be read: {error}") from error
