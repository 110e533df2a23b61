"""Reads the numbers in a request as limits: which measure each is, in its unit, and which side is allowed."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from thinkact.cities.figures import measure_of
from thinkact.cities.query import Limit
from thinkact.cities.reader import vocabulary as words
from thinkact.cities.reader.wording import Spot, ends_with, has, last, pattern, starts_with

MILES_IN_AN_HOUR = 50
"""In a straight line, for someone who gives a distance as a drive."""

# What people write → the catalogue's unit, and the factor to it.
_UNITS = {
    r"dollars?|bucks|usd|\$": ("dollars", 1),
    r"people|persons|residents|inhabitants|souls|folks|pop|population|neighbou?rs": ("people", 1),
    r"%|percent|per cent|pct": ("percent", 1),
    r"(°|deg(rees?)?)? ?(c|celsius|centigrade)": ("°C", 1),
    r"(°|deg(rees?)?)? ?(f|fahrenheit)": ("°F", 1),
    r"°|deg(rees?)?": ("°", 1),
    r"inch(es)?|in\.|\"|in(?= (of|a|per|rain|snow|precip))": ("inches", 1),
    r"mm|millimet(er|re)s?": ("inches", 1 / 25.4),
    r"cm|centimet(er|re)s?": ("inches", 1 / 2.54),
    r"feet|foot|ft": ("feet", 1),
    r"met(er|re)s?|m": ("feet", 3.28084),
    r"miles?|mi": ("miles", 1),
    r"kms?|kilomet(er|re)s?": ("miles", 1 / 1.609344),
    r"minutes?|mins?": ("minutes", 1),
    r"hours?|hrs?|h": ("minutes", 60),
    r"(\w+ )?(days|nights)": ("days", 1),
    r"years?|yrs?": ("years", 1),
}
_SCALES = {"k": 1e3, "thousand": 1e3, "grand": 1e3, "hundred": 100, "m": 1e6, "mil": 1e6, "million": 1e6}
_AMOUNT = r"(?:(?<![\w.])(?:-|minus ))?\$? ?(?:\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d{1,9}(?:\.\d+)?)(?: ?(?:k|thousand|grand|hundred|million|mil)\b|(?<!\d\d\d)m\b)?"
_QUANTITY = re.compile(
    rf"(?<![\w.$])(?! )({_AMOUNT})(?:(?: \w+| ?°[fc]?)??( ?[-–] ?| to | and )({_AMOUNT}))?(?!\d|br\b|st\b|nd\b|rd\b|th\b|[.,]\d)"
)
_PER_MONTH = r"(a|per|each|/) ?(month|mo|mth|m)|monthly|pcm"
_PER_YEAR = r"(a|per|each|/) ?(year|yr|annum)|annual(ly)?|yearly"
_PER_WEEK = r"(a|per|each|/) ?(week|wk)|weekly"
_ONLY_CEILINGS = ("rent_1br", "rent_2br", "rent_3br", "home_value", "commute_minutes", "airport_miles")
_USUALLY_FLOORS = ("january_mean_f", "january_low_f", "degree_percent", "household_income", "weekly_wage")


@dataclass
class Quantity:
    values: list[float]
    """One number, or the two ends of a range."""
    unit: str | None
    spot: Spot


def read_numbers(
    text: str, places: dict[int, list[str]], earlier: Sequence[Limit]
) -> Iterator[tuple[Spot, list[Limit] | None]]:
    """Each number that states a wish, with its limits, or None if it cannot be read.

    `places` has the distance measures that a number at each position of the text could be about.
    """
    quantities = list(_quantities(text))
    income = next((q for q in quantities if _is_income(q)), None)
    for quantity in quantities:
        spot = quantity.spot
        if (
            quantity.unit == "percent"
            and income
            and starts_with(r"of|on|to|towards?|for", spot.after(), 2)
            and not has("adults|residents|people", spot.after())
        ):
            yearly = income.values[0] * (12 if income.values[0] < 15_000 else 1)
            yield (
                spot,
                [Limit(rent_measure(spot, earlier), "<=", round(yearly / 12 * quantity.values[0] / 100))],
            )
        elif income and starts_with("x|times", spot.after()) and has(words.EARNING + "|that", spot.after()):
            yield spot, [Limit("home_value", "<=", round(income.values[0] * quantity.values[0]))]
        elif not (_is_income(quantity) or _is_fact(quantity)):
            if keys := _measures(quantity, places, earlier):
                yield spot, [limit for key in keys for limit in _limits(quantity, key, earlier)]
            elif quantity.unit not in (None, "years") and _side(spot):
                yield spot, None


def rent_measure(spot: Spot, earlier: Sequence[Limit] = ()) -> str:
    """The rent for the size of home that is named nearest, or that was asked about before."""
    sizes = sorted(re.finditer(r"\b([123])br", spot.text), key=lambda m: (spot.distance_to(m[0]), -m.start()))
    keys = [f"rent_{size[1]}br" for size in sizes] + [
        old.measure for old in earlier if "rent_" in old.measure
    ]
    return keys[0] if keys else "rent_2br"


def _quantities(text: str) -> Iterator[Quantity]:
    position = 0
    while match := _QUANTITY.search(text, position):
        first, joint, second = match.groups()
        is_range = second and (joint != " and " or ends_with("between", text[: match.start()], 1))
        if (
            is_range
            and ends_with("from", text[: match.start()])
            and has(
                "rais|bump|chang|lower|drop|go|mov|up|cut".replace("|", r"\w*|"), text[: match.start()][-40:]
            )
        ):
            position = match.start(3)  # "from $1,400 to $1,900" is a change, not a range
            continue
        amounts = [first, second] if is_range else [first]
        position = match.end() if is_range else match.end(1)
        values = list(map(_value, amounts))
        while is_range and 0 < values[0] * 200 < values[1] and not first.endswith("k"):
            values[0] *= 1000  # "100 to 300k"
        unit, factor = "dollars" if "$" in "".join(amounts) else None, 1.0
        for cues, meaning in _UNITS.items():
            if unit is None and (
                named := re.match(rf"(?:\+|-?ish| or so)?[ -]?(?:{cues})(?![a-z])", text[position:])
            ):
                (unit, factor), position = meaning, position + named.end()
        yield Quantity(sorted(value * factor for value in values), unit, Spot(text, match.start(), position))


def _value(amount: str) -> float:
    digits, scale = re.fullmatch(r"\D*([\d,. ]*\d) ?([a-z]*)", amount).groups()  # type: ignore[union-attr]
    grouped = re.fullmatch(r"\d{1,3}([,. ]\d{3})+", digits) and not (scale and "." in digits)
    number = float(
        re.sub(r"[,. ]", "", digits) if grouped or digits.count(".") > 1 else re.sub("[, ]", "", digits)
    )
    return number * _SCALES.get(scale, 1) * (-1 if amount.startswith(("-", "minus")) else 1)


def _is_income(quantity: Quantity) -> bool:
    spot = quantity.spot
    if (
        quantity.unit not in (None, "dollars")
        or quantity.values[0] < 500
        or has(words.NUMBER_CUES["household_income"][0], spot.before())
    ):
        return False
    if has(r"% of( (my|our|a|the))? $", spot.before()):
        return True
    earned = ends_with(words.EARNING, spot.before(), 4) or starts_with(
        "salary|income|pension|stipend", spot.after(), 2
    )
    return earned and not _side(spot) and not ends_with(f"{words.RENTING}|{words.BUYING}", spot.before(), 2)


def _is_fact(quantity: Quantity) -> bool:
    """Whether the number tells how things are, rather than how they should be."""
    spot = quantity.spot
    if starts_with(words.SAVINGS, spot.after(), 1) or (
        ends_with(words.SAVINGS, spot.before(), 2) and not has(r"down to", spot.before())
    ):
        return True
    wish = last(
        rf"{words.WANT}|can|could|keep|willing|budget|afford|max\w*|limit|cap|ceiling|within|where|{words.NOT}|make (it|that)".replace(
            "|with|", "|"
        ),
        spot.before(),
    )
    told = last(words.FACT, spot.before())
    if told > wish:
        return not starts_with(words.AT_MOST + "|" + words.AT_LEAST, spot.after(), 2)
    return (
        wish < 0
        and not _side(spot)
        and has(r"now|currently|here|at the moment|today|ago|last \w+|these days", spot.after())
    )


def _measures(quantity: Quantity, places: dict[int, list[str]], earlier: Sequence[Limit]) -> list[str]:
    spot, value = quantity.spot, quantity.values[-1]
    if quantity.unit in (None, "dollars") and starts_with(f"{_PER_MONTH}|{_PER_WEEK}", spot.after(), 1):
        paying_off = has("mortgage", spot.around()) and not has(words.RENTING, spot.around(False))
        return [] if paying_off or value < 100 else [rent_measure(spot, earlier)]
    if quantity.unit is None and not _is_bare_figure(quantity):
        return []
    distances = {
        key: spot.distance_to(cues)
        for key, (cues, *_) in words.NUMBER_CUES.items()
        if _could_be(quantity, key)
    }
    if quantity.unit in ("miles", "minutes") and places:
        position = min(places, key=lambda at: abs(at - spot.end) * (1 if at >= spot.end else 3))
        aimed = position >= spot.end and re.fullmatch(r"[^,.;!?\d]{0,45}", spot.text[spot.end : position])
        if min(distances.values(), default=math.inf) > (position - spot.end if aimed else 40) and not has(
            r"mountains?|ski\w*|trail\w*|hospital|park|lake",
            spot.after()[: position - spot.end if aimed else None],
        ):
            return (
                places[position] if aimed else list(dict.fromkeys(key for at in places for key in places[at]))
            )
    cued = min(distances, key=lambda key: distances[key], default=None)
    if cued is None or distances[cued] == math.inf:
        cued = _without_a_cue(quantity, list(distances), earlier)
    if cued in words.EXTREMES and has(words.EXTREMES[cued][0], spot.around()):
        return [words.EXTREMES[cued][1]]
    return [rent_measure(spot, earlier) if cued == "rent_2br" else cued] if cued else []


def _is_bare_figure(quantity: Quantity) -> bool:
    """A number with no unit may be an age, a year or a count of children."""
    spot, value = quantity.spot, quantity.values[-1]
    if value >= 150:
        return not (
            1950 <= value <= 2035
            and ends_with("in|since|by|until|of|early|late", spot.before())
            and value % 50
        )
    counted = starts_with(
        r"kids?|child\w*|dogs?|cats?|of us|seasons|cities|things|options|times|weeks?|months?|year",
        spot.after(),
    )
    aged = ends_with(r"i'm|am|we're|aged|ages|kids?( \w+)?|turn\w*|both|my|our", spot.before(), 1)
    return not (counted or aged) and bool(
        _side(spot) or has(r"averag\w+|median|mean|make (it|that)", spot.before()) or len(quantity.values) > 1
    )


def _could_be(quantity: Quantity, key: str) -> bool:
    unit, (_, lowest, highest) = measure_of(key).unit, words.NUMBER_CUES[key]
    written = quantity.unit or unit
    fits = written == unit or (written[0], unit) == ("°", "°F") or (written, unit) == ("minutes", "miles")
    fits = fits or (written, key) == ("feet", "snow_in")
    return fits and lowest <= _converted(quantity, key)[-1] <= highest


def _without_a_cue(quantity: Quantity, keys: list[str], earlier: Sequence[Limit]) -> str | None:
    """The earlier limit that the number is most like, else the measure that its unit usually means."""
    plain = {
        old: "rent_2br" if "rent_" in old.measure else old.measure for old in earlier if old.op[0] in "<>"
    }
    changed = [
        old
        for old, key in plain.items()
        if key in keys or ("miles_to" in key and quantity.unit in ("miles", "minutes"))
    ]
    if changed:
        return min(
            changed,
            key=lambda old: abs(
                math.log((abs(_converted(quantity, old.measure)[-1]) + 1) / (abs(old.value) + 1))
            ),
        ).measure
    keys = [key for key in keys if measure_of(key).unit not in words.NEED_A_CUE]
    if not keys or (quantity.unit is None and quantity.values[-1] < 150):
        return None
    if "july_mean_f" in keys and _side(quantity.spot) == "<=" and _converted(quantity, keys[0])[-1] > 60:
        return "july_mean_f"
    cued_elsewhere = [key for key in keys if has(words.NUMBER_CUES[key][0], quantity.spot.text)]
    return (cued_elsewhere or keys)[0] if quantity.unit != "dollars" else keys[0]


def _converted(quantity: Quantity, key: str) -> list[float]:
    unit, spot, factor = measure_of(key).unit, quantity.spot, 1.0
    if unit == "°F" and (
        quantity.unit == "°C"
        or (quantity.unit != "°F" and has(r"celsius|centigrade|metric|\d ?°? ?c", spot.text))
    ):
        return [value * 1.8 + 32 for value in quantity.values]
    if (quantity.unit, unit) == ("minutes", "miles"):
        factor = MILES_IN_AN_HOUR / 60
    elif (quantity.unit, unit) == ("feet", "inches"):
        factor = 12
    elif key.startswith("rent_"):
        factor = (
            52 / 12
            if starts_with(_PER_WEEK, spot.after(), 1)
            else 1 / 12
            if starts_with(_PER_YEAR, spot.after(), 2) and has(words.RENTING, spot.around(False))
            else 1
        )
    elif (
        key == "home_value"
        and quantity.values[-1] < 1000
        and ends_with(words.BUYING, spot.before(), 3)
        and not has(words.RENTING, spot.text)
    ):
        factor = 1000  # "a house under 400"
    return [value * factor for value in quantity.values]


def _limits(quantity: Quantity, key: str, earlier: Sequence[Limit]) -> list[Limit]:
    values = [round(value, 2) for value in _converted(quantity, key)]
    if len(values) == 2:
        # "I can pay 1,200 to 1,500" has nothing against paying less.
        one_sided = (key in _ONLY_CEILINGS or measure_of(key).unit == "miles") and not has(
            "between", quantity.spot.before()
        )
        return [Limit(key, ">=", values[0]), Limit(key, "<=", values[1])][one_sided:]
    side = "<=" if key in _ONLY_CEILINGS else _side(quantity.spot)
    if key in _ONLY_CEILINGS and ends_with("at least|minimum( of)?", quantity.spot.before()):
        side = ">="
    side = side or next((old.op for old in earlier if old.measure == key), None)
    if not side and measure_of(key).unit == "people":
        return [Limit(key, ">=", round(values[0] * 0.6)), Limit(key, "<=", round(values[0] * 1.5))]
    return [Limit(key, side or (">=" if key in _USUALLY_FLOORS else "<="), values[0])]


def _side(spot: Spot) -> str | None:
    """ "<=" or ">=", if the words around the number say which side of it is allowed."""
    before = re.split(r"\d(?!br)\S*", spot.before())[-1]
    after = re.split(r"\$?\d(?!br)", spot.text[spot.end : spot.end + 40])[0]
    clause_after = spot.after()
    ends = {
        cues: last(cues, before) for cues in (words.MORE_THAN, words.LESS_THAN, words.AT_MOST, words.AT_LEAST)
    }
    nearest = max(ends, key=lambda cues: ends[cues])
    if not ends_with(nearest, before, 2 if nearest in (words.MORE_THAN, words.LESS_THAN) else 6):
        nearest = ""
    if not nearest or nearest == words.AT_MOST:
        closing = r"(?= ?([,.;!?)]|$|and\b|but\b|please|for\b|in\b|on\b|from\b|of\b|a\b|per\b|to\b|people|residents))"
        trailing = [
            (match.start(), cues)
            for cues in (words.AT_MOST, words.AT_LEAST)
            if (match := pattern(rf"(?:{cues})(?:{closing}|(?<=\+))").search(after))
        ]
        if (
            trailing
            and len(after[: min(trailing)[0]].split()) <= 5
            and not re.search(r"[.;!?]", after[: min(trailing)[0]])
        ):
            nearest = min(trailing)[1]
    if nearest in (words.MORE_THAN, words.LESS_THAN):
        reach = (
            re.split(r"\b(?:with|where)\b", before)[-1]
            if not has(r"(no|any)(where|thing| \w+) (with|where)", before)
            else before
        )
        refused = has(f"{words.NOT}|{words.AGAINST}", reach) or has(
            f"{words.AGAINST_AFTER}|too \\w+|can't|cannot", clause_after
        )
        refused = refused or (
            has(r"any(thing|where)|once", before)
            and has(rf"{words.NOT}|{words.AGAINST_AFTER}|too|out", spot.after(False))
        )
        return ">=" if (nearest == words.MORE_THAN) != refused else "<="
    return {words.AT_MOST: "<=", words.AT_LEAST: ">="}.get(nearest)
