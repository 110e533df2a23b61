"""The wrapper round every node. It applies the server's policy, so a node is `work(state, resources)`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.runtime import get_runtime

from thinkact.errors import InputError
from thinkact.loop.policy import is_served
from thinkact.loop.settings import Settings, checked, chosen
from thinkact.util.background import off_loop, run_cancellable

R = TypeVar("R")


class GraphSetup(ABC, Generic[Settings, R]):
    """What a graph's maker chose. Each graph has its own kind, which its `build_graph` takes."""

    context_schema: type[Settings]
    defaults: Mapping[str, Any]
    """The maker's settings, which a run's context overrides."""

    @abstractmethod
    def resources_for(self, settings: Settings) -> R:
        """What the nodes work with, such as the model."""

    @abstractmethod
    def permitted(self, asked: Settings) -> Settings:
        """What a server grants a caller who asks for these. It may raise `InputError` instead."""

    def settings(self, context: object) -> dict[str, Any]:
        """A run's settings, as its state keeps them."""
        asked = checked(self.context_schema, {**self.defaults, **chosen(self.context_schema, context)})
        return (self.permitted(asked) if is_served() else asked).model_dump()

    def resources(self, settings: Mapping[str, Any]) -> R:
        """Asked at every node, because a server's caller can rewrite the state between any two."""
        asked = checked(self.context_schema, settings)
        if is_served() and self.permitted(asked) != asked:
            raise InputError("The settings in this thread's state go past what the server allows.")
        return self.resources_for(asked)


def node(work: Callable[[Any, R], Any], setup: GraphSetup[Any, R]) -> "Node":
    last: tuple[object, R] | None = None

    def call(state: Mapping[str, Any]) -> Any:
        nonlocal last
        # Within a run the settings stay one object, unless a caller has written others.
        if not (known := last) or known[0] is not state["settings"]:
            known = last = (state["settings"], setup.resources(state["settings"]))
        return work(state, known[1])

    return Node(call, name=work.__name__)


def first_node(work: Callable[[Any, R], dict[str, Any]], setup: GraphSetup[Any, R]) -> "Node":
    """Also copies the run's context into the state, since routers cannot read it and a resume loses it."""

    def begin(state: Mapping[str, Any]) -> dict[str, Any]:
        settings = setup.settings(get_runtime().context)
        return {"settings": settings} | work({**state, "settings": settings}, setup.resources(settings))

    return Node(begin, name=work.__name__)


class Node(Runnable[Any, Any]):
    """One blocking function, under `invoke` and `ainvoke`. LangGraph would share a few threads among runs."""

    def __init__(self, work: Callable[[Any], Any], name: str = "") -> None:
        self.name, self._work = name or work.__name__, work

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:
        return run_cancellable(lambda: self._work(input))

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:
        return await off_loop(lambda: self._work(input))


class Router(Runnable[Any, Any]):
    """A pure function on an edge. LangGraph would trace it, and give it a thread under `ainvoke`."""

    def __init__(self, route: Callable[[Any], Any]) -> None:
        self.name, self._route = route.__name__, route

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:
        return self._route(input)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:
        return self._route(input)
