"""Adds the figures that no package carries, from the publishers' own files."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from thinkact.cities.refresh.download import download
from thinkact.cities.refresh.epa import EPA
from thinkact.cities.refresh.fema import FEMA
from thinkact.cities.refresh.files import naming_damage, sheets
from thinkact.cities.refresh.hud import HUD
from thinkact.cities.refresh.noaa import NOAA
from thinkact.cities.refresh.source import Publisher, SheetRow, recognise
from thinkact.cities.store import Layer, add_layer, read_layers, store_path
from thinkact.errors import InputError, ThinkactError
from thinkact.util.environment import is_offline
from thinkact.util.text import printable

SOURCES = (NOAA, EPA, FEMA, HUD)


@dataclass(frozen=True)
class Refreshed:
    """What became of one source. With no cities and no error, the folder had no file of it."""

    source: str
    """The publisher's data set, or the name of a file too damaged to tell."""
    cities: int = 0
    year: str = ""
    error: str = ""

    def __str__(self) -> str:
        if self.error:
            return printable(f"{self.source}: failed, and nothing changed. {self.error}")
        if not self.cities:
            return f"{self.source}: no file in the folder"
        return f"{self.source}, {self.year}: {self.cities:,} {'city' if self.cities == 1 else 'cities'}"


def refresh(folder: Path | None = None) -> list[Refreshed]:
    """Download every source, or read the files saved in `folder`. Each source is stored or fails alone."""
    read_layers(store_path())  # A damaged store is reported before any work.
    if folder is not None:
        return _from_folder(folder.expanduser())
    if is_offline():
        raise InputError(
            "Refreshing downloads the publishers' files, but THINKACT_OFFLINE is set. "
            "Unset it, or save the files by hand and use --from DIR."
        )
    return [from_publisher(source) for source in SOURCES]


def _from_folder(folder: Path) -> list[Refreshed]:
    if not folder.exists():
        raise InputError(f"There is no folder {folder}.")
    records: dict[Publisher, list[SheetRow]] = defaultdict(list)
    failed: dict[str, Refreshed] = {}
    for path in sorted(folder.rglob("*")) if folder.is_dir() else [folder]:
        # Finder and Excel leave files of their own beside the real ones.
        if path.is_file() and not path.name.startswith((".", "~$")):
            held: dict[Publisher, list[SheetRow]] = {}
            try:
                _read(path, held)
            except InputError as error:
                for name in [source.name for source in held] or [path.name]:
                    failed.setdefault(name, Refreshed(name, error=str(error)))
            for source, found in held.items():
                records[source] += found
    if not records and not failed:
        raise InputError(
            f"Nothing in {folder} is a file of NOAA's normals, EPA's annual AQI by CBSA, "
            "FEMA's Risk Index for counties or HUD's Fair Market Rents. Their columns must be as published."
        )
    outcomes = {source.name: Refreshed(source.name) for source in SOURCES} | failed
    for source in SOURCES:
        if source in records and source.name not in failed:
            outcomes[source.name] = _store(source, records[source])
    return list(outcomes.values())


def from_publisher(source: Publisher) -> Refreshed:
    errors = []
    for addresses in source.downloads():
        records: list[SheetRow] = []
        try:
            for address in addresses:
                held: dict[Publisher, list[SheetRow]] = {}
                with tempfile.TemporaryDirectory() as scratch:
                    _read(download(address, Path(scratch)), held)
                if source not in held:
                    raise ThinkactError(f"{address} gave something other than the data.")
                records += held[source]
            outcome = _store(source, records)
        except ThinkactError as error:
            outcome = Refreshed(source.name, error=str(error))
        if not outcome.error:
            return outcome
        errors.append(outcome.error)
    return Refreshed(source.name, error=f"{errors[0]} Save the file with a browser, and use --from DIR.")


def _read(path: Path, held: dict[Publisher, list[SheetRow]]) -> None:
    """Fills `held` as it goes, so that after a failure the caller knows whose file it was."""
    with naming_damage(path):
        for name, rows in sheets(path):
            if found := recognise(name, rows, SOURCES):
                source, records = found
                held.setdefault(source, []).extend(records)


def _store(source: Publisher, records: list[SheetRow]) -> Refreshed:
    if not records:
        return Refreshed(source.name, error="Its file has a header and no rows.")
    try:
        year, figures = source.figures(records)
        cities = {geoid: columns for geoid, columns in figures.items() if columns}
        if not cities:
            return Refreshed(source.name, error=f"{records[0].sheet} covers none of the table's cities.")
        add_layer(Layer(source.name, year, cities))
    except InputError as error:
        return Refreshed(source.name, error=str(error))
    except OSError as error:
        return Refreshed(source.name, error=f"Cannot write {store_path()}: {error.strerror}.")
    return Refreshed(source.name, len(cities), year)
