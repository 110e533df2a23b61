"""Joins the figures, and writes the three shipped files."""

from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from thinkact.cities.builders.climate import climate_figures
from thinkact.cities.builders.economy import economy_figures
from thinkact.cities.builders.land import land_figures
from thinkact.cities.builders.packages import Packages
from thinkact.cities.builders.people import people_figures, zip_areas, zip_shares
from thinkact.cities.builders.places import census_places, places_abroad, us_places
from thinkact.cities.measures import MEASURES

SMALLEST_CITY = 15_000
SMALLEST_HUB = 10_000
"""A smaller place counts when its metro area is named after it, like Jackson, WY."""
FIRST_COLUMNS = ["name", "geoid", "state", "region", "time_zone", "latitude", "longitude"]
LAST_COLUMNS = ["metro", "metro_code", "county_fips", "rent_area", "airport", "monthly_mean_f"]
# Decimal places, by column or else by unit. An estimate gets no more digits than it has earned.
PLACES = {"home_value": -3, "household_income": -2, "metro_population": -3, "density": -1, "mountains_ft": -1}
PLACES |= {"summer_dew_point_f": 0}
PLACES |= {"°F": 1, "inches": 1, "percent": 1, "years": 1, "minutes": 1, "kWh/m²": 2}


def build(packages: Packages, folder: Path) -> int:
    """Returns the number of cities."""
    census, zips = census_places(packages), zip_areas(packages)
    places = us_places(packages, census)
    hubs = zips["cbsa_name"].dropna().str.replace(r"(?:-.*)?, (\w\w).*", r", \1", regex=True)
    is_city = places["population"] >= np.where(places["name"].isin(hubs), SMALLEST_HUB, SMALLEST_CITY)
    cities = places[is_city].reset_index(drop=True)
    shares = list(compress(zip_shares(places, zips), is_city))
    land = land_figures(packages, cities)
    parts = [
        cities,
        land,
        people_figures(shares, zips),
        economy_figures(packages, cities, shares, zips, census),
        climate_figures(packages, cities, land["elevation_ft"].to_numpy()),
    ]
    files = {
        "cities.csv": _rounded(pd.concat(parts, axis=1)),
        "towns.csv": places.loc[~is_city, ["name", "latitude", "longitude", "population"]].round(2),
        "abroad.csv": places_abroad(packages),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, frame in files.items():
        frame.to_csv(folder / name, index=False, lineterminator="\n")
    return len(cities)


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    shipped = {key: measure for key, measure in MEASURES.items() if not measure.needs_refresh}
    table = table[[*FIRST_COLUMNS, *shipped, *LAST_COLUMNS]].round({"latitude": 4, "longitude": 4})
    for key, measure in shipped.items():
        if measure.unit == "yes/no":
            continue
        places = PLACES.get(key, PLACES.get(measure.unit, 0))
        figures = table[key].astype(float).round(places) + 0  # Adding 0 turns -0.0 into 0.0.
        if measure.unit == "miles":
            figures = figures.clip(lower=1)
        table[key] = figures if places > 0 else figures.astype("Int64")
    return table.assign(monthly_mean_f=[" ".join(map(str, months)) for months in table["monthly_mean_f"]])
