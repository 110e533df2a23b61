"""Someone's own questions and answers."""

from pathlib import Path

from thinkact import Result
from thinkact.evaluate.base import Benchmark, Item
from thinkact.evaluate.datasets.hotpotqa.benchmark import overlap
from thinkact.evaluate.datasets.hotpotqa.task import hotpotqa_task
from thinkact.tasks.qa import canonical, qa_task
from thinkact.tools.library.pages import Library
from thinkact.util.records import Record, read_records

MEASURES = ["exact_match", "f1"]


def load(path: Path, library: Library | None = None) -> list[Item]:
    task = hotpotqa_task(library) if library else qa_task()
    return [
        Item(row.text("question"), task, _gold(row), str(row.get("id", "")), str(row.get("type") or ""))
        for row in read_records(path, ["question", "answer"])
    ]


def score(item: Item, result: Result) -> dict[str, float]:
    accepted = item.gold if isinstance(item.gold, list) else [item.gold]
    scores = [overlap(result.answer, gold, canonical) for gold in accepted]
    return {measure: max(score[measure] for score in scores) for measure in MEASURES}


def _gold(record: Record) -> str | list[str]:
    """One answer, or a list of those that count as right."""
    answer = record.get("answer")
    if isinstance(answer, bool):
        return ["yes", "true"] if answer else ["no", "false"]
    if isinstance(answer, list) and answer and all(isinstance(one, str | int | float) for one in answer):
        return [str(one) for one in answer]
    return record.text("answer")


BENCHMARK = Benchmark(load, score, MEASURES, searches=True)
