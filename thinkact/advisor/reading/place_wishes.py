"""Turns the places that a request names, with their roles, into wishes."""

import re
from collections.abc import Iterator

from thinkact.advisor.query.language import parse_query
from thinkact.advisor.query.wishes import Limit, Preference, Query
from thinkact.advisor.reading import cues
from thinkact.advisor.reading import vocabulary as words
from thinkact.advisor.reading.mentions import MARK, Mention
from thinkact.advisor.reading.numbers import Anchors
from thinkact.advisor.reading.topics import with_costs
from thinkact.advisor.reading.wording import Spot, has, pattern
from thinkact.cities.figures import miles_to
from thinkact.cities.places import find_place, places_by_name, simple
from thinkact.cities.states import STATES
from thinkact.cities.table import load_table

NEAR_MILES = {"city": 100, "state": 50}


def resolve_cities(mentions: list[Mention], earlier: Query) -> None:
    """Gives each city its full name. Only a name that decides the answer is worth a question back."""
    cities = [mention for mention in mentions if mention.kind == "city"]
    states = [m.names[0] for m in mentions if m.kind == "state" and m.role == "in"]
    for city in cities:
        name = city.names[0]
        namesakes = [row for row in places_by_name().get(simple(name), []) if "geoid" in row]
        settled = [row for row in namesakes if row["state"] in states or row["name"] in str(earlier)]
        if settled or (namesakes and city.role in ("origin", "indifferent")):
            city.names = ((settled or namesakes)[0]["name"],)
        elif city.role != "origin" or "," in name:
            decides = city.role == "near" or (city.role == "in" and len(cities) == 1)
            city.names = (find_place(name, guess=not decides)["name"],)


def anchors(mentions: list[Mention]) -> Anchors:
    found: Anchors = {}
    start = end = -99
    for mention in _near(mentions):
        start = start if mention.start - end <= len(" and of ") else mention.start
        found.setdefault(start, []).append(_distance_to(mention))
        end = mention.end
    return found


def place_wishes(mentions: list[Mention], limits: list[Limit]) -> Query:
    def named(role: str, kind: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n for m in mentions if (m.role, m.kind) == (role, kind) for n in m.names))

    kept = {kind: named("in", kind) for kind in ("state", "region", "time_zone")}
    inside = {row["state"] for row in load_table().rows if row["region"] in kept["region"]}
    if inside and not inside >= set(
        kept["state"]
    ):  # "Texas or the Midwest" widens; "the South, say Texas" not
        kept |= {"state": tuple(sorted(inside | set(kept["state"]))), "region": ()}
    compare, like = (tuple(filter(_in_table, named(role, "city"))) for role in ("in", "like"))
    too_small = [name for name in (*named("in", "city"), *named("like", "city")) if not _in_table(name)]
    wanted = [Limit(kind, "in", names) for kind, names in kept.items() if names and not compare]
    banned = {kind: named("not in", kind) for kind in (*kept, "city")}
    if not compare:  # nobody wants to be sent to the city that they are leaving
        banned["city"] += tuple(
            n for n in named("origin", "city") if "," in n and n not in named("near", "city")
        )
    refused = [Limit(kind, "not in", names) for kind, names in banned.items() if names]
    unread = tuple(f"{name}, which is too small for the table" for name in too_small)
    query = Query((*wanted, *refused), compare=compare, like=like, unread=unread)

    near = {_distance_to(mention): NEAR_MILES[mention.kind] for mention in _near(mentions)}
    for key, miles in near.items():
        if all(limit.measure != key for limit in limits):
            # Two places may be far apart, so then only the ranking draws the pick between them.
            query += Query(
                (Limit(key, "<=", miles),) * (len(near) == 1), (Preference(key, "low", 0.5 * len(near)),)
            )
    return query


def relative_limits(
    text: str, mentions: list[Mention], costs: list[str], pick: str | None
) -> Iterator[Limit]:
    """ "Warmer and cheaper than Denver" is two limits, at Denver's own figures."""
    cities = [mention for mention in mentions if mention.kind == "city"]
    spots = [(mention.spot(text), mention.names[0]) for mention in cities if mention.role == "than"]
    for match in pattern(cues.THAN_THERE).finditer(text):
        # With no city after it, "cheaper" compares with the last one spoken of, or else with the last pick.
        known = [city.names[0] for city in cities if city.role in ("origin", "like", "not in", "than")]
        if (meant := known[-1] if known else pick) and all(city.role != "in" for city in cities):
            spots.append((Spot(text, match.end(), match.end()), meant))
    for spot, city in spots:
        lead = re.split(rf"{MARK}|[.;:]|\d|(?<!er),| but ", text[: spot.start].replace("br", ""))[-1]
        phrases = re.split(r",| and ", lead)
        for phrase in [*filter(lambda phrase: has(r"\w+er|more|less", phrase), phrases[:-1]), phrases[-1]]:
            if _in_table(city) and (clause := _comparison(phrase, spot.after())):
                yield from parse_query(with_costs(f"{clause} {city}", costs)).limits


def _comparison(phrase: str, after: str) -> str | None:
    for written, key, upward in words.COMPARATIVES:
        if match := pattern(written).search(phrase):
            if key.endswith("mean_f") and has(f"{words.SUMMER}|{words.WINTER}", phrase + after):
                key = "july_mean_f" if has(words.SUMMER, phrase + after) else "january_mean_f"
            refused = has(cues.NOT, phrase)
            lessened = has("less|fewer|lower|shorter|below|under|smaller", phrase.replace(match[0], " "))
            return (
                f"{key} {'>' if upward ^ lessened ^ refused else '<'}{'=' * (refused != has('as', phrase))}"
            )
    return None


def _near(mentions: list[Mention]) -> list[Mention]:
    return [mention for mention in mentions if mention.role == "near" and mention.kind in NEAR_MILES]


def _distance_to(mention: Mention) -> str:
    return miles_to(STATES.get(mention.names[0], mention.names[0]))


def _in_table(name: str) -> bool:
    return "geoid" in find_place(name, guess=True)
