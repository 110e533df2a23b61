"""A model's name, or a LangChain chat model, becomes a `Model`."""

from typing import TYPE_CHECKING

from thinkact.models.base import Message, Model, Reply
from thinkact.models.chat import ChatModel
from thinkact.models.embedded import EmbeddedModel

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

__all__ = ["Message", "Model", "Reply", "load_model"]


def load_model(model: "str | BaseChatModel") -> Model:
    """Quick: clients are built and weights loaded on the first call."""
    return EmbeddedModel(model.partition(":")[2]) if isinstance(model, str) else ChatModel(model)
