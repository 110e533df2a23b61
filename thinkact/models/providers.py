"""The LangChain chat model that a name stands for. Its own retries are off: `ChatModel` does them."""

import os
import threading
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from thinkact.errors import ModelError
from thinkact.models.base import one_line

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

BEDROCK_MODEL = "us.anthropic.claude-sonnet-4-6"
BEDROCK_REGION = "us-west-2"
CONNECT_SECONDS = 5
READ_SECONDS = 300
CONNECTIONS = 256

_building = threading.Lock()


def is_provider(provider: str) -> bool:
    if provider in ("bedrock", "openai"):
        return True
    from langchain.chat_models import base

    # The list is private. Should it move, `init_chat_model` refuses the name at the first call instead.
    return provider in getattr(base, "_BUILTIN_PROVIDERS", [provider])


def connect(provider: str, name: str) -> "BaseChatModel":
    """One client for each name, built again when the environment gives another address or key."""
    prefixes = ("AWS_", "OPENAI_", provider.partition("_")[0].upper())
    settings = frozenset((key, os.environ.get(key)) for key in os.environ if key.startswith(prefixes))
    with _building:
        return _build(provider, name, settings)


@lru_cache(32)
def _build(provider: str, name: str, _settings: object) -> "BaseChatModel":
    if provider in ("bedrock", "bedrock_converse"):
        return _bedrock(name or BEDROCK_MODEL)
    return _openai(name) if provider == "openai" else _other(provider, name)


def _bedrock(model_id: str) -> "BaseChatModel":
    import boto3  # type: ignore[import-untyped]
    from botocore.config import Config  # type: ignore[import-untyped]
    from botocore.exceptions import NoCredentialsError  # type: ignore[import-untyped]
    from langchain_aws import ChatBedrockConverse

    session = boto3.Session()  # The default session would keep the first credentials that it saw.
    if not os.environ.get("AWS_BEARER_TOKEN_BEDROCK") and not session.get_credentials():
        raise NoCredentialsError
    region = os.environ.get("AWS_REGION") or session.region_name or BEDROCK_REGION
    config = Config(
        connect_timeout=CONNECT_SECONDS,
        read_timeout=READ_SECONDS,
        max_pool_connections=CONNECTIONS,
        retries={"total_max_attempts": 1},
    )
    options: dict[str, Any] = {
        "client": session.client("bedrock-runtime", region, config=config),
        "bedrock_client": session.client("bedrock", region, config=config),
    }
    if model_id.startswith("arn:"):  # The library cannot tell an ARN's maker.
        options["provider"] = "anthropic" if "anthropic" in model_id else "unknown"
    return ChatBedrockConverse(model=model_id, region_name=region, **options)


def _openai(name: str) -> "BaseChatModel":
    url = os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not (url or key):
        raise ModelError(f"openai:{name} needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.")
    if url and not url.lower().startswith(("http://", "https://")):
        raise ModelError(
            "OPENAI_BASE_URL must start with http:// or https://, as http://localhost:11434/v1 does."
        )
    from langchain_openai import ChatOpenAI

    class Chat(ChatOpenAI):
        def _convert_chunk_to_generation_chunk(self, chunk: dict[str, Any], *args: Any, **keys: Any) -> Any:
            """The library leaves a refusal out when it streams."""
            generation = super()._convert_chunk_to_generation_chunk(chunk, *args, **keys)
            for choice in chunk.get("choices") or ():
                if generation and (words := (choice.get("delta") or {}).get("refusal")):
                    generation.message.additional_kwargs["refusal"] = words
            return generation

    options: dict[str, Any] = {"api_key": key or "unused", "timeout": (CONNECT_SECONDS, READ_SECONDS)}
    if url:
        options |= {"base_url": url, "use_responses_api": False}
    return Chat(model=name, max_retries=0, stream_usage=True, **options)


def _other(provider: str, name: str) -> "BaseChatModel":
    from langchain.chat_models import init_chat_model

    try:
        chat = init_chat_model(name, model_provider=provider)
        if "max_retries" in type(chat).model_fields:
            chat = init_chat_model(name, model_provider=provider, max_retries=0)
    except ImportError as error:  # LangChain's message has the install command.
        raise ModelError(f"{one_line(error)}.") from error
    return chat
