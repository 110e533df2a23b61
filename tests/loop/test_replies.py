"""Replies that are not plain JSON steps: native tool calls, prose, typed answers, and a fallback's."""

import json
from dataclasses import dataclass

import pytest
from langchain_core.messages import AIMessage
from mocks import Failure, openai_server, serve
from pydantic import BaseModel
from scripted import Scripted, finish, observations

from thinkact import Agent, InputError, Task, Tool


def stock(item: str):
    return f"40 {item}"


def native(name, args, text=""):
    return AIMessage(text, tool_calls=[{"name": name, "args": args, "id": "same"}])


@pytest.mark.parametrize(
    ("reply", "steps"),
    [
        (native("stock", {"item": "nails"}), ["stock[nails]", "40 nails"]),
        (
            native("functions.stock<|channel|>x", {"item": "nails"}, "Checking."),
            ["Checking.", "stock[nails]", "40 nails"],
        ),
        (native("stock", {"item": '{"a": 1}'}), [r'stock[{"item": "{\"a\": 1}"}]', '40 {"a": 1}']),
        (native("Own", {"query": "nails"}), ["Own[nails]", "NAILS"]),
        (native("json", {"type": "Action", "content": "stock[nails]"}), ["stock[nails]", "40 nails"]),
        (native("Finish", {"answer": "ok"}), []),
    ],
)
def test_a_native_call_is_read_as_its_action(reply, steps):
    result = Agent(Scripted(reply, finish("ok")), tools=[stock, Tool("Own", "Shouts.", str.upper)]).ask("?")
    assert [step["content"] for step in result.trajectory] == [*steps, "Finish[ok]"]


def test_a_broken_native_call_goes_back_and_a_reused_id_is_replaced():
    broken = AIMessage("", invalid_tool_calls=[{"name": "stock", "args": '{"item": ', "id": "x"}])
    model = Scripted(broken, native("stock", {"item": "a"}), native("stock", {"item": "b"}), finish("ok"))
    state = Agent(model, tools=[stock]).graph.invoke({"question": "?"})
    first, second = (message.tool_call_id for message in state["messages"] if message.type == "tool")
    assert "not valid JSON" in state["trajectory"][0]["content"] and first == "same" != second


def test_ollamas_call_and_groqs_refusal_of_one_both_run_the_tool():
    def completion(**message):
        choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}
        return {"id": "x", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}

    def render(reply):
        if not isinstance(reply, Failure):
            return reply, {}
        return {
            "error": {"message": reply.message, "code": "tool_use_failed", "failed_generation": quoted}
        }, {}

    quoted = '{"name": "stock", "arguments": {"item": "nuts"}}'
    call = {"id": "c", "type": "function", "function": {"name": "stock", "arguments": '{"item":"bolts"}'}}
    replies = [completion(content="", tool_calls=[call]), Failure(400), completion(content=finish("ok"))]
    with serve(replies, render, OPENAI_BASE_URL="{url}/v1"):
        assert observations(Agent("openai:gpt-oss:20b", tools=[stock]).ask("?")) == ["40 bolts", "40 nuts"]


def test_a_model_falls_back_and_each_is_tuned():
    from langchain_openai import ChatOpenAI

    with openai_server(
        lambda request: finish("spare") if request.body["model"] == "b" else Failure(401)
    ) as server:
        first, spare = (ChatOpenAI(model=name, api_key="unused", use_responses_api=False) for name in "ab")
        result = Agent(first.bind(seed=7).with_fallbacks([spare]), tools=[], temperature=0.3).ask("?")
    assert result.answer == "spare" and server.requests[0].body["seed"] == 7
    assert [request.body["temperature"] for request in server.requests] == [0.3, 0.3]


def test_prose_is_the_answer_at_the_end_but_is_never_made_a_step():
    result = Agent(Scripted("<think>Hm.</think>It opens at nine."), tools=[]).ask("When?")
    assert (result.answer, result.status) == ("It opens at nine.", "stuck")
    assert all(step["type"] == "Observation" for step in result.trajectory)
    assert "at nine" in Agent(Scripted("It opens at nine.", ""), tools=[]).ask("When?").answer


def test_prose_must_pass_the_tasks_check_and_a_broken_step_is_no_prose():
    checked = Agent(Scripted("It opens at nine."), task=Task("Help.", check=lambda *_: "No."))
    broken = Agent(Scripted('{"type": "Action", "content": "Finish[at ni'), tools=[])
    for agent in (checked, broken):
        assert agent.ask("When?").answer.startswith("The run ended without an answer")
        assert "at ni" not in agent.ask("When?").answer


class Ticket(BaseModel):
    order: int


@dataclass
class Plain:
    order: int


SCHEMA = {"type": "object", "properties": {"order": {"type": "integer"}}, "required": ["order"]}


@pytest.mark.parametrize(
    ("kind", "expected"), [(Ticket, Ticket(order=3)), (Plain, Plain(3)), (SCHEMA, {"order": 3})]
)
def test_a_typed_answer_is_validated_and_a_mismatch_goes_back(ask, kind, expected):
    model = Scripted(finish("Order three."), finish('{"order": "x"}'), finish('{"order": 3}'))
    result = ask(Agent(model, tools=[], response_format=kind))
    assert result.structured_response == expected and '"order":{' in model.prompt(0)
    assert "JSON" in observations(result)[0] and "order:" in observations(result)[1]
    assert json.loads(json.dumps(result.to_dict()))["structured_response"] == {"order": 3}


def test_a_typed_answer_that_never_fits_leaves_none_and_not_the_last_questions():
    agent = Agent(Scripted(finish('{"order": 3}'), finish("No idea.")), tools=[], response_format=Ticket)
    agent.ask("?", thread="t")
    result = agent.ask("And?", thread="t")
    assert (result.status, result.structured_response) == ("stuck", None)
    with pytest.raises(InputError, match="response_format"):
        Agent(Scripted(), tools=[], response_format=object())
