"""Keeps a tool call from being started twice: after a timeout, after a cancel, and after a crash."""

import json
import os
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from langgraph.config import get_config

from thinkact.loop.state import ActInput
from thinkact.tools.results import ToolOutput
from thinkact.util.background import await_from_thread, has_async_caller, in_thread

MAX_CALLS = 10_000
"""Runs that were cut short and never resumed leave theirs behind, so the oldest are let go."""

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


def was_cut_short(job: ActInput) -> bool:
    """Whether another process had this job in hand when it ended, and so may have started the tool."""
    config = get_config()["configurable"]
    if job.get("process") == this_process() or not (saver := config.get("__pregel_checkpointer")):
        return False
    place = {"thread_id": config["thread_id"], "checkpoint_ns": config["checkpoint_ns"].rpartition("|")[0]}
    place["checkpoint_id"] = config["checkpoint_map"][place["checkpoint_ns"]]
    saved = (
        await_from_thread(saver.aget_tuple({"configurable": place}), None)
        if has_async_caller()
        else saver.get_tuple({"configurable": place})
    )
    # An interrupt shows that the tool paused to ask, and a result that someone is replaying the step.
    writes = {channel for task, channel, _ in saved.pending_writes if task == config["__pregel_task_id"]}
    return writes <= {"__error__"}


def _key(job: ActInput) -> tuple[str, ...]:
    call = job["call"]
    run = job.get("run") or get_config()["configurable"]["__pregel_task_id"]
    return (run, call["name"].casefold(), call["argument"], json.dumps(job["task_state"], default=str))
