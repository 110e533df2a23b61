from collections.abc import Callable
from typing import Any

import dspy
from dspy.lm15 import Message, Response, TextPart, ToolCallPart, Usage

from benchmarks.peers.contestants import Ask, Tools
from benchmarks.peers.script import Reply


def scripted(next_reply: Callable[[], Reply]) -> dspy.LM:
    class Engine:
        supports_function_calling = True

        def complete(self, _: Any) -> Response:
            reply = next_reply()
            parts = [TextPart(reply.text), ToolCallPart(reply.id, reply.tool, reply.arguments)]
            return Response(None, "scripted", Message.assistant(parts), "tool_call", Usage())

    return dspy.LM("scripted", engine=Engine(), cache=False)


def served(url: str, name: str) -> dspy.LM:
    return dspy.LM(f"openai/{name}", model_type="chat", api_base=url, api_key="unused", cache=False)


def build(model: dspy.LM, tools: Tools, instructions: str, steps: int = 20) -> Ask:
    agent = dspy.ReAct(dspy.Signature("question -> answer", instructions), list(tools), max_iters=steps)
    agent.set_lm(model)
    return lambda question: agent(question=question).answer
