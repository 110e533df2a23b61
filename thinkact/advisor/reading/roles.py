"""Decides the part that each named place plays: wanted, ruled out, a point to be near, a model, or home."""

import re

from thinkact.advisor.reading import cues
from thinkact.advisor.reading.doubt import by_default, objections_after, settle
from thinkact.advisor.reading.mentions import MARK, Mention
from thinkact.advisor.reading.wording import Spot, attitude, clauses, ends_with, has, starts_with


def assign_roles(text: str, mentions: list[Mention]) -> None:
    """Places in one list share a role. What stands beside them decides, else the request as a whole."""
    lists: list[list[Mention]] = []
    for mention, mark in zip(mentions, re.finditer(MARK, text), strict=True):
        mention.start, mention.end = mark.span()
        if not (lists and _joins(mention.spot(text), lists[-1][-1].spot(text))):
            lists.append([])
        lists[-1].append(mention)
    role = ""
    for members in lists:
        spot = Spot(text, members[0].start, members[-1].end)
        if any(mention.kind == "city" for mention in members) or (not members[1:] and _is_a_yardstick(spot)):
            for mention in members:
                if mention.names == ("NY",):
                    mention.kind, mention.names = "city", ("New York, NY",)
        kind = members[0].kind
        if _goes_on_from_the_last(spot, role):
            role = role if role in ("in", "not in") else "unclear"
        elif not (role := _from_its_words(spot, kind)) and kind not in ("city", "abroad"):
            role = by_default(spot)
        for mention in members:
            mention.role = mention.role or role
    for mention in mentions:
        if mention.role in ("", "relative"):
            mention.role = _from_the_whole(text, mention, mentions)
        elif mention.role == "origin" and mention.kind == "city" and has(cues.FOND_OF_IT, text):
            mention.role = "like"
        elif mention.role == "not in" and mention.kind == "city" and _wants_its_feel(mention.spot(text)):
            mention.role = "like"  # which rules the city out too
        elif mention.role == "origin" and mention.kind == "city" and has(r"stay(ing)?( \w+)? or", text):
            mention.role = "in"
    if has(cues.LOOSE_DISTANCE, text) and all(mention.role != "near" for mention in mentions):
        for mention in mentions:  # "within 100 miles of here"
            mention.role = "near" if (mention.role, mention.kind) == ("origin", "city") else mention.role
    settle(mentions)


def _joins(spot: Spot, last: Spot) -> bool:
    """ "Warmer than Ohio, in the South" is no list."""
    starts_anew = ends_with(cues.THAN, last.before()) and has("in", spot.text[last.end : spot.start])
    return spot.follows(last) and not starts_anew


def _is_a_yardstick(spot: Spot) -> bool:
    """As in "cheaper than Ohio" or "somewhere like New York"."""
    is_model = _from_its_words(spot, "city") == "like" and has(cues.SIMILAR, spot.text)
    return is_model or ends_with(f"({cues.THAN})( in)?|{cues.A_PLACE_LIKE}", spot.before())


def _wants_its_feel(spot: Spot) -> bool:
    """As in "Priced out of Seattle. I want the same vibe.\""""
    later = clauses(spot.text[spot.end : spot.end + 200].partition(MARK)[0])
    return any(has(cues.SAME_FEEL, one) and not has(f"{cues.NOT}|{cues.AGAINST}", one) for one in later)


def _goes_on_from_the_last(spot: Spot, last_role: str) -> bool:
    """As in "the same goes for Kansas", or a follow-up that is only "or Indiana"."""
    is_afterthought = re.fullmatch(r"n?or ", spot.text[: spot.start]) is not None
    is_refused_too = last_role == "not in" and spot.around().split() == [MARK, "too"]
    return is_afterthought or is_refused_too or ends_with(cues.LIKEWISE, spot.before(), 1)


def _from_its_words(spot: Spot, kind: str) -> str:
    before, after = spot.before(), spot.after()
    wished = has(cues.INTENT, before)
    if kind == "city" and ends_with(cues.THAN, before, 5):
        return "than"
    if kind != "city" and ends_with(r"(?<!rather )(?<!other )(?<=er )than( in)?", before):
        return "origin"  # the table has no figures for a state, so "cheaper than Ohio" only prefers cheap
    if has(cues.DISTANCE, before) and ends_with("of|from|to", before, 4):
        return "near"
    if has(cues.NEED_NOT, before):
        return "indifferent"
    if ends_with(cues.ONLY_THERE, before) or re.match(r"[ -]only\b", after):
        return "in"
    if (
        ends_with(cues.LEAVING, before, 1)
        and not has(cues.NOT, spot.around())
        and not has("which", spot.after(False))
    ):
        return "unclear" if has("if", before) and kind != "city" else "not in"
    if ends_with(cues.NEAR, before, 4) and kind in ("city", "state") and not ends_with(cues.ORIGIN, before):
        return "not in" if has(rf"({cues.NOT})( \w+){{0,4}} (near|close)", before) else "near"
    if not wished and has(
        rf"({cues.RELATIVES})\S*( (?!i |we )\w+){{0,6}} (in|at) $", spot.before(in_clause=False)
    ):
        return "not in" if _is_refused_later(spot) else "relative"
    at_home = (ends_with(cues.ORIGIN, before, 1) and not wished) or starts_with(cues.ORIGIN_AFTER, after)
    felt = attitude(spot)
    if felt == "against" or (felt == "for" and not wished and _is_refused_later(spot)):
        return "not in"
    if wished and kind != "city" and _is_refused_later(spot):
        return "unclear"
    if (
        at_home
        and has(cues.STAYING, spot.text[spot.end : spot.end + 100].partition(MARK)[0])
        and kind != "city"
    ):
        return "in"
    if (
        felt == "for"
        and (at_home or kind == "city")
        and any(has(cues.GOING_BACK, one) for one in objections_after(spot))
    ):
        return "not in"
    if felt == "indifferent" or at_home:
        return "origin" if at_home else felt
    praised = ends_with(cues.LIKE, before, 2) or starts_with(cues.LIKE_AFTER, after, 2)
    return "like" if kind in ("city", "abroad") and praised and not has(cues.WOULD_LIKE, before) else ""


def _is_refused_later(spot: Spot) -> bool:
    """As in "Florida? With those bugs? Hard pass.\""""
    return has(cues.REFUSAL, re.split(rf"{MARK}|\$|\d\d", spot.text[spot.end : spot.end + 130])[0])


def _from_the_whole(text: str, mention: Mention, mentions: list[Mention]) -> str:
    if mention.kind == "abroad" and has(
        rf"{cues.PAST}|visit\w*|(with|calls?( \w+)?) @", mention.spot(text).around()
    ):
        return "origin"
    wants_an_anchor = has(cues.LOOSE_DISTANCE, text)
    if mention.role == "relative" and not has(cues.ASKING_ABOUT, text):
        return "near" if wants_an_anchor or has(cues.CLOSENESS, text) else "origin"
    if mention.kind != "city":
        return "in"
    if wants_an_anchor:
        return "near"
    alone = sum(other.kind == "city" and other.role in ("", "in") for other in mentions) == 1
    if alone and has(cues.SIMILAR, text) and not has(cues.ASKING_ABOUT, text):
        return "like"
    asked_about = has(cues.ASKING_ABOUT, text) or len(text.split()) < 8
    return (
        "in"
        if asked_about or (not alone and (has(cues.COMPARING, text) or not has(r"\d", text)))
        else "origin"
    )
