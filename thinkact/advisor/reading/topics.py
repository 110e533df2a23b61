"""Reads the wishes that a request states without a number."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from thinkact.advisor.query.language import parse_query
from thinkact.advisor.query.wishes import Query
from thinkact.advisor.reading import cues
from thinkact.advisor.reading.topic_words import TOPICS, Topic
from thinkact.advisor.reading.wording import Spot, attitude, ends_with, has, pattern, starts_with


@dataclass(frozen=True)
class Wish:
    spot: Spot
    query: Query
    waved_off: bool = False


def read_topics(text: str, costs: list[str]) -> list[Wish]:
    """`costs` are the measures that "cheap" means to this person."""
    wishes: list[Wish] = []
    felt = "for"
    for spot, topic in _topics(text):
        # In "I don't mind snow, ice or cold" the first words speak for the whole list.
        if not (
            wishes
            and felt == "indifferent"
            and spot.follows(wishes[-1].spot)
            and has("n?or|and", spot.around(False))
        ):
            felt = _attitude_to(topic, spot)
        clauses = topic.disliked if felt == "against" and topic.disliked is not None else topic.liked
        query = parse_query(with_costs(clauses, costs))
        # Rent and home prices together are still one wish.
        weight = 2 if has(cues.STRONGLY, spot.around()) else 1 / len(costs) if "COST" in clauses else 1
        query = replace(
            query, preferences=tuple(replace(p, weight=weight * p.weight) for p in query.preferences)
        )
        wishes.append(Wish(spot, query, waved_off=felt == "indifferent"))
    return [*wishes, *_hobbies(text, wishes)]


def with_costs(clauses: str, costs: list[str]) -> str:
    return "; ".join(dict.fromkeys(clauses.replace("COST", key) for key in costs))


def _topics(text: str) -> list[tuple[Spot, Topic]]:
    found: list[tuple[Spot, Topic]] = []
    unclaimed = text
    for topic in TOPICS:
        found += [(Spot(text, *match.span()), topic) for match in pattern(topic.cues).finditer(unclaimed)]
        unclaimed = pattern(topic.cues).sub(lambda match: "~" * len(match[0]), unclaimed)
    return sorted(found, key=lambda item: item[0].start)


def _attitude_to(topic: Topic, spot: Spot) -> str:
    felt = attitude(spot)
    if felt != "for":
        return felt
    if ends_with(cues.LESS, spot.before(), 1) or (
        topic.nuisance and starts_with("little|less|least|rarely", spot.after())
    ):
        return "against"
    asked_for = has(cues.FONDNESS, spot.around(in_clause=False)) or spot.words.endswith(("er", "est"))
    return "against" if topic.nuisance and not asked_for else "for"


def _hobbies(text: str, wishes: list[Wish]) -> Iterator[Wish]:
    """Anything else that the person loves can at least be looked up."""
    for match in pattern(cues.HOBBY).finditer(text):
        spot = Spot(text, *match.span("hobby"))
        known = any(wish.spot.start < spot.end and spot.start < wish.spot.end for wish in wishes)
        if not known and attitude(spot) == "for" and not has(f"{cues.MOVING}|{cues.VAGUE}", spot.words):
            yield Wish(spot, Query(research=(spot.words.strip(),)))
