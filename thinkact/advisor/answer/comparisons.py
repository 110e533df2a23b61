"""Sets another city against the pick: when an alternative would be better, and why a city was passed over."""

from collections.abc import Iterator, Sequence

from thinkact.advisor.query.wishes import CATEGORIES, Preference, Query
from thinkact.advisor.ranking.rank import scored_preferences
from thinkact.advisor.ranking.shortlist import Shortlist
from thinkact.cities.figures import about_the_same, figure, measure_of, place_in, shown, split_key, trait_of
from thinkact.cities.places import short_name
from thinkact.cities.table import Row
from thinkact.cities.wording import join_words

SMALLEST_GAP = 0.04
"""A gap of less than this share of the larger figure is no reason to choose a city."""
SMALLEST_GAP_MILES = 5

_SIZES = ("population", "metro_population")
# What most people would also weigh, in the order in which it is brought up.
_COMMON_WISHES = [
    Preference("rent_2br", "low"),
    Preference("home_value", "low"),
    Preference("january_mean_f", "high"),
    Preference("july_mean_f", "low"),
    Preference("commute_minutes", "low"),
    Preference("weekly_wage", "high"),
]
# The words for having less of a measure, and more.
_COMPARATIVES = {
    "rent_1br": ("lower rent", "higher rent"),
    "rent_2br": ("lower rent", "higher rent"),
    "rent_3br": ("lower rent", "higher rent"),
    "home_value": ("cheaper homes", "pricier homes"),
    "monthly_payment": ("a lower monthly payment", "a higher monthly payment"),
    "left_over": ("less pay left over", "more pay left over"),
    "january_mean_f": ("colder winters", "warmer winters"),
    "july_mean_f": ("cooler summers", "hotter summers"),
    "commute_minutes": ("shorter commutes", "longer commutes"),
    "weekly_wage": ("lower weekly wages", "higher weekly wages"),
    "population": ("a smaller city", "a bigger city"),
    "mountains_ft": ("flatter land", "higher mountains"),
    "violent_crime": ("less crime", "more crime"),
}


def better_if(row: Row, pick: Row, query: Query) -> str:
    """Return what the city does clearly better than the pick, such as "for lower rent ($900 against $1,200)".

    The user's own wishes come first. The result is "" if the table shows no such thing.
    """
    spoken_for = {*query.measures, *query.ignore}
    if query.is_buying or any(key.startswith("rent_") for key in spoken_for):
        spoken_for.add("rent_2br")
    common = [wish for wish in _COMMON_WISHES if wish.measure not in spoken_for]
    advantage = next(_advantages(row, pick, [*_own_wishes(query), *common], query), "")
    return f"for {advantage}" if advantage else ""


def why_not(row: Row, pick: Row | None, found: Shortlist) -> str:
    """Return why the city is not the pick: the limits that it breaks, or where it ranks and why."""
    query = found.query
    name = row["name"]
    if misses := missed_limits(row, query):
        return f"{name} breaks your {'limit' if len(misses) == 1 else 'limits'}: {'; '.join(misses)}."
    if row not in found.matches or pick is None:
        reason = "it is not among the cities that you are comparing" if query.compare else ""
        return (
            f"{name} meets your limits, but {reason or 'you asked for somewhere like it, in another area'}."
        )
    if row["geoid"] == pick["geoid"]:
        return f"{name} is my pick."

    text = f"{name} {standing(row, found)}."
    if losses := list(_advantages(pick, row, _own_wishes(query), query))[:3]:
        text += f" {short_name(pick)} has {join_words(losses)}."
    elif pick not in found.matches[: found.matches.index(row)]:
        text += f" {short_name(pick)} was the model's choice, though the table ranks it lower."
    else:
        general = list(_advantages(pick, row, _COMMON_WISHES, query))[:2]
        text += " Your measured wishes do not put it clearly behind, so general appeal decided"
        text += f": {short_name(pick)} has {join_words(general)}." if general else "."
    if advantage := better_if(row, pick, query):
        text += f" Choose {short_name(row)} {advantage}."
    return text


def standing(row: Row, found: Shortlist) -> str:
    """Return where a city that meets the limits ranks, such as "meets your limits, and ranks 12 of 480"."""
    rank = f"ranks {found.matches.index(row) + 1:,} of {len(found.matches):,}"
    return f"meets your limits, and {rank}" if found.query.limits else rank


def missed_limits(row: Row, query: Query) -> list[str]:
    """Return each limit that the city breaks, with the city's own figure where the limit is a number."""
    misses = []
    for limit in query.limits:
        if limit.is_met(row):
            continue
        if limit.measure in CATEGORIES or isinstance(limit.value, bool):
            misses.append(limit.text)
        else:
            misses.append(f"{limit.text} (there it is {shown(row, limit.measure, query.metric)})")
    return misses


def _own_wishes(query: Query) -> list[Preference]:
    """The preferences, strongest first, and then the room to spare under each limit."""
    preferences = sorted(scored_preferences(query), key=lambda wish: -wish.weight)
    limits = [limit for limit in query.limits if limit.op[0] in "<>" and limit.measure not in _SIZES]
    return [
        *preferences,
        *(Preference(limit.measure, "low" if "<" in limit.op else "high") for limit in limits),
    ]


def _advantages(row: Row, rival: Row, wishes: Sequence[Preference], query: Query) -> Iterator[str]:
    """Yield each way in which the city serves a wish better than its rival, beyond the figures' error."""
    seen = set()
    for wish in wishes:
        key = wish.measure
        own, other = figure(row, key), figure(rival, key)
        if key in seen or own is None or other is None or about_the_same(key, own, other):
            continue
        seen.add(key)
        if (own > other) != (wish.direction == "high"):
            continue
        if isinstance(own, bool):
            yield trait_of(key).name(wish.direction)
        elif _is_worth_mentioning(key, own, other):
            figures = _against(shown(row, key, query.metric), shown(rival, key, query.metric))
            yield f"{_comparative(wish, query)} ({figures})"


def _is_worth_mentioning(key: str, own: float, other: float) -> bool:
    gap = abs(own - other)
    if measure_of(key).unit == "miles" and gap < SMALLEST_GAP_MILES:
        return False
    return gap >= SMALLEST_GAP * max(abs(own), abs(other))


def _against(own: str, other: str) -> str:
    """Two figures with their unit given once, as in "12 against 20 miles"."""
    number, _, unit = own.partition(" ")
    return f"{number if unit == other.partition(' ')[2] else own} against {other}"


def _comparative(wish: Preference, query: Query) -> str:
    if words := _COMPARATIVES.get(split_key(wish.measure)[0]):
        return words[wish.direction == "high"]
    if (place := place_in(wish.measure)) and wish.direction == "low":
        return f"a shorter trip to {place}"
    return f"the edge in {measure_of(wish.measure, query.metric).label}"
