"""`thinkact eval` with two more methods, `create_agent` and `smolagents`, on the embedded model.

python -m benchmarks.peers.hotpotqa --data FILE --method react --method create_agent --method smolagents

The peers get the task's role, tools, limit and worked examples, and their answers are trimmed as its are.
"""

import re
import sys
from functools import partial
from typing import Any

from langgraph.errors import GraphRecursionError

from benchmarks.peers.contestants import Tools, contestant
from benchmarks.peers.script import ANSWERING_TOOLS, Reply
from benchmarks.peers.server import Json, completion, serving
from benchmarks.peers.tool_calling import complete, written_call
from thinkact import Result, Task, ToolError
from thinkact.cli.main import main
from thinkact.core.steps import add_usage
from thinkact.evaluate.datasets.hotpotqa.task import MAX_ACTIONS
from thinkact.methods import METHODS
from thinkact.methods.base import Assignment
from thinkact.tasks.short_answers import without_echo

PEERS = ("create_agent", "smolagents")


def as_functions(task: Task) -> Tools:
    """The task's tools, with the state and the errors that thinkact's loop would handle."""
    tools, state = {tool.name: tool for tool in task.tools}, {}

    def run(name: str, argument: str) -> str:
        try:
            return tools[name].run(argument, state).text
        except ToolError as error:
            return str(error)

    def search(entity: str) -> str:
        """Opens the page with that title and gives its first five sentences, or else lists similar pages.

        Args:
            entity: The title.
        """
        return run("Search", entity)

    def lookup(text: str) -> str:
        """Gives the open page's next sentence that holds the text. Repeat it for the one after.

        Args:
            text: The text.
        """
        return run("Lookup", text)

    return [search, lookup]


def example_turns(task: Task, peer: str) -> list[Json]:
    """The worked examples as earlier turns. In a system prompt, the model only goes on with them."""
    turns = []
    for line in "\n".join(task.examples).splitlines():
        if action := re.fullmatch(r"Action: (\w+)\[(.*)\]", line):
            name, text = action[1].lower(), action[2]
            if name != "finish":
                text = written_call(name, {"entity" if name == "search" else "text": text})
            elif peer in ANSWERING_TOOLS:
                text = written_call(ANSWERING_TOOLS[peer], {"answer": text})
            turns.append({"role": "assistant", "content": text})
        elif not line.startswith("Thought: "):
            turns.append({"role": "user", "content": line.removeprefix("Observation: ")})
    return turns


def attempt(name: str, problem: Assignment) -> Result:
    replies, spent, peer = [], [], contestant(name)

    def respond(request: Json) -> Json:
        message, cost = complete(problem.model, request, example_turns(problem.task, name))
        replies.append(message)
        spent.append(cost)
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "tool_calls" if "tool_calls" in message else "stop",
        }
        return completion(Reply("")) | {"choices": [choice]}

    with serving(respond) as url:
        tools, told = (
            as_functions(problem.task),
            f"{problem.task.role} Find the facts with the tools before you answer.",
        )
        ask = peer.build(peer.served(url, "local"), tools, told, MAX_ACTIONS + 1)
        try:
            answer, status = without_echo(ask(f"Question: {problem.question}"), problem.question), "answered"
        except GraphRecursionError:
            answer, status = "", "step_limit"
    details: dict[str, Any] = {"replies": replies}
    return Result(answer, status, [], [], add_usage(*spent), details, thread="")


create_agent, smolagents = (partial(attempt, name) for name in PEERS)

if __name__ == "__main__":
    METHODS.update({name: f"benchmarks.peers.hotpotqa:{name}" for name in PEERS})
    sys.exit(main(["eval", "hotpotqa", *sys.argv[1:]]))
