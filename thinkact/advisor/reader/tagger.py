"""Runs the trained tagger, which gives each token of a message a probability for each label."""

import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from thinkact.advisor.reader.labels import HEADS
from thinkact.advisor.reader.spans import Span
from thinkact.advisor.reader.tokens import (
    BASE_MODEL,
    GRAPH,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    WINDOW,
    Tokens,
    load_tokenizer,
    tokenize,
)
from thinkact.errors import InputError, ModelError
from thinkact.util.environment import cache_folder
from thinkact.util.lock import locked

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

SHORT_WINDOW = 64
"""A long story can drown out one sentence, so the text is read a second time in windows of this size."""
SHORT_WINDOW_WEIGHT = 0.6
MAX_TOKENS = 20_000

Probabilities = dict[str, float]
"""By label, the most probable first."""


@dataclass(frozen=True)
class Tags:
    """What the tagger says of one message."""

    text: str
    tokens: Tokens
    heads: dict[str, NDArray[np.float32]]
    """For each head, a row of probabilities for each token."""

    def of(self, head: str, span: Span) -> Probabilities:
        """Return a head's mean probabilities over the span's tokens."""
        rows = self.heads[head][self.tokens.within(span.start, span.end)]
        means = rows.mean(axis=0) if len(rows) else np.eye(len(HEADS[head]))[0]
        return {HEADS[head][index]: float(means[index]) for index in np.argsort(-means)}

    def label(self, head: str, span: Span) -> str:
        """Return a head's most probable label for the span."""
        return next(iter(self.of(head, span)))


def tag(text: str, is_reply: bool) -> Tags:
    """Label a first request, or a reply to an answer.

    The first call downloads the base model, and raises ModelError if it cannot. Raises InputError if the
    text is longer than `MAX_TOKENS`.
    """
    tokenizer, session, _ = _load()
    tokens = tokenize(tokenizer, text, is_reply)
    if len(tokens.ids) > MAX_TOKENS:
        raise InputError(f"The request has {len(tokens.ids):,} tokens; the most is {MAX_TOKENS:,}.")
    sizes = [len(labels) for labels in HEADS.values()]
    logits = _read_in_windows(tokens, WINDOW, session)
    if len(tokens.ids) > SHORT_WINDOW:
        close = _read_in_windows(tokens, SHORT_WINDOW, session)
        kinds = len(HEADS["kind"])  # The first head is about the whole message, so it keeps the long view.
        logits[:, kinds:] += SHORT_WINDOW_WEIGHT * (close - logits)[:, kinds:]
    by_head = np.split(logits, np.cumsum(sizes)[:-1], axis=1)
    return Tags(text, tokens, {head: _softmax(part) for head, part in zip(HEADS, by_head, strict=True)})


def _read_in_windows(tokens: Tokens, size: int, session: "InferenceSession") -> NDArray[np.float32]:
    """Return each token's logits. Windows overlap by half, so a token is read with text on both sides."""
    stride = size // 2
    logits = np.zeros((len(tokens.ids), sum(map(len, HEADS.values()))), np.float32)
    for start in range(0, max(len(tokens.ids) - stride, 1), stride):
        [[window]] = session.run(None, {"ids": np.array([tokens.window(start, size)], np.int64)})
        # The last window read this one's first tokens with more text before them.
        known = stride // 2 if start else 0
        logits[start + known : start + size] = window[len(tokens.opening) + known : -len(tokens.closing)]
    return logits


def _softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    powers: NDArray[np.float32] = np.exp(logits - logits.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


@cache
def _load() -> tuple["Tokenizer", "InferenceSession", object]:
    """Return the tokenizer, the network, and the base weights, which must outlive the network."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    tokenizer, arrays = _read_base_model(_base_model_folder())
    weights = {
        name: onnxruntime.OrtValue.ortvalue_from_numpy(array)
        for name, array in arrays.items()
        if name.startswith(("embeddings.", "encoder.")) and name.endswith(("weight", "bias"))
    }
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a pool would spin, and take cores from the language model
    options.add_external_initializers(list(weights), list(weights.values()))
    session = onnxruntime.InferenceSession(GRAPH.read_bytes(), options, providers=["CPUExecutionProvider"])
    return tokenizer, session, weights


def _read_base_model(folder: Path) -> tuple["Tokenizer", dict[str, NDArray[np.float32]]]:
    from safetensors.numpy import load_file

    try:
        return load_tokenizer(str(folder / TOKENIZER_FILE)), load_file(folder / WEIGHTS_FILE)
    except Exception as error:  # tokenizers raises nothing more specific
        shutil.rmtree(folder)
        raise ModelError(
            f"The download of {BASE_MODEL} in {folder} was damaged ({error}). "
            "It has been deleted: ask again to download it anew."
        ) from error


def _base_model_folder() -> Path:
    """Return the folder of the base model's files. It appears whole or not at all."""
    folder = cache_folder() / "models" / BASE_MODEL.replace("/", "--")
    if folder.exists():
        return folder
    from thinkact.models.embedded import hub

    with locked(folder.with_suffix(".lock"), notice=f"Waiting for another process to get {BASE_MODEL}."):
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            hub.download(BASE_MODEL, [TOKENIZER_FILE, WEIGHTS_FILE], partial)
            partial.rename(folder)
    return folder
