"""Runs blocking work in a thread of its own, so that nodes and tools are written once, as plain functions."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

_caller_loop = contextvars.ContextVar[asyncio.AbstractEventLoop | None]("caller_loop", default=None)


def in_thread(work: Callable[[], T]) -> Future[T]:
    """Not a pool, which would make concurrent runs queue, and keep the process alive for a hung tool."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True).start()
    return future


async def off_loop(work: Callable[[], T]) -> T:
    token = _caller_loop.set(asyncio.get_running_loop())
    future = in_thread(work)
    _caller_loop.reset(token)
    return await asyncio.wrap_future(future)


def await_from_thread(awaitable: Awaitable[T], timeout: float) -> T:
    """On the async caller's loop if there is one, since sessions and clients are bound to their loop."""
    limited = asyncio.wait_for(awaitable, timeout)
    loop = _caller_loop.get()
    return asyncio.run_coroutine_threadsafe(limited, loop).result() if loop else asyncio.run(limited)
