"""What a chip can be made from: the measures, the names that they take, and the stops of their sliders."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process

from thinkact.advisor.query.names import find_city, members, read_earning
from thinkact.advisor.query.wishes import CATEGORIES, COASTS
from thinkact.cities.figures import has_figures, per_table, trait_of
from thinkact.cities.measures import MEASURES, Measure
from thinkact.cities.occupations import find_occupation, occupations_like
from thinkact.cities.places import find_place, simple
from thinkact.cities.states import STATES
from thinkact.cities.table import load_table
from thinkact.errors import InputError

MAX_OFFERS = 6
MAX_STOPS = 48

# The clauses that take a name: key, label, form, the kind of name, a hint, the usual direction.
_WITH_A_NAME = [
    (
        "miles_to",
        "distance to a place",
        "measure of",
        "place or state",
        "A town or a state to be near",
        "low",
    ),
    ("earns", "your budget", "name", "pay", "Your yearly salary, or your job", ""),
    ("left_over", "pay left over", "measure of", "pay", "Your yearly salary, or your job", "high"),
    ("jobs", "jobs in a field", "measure of", "job", "A job, such as nurse", "high"),
    ("pay", "pay in a field", "measure of", "job", "A job, such as nurse", "high"),
    ("income_tax", "state income tax", "measure of", "pay", "Your yearly salary, or your job", "low"),
    ("like", "like another city", "name", "city", "A city that you like", ""),
]


def catalogue() -> list[dict[str, str]]:
    fields = ("key", "label", "form", "names", "about", "direction")
    lists = [
        {"key": key, "label": key.replace("_", " "), "form": "list", "about": "To be in, or to stay out of"}
        for key in CATEGORIES
    ]
    named = [dict(zip(fields, entry, strict=True)) for entry in _WITH_A_NAME]
    measures = sorted(MEASURES.values(), key=lambda measure: not has_figures(measure.key))
    return [*named[:2], *lists[:2], *map(_entry, measures), *named[2:], *lists[2:]]


def _entry(measure: Measure) -> dict[str, str]:
    trait = trait_of(measure.key)
    notes = [trait.name(trait.usually) if trait.usually else f"{trait.low} or {trait.high}"]
    notes += [f"by {measure.level}"] * (measure.level != "city")
    notes += ["not downloaded yet"] * (not has_figures(measure.key))
    return {
        "key": measure.key,
        "label": measure.label,
        "form": "yes/no" if measure.unit == "yes/no" else "number",
        "about": " · ".join(notes),
        "direction": trait.usually,
    }


def names_like(kind: str, text: str) -> dict[str, Any]:
    """`exact` is the name that the query language takes the text for, and `close` what else it could be."""
    exact, text = None, text.strip()
    if kind not in _READERS:
        raise InputError(f"There are no names of the kind {kind!r:.40}.")
    with suppress(InputError):
        exact = _READERS[kind](text) if text else None
    if kind in ("job", "pay"):
        close = occupations_like(text) if text[:1].isalpha() else []
    else:
        close = _close(simple(text), _names(kind))
    offers = list(dict.fromkeys(filter(None, [exact, *close])))
    return {"exact": exact, "close": offers[:MAX_OFFERS] if text else offers}


def _member(category: str) -> Callable[[str], str]:
    return lambda text: " | ".join(STATES.get(name, name) for name in members(category, text))


def _place_or_state(text: str) -> str:
    return (
        next((name for name in STATES.values() if simple(name) == simple(text)), "")
        or find_place(text)["name"]
    )


_READERS: dict[str, Callable[[str], str]] = {
    **{category: _member(category) for category in CATEGORIES},
    "city": lambda text: find_city(text)["name"],
    "place": lambda text: find_place(text)["name"],
    "place or state": _place_or_state,
    "job": find_occupation,
    "pay": lambda text: str(read_earning(text)),
}


@per_table
def _names(kind: str) -> dict[str, str]:
    """By their simple spelling. Cities come largest first."""
    rows = load_table().rows
    names: Iterable[str]
    match kind:
        case "state":
            names = STATES.values()
        case "coast":
            names = COASTS
        case "region" | "time_zone":
            names = sorted({row[kind] for row in rows})
        case _:
            names = [*(STATES.values() if kind == "place or state" else ()), *(row["name"] for row in rows)]
    return {simple(name): name for name in names}


def _close(text: str, names: dict[str, str]) -> list[str]:
    if not text:
        return list(names.values()) if len(names) < 10 else []
    if begun := [name for spelling, name in names.items() if spelling.startswith(text)]:
        return begun
    towns = {name: simple(name.partition(",")[0]) for name in names.values()}
    return [name for *_, name in process.extract(text, towns, scorer=fuzz.ratio, score_cutoff=65, limit=3)]


def slider_stops(values: list[float]) -> list[float]:
    """Round figures that span nearly all of these. Where a few are far larger, they step by ratios."""
    if len(set(values)) < 2:
        return []
    low, median, high = np.quantile(values, [0.002, 0.5, 0.998])
    if low >= 0 and high > 8 * median > 0:
        rounds = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
        stops = [round(first * 10**power, 2) for power in range(9) for first in rounds]
        return [0, *(stop for stop in stops if max(low, high / 10_000) <= stop <= high * 1.3)]
    steps = (first * 10.0**power for power in range(-2, 9) for first in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= MAX_STOPS)
    return [round(count * step, 2) for count in range(math.floor(low / step), math.ceil(high / step) + 2)]
