"""The Python face of the ReAct graph."""

from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import EmptyInputError
from langgraph.types import Command

from thinkact.core.result import Result
from thinkact.core.task import Task
from thinkact.errors import InputError, ModelError
from thinkact.graph.react import build_graph
from thinkact.loop.guard import recursion_limit
from thinkact.loop.run import Event, Run
from thinkact.loop.settings import Context, checked
from thinkact.loop.setup import Setup
from thinkact.models import load_model
from thinkact.models.base import Model
from thinkact.nodes.approve import DECISIONS, decided
from thinkact.tasks.general import GENERAL
from thinkact.util.environment import default_model
from thinkact.util.text import checked_question, new_thread_id

UNNAMED_THREADS_KEPT = 16

_NOT_PAUSED = "No thread named {!r} is waiting for a decision."


class Agent:
    """The city advisor or, given `tools` or a `task`, any other agent. `Context` declares the `settings`."""

    def __init__(
        self,
        model: str | BaseChatModel | Model | None = None,
        *,
        tools: Sequence[Any] | None = None,
        task: str | Task | None = None,
        checkpointer: BaseCheckpointSaver[Any] | Literal[False] | None = None,
        **settings: Any,
    ) -> None:
        if unknown := settings.keys() - Context.model_fields.keys():
            raise TypeError(f"Agent takes no keyword {min(unknown)!r}.")
        model = default_model() if model is None else model
        task = task or ("city" if tools is None else GENERAL)
        named = {key: name for key, name in (("model", model), ("task", task)) if isinstance(name, str)}
        context = checked(Context, settings | named)
        defaults = context.model_dump(exclude={"model", "task"}) | named
        if context.approve and checkpointer is False:
            raise InputError("approve needs threads to pause on, so checkpointer cannot be False.")
        if tools is not None and not isinstance(tools, Collection):
            raise InputError("tools should be a list, even of one tool.")
        fixed_model = None if isinstance(model, str) else load_model(model)
        self.setup = Setup(defaults, fixed_model, None if isinstance(task, str) else task, tools or ())
        """Internal: the other graphs are built around it."""
        self.setup.resources_for(
            context
        )  # a wrong model name or tool is refused now, not at the first question

        # A server brings its own checkpointer, so the public graph has one only if the caller gave it.
        self.graph = build_graph(self.setup).with_config(recursion_limit=recursion_limit(context.max_steps))
        self.graph.checkpointer = checkpointer or None
        self._memory = InMemorySaver() if checkpointer is None else None
        self._threaded = self.graph.copy({"checkpointer": self._memory or checkpointer})
        self._unnamed: dict[str, bool] = {}
        """The threads whose ids were made up here, oldest first, and whether each has ended its run."""

    def ask(self, question: str, *, thread: str | None = None, verbose: bool = False) -> Result:
        return _result_of(self.stream(question, thread=thread), verbose)

    async def aask(self, question: str, *, thread: str | None = None, verbose: bool = False) -> Result:
        return await _aresult_of(self.astream(question, thread=thread), verbose)

    def stream(self, question: str, *, thread: str | None = None) -> Iterator[Event]:
        """Each step as it happens, and last `{"type": "Answer", "content": answer, "result": Result}`."""
        return self._events({"question": checked_question(question)}, thread)

    def astream(self, question: str, *, thread: str | None = None) -> AsyncIterator[Event]:
        return self._aevents({"question": checked_question(question)}, thread)

    def resume(self, thread: str, decision: Any = None, *, verbose: bool = False) -> Result:
        """Goes on with a run that failed or was interrupted, or, given a decision, one that is paused."""
        start = self._resumption(decision)
        if start and not self._threaded.get_state({"configurable": {"thread_id": thread}}).interrupts:
            raise InputError(_NOT_PAUSED.format(thread))
        return _result_of(self._events(start, thread), verbose)

    async def aresume(self, thread: str, decision: Any = None, *, verbose: bool = False) -> Result:
        start = self._resumption(decision)
        if (
            start
            and not (await self._threaded.aget_state({"configurable": {"thread_id": thread}})).interrupts
        ):
            raise InputError(_NOT_PAUSED.format(thread))
        return await _aresult_of(self._aevents(start, thread), verbose)

    def _events(self, start: Any, thread: str | None) -> Iterator[Event]:
        with self._run(start, thread) as run:
            for mode, chunk in self._threaded.stream(start, **run.options):
                yield from run.steps_in(mode, chunk)
        yield run.answer()

    async def _aevents(self, start: Any, thread: str | None) -> AsyncIterator[Event]:
        with self._run(start, thread) as run:
            async for mode, chunk in self._threaded.astream(start, **run.options):
                for step in run.steps_in(mode, chunk):
                    yield step
        yield run.answer()

    def _resumption(self, decision: Any) -> Command[Any] | None:
        if not self._threaded.checkpointer:
            raise InputError("There is nothing to resume, because checkpointer is False.")
        if decision is not None and not decided({"name": "", "argument": ""}, decision):
            raise InputError(f"A decision is {DECISIONS}, not {decision!r:.80}.")
        return None if decision is None else Command(resume=decision)

    @contextmanager
    def _run(self, start: Any, thread: str | None) -> Iterator[Run]:
        run = Run(thread or new_thread_id(), stored=bool(self._threaded.checkpointer))
        # A second question on an unnamed thread makes it a named one. Resuming it does not.
        was_unnamed = self._unnamed.pop(run.thread, None) is not None
        is_unnamed = not thread or (was_unnamed and not isinstance(start, dict))
        try:
            yield run
        except EmptyInputError:
            raise InputError(f"There is no thread named {thread!r}.") from None
        except ModelError as error:
            error.thread = run.thread
            raise
        except KeyboardInterrupt as interruption:
            interruption.add_note(f"The steps so far are kept: agent.resume({run.thread!r}) goes on.")
            raise
        finally:
            if self._memory and is_unnamed:
                self._unnamed[run.thread] = not run.pending
                for old in [name for name, ended in self._unnamed.copy().items() if ended][
                    :-UNNAMED_THREADS_KEPT
                ]:
                    self._unnamed.pop(old, None)
                    self._memory.delete_thread(old)


def _result_of(events: Iterator[Event], verbose: bool) -> Result:
    result: Result = [_shown(event, verbose) for event in events][-1]["result"]
    return result


async def _aresult_of(events: AsyncIterator[Event], verbose: bool) -> Result:
    result: Result = [_shown(event, verbose) async for event in events][-1]["result"]
    return result


def _shown(event: Event, verbose: bool) -> Event:
    if verbose and event["type"] != "Answer":
        from thinkact.util.trace import show_step

        show_step(event)
    return event
