"""What someone wants of a city. Each wish can say itself in words, and as a clause of the query language."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from thinkact.cities.budget import RENTS, Budget, Earning
from thinkact.cities.figures import figure, measure_of, split_key, trait_of
from thinkact.cities.states import STATES
from thinkact.cities.table import Row

Direction = Literal["high", "low"]

CATEGORIES = ("state", "region", "time_zone", "coast", "city")
COASTS = ("Atlantic", "Gulf", "Pacific")
TESTS: dict[str, Callable[[Any, Any], bool]] = {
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
    metric: bool = field(default=False, compare=False)
    """Set by its query. It changes the text alone: the value stays in the measure's unit."""

    def is_met(self, row: Row) -> bool:
        value = figure(row, self.measure)
        return value is not None and TESTS[self.op](value, self.value)

    @property
    def clause(self) -> str:
        if self.measure in CATEGORIES:
            return f"{self.measure} {self.op} {' | '.join(self.value)}"
        value = str(self.value).lower() if isinstance(self.value, bool) else f"{self.value:.10g}"
        return f"{self.measure} {self.op} {self.of_city or value}"

    @property
    def text(self) -> str:
        if self.measure == "coast":
            return f"{'not ' * (self.op != 'in')}nearest to the {listed(self.value, 'or')} coast"
        if self.measure in CATEGORIES:
            forms = {"region": "the {}", "time_zone": "{} time"}
            long = self.measure == "state" and len(self.value) > 4
            names = [
                forms.get(self.measure, "{}").format(n if long else STATES.get(n, n)) for n in self.value
            ]
            return f"{self.op} {listed(names, 'or')}"
        measure = measure_of(self.measure, self.metric)
        if isinstance(self.value, bool):
            return f"{'a' if self.value else 'no'} {measure.label}"
        value = measure.show(self.value, self.metric)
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
        return trait_of(self.measure).name(self.direction)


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
    earns: tuple[Earning, ...] = ()
    """For the budget. Those with no city add up, as a household's do. An offer replaces them in its city."""
    metric: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "limits", tuple(replace(limit, metric=self.metric) for limit in self.limits))

    def __add__(self, other: "Query") -> "Query":
        both = {part.name: getattr(self, part.name) + getattr(other, part.name) for part in fields(self)}
        return replace(Query(**both), metric=self.metric or other.metric)

    @property
    def measures(self) -> list[str]:
        """The keys that its limits and preferences are about."""
        keys = [limit.measure for limit in self.limits if limit.measure not in CATEGORIES]
        return list(dict.fromkeys([*keys, *(preference.measure for preference in self.preferences)]))

    @property
    def offers(self) -> tuple[Earning, ...]:
        return tuple(earning for earning in self.earns if earning.city)

    @property
    def budget(self) -> Budget | None:
        """From its first `left_over`, or else what it `earns`, with the size of home that it asks about."""
        rent = next((key for key in self.measures if key in RENTS), Budget.rent)
        key = next((key for key in self.measures if split_key(key)[0] == "left_over"), None)
        if key is None:
            return Budget(self.earns, rent) if self.earns else None
        stated = Budget.read(split_key(key)[1])
        # A limit is checked by its own sum, so that is the one to show.
        if stated.rent != Budget.rent or any(limit.measure == key for limit in self.limits):
            rent = stated.rent
        return Budget(tuple(dict.fromkeys([*stated.earnings, *self.offers])), rent)

    def other_wishes(self) -> list[dict[str, str]]:
        wishes = [(f"like {city}", f"like {city}") for city in self.like]
        if self.compare:
            wishes.append((f"comparing {listed(self.compare)}", f"compare {' | '.join(self.compare)}"))
        wishes += [(topic, f"research {topic}") for topic in self.research]
        wishes += [(f"never mind {measure_of(key).label}", f"ignore {key}") for key in self.ignore]
        wishes += [(f"earning {earning.text}", f"earns {earning}") for earning in self.earns]
        wishes += [("metric units", "units metric")] * self.metric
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
