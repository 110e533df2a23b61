"""The scripted model's replies, in the form that each contestant asks for, and the tool that they call."""

import json
import time
from dataclasses import dataclass, field
from typing import Any

INSTRUCTIONS = "Answer from the archive."
QUESTION = "In which year did the harbour open?"
THOUGHT = "That does not settle it, so I will read the next record."
ANSWER = "The harbour opened in 1871."
ANSWERING_TOOLS = {"smolagents": "final_answer", "dspy": "submit"}


def search(query: str) -> str:
    """Finds a record in the archive.

    Args:
        query: What to look for.
    """
    if query == "hang":
        time.sleep(600)
    if query == "raise":
        raise OSError("The archive is closed.")
    length = 20_000_000 if query == "everything" else 1000
    return (f"The entry for {query} lists ships and their cargo. " * (length // 40))[:length]


@dataclass(frozen=True)
class Reply:
    text: str
    tool: str = ""
    arguments: dict[str, str] = field(default_factory=dict)
    id: str = ""

    def message(self) -> dict[str, Any]:
        """As OpenAI's API has it."""
        function = {"name": self.tool, "arguments": json.dumps(self.arguments)}
        calls = {"tool_calls": [{"id": self.id, "type": "function", "function": function}]}
        return {"role": "assistant", "content": self.text, **(calls if self.tool else {})}


def call(name: str, turn: int, query: str = "", tool: str = "search") -> Reply:
    query = query or f"record {turn}"
    if name == "thinkact":
        return Reply(f"{_step('Thought', THOUGHT)}\n{_step('Action', f'{tool}[{query}]')}")
    return Reply(_thought(name, THOUGHT), tool, {"query": query}, f"call_{turn}")


def answer(name: str) -> Reply:
    if name == "thinkact":
        return Reply(_step("Action", f"Finish[{ANSWER}]"))
    if name in ANSWERING_TOOLS:
        return Reply(
            _thought(name, "That settles it."), ANSWERING_TOOLS[name], {"answer": ANSWER}, "call_last"
        )
    return Reply(ANSWER)


def reading(name: str, records: int) -> list[Reply]:
    """A run that goes well."""
    return [*(call(name, turn) for turn in range(records)), answer(name)]


def _thought(name: str, text: str) -> str:
    return f"<next_thought>\n{text}\n</next_thought>" if name == "dspy" else text


def _step(kind: str, content: str) -> str:
    return json.dumps({"type": kind, "content": content})
