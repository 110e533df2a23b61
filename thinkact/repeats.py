"""Notices a run that is getting nowhere, from its trajectory alone."""

from collections.abc import Sequence

from thinkact.steps import Step, observed, turns

WARN_AFTER = 2
STUCK_AFTER = 4
FREE_THOUGHTS = 6
"""How many different Thoughts in a row, with no Action, still count as work."""


def earlier_observations(trajectory: Sequence[Step], name: str, argument: str) -> list[Step]:
    """What came of this Action each time that it was taken."""
    same = (name.casefold(), argument.strip())
    return [
        observation
        for action, observation in observed(trajectory)
        if (action["name"].casefold(), action["argument"].strip()) == same
    ]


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
