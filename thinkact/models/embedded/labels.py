"""The likeliest of a few labels, from the model's own probabilities, with no text written."""

import heapq
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any

from thinkact.models.embedded.runtime import Runtime

Tokens = tuple[int, ...]


def label_odds(
    runtime: Runtime, slot: int, prompt: list[int], labels: Sequence[str]
) -> tuple[dict[str, float], list[Any]]:
    """A best-first search over the labels' tokens. Also gives the runtime's record of each pass."""
    branches = [(-1.0, [(_tokens(runtime, label), label) for label in labels])]
    passes = []
    while len(branches[0][1]) > 1:
        odds, group = heapq.heappop(branches)
        shared = [
            column[0]
            for column in takewhile(lambda c: len(set(c)) == 1, zip(*(t for t, _ in group), strict=False))
        ]
        forks: dict[int, list[tuple[Tokens, str]]] = {}
        for tokens, label in group:
            forks.setdefault(tokens[len(shared)], []).append((tokens, label))
        passes.append(_next_token(runtime, slot, [*prompt, *shared], list(forks)))
        for token in passes[-1]["completion_probabilities"][0]["top_probs"]:
            heapq.heappush(branches, (odds * token["prob"], forks[token["id"]]))
    # Labels that were not told apart share their odds.
    shares = {label: -odds / len(group) for odds, group in branches for _, label in group}
    return dict(sorted(shares.items(), key=lambda pair: -pair[1])), passes


def _next_token(runtime: Runtime, slot: int, prompt: list[int], allowed: list[int]) -> Any:
    # An equal bias on the allowed tokens leaves the odds among them as they were.
    return runtime.post(
        "/completion",
        prompt=prompt,
        id_slot=slot,
        n_predict=1,
        logit_bias=[[token, 100] for token in allowed],
        samplers=["top_k"],
        top_k=len(allowed),
        n_probs=len(allowed),
        post_sampling_probs=True,
    )


@lru_cache(maxsize=1024)
def _tokens(runtime: Runtime, label: str) -> Tokens:
    """With a line break, so that no label is the start of another."""
    return tuple(runtime.tokens(label if label.endswith("\n") else f"{label}\n", is_start=False))
