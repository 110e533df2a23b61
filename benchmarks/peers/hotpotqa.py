"""Every contestant on one embedded model, with the evaluator's HotpotQA sample, tools and scorer."""

import json
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.peers.contestants import NAMES, Tools, contestant
from benchmarks.peers.server import Json, RefusalError, serving
from thinkact import Agent, ModelError, ToolError
from thinkact.evaluate.base import Item
from thinkact.evaluate.datasets.hotpotqa.benchmark import load, normalize, overlap
from thinkact.evaluate.datasets.hotpotqa.task import MAX_ACTIONS
from thinkact.models import Message, Reply
from thinkact.models.embedded.model import EmbeddedModel

REPLY_TOKENS = 200


class MeteredModel(EmbeddedModel):
    """Counts a question's calls and the CPU seconds in them, and refuses calls past the cap."""

    calls, seconds, cap = 0, 0.0, 0.0

    def ask(self, messages: Sequence[Message], **options: Any) -> Reply:
        with self._metered(messages[0][1]):
            return super().ask(messages, **options | {"max_tokens": REPLY_TOKENS})

    def complete(self, request: Json) -> Json:
        """A peer's request, passed to llama.cpp's own OpenAI endpoint."""
        system = request["messages"][0]["content"]
        with self._metered(system if isinstance(system, str) else system[0]["text"]):
            settings = {"temperature": 0, "max_tokens": REPLY_TOKENS}
            try:
                return self._loaded[0].post("/v1/chat/completions", **request | settings)
            except ModelError as error:
                raise RefusalError(400, "runtime", str(error)) from error

    @contextmanager
    def _metered(self, system: str) -> Iterator[None]:
        if self.seconds > self.cap:
            raise RefusalError(400, "out_of_time", "This question's time is up.")
        self._loaded[1].prepare(system)  # Everyone's system prompt is read once, off the clock.
        started = time.process_time()
        try:
            yield
        finally:
            self.calls += 1
            self.seconds += time.process_time() - started


def as_functions(item: Item, used: list[str]) -> Tools:
    """The task's tools, with the state and the errors that thinkact's loop would handle."""
    tools, state = {tool.name: tool for tool in item.task.tools}, {}

    def run(name: str, argument: str) -> str:
        used.append(argument)
        try:
            return tools[name].run(argument, state).text
        except ToolError as error:
            return str(error)

    def search(entity: str) -> str:
        """Opens the page with that title and gives its first five sentences, or else lists similar pages.

        Args:
            entity: The title.
        """
        return run("Search", entity)

    def lookup(text: str) -> str:
        """Gives the open page's next sentence that holds the text. Repeat it for the one after.

        Args:
            text: The text.
        """
        return run("Lookup", text)

    return [search, lookup]


def attempt(name: str, item: Item, model: MeteredModel, url: str) -> Json:
    model.calls, model.seconds = 0, 0.0
    answer, error, used = "", "", []
    try:
        if name == "thinkact":
            for step in Agent(model, task=item.task).stream(item.question):
                used += [step["argument"]] if step.get("name") in ("Search", "Lookup") else []
            answer = step["content"]
        else:
            peer = contestant(name)
            ask = peer.build(
                peer.served(url, "local"), as_functions(item, used), item.task.role, MAX_ACTIONS + 1
            )
            answer = ask(item.question)
    except Exception as failure:
        error = repr(failure)[:300]
    late = model.seconds > model.cap
    return {
        **overlap("" if late else answer, item.gold, normalize),
        "answer": answer,
        "error": error,
        "crashed": bool(error) and not late,
        "late": late,
        "searched": bool(used),
        "calls": model.calls,
        "seconds": model.seconds,
    }


def measure(data: Path, model_name: str, questions: int, cap: float, log: Path) -> dict[str, dict[str, str]]:
    """Each attempt is logged as it ends, and a later run with the same settings goes on from there."""
    items = load(data)
    random.Random(0).shuffle(items)  # as `thinkact eval --seed 0` does
    model = MeteredModel(model_name)
    model.cap = cap
    log.touch()
    saved = {tuple(row["key"]): row for row in map(json.loads, log.read_text().splitlines())}
    rows: dict[str, list[Json]] = {name: [] for name in NAMES}
    with serving(model.complete) as url, log.open("a") as file:
        for item in items[:questions]:
            for name in NAMES:
                key = (name, item.question, model_name, cap)
                if key not in saved:
                    saved[key] = {"key": key, "gold": item.gold, **attempt(name, item, model, url)}
                    print(json.dumps(saved[key]), file=file, flush=True)
                rows[name].append(saved[key])
    return {name: _summary(rows[name]) for name in NAMES}


def _summary(rows: list[Json]) -> dict[str, str]:
    def count(key: str) -> str:
        return f"{sum(row[key] for row in rows):.0f} of {len(rows)}"

    def mean(key: str) -> float:
        return fmean(row[key] for row in rows)

    return {
        "Exact match": count("exact_match"),
        "F1": f"{mean('f1'):.2f}",
        "Used a tool": count("searched"),
        "Crashed": count("crashed"),
        "Out of time": count("late"),
        "Model calls a question": f"{mean('calls'):.1f}",
        "Model's CPU seconds a question": f"{mean('seconds'):.1f}",
    }
