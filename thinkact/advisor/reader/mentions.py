"""Finds the place names in a text: cities, states, larger areas, time zones, and places abroad.

Many names are also words (Mobile, Bend, OK). The reader takes every candidate and lets the tagger say which
are places. Code that has no tagger takes only those that are written as names.
"""

import re
from calendar import month_name
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from thinkact.advisor.reader.areas import AREA_CLAUSES, COMPASS_REGIONS, ZONES
from thinkact.advisor.reader.spans import Span
from thinkact.cities.places import NICKNAMES, places_by_name, simple, state_codes
from thinkact.cities.states import STATES
from thinkact.cities.table import abroad

LONGEST_NAME = 4
"""In words."""

_WORD = re.compile(r"[^\W\d_]+(?:['’.][^\W\d_]+)*")
_ONE_NAME = re.compile(r"(?i)([\w ]*\b(st|ft|mt)\. )?[\w'’ -]+|[\w.]+( [\w.]+)?")
_STATE_NAMES = "|".join([*STATES.values(), *STATES])
_STATE_AFTER_CITY = re.compile(rf"(?i),? ({_STATE_NAMES}|d\.c)\b| ?\(({_STATE_NAMES})\)")
_CONTRACTION = re.compile(r"(?i)['’](d|ll|m|re|ve|t)$")
_COAST_AFTER = re.compile(r"(?i)('s)? coast(line)?\b")
_PART_BEFORE = re.compile(
    r"(?i)\b((?P<coast>coastal|coast of)|(north|south)?(east|west)(ern)?|(north|south)(ern)?|central) $"
)
_METRO_AFTER = re.compile(r"(?i)[ -](metro(politan|plex)?|area)\b| (or|and) (its|the|their) suburbs\b")
_NAME_BEFORE = re.compile(r"( [A-Z][a-z]+|\bthe) $")
_NAME_AFTER = re.compile(r" [A-Z][a-z]+")
_LIST_SEPARATOR = re.compile(r"(?i)(, ?|,? (or|and|nor|o|y|&) | ?/ ?)(the )?")
_METRO_NICKNAMES = ("bay area", "silicon valley", "dfw", "twin cities", "chicagoland")
_MONTHS = frozenset(month_name)
_CODES_THAT_ARE_WORDS = ("al", "co", "de", "hi", "id", "in", "la", "ma", "me", "mi", "oh", "ok", "or", "pa")
_CODES_THAT_ARE_ABBREVIATIONS = ("MS", "VA", "MD", "MT", "CT")


@dataclass(frozen=True)
class Mention:
    """Words that name a place, or may."""

    span: Span
    kind: str
    """city, state, region, coast, time_zone or abroad."""
    names: tuple[str, ...]
    """What the words stand for: one city, or the codes of an area's states."""
    is_certain: bool = True
    """Whether spelling and capitals alone show that the words are a place."""
    part: str = ""
    """For a part of a state: "coast" for "the Oregon coast", and "other" for "northern Arizona"."""

    @property
    def names_a_metro_area(self) -> bool:
        """Whether a city's name stands for all of its metro area, as in "the Denver metro"."""
        is_a_metro_name = simple(self.span.words) in _METRO_NICKNAMES
        return self.kind == "city" and (is_a_metro_name or bool(_METRO_AFTER.match(self.span.after)))


def find_mentions(text: str) -> list[Mention]:
    """Return the places that are plainly written as names, in order."""
    return [mention for mention in find_candidates(text) if mention.is_certain]


@lru_cache(maxsize=16)
def find_candidates(text: str) -> list[Mention]:
    """Return all the words that could name a place, in order and without overlaps."""
    return _with_states(_longest([*_zones(text), *_areas(text), *_named_places(text)]))


def lists_of_areas(mentions: list[Mention]) -> list[list[Mention]]:
    """Group the mentions, so that the areas of a list such as "Ohio, Utah or the South" are together.

    Any other mention is a group of its own.
    """
    groups: list[list[Mention]] = []
    for mention in mentions:
        if groups and _continues_a_list(groups[-1][-1], mention):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    return groups


def _continues_a_list(last: Mention, mention: Mention) -> bool:
    are_areas = all(one.kind != "city" or one.span.words.lower() == "new york" for one in (last, mention))
    return are_areas and bool(_LIST_SEPARATOR.fullmatch(last.span.text, last.span.end, mention.span.start))


