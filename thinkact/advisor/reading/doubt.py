"""Asks back when the words do not show whether a place is wanted or refused. A wrong guess breaks a limit."""

import re

from thinkact.advisor.reading import cues
from thinkact.advisor.reading.mentions import MARK, Mention
from thinkact.advisor.reading.topic_words import TOPICS
from thinkact.advisor.reading.wording import Spot, clauses, ends_with, has, starts_with
from thinkact.cities.states import STATES
from thinkact.errors import InputError


class UnclearWishError(InputError):
    def __init__(self, place: str) -> None:
        self.place = place
        super().__init__(f"Do you want to live in {place}, avoid it, or neither?")


def by_default(spot: Spot) -> str:
    """The role of an area that no word beside it speaks for or against: "in", "not in" or "unclear"."""
    before, sentence = spot.before(), spot.around(in_clause=False)
    is_setting = ends_with("in|within|inside", before, 1) and not has(cues.PAST, spot.around())
    objections = objections_after(spot)
    is_refused = any(has(cues.GOING_BACK, clause) for clause in objections)
    if is_setting or has(cues.FIRMLY, sentence):
        return "unclear" if is_refused else "in"
    if objections:
        return "not in" if is_refused else "unclear"
    phrase = re.split("[,(]", spot.before(False))[-1] + re.split("[,(]", spot.after(False))[0]
    stands_alone = len(phrase.split()) <= 2 and ":" not in before
    is_preferred = re.match(r",? (rather than|instead of)\b", spot.text[spot.end :])
    return (
        "in"
        if stands_alone or is_preferred or starts_with(cues.KIND_OF_PLACE, spot.after(), 1)
        else "unclear"
    )


def objections_after(spot: Spot) -> list[str]:
    """The later clauses that say no to something, and name nothing else that they could mean."""
    return [
        clause
        for clause in clauses(spot.text[spot.end : spot.end + 200])
        if has(f"{cues.NOT}|{cues.AGAINST}", clause)
        and not re.search(rf"{MARK}|\d", clause)
        and not has(f"{cues.INDIFFERENT}|{cues.INDIFFERENT_AFTER}|{cues.CANNOT_LACK}|else", clause)
        and not any(has(topic.cues, clause) for topic in TOPICS)
    ]


def settle(mentions: list[Mention]) -> None:
    """An unclear place takes the role that it has elsewhere in the request, or else is asked about."""
    known = {name: m.role for m in mentions if m.role not in ("unclear", "origin") for name in m.names}
    for mention in mentions:
        if mention.role == "unclear":
            mention.role = known.get(mention.names[0], "unclear")
    if unclear := [_spoken(m) for m in mentions if m.role == "unclear"]:
        raise UnclearWishError(" or ".join(dict.fromkeys(unclear)))


def with_reply(request: str, place: str, reply: str) -> str:
    """The request with the reply's decision about the place, or the reply alone if it makes none."""
    first = next(iter(clauses(reply.replace("’", "'"))), "")
    for written, decision in (
        (f"neither|either|both|{cues.INDIFFERENT}|{cues.INDIFFERENT_AFTER}", "Never mind"),
        (f"{cues.NOT}|{cues.AGAINST}|nope|out|second|latter", "Not in"),
        (r"yes|yeah|yep|live|there|want|in|only|keep|stay|first|former", "Only in"),
    ):
        if has(written, first):
            return f"{request}\n{decision} {place}.\n{reply.partition(first)[2]}"
    return reply


def _spoken(mention: Mention) -> str:
    names = " or ".join(STATES.get(name, name) for name in mention.names)
    return {"region": f"the {names}", "time_zone": f"{names} time", "city": names.title()}.get(
        mention.kind, names
    )
