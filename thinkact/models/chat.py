"""Any LangChain chat model."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from thinkact.models.base import Message, Model, Reply
from thinkact.steps import usage

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


class ChatModel(Model):
    def __init__(self, chat: "BaseChatModel") -> None:
        self._chat = chat

    @property
    def window(self) -> int:
        return 32_000

    def ask(
        self,
        messages: Sequence[Message],
        *,
        grammar: str | None = None,
        temperature: float | None = None,
        max_tokens: int | None = None,
    ) -> Reply:
        started = time.monotonic()
        message = self._chat.invoke(list(messages), {"tags": ["nostream"]})
        return Reply(message.text, usage(1, seconds=time.monotonic() - started))
