"""ALFWorld (Shridhar et al., 2021): household chores in a text game."""

from typing import Any

from thinkact.core.grammar import AllowedAction
from thinkact.core.task import Answer, Episode, Task
from thinkact.evaluate.datasets.alfworld.environment import leave, play
from thinkact.tools.base import Tool, ToolResult

ROLE = (
    "You do a chore in a house, one command at a time. You can carry one thing, and must be at a place to "
    "use it. Think only to set a subgoal, or to note that one is met. The game ends by itself once the "
    "chore is done."
)
COMMANDS = (
    "Gives the game one command: go to PLACE, open PLACE, close PLACE, take THING from PLACE, "
    "put THING in/on PLACE, clean THING with sinkbasin 1, heat THING with microwave 1, "
    "cool THING with fridge 1, use LAMP, examine THING, inventory, look."
)
EXAMPLES = [
    """\
Question: You see a cabinet 1, a diningtable 1, a fridge 1, a microwave 1, and a sidetable 1. \
Your task is to: put a hot bread in sidetable.
Thought: I must find bread, heat it, and take it to the sidetable. It may be in the fridge or on a table.
Action: Do[go to fridge 1]
Observation: The fridge 1 is closed.
Action: Do[open fridge 1]
Observation: You open the fridge 1. In it, you see a egg 2.
Action: Do[go to diningtable 1]
Observation: On the diningtable 1, you see a bread 1, and a fork 3.
Action: Do[take bread 1 from diningtable 1]
Observation: You pick up the bread 1 from the diningtable 1.
Thought: I have it. Next I heat it.
Action: Do[go to microwave 1]
Observation: The microwave 1 is closed.
Action: Do[heat bread 1 with microwave 1]
Observation: You heat the bread 1 using the microwave 1.
Action: Do[go to sidetable 1]
Observation: On the sidetable 1, you see nothing.
Action: Do[put bread 1 in/on sidetable 1]
Observation: You put the bread 1 in/on the sidetable 1. The chore is done.""",
    """\
Question: You see a armchair 1, and a dresser 1. Your task is to: look at newspaper under the desklamp.
Thought: I must take a newspaper, and then find a desklamp and use it.
Action: Do[go to armchair 1]
Observation: On the armchair 1, you see a newspaper 2.
Action: Do[take newspaper 2 from armchair 1]
Observation: You pick up the newspaper 2 from the armchair 1.
Action: Do[go to dresser 1]
Observation: On the dresser 1, you see a desklamp 1.
Action: Do[use desklamp 1]
Observation: You turn on the desklamp 1. The chore is done.""",
]
MAX_ACTIONS = 50


def alfworld_task(game: str) -> Task:
    """The game in one `game.tw-pddl` file. Its state is the list of commands so far."""

    def prepare(episode: Episode) -> str:
        episode.state.update(commands=[], won=False)
        room_and_chore = play(game, []).text.rpartition("=-")[2]
        return " ".join(room_and_chore.split())

    def do(command: str, state: dict[str, Any]) -> ToolResult:
        commands = [*state["commands"], command]
        scene = play(game, commands)
        state.update(commands=commands, won=scene.won)
        return ToolResult(f"{scene.text} The chore is done." if scene.won else scene.text, done=scene.won)

    def present(_: str | None, episode: Episode) -> Answer:
        leave(game)
        won = episode.state["won"]
        return Answer(
            "The chore is done." if won else "The chore is not done.", details={"reward": float(won)}
        )

    return Task(
        ROLE,
        [Tool("Do", COMMANDS, do, "command", stateful=True)],
        EXAMPLES,
        prepare=prepare,
        check=lambda _, episode: None if episode.state["won"] else "The chore is not done yet. Go on.",
        present=present,
        max_actions=MAX_ACTIONS,
        thoughts="sometimes",
        moves=lambda episode: [AllowedAction("Do", play(game, episode.state["commands"]).commands)],
    )
