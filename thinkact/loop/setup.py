"""Turns a run's settings into the model, task and tools that its nodes work with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from thinkact.core.task import Episode, Task
from thinkact.errors import InputError
from thinkact.loop.policy import allowed_model, is_served, server_ceilings
from thinkact.loop.prompts import system_prompt
from thinkact.loop.settings import Context, checked, chosen
from thinkact.loop.state import State
from thinkact.models import load_model
from thinkact.models.base import Model
from thinkact.tasks import named_task
from thinkact.tools.adapt import as_tools
from thinkact.tools.base import Tool
from thinkact.util.environment import is_offline

LIMITS = (
    "max_steps",
    "max_total_tokens",
    "max_seconds",
    "search_max_length",
    "tool_timeout",
    "context_window",
)


@dataclass(frozen=True)
class Resources:
    settings: Context
    model: Model
    task: Task
    tools: dict[str, Tool]
    system_prompt: str


class Setup:
    """What a graph's maker chose. A model or task given as an object stands, whatever the context says."""

    def __init__(
        self,
        defaults: dict[str, Any] | None = None,
        model: Model | None = None,
        task: Task | None = None,
        tools: Sequence[Any] = (),
    ) -> None:
        self.defaults, self._model, self._task, self._tools = defaults or {}, model, task, tools
        self._equip = lru_cache(maxsize=32)(self._equipment)

    def settings(self, context: Context | None) -> dict[str, Any]:
        """The maker's defaults, overridden by what the caller set."""
        return self._permitted(checked(Context, self.defaults | chosen(Context, context))).model_dump()

    def resources(self, settings: dict[str, Any]) -> Resources:
        context = checked(Context, settings)
        if self._permitted(context) != context:
            raise InputError("The settings in this thread's state go past what the server allows.")
        return self.resources_for(context)

    def resources_for(self, context: Context) -> Resources:
        model = self._model or load_model(context.model)
        offline = context.offline or is_offline()
        task, tools, prompt = self._equip(
            context.task, context.search_max_length, offline, context.instructions, model.embedded
        )
        if unknown := [name for name in context.approve if name.casefold() not in tools]:
            names = ", ".join(tool.name for tool in tools.values())
            raise InputError(f"approve names {unknown[0]!r}, which is not one of the tools: {names}.")
        return Resources(context, model, task, tools, prompt)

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

    def _permitted(self, asked: Context) -> Context:
        """On a server, a caller may tighten the operator's settings but not loosen them."""
        if not is_served():
            return asked
        if not self._model:
            allowed_model(asked.model, self.defaults.get("model"))
        operators = {name: self.defaults.get(name) for name in LIMITS}
        ceilings = {**server_ceilings(), **{name: most for name, most in operators.items() if most}}
        changes = {name: min(getattr(asked, name) or most, most) for name, most in ceilings.items()}
        changes["approve"] = sorted({*asked.approve, *self.defaults.get("approve", [])})
        changes["offline"] = asked.offline or self.defaults.get("offline", False)
        changes["task"] = self.defaults.get("task", asked.task)
        if not asked.instructions.startswith(own := self.defaults.get("instructions", "")):
            changes["instructions"] = f"{own}\n\n{asked.instructions}"
        return asked.model_copy(update=changes)


def episode(state: State) -> Episode:
    return Episode(state["asked"], state["trajectory"], state["task_state"], state["results"])
