"""How well the embedded model reads requests: `thinkact eval city` less the last call, in half the time.

The table's first city stands as the pick. Each result is added to the log, so a stopped run goes on.

python benchmarks/reader.py REQUESTS LOG [--model NAME]
"""

import argparse
import json
import resource
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from thinkact import Agent
from thinkact.evaluate.base import Item
from thinkact.evaluate.datasets import city
from thinkact.tasks import named_task


def reader(model: str) -> Agent:
    task = named_task("city", offline=True).guided
    return Agent(model, task=replace(task, brief=lambda *given: replace(task.brief(*given), done=True)))


def read(agent: Agent, item: Item) -> dict[str, Any]:
    result = [agent.ask(message, thread=item.id) for message in (*item.earlier, item.question)][-1]
    usage = result.usage
    costs = {"read": usage["input_tokens"] - usage["cached_tokens"], "written": usage["output_tokens"]}
    costs |= {"calls": usage["model_calls"], "seconds": usage["seconds"]}
    shown = {"query": result.details.get("query"), "answer": result.answer}
    return {"id": item.id, "scores": city.score(item, result), "costs": costs, **shown}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requests", type=Path)
    parser.add_argument("log", type=Path)
    parser.add_argument("--model", default="local")
    args = parser.parse_args()
    agent, items = reader(args.model), city.load(args.requests)
    args.log.touch()

    def logged() -> dict[str, Any]:
        return {row["id"]: row for row in map(json.loads, args.log.read_text("utf-8").splitlines())}

    for item in items:
        if item.id not in logged():
            row = read(agent, item)
            with args.log.open("a", encoding="utf-8") as log:
                print(json.dumps(row), file=log)
    rows = [logged()[item.id] for item in items]
    for name in rows[0]["scores"]:
        print(f"{name}: {sum(row['scores'][name] for row in rows):.0f} of {len(rows)}")
    for name in rows[0]["costs"]:
        costs = [row["costs"][name] for row in rows]
        print(f"{name}: median {median(costs):.0f}, at most {max(costs):.0f}")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB, on Linux")


if __name__ == "__main__":
    main()
