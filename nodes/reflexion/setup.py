"""Turns a run's settings into its actor, evaluator, reflecting model and memory."""

from dataclasses import dataclass, field
from typing import Any

from langgraph.runtime import get_runtime

from thinkact.critics.base import Critic
from thinkact.critics.judge import judge
from thinkact.critics.lessons import LOCAL_USER, Lessons
from thinkact.critics.self_debug import self_debug
from thinkact.loop.policy import allowed_model, capped, require_right_to_run_code
from thinkact.loop.settings import checked, chosen
from thinkact.loop.setup import Setup
from thinkact.models import load_model
from thinkact.models.base import Model
from thinkact.nodes.reflexion.state import Trials


@dataclass(frozen=True)
class ReflexionSetup:
    """What the graph's maker chose. An evaluator or reflector given here outranks the context."""

    actor: Setup = field(default_factory=Setup)
    evaluator: Critic | None = None
    reflector: Model | None = None

    def settings(self, context: Any) -> dict[str, Any]:
        own = checked(Trials, chosen(Trials, context))
        return self.actor.settings(context) | own.model_dump() | {"trials": capped(own.trials)}

    def evaluator_for(self, settings: dict[str, Any]) -> Critic:
        tests = checked(Trials, settings).tests
        if self.evaluator or tests is None:
            return self.evaluator or judge()
        require_right_to_run_code()
        return self_debug(tests)

    def reflector_for(self, settings: dict[str, Any]) -> Model:
        name = checked(Trials, settings).reflector
        return self.reflector or (
            load_model(allowed_model(name)) if name else self.actor.resources(settings).model
        )

    def writes_code(self, settings: dict[str, Any]) -> bool:
        return self.evaluator.code if self.evaluator else settings["tests"] is not None

    def topic(self, settings: dict[str, Any]) -> str:
        """Lessons pass only between runs of the same task with the same tools."""
        if self.writes_code(settings):
            return "code"
        resources = self.actor.resources(settings)
        return " ".join([resources.task.name or resources.task.role, *sorted(resources.tools)])


def memory() -> Lessons | None:
    """The lessons of the user whom the server authenticated. Nothing that a caller sends has a say."""
    runtime = get_runtime()
    user = runtime.server_info and runtime.server_info.user
    return None if runtime.store is None else Lessons(runtime.store, user.identity if user else LOCAL_USER)
