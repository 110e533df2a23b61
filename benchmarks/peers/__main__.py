"""Runs thinkact beside its peers, and prints Markdown tables: python -m benchmarks.peers"""

import argparse

from benchmarks.peers import faults, targets


def show(columns: dict[str, dict[str, str]]) -> None:
    titles = next(iter(columns.values()))
    rows = [["", *columns], ["---"] * (len(columns) + 1)]
    rows += [[title, *(column[title] for column in columns.values())] for title in titles]
    print("".join(f"| {' | '.join(row)} |\n" for row in rows), flush=True)


parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
add = parser.add_argument
add("table", nargs="?", choices=["targets", "faults"], help="default: both")
add("--rounds", type=int, default=5, help="timings of each contestant; ten times as many for the loop")
args = parser.parse_args()
if args.rounds <= 0:
    parser.error("--rounds must be above zero")

if args.table in (None, "targets"):
    show(targets.measure(args.rounds))
if args.table in (None, "faults"):
    show(faults.measure())
