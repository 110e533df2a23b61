"""How a thread's storage, and the CPU time of one more question, grow with its length.

python -m benchmarks.threads
"""

import tempfile
import time
from pathlib import Path
from statistics import median

from langchain_core.language_models import FakeListChatModel
from langgraph.checkpoint.sqlite import SqliteSaver

from thinkact import Agent

SHORT, LONG = 20, 200
SAMPLE = 40
"""Enough questions to span the time from one of the thread's snapshots to the next."""
ANSWER = "An answer as long as the advisor gives. " * 48


def read(page: str) -> str:
    return "A result of a thousand bytes. " * 33


def main() -> None:
    model = FakeListChatModel(responses=["read[it]", f"Finish[{ANSWER}]"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "threads.db")
        with SqliteSaver.from_conn_string(str(path)) as saver:
            agent = Agent(model, tools=[read], checkpointer=saver)

            def seconds(thread: str) -> float:
                started = time.process_time()
                assert agent.ask("Which city?", thread=thread).answer == ANSWER
                return time.process_time() - started

            def stored() -> int:
                saver.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                return path.stat().st_size

            sizes = {}
            for number in range(1, LONG + 1):
                seconds("long")
                if number in (SHORT, LONG):
                    sizes[number] = stored()
            pairs = [(seconds(f"new {number}"), seconds("long")) for number in range(SAMPLE)]
    first, last = (median(times) * 1000 for times in zip(*pairs, strict=True))
    slowest = median(sorted(long / new for new, long in pairs)[-SAMPLE // 5 :])
    short, long = sizes[SHORT] / 1e6, sizes[LONG] / 1e6
    print(f"Stored: {short:.2f} MB for {SHORT} questions, {long:.1f} MB for {LONG} (×{long / short:.1f})")
    print(f"CPU: {first:.0f} ms for a first question, {last:.0f} ms after {LONG} (×{last / first:.1f})")
    print(f"The slowest fifth of those: ×{slowest:.1f}")


if __name__ == "__main__":
    main()
