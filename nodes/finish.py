"""finish: settles the answer and its status, or sends a failed check back to the model."""

import contextlib
import logging
from typing import cast

from langchain_core.messages import AIMessage

from thinkact.core.steps import Status, Step, distinct_sources, is_finish, observed, plain
from thinkact.core.task import Answer
from thinkact.errors import ParseError
from thinkact.loop.call_model import call_model, numbered, read_steps
from thinkact.loop.guard import RECURSION_LIMIT, reason_to_stop
from thinkact.loop.setup import Resources, episode
from thinkact.loop.state import State, StopReason, Update
from thinkact.util.text import printable, shorten

MAX_COMPLAINTS = 2


def finish(state: State, resources: Resources) -> Update:
    stop = reason_to_stop(state)
    forced = stop if _last_words(state) is None else None
    update: Update = {"trajectory": []}
    if forced and forced["status"] in ("step_limit", "stuck"):
        update = _ask_for_best_answer(state, resources, forced)
    if rejection := _rejection(_after(state, update), resources):
        update["trajectory"].append(rejection)
        if not stop and sum(step.get("fault") == "rejected" for step in state["trajectory"]) < MAX_COMPLAINTS:
            return update

    state = _after(state, update)
    answer, status = _settle(state, resources, state["ending"] or forced)
    given = [source for step in state["trajectory"] for source in step.get("sources", [])]
    result = {
        "answer": printable(answer.text),
        "status": status,
        "sources": distinct_sources(given if answer.sources is None else answer.sources),
        "details": answer.details,
        "usage": state["usage"],
    }
    record = {"question": state["asked"], **result, "trajectory": list(map(plain, state["trajectory"]))}
    return update | result | {"results": [record], "messages": [AIMessage(printable(answer.text))]}


def _ask_for_best_answer(state: State, resources: Resources, ending: StopReason) -> Update:
    if ending["reason"] == RECURSION_LIMIT:
        logging.getLogger("thinkact").warning("The run ended early: raise recursion_limit in its config.")
    reply, update = call_model(state, resources, must_finish=True)
    steps: list[Step] = []
    if reply.refusal:
        update["ending"] = {"status": "refused", "reason": reply.refusal}
    else:
        with contextlib.suppress(ParseError):
            steps = [step for step in read_steps(reply) if step["type"] == "Thought" or is_finish(step)]
    return update | {"trajectory": numbered(steps, state)}


def _rejection(state: State, resources: Resources) -> Step | None:
    words = _last_words(state)
    if (
        words is None
        or not resources.task.check
        or not (complaint := resources.task.check(words, episode(state)))
    ):
        return None
    turn = state["trajectory"][-1].get("turn", 0)
    return {"type": "Observation", "content": printable(complaint), "fault": "rejected", "turn": turn}


def _settle(state: State, resources: Resources, ending: StopReason | None) -> tuple[Answer, Status]:
    if ending and ending["status"] == "refused":
        return Answer(f"The model's provider refused to answer: {ending['reason']}", ()), "refused"
    status = ending["status"] if ending else "answered"
    words = ending["reason"] if ending and status == "answered" else _last_words(state)
    presented = resources.task.present(words, episode(state)) if resources.task.present else None
    if presented and presented.text.strip():
        return presented, status
    if words is not None:
        return Answer(words), status
    return Answer(_admission(state, ending)), status if ending else "stuck"


def _admission(state: State, ending: StopReason | None) -> str:
    """What to say when there is no answer to give."""
    pairs = observed(state["trajectory"])
    if not ending:
        action, complaint = pairs[-1]
        return f"No answer passed the check. The last was: {action['argument']}\n\n{complaint['content']}"
    text = f"The run ended without an answer, because {ending['reason']}."
    for action, observation in reversed(pairs):
        if "fault" not in observation:
            return (
                f"{text} The last thing found, by {action['content']}: {shorten(observation['content'], 500)}"
            )
    return text


def _last_words(state: State) -> str | None:
    return next((step["argument"] for step in state["trajectory"][-1:] if is_finish(step)), None)


def _after(state: State, update: Update) -> State:
    return cast(State, {**state, **update, "trajectory": [*state["trajectory"], *update["trajectory"]]})
