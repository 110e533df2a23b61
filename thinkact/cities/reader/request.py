"""Puts a request's places, numbers and topics together as one query."""

import re
from dataclasses import replace

from thinkact.cities.figures import miles_to
from thinkact.cities.language import parse_query
from thinkact.cities.places import find_place, places_by_name, simple
from thinkact.cities.query import Limit, Preference, Query
from thinkact.cities.reader import vocabulary as words
from thinkact.cities.reader.follow_up import merged
from thinkact.cities.reader.mentions import MARK, Mention, assign_roles, find_mentions
from thinkact.cities.reader.numbers import read_numbers, rent_measure
from thinkact.cities.reader.topics import Wish, read_topics, with_costs
from thinkact.cities.reader.wording import Spot, has, pattern, regular, with_digits
from thinkact.cities.states import STATES
from thinkact.cities.table import load_table
from thinkact.errors import InputError
from thinkact.text import shorten

LONGEST_READ = 5000
NEAR_MILES = {"city": 100, "state": 50}


class OutOfScopeError(InputError):
    """The request is about another country or another subject."""


def read_request(request: str, earlier: Query | None = None, pick: str | None = None) -> Query:
    """`earlier` and `pick` are the thread's last query and its pick. Raises `AmbiguousPlaceError` too."""
    text, mentions = find_mentions(regular(request[:LONGEST_READ]))
    text = with_digits(text)
    assign_roles(text, mentions)
    if earlier and has(words.AFRESH, text):
        earlier = pick = None
    _settle_roles(text, mentions)
    old_limits = earlier.limits if earlier else ()

    numbers = list(read_numbers(text, _distance_measures(mentions), old_limits))
    limits = [limit for _, read in numbers for limit in read or ()]
    costs = _costs(text, [*limits, *old_limits])
    comparisons = [_relative_limits(text, mention, costs) for mention in mentions if mention.role == "than"]
    limits += [limit for read in comparisons for limit in read]
    wishes = [wish for wish in read_topics(text, costs) if not _only_names_a_limit(wish, numbers)]
    wanted = [wish.query for wish in wishes if not wish.waved_off]
    places = _place_wishes(mentions, limits)
    query = Query(
        limits=(*limits, *places.limits, *(limit for query in wanted for limit in query.limits)),
        preferences=(*(p for query in wanted for p in query.preferences), *places.preferences),
        compare=places.compare,
        like=places.like,
        research=tuple(topic for query in wanted for topic in query.research),
        unread=(
            *(_quoted(spot) for spot, read in numbers if read is None),
            *([f"all after the first {LONGEST_READ:,} characters"] if len(request) > LONGEST_READ else []),
        ),
    )
    _check_scope(text, mentions, query, is_follow_up=earlier is not None)
    waved_off = [wish.query for wish in wishes if wish.waved_off]
    return merged(query, earlier or Query(), text, mentions, waved_off, pick)


def _settle_roles(text: str, mentions: list[Mention]) -> None:
    """What only the whole request shows: "My mom is in Tulsa. I want to be close.\""""
    wants_to_be_near = has(r"near\w*|close\w*|within|visit\w*|driv\w+|far|miles|hours?", text)
    for mention in mentions:
        if mention.role == "relative":
            mention.role = "near" if wants_to_be_near else "origin"
        if mention.names == ("NY",) and any(
            other.kind == "city" and other.role == mention.role for other in mentions
        ):
            mention.kind, mention.names = "city", ("New York, NY",)
    cities = [mention for mention in mentions if mention.kind == "city"]
    alone = [mention for mention in cities if mention.role == "in"]
    if len(alone) == 1 and has(
        r"similar|like (it|that|there)|alternatives?|same (\w+ )?(vibe|feel)|priced out|equivalent", text
    ):
        alone[0].role = "like"
    elif len(alone) == 1 and has(
        r"(within|more than|under|least) \d+ (miles|km|hours?|minutes)( \w+){0,3} (of|from) (it|there|her|him|them)",
        text,
    ):
        alone[0].role = "measured"
    for mention in cities:
        decides = mention.role in ("near", "measured") or (mention.role == "in" and len(cities) == 1)
        if mention.role != "origin":
            mention.names = (_resolved(mention.names[0], mentions, guess=not decides),)


def _resolved(name: str, mentions: list[Mention], guess: bool) -> str:
    """A state that the request names elsewhere settles which namesake is meant."""
    for state in (
        m.names[0] for m in mentions if m.kind == "state" and m.role != "not in" and "," not in name
    ):
        if (place := _in_state(name, state)) is not None:
            return place
    return str(find_place(name, guess)["name"])


def _in_state(name: str, state: str) -> str | None:
    rows = places_by_name().get(simple(name), [])
    return next((str(row["name"]) for row in rows if row["state"] == state and "geoid" in row), None)


def _distance_measures(mentions: list[Mention]) -> dict[int, list[str]]:
    """For each list of places that a distance could be measured from, by where it starts."""
    measures: dict[int, list[str]] = {}
    start = end = -99
    for mention in mentions:
        if mention.role in ("near", "measured") and mention.kind in NEAR_MILES:
            start = start if mention.start - end <= len(" and of ") else mention.start
            measures.setdefault(start, []).append(_distance_to(mention))
            end = mention.end
    return measures


def _distance_to(mention: Mention) -> str:
    return miles_to(STATES.get(mention.names[0], mention.names[0]))


