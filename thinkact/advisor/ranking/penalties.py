"""What is held against a city however well it serves the wishes."""

import numpy as np

from thinkact.advisor.query.wishes import Preference, Query
from thinkact.advisor.ranking.appeal import has_chosen_a_metro, prefers_a_city
from thinkact.cities.figures import figures, per_table, place_in
from thinkact.cities.nearby import Array
from thinkact.cities.scales import log_ramp, ramp
from thinkact.cities.table import load_table

DISTRESS_PENALTY = 0.4
SMALLNESS_PENALTY = 0.2
REMOTENESS_PENALTY = 0.1
REFUSED_AREA_PENALTY = 0.5
DISTANCE_PENALTY = 0.5
STRAIN_PENALTY = 0.6


def penalties(query: Query) -> Array:
    """Return each city's penalty for being poor, tiny, remote, or in the wrong area.

    Such places lead on many measures, but someone who asks for cheap does not mean those.
    """
    total = REMOTENESS_PENALTY * _is_in(("state", ("AK", "HI")))
    if "poverty_percent" not in query.ignore:
        total = total + DISTRESS_PENALTY * _distress()
    if prefers_a_city(query):
        total = total + SMALLNESS_PENALTY * log_ramp(figures("population"), 80_000, 5_000)
    if nearness := wishes_to_be_near_a_town(query):
        # Without this, a very cheap city two states away would outscore the town's own suburbs.
        miles = np.min([figures(wish.measure) for wish in nearness], axis=0)
        importance = min(1, max(wish.weight for wish in nearness))
        total = total + DISTANCE_PENALTY * importance * log_ramp(miles, 50, 250)
    return np.asarray(total + REFUSED_AREA_PENALTY * _is_in(("metro_code", _refused_metros(query))))


def wishes_to_be_near_a_town(query: Query) -> list[Preference]:
    """Return the preferences for a short distance to a town. A distance to a whole state is not one."""
    low = [wish for wish in query.preferences if wish.direction == "low"]
    return [wish for wish in low if "," in (place_in(wish.measure) or "")]


def housing_strain(query: Query) -> Array:
    """Return each city's penalty for housing that the household's stated income would struggle to pay for."""
    household = query.household
    incomes = [earning.pay for earning in query.earns if not earning.city]
    incomes += [household.partner_earns or 0, household.pension or 0, household.social_security or 0]
    income = sum(amount for amount in incomes if isinstance(amount, int))
    if not (income and query.budget) or any(isinstance(amount, str) for amount in incomes):
        return np.zeros(len(load_table().rows))
    # Rents are published for whole areas, so only home prices show which suburbs a family can afford.
    if query.is_buying or household.children:
        prices = np.nan_to_num(figures("home_value"), nan=np.inf)  # An unknown price may be any price.
        to_borrow = prices - (household.savings or 0) - (household.sale_proceeds or 0)
        return STRAIN_PENALTY * log_ramp(to_borrow / income, 3.5, 20)
    return STRAIN_PENALTY * log_ramp(12 * figures(query.budget.rent) / income, 0.3, 1.7)


def _distress() -> Array:
    # Poverty alone would count against college towns, and against large cities that are doing well.
    is_poor = ramp(figures("poverty_percent"), 14, 25)
    has_few_graduates = ramp(figures("degree_percent"), 38, 22)
    # A very large city has thriving districts, whatever its averages.
    has_few_districts = 1 - 0.8 * log_ramp(figures("population"), 200_000, 1_000_000)
    return np.asarray(is_poor * has_few_graduates * has_few_districts)


def _refused_metros(query: Query) -> tuple[str, ...]:
    """Someone who rules out a city seldom wants the one next door, unless they ask to be near somewhere."""
    if has_chosen_a_metro(query) or any(map(place_in, query.measures)):
        return ()
    refusals = [limit for limit in query.limits if limit.measure == "city" and limit.op == "not in"]
    names = {name for limit in refusals for name in limit.value}
    return tuple(row["metro_code"] for row in load_table().rows if row["name"] in names and row["metro_code"])


@per_table
def _is_in(column_and_values: tuple[str, tuple[str, ...]]) -> Array:
    column, values = column_and_values
    return np.array([row[column] in values for row in load_table().rows], float)
