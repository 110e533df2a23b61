"""What a server's callers may choose. They control both the context and the state, so neither is trusted."""

import os
from collections.abc import Mapping

from langgraph.runtime import get_runtime

from thinkact.errors import InputError
from thinkact.util.environment import default_model, is_on

MAX_ROUNDS = 100
MAX_ROUNDS_SERVED = 10


def is_served() -> bool:
    """Whether the node that asks is running under a LangGraph server."""
    return get_runtime().server_info is not None


def allowed_model(name: str, operators: str | None = None) -> str:
    """The name, if the caller may use it. `operators` is the model that the graph was built with."""
    # Under `langgraph dev` the caller is the operator, choosing in Studio's form.
    is_own_studio = os.environ.get("LANGSMITH_LANGGRAPH_API_VARIANT") == "local_dev" and not operators
    others = listed("THINKACT_ALLOWED_MODELS", "local,bedrock" if is_own_studio else "")
    if is_served() and name not in (operators or default_model(), *others):
        raise InputError(
            f"This server does not allow the model {name!r:.80}. "
            "Its operator can add it to THINKACT_ALLOWED_MODELS."
        )
    return name


def server_ceilings() -> Mapping[str, float]:
    """The most that a caller may ask of the graphs in `langgraph.json`."""
    steps = os.environ.get("THINKACT_MAX_STEPS", "").strip() or "100"
    if not steps.isdecimal() or int(steps) == 0:
        raise InputError(f"THINKACT_MAX_STEPS should be a whole number above 0, not {steps!r}.")
    return {"max_steps": int(steps), "search_max_length": 8000, "tool_timeout": 300}


def listed(variable: str, default: str = "") -> list[str]:
    """An environment variable's items, which commas or line breaks separate."""
    items = os.environ.get(variable, default).replace("\n", ",").split(",")
    return [item.strip() for item in items if item.strip()]


def capped(rounds: int) -> int:
    return min(rounds, MAX_ROUNDS_SERVED) if is_served() else rounds


def require_right_to_run_code() -> None:
    if is_served() and not is_on("THINKACT_ALLOW_CODE"):
        raise InputError(
            "This server runs no code for its callers. Its operator can set THINKACT_ALLOW_CODE=1."
        )
