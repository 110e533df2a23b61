"""observe: turns what the tools gave into Observations, in the order of their Actions."""

from dataclasses import replace

from langgraph.types import Overwrite

from thinkact.core.steps import Step, add_usage, last_turn, tool_actions, usage
from thinkact.loop import prompts
from thinkact.loop.guard import WARN_AFTER, wasted_turns
from thinkact.loop.in_flight import drop_calls
from thinkact.loop.messages import result_message
from thinkact.loop.repeats import marked_if_repeated
from thinkact.loop.setup import Resources, episode
from thinkact.loop.state import State, ToolOutcome, Update
from thinkact.util.text import printable


def observe(state: State, resources: Resources) -> Update:
    trajectory, outcomes = state["trajectory"], state["outcomes"]
    actions = tool_actions(last_turn(trajectory))
    steps = [
        marked_if_repeated(_observation(action, outcome), action, outcome, trajectory)
        for action, outcome in zip(actions, outcomes, strict=True)
    ]
    results = [result_message(*one) for one in zip(actions, steps, outcomes, strict=True) if "id" in one[0]]
    if steps[-1].get("fault") == "repeated" and wasted_turns([*trajectory, *steps]) >= WARN_AFTER:
        steps[-1]["content"] += f" {prompts.CHANGE_PLAN}"
    update: Update = {
        "trajectory": steps,
        "messages": [*results, *(message for outcome in outcomes for message in outcome.get("messages", []))],
        "outcomes": Overwrite([]),
        "usage": add_usage(state["usage"], usage(seconds=max(outcome["seconds"] for outcome in outcomes))),
    }
    for outcome, step in zip(outcomes, steps, strict=True):
        if "task_state" in outcome:
            update["task_state"] = outcome["task_state"]
        if outcome.get("done"):
            update["ending"] = {"status": "answered", "reason": step["content"]}
    if all(outcome.get("direct") for outcome in outcomes):
        update["ending"] = {"status": "answered", "reason": "\n\n".join(step["content"] for step in steps)}
    if preview := resources.task.preview:
        so_far = replace(episode(state), trajectory=[*trajectory, *steps])
        update["details"] = preview(replace(so_far, state=update.get("task_state", so_far.state))) or {}
    drop_calls(state.get("run", ""), only_delivered=True)
    return update


def _observation(action: Step, outcome: ToolOutcome) -> Step:
    text = printable(f"{outcome['note']}\n{outcome['text']}").strip("\n")
    step: Step = {"type": "Observation", "content": text if text.strip() else "The tool returned nothing."}
    step |= {key: action[key] for key in ("turn", "id") if key in action}  # type: ignore[typeddict-item]
    if outcome.get("sources"):
        step["sources"] = outcome["sources"]
    name = outcome.get("name", action["name"])
    if outcome.get("failed"):
        step["fault"] = "failed"
    elif (name.casefold(), outcome["argument"]) != (action["name"].casefold(), action["argument"]):
        step |= {"fault": "edited", "argument": outcome["argument"]}
    elif outcome.get("unknown"):
        step["fault"] = "unknown"
    return step
