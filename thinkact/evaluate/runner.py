"""Runs a method on items: several at a time, each saved as it ends, and none twice."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from thinkact import Result
from thinkact.errors import InputError, ThinkactError
from thinkact.evaluate import named_benchmark
from thinkact.evaluate.base import Benchmark, Item
from thinkact.evaluate.log import Log, ScoredEpisode, digest
from thinkact.loop.prompts import system_prompt
from thinkact.methods import REACT_METHODS, solve
from thinkact.methods.base import Assignment
from thinkact.models.base import Model
from thinkact.tools.adapt import as_tools
from thinkact.tools.library.corpus import Corpus
from thinkact.tools.library.documents import document_files
from thinkact.tools.library.wikipedia import Wikipedia

CONCURRENCY = 4
MAX_ERRORS_IN_A_ROW = 10
LIVE = "wikipedia"


@dataclass(frozen=True)
class Evaluation:
    """Everything that decides a score, but for the method and the choice of items."""

    task: str
    data: Path
    model: Model
    model_name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    """Keywords for `Agent`, as JSON."""
    samples: int = Assignment.samples
    rounds: int = Assignment.rounds
    corpus: str | None = None
    """A path, or "wikipedia": what Search reads in place of the data set's own pages."""
    earlier_prompts: bool = True
    """Stored episodes still count if the task's prompt has since been reworded."""

    @property
    def benchmark(self) -> Benchmark:
        return named_benchmark(self.task)

    def items(self) -> list[Item]:
        if self.corpus is None:
            return self.benchmark.load(self.data)
        if not self.benchmark.searches:
            raise InputError(f"The task {self.task} searches no pages, so it takes no corpus.")
        library = Wikipedia() if self.corpus == LIVE else Corpus.of_folder(self.corpus)
        return self.benchmark.load(self.data, library)

    def attempt(self, method: str, item: Item, solved: Mapping[str, Result] | None = None) -> ScoredEpisode:
        """One episode. Whatever goes wrong in it is recorded, and scores 0."""
        outcome = self._blank(item)

        def judge(result: Result) -> float:
            outcome["saw_gold"] = True
            return self._score(item, result)

        try:
            result = solve(method, replace(self.problem(item), judge=judge, solved=solved or {}))
            outcome["result"] = result.to_dict()
            outcome["round_scores"] = [
                self._score(item, replace(result, answer=draft["answer"], details=draft.get("details", {})))
                for draft in result.details.get("rounds", ())
            ]
            outcome["scores"] = self.benchmark.score(item, result)
        except Exception as error:
            outcome["error"] = str(error) if isinstance(error, ThinkactError) else repr(error)
        return outcome

    def run(
        self,
        method: str,
        items: Sequence[Item],
        folder: Path,
        *,
        concurrency: int | None = None,
        others: Mapping[str, Sequence[ScoredEpisode]] | None = None,
        progress: Callable[[ScoredEpisode], None] = lambda _: None,
    ) -> list[ScoredEpisode]:
        """The items' outcomes, in order. `others` are other methods' outcomes on the same items."""
        self.check(method)
        keys = _keys(items)
        concurrency = concurrency or (self.model.slots if self.model.embedded else CONCURRENCY)

        def attempt(index: int) -> ScoredEpisode:
            solved = {name: _result(outcomes[index]) for name, outcomes in (others or {}).items()}
            outcome = self.attempt(method, items[index], {name: r for name, r in solved.items() if r})
            outcome["key"] = keys[index]
            return outcome

        log = Log(folder, self.settings(method, items[0]))
        # This pool's threads are daemons, so Ctrl-C does not wait for the episodes under way.
        with log.opened(self.earlier_prompts) as saved, ThreadPool(concurrency) as pool:
            new = [index for index, key in enumerate(keys) if key not in saved]
            failed = [index for index, key in enumerate(keys) if key in saved and saved[key]["error"]]
            for key in keys:
                if key in saved and not saved[key]["error"]:
                    progress(saved[key])
            for indexes, watch in ((new, _until_broken), (failed, iter)):
                for outcome in watch(pool.imap_unordered(attempt, indexes)):
                    log.append(outcome)
                    saved[outcome["key"]] = outcome
                    progress(outcome)
        return [saved[key] for key in keys]

    def check(self, method: str) -> None:
        if (suited := self.benchmark.methods) and method not in suited:
            raise InputError(f"The method {method} cannot do {self.task}. Choose from: {', '.join(suited)}.")

    def problem(self, item: Item) -> Assignment:
        options = {**self.benchmark.options, **self.options}
        return Assignment(
            item.question, item.task, self.model, options, self.samples, self.rounds, item.earlier, item.tests
        )

    def settings(self, method: str, item: Item) -> dict[str, Any]:
        return {
            "task": self.task,
            "method": method,
            "model": self.model_name,
            "data": self._data_digest,
            "corpus": self.corpus and str(Path(self.corpus)),
            "prompt": digest(system_prompt(item.task, list(as_tools(item.task.tools).values()))),
            "options": {**self.benchmark.options, **self.options},
            **({"samples": self.samples} if "cot-sc" in method else {}),
            **({} if method in (*REACT_METHODS, "draft") else {"rounds": self.rounds}),
        }

    @cached_property
    def _data_digest(self) -> str:
        digests = []
        for path in (self.data, *self._other_files()):
            if path.is_file():
                with path.open("rb") as file:
                    digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        return digest(digests)

    def _other_files(self) -> Sequence[Path]:
        if self.corpus is None:
            return self.benchmark.beside(self.data)
        root = Path(self.corpus).expanduser()
        return [] if self.corpus == LIVE else [root, *sorted(map(Path, document_files(root)))]

    def _score(self, item: Item, result: Result) -> float:
        return self.benchmark.score(item, result)[self.benchmark.measures[0]]

    def _blank(self, item: Item) -> ScoredEpisode:
        return ScoredEpisode(
            key="",
            id=item.id,
            question=item.question,
            gold=item.gold,
            group=item.group,
            scores=dict.fromkeys(self.benchmark.measures, 0.0),
            round_scores=[],
            saw_gold=False,
            result=None,
            error=None,
        )


def _keys(items: Sequence[Item]) -> list[str]:
    """A key comes from the item's content, so it holds whichever items are chosen. Twins are numbered."""
    seen: Counter[str] = Counter()
    keys = []
    for item in items:
        key = digest([item.id, item.question, item.earlier, item.gold])
        seen[key] += 1
        keys.append(f"{key}-{seen[key]}")
    return keys


def _result(outcome: ScoredEpisode) -> Result | None:
    """None from an earlier prompt, which would be stored again as part of an episode with this one."""
    return Result(**outcome["result"]) if outcome["result"] and "earlier_prompt" not in outcome else None


def _until_broken(outcomes: Iterator[ScoredEpisode]) -> Iterator[ScoredEpisode]:
    """A wrong key or a server that is down would otherwise fail every item, slowly."""
    errors = 0
    for outcome in outcomes:
        yield outcome
        errors = errors + 1 if outcome["error"] else 0
        if errors == MAX_ERRORS_IN_A_ROW:
            raise ThinkactError(
                f"Stopped after {errors} errors in a row. Run again to resume. The last: {outcome['error']}"
            )
