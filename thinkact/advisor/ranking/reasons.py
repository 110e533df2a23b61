"""Why a city fits and what is against it, in words made from its row."""

from thinkact.advisor.query.language import find_city
from thinkact.advisor.query.wishes import CATEGORIES, Limit, Preference, Query, listed
from thinkact.advisor.ranking.likeness import shared
from thinkact.advisor.ranking.rank import HINT, scored_preferences
from thinkact.cities.figures import (
    about_the_same,
    column,
    figure,
    measure_of,
    place_in,
    rank_among,
    shown,
    trait_of,
)
from thinkact.cities.table import Row
from thinkact.cities.traits import TRAITS
from thinkact.cities.units import in_metric

STRENGTH, WEAKNESS = 0.72, 0.62
"""A figure earns a word like "warm" or "cold" once it is further that way than this share of cities."""
COLLEGE_TOWN = 15
"""The percentage of residents who are students."""
_STRENGTHS = ("weekly_wage", "degree_percent", "home_value", "commute_minutes", "mild_months", "sunshine")


def fits(row: Row, query: Query) -> str:
    points: dict[str, str] = {}
    for model in map(find_city, query.like):
        if alike := [measure_of(key).label for key in shared(model, row)[:3]]:
            points[model["name"]] = f"like {model['name']} in {listed(alike)}"
    for wish in scored_preferences(query):
        key, standing = wish.measure, _standing(row, wish.measure, wish.direction)
        if figure(row, key) is None or _better_rival(row, query, wish):
            continue
        if equals := _equals(row, query, key):
            points[key] = f"{_fact(row, key, query)}, about the same as {listed(equals)}"
        elif standing >= STRENGTH:
            points[key] = _trait(row, key, wish.direction, query)
        elif (standing >= 0.5 or _rivals(row, query, key)) and wish.weight > HINT:
            points[key] = _fact(row, key, query)
    for limit in query.limits:
        if limit.measure not in CATEGORIES and limit.is_met(row):
            points.setdefault(limit.measure, _fact(row, limit.measure, query))
    unasked = [key for key in _STRENGTHS if key not in points and key not in _own_terms(query)]
    for key in sorted(unasked, key=lambda key: -_standing(row, key, TRAITS[key].usually)):
        if len(points) < 2 and _standing(row, key, TRAITS[key].usually) >= STRENGTH:
            points[key] = _trait(row, key, TRAITS[key].usually, query)
    return "; ".join(points.values()) or _fact(row, "population", query)


def drawback(row: Row, query: Query) -> str:
    if missed := [limit for limit in query.limits if not limit.is_met(row)]:
        return "; ".join(_miss(row, limit, query) for limit in missed)
    wishes = [wish for wish in scored_preferences(query) if wish.weight > HINT]
    for wish in sorted(wishes, key=lambda wish: -wish.weight):
        if figure(row, wish.measure) is None:
            return _fact(row, wish.measure, query)
        if rival := _better_rival(row, query, wish):
            return f"{_fact(row, wish.measure, query)}, where {rival['name']} does better"
    # Going against a wish counts for more than what the person did not bring up.
    faults = [
        (wish.measure, _opposite(wish.direction), 0.25)
        for wish in wishes
        if not _rivals(row, query, wish.measure)
    ]
    faults += [
        (key, _opposite(trait.usually), 0)
        for key, trait in TRAITS.items()
        if trait.warn and key not in _own_terms(query) and not _equals(row, query, key)
    ]
    if (row["students_percent"] or 0) >= COLLEGE_TOWN:  # students count as poor
        faults = [fault for fault in faults if fault[0] != "poverty_percent" or fault[2]]
    marked = [fault for fault in faults if _standing(row, *fault[:2]) >= WEAKNESS]
    if not marked:
        return "nothing stands out in these figures"
    key, direction, _ = max(marked, key=lambda fault: _standing(row, *fault[:2]) + fault[2])
    return _trait(row, key, direction, query)


def _rivals(row: Row, query: Query, key: str) -> list[Row]:
    """The other compared cities that have the figure."""
    others = (find_city(name) for name in query.compare if name != row["name"])
    return [city for city in others if figure(city, key) is not None]


def _better_rival(row: Row, query: Query, wish: Preference) -> Row | None:
    """The compared city that meets the wish best, if it beats this one by more than the measure's error."""
    key, sign = wish.measure, 1 if wish.direction == "high" else -1
    best = max([row, *_rivals(row, query, key)], key=lambda city: sign * figure(city, key))
    return None if about_the_same(key, figure(best, key), figure(row, key)) else best


def _equals(row: Row, query: Query, key: str) -> list[str]:
    """The other compared cities, if the measure tells this one from none of them."""
    rivals = _rivals(row, query, key)
    same = all(about_the_same(key, figure(row, key), figure(city, key)) for city in rivals)
    return [city["name"] for city in rivals] if same else []


def _own_terms(query: Query) -> set[str]:
    """The measures on which the person has said what is good enough."""
    keys = {p.measure for p in scored_preferences(query)} | {limit.measure for limit in query.limits}
    keys |= {"weekly_wage"} if query.earns else set()
    return keys | set(query.ignore) | ({"rent_2br"} if keys & {"rent_1br", "rent_3br"} else set())


def _standing(row: Row, key: str, direction: str) -> float:
    """The share of cities that this one passes in that direction."""
    if (value := figure(row, key)) is None:
        return 0.5
    middle = trait_of(key).middle
    rank = rank_among(column(key), value) if middle is None else min(max(0.5 + (value - middle) / 40, 0), 1)
    return float(rank if direction == "high" else 1 - rank)


def _trait(row: Row, key: str, direction: str, query: Query) -> str:
    trait = trait_of(key)
    if not (trait.figure and trait.name(direction)):
        return _fact(row, key, query)
    return f"{trait.name(direction)} ({_worded(row, key, query)})"


def _worded(row: Row, key: str, query: Query) -> str:
    form = trait_of(key).figure
    return (in_metric(form) if query.metric else form).format(shown(row, key, query.metric))


def _fact(row: Row, key: str, query: Query) -> str:
    label, value = measure_of(key, query.metric).label, shown(row, key, query.metric)
    if figure(row, key) is None:
        return f"there is no figure for its {label}"
    if (place := place_in(key)) == row["name"]:
        return "the very place that you want to be near"
    if place:
        return f"in {place}" if figure(row, key) == 0 and "," not in place else f"{value} from {place}"
    if key == "taxes_wages":
        return TRAITS[key].name("high" if row[key] else "low")
    if key == "mountains_ft":  # "mountains nearby 40 feet" would say the opposite
        return _worded(row, key, query)
    return f"{label} {value}"


def _miss(row: Row, limit: Limit, query: Query) -> str:
    if limit.measure in CATEGORIES or isinstance(limit.value, bool):
        return f'misses your limit "{limit.text}"'
    fact, most = _fact(row, limit.measure, query), measure_of(limit.measure).show(limit.value, query.metric)
    return fact if figure(row, limit.measure) is None else f"{fact}, against your limit of {most}"


def _opposite(direction: str) -> str:
    return "low" if direction == "high" else "high"
