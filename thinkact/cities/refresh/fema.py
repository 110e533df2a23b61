"""FEMA's National Risk Index for each county."""

import re
from urllib.parse import urlencode

from thinkact.cities.measures import MEASURES
from thinkact.cities.refresh.source import Figures, Publisher, SheetRow, by_code
from thinkact.cities.table import shipped_rows

SITE = "https://www.fema.gov"
MAP_SERVICE = "https://services.arcgis.com"
# Loss rates, because FEMA's headline score mostly follows a county's size.
RATES = {
    "hazard_risk": "ALR_NPCTL",
    "wildfire_risk": "WFIR_ALR_NPCTL",
    "hurricane_risk": "HRCN_ALR_NPCTL",
    "earthquake_risk": "ERQK_ALR_NPCTL",
    "tornado_risk": "TRND_ALR_NPCTL",
    "coastal_flood_risk": "CFLD_ALR_NPCTL",
}
RATINGS = {rate: f"{rate[:4]}_RISKR" for rate in RATES.values() if rate != "ALR_NPCTL"}
COLUMNS = ("NRI_VER", *RATINGS, *RATINGS.values())


def _downloads() -> list[list[str]]:
    """FEMA's own site refuses some clients. Its map service has the same table, 2,000 counties a page."""
    service = (
        f"{MAP_SERVICE}/XG15cJAlne2vxtgt/arcgis/rest/services/National_Risk_Index_Counties/FeatureServer/0"
    )
    query = {
        "where": "1=1",
        "outFields": ",".join(FEMA.marks + COLUMNS),
        "orderByFields": "STCOFIPS",
        "returnGeometry": "false",
        "f": "json",
    }
    return [
        [f"{SITE}/about/reports-and-data/openfema/nri/v120/NRI_Table_Counties.zip"],
        [f"{service}/query?{urlencode(query)}&resultOffset={offset}" for offset in (0, 2000)],
    ]


def _figures(records: list[SheetRow]) -> tuple[str, Figures]:
    year = max(map(_year, records))
    risks = by_code([record for record in records if _year(record) == year], "STCOFIPS", 5, _risks)
    return year, {city["geoid"]: risks.get(city["county_fips"], {}) for city in shipped_rows()}


def _year(record: SheetRow) -> str:
    """From "March 2023", which a spreadsheet turns into "Mar-23"."""
    found = re.search(r"20(\d\d)|[a-zA-Z]-(\d\d)$", record.text("NRI_VER"))
    return f"20{found[1] or found[2]}" if found else "undated"


def _risks(record: SheetRow) -> dict[str, float]:
    risks = {}
    for key, column in RATES.items():
        if (percentile := record.number(column, 0, 100)) is not None:
            risks[key] = round(percentile, 1)
        elif record.text(RATINGS.get(column, "")).lower() == "not applicable":
            risks[key] = 0.0  # The hazard cannot happen there. Any other blank is unknown.
    return risks


FEMA = Publisher(
    MEASURES["hazard_risk"].source,
    marks=("STCOFIPS", "ALR_NPCTL"),
    columns=COLUMNS,
    downloads=_downloads,
    figures=_figures,
    short_name="fema",
)
