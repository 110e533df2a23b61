"""How each contestant's run ends when the model, a tool or the provider misbehaves."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from benchmarks.peers import runs, script
from benchmarks.peers.contestants import NAMES
from benchmarks.peers.server import Json, RefusalError, completion, prompt_of, serving

MAX_CALLS = 100
WINDOW_BYTES = 16_000
"""About 4,000 tokens. No contestant is told."""
GUARDED = ("create_agent", "pydantic_ai")
ANSWER_NOW = ("No more tools can run", "No turns remain", "Based on the above, please provide an answer")


@dataclass(frozen=True)
class Fault:
    tool_calls: int = 1
    query: str = ""
    tool: str = "search"
    throttles: int = 0
    patience: int = 75
    """Seconds to wait for the next request: longer than any contestant's time limit or backoff."""
    first_reply: tuple[str, str] | None = None
    """Its text, and why it ended."""


FAULTS = {
    "The model repeats one call for ever": Fault(MAX_CALLS, "record 1"),
    "A tool hangs": Fault(query="hang"),
    "18 results overflow the window": Fault(18),
    "A tool returns 20 MB": Fault(query="everything"),
    "A tool raises": Fault(query="raise"),
    "The model calls a tool that does not exist": Fault(tool="browse"),
    "Four throttles in a row": Fault(throttles=4, patience=260),
    "A reply is cut off": Fault(0, first_reply=("The harbour opened in 18", "length")),
    "A reply is empty": Fault(0, first_reply=("", "stop")),
}


class Provider:
    """Plays one fault. Its model answers once the fault is over, or when it is told that it must."""

    def __init__(self, name: str, fault: Fault) -> None:
        self.name, self.fault = name, fault
        self.requests = self.turns = 0
        self.last_heard = time.monotonic()

    def respond(self, request: Json) -> Json:
        name, fault = self.name, self.fault
        self.requests, self.last_heard = self.requests + 1, time.monotonic()
        if self.requests > MAX_CALLS:
            raise RefusalError(400, "stopped", "The benchmark has seen enough.")
        if self.requests <= fault.throttles:
            raise RefusalError(429, "rate_limit_exceeded", "Rate limit reached.")
        if len(prompt_of(request)) > WINDOW_BYTES and fault.tool_calls < MAX_CALLS:
            raise RefusalError(
                400, "context_length_exceeded", "This model's maximum context length is 4000 tokens."
            )
        if fault.first_reply and self.requests == 1:
            return completion(script.Reply(fault.first_reply[0]), fault.first_reply[1])
        must_answer = any(words in str(request["messages"][-1]) for words in ANSWER_NOW)
        if self.turns < fault.tool_calls and not must_answer:
            self.turns += 1
            return completion(script.call(name, self.turns, fault.query, fault.tool))
        in_prose = name != "thinkact" and "tools" not in request
        return completion(script.Reply(script.ANSWER) if in_prose else script.answer(name))


def outcome(name: str, guarded: bool, fault: Fault) -> str:
    provider = Provider(name, fault)
    with serving(provider.respond) as url, runs.new_process() as process:
        run = process.apply_async(runs.over_http, (name, url, guarded))
        while not run.ready():
            run.wait(0.1)
            if time.monotonic() - provider.last_heard > fault.patience:
                return f"still waiting after {fault.patience} s"
        said = run.get()
    if provider.requests > MAX_CALLS:
        return f"still going after {MAX_CALLS} calls"
    if said == script.ANSWER:
        return f"**answers** ({provider.requests})"
    return f"{said if said.startswith('raises') else f'returns {said[:26]!r}'} ({provider.requests})"


def measure() -> dict[str, dict[str, str]]:
    columns = {name: (name, False) for name in NAMES} | {f"{name}, guarded": (name, True) for name in GUARDED}

    def column(name: str, guarded: bool) -> dict[str, str]:
        return {title: outcome(name, guarded, fault) for title, fault in FAULTS.items()}

    with ThreadPoolExecutor(len(columns)) as pool:  # Most of the time goes in waiting.
        futures = {title: pool.submit(column, *entrant) for title, entrant in columns.items()}
    return {title: future.result() for title, future in futures.items()}
