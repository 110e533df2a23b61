"""Turns a search's settings into the problem and model that its nodes work with."""

import hashlib
import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from thinkact.errors import InputError, ParseError
from thinkact.loop.policy import allowed_model, is_served, server_ceilings
from thinkact.loop.settings import checked
from thinkact.models import load_model
from thinkact.models.base import Model
from thinkact.nodes.optimize.state import OptimizeSettings
from thinkact.problems import linear, tsp
from thinkact.problems.base import Problem


@dataclass(frozen=True)
class OptimizeSetup:
    """What a graph's maker chose. A problem or model given here stands, whatever the caller says."""

    problem: Problem | None = None
    model: Model | None = None

    def permitted(self, asked: OptimizeSettings) -> OptimizeSettings:
        """On a server, a search makes no more model calls than a question may."""
        if not is_served():
            return asked
        if not self.model:
            allowed_model(asked.model)
        calls = int(server_ceilings()["max_steps"])
        proposals = min(asked.proposals, calls)
        rounds = min(asked.rounds, calls // proposals)
        return asked.model_copy(update={"proposals": proposals, "rounds": rounds})

    def settings(self, stored: dict[str, Any]) -> OptimizeSettings:
        settings = checked(OptimizeSettings, stored)
        if self.permitted(settings) != settings:
            raise InputError("The settings in this thread's state go past what the server allows.")
        return settings

    def problem_for(self, settings: OptimizeSettings) -> Problem:
        return self.problem or seeded_problem(settings.problem, settings.seed, settings.size)

    def model_for(self, settings: OptimizeSettings) -> Model:
        return self.model or load_model(settings.model)


@lru_cache(maxsize=32)
def seeded_problem(name: str, seed: int, size: int | None) -> Problem:
    if name == "tsp":
        return tsp.points_problem(tsp.seeded_points(seed, size), seed)
    return linear.linear_problem(linear.seeded_points(seed, size), seed)


def fingerprint(problem: Problem) -> str:
    facts = [problem.description, problem.direction, problem.data]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def as_json(solution: Any) -> Any:
    """A copy as any checkpointer would give it back."""

    def listed(value: Any) -> Any:
        if hasattr(value, "tolist"):  # numpy's arrays and numbers
            return value.tolist()
        raise TypeError(f"it holds a {type(value).__name__}")

    try:
        return json.loads(json.dumps(solution, allow_nan=False, default=listed))
    except TypeError as error:
        raise InputError(f"A solution should be text, numbers, lists and dicts, but {error}.") from None
    except ValueError:
        raise ParseError("A solution should hold only finite numbers.") from None
