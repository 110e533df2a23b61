"""Trains the request tagger, and writes it into the package: python -m training.train"""

import argparse
import random
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from torch import Tensor

from thinkact.advisor.reader.labels import HEADS, NONE
from thinkact.advisor.reader.tokens import (
    BASE_MODEL,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    WINDOW,
    load_tokenizer,
    tokenize,
)
from training.augment import joined, varied
from training.export import export
from training.generate import area_reply, limit_request, spanish_limit_request, with_area_lists
from training.network import Tagger
from training.requests import Example, read_examples
from training.targets import Target, targets_of

BATCH_TOKENS = 300
BATCHES_IN_A_STEP = 2
"""A batch holds requests of one length, so a step mixes several."""
LEARNING_RATE = 1e-3
HEAD_LEARNING_RATE = 7e-4
WARM_UP_STEPS = 60
MAIN_EPOCHS = 11
DECAY_EPOCHS = 6
FINISHING_EPOCHS = 4
FINISHING_RATE = 0.5
"""The share of the peak rate at which the finishing epochs start."""
REVIEW_SHARE = 0.2
"""Of a main epoch's requests, shown again in each finishing epoch so that long posts are not forgotten."""
BASIC_SHARE = 0.06
"""Of the basic requests, drawn anew for each later epoch."""
AREA_LISTS = 120
AREA_REPLIES = 300
GENERATED_LIMITS = 1200
SPANISH_LIMITS = 150
USE_BFLOAT16 = bool(torch.cpu.get_capabilities().get("amx_bf16"))
"""It is quicker than 32-bit floats only on a processor with matrix units."""


@dataclass(frozen=True)
class Encoded:
    """A request as the network takes it."""

    ids: list[int]
    offset: int
    """How many marker tokens come before the text."""
    targets: list[Target]


