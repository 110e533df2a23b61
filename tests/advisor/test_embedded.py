"""The advisor on a real embedded model. The smallest will do, because rules and a grammar guide it."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from mocks import duckduckgo_server
from scripted import Scripted, act, finish

from thinkact import Agent, ModelError
from thinkact.models import load_model
from thinkact.tasks import named_task

TRAIL = ("Local trails", "https://example.org/trails", "Horsetooth Rock and the Poudre River are close.")


@pytest.fixture(scope="module")
def agent():
    return Agent("local:HuggingFaceTB/SmolLM2-135M-Instruct")


def test_the_first_question_is_answered_and_researched():
    with duckduckgo_server([TRAIL]) as search:
        result = Agent("local:HuggingFaceTB/SmolLM2-135M-Instruct").ask(
            "Which city should I live in? I enjoy outdoor activities."
        )
    pick = result.details["cities"][0]
    assert result.status == "answered" and pick["mountains_ft"] > 3000
    assert [step["type"] for step in result.trajectory[:6]] == ["Thought", "Action", "Observation"] * 2
    assert pick["name"] in search.requests[0].query
    assert f"${pick['rent_2br']:,}" in result.answer and "Horsetooth Rock" in result.answer
    assert TRAIL[1] in [source["url"] for source in result.sources]


def test_a_conversation_keeps_its_limits(agent):
    def ask(question):
        return agent.ask(question, thread="t")

    assert ask("Should I pick Lisbon or Porto?").details["outcome"] == "out of scope"
    assert ask("Within 90 miles of Springfield, with rent under $1,200.").details["outcome"] == "clarify"
    assert "Springfield, IL" in ask("Illinois").details["query"]
    cities = ask("Make that $1,050, and not in Missouri.").details["cities"]
    assert cities and all(city["rent_2br"] <= 1050 and city["state"] == "IL" for city in cities)


def test_it_asks_whether_a_place_is_wanted(agent):
    asked = agent.ask(
        "My husband just saw Louisiana and said over his dead body. The South, then.", thread="u"
    )
    assert asked.details["outcome"] == "clarify" and "Louisiana" in asked.answer
    assert "state not in LA" in agent.ask("Avoid it.", thread="u").details["query"]


@pytest.mark.parametrize(("praise", "kept"), [("its mountains nearby", True), ("its good schools", False)])
def test_praise_that_no_observation_supports_is_left_out(praise, kept):
    model = Scripted(
        act("Cities[city in Reno; high mountains_ft]"), finish(f"Reno, NV suits you for {praise}.")
    )
    result = Agent(model, task=named_task("city", offline=True).guided).ask(
        "Cities[city in Reno; high mountains_ft]"
    )
    assert (praise in result.answer, result.usage["model_calls"]) == (kept, 2)


@pytest.mark.parametrize("before_failing", [[], [act("Cities[state in OH]")]])
def test_it_takes_over_a_run_that_began_on_another_model(before_failing):
    saver = InMemorySaver()
    with pytest.raises(ModelError):
        Agent(Scripted(*before_failing, ValueError("down")), checkpointer=saver).ask("In Ohio.", thread="t")
    result = Agent(load_model("local:HuggingFaceTB/SmolLM2-135M-Instruct"), checkpointer=saver).resume("t")
    assert (result.status, result.details["cities"][0]["state"]) == ("answered", "OH")
