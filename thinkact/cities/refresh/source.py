"""What a publisher's module provides, and how its rows are found in a sheet."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from thinkact.errors import InputError

T = TypeVar("T")
Figures = dict[str, dict[str, Any]]
"""A city's geoid → its columns."""

_TITLE_ROWS = 20
_BLANKS = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}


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
        found = re.fullmatch(rf"""(?:'|=")?(\d{{1,{digits}}})(?:\.0+|")?""", self.text(column))
        if not found:
            raise self.fault(f"{column} is {self.text(column)[:40]!r}, not a code of {digits} digits")
        return found[1].zfill(digits)

    def number(self, column: str, low: float, high: float) -> float | None:
        """None for a blank. A comma marks thousands or decimals: the range that is possible tells which."""
        text = re.sub(r"[$\s]", "", self.text(column)).replace("−", "-")
        if text.lower() in _BLANKS:
            return None
        thousands = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text)
        for reading in (text.replace(",", "") if thousands else text, text.replace(",", ".")):
            if (
                re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", reading)
                and low <= float(reading) <= high
            ):
                return float(reading)
        raise self.fault(f"{column} is {self.text(column)[:40]!r}, not a number from {low:,} to {high:,}")

    def fault(self, problem: str) -> InputError:
        return InputError(f"{self.sheet}, row {self.line}: {problem}. Use the file as it was published.")


@dataclass(frozen=True)
class Publisher:
    name: str
    marks: tuple[str, ...]
    """The columns that its files are known by."""
    columns: tuple[str, ...]
    """The other columns that are read, where a file has them."""
    downloads: Callable[[], list[list[str]]]
    """Sets of addresses, to be tried until one set serves."""
    figures: Callable[[list[SheetRow]], tuple[str, Figures]]
    """The year of the records, and what they say about the table's cities."""
    short_name: str = ""
    """For `thinkact cities refresh NAME`."""
    non_commercial: bool = False
    """Its terms bar commercial use, so it is fetched only when asked for by name."""


def recognise(
    sheet: str, rows: Iterator[list[str]], sources: Iterable[Publisher]
) -> tuple[Publisher, Iterator[SheetRow]] | None:
    """The source whose header is near the top of the sheet, and the records below it."""
    numbered = enumerate(rows, start=1)
    with suppress(csv.Error):  # Text that is not a table is someone else's file.
        for _, row in islice(numbered, _TITLE_ROWS):
            header = list(map(_plain, row))
            for source in sources:
                if all(_plain(column) in header for column in source.marks):
                    return source, _records(sheet, numbered, row, source)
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


def _records(
    sheet: str, rows: Iterator[tuple[int, list[str]]], titles: list[str], source: Publisher
) -> Iterator[SheetRow]:
    header = list(map(_plain, titles))
    wanted = {
        name: header.index(_plain(name)) for name in source.marks + source.columns if _plain(name) in header
    }
    for line, row in rows:
        record = SheetRow(
            sheet, line, {name: row[at].strip() for name, at in wanted.items() if at < len(row)}
        )
        if sum(map(bool, record.cells.values())) < 2 or _plain(row[0]) == "total" or row == titles:
            continue  # a blank row, a note, a total, or the header again
        if len(record.cells) < len(wanted):
            raise record.fault("the row is cut short")
        yield record


@lru_cache(maxsize=4096)  # NOAA repeats 400 column names in 15,000 files.
def _plain(column: str) -> str:
    return re.sub(r"[\W_]", "", column).lower()
