"""The plain data of a run: steps, sources and usage."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from thinkact.core.media import Block

FINISH = "Finish"

Status = Literal["answered", "step_limit", "stuck", "refused", "paused"]


class Source(TypedDict):
    title: str
    url: str


class Step(TypedDict):
    type: Literal["Thought", "Action", "Observation"]
    content: str
    # An Action's content is `name[argument]`. An Observation has the argument if a person changed it.
    name: NotRequired[str]
    argument: NotRequired[str]
    # The loop's own notes. They stay in the graph's state; a Result leaves them out.
    turn: NotRequired[int]
    """Which reply of the model this step is, or answers."""
    id: NotRequired[str]
    """Of an Action's tool call, on its Observation too, or of the message that a Finish was streamed as."""
    kind: NotRequired[Literal["read_only", "poll", "stateful"]]
    """What an Action's tool is declared to be."""
    guarded: NotRequired[bool]
    """The Action's tool needs approval."""
    reusable: NotRequired[bool]
    """The Observation is a repeat of one that did not fail."""
    sources: NotRequired[list[Source]]
    media: NotRequired[list[Block]]
    """Only while a prompt is built: the state keeps media in `messages`."""
    fault: NotRequired[Literal["failed", "unknown", "edited", "repeated", "unreadable", "rejected"]]
    reply: NotRequired[str]
    """The reply that could not be read."""


class Usage(TypedDict):
    model_calls: int
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    seconds: float


def action(name: str, argument: str) -> Step:
    return {"type": "Action", "content": f"{name}[{argument}]", "name": name, "argument": argument}


def is_finish(step: Step) -> bool:
    return step.get("name") == FINISH


def tool_actions(steps: Iterable[Step]) -> list[Step]:
    return [step for step in steps if step["type"] == "Action" and not is_finish(step)]


def turns(trajectory: Iterable[Step]) -> list[list[Step]]:
    """The steps grouped as they happened: each reply of the model with its Observations."""
    return [list(steps) for _, steps in groupby(trajectory, lambda step: step.get("turn"))]


def last_turn(trajectory: Sequence[Step]) -> list[Step]:
    start = len(trajectory)
    while start and trajectory[start - 1].get("turn") == trajectory[-1].get("turn"):
        start -= 1
    return list(trajectory[start:])


def open_actions(trajectory: Sequence[Step]) -> list[Step]:
    """Those that wait for their tools."""
    turn = last_turn(trajectory)
    return [] if any(step["type"] == "Observation" for step in turn) else tool_actions(turn)


def observed(trajectory: Iterable[Step]) -> list[tuple[Step, Step]]:
    """Each Action that has its Observation, with it."""
    pairs: list[tuple[Step, Step]] = []
    waiting: list[Step] = []
    for step in trajectory:
        if step["type"] == "Action":
            waiting.append(step)
        elif step["type"] == "Observation" and waiting:
            pairs.append((waiting.pop(0), step))
    return pairs


def plain(step: Step) -> Step:
    """The step without the loop's own notes."""
    if "name" in step:
        return action(step["name"], step["argument"])
    return {"type": step["type"], "content": step["content"]}


def distinct_sources(sources: Iterable[Source]) -> list[Source]:
    return list({source["url"]: source for source in sources}.values())


def usage(
    model_calls: int = 0,
    input_tokens: int = 0,
    output_tokens: int = 0,
    cached_tokens: int = 0,
    seconds: float = 0.0,
) -> Usage:
    return {
        "model_calls": model_calls,
        "input_tokens": input_tokens,
        "output_tokens": output_tokens,
        "cached_tokens": cached_tokens,
        "seconds": round(seconds, 3),
    }


def add_usage(*parts: Usage) -> Usage:
    return usage(**{key: sum(part[key] for part in parts) for key in usage()})  # type: ignore[literal-required]
