"""How much one city is like another."""

import math
import statistics
from collections.abc import Collection

from thinkact.cities.figures import curve_of, known
from thinkact.cities.table import Row, load_table

WEIGHTS = {
    "january_mean_f": 3,
    "mild_months": 1.5,
    "july_mean_f": 1.5,
    "precipitation_in": 1,
    "summer_dew_point_f": 1,
    "coast_miles": 3,
    "mountains_ft": 2,
    "degree_percent": 1.5,
    "students_percent": 0.3,
    "metro_population": 0.7,
    "population": 0.3,
    "density": 0.7,
}
COASTAL_MILES = 30
"""Further from the sea than this is inland, which is no likeness."""


class Likeness:
    """A measure counts for more where the model city stands out, since that is what people mean by it."""

    def __init__(self, model: Row, leave_out: Collection[str] = ()) -> None:
        self._scales = {}
        for key in WEIGHTS:
            if model[key] is not None:
                curve = curve_of(key)
                values = list(map(curve, known(load_table().rows, key)))
                quartiles = statistics.quantiles(values)
                self._scales[key] = (curve, quartiles[1], quartiles[2] - quartiles[0])
        self._model = {key: self._position(model, key) for key in self._scales}
        self._weights = {
            key: WEIGHTS[key] * (0.5 + min(abs(position), 1.5)) * (0.01 if key in leave_out else 1)
            for key, position in self._model.items()
        }

    def distance(self, row: Row) -> float:
        squares = [self._gap(row, key) ** 2 for key in self._weights]
        return math.sqrt(statistics.fmean(squares, list(self._weights.values())))

    def shared(self, row: Row) -> list[str]:
        """The measures on which the two are close, the most telling first."""
        close = [key for key in self._weights if self._gap(row, key) < 0.4]
        close = [key for key in close if key != "coast_miles" or row[key] < COASTAL_MILES]
        return sorted(close, key=lambda key: -self._weights[key])

    def _gap(self, row: Row, key: str) -> float:
        return 2 if row[key] is None else abs(self._position(row, key) - self._model[key])

    def _position(self, row: Row, key: str) -> float:
        curve, middle, spread = self._scales[key]
        return (curve(row[key]) - middle) / spread
