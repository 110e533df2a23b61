"""The columns that follow from twelve monthly mean temperatures."""

from collections.abc import Iterable
from typing import Any

from thinkact.cities.scales import ramp

MILD_FROM_F = 50
MILD_TO_F = 75


def season_figures(monthly_mean_f: Iterable[float]) -> dict[str, Any]:
    """Return a city's temperature columns, given its mean for each month from January on."""
    months = [round(float(mean), 1) for mean in monthly_mean_f]
    return {
        "january_mean_f": months[0],
        "july_mean_f": months[6],
        "mild_months": sum(MILD_FROM_F <= mean <= MILD_TO_F for mean in months),
        "seasons": _seasons_score(months[0], months[6]),
        "monthly_mean_f": months,
    }


def _seasons_score(january_f: float, july_f: float) -> int:
    """Four seasons need a wide swing, with a winter that feels like one and a summer that does too."""
    has_a_swing = ramp(july_f - january_f, 18, 36)
    has_a_winter = ramp(january_f, 55, 42)
    has_a_summer = ramp(july_f, 55, 67)
    return round(float(100 * has_a_swing * has_a_winter * has_a_summer))
