"""Fits a prompt to the model's context window, as a pure function of the trajectory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from thinkact.core.media import joined, media_of
from thinkact.core.steps import Step, is_finish
from thinkact.loop.history import Exchange
from thinkact.loop.prompts import LEFT_OUT, question_message, to_messages
from thinkact.loop.state import Compaction
from thinkact.models.base import Message
from thinkact.util.text import shorten

BYTES_PER_TOKEN = 3
"""Fewer than in English prose, so that the count errs on the safe side with any tokenizer."""
TOKENS_PER_MEDIUM = 1600
SHORT_OBSERVATION = 160
LATEST_TURNS = 2
SHARE_AFTER_COMPACTING = 0.5
"""Compacting spoils the provider's cache, so it is done rarely and frees a lot."""


def count_tokens(messages: Sequence[Message]) -> int:
    return sum(
        len(text.encode(errors="replace")) // BYTES_PER_TOKEN + 4 + TOKENS_PER_MEDIUM * len(media_of(text))
        for _, text in messages
    )


def prompt_budget(window: int) -> int:
    """The window, less room for the reply."""
    return window - min(window // 4, 4096)


def observation_length(window: int) -> int:
    """The most characters kept of one result: about a quarter of the window."""
    return max(window * BYTES_PER_TOKEN // 4, 8000)


@dataclass(frozen=True)
class Prompt:
    system: str
    earlier: Sequence[Exchange]
    left_out: int
    """How many questions came before even those."""
    question: str
    turns: Sequence[Sequence[Step]]
    closing: str = ""

    def messages(self, compaction: Compaction) -> list[Message]:
        dropped, forgotten = compaction.get("dropped", 0), compaction.get("forgotten", 0)
        messages: list[Message] = [("system", self.system)]
        if count := self.left_out + forgotten:
            messages.append(("user", LEFT_OUT.format(count=count)))
        for index, (question, steps) in enumerate(self.earlier[forgotten:], forgotten):
            is_trimmed = index < compaction.get("trimmed", 0)
            messages += [
                question_message(question),
                *to_messages(filter(is_finish, steps) if is_trimmed else steps),
            ]
        messages.append(question_message(self.question, dropped, compaction.get("summary", "")))
        messages += self.turn_messages(compaction, dropped, len(self.turns))
        if self.closing:
            messages.append(("user", self.closing))
        # Many models' templates refuse two messages in a row from one side.
        return [(role, joined([text for _, text in run])) for role, run in groupby(messages, itemgetter(0))]

    def turn_messages(self, compaction: Compaction, start: int, stop: int) -> list[Message]:
        return to_messages(
            _shortened(step, old=index < compaction.get("shortened", 0), cap=compaction.get("cap"))
            for index in range(start, stop)
            for step in self.turns[index]
        )

    def size(self, compaction: Compaction) -> int:
        return count_tokens(self.messages(compaction))

    def fixed_size(self) -> int:
        """The tokens of what always stays: the instructions and the question."""
        return count_tokens([("system", self.system), question_message(self.question)])

    def fitted(self, compaction: Compaction, budget: int) -> tuple[list[Message], Compaction]:
        messages = self.messages(compaction)
        if "cap" not in compaction and count_tokens(messages) <= budget:
            return messages, compaction
        compaction = self.fit(compaction, budget)
        return self.messages(compaction), compaction

    def fit(self, compaction: Compaction, budget: int, shorten_first: bool = True) -> Compaction:
        """The same compaction if the prompt fits the budget, else a tighter one."""
        if "cap" in compaction:
            compaction = compaction.copy()
            del compaction["cap"]
        if self.size(compaction) <= budget:
            return compaction
        roomy = self.fixed_size() + (budget - self.fixed_size()) * SHARE_AFTER_COMPACTING
        for compaction in self._without_old_steps(compaction, shorten_first):  # noqa: B020
            if self.size(compaction) <= roomy:
                break
        for tighter in self._with_latest_steps_cut(compaction, budget):
            if self.size(compaction) <= budget:
                break
            compaction = tighter
        return compaction

    def _without_old_steps(self, compaction: Compaction, shorten_first: bool) -> Iterator[Compaction]:
        old = max(len(self.turns) - LATEST_TURNS, 0)
        stages = {
            "trimmed": len(self.earlier),
            "shortened": old if shorten_first else 0,
            "forgotten": len(self.earlier),
            "dropped": old,
        }
        for key, most in stages.items():
            for count in range(compaction.get(key, 0) + 1, most + 1):  # type: ignore[operator]
                compaction = {**compaction, key: count}  # type: ignore[misc]
                yield compaction

    def _with_latest_steps_cut(self, compaction: Compaction, budget: int) -> Iterator[Compaction]:
        compaction = {**compaction, "shortened": max(len(self.turns) - 1, 0)}
        yield compaction
        cap = budget * BYTES_PER_TOKEN
        while cap > SHORT_OBSERVATION:
            cap = cap * 3 // 4
            yield {**compaction, "cap": cap}


def _shortened(step: Step, old: bool, cap: int | None) -> Step:
    length = SHORT_OBSERVATION if old and step["type"] == "Observation" else cap
    return step if length is None else {**step, "content": shorten(step["content"], length), "media": []}
