import asyncio

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from scripted import Scripted, act, finish, observations

from thinkact import Agent, InputError


@pytest.fixture
def sent():
    return []


@pytest.fixture
def build(sent):
    def send(text):
        sent.append(text)
        return f"sent {text}"

    def read(text):
        return f"read {text}"

    return lambda *replies, **options: Agent(
        Scripted(*replies, finish("ok")), tools=[send, read], **{"approve": ["send"]} | options
    )


@pytest.mark.parametrize(
    ("decision", "ran", "seen"),
    [
        ("approve", ["hi"], "sent hi"),
        ("reject", [], "rejected"),
        (False, [], "rejected"),
        ({"reject": "too rude"}, [], "too rude"),
        ({"edit": "hello"}, ["hello"], "changed the argument to: hello\nsent hello"),
        ([{"type": "accept", "args": None}], ["hi"], "sent hi"),
        ([{"type": "ignore", "args": None}], [], "rejected"),
        ([{"type": "response", "args": "too rude"}], [], "too rude"),
        ([{"type": "edit", "args": {"action": "send", "args": {"text": "hello"}}}], ["hello"], "sent hello"),
    ],
)
@pytest.mark.parametrize("blocking", [True, False])
def test_the_person_decides_before_the_tool_runs(build, sent, ask, blocking, decision, ran, seen):
    agent = build(act("SEND[hi]"))
    paused = ask(agent)
    assert (paused.status, paused.details["pending"]["argument"], sent) == ("paused", "hi", [])
    assert agent.resume(paused.thread).status == "paused"
    result = (
        agent.resume(paused.thread, decision)
        if blocking
        else asyncio.run(agent.aresume(paused.thread, decision))
    )
    assert (result.answer, sent) == ("ok", ran)
    assert seen in observations(result)[0]


def test_each_of_several_actions_gets_its_own_decision(build, sent):
    agent = build(act("send[a]", "read[b]", "send[c]"))
    thread = agent.ask("?").thread
    assert agent.resume(thread, "reject").details["pending"]["argument"] == "c"
    assert observations(agent.resume(thread, "approve"))[1:] == ["read b", "sent c"]
    assert sent == ["c"]


def test_mistakes_never_let_the_tool_run(build, sent):
    with pytest.raises(InputError, match="sned"):
        build(approve=["sned"])
    with pytest.raises(InputError, match="checkpointer"):
        build(checkpointer=False)
    agent = build(act("send[a]"))
    with pytest.raises(InputError, match="A decision is"):
        agent.resume(agent.ask("?").thread, "no way")
    assert not sent


def test_a_decision_needs_a_paused_thread(build):
    agent = build()
    for thread in ("typo", agent.ask("?").thread):
        with pytest.raises(InputError, match=f"No thread named '{thread}' is waiting"):
            agent.resume(thread, "approve")


def test_unnamed_threads_are_kept_while_paused_and_let_go_once_ended(build):
    agent = build(*[act("send[a]")] * 2, *[finish("ok"), act("send[a]")] * 20)
    waiting, first = agent.ask("?").thread, agent.ask("?").thread
    agent.resume(first, "approve")
    for _ in range(16):
        agent.resume(agent.ask("?").thread, "approve")
    assert agent.resume(waiting).status == "paused"
    with pytest.raises(InputError, match="no thread"):
        agent.resume(first)


def test_langchains_decisions_settle_all_that_wait_and_mix_with_ours(build, sent):
    agent = build(act("send[a]", "read[b]", "send[c]", "send[d]"))
    thread = agent.ask("?").thread
    requests = agent.resume(thread, "approve").details["pending"]["action_requests"]
    assert [request["args"] for request in requests] == [{"text": "c"}, {"text": "d"}]
    with pytest.raises(InputError, match="2 Actions wait"):
        agent.resume(thread, {"decisions": [{"type": "approve"}]})
    edit = {"type": "edit", "edited_action": {"name": "read", "args": {"text": "e"}}}
    seen = observations(
        agent.resume(thread, {"decisions": [edit, {"type": "respond", "message": "Done it."}]})
    )
    assert sent == ["a"] and seen[2].endswith("read e") and seen[3].endswith("Done it.")


def test_the_graph_asks_again_after_a_bad_reply_and_says_why(build, sent):
    graph, config = (
        build(act("send[a]"), checkpointer=InMemorySaver()).graph,
        {"configurable": {"thread_id": "t"}},
    )
    graph.invoke({"question": "?"}, config)
    (again,) = graph.invoke(Command(resume={"decisions": [{"type": "maybe"}]}), config)["__interrupt__"]
    assert "maybe" in again.value["error"] and not sent
    assert (graph.invoke(Command(resume="approve"), config)["answer"], sent) == ("ok", ["a"])
