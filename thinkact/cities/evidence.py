"""Checks that each figure and link in a model's words was seen, of the right city, or can be worked out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations, product

from thinkact.cities.amounts import DOLLARS, NO_UNIT, PERCENT, TIMES, Amount, amounts
from thinkact.cities.claims import Claim, claims
from thinkact.cities.query import listed

_LINK = re.compile(r"(?:\b[a-z]+://|\bwww\.)[^\s<>\"\]]+|(?<=\]\()[^\s<>\"\]]+", re.I)
_YEARLY = re.compile(r" ?(\w+ )?((a|per|each|every|/) ?(year|yr)|annually|yearly)")
_MONTHLY = re.compile(r" ?((a|per|each|every|/) ?(month|mo)|monthly)")
_STEM = re.compile(r"\b[a-z]{4}")
_FILLER = "suits with your that which there also such like offers including because many more best well"
_MOST_OWN_FIGURES = 40


@dataclass(frozen=True)
class Evidence:
    seen: Sequence[str]
    """Observations and earlier answers. A line that begins with a city's name is about that city."""
    own: Sequence[str]
    """The person's words and limits."""
    table: Mapping[str, Sequence[str]]
    """Each city's figures, measure by measure, the pick first."""


def unseen(words: str, evidence: Evidence) -> str | None:
    """A complaint, if any."""
    links = {link for text in [*evidence.seen, *evidence.own] for link in _links(text)}
    faults = [link for link in _links(words) if link not in links]
    own = [amount for text in evidence.own for amount in _amounts(text)]
    facts = [("", amount) for amount in own] + [
        (next((city for city in evidence.table if line.startswith(city)), ""), amount)
        for line in "\n".join(evidence.seen).splitlines()
        for amount in _amounts(line)
    ]
    sums: list[float] = []  # "That is $5,412 a year" rests on the sentence before
    for claim in claims(_LINK.sub(" ", words), list(evidence.table)):
        amount = claim.amount
        values = [fact.measured_in(amount.unit) for city, fact in facts if not city or city in claim.owners]
        values += _worked_out(claim, evidence.table, own[-_MOST_OWN_FIGURES:])
        if (value := _support(claim, [value for value in values if value is not None], sums)) is None:
            faults.append(amount.text)
        elif amount.unit == DOLLARS:
            sums.append(value)
    if not faults:
        return None
    return (
        f"No Observation gives {listed(list(dict.fromkeys(faults))[:6], 'or')} for what you say it of. "
        "Finish again: copy figures and links exactly, name both cities of a comparison, or leave them out."
    )


def only_restates(words: str, seen: Iterable[str]) -> bool:
    """Whether each word of substance stands in the `seen` texts, in some form."""
    stems = set(_STEM.findall(" ".join([_FILLER, *seen]).lower()))
    return stems >= set(_STEM.findall(words.lower()))


def _support(claim: Claim, values: list[float], sums: list[float]) -> float | None:
    """The value that bears the claim out. Money may be restated by the year or by the month."""
    if claim.amount.unit == DOLLARS and _YEARLY.match(claim.after):
        # A month's figure is rounded to the dollar, so a year's may be out by six.
        values = [*values, *(12 * month + error for month in [*values, *sums] for error in range(-6, 7))]
    elif claim.amount.unit == DOLLARS and _MONTHLY.match(claim.after):
        values = [*values, *(year / 12 for year in [*values, *sums])]
    return next(filter(claim.amount.allows, values), None)


def _worked_out(claim: Claim, table: Mapping[str, Sequence[str]], own: list[Amount]) -> Iterator[float]:
    """The gaps, shares and ratios that the claim may mean."""
    unit = claim.amount.unit
    for mine, theirs in _pairs(claim, table, own):
        a, b = mine.value, theirs.measured_in(mine.unit)
        if b is None or mine.unit.kind != theirs.unit.kind or (claim.than and claim.less != (a < b)):
            continue
        if claim.compares and (unit.kind == mine.unit.kind or (unit == NO_UNIT and mine.unit != DOLLARS)):
            yield abs(a - b) * (1 if unit == NO_UNIT else mine.unit.size / unit.size)
        if mine.unit.kind == "temperature" or not b:
            continue
        if unit == TIMES:
            yield a / b
        elif unit == PERCENT and claim.after.startswith(" of ") and mine.unit == DOLLARS:
            yield from (100 * a / b, 1200 * a / b)  # a month's rent may be set against a year's pay
        elif unit == PERCENT and claim.compares:
            yield 100 * abs(a - b) / b


def _pairs(
    claim: Claim, table: Mapping[str, Sequence[str]], own: list[Amount]
) -> Iterator[tuple[Amount, Amount]]:
    """Two cities on one measure, or a city's figure and one of the person's."""
    cells = {city: [next(amounts(text), None) for text in texts] for city, texts in table.items()}
    in_play = {*claim.owners, *list(table)[: 2 if len(table) == 2 else 1]}
    for one, other in permutations(sorted(in_play), 2):
        if claim.than in ("", other):
            yield from ((a, b) for a, b in zip(cells[one], cells[other], strict=True) if a and b)
    if not claim.than:
        yield from product((cell for city in sorted(claim.owners) for cell in cells[city] if cell), own)


def _links(text: str) -> Iterator[str]:
    return (link.rstrip(".,;:!?)*'/") for link in _LINK.findall(text))


def _amounts(text: str) -> Iterator[Amount]:
    return amounts(_LINK.sub(" ", text))
