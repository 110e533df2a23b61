"""Why a city fits and what is against it, in words made from its row."""

from thinkact.advisor.query.borderline import is_borderline
from thinkact.advisor.query.language import find_city
from thinkact.advisor.query.wishes import CATEGORIES, Limit, Preference, Query
from thinkact.advisor.ranking.labels import (
    earns_label,
    is_serious,
    labelled,
    plain_fact,
    ranking_figure,
    standing,
)
from thinkact.advisor.ranking.likeness import shared
from thinkact.advisor.ranking.rank import HINT, scored_preferences
from thinkact.cities.figures import about_the_same, figure, measure_of, split_key
from thinkact.cities.table import RENT_COLUMNS, Row
from thinkact.cities.thresholds import THRESHOLDS
from thinkact.cities.traits import TRAITS
from thinkact.cities.wording import join_words

NO_DRAWBACK = "nothing stands out in these figures"
_GENERAL_STRENGTHS = (
    "weekly_wage",
    "degree_percent",
    "home_value",
    "commute_minutes",
    "mild_months",
    "sunshine",
    "outdoors",
    "restaurants",
)
_COSTS = {*RENT_COLUMNS, "asking_rent", "home_value", "monthly_payment", "price_level", "left_over"}


def fits(row: Row, query: Query) -> str:
    """Return the city's good points, joined by semicolons: the wishes it serves, then the limits."""
    points: dict[str, str] = {}
    for model in map(find_city, query.like):
        if alike := [measure_of(key).label for key in shared(model, row)[:3]]:
            points[model["name"]] = f"like {model['name']} in {join_words(alike)}"
    for wish in scored_preferences(query):
        if point := _point_for(row, wish, query):
            points[wish.measure] = point
    for limit in query.limits:
        if limit.measure not in CATEGORIES and limit.is_met(row):
            points.setdefault(limit.measure, plain_fact(row, limit.measure, query))
            if is_borderline(row, limit):
                points[limit.measure] += " (borderline)"
    if not points:
        for key in _general_strengths(row, query)[:2]:
            points[key] = labelled(row, key, TRAITS[key].usually, query)
    return "; ".join(points.values()) or plain_fact(row, "population", query)


def drawback(row: Row, query: Query) -> str:
    """Return the main thing against the city, or `NO_DRAWBACK`.

    In order, that is a limit that it misses, a wish that it fails, or a serious fault.
    """
    if missed := [limit for limit in query.limits if not limit.is_met(row)]:
        return "; ".join(_missed_limit(row, limit, query) for limit in missed)
    wishes = [wish for wish in scored_preferences(query) if wish.weight > HINT]
    wishes.sort(key=lambda wish: -wish.weight)
    for wish in wishes:
        if figure(row, wish.measure) is None:
            return plain_fact(row, wish.measure, query)
        if rival := _better_rival(row, query, wish):
            return f"{plain_fact(row, wish.measure, query)}, where {rival['name']} does better"
    for wish in wishes:
        if _beats_the_model(row, wish, query):
            continue
        unwanted = _opposite(wish.direction)
        if earns_label(row, wish.measure, unwanted) and not _rivals(row, query, wish.measure):
            return labelled(row, wish.measure, unwanted, query)
    if faults := _serious_faults(row, query):
        worst = min(faults, key=lambda key: standing(row, key, TRAITS[key].usually))
        return labelled(row, worst, _opposite(TRAITS[worst].usually), query)
    return NO_DRAWBACK


def _point_for(row: Row, wish: Preference, query: Query) -> str:
    """Return how the city serves a wish, or "" if it does not."""
    key = wish.measure
    if figure(row, key) is None or _better_rival(row, query, wish):
        return ""
    if equals := _equals(row, query, key):
        return f"{plain_fact(row, key, query)}, about the same as {join_words(equals)}"
    if earns_label(row, key, wish.direction):
        return labelled(row, key, wish.direction, query)
    is_fair = standing(row, key, wish.direction) >= 0.5 and not earns_label(
        row, key, _opposite(wish.direction)
    )
    if wish.weight > HINT and (is_fair or _rivals(row, query, key)):
        return plain_fact(row, key, query)
    return ""


