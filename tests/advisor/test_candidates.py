"""The agent's own candidate cities, the embedded model's allowed Actions, and "Why not Denver?"."""

from dataclasses import replace

import pytest
from mocks import Failure, duckduckgo_server
from scripted import Scripted, act, finish, observations

from thinkact import Agent
from thinkact.advisor.answer.details import details_of
from thinkact.advisor.query.language import parse_query
from thinkact.advisor.ranking.shortlist import shortlist
from thinkact.advisor.reader.topics import RESEARCH
from thinkact.advisor.request import Request
from thinkact.advisor.task import city_task
from thinkact.cities.table import load_table

ROWS = {row["name"]: row for row in load_table().rows}
SURF = "rent_1br <= 1800; research surfing"
LOOK = act("Look[San Francisco, CA | Wilmington, NC | Virginia Beach, VA | Galveston, TX]")
BREAK = ("Surf in Wilmington", "https://example.org/surf", "It is warm. Surfing is best at Larkin Point.")
JAZZ = ("Wilmington nights", "https://example.org/jazz", "The Rusk Room has jazz on Mondays.")


def guided(*replies):
    """An agent on the embedded model's task, and the Actions that were allowed after each Observation."""
    task, allowed = city_task(1000, offline=False).guided, []

    def preview(episode):
        allowed.append(task.moves(episode))
        return task.preview(episode)

    return Agent(Scripted(*replies), task=replace(task, preview=preview)), allowed


def names(result):
    return [city["name"] for city in result.details["cities"]]


def test_look_checks_the_models_cities_and_the_answer_says_whose_they_are():
    query = act('Cities[rent_1br <= 1800 "$1,800"; research surfing "I surf"]')
    model = Scripted(query, LOOK, finish("Pick: Galveston, TX | Wilmington, NC\nGalveston suits you."))
    result = Agent(model).ask("I surf, and can pay $1,800.")
    broken, fitting, *_ = observations(result)[1].splitlines()
    assert (
        "breaks" in broken and f"${ROWS['San Francisco, CA']['rent_1br']:,}" in broken and "ranks" in fitting
    )
    assert [reason["suggested"] for reason in result.details["reasons"]] == [True, True]
    assert "own suggestion" in result.answer


def test_look_uses_the_limits_of_a_cities_call_in_the_same_reply():
    together = act('Cities[rent_1br <= 1800 "$1,800"]', "Look[San Francisco, CA]")
    result = Agent(Scripted(together, finish("Pick: Galveston, TX\nIt suits you."))).ask("I can pay $1,800.")
    assert "breaks the limit" in observations(result)[1]


def test_look_needs_a_request_and_real_cities():
    model = Scripted(LOOK, act("Cities[any]"), act("Look[Xyzzyville, OH]"), finish("Out of scope: No."))
    before, _, unknown = observations(Agent(model).ask("Where?"))
    assert "Run Cities first" in before and "No US city" in unknown


def test_the_embedded_model_names_candidates_searches_each_topic_and_links_what_it_found():
    agent, allowed = guided(
        LOOK,
        act("Search[Wilmington, NC surfing]"),
        act("Search[Wilmington, NC jazz]"),
        finish("Wilmington, NC suits you for the surfing at Larkin Point."),
    )
    with duckduckgo_server([BREAK], [JAZZ]):
        result = agent.ask(f"Cities[{SURF}; research jazz]")
    kinds = [{action.name for action in actions} for actions in allowed]
    assert kinds == [{"Look", "Search"}, {"Search"}, {"Search"}, {"Finish"}]
    assert all(choice.endswith(" jazz") for choice in allowed[2][0].choices)
    assert names(result)[:3] == ["Wilmington, NC", "Virginia Beach, VA", "Galveston, TX"]
    assert not any("San Francisco" in action.opening for action in allowed[3])
    assert f"[Larkin Point]({BREAK[1]})" in result.answer and not result.details["opinions"]
    assert "Rusk Room" in result.answer and {BREAK[1], JAZZ[1]} <= {
        source["url"] for source in result.sources
    }


def test_it_may_write_only_numbers_that_it_was_shown_and_they_have_a_source():
    rent = f"${ROWS['Wilmington, NC']['rent_1br']:,}"
    agent, allowed = guided(
        LOOK, act("Search[Wilmington, NC surfing]"), finish(f"Wilmington, NC suits you, with rent of {rent}.")
    )
    with duckduckgo_server([BREAK]):
        result = agent.ask(f"Cities[{SURF}]")
    assert rent in result.details["words"] and not result.details["opinions"]
    assert rent[-3:] in allowed[-1][0].definitions


