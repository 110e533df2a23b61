"""Any LangChain chat model, with retries and one vocabulary for how a reply ended."""

import logging
import re
import time
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

from thinkact.core.grammar import Grammar
from thinkact.core.steps import usage
from thinkact.errors import ThinkactError
from thinkact.models.base import Message, Model, Reply, one_line
from thinkact.models.failures import Failure
from thinkact.models.providers import connect

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage

log = logging.getLogger("thinkact")

UNKNOWN_WINDOW = 32_000
THINKING_TOKENS = 8_000
PATIENCE_SECONDS = 600

_CUT_OFF = re.compile("length|max_(output_)?tokens|context_window_exceeded")
_REFUSED = re.compile("refusal|filter|guardrail|safety|recitation|blocklist|prohibited|spii|toxic")
# Models too new for the library's profiles are taken to be like their latest relatives.
_RECENT_CLAUDE = re.compile(r"claude-(?!3|v2|instant)")
_RECENT_GPT = re.compile(r"(^|/)(gpt-[5-9]|o\d)")


class ChatModel(Model):
    def __init__(self, source: "str | BaseChatModel") -> None:
        """`source` is `provider:name`, or a chat model, which is used as it was set up."""
        self._source = source
        self._name = source if isinstance(source, str) else type(source).__name__

    @property
    def window(self) -> int:
        chat = self._connect()
        guess = 200_000 if _RECENT_CLAUDE.search(_model_id(chat)) else UNKNOWN_WINDOW
        return int(getattr(chat, "num_ctx", None) or _profile(chat).get("max_input_tokens") or guess)

    def ask(
        self,
        messages: Sequence[Message],
        *,
        grammar: Grammar | None = None,
        temperature: float | None = None,
        max_tokens: int | None = None,
    ) -> Reply:
        chat = _tuned(self._connect(), temperature, max_tokens)
        options: dict[str, Any] = {"cache_control": {"ttl": "5m"}} if _has_cache_points(chat) else {}
        started = time.monotonic()
        for tries in count(1):
            try:
                # The tag keeps raw JSON out of chat clients.
                message = chat.invoke(list(messages), {"tags": ["nostream"]}, **options)
                break
            except ThinkactError:
                raise
            except Exception as error:
                failure, seconds = Failure(error), time.monotonic() - started
                if failure.filtered:
                    return Reply("", usage(1, seconds=seconds), refusal=failure.cause)
                if (pause := failure.pause(tries)) is None or seconds > PATIENCE_SECONDS:
                    raise self._explain(failure) from error
                if pause > 3:
                    log.warning("%s: %s. Trying again in %.0f seconds.", self._name, failure.cause, pause)
                time.sleep(pause)
        return _read(message, time.monotonic() - started)

    def _connect(self) -> "BaseChatModel":
        if not isinstance(self._source, str):
            return self._source
        provider, _, name = self._source.partition(":")
        try:
            return connect(provider, name)
        except ThinkactError:
            raise
        except Exception as error:
            raise self._explain(Failure(error)) from error

    def _explain(self, failure: Failure) -> ThinkactError:
        return failure.explain(self._name, bedrock="bedrock" in self._name.partition(":")[0].lower())


def _tuned(chat: "BaseChatModel", temperature: float | None, max_tokens: int | None) -> "BaseChatModel":
    if temperature is None and max_tokens is None:
        return chat
    if _thinks(chat):  # Such a model refuses a temperature, and its thinking counts against the limit.
        temperature, max_tokens = None, max_tokens and max_tokens + THINKING_TOKENS
    if getattr(chat, "top_p", None) is not None and "claude" in _model_id(chat):  # It takes one or the other.
        temperature = None
    wanted = {"temperature": temperature} | dict.fromkeys(
        ("max_tokens", "max_output_tokens", "num_predict"), max_tokens
    )
    known = type(chat).model_fields
    update = {name: value for name, value in wanted.items() if name in known and value is not None}
    return chat.model_copy(update=update) if update else chat


def _thinks(chat: "BaseChatModel") -> bool:
    fields = getattr(chat, "additional_model_request_fields", None) or {}
    if "thinking" in fields or getattr(chat, "thinking", None) or getattr(chat, "reasoning_effort", None):
        return True
    if "temperature" in _profile(chat):
        return not _profile(chat)["temperature"]
    return bool(_RECENT_CLAUDE.search(_model_id(chat)) or _RECENT_GPT.search(_model_id(chat)))


def _has_cache_points(chat: "BaseChatModel") -> bool:
    """Bedrock caches only where it is told to, and refuses the marks for a model that cannot."""
    if chat._llm_type != "amazon_bedrock_converse_chat":
        return False
    return "explicit" in _profile(chat).get("cache", {}) or bool(_RECENT_CLAUDE.search(_model_id(chat)))


def _profile(chat: "BaseChatModel") -> dict[str, Any]:
    return dict(chat.profile or {})


def _model_id(chat: "BaseChatModel") -> str:
    names = (getattr(chat, field, None) for field in ("base_model_id", "model_id", "model_name", "model"))
    return next((name for name in names if isinstance(name, str)), "")


def _read(message: "AIMessage", seconds: float) -> Reply:
    metadata = message.response_metadata
    reasons = [metadata.get(key) for key in ("stopReason", "stop_reason", "finish_reason", "done_reason")]
    reasons.append((metadata.get("incomplete_details") or {}).get("reason"))
    reason = next((str(reason).lower() for reason in reasons if reason), "")

    said = [block.get("refusal") for block in message.content if isinstance(block, dict)]
    refusal = message.additional_kwargs.get("refusal") or next(filter(None, said), None)
    if not refusal and _REFUSED.search(reason):
        refusal = reason

    counts: dict[str, Any] = dict(message.usage_metadata or {})
    cached = counts.get("input_token_details", {}).get("cache_read") or 0
    return Reply(
        str(message.text),
        usage(1, counts.get("input_tokens", 0), counts.get("output_tokens", 0), cached, seconds),
        cut_off=bool(_CUT_OFF.search(reason)),
        refusal=one_line(refusal) if refusal else None,
    )
