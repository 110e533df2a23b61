"""The ranking follows the request, and what it says about a city is true."""

import pytest
from city_files import city

from thinkact.advisor.query.language import parse_query
from thinkact.advisor.ranking.reasons import NO_DRAWBACK, drawback, fits
from thinkact.advisor.ranking.shortlist import shortlist
from thinkact.cities.figures import figure
from thinkact.cities.measures import MEASURES
from thinkact.cities.occupations import job_count
from thinkact.cities.store import Layer, add_layer
from thinkact.cities.table import load_table
from thinkact.cities.thresholds import THRESHOLDS
from thinkact.cities.traits import TRAITS


def find(text):
    return shortlist(parse_query(text))


def names(text):
    return [row["name"] for row in find(text).cities]


WISHES = """
population nightlife arts music specialists charm outdoors lakes_rivers beach_miles coast_miles rent_2br
home_value sunshine january_mean_f july_mean_f density students_percent seniors_percent hispanic_percent
mountains_ft commute_minutes precipitation_in summer_dew_point_f
"""


@pytest.mark.parametrize("key", WISHES.split())
def test_every_city_offered_for_one_wish_serves_it(key):
    direction = TRAITS[key].usually or "high"
    for row in find(f"{direction} {key}").cities:
        assert row[key] >= THRESHOLDS[key].high if direction == "high" else row[key] <= THRESHOLDS[key].low


def test_jobs_count_by_number_as_well_as_by_share():
    cities = find("high jobs(actors)").cities
    assert cities[0]["name"] == "Los Angeles, CA"
    assert min(row["metro_population"] for row in cities) > 1_000_000
    assert f"{job_count('actors', cities[0]):,}" in fits(cities[0], parse_query("high jobs(actors)"))


@pytest.mark.parametrize(
    ("industry", "expected"),
    [
        ("oil", "Houston, TX"),
        ("biotech", "Boston, MA"),
        ("finance", "New York, NY"),
        ("government", "Washington, DC"),
    ],
)
def test_an_industry_leads_to_its_centers(industry, expected):
    assert expected in names(f"high industry({industry})")[:2]


@pytest.mark.parametrize("text", ["earns nurse", "earns 74000", "earns teacher; state in VT"])
def test_where_pay_goes_furthest_is_ordered_by_what_is_left(text):
    left = [budget["left"] for budget in find(f"{text}; high left_over").budget()["cities"]]
    assert len(left) == 4 and left == sorted(left, reverse=True)


def test_a_suburb_stays_in_its_metro_area():
    found = find("metro in Chicago, IL; city not in Chicago, IL; high school_scores")
    assert [row["metro"] for row in found.cities] == [city("Chicago, IL")["metro"]] * 4
    assert min(row["degree_percent"] for row in found.cities) > 60 and not found.references


def test_a_cheap_beach_is_at_the_beach():
    assert all(
        row["beach_miles"] <= 10 and row["rent_2br"] < 1600
        for row in find("low beach_miles; low rent").cities
    )


def test_a_small_town_has_a_center_of_its_own_and_is_no_enclave_of_a_big_city():
    for row in find("low population; high outdoors; high arts").cities:
        assert row["population"] < 100_000 and (row["metro_population"] or 0) < 1_000_000


def test_ruling_out_a_city_passes_over_its_neighbors_unless_they_are_asked_for():
    home = city("Los Angeles, CA")["metro"]
    film = "high industry(film); city not in Los Angeles, CA"
    assert home not in [row["metro"] for row in find(film).cities]
    assert find(f"{film}; miles_to(Los Angeles, CA) <= 150").cities[0]["metro"] == home


def test_every_city_offered_to_someone_who_wants_to_be_near_a_town_is_near_it():
    assert all(figure(row, "miles_to(Orlando, FL)") < 30 for row in find("low miles_to(Orlando, FL)").cities)
    for town in ("Denver, CO", "Seattle, WA", "San Diego, CA"):
        cheap = find(f"low miles_to({town}); low rent").cities
        assert all(figure(row, f"miles_to({town})") < 110 for row in cheap)


def test_a_family_is_offered_homes_that_its_income_could_pay_for():
    wishes = "high school_scores; low violent_crime; children 2"
    assert max(row["home_value"] for row in find(f"{wishes}; earns 70000").cities) < 450_000
    assert max(row["home_value"] for row in find(f"{wishes}; earns 400000").cities) > 600_000


def test_four_seasons_with_an_easy_winter_are_neither_the_tropics_nor_the_far_north():
    assert all(33 < row["january_mean_f"] < 50 for row in find("high seasons; high january_mean_f").cities)


def test_someone_who_wants_an_airport_gets_a_large_metro_area():
    assert all(row["metro_population"] > 2_000_000 for row in find("low airport_miles").cities)


def test_a_city_that_serves_a_wish_is_not_also_praised_for_what_nobody_asked():
    found = find("high sunshine")
    assert ";" not in fits(found.cities[0], found.query)


def test_figures_for_a_few_cities_give_way_to_a_stand_in_except_among_those_cities():
    colorado = [row for row in load_table().rows if row["state"] == "CO"]
    add_layer(Layer("FEMA", "2023", {row["geoid"]: {"hurricane_risk": 1} for row in colorado}))
    anywhere = find("low hurricane_risk")
    assert {row["state"] for row in anywhere.cities} != {"CO"}
    assert "hurricanes" in anywhere.measures and "stands in" in anywhere.side_notes()[0]
    assert "hurricane_risk" in find("state in CO; low hurricane_risk").measures


def test_a_loose_stand_in_is_named_beside_the_pick():
    assert "poverty rate stands in" in find("low violent_crime").gaps()[0]
    assert find("low hot_days").gaps() == []


def test_a_label_is_true_by_an_everyday_standard():
    add_layer(Layer("FBI", "2024", {row["geoid"]: {"violent_crime": 100} for row in load_table().rows[100:]}))
    add_layer(Layer("FBI", "2024", {city("Knoxville, TN")["geoid"]: {"violent_crime": 340}}))
    query = parse_query("low elevation_ft; low violent_crime")
    assert drawback(city("Knoxville, TN"), query) == NO_DRAWBACK
    assert "high altitude" in drawback(city("Santa Fe, NM"), parse_query("low elevation_ft"))


def test_a_drawback_is_serious_or_touches_the_request():
    nothing = parse_query("any")
    knoxville = city("Knoxville, TN")
    assert drawback(knoxville | {"airport_miles": 49}, nothing) == NO_DRAWBACK
    assert "airport" in drawback(knoxville | {"airport_miles": 160}, nothing)
    assert "airport" in drawback(knoxville | {"airport_miles": 90}, parse_query("low airport_miles"))
    assert "cold winters" in drawback(city("Fargo, ND"), nothing)
    assert "cold winters" not in drawback(city("Fargo, ND"), parse_query("high snow_in"))


def test_a_comparison_of_job_markets_agrees_with_its_reasons():
    found = find("compare Orlando, FL | Los Angeles, CA; high jobs(actors)")
    winner, loser = found.cities
    assert winner["name"] in drawback(loser, found.query)
    assert figure(winner, "jobs(actors)") and loser["name"] not in drawback(winner, found.query)


def test_every_measure_has_words_and_thresholds():
    assert TRAITS.keys() == MEASURES.keys() == THRESHOLDS.keys() | {"taxes_wages"}
    assert all(low < high for low, high, _ in THRESHOLDS.values())
