"""Reads the query language of `Cities[...]`. Each error says how to mend the clause."""

import math
import re
from collections.abc import Iterator
from typing import Any

from thinkact.advisor.query.names import city_names, find_city, members, read_earning, read_key
from thinkact.advisor.query.wishes import CATEGORIES, Limit, Preference, Query
from thinkact.cities.figures import figure, measure_of, trait_of
from thinkact.errors import InputError

__all__ = ["GUIDE", "find_city", "parse_query"]

MAX_LENGTH = 4000
MAX_CLAUSES = 60
MAX_DISTANCES = 12
MAX_CITIES = {"compare": 30, "like": 5}

GUIDE = """\
Clauses are joined by semicolons:
rent_2br <= 1800 (a limit, with <, <=, > or >=; the value may be a city: home_value < Denver, CO)
taxes_wages = false
state in OR | WA (or `not in`; also city, time_zone, region: Northeast, Midwest, South, West, \
and coast, the nearest sea: Atlantic, Gulf, Pacific)
high mountains_ft, low rent_2br x2 (preferences, with an optional weight)
like San Diego, CA
compare Pittsburgh, PA | Denver, CO
earns 74000, or earns nurse (shows their budget in each city; a partner's adds to it)
earns 90000 in Denver, CO (a job offer)
research nightlife (a wish that no measure covers, or any law)
ignore january_mean_f (they do not mind it)
units metric (if they write so; limits stay in the measures' units)
any (no wishes)
These are measures too: miles_to(Dayton, OH), for any US town or state; jobs(nurse) and pay(nurse), for \
any job; income_tax(74000); left_over(74000) or left_over(nurse), which is high where pay goes furthest."""

_KEY = r"[a-zA-Z]\w*(?:\([^()]*\))?"
_OP = r"<=|>=|==|!=|<|>|=|\bnot in\b|\bin\b"
_LIMIT = re.compile(rf"({_KEY}) ?({_OP}) ?(.+)", re.I)
_PREFERENCE = re.compile(rf"(?:(high|low)[ :])?({_KEY})(?:[ :=]+(high|low))?(?: ?[x*] ?(\d*\.?\d+))?", re.I)
# Models and people also join clauses with a comma or "and".
_NEXT_CLAUSE = re.compile(
    rf"(?:,| and) ?(?=(?:high|low) (?:\w+[_(]|\w+ ?(?:x\d|,|$))|(?:{_KEY}) ?(?:{_OP}) ?\S)", re.I
)
_CATEGORY_ALIASES = {"name": "city", "timezone": "time_zone"}


def parse_query(text: str) -> Query:
    _refuse_over(MAX_LENGTH, len(text), "characters")
    clauses = list(_clauses(text))
    _refuse_over(MAX_CLAUSES, len(clauses), "clauses")
    _refuse_over(MAX_DISTANCES, len(set(re.findall(r"miles_to\([^()]*", text.lower()))), "distances")
    parts: dict[str, list[Any]] = {}
    for clause in clauses:
        for field, value in _read_clause(clause):
            parts.setdefault(field, []).append(value)
    metric = parts.pop("metric", [False])[-1]
    wishes = {field: tuple(dict.fromkeys(values)) for field, values in parts.items()}
    for field, most in MAX_CITIES.items():
        _refuse_over(most, len(wishes.get(field, ())), f"cities after `{field}`")
    return Query(**wishes, metric=metric)


def _refuse_over(most: int, count: int, things: str) -> None:
    if count > most:
        raise InputError(f"The query has {count:,} {things}; the most is {most:,}.")


def _clauses(text: str) -> Iterator[str]:
    for line in re.split(r"[;\n]", text.replace("≤", "<=").replace("≥", ">=")):
        line = re.sub(r"^(where|prefer):? ", "", " ".join(line.split()), flags=re.I)
        free_text = line.lower().startswith(("research ", "unread "))
        yield from filter(None, map(str.strip, [line] if free_text else _NEXT_CLAUSE.split(line)))


def _read_clause(clause: str) -> list[tuple[str, Any]]:
    word, _, rest = clause.partition(" ")
    match word.lower().rstrip(":"):
        case "any" if not rest:
            return []
        case "research" | "unread" as field if rest:
            return [(field, rest)]
        case "like" | "compare" as field if rest:
            return [(field, find_city(name)["name"]) for name in city_names(rest)]
        case "ignore" if rest:
            return [
                ("ignore", read_key(key))
                for key in re.findall(_KEY, re.sub(r" (and|or) (?![^(]*\))", " ", rest))
            ]
        case "earns" if rest:
            return [("earns", read_earning(rest))]
        case "units" if rest.lower() in ("metric", "us", "imperial"):
            return [("metric", rest.lower() == "metric")]
    if limit := _LIMIT.fullmatch(clause):
        return [("limits", _limit(limit[1], limit[2].lower(), limit[3]))]
    if preference := _PREFERENCE.fullmatch(clause):
        return [("preferences", _preference(preference))]
    raise InputError(f"Cannot read the clause {clause!r:.100}. {GUIDE}")


def _preference(match: re.Match[str]) -> Preference:
    key, weight = read_key(match[2]), float(match[4] or 1)
    direction = (match[1] or match[3] or "").lower() or trait_of(key).usually
    if not direction:
        raise InputError(f"Say which way: `high {key}` or `low {key}`.")
    if not 0 < weight <= 10:
        raise InputError(f"A weight is above 0 and at most 10, as in `{direction} {key} x2`.")
    _refuse_avoiding(key, direction == "low")
    return Preference(key, "high" if direction == "high" else "low", weight)


def _limit(name: str, op: str, value: str) -> Limit:
    category = _CATEGORY_ALIASES.get(name.lower(), name.lower())
    if category in CATEGORIES:
        if op.startswith(("<", ">")):
            raise InputError(f"Write `{category} in A | B` or `{category} not in A | B`.")
        return Limit(category, "not in" if op in ("not in", "!=") else "in", members(category, value))
    key = read_key(name)
    if key == "taxes_wages":
        if op not in ("=", "==", "!=") or value.lower() not in ("true", "yes", "false", "no"):
            raise InputError("Write `taxes_wages = false` or `taxes_wages = true`.")
        return Limit(key, "=", (value.lower() in ("true", "yes")) != (op == "!="))
    if not op.startswith(("<", ">")):
        raise InputError(f"{key} takes <, <=, > or >=. A range is two clauses.")
    _refuse_avoiding(key, op.startswith("<"))
    if re.search(r"\d", value) or value.lower() in ("nan", "inf"):
        return Limit(key, op, _number(key, value))
    city = find_city(value)
    if figure(city, key) is None:
        raise InputError(f"The table has no {key} for {city['name']}. Give a number.")
    return Limit(key, op, figure(city, key), city["name"])


def _number(key: str, text: str) -> float:
    match = re.fullmatch(r"\$?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?(k|m)?%?", text.lower())
    unit = measure_of(key).unit
    if match and (match[2] != "m" or unit in ("dollars", "people")):
        number = float(match[1].replace(",", "")) * {"k": 1e3, "m": 1e6, None: 1}[match[2]]
        if math.isfinite(number):
            return int(number) if number.is_integer() else number
    raise InputError(f"{key} takes a plain number of {unit}, not {text!r:.40}. Convert other units first.")


def _refuse_avoiding(key: str, wants_less: bool) -> None:
    if wants_less and trait_of(key).seek_only:
        raise InputError(
            f"A community can be sought, not avoided: {key} takes only `high`, > or >=. Leave that wish out."
        )
