from langgraph.checkpoint.sqlite import SqliteSaver
from scripted import Scripted, act, finish

from thinkact import Agent


def read(page: str) -> str:
    return f"Page {page} goes on. " * 50


def stored_bytes(turns, path):
    model = Scripted(*(act(f"read[{page:03}]") for page in range(turns)), finish("Done."))
    with SqliteSaver.from_conn_string(str(path)) as saver:
        saver.conn.execute("PRAGMA synchronous = OFF")
        result = Agent(model, tools=[read], max_steps=turns + 1, checkpointer=saver).ask("Read it all.")
    assert (result.status, result.usage["model_calls"]) == ("answered", turns + 1)
    return path.stat().st_size


def test_ten_times_the_turns_store_at_most_thirteen_times_as_much(tmp_path):
    assert stored_bytes(200, tmp_path / "long.db") <= 13 * stored_bytes(20, tmp_path / "short.db")
