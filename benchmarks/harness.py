"""Checks the evaluator on the published data: what is known to be right must score 1. No model is involved.

Usage: python benchmarks/harness.py CHECK FILE. Each check below says which file it takes.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from langchain_core.language_models import FakeListChatModel

from thinkact import Episode, Result
from thinkact.core.steps import usage
from thinkact.evaluate import named_benchmark
from thinkact.evaluate.base import Item
from thinkact.evaluate.datasets.webshop.environment import new_visit
from thinkact.evaluate.runner import Evaluation
from thinkact.models import load_model
from thinkact.tasks.qa import qa_task
from thinkact.util.records import read_records


def hotpotqa(path: Path) -> Iterator[Any]:
    """A HotpotQA file: each gold answer, given through the graph."""
    for item in named_benchmark("hotpotqa").load(path):
        yield _played("hotpotqa", path, item, [f"Finish[{item.gold}]"])["exact_match"]


def fever_answers(path: Path) -> Iterator[Any]:
    """A recorded run, as rows of `answer` and `gold`: it should get the score that was recorded."""
    for row in read_records(path):
        result = Result(row.get("answer"), "answered", [], [], usage(), {}, "")
        yield named_benchmark("fever").score(Item("", qa_task(), row.get("gold")), result)["accuracy"]


def fever_pages(path: Path) -> Iterator[Any]:
    """Claims with `evidence`, beside a `pages.jsonl` with titles: Search opens each page that is cited."""
    titles = {page.get("id"): page.get("title") for page in read_records(path.with_name("pages.jsonl"))}
    groups = (group for claim in read_records(path) for group in claim.get("evidence"))
    search = named_benchmark("fever").load(path)[0].task.tools[0]
    for title in {titles[page] for group in groups for _, _, page, _ in group if page}:
        yield bool(search.run(title, {}).sources)


def alfworld(path: Path) -> Iterator[Any]:
    """Rows of a `gamefile` and the `steps` of its walkthrough, each with an `action`."""
    for row in read_records(path):
        (item,) = named_benchmark("alfworld").load(path.parent / row.get("gamefile"))
        yield _played("alfworld", path, item, [f"Do[{step['action']}]" for step in row.get("steps")])[
            "success"
        ]


def webshop(path: Path) -> Iterator[Any]:
    """WebShop's goals: each one's own product is bought, with its options, through Search and Click."""
    for item in named_benchmark("webshop").load(path):
        search, click = (tool.run for tool in item.task.tools)
        episode = Episode(item.question, state=new_visit())
        page = search(item.gold["name"], episode.state)
        while f"[{item.id}]" not in page:
            page = click("Next >", episode.state).text
        for label in (item.id, *item.gold["options"], "Buy Now"):
            click(label, episode.state)
        yield item.task.present(None, episode).details["reward"]


def _played(task: str, path: Path, item: Item, actions: list[str]) -> dict[str, float]:
    replies = [json.dumps({"type": "Action", "content": action}) for action in actions]
    model = load_model(FakeListChatModel(responses=replies))
    return Evaluation(task, path, model, "scripted").attempt("act", item)["scores"]


if __name__ == "__main__":
    checks = {check.__name__: check for check in (hotpotqa, fever_answers, fever_pages, alfworld, webshop)}
    if len(sys.argv) != 3 or sys.argv[1] not in checks:
        sys.exit("\n".join([__doc__, *(f"{name}: {check.__doc__}" for name, check in checks.items())]))
    scores = list(checks[sys.argv[1]](Path(sys.argv[2])))
    print(f"{scores.count(1)} of {len(scores)}")
