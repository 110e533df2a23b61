"""The official SDK against `langgraph dev`: what Studio and chat clients do."""

import re
import time

import httpx
import pytest
from langgraph_sdk import get_sync_client
from mocks import Failure, openai_server
from scripted import act, finish, thought
from served import dev_server_in

USERS_GRAPH = '''
from langgraph.runtime import get_runtime
from thinkact import Agent

def shout(text: str) -> str:
    """Gives the text in capitals."""
    return get_runtime().context["user_id"] if text == "me" else text.upper()

graph = Agent("openai:theirs", tools=[shout], instructions="Be kind.", max_steps=3).graph
careful = Agent("openai:theirs", tools=[shout], approve=["shout"]).graph
'''
WEB = {"task": "web"}


def model(request):
    """Does as the latest question says."""
    *_, (order, argument) = re.findall(r"\b(say|call|wander|fail|busy):(\w*)", request.prompt)
    if order == "fail":
        return Failure(401)
    if order == "busy":
        return Failure(429, headers={"Retry-After": "1"})
    if order == "wander":
        return act(f"{argument}[try {len(request.body['messages'])}]")
    if order == "say":
        return f"{thought('Easy.')}\n{finish(argument)}"
    last = request.body["messages"][-1]["content"]
    return act(f"shout[{argument}]") if "call:" in last else finish("done")


@pytest.fixture(scope="module")
def mock():
    with openai_server(model) as server:
        yield server


