"""The numbers in a text, each with its unit and the range that its wording allows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Unit:
    kind: str
    size: float = 1
    zero: float = 0


NO_UNIT, DOLLARS, PERCENT, TIMES = Unit(""), Unit("money"), Unit("percent"), Unit("times")
_UNITS = {
    "dollars": DOLLARS,
    "%|percent": PERCENT,
    "times|[x×]": TIMES,
    "° ?f|degrees f(ahrenheit)?": Unit("temperature"),
    "° ?c|degrees c(elsius)?": Unit("temperature", 1.8, 32),
    "miles?|mi": Unit("length", 1609.344),
    "km|kilomet(er|re)s?": Unit("length", 1000),
    "m|met(er|re)s?": Unit("length"),
    "feet|foot|ft": Unit("length", 0.3048),
    "inch(es)?": Unit("length", 0.0254),
    "cm": Unit("length", 0.01),
    "mm": Unit("length", 0.001),
    "minutes?|mins?": Unit("time"),
    "hours?|hrs?": Unit("time", 60),
}
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
_AMOUNT = re.compile(
    r"(?P<minus>(?<![\w°])[-−](?=[\d.]+ ?°))?(?P<dollar>\$)?"
    r"(?P<digits>\d+(?:,\d{3})*(?:\.(?P<decimals>\d+))?)"
    r"(?P<scale>(?: ?(?:k|thousand|million)|(?(dollar)m|(?-i:M)))\b)?"  # "900m" is metres
    rf"(?:[ -]?(?P<unit>{'|'.join(_UNITS)})(?!\w))?",
    re.I,
)
# How far below and above a figure the truth may lie, after these words.
_HEDGES = {
    "about|around|roughly|nearly|almost|approximately|some|close to|~|≈": (0.05, 0.05),
    "over|above|more than|at least": (0, 0.2),
    "under|below|less than|within": (0.2, 0),
}


@dataclass(frozen=True)
class Amount:
    text: str
    start: int
    end: int
    value: float
    unit: Unit
    low: float
    high: float

    def allows(self, value: float | None) -> bool:
        return value is not None and self.low <= value <= self.high

    def measured_in(self, unit: Unit) -> float | None:
        """A unit may go unsaid, but a sum of money is never taken for a plain count."""
        if self.unit == NO_UNIT or (unit == NO_UNIT and self.unit != DOLLARS):
            return self.value
        if self.unit.kind != unit.kind:
            return None
        return (self.value * self.unit.size + self.unit.zero - unit.zero) / unit.size


def amounts(text: str) -> Iterator[Amount]:
    for match in _AMOUNT.finditer(text):
        scale = _SCALES.get((match["scale"] or "").strip().lower(), 1)
        size = float(match["digits"].replace(",", "")) * scale
        value = -size if match["minus"] else size
        # Half of the last digit, though "2k" does not stretch to 1,600.
        slack = min(0.5 * scale / 10 ** min(len(match["decimals"] or ""), 9), max(0.5, 0.03 * size))
        below, above = _hedge(text[max(match.start() - 16, 0) : match.start()])
        low, high = value - max(slack, below * size), value + max(slack, above * size)
        yield Amount(match[0], *match.span(), value, _unit(match), low, high)


def _unit(match: re.Match[str]) -> Unit:
    named = (unit for names, unit in _UNITS.items() if re.fullmatch(names, match["unit"] or "", re.I))
    return DOLLARS if match["dollar"] else next(named, NO_UNIT)


def _hedge(before: str) -> tuple[float, float]:
    hedges = (room for words, room in _HEDGES.items() if re.search(rf"(?<!\w)({words})[ *]*$", before, re.I))
    return next(hedges, (0, 0))
