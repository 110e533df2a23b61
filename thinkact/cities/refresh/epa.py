"""EPA's yearly air quality for each metro area."""

import re
from collections import defaultdict
from datetime import date
from statistics import median_high

from thinkact.cities.measures import MEASURES
from thinkact.cities.refresh.source import Figures, Publisher, SheetRow, by_code
from thinkact.cities.table import shipped_rows
from thinkact.errors import InputError

SITE = "https://aqs.epa.gov"
WHOLE_YEAR_DAYS = 330
"""Of a file's typical row. EPA also publishes the year so far, which can miss the smoke season."""
FEWEST_DAYS = 180
"""Of one metro area's row."""
BAD_DAYS = ("Unhealthy for Sensitive Groups Days", "Unhealthy Days", "Very Unhealthy Days", "Hazardous Days")


def _figures(records: list[SheetRow]) -> tuple[str, Figures]:
    by_year = defaultdict(list)
    for record in records:
        by_year[record.code("Year", 4)].append(record)
    whole = [year for year, rows in by_year.items() if median_high(map(_days, rows)) >= WHOLE_YEAR_DAYS]
    if not whole:
        raise InputError(f"{records[0].sheet} covers only part of {max(by_year)}. Use the year before.")
    records = by_year[max(whole)]
    air = by_code(records, "CBSA Code", 5, _air)
    # EPA keeps some older codes, such as Cleveland's. Those areas are found by their main city.
    codes = {_main_cities(record.text("CBSA"))[0]: record.code("CBSA Code", 5) for record in records}
    figures = {}
    for city in shipped_rows():
        if city["metro"]:
            known = [city["metro_code"], *map(codes.get, _main_cities(city["metro"]))]
            figures[city["geoid"]] = next((air[code] for code in known if code in air), {})
    return max(whole), figures


def _days(record: SheetRow) -> float:
    return record.number("Days with AQI", 0, 366) or 0


def _air(record: SheetRow) -> dict[str, float]:
    days = _days(record)
    figures: dict[str, float] = {}
    if days >= FEWEST_DAYS:
        if (aqi := record.number("Median AQI", 0, 500)) is not None:
            figures["median_aqi"] = round(aqi)
        counts = [count for column in BAD_DAYS if (count := record.number(column, 0, 366)) is not None]
        if len(counts) == len(BAD_DAYS):
            figures["bad_air_days"] = round(365 * sum(counts) / days)
    return figures


def _main_cities(metro: str) -> list[tuple[str, str]]:
    cities, _, states = metro.lower().partition(", ")
    return [(city, states[:2]) for city in re.split("[-/]+", cities)]


EPA = Publisher(
    MEASURES["median_aqi"].source,
    marks=("CBSA Code", "Year", "Days with AQI", "Median AQI"),
    columns=("CBSA", *BAD_DAYS),
    downloads=lambda: [
        [f"{SITE}/aqsweb/airdata/annual_aqi_by_cbsa_{date.today().year - ago}.zip"] for ago in (1, 2, 3)
    ],
    figures=_figures,
    short_name="epa",
)
