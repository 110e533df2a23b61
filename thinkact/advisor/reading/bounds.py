"""Reads which side of a number is allowed: "under", "at least", "nothing above"."""

import re

from thinkact.advisor.reading import cues
from thinkact.advisor.reading.wording import Spot, ends_with, has, last, pattern


def bound_of(spot: Spot) -> str | None:
    """ "<=" or ">=", if the words around the number say which side of it is allowed."""
    before = re.split(r"\d(?!br)\S*", spot.before())[-1]
    reach = spot.before() if before.startswith(" or ") else before  # "nothing under 5 or over 9"
    strict, loose = (cues.MORE_THAN, cues.LESS_THAN), (cues.AT_MOST, cues.AT_LEAST)
    bound = max((*strict, *loose), key=lambda bound: last(bound, before))
    if not ends_with(bound, before, 2 if bound in strict else 6):
        bound = ""
    if bound in ("", cues.AT_MOST):
        bound = _bound_after(spot) or bound
    if bound in strict:
        return ">=" if (bound == cues.MORE_THAN) != _is_refused(spot, reach) else "<="
    return {cues.AT_MOST: "<=", cues.AT_LEAST: ">="}.get(bound)


def _bound_after(spot: Spot) -> str:
    """As in "200,000 people at least". A bound with a number of its own ahead belongs to that."""
    after = re.split(r"[.;!?]", spot.text[spot.end : spot.end + 60])[0]
    for bound in (cues.AT_LEAST, cues.AT_MOST):
        match = pattern(rf"({bound})(?!( \w+)? ?\$?\d(?!br))|\+").search(after)
        if (
            match
            and len(gap := after[: match.start()].split()) <= 5
            and not re.search(r"\d(?!br)", " ".join(gap))
        ):
            return bound
    return ""


def _is_refused(spot: Spot, before: str) -> bool:
    """ "Nothing above 500" and "anything above 500 is too much" both turn the bound round."""
    if has(r"any(thing|where|place)|once", before) and has(
        f"{cues.UNBEARABLE}|{cues.NOT}", spot.around(in_clause=False)
    ):
        return True
    if has(cues.REFUSED_LIST, spot.before(in_clause=False)):
        return True
    reach = before.rpartition("@")[2]
    return has(f"{cues.NOT}|{cues.AGAINST}", reach) or has(
        f"{cues.AGAINST_AFTER}|{cues.REFUSAL}", spot.after()
    )
