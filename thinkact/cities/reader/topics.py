"""Reads the wishes that a request states without a number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from thinkact.cities.language import parse_query
from thinkact.cities.query import Query
from thinkact.cities.reader import vocabulary as words
from thinkact.cities.reader.wording import Spot, attitude, ends_with, has, pattern

_HOBBY = re.compile(
    r"\b(?:love|enjoy|into|(?:good|great|strong|decent|vibrant|thriving|active)) ((?:[a-z-]{4,} ?){1,3})(?=[,.;!?]|$|\b(?:and|but|is|are|so)\b)"
)


@dataclass(frozen=True)
class Wish:
    spot: Spot
    query: Query
    waved_off: bool = False


def read_topics(text: str, costs: list[str]) -> list[Wish]:
    """`costs` are the measures that "cheap" means to this person."""
    wishes: list[Wish] = []
    previous, felt = None, "for"
    for spot, topic in _topics(text):
        # In "no snow, ice or cold" the first word speaks for all, but not in "no snow, mountains".
        in_list = spot.follows(previous) and has(
            "or|nor|and", text[previous.end : spot.end] + spot.after(False)[:25]
        )  # type: ignore[union-attr]
        if not (
            in_list
            and attitude(spot) == "for"
            and (felt == "indifferent" or _is_weather(topic) or has("n?or", spot.before()))
        ):
            felt = "against" if ends_with(words.LESS, spot.before(), 1) else attitude(spot)
        previous = spot
        if felt == "for" and _is_weather(topic) and _is_a_complaint(spot):
            felt = "against"
        clauses = topic.disliked if felt == "against" and topic.disliked is not None else topic.liked
        query = parse_query(with_costs(clauses, costs))
        if has(words.STRONGLY, spot.around()):
            query = replace(
                query, preferences=tuple(replace(p, weight=2 * p.weight) for p in query.preferences)
            )
        wishes.append(Wish(spot, query, felt == "indifferent"))
    return wishes + list(_hobbies(text, wishes))


def with_costs(clauses: str, costs: list[str]) -> str:
    return "; ".join(dict.fromkeys(clauses.replace("COST", key) for key in costs))


def _topics(text: str) -> list[tuple[Spot, words.Topic]]:
    found: list[tuple[Spot, words.Topic]] = []
    unclaimed = text
    for topic in words.TOPICS:
        found += [(Spot(text, *match.span()), topic) for match in pattern(topic.cues).finditer(unclaimed)]
        unclaimed = pattern(topic.cues).sub(lambda match: "~" * len(match[0]), unclaimed)
    return sorted(found, key=lambda item: item[0].start)


def _is_weather(topic: words.Topic) -> bool:
    return bool(re.match(r"high (snow_in|july_mean_f|precipitation_in)|low january_mean_f", topic.liked))


def _is_a_complaint(spot: Spot) -> bool:
    """People who bring up cold, heat, snow or rain and do not say that they like it, mostly do not."""
    return not has(words.FONDNESS, spot.around(False)) and not re.search(
        "(er|est)$", spot.text[spot.start : spot.end]
    )


def _hobbies(text: str, wishes: list[Wish]) -> Iterator[Wish]:
    """Anything else that the person loves can at least be looked up."""
    for match in _HOBBY.finditer(text):
        spot = Spot(text, *match.span(1))
        known = any(wish.spot.start < spot.end and spot.start < wish.spot.end for wish in wishes)
        if not known and attitude(spot) == "for" and not has(f"{words.MOVING}|{words.VAGUE}", match[1]):
            yield Wish(spot, Query(research=(match[1].strip(),)))
