"""Whether an Action is a repeat, as a pure function of the trajectory."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from thinkact.core.steps import Step, is_finish, observed, tool_actions, turns
from thinkact.loop import prompts
from thinkact.loop.state import ToolOutcome
from thinkact.tools.base import Tool


def with_declarations(steps: Sequence[Step], tools: Mapping[str, Tool], approve: Sequence[str]) -> list[Step]:
    """Notes on each Action what is declared of its tool, since routers see only the state."""
    marked = [step.copy() for step in steps]
    for step in tool_actions(marked):
        tool = tools.get(step["name"].casefold())
        for kind in ("read_only", "stateful", "poll"):
            if tool and getattr(tool, kind):
                step["kind"] = kind
        if step["name"].casefold() in map(str.casefold, approve):
            step["guarded"] = True
    return marked


def known_result(trajectory: Sequence[Step], action: Step) -> str | None:
    """The earlier result that stands for this Action of the last turn, or None if its tool must run."""
    if action.get("kind") in ("poll", "stateful") or not _was_taken_before(action, trajectory):
        return None
    *before, now = [turn for turn in turns(trajectory) if tool_actions(turn)]
    reply, last = tool_actions(now), tool_actions(before[-1]) if before else []
    ahead = reply[: reply.index(action)]
    if _are_same(last, reply) or (not ahead and _are_same(last, [action])):
        since = before[-1:]
    else:  # Only reading has gone on in these turns, so the world is as it was.
        since = list(takewhile(_only_reads, reversed(before))) if _only_reads([*ahead, action]) else []
    for step, seen in (pair for turn in since for pair in observed(turn)):
        if _is_same(step, action) and (seen.get("fault") in (None, "unknown") or seen.get("reusable")):
            return (
                seen["content"].rpartition(f"\n{prompts.TAKEN}")[0] if "reusable" in seen else seen["content"]
            )
    return None


def marked_if_repeated(seen: Step, action: Step, outcome: ToolOutcome, trajectory: Sequence[Step]) -> Step:
    """The Observation, which says so if the Action brought nothing new."""
    if action.get("kind") == "poll" or not _was_taken_before(action, trajectory):
        return seen
    earlier = (old["content"] for step, old in observed(trajectory) if _is_same(step, action))
    if not outcome.get("reused") and seen["content"] not in earlier:
        return seen
    note = prompts.REUSED if outcome.get("reused") else prompts.SAME_RESULT
    is_sound = seen.get("fault") in (None, "unknown")
    return {**seen, "content": f"{seen['content']}\n{note}", "fault": "repeated", "reusable": is_sound}


def without_doubles(steps: Sequence[Step]) -> list[Step]:
    """A reply's Actions run together, so none can run twice. One meant to follow another ends the reply."""
    kept: list[Step] = []
    for step in steps:
        if not any(_is_same(step, one) or step == one for one in kept):
            kept.append(step)
        elif step["type"] == "Action" and not is_finish(step) and not _is_same(step, tool_actions(kept)[-1]):
            break
    return kept


def _was_taken_before(action: Step, trajectory: Sequence[Step]) -> bool:
    return sum(_is_same(step, action) for step in trajectory) > 1


def _only_reads(steps: Sequence[Step]) -> bool:
    return all(step.get("kind") == "read_only" for step in tool_actions(steps))


def _is_same(step: Step, action: Step) -> bool:
    return (
        step["type"] == action["type"] == "Action"
        and step["argument"].strip() == action["argument"].strip()
        and step["name"].casefold() == action["name"].casefold()
    )


def _are_same(steps: Sequence[Step], actions: Sequence[Step]) -> bool:
    return len(steps) == len(actions) and all(map(_is_same, steps, actions))
