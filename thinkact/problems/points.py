"""Reads two columns of numbers, however a spreadsheet saved them."""

import csv
import io
import re
from itertools import islice
from pathlib import Path

from thinkact.errors import InputError
from thinkact.util.records import read_text
from thinkact.util.text import shorten

Point = tuple[float, float]
Row = tuple[int, list[str]]

MAX_BYTES = 50_000_000
LARGEST = 1e100
"""Squares of such numbers, and sums of those, stay finite."""

_DECORATION = re.compile(r"[$€£¥]|^'|(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


def read_points(path: Path, decimal: str | None = None) -> list[Point]:
    """The rows as (x, y). `decimal` is the decimal mark, for a file that leaves it in doubt."""
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB. Use a sample of it.")
    text = read_text(path)
    delimiter = max("\t;,| ", key=lambda mark: _numbers_found(text, mark))
    try:
        rows = _data(_rows(text, delimiter))
    except csv.Error as error:
        raise InputError(f"{path} is not valid CSV ({error}). Check its quotation marks.") from error
    if not rows:
        raise InputError(f"{path} has no row with two numbers. It should have columns for x and then y.")
    for line, cells in rows:
        if len(cells) != 2 or not all(map(_readings, cells)):
            found = shorten(" | ".join(cell or "(empty)" for cell in cells), 80)
            raise InputError(f"{path}, line {line}: expected two numbers, x and y, but found: {found}")
    mark = decimal or _decimal_mark(rows, delimiter, path)
    return [(_number(x, mark, path, line), _number(y, mark, path, line)) for line, (x, y) in rows]


def _rows(text: str, delimiter: str, most: int | None = None) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip(" \t\u00a0\u200b\ufeff") for cell in row]) for row in reader)
    return list(
        islice((row for row in rows if any(row[1]) and not re.match(r"#(\s|$)|```", row[1][0])), most)
    )


def _numbers_found(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter splits into numbers alone, and into numbers and text."""
    try:
        pairs = [cells for _, cells in _rows(text[:100_000], delimiter, 200) if _holds_a_pair(cells)]
    except csv.Error:
        return -1, -1
    return sum(all(map(_readings, filter(None, cells))) for cells in pairs), len(pairs)


def _holds_a_pair(cells: list[str]) -> bool:
    return sum(bool(_readings(cell)) for cell in cells) > 1


def _data(rows: list[Row]) -> list[Row]:
    """The rows below any title and header, cut down to the columns that hold x and y."""
    first = next((at for at, (_, cells) in enumerate(rows) if _holds_a_pair(cells)), None)
    if first is None:
        return []
    # A row just above that holds a number is damaged data, not a header.
    while first and len(rows[first - 1][1]) > 1 and any(map(_readings, rows[first - 1][1])):
        first -= 1
    header = rows[first - 1][1] if first else []
    body = [(line, cells) for line, cells in rows[first:] if cells != header]
    names = [name.casefold() for name in header]
    if names.count("x") == names.count("y") == 1 and all(not any(row[len(names) :]) for _, row in body):
        columns = [names.index("x"), names.index("y")]
    else:  # Columns of labels or remarks are passed over.
        columns = sorted({at for _, cells in body for at, cell in enumerate(cells) if _readings(cell)})
    if len(columns) > 2:  # Then the error names the first row that is too wide.
        return [(line, list(filter(None, cells))) for line, cells in body]
    return [(line, ["".join(cells[at : at + 1]) for at in columns]) for line, cells in body]


def _readings(cell: str) -> dict[str, float]:
    """What the cell means under each decimal mark that can read it."""
    text = _DECORATION.sub("", cell).replace("−", "-").strip()
    if text.startswith("(") and text.endswith(")"):  # An accountant's minus.
        text = f"-{text[1:-1]}"
    return {
        mark: float(text.replace(other, "").replace(mark, "."))
        for mark, other in (".,", ",.")
        if _NUMBER[mark].fullmatch(text)
    }


def _decimal_mark(rows: list[Row], delimiter: str, path: Path) -> str:
    """The first cell that reads only one way settles it. 1,234 and 1.234 each read both ways."""
    doubt = None
    for line, cells in rows:
        for cell in cells:
            readings = _readings(cell)
            if len(readings) == 1:
                return next(iter(readings))
            if readings["."] != readings[","] and ("," if delimiter == ";" else ".") not in cell:
                doubt = doubt or f"line {line}: {cell} could be {readings['.']:g} or {readings[',']:g}"
    if doubt:
        raise InputError(f"{path}, {doubt}. Name the decimal mark with --decimal . or --decimal ,")
    return "," if delimiter == ";" else "."


def _number(cell: str, mark: str, path: Path, line: int) -> float:
    value = _readings(cell).get(mark)
    if value is None:
        raise InputError(f"{path}, line {line}: {cell:.40} does not use the file's decimal mark, '{mark}'.")
    if abs(value) > LARGEST:
        raise InputError(f"{path}, line {line}: {cell:.40} is larger than the limit of {LARGEST:g}.")
    return value
