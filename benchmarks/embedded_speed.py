"""What the embedded model's settings cost and gain. Each setting runs in a process of its own.

python benchmarks/embedded_speed.py speed|native|batch|attention|busy|quality|answer [--model HUB_REPO]
"""

import argparse
import json
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any

from thinkact.models.embedded.model import WINDOW
from thinkact.models.embedded.runtime import Runtime, usable_cores
from thinkact.models.embedded.weights import find_weights

# English that every Python has: the language reference.
TEXT = " ".join(" ".join(topics[name] for name in ("objects", "naming", "execmodel", "types")).split())

Figures = dict[str, float]


def alone(measure: Callable[..., Figures], *args: Any, **options: Any) -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, *args, **options).result()


def start(model: str, **settings: Any) -> Runtime:
    return Runtime(find_weights(model).fetch(), WINDOW, Path(tempfile.gettempdir()), **settings)


def peak_gb() -> float:
    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    )


def rates(model: str, read: int = 128, spins: str = "", **settings: Any) -> Figures:
    if spins:
        os.environ["GOMP_SPINCOUNT"] = spins
    started = time.monotonic()
    runtime = start(model, **settings)
    loaded = time.monotonic() - started
    prompt = runtime.post("/tokenize", content=TEXT)["tokens"][:read]
    figures = {"load s": loaded}
    for name, count, writes in (("read", read, 0), ("written", 24, 24)):
        started, cpu = time.monotonic(), time.process_time()
        runtime.post("/completion", prompt=prompt, n_predict=writes, ignore_eos=True)
        figures[f"{name}/s"] = count / (time.monotonic() - started)
        figures[f"{name}/CPU s"] = count / (time.process_time() - cpu)  # steadier on a shared machine
    return figures | {"peak GB": peak_gb()}


def native_rates(model: str, read: int = 128) -> Figures:
    from llama_cpp import Llama

    cores = usable_cores()
    path = str(find_weights(model).fetch())
    llama = Llama(path, n_ctx=WINDOW, n_threads=cores, n_threads_batch=cores, use_mmap=False, verbose=False)
    tokens = llama.tokenize(TEXT.encode())
    started = time.monotonic()
    llama.eval(tokens[:read])
    figures = {"read/s": read / (time.monotonic() - started)}
    started = time.monotonic()
    for token in tokens[read : read + 24]:  # one at a time, as in writing
        llama.eval([token])
    return figures | {"written/s": 24 / (time.monotonic() - started)}


def batch_rates(model: str, slots: int) -> Figures:
    runtime = start(model, slots=slots)

    def write(slot: int) -> None:
        runtime.post("/completion", prompt="A", n_predict=24, ignore_eos=True, id_slot=slot)

    started = time.monotonic()
    with ThreadPoolExecutor(slots) as pool:
        list(pool.map(write, range(slots)))
    return {"written/s": 24 * slots / (time.monotonic() - started), "peak GB": peak_gb()}


def perplexity(model: str, length: int = 200, **settings: Any) -> Figures:
    """A token outside the likeliest 200 counts as the 200th."""
    runtime = start(model, **settings)
    tokens = runtime.post("/tokenize", content=TEXT)["tokens"]
    total = 0.0
    for index in range(16, 16 + length):
        reply = runtime.post("/completion", prompt=tokens[:index], n_predict=1, n_probs=200, temperature=0)
        likeliest = reply["completion_probabilities"][0]["top_logprobs"]
        total += next((t for t in likeliest if t["id"] == tokens[index]), likeliest[-1])["logprob"]
    return {"perplexity": math.exp(-total / length)}


def show(label: str, figures: Figures) -> None:
    print(f"{label:32}", json.dumps({name: round(value, 2) for name, value in figures.items()}), flush=True)


def speed(model: str) -> None:
    for quantisation in ("Q8_0", "Q4_0"):
        for threads in (1, 2):
            figures = alone(rates, f"{model}:{quantisation}", threads=threads)
            show(f"{quantisation}, {threads} threads", figures)


def native(model: str) -> None:
    """Beside llama-cpp-python, which compiles for this machine: pip install llama-cpp-python"""
    for _ in range(3):
        show("xllamacpp", alone(rates, model))
        show("llama-cpp-python", alone(native_rates, model))


def batch(model: str) -> None:
    for slots in (1, 4):
        show(f"{slots} slots", alone(batch_rates, model, slots))
    for size in (16, 64, 512):
        show(f"{size} tokens to a batch", alone(rates, model, 512, n_batch=size))


def attention(model: str) -> None:
    half, eight = 1, 8  # ggml's numbers for F16 and Q8_0
    for label, flash, keys, values in (
        ("flash", 1, half, half),
        ("flash, 8-bit keys and values", 1, eight, eight),
        ("plain", 0, half, half),
        ("plain, 8-bit keys", 0, eight, half),
    ):
        settings = {"flash_attn_type": flash, "cache_type_k": keys, "cache_type_v": values}
        show(label, alone(rates, model, 1200, threads=1, **settings))


def busy(model: str) -> None:
    """With one other program that wants a whole core. 300000 spins is OpenMP's default."""
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            for spins in ("300000", "1000", "0"):
                show(f"{spins} spins", alone(rates, model, 64, spins))
        finally:
            other.kill()


def quality(model: str) -> None:
    for quantisation in ("Q8_0", "Q4_0"):
        show(quantisation, alone(perplexity, f"{model}:{quantisation}"))


def answer(model: str) -> None:
    """One command twice, offline, starting from an empty cache. On Linux."""
    question = "Which city should I live in? I enjoy outdoor activities."
    with tempfile.TemporaryDirectory() as home:
        folders = dict.fromkeys(("THINKACT_HOME", "XDG_CACHE_HOME"), home)
        command = [Path(sys.executable).with_name("thinkact"), "ask", question, "--json", "--quiet"]
        command += ["--offline", "--model", f"local:{find_weights(model).fetch()}"]
        for label in ("no saved prefix", "saved prefix"):
            started = time.monotonic()
            usage = json.loads(subprocess.check_output(command, env=os.environ | folders))["usage"]
            show(label, {"whole command s": time.monotonic() - started, **usage})


if __name__ == "__main__":
    benchmarks = {
        benchmark.__name__: benchmark
        for benchmark in (speed, native, batch, attention, busy, quality, answer)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM3-3B")
    arguments = parser.parse_args()
    benchmarks[arguments.benchmark](arguments.model)
