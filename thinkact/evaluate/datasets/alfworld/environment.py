"""ALFWorld's games on the TextWorld engine. A game's whole state is its file and the commands so far."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from thinkact.errors import ThinkactError

MAX_ENGINES = 16

_ARRIVAL = re.compile(r"^You arrive at loc \d+\. ")
"""Older games open with a location's number, which no command can use."""
_PUT = re.compile(r"(?:put|move) (.+?) (?:in/on|in|on|into|onto|to) (.+)")


@dataclass(frozen=True)
class Scene:
    """What the game says after a command, and how it then stands."""

    text: str
    won: bool
    commands: Sequence[str]
    """The commands that would do something now."""


_NOWHERE = Scene("", False, ())


@dataclass
class _Engine:
    environment: Any = None
    commands: list[str] = field(default_factory=list)
    scene: Scene = _NOWHERE


# Each engine that is started leaks about 33 MB, so they are reused. The planner is not safe in threads.
_playing: dict[str, _Engine] = {}
_idle: list[_Engine] = []
_lock = threading.Lock()


def require_engine() -> None:
    """Raise `ThinkactError`, with the install command, unless the game engine is installed."""
    if not all(find_spec(module) for module in ("alfworld", "textworld", "fast_downward")):
        raise ThinkactError("ALFWorld needs its game engine. In a checkout, run: pip install '.[alfworld]'")


def play(game: str, commands: Sequence[str]) -> Scene:
    """Return the scene after these commands. The game goes on from where it is, or else is replayed."""
    with _lock:
        engine = _playing.pop(game, None)
        if engine is None or engine.commands != list(commands[: len(engine.commands)]):
            engine = _load(engine or _spare_engine(), game)
        for command in commands[len(engine.commands) :]:
            state, _, _ = engine.environment.step(_as_the_game_says(command, engine.scene.commands))
            engine.commands.append(command)
            engine.scene = _scene(state)
        _playing[game] = engine
        return engine.scene


def is_possible(command: str, scene: Scene) -> bool:
    """Return True if the game admits the command in this scene."""
    return _as_the_game_says(command, scene.commands) in scene.commands


def leave(game: str) -> None:
    """Free the game's engine for another game."""
    with _lock:
        if game in _playing:
            _idle.append(_playing.pop(game))


def _spare_engine() -> _Engine:
    if _idle:
        return _idle.pop()
    return _playing.pop(next(iter(_playing))) if len(_playing) >= MAX_ENGINES else _Engine()


def _load(engine: _Engine, game: str) -> _Engine:
    import textworld
    from alfworld.agents.environment.alfred_tw_env import AlfredDemangler

    if environment := engine.environment:
        environment.load(game)
    else:
        wanted = textworld.EnvInfos(won=True, admissible_commands=True)
        environment = textworld.start(game, wanted, wrappers=[AlfredDemangler()])
    return _Engine(environment, [], _scene(environment.reset()))


def _scene(state: Any) -> Scene:
    text = _ARRIVAL.sub("", state.feedback.strip())
    return Scene(text, bool(state["won"]), list(state["admissible_commands"]))


def _as_the_game_says(command: str, admissible: Sequence[str]) -> str:
    """Older games say "put X in/on Y", and newer ones "move X to Y". Either wording works in both."""
    command = " ".join(command.lower().split())
    if put := _PUT.fullmatch(command):
        wordings = (put.expand(r"put \1 in/on \2"), put.expand(r"move \1 to \2"))
        return next((wording for wording in wordings if wording in admissible), command)
    return command
