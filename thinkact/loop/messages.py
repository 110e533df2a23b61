"""Writes the loop's steps as chat messages, which is where clients and parent graphs look for them."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, RemoveMessage, ToolMessage

from thinkact.core.steps import Step, tool_actions
from thinkact.loop.state import ToolOutcome
from thinkact.tools.adapt import as_args
from thinkact.tools.base import Tool


def with_call_ids(steps: Sequence[Step], chat: Sequence[AnyMessage]) -> list[Step]:
    """Gives each Action that calls a tool an id. A provider's own is kept unless the chat has it already."""
    taken = {""}
    if any("id" in step for step in steps):
        taken |= {message.tool_call_id for message in chat if isinstance(message, ToolMessage)}
    marked = [step.copy() for step in steps]
    for step in tool_actions(marked):
        if step.get("id", "") in taken:
            step["id"] = f"call_{uuid.uuid4().hex[:24]}"
        taken.add(step["id"])
    return marked


def call_message(actions: Sequence[Step], tools: Mapping[str, Tool], name: str | None) -> AIMessage:
    """It has no text, so that the text of a run's messages is the answer alone."""
    calls = []
    for action in actions:
        tool = tools.get(action["name"].casefold())
        args = as_args(tool, action["argument"])
        calls.append({"id": action["id"], "name": tool.name if tool else action["name"], "args": args})
    return AIMessage("", tool_calls=calls, name=name)


def result_message(action: Step, observation: Step, outcome: ToolOutcome) -> ToolMessage:
    text, media = observation["content"], outcome.get("media", [])
    content: Any = [{"type": "text", "text": text}, *media] if media else text
    return ToolMessage(
        content,
        tool_call_id=action["id"],
        name=outcome.get("name", action["name"]),
        artifact=outcome.get("artifact"),
        status="error" if outcome.get("failed") or outcome.get("unknown") else "success",
    )


def close_calls(chat: Sequence[AnyMessage], actions: Sequence[Step], result: str) -> list[BaseMessage]:
    """The update that gives those Actions' calls this result. Providers want it straight after the calls."""
    wanted = {action["id"] for action in actions if "id" in action}
    for index in reversed(range(len(chat)) if wanted else ()):
        calls = [call for call in getattr(chat[index], "tool_calls", []) if call["id"] in wanted]
        if calls:
            later = chat[index + 1 :]
            given = {message.tool_call_id for message in later if isinstance(message, ToolMessage)}
            missing = [
                ToolMessage(result, tool_call_id=call["id"], name=call["name"], status="error")
                for call in calls
                if call["id"] not in given
            ]
            return (
                [*(RemoveMessage(message.id or "") for message in later), *missing, *later] if missing else []
            )
    return []
