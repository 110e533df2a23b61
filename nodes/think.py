"""think: calls the model and adds its steps to the trajectory."""

from thinkact.core.steps import Step, tool_actions
from thinkact.errors import ParseError
from thinkact.loop import prompts
from thinkact.loop.call_model import call_model, numbered
from thinkact.loop.guard import MAX_ACTIONS_AT_ONCE, WARN_AFTER, wasted_turns
from thinkact.loop.messages import call_message, with_call_ids
from thinkact.loop.repeats import with_declarations, without_doubles
from thinkact.loop.setup import Resources
from thinkact.loop.state import State, Update
from thinkact.util.text import printable, shorten


def think(state: State, resources: Resources) -> Update:
    reply, steps, fault, update = call_model(state, resources)
    if reply.refusal:
        return update
    steps = [_unreadable(reply.text, fault)] if fault else _within_limits(steps, state)
    if tool_actions(steps):
        steps = with_call_ids(
            with_declarations(steps, resources.tools, resources.settings.approve), state["messages"]
        )
        update["messages"] = [call_message(tool_actions(steps), resources.tools, resources.name)]
    elif all(step["type"] != "Action" for step in steps):
        steps = _warned_if_repeating(steps, state)
    return update | {"trajectory": numbered(steps, state)}


def _within_limits(steps: list[Step], state: State) -> list[Step]:
    """The steps up to the last Action that may run."""
    room = MAX_ACTIONS_AT_ONCE
    if state["actions_allowed"]:
        room = min(room, state["actions_allowed"] - len(tool_actions(state["trajectory"])))
    steps = without_doubles(steps)
    actions = tool_actions(steps)[:room]
    return steps[: steps.index(actions[-1]) + 1] if actions else steps


def _unreadable(text: str, error: ParseError) -> Step:
    return {
        "type": "Observation",
        "content": prompts.UNREADABLE.format(reason=error),
        "fault": "unreadable",
        "reply": shorten(printable(text).strip(), 1000) or "(empty)",
    }


def _warned_if_repeating(steps: list[Step], state: State) -> list[Step]:
    if wasted_turns([*state["trajectory"], *numbered(steps, state)]) < WARN_AFTER:
        return steps
    return [*steps, {"type": "Observation", "content": prompts.CHANGE_PLAN, "fault": "repeated"}]
