"""Runs thinkact beside its peers, and prints Markdown tables: python -m benchmarks.peers"""

import argparse
from pathlib import Path

from benchmarks.peers import faults, targets


def show(columns: dict[str, dict[str, str]]) -> None:
    titles = next(iter(columns.values()))
    rows = [["", *columns], ["---"] * (len(columns) + 1)]
    rows += [[title, *(column[title] for column in columns.values())] for title in titles]
    print("".join(f"| {' | '.join(row)} |\n" for row in rows), flush=True)


parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
add = parser.add_argument
add("table", nargs="?", choices=["targets", "faults", "hotpotqa"], help="default: targets and faults")
add("--rounds", type=int, default=5, help="timings of each contestant; ten times as many for the loop")
add = parser.add_argument_group("hotpotqa").add_argument
add("--data", type=Path, help="a HotpotQA file with its paragraphs")
add("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct:Q4_0", help="what would follow local:")
add("--questions", type=int, default=20)
add("--cap", type=float, default=60.0, help="CPU seconds of the model for one question")
add("--log", type=Path, default=Path("peers.jsonl"), help="attempts are kept here, and not made twice")
args = parser.parse_args()
if min(args.rounds, args.questions, args.cap) <= 0:
    parser.error("--rounds, --questions and --cap must be above zero")

if args.table in (None, "targets"):
    show(targets.measure(args.rounds))
if args.table in (None, "faults"):
    show(faults.measure())
if args.table == "hotpotqa":
    if not args.data:
        parser.error("hotpotqa needs --data")
    from benchmarks.peers import hotpotqa

    show(hotpotqa.measure(args.data, args.model, args.questions, args.cap, args.log))
