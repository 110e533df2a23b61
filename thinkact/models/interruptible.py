"""Lets Ctrl-C end a round of model calls at once. LangGraph would wait for every node under way."""

import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import Any

from thinkact.errors import ModelError
from thinkact.models.base import Message, Model, Reply, Verdict
from thinkact.util.background import in_thread


@contextmanager
def interruptible(model: Model) -> Iterator[Model]:
    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield model
        return
    pressed: Future[Reply] = Future()

    def on_signal(number: int, frame: FrameType | None) -> None:
        try:
            previous(number, frame)
        except BaseException:
            if not pressed.done():
                pressed.set_exception(ModelError("The call was interrupted."))
            raise

    signal.signal(signal.SIGINT, on_signal)
    try:
        yield _Abandoning(model, pressed)
    finally:
        signal.signal(signal.SIGINT, previous)


class _Abandoning(Model):
    def __init__(self, model: Model, pressed: Future[Reply]) -> None:
        self._model, self._pressed = model, pressed
        self.embedded, self.slots = model.embedded, model.slots
        # Calls to the embedded model queue here, where they can still be called off.
        self._turn = threading.Semaphore(model.slots) if model.embedded else nullcontext()

    @property
    def window(self) -> int:
        return self._model.window

    def classify(self, instruction: str, examples: str, text: str, labels: Sequence[str]) -> Verdict:
        return self._model.classify(instruction, examples, text, labels)

    def ask(self, messages: Sequence[Message], **options: Any) -> Reply:
        with self._turn:
            call = (
                self._pressed
                if self._pressed.done()
                else in_thread(lambda: self._model.ask(messages, **options))
            )
            wait([call, self._pressed], return_when=FIRST_COMPLETED)
        return (call if call.done() else self._pressed).result()
