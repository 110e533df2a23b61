"""approve: pauses for a person's decision on each Action that needs one."""

from typing import Any

from langgraph.types import interrupt

from thinkact.core.steps import last_turn, tool_actions
from thinkact.loop.setup import Resources
from thinkact.loop.state import State, ToolCall, Update

DECISIONS = '"approve", "reject", {"reject": "why"} or {"edit": "new argument"}'


def approve(state: State, _: Resources) -> Update:
    return {"approved": [_ask(call) if needs_approval(call, state) else call for call in pending(state)]}


def pending(state: State) -> list[ToolCall]:
    """The Actions that wait to be run."""
    turn = last_turn(state["trajectory"])
    if any(step["type"] == "Observation" for step in turn):
        return []
    return [{"name": step["name"], "argument": step["argument"]} for step in tool_actions(turn)]


def needs_approval(call: ToolCall, state: State) -> bool:
    return call["name"].casefold() in map(str.casefold, state["settings"]["approve"])


def decided(call: ToolCall, decision: Any) -> ToolCall | None:
    """The call as the person wants it, or None if that is not one of the decisions."""
    match decision:
        case "approve" | True:
            return call
        case "reject" | False:
            return {**call, "skip": True, "note": "The person rejected this Action, so it did not run."}
        case {"reject": str(why)}:
            return {**call, "skip": True, "note": f"The person rejected this Action, saying: {why}"}
        case {"edit": str(argument)} if argument.strip():
            return {**call, "argument": argument, "note": f"The person changed the argument to: {argument}"}
    return None


def _ask(call: ToolCall) -> ToolCall:
    while True:
        if answer := decided(call, interrupt({**call, "resume_with": DECISIONS})):
            return answer
