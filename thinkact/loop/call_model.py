"""One call to the model for `think` or `finish`: the prompt fitted to the window, and the reply read."""

from collections.abc import Sequence
from itertools import pairwise

from thinkact.core.grammar import AllowedAction, reply_grammar
from thinkact.core.steps import FINISH, Step, Usage, add_usage, is_finish, turns, usage
from thinkact.errors import ParseError, PromptTooLongError
from thinkact.loop import prompts
from thinkact.loop.parse import parse_reply
from thinkact.loop.setup import Resources, episode
from thinkact.loop.state import Compaction, State, Update
from thinkact.loop.window import BYTES_PER_TOKEN, Prompt, prompt_budget
from thinkact.models.base import Reply
from thinkact.util.retry import time_limit
from thinkact.util.text import printable, shorten

OVERFLOW_RETRIES = 6


def call_model(state: State, resources: Resources, must_finish: bool = False) -> tuple[Reply, Update]:
    """The model's reply, and the usage and compaction to store."""
    prompt = _prompt(state, resources, prompts.ANSWER_NOW if must_finish else "")
    budget = _budget(prompt, resources)
    grammar = reply_grammar(
        _moves(state, resources, must_finish), "never" if must_finish else resources.task.thoughts
    )
    summarize = (
        resources.settings.summarize and state["usage"]["model_calls"] + 2 <= resources.settings.max_steps
    )
    compaction, spent, retries = state["compaction"], state["usage"], 0
    while True:
        budget = min(budget, compaction.get("budget", budget))
        before, compaction = compaction, prompt.fit(compaction, budget, shorten_first=not summarize)
        try:
            if summarize and compaction.get("dropped") != before.get("dropped"):
                summarize = False  # at most one summary a step
                compaction, cost = _summarized(prompt, before, compaction, budget, resources)
                spent = add_usage(spent, cost)
                continue
            with time_limit(_seconds_left(resources, spent)):
                reply = resources.model.ask(
                    prompt.messages(compaction),
                    grammar=grammar,
                    temperature=resources.settings.temperature,
                    stop=prompts.STOP,
                )
            return reply, {"usage": add_usage(spent, reply.usage), "compaction": compaction}
        except PromptTooLongError:
            if (retries := retries + 1) > OVERFLOW_RETRIES:
                raise
            compaction = {**compaction, "budget": (prompt.fixed_size() + prompt.size(compaction)) // 2}


def read_steps(reply: Reply, several_actions: bool = False) -> list[Step]:
    """The reply's steps, or a ParseError. A reply that was cut off can still hold a whole call to a tool."""
    try:
        steps = parse_reply(printable(reply.text), several_actions=several_actions)
    except ParseError:
        if not reply.cut_off:
            raise
        steps = []
    if reply.cut_off and all(step["type"] == "Thought" or is_finish(step) for step in steps):
        raise ParseError(prompts.CUT_OFF)
    return steps


def numbered(steps: Sequence[Step], state: State) -> list[Step]:
    """The steps as the trajectory's next turn."""
    turn = state["trajectory"][-1].get("turn", 0) + 1 if state["trajectory"] else 1
    return [{**step, "turn": turn} for step in steps]


def _seconds_left(resources: Resources, spent: Usage) -> float | None:
    """For waits on the provider. The call for a best answer comes after the limit, and still gets one."""
    most = resources.settings.max_seconds
    return most and max(most - spent["seconds"], 1)


def _prompt(state: State, resources: Resources, closing: str) -> Prompt:
    chat = [message for message in state["messages"] if message.type in ("human", "ai") and message.text]
    earlier = [(a.text, b.text) for a, b in pairwise(chat) if (a.type, b.type) == ("human", "ai")]
    earlier = earlier[-resources.task.history :] if resources.task.history else []
    return Prompt(resources.system_prompt, earlier, state["prepared"], turns(state["trajectory"]), closing)


def _budget(prompt: Prompt, resources: Resources) -> int:
    window = resources.settings.context_window or resources.model.window
    if resources.settings.context_window and prompt.fixed_size() > window:
        raise PromptTooLongError(
            f"The instructions and the question take about {prompt.fixed_size():,} tokens, and "
            f"context_window is {window:,}. Shorten them, or raise it."
        )
    return prompt_budget(window)


def _moves(state: State, resources: Resources, must_finish: bool) -> Sequence[AllowedAction]:
    if resources.task.moves:
        moves = resources.task.moves(episode(state))
    else:
        moves = [
            *(AllowedAction(tool.name) for tool in resources.tools.values()),
            AllowedAction(FINISH, length=1000),
        ]
    return (
        ([move for move in moves if move.name == FINISH] or [AllowedAction(FINISH)]) if must_finish else moves
    )


def _summarized(
    prompt: Prompt, before: Compaction, after: Compaction, budget: int, resources: Resources
) -> tuple[Compaction, Usage]:
    start = before.get("dropped", 0)
    steps = prompt.turn_messages(before, start, after["dropped"])
    _, question = prompts.question_message(prompt.question, start, before.get("summary", ""))
    text = "\n".join([question, *(text for _, text in steps)])
    try:
        reply = resources.model.ask([("system", prompts.SUMMARIZE), ("user", text)], max_tokens=300)
    except PromptTooLongError:
        return after, usage()
    room = max(budget - prompt.fixed_size(), 100) * BYTES_PER_TOKEN // 5
    return {**after, "summary": shorten(printable(reply.text).strip(), room)}, reply.usage
