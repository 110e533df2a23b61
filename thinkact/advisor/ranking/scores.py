"""Scores every city from 0 to 1 on one measure."""

from collections import defaultdict

import numpy as np

from thinkact.advisor.query.wishes import Preference
from thinkact.cities.figures import (
    about_the_same,
    curved,
    figures,
    in_order,
    measure_of,
    per_table,
    rank_among,
    split_key,
)
from thinkact.cities.nearby import Array
from thinkact.cities.occupations import job_market_score
from thinkact.cities.scales import log_ramp, ramp
from thinkact.cities.table import load_table

EXPECTATIONS = {
    "low miles_to": (250, 15),
    "low beach_miles": (40, 4),
    "low coast_miles": (70, 5),
    "low great_lake_miles": (50, 3),
    "low ski_miles": (120, 25),
    "low national_park_miles": (200, 30),
    "low college_miles": (40, 2),
    "low airport_miles": (100, 12),
    "low rent_1br": (2000, 950),
    "low rent_2br": (2400, 1200),
    "low rent_3br": (3200, 1600),
    "low asking_rent": (2600, 1250),
    "low home_value": (700_000, 230_000),
    "high population": (100_000, 1_500_000),
    "low population": (150_000, 50_000),
    "low metro_population": (2_000_000, 250_000),
    "high mountains_ft": (900, 4500),
    "high snow_in": (15, 60),
    "high seniors_percent": (14, 28),
    "high black_percent": (8, 40),
    "high hispanic_percent": (12, 55),
    "high asian_percent": (4, 28),
}
"""For wishes that people judge against a standard: the figure that fails them, and the one that satisfies.

A beach 40 miles off is no beach, although most of the country is further from one.
"""
ENOUGH = {
    "low population": 50_000,
    "low airport_miles": 30,
    "high good_hospitals": 3,
    "low home_value": 180_000,
}
"""For wishes that can be fully met: the figure beyond which a city is no better, unless it is a must-have."""
OUTLIERS = 0.02
"""This share of cities, the best on a measure, count as about equally good."""
HOPELESS = 0.1
"""This share of cities, the worst on a measure, count as about equally bad."""


def measure_scores(preference: Preference, scale: Array, comparing: bool = False) -> Array:
    """Return each city's score for a preference, mostly by the size of its figure and partly by its rank.

    Args:
        preference: The measure, and which way it is wanted.
        scale: The positions of the cities that set what counts as high or low.
        comparing: Treat a gap within the measure's error as a tie.

    Returns:
        A score from 0 to 1 for each row of the table. An unknown figure scores 0.
    """
    key = preference.measure
    values = ranking_figures(key)
    wish = f"{preference.direction} {split_key(key)[0]}"
    if comparing:
        values = _tied_with_the_best(preference, values, scale)
    elif wish in ENOUGH and preference.weight <= 1:
        at_most_enough = np.minimum if preference.direction == "high" else np.maximum
        values = at_most_enough(values, ENOUGH[wish])
    goodness = values if split_key(key)[0] == "jobs" else curved(key, values)
    if preference.direction == "low":
        goodness = -goodness
    ordered = in_order(goodness[scale])
    if not ordered.size:
        return np.zeros(len(values))

    worst, best = np.quantile(ordered, [HOPELESS, 1 if _has_no_ceiling(preference) else 1 - OUTLIERS])
    if comparing or worst == best:
        worst, best = ordered[[0, -1]]
    size = ramp(goodness, worst, best) if worst < best else 0.5
    expectation = EXPECTATIONS.get(wish)
    if expectation and not comparing:
        # The relative score still orders the cities where all of them fail, or all of them satisfy.
        size = 0.7 * log_ramp(values, *expectation) + 0.3 * size
    return np.where(np.isnan(values), 0, 0.8 * size + 0.2 * rank_among(ordered, goodness))


@per_table
def ranking_figures(key: str) -> Array:
    """Return the figures by which cities are ranked on a measure. For most, those are the ones shown."""
    name, argument = split_key(key)
    if name == "jobs":  # A high share of very few jobs is no job market.
        return np.array([job_market_score((argument,), row) for row in load_table().rows], float)
    if key == "metro_population":  # A town outside any metro area is an area of its own.
        return np.where(np.isnan(figures(key)), figures("population"), figures(key))
    return figures(key)


@per_table
def community_size_scores(key: str) -> Array:
    """Return a score from 0 to 1 for how many of a group live in each city's metro area."""
    areas = [row["metro_code"] or row["geoid"] for row in load_table().rows]
    residents = np.nan_to_num(figures(key)) / 100 * figures("population")
    totals: dict[str, float] = defaultdict(float)
    for area, count in zip(areas, residents, strict=True):
        totals[area] += count
    largest = max(totals.values())
    return log_ramp(np.array([totals[area] for area in areas]), largest / 200, largest / 3)


def _has_no_ceiling(preference: Preference) -> bool:
    """Return True if the very best cities are far better than the merely good, as the largest are."""
    key = preference.measure
    is_open_ended = measure_of(key).unit in ("people", "score", "times")
    return preference.direction == "high" and is_open_ended


def _tied_with_the_best(preference: Preference, values: Array, scale: Array) -> Array:
    """Return the figures, with those that are within the measure's error of the best set equal to it."""
    ordered = in_order(values[scale])
    if not ordered.size:
        return values
    best = ordered[-1] if preference.direction == "high" else ordered[0]
    tied = values.copy()
    for at in scale:
        if about_the_same(preference.measure, values[at], best):
            tied[at] = best
    return tied
