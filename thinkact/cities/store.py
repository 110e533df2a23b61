"""Where refreshed figures are kept: one JSON file of layers, to be laid over the shipped table."""

import json
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thinkact.cities.measures import MEASURES
from thinkact.errors import ThinkactError
from thinkact.util.environment import data_folder

FORMAT = 1


@dataclass(frozen=True)
class Layer:
    """One publisher's figures for one year."""

    source: str
    year: str
    cities: dict[str, dict[str, Any]]
    """A city's geoid → its columns."""


def store_path() -> Path:
    return data_folder() / "city-figures.json"


def read_layers(path: Path) -> list[Layer]:
    """The stored layers, lowest first."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != FORMAT:
            raise ThinkactError(
                f"{path} has format {stored['version']!r}, and this thinkact reads format {FORMAT}. "
                "Upgrade thinkact, or delete the file and run `thinkact cities refresh`."
            )
        return [_checked(Layer(**layer)) for layer in stored["layers"]]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise ThinkactError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise ThinkactError(
            f"The refreshed city figures in {path} are damaged. Delete that file to go back to the "
            "shipped table, then run `thinkact cities refresh` again."
        ) from error


def add_layer(layer: Layer) -> None:
    """Store a layer, all at once or not at all. Cities that it leaves out keep their figures."""
    from thinkact.util.lock import locked

    path = store_path()
    with locked(path.with_suffix(".lock")):
        layers = {(old.year, old.source): old for old in read_layers(path)}
        kept = layers.setdefault((layer.year, layer.source), layer).cities
        for geoid, figures in layer.cities.items():
            kept[geoid] = kept.get(geoid, {}) | figures
        draft = path.with_suffix(".part")
        with draft.open("w", encoding="utf-8") as file:
            file.write(
                json.dumps({"version": FORMAT, "layers": [vars(layers[key]) for key in sorted(layers)]})
            )
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def _checked(layer: Layer) -> Layer:
    if not (isinstance(layer.source, str) and isinstance(layer.year, str)):
        raise TypeError(layer.source, layer.year)
    for figures in layer.cities.values():
        for key, value in figures.items():
            if key == "monthly_mean_f":
                sound = len(value) == 12 and all(map(math.isfinite, value))
            elif key == "airport":
                sound = isinstance(value, str)
            else:
                sound = key in MEASURES and math.isfinite(value)
            if not sound:
                raise ValueError(key)
    return layer
