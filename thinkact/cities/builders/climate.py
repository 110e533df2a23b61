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
SUN_GRID_MILES = 100


def climate_figures(packages: Packages, cities: pd.DataFrame, elevation_ft: Array) -> pd.DataFrame:
    metres = elevation_ft / FEET_PER_METRE
    celsius = _monthly_celsius(packages, cities, metres)
    rain = Grid(packages, "837/v7_{}_mt")
    millimetres = sum(rain.sample(rain.read(f"837/v7_mt_month{month:02}"), cities) for month in MONTHS)
    return pd.DataFrame([season_figures(months) for months in _fahrenheit(celsius)]).assign(
        precipitation_in=millimetres / 25.4,
        summer_dew_point_f=_fahrenheit(_summer_dew_point(packages, cities, celsius[:, 6])),
        sunshine=_sunshine(packages, cities),
    )


def _monthly_celsius(packages: Packages, cities: pd.DataFrame, metres: Array) -> Array:
    """A cell is 50 miles wide, so a city below the land around it is warmer than its cell."""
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
    """From the water vapour exceeded for a tenth of the year: a typical day of the dampest season."""
    grid = Grid(packages, "453/v13_{}_n")
    refractivity = grid.sample(grid.read("453/v13_nwet_annual_10"), cities)
    kelvin = july_celsius + KELVIN
    vapour_hpa = refractivity / (72 / kelvin + 3.75e5 / kelvin**2)  # ITU-R P.453's wet term, turned round
    magnus = np.log(vapour_hpa / 6.112)
    return np.asarray(243.5 * magnus / (17.67 - magnus))


def _sunshine(packages: Packages, cities: pd.DataFrame) -> Array:
    """The mean of the four nearest cells, as single ones are noisy.

    Hawaii's is unknown: a cell there spans both the wet side of an island and the dry.
    """
    file = packages.wheel("pvcz", "pvcz/PVCZ-2019_ver0p2_world_PV_climate_stressors_and_zones.csv")
    cells = pd.read_csv(file, usecols=["lat", "lon", "GHI_mean"])
    miles, found = nearest(cities, cells.rename(columns={"lat": "latitude", "lon": "longitude"}), count=4)
    is_covered = (miles[:, 0] <= SUN_GRID_MILES) & (cities["state"] != "HI")
    return np.where(is_covered, cells["GHI_mean"].to_numpy()[found].mean(axis=1), np.nan)


def _fahrenheit(celsius: Array) -> Array:
    return celsius * 1.8 + 32
