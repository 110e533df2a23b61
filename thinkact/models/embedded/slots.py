"""The runtime's slots. Each remembers one prompt, and calls in different slots run in one batch."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from thinkact.models.base import Message
from thinkact.util.background import raise_if_cancelled


@dataclass(eq=False)
class Slot:
    id: int
    prefix: list[int] | None = None
    """The fixed tokens that its prompt starts with."""
    messages: Sequence[Message] = ()

    def fit(self, messages: Sequence[Message]) -> tuple[bool, bool, bool]:
        """Best if these messages go on from its own. Next if it has none to lose, or they open alike."""
        own = self.messages
        return own == messages[: len(own) or 1], not own, own[:1] == messages[:1]


class Slots:
    def __init__(self, count: int) -> None:
        self._free = [Slot(number) for number in range(count)]
        self._freed = threading.Condition()

    @contextmanager
    def taken(self, messages: Sequence[Message]) -> Iterator[Slot]:
        """The free slot that fits best, or else the one that has been idle longest."""
        messages = tuple(messages)
        with self._freed:
            self._freed.wait_for(lambda: self._free)
            slot = max(self._free, key=lambda slot: slot.fit(messages))
            self._free.remove(slot)
        try:
            raise_if_cancelled()
            slot.messages = messages
            yield slot
        finally:
            with self._freed:
                self._free.append(slot)
                self._freed.notify()
