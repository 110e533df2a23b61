"""ReAct and its ablations: each is one run of the graph, on the task with something taken away."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from thinkact import Result
from thinkact.grammar import Move
from thinkact.methods.base import Problem
from thinkact.steps import FINISH
from thinkact.tasks.base import Episode, Task

NO_TOOLS = "This time you have no tools. Answer from what you know, with Finish."

_STEP_START = re.compile(r"\n(?=(?:Question|Thought|Action|Observation):)")


def react(problem: Problem) -> Result:
    return problem.ask()


def act(problem: Problem) -> Result:
    return problem.ask(without_thoughts(problem.task))


def cot(problem: Problem) -> Result:
    return problem.ask(without_tools(problem.task))


def standard(problem: Problem) -> Result:
    return problem.ask(without_thoughts(without_tools(problem.task)))


def without_thoughts(task: Task) -> Task:
    return replace(
        task,
        thoughts="never",
        examples=[step for step in _steps(task.examples) if not step.startswith("Thought:")],
        guided=task.guided and without_thoughts(task.guided),
    )


def without_tools(task: Task) -> Task:
    if not task.tools:
        return replace(task, thoughts="always")
    # The check and the presentation may rest on what the tools returned, so they go too.
    return replace(
        task,
        role=f"{task.role}\n{NO_TOOLS}",
        tools=(),
        examples=_conclusions(_steps(task.examples)),
        thoughts="always",
        check=None,
        present=None,
        moves=task.moves and _only_finish(task.moves),
        guided=task.guided and without_tools(task.guided),
    )


def _steps(examples: Sequence[str]) -> list[str]:
    return [step for example in examples for step in _STEP_START.split(example.strip())]


def _conclusions(steps: list[str]) -> list[str]:
    """Each example's question, the Thought just before its Finish, and that Finish."""
    finish = f"Action: {FINISH}["
    return [
        step
        for step, following in zip(steps, [*steps[1:], ""], strict=False)
        if step.startswith(("Question:", finish))
        or (step.startswith("Thought:") and following.startswith(finish))
    ]


def _only_finish(moves: Callable[[Episode], Sequence[Move]]) -> Callable[[Episode], Sequence[Move]]:
    return lambda episode: [move for move in moves(episode) if move.name == FINISH] or [Move(FINISH)]
