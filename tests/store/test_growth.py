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


def test_a_thread_grows_in_line_with_its_questions(tmp_path):
    model, sizes = Scripted(finish("An answer as long as the advisor gives. " * 48)), []
    with SqliteSaver.from_conn_string(str(tmp_path / "threads.db")) as saver:
        saver.conn.execute("PRAGMA synchronous = OFF")
        agent = Agent(model, tools=[], checkpointer=saver)
        for number in range(100):
            agent.ask(f"Question {number}?", thread="t")
            sizes += saver.conn.execute("PRAGMA page_count").fetchone()
        state = agent.graph.get_state({"configurable": {"thread_id": "t"}}).values
    assert sizes[99] <= 6.5 * sizes[19]
    assert (len(state["results"]), len(state["messages"])) == (100, 200)
