"""The one catalogue of what is measured about a city: each figure's name, unit, source and year."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

Unit = Literal[
    "dollars",
    "people",
    "people per square mile",
    "percent",
    "°F",
    "inches",
    "feet",
    "miles",
    "minutes",
    "days",
    "months",
    "years",
    "kWh/m²",
    "index",
    "percentile",
    "yes/no",
]

_PUBLISHERS = {
    "GeoNames": "https://www.geonames.org/",
    "Census": "https://www.census.gov/programs-surveys/acs",
    "HUD": "https://www.huduser.gov/portal/datasets/fmr.html",
    "BLS": "https://www.bls.gov/cew/",
    "BTS": "https://www.transtats.bts.gov/",
    "ITU-R": "https://www.itu.int/rec/R-REC-P/en",
    "NASA": "https://ldas.gsfc.nasa.gov/gldas",
    "GSHHG": "https://www.soest.hawaii.edu/pwessel/gshhg/",
    "NOAA": "https://www.ncei.noaa.gov/products/land-based-station/us-climate-normals",
    "EPA": "https://aqs.epa.gov/aqsweb/airdata/download_files.html",
    "FEMA": "https://www.fema.gov/about/openfema",
}


@dataclass(frozen=True)
class Measure:
    key: str
    """The table's column."""
    label: str
    unit: Unit
    source: str
    year: str
    stand_in: str = ""
    """A caveat, where the figure stands in for what the label suggests."""
    needs_refresh: bool = False
    """No figures ship: `thinkact cities refresh` brings them."""

    @property
    def url(self) -> str | None:
        """The publisher's site."""
        return next((url for name, url in _PUBLISHERS.items() if name in self.source), None)

    def show(self, value: float | None) -> str:
        """The figure as a person would write it: "$1,850", "31°F", "12 miles"."""
        if value is None:
            return "unknown"
        has_tenths = self.unit in ("percent", "inches", "kWh/m²") and abs(value) < 10
        number = f"{round(value, 1):,g}" if has_tenths and round(value, 1) else f"{round(value):,}"
        match self.unit:
            case "yes/no":
                return "yes" if value else "no"
            case "dollars":
                return f"${number}"
            case "percent":
                return f"{number}%"
            case "°F":
                return f"{number}°F"
            case "people" | "index":
                return number
            case "people per square mile":
                return f"{number} per sq mi"
            case "kWh/m²":
                return f"{number} kWh/m² a day"
            case "percentile":
                return f"{number} of 100"
        singular = {"inches": "inch", "feet": "foot"}.get(self.unit, self.unit.removesuffix("s"))
        return f"{number} {singular if number == '1' else self.unit}"


_census = partial(Measure, source="Census ACS, by ZIP area", year="2018–2022")
_rent = partial(
    Measure,
    unit="dollars",
    source="HUD Fair Market Rents",
    year="FY2026",
    stand_in="a modest monthly rent with utilities, for the whole metro area or county",
)
_jobs = partial(Measure, source="BLS QCEW", year="2025", stand_in="for the whole metro area or county")
_grid = partial(
    Measure, source="ITU-R climate grids", year="2017", stand_in="a long-run mean for the surrounding area"
)
_shore = partial(Measure, unit="miles", source="GSHHG shorelines", year="2016")
_noaa = partial(Measure, source="NOAA climate normals", year="1991–2020", needs_refresh=True)
_epa = partial(
    Measure, source="EPA AirData", year="latest", stand_in="for the whole metro area", needs_refresh=True
)
_fema = partial(
    Measure,
    unit="percentile",
    source="FEMA National Risk Index",
    year="latest",
    stand_in="the county's rank among US counties by expected loss rate",
    needs_refresh=True,
)

_CATALOGUE = [
    # Cost and work
    _rent("rent_1br", "one-bedroom rent"),
    _rent("rent_2br", "two-bedroom rent"),
    _rent("rent_3br", "three-bedroom rent"),
    _census("home_value", "home value", "dollars", stand_in="owners' estimates, not today's asking prices"),
    _census("household_income", "household income", "dollars"),
    _census("poverty_percent", "poverty rate", "percent"),
    _jobs("weekly_wage", "weekly wage", "dollars"),
    _jobs("job_growth_percent", "job growth", "percent"),
    Measure("taxes_wages", "state tax on wages", "yes/no", "state tax law", "2025"),
    # People
    Measure("population", "population", "people", "GeoNames, Census", "mixed years"),
    _census("metro_population", "metro population", "people"),
    _census("median_age", "median age", "years"),
    _census("degree_percent", "adults with a degree", "percent"),
    _census("students_percent", "college students", "percent"),
    _census("children_percent", "children", "percent"),
    _census("seniors_percent", "seniors", "percent"),
    # Getting about
    _census("density", "density", "people per square mile", stand_in="density stands in for walkability"),
    _census(
        "car_free_percent",
        "car-free households",
        "percent",
        stand_in="households with no car stand in for good transit",
    ),
    _census("commute_minutes", "commute", "minutes"),
    Measure(
        "airport_miles",
        "distance to an airport",
        "miles",
        "BTS airline traffic",
        "2008",
        stand_in="to one with 5,000 flights a year; a smaller one may be nearer",
    ),
    # Land
    Measure("elevation_ft", "elevation", "feet", "airfield records, ITU-R terrain grid", "2026"),
    Measure(
        "mountains_ft",
        "mountains nearby",
        "feet",
        "ITU-R terrain grid",
        "2019",
        stand_in="the rise from lowest to highest land within 30 miles stands in for mountains",
    ),
    _shore("coast_miles", "distance to the sea", stand_in="a wide bay or sound counts as the sea"),
    _shore("great_lake_miles", "distance to a Great Lake"),
    # Weather
    _grid("january_mean_f", "January average", "°F"),
    _grid("july_mean_f", "July average", "°F"),
    _grid("mild_months", "mild months", "months"),
    _grid("precipitation_in", "yearly precipitation", "inches"),
    _grid("summer_dew_point_f", "summer humidity", "°F", stand_in="a dew point: 65°F or more feels muggy"),
    Measure("sunshine", "sunshine", "kWh/m²", "NASA GLDAS", "2019", "solar energy stands in for sunny days"),
    _noaa("july_high_f", "July high", "°F"),
    _noaa("january_low_f", "January low", "°F"),
    _noaa("snow_in", "yearly snow", "inches"),
    _noaa("hot_days", "days of 90°F or more", "days"),
    _noaa("freezing_nights", "freezing nights", "days"),
    _noaa("rainy_days", "rainy days", "days"),
    # Air and hazards: lower is better
    _epa("median_aqi", "air pollution (AQI)", "index"),
    _epa("bad_air_days", "bad air days", "days"),
    _fema("hazard_risk", "natural disaster risk"),
    _fema("wildfire_risk", "wildfire risk"),
    _fema("hurricane_risk", "hurricane risk"),
    _fema("earthquake_risk", "earthquake risk"),
    _fema("tornado_risk", "tornado risk"),
    _fema("coastal_flood_risk", "coastal flood risk"),
]
MEASURES = {measure.key: measure for measure in _CATALOGUE}