def test_it_may_finish_once_search_has_failed():
    agent, allowed = guided(LOOK, act("Search[Wilmington, NC surfing]"), finish("Wilmington, NC suits you."))
    with duckduckgo_server(Failure(429)):
        result = agent.ask(f"Cities[{SURF}; research jazz]")
    assert {action.name for action in allowed[-1]} == {"Search", "Finish"} and result.details["warnings"]


def test_the_outdoors_are_searched_for_places_but_ranked_by_the_table():
    query = f"high outdoors; research {RESEARCH['outdoors']}"
    first = shortlist(parse_query(query)).cities[0]["name"]
    offline = Agent(Scripted()).ask(f"Cities[{query}]")
    assert (offline.details["unmeasured"], offline.details["warnings"]) == ([], [])

    search = f"{first} {RESEARCH['outdoors']}"
    agent, allowed = guided(act(f"Search[{search}]"), finish(f"{first} suits you."))
    snippet = "Settlers came by the Umber Trail. Rusk Canyon is a park with hiking trails."
    with duckduckgo_server([("Trails", "https://example.org/trails", snippet)]):
        online = agent.ask(f"Cities[{query}]")
    assert [action.name for action in allowed[0]] == ["Search"] and search in allowed[0][0].choices
    assert "Rusk Canyon" in online.answer


def test_candidates_do_not_displace_a_table_that_measures_most_of_the_request():
    query = "low home_value x2; high january_mean_f x2; low commute_minutes x2; research chess"
    first = shortlist(parse_query(query)).cities[0]["name"]
    agent, _ = guided(act("Look[New York, NY | Boston, MA | Seattle, WA]"), finish(f"{first} suits you."))
    with duckduckgo_server([]):
        result = agent.ask(f"Cities[{query}]")
    assert not any(reason["suggested"] for reason in result.details["reasons"])


def test_a_request_in_words_takes_candidates_and_the_figures_judge_them():
    question = "I want somewhere with a lot of sunshine."
    table = shortlist(parse_query("high sunshine"))
    sunny = next(row["name"] for row in table.matches[4:] if row not in table.cities)
    agent, allowed = guided(act(f"Look[Seattle, WA | {sunny}]"), finish(f"{sunny} suits you."))
    result = agent.ask(question)
    assert [action.name for action in allowed[0]] == ["Look"]
    assert table.cities[0]["name"] not in observations(result)[0]
    assert names(result)[0] == sunny and "Seattle, WA" not in names(result)
    assert [reason["name"] for reason in result.details["reasons"] if reason["suggested"]] == [sunny]


def test_a_town_too_small_for_the_table_can_be_named_and_is_passed_over():
    agent, allowed = guided(act("Look[Telluride, CO | Durango, CO]"), finish("Durango, CO suits you."))
    with duckduckgo_server([]):
        result = agent.ask("Cities[research mountain biking]")
    assert "uride, CO" in allowed[0][0].definitions
    assert (names(result)[0], result.details["model_candidates"]) == ("Durango, CO", ["Durango, CO"])


@pytest.mark.parametrize(
    "question", ["Denver or Pittsburgh, for low rent?", "I earn $74,000. Where would my pay go furthest?"]
)
def test_no_candidates_are_asked_for_where_they_could_change_nothing(question):
    agent, allowed = guided(finish("Good luck."))
    agent.ask(question)
    assert {action.name for action in allowed[0]} == {"Finish"}


def test_suggested_cities_outlast_a_change_of_limit_that_they_meet():
    agent, _ = guided(LOOK, finish("Wilmington, NC suits you."))
    with duckduckgo_server([]):
        agent.ask(f"Cities[{SURF}]", thread="t")
        changed = agent.ask(f"Cities[{SURF}; state not in NC]", thread="t")
        dropped = agent.ask("Cities[rent_1br <= 1800]", thread="t")
    assert names(changed)[0] == "Virginia Beach, VA" and "Wilmington, NC" not in names(changed)
    assert "Galveston, TX" not in names(dropped)


def test_why_not_gives_the_limit_that_a_city_breaks_or_its_rank_and_what_it_lacks():
    query = parse_query("rent_2br <= 1700; high mountains_ft")
    found = shortlist(query)
    request = Request(query, why_not=["Denver, CO", "Toledo, OH", "Marfa, TX"])
    denver, toledo, marfa = (item["text"] for item in details_of(found, request)["why_not"])
    assert "$1,700" in denver and f"${ROWS['Denver, CO']['rent_2br']:,}" in denver
    assert f"{found.matches.index(ROWS['Toledo, OH']) + 1:,} of" in toledo and "mountains" in toledo
    assert "too small" in marfa
