"""How providers really fail and what they need, through a whole run against loopback mocks."""

import json

import pytest
from mocks import Answer, Failure, bedrock_server, openai_server, serve
from scripted import act, finish

from thinkact import Agent
from thinkact.errors import ModelError, PromptTooLongError
from thinkact.models import load_model

pytestmark = pytest.mark.usefixtures("pauses")

PROMPT = [("user", "Capital of France?")]
DENIED = "User: arn:aws:sts::111122223333:assumed-role/{}/pat is not authorized to perform: bedrock:{} on x"


def stock(item: str) -> int:
    """How many of an item are in stock."""
    return 40


@pytest.mark.parametrize(
    ("model", "most"),
    [
        ("us.anthropic.claude-sonnet-5", 16_000),
        ("us.anthropic.claude-too-new-for-a-profile", 16_000),
        ("us.meta.llama3-3-70b-instruct-v1:0", 4096),
        ("maker.unknown", None),
    ],
)
def test_bedrock_is_told_how_long_a_reply_may_be(model, most):
    with bedrock_server("Paris") as server:
        load_model(f"bedrock:{model}").ask(PROMPT)
    assert server.requests[0].body.get("inferenceConfig", {}).get("maxTokens") == most


def test_a_spent_minute_is_outlasted_and_the_wait_is_shown(pauses, caplog, monkeypatch):
    monkeypatch.setattr("random.uniform", min)
    throttle = Failure(429, "Too many tokens, please wait before trying again.")
    with bedrock_server(lambda _: throttle if sum(pauses) < 60 else finish("42")):
        assert Agent("bedrock", tools=[]).ask("A question?").answer == "42"
    assert "Too many tokens, please wait before trying again. Waiting 10 seconds." in caplog.text


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "45"}])
def test_no_wait_passes_max_seconds(pauses, headers):
    with openai_server(Failure(429, headers=headers)), pytest.raises(ModelError, match="pass max_seconds"):
        Agent("openai:any", tools=[], max_seconds=10).ask("A question?")
    assert sum(pauses) < 10


def test_a_spent_day_is_not_waited_for(pauses):
    spent = Failure(429, "Too many tokens per day, please wait before trying again.")
    with bedrock_server(spent), pytest.raises(ModelError, match="day's quota"):
        load_model("bedrock").ask(PROMPT)
    assert not pauses


@pytest.mark.parametrize(
    ("failure", "remedy"),
    [
        (Failure(403, DENIED.format("AWSReservedSSO_Dev_01ab", "InvokeModel")), "Allow that action"),
        (Failure(403, DENIED.format("App", "GetInferenceProfile")), "Allow bedrock:GetInferenceProfile"),
        (Failure(403, DENIED.format("App", "InvokeModel") + " with an explicit deny"), "A policy forbids"),
        (Failure(403, "Not authorized to perform actions (aws-marketplace:Subscribe)"), "The first use"),
        (Failure(404, "Model use case details have not been submitted."), "use-case form"),
        (Failure(403, "The SSO session has ended."), "aws sso login"),
    ],
)
def test_each_denial_gets_the_remedy_that_helps(failure, remedy):
    with bedrock_server(failure), pytest.raises(ModelError, match=remedy):
        load_model("bedrock").ask(PROMPT)


@pytest.mark.parametrize(("server", "name"), [(bedrock_server, "bedrock"), (openai_server, "openai:any")])
def test_a_stop_sequence_cuts_an_invented_observation(server, name):
    invented = "\n".join([act("stock[bolts]"), json.dumps({"type": "Observation", "content": "99"})])

    def obedient(request):
        stops = request.body.get("stop") or request.body["inferenceConfig"]["stopSequences"]
        return Answer(min((invented.partition(stop)[0] for stop in stops), key=len))

    with server(obedient, finish("40")) as mock:
        result = Agent(name, tools=[stock]).ask("How many bolts?")
    assert obedient(mock.requests[0]).text == act("stock[bolts]")
    assert [step["content"] for step in result.trajectory] == ["stock[bolts]", "40", "Finish[40]"]


@pytest.mark.parametrize(
    ("server", "name"), [(bedrock_server, "bedrock:qwen.qwen3-32b-v1:0"), (openai_server, "openai:gpt-5")]
)
def test_no_stop_sequence_goes_to_a_model_known_to_refuse_it(server, name):
    with server("Paris") as mock:
        load_model(name).ask(PROMPT, stop=["STOP HERE"])
    assert "STOP HERE" not in str(mock.requests[0].body)


def test_a_refused_stop_sequence_is_dropped_for_good():
    refusal = Failure(400, "Unsupported parameter: 'stop' is not supported with this model.")
    with openai_server(lambda request: refusal if "stop" in request.body else "Paris") as server:
        texts = [load_model("openai:fussy").ask(PROMPT, stop=["X"]).text for _ in range(2)]
    assert (texts, len(server.requests)) == (["Paris", "Paris"], 3)


def test_a_request_larger_than_the_whole_quota_is_too_long(pauses):
    message = "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 31000."
    with openai_server(Failure(429, message, "rate_limit_exceeded")), pytest.raises(PromptTooLongError):
        load_model("openai:gpt-4o").ask(PROMPT)
    assert not pauses


def router(*bodies):
    """OpenRouter, which sends each body with HTTP 200."""
    return serve(bodies, lambda body: (body, {}), OPENAI_BASE_URL="{url}/v1")


def completion(text, reason):
    return {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": reason}]}


@pytest.mark.parametrize(
    "fault",
    [{"error": {"message": "Provider returned error", "code": code}} for code in (502, "429")]
    + [completion("Par", "error")],
)
def test_a_passing_failure_inside_http_200_is_tried_again(fault):
    with router(fault, completion("Paris", "stop")):
        assert load_model("openai:vendor/model").ask(PROMPT).text == "Paris"


def test_a_lasting_failure_inside_http_200_gives_the_upstream_reason(pauses):
    error = {"message": "Provider returned error", "code": 402, "metadata": {"raw": "No funds"}}
    with router({"error": error}), pytest.raises(ModelError, match=r"402.*No funds\. Add credit"):
        load_model("openai:vendor/model").ask(PROMPT)
    assert not pauses
