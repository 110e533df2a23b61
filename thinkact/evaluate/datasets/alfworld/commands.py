"""The form of ALFWorld's commands, and the rule that a refused command broke."""

import re
from collections.abc import Sequence

from thinkact.core.grammar import AllowedAction, literal

_NAME = re.compile(r"[a-z]+ \d+")

# `look`, `examine` and `inventory` are left out: a small model that thinks it is done repeats them.
_ANY_COMMAND = (
    '("go to " | "open " | "close ") place'
    ' | "take " thing " from " place'
    ' | "put " thing " in/on " place'
    ' | ("clean " | "heat " | "cool ") thing " with " place'
    ' | "use " thing'
)
_THING = 'thing ::= [a-z]{2,20} " " [1-9] [0-9]?'
_VERBS_FOR_A_HELD_THING = ("put", "move", "clean", "heat", "cool")


def places_in(room: str) -> list[str]:
    """Return the places that the game's opening text lists."""
    return _NAME.findall(room)


def any_command(places: Sequence[str]) -> AllowedAction:
    """Return the Action that gives any well-formed command, even one that the game will refuse.

    If only commands that work were allowed, a model that began "put mug 1" on its way to the desk would have
    to finish with the shelf at which it stands.
    """
    place = f"place ::= {' | '.join(map(literal, places))}"
    return AllowedAction("Do", rule=_ANY_COMMAND, definitions=f"{place}\n{_THING}")


def why_refused(command: str, possible: Sequence[str], places: Sequence[str], holding: str | None) -> str:
    """Return the rule that the command broke, or "" if it is not clear. It never tells where a thing is."""
    command = " ".join(command.lower().split())
    verb = command.partition(" ")[0]
    names = _NAME.findall(command)
    place = next((name for name in names if name in places), None)
    thing = next((name for name in names if name not in places), None)
    if verb in _VERBS_FOR_A_HELD_THING and thing and thing != holding:
        return f"You do not hold {thing}."
    if verb == "take" and holding:
        return f"You already hold {holding}."
    if f"go to {place}" in possible:
        return "" if verb == "go" else f"You are not at {place}."
    if place and verb == "go":
        return f"You are already at {place}."
    if place and verb == "open":
        return f"The {place} is not closed."
    if verb in ("take", "put", "move") and f"open {place}" in possible:
        return f"The {place} is closed."
    is_looked_for = verb == "take" or (verb == "use" and "lamp" in command)
    if is_looked_for and thing and thing not in _NAME.findall(" ".join(possible)):
        return f"There is no {thing} here."
    return ""
