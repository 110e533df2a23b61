"""observe: turns what the tools gave into Observations, in the order of their Actions."""

from dataclasses import replace

from langgraph.types import Overwrite

from thinkact.core.steps import Step, add_usage, last_turn, tool_actions, usage
from thinkact.loop import prompts
from thinkact.loop.guard import WARN_AFTER, earlier_observations, wasted_turns
from thinkact.loop.setup import Resources, episode
from thinkact.loop.state import State, ToolOutcome, Update
from thinkact.util.text import printable, shorten

OBSERVATION_LENGTH = 8000


def observe(state: State, resources: Resources) -> Update:
    trajectory, outcomes = state["trajectory"], state["outcomes"]
    actions = tool_actions(last_turn(trajectory))
    steps = [_observation(action, outcome, state) for action, outcome in zip(actions, outcomes, strict=True)]
    if steps[-1].get("fault") == "repeated" and wasted_turns([*trajectory, *steps]) >= WARN_AFTER:
        steps[-1]["content"] += f" {prompts.CHANGE_PLAN}"
    update: Update = {
        "trajectory": steps,
        "outcomes": Overwrite([]),
        "usage": add_usage(state["usage"], usage(seconds=max(outcome["seconds"] for outcome in outcomes))),
    }
    for outcome, step in zip(outcomes, steps, strict=True):
        if "task_state" in outcome:
            update["task_state"] = outcome["task_state"]
        if outcome.get("done"):
            update["ending"] = {"status": "answered", "reason": step["content"]}
    if preview := resources.task.preview:
        so_far = replace(episode(state), trajectory=[*trajectory, *steps])
        update["details"] = preview(replace(so_far, state=update.get("task_state", so_far.state))) or {}
    return update


def _observation(action: Step, outcome: ToolOutcome, state: State) -> Step:
    text = printable(f"{outcome['note']}\n{outcome['text']}" if outcome["note"] else outcome["text"]).strip(
        "\n"
    )
    if len(text) > OBSERVATION_LENGTH:
        text = shorten(text, OBSERVATION_LENGTH - 50) + " (The rest was cut: ask for less.)"
    step: Step = {"type": "Observation", "content": text if text.strip() else "The tool returned nothing."}
    if "turn" in action:
        step["turn"] = action["turn"]
    if outcome.get("sources"):
        step["sources"] = outcome["sources"]
    if outcome.get("failed"):
        step["fault"] = "failed"
    elif outcome["argument"] != action["argument"]:
        step |= {"fault": "edited", "argument": outcome["argument"]}
    earlier = earlier_observations(state["trajectory"], action["name"], action["argument"])
    if any(seen["content"] == step["content"] for seen in earlier):
        step |= {"content": f"{step['content']}\n{prompts.REPEATED}", "fault": "repeated"}
    return step
