"""ToolCallingAgent, which like the others runs tools and not the model's code."""

from collections.abc import Callable
from typing import Any

from smolagents import ChatMessage, LogLevel, Model, OpenAIModel, ToolCallingAgent, tool

from benchmarks.peers.contestants import Ask, Tools
from benchmarks.peers.script import Reply


def scripted(next_reply: Callable[[], Reply]) -> Model:
    class Scripted(Model):
        def generate(self, *_: Any, **__: Any) -> ChatMessage:
            return ChatMessage.from_dict(next_reply().message())

    return Scripted()


def served(url: str, name: str) -> Model:
    return OpenAIModel(name, api_base=url, api_key="unused")


def build(model: Model, tools: Tools, instructions: str, steps: int = 20) -> Ask:
    agent = ToolCallingAgent(
        list(map(tool, tools)),
        model,
        instructions=instructions,
        max_steps=steps,
        verbosity_level=LogLevel.OFF,
    )
    return lambda question: str(agent.run(question))
