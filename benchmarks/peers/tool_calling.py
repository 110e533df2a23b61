"""OpenAI's tool calling on the embedded model, in SmolLM3's `<tool_call>` form.

Its template lists the tools but leaves out the calls already made, so they are written into the text.
"""

import json
import re
import time
from contextlib import suppress
from typing import Any

from benchmarks.peers.server import Json
from thinkact.core.steps import Usage, usage
from thinkact.models.embedded.model import EmbeddedModel

REPLY_TOKENS = 200

_CALL = re.compile(r"<tool_call>\s*(\{.*?\})\s*</tool_call>", re.S)
_ONE_CALL = r"""
root ::= "<tool_call>\n{\"name\": \"" (NAMES) "\", \"arguments\": {" pair "}}\n</tool_call>"
pair ::= text ": " text
text ::= "\"" ([^"\\\x00-\x1f] | "\\" ["\\n])* "\""
"""


def written_call(name: str, arguments: Any) -> str:
    return (
        f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments}, ensure_ascii=False)}\n</tool_call>"
    )


def complete(model: EmbeddedModel, request: Json, examples: list[Json]) -> tuple[Json, Usage]:
    """The assistant's message. Where a call is required, a grammar sees to it, as a server's would."""
    runtime, prefixes, slots = model._loaded
    system, *turns = ({"role": one["role"], "content": _text(one)} for one in request["messages"])
    messages = [system, *examples, *turns]
    tools = request.get("tools", [])
    names = " | ".join(json.dumps(tool["function"]["name"]) for tool in tools)
    with slots.taken([(message["role"], message["content"]) for message in messages]) as slot:
        started = time.monotonic()
        prompt = runtime.prompt(messages, xml_tools=tools)
        fixed = runtime.prompt([system, *examples, {"role": "user", "content": ""}], xml_tools=tools)
        read = prefixes.prepare(slot, runtime.tokens(fixed.rpartition("<|im_start|>user")[0]))
        done = runtime.post(
            "/completion",
            prompt=(tokens := runtime.tokens(prompt)),
            id_slot=slot.id,
            grammar=_ONE_CALL.replace("NAMES", names) if request.get("tool_choice") == "required" else "",
            stop=request.get("stop") or [],
            temperature=0,
            n_predict=REPLY_TOKENS,
        )
    cached = max(0, done["timings"]["cache_n"] - read)
    spent = usage(1, len(tokens), done["tokens_predicted"], cached, time.monotonic() - started)
    return _message(done["content"], len(messages)), spent


def _text(message: Json) -> str:
    content = message.get("content") or ""
    text = content if isinstance(content, str) else "".join(part["text"] for part in content)
    functions = [call["function"] for call in message.get("tool_calls") or ()]
    return "\n".join(
        [text, *(written_call(f["name"], json.loads(f["arguments"])) for f in functions)]
    ).strip()


def _message(text: str, turn: int) -> Json:
    calls = []
    for match in _CALL.finditer(text):
        with suppress(ValueError, KeyError):  # It stays text.
            call = json.loads(match[1])
            function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
            calls.append({"id": f"call_{turn}_{len(calls)}", "type": "function", "function": function})
    if not calls:
        return {"role": "assistant", "content": text.strip()}
    return {"role": "assistant", "content": text.partition("<tool_call>")[0].strip(), "tool_calls": calls}
