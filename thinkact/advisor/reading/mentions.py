"""Finds the places that a request names: cities, states, larger areas, time zones, and places abroad."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from thinkact.advisor.reading import cues
from thinkact.advisor.reading import vocabulary as words
from thinkact.advisor.reading.wording import Spot, ends_with, has, pattern, starts_with
from thinkact.cities.places import NICKNAMES, places_by_name, simple, state_codes
from thinkact.cities.states import STATES
from thinkact.cities.table import abroad

MARK = "@"
"""Stands for a place in the text that the rest of the reader sees."""

_WORD = re.compile(r"[^\W\d_]+(?:['.][^\W\d_]+)*")
_ONE_NAME = re.compile(r"(?i)((st|ft|mt)\. )?[\w' -]+|[\w.]+( [\w.]+)?")
_STATE = re.compile(rf"(?i)({'|'.join([*STATES.values(), *STATES])}|d\.c)\b")
_WORDLIKE_CODES = ("al", "co", "de", "hi", "id", "in", "la", "ma", "me", "mi", "mo", "mt", "oh", "ok", "or")


@dataclass
class Mention:
    kind: str
    """city, state, region, time_zone or abroad."""
    names: tuple[str, ...]
    start: int
    end: int
    role: str = ""
    """in, not in, indifferent, near, like, than, origin or unclear."""

    def spot(self, text: str) -> Spot:
        return Spot(text, self.start, self.end)


def find_mentions(text: str) -> tuple[str, list[Mention]]:
    """The text in lower case with a mark for each place, and the places in order."""
    found = [*_zones(text), *_areas(text), *_named_places(text)]
    mentions, masked, position = [], "", 0
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        if mention.start >= position:
            masked += text[position : mention.start].lower() + MARK
            position = mention.end
            mentions.append(mention)
    return masked + text[position:].lower(), mentions


def _zones(text: str) -> Iterator[Mention]:
    names = "|".join(words.ZONES)
    ahead = rf"(?=((, |,? or |,? and |/)({names}))*( standard)?[ -](time|tz|zone|hours))"
    if has(r"time ?zones?|tz|(eastern|central|mountain|pacific) time", text):
        ahead = rf"({ahead}|(?<!mountain)(?<!coast)(?! (north|coast|ocean|states?|west)))"
    for match in pattern(
        rf"({names}){ahead}|((?<=on )|(?<=meant ))(?-i:(Eastern|Central|Pacific)(?! [A-Z]))"
    ).finditer(text):
        yield Mention("time_zone", (words.ZONES[match[0].lower()],), *match.span())
    for match in re.finditer(r"\b([ECMP][SD]T|[EP]T|[ecmp]st)\b", text):
        zone = next(zone for zone in words.ZONES.values() if zone[0] == match[0][0].upper())
        yield Mention("time_zone", (zone,), *match.span())


def _areas(text: str) -> Iterator[Mention]:
    for written, clause in words.AREAS.items():
        kind, *op, names = clause.split()
        for match in pattern(written).finditer(text):
            role = "not in" if "not" in op else ""
            yield Mention(kind, tuple(names.split("|")), *match.span(), role)


def _named_places(text: str) -> Iterator[Mention]:
    tokens, position = list(_WORD.finditer(text)), 0
    for index, first in enumerate(tokens):
        for final in reversed(tokens[index : index + 4]):  # the longest name first
            spot = Spot(text, first.start(), final.end())
            if spot.start >= position and _ONE_NAME.fullmatch(spot.words) and (mention := _place(spot)):
                position = mention.end
                yield mention


def _place(spot: Spot) -> Mention | None:
    written = spot.words.removesuffix("'s")
    if re.search(r"(?i)'(d|ll|m|re|ve|t)$", written):  # "I'd" is not Idaho
        return None
    spot, name = Spot(spot.text, spot.start, spot.start + len(written)), simple(written)
    following = _state_after(spot)
    if name not in places_by_name() or (following and not _size(name, following[0])):
        name = _respelled(name, spot, following[0] if following else None)
    if (
        following
        and _size(name, following[0])
        and (name not in state_codes() or following[0] in ("NY", "DC"))
    ):
        return Mention("city", (f"{name}, {following[0]}",), spot.start, following[1])
    if name in NICKNAMES and (written != "la" or _is_introduced(spot)):
        return Mention("city", (NICKNAMES[name],), spot.start, spot.end)
    if name in state_codes():
        is_state = len(name) > 2 or _is_a_code(spot)
        return Mention("state", (state_codes()[name],), spot.start, spot.end) if is_state else None
    if (
        _foreign().get(name, 0) > 4 * _size(name)
        and _size(name) < 60_000
        and _reads_as_a_name(spot, _foreign()[name] / 5)
    ):
        return Mention("abroad", (written,), spot.start, spot.end)
    if _size(name) and _reads_as_a_name(spot, _size(name)):
        return Mention("city", (name,), spot.start, spot.end)
    return None


def _state_after(spot: Spot) -> tuple[str, int] | None:
    """The state named just after the spot, and where its name ends."""
    gap = re.match(",? ", spot.text[spot.end : spot.end + 2])
    match = _STATE.match(spot.text, spot.end + gap.end()) if gap else None
    if not match or (
        match[0] in ("in", "or", "me", "ok", "oh", "hi") and Spot(spot.text, *match.span()).after().strip()
    ):
        return None
    return state_codes()[simple(match[0])], match.end()


def _is_a_code(spot: Spot) -> bool:
    """Postal codes are also words and other abbreviations: "OK", "or", "a VA hospital"."""
    if starts_with(r"hospital|loan|benefits|clinic|degree|nurse|scan", spot.after()) or (
        ends_with(r"ha(s|ve)( an?)?|with( an?)?|my|an?", spot.before())
        and not starts_with(cues.KIND_OF_PLACE, spot.after())
    ):
        return False
    if spot.words == "MS":  # people move because of it
        return _is_introduced(spot) or spot.before(False).endswith((", ", "/"))
    if spot.words.lower() not in _WORDLIKE_CODES:
        return spot.words.isupper() or _is_introduced(spot)
    return (
        spot.words.isupper()
        and not spot.text.isupper()
        and (spot.words != "OK" or ends_with("in|or|and|not", spot.before(False)))
    )


def _reads_as_a_name(spot: Spot, population: float) -> bool:
    """Many places are also words: Mobile, Reading, Bend. The smaller the place, the more signs it needs."""
    if pattern(cues.EVERYDAY_NAMES).fullmatch(spot.words):
        population = min(population, 20_000)
    capitalised = spot.words[0].isupper() and spot.words.split()[-1][0].isupper() and not spot.text.isupper()
    if not capitalised:
        return population >= 150_000 or (population >= 40_000 and _is_introduced(spot))
    signs = bool(spot.before(in_clause=False).strip(" \"'(")) + _is_introduced(spot) + (" " in spot.words)
    return signs >= (0 if population >= 80_000 else 1 if population >= 30_000 else 2)


def _is_introduced(spot: Spot) -> bool:
    lead = spot.text[max(spot.start - 12, 0) : spot.start]
    return ends_with(cues.BEFORE_A_PLACE, lead) or starts_with("or|vs|versus", spot.after())


def _respelled(name: str, spot: Spot, state: str | None) -> str:
    """A large city's name, if this is a letter or two from it and stands where a place would."""
    if len(name) < 6 or name in state_codes() or name in _foreign() or has(cues.EVERYDAY_NAMES, name):
        return name
    if not (state or _is_introduced(spot)):
        return name
    slips = 1 + (len(name) > (7 if spot.words[0].isupper() or state else 9))
    close = process.extract(name, _large_cities(), scorer=OSA.distance, score_cutoff=slips)
    alike = (key for key, *_ in close if key[0] == name[0] and key.count(" ") == name.count(" "))
    return next((key for key in alike if not state or _size(key, state)), name)


def _size(name: str, state: str | None = None) -> int:
    rows = places_by_name().get(name, [])
    return next((row["population"] for row in rows if state in (None, row["state"])), 0)


@cache
def _large_cities() -> list[str]:
    return [name for name in places_by_name() if _size(name) > 90_000]


@cache
def _foreign() -> dict[str, int]:
    return {simple(name): population for name, population in abroad().items()}
