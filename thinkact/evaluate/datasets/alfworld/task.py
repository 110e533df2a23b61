"""ALFWorld (Shridhar et al., 2021): household chores in a text game."""

from dataclasses import replace
from typing import Any

from thinkact.core.task import Answer, Episode, Task
from thinkact.evaluate.datasets.alfworld.commands import any_command, places_in, why_refused
from thinkact.evaluate.datasets.alfworld.environment import is_possible, leave, play
from thinkact.evaluate.datasets.alfworld.examples import DONE, EXAMPLES, FOR_UNKNOWN_TYPE
from thinkact.evaluate.datasets.alfworld.progress import new_progress, opening, progress_after, with_reminder
from thinkact.tools.base import Tool, ToolResult

ROLE = (
    "You do a chore in a house, one command at a time. You can carry one thing, and must be at a place to "
    "use it. A place is never full. Nothing is found clean, hot or cool: you make it so. Search the likely "
    "places in order, open those that are closed, and search no place twice. When you see what the chore "
    "names, take it before you go on. A thing of another name will not do, however alike. Keep each Thought "
    "to a few words. The game ends by itself once the chore is done, so until then a step is missing."
)
COMMANDS = (
    "Gives the game one command: go to PLACE, open PLACE, close PLACE, take THING from PLACE, "
    "put THING in/on PLACE, clean THING with sinkbasin 1, heat THING with microwave 1, "
    "cool THING with fridge 1, use LAMP, examine THING, inventory, look."
)
MAX_ACTIONS = 50


def alfworld_task(game: str, kind: str = "") -> Task:
    """Return the task for one `game.tw-pddl` file, with the examples for that `kind` of game."""

    def prepare(episode: Episode) -> str:
        room_and_chore = " ".join(play(game, []).text.rpartition("=-")[2].split())
        room, _, goal = room_and_chore.rpartition(" Your task is to: ")
        progress = new_progress(goal)
        episode.state.update(commands=[], won=False, places=places_in(room), progress=progress)
        return opening(room, progress["goal"])

    def do(command: str, state: dict[str, Any]) -> ToolResult:
        scene = play(game, state["commands"])
        if not is_possible(command, scene):
            reason = why_refused(command, scene.commands, state["places"], state["progress"]["holding"])
            # The state stays as it was, so the loop notices a model that keeps sending this command.
            return ToolResult(with_reminder(f"Nothing happens. {reason}".strip(), state["progress"]))
        commands = [*state["commands"], command]
        scene = play(game, commands)
        state.update(commands=commands, won=scene.won, progress=progress_after(scene.text, state["progress"]))
        if scene.won:
            return ToolResult(f"{scene.text} {DONE}", done=True)
        return ToolResult(with_reminder(scene.text, state["progress"]))

    def present(_: str | None, episode: Episode) -> Answer:
        leave(game)
        won = episode.state["won"]
        return Answer(DONE if won else "The chore is not done.", details={"reward": float(won)})

    task = Task(
        ROLE,
        [Tool("Do", COMMANDS, do, "command", stateful=True)],
        EXAMPLES.get(kind, FOR_UNKNOWN_TYPE),
        prepare=prepare,
        check=lambda _, episode: None if episode.state["won"] else "The chore is not done yet. Go on.",
        present=present,
        max_actions=MAX_ACTIONS,
        thoughts="sometimes",
        moves=lambda episode: [any_command(episode.state["places"])],
    )
    # The embedded model would take minutes to read a second example.
    return replace(task, guided=replace(task, examples=task.examples[:1]))
