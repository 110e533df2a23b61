"""What a sensible friend weighs unasked. Politics and the make-up of a population are never part of it."""

import numpy as np

from thinkact.advisor.query.wishes import Preference, Query
from thinkact.advisor.ranking.scores import measure_scores
from thinkact.cities.figures import figures, per_table
from thinkact.cities.nearby import Array
from thinkact.cities.places import is_hub
from thinkact.cities.scales import log_ramp
from thinkact.cities.table import load_table
from thinkact.cities.traits import TRAITS

CITY_APPEAL = {
    "population": 0.24,
    "hub": 0.15,
    "degree_percent": 0.2,
    "restaurants": 0.08,
    "outdoors": 0.04,
    "home_value": 0.14,
    "poverty_percent": 0.04,
    "commute_minutes": 0.05,
    "july_mean_f": 0.03,
    "job_growth_percent": 0.03,
}
"""A real city, not a suburb, that is doing well, with things to do, and not too dear. They add up to 1."""
TOWN_APPEAL = {
    "town_size": 0.25,
    "hub": 0.25,
    "charm": 0.2,
    "degree_percent": 0.1,
    "outdoors": 0.05,
    "home_value": 0.15,
}
"""For someone who wants a small place: a town with a center of its own, and enough people to keep it open."""
NEIGHBORHOOD_APPEAL = {
    "degree_percent": 0.4,
    "poverty_percent": 0.2,
    "charm": 0.15,
    "town_size": 0.15,
    "restaurants": 0.1,
}
"""For someone who has chosen their metro area, whose places share one job market and one climate."""
RETIREE_APPEAL = {"january_mean_f": 0.3, "home_value": 0.2, "seniors_percent": 0.2}
"""Added for a retired household."""


def appeal_scores(query: Query) -> Array:
    """Return each city's general appeal from 0 to 1, leaving out what the user has a view on."""
    parts = list(_appeal_for(query).items())
    if query.household.retired:
        parts += RETIREE_APPEAL.items()
    left_out = {*(preference.measure for preference in query.preferences), *query.ignore}
    scores = np.zeros(len(load_table().rows))
    for part, weight in parts:
        if part not in left_out:
            scores += weight * _part_scores(part)
    return scores / sum(weight for _, weight in parts)


def prefers_a_city(query: Query) -> bool:
    """Return False if the user asks for a small place, or does not mind its size."""
    wishes = {(wish.direction, wish.measure) for wish in query.preferences}
    if wishes & {("low", "population"), ("high", "charm")} or "population" in query.ignore:
        return False
    ceilings = [limit.value for limit in query.limits if limit.measure == "population" and "<" in limit.op]
    return not any(ceiling <= 50_000 for ceiling in ceilings)


def has_chosen_a_metro(query: Query) -> bool:
    """Return True if the user must live in a metro area that they name."""
    return any(limit.measure == "metro" and limit.op == "in" for limit in query.limits)


def hub_scores() -> Array:
    """Return 1 for each city that is the first of its metro area or lies in none, and 0 for the others."""
    return _part_scores("hub")


def _appeal_for(query: Query) -> dict[str, float]:
    if has_chosen_a_metro(query):
        return NEIGHBORHOOD_APPEAL
    return CITY_APPEAL if prefers_a_city(query) else TOWN_APPEAL


@per_table
def _part_scores(part: str) -> Array:
    rows = load_table().rows
    match part:
        case "hub":
            return np.array([is_hub(row) for row in rows], float)
        case "population":
            return log_ramp(figures(part), 15_000, 300_000)
        case "town_size":
            return log_ramp(figures("population"), 5_000, 40_000)
        case "home_value":  # Unasked, only high prices count: very low ones are no recommendation.
            return log_ramp(figures(part), 1_100_000, 450_000)
    wish = Preference(part, "high" if TRAITS[part].usually == "high" else "low")
    return measure_scores(wish, np.arange(len(rows)))
