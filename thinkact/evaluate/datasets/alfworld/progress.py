"""The line that ends each Observation: the goal, what the player holds, and where they have looked.

It is built from what the game has already said. The goal's steps are worded the same all game long, so the
player still has to find each thing and to tell which step is next.
"""

import re
from collections.abc import Sequence
from typing import Any

_PLACE_IN_VIEW = re.compile(r"(?:On|In) the (\w+ \d+), you see|The (\w+ \d+) is open\b")
_TAKEN = re.compile(r"You pick up the (\w+ \d+)")
_PUT_DOWN = re.compile(r"You (?:put|move) the ")

# The examples teach these too, but a small model still goes looking for "a clean cloth".
_STEPS_BY_GOAL_WORD = {
    "clean": "take a {thing}, clean it with the sinkbasin, and then bring it to the {place}",
    "hot|heat": "take a {thing}, heat it with the microwave, and then bring it to the {place}",
    "cool": "take a {thing}, cool it with the fridge, and then bring it to the {place}",
    "desklamp": "take a {thing}, and then use the desklamp",
    "two": "take a {thing}, bring it to the {place}, and then do the same with another",
}
_PLAIN_STEPS = "take a {thing}, and then bring it to the {place}"
_WORDS_BEFORE_THE_THING = {"a", "at", "some", "the", "two", "clean", "cool", "hot"}

# The game lists cabinets early, and a small model starts with them, at two commands each.
SEARCH_ORDER = "Search countertops, tables, desks and shelves first. Leave cabinets and drawers for last."


def steps_of(goal: str) -> str:
    """Return the steps that every goal of this type takes, with this goal's thing and place."""
    words = goal.split()
    thing = next((word for word in words[1:] if word not in _WORDS_BEFORE_THE_THING), "thing")
    matching = (steps for word, steps in _STEPS_BY_GOAL_WORD.items() if re.search(rf"\b({word})\b", goal))
    return next(matching, _PLAIN_STEPS).format(thing=thing, place=words[-1])


def new_progress(goal: str) -> dict[str, Any]:
    """Return the progress at the start of a game, as JSON data."""
    return {"goal": goal.strip(" ."), "holding": None, "searched": []}


def progress_after(feedback: str, progress: dict[str, Any]) -> dict[str, Any]:
    """Return the progress after the game has said `feedback`. A closed place has not been searched."""
    holding = progress["holding"]
    if taken := _TAKEN.search(feedback):
        holding = taken[1]
    elif _PUT_DOWN.search(feedback):
        holding = None
    in_view = ["".join(names) for names in _PLACE_IN_VIEW.findall(feedback)]
    searched = list(dict.fromkeys([*progress["searched"], *in_view]))
    return {**progress, "holding": holding, "searched": searched}


def opening(room: str, goal: str) -> str:
    """Return the question that starts a game: the room, the goal, its steps, and where to search first."""
    return f"{room} Your task is to: {goal}. (The steps: {steps_of(goal)}. {SEARCH_ORDER})"


def with_reminder(feedback: str, progress: dict[str, Any]) -> str:
    """Return the game's words, followed by the reminder."""
    holding = progress["holding"] or "nothing"
    searched = _by_kind(progress["searched"]) or "nowhere"
    goal = progress["goal"]
    return f"{feedback} (Searched: {searched}. To {goal}: {steps_of(goal)}. You hold {holding}.)"


def _by_kind(places: Sequence[str]) -> str:
    """Return "drawer 1, 2; shelf 1", which stays short in a room of forty places."""
    numbers: dict[str, list[str]] = {}
    for place in places:
        kind, number = place.split()
        numbers.setdefault(kind, []).append(number)
    return "; ".join(f"{kind} {', '.join(its_numbers)}" for kind, its_numbers in numbers.items())
