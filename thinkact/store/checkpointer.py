"""LangGraph's SQLite checkpointer, for sync and async graphs alike, with failures that name their cause."""

import sqlite3
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple, DeltaChannelHistory
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from thinkact.util.database import StoreError, naming_failures

RUN_ID = "json_extract(CAST(metadata AS TEXT), '$.run_id')"
HISTORIES_KEPT = 16

Histories = Mapping[str, DeltaChannelHistory]


class Checkpointer(SqliteSaver):
    """The async methods block on purpose: an event loop can send nothing on until the step is on disk."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        super().__init__(connection, serde=_CheckedSerializer())
        self.path = path
        self._histories: dict[tuple[Any, str], tuple[str, Histories]] = {}
        """For the threads read last, oldest first: a checkpoint's id, and the writes that led to it."""

    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        """All or nothing. SqliteSaver's own commits what a failed write had got through."""
        with naming_failures(self.path), self.lock, self.conn, closing(self.conn.cursor()) as cursor:
            try:
                yield cursor
            except sqlite3.IntegrityError as error:  # the schema's triggers
                raise StoreError(str(error)) from None

    def get_delta_channel_history(self, *, config: RunnableConfig, channels: Sequence[str]) -> Histories:
        """Reads only what the thread has gained since last time, so that long threads stay quick."""
        if not (target := self.get_tuple(config)):
            return super().get_delta_channel_history(config=config, channels=channels)
        key = target.config["configurable"]["thread_id"], config["configurable"].get("checkpoint_ns", "")
        known = self._histories.pop(key, None)
        histories = self._extended(target, *known) if known else {}
        unknown = [channel for channel in channels if channel not in histories]
        histories = {**histories, **super().get_delta_channel_history(config=target.config, channels=unknown)}
        self._histories[key] = target.checkpoint["id"], histories
        for old in [*self._histories][:-HISTORIES_KEPT]:
            self._histories.pop(old, None)
        return {channel: histories[channel] for channel in channels}

    def _extended(self, target: CheckpointTuple, known_id: str, known: Histories) -> Histories:
        """Empty unless the target descends from the known checkpoint."""
        steps = [target]
        while steps[-1].checkpoint["id"] != known_id:
            parent = steps[-1].parent_config
            if not parent or steps[-1].checkpoint["id"] < known_id or not (step := self.get_tuple(parent)):
                return {}
            steps.append(step)
        histories: dict[str, DeltaChannelHistory] = {
            channel: {**history, "writes": [*history["writes"]]} for channel, history in known.items()
        }
        for step in reversed(steps[1:]):
            snapshots = step.checkpoint["channel_values"]
            for channel in histories.keys() & snapshots.keys():
                histories[channel] = {"seed": snapshots[channel], "writes": []}
            for write in step.pending_writes or ():
                if write[1] in histories:
                    histories[write[1]]["writes"].append(write)
        return histories

    def delete_for_runs(self, run_ids: Sequence[str]) -> None:
        self._histories.clear()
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
