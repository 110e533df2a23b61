"""Resolves the names inside a clause: measures, places, categories and pay."""

import re

from rapidfuzz import process

from thinkact.advisor.query.wishes import COASTS
from thinkact.cities.budget import RENTS, Budget, Earning
from thinkact.cities.figures import miles_to, split_key
from thinkact.cities.measures import MEASURES
from thinkact.cities.occupations import find_occupation
from thinkact.cities.places import find_place, simple, state_codes
from thinkact.cities.states import STATES
from thinkact.cities.table import Row, load_table, shipped_rows
from thinkact.errors import InputError

LOWEST_PAY, HIGHEST_PAY = 1000, 100_000_000

_ALIASES = {
    "rent": "rent_2br",
    "income": "household_income",
    "crime": "violent_crime",
    "cost_of_living": "price_level",
    "schools": "school_scores",
}
EXAMPLES = {
    "miles_to": "Dayton, OH",
    "jobs": "nurse",
    "pay": "nurse",
    "income_tax": "74000",
    "left_over": "74000",
}
"""The measures that take an argument."""


def find_city(name: str, guess: bool = False) -> Row:
    """The table's row for the name."""
    place, table = find_place(name, guess), load_table()
    if "geoid" not in place:
        raise InputError(f"{place['name']} is too small for the table of cities.")
    return table.rows[table.positions[place["geoid"]]]


def read_key(text: str) -> str:
    """The measure's key, with any argument in its one spelling."""
    name, argument = split_key(text)
    name, argument = _ALIASES.get(name.lower(), name.lower()), argument.strip(" '\"")
    if name in EXAMPLES and not argument:
        raise InputError(f"{name} needs something in brackets, as in `{name}({EXAMPLES[name]})`.")
    match name:
        case "miles_to":
            state = None if simple(argument) in ("la", "dc") else state_codes().get(simple(argument))
            return miles_to(STATES[state] if state else find_place(argument)["name"])
        case "jobs" | "pay":
            return f"{name}({find_occupation(argument)})"
        case "income_tax":
            return f"{name}({_pay(argument)})"
        case "left_over":
            parts = [part.strip() for part in argument.split("|")]
            earnings = tuple(read_earning(part) for part in parts if part not in RENTS)
            if not earnings:
                raise InputError("left_over needs pay or a job, as in `left_over(74000 | rent_1br)`.")
            return Budget(earnings, *[part for part in parts if part in RENTS][:1]).key
    if name not in MEASURES or argument:
        close = " or ".join(match for match, *_ in process.extract(name, [*MEASURES, *EXAMPLES], limit=3))
        raise InputError(
            f"There is no measure named {text!r:.40}. Did you mean {close}? "
            "`thinkact cities measures` lists them. For any other wish, write `research` and the topic."
        )
    return name


def read_earning(text: str) -> Earning:
    if offer := re.fullmatch(r"([$\d]\S*) in (.+)", text, re.I):
        return Earning(_pay(offer[1]), find_city(offer[2])["name"])
    return Earning(_pay(text))


def members(category: str, text: str) -> tuple[str, ...]:
    if category == "city":
        return tuple(find_place(name)["name"] for name in city_names(text))
    if category == "state":
        names = state_codes()
    else:
        known = COASTS if category == "coast" else {row[category] for row in shipped_rows()}
        names = {simple(name): name for name in known}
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


def _pay(text: str) -> int | str:
    """Dollars a year, or an occupation."""
    if not re.match(r"[-$\d]", text):
        return find_occupation(text)
    found = re.fullmatch(r"\$?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?(k|m)?", text.lower())
    dollars = float(found[1].replace(",", "")) * {"k": 1e3, "m": 1e6, None: 1}[found[2]] if found else 0
    if not LOWEST_PAY <= dollars <= HIGHEST_PAY:
        raise InputError(
            f"Pay is a plain number of dollars a year, from {LOWEST_PAY:,} to {HIGHEST_PAY:,}, "
            f"not {text!r:.40}."
        )
    return round(dollars)


def _names(text: str) -> list[str]:
    return [name for part in re.split(r"[|,]| or | and | vs\.? ", text) if (name := part.strip(" '\"()[]"))]


def city_names(text: str) -> list[str]:
    """A state after a comma belongs to the city before it."""
    names: list[str] = []
    for group in re.split(r"\|| or | and | vs\.? ", text):
        for index, name in enumerate(_names(group)):
            if index and simple(name) in state_codes() and "," not in names[-1]:
                names[-1] += f", {name}"
            else:
                names.append(name)
    return names or [text]
