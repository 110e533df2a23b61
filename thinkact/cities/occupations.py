"""Occupations by their everyday names, with their jobs and pay in each area.

An occupation is BLS's title for it, shortened and in lower case: "registered nurses".
"""

import csv
import gzip
import re
import tomllib
from functools import cache, lru_cache

from rapidfuzz import fuzz, process

from thinkact.cities.places import simple
from thinkact.cities.table import DATA, Row
from thinkact.errors import InputError

JOBS_SOURCE, JOBS_YEAR = "BLS OEWS", "May 2025"
LONGEST_NAME = 6
"""In words, for a name in free text."""
SLIP = 90
"""A name that is at least this like a known one, out of 100, is that name misspelt."""

_WORD = re.compile(r"[^\W_]+")


def find_occupation(name: str) -> str:
    if name in _lines():
        return name
    names, stem = _names(in_text=False), _stem(name[:200])
    if stem in names:
        return names[stem]
    if slip := process.extractOne(stem, list(names), scorer=fuzz.ratio, score_cutoff=SLIP):
        return names[slip[0]]
    # "Senior software engineer" is a software engineer, but a "nurse recruiter" is no nurse.
    if (found := occupations_in(name[:200])) and not name[found[-1][1] :].strip():
        return found[-1][2]
    nearest = "; ".join(occupations_like(name)[:4])
    raise InputError(f"No occupation is named {name!r:.60}. The nearest are: {nearest}.")


def occupations_like(name: str) -> list[str]:
    """The nearest first."""
    names = _names(in_text=False)
    close = process.extract(_stem(name[:200]), list(names), limit=12)
    return list(dict.fromkeys(names[match] for match, *_ in close))


def occupations_in(text: str) -> list[tuple[int, int, str]]:
    """The start, end and occupation of each job name, the longest first where they overlap.

    It does not say whose job it is, or whether one is meant: "I need a good dentist" names one.
    """
    words, names, found, at = list(_WORD.finditer(text)), _names(in_text=True), [], 0
    stems = [_stem(word[0]) for word in words]
    while at < len(words):
        for last in reversed(range(at, min(at + LONGEST_NAME, len(words)))):
            start, end = words[at].start(), words[last].end()
            # Initials count only in capitals, or after "an": "rn" is also "right now".
            initials = text[start:end].upper() if at and stems[at - 1] == "an" else text[start:end]
            occupation = names.get(" ".join(stems[at : last + 1])) or names.get(initials.removesuffix("s"))
            if occupation and not re.search(r"[.,;!?\n]", text[start:end]):
                found.append((start, end, occupation))
                at = last
                break
        at += 1
    return found


def concentration(occupation: str, row: Row) -> float | None:
    """Its share of the jobs around the city, over its share of the nation's: the location quotient."""
    return _in_area(occupation, row)[0]


def median_pay(occupation: str, row: Row) -> int | None:
    return _in_area(occupation, row)[1]


def _in_area(occupation: str, row: Row) -> tuple[float | None, int | None]:
    areas = _areas(occupation)
    return areas.get(row["metro_code"]) or areas.get(row["state"], (None, None))


@lru_cache(maxsize=64)
def _areas(occupation: str) -> dict[str, tuple[float | None, int | None]]:
    """By metro code, and by state for its other places. A cell is "quotient/pay", with either left out."""
    areas, cells = csv.reader([_header_and_lines()[0], _lines()[occupation]])
    pairs = (cell.partition("/") for cell in cells[1:])
    return {
        area: (float(share) if share else None, int(pay) if pay else None)
        for area, (share, _, pay) in zip(areas[1:], pairs, strict=True)
    }


@cache
def _header_and_lines() -> list[str]:
    return gzip.decompress((DATA / "jobs.csv.gz").read_bytes()).decode().splitlines()


@cache
def _lines() -> dict[str, str]:
    """Each occupation's line, unparsed: a query needs one or two of the 850."""
    return {
        line[1:].partition('"')[0] if line[0] == '"' else line.partition(",")[0]: line
        for line in _header_and_lines()[1:]
    }


@cache
def _names(in_text: bool) -> dict[str, str]:
    """Each name's stem → its occupation. In text, initials keep their capitals and vague names go."""
    everyday = tomllib.loads((DATA / "job_names.toml").read_text(encoding="utf-8"))
    names = {_stem(occupation): occupation for occupation in _lines()}
    for occupation, listed in everyday.items():
        for name in listed.split(", "):
            if in_text and name.endswith("?"):
                names.pop(_stem(name), None)
            else:
                names[name if in_text and name.isupper() else _stem(name)] = occupation
    return names


@lru_cache(maxsize=4096)
def _stem(name: str) -> str:
    """The same for a name's singular and plural."""
    words = simple(name.replace("_", " ")).split()
    return " ".join(re.sub(r"(?<=\w{3})(ies|y|(?<=ss)es|es|e|(?<!s)s)$", "", word) for word in words)
