"""The model against random search, on seeded linear and tsp problems.

    python benchmarks/optimizer.py linear --seeds 0 1 2 3 4 --rounds 5

Random search gets the same starting solutions, and then draws as the starts were drawn. It is run many times,
once with as many new solutions as the model had scored, and once with one for each of the model's calls.
"""

import argparse
import random
from collections.abc import Callable
from functools import partial
from statistics import fmean, median
from typing import Any

from thinkact.models import load_model
from thinkact.nodes.optimize.setup import seeded_problem
from thinkact.optimizer import run_search
from thinkact.problems import linear, tsp
from thinkact.problems.base import Problem
from thinkact.problems.search import Settings

REPEATS = 501


def random_search(problem: Problem, draw: Callable[[], Any], evaluations: int) -> float:
    """Like the optimizer, it scores no solution twice."""
    seen = {tuple(start) for start in problem.starts}
    wanted = len(seen) + evaluations
    for _ in range(100 * evaluations):  # A small problem can run out of solutions.
        if len(seen) < wanted:
            seen.add(tuple(draw()))
    return min(map(problem.score, seen))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", choices=["linear", "tsp"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2, 3, 4])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--size", type=int)
    parser.add_argument("--model", default="local")
    args = parser.parse_args()

    print(
        "| Seed | Exact | Best start | Model | Calls | Scored | Random, same evaluations "
        "| Random runs that beat / tie the model | Random, one a call | Nearest neighbour | Seconds |"
    )
    print("|---" * 11 + "|")
    for seed in args.seeds:
        problem, rng = seeded_problem(args.problem, seed, args.size), random.Random(f"search {seed}")
        search = run_search(problem, load_model(args.model), Settings(rounds=args.rounds))
        assert search.score is not None
        if args.problem == "linear":
            draw = partial(linear.random_line, linear.seeded_points(seed, args.size), rng)
        else:
            draw = partial(tsp.random_tour, len(problem.starts[0]), rng)
        calls = search.usage["model_calls"]
        scored = sum(trial["round"] > 0 and trial["score"] is not None for trial in search.history)
        same, each = ([random_search(problem, draw, n) for _ in range(REPEATS)] for n in (scored, calls))
        beat, tie = fmean(s < search.score for s in same), fmean(s == search.score for s in same)
        nearest = problem.references.get("nearest_neighbour", {}).get("score")
        cells = [seed, problem.perfect, search.best_by_round[0], search.score, calls, scored, median(same)]
        cells += [f"{beat:.0%} / {tie:.0%}", median(each), nearest, round(search.usage["seconds"])]
        row = ("" if cell is None else f"{cell:,.1f}" if isinstance(cell, float) else cell for cell in cells)
        print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
