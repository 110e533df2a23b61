"""Compares the wishes and the pay that were read from a request with those that it is labelled with."""

from typing import Any

from thinkact.advisor.query.wishes import Query
from thinkact.cities.figures import split_key

PAY_TOLERANCE = 0.02

# A wish can be ranked by any measure of its group. A minus marks one that runs against the first.
_GROUPS = [
    "rent_2br rent_1br rent_3br home_value asking_rent price_level monthly_payment",
    "weekly_wage left_over job_growth_percent jobs pay industry household_income",
    "taxes_wages sales_tax_percent property_tax_percent income_tax",
    "population metro_population",
    "median_age seniors_percent",
    "children_percent school_scores",
    "density walk_percent car_free_percent transit_percent",
    "violent_crime property_crime",
    "good_hospitals specialists",
    "democratic_percent state_democratic_percent",
    "coast_miles beach_miles",
    "lakes_rivers -great_lake_miles",
    "outdoors mountains_ft",
    "arts music nightlife restaurants",
    "january_mean_f january_low_f -snow_in -freezing_nights -seasons",
    "july_mean_f july_high_f hot_days",
    "precipitation_in rainy_days",
    "median_aqi bad_air_days",
    "hazard_risk wildfire_risk hurricane_risk earthquake_risk tornado_risk coastal_flood_risk",
]

Wish = tuple[str, bool]
"""The first measure of a group, and whether more of it is wanted."""


def invented_wishes(gold: dict[str, Any], applied: Query) -> list[str]:
    """Return the clauses of the preferences and research topics that the labels give no ground for."""
    allowed = {_wish(*pair) for pair in [*gold["wishes"], *gold["allowed_wishes"]]}
    if _wish("high", "weekly_wage") in allowed:  # pay goes further where housing is cheap
        allowed.add(_wish("low", "rent_2br"))
    invented = [one.clause for one in applied.preferences if _wish(one.direction, one.measure) not in allowed]
    may_research = gold["topics"] or allowed & {_wish("high", "outdoors"), _wish("high", "specialists")}
    return invented + [f"research {topic}" for topic in applied.research if not may_research]


def missed_wishes(gold: dict[str, Any], applied: Query) -> list[str]:
    """Return the labelled wishes that led to no preference or limit, and the topics if none is researched."""
    read = {_wish(one.direction, one.measure) for one in applied.preferences}
    read |= {_wish("high" if ">" in limit.op else "low", limit.measure) for limit in applied.limits}
    missed = [f"{direction} {key}" for direction, key in gold["wishes"] if _wish(direction, key) not in read]
    return [*missed, *gold["topics"][len(applied.research) :]]


def share_of_wishes_read(gold: dict[str, Any], applied: Query) -> float:
    """Return the share of the labelled wishes and topics that were read, or 1 if there are none."""
    stated = len(gold["wishes"]) + len(gold["topics"])
    return 1 - len(missed_wishes(gold, applied)) / stated if stated else 1


def is_pay_read(gold: dict[str, Any], applied: Query) -> bool:
    """Return True if the yearly income, or each city's offer, is the labelled one. A label of 0 is none."""
    if gold["pay"] is None:
        return True
    if isinstance(gold["pay"], dict):
        offers = {offer.city: offer.pay for offer in applied.offers}
        return all(_is_close(offers.get(city, 0), pay) for city, pay in gold["pay"].items())
    household = applied.household
    incomes = [earning.pay for earning in applied.earns]
    incomes += [household.partner_earns or 0, household.pension or 0, household.social_security or 0]
    return _is_close(sum(income for income in incomes if isinstance(income, int)), gold["pay"])


def _is_close(read: int | str, labelled: float) -> bool:
    return isinstance(read, int) and abs(read - labelled) <= PAY_TOLERANCE * labelled


def _wish(direction: str, key: str) -> Wish:
    name = split_key(key)[0]
    for group in map(str.split, _GROUPS):
        if name in group or f"-{name}" in group:
            return group[0], (direction == "high") == (name in group)
    return name, direction == "high"
