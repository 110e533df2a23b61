"""Lets one plain, blocking function be a node under both `invoke` and `ainvoke`."""

from collections.abc import Callable
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig

from thinkact.util.background import off_loop


class Node(Runnable[Any, Any]):
    """Calls `work(state, *arguments)`. LangGraph's own way shares a few threads among all async runs."""

    def __init__(self, work: Callable[..., Any], *arguments: Any) -> None:
        self.name = work.__name__
        self._work, self._arguments = work, arguments

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:
        return self._work(input, *self._arguments)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:
        return await off_loop(lambda: self.invoke(input))
