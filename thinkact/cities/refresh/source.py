"""What a publisher's module provides, and how its rows are found in a sheet."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from thinkact.errors import InputError
from thinkact.util.numbers import number_readings
from thinkact.util.tables import Row as Line

T = TypeVar("T")
Figures = dict[str, dict[str, Any]]
"""A city's geoid → its columns."""

_TITLE_ROWS = 20
_BLANKS = {"", "-", "na", "n/a", "#n/a", "(na)", "nan", "null", "none", "not available"}


@dataclass(frozen=True, slots=True)
class SheetRow:
    """One row of a publisher's file."""

    sheet: str
    line: int
    cells: dict[str, str]

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def code(self, column: str, digits: int) -> str:
        """With the leading zeros that a spreadsheet drops."""
        found = re.fullmatch(rf"""(?:'|=?")?(\d{{1,{digits}}})(?:\.0+|")?""", self.text(column))
        if not found:
            raise self.fault(f"{column} is {self.text(column)[:40]!r}, not a code of {digits} digits")
        return found[1].zfill(digits)

    def number(self, column: str, low: float, high: float) -> float | None:
        """None for a blank. A comma marks thousands or decimals: the range that is possible tells which."""
        text = self.text(column)
        if text.lower() in _BLANKS:
            return None
        for reading in number_readings(text).values():
            if low <= reading <= high:
                return reading
        raise self.fault(f"{column} is {text[:40]!r}, not a number from {low:,} to {high:,}")

    def count(self, column: str, most: int) -> float | None:
        """A whole number, in which a point before three digits can only mark thousands."""
        return self.number(column, 0, most) and max(number_readings(self.text(column)).values())

    def fault(self, problem: str) -> InputError:
        return InputError(f"{self.sheet}, row {self.line}: {problem}. Use the file as it was published.")


@dataclass(frozen=True)
class Publisher:
    name: str
    """The source of the measures that it adds."""
    short_name: str
    """For `thinkact cities refresh NAME`."""
    marks: tuple[str, ...]
    """The columns that its files are known by."""
    downloads: Callable[[], list[list[str]]]
    """Sets of addresses, to be tried until one set serves."""
    figures: Callable[[list[SheetRow]], tuple[str, Figures]]
    """The year of the records, and what they say about the table's cities."""
    columns: tuple[str, ...] = ()
    """The other columns that are read, where a file has them."""
    varying: str = ""
    """A pattern for columns whose names change, such as years. A file has at least one, and all are read."""
    keep: Callable[[SheetRow], bool] = lambda record: True
    """For a large file, the rows that are worth holding."""
    improves: tuple[str, ...] = ()
    """Shipped measures that are so dated that asking for one fetches this."""
    gives_link: bool = False
    """Its addresses answer with a JSON object whose one value is the link to the file."""
    non_commercial: bool = False
    """Its terms bar commercial use, so it is fetched only when asked for by name."""


def recognise(
    sheet: str, rows: Iterator[Line], sources: Iterable[Publisher]
) -> tuple[Publisher, Iterator[SheetRow]] | None:
    """The source whose header is near the top of the sheet, and the records below it."""
    with suppress(InputError):  # Text that is not a table is someone else's file.
        for _, titles in islice(rows, _TITLE_ROWS):
            header = {_plain(title): at for at, title in reversed(list(enumerate(titles)))}
            for source in sources:
                if wanted := _positions(source, titles, header):
                    return source, filter(source.keep, _records(sheet, rows, titles, wanted))
    return None


def by_code(records: list[SheetRow], column: str, digits: int, read: Callable[[SheetRow], T]) -> dict[str, T]:
    """What each record says, under its code. The same file may be there twice, but may not disagree."""
    found: dict[str, T] = {}
    for record in records:
        code, figures = record.code(column, digits), read(record)
        if found.setdefault(code, figures) != figures:
            raise InputError(
                f"{record.sheet}, row {record.line}: an earlier row has other figures for {column} {code}. "
                "Keep one version of the file in the folder."
            )
    return found


def latest(records: list[SheetRow], year_of: Callable[[SheetRow], str]) -> tuple[str, list[SheetRow]]:
    """The latest year, and the records of it. Each sheet is of one year."""
    years = {sheet: year_of(record) for sheet, record in {r.sheet: r for r in records}.items()}
    year = max(years.values())
    return year, [record for record in records if years[record.sheet] == year]


def year_in_name(record: SheetRow) -> str:
    """For a file with no column that says its year."""
    if not (years := re.findall(r"(?<!\d)20\d\d(?!\d)", record.sheet)):
        raise InputError(f"{record.sheet} does not say its year. Put that in the file's name.")
    return str(years[-1])


def _positions(source: Publisher, titles: list[str], header: dict[str, int]) -> dict[str, int]:
    """Where each of the source's columns is, or nothing if this is not its header."""
    if not all(_plain(mark) in header for mark in source.marks):
        return {}
    wanted = {name: header[_plain(name)] for name in source.marks + source.columns if _plain(name) in header}
    if not source.varying:
        return wanted
    varying = {title: at for at, title in enumerate(titles) if re.fullmatch(source.varying, title, re.I)}
    return varying and wanted | {title.lower(): at for title, at in varying.items()}


def _records(
    sheet: str, rows: Iterator[Line], titles: list[str], wanted: dict[str, int]
) -> Iterator[SheetRow]:
    for line, row in rows:
        record = SheetRow(sheet, line, {name: row[at] for name, at in wanted.items() if at < len(row)})
        if (
            sum(map(bool, record.cells.values())) < 2
            or row[0].lower().rstrip(":") == "total"
            or row == titles
        ):
            continue  # a note, a total, or the header again
        if len(record.cells) < len(wanted):
            raise record.fault("the row is cut short")
        yield record


@lru_cache(maxsize=4096)  # NOAA repeats 400 column names in 15,000 files.
def _plain(column: str) -> str:
    return re.sub(r"[\W_]", "", column).lower()
