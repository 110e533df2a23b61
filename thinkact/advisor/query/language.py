"""Reads the query language of `Cities[...]`. Each error says how to mend the clause."""

import math
import re
from collections.abc import Iterator
from typing import Any

from rapidfuzz import process

from thinkact.advisor.query.wishes import CATEGORIES, Limit, Preference, Query
from thinkact.cities.figures import figure, miles_to
from thinkact.cities.measures import MEASURES
from thinkact.cities.places import find_place, simple, state_codes
from thinkact.cities.states import STATES
from thinkact.cities.table import Row, load_table, shipped_rows
from thinkact.cities.traits import TRAITS
from thinkact.errors import InputError

MAX_LENGTH = 4000

GUIDE = """\
Clauses are joined by semicolons:
rent_2br <= 1800 (a limit, with <, <=, > or >=; the value may be a city: home_value < Denver, CO)
taxes_wages = false
state in OR | WA (or `not in`; also city, time_zone, and region: Northeast, Midwest, South, West)
miles_to(Dayton, OH) <= 150 (a measure, for any US town or state)
high mountains_ft, low rent_2br x2 (preferences, with an optional weight)
like San Diego, CA
compare Pittsburgh, PA | Denver, CO
research public schools (a wish that no measure covers)
ignore january_mean_f (they do not mind it)
any (no wishes)"""

_KEY = r"miles_to\([^()]*\)|\w+"
_OP = r"<=|>=|==|!=|<|>|=|\bnot in\b|\bin\b"
_LIMIT = re.compile(rf"({_KEY}) ?({_OP}) ?(.+)", re.I)
_PREFERENCE = re.compile(rf"(?:(high|low)[ :])?({_KEY})(?:[ :=]+(high|low))?(?: ?[x*] ?(\d*\.?\d+))?", re.I)
# Models and people also join clauses with a comma or "and".
_NEXT_CLAUSE = re.compile(
    rf"(?:,| and) ?(?=(?:high|low) (?:\w+_|\w+ ?(?:x\d|,|$))|(?:{_KEY}) ?(?:{_OP}) ?\S)", re.I
)
_ALIASES = {"rent": "rent_2br", "name": "city", "timezone": "time_zone", "income": "household_income"}


def parse_query(text: str) -> Query:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The query has {len(text):,} characters; the most is {MAX_LENGTH:,}.")
    parts: dict[str, list[Any]] = {}
    for clause in _clauses(text):
        for field, value in _read_clause(clause):
            parts.setdefault(field, []).append(value)
    return Query(**{field: tuple(dict.fromkeys(values)) for field, values in parts.items()})


def find_city(name: str, guess: bool = False) -> Row:
    """The table's row for the name."""
    place = find_place(name, guess)
    if "geoid" not in place:
        raise InputError(f"{place['name']} is too small for the table of cities.")
    return next(row for row in load_table().rows if row["geoid"] == place["geoid"])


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
            return [(field, find_city(name)["name"]) for name in _city_names(rest)]
        case "ignore" if rest:
            return [("ignore", _measure(key)) for key in _names(rest)]
    if limit := _LIMIT.fullmatch(clause):
        return [("limits", _limit(limit[1], limit[2].lower(), limit[3]))]
    if preference := _PREFERENCE.fullmatch(clause):
        return [("preferences", _preference(preference))]
    raise InputError(f"Cannot read the clause {clause!r:.100}. {GUIDE}")


def _preference(match: re.Match[str]) -> Preference:
    key, weight = _measure(match[2]), float(match[4] or 1)
    direction = (match[1] or match[3] or "").lower() or (TRAITS[key].usually if key in TRAITS else "low")
    if not direction:
        raise InputError(f"Say which way: `high {key}` or `low {key}`.")
    if not 0 < weight <= 10:
        raise InputError(f"A weight is above 0 and at most 10, as in `{direction} {key} x2`.")
    return Preference(key, "high" if direction == "high" else "low", weight)


def _limit(name: str, op: str, value: str) -> Limit:
    category = _ALIASES.get(name.lower(), name.lower())
    if category in CATEGORIES:
        if op.startswith(("<", ">")):
            raise InputError(f"Write `{category} in A | B` or `{category} not in A | B`.")
        return Limit(category, "not in" if op in ("not in", "!=") else "in", _members(category, value))
    key = _measure(name)
    if key == "taxes_wages":
        if op not in ("=", "==", "!=") or value.lower() not in ("true", "yes", "false", "no"):
            raise InputError("Write `taxes_wages = false` or `taxes_wages = true`.")
        return Limit(key, "=", (value.lower() in ("true", "yes")) != (op == "!="))
    if not op.startswith(("<", ">")):
        raise InputError(f"{key} takes <, <=, > or >=. A range is two clauses.")
    if re.search(r"\d", value) or value.lower() in ("nan", "inf"):
        return Limit(key, op, _number(key, value))
    city = find_city(value)
    if figure(city, key) is None:
        raise InputError(f"The table has no {key} for {city['name']}. Give a number.")
    return Limit(key, op, figure(city, key), city["name"])


def _number(key: str, text: str) -> float:
    match = re.fullmatch(r"\$?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?(k|m)?%?", text.lower())
    unit = MEASURES[key].unit if key in MEASURES else "miles"
    if match and (match[2] != "m" or unit in ("dollars", "people")):
        number = float(match[1].replace(",", "")) * {"k": 1e3, "m": 1e6, None: 1}[match[2]]
        if math.isfinite(number):
            return int(number) if number.is_integer() else number
    raise InputError(f"{key} takes a plain number of {unit}, not {text!r:.40}. Convert other units first.")


def _measure(name: str) -> str:
    if name.lower().startswith("miles_to("):
        place = name[len("miles_to(") : -1].strip(" '\"")
        state = state_codes().get(simple(place))
        return miles_to(
            STATES[state] if state and simple(place) not in ("la", "dc") else find_place(place)["name"]
        )
    key = _ALIASES.get(name.lower(), name.lower())
    if key not in MEASURES:
        close = " or ".join(match for match, *_ in process.extract(key, list(MEASURES), limit=3))
        raise InputError(
            f"There is no measure named {name!r:.40}. Did you mean {close}? "
            "`thinkact cities measures` lists them. For any other wish, write `research` and the topic."
        )
    return key


def _members(category: str, text: str) -> tuple[str, ...]:
    if category == "city":
        return tuple(find_place(name)["name"] for name in _city_names(text))
    names = (
        state_codes() if category == "state" else {simple(r[category]): r[category] for r in shipped_rows()}
    )
    given = _names(text)
    for name in given or [text]:
        if simple(name) not in names:
            choices = (
                "a postal code" if category == "state" else f"one of {', '.join(sorted(names.values()))}"
            )
            raise InputError(
                f"{name!r:.40} is not a {category}. Use {choices}. Any other area is a list of states."
            )
    return tuple(dict.fromkeys(names[simple(name)] for name in given))


def _names(text: str) -> list[str]:
    return [name for part in re.split(r"[|,]| or | and | vs\.? ", text) if (name := part.strip(" '\"()[]"))]


def _city_names(text: str) -> list[str]:
    """A state after a comma belongs to the city before it."""
    names: list[str] = []
    for group in re.split(r"\|| or | and | vs\.? ", text):
        for index, name in enumerate(_names(group)):
            if index and simple(name) in state_codes() and "," not in names[-1]:
                names[-1] += f", {name}"
            else:
                names.append(name)
    return names or [text]
