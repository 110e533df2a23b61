"""Thoughts stream on `custom`, and the answer on `messages`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from mocks import Answer, Failure, bedrock_server, openai_server
from scripted import Scripted, act, finish, thought

from thinkact import Agent, Task
from thinkact.util.text import printable

ANSWER = 'Your parcel [1] left "the depot" at 9.\nIt is due on Friday 🎉'


class Trickle(Scripted):
    """Writes a few characters at a time. At a `|`, its connection drops."""

    size: int = 3
    streamed: int = 0

    def _stream(self, messages, stop=None, run_manager=None, **kwargs):
        self.streamed += 1
        text, dropped, _ = self._generate(messages).generations[0].text.partition("|")
        for start in range(0, len(text), self.size):
            yield ChatGenerationChunk(message=AIMessageChunk(text[start : start + self.size]))
        if dropped:
            raise ConnectionResetError("Connection reset")


def look(place: str):
    return "there"


def streamed(model, **options):
    """The Thoughts' pieces, the answer's pieces by their message's id, and the last message."""
    graph, thoughts, answers = Agent(model, **{"tools": [look]} | options).graph, [], {}
    for mode, chunk in graph.stream({"messages": ["Where?"]}, stream_mode=["custom", "messages", "values"]):
        if mode == "custom":
            thoughts.append(chunk["delta"])
        elif mode == "values":
            last = chunk["messages"][-1]
        elif chunk[0].type != "tool" and chunk[0].text:
            answers.setdefault(chunk[0].id, []).append(chunk[0].text)
    return thoughts, answers, last


def test_words_arrive_in_pieces_with_no_json_and_only_once():
    model = Trickle(
        f"{thought('I will look.')}\n{act('look[depot]')}", f"{thought('Found it.')}\n{finish(ANSWER)}"
    )
    thoughts, answers, last = streamed(model)
    assert "".join(thoughts) == "I will look.Found it." and len(thoughts) > 5
    assert list(answers) == [last.id] and len(answers[last.id]) > 10
    assert "".join(answers[last.id]) == last.text == ANSWER


@settings(max_examples=40)
@given(
    text=st.text('a ]["\\\n\x1b😀', min_size=1, max_size=12), size=st.integers(1, 7), escaped=st.booleans()
)
def test_the_pieces_of_any_answer_join_to_it(text, size, escaped):
    model = Trickle(
        json.dumps({"type": "Action", "content": f"Finish[{text}]"}, ensure_ascii=escaped), finish("ok")
    )
    model.size = size
    _, answers, last = streamed(model)
    assert "".join(answers[last.id]) == last.text == printable(last.text)


@pytest.mark.parametrize(
    "reply",
    [
        "Thought: Sure.\nAction: Finish[Friday it is.]",
        f"<think>{finish('A draft.')}</think>{thought('Sure.')}{finish('Friday it is.')}",
        f"```json\n[{thought('Sure.')},\n{finish('Friday it is.')}]\n```",
    ],
)
def test_other_forms_of_reply_give_the_same_words(reply):
    thoughts, answers, last = streamed(Trickle(reply))
    assert ("".join(thoughts), list(answers), "".join(answers[last.id])) == (
        "Sure.",
        [last.id],
        "Friday it is.",
    )


def test_an_answer_that_follows_a_call_is_not_streamed():
    _, answers, last = streamed(Trickle(f"{act('look[x]')}\n{finish('Too early.')}", finish("Now.")))
    assert list(answers) == [last.id]


def test_an_answer_that_must_be_checked_comes_whole():
    task = Task("Help.", check=lambda words, _: None if words == ANSWER else "No.")
    thoughts, answers, _ = streamed(
        Trickle(thought("Let me see.") + finish("Wrong."), finish(ANSWER)), task=task
    )
    assert list(answers.values()) == [[ANSWER]] and len(thoughts) > 1


@pytest.mark.parametrize("again", ["It is due on Friday.", "Something else."])
def test_a_retry_in_mid_answer_never_garbles_it(pauses, again):
    _, answers, last = streamed(Trickle('{"type": "Action", "content": "Finish[It is due|', finish(again)))
    assert "".join(answers[last.id]) == last.text == again


def test_stream_gives_tokens_only_when_asked_and_the_model_streams_only_then():
    model = Trickle(thought("Easy enough.") + finish(ANSWER))
    agent = Agent(model, tools=[])
    whole = list(agent.stream("?"))
    assert not model.streamed and not any("delta" in event for event in whole)
    events = list(agent.stream("?", tokens=True))
    assert [event.get("content") for event in events if "delta" not in event] == [e["content"] for e in whole]
    for kind, text in (("Thought", "Easy enough."), ("Answer", ANSWER)):
        assert "".join(event.get("delta", "") for event in events if event["type"] == kind) == text


def test_the_custom_stream_alone_is_enough_for_a_model_to_stream():
    graph = Agent(Trickle(thought("Easy enough.") + finish("ok")), tools=[]).graph
    assert len(list(graph.stream({"question": "?"}, stream_mode="custom"))) > 3


def test_a_terminal_shows_a_thought_as_it_grows(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    Agent(Trickle(thought("Easy enough to say.") + finish("ok")), tools=[]).ask("?", verbose=True)
    shown = capsys.readouterr().err
    assert shown.count("Easy") > 3 and shown.rindex("Easy enough to say.") < shown.index("Finish[ok]")


@pytest.mark.parametrize(
    ("server", "name", "cut_off"),
    [(openai_server, "openai:mock", "length"), (bedrock_server, "bedrock", "max_tokens")],
)
def test_providers_stream_with_their_usage_and_their_reason_to_stop(server, name, cut_off):
    with server(Answer(act("Finish[Half]"), stop=cut_off), finish(ANSWER)):
        *events, last = Agent(name, tools=[]).stream("?", tokens=True)
    pieces = [event["delta"] for event in events if "delta" in event]
    assert len(pieces) > 5 and "".join(pieces).endswith(ANSWER)
    assert (last["content"], last["result"].usage["input_tokens"]) == (ANSWER, 200)


def test_a_provider_that_will_not_stream_is_asked_plainly_from_then_on():
    denied = Failure(403, "User is not authorized to perform: bedrock:InvokeModelWithResponseStream")
    with bedrock_server(lambda request: denied if "stream" in request.path else finish("ok")) as bedrock:
        agent = Agent("bedrock:anthropic.claude-sonnet-4-9", tools=[])
        assert [list(agent.stream("?", tokens=True))[-1]["content"] for _ in range(2)] == ["ok", "ok"]
    with openai_server(finish("ok")) as plain:
        plain.streams = False
        agent = Agent("openai:no-streams", tools=[])
        assert [list(agent.stream("?", tokens=True))[-1]["content"] for _ in range(2)] == ["ok", "ok"]
    assert (len(bedrock.requests), len(plain.requests)) == (3, 3)


def test_a_refusal_is_heard_in_a_stream():
    with openai_server(Answer("", refusal="Not today.")) as server:
        *_, last = Agent("openai:mock", tools=[]).stream("?", tokens=True)
    assert (last["result"].status, len(server.requests)) == ("refused", 1) and "Not today" in last["content"]
