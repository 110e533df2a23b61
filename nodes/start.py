"""start: takes the question, and clears what the thread's last question left."""

from langchain_core.messages import HumanMessage
from langgraph.runtime import get_runtime
from langgraph.types import Overwrite

from thinkact.context import Context
from thinkact.nodes.setup import Setup
from thinkact.state import StartState, Update
from thinkact.steps import usage
from thinkact.tasks.base import Episode
from thinkact.text import checked_question


def start(state: StartState, setup: Setup) -> Update:
    unanswered = [message.text for message in state["messages"][-1:] if message.type == "human"]
    question = checked_question(state.get("question") or "".join(unanswered))
    settings = setup.settings(get_runtime(Context).context)
    task = setup.kit(settings).task
    episode = Episode(question, earlier=state["results"])
    return {
        "messages": [] if [question] == unanswered else [HumanMessage(question)],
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
