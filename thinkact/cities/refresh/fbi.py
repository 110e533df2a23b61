"""The FBI's Table 8: offenses known to each city's police. A city that did not report stays unknown."""

import math
import re
from collections import defaultdict
from datetime import date

from thinkact.cities.measures import MEASURES
from thinkact.cities.places import short_name, simple, state_codes
from thinkact.cities.refresh.source import Figures, Publisher, SheetRow, latest, year_in_name
from thinkact.cities.table import shipped_rows

SITE = "https://cde.ucr.cjis.gov"
COUNTS = {"violent_crime": "Violent crime", "property_crime": "Property crime"}
# Police who serve a city and the county around it, so that their population may be far above the city's.
JOINT_FORCES = {
    "charlotte mecklenburg": "charlotte",
    "louisville metro": "louisville",
    "metropolitan nashville police department": "nashville",
    "las vegas metropolitan police department": "las vegas",
    "athens clarke county": "athens",
    "camden county police department": "camden",
}


def _downloads() -> list[list[str]]:
    years = (date.today().year - ago for ago in (1, 2))
    return [[f"{SITE}/LATEST/s3/signedurl?key=cius/{year}/offenses-known-to-le-{year}.zip"] for year in years]


def _figures(records: list[SheetRow]) -> tuple[str, Figures]:
    year, records = latest(records, _year)
    agencies, state = defaultdict(list), ""
    for record in records:
        # Some years name a state on its first row alone. Digits after a name are footnotes.
        state = re.sub(r"[\d,]", "", record.text("State")) or state
        name = simple(re.sub(r"[\d, ]+$", "", record.text("City")).partition(",")[0])
        if people := record.count("Population", 20_000_000):
            key = (state_codes().get(simple(state)), _bare(JOINT_FORCES.get(name, name)))
            agencies[key].append((people, name in JOINT_FORCES, record))
    figures = {}
    for city in shipped_rows():
        # A township and a borough can share a name: the population tells them apart.
        misfits = [
            (0 if is_joint else abs(math.log2(people / city["population"])), people, record)
            for people, is_joint, record in agencies[city["state"], _bare(simple(short_name(city)))]
        ]
        if misfits and (best := min(misfits, key=lambda misfit: misfit[0]))[0] <= 1:
            figures[city["geoid"]] = _rates(*best[1:])
    return year, figures


def _year(record: SheetRow) -> str:
    found = re.search(r"/(\d\d)tbl", record.sheet)
    return f"20{found[1]}" if found else year_in_name(record)


def _bare(name: str) -> str:
    return re.sub(r" (charter township|township|town|village|borough|city)$", "", name).replace(" ", "")


def _rates(people: float, record: SheetRow) -> dict[str, int]:
    counts = {key: record.count(column, 2_000_000) for key, column in COUNTS.items()}
    if counts["property_crime"] == 0:
        return {}  # Not one theft in a year, among thousands of people, is a report that was not made.
    return {key: round(100_000 * count / people) for key, count in counts.items() if count is not None}


FBI = Publisher(
    MEASURES["violent_crime"].source,
    short_name="fbi",
    marks=("State", "City", "Population", *COUNTS.values()),
    downloads=_downloads,
    figures=_figures,
    gives_link=True,
)
