"""The advisor on a real embedded model. The smallest reads badly, so these ask little of its reading."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from mocks import duckduckgo_server
from scripted import Scripted, act, observations

from thinkact import Agent, ModelError
from thinkact.cities.places import find_place
from thinkact.models import load_model

TINY = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
TRAIL = ("Local trails", "https://example.org/trails", "Horsetooth Rock and the Poudre River are close.")


def test_the_model_names_real_places_and_picks_from_the_shortlist():
    result = Agent(TINY).ask("Which city should I live in? I enjoy outdoor activities.")
    look, finish = (step for step in result.trajectory if step["type"] == "Action")
    assert all(find_place(name)["name"] == name for name in look["argument"].strip().split(" | "))
    pick = finish["argument"].partition(" suits you")[0]
    assert pick in observations(result)[-1] and result.status == "answered"
    assert f"${result.details['cities'][0]['rent_2br']:,}" in result.answer


def test_it_chooses_its_searches_among_the_shortlist():
    with duckduckgo_server([TRAIL]) as search:
        result = Agent(TINY).ask("Cities[high mountains_ft; research hiking trails]")
    names = tuple(city["name"] for city in result.details["cities"])
    assert search.requests[-1].query.startswith(names)  # An earlier search may be for candidates.
    assert "Horsetooth Rock" in result.answer and TRAIL[1] in [source["url"] for source in result.sources]


def test_it_takes_over_a_run_that_began_on_another_model():
    saver = InMemorySaver()
    with pytest.raises(ModelError):
        Agent(Scripted(act("Cities[state in OH]"), ValueError("down")), checkpointer=saver).ask(
            "In Ohio.", thread="t"
        )
    result = Agent(load_model(TINY), checkpointer=saver).resume("t")
    assert (result.status, result.details["cities"][0]["state"]) == ("answered", "OH")