def _beats_the_model(row: Row, wish: Preference, query: Query) -> bool:
    """Return True if the user wants a city like another but better in this way, and this one clearly is."""
    if not query.like:
        return False
    model = find_city(query.like[0])
    gap = ranking_figure(row, wish.measure) - ranking_figure(model, wish.measure)
    is_better = gap > 0 if wish.direction == "high" else gap < 0
    return is_better and not _is_a_tie(row, model, wish.measure)


def _general_strengths(row: Row, query: Query) -> list[str]:
    """Return the measures that nobody brought up and on which the city does well, its best first."""
    spoken_for = _spoken_for(query)
    keys = [
        key
        for key in _GENERAL_STRENGTHS
        if key not in spoken_for and earns_label(row, key, TRAITS[key].usually)
    ]
    return sorted(keys, key=lambda key: -standing(row, key, TRAITS[key].usually))


def _serious_faults(row: Row, query: Query) -> list[str]:
    """Return the measures that nobody brought up and on which the city does very badly."""
    excused = _spoken_for(query)
    if earns_label(row, "students_percent", "high"):
        excused.add("poverty_percent")  # The Census counts students as poor.
    return [
        key
        for key in THRESHOLDS
        if key not in excused and is_serious(row, key) and not _equals(row, query, key)
    ]


def _spoken_for(query: Query) -> set[str]:
    """Return the measures on which the user has said what is good enough, or that this settles too."""
    wishes = scored_preferences(query)
    keys = {split_key(key)[0] for key in [*query.measures, *query.ignore, *(wish.measure for wish in wishes)]}
    if query.earns:
        keys.add("weekly_wage")
    if keys & {*RENT_COLUMNS, "asking_rent"}:
        keys.add("rent_2br")
    if keys & _COSTS:  # A renter's budget makes home prices irrelevant, and a buyer's does the same for rent.
        keys.add("rent_2br" if query.is_buying else "home_value")
    if "monthly_payment" in keys:
        keys.add("home_value")
    if any(wish.direction == "high" and wish.measure == "snow_in" for wish in wishes):
        keys.add("january_mean_f")
    return keys


def _rivals(row: Row, query: Query, key: str) -> list[Row]:
    """Return the other compared cities that have the figure."""
    others = (find_city(name) for name in query.compare if name != row["name"])
    return [city for city in others if figure(city, key) is not None]


def _better_rival(row: Row, query: Query, wish: Preference) -> Row | None:
    """Return the compared city that serves the wish best, if it beats this one by more than the error."""
    key = wish.measure
    best_of = max if wish.direction == "high" else min
    best = best_of([row, *_rivals(row, query, key)], key=lambda city: ranking_figure(city, key))
    return None if _is_a_tie(row, best, key) else best


def _equals(row: Row, query: Query, key: str) -> list[str]:
    """Return the other compared cities' names, if the measure tells this city from none of them."""
    rivals = _rivals(row, query, key)
    if all(_is_a_tie(row, rival, key) for rival in rivals):
        return [rival["name"] for rival in rivals]
    return []


def _is_a_tie(a: Row, b: Row, key: str) -> bool:
    return about_the_same(key, ranking_figure(a, key), ranking_figure(b, key))


def _missed_limit(row: Row, limit: Limit, query: Query) -> str:
    if limit.measure in CATEGORIES or isinstance(limit.value, bool):
        return f'misses your limit "{limit.text}"'
    fact = plain_fact(row, limit.measure, query)
    if figure(row, limit.measure) is None:
        return fact
    return f"{fact}, against your limit of {measure_of(limit.measure).show(limit.value, query.metric)}"


def _opposite(direction: str) -> str:
    return "low" if direction == "high" else "high"
