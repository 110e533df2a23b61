"""Checks that a model's words lead with a city that meets every limit, and offer no other kind."""

import re

from thinkact.advisor.ranking.shortlist import Shortlist
from thinkact.cities.places import short_name
from thinkact.cities.states import STATES
from thinkact.cities.table import Row, load_table

_DENIAL = re.compile(r"\b(no|not|none|nothing|nowhere|neither|cannot|unfortunately)\b|n't", re.I)
_CONTRAST = re.compile(r"\b(while|although|though|unlike|compared|between|despite|than|over|of)\b", re.I)


def wrong_pick(words: str, found: Shortlist) -> str | None:
    """A complaint, if any. The pick is the first city named."""
    if not found.matches:
        return None if _DENIAL.search(words) else "Say that no city fits."
    named = named_cities(words, found)
    for row in named:
        offered = _opens_a_line(words, row) and (row is named[0] or not found.query.compare)
        if offered and row not in found.matches:
            broken = [limit.text for limit in found.query.limits if not limit.is_met(row)]
            reason = f"breaks the limit: {'; '.join(broken)}" if broken else "is not among the cities found"
            return f"{row['name']} {reason}. Offer only cities that Cities found."
    if named and named[0] in found.matches:
        lead = re.split(r"[.!?,:]", words.partition(short_name(named[0]))[0])[-1]
        if not _CONTRAST.search(lead):
            return None
    return f"Begin the answer with the name of your pick, such as {found.cities[0]['name']}."


def named_cities(words: str, found: Shortlist) -> list[Row]:
    """The table's cities in the order that the words name them. Those on the shortlist need no state."""
    positions: dict[int, Row] = {}
    for row in [*found.cities, *load_table().rows]:
        name = short_name(row)
        if name in words:
            state = rf",? (?:{row['state']}|{STATES[row['state']]})\b"
            needs_no_state = row in found.cities or row["population"] >= 200_000
            ending = rf"(?:{state}|\b(?!, [A-Z]{{2}}\b| [A-Z]))" if needs_no_state else state
            if match := re.search(rf"(?<!\w){re.escape(name)}{ending}", words):
                positions.setdefault(match.start(), row)
    return [row for _, row in sorted(positions.items())]


def _opens_a_line(words: str, row: Row) -> bool:
    return bool(re.search(rf"^[\W\d]{{0,12}}{re.escape(short_name(row))}\b", words, re.M))
