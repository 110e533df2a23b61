"""Keeps a tool call from being started twice: after a timeout, after a cancel, and after a crash."""

import json
import os
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from langgraph.config import get_config

from thinkact.loop.state import ActInput
from thinkact.tools.results import ToolOutput
from thinkact.util.background import await_from_thread, has_async_caller, in_thread

MAX_CALLS = 10_000
"""Runs that were cut short and never resumed leave theirs behind, so the oldest are let go."""

_STARTED = "tool_started"
_START_UP = uuid.uuid4().hex


@dataclass
class Call:
    future: Future[ToolOutput]
    call_id: str
    delivered: bool = False
    """`act` has seen it end. It is kept until `observe` runs, since a cancel can still lose act's result."""


_calls: dict[tuple[str, ...], Call] = {}
_lock = threading.Lock()


def this_process() -> str:
    return f"{_START_UP}-{os.getpid()}"


def earlier_call(job: ActInput) -> Call | None:
    """The same call, if it was started for this question and has not been observed."""
    return _calls.get(_key(job))


def start_call(job: ActInput, work: Callable[[], ToolOutput]) -> Call:
    with _lock:
        if len(_calls) >= MAX_CALLS:
            del _calls[next(iter(_calls))]
        call = _calls[_key(job)] = Call(Future(), job["call"].get("id", ""))
    # Listed before it starts, so that Ctrl-C can leave no call running unlisted.
    in_thread(work, call.future)
    return call


def drop_call(job: ActInput) -> None:
    with _lock:
        _calls.pop(_key(job), None)


def drop_calls(run: str, only_delivered: bool = False) -> None:
    with _lock:
        for key in [key for key, call in _calls.items() if key[0] == run]:
            if _calls[key].delivered or not only_delivered:
                del _calls[key]


def record_start() -> None:
    """Stores a mark beside the checkpoint before the tool starts, for any process that resumes the run."""
    task = get_config()["configurable"]["__pregel_task_id"]
    _ask_checkpointer("put_writes", [(_STARTED, task)], str(uuid.uuid5(uuid.NAMESPACE_OID, task)))


def was_cut_short(job: ActInput) -> bool:
    """Whether another process started this job's tool, and ended before the tool did."""
    if job.get("process") == this_process() or not (saved := _ask_checkpointer("get_tuple")):
        return False
    task = get_config()["configurable"]["__pregel_task_id"]
    # Release 0.1 stored no marks, so any of its jobs may have been started.
    was_started = "process" not in job or any(
        tuple(write[1:]) == (_STARTED, task) for write in saved.pending_writes
    )
    # An interrupt shows that the tool paused to ask, and a result that someone is replaying the step.
    return was_started and all(
        channel == "__error__" for by, channel, _ in saved.pending_writes if by == task
    )


def _ask_checkpointer(method: str, *arguments: Any) -> Any:
    """About the checkpoint that this step began from."""
    config = get_config()["configurable"]
    if not (saver := config.get("__pregel_checkpointer")):
        return None
    graph = config["checkpoint_ns"].rpartition("|")[0]
    place = {
        "thread_id": config["thread_id"],
        "checkpoint_ns": graph,
        "checkpoint_id": config["checkpoint_map"][graph],
    }
    if has_async_caller():
        return await_from_thread(getattr(saver, f"a{method}")({"configurable": place}, *arguments), None)
    return getattr(saver, method)({"configurable": place}, *arguments)


def _key(job: ActInput) -> tuple[str, ...]:
    call = job["call"]
    run = job.get("run") or get_config()["configurable"]["__pregel_task_id"]
    return (run, call["name"].casefold(), call["argument"], json.dumps(job["task_state"], default=str))
