"""What people also mean by a wish, beyond the one figure that names it.

Someone who wants to live without a car wants a real city, and not a town too poor to own one.
"""

import numpy as np

from thinkact.advisor.query.wishes import Preference, Query
from thinkact.advisor.ranking.appeal import hub_scores
from thinkact.advisor.ranking.scores import community_size_scores, measure_scores
from thinkact.advisor.ranking.stand_ins import usable_preference
from thinkact.cities.figures import figures, split_key
from thinkact.cities.nearby import Array
from thinkact.cities.scales import log_ramp

IMPLIED = {
    "high school_scores": {
        "high degree_percent": 0.3,
        "high household_income": 0.2,
        "high children_percent": 0.2,
    },
    "high children_percent": {"low poverty_percent": 0.25, "high degree_percent": 0.3},
    "low violent_crime": {"high household_income": 0.15},
    "high good_hospitals": {"high specialists": 0.35},
    "high density": {"high car_free_percent": 0.2, "high restaurants": 0.3},
    "high car_free_percent": {"high density": 0.2, "high restaurants": 0.3},
    "high transit_percent": {"high density": 0.1, "high restaurants": 0.3},
    "high walk_percent": {"high density": 0.2, "high restaurants": 0.3},
    "low median_age": {"high nightlife": 0.3, "high degree_percent": 0.2},
    "high population": {"high metro_population": 0.2},
    "high sunshine": {"low precipitation_in": 0.25},
    "high lakes_rivers": {"high outdoors": 0.25},
    "low population": {"high charm": 0.25, "low metro_population": 0.35},
    "low airport_miles": {"high metro_population": 0.45},
    "low rent_2br": {"low home_value": 0.2},
    "high diversity": {"high population": 0.3},
    "high democratic_percent": {"high degree_percent": 0.15, "high density": 0.15},
    "high job_growth_percent": {"high metro_population": 0.25},
    "high mountains_ft": {"high outdoors": 0.25},
    "low ski_miles": {"high snow_in": 0.2, "high mountains_ft": 0.15, "high outdoors": 0.1},
    "low coast_miles": {"low beach_miles": 0.3},
    "low beach_miles": {"high january_mean_f": 0.15, "high mild_months": 0.08, "high charm": 0.05},
    "high mild_months": {"high january_mean_f": 0.15, "low july_mean_f": 0.1},
    "high snow_in": {"low january_mean_f": 0.2},
}
"""For a wish: the other wishes that it implies, each with its share of the score."""
COMMUNITIES = ("black_percent", "hispanic_percent", "asian_percent")
COMMUNITY_SIZE_SHARE = 0.5
"""A community is large by its number as well as by its share."""
JOB_MARKET = ("jobs", "industry", "pay", "weekly_wage", "job_growth_percent")
"""These are measured for a whole metro area, but most of the work is in its main cities."""


def wish_scores(asked: Preference, query: Query, scale: Array) -> Array:
    """Return each city's score from 0 to 1 for a wish that has figures or a stand-in, with what it implies.

    `scale` holds the positions of the cities that set what counts as high or low.
    """
    usable = usable_preference(asked, query)
    assert usable, f"{asked.clause} has no figures"
    if query.compare:  # A verdict between named cities follows the figures that are shown.
        return measure_scores(usable, scale, comparing=True)
    own = measure_scores(usable, scale)
    if usable.direction == "high" and split_key(usable.measure)[0] in JOB_MARKET:
        own = own * (0.65 + 0.35 * _is_a_main_city())
    if asked.measure in COMMUNITIES:
        return (1 - COMMUNITY_SIZE_SHARE) * own + COMMUNITY_SIZE_SHARE * community_size_scores(asked.measure)

    implied = _implied_by(asked, query)
    scores = [own, *(measure_scores(wish, scale) for wish in implied)]
    shares = [wish.weight for wish in implied]
    return np.asarray(np.average(scores, axis=0, weights=[1 - sum(shares), *shares]))


def _is_a_main_city() -> Array:
    """Return 1 for the first city of a metro area and for any large city, falling to 0 for a small suburb."""
    return np.asarray(np.maximum(hub_scores(), log_ramp(figures("population"), 40_000, 400_000)))


def _implied_by(asked: Preference, query: Query) -> list[Preference]:
    """Return the implied wishes, except on measures that the user waved off or wants the other way."""
    implied = []
    for clause, share in IMPLIED.get(f"{asked.direction} {asked.measure}", {}).items():
        direction, key = clause.split()
        is_opposed = any(wish.measure == key and wish.direction != direction for wish in query.preferences)
        if key not in query.ignore and not is_opposed:
            implied.append(Preference(key, "high" if direction == "high" else "low", share))
    return implied
