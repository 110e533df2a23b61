"""start: takes the question, and clears what the thread's last question left."""

from collections.abc import Mapping
from typing import Any

from langchain_core.messages import HumanMessage
from langgraph.runtime import get_runtime
from langgraph.types import Overwrite

from thinkact.core.steps import usage
from thinkact.core.task import Episode
from thinkact.loop.settings import Context
from thinkact.loop.setup import Setup
from thinkact.loop.state import StartState, Update
from thinkact.util.text import checked_question


def start(state: StartState, setup: Setup) -> Update:
    question, unrecorded = asked(state, "question")
    settings = setup.settings(get_runtime(Context).context)
    task = setup.resources(settings).task
    episode = Episode(question, earlier=state["results"])
    return {
        "messages": unrecorded,
        "asked": question,
        "prepared": task.prepare(episode) if task.prepare else question,
        "task_state": episode.state,
        "settings": settings,
        "actions_allowed": task.max_actions,
        "trajectory": Overwrite([]),
        "outcomes": Overwrite([]),
        "compaction": {},
        "ending": None,
        "answer": "",
        "status": None,
        "sources": [],
        "details": {},
        "usage": usage(),
    }


def asked(state: Mapping[str, Any], name: str) -> tuple[str, list[HumanMessage]]:
    """The input of that name or else the chat's last message, and what the chat then lacks."""
    unanswered = [message.text for message in state["messages"][-1:] if message.type == "human"]
    text = checked_question(state.get(name) or "".join(unanswered), name)
    return text, [] if [text] == unanswered else [HumanMessage(text)]
