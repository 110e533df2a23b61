"""What the tagger and the code round it make of a first request."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import Agreeable, facts, limits, pay, preferences, talk

from thinkact import Agent, InputError, ModelError
from thinkact.evaluate.datasets.city import BENCHMARK


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I pay $2,900 for a 1br now. We need a 3 bed under $1,500.", ["rent_3br <= 1500"]),
        ("I can pay up to $360 a week for a studio.", ["rent_1br <= 1560"]),
        ("The most I can spend on rent is 18 grand a year.", ["rent_2br <= 1500"]),
        ("We want to buy a house under 400.", ["home_value <= 400000"]),
        ("Our budget for a house is the low 300s.", ["home_value <= 340000"]),
        ("We will buy, with a mortgage payment of at most $2,200 a month.", ["monthly_payment <= 2200"]),
        ("Rent up to $1,200.\nEDIT: make that $1,400 for rent.", ["rent_2br <= 1400"]),
        ("I earn $60,000 and at most 30% of it can go on a one-bedroom.", ["rent_1br <= 1500"]),
        ("January must average at least 5 °C.", ["january_mean_f >= 41"]),
        ("It has to be at 4,000 feet or higher.", ["elevation_ft >= 4000"]),
        ("Nothing above 1,000 metres of altitude.", ["elevation_ft <= 3280.8"]),
        ("No towns smaller than 125,000 people.", ["population >= 125000"]),
        ("Busco una ciudad de más de 500,000 habitantes.", ["population >= 500000"]),
        ("Within two hours of Chicago.", ["miles_to(Chicago, IL) <= 100"]),
        ("Dad is in Omaha, and I must be within 45 miles of him.", ["miles_to(Omaha, NE) <= 45"]),
        ("It has to be on the Gulf coast.", ["coast in Gulf", "coast_miles <= 30"]),
        ("Somewhere in the Northeast or Ohio.", ["state in CT | MA | ME | NH | NJ | NY | OH | PA | RI | VT"]),
        ("We have ruled out anywhere in Texas.", ["state not in TX"]),
        ("I want to stay in New York, anywhere in the state.", ["state in NY"]),
        ("It has to be on the Carolina coast.", ["coast_miles <= 10", "state in NC | SC"]),
        ("My job is in Center City Philadelphia.", ["metro in Philadelphia, PA"]),
        ("I work on Capitol Hill, and want good transit.", []),
        ("I grew up in Ohio and want sunshine.", []),
        ("Somewhere with less rain than Denver.", ["precipitation_in < Denver, CO"]),
        ("I want to buy somewhere cheaper than Boise.", ["home_value < Boise, ID"]),
        (
            "A commute below 20 minutes and more than 200,000 people.",
            ["commute_minutes <= 20", "population >= 200000"],
        ),
        ("I need 30 to 50 inches of rain a year.", ["precipitation_in <= 50", "precipitation_in >= 30"]),
        ("It must have no state income tax.", ["taxes_wages = false"]),
        ("No state income tax would be nice.", []),
        ("A suburb of Chicago with good schools.", ["city not in Chicago, IL", "metro in Chicago, IL"]),
        ("My new job is in Boston. Where should a family live?", ["metro in Boston, MA"]),
        ("It has to be in Colorado. Avoid the Denver metro.", ["metro not in Denver, CO", "state in CO"]),
        ("We are only looking at Ohio, New York or Maine.", ["state in OH | NY | ME"]),
        ("OPEN TO:\n- Utah\n- Idaho\n\nDEALBREAKERS:\n- Nevada", ["state in UT | ID", "state not in NV"]),
    ],
)
def test_limits(text, expected):
    assert limits(talk(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Which city should I live in? I enjoy outdoor activities.", ["high outdoors"]),
        ("What's a big city that's still cheap to live in?", ["high population", "low rent_2br"]),
        ("I want four real seasons.", ["high seasons"]),
        ("I want to live near the ocean, but I'm not rich.", ["low coast_miles", "low rent_2br"]),
        ("I surf.", ["low beach_miles"]),
        ("I work in oil and gas.", ["high industry(oil)"]),
        ("I'm sick of shoveling, and I don't care about nightlife.", ["high january_mean_f"]),
        ("We want to buy somewhere affordable.", ["low home_value"]),
        ("Quiero un lugar barato y con mucho sol.", ["high sunshine", "low rent_2br"]),
    ],
)
def test_wishes(text, expected):
    assert preferences(talk(text)) == expected


def test_a_must_have_weighs_more_than_a_nice_to_have():
    result = talk("MUST HAVES\n- good schools\n\nNICE TO HAVE\n- mountains")
    weights = {wish["measure"]: wish["weight"] for wish in result.details["preferences"]}
    assert weights == {"school_scores": 2, "mountains_ft": 0.5}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "I make $52,000 and my wife makes $31,000. Somewhere sunny?",
            ["couple", "earns 52000", "partner_earns 31000"],
        ),
        ("I make $28 an hour. Somewhere sunny?", ["earns 58240"]),
        ("I make $74,000 as a nurse. Somewhere sunny?", ["earns 74000", "works Registered Nurses"]),
        (
            "I'm retired, with a pension of $2,000 a month and $1,500 a month in Social Security. "
            "Somewhere sunny?",
            ["pension 24000", "retired", "social_security 18000"],
        ),
        (
            "Our house should sell for $300,000, and we have $40,000 in savings. "
            "We want to buy somewhere sunny.",
            ["buying", "sale_proceeds 300000", "savings 40000"],
        ),
        ("My husband and I have three kids, and want somewhere sunny.", ["children 3", "couple"]),
    ],
)
def test_the_household(text, expected):
    assert [fact.lower() for fact in facts(talk(text))] == [fact.lower() for fact in expected]


def test_an_occupation_with_no_published_pay_is_ranked_by_its_jobs_and_has_no_budget():
    result = talk("I'm an actor. Where should I live?")
    assert result.details["cities"][0]["name"] in ("Los Angeles, CA", "New York, NY")
    assert not result.details.get("budget")


def test_each_offer_belongs_to_its_city():
    result = talk("Denver pays $95,000 and Pittsburgh pays $80,000. Which should I take?")
    assert result.details["outcome"] == "compare"
    assert pay(result) == {"Denver, CO": 95_000, "Pittsburgh, PA": 80_000}


@pytest.mark.parametrize(
    ("text", "cities"),
    [
        ("Portland (Maine), Tucson or Dayton?", {"Portland, ME", "Tucson, AZ", "Dayton, OH"}),
        (
            "We have narrowed it down to Richmond, Madison and Spokane. I was laid off in March, and after a "
            "long summer at my mother's place we both found remote work. We visited all three, and the dog "
            "liked them equally. My wife wants to be able to walk to things, and I want a low rent. "
            "So, which one?",
            {"Richmond, VA", "Madison, WI", "Spokane, WA"},
        ),
    ],
)
def test_a_verdict_keeps_to_the_cities_named(text, cities):
    details = talk(text).details
    assert (details["outcome"], {city["name"] for city in details["cities"]}) == ("compare", cities)


@pytest.mark.parametrize(
    "text",
    ["Should I retire in Lisbon or Porto?", "I make $90,000. Which form do I need to deduct a home office?"],
)
def test_another_subject_is_declined(text):
    assert talk(text).details["outcome"] == "out of scope"


STORY = """We've been in Tampa for nine years and pay $2,400. I make $74,000.
My sister swears by Boise.