def _costs(text: str, limits: list[Limit]) -> list[str]:
    spoken_of = {limit.measure for limit in limits}
    rents = has(words.RENTING, text) or any(key.startswith("rent_") for key in spoken_of)
    buys = (
        has(words.BUYING.replace("homes?|", "homes|home (prices?|values?)|").removesuffix("|own"), text)
        or "home_value" in spoken_of
    )
    rent = rent_measure(Spot(text, 0, 0), limits)
    return [rent, "home_value"] if rents == buys else [rent] if rents else ["home_value"]


def _relative_limits(text: str, mention: Mention, costs: list[str]) -> list[Limit]:
    """ "Warmer and cheaper than Denver" is two limits, at Denver's own figures."""
    before = re.split(rf"{MARK}|[,.;]| but ", text[: mention.start])[-1]
    limits: list[Limit] = []
    if "geoid" not in find_place(mention.names[0]):
        return limits
    for phrase in re.split(r"(?<=er) and | and (?=\w+er\b|more|less)", before)[-2:]:
        if not has(r"than|as|\w+er|more|less", phrase):
            continue
        for cues, measure, upward in words.COMPARATIVES:
            if match := pattern(cues).search(phrase):
                measure = (
                    "july_mean_f"
                    if "january" in measure
                    and has(words.SUMMER, phrase + Spot(text, mention.start, mention.end).after())
                    else measure
                )
                measure = "january_mean_f" if "july" in measure and has(words.WINTER, phrase) else measure
                refused = has(words.NOT, " ".join(phrase[: match.start()].split()[-5:]))
                above = (
                    upward
                    != has(r"less|fewer|lower|shorter|cheaper|below|smaller", phrase.replace(match[0], " "))
                ) != refused
                op = (">" if above else "<") + ("=" if refused != has("as", phrase) else "")
                limits += parse_query(with_costs(f"{measure} {op} {mention.names[0]}", costs)).limits
                break
    return limits


def _only_names_a_limit(wish: Wish, numbers: list[tuple[Spot, list[Limit] | None]]) -> bool:
    """In "under 20 inches of rain" the rain is no wish of its own."""
    keys = {preference.measure for preference in wish.query.preferences}
    return any(
        limits
        and spot.start - len(spot.before()) <= wish.spot.start <= spot.end + len(spot.after())
        and not wish.waved_off
        and {_family(limit.measure) for limit in limits} & set(map(_family, keys))
        for spot, limits in numbers
    )


def _family(key: str) -> str:
    return (
        "climate"
        if key.endswith("_f") and "dew" not in key
        else "cost"
        if key.startswith(("rent", "home"))
        else key
    )


def _place_wishes(mentions: list[Mention], limits: list[Limit]) -> Query:
    def named(role: str, kind: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n for m in mentions if (m.role, m.kind) == (role, kind) for n in m.names))

    compare = tuple(name for name in named("in", "city") if "geoid" in find_place(name))
    kept = {kind: named("in", kind) for kind in ("state", "region", "time_zone")}
    if kept["state"] and kept["region"]:
        inside = {row["state"] for row in load_table().rows if row["region"] in kept["region"]}
        # "Texas or the Midwest" widens, where "the South, say Texas" narrows.
        if not inside >= set(kept["state"]):
            kept |= {"state": tuple(sorted(inside | set(kept["state"]))), "region": ()}
    new = [Limit(kind, "in", names) for kind, names in kept.items() if names and not compare]
    new += [Limit(kind, "not in", names) for kind in (*kept, "city") if (names := named("not in", kind))]
    preferences = []
    near = [m for m in mentions if m.role in ("near", "measured") and m.kind in NEAR_MILES]
    for mention in near:
        key = _distance_to(mention)
        if not any(limit.measure == key for limit in limits):
            preferences.append(Preference(key, "low", 0.5 if len(near) == 1 else 1))
            new += [Limit(key, "<=", NEAR_MILES[mention.kind])] if len(near) == 1 else []
    like = tuple(name for name in named("like", "city") if "geoid" in find_place(name))
    return Query(tuple(new), tuple(preferences), compare, like)


def _check_scope(text: str, mentions: list[Mention], query: Query, is_follow_up: bool) -> None:
    at_home = has(r"(the|a|which|what|best) (us|u\.s\.?|states)|usa|america\w*|united states|stateside", text)
    at_home = at_home or any(m.kind != "abroad" and m.role in ("in", "near", "measured") for m in mentions)
    leaving = has(
        r"abroad|overseas|(another|other|different|which|what|foreign) countr\w+|(leav\w+|out of|outside) the (us|u\.s|states|country)|emigrat\w+|european|canadian|mexican (city|town)|asian (city|countr\w+)",
        text,
    )
    arriving = has(r"(from|back from|living|lived|years) (abroad|overseas)|european.(style|feel|vibe)", text)
    if (leaving and not arriving) or (
        not at_home and any(m.kind == "abroad" and m.role == "in" for m in mentions)
    ):
        raise OutOfScopeError("another country")
    about_moving = has(words.MOVING, text)
    if (
        has(words.OTHER_SUBJECT, text)
        and not (about_moving and (query != Query() or has(r"where|which|what (city|town)", text)))
        and not query.limits[1:]
    ):
        raise OutOfScopeError("another subject")
    if query == Query() and not (about_moving or is_follow_up):
        raise OutOfScopeError("another subject")


def _quoted(spot: Spot) -> str:
    return shorten(" ".join(spot.around().replace(MARK, "…").replace(";", ",").split()), 80)