def _longest(found: Iterable[Mention]) -> list[Mention]:
    """Of names that overlap, keep a certain one, and else the longest."""
    kept: list[Mention] = []
    taken: set[int] = set()
    for mention in sorted(found, key=lambda one: (not one.is_certain, one.span.start - one.span.end)):
        characters = range(mention.span.start, mention.span.end)
        if taken.isdisjoint(characters):
            kept.append(mention)
            taken.update(characters)
    return sorted(kept, key=lambda one: one.span.start)


def _with_states(mentions: list[Mention]) -> list[Mention]:
    """After "Columbus, Ohio", a bare "Columbus" is that one, unless another state's is named too."""
    full_names: dict[str, set[str]] = defaultdict(set)
    for mention in mentions:
        city, has_state, _ = mention.names[0].partition(", ")
        if mention.kind == "city" and has_state:
            full_names[simple(city)].add(mention.names[0])
    return [
        replace(mention, names=tuple(names))
        if len(names := full_names.get(mention.names[0], ())) == 1
        else mention
        for mention in mentions
    ]


def _zones(text: str) -> Iterator[Mention]:
    names = "|".join(ZONES)
    rest_of_list = rf"(?:(?:, |,? or |,? and |/)(?:{names}))*"
    is_a_zone = rf"(?={rest_of_list}(?: standard)?[ -](?:time|tz|zone|hours))"
    for match in re.finditer(rf"(?i)\b({names}){is_a_zone}(?: time)?(?: ?zones?)?", text):
        yield Mention(Span(text, *match.span()), "time_zone", (ZONES[match[1].lower()],))
    for heading in re.finditer(r"(?i)\btime ?zones?\b[^.\n]{,40}", text):
        for match in re.compile(rf"(?i)\b({names})\b").finditer(text, *heading.span()):
            yield Mention(Span(text, *match.span()), "time_zone", (ZONES[match[0].lower()],))
    for match in re.finditer(r"\b([ECMP][SD]T|ET|[ecmp]st)\b", text):
        zone = next(zone for zone in ZONES.values() if zone[0] == match[0][0].upper())
        yield Mention(Span(text, *match.span()), "time_zone", (zone,))


def _areas(text: str) -> Iterator[Mention]:
    for spellings, clause in AREA_CLAUSES.items():
        kind, *operator, members = clause.split()
        names = members.split("|")
        if "not" in operator:
            names = [code for code in STATES if code not in names]
        for match in re.finditer(rf"(?i)\b(?:{spellings})\b", text):
            area = Mention(Span(text, *match.span()), kind, tuple(names))
            widened = _with_part(area)
            yield widened if widened.part == "coast" else area
    for spellings, region in COMPASS_REGIONS.items():
        for match in re.finditer(rf"(?i)\b(?:{spellings})\b", text):
            yield Mention(Span(text, *match.span()), "region", (region,), is_certain=False)


def _named_places(text: str) -> Iterator[Mention]:
    words = list(_WORD.finditer(text))
    for index, first in enumerate(words):
        for last in words[index : index + LONGEST_NAME]:
            written = re.sub("['’]s$", "", text[first.start() : last.end()])
            span = Span(text, first.start(), first.start() + len(written))
            if _ONE_NAME.fullmatch(written) and (mention := _place(span)):
                yield mention


def _place(span: Span) -> Mention | None:
    if _CONTRACTION.search(span.words) or span.words in _MONTHS:
        return None
    name = simple(span.words)
    state, end = _state_after(span)
    spelled = name if _population(name, state) else _respelled(name, state)
    # "Kansas, Oklahoma" is two states, though Oklahoma has a town named Kansas.
    if state and _population(spelled, state) and (spelled not in state_codes() or state in ("NY", "DC")):
        is_certain = span.words[0].isupper() or _population(spelled, state) >= 15_000
        return Mention(replace(span, end=end), "city", (f"{spelled}, {state}",), is_certain)
    if name in NICKNAMES:
        return Mention(span, "city", (NICKNAMES[name],), span.words not in ("la", "La"))
    if spelled in ("new york", "nueva york"):
        return Mention(span, "city", ("New York, NY",))
    if spelled in state_codes():
        return _state(span, spelled)
    size = _population(spelled)
    size_abroad = _places_abroad().get(name, 0)
    if size_abroad > 4 * size and size < 15_000 and _is_written_as_a_name(span, size_abroad / 5):
        return Mention(span, "abroad", (span.words,))
    if size < 15_000 and _is_part_of_a_longer_name(span):
        return None
    if size >= 5000 or (size and span.words[0].isupper()):
        return Mention(span, "city", (spelled,), spelled == name and _is_written_as_a_name(span, size))
    return None


