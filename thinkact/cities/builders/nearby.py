"""Finds the points nearest to a place, on the globe."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial import KDTree

from thinkact.cities.table import EARTH_RADIUS_MILES

Array = NDArray[Any]


def nearest(places: pd.DataFrame, points: pd.DataFrame, count: int = 1) -> tuple[Array, Array]:
    """For each place, the miles to its nearest points and their positions in `points`."""
    chords, found = KDTree(_in_space(points)).query(_in_space(places), k=count)
    return 2 * EARTH_RADIUS_MILES * np.arcsin(chords / 2), np.asarray(found)


def _in_space(frame: pd.DataFrame) -> Array:
    north, east = np.radians(frame[["latitude", "longitude"]].to_numpy(float)).T
    return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
