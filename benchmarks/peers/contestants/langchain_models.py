"""The chat models that thinkact and create_agent share."""

from collections.abc import Callable
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from benchmarks.peers.script import Reply


def scripted(next_reply: Callable[[], Reply]) -> BaseChatModel:
    class Scripted(BaseChatModel):
        _llm_type = property(lambda _: "scripted")

        def bind_tools(self, *_: Any, **__: Any) -> BaseChatModel:
            return self

        def _generate(self, *_: Any, **__: Any) -> ChatResult:
            reply = next_reply()
            calls = [{"id": reply.id, "name": reply.tool, "args": reply.arguments}] if reply.tool else []
            return ChatResult(generations=[ChatGeneration(message=AIMessage(reply.text, tool_calls=calls))])

    return Scripted(profile={"max_input_tokens": 1_000_000})


def served(url: str, name: str) -> BaseChatModel:
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(model=name, base_url=url, api_key="unused", use_responses_api=False)
