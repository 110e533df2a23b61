"""Tells whether a page holds what a clause says: its figures, its names and most of its words."""

import re
from collections.abc import Sequence

from thinkact.advisor.answer.check.clauses import SENTENCE_BREAK
from thinkact.advisor.answer.check.evidence import SeenPage
from thinkact.advisor.answer.check.numbers import WrittenNumber, find_numbers
from thinkact.advisor.answer.check.vocabulary import (
    GRAMMAR_WORDS,
    NEGATION,
    specific_stems,
    stems,
    stems_in_order,
)
from thinkact.cities.places import short_name, simple
from thinkact.cities.states import STATES
from thinkact.cities.table import Row

_CAPITALIZED = r"[A-ZÀ-Ý][\w'&.-]*"
_NAME = re.compile(rf"(?<![\w°]){_CAPITALIZED}(?: (?:(?:of|the|de|del) )*{_CAPITALIZED})*")
_WEEKDAY = re.compile(r"(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?")
_NEXT_PART = re.compile(r"[;:]|, (?:and|but|though|so|with) | but ")


def passages_about(pages: Sequence[SeenPage], cities: Sequence[Row], others: Sequence[Row]) -> list[str]:
    """Return the titles and sentences of those pages that are about any of the cities.

    A page that names none of them, nor their state, gives nothing. Neither does a sentence that names only
    one of the `others`. With no city, every page counts.
    """
    passages = []
    for page in pages:
        whole = f"{page.title}\n{page.text}"
        is_about_another = _names_any(page.title, others) and not _names_any(page.title, cities)
        names_the_state = any(STATES[row["state"]] in whole for row in cities) and not is_about_another
        if cities and not names_the_state and not _names_any(f"{whole} {page.url}", cities):
            continue
        for passage in SENTENCE_BREAK.split(whole):
            if _names_any(passage, cities) or not (is_about_another or _names_any(passage, others)):
                passages.append(passage)
    return passages


def find_names(text: str, is_mid_sentence: bool = False) -> list[str]:
    """Return the runs of capitalized words. A common word that only opens a sentence is not a name."""
    names = []
    for match in _NAME.finditer(text):
        first, _, rest = match[0].partition(" ")
        is_opening = not is_mid_sentence and not re.search(r"\w", text[: match.start()])
        name = rest if is_opening and (not rest or not specific_stems(first)) else match[0]
        name = re.sub(r"^((of|the|de|del) )+|('s|\.)$", "", name)
        if name and not _WEEKDAY.fullmatch(name):
            names.append(name)
    return names


def holds_name(passages: Sequence[str], name: str) -> bool:
    """Return True if one passage has every word of the name."""
    return any(stems(name) - GRAMMAR_WORDS <= stems(passage) for passage in passages)


def holds_number(passages: Sequence[str], number: WrittenNumber, text: str, names: Sequence[str]) -> bool:
    """Return True if a passage gives this number of `text` for the same thing.

    It must count the same unit, and stand beside one of the `names` that the text gives it to.
    """
    for index, passage in enumerate(passages):
        # "It runs 12 miles" is about what the sentence before it named.
        with_context = passage if find_names(passage) else " ".join(passages[max(index - 1, 0) : index + 1])
        if names and not any(holds_name([with_context], name) for name in names):
            continue
        for other in find_numbers(passage):
            if (other.value, other.unit) != (number.value, number.unit):
                continue
            own_unit, other_unit = _unit_words(text, number), _unit_words(passage, other)
            has_no_unit = number.unit or number.is_year or not own_unit or not other_unit
            if has_no_unit or own_unit & other_unit:
                return True
    return False


def reverses(passages: Sequence[str], text: str) -> bool:
    """Return True if a part of the text denies what the closest part of a passage affirms, or the reverse."""
    parts = [part for passage in passages for part in _NEXT_PART.split(passage)]
    return any(_reverses_closest(parts, claim) for claim in _NEXT_PART.split(text))


def _reverses_closest(parts: Sequence[str], text: str) -> bool:
    wanted = specific_stems(text)
    overlaps = [(len(wanted & stems(part)), part) for part in parts]
    most = max((overlap for overlap, _ in overlaps), default=0)
    if most < 2 or not (wanted - stems(find_names(text))):
        return False
    is_denied = bool(NEGATION.search(text))
    return all(bool(NEGATION.search(part)) != is_denied for overlap, part in overlaps if overlap == most)


def _unit_words(text: str, number: WrittenNumber) -> set[str]:
    """The few words after a number, which say what it counts."""
    following = re.split(r"[,.;:()\d]", text[number.end :])[0]
    return set(stems_in_order(following)[:3]) - GRAMMAR_WORDS


def _names_any(text: str, cities: Sequence[Row]) -> bool:
    spaced = re.sub(r"[^\w.]|_", " ", text)
    words = f" {simple(spaced)} "
    return any(f" {simple(short_name(row))} " in words for row in cities)
