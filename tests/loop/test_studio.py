"""The calls with which Studio debugs each of the four graphs, made against `langgraph dev`."""

import json
import re

import pytest
from langgraph_sdk import get_sync_client
from mocks import openai_server
from scripted import act, finish, thought
from served import dev_server_in

USERS_GRAPH = '''
from dataclasses import dataclass
from langchain.agents.middleware import PIIMiddleware
from langchain.tools import ToolRuntime
from thinkact import Agent

@dataclass
class Customer:
    unit: str = "C"

def weather(city: str, runtime: ToolRuntime) -> str:
    """Gives a city's weather."""
    return f"20 {runtime.context.unit} in {city}"

options = {"tools": [weather], "context_schema": Customer, "instructions": "Be kind.", "max_steps": 7}
graph = Agent("openai:mock", **options).graph
redacting = Agent("openai:mock", middleware=[PIIMiddleware("email")], **options).graph
'''
RUNS = {
    "agent": {"input": {"question": "Describe Paris."}, "context": {"task": "wikipedia"}},
    "refine": {"input": {"request": "Describe Paris."}, "context": {"rounds": 2}},
    "reflexion": {"input": {"question": "Describe Paris."}, "context": {"task": "wikipedia"}},
    "optimize": {"input": {"problem": "linear"}, "context": {"rounds": 1, "proposals": 2}},
    "mine": {"input": {"question": "Describe Paris."}, "context": {}},
    "redacting": {"input": {"question": "Describe Paris."}, "context": {}},
}
STREAM_MODES = ["debug", "messages", "values"]


def model(request):
    """Writes of the city in the question. With a weather tool, it calls that and repeats the result."""
    if "Verdict: right, or" in request.prompt:
        return "Verdict: right"
    cities = re.findall(r"Describe (\w+)\.", request.prompt)
    if not cities:
        return "[3, 4]"
    if "weather[" in request.prompt:
        if result := re.search(r"\d+ [CF] in \w+", request.body["messages"][-1]["content"]):
            return finish(result[0])
        return thought("Check the sky.") + act(f"weather[{cities[-1]}]")
    text = f"All about {cities[-1]}"
    return finish(text) if "Reply only with JSON steps" in request.prompt else text


@pytest.fixture(scope="module")
def mock():
    with openai_server(model) as server:
        yield server