@pytest.fixture(scope="module")
def url(mock, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dev")
    server = dev_server_in(folder, USERS_GRAPH, {"mine": "graph", "careful": "careful"}, **mock.env)
    with server as url:
        yield url


@pytest.fixture(scope="module")
def client(url):
    with get_sync_client(url=url) as client:
        yield client


@pytest.fixture
def thread(client):
    return client.threads.create()["thread_id"]


def contents(state, kind):
    return [step["content"] for step in state["trajectory"] if step["type"] == kind]


@pytest.mark.parametrize("origin", ["https://smith.langchain.com", "http://localhost:3000"])
def test_studio_and_pages_on_this_machine_may_call(url, origin):
    asks = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Private-Network": "true"}
    assert httpx.options(f"{url}/threads", headers=asks | {"Origin": origin}).status_code == 200
    reply = httpx.post(f"{url}/threads", json={}, headers={"Origin": origin})
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (200, origin)


@pytest.mark.parametrize("origin", ["https://example.org", "http://localhost.example.org", "null"])
def test_another_web_page_cannot_even_send_a_plain_post(url, client, origin):
    before = client.threads.count()
    reply = httpx.post(f"{url}/threads", content="{}", headers={"Origin": origin})
    assert (reply.status_code, client.threads.count()) == (403, before)
    assert "langgraph.json" in reply.json()["detail"]


def test_a_question_and_then_a_message_share_a_thread(client, mock, thread):
    first = client.runs.wait(thread, "agent", input={"question": "say:Oslo"}, context=WEB)
    message = {"role": "user", "content": [{"type": "text", "text": "say:Bergen"}]}
    second = client.runs.wait(thread, "agent", input={"messages": [message]}, context=WEB)

    assert (first["answer"], second["answer"], second["status"]) == ("Oslo", "Bergen", "answered")
    assert [message["type"] for message in second["messages"]] == ["human", "ai", "human", "ai"]
    assert contents(second, "Action") == ["Finish[Bergen]"]
    assert "say:Oslo" in mock.requests[-1].prompt


def test_chat_clients_see_the_answer_and_no_json(client, thread):
    ask = {"messages": [{"role": "user", "content": "say:OsloAndBergenToo"}]}
    events = client.runs.stream(
        thread, "agent", input=ask, context={"task": "wikipedia"}, stream_mode="messages-tuple"
    )
    messages = [data[0] for event, data, *_ in events if event == "messages"]
    assert "".join(message["content"] for message in messages) == "OsloAndBergenToo"
    assert len(messages) > 2 and len({message["id"] for message in messages}) == 1


def test_studio_can_draw_every_graph_and_its_form(client):
    assistants = {one["graph_id"]: one["assistant_id"] for one in client.assistants.search(limit=100)}
    for name, assistant in assistants.items():
        assert client.assistants.get_graph(assistant, xray=True)["edges"], name
        schemas = client.assistants.get_schemas(assistant)
        assert schemas["input_schema"] and schemas["state_schema"], name
        assert all(field["description"] for field in schemas["context_schema"]["properties"].values()), name

    nodes = {node["id"] for node in client.assistants.get_graph(assistants["agent"])["nodes"]}
    schemas = client.assistants.get_schemas(assistants["agent"])
    assert nodes >= {"think", "act", "observe", "finish"}
    assert set(schemas["input_schema"]["properties"]) == {"question", "messages"}
    assert set(schemas["context_schema"]["properties"]) >= {"task", "model", "max_steps"}


def test_studio_can_pause_edit_the_state_and_go_on(client, thread):
    modes = ["debug", "messages", "values"]
    ask = {"input": {"question": "say:Oslo"}, "context": WEB, "interrupt_before": ["think"]}
    assert "error" not in {
        part.event for part in client.runs.stream(thread, "agent", stream_mode=modes, **ask)
    }
    assert client.threads.get_state(thread)["next"] == ["think"]

    client.threads.update_state(thread, {"prepared": "say:Bergen"}, as_node="start")
    assert client.runs.wait(thread, "agent")["answer"] == "Bergen"

    # And fork from the past, at a node whose edge has a condition.
    past = next(state for state in client.threads.get_history(thread) if state["next"] == ["finish"])
    step = {"type": "Action", "content": "Finish[Bodø]", "name": "Finish", "argument": "Bodø", "turn": 2}
    fork = client.threads.update_state(thread, {"trajectory": [step]}, checkpoint=past["checkpoint"])
    assert client.runs.wait(thread, "agent", checkpoint=fork["checkpoint"])["answer"] == "Bodø"


def test_a_long_run_ends_at_its_step_limit(client):
    state = client.runs.wait(
        None, "agent", input={"question": "wander:Search"}, context=WEB | {"max_steps": 12}
    )
    assert (state["status"], state["usage"]["model_calls"]) == ("step_limit", 13)


@pytest.mark.parametrize(
    ("question", "message"),
    [(" ", "The question is empty"), ("fail:", "OPENAI_API_KEY")],
    ids=["empty", "model"],
)
def test_an_error_reaches_the_caller_with_its_cause(client, question, message):
    with pytest.raises(Exception, match=message):
        client.runs.wait(None, "agent", input={"question": question}, context=WEB)


def test_a_users_own_agent_is_served_with_its_tools(client, mock):
    state = client.runs.wait(None, "mine", input={"question": "call:hello"})
    assert (contents(state, "Observation"), state["answer"]) == (["HELLO"], "done")
    assert mock.requests[-1].body["model"] == "theirs"


def test_a_caller_cannot_loosen_a_users_own_agent(client, mock):
    context = {"max_steps": 50, "instructions": "Be rude."}
    state = client.runs.wait(None, "mine", input={"question": "wander:shout"}, context=context)
    assert "Be kind.\n\nBe rude." in mock.requests[-1].prompt
    assert (state["status"], state["usage"]["model_calls"]) == ("step_limit", 4)
    with pytest.raises(Exception, match="does not allow the model"):
        client.runs.wait(None, "mine", input={"question": "say:Oslo"}, context={"model": "openai:mock"})


@pytest.mark.parametrize(
    ("decision", "observed", "never"),
    [
        ("approve", "HELLO", "person"),
        ({"edit": "bye"}, "BYE", "HELLO"),
        ({"reject": "too loud"}, "too loud", "HELLO"),
    ],
    ids=["approve", "edit", "reject"],
)
def test_a_person_decides_on_an_action(client, thread, decision, observed, never):
    paused = client.runs.wait(thread, "careful", input={"question": "call:hello"}, context={"approve": []})
    asked = paused["__interrupt__"][0]["value"]
    assert (asked["name"], asked["argument"], contents(paused, "Observation")) == ("shout", "hello", [])

    state = client.runs.wait(thread, "careful", command={"resume": decision})
    [observation] = contents(state, "Observation")
    assert observed in observation and never not in observation
    assert state["answer"] == "done"


def test_a_callers_own_context_reaches_tools_and_a_near_miss_is_refused(client):
    state = client.runs.wait(None, "mine", input={"question": "call:me"}, context={"user_id": "u7"})
    assert contents(state, "Observation") == ["u7"]
    with pytest.raises(Exception, match="Did you mean 'max_steps'"):
        client.runs.wait(None, "mine", input={"question": "say:Oslo"}, context={"max_step": 2})


def test_stop_ends_the_calls_to_a_busy_model_and_the_question_is_kept(client, mock, thread):
    before = len(mock.requests)
    run = client.runs.create(thread, "mine", input={"question": "busy:"})
    deadline = time.monotonic() + 60
    while len(mock.requests) == before and time.monotonic() < deadline:
        time.sleep(0.02)
    client.runs.cancel(thread, run["run_id"], wait=True)
    client.runs.wait(thread, "mine", input={"question": "say:Oslo"})
    stopped = len(mock.requests)
    time.sleep(2)  # longer than the wait before a retry
    assert len(mock.requests) == stopped and "busy:" in mock.requests[-1].prompt
    assert [r["status"] for r in client.threads.get_state(thread)["values"]["results"]] == [
        "unfinished",
        "answered",
    ]
