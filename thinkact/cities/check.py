"""Checks a model's own words: the pick meets every limit, and each figure and link was really seen."""

import re
from collections.abc import Iterable, Iterator

from thinkact.cities.places import short_name
from thinkact.cities.query import listed
from thinkact.cities.shortlist import Shortlist
from thinkact.cities.states import STATES
from thinkact.cities.table import Row, load_table

_LINK = re.compile(r"(?:\b[a-z]+://|\bwww\.)[^\s<>\"\]]+|(?<=\]\()[^\s<>\"\]]+", re.I)
_FIGURE = re.compile(r"(\$?)(\d+(?:,\d{3})*(?:\.\d+)?)(?: ?(k|m|thousand|million)\b)?( ?[%°])?", re.I)
_NOT_A_FIGURE = re.compile(r"^\W*\d[.)] |\b[123][ -]?(br|bed)|#\d\b|\btop \d\b", re.I | re.M)
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}


def unseen(words: str, seen: Iterable[str]) -> str | None:
    """A complaint about the figures and links that none of the `seen` texts holds."""
    evidence = "\n".join(seen)
    links, figures = set(_links(evidence)), {value for _, *values in _figures(evidence) for value in values}
    made_up = [link for link in _links(words) if link not in links]
    made_up += [text for text, value, _ in _figures(_NOT_A_FIGURE.sub("", words)) if value not in figures]
    if not made_up:
        return None
    return (
        f"No Observation holds {listed(list(dict.fromkeys(made_up))[:6], 'or')}. Finish again, copying "
        "figures and links exactly, with no rounding or arithmetic, or leave them out."
    )


def wrong_pick(words: str, found: Shortlist) -> str | None:
    """A complaint, unless the words lead with a city that meets every limit, and offer no other kind."""
    if not found.matches:
        return (
            None
            if re.search(r"(?i)\b(no|not|none|nothing|nowhere)\b|n't", words)
            else "Say that no city fits."
        )
    named = named_cities(words, found)
    for row in named:
        offered = _opens_a_line(words, row) and (row is named[0] or not found.query.compare)
        if offered and row not in found.matches:
            broken = [limit.text for limit in found.query.limits if not limit.is_met(row)]
            reason = f"breaks the limit: {'; '.join(broken)}" if broken else "is not among the cities found"
            return f"{row['name']} {reason}. Offer only cities that Cities found."
    if named and (named[0] == found.cities[0] or _opens_a_line(words.strip().partition("\n")[0], named[0])):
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


def _links(text: str) -> Iterator[str]:
    return (link.rstrip(".,;:!?)*'/") for link in _LINK.findall(text))


def _figures(text: str) -> Iterator[tuple[str, float, float]]:
    """Each figure as written, its value, and its value if the letter after it is a unit and not a scale."""
    for match in _FIGURE.finditer(_LINK.sub(" ", text)):
        number = float(match[2].replace(",", ""))
        yield match[0], round(number * _SCALES.get((match[3] or "").lower(), 1), 3), number
