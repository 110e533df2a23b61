"""start: takes the question, and clears what the thread's last question left."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from langchain_core.messages import HumanMessage
from langgraph.types import Overwrite

from thinkact.core.steps import Step, usage
from thinkact.core.task import Briefing, Episode, Task
from thinkact.loop.setup import Resources
from thinkact.loop.state import StartState, Update
from thinkact.util.text import checked_question, printable


def start(state: StartState, resources: Resources) -> Update:
    question, unrecorded = asked(state, "question")
    task = resources.task
    episode = Episode(question, earlier=state["results"])
    update: Update = {
        "messages": unrecorded,
        "asked": question,
        "prepared": task.prepare(episode) if task.prepare else question,
        "task_state": episode.state,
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
    briefing = task.brief(episode, resources.model) if task.brief else None
    return update | (_briefed(briefing, task, episode) if briefing else {})


def _briefed(briefing: Briefing, task: Task, episode: Episode) -> Update:
    step: Step = {"type": "Observation", "content": printable(briefing.text), "turn": 0}
    return {
        "trajectory": Overwrite([step]),
        "usage": briefing.usage,
        "ending": {"status": "answered", "reason": step["content"]} if briefing.done else None,
        "details": (task.preview and task.preview(replace(episode, trajectory=[step]))) or {},
    }


def asked(state: Mapping[str, Any], name: str) -> tuple[str, list[HumanMessage]]:
    """The input of that name or else the chat's last message, and what the chat then lacks."""
    unanswered = [message.text for message in state["messages"][-1:] if message.type == "human"]
    text = checked_question(state.get(name) or "".join(unanswered), name)
    return text, [] if [text] == unanswered else [HumanMessage(text)]
