"""Turns a run's settings into its model and critic."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from thinkact.critics.base import Critic
from thinkact.critics.person import PERSON
from thinkact.critics.self_debug import self_debug
from thinkact.critics.self_refine import self_refine
from thinkact.critics.tool_use import tool_critic
from thinkact.loop.policy import allowed_model, capped, require_right_to_run_code
from thinkact.loop.settings import checked, chosen
from thinkact.loop.setup import Setup
from thinkact.models import load_model
from thinkact.models.base import Model
from thinkact.nodes.refine.state import RefineContext
from thinkact.tools.python import python_tool
from thinkact.tools.web import web_search


@dataclass(frozen=True)
class RefineSetup:
    """What the graph's maker chose. A model or critic given here stands, whatever the context says."""

    build_react: Callable[[Setup], Any]
    defaults: dict[str, Any] = field(default_factory=dict)
    model: Model | None = None
    critic: Critic | None = None

    def settings(self, context: object) -> dict[str, Any]:
        settings = checked(RefineContext, self.defaults | chosen(RefineContext, context)).model_dump()
        return settings | {"rounds": capped(settings["rounds"])}

    def resources(self, settings: dict[str, Any]) -> tuple[Model, Critic]:
        """Asked at every node, because a served caller can rewrite the state between any two."""
        context = checked(RefineContext, settings)
        model = self.model or load_model(allowed_model(context.model, self.defaults.get("model")))
        return model, self.critic or self._named_critic(context)

    def _named_critic(self, context: RefineContext) -> Critic:
        if context.tests is not None:
            require_right_to_run_code()
            return self_debug(context.tests)
        match context.critic:
            case "python":
                require_right_to_run_code()
                return tool_critic([python_tool()], self.build_react)
            case "search":
                offline = context.offline or self.defaults.get("offline", False)
                return tool_critic([web_search(offline=offline)], self.build_react)
            case "human":
                return PERSON
        return self_refine(context.dimensions)
