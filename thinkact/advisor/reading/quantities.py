"""Finds the numbers in a request, with their units, and converts them to a measure's own unit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from thinkact.advisor.reading import cues
from thinkact.advisor.reading import vocabulary as words
from thinkact.advisor.reading.wording import Spot, ends_with, has, starts_with
from thinkact.cities.figures import measure_of, place_in

MILES_IN_AN_HOUR = 50
"""In a straight line, for someone who gives a distance as a drive."""

_SCALES = {"k": 1e3, "thousand": 1e3, "grand": 1e3, "hundred": 100, "lakh": 1e5}
_SCALES |= dict.fromkeys(("million", "mil", "m"), 1e6)
_DIGITS = r"\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d{1,9}(?:\.\d+)?"
_SCALE = r" ?(?:k|thousand|grand|hundred|lakh|million|mil)\b|(?:(?<!\d\d)|(?<=\.\d\d))m\b"
_AMOUNT = rf"(?:(?<![\w.])(?:-|minus ))?\$? ?(?:{_DIGITS})(?:{_SCALE})?"
_JOINT = r"(?: \w+| ?°[fc]?|%)??( ?[-–] ?| to | until | and )"
_QUANTITY = re.compile(
    rf"(?<![\w.$'])(?! )({_AMOUNT})(?:{_JOINT}({_AMOUNT}))?(?!\d|(?:br|st|nd|rd|th)\b|[.,]\d)"
)


@dataclass
class Quantity:
    values: list[float]
    """One number, or the two ends of a range."""
    unit: str | None
    spot: Spot

    def could_be(self, key: str) -> bool:
        unit = measure_of(key).unit
        written = "°F" if self.unit in ("°", "°C") else self.unit or unit
        fits = (
            written == unit
            or (written, unit) == ("minutes", "miles")
            or ((written, unit) == ("feet", "inches") and starts_with("of", self.spot.after()))
        )
        family = "rent_2br" if key.startswith("rent_") else "coast_miles" if place_in(key) else key
        _, lowest, highest = words.NUMBER_CUES.get(family, ("", -100, 1000))
        lowest = 0 if self.unit == "people" else lowest
        return fits and lowest <= self.as_measure(key)[-1] <= highest

    def as_measure(self, key: str) -> list[float]:
        unit, after, factor = measure_of(key).unit, self.spot.after(), 1.0
        if unit == "°F" and (self.unit == "°C" or (self.unit != "°F" and has(cues.CELSIUS, self.spot.text))):
            return [value * 1.8 + 32 for value in self.values]
        if (self.unit, unit) == ("minutes", "miles"):
            factor = MILES_IN_AN_HOUR / 60
        elif (self.unit, unit) == ("feet", "inches"):
            factor = 12
        elif key.startswith("rent_") and starts_with(cues.PER_WEEK, after, 1):
            factor = 52 / 12
        elif key.startswith("rent_") and starts_with(cues.PER_YEAR, after, 2):
            factor = 1 / 12
        elif (
            key.startswith("rent_")
            and has("each|apiece|per person", self.spot.around())
            and not has("each month", after)
        ):
            factor = int(sharers[1]) if (sharers := re.search(r"\b(\d) of us", self.spot.text)) else 2
        elif key == "home_value" and 50 <= self.values[-1] < 1000 and not has(words.RENTING, self.spot.text):
            factor = 1000  # "a house under 400"
        return [value * factor for value in self.values]


def quantities(text: str) -> Iterator[Quantity]:
    position = 0
    while match := _QUANTITY.search(text, position):
        first, joint, second = match.groups()
        before = text[max(match.start() - 60, 0) : match.start()]
        is_range = second and (joint != " and " or ends_with("between", before, 1))
        if is_range and ends_with("from", before) and has(cues.CHANGING, before):
            position = match.start(3)  # "raise it from $1,400 to $1,900" is a change, not a range
            continue
        amounts, position = ([first, second], match.end()) if is_range else ([first], match.end(1))
        values = list(map(_value, amounts))
        while 0 < values[0] * 200 < values[-1] and first[-1].isdigit():
            values[0] *= 1000  # "100 to 300k"
        unit, factor = "dollars" if "$" in "".join(amounts) else None, 1.0
        for written, meaning in words.UNITS.items():
            named = re.match(rf"(\+|-?ish| or so)?[ -]?({written})(?![a-z])", text[position : position + 40])
            if named and unit is None:
                (unit, factor), position = meaning, position + (0 if named[1] == "+" else named.end())
        if unit is None and re.match(" (of|from) @", text[position : position + 7]):
            unit = "miles"
        yield Quantity(sorted(value * factor for value in values), unit, Spot(text, match.start(), position))


def _value(amount: str) -> float:
    digits, scale = re.findall(r"(\d[\d,. ]*) ?([a-z]*)", amount)[0]
    in_thousands = re.fullmatch(r"[1-9]\d{0,2}([,. ]\d{3})+ ?", digits) and not scale
    number = float(re.sub("[,. ]" if in_thousands or digits.count(".") > 1 else "[, ]", "", digits))
    return number * _SCALES.get(scale, 1) * (-1 if amount.startswith(("-", "minus")) else 1)
