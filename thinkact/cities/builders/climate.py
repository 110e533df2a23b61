"""Temperature, precipitation, humidity and sunshine, from world grids."""

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter

from thinkact.cities.builders.grids import Grid
from thinkact.cities.builders.land import FEET_PER_METRE
from thinkact.cities.builders.nearby import Array, nearest
from thinkact.cities.builders.packages import Packages
from thinkact.cities.seasons import season_figures

MONTHS = range(1, 13)
COOLING_PER_METRE = 0.0065
KELVIN = 273.15
NASA_GRID_MILES = 40


def climate_figures(packages: Packages, cities: pd.DataFrame, elevation_ft: Array) -> pd.DataFrame:
    metres = elevation_ft / FEET_PER_METRE
    celsius = _monthly_celsius(packages, cities, metres)
    rain = Grid(packages, "837/v7_{}_mt")
    millimetres = sum(rain.sample(rain.read(f"837/v7_mt_month{month:02}"), cities) for month in MONTHS)
    return pd.DataFrame([season_figures(months) for months in _fahrenheit(celsius)]).assign(
        precipitation_in=millimetres / 25.4,
        summer_dew_point_f=_fahrenheit(_summer_dew_point(packages, cities, celsius[:, 6])),
        **_sun_and_humidity(packages, cities, metres),
    )


def _monthly_celsius(packages: Packages, cities: pd.DataFrame, metres: Array) -> Array:
    """A cell is 50 miles wide, so a city below or above the land around it is warmer or cooler than its cell."""
    terrain, grid = Grid(packages, "1511/v2_{}"), Grid(packages, "1510/v1_{}")
    cell_centres = pd.MultiIndex.from_product(
        [grid.latitudes, grid.longitudes], names=["latitude", "longitude"]
    )
    cell_metres = terrain.sample(uniform_filter(terrain.read("1511/v2_topo"), 9), cell_centres.to_frame())
    around = grid.sample(cell_metres.reshape(len(grid.latitudes), -1), cities)
    kelvin = np.column_stack(
        [grid.sample(grid.read(f"1510/v1_t_month{month:02}"), cities) for month in MONTHS]
    )
    return np.asarray(kelvin - KELVIN + COOLING_PER_METRE * (around - metres)[:, None])


def _summer_dew_point(packages: Packages, cities: pd.DataFrame, july_celsius: Array) -> Array:
    """From the water vapour exceeded for 15% of the year, which is about the middle of the dampest season."""
    grid = Grid(packages, "453/v13_{}_n")
    refractivity = grid.sample(
        sum(grid.read(f"453/v13_nwet_annual_{share}") for share in (10, 20)) / 2, cities
    )
    kelvin = july_celsius + KELVIN
    vapour_hpa = refractivity / (72 / kelvin + 3.75e5 / kelvin**2)  # ITU-R P.453's wet term, turned round
    magnus = np.log(vapour_hpa / 6.112)
    return np.asarray(243.5 * magnus / (17.67 - magnus))


def _sun_and_humidity(packages: Packages, cities: pd.DataFrame, metres: Array) -> dict[str, Array]:
    file = packages.wheel("pvcz", "pvcz/PVCZ-2019_ver0p2_world_PV_climate_stressors_and_zones.csv")
    cells = pd.read_csv(file, usecols=["lat", "lon", "T_ambient_mean", "specific_humidity_mean", "GHI_mean"])
    miles, found = nearest(cities, cells.rename(columns={"lat": "latitude", "lon": "longitude"}))
    cell = cells.iloc[found].reset_index(drop=True).where(pd.Series(miles <= NASA_GRID_MILES), axis=0)
    vapour_hpa = cell["specific_humidity_mean"] / 622 * 1013.25 * np.exp(-metres / 8400)
    saturated_hpa = 6.112 * np.exp(17.67 * cell["T_ambient_mean"] / (cell["T_ambient_mean"] + 243.5))
    return {
        "sunshine": cell["GHI_mean"].to_numpy(),
        "humidity_percent": (100 * vapour_hpa / saturated_hpa).to_numpy(),
    }


def _fahrenheit(celsius: Array) -> Array:
    return celsius * 1.8 + 32
