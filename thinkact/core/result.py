"""What a question gives back."""

from dataclasses import asdict, dataclass
from typing import Any

from thinkact.core.steps import Source, Status, Step, Usage


@dataclass(frozen=True)
class Result:
    answer: str
    status: Status
    trajectory: list[Step]
    sources: list[Source]
    usage: Usage
    details: dict[str, Any]
    """The task's own. While the status is `paused`, `pending` has the Action that waits for approval."""
    thread: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
