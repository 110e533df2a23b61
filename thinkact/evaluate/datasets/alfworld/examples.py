"""Two worked examples for each of ALFWorld's six types of game. The rooms are made up.

Each tries open places before closed ones, leaves what only looks like the thing, and searches no place twice.
The embedded model sees only the first of the two, so that one shows the most. Its last place is never empty,
since a small model otherwise takes a place that holds anything to be full.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from thinkact.evaluate.datasets.alfworld.progress import new_progress, opening, progress_after, with_reminder

DONE = "The chore is done."


class Move(NamedTuple):
    """A command, and the game's reply."""

    command: str
    feedback: str


def _go(place: str, things: str = "nothing") -> Move:
    return Move(f"go to {place}", f"On the {place}, you see {things}.")


def _go_to_closed(place: str) -> Move:
    return Move(f"go to {place}", f"The {place} is closed.")


def _open(place: str, things: str = "nothing") -> Move:
    return Move(f"open {place}", f"The {place} is open. In it, you see {things}.")


def _take(thing: str, place: str) -> Move:
    return Move(f"take {thing} from {place}", f"You pick up the {thing} from the {place}.")


def _put(thing: str, place: str) -> Move:
    return Move(f"put {thing} in/on {place}", f"You put the {thing} in/on the {place}.")


def _treat(verb: str, thing: str, appliance: str) -> Move:
    return Move(f"{verb} {thing} with {appliance}", f"You {verb} the {thing} using the {appliance}.")


def _example(goal: str, steps: Sequence[Move | str]) -> str:
    """Return the game as the model would see it. A step that is plain text is a Thought."""
    commands = [step.command for step in steps if isinstance(step, Move)]
    places = sorted({found[1] for command in commands if (found := re.fullmatch("go to (.+)", command))})
    room = ", ".join(f"a {place}" for place in sorted([*places, "garbagecan 1"]))
    lines = ["Question: " + opening(f"You see {room}.", goal)]
    progress = new_progress(goal)
    for number, step in enumerate(steps, start=1):
        if isinstance(step, str):
            lines.append(f"Thought: {step}")
            continue
        progress = progress_after(step.feedback, progress)
        seen = f"{step.feedback} {DONE}" if number == len(steps) else with_reminder(step.feedback, progress)
        lines += [f"Action: Do[{step.command}]", f"Observation: {seen}"]
    return "\n".join(lines)


def _treating_examples(verb: str, adjective: str, arrival: Move, things: tuple[str, str]) -> list[str]:
    """Return the examples for cleaning, heating or cooling, which differ only in the appliance."""
    appliance = arrival.command.removeprefix("go to ")
    food, dish = things
    # A small model opens the appliance anyway, and unless it has seen what comes next, goes on searching.
    look_inside = [_open(appliance, "a plate 1")] if arrival == _go_to_closed(appliance) else []
    in_several_places: list[Move | str] = [
        f"First I take any {food}. Then I {verb} it myself with {appliance}. Last I put it on the sidetable. "
        "I will try the countertops first.",
        _go("countertop 1", "a apple 1, a glassbottle 1, a knife 2, and a potato 2"),
        f"No {food} here, so I take nothing.",
        _go("countertop 2", "a saltshaker 1"),
        f"No {food} here.",
        _go_to_closed("cabinet 1"),
        _open("cabinet 1", f"a fork 3, and a {food} 2"),
        f"I see a {food}, so I take it.",
        _take(f"{food} 2", "cabinet 1"),
        f"I hold it, but it is not {adjective} yet. I must {verb} it with {appliance}.",
        arrival,
        *look_inside,
        _treat(verb, f"{food} 2", appliance),
        f"It is {adjective}. Now I take it to the sidetable.",
        _go("sidetable 1", "a peppershaker 1, and a spoon 2"),
        _put(f"{food} 2", "sidetable 1"),
    ]
    behind_a_door: list[Move | str] = [
        f"I must find a {dish}, {verb} it with {appliance}, and put it on the shelf. "
        "I will try the shelf, and then the cabinets in order.",
        _go("shelf 1", "a vase 1"),
        _go_to_closed("cabinet 1"),
        _open("cabinet 1", "a glassbottle 1"),
        _go_to_closed("cabinet 2"),
        _open("cabinet 2", f"a {dish} 1"),
        _take(f"{dish} 1", "cabinet 2"),
        f"I hold the {dish}. Next I {verb} it with {appliance}.",
        arrival,
        _treat(verb, f"{dish} 1", appliance),
        f"It is {adjective}. Now I take it to the shelf.",
        _go("shelf 1", "a vase 1"),
        _put(f"{dish} 1", "shelf 1"),
    ]
    return [
        _example(f"put a {adjective} {food} in sidetable", in_several_places),
        _example(f"{verb} some {dish} and put it in shelf", behind_a_door),
    ]