Must have:
- a house under $380k
- cool summers

We ruled out anywhere in Texas."""


def test_every_amount_and_place_is_accounted_for_with_its_words():
    details = talk(STORY).details
    assert {wish["clause"]: wish["quote"] for wish in details["limits"] + details["preferences"]} == {
        "home_value <= 380000": "a house under $380k",
        "low july_mean_f x2": "cool summers",
        "city not in Tampa, FL": "We've been in Tampa for nine years and pay $2,400",
        "state not in TX": "We ruled out anywhere in Texas",
    }
    assert {item["text"] for item in details["background"]} == {"$2,400", "Boise"}


def test_reading_takes_no_call_and_is_no_step_of_the_model():
    result = talk(STORY)
    assert [step["type"] for step in result.trajectory] == ["Observation", "Action"]
    assert result.usage["model_calls"] == 1


def test_the_shortlist_streams_before_the_language_model_is_needed(tmp_path):
    (tmp_path / "broken.gguf").write_text("not a model")
    updates = []
    with pytest.raises(ModelError, match=r"broken\.gguf"):
        updates.extend(Agent(f"local:{tmp_path}/broken.gguf").graph.stream({"question": STORY}))
    assert len(updates[-1]["read"]["details"]["cities"]) == 4


def test_a_damaged_download_of_the_encoder_is_named_and_deleted(tmp_path):
    folder = tmp_path / "thinkact/models/sentence-transformers--all-MiniLM-L6-v2"
    folder.mkdir(parents=True)
    (folder / "tokenizer.json").write_text("<html>Sign in to the network</html>")
    command = [Path(sys.executable).with_name("thinkact"), "ask", "Somewhere sunny.", "--model", "local"]
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    finished = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "damaged" in finished.stderr and "Traceback" not in finished.stderr
    assert not folder.exists()


def test_a_request_longer_than_the_encoder_is_read_to_its_end():
    filler = "My cousin got married last spring, and we all drove down for the weekend. " * 35
    result = talk(f"It has to be in Ohio. {filler}My rent must stay under $1,300. {filler}And not Toledo.")
    assert limits(result) == ["city not in Toledo, OH", "rent_2br <= 1300", "state in OH"]


@pytest.mark.parametrize(
    ("part", "what"), [("$900, ", "figures"), ("Ohio, ", "places"), ("Sun. ", "sentences")]
)
def test_too_much_is_refused_and_the_thread_goes_on(part, what):
    agent = Agent(Agreeable())
    with pytest.raises(InputError, match=f"300 {what}"):
        agent.ask(part * 300, thread="t")
    assert limits(agent.ask("Somewhere in Iowa.", thread="t")) == ["state in IA"]


WORDS = """not no under over $1,500 350k 20 -5 0 miles °C % people and or , . ? than like near Denver make it
    Ohio the South Springfield Lisbon Moab rent house snow cheaper 1e9 99999999999 ; [ ] | " { } ( - to yes
    between half a million    Eastern time times feet Gulf coast : \n pays I earn down within of suburb
    fine"""


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(WORDS.split(" ")), min_size=3, max_size=12), min_size=1, max_size=3))
def test_any_words_end_in_an_answer_whose_limits_are_quoted(turns):
    agent = Agent(Agreeable())
    for turn in turns:
        result = agent.ask(f"Hi {' '.join(turn)}", thread="t")
        assert result.status == "answered"
        assert all(limit["quote"] for limit in result.details["limits"])


def test_accuracy_on_a_fixed_set_does_not_fall():
    items = BENCHMARK.load(Path(__file__).parents[2] / "benchmarks/requests/posts.jsonl")[::3]
    scores = [BENCHMARK.score(item, talk(*item.earlier, item.question)) for item in items]
    means = {name: fmean(score[name] for score in scores) for name in BENCHMARK.measures}
    floors = {"fitting": 0.8, "kept_limits": 0.9, "none_invented": 0.9, "wishes_read": 0.85, "pay_read": 0.85}
    assert {name: means[name] for name, floor in floors.items() if means[name] < floor} == {}


@pytest.mark.parametrize(
    ("text", "measures"),
    [
        ("I want a small mountain town.", {"population", "mountains_ft"}),
        ("We would love a cheap beach town.", {"rent_2br", "beach_miles"}),
        ("Somewhere like a small lakeside town.", {"population", "lakes_rivers"}),
    ],
)
def test_a_phrase_that_states_two_wishes_gives_both(text, measures):
    assert {wish["measure"] for wish in talk(text).details["preferences"]} == measures
