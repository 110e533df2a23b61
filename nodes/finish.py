"""finish: settles the answer and its status, or sends a failed check back to the model."""

import logging
from dataclasses import replace

from langchain_core.messages import AIMessage

from thinkact.core.steps import (
    Status,
    Step,
    Usage,
    distinct_sources,
    is_finish,
    observed,
    open_actions,
    plain,
)
from thinkact.core.task import Answer, Episode, Task
from thinkact.loop import prompts
from thinkact.loop.call_model import call_model, numbered
from thinkact.loop.guard import RECURSION_LIMIT, reason_to_stop
from thinkact.loop.in_flight import drop_calls
from thinkact.loop.messages import close_calls
from thinkact.loop.parse import prose_in
from thinkact.loop.setup import Resources, episode
from thinkact.loop.state import State, StopReason, Update
from thinkact.util.text import printable, shorten

MAX_COMPLAINTS = 2


def finish(state: State, resources: Resources) -> Update:
    task, stop = resources.task, reason_to_stop(state)
    words = _last_words(state["trajectory"])
    ending = state["ending"] or (stop if words is None else None)
    update: Update = {"trajectory": []}
    if words is None and ending and ending["status"] in ("step_limit", "stuck"):
        words, update = _ask_for_best_answer(state, resources, ending)
        ending = update.get("ending", ending)

    trajectory = [*state["trajectory"], *update["trajectory"]]
    so_far = replace(episode(state), trajectory=trajectory)
    if words is not None and task.check and (complaint := task.check(words, so_far)):
        complaints = sum(step.get("fault") == "rejected" for step in trajectory)
        words, rejection = None, _rejection(complaint, trajectory)
        update["trajectory"] += rejection
        trajectory += rejection  # and so `so_far` has it too
        if not stop and complaints < MAX_COMPLAINTS:
            return update

    if resources.response_format and words is not None:
        update["structured_response"] = resources.response_format.parse(words)
    answer, status = _settle(words, ending, so_far, task)
    drop_calls(state.get("run", ""))
    return update | _result(answer, status, trajectory, state, resources, update.get("usage", state["usage"]))


def _ask_for_best_answer(state: State, resources: Resources, ending: StopReason) -> tuple[str | None, Update]:
    """It may come as prose, which then is the answer though it is no step."""
    if ending["reason"] == RECURSION_LIMIT:
        logging.getLogger("thinkact").warning("The run ended early: raise recursion_limit in its config.")
    reply, steps, fault, update = call_model(state, resources, must_finish=True)
    steps = [step for step in steps if step["type"] == "Thought" or is_finish(step)]
    words = prose_in(printable(reply.text)) if fault and not reply.cut_off else _last_words(steps)
    return words, update | {"trajectory": numbered(steps, state)}


def _last_words(steps: list[Step]) -> str | None:
    return next((step["argument"] for step in steps[-1:] if is_finish(step)), None)


def _rejection(complaint: str, trajectory: list[Step]) -> list[Step]:
    """Nothing for prose, which is no Action to observe."""
    if _last_words(trajectory) is None:
        return []
    turn = trajectory[-1].get("turn", 0)
    return [{"type": "Observation", "content": printable(complaint), "fault": "rejected", "turn": turn}]


def _settle(
    words: str | None, ending: StopReason | None, so_far: Episode, task: Task
) -> tuple[Answer, Status]:
    if ending and ending["status"] == "refused":
        return Answer(f"The model's provider refused to answer: {ending['reason']}", ()), "refused"
    status = ending["status"] if ending else "answered"
    words = ending["reason"] if ending and status == "answered" else words
    presented = task.present(words, so_far) if task.present else None
    if presented and presented.text.strip():
        return presented, status
    if words is not None:
        return Answer(words), status
    return Answer(_admission(list(so_far.trajectory), ending, task)), status if ending else "stuck"


def _admission(trajectory: list[Step], ending: StopReason | None, task: Task) -> str:
    """What to say when there is no answer to give."""
    pairs = observed(trajectory)
    if not ending:
        action, complaint = pairs[-1]
        return f"No answer passed the check. The last was: {action['argument']}\n\n{complaint['content']}"
    text = f"The run ended without an answer, because {ending['reason']}."
    unread = [step["reply"] for step in trajectory if step.get("reply", "(empty)") != "(empty)"]
    if not task.check and (said := next(filter(None, map(prose_in, reversed(unread))), None)):
        return f"{text} The model's last words were: {said}"
    for action, observation in reversed(pairs):
        if "fault" not in observation:
            found = shorten(observation["content"], 500)
            return f"{text} The last thing found, by {action['content']}: {found}"
    return text


def _result(
    answer: Answer, status: Status, trajectory: list[Step], state: State, resources: Resources, spent: Usage
) -> Update:
    given = [source for step in trajectory for source in step.get("sources", [])]
    text = printable(answer.text)
    result = {
        "answer": text,
        "status": status,
        "sources": distinct_sources(given if answer.sources is None else answer.sources),
        "details": answer.details,
        "usage": spent,
    }
    asked = {"question": state["asked"], "question_id": state.get("question_id")}
    # Under the id of its streamed pieces, clients do not get the answer a second time.
    streamed = trajectory[-1].get("id") if _last_words(trajectory) == text else None
    unrun = close_calls(state["messages"], open_actions(state["trajectory"]), prompts.NOT_RUN)
    return result | {
        "results": [{**asked, **result, "trajectory": list(map(plain, trajectory))}],
        "messages": [*unrun, AIMessage(text, id=streamed, name=resources.name)],
    }
