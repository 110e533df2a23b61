"""thinkact eval: scores methods on a benchmark, or on someone's own questions."""

import argparse
import json
import logging
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thinkact.cli.arguments import count
from thinkact.cli.output import write_file
from thinkact.errors import InputError, ThinkactError
from thinkact.evaluate import BENCHMARKS, named_benchmark
from thinkact.methods import METHODS
from thinkact.util.environment import default_model
from thinkact.util.records import read_text
from thinkact.util.text import printable

if TYPE_CHECKING:
    from thinkact.evaluate.base import Item
    from thinkact.evaluate.log import ScoredEpisode
    from thinkact.evaluate.runner import Evaluation


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "eval",
        help="score methods on a benchmark, or on your own questions",
        description="Scores methods on a data set, and writes a report. Run it again to resume.",
    )
    add = parser.add_argument
    add("task", choices=BENCHMARKS, metavar="TASK", help=", ".join(BENCHMARKS))
    add("--data", type=Path, metavar="FILE", help="the benchmark's file; for qa, CSV or JSON Lines")
    add("--method", action="append", choices=METHODS, metavar="M", help=_METHOD_HELP)
    add("--model", metavar="NAME", help="as for ask")
    add("--limit", type=count, metavar="N", help="only the first N items")
    add("--seed", type=int, metavar="N", help="shuffle first, so that --limit takes a random sample")
    add("--out", type=Path, metavar="DIR", help="where episodes and the report go (default: runs/TASK)")
    add("--json", action="store_true", help="print the summary as JSON")
    add("--instructions", type=Path, metavar="FILE", help="text to add to the task's prompt")
    add("--corpus", metavar="PATH", help="search these files instead, or with 'wikipedia' the live site")
    add("--samples", type=count, default=21, metavar="N", help="answers in a vote (default: 21)")
    add("--rounds", type=count, default=3, metavar="N", help="for methods that reflect (default: 3)")
    add("--max-steps", type=count, metavar="N", help="model calls for one question")
    add("--context-window", type=count, metavar="N", help="the model's, in tokens, if it is not known")
    add("--concurrency", type=count, metavar="N", help="episodes at once (default: 4; local: its slots)")
    add("--current-prompt", action="store_true", help="redo episodes made before the prompt was reworded")
    add("--export", type=Path, metavar="FILE", help="write the successful episodes as chat JSON Lines")
    parser.set_defaults(run=run)


_METHOD_HELP = f"{', '.join(METHODS)}; repeat it to compare several (default: react)"


def run(args: argparse.Namespace) -> None:
    from thinkact.evaluate.export import conversations
    from thinkact.evaluate.report import html_report, summaries_of

    evaluation = _evaluation(args)
    methods = list(dict.fromkeys(args.method or ["react"]))
    for method in methods:
        evaluation.check(method)
    folder = args.out or Path("runs", args.task)
    _keep_answers_apart(evaluation, folder)
    items = evaluation.items()
    if args.seed is not None:
        random.Random(args.seed).shuffle(items)
    items = items[: args.limit]

    outcomes = _run_with_progress(evaluation, methods, items, folder, args.concurrency)
    summaries = summaries_of(evaluation, outcomes)
    if args.json:
        print(json.dumps(summaries if len(summaries) > 1 else summaries[0], indent=2))
    else:
        _print_tables(summaries)

    write_file(folder / "summary.json", json.dumps(summaries, indent=2) + "\n")
    write_file(folder / "report.html", html_report(summaries, outcomes))
    print(f"Report: {folder / 'report.html'}", file=sys.stderr)
    if args.export:
        chats = [chat for m in methods for chat in conversations(evaluation, m, items, outcomes[m])]
        lines = dict.fromkeys(json.dumps(chat) + "\n" for chat in chats)
        write_file(args.export, "".join(lines))
        print(f"Exported {len(lines)} conversations: {args.export}", file=sys.stderr)
    if earlier := sum(summary.get("earlier_prompt", 0) for summary in summaries):
        notice = "%d stored episodes were made before the prompt was reworded. --current-prompt redoes them."
        logging.getLogger("thinkact").warning(notice, earlier)
    _tell_of_errors([outcome for method in methods for outcome in outcomes[method]])


def _evaluation(args: argparse.Namespace) -> "Evaluation":
    from thinkact.evaluate.runner import Evaluation
    from thinkact.loop.settings import Context, checked
    from thinkact.models import load_model
    from thinkact.models.embedded.model import recorded_name

    if not (data := args.data or named_benchmark(args.task).default_data):
        raise InputError(f"Name the file of {args.task} items with --data FILE.")
    if args.export and args.export.resolve() == data.resolve():
        raise InputError("--export would overwrite the data. Name another file.")
    chosen = {
        "instructions": args.instructions and read_text(args.instructions).strip(),
        "max_steps": args.max_steps,
        "context_window": args.context_window,
    }
    options = {name: value for name, value in chosen.items() if value}
    checked(Context, options)
    name = args.model or default_model()
    return Evaluation(
        args.task,
        data,
        load_model(name),
        recorded_name(name),
        options,
        args.samples,
        args.rounds,
        args.corpus,
        not args.current_prompt,
    )


def _keep_answers_apart(evaluation: "Evaluation", folder: Path) -> None:
    from thinkact.evaluate.runner import LIVE
    from thinkact.tools.library.documents import SUFFIXES

    if not evaluation.corpus or evaluation.corpus == LIVE:
        return
    for path in [folder, evaluation.data] if evaluation.data.suffix.lower() in SUFFIXES else [folder]:
        if path.resolve().is_relative_to(Path(evaluation.corpus).expanduser().resolve()):
            raise InputError(f"{path} is in the corpus, where Search would find the answers. Move it out.")


def _run_with_progress(
    evaluation: "Evaluation",
    methods: list[str],
    items: Sequence["Item"],
    folder: Path,
    concurrency: int | None,
) -> dict[str, list["ScoredEpisode"]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    outcomes: dict[str, list[ScoredEpisode]] = {}
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, redirect_stdout=False, speed_estimate_period=3600) as progress:
        # In this order, a method that is made of others finds their episodes already paid for.
        for method in sorted(methods, key=list(METHODS).index):
            bar = progress.add_task(method, total=len(items))
            outcomes[method] = evaluation.run(
                method,
                items,
                folder,
                concurrency=concurrency,
                others=outcomes,
                progress=lambda _, bar=bar: progress.advance(bar),  # type: ignore[misc]
            )
    return {method: outcomes[method] for method in methods}


def _print_tables(summaries: Sequence[dict[str, Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from thinkact.evaluate.report import grids

    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 160)
    console.print(printable("{task}, n = {n}, model {model}".format(**summaries[0])), style="bold")
    for grid in grids(summaries):
        columns = [Column(name, justify="right", overflow="fold") for name in grid.header[1:]]
        table = Table(grid.header[0], *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in grid.rows:
            table.add_row(*map(printable, row))
        console.print(f"\n{grid.title}", style="bold")
        console.print(table)
        if grid.note:
            console.print(grid.note, style="dim")


def _tell_of_errors(outcomes: Sequence["ScoredEpisode"]) -> None:
    errors = [outcome["error"] for outcome in outcomes if outcome["error"]]
    if len(errors) == len(outcomes):
        raise ThinkactError(f"Every episode ended in an error. The first: {errors[0]}")
    if errors:
        logging.getLogger("thinkact").warning(
            f"{len(errors)} of {len(outcomes)} episodes ended in an error, and score 0. "
            f"Run again to retry them. The first: {errors[0]}"
        )
