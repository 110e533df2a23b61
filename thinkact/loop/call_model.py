"""One call to the model for `think` or `finish`: the prompt fitted to the window, and the reply streamed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from thinkact.core.grammar import AllowedAction, reply_grammar
from thinkact.core.media import media_of, with_media
from thinkact.core.steps import FINISH, Step, Usage, add_usage
from thinkact.errors import ParseError, PromptTooLongError
from thinkact.loop import history, prompts
from thinkact.loop.guard import seconds_for_waits
from thinkact.loop.read_reply import read_steps
from thinkact.loop.setup import Resources, episode
from thinkact.loop.state import Compaction, State, Update
from thinkact.loop.streaming import ReplyStream, is_anyone_listening
from thinkact.loop.window import BYTES_PER_TOKEN, Prompt, count_tokens, prompt_budget
from thinkact.models.base import Message, Reply
from thinkact.util.retry import time_limit
from thinkact.util.text import printable, shorten

OVERFLOW_RETRIES = 6


class ModelTurn(NamedTuple):
    reply: Reply
    steps: list[Step]
    fault: ParseError | None
    """Why there are no steps, unless the provider refused."""
    update: Update
    """The usage, the compaction and any refusal, for the state."""


def call_model(state: State, resources: Resources, must_finish: bool = False) -> ModelTurn:
    task = resources.task
    stream = ReplyStream(not (task.check or task.present), resources.name) if is_anyone_listening() else None
    # Denied the Thought that it is used to, a small model reasons inside its answer instead.
    thoughts = "never" if must_finish and task.thoughts != "always" else task.thoughts
    grammar = (
        reply_grammar(_moves(state, resources, must_finish), thoughts) if resources.model.embedded else None
    )

    def ask(messages: Sequence[Message]) -> Reply:
        return resources.model.ask(
            messages,
            grammar=grammar,
            temperature=resources.settings.temperature,
            stop=prompts.STOP,
            on_text=stream.follow if stream else None,
        )

    with time_limit(seconds_for_waits(state)):
        reply, update = _ask_within_window(ask, _prompt(state, resources, must_finish), state, resources)
    if reply.refusal:
        return ModelTurn(reply, [], None, update | {"ending": {"status": "refused", "reason": reply.refusal}})
    try:
        steps = read_steps(reply, resources.tools)
    except ParseError as fault:
        return ModelTurn(reply, [], fault, update)
    return ModelTurn(reply, stream.end(steps) if stream else steps, None, update)


def numbered(steps: Sequence[Step], state: State) -> list[Step]:
    """The steps as the trajectory's next turn."""
    turn = state["trajectory"][-1].get("turn", 0) + 1 if state["trajectory"] else 1
    return [{**step, "turn": turn} for step in steps]


def _ask_within_window(
    ask: Callable[[Sequence[Message]], Reply], prompt: Prompt, state: State, resources: Resources
) -> tuple[Reply, Update]:
    budget = min(_budget(prompt, resources), state["compaction"].get("budget", resources.window))
    compaction, spent = _summarize_if_full(prompt, budget, state, resources)
    retries_left = OVERFLOW_RETRIES
    while True:
        messages, compaction = prompt.fitted(compaction, budget)
        try:
            reply = ask(messages)
        except PromptTooLongError:  # The window is smaller than it was said to be.
            if (retries_left := retries_left - 1) < 0:
                raise
            budget = (prompt.fixed_size() + count_tokens(messages)) // 2
            compaction = {**compaction, "budget": budget}
        else:
            return reply, {"usage": add_usage(spent, reply.usage), "compaction": compaction}


def _summarize_if_full(
    prompt: Prompt, budget: int, state: State, resources: Resources
) -> tuple[Compaction, Usage]:
    """Where the settings ask for it, a summary takes the place of the steps that no longer fit."""
    before, spent = state["compaction"], state["usage"]
    if not resources.settings.summarize or spent["model_calls"] + 2 > resources.settings.max_steps:
        return before, spent
    after = prompt.fit(before, budget, shorten_first=False)
    if (start := before.get("dropped", 0)) == after.get("dropped", 0):
        return after, spent
    _, question = prompts.question_message(prompt.question, start, before.get("summary", ""))
    text = "\n".join([question, *(text for _, text in prompt.turn_messages(before, start, after["dropped"]))])
    try:
        reply = resources.model.ask([("system", prompts.SUMMARIZE), ("user", text)], max_tokens=300)
    except PromptTooLongError:
        return after, spent
    room = max(budget - prompt.fixed_size(), 100) * BYTES_PER_TOKEN // 5
    return {**after, "summary": shorten(printable(reply.text).strip(), room)}, add_usage(spent, reply.usage)


def _prompt(state: State, resources: Resources, must_finish: bool) -> Prompt:
    index = history.question_index(state)
    media = media_of(history.text_of(state["messages"][index])) if index >= 0 else ()
    earlier, left_out = history.earlier_exchanges(state, resources.task.history, resources.tools)
    return Prompt(
        system="\n\n".join([resources.system_prompt, *history.system_messages(state)]),
        earlier=earlier,
        left_out=left_out if resources.task.history else 0,
        question=with_media(state["prepared"], media),
        turns=history.current_turns(state, resources.tools),
        closing=prompts.ANSWER_NOW if must_finish else "",
    )


def _budget(prompt: Prompt, resources: Resources) -> int:
    window = resources.window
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
