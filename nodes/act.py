"""act: runs one Action's tool. The Actions of one reply each get a run of this node, at the same time."""

import copy
import time

from thinkact.core.steps import FINISH
from thinkact.errors import ToolError
from thinkact.loop.setup import Resources
from thinkact.loop.state import ActInput, ToolOutcome, Update
from thinkact.tools.call import call_tool

MAX_STORED = 20_000


def act(job: ActInput, resources: Resources) -> Update:
    started = time.monotonic()
    outcome: ToolOutcome
    try:
        outcome = _run(job, resources)
    except ToolError as error:
        outcome = {"text": str(error), "failed": True}
    outcome |= {
        "text": outcome["text"][:MAX_STORED],
        "note": job["call"].get("note", ""),
        "argument": job["call"]["argument"],
        "seconds": time.monotonic() - started,
    }
    return {"outcomes": [outcome]}


def _run(job: ActInput, resources: Resources) -> ToolOutcome:
    call = job["call"]
    tool = resources.tools.get(call["name"].casefold())
    if tool is None:
        names = ", ".join([*(tool.name for tool in resources.tools.values()), FINISH])
        raise ToolError(f"There is no Action named {call['name']}. Use one of: {names}.")
    if call.get("skip"):
        return {"text": "", "failed": True}
    if job["known"] is not None and not tool.stateful:
        return {"text": job["known"]}
    # A copy, so that a tool that fails or hangs halfway changes nothing.
    state = copy.deepcopy(job["task_state"])
    result = call_tool(tool, call["argument"], state, resources.settings.tool_timeout)
    outcome: ToolOutcome = {"text": result.text, "sources": list(result.sources), "done": result.done}
    return {**outcome, "task_state": state} if tool.stateful else outcome
