"""What a run that goes well costs: calls, prompt bytes, CPU time and storage."""

from collections.abc import Callable
from contextlib import ExitStack
from itertools import pairwise
from multiprocessing.pool import Pool
from os.path import commonprefix
from statistics import median

from benchmarks.peers import runs, script
from benchmarks.peers.contestants import NAMES
from benchmarks.peers.server import Json, completion, prompt_of, serving

RECORDS, SHORT, LONG = 10, 20, 200
BASELINE = "create_agent"
CHECKPOINTED = ("thinkact", "create_agent")

Timings = dict[str, list[float]]


def measure(rounds: int) -> dict[str, dict[str, str]]:
    with ExitStack() as stack:
        processes = {name: stack.enter_context(runs.new_process()) for name in NAMES}

        def loops(records: int, rounds: int) -> Timings:
            return _in_turn(lambda name: processes[name].apply(runs.loop_seconds, (name, records)), rounds)

        loops(RECORDS, 3)  # to warm up
        loop, short, long = loops(RECORDS, 10 * rounds), loops(SHORT, rounds), loops(LONG, rounds)
        start = _in_turn(_start, rounds)
        table = {}
        for name, process in processes.items():
            prompts = _prompts(name, RECORDS, process)
            cached = sum(len(commonprefix(pair)) for pair in pairwise(prompts))  # noqa: RUF071
            sent = [_size(_prompts(name, records, process)) for records in (SHORT, LONG)]
            table[name] = {
                "Model calls": str(len(prompts)),
                "Prompt bytes in all": f"{_size(prompts) / 1000:.1f} KB",
                "Of those, a prefix of the prompt before": f"{cached / _size(prompts):.0%}",
                "Loop's CPU a turn": _beside_baseline(loop, name, 1000 / len(prompts), "ms"),
                "CPU from start to first call": _beside_baseline(start, name, 1, "s"),
                f"{SHORT} to {LONG} turns: prompt bytes": f"×{sent[1] / sent[0]:.0f}",
                f"{SHORT} to {LONG} turns: CPU": f"×{median(long[name]) / median(short[name]):.0f}",
                f"{SHORT} to {LONG} turns: stored in SQLite": _stored(name, process),
            }
        return table


def _in_turn(timed: Callable[[str], float], rounds: int) -> Timings:
    """Contestants take turns, so that a busy moment weighs on all alike."""
    timings: Timings = {name: [] for name in NAMES}
    for _ in range(rounds):
        for name in NAMES:
            timings[name].append(timed(name))
    return timings


def _beside_baseline(timings: Timings, name: str, scale: float, unit: str) -> str:
    ratio = median(own / other for own, other in zip(timings[name], timings[BASELINE], strict=True))
    return f"{median(timings[name]) * scale:.2f} {unit} (×{ratio:.2f})"


def _start(name: str) -> float:
    with runs.new_process() as process:
        return process.apply(runs.seconds_to_first_call, (name,))


def _prompts(name: str, records: int, process: Pool) -> list[str]:
    replies, prompts = script.reading(name, records), []

    def respond(request: Json) -> Json:
        prompts.append(prompt_of(request))
        return completion(replies[len(prompts) - 1])

    with serving(respond) as url:
        answer = process.apply(runs.over_http, (name, url), {"steps": records + 2})
    assert answer == script.ANSWER, answer
    return prompts


def _size(prompts: list[str]) -> int:
    return sum(map(len, prompts))


def _stored(name: str, process: Pool) -> str:
    if name not in CHECKPOINTED:
        return "-"
    short, long = (process.apply(runs.stored_bytes, (name, records)) / 1e6 for records in (SHORT, LONG))
    return f"{short:.2f} to {long:.1f} MB (×{long / short:.1f})"
