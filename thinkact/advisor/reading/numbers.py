"""Reads the numbers in a request as limits: which measure each is, and which side of it is allowed."""

import math
import re
from collections.abc import Iterator, Sequence

from thinkact.advisor.query.wishes import Limit
from thinkact.advisor.reading import cues
from thinkact.advisor.reading import vocabulary as words
from thinkact.advisor.reading.bounds import bound_of
from thinkact.advisor.reading.quantities import Quantity, quantities
from thinkact.advisor.reading.wording import Spot, ends_with, has, last, starts_with
from thinkact.cities.figures import measure_of, place_in

Anchors = dict[int, list[str]]
"""The distance measures for each list of places to be near, by where the list stands in the text."""

_ONLY_CEILINGS = ("rent_1br", "rent_2br", "rent_3br", "home_value", "commute_minutes", "airport_miles")
_USUALLY_FLOORS = ("january_mean_f", "january_low_f", "degree_percent", "household_income", "weekly_wage")


def read_numbers(text: str, anchors: Anchors, earlier: Sequence[Limit]) -> Iterator[tuple[Spot, list[Limit]]]:
    """Each number that states a wish, with its limits: none, if it cannot be read."""
    found = list(quantities(text))
    income = next((quantity.values[0] for quantity in found if _is_income(quantity)), None)
    sums = [one.values[0] for one in found if one.unit in (None, "dollars") and one.values[0] >= 500]
    if (
        not income and sums and has(r"% (of (that|it)|is)", text)
    ):  # "I pay $3,400, and half of that is my limit"
        income, found = sums[0], [one for one in found if one.values[0] != sums[0]]
    known = list(earlier)
    bounded = {
        key
        for one in found
        if bound_of(one.spot) and not _is_fact(one)
        for key in _measures(one, anchors, known)
    }
    for quantity in found:
        spot = quantity.spot
        if income and (share := _share_of_income(quantity, income, earlier)):
            yield spot, [share]
        elif not (_is_income(quantity) or _is_fact(quantity)):
            limits = [
                limit
                for key in _measures(quantity, anchors, known)
                for limit in _limits(quantity, key, earlier)
            ]
            if not bound_of(spot) and any(new.measure in bounded for new in limits):
                continue  # "at least 35 inches; we get 14"
            known += limits
            if limits or (quantity.unit not in (None, "years") and bound_of(spot)):
                yield spot, limits


def rent_measure(spot: Spot, earlier: Sequence[Limit] = ()) -> str:
    """The rent for the size of home that is named nearest, or that was asked about before."""
    sizes = sorted(re.finditer(r"\b([123])br", spot.text), key=lambda m: (spot.distance_to(m[0]), -m.start()))
    keys = [f"rent_{size[1]}br" for size in sizes] + [
        old.measure for old in earlier if "rent_" in old.measure
    ]
    return keys[0] if keys else "rent_2br"


def _is_income(quantity: Quantity) -> bool:
    spot, before = quantity.spot, quantity.spot.before()
    if quantity.unit not in (None, "dollars") or quantity.values[0] < 500:
        return False
    if re.search(r"(%|\dx|times)( of)?( my| our| a| the)? $", before):
        return True
    is_ours = has(r"times|x|%", spot.text) and not has("median|average|typical", before)
    if (has(words.NUMBER_CUES["household_income"][0], before) and not is_ours) or bound_of(spot):
        return False
    earned = ends_with(cues.EARNING, spot.before(in_clause=False), 4) or starts_with(
        cues.EARNING, spot.after(), 2
    )
    return earned and not ends_with(f"{words.RENTING}|{words.BUYING}", before, 2)


def _share_of_income(quantity: Quantity, income: float, earlier: Sequence[Limit]) -> Limit | None:
    """ "30% of my pay" on rent, or a house at "3 times our income"."""
    spot, yearly = quantity.spot, income * (12 if income < 15_000 else 1)
    if quantity.unit == "times" and not starts_with("a|per", spot.after()):
        if has(words.RENTING, spot.around()):  # as landlords ask
            base = yearly if quantity.values[0] > 10 else yearly / 12
            return Limit(rent_measure(spot, earlier), "<=", int(base / quantity.values[0]))
        return Limit("home_value", "<=", int(yearly * quantity.values[0]))
    if quantity.unit == "percent" and not has(
        r"adults|residents|people|degrees?|poverty|down|hour", spot.around()
    ):
        return Limit(rent_measure(spot, earlier), "<=", round(yearly / 12 * quantity.values[0] / 100))
    return None


def _is_fact(quantity: Quantity) -> bool:
    """Whether the number tells how things are, rather than how they should be."""
    before, after = quantity.spot.before(), quantity.spot.after()
    if starts_with(cues.SAVINGS, after, 1) or ends_with(f"({cues.SAVINGS})(?! to)", before, 2):
        return True
    if starts_with(cues.COUNTED, after) or quantity.unit == "times":
        return True
    if quantity.unit == "people" and quantity.values[-1] < 100:  # a household, not a town
        return True
    wish = last(cues.WISH, before)
    if last(cues.FACT, before) > wish:
        bounded = ends_with(f"{cues.LESS_THAN}|{cues.AT_MOST}|{cues.AT_LEAST}", before, 1)
        return not (bounded or starts_with(f"{cues.AT_MOST}|{cues.AT_LEAST}", after, 2))
    return wish < 0 and not bound_of(quantity.spot) and has(cues.FACT_AFTER, after)


