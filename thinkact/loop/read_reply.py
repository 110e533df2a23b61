"""The steps in a model's reply: in its text, or in native tool calls, though no tool was offered."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from thinkact.core.steps import FINISH, Step, action, is_finish, tool_actions
from thinkact.errors import ParseError
from thinkact.loop import prompts
from thinkact.loop.parse import parse_reply, prose_in
from thinkact.loop.parse.actions import from_parts, is_finish_name
from thinkact.models.base import NativeCall, Reply
from thinkact.tools.adapt import as_argument
from thinkact.tools.base import Tool
from thinkact.util.text import printable


def read_steps(reply: Reply, tools: Mapping[str, Tool]) -> list[Step]:
    """The reply's steps, or a ParseError. A reply that was cut off can still hold a whole call to a tool."""
    text, several = printable(reply.text), not any(tool.stateful for tool in tools.values())
    if reply.calls and not reply.cut_off:
        steps = [*_thoughts(text), *(step for call in reply.calls for step in _native_steps(call, tools))]
        actions = tool_actions(steps)[: None if several else 1] or list(filter(is_finish, steps))[:1]
        return [*(step for step in steps if step["type"] == "Thought"), *actions]
    try:
        steps = parse_reply(text, several_actions=several)
    except ParseError:
        if not reply.cut_off:
            raise
        steps = []
    if reply.cut_off and all(step["type"] == "Thought" or is_finish(step) for step in steps):
        raise ParseError(prompts.CUT_OFF)
    # JSON's escapes can hold what the text could not, and an answer of nothing else is none.
    return [from_parts(FINISH, printable(step["argument"])) if is_finish(step) else step for step in steps]


def _thoughts(text: str) -> list[Step]:
    with suppress(ParseError):
        return [step for step in parse_reply(text) if step["type"] == "Thought"]
    return [{"type": "Thought", "content": prose}] if (prose := prose_in(text)) else []


def _native_steps(call: NativeCall, tools: Mapping[str, Tool]) -> list[Step]:
    name = re.sub(r"^functions\.|<\|.*", "", printable(call.name))  # as gpt-oss's format leaks into it
    tool = tools.get(name.casefold())
    if isinstance(call.args, str):
        raise ParseError(f"The arguments for {name} are not valid JSON.")
    if is_finish_name(name):
        only = next(iter(call.args.values())) if len(call.args) == 1 else None
        return [from_parts(name, printable(only if isinstance(only, str) else json.dumps(call.args)))]
    if not tool and call.args.keys() == {"type", "content"}:  # a step, sent as if to a tool
        return parse_reply(json.dumps(call.args))
    return [
        {**action(from_parts(name, "{}")["name"], printable(as_argument(tool, call.args))), "id": call.id}
    ]
