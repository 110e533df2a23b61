"""The Census Bureau's five-year tables for each place: home values, property tax and ways to work."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from functools import partial

from thinkact.cities.measures import MEASURES
from thinkact.cities.refresh.source import Figures, Publisher, SheetRow, latest, year_in_name
from thinkact.cities.table import shipped_rows
from thinkact.errors import InputError

SITE = "https://www2.census.gov"
PLACE, TOWNSHIP = "1600000US", "0600000US"
VALUE, TAX = "b25077_e001", "b25103_e001"
WORKERS, BY_TRANSIT, ON_FOOT = "b08301_e001", "b08301_e010", "b08301_e019"
HIGHEST_VALUE, LOWEST_TAX, HIGHEST_TAX = 2_000_000, 200, 10_000
"""A median beyond one of these is published only as beyond it."""

Estimates = dict[str, float]


def _downloads(*tables: str) -> list[list[str]]:
    """Each December brings the five years that ended the year before."""
    folder = f"{SITE}/programs-surveys/acs/summary_file"
    return [
        [f"{folder}/{year}/table-based-SF/data/5YRData/acsdt5y{year}-{table}.dat" for table in tables]
        for year in (date.today().year - ago for ago in (1, 2, 3))
    ]


def _figures(work_out: Callable[[Estimates], Estimates], records: list[SheetRow]) -> tuple[str, Figures]:
    year, records = latest(records, year_in_name)
    years, shipped = f"{int(year) - 4}–{year}", MEASURES["home_value"].year
    if years < shipped:
        raise InputError(f"{records[0].sheet} is for {years}, older than the table's {shipped}.")
    places: dict[str, Estimates] = defaultdict(dict)
    townships: dict[str, Estimates] = defaultdict(dict)
    for record in records:
        kind, code = record.text("GEO_ID")[:9].upper(), record.text("GEO_ID")[9:]
        # A township's code has its county in the middle, and the table's does not.
        estimates = (places if kind == PLACE else townships)[code[:2] + code[-5:]]
        for column in record.cells.keys() - {"GEO_ID"}:
            # A negative number is a code for why there is no estimate.
            if (estimate := record.number(column, -999_999_999, 99_999_999)) is not None and estimate >= 0:
                estimates[column] = estimate
    geoids = (city["geoid"] for city in shipped_rows())
    return years, {
        geoid: work_out(places[geoid] if geoid in places else townships[geoid]) for geoid in geoids
    }


def _housing(estimates: Estimates) -> Estimates:
    if not (value := estimates.get(VALUE)):
        return {}
    figures: Estimates = {"home_value": min(round(value), HIGHEST_VALUE)}
    if LOWEST_TAX <= estimates.get(TAX, 0) <= HIGHEST_TAX and value <= HIGHEST_VALUE:
        figures["property_tax_percent"] = round(100 * estimates[TAX] / value, 2)
    return figures


def _commuting(estimates: Estimates) -> Estimates:
    ways = {"transit_percent": BY_TRANSIT, "walk_percent": ON_FOOT} if estimates.get(WORKERS) else {}
    return {
        key: round(100 * estimates[way] / estimates[WORKERS], 1)
        for key, way in ways.items()
        if way in estimates
    }


_acs = partial(
    Publisher, marks=("GEO_ID",), keep=lambda record: record.text("GEO_ID")[:9].upper() in (PLACE, TOWNSHIP)
)
HOUSING = _acs(
    MEASURES["property_tax_percent"].source,
    short_name="acs-housing",
    varying=f"{VALUE}|{TAX}",
    downloads=partial(_downloads, "b25077", "b25103"),
    figures=partial(_figures, _housing),
)
COMMUTING = _acs(
    MEASURES["transit_percent"].source,
    short_name="acs-commuting",
    varying=f"{WORKERS}|{BY_TRANSIT}|{ON_FOOT}",
    downloads=partial(_downloads, "b08301"),
    figures=partial(_figures, _commuting),
)
