"""The table of cities: the shipped figures, with any refreshed ones laid over them."""

import csv
import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from thinkact.cities.measures import MEASURES, Measure
from thinkact.cities.store import read_layers, store_path

Row = dict[str, Any]
DATA = Path(__file__).parent / "data"
EARTH_RADIUS_MILES = 3958.8


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    """Largest city first. Shared by every caller, so never changed in place. An unknown figure is None."""
    measures: dict[str, Measure]
    """Those that have figures now, with the source and year that now hold."""

    @cached_property
    def positions(self) -> dict[str, int]:
        """A city's geoid → its place in `rows`."""
        return {row["geoid"]: at for at, row in enumerate(self.rows)}


def load_table() -> Table:
    """The table as it stands. It is read again only after a refresh, by this process or another."""
    path = store_path()
    try:
        status = path.stat()
    except FileNotFoundError:
        return _load(None, None)
    except OSError:
        return _load(path, None)
    return _load(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@cache
def shipped_rows() -> list[Row]:
    return _read("cities.csv")


@cache
def towns() -> list[Row]:
    """Smaller US places, largest first, as points to measure from: name, state, position and population."""
    return [town | {"state": town["name"][-2:]} for town in _read("towns.csv")]


@cache
def abroad() -> dict[str, int]:
    """Countries, continents and well-known cities outside the 50 states: unaccented name → population."""
    return {place["name"]: place["population"] for place in _read("abroad.csv")}


def miles_between(a: Mapping[str, Any], b: Mapping[str, Any]) -> float:
    """The straight-line distance between two rows."""
    north_a, north_b = math.radians(a["latitude"]), math.radians(b["latitude"])
    east = math.radians(a["longitude"] - b["longitude"])
    haversine = (
        math.sin((north_a - north_b) / 2) ** 2
        + math.cos(north_a) * math.cos(north_b) * math.sin(east / 2) ** 2
    )
    return 2 * EARTH_RADIUS_MILES * math.asin(min(1, math.sqrt(haversine)))


@lru_cache(maxsize=1)
def _load(store: Path | None, _version: object) -> Table:
    rows = {row["geoid"]: dict(row) for row in shipped_rows()}
    origins: dict[str, dict[str, Measure]] = defaultdict(dict)  # column → geoid → where its figure came from
    shipped = {measure.source: measure.year for measure in MEASURES.values() if not measure.needs_refresh}
    for layer in read_layers(store) if store else ():
        if layer.year < shipped.get(layer.source, ""):
            continue  # An upgrade has brought newer figures than that refresh did.
        refreshed = {
            key: replace(measure, source=layer.source, year=layer.year) for key, measure in MEASURES.items()
        }
        for geoid in layer.cities.keys() & rows.keys():
            rows[geoid] |= layer.cities[geoid]
            for key in layer.cities[geoid].keys() & refreshed.keys():
                origins[key][geoid] = refreshed[key]

    measures = {}
    for key, measure in MEASURES.items():
        if key in origins:
            known = (geoid for geoid, row in rows.items() if row.get(key) is not None)
            measures[key] = _credit(Counter(origins[key].get(geoid, measure) for geoid in known))
        elif not measure.needs_refresh:
            measures[key] = measure
    unknown = dict.fromkeys([*MEASURES, "coast"])
    return Table([row | {key: None for key in unknown if key not in row} for row in rows.values()], measures)


def _credit(origins: Counter[Measure]) -> Measure:
    """One measure that names every source and year in a column, the commonest first."""
    used = [measure for measure, _ in origins.most_common()]
    return replace(
        used[0],
        source=" or ".join(dict.fromkeys(measure.source for measure in used)),
        year=" or ".join(dict.fromkeys(measure.year for measure in used)),
    )


def _read(name: str) -> list[Row]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return [{key: _value(key, cell) for key, cell in row.items()} for row in csv.DictReader(file)]


def _value(key: str, cell: str) -> Any:
    if not cell:
        return None
    if key == "monthly_mean_f":
        return [float(month) for month in cell.split()]
    if key == "taxes_wages":
        return cell == "True"
    if key in MEASURES or key in ("latitude", "longitude"):
        return float(cell) if "." in cell else int(cell)
    return cell
