"""Puts a request's places, numbers and topics together as one query."""

from dataclasses import replace

from thinkact.advisor.query.wishes import Limit, Preference, Query
from thinkact.advisor.reading import cues
from thinkact.advisor.reading import vocabulary as words
from thinkact.advisor.reading.follow_up import merged
from thinkact.advisor.reading.mentions import MARK, Mention, find_mentions
from thinkact.advisor.reading.numbers import read_numbers, rent_measure
from thinkact.advisor.reading.place_wishes import anchors, place_wishes, relative_limits, resolve_cities
from thinkact.advisor.reading.roles import assign_roles
from thinkact.advisor.reading.topics import Wish, read_topics
from thinkact.advisor.reading.wording import Spot, has, regular, with_digits
from thinkact.cities.table import abroad
from thinkact.errors import InputError
from thinkact.util.text import shorten

LONGEST_READ = 5000


class OutOfScopeError(InputError):
    """The request is about another country or another subject."""


def read_request(request: str, earlier: Query | None = None, pick: str | None = None) -> Query:
    """`earlier` and `pick` are the thread's last query and its pick. Raises `AmbiguousPlaceError` too."""
    text, mentions = find_mentions(regular(request[:LONGEST_READ]))
    text = with_digits(text)
    old = earlier if earlier and not has(cues.AFRESH, text) else Query()
    assign_roles(text, mentions)
    resolve_cities(mentions, old)

    numbers = list(read_numbers(text, anchors(mentions), old.limits))
    limits = [limit for _, read in numbers for limit in read]
    costs = _costs(text, [*limits, *old.limits])
    relative = list(relative_limits(text, mentions, costs, None if old.compare else pick))
    limits += relative
    stated = [*numbers, *((m.spot(text), relative) for m in mentions if m.role == "than")]
    wishes = [wish for wish in read_topics(text, costs) if not _only_names_a_limit(wish, stated)]
    query = Query(tuple(limits), unread=tuple(_quoted(spot) for spot, read in numbers if not read))
    query += place_wishes(mentions, [*limits, *old.limits])
    for wish in wishes:
        query += Query() if wish.waved_off else wish.query
    # A wish that pulls against a limit on its own measure was most likely misread.
    opposed = {(limit.measure, "high" if "<" in limit.op else "low") for limit in limits}
    query = replace(
        query, preferences=tuple(p for p in query.preferences if (p.measure, p.direction) not in opposed)
    )
    if query.compare and not query.preferences and has(f"{words.RENTING}|{words.BUYING}", text):
        query += Query(preferences=tuple(Preference(key, "low") for key in costs))

    _check_scope(text, mentions, query, is_follow_up=earlier is not None)
    if len(request) > LONGEST_READ:
        query += Query(unread=(f"all after the first {LONGEST_READ:,} characters",))
    return merged(query, old, text, mentions, [wish.query for wish in wishes if wish.waved_off], pick)


def _costs(text: str, limits: list[Limit]) -> list[str]:
    """What "cheap" means to this person: rent, home prices, or both."""
    rents = has(words.RENTING, text) or any(limit.measure.startswith("rent_") for limit in limits)
    buys = has(words.BUYING, text) or any(limit.measure == "home_value" for limit in limits)
    rent = rent_measure(Spot(text, 0, 0), limits)
    return [rent, "home_value"] if rents == buys else [rent] if rents else ["home_value"]


def _only_names_a_limit(wish: Wish, stated: list[tuple[Spot, list[Limit]]]) -> bool:
    """In "under 20 inches of rain" the rain is no wish of its own."""
    families = {_family(preference.measure) for preference in wish.query.preferences}
    return not wish.waved_off and any(
        spot.start - len(spot.before()) <= wish.spot.start <= spot.end + len(spot.after())
        for spot, limits in stated
        if any(_family(limit.measure) in families for limit in limits)
    )


def _family(key: str) -> str:
    families = {"rent": "cost", "home": "cost", "january": "warmth", "july": "warmth", "degree": "students"}
    return families.get(kind := key.partition("_")[0], kind)


def _check_scope(text: str, mentions: list[Mention], query: Query, is_follow_up: bool) -> None:
    wanted = [mention for mention in mentions if mention.role in ("in", "near")]
    # Beside Sydney, Melbourne is not the one in Florida.
    at_home = [m for m in wanted if m.kind != "abroad" and m.names[0].partition(",")[0] not in abroad()]
    foreign = any(m.kind == "abroad" for m in wanted) and not (at_home or has(cues.IN_THE_US, text))
    if foreign or has(cues.GOING_ABROAD, text):
        raise OutOfScopeError("The request is about another country.")
    wishes = len(query.limits) + len({_family(p.measure) for p in query.preferences if p.weight >= 0.5})
    wishes += (
        bool(query.compare) + len(query.compare[1:]) + len(query.like) + bool(query.research and not wishes)
    )
    signs = wishes + has(cues.MOVING, text) + is_follow_up
    if signs < (3 if has(cues.OTHER_SUBJECT, text) and not has(cues.ASKING_WHERE, text) else 1):
        raise OutOfScopeError("The request is about another subject.")


def _quoted(spot: Spot) -> str:
    return shorten(" ".join(spot.around().replace(MARK, "…").replace(";", ",").split()), 80)
