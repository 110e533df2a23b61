"""Why a city fits and what is against it, in words made from its row."""

from thinkact.advisor.query.language import find_city
from thinkact.advisor.query.wishes import CATEGORIES, Limit, Preference, Query, listed
from thinkact.advisor.ranking.likeness import Likeness
from thinkact.advisor.ranking.rank import scored_preferences
from thinkact.cities.figures import column, figure, has_figures, measure_of, place_in, rank_among, shown
from thinkact.cities.table import Row
from thinkact.cities.traits import TRAITS

STRENGTH, WEAKNESS = 0.72, 0.62
"""A figure earns a word like "warm" or "cold" once it is further that way than this share of cities."""
COLLEGE_TOWN = 15
"""The percentage of residents who are students."""
CLEAR_LEAD = 0.1
"""One compared city does better than another once this share of all cities lies between them."""
_STRENGTHS = ("weekly_wage", "degree_percent", "home_value", "commute_minutes", "mild_months", "sunshine")


def fits(row: Row, query: Query) -> str:
    points: dict[str, str] = {}
    for model in map(find_city, query.like):
        if shared := [measure_of(key).label for key in Likeness(model).shared(row)[:3]]:
            points[model["name"]] = f"like {model['name']} in {listed(shared)}"
    for wish in scored_preferences(query):
        standing = _standing(row, wish.measure, wish.direction)
        if _better_rival(row, query, wish):
            continue
        if standing >= STRENGTH:
            points[wish.measure] = _trait(row, wish.measure, wish.direction)
        elif standing >= (1 - WEAKNESS if query.compare else 0.5) and wish.weight >= 0.5:
            points[wish.measure] = _fact(row, wish.measure)
    for limit in query.limits:
        if limit.measure not in CATEGORIES and limit.is_met(row):
            points.setdefault(limit.measure, _fact(row, limit.measure))
    unasked = [key for key in _STRENGTHS if key not in points and key not in _own_terms(query)]
    for key in sorted(unasked, key=lambda key: -_standing(row, key, TRAITS[key].usually)):
        if len(points) < 2 and _standing(row, key, TRAITS[key].usually) >= STRENGTH:
            points[key] = _trait(row, key, TRAITS[key].usually)
    return "; ".join(points.values()) or _fact(row, "population")


def drawback(row: Row, query: Query) -> str:
    if missed := [limit for limit in query.limits if not limit.is_met(row)]:
        return "; ".join(_miss(row, limit) for limit in missed)
    wishes = [wish for wish in scored_preferences(query) if wish.weight >= 0.5]
    for wish in sorted(wishes, key=lambda wish: -wish.weight):
        if rival := _better_rival(row, query, wish):
            return f"{_fact(row, wish.measure)}, where {rival['name']} does better"
    # Going against a wish counts for more than what the person did not bring up.
    faults = [(wish.measure, _opposite(wish.direction), 0.25) for wish in wishes]
    faults += [
        (key, _opposite(trait.usually), 0)
        for key, trait in TRAITS.items()
        if trait.warn and has_figures(key) and key not in _own_terms(query)
    ]
    if (row["students_percent"] or 0) >= COLLEGE_TOWN:  # students count as poor
        faults = [fault for fault in faults if fault[0] != "poverty_percent" or fault[2]]
    marked = [fault for fault in faults if _standing(row, *fault[:2]) >= WEAKNESS]
    if not marked:
        return "nothing stands out in these figures"
    key, direction, _ = max(marked, key=lambda fault: _standing(row, *fault[:2]) + fault[2])
    return _trait(row, key, direction)


def _better_rival(row: Row, query: Query, wish: Preference) -> Row | None:
    """The compared city that meets the wish best, if it clearly does better than this one."""

    def standing(city: Row) -> float:
        return _standing(city, wish.measure, wish.direction)

    best = max(map(find_city, query.compare), key=standing, default=row)
    return best if standing(best) - standing(row) >= CLEAR_LEAD else None


def _own_terms(query: Query) -> set[str]:
    """The measures on which the person has said what is good enough."""
    keys = {p.measure for p in scored_preferences(query)} | {limit.measure for limit in query.limits}
    return keys | set(query.ignore) | ({"rent_2br"} if keys & {"rent_1br", "rent_3br"} else set())


def _standing(row: Row, key: str, direction: str) -> float:
    """The share of cities that this one passes in that direction."""
    if (value := figure(row, key)) is None:
        return 0.5
    rank = rank_among(column(key), value)
    return rank if direction == "high" else 1 - rank


def _trait(row: Row, key: str, direction: str) -> str:
    if key not in TRAITS or not TRAITS[key].figure:
        return _fact(row, key)
    return f"{TRAITS[key].name(direction)} ({TRAITS[key].figure.format(shown(row, key))})"


def _fact(row: Row, key: str) -> str:
    if (place := place_in(key)) == row["name"]:
        return "the very place that you want to be near"
    if place:
        return (
            f"in {place}" if figure(row, key) == 0 and "," not in place else f"{shown(row, key)} from {place}"
        )
    if key == "taxes_wages":
        return TRAITS[key].name("high" if row[key] else "low")
    return f"{measure_of(key).label} {shown(row, key)}"


def _miss(row: Row, limit: Limit) -> str:
    if limit.measure in CATEGORIES or isinstance(limit.value, bool):
        return f'misses your limit "{limit.text}"'
    if figure(row, limit.measure) is None:
        return f"its {measure_of(limit.measure).label} is unknown"
    return f"{_fact(row, limit.measure)}, against your limit of {measure_of(limit.measure).show(limit.value)}"


def _opposite(direction: str) -> str:
    return "low" if direction == "high" else "high"