def _state(span: Span, name: str) -> Mention | None:
    if span.words in _CODES_THAT_ARE_WORDS:
        return None
    is_certain = name == simple(span.words)
    if len(name) == 2:
        is_a_word = name in _CODES_THAT_ARE_WORDS and (span.words == "OK" or span.text.isupper())
        is_certain = (
            span.words.isupper() and not is_a_word and span.words not in _CODES_THAT_ARE_ABBREVIATIONS
        )
    mention = Mention(span, "state", (state_codes()[name],), is_certain)
    return _with_part(mention)


def _with_part(mention: Mention) -> Mention:
    """Widen a state's name to take in the words that name a part of it."""
    span = mention.span
    if after := _COAST_AFTER.match(span.text, span.end):
        return replace(mention, span=replace(span, end=after.end()), part="coast")
    before = _PART_BEFORE.search(span.text, max(span.start - 20, 0), span.start)
    if not before or simple(before[0] + span.words) in state_codes():
        return mention
    return replace(
        mention, span=replace(span, start=before.start()), part="coast" if before["coast"] else "other"
    )


def _state_after(span: Span) -> tuple[str | None, int]:
    """Return the state named just after the span, and where its name ends."""
    match = _STATE_AFTER_CITY.match(span.text, span.end)
    if not match:
        return None, span.end
    written = match[1] or match[2]
    if written in _CODES_THAT_ARE_WORDS and re.match(r" \w", span.text[match.end() :][:2]):
        return None, span.end  # "portland or seattle"
    state = state_codes()[simple(written)]
    is_set_apart = match[0].startswith(",") or match[2] or len(written) == 2
    if (
        not is_set_apart
        and _population(simple(span.words), state) < 5000
        and _PART_BEFORE.match(f"{span.words} ")
    ):
        return None, span.end  # "West Texas" is not the village of West
    return state, match.end()


def _is_written_as_a_name(span: Span, population: float) -> bool:
    """The smaller the place, the more signs it needs: capitals, a place inside a sentence, two words."""
    words = span.words.split()
    if not (words[0][0].isupper() and words[-1][0].isupper()) or span.text.isupper():
        return population >= 200_000 or (len(words) > 1 and population >= 30_000)
    is_inside_a_sentence = bool(span.before.strip(" \"'("))
    if is_inside_a_sentence or len(words) > 1:
        return population >= 5000
    return population >= 100_000


def _is_part_of_a_longer_name(span: Span) -> bool:
    """A district or landmark often holds a small town's name: Capitol Hill, Center City, the Valley."""
    if " " in span.words or _METRO_AFTER.match(span.after) or span.sentence.words.istitle():
        return False
    return bool(_NAME_BEFORE.search(span.before) or _NAME_AFTER.match(span.after))


def _respelled(name: str, state: str | None) -> str:
    """Return the state or large city that is a letter or two from the name, or else the name."""
    if len(name) < 6 or name in state_codes() or name in places_by_name() or name in _places_abroad():
        return name
    most_slips = 2 if len(name) > 8 else 1
    alike = _well_known().get((name[0], name.count(" ")), [])
    for known, *_ in process.extract(name, alike, scorer=OSA.distance, score_cutoff=most_slips):
        if not state or _population(known, state):
            return known
    return name


def _population(name: str, state: str | None = None) -> int:
    rows = places_by_name().get(name, [])
    return next((row["population"] for row in rows if state in (None, row["state"])), 0)


@cache
def _well_known() -> dict[tuple[str, int], list[str]]:
    """Return the states and large cities, by their first letter and their count of spaces."""
    cities = [name for name, rows in places_by_name().items() if rows[0]["population"] > 90_000]
    names = defaultdict(list)
    for name in [*map(simple, STATES.values()), *cities]:
        names[name[0], name.count(" ")].append(name)
    return dict(names)


@cache
def _places_abroad() -> dict[str, int]:
    return {simple(name): population for name, population in abroad().items()}
