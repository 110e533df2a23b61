"""The Python face of the ReAct graph."""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import aclosing, closing
from typing import Any, Literal

from langchain_core.language_models import LanguageModelLike
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from thinkact.core.result import Result
from thinkact.core.task import Task
from thinkact.errors import InputError
from thinkact.graph.react import build_graph
from thinkact.loop.guard import recursion_limit
from thinkact.loop.run import Event, Run
from thinkact.loop.settings import Context, checked
from thinkact.loop.setup import Setup
from thinkact.loop.threads import Memory, is_running
from thinkact.models import load_model
from thinkact.models.base import Model
from thinkact.tasks.general import GENERAL
from thinkact.util.background import cancellable
from thinkact.util.environment import default_model
from thinkact.util.text import checked_question
from thinkact.util.trace import Trace


class Agent:
    """The city advisor or, given `tools` or a `task`, any other agent.

    `Context` declares the `settings`, and `Setup` explains the other keywords.
    """

    def __init__(
        self,
        model: str | LanguageModelLike | Model | None = None,
        *,
        tools: Sequence[Any] | None = None,
        task: str | Task | None = None,
        name: str | None = None,
        read_only: Sequence[str] = (),
        poll: Sequence[str] = (),
        response_format: Any = None,
        state_schema: type | None = None,
        context_schema: type | None = None,
        checkpointer: BaseCheckpointSaver[Any] | Literal[False] | None = None,
        store: BaseStore | None = None,
        **settings: Any,
    ) -> None:
        if unknown := settings.keys() - Context.model_fields.keys():
            raise TypeError(f"Agent takes no keyword {min(unknown)!r}.")
        model = default_model() if model is None else model
        task = task or ("city" if tools is None else GENERAL)
        named = {key: value for key, value in (("model", model), ("task", task)) if isinstance(value, str)}
        context = checked(Context, settings | named)
        if context.approve and checkpointer is False:
            raise InputError("approve needs threads to pause on, so checkpointer cannot be False.")
        for keyword, value in (("tools", tools or ()), ("read_only", read_only), ("poll", poll)):
            if isinstance(value, str) or not isinstance(value, Collection):
                raise InputError(f"{keyword} should be a list, even of one.")
        self.setup = Setup(
            defaults=context.model_dump(exclude={"model", "task"}) | named,
            model=None if isinstance(model, str) else load_model(model),
            task=None if isinstance(task, str) else task,
            tools=tools or (),
            name=name,
            read_only=read_only,
            poll=poll,
            response_format=response_format,
            state_schema=state_schema,
            tool_context_schema=context_schema,
        )
        """Internal: the other graphs are built around it."""
        self.setup.resources_for(context)  # a wrong model or tool is refused now, not at the first question

        # A server brings its own checkpointer, so the public graph has one only if the caller gave it.
        self.graph = build_graph(self.setup).with_config(recursion_limit=recursion_limit(context.max_steps))
        self.graph.checkpointer, self.graph.store = checkpointer or None, store
        self._threaded = self.graph.copy({"checkpointer": Memory() if checkpointer is None else checkpointer})

    def ask(
        self,
        question: str,
        *,
        thread: str | None = None,
        config: RunnableConfig | None = None,
        context: Any = None,
        verbose: bool = False,
    ) -> Result:
        trace = Trace(verbose)
        run = Run(self._threaded, thread, config, context, trace.shows)
        return _result(self._events(run, checked_question(question)), trace)

    async def aask(
        self,
        question: str,
        *,
        thread: str | None = None,
        config: RunnableConfig | None = None,
        context: Any = None,
        verbose: bool = False,
    ) -> Result:
        trace = Trace(verbose)
        run = Run(self._threaded, thread, config, context, trace.shows)
        return await _aresult(self._aevents(run, checked_question(question)), trace)

    def stream(
        self,
        question: str,
        *,
        thread: str | None = None,
        config: RunnableConfig | None = None,
        context: Any = None,
        tokens: bool = False,
    ) -> Iterator[Event]:
        """Each step as it happens, and last `{"type": "Answer", "content": answer, "result": Result}`.

        With `tokens`, Thoughts and the answer first come in pieces: `{"type": "Thought", "delta": text}`.
        """
        run = Run(self._threaded, thread, config, context, "tokens" if tokens else "steps")
        return self._events(run, checked_question(question))

    def astream(
        self,
        question: str,
        *,
        thread: str | None = None,
        config: RunnableConfig | None = None,
        context: Any = None,
        tokens: bool = False,
    ) -> AsyncIterator[Event]:
        run = Run(self._threaded, thread, config, context, "tokens" if tokens else "steps")
        return self._aevents(run, checked_question(question))

    def resume(
        self,
        thread: str,
        decision: Any = None,
        *,
        config: RunnableConfig | None = None,
        context: Any = None,
        verbose: bool = False,
    ) -> Result:
        """Goes on with a run that failed or was interrupted, or, given a decision, one that is paused."""
        trace = Trace(verbose)
        return _result(self._events(self._resumed(thread, config, context, trace), None, decision), trace)

    async def aresume(
        self,
        thread: str,
        decision: Any = None,
        *,
        config: RunnableConfig | None = None,
        context: Any = None,
        verbose: bool = False,
    ) -> Result:
        trace = Trace(verbose)
        return await _aresult(
            self._aevents(self._resumed(thread, config, context, trace), None, decision), trace
        )

    def _resumed(self, thread: str, config: RunnableConfig | None, context: Any, trace: Trace) -> Run:
        if not self._threaded.checkpointer:
            raise InputError("There is nothing to resume, because checkpointer is False.")
        return Run(self._threaded, thread, config, context, trace.shows)

    def _events(self, run: Run, question: str | None, decision: Any = None) -> Iterator[Event]:
        graph: Any = self._threaded
        with run.holding_thread(is_question=bool(question)):
            start: Any = question and {"question": question}
            if decision is not None:
                start = run.resumption(graph.get_state(run.config), decision)
            with closing(cancellable(graph.stream(start, **run.options))) as chunks:
                for mode, chunk in chunks:
                    yield from run.events_in(mode, chunk)
        yield run.answer()

    async def _aevents(self, run: Run, question: str | None, decision: Any = None) -> AsyncIterator[Event]:
        graph: Any = self._threaded
        for _ in range(100):  # The event loop closes a stream that was left with `break`, but a little later.
            if is_running(graph.checkpointer, run.thread):
                await asyncio.sleep(0.01)
        with run.holding_thread(is_question=bool(question)):
            start: Any = question and {"question": question}
            if decision is not None:
                start = run.resumption(await graph.aget_state(run.config), decision)
            async with aclosing(graph.astream(start, **run.options)) as chunks:
                async for mode, chunk in chunks:
                    for event in run.events_in(mode, chunk):
                        yield event
        yield run.answer()


def _result(events: Any, trace: Trace) -> Result:
    with closing(events), closing(trace):
        for event in events:
            trace.show(event)
    result: Result = event["result"]
    return result


async def _aresult(events: AsyncIterator[Event], trace: Trace) -> Result:
    with closing(trace):
        async for event in events:
            trace.show(event)
    result: Result = event["result"]
    return result
