"""A chat model that plays a script, and the replies to write one with."""

import json
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field


def thought(text):
    return json.dumps({"type": "Thought", "content": text})


def act(*actions):
    return "\n".join(json.dumps({"type": "Action", "content": action}) for action in actions)


def finish(answer):
    return act(f"Finish[{answer}]")


class Scripted(BaseChatModel):
    """Gives its replies in order, then the last for ever.

    A reply is text, an AIMessage, an exception to raise, or a function from the prompt's messages to one.
    """

    replies: list[Any]
    prompts: list[Any] = Field(default_factory=list)

    def __init__(self, *replies):
        super().__init__(replies=list(replies))

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        reply = self.replies[min(len(self.prompts), len(self.replies) - 1)]
        self.prompts.append(messages)
        if callable(reply):
            reply = reply(messages)
        if isinstance(reply, BaseException):
            raise reply
        message = AIMessage(reply) if isinstance(reply, str) else reply
        return ChatResult(generations=[ChatGeneration(message=message)])

    def prompt(self, index=-1):
        return "\n".join(message.text for message in self.prompts[index])


def observations(result):
    return [step["content"] for step in result.trajectory if step["type"] == "Observation"]
