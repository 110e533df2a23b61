"""act: runs one Action's tool. The Actions of one reply each get a run of this node, at the same time."""

import copy
import time

from thinkact.errors import ToolError
from thinkact.nodes.setup import Kit, Setup
from thinkact.state import Job, Outcome, Update
from thinkact.steps import FINISH
from thinkact.tools.call import call_tool

MOST_STORED = 20_000


def act(job: Job, setup: Setup) -> Update:
    started = time.monotonic()
    outcome: Outcome
    try:
        outcome = _run(job, setup.kit(job["settings"]))
    except ToolError as error:
        outcome = {"text": str(error), "failed": True}
    outcome |= {
        "text": outcome["text"][:MOST_STORED],
        "note": job["call"].get("note", ""),
        "argument": job["call"]["argument"],
        "seconds": time.monotonic() - started,
    }
    return {"outcomes": [outcome]}


def _run(job: Job, kit: Kit) -> Outcome:
    call = job["call"]
    tool = kit.tools.get(call["name"].casefold())
    if tool is None:
        names = ", ".join([*(tool.name for tool in kit.tools.values()), FINISH])
        raise ToolError(f"There is no Action named {call['name']}. Use one of: {names}.")
    if call.get("skip"):
        return {"text": "", "failed": True}
    if job["known"] is not None and not tool.stateful:
        return {"text": job["known"]}
    # A copy, so that a tool that fails or hangs halfway changes nothing.
    state = copy.deepcopy(job["task_state"])
    result = call_tool(tool, call["argument"], state, kit.settings.tool_timeout)
    outcome: Outcome = {"text": result.text, "sources": list(result.sources), "done": result.done}
    return {**outcome, "task_state": state} if tool.stateful else outcome
