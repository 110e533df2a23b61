"""Filters the table by a query's limits, and orders what is left by its preferences."""

import math
import statistics
from collections.abc import Callable
from dataclasses import replace

from thinkact.advisor.query.language import find_city
from thinkact.advisor.query.wishes import Preference, Query
from thinkact.advisor.ranking.likeness import Likeness
from thinkact.cities.figures import (
    curve_of,
    figure,
    has_figures,
    known,
    measure_of,
    per_table,
    place_in,
    rank_among,
)
from thinkact.cities.places import is_hub
from thinkact.cities.table import Row, load_table, miles_between
from thinkact.cities.traits import TRAITS

Score = Callable[[Row], float]

APPEAL_WEIGHT = 0.5
"""How much general appeal counts beside the preferences, which together count 1."""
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
"""What a sensible friend weighs unasked: a real city, not a suburb, doing well, not too dear or remote."""
NEARNESS = 0.2


def candidates(query: Query) -> list[Row]:
    """The cities in question, before any limit."""
    if query.compare:
        return list(map(find_city, query.compare))
    models = list(map(find_city, query.like))
    return [row for row in load_table().rows if not any(_same_metro(row, model) for model in models)]


@per_table
def matches(query: Query) -> list[Row]:
    """The cities that meet every limit, the best first."""
    return ranked(
        [row for row in candidates(query) if all(limit.is_met(row) for limit in query.limits)], query
    )


def ranked(rows: list[Row], query: Query, appeal: bool = True) -> list[Row]:
    """Without `appeal`, and in a comparison, general appeal only breaks ties."""
    # Among a handful of matches, a small gap would outweigh all else. In a comparison it should.
    scale = rows if len(rows) >= 20 or query.compare else load_table().rows
    wishes = [(_wish_score(p, query, scale), p.weight) for p in scored_preferences(query)]
    # Someone who will go 150 miles from their mother would still sooner go 50.
    distances = {limit.measure for limit in query.limits if place_in(limit.measure) and "<" in limit.op}
    distances -= {preference.measure for preference in query.preferences}
    nearness = [_preference_score(Preference(key, "low"), scale) for key in sorted(distances)]
    asked = sum(weight for _, weight in wishes)
    wishes += [(_likeness_score(find_city(name), query, rows), 2 * max(asked, 1)) for name in query.like]
    strongest = max([1, *(preference.weight for preference in query.preferences)])
    appeal_weight = 1e-6 if query.compare or not appeal else APPEAL_WEIGHT / strongest**2
    spoken_for = {*(preference.measure for preference in query.preferences), *query.ignore}
    general = [_appeal(part) for part in APPEAL if part not in spoken_for]

    def score(row: Row) -> float:
        unasked = sum(part[row["geoid"]] for part in general) + NEARNESS * sum(near(row) for near in nearness)
        return _blend(wishes, row) + appeal_weight * unasked

    return sorted(rows, key=score, reverse=True)


def spread_out(rows: list[Row], count: int, fewest: int = 3) -> list[Row]:
    """The first rows that are real alternatives to each other. Neighbours fill in only where few are."""
    chosen: list[Row] = []
    passes: list[tuple[Callable[[Row, Row], bool], int]] = [
        (lambda a, b: _same_metro(a, b) or miles_between(a, b) < 50, count),
        (_same_metro, count),
        (lambda a, b: a is b, fewest),
    ]
    for too_close, wanted in passes:
        for row in rows:
            if len(chosen) < wanted and not any(too_close(row, other) for other in chosen):
                chosen.append(row)
    return sorted(chosen, key=rows.index)


def scored_preferences(query: Query) -> list[Preference]:
    """The preferences that have figures, or a stand-in that has."""
    wanted = [*query.preferences]
    for limit in query.limits:
        if not has_figures(limit.measure):
            wanted.append(Preference(limit.measure, "low" if "<" in limit.op else "high", 0.4))
    scored = (p if has_figures(p.measure) else stand_in_for(p) for p in wanted)
    return list({p.measure: p for p in scored if p}.values())


def stand_in_for(preference: Preference) -> Preference | None:
    key = TRAITS[preference.measure].stand_in
    high = (preference.direction == "high") != key.startswith("-")
    return replace(preference, measure=key.lstrip("-"), direction="high" if high else "low") if key else None


def _blend(wishes: list[tuple[Score, float]], row: Row) -> float:
    """The weighted mean, pulled down by the worst, since failing one wish badly spoils a city."""
    if not wishes:
        return 0
    scores, weights = [score(row) for score, _ in wishes], [weight for _, weight in wishes]
    worst = min(score for score, weight in zip(scores, weights, strict=True) if weight >= max(weights) / 2)
    return 0.7 * statistics.fmean(scores, weights) + 0.3 * worst


def _wish_score(preference: Preference, query: Query, rows: list[Row]) -> Score:
    """Someone who wants a city like another, but cheaper, is after a saving and not the cheapest town."""
    if query.like and preference.direction == "low" and measure_of(preference.measure).unit == "dollars":
        return _saving_score(find_city(query.like[0]), preference.measure)
    return _preference_score(preference, rows)


def _preference_score(preference: Preference, rows: list[Row]) -> Score:
    """Half by rank and half by size. An unknown figure scores nothing."""
    key = preference.measure
    values = known(rows, key)
    if not values:
        return lambda row: 0
    curve = curve_of(key)
    # Unless the wish is a strong one, the best few are equally good, and general appeal chooses among them.
    tail = len(values) // 60 if preference.weight < 2 else 0
    least, most = values[tail], values[-1 - tail]
    if least == most:
        least, most = values[0], values[-1]
    low, high = curve(least), curve(most)

    def score(row: Row) -> float:
        if (value := figure(row, key)) is None:
            return 0
        value = min(max(value, least), most)
        size = (curve(value) - low) / (high - low) if high > low else 0.5
        height = (size + rank_among(values, value)) / 2
        return height if preference.direction == "high" else 1 - height

    return score


def _likeness_score(model: Row, query: Query, rows: list[Row]) -> Score:
    likeness = Likeness(model, leave_out={preference.measure for preference in query.preferences})
    nearest = min(map(likeness.distance, rows), default=0)
    return lambda row: math.exp(1.5 * (nearest - likeness.distance(row)))


def _saving_score(model: Row, key: str) -> Score:
    """Nobody leaves San Diego to save 3%. A quarter off is worth the move."""
    return lambda row: min(max(4 * (1 - row[key] / model[key]), 0), 1) if row[key] and model[key] else 0


@per_table
def _appeal(part: str) -> dict[str, float]:
    rows = load_table().rows
    score: Score | None = {"hub": is_hub, "population": _size, "mainland": _is_mainland}.get(part)
    score = score or _preference_score(
        Preference(part, "high" if TRAITS[part].usually == "high" else "low"), rows
    )
    return {row["geoid"]: APPEAL[part] * score(row) for row in rows}


def _size(row: Row) -> float:
    """From 0 at 15,000 people to 1 at about 250,000."""
    return min(max(math.log(row["population"] / 15_000, 16), 0), 1)


def _is_mainland(row: Row) -> bool:
    return row["state"] not in ("AK", "HI")


def _same_metro(a: Row, b: Row) -> bool:
    return a["geoid"] == b["geoid"] or (a["metro_code"] is not None and a["metro_code"] == b["metro_code"])
