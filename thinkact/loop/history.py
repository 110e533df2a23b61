"""Reads the chat's messages as questions and steps, whoever wrote them: a client, this agent or another."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage

from thinkact.core.media import with_media
from thinkact.core.steps import FINISH, Step, action, turns
from thinkact.loop.state import State
from thinkact.tools.adapt import as_argument
from thinkact.tools.base import Tool
from thinkact.tools.results import text_and_media


class Exchange(NamedTuple):
    """An earlier question, and what followed it."""

    question: str
    steps: list[Step]


def text_of(message: AnyMessage) -> str:
    return with_media(*text_and_media(message))


def question_index(state: State) -> int:
    """Where the current question is in the chat: -1 if a tool has removed it."""
    chat, wanted = state["messages"], state.get("question_id")
    questions = (index for index in reversed(range(len(chat))) if chat[index].type == "human")
    return next((index for index in questions if wanted in (None, chat[index].id)), -1)


def unanswered(state: State) -> list[AnyMessage]:
    """The questions just before the current one that got no answer, oldest first."""
    found: list[AnyMessage] = []
    for index in reversed(range(question_index(state))):
        message = state["messages"][index]
        if isinstance(message, AIMessage) and not message.tool_calls:
            break
        if message.type == "human":
            found.append(message)
    return found[::-1]


def system_messages(state: State) -> list[str]:
    return list(dict.fromkeys(message.text for message in state["messages"] if message.type == "system"))


def earlier_exchanges(state: State, most: int, tools: Mapping[str, Tool]) -> tuple[list[Exchange], int]:
    """The latest `most` that were answered and all that were not since, and how many that leaves out."""
    chat = state["messages"][: max(question_index(state), 0)]
    starts = [index for index, message in enumerate(chat) if message.type == "human"]
    left_out = max(len(starts) - most - len(unanswered(state)), 0)
    bounds = [*starts[left_out:], len(chat)]
    exchanges = [
        Exchange(text_of(chat[start]), _steps(chat[start + 1 : end], tools))
        for start, end in pairwise(bounds)
    ]
    if most and not left_out and (greeting := _steps(chat[: bounds[0]], tools)):
        exchanges.insert(0, Exchange("(None yet.)", greeting))
    return exchanges, left_out


def current_turns(state: State, tools: Mapping[str, Tool]) -> list[list[Step]]:
    """What others added since the question, as before a handoff, and then this run's own steps."""
    own = {step["id"] for step in state["trajectory"] if "id" in step}
    others: list[AnyMessage] = []
    media = {}
    for message in state["messages"][question_index(state) + 1 :]:
        if isinstance(message, ToolMessage) and message.tool_call_id in own:
            if not isinstance(message.content, str):
                media[message.tool_call_id] = text_and_media(message)[1]
        elif not (isinstance(message, AIMessage) and any(call["id"] in own for call in message.tool_calls)):
            others.append(message)
    steps = [
        {**step, "media": media[step["id"]]}
        if step["type"] == "Observation" and step.get("id") in media
        else step
        for step in state["trajectory"]
    ]
    return [*turns(_steps(others, tools, is_answered=False)), *turns(steps)]  # type: ignore[arg-type]


def _steps(chat: Sequence[AnyMessage], tools: Mapping[str, Tool], is_answered: bool = True) -> list[Step]:
    steps: list[Step] = []
    turn = -len(chat) - 1  # below the run's own
    for message in chat:
        text, media = (str(message.text), []) if message.type == "ai" else text_and_media(message)
        turn += message.type != "tool"
        new: list[Step] = []
        if isinstance(message, AIMessage) and message.tool_calls:
            new = [{"type": "Thought", "content": text}] if text.strip() else []
            for call in message.tool_calls:
                new.append(
                    action(call["name"], as_argument(tools.get(call["name"].casefold()), call["args"]))
                )
        elif message.type == "ai" and is_answered:
            new = [action(FINISH, text)] if text.strip() else []
        elif message.type != "system":
            speaker = {"ai": f"{message.name or 'An agent'} has replied: ", "human": "The person added: "}
            new = [{"type": "Observation", "content": speaker.get(message.type, "") + text, "media": media}]
        steps += ({**step, "turn": turn} for step in new)
    return steps
