"""Turns a run's settings into the model, task and tools that its nodes work with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from thinkact.core.task import Episode, Task
from thinkact.errors import InputError
from thinkact.loop.node import GraphSetup
from thinkact.loop.policy import allowed_model, tightened
from thinkact.loop.prompts import system_prompt
from thinkact.loop.settings import Context
from thinkact.loop.state import State
from thinkact.models import load_model
from thinkact.models.base import Model
from thinkact.tasks import named_task
from thinkact.tools.adapt import as_tools
from thinkact.tools.base import Tool
from thinkact.util.environment import is_offline


@dataclass(frozen=True)
class Resources:
    settings: Context
    model: Model
    task: Task
    tools: dict[str, Tool]
    system_prompt: str


class Setup(GraphSetup[Context, Resources]):
    """What a graph's maker chose. A model or task given as an object stands, whatever the context says."""

    context_schema = Context

    def __init__(
        self,
        defaults: dict[str, Any] | None = None,
        model: Model | None = None,
        task: Task | None = None,
        tools: Sequence[Any] = (),
    ) -> None:
        self.defaults, self._model, self._task, self._tools = defaults or {}, model, task, tools
        self._equip = lru_cache(maxsize=32)(self._equipment)

    def permitted(self, asked: Context) -> Context:
        if not self._model:
            allowed_model(asked.model, self.defaults.get("model"))
        return tightened(asked, self.defaults)

    def resources_for(self, settings: Context) -> Resources:
        model = self._model or load_model(settings.model)
        offline = settings.offline or is_offline()
        task, tools, prompt = self._equip(
            settings.task, settings.search_max_length, offline, settings.instructions, model.embedded
        )
        if unknown := [name for name in settings.approve if name.casefold() not in tools]:
            names = ", ".join(tool.name for tool in tools.values())
            raise InputError(f"approve names {unknown[0]!r}, which is not one of the tools: {names}.")
        return Resources(settings, model, task, tools, prompt)

    def _equipment(
        self, name: str, search_max_length: int, offline: bool, instructions: str, embedded: bool
    ) -> tuple[Task, dict[str, Tool], str]:
        task = self._task or named_task(name, search_max_length, offline)
        if self._tools:  # a guided task would leave the model no way to call them
            task = replace(task, tools=[*task.tools, *self._tools], guided=None)
        if embedded and task.guided:
            task = task.guided
        tools = as_tools(task.tools)
        return task, tools, system_prompt(task, list(tools.values()), instructions)


def episode(state: State) -> Episode:
    return Episode(state["asked"], state["trajectory"], state["task_state"], state["results"])
