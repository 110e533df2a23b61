"""A client written against the released server, on the folder that the released server left."""

import httpx
import pytest
from langgraph_sdk import get_sync_client
from langgraph_sdk.errors import NotFoundError
from mocks import openai_server
from released.record import SERVED, WEB, play
from scripted import act, finish
from served import THINKACT, running


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("released")


@pytest.fixture(scope="module")
def shown(unpack, folder):
    return unpack(folder)["conversations"]


@pytest.fixture(scope="module")
def model():
    with openai_server() as server:
        yield server


@pytest.fixture(scope="module")
def url(shown, folder, model):
    command = [*THINKACT, "serve", "--host", "127.0.0.1", "--model", "openai:mock", "--studio"]
    with running(command, folder / "home", **model.env) as url:
        yield url


@pytest.fixture
def client(url):
    with get_sync_client(url=url) as client:
        yield client


def answers(client, name):
    return [one["answer"] for one in client.threads.get_state(SERVED[name])["values"]["results"]]


def test_the_routes(url):
    from thinkact.server.app import app  # a user's langgraph.json names these two
    from thinkact.server.auth import auth

    assert callable(app) and auth.authenticate
    assert httpx.get(url).headers["location"] == "app"
    assert httpx.get(f"{url}/app").headers["content-type"].startswith("text/html")
    assert httpx.get(f"{url}/app/icon.svg").is_success and httpx.get(f"{url}/info").is_success
    assert httpx.get(f"{url}/app/status").json()["model_loaded"] is True


@pytest.mark.parametrize("name", ["city", "anns", "killed"])
def test_a_conversation_is_listed_and_opens_whole(name, client, shown):
    [listed] = client.threads.search(metadata={"from": "page", "title": shown[name]["asked"]})
    assert (listed["thread_id"], listed["status"]) == (SERVED[name], "idle")
    assert listed["metadata"].get("owner") == {"anns": "ann"}.get(name)
    for values in (listed["values"], client.threads.get_state(SERVED[name])["values"]):
        assert {key: values[key] for key in shown[name]} == shown[name]


def test_a_conversation_goes_on(client, model):
    play(model, finish("The Ohio."))
    state = client.runs.wait(SERVED["web"], "agent", input={"question": "And in Ohio?"}, context=WEB)
    assert answers(client, "web") == ["The Missouri.", "The Rio Grande.", "The Ohio."]
    assert [one["content"] for one in state["messages"] if one["type"] == "human"][:2] == [
        "Which river is longest?",
        "And in Texas?",
    ]
    assert "The Rio Grande." in model.requests[0].prompt
    assert [run["status"] for run in client.runs.list(SERVED["web"])] == ["success"] * 3


@pytest.mark.parametrize(
    ("name", "status", "resume"),
    [("paused", "interrupted", {"resume": "approve"}), ("failed", "error", None)],
)
def test_a_run_that_had_not_ended_goes_on(name, status, resume, client, model):
    assert client.threads.get(SERVED[name])["status"] == status
    play(model, finish("Crater Lake."))
    state = client.runs.wait(SERVED[name], "agent", command=resume)
    assert [step["type"] for step in state["trajectory"]] == ["Action", "Observation", "Action"]
    assert (answers(client, name), len(model.requests)) == (["Crater Lake."], 1)


def test_another_graphs_thread_goes_on(client):
    assert client.runs.wait(SERVED["refine"], "refine", command={"resume": "approve"})["answer"] == "Cheers."


def test_lessons_and_assistants_are_kept_and_a_deleted_thread_is_not(client, model):
    [item] = client.store.search_items(["lessons", "ann"])["items"]
    assert item["value"]["lesson"] == "Alaska is a state too."
    [brief] = [one for one in client.assistants.search(limit=100) if one["name"] == "brief"]
    play(model, finish("Hi."))
    assert client.runs.wait(None, brief["assistant_id"], input={"question": "Hello?"})["answer"] == "Hi."
    assert "Be brief." in model.requests[0].prompt
    with pytest.raises(NotFoundError):
        client.threads.get(SERVED["deleted"])


def test_steps_stream_and_a_person_decides(client, model):
    play(model, act("Search[lakes]"), finish("Tahoe."))
    thread = client.threads.create()["thread_id"]
    ask = {"input": {"question": "Which?"}, "context": WEB | {"approve": ["Search"]}}
    updates = [data for event, data, *_ in client.runs.stream(thread, "agent", stream_mode="updates", **ask)]
    assert updates[-2]["think"]["trajectory"][0]["content"] == "Search[lakes]"
    asked = updates[-1]["__interrupt__"][0]["value"]
    assert (asked["name"], asked["argument"]) == ("Search", "lakes")
    state = client.runs.wait(thread, "agent", command={"resume": {"reject": "Not now."}})
    assert state["messages"][-1]["content"] == state["answer"] == "Tahoe."
    assert "Not now." in model.requests[-1].prompt
