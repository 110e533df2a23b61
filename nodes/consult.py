"""One call to the model for `think` or `finish`: the prompt fitted to the window, and the reply read."""

from collections.abc import Sequence
from itertools import pairwise

from thinkact import prompts
from thinkact.errors import ParseError, PromptTooLongError
from thinkact.grammar import Move, reply_grammar
from thinkact.models.base import Reply
from thinkact.nodes.setup import Kit, episode
from thinkact.parse import parse_reply
from thinkact.state import Compaction, State, Update
from thinkact.steps import FINISH, Step, Usage, add_usage, is_finish, turns, usage
from thinkact.text import printable, shorten
from thinkact.window import BYTES_PER_TOKEN, Prompt, prompt_budget

OVERFLOW_RETRIES = 6


def consult(state: State, kit: Kit, must_finish: bool = False) -> tuple[Reply, Update]:
    """The model's reply, and the usage and compaction to store."""
    prompt = _prompt(state, kit, prompts.ANSWER_NOW if must_finish else "")
    budget = _budget(prompt, kit)
    grammar = reply_grammar(_moves(state, kit, must_finish), "never" if must_finish else kit.task.thoughts)
    summarize = kit.settings.summarize and state["usage"]["model_calls"] + 2 <= kit.settings.max_steps
    compaction, spent, retries = state["compaction"], state["usage"], 0
    while True:
        budget = min(budget, compaction.get("budget", budget))
        before, compaction = compaction, prompt.fit(compaction, budget, shorten_first=not summarize)
        try:
            if summarize and compaction.get("dropped") != before.get("dropped"):
                summarize = False  # at most one summary a step
                compaction, cost = _summarized(prompt, before, compaction, budget, kit)
                spent = add_usage(spent, cost)
                continue
            reply = kit.model.ask(
                prompt.messages(compaction), grammar=grammar, temperature=kit.settings.temperature
            )
            return reply, {"usage": add_usage(spent, reply.usage), "compaction": compaction}
        except PromptTooLongError:
            if (retries := retries + 1) > OVERFLOW_RETRIES:
                raise
            compaction = {**compaction, "budget": (prompt.fixed_size() + prompt.size(compaction)) // 2}


def read(reply: Reply, several_actions: bool = False) -> list[Step]:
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


def _prompt(state: State, kit: Kit, closing: str) -> Prompt:
    chat = [message for message in state["messages"] if message.type in ("human", "ai") and message.text]
    earlier = [(a.text, b.text) for a, b in pairwise(chat) if (a.type, b.type) == ("human", "ai")]
    earlier = earlier[-kit.task.history :] if kit.task.history else []
    return Prompt(kit.system_prompt, earlier, state["prepared"], turns(state["trajectory"]), closing)


def _budget(prompt: Prompt, kit: Kit) -> int:
    window = kit.settings.context_window or kit.model.window
    if kit.settings.context_window and prompt.fixed_size() > window:
        raise PromptTooLongError(
            f"The instructions and the question take about {prompt.fixed_size():,} tokens, and "
            f"context_window is {window:,}. Shorten them, or raise it."
        )
    return prompt_budget(window)


def _moves(state: State, kit: Kit, must_finish: bool) -> Sequence[Move]:
    if kit.task.moves:
        moves = kit.task.moves(episode(state))
    else:
        moves = [*(Move(tool.name) for tool in kit.tools.values()), Move(FINISH, length=1000)]
    return ([move for move in moves if move.name == FINISH] or [Move(FINISH)]) if must_finish else moves


def _summarized(
    prompt: Prompt, before: Compaction, after: Compaction, budget: int, kit: Kit
) -> tuple[Compaction, Usage]:
    start = before.get("dropped", 0)
    steps = prompt.turn_messages(before, start, after["dropped"])
    _, question = prompts.question_message(prompt.question, start, before.get("summary", ""))
    text = "\n".join([question, *(text for _, text in steps)])
    try:
        reply = kit.model.ask([("system", prompts.SUMMARIZE), ("user", text)], max_tokens=300)
    except PromptTooLongError:
        return after, usage()
    room = max(budget - prompt.fixed_size(), 100) * BYTES_PER_TOKEN // 5
    return {**after, "summary": shorten(printable(reply.text).strip(), room)}, reply.usage
