"""act: runs one Action's tool. The Actions of one reply each get a run of this node, at the same time."""

import logging
import time
from typing import Any

from langgraph.config import get_config
from langgraph.types import Command

from thinkact.errors import ToolError
from thinkact.loop.run_tool import UnknownOutcomeError, outcome_of, run_tool
from thinkact.loop.setup import Resources
from thinkact.loop.state import ActInput, ToolOutcome, Update
from thinkact.tools.results import ToolOutput


def act(job: ActInput, resources: Resources) -> Update | Command[Any] | list[Command[Any]]:
    call, started = job["call"], time.monotonic()
    output = ToolOutput()
    outcome: ToolOutcome
    try:
        if call.get("skip"):
            outcome = {"text": "", "failed": not call.get("answered")}
        elif ran := run_tool(job, resources):
            output, outcome = ran, outcome_of(ran, resources)
        else:
            outcome = {"text": job["known"] or "", "reused": True}
    except ToolError as error:
        outcome = outcome_of(ToolOutput(str(error)), resources)
        outcome |= {"unknown": True} if isinstance(error, UnknownOutcomeError) else {"failed": True}
    if output.handoff:
        if "|" in get_config()["configurable"]["checkpoint_ns"]:
            return output.handoff
        outcome = {"text": "There is no parent graph to hand over to.", "failed": True}
    outcome |= {"note": call.get("note", ""), "argument": call["argument"], "name": call["name"]}
    update = {"outcomes": [outcome | {"seconds": time.monotonic() - started}]}
    if not output.updates:
        return update
    return [Command(update=one) for one in (update, *(_own_keys(one, resources) for one in output.updates))]


def _own_keys(update: Update, resources: Resources) -> Update:
    """A tool's `Command` may write the keys of `state_schema`, and none of the loop's."""
    for key in update.keys() - resources.state_keys:
        logging.getLogger("thinkact").warning("A tool's update to %r is lost: add it to state_schema.", key)
    return {key: value for key, value in update.items() if key in resources.state_keys}