def main() -> None:
    """Train on the basic requests, then on the fully labelled ones, and finish on the everyday ones."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--checkpoint", type=Path, default=Path("runs/tagger.pt"), help="resumed if it exists"
    )
    options = parser.parse_args()
    options.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    before_finishing = options.checkpoint.with_suffix(".main.pt")

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    tokenizer = load_tokenizer(hf_hub_download(BASE_MODEL, TOKENIZER_FILE))
    network = Tagger(hf_hub_download(BASE_MODEL, WEIGHTS_FILE))
    if USE_BFLOAT16:
        _store_base_in_bfloat16(network)
    optimizer = _optimizer(network)
    first_epoch = 0
    if options.checkpoint.exists():
        saved = torch.load(options.checkpoint)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        first_epoch = saved["epoch"] + 1

    for epoch in range(first_epoch, MAIN_EPOCHS + FINISHING_EPOCHS + 1):
        rng = random.Random(epoch)
        encoded = [_encode(varied(example, rng), tokenizer) for example in _examples_for(epoch, rng)]
        _train_epoch(network, optimizer, _batches(encoded, rng), epoch)
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "epoch": epoch}
        if epoch == MAIN_EPOCHS:
            torch.save(network.state_dict(), before_finishing)
        torch.save(state, options.checkpoint)
        for folder in ("full", "everyday"):
            held_out = [example for example in read_examples(folder) if example.is_held_out]
            _print_accuracy(network, [_encode(example, tokenizer) for example in held_out])

    _average_with(network.float(), torch.load(before_finishing))
    export(network)


def _average_with(network: Tagger, earlier: dict[str, Tensor]) -> None:
    """The mean of the weights before and after finishing reads both long posts and short requests well."""
    for name, weights in network.state_dict().items():
        if weights.is_floating_point():
            weights.copy_((weights + earlier[name]) / 2)


def _store_base_in_bfloat16(network: Tagger) -> None:
    """Otherwise every batch would convert the frozen matrices again."""
    for name, parameter in network.encoder.named_parameters():
        if not parameter.requires_grad and "LayerNorm" not in name:
            parameter.data = parameter.data.bfloat16()


def _optimizer(network: Tagger) -> torch.optim.AdamW:
    adapter = [parameter for name, parameter in network.named_parameters() if "adapter" in name]
    heads = [*network.lstm.parameters(), *network.heads.parameters(), *network.words.parameters()]
    groups = [{"params": adapter, "peak": LEARNING_RATE}, {"params": heads, "peak": HEAD_LEARNING_RATE}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)


def _examples_for(epoch: int, rng: random.Random) -> list[Example]:
    if epoch == 0:
        return read_examples("basic")
    examples = _main_examples(rng)
    if epoch <= MAIN_EPOCHS:
        return examples
    everyday = [example for example in read_examples("everyday") if not example.is_held_out]
    return [*everyday, *rng.sample(examples, round(REVIEW_SHARE * len(examples)))]


def _main_examples(rng: random.Random) -> list[Example]:
    basic = read_examples("basic")
    full = [example for example in read_examples("full") if not example.is_held_out]
    placeless = [
        example
        for example in full
        if example.kind == "city" and len(example.markup) < 120 and not _labels_a_place(example)
    ]
    lists = [with_area_lists(example, rng) for example in rng.sample(placeless, AREA_LISTS)]
    limits = [limit_request(rng) for _ in range(GENERATED_LIMITS)]
    limits += [spanish_limit_request(rng) for _ in range(SPANISH_LIMITS)]
    replies = [area_reply(rng) for _ in range(AREA_REPLIES)]
    some_basic = rng.sample(basic, round(BASIC_SHARE * len(basic)))
    return [*joined([*full, *limits], rng), *lists, *replies, *some_basic]


def _labels_a_place(example: Example) -> bool:
    _, marks = example.parse()
    return any(label in HEADS["place"] for mark in marks for label in mark.labels)


def _encode(example: Example, tokenizer: Tokenizer) -> Encoded:
    text, _ = example.parse()
    tokens = tokenize(tokenizer, text, example.is_reply)
    targets = []
    for target in targets_of(example, tokens):
        if positions := [position for position in target.tokens if position < WINDOW]:
            targets.append(Target(target.head, positions, target.labels, target.weight))
    return Encoded(tokens.window(0), len(tokens.opening), targets)


def _batches(encoded: list[Encoded], rng: random.Random) -> list[list[Encoded]]:
    batches: list[list[Encoded]] = [[]]
    for request in sorted(encoded, key=lambda one: (len(one.ids), rng.random())):
        if len(batches[-1]) * len(request.ids) >= BATCH_TOKENS:
            batches.append([])
        batches[-1].append(request)
    rng.shuffle(batches)
    return batches


def _train_epoch(
    network: Tagger, optimizer: torch.optim.AdamW, batches: list[list[Encoded]], epoch: int
) -> None:
    network.train()
    steps = len(batches) // BATCHES_IN_A_STEP
    started = time.monotonic()
    recent_loss = 0.0
    for step in range(steps):
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * _schedule(epoch, step, steps)
        for batch in batches[step * BATCHES_IN_A_STEP : (step + 1) * BATCHES_IN_A_STEP]:
            loss = _loss(network, batch) / BATCH_TOKENS
            loss.backward()
            recent_loss += 0.02 * (loss.item() - recent_loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 25 == 0:
            seconds = time.monotonic() - started
            print(
                f"Epoch {epoch}, step {step} of {steps}: loss {recent_loss:.3f}, {seconds:.0f} s", flush=True
            )


def _schedule(epoch: int, step: int, steps: int) -> float:
    """Return the share of the peak rate. It warms up, holds and falls to zero, then restarts lower."""
    if epoch == 0:
        return min(1, (step + 1) / WARM_UP_STEPS)
    main_epochs_left = MAIN_EPOCHS + 1 - epoch - step / steps
    if epoch <= MAIN_EPOCHS:
        return min(1, main_epochs_left / DECAY_EPOCHS)
    return FINISHING_RATE * (main_epochs_left + FINISHING_EPOCHS) / FINISHING_EPOCHS


def _log_probabilities(network: Tagger, batch: list[Encoded]) -> dict[str, Tensor]:
    ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(one.ids) for one in batch], batch_first=True)
    with torch.autocast("cpu", enabled=USE_BFLOAT16):
        logits = network(ids)
    by_head = logits.float().split([len(labels) for labels in HEADS.values()], dim=-1)
    return {head: part.log_softmax(-1) for head, part in zip(HEADS, by_head, strict=True)}


def _loss(network: Tagger, batch: list[Encoded]) -> Tensor:
    """Return the weighted negative log of the probability of each target's allowed labels."""
    total = torch.zeros(())
    for head, scores in _log_probabilities(network, batch).items():
        rows = [
            (row, request.offset + token, target)
            for row, request in enumerate(batch)
            for target in request.targets
            if target.head == head
            for token in target.tokens
        ]
        if rows:
            requests, tokens, targets = zip(*rows, strict=True)
            allowed = torch.tensor([[label in target.labels for label in HEADS[head]] for target in targets])
            weights = torch.tensor([target.weight / len(target.tokens) for target in targets])
            chosen = scores[list(requests), list(tokens)].masked_fill(~allowed, -1e4)
            total = total - (weights * chosen.logsumexp(-1)).sum()
    return total


def _print_accuracy(network: Tagger, held_out: list[Encoded]) -> None:
    """Print the share of the held-out spans that each head labels rightly."""
    network.eval()
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for request in held_out:
        with torch.no_grad():
            scores = _log_probabilities(network, [request])
        for target in request.targets:
            if target.head in ("phrase", "wish") and target.labels == [NONE]:
                continue  # one target holds all the plain words
            tokens = [request.offset + token for token in target.tokens]
            best = HEADS[target.head][int(scores[target.head][0, tokens].mean(0).argmax())]
            right[target.head] += best in target.labels
            total[target.head] += 1
    print(", ".join(f"{head} {right[head]}/{total[head]}" for head in total), flush=True)


if __name__ == "__main__":
    main()
