"""Reads whatever a tool returns: text, data, content blocks, a message or a `Command`."""

import json
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage, convert_to_messages
from langchain_core.messages.tool import ToolOutputMixin
from langchain_core.runnables import ensure_config
from langgraph.types import Command

from thinkact.core.media import MEDIA_TYPES, Block, split_blocks
from thinkact.core.steps import Source
from thinkact.errors import ToolError
from thinkact.tools.base import ToolResult

_PAYLOADS = {"base64", "data", "url", "file_id", "source", "file", "image_url", "input_audio"}


@dataclass
class ToolOutput:
    text: str = ""
    media: list[Block] = field(default_factory=list)
    artifact: Any = None
    sources: list[Source] = field(default_factory=list)
    done: bool = False
    direct: bool = False
    state: dict[str, Any] | None = None
    """What a stateful tool left of the task's state."""
    updates: list[dict[str, Any]] = field(default_factory=list)
    """For the graph's state, from the tool's commands."""
    messages: list[BaseMessage] = field(default_factory=list)
    """What its commands add to the chat, besides its own result."""
    handoff: Command[Any] | None = None


def as_message(value: Any) -> Any:
    """Called inside a tool's run, so that its callbacks see the message too."""
    if all(isinstance(item, ToolOutputMixin) for item in (value if _is_filled_list(value) else [value])):
        return value
    result = value if isinstance(value, ToolResult) else None
    call = ensure_config()["metadata"]
    return ToolMessage(
        _content(result.text if result else value),
        tool_call_id=call["lc_tool_call_id"],
        artifact=result,
        name=call["tool_name"],
    )


def read_output(value: Any, call_id: str) -> ToolOutput:
    output = ToolOutput()
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, ToolMessage):
            _read_message(item, output)
        elif item.graph == Command.PARENT:
            output.handoff = item
        else:
            update = dict(item._update_as_tuples())
            added = update.pop("messages", [])
            output.updates.append(update)
            for message in convert_to_messages(added if isinstance(added, list) else [added]):
                if isinstance(message, ToolMessage) and message.tool_call_id == call_id:
                    _read_message(message, output)
                else:
                    output.messages.append(message)
    return output


def text_and_media(message: BaseMessage) -> tuple[str, list[Block]]:
    if isinstance(message.content, str):
        return message.content, []
    return split_blocks(message.content_blocks)


def _read_message(message: ToolMessage, output: ToolOutput) -> None:
    output.text, output.media = text_and_media(message)
    if message.status == "error":
        raise ToolError(output.text)
    if isinstance(result := message.artifact, ToolResult):
        output.sources = [{"title": str(one["title"]), "url": str(one["url"])} for one in result.sources]
        output.done = result.done
    else:
        output.artifact = message.artifact


def _content(value: Any) -> Any:
    match value:
        case None:
            return ""
        case bytes() | bytearray():
            try:
                return value.decode()
            except UnicodeDecodeError:
                return f"({len(value):,} bytes of binary data, which cannot be shown)"
        case dict() if _is_medium(value):
            return [_standard(value)]
        case [_, *_] if all(map(_is_text, value)) or any(map(_is_medium, value)):
            return [_standard(item) for item in value]
        case dict() | list() | tuple():
            try:
                return json.dumps(value, ensure_ascii=False, default=str)
            except (TypeError, ValueError):
                return str(value)
    return str(value)


def _standard(item: Any) -> Any:
    match item:
        case {"type": kind, "data": data, "mimeType": mime_type}:  # as MCP writes it
            return {"type": kind, "base64": data, "mime_type": mime_type}
    return item if _is_text(item) or _is_medium(item) else {"type": "text", "text": _content(item)}


def _is_filled_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value)


def _is_text(item: Any) -> bool:
    return isinstance(item, dict) and item.get("type") == "text" and isinstance(item.get("text"), str)


def _is_medium(item: Any) -> bool:
    """A listing's `{"type": "file", "name": ..., "url": ...}` is data, though it has the look of a block."""
    kinds = (*MEDIA_TYPES, "image_url", "input_audio", "document")
    if not isinstance(item, dict) or item.get("type") not in kinds or not item.keys() & _PAYLOADS:
        return False
    notes = {"type", "id", "mime_type", "mimeType", "source_type", "extras", "filename", "cache_control"}
    return "base64" in item or item.keys() <= _PAYLOADS | notes
