"""What the refine and reflexion graphs take from a caller, and what a server lets a caller choose."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar

from langchain_core.messages import HumanMessage
from pydantic import BaseModel, ValidationError

from thinkact.errors import InputError
from thinkact.policy import is_served
from thinkact.text import checked_question

MOST_ROUNDS = 100
MOST_ROUNDS_SERVED = 10

Settings = TypeVar("Settings", bound=BaseModel)


def checked(kind: type[Settings], settings: Mapping[str, Any]) -> Settings:
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{first['loc'][0]}: {first['msg']}, not {first['input']!r:.60}.") from None


def chosen(context: object) -> dict[str, Any]:
    return context.model_dump(exclude_unset=True) if isinstance(context, BaseModel) else {}


def capped(rounds: int) -> int:
    return min(rounds, MOST_ROUNDS_SERVED) if is_served() else rounds


def require_right_to_run_code() -> None:
    if is_served() and os.environ.get("THINKACT_ALLOW_CODE", "").strip().lower() not in ("1", "true", "yes"):
        raise InputError(
            "This server runs no code for its callers. Its operator can set THINKACT_ALLOW_CODE=1."
        )


def asked(state: Mapping[str, Any], name: str) -> tuple[str, list[HumanMessage]]:
    """The input of that name or else the chat's last message, and what the chat then lacks."""
    unanswered = [message.text for message in state["messages"][-1:] if message.type == "human"]
    text = checked_question(state.get(name) or "".join(unanswered), name)
    return text, [] if [text] == unanswered else [HumanMessage(text)]