@pytest.fixture(scope="module")
def client(mock, tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    server = dev_server_in(folder, USERS_GRAPH, {"mine": "graph", "redacting": "redacting"}, **mock.env)
    with server as url, get_sync_client(url=url) as client:
        yield client


class Thread:
    """One run of a graph, which pauses before the given nodes."""

    def __init__(self, client, graph, before=None, **changes):
        self.client = client
        self.graph = graph
        self.id = client.threads.create()["thread_id"]
        self.state = self.run(interrupt_before=before, **RUNS[graph] | changes)

    def run(self, **options):
        """Stream a run as Studio does. Return the thread's state, or raise the run's error."""
        parts = self.client.runs.stream(
            self.id, self.graph, stream_mode=STREAM_MODES, stream_subgraphs=True, **options
        )
        for error in [part.data for part in parts if part.event == "error"]:
            raise RuntimeError(error["message"])
        return self.client.threads.get_state(self.id)

    def edit(self, values, **options):
        """Update the state, and return the values after the run has gone on from there."""
        fork = self.client.threads.update_state(self.id, values, **options)
        return self.run(checkpoint=fork["checkpoint"])["values"]

    def before(self, node):
        """Return the first checkpoint at which the node was to run next."""
        history = self.client.threads.get_history(self.id, limit=100)
        return next(state for state in reversed(history) if node in state["next"])


def replaced(values, old, new):
    text = json.dumps(values)
    assert old in text
    return json.loads(text.replace(old, new))


@pytest.mark.parametrize("graph", RUNS)
def test_the_forms_are_described_and_their_defaults_change_nothing(client, graph):
    (assistant,) = client.assistants.search(graph_id=graph)
    assert client.assistants.get_graph(assistant["assistant_id"], xray=True)["edges"]
    schemas = client.assistants.get_schemas(assistant["assistant_id"])
    form = schemas["context_schema"]["properties"]
    fields = schemas["input_schema"]["properties"] | form
    assert {name for name, field in fields.items() if not field.get("description")} <= {"unit"}

    defaults = {name: field["default"] for name, field in form.items() if "default" in field}
    plain = Thread(client, graph).state["values"]
    submitted = Thread(client, graph, context=defaults | RUNS[graph]["context"]).state["values"]
    assert submitted["settings"] == plain["settings"]
    if graph == "mine":
        assert (defaults["unit"], defaults["max_steps"], submitted["answer"]) == ("C", 7, "20 C in Paris")


@pytest.mark.parametrize("graph", ["mine", "refine", "reflexion", "optimize"])
def test_a_run_can_be_stepped_through_node_by_node(client, graph):
    thread = Thread(client, graph, before="*")
    context = RUNS[graph]["context"]  # Studio sends it with every run.
    for _ in range(3):
        assert thread.run(interrupt_before="*", context=context)["next"]
    result = "best" if graph == "optimize" else "answer"
    assert thread.run(context=context)["values"][result] == Thread(client, graph).state["values"][result]


@pytest.mark.parametrize(
    ("graph", "node"),
    [
        ("agent", "think"),
        ("agent", "finish"),
        ("redacting", "think"),
        ("refine", "draft"),
        ("reflexion", "attempt"),
    ],
)
def test_a_paused_run_answers_the_edited_question(client, graph, node):
    thread = Thread(client, graph, before=[node])
    values = thread.edit({"messages": replaced(thread.state["values"]["messages"][:1], "Paris", "Rome")})
    assert "Rome" in values["answer"] and "Paris" not in json.dumps(values["messages"])


@pytest.mark.parametrize("view", ["messages", "trajectory"])
@pytest.mark.parametrize("graph", ["mine", "redacting"])
def test_a_fork_continues_from_an_edited_thought_call_or_result(client, mock, graph, view):
    thread = Thread(client, graph)
    at_call = thread.before("act")
    at_answer = thread.before("finish")

    reply = replaced(at_call["values"][view][-1:], "Paris", "Rome")
    assert thread.edit({view: reply}, checkpoint=at_call["checkpoint"])["answer"] == "20 C in Rome"

    steps = replaced(replaced(at_answer["values"][view][:3], "20 C", "5 F"), "the sky", "the radar")
    assert thread.edit({view: steps}, checkpoint=at_answer["checkpoint"])["answer"] == "5 F in Paris"
    assert "the radar" in mock.requests[-1].prompt and "the sky" not in mock.requests[-1].prompt


@pytest.mark.parametrize(
    ("graph", "node", "old", "new", "expected"),
    [
        ("mine", "start", "Paris", "Rome", "20 C in Rome"),
        ("mine", "think", "Paris", "Rome", "20 C in Rome"),
        ("mine", "act", "20 C", "5 F", "5 F in Paris"),
        ("mine", "observe", "20 C", "5 F", "5 F in Paris"),
        ("refine", "start", "Paris", "Rome", "All about Rome"),
        ("reflexion", "attempt", "All about", "Nothing on", "Nothing on Paris"),
    ],
)
def test_a_fork_continues_from_a_nodes_edited_output(client, graph, node, old, new, expected):
    thread = Thread(client, graph)
    past = thread.before(node)
    output = replaced(past["tasks"][0]["result"], old, new)
    assert thread.edit(output, as_node=node, checkpoint=past["checkpoint"])["answer"] == expected


def test_the_optimizer_scores_a_proposal_that_a_person_wrote(client):
    thread = Thread(client, "optimize")
    past = thread.before("propose")
    output = past["tasks"][0]["result"]
    solution = replaced(output["waiting"][0]["solution"], "3", "7")
    edited = output | {"waiting": [output["waiting"][0] | {"solution": solution}]}
    history = thread.edit(edited, as_node="propose", checkpoint=past["checkpoint"])["history"]
    assert [trial["score"] is not None for trial in history if trial["solution"] == solution] == [True]


@pytest.mark.parametrize(
    ("graph", "node", "edit", "reason"),
    [
        (
            "mine",
            "act",
            lambda values: {"trajectory": [{"type": "Action", "content": "weather[Rome]"}]},
            "key",
        ),
        (
            "refine",
            "finish",
            lambda values: replaced({"messages": values["messages"]}, "Paris", "Rome"),
            "Fork",
        ),
        (
            "reflexion",
            "finish",
            lambda values: replaced({"messages": values["messages"]}, "Paris", "Rome"),
            "Fork",
        ),
        ("optimize", "score", lambda values: {"waiting": ["Try 3."]}, "waiting needs"),
    ],
)
def test_an_edit_that_cannot_be_honoured_is_refused_with_the_reason(client, graph, node, edit, reason):
    thread = Thread(client, graph, before=[node])
    with pytest.raises(Exception, match=reason):
        thread.edit(edit(thread.state["values"]))
