"""One library a module, each with the same three functions.

- `scripted(next_reply)`: a model in this process, for timing the loop alone.
- `served(url, name)`: the library's own client for an OpenAI-compatible server.
- `build(model, tools, instructions, steps, **options)`: a function from a question to its answer.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

NAMES = ("thinkact", "create_agent", "smolagents", "dspy", "pydantic_ai")

Ask = Callable[[str], str]
Tools = Sequence[Callable[..., str]]


def contestant(name: str) -> Any:
    return import_module(f"{__name__}.{name}")
