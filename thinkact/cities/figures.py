"""Any figure about a city: a column of the table, or its distance to a named place."""

import bisect
import math
import re
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

from thinkact.cities.measures import MEASURES, Measure
from thinkact.cities.places import find_place
from thinkact.cities.states import STATES
from thinkact.cities.table import Row, load_table, miles_between, shipped_rows, towns

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


def per_table(work: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Remembers the results, which callers must not change, until the table is refreshed."""
    table, remembered = None, work

    def recall(key: Key) -> Value:
        nonlocal table, remembered
        if (current := load_table()) is not table:
            remembered, table = lru_cache(maxsize=256)(work), current
        return remembered(key)

    return recall


def miles_to(place: str) -> str:
    """The key of the distance to a city ("Dayton, OH") or a state ("Ohio")."""
    return f"miles_to({place})"


def place_in(key: str) -> str | None:
    match = re.fullmatch(r"miles_to\((.+)\)", key)
    return match[1] if match else None


def measure_of(key: str) -> Measure:
    if place := place_in(key):
        return Measure(key, f"distance to {place}", "miles", "GeoNames positions", "2026", "a straight line")
    return load_table().measures.get(key, MEASURES[key])


def has_figures(key: str) -> bool:
    return key not in MEASURES or not MEASURES[key].needs_refresh or key in load_table().measures


def figure(row: Row, key: str) -> Any:
    if key == "city":
        return row["name"]
    if key in row:
        return row[key]
    place = place_in(key)
    return _distances(place)[row["geoid"]] if place else None


def shown(row: Row, key: str) -> str:
    return measure_of(key).show(figure(row, key))


def known(rows: list[Row], key: str) -> list[float]:
    return sorted(value for row in rows if (value := figure(row, key)) is not None)


@per_table
def column(key: str) -> list[float]:
    """The known figures of every city, sorted."""
    return known(load_table().rows, key)


def rank_among(values: list[float], value: float) -> float:
    """From 0 for the lowest of the sorted values to 1 for the highest."""
    return (bisect.bisect_left(values, value) + bisect.bisect_right(values, value)) / (2 * len(values))


def curve_of(key: str) -> Callable[[float], float]:
    """Makes equal gaps feel equal: prices, sizes and distances differ by ratios."""
    by_ratio = measure_of(key).unit in ("dollars", "people", "people per square mile", "miles")
    return (lambda value: math.log(value + 3)) if by_ratio else float


@lru_cache(maxsize=32)
def _distances(place: str) -> dict[str, float]:
    state = next((code for code, name in STATES.items() if name == place), None)
    if state:
        # A state is its towns, one for each half degree.
        inside = (row for row in [*towns(), *shipped_rows()] if row["state"] == state)
        points = list(
            {(round(row["latitude"] * 2), round(row["longitude"] * 2)): row for row in inside}.values()
        )
    else:
        points = [find_place(place)]
    return {
        row["geoid"]: 0 if row["state"] == state else round(min(miles_between(row, p) for p in points), 1)
        for row in shipped_rows()
    }
