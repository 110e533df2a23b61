"""Reads the ReAct graph's stream as steps and a result."""

from collections.abc import Iterator
from typing import Any

from thinkact.core.result import Result
from thinkact.core.steps import plain
from thinkact.errors import InputError
from thinkact.loop.guard import MAX_ACTIONS_AT_ONCE

Event = dict[str, Any]


class Run:
    """Follows one stream of the graph."""

    def __init__(self, thread: str, stored: bool) -> None:
        self.thread = thread
        self.pending: dict[str, Any] | None = None
        self._state: dict[str, Any] = {}
        self.options: dict[str, Any] = {
            "config": {"configurable": {"thread_id": thread}, "max_concurrency": 2 * MAX_ACTIONS_AT_ONCE},
            "stream_mode": ["updates", "values"],
            # Each step is stored before the next begins, so that a killed run repeats no finished call.
            "durability": "sync" if stored else None,
        }

    def steps_in(self, mode: str, chunk: Any) -> Iterator[Event]:
        if mode == "values":
            self._state |= chunk
        elif "__interrupt__" in chunk:
            self.pending = chunk["__interrupt__"][0].value
        else:
            for node in chunk.keys() & {"start", "think", "observe", "finish"}:
                steps = chunk[node].get("trajectory", [])
                yield from (dict(plain(step)) for step in (steps.value if node == "start" else steps))

    def answer(self) -> Event:
        state = self._state
        if "usage" not in state:
            raise InputError(f"There is no thread named {self.thread!r}.")
        if self.pending:
            waiting = "The run is paused until a person decides on its next Action."
            state = state | {"answer": waiting, "status": "paused", "details": {"pending": self.pending}}
        fields = {name: state[name] for name in ("answer", "status", "sources", "usage", "details")}
        result = Result(**fields, trajectory=list(map(plain, state["trajectory"])), thread=self.thread)
        return {"type": "Answer", "content": result.answer, "result": result}
