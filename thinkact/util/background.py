"""Runs blocking work in threads, and calls it off. So nodes are written once, as plain functions."""

import _thread
import asyncio
import contextvars
import math
import os
import signal
import threading
import time
from collections.abc import Awaitable, Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import repeat
from queue import SimpleQueue
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

MAX_IDLE_THREADS = 4

_idle: "list[SimpleQueue[Callable[[], None]]]" = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
_caller_loop = contextvars.ContextVar[asyncio.AbstractEventLoop | None]("caller_loop", default=None)
_stops = contextvars.ContextVar[tuple[Future[None], ...]]("stops", default=())
"""One for each node or run that the current work is part of. A stop's future is done once it is cancelled."""


class Cancelled(BaseException):
    """Nobody waits for this work any more. It is no `Exception`, so that no retry or fallback catches it."""


class AbandonedError(TimeoutError):
    """A coroutine ran out of time, and was cancelled."""


def raise_if_cancelled() -> None:
    if any(stop.done() for stop in _stops.get()):
        raise Cancelled


def wait_for(future: Future[Any], seconds: float | None = None) -> bool:
    """Whether the future is done in time. Raises `Cancelled` as soon as the run is."""
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    while not future.done():
        raise_if_cancelled()
        if (left := deadline - time.monotonic()) <= 0:
            return False
        # In short waits, because a signal that comes just before one is not handled until it ends.
        wait([future, *_stops.get()], min(left, 0.2), FIRST_COMPLETED)
    return True


def sleep(seconds: float) -> None:
    """In naps of a twentieth of a second at most, so that a cancelled run stops waiting."""
    naps = math.ceil(seconds * 20)
    for _ in range(naps):
        time.sleep(seconds / naps)
        raise_if_cancelled()


def in_thread(work: Callable[[], T], into: Future[T] | None = None) -> Future[T]:
    """Not a pool, which would make concurrent runs queue, and keep the process alive for a hung tool."""
    future: Future[T] = into or Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=[inbox], daemon=True).start()
    inbox.put(partial(contextvars.copy_context().run, run))
    return future


def _serve(inbox: "SimpleQueue[Callable[[], None]]") -> None:
    while True:
        inbox.get()()
        if len(_idle) >= MAX_IDLE_THREADS:
            return
        _idle.append(inbox)


def run_cancellable(work: Callable[[], T]) -> T:
    """Does the work, and returns at once on Ctrl-C. A pool's thread hears no signal, so it only waits."""
    if _stops.get() and threading.current_thread() is not threading.main_thread():
        wait_for(future := in_thread(work))
        return future.result()
    with _cancel_scope():
        return work()


async def off_loop(work: Callable[[], T]) -> T:
    with _cancel_scope():
        token = _caller_loop.set(asyncio.get_running_loop())
        future = in_thread(work)
        _caller_loop.reset(token)
        return await asyncio.wrap_future(future)


def cancellable(items: Generator[T, None, None]) -> Generator[T, None, None]:
    """The items. Ctrl-C, or closing this, first cancels the work behind them, which LangGraph would await."""
    stop: Future[None] = Future()
    context = contextvars.copy_context()
    context.run(_stops.set, (*_stops.get(), stop))
    try:
        with _cancel_on_ctrl_c(stop):
            yield from map(context.run, repeat(next), repeat(items))
    except BaseException:
        _cancel(stop)
        context.run(items.close)
        raise


def has_async_caller() -> bool:
    return _caller_loop.get() is not None


def await_from_thread(awaitable: Awaitable[T], timeout: float | None) -> T:
    """On the async caller's loop, or else on one that lasts: connections are bound to their loop."""

    async def result() -> T:
        return await awaitable

    future = asyncio.run_coroutine_threadsafe(result(), _caller_loop.get() or _LASTING_LOOP.get())
    for stop in _stops.get():
        stop.add_done_callback(lambda _: future.cancel())
    try:
        if not wait_for(future, timeout):
            raise AbandonedError(f"It was cancelled after {timeout:g} seconds.")
        if future.cancelled():
            raise Cancelled
        return future.result()
    finally:
        future.cancel()


class _LastingLoop:
    def __init__(self) -> None:
        self._lock, self._running = threading.Lock(), False

    def get(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if not self._running:
                self._loop, self._running = asyncio.new_event_loop(), True
                threading.Thread(target=self._run, daemon=True).start()
            return self._loop

    def _run(self) -> None:
        while True:
            with suppress(SystemExit, KeyboardInterrupt):  # a tool's own, which its caller is given
                self._loop.run_forever()


_LASTING_LOOP = _LastingLoop()


@contextmanager
def _cancel_scope() -> Iterator[None]:
    stop: Future[None] = Future()
    token = _stops.set((*_stops.get(), stop))
    try:
        yield
    except (KeyboardInterrupt, asyncio.CancelledError):
        _cancel(stop)
        raise
    finally:
        _stops.reset(token)


@contextmanager
def _cancel_on_ctrl_c(stop: Future[None]) -> Iterator[None]:
    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield
        return

    def on_signal(number: int, frame: FrameType | None) -> None:
        try:
            previous(number, frame)
        except BaseException:
            _thread.start_new_thread(_cancel, (stop,))  # The interrupted code may hold a lock that it needs.
            raise

    signal.signal(signal.SIGINT, on_signal)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is on_signal:
            with suppress(ValueError):  # A stream may be closed from another thread.
                signal.signal(signal.SIGINT, previous)


def _cancel(stop: Future[None]) -> None:
    with suppress(InvalidStateError):
        stop.set_result(None)
