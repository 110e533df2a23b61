"""The ReAct graph's state. All but `messages` is plain JSON, so that any checkpointer can store it."""

import operator
from collections.abc import Sequence
from typing import Annotated, Any, NotRequired

from langchain_core.messages import AnyMessage
from langgraph.channels import DeltaChannel, EphemeralValue
from langgraph.graph import add_messages
from langgraph.managed import RemainingSteps
from typing_extensions import TypedDict

from thinkact.core.steps import Source, Status, Step, Usage

Update = dict[str, Any]


def _extend(items: list[Any], writes: Sequence[list[Any]]) -> list[Any]:
    return [*items, *(item for write in writes for item in write)]


# Checkpoints store only what each step adds. With a list reducer, their size grows with the square of a run.
APPENDED = DeltaChannel[Any](_extend, snapshot_frequency=1000)


class Compaction(TypedDict, total=False):
    """What the prompt leaves out so as to fit the window. The trajectory itself stays whole."""

    forgotten: int
    """This many of the thread's earlier questions are left out."""
    dropped: int
    """This many of the first turns are left out."""
    shortened: int
    """This many of the first turns have their Observations shortened."""
    cap: int
    """The longest text in the latest turns, where even those do not fit."""
    summary: str
    budget: int
    """The most tokens for a prompt, learnt from the provider's refusals."""


class StopReason(TypedDict):
    """Why a run ends without the model's own Finish."""

    status: Status
    reason: str


class ToolCall(TypedDict):
    """One Action on its way to `act`."""

    name: str
    argument: str
    note: NotRequired[str]
    """What the person did to it, for the model to read."""
    skip: NotRequired[bool]


class ActInput(TypedDict):
    """All that `act` sees. Each Action is a job of its own, so that each is checkpointed as it ends."""

    call: ToolCall
    settings: dict[str, Any]
    task_state: dict[str, Any]
    known: str | None
    """What the same Action gave earlier, if it succeeded."""


class ToolOutcome(TypedDict, total=False):
    """What came of a job."""

    text: str
    note: str
    argument: str
    sources: list[Source]
    failed: bool
    done: bool
    task_state: dict[str, Any]
    seconds: float


class Input(TypedDict, total=False):
    question: Annotated[str, EphemeralValue]
    messages: Annotated[list[AnyMessage], add_messages]


class Output(TypedDict):
    answer: str
    status: Status | None
    trajectory: Annotated[list[Step], APPENDED]
    sources: list[Source]
    usage: Usage
    details: dict[str, Any]
    messages: Annotated[list[AnyMessage], add_messages]


class State(Output):
    asked: str
    """The question as the person put it."""
    prepared: str
    """The question as the model reads it."""
    settings: dict[str, Any]
    """The run's `Context`. Routers cannot read the context itself, and it is lost on resume."""
    task_state: dict[str, Any]
    compaction: Compaction
    actions_allowed: int | None
    approved: list[ToolCall]
    outcomes: Annotated[list[ToolOutcome], operator.add]
    ending: StopReason | None
    results: Annotated[list[dict[str, Any]], APPENDED]
    """Each question that the thread has answered, with the fields of its result."""
    remaining_steps: RemainingSteps


class StartState(State):
    question: Annotated[str, EphemeralValue]
