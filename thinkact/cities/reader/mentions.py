"""Finds the places that a request names, and the part that each plays in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from thinkact.cities.places import NICKNAMES, places_by_name, simple, state_codes
from thinkact.cities.reader import vocabulary as words
from thinkact.cities.reader.wording import Spot, attitude, ends_with, has, pattern, starts_with
from thinkact.cities.states import STATES
from thinkact.cities.table import abroad

MARK = "@"
"""Stands for a place in the text that the rest of the reader sees."""

_WORD = re.compile(r"[^\W\d_]+(?:['.][^\W\d_]+)*")
_PLACE_WORD = r"in|of|from|near|to|than|like|or|vs\.?|versus|and|between|not|no|except|but|is|about|as|leaving|love|compare"
_ZONE = rf"({'|'.join(words.ZONES)})(?=((, |,? or |,? and |/)({'|'.join(words.ZONES)}))*( standard)?[ -](time|tz|zone|hours))"
_ZONE_CODES = {"E": "Eastern", "C": "Central", "M": "Mountain", "P": "Pacific"}
# Postal codes that are also words, and so count only in capitals.
_WORDLIKE_CODES = "al co de hi id in la ma me mi mo ms mt ne oh ok or pa"


@dataclass
class Mention:
    kind: str
    """city, state, region, time_zone or abroad."""
    names: tuple[str, ...]
    start: int
    end: int
    role: str = "in"
    """in, not in, indifferent, near, like, than, origin, relative or measured."""


def find_mentions(text: str) -> tuple[str, list[Mention]]:
    """The text in lower case with a mark for each place, and the places with their spots in it."""
    found = sorted(
        [*_zones(text), *_named_places(text), *_areas(text)], key=lambda m: (m.start, m.start - m.end)
    )
    mentions, masked, position = [], "", 0
    for mention in found:
        if mention.start >= position:
            masked += text[position : mention.start].lower() + MARK
            position = mention.end
            mentions.append(mention)
    return masked + text[position:].lower(), mentions


def assign_roles(text: str, mentions: list[Mention]) -> None:
    spots = [Spot(text, mark.start(), mark.end()) for mark in re.finditer(MARK, text)]
    lists: list[list[tuple[Mention, Spot]]] = []
    for mention, spot in zip(mentions, spots, strict=True):
        mention.start, mention.end = spot.start, spot.end
        if not (lists and spot.follows(lists[-1][-1][1])):
            lists.append([])
        lists[-1].append((mention, spot))
    for members in lists:
        role = _role(Spot(text, members[0][1].start, members[-1][1].end), members[0][0], len(members))
        for mention, _ in members:
            if mention.role == "not in":  # "the lower 48"
                continue
            mention.role = role


def _role(spot: Spot, mention: Mention, count: int) -> str:
    before, after = spot.before(), spot.after()
    is_city = mention.kind == "city"
    if is_city and (
        ends_with(r"than|(as \w+|same \w+) as", before, 2) and not has("(other|rather) than", before)
    ):
        return "than"
    if re.search(
        r"\d.{0,12}\b(miles?|mi|km|kilomet\w+|hours?|hrs?|h|minutes?|mins?)\b", before
    ) and ends_with("of|from|to", before, 4):
        return "measured"
    if has(r"(n't|not) (have|need) to be|needn't be|not necessarily", before):
        return "indifferent"
    if has(rf"({words.RELATIVES})('s)?( \w+){{0,3}} (in|at) $", before) and not has(words.NEAR, before):
        return "relative"
    if ends_with(words.LEAVING, before, 1) and not has(words.NOT, before):
        return "not in"
    if ends_with(words.ORIGIN, before, 1) and not has(
        rf"{words.WANT}|to (live|be)|{words.NOT}|where|stay\w*", before
    ):
        return "origin"
    if starts_with(r"native|resident|transplant|born|here|right now|now|currently|at the moment", after):
        return "origin"
    if ends_with(words.NEAR, before, 4) and mention.kind in ("city", "state"):
        return "not in" if has(r"(nowhere|not( \w+){0,3}|n't( \w+){0,4}) (near|close)", before) else "near"
    if (felt := attitude(spot)) != "for":
        return "not in" if felt == "against" else felt
    if is_city and starts_with(r"(is|has|got|'s)( \w+){0,2} (too|so) \w+|priced", after):
        return "not in"
    wished = has(r"('d|would) (like|love)", before)
    praised = ends_with(words.LIKE, before, 1) or starts_with(
        r"vibes?|feel|style|like|weather|climate|lite|(is|was) (\w+ )?(dream|perfect|ideal)", after, 1
    )
    if (
        is_city
        and not wished
        and (praised or (count == 1 and re.match(r"\W*(but|only|without|minus)\b", spot.after(False))))
    ):
        return "like"
    return "in"


def _zones(text: str) -> Iterator[Mention]:
    for match in pattern(_ZONE).finditer(text):
        yield Mention("time_zone", (words.ZONES[match[1].lower()],), *match.span())
    for match in re.finditer(r"\b([ECMP])[SD]T\b|\b([EP])T\b|\b([ecmp])st\b", text):
        yield Mention("time_zone", (_ZONE_CODES[match[match.lastindex or 0].upper()],), *match.span())
    if has("time ?zones?|tz", text):
        for match in pattern(
            r"(eastern|central|pacific|(?-i:Mountain))(?! (north|coast|ocean|states?|west))"
        ).finditer(text):
            yield Mention("time_zone", (match[1].title(),), *match.span())


def _areas(text: str) -> Iterator[Mention]:
    for cues, clause in words.AREAS.items():
        kind, *op, names = clause.split()
        for match in pattern(cues).finditer(text):
            start = match.start() + (
                len(joint[0]) if (joint := re.match("(?i)(the|or|and) ", match[0])) else 0
            )
            yield Mention(kind, tuple(names.split("|")), start, match.end(), " ".join(op))


def _named_places(text: str) -> Iterator[Mention]:
    tokens = list(_WORD.finditer(text))
    index = 0
    while index < len(tokens):
        for length in range(min(4, len(tokens) - index), 0, -1):
            start, end = tokens[index].start(), tokens[index + length - 1].end()
            if re.fullmatch(r"[\w' -]+|(?i:st|ft|mt)\. [\w' -]+|[\w.]+( [\w.]+)?", text[start:end]) and (
                mention := _place(text, start, end)
            ):
                yield mention
                index += sum(token.start() < mention.end for token in tokens[index : index + length + 4]) - 1
                break
        index += 1


def _place(text: str, start: int, end: int) -> Mention | None:
    written = re.sub(r"'s$", "", text[start:end])
    name, spot = simple(written), Spot(text, start, end)
    if (
        name not in places_by_name()
        and name not in NICKNAMES
        and name not in state_codes()
        and name not in _foreign()
    ):
        name = _misspelt_city(name, spot)
    candidates = places_by_name().get(name, [])
    state, state_end = _state_at(text, end)
    if (
        state
        and any(row["state"] == state for row in candidates)
        and (name not in state_codes() or name == "new york" or state == "DC")
    ):
        return Mention("city", (f"{name}, {state}",), start, state_end)
    if name in NICKNAMES and (
        len(name) > 2 or written.isupper() or name != "la" or ends_with(_PLACE_WORD, spot.before())
    ):
        return Mention("city", (NICKNAMES[name],), start, end)
    if state := _state_at(text, start - 1, alone=True)[0] if name in state_codes() else None:
        return Mention("state", (state,), start, end)
    size = candidates[0]["population"] if candidates else 0
    if _foreign().get(name, 0) > 4 * size and _reads_as_a_name(written, spot, _foreign()[name] / 5):
        return Mention("abroad", (written,), start, end)
    if candidates and _reads_as_a_name(written, spot, size):
        return Mention("city", (name,), start, end)
    return None


def _state_at(text: str, position: int, alone: bool = False) -> tuple[str | None, int]:
    """The state named just after the position, and where its name ends."""
    rest = text[position + 1 :] if alone else text[position:]
    names = "|".join([*STATES.values(), r"d\.c\.?", *STATES])
    match = re.match(rf"(?i){'' if alone else ',? '}({names})\b", rest)
    if not match:
        return None, position
    written = match[1]
    if written.lower() in _WORDLIKE_CODES.split() and not written.isupper():
        is_sure = not alone and rest.startswith(",") and not re.match(r" \w", rest[match.end() :])
        if not (is_sure or (not alone and written.lower() not in ("in", "or", "me", "ok", "oh", "hi"))):
            return None, position
    if (
        alone
        and written in ("OK", "IN", "OR", "ME", "HI")
        and (
            text.isupper()
            or (written == "OK" and not ends_with(_PLACE_WORD.replace("|is|", "|"), text[: position + 1]))
        )
    ):
        return None, position
    return state_codes()[simple(written)], position + match.end()


def _reads_as_a_name(written: str, spot: Spot, population: float) -> bool:
    """Many places are also words: Mobile, Reading, Bend. The smaller the place, the more signs it needs."""
    if has(words.EVERYDAY_NAMES, written) and " " not in written:
        population = min(population, 20_000)
    opens_sentence = not spot.before(False).strip(" \"'(")
    capitalised = written[0].isupper() and not spot.text.isupper()
    introduced = ends_with(_PLACE_WORD, spot.before()) or bool(
        re.match(r"(?i) (or|vs|versus)\b|,? [A-Z]\w+(,| or)", spot.after(False))
    )
    signs = (capitalised and not opens_sentence) + introduced + (" " in written and capitalised)
    if not any(map(str.isupper, spot.text[1:].replace("I", ""))):  # a writer who uses no capitals
        return population >= 150_000 or (introduced and population >= 40_000)
    return signs >= (
        0
        if population >= 100_000 and capitalised
        else 1
        if population >= 100_000 or (capitalised and population >= 30_000)
        else 2
    )


def _misspelt_city(name: str, spot: Spot) -> str:
    if len(name) < 6 or not (
        ends_with(_PLACE_WORD, spot.before()) or starts_with("or|vs|versus", spot.after())
    ):
        return name
    large = [
        key for key, rows in places_by_name().items() if key[0] == name[0] and rows[0]["population"] > 180_000
    ]
    close = process.extractOne(name, large, scorer=OSA.distance, score_cutoff=1 + (len(name) > 7))
    return (
        close[0]
        if close and not has(words.EVERYDAY_NAMES, name) and close[0].count(" ") == name.count(" ")
        else name
    )


@cache
def _foreign() -> dict[str, int]:
    return {simple(name): population for name, population in abroad().items()}
