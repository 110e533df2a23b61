"""Calls a tool so that whatever it does ends as text, or as a `ToolError`."""

import inspect
import json
from concurrent.futures import wait
from typing import Any

from langchain_core.messages import ToolMessage
from langgraph.errors import GraphBubbleUp

from thinkact.core.steps import Source
from thinkact.errors import ToolError
from thinkact.tools.base import Tool, ToolResult
from thinkact.util.background import await_from_thread, in_thread


def call_tool(tool: Tool, argument: str, state: dict[str, Any], timeout: float) -> ToolResult:
    def run() -> ToolResult:
        value = tool.run(argument, state) if tool.stateful else tool.run(argument)
        if inspect.isawaitable(value):
            value = await_from_thread(value, timeout + 0.1)  # cancelled just after the wait below gives up
        result = value if isinstance(value, ToolResult) else ToolResult(value)
        json.dumps(state)  # what cannot be checkpointed fails here, as the tool's own fault
        sources: list[Source] = [
            {"title": str(one["title"]), "url": str(one["url"])} for one in result.sources
        ]
        return ToolResult(_text(result.text), sources, result.done)

    future = in_thread(run)
    if not wait([future], timeout).done:
        raise ToolError(f"{tool.name} timed out after {timeout:g} seconds. Try something else.")
    error = future.exception()
    if error is None or isinstance(error, ToolError | GraphBubbleUp | KeyboardInterrupt):
        return future.result()
    raise ToolError(f"{tool.name} failed with {type(error).__name__}: {error}")


def _text(value: Any) -> str:
    match value:
        case None:
            return ""
        case str():
            return value
        case bytes() | bytearray():
            try:
                return value.decode()
            except UnicodeDecodeError:
                return f"({len(value):,} bytes of binary data, which cannot be shown)"
        case ToolMessage(status="error"):
            raise ToolError(value.text)
        case ToolMessage():
            return _text(value.content)
        case [{"type": "text", "text": str()}, *_] if all(isinstance(block, dict) for block in value):
            return "\n".join(block.get("text") or f"({block.get('type')} left out)" for block in value)
        case dict() | list() | tuple():
            try:
                return json.dumps(value, ensure_ascii=False, default=str)
            except (TypeError, ValueError):
                return str(value)
    return str(value)
