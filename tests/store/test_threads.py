"""The store itself: a full disk, deletes, and claims."""

import random
from itertools import count
from unittest.mock import Mock

import pytest
from langgraph.checkpoint.base import empty_checkpoint
from scripted import Scripted, act, finish

from thinkact import Agent, InputError, ModelError, Task
from thinkact.store.threads import BusyError, open_threads
from thinkact.util.database import StoreError


@pytest.fixture
def threads():
    with open_threads() as threads:
        threads.query("PRAGMA synchronous = OFF")
        yield threads


def read(page: str) -> str:
    return f"Page {page} goes on. " * 200


def reader(threads):
    def reply(messages):
        return finish("Read." * 600) if "goes on" in messages[-1].text else act("read[1]")

    return Agent(Scripted(reply), tools=[read], checkpointer=threads.checkpointer)


def test_wherever_the_disk_fills_what_was_answered_is_whole_and_the_rest_goes_on_once(threads):
    agent, failures = reader(threads), 0
    for room in count(0, 2):
        name = f"room {room}"
        with threads.running(name, "First?", {}) as thread:
            agent.ask("First?", thread=thread)
            [(pages,)] = threads.query("PRAGMA page_count")
            threads.query(f"PRAGMA max_page_count = {pages + room}")
            try:
                agent.ask("Second?", thread=thread)
                break
            except StoreError as error:
                assert "disk is full" in str(error)
                failures += 1
            finally:
                threads.query("PRAGMA max_page_count = 1000000")
            agent.resume(thread)
        first, *rest = threads.results(name)
        assert [one["question"] for one in rest] in ([], ["Second?"])  # it may not have been stored at all
        for result in (first, *rest):
            assert [step["type"] for step in result["trajectory"]] == ["Action", "Observation", "Action"]
            assert (result["status"], result["answer"]) == ("answered", "Read." * 600)
    assert failures >= 4


def test_a_delete_leaves_no_text_among_other_threads(threads):
    chance, ids = random.Random(1), {}
    for number in range(30):
        with threads.running(f"t{number}", f"secret{number:02}", {}) as ids[number]:
            pass
    for step in range(4000):
        number = chance.randrange(30)
        config = {"configurable": {"thread_id": ids[number], "checkpoint_ns": "", "checkpoint_id": step}}
        threads.checkpointer.put_writes(
            config, [("x", f"secret{number:02}" * chance.choice([1, 5, 200]))], "t"
        )
    folder = threads.checkpointer.path.parent
    for number in chance.sample(range(30), 20):
        threads.delete(f"t{number}")
        assert not any(f"secret{number:02}".encode() in path.read_bytes() for path in folder.glob("threads*"))
    assert len(threads.index()) == 10


def test_a_run_cannot_bring_a_deleted_thread_back(threads):
    with threads.running("t", "?", {}) as thread, open_threads() as other:
        other.erase(thread)
        config = {"configurable": {"thread_id": thread, "checkpoint_ns": ""}}
        with pytest.raises(StoreError, match="The thread has been deleted"):
            threads.checkpointer.put(config, empty_checkpoint(), {}, {})
    with pytest.raises(InputError, match="no thread named 't'"):
        threads.results("t")


def test_a_claimed_thread_is_refused_by_name_or_id_and_keeps_its_options(threads):
    with threads.running("t", "?", {"task": "web"}) as thread, open_threads() as other:
        for name in ("t", thread):
            with pytest.raises(BusyError), other.running(name, "Me too?", {"task": "city"}):
                pass
            with pytest.raises(BusyError):
                other.delete(name)
    assert threads.options("t") == {"task": "web"}


def test_deleting_a_run_keeps_the_answers_before_and_after_it(threads):
    graph = reader(threads).graph
    with threads.running("t", "?", {}) as thread:
        for run in "abc":
            graph.invoke(
                {"question": run}, {"configurable": {"thread_id": thread}, "metadata": {"run_id": run}}
            )
    threads.checkpointer.delete_for_runs(["b"])
    assert [result["question"] for result in threads.results("t")] == ["a", "c"]


def test_a_long_thread_grows_in_line_with_its_length_and_is_not_read_again(threads, monkeypatch):
    agent, serde = reader(threads), threads.checkpointer.serde
    monkeypatch.setattr(serde, "loads_typed", Mock(side_effect=serde.loads_typed))
    pages, reads = [], []
    with threads.running("t", "?", {}) as thread:
        for number in range(30):
            agent.ask(f"Question {number}?", thread=thread)
            pages.append(threads.query("PRAGMA page_count")[0][0])
            reads.append(serde.loads_typed.call_count)
    assert pages[29] <= 3.6 * pages[9]
    assert reads[29] - reads[28] == reads[3] - reads[2]


def test_what_is_remembered_of_a_thread_agrees_with_the_file_after_a_fork_and_anothers_run(threads):
    def questions(store):
        return [result["question"] for result in store.results("t")]

    graph = reader(threads).graph
    with threads.running("t", "?", {}) as thread, open_threads() as other:
        config = {"configurable": {"thread_id": thread}}
        graph.invoke({"question": "a"}, config)
        after_a = graph.get_state(config).config
        graph.invoke({"question": "b"}, config)
        assert questions(threads) == ["a", "b"]
        graph.invoke({"question": "c"}, after_a)
        reader(other).ask("d", thread=thread)
    with open_threads() as fresh:
        assert questions(threads) == questions(fresh) == ["a", "c", "d"]


def test_a_question_that_failed_before_its_first_step_is_listed(threads):
    task = Task("Answer.", prepare=Mock(side_effect=ModelError("It is down.")))
    with threads.running("t", "?", {}) as thread, pytest.raises(ModelError):
        Agent(Scripted(), task=task, checkpointer=threads.checkpointer).ask("Kept?", thread=thread)
    assert [(one["question"], one["status"]) for one in threads.results("t")] == [("Kept?", "unfinished")]
