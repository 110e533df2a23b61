"""What someone wants of a city. Each wish can say itself in words, and as a clause of the query language."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import Any, Literal

from thinkact.cities.figures import figure, measure_of, place_in
from thinkact.cities.states import STATES
from thinkact.cities.table import Row
from thinkact.cities.traits import TRAITS

Direction = Literal["high", "low"]

CATEGORIES = ("state", "region", "time_zone", "city")
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "=": operator.eq,
    "in": lambda value, names: value in names,
    "not in": lambda value, names: value not in names,
}
_IN_WORDS = {"<=": "at most", "<": "under", ">=": "at least", ">": "over", "=": "exactly"}


@dataclass(frozen=True)
class Limit:
    measure: str
    op: str
    value: Any
    """A number, a boolean, or for `in` and `not in` a tuple of names."""
    of_city: str = ""
    """The city whose own figure the value is."""

    def is_met(self, row: Row) -> bool:
        value = figure(row, self.measure)
        return value is not None and _TESTS[self.op](value, self.value)

    @property
    def clause(self) -> str:
        if self.measure in CATEGORIES:
            return f"{self.measure} {self.op} {' | '.join(self.value)}"
        value = str(self.value).lower() if isinstance(self.value, bool) else f"{self.value:.10g}"
        return f"{self.measure} {self.op} {self.of_city or value}"

    @property
    def text(self) -> str:
        if self.measure in CATEGORIES:
            forms = {"region": "the {}", "time_zone": "{} time"}
            long = self.measure == "state" and len(self.value) > 4
            names = [
                forms.get(self.measure, "{}").format(n if long else STATES.get(n, n)) for n in self.value
            ]
            return f"{self.op} {listed(names, 'or')}"
        measure = measure_of(self.measure)
        if isinstance(self.value, bool):
            return f"{'a' if self.value else 'no'} {measure.label}"
        value = measure.show(self.value)
        return f"{measure.label} {_IN_WORDS[self.op]} " + (
            f"that of {self.of_city} ({value})" if self.of_city else value
        )


@dataclass(frozen=True)
class Preference:
    measure: str
    direction: Direction
    weight: float = 1

    @property
    def clause(self) -> str:
        return f"{self.direction} {self.measure}" + (f" x{self.weight:g}" if self.weight != 1 else "")

    @property
    def text(self) -> str:
        if place := place_in(self.measure):
            return f"{'close to' if self.direction == 'low' else 'far from'} {place}"
        if self.measure in TRAITS:
            return TRAITS[self.measure].name(self.direction)
        return f"{self.direction} {measure_of(self.measure).label}"


@dataclass(frozen=True)
class Query:
    limits: tuple[Limit, ...] = ()
    preferences: tuple[Preference, ...] = ()
    compare: tuple[str, ...] = ()
    like: tuple[str, ...] = ()
    research: tuple[str, ...] = ()
    """Wishes that the table has no figure for."""
    ignore: tuple[str, ...] = ()
    """Measures that the person waved off, which are not held against a city."""
    unread: tuple[str, ...] = ()

    def __add__(self, other: "Query") -> "Query":
        return Query(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))

    def other_wishes(self) -> list[dict[str, str]]:
        wishes = [(f"like {city}", f"like {city}") for city in self.like]
        if self.compare:
            wishes.append((f"comparing {listed(self.compare)}", f"compare {' | '.join(self.compare)}"))
        wishes += [(topic, f"research {topic}") for topic in self.research]
        wishes += [(f"never mind {measure_of(key).label}", f"ignore {key}") for key in self.ignore]
        return [{"text": text, "clause": clause} for text, clause in wishes]

    def __str__(self) -> str:
        clauses = [wish.clause for wish in self.limits] + [wish.clause for wish in self.preferences]
        clauses += [wish["clause"] for wish in self.other_wishes()] + [
            f"unread {text}" for text in self.unread
        ]
        return "; ".join(clauses) or "any"


def listed(items: Iterable[str], joint: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {joint} {last}" if others else last