_PICK = [
    _example(
        "put some candle on toilet",
        [
            "First I take a candle. Then I put it on the toilet. It may be on a countertop or in a cabinet.",
            _go("countertop 1", "a cloth 2, a soapbar 1, a soapbottle 2, and a spraybottle 1"),
            "No candle here, so I take nothing.",
            _go("countertop 2"),
            "No candle here.",
            _go_to_closed("cabinet 1"),
            _open("cabinet 1", "a candle 1, and a towel 1"),
            "I see a candle, so I take it.",
            _take("candle 1", "cabinet 1"),
            "I hold the candle. Now I take it to the toilet.",
            _go("toilet 1", "a soapbottle 1, and a tissuebox 2"),
            _put("candle 1", "toilet 1"),
        ],
    ),
    _example(
        "put a remotecontrol in drawer",
        [
            "I must find a remotecontrol and take it to the drawer. It may be on the sofa or a shelf.",
            _go("sofa 1", "a pillow 1"),
            _go("shelf 1", "a statue 2"),
            _go("shelf 2", "a remotecontrol 1"),
            _take("remotecontrol 1", "shelf 2"),
            "I hold it. Now I take it to the drawer, which I may have to open.",
            _go_to_closed("drawer 1"),
            _open("drawer 1", "a pen 2"),
            _put("remotecontrol 1", "drawer 1"),
        ],
    ),
]

_USE_LAMP = Move("use desklamp 1", "You turn on the desklamp 1.")
_LOOK = [
    _example(
        "examine the watch with the desklamp",
        [
            "First I take a watch. Then I use a desklamp. I will try each place once.",
            _go("desk 1", "a alarmclock 1, a desklamp 1, and a pen 2"),
            "The desklamp is on desk 1, but no watch, so I take nothing. I will open the drawers in order.",
            _go_to_closed("drawer 1"),
            _open("drawer 1"),
            "No watch here.",
            _go_to_closed("drawer 2"),
            _open("drawer 2", "a watch 1"),
            "I see a watch, so I take it.",
            _take("watch 1", "drawer 2"),
            "I hold the watch. Now I go back to the desklamp on desk 1.",
            _go("desk 1", "a alarmclock 1, a desklamp 1, and a pen 2"),
            _USE_LAMP,
        ],
    ),
    _example(
        "look at newspaper under the desklamp",
        [
            "I must hold a newspaper, and then use a desklamp. I will try each place once.",
            _go("armchair 1", "a pillow 1"),
            _go("sofa 1", "a newspaper 2"),
            _take("newspaper 2", "sofa 1"),
            "I hold it. Now I need the desklamp, which may be on the sidetable or the dresser.",
            _go("sidetable 1", "a keychain 1"),
            _go("dresser 1", "a desklamp 1, and a watch 1"),
            _USE_LAMP,
        ],
    ),
]

_PICK_TWO = [
    _example(
        "put two pen in desk",
        [
            "I can carry one thing, so I bring them one at a time. They may be on a shelf or the dresser.",
            _go("shelf 1", "a book 1, a keychain 2, and a pencil 1"),
            "No pen here, so I take nothing.",
            _go("shelf 2", "a pen 1"),
            "I see a pen, so I take it.",
            _take("pen 1", "shelf 2"),
            _go("desk 1", "a laptop 1"),
            _put("pen 1", "desk 1"),
            "That is one. The shelves had no other pen, and the dresser is not searched yet.",
            _go("dresser 1", "a pen 3, and a watch 1"),
            "I see another pen, so I take it.",
            _take("pen 3", "dresser 1"),
            _go("desk 1", "a laptop 1, and a pen 1"),
            _put("pen 3", "desk 1"),
        ],
    ),
    _example(
        "find two cloth and put them in cart",
        [
            "I can carry one thing, so I bring them one at a time. They may be on the toilet or countertop.",
            _go("toilet 1", "a candle 1"),
            _go("countertop 1", "a cloth 2, and a cloth 1"),
            "Both are on countertop 1. I take one now, and come back for the other.",
            _take("cloth 1", "countertop 1"),
            _go("cart 1"),
            _put("cloth 1", "cart 1"),
            _go("countertop 1", "a cloth 2"),
            _take("cloth 2", "countertop 1"),
            _go("cart 1", "a cloth 1"),
            _put("cloth 2", "cart 1"),
        ],
    ),
]

EXAMPLES = {
    "pick": _PICK,
    "clean": _treating_examples("clean", "clean", _go("sinkbasin 1"), ("tomato", "bowl")),
    "heat": _treating_examples("heat", "hot", _go_to_closed("microwave 1"), ("bread", "cup")),
    "cool": _treating_examples("cool", "cool", _go_to_closed("fridge 1"), ("winebottle", "pot")),
    "look": _LOOK,
    "pick two": _PICK_TWO,
}
"""By the type of game."""
FOR_UNKNOWN_TYPE = [EXAMPLES["heat"][0], EXAMPLES["look"][0]]
