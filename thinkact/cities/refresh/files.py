"""Opens a saved file, however it is packed, as sheets of text cells."""

import csv
import gzip
import io
import json
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from thinkact.errors import InputError

MAX_BYTES = 300_000_000
"""For a download, and for each file once unpacked. The largest that a publisher offers is far smaller."""
MAX_NESTING = 3

Sheet = tuple[str, Iterator[list[str]]]
"""Where the rows come from, such as "FY26_FMRs.xlsx/Sheet1", and the rows."""


def sheets(path: Path) -> Iterator[Sheet]:
    """Read each sheet before taking the next, and do both inside `naming_damage`."""
    with path.open("rb") as file:
        yield from _unpack(path.name, file, depth=0)


@contextmanager
def naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (
        OSError,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        SyntaxError,  # broken XML in a workbook
        RuntimeError,  # a zip with a password
        csv.Error,
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"{path.name} is damaged or cut short ({error}). Download it again.") from error


def _unpack(name: str, file: IO[bytes] | gzip.GzipFile, depth: int) -> Iterator[Sheet]:
    start = file.read(512)
    file.seek(0)
    if depth > MAX_NESTING:
        raise InputError(f"{name} is packed more than {MAX_NESTING} deep. Unpack it first.")
    if start.startswith(b"\x1f\x8b"):
        yield from _unpack(name, gzip.GzipFile(fileobj=file), depth + 1)
    elif start.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(file)
        if "xl/workbook.xml" in archive.namelist():
            yield from _workbook(name, archive)
            return
        for member in archive.namelist():
            yield from _unpack(f"{name}/{member}", archive.open(member), depth + 1)
    elif start[257:262] == b"ustar":
        with tarfile.open(fileobj=file, mode="r|") as tar:
            for entry in tar:
                if entry.isfile() and (packed := tar.extractfile(entry)):
                    yield from _unpack(f"{name}/{entry.name}", io.BytesIO(_read(name, packed)), depth + 1)
    elif start.startswith((b"\xff\xfe", b"\xfe\xff")):
        yield name, _rows(_read(name, file).decode("utf-16", "replace"))
    elif b"\0" not in start and not start.startswith(b"%PDF"):
        # The cells that are used are all ASCII, so any other encoding reads as well as UTF-8.
        yield name, _rows(_read(name, file).decode("utf-8-sig", "replace"))


def _read(name: str, file: IO[bytes] | gzip.GzipFile) -> bytes:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is over {MAX_BYTES // 10**6} MB, larger than any publisher's file.")
    return content


def _workbook(name: str, archive: zipfile.ZipFile) -> Iterator[Sheet]:
    import openpyxl

    mended = io.BytesIO()
    with zipfile.ZipFile(mended, "w") as copy:
        # HUD writes a malformed date in this part, for which openpyxl rejects the whole workbook.
        for member in set(archive.namelist()) - {"docProps/core.xml"}:
            copy.writestr(member, _read(name, archive.open(member)))
    with warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(mended, read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # Some writers record too few rows.
        yield f"{name}/{sheet.title}", (_cells(row) for row in sheet.iter_rows(values_only=True))


def _rows(text: str) -> Iterator[list[str]]:
    start = text[:20_000]
    if start.lstrip().startswith("{"):
        if '"features"' in start and '"attributes"' in start:  # a page from an ArcGIS feature service
            features = [feature["attributes"] for feature in json.loads(text)["features"]]
            yield list(features[0])
            yield from (_cells(tuple(map(feature.get, features[0]))) for feature in features)
        return
    delimiter = max("\t;|,", key=start.count)
    yield from csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _cells(row: tuple[object, ...]) -> list[str]:
    return ["" if cell is None else str(cell) for cell in row]
