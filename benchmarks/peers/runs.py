"""One contestant's runs. They are made in a process of its own, which imports no other contestant."""

import gc
import logging
import tempfile
import time
import warnings
from itertools import cycle
from multiprocessing import get_context
from multiprocessing.pool import Pool
from pathlib import Path
from typing import Any

from benchmarks.peers import script
from benchmarks.peers.contestants import contestant

MODEL = "gpt-4.1"
"""Every library knows this name to call tools natively, and to have room for the longest run."""
NO_CHECKPOINTS = {"thinkact": {"checkpointer": False}}


def new_process() -> Pool:
    return get_context("spawn").Pool(1, _quieten)


def over_http(name: str, url: str, guarded: bool = False, **options: Any) -> str:
    """The answer, or what was raised."""
    peer = contestant(name)
    options |= peer.safeguards() if guarded else {}
    ask = peer.build(peer.served(url, MODEL), [script.search], script.INSTRUCTIONS, **options)
    try:
        return ask(script.QUESTION)
    except Exception as error:
        return f"raises `{type(error).__name__}`"


def seconds_to_first_call(name: str) -> float:
    times = []

    def reply() -> script.Reply:
        times.append(time.process_time())
        return script.answer(name)

    peer = contestant(name)
    peer.build(peer.scripted(reply), [script.search], script.INSTRUCTIONS)(script.QUESTION)
    return times[0]


def loop_seconds(name: str, records: int, **options: Any) -> float:
    """The CPU time, in all threads, of one question to an agent that is already built."""
    peer, replies = contestant(name), script.reading(name, records)
    model = peer.scripted(cycle(replies).__next__)
    options = NO_CHECKPOINTS.get(name, {}) | options
    ask = peer.build(model, [script.search], script.INSTRUCTIONS, len(replies) + 1, **options)
    gc.collect(1)
    started = time.process_time()
    answer = ask(script.QUESTION)
    seconds = time.process_time() - started
    assert answer == script.ANSWER, answer
    return seconds


def stored_bytes(name: str, records: int) -> int:
    from langgraph.checkpoint.sqlite import SqliteSaver

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "threads.db")
        with SqliteSaver.from_conn_string(str(path)) as saver:
            loop_seconds(name, records, checkpointer=saver)
        return path.stat().st_size


def _quieten() -> None:
    logging.disable()
    warnings.simplefilter("ignore")
