"""The step guard: whether a run may call the model again, or is getting nowhere."""

from collections.abc import Sequence

from thinkact.core.steps import Step, tool_actions, turns
from thinkact.loop.state import State, StopReason

MAX_ACTIONS_AT_ONCE = 16
WARN_AFTER = 2
STUCK_AFTER = 4
FREE_THOUGHTS = 6
"""How many different Thoughts in a row, with no Action, still count as work."""
NODES_TO_END_AN_ACTION = 4  # approve, act, observe, finish
RECURSION_LIMIT = "it reached LangGraph's recursion limit"


def recursion_limit(max_steps: int) -> int:
    """Enough of LangGraph's steps that the guard, not LangGraph, ends the run."""
    return (NODES_TO_END_AN_ACTION + 1) * max_steps + 20


def reason_to_stop(state: State) -> StopReason | None:
    if state["ending"]:
        return state["ending"]
    if wasted_turns(state["trajectory"]) >= STUCK_AFTER:
        return {"status": "stuck", "reason": "the model kept repeating itself or writing unreadable replies"}
    limit = _limit_reached(state)
    return {"status": "step_limit", "reason": limit} if limit else None


def seconds_for_waits(state: State) -> float | None:
    """How long a busy service may be waited for. Past the limit, the last call still gets a second."""
    most = state["settings"]["max_seconds"]
    return max(most - state["usage"]["seconds"], 1) if most else None


def _limit_reached(state: State) -> str | None:
    settings, usage = state["settings"], state["usage"]
    spent_and_allowed = {
        "model calls": (usage["model_calls"] - state.get("briefing_calls", 0), settings["max_steps"]),
        "Actions": (len(tool_actions(state["trajectory"])), state["actions_allowed"]),
        "tokens": (usage["input_tokens"] + usage["output_tokens"], settings["max_total_tokens"]),
        "seconds": (usage["seconds"], settings["max_seconds"]),
    }
    for what, (spent, allowed) in spent_and_allowed.items():
        if allowed is not None and spent >= allowed:
            return f"it reached its limit of {allowed:,.10g} {what}"
    return RECURSION_LIMIT if state["remaining_steps"] <= NODES_TO_END_AN_ACTION + 1 else None


def wasted_turns(trajectory: Sequence[Step]) -> int:
    """How many replies have brought nothing new since the last Action that did."""
    wasted = 0
    thoughts: list[str] = []
    for turn in turns(trajectory):
        faults = [step.get("fault") for step in turn if step["type"] == "Observation"]
        if all(step["type"] != "Action" for step in turn) and "unreadable" not in faults:
            thought = turn[0]["content"]
            wasted += thought in thoughts or len(thoughts) >= FREE_THOUGHTS
            thoughts.append(thought)
        elif all(fault in ("repeated", "unreadable") for fault in faults):
            wasted += bool(faults)
        else:
            wasted, thoughts = 0, []
    return wasted