def _measures(quantity: Quantity, anchors: Anchors, known: Sequence[Limit]) -> list[str]:
    spot = quantity.spot
    if quantity.unit in (None, "dollars") and starts_with(
        f"{cues.PER_MONTH}|{cues.PER_WEEK}", spot.after(), 1
    ):
        paying_off = has("mortgage", spot.around()) and not has(words.RENTING, spot.around(in_clause=False))
        return [] if paying_off or quantity.values[-1] < 100 else [rent_measure(spot, known)]
    gaps = {
        key: spot.distance_to(entry[0]) for key, entry in words.NUMBER_CUES.items() if quantity.could_be(key)
    }
    cued = min(gaps, key=lambda key: gaps[key], default="")
    gap = gaps.get(cued, math.inf)
    if quantity.unit is None and not _is_a_figure(quantity, gap, known):
        return []
    if quantity.unit in ("miles", "minutes") and not has(cues.LANDMARK, spot.after().partition("@")[0]):
        ahead = [
            at
            for at in anchors
            if at >= spot.end and re.fullmatch(r"[^,.;!?\d]{0,45}", spot.text[spot.end : at])
        ]
        if ahead and ahead[0] - spot.end < gap:
            return anchors[ahead[0]]
        if anchors and gap > 40:
            return [key for keys in anchors.values() for key in keys]
    if gap > 40 and (changed := _changed(quantity, known)):
        return [rent_measure(spot, known)] if changed[0].startswith("rent_") else changed
    if gap == math.inf:
        cued = _by_its_unit(quantity, list(gaps))
    if cued in words.EXTREMES and has(words.EXTREMES[cued][0], spot.around()):
        return [words.EXTREMES[cued][1]]
    return [rent_measure(spot, known) if cued == "rent_2br" else cued] if cued else []


def _is_a_figure(quantity: Quantity, gap_to_cue: float, known: Sequence[Limit]) -> bool:
    """A number with no unit may be an age, a year or a count."""
    spot, value = quantity.spot, quantity.values[-1]
    if value < 150 and ends_with(cues.PERSONS_AGE, spot.before(), 1):
        return False
    if (
        1950 <= value <= 2035
        and value % 25
        and not ends_with(f"{cues.LESS_THAN}|{cues.AT_MOST}", spot.before())
    ):
        return False
    stated = bound_of(spot) or len(quantity.values) > 1 or has(r"averag\w+|median|mean", spot.before())
    return bool(
        stated
        or (value >= 150 and gap_to_cue < 60 + value / 100)
        or (500 <= value <= 6000 and value % 25 == 0 and has(words.RENTING, spot.text))
        or (value >= 10 and _changed(quantity, known))
    )


def _changed(quantity: Quantity, known: Sequence[Limit]) -> list[str]:
    """The measure of the limit that the number is most like: in "make that $1,900" there is no other cue."""

    def difference(old: Limit) -> float:
        return abs(math.log((abs(quantity.as_measure(old.measure)[-1]) + 1) / (abs(old.value) + 1)))

    alike = [
        old for old in known if old.op[0] in "<>" and quantity.could_be(old.measure) and difference(old) < 2.5
    ]
    best = min(reversed(alike), key=difference, default=None)
    if best and place_in(best.measure):
        return list(
            dict.fromkeys(old.measure for old in alike if place_in(old.measure) and old.value == best.value)
        )
    return [best.measure] if best else []


def _by_its_unit(quantity: Quantity, keys: list[str]) -> str:
    cued_elsewhere = [key for key in keys if has(words.NUMBER_CUES[key][0], quantity.spot.text)]
    keys = [key for key in keys if key in cued_elsewhere or measure_of(key).unit not in words.NEED_A_CUE]
    if quantity.unit not in (None, "dollars", "people") and not (
        bound_of(quantity.spot) or quantity.values[1:]
    ):
        return ""  # a 26-foot boat
    if not keys or (quantity.unit is None and quantity.values[-1] < 500):
        return ""
    if not cued_elsewhere and bound_of(quantity.spot) == ">=" and keys[0] in _ONLY_CEILINGS:
        return ""  # nobody asks for a high rent
    if "july_mean_f" in keys and bound_of(quantity.spot) == "<=" and quantity.as_measure(keys[0])[-1] > 60:
        return "july_mean_f"
    return keys[0] if quantity.unit == "dollars" else (cued_elsewhere or keys)[0]


def _limits(quantity: Quantity, key: str, earlier: Sequence[Limit]) -> list[Limit]:
    values, before = [round(value, 2) for value in quantity.as_measure(key)], quantity.spot.before()
    if ends_with(cues.BY, before) and not earlier:  # a change, to something that is not known
        return []
    if ends_with(cues.BY, before) and (old := next((o for o in earlier if o.measure == key), None)):
        return [
            Limit(key, old.op, old.value + quantity.values[0] * (-1 if has(cues.DOWNWARD, before) else 1))
        ]
    if len(values) == 2:
        # "I can pay 1,200 to 1,500" has nothing against paying less.
        is_a_band = has("between", before) or (key == "home_value" and not has("can|could|afford|up", before))
        one_sided = (key in _ONLY_CEILINGS or measure_of(key).unit == "miles") and not is_a_band
        return [Limit(key, ">=", values[0]), Limit(key, "<=", values[1])][one_sided:]
    side = bound_of(quantity.spot) or next((old.op for old in earlier if old.measure == key), None)
    if key in _ONLY_CEILINGS and not ends_with("at least|minimum( of)?", before):
        side = "<="
    if not side and measure_of(key).unit == "people":
        return [Limit(key, ">=", round(values[0] * 0.6)), Limit(key, "<=", round(values[0] * 1.5))]
    return [Limit(key, side or (">=" if key in _USUALLY_FLOORS else "<="), values[0])]
