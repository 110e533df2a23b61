"""Waiting for an outside service, and trying it again. A long wait is shown, and none outlasts its limit."""

import logging
import math
import random
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from email.utils import parsedate_to_datetime
from typing import TypeVar, cast

from tenacity import RetryCallState, Retrying, retry_if_exception_type

from thinkact.util.background import sleep

LONG_WAIT = 3
LONGEST_BACKOFF = 20

T = TypeVar("T")

_deadline = ContextVar("deadline", default=math.inf)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Within the block, and in threads that copy its context, no wait ends later than `seconds` from now."""
    ends = math.inf if seconds is None else time.monotonic() + seconds
    token = _deadline.set(min(ends, _deadline.get()))
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float:
    return _deadline.get() - time.monotonic()


def wait(seconds: float, reason: str) -> None:
    if seconds > LONG_WAIT:
        logging.getLogger("thinkact").warning("%s. Waiting %.0f seconds.", reason, seconds)
    if seconds > 0:
        sleep(seconds)


def retry(
    call: Callable[[], T],
    pause: Callable[[Exception, int], float | None],
    reason: Callable[[Exception], str] = str,
) -> T:
    """`pause(error, tries)` gives the seconds before another try, or None. The last error is raised."""
    errors: list[Exception] = []

    def next_pause(state: RetryCallState) -> float:
        errors.append(cast("Exception", state.outcome and state.outcome.exception()))
        seconds = pause(errors[-1], state.attempt_number)
        return math.inf if seconds is None else seconds

    return Retrying(
        retry=retry_if_exception_type(Exception),
        wait=next_pause,
        stop=lambda state: state.upcoming_sleep >= seconds_left(),
        sleep=lambda seconds: wait(seconds, reason(errors.pop())),
        reraise=True,
    )(call)


class Pace:
    """When a service may next be called: `spacing` seconds after the last call, and not while it rests."""

    def __init__(self, spacing: float = 0) -> None:
        self._spacing, self._ready_at, self._lock = spacing, -math.inf, threading.Lock()

    @property
    def delay(self) -> float:
        return max(self._ready_at - time.monotonic(), 0)

    def rest(self, seconds: float) -> None:
        with self._lock:
            self._ready_at = max(self._ready_at, time.monotonic() + seconds)

    def take_turn(self, patience: float, reason: str) -> bool:
        """Waits until a call may start. False, without waiting, if that is further off than `patience`."""
        with time_limit(patience):
            while True:
                with self._lock:
                    if not (delay := self.delay):
                        self._ready_at = time.monotonic() + self._spacing
                        return True
                if delay >= seconds_left():
                    return False
                wait(delay, reason)


def backoff(tries: int, first: float) -> float:
    """Doubles with each try. The jitter keeps callers that failed together from returning together."""
    return min(first * 2.0 ** (tries - 1), LONGEST_BACKOFF) * random.uniform(0.5, 1)


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a server asks for, as a number or a date, or else 0."""
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0.0
