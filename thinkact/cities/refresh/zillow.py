"""Zillow's asking rents for each city, in the file's latest month."""

import re

from thinkact.cities.measures import MEASURES
from thinkact.cities.places import short_name, simple
from thinkact.cities.refresh.source import Figures, Publisher, SheetRow, latest
from thinkact.cities.table import shipped_rows

SITE = "https://files.zillowstatic.com"
FILE = "City_zori_uc_sfrcondomfr_sm_month.csv"
# The last day of a month, as published or as a spreadsheet writes it again.
_PUBLISHED, _RESAVED = r"(\d{4})[-/](\d\d)[-/]\d\d.*", r"(\d\d?)[/.](\d\d?)[/.](\d{4}|\d\d)"


def _figures(records: list[SheetRow]) -> tuple[str, Figures]:
    month, records = latest(records, lambda record: _month(_last_column(record)))
    columns = {sheet: _last_column(record) for sheet, record in {r.sheet: r for r in records}.items()}
    rents: dict[tuple[str, str], float | None] = {}
    for record in records:  # the largest first, as a city is of its namesakes
        name = (record.text("State").upper(), _key(record.text("RegionName")))
        rents.setdefault(name, record.number(columns[record.sheet], 100, 100_000))
    figures = {
        city["geoid"]: {"asking_rent": round(rent)}
        for city in shipped_rows()
        if (rent := rents.get((city["state"], _key(short_name(city)))))
    }
    return month, figures


def _last_column(record: SheetRow) -> str:
    return max((column for column in record.cells if column[0].isdecimal()), key=_month)


def _month(column: str) -> str:
    """As "2024-10", which sorts."""
    if published := re.fullmatch(_PUBLISHED, column):
        return f"{published[1]}-{published[2]}"
    *month_and_day, year = re.split("[/.]", column)
    return f"20{year[-2:]}-{min(map(int, month_and_day)):02}"  # A month's last day is the larger.


def _key(name: str) -> str:
    return simple(name).removesuffix(" township").replace(" ", "")


ZILLOW = Publisher(
    MEASURES["asking_rent"].source,
    short_name="zillow",
    marks=("RegionID", "RegionName", "RegionType", "State"),
    varying=f"{_PUBLISHED}|{_RESAVED}",
    keep=lambda record: record.text("RegionType").lower() == "city",
    downloads=lambda: [[f"{SITE}/research/public_csvs/zori/{FILE}"]],
    figures=_figures,
)
