"""Scores every city from 0 to 1: for one wish, and for its general appeal."""

import numpy as np

from thinkact.advisor.query.wishes import Preference, Query
from thinkact.cities.figures import about_the_same, curved, figures, in_order, per_table, rank_among
from thinkact.cities.nearby import Array
from thinkact.cities.places import is_hub
from thinkact.cities.table import load_table
from thinkact.cities.traits import TRAITS

APPEAL = {
    "population": 0.3,
    "hub": 0.2,
    "degree_percent": 0.3,
    "home_value": 0.15,
    "poverty_percent": 0.1,
    "commute_minutes": 0.08,
    "july_mean_f": 0.08,
    "job_growth_percent": 0.05,
    "mainland": 0.35,
}
"""What a sensible friend weighs unasked: a real city, not a suburb, doing well, not too dear or remote.

Politics and the make-up of a population are never among them.
"""
DISTRESS, SMALLNESS = 0.4, 0.2
"""Held against a place however strong the wishes, as poor or tiny places lead on many measures."""
# From where each begins to count, to where it counts in full.
POOR, FEW_DEGREES, SMALL = (14, 25), (40, 22), (40_000, 5_000)


def preference_scores(preference: Preference, scale: Array, comparing: bool = False) -> Array:
    """Half by rank and half by size, among the cities at the positions in `scale`. Unknown scores nothing."""
    key, values = preference.measure, figures(preference.measure)
    if comparing:
        values = _tied_with_the_best(preference, values, scale)
    ordered = in_order(values[scale])
    if not ordered.size:
        return np.zeros(len(values))
    # Unless the wish is a strong one, the best few are equally good, and general appeal chooses among them.
    tail = len(ordered) // 60 if preference.weight < 2 else 0
    least, most = ordered[[tail, -1 - tail]] if ordered[tail] < ordered[-1 - tail] else ordered[[0, -1]]
    values = values.clip(least, most)
    low, high = curved(key, least), curved(key, most)
    size = (curved(key, values) - low) / (high - low) if high > low else 0.5
    height = (size + rank_among(ordered, values)) / 2
    return np.where(np.isnan(values), 0, height if preference.direction == "high" else 1 - height)


def appeal_scores(query: Query) -> Array:
    spoken_for = {*(preference.measure for preference in query.preferences), *query.ignore}
    return np.asarray(sum(APPEAL[part] * _appeal(part) for part in APPEAL if part not in spoken_for))


def misgivings(query: Query) -> Array:
    """Someone who wants somewhere cheap does not mean distressed, nor a village unless they say so."""
    # Poverty alone would count against college towns, and against large cities that are doing well.
    distress = _ramp("poverty_percent", POOR) * _ramp("degree_percent", FEW_DEGREES)
    smallness = _ramp("population", SMALL)
    minds_size = "population" not in [*query.measures, *query.ignore]
    return np.asarray(
        DISTRESS * distress * ("poverty_percent" not in query.ignore) + SMALLNESS * smallness * minds_size
    )


def _ramp(key: str, ends: tuple[float, float]) -> Array:
    """From 0 at the first figure to 1 at the second."""
    start, end = curved(key, np.array(ends))
    return np.asarray(np.nan_to_num((curved(key, figures(key)) - start) / (end - start)).clip(0, 1))


def _tied_with_the_best(preference: Preference, values: Array, scale: Array) -> Array:
    """A gap within the measure's error decides nothing."""
    values, ordered = values.copy(), in_order(values[scale])
    for at in scale if ordered.size else ():
        best = ordered[-1 if preference.direction == "high" else 0]
        if about_the_same(preference.measure, values[at], best):
            values[at] = best
    return values


@per_table
def _appeal(part: str) -> Array:
    rows = load_table().rows
    match part:
        case "hub":
            return np.array([is_hub(row) for row in rows])
        case "mainland":
            return np.array([row["state"] not in ("AK", "HI") for row in rows])
        case "population":
            return _ramp(part, (15_000, 240_000))
    wish = Preference(part, "high" if TRAITS[part].usually == "high" else "low")
    return preference_scores(wish, np.arange(len(rows)))
