"""An agent's threads in this process: one run at a time on each, and no more unnamed ones than are of use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from langgraph.checkpoint.memory import InMemorySaver

from thinkact.errors import InputError

UNNAMED_THREADS_KEPT = 16

_running: set[tuple[int, str]] = set()
_lock = threading.Lock()


def is_running(checkpointer: object, thread: str) -> bool:
    return (id(checkpointer), thread) in _running


@contextmanager
def claimed(checkpointer: object, thread: str) -> Iterator[None]:
    """Two runs would each start from the same checkpoint, and the thread would keep only one."""
    if not checkpointer:
        yield
        return
    with _lock:
        if is_running(checkpointer, thread):
            raise InputError(f"Another run is using the thread {thread!r}. Wait for it to end.")
        _running.add((id(checkpointer), thread))
    try:
        yield
    finally:
        _running.discard((id(checkpointer), thread))


class Memory(InMemorySaver):
    """Keeps named threads, paused ones, and the latest of those whose ids were made up."""

    def __init__(self) -> None:
        super().__init__()
        self._unnamed: dict[str, bool] = {}
        """Oldest first, with whether each has ended its run."""

    def begin_run(self, thread: str, is_question: bool, is_unnamed: bool) -> None:
        """A second question on an unnamed thread makes it a named one. Resuming it does not."""
        was_unnamed = self._unnamed.pop(thread, None) is not None
        if is_unnamed or (was_unnamed and not is_question):
            self._unnamed[thread] = False

    def end_run(self, thread: str, is_paused: bool) -> None:
        if thread in self._unnamed:
            self._unnamed[thread] = not is_paused
        for old in [name for name, ended in self._unnamed.copy().items() if ended][:-UNNAMED_THREADS_KEPT]:
            self._unnamed.pop(old, None)
            self.delete_thread(old)
