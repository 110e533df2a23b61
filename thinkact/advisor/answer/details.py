"""The advisor's answer as data, made by code from the table's rows."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from thinkact.advisor.check.pick import named_cities
from thinkact.advisor.query.wishes import Query
from thinkact.advisor.ranking.rank import scored_preferences, spread_out
from thinkact.advisor.ranking.reasons import drawback, fits
from thinkact.advisor.ranking.shortlist import LENGTH, Shortlist
from thinkact.cities.figures import measure_of, place_in, shown
from thinkact.cities.places import find_place
from thinkact.cities.table import Row

Details = dict[str, Any]


def bare_details(outcome: str) -> Details:
    return {"outcome": outcome, "cities": [], "limits": [], "preferences": []}


def details_of(
    found: Shortlist, words: str = "", findings: Sequence[dict[str, str]] = (), notes: Sequence[str] = ()
) -> Details:
    """`words` are the model's, already checked. They may lead with any city that meets the limits."""
    query = found.query
    rows = [dict(row) for row in _as_named(found, words)]
    unread = [f'I could not read "{text}", so it is not applied.' for text in query.unread]
    return {
        "outcome": found.outcome,
        "cities": rows if found.matches else [],
        "near_misses": [] if found.matches else rows,
        "places": _places(query),
        "headline": _headline(found, rows),
        "words": words,
        "reasons": [
            {"name": r["name"], "fits": fits(r, query), "drawback": drawback(r, query)} for r in rows
        ],
        "table": table_of(rows, found.measures),
        "findings": list(findings),
        "notes": [*found.advice, *found.asides(), *found.gaps(), *unread, *notes],
        "limits": [_described(limit) for limit in query.limits],
        "preferences": [_described(preference) for preference in query.preferences],
        "other_wishes": query.other_wishes(),
        "query": str(replace(query, unread=())),
    }


def table_of(rows: Sequence[Row], keys: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {
            "measure": measure.key,
            "label": measure.label,
            "source": measure.source,
            "year": measure.year,
            "stand_in": measure.stand_in,
            "values": [shown(row, measure.key) for row in rows],
        }
        for measure in map(measure_of, keys)
    ]


def _as_named(found: Shortlist, words: str) -> list[Row]:
    named = [row for row in named_cities(words, found) if row in found.matches]
    if found.query.compare:
        return named[:1] + [row for row in found.cities if row not in named[:1]]
    if not named:
        return found.cities
    return spread_out(list({row["geoid"]: row for row in [*named, *found.cities]}.values()), LENGTH)


def _headline(found: Shortlist, rows: list[Row]) -> str:
    query, count = found.query, len(found.matches)
    if not count:
        return (
            "No city meets all your limits."
            if found.advice
            else "I cannot confirm that any city meets your limits."
        )
    pick = rows[0]["name"]
    if len(query.compare) == 1:
        return f"Here is how {pick} measures up."
    if query.compare and not scored_preferences(query) and rows[0] == found.cities[0]:
        return f"My pick is {pick}. Tell me what matters most, and I can be surer."
    if query.compare or not query.limits:
        return f"My pick is {pick}."
    return (
        f"My pick is {pick}, "
        + (f"out of {count:,} cities" if count > 1 else "the only city")
        + " within your limits."
    )


def _places(query: Query) -> list[dict[str, Any]]:
    keys = dict.fromkeys(
        [*(limit.measure for limit in query.limits), *(p.measure for p in query.preferences)]
    )
    towns = [find_place(name) for key in keys if (name := place_in(key)) and "," in name]
    return [{field: town[field] for field in ("name", "latitude", "longitude")} for town in towns]


def _described(wish: Any) -> dict[str, Any]:
    fields = {
        name: list(value) if isinstance(value, tuple) else value for name, value in asdict(wish).items()
    }
    return {name: value for name, value in fields.items() if value != ""} | {
        "text": wish.text,
        "clause": wish.clause,
    }
