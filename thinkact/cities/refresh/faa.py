"""The FAA's passenger counts: how far each city is from a busy airport."""

import re
from datetime import date

from thinkact.cities.nearby import nearest
from thinkact.cities.refresh.source import Figures, Publisher, SheetRow, latest
from thinkact.cities.states import STATES
from thinkact.cities.table import read_shipped, shipped_rows
from thinkact.errors import InputError

SITE = "https://www.faa.gov"
FEWEST_BOARDINGS = 250_000
"""A year: about the 5,000 airline departures that the shipped figures ask for."""


def _downloads() -> list[list[str]]:
    """A year appears first as preliminary."""
    folder = f"{SITE}/airports/planning_capacity/passenger_allcargo_stats/passenger"
    return [
        [f"{folder}/arp-cy{date.today().year - ago}-commercial-service-enplanements{stage}.xlsx"]
        for ago in (1, 2)
        for stage in ("", "-preliminary")
    ]


def _figures(records: list[SheetRow]) -> tuple[str, Figures]:
    year, records = latest(records, lambda record: _year(_column(record)))
    positions, busy = {row["lid"]: row for row in read_shipped("airports.csv")}, []
    for record in records:
        if (record.count(_column(record), 200_000_000) or 0) >= FEWEST_BOARDINGS:
            if record.text("Locid").upper() not in positions:
                raise InputError(
                    f"{record.sheet}: the airport {record.text('Locid')[:9]} is new. Upgrade thinkact."
                )
            busy.append(positions[record.text("Locid").upper()])
    if not busy:
        raise InputError(f"{records[0].sheet} has no airport with {FEWEST_BOARDINGS:,} boardings a year.")
    cities, states = shipped_rows(), {record.text("ST").upper() for record in records}
    return year, {
        city["geoid"]: {"airport_miles": max(round(miles), 1), "airport": busy[at]["iata"]}
        for city, miles, at in zip(cities, *nearest(cities, busy), strict=True)
        if city["state"] in states or city["state"] == "DC"  # Its airports are in Virginia.
    }


def _column(record: SheetRow) -> str:
    return max((column for column in record.cells if column.startswith("cy")), key=_year)


def _year(column: str) -> str:
    return "20" + re.sub(r"\D", "", column)[-2:]


FAA = Publisher(
    "FAA passenger boardings",
    short_name="faa",
    marks=("Rank", "ST", "Locid"),
    varying=r"CY\W*(20)?\d\d\W*Enplanements",
    keep=lambda record: record.text("ST").upper() in STATES,  # not a subtotal or a territory
    improves=("airport_miles",),
    downloads=_downloads,
    figures=_figures,
)
