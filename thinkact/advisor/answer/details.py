"""The advisor's answer as data, made by code from the table's rows. docs/cities.md describes each key."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, cast

from typing_extensions import TypedDict

from thinkact.advisor.answer.comparisons import better_if, why_not
from thinkact.advisor.candidates import unmeasured_wishes
from thinkact.advisor.query.language import find_city
from thinkact.advisor.query.wishes import Limit, Preference, Query
from thinkact.advisor.ranking.rank import scored_preferences
from thinkact.advisor.ranking.reasons import drawback, fits
from thinkact.advisor.ranking.shortlist import Shortlist
from thinkact.advisor.request import Request
from thinkact.cities.figures import measure_of, place_in, shown
from thinkact.cities.places import find_place
from thinkact.cities.table import Row, load_table
from thinkact.errors import InputError


class WishDetails(TypedDict):
    """A limit also has `measure`, `op` and `value`, and a preference `measure`, `direction` and `weight`."""

    text: str
    clause: str
    quote: str


class Reason(TypedDict):
    """Why one city is offered, and its main drawback."""

    name: str
    fits: str
    drawback: str
    better_if: str
    """For an alternative, what it does better than the pick."""
    suggested: bool
    """The city is the model's own suggestion, and not one that the table ranked first."""


class TableRow(TypedDict):
    """One measure, with its source and each offered city's figure as text."""

    measure: str
    label: str
    source: str
    year: str
    level: str
    stand_in: str
    values: list[str]


class Finding(TypedDict):
    """A quotation from a search result."""

    title: str
    url: str
    text: str
    topic: str


class Citation(TypedDict):
    """A figure that code filled into the model's words."""

    text: str
    about: str
    source: str
    url: str


class WhyNot(TypedDict):
    """The answer to a question such as "Why not Denver?", with the city's name."""

    name: str
    text: str


class SuggestedReply(TypedDict):
    """A choice that is offered to the user: its label, and the message that selects it."""

    text: str
    reply: str


class Details(TypedDict):
    """The `details` of an answer that has a shortlist."""

    outcome: str
    cities: list[Row]
    near_misses: list[Row]
    match_count: int
    places: list[Row]
    headline: str
    why_not: list[WhyNot]
    warnings: list[str]
    unchecked: list[str]
    unmeasured: list[str]
    model_candidates: list[str]
    words: str
    marked_words: str
    opinions: list[str]
    citations: list[Citation]
    reasons: list[Reason]
    budget: dict[str, Any] | None
    table: list[TableRow]
    findings: list[Finding]
    notes: list[str]
    choices: list[SuggestedReply]
    limits: list[WishDetails]
    preferences: list[WishDetails]
    other_wishes: list[WishDetails]
    background: list[dict[str, Any]]
    query: str
    request_state: dict[str, Any]


def bare_details(outcome: str, choices: Sequence[str] = ()) -> dict[str, Any]:
    """Return the details of an answer with no shortlist: a question with its `choices`, or a refusal."""
    offered = [SuggestedReply(text=choice, reply=choice) for choice in choices]
    return {"outcome": outcome, "cities": [], "limits": [], "preferences": [], "choices": offered}


def details_of(
    found: Shortlist, request: Request, offered: Sequence[Row] = (), suggested: Sequence[Row] = ()
) -> Details:
    """Return everything that the table says in answer to the request. The model's words are left empty.

    Args:
        found: The request's shortlist.
        request: The request, for the user's own words.
        offered: The cities to show, the pick first. By default, the shortlist's.
        suggested: Those of them that are the model's own suggestions.
    """
    query = found.query
    rows = [dict(row) for row in offered or found.cities]
    pick = rows[0] if found.matches else None
    unchecked = list(dict.fromkeys(request.warnings))
    background = {item.text: item for item in request.background}
    return {
        "outcome": found.outcome,
        "cities": rows if found.matches else [],
        "near_misses": [] if found.matches else rows,
        "match_count": len(found.matches),
        "places": _places(query),
        "headline": _headline(found, rows),
        "why_not": [_why_not(name, pick, found) for name in _asked_about(request, found)],
        "warnings": [*unchecked, *replace(found, cities=rows).gaps()],
        "unchecked": unchecked,
        "unmeasured": unmeasured_wishes(query),
        "model_candidates": [],
        "words": "",
        "marked_words": "",
        "opinions": [],
        "citations": [],
        "reasons": [_reason(row, pick, query, is_suggested=row in suggested) for row in rows],
        "budget": cast(dict[str, Any] | None, found.budget(rows)),
        "table": table_of(rows, found.measures, query.metric),
        "findings": [],
        "notes": [*found.advice, *replace(found, cities=rows).side_notes()],
        "choices": [{"text": text, "reply": f"Cities[{eased}]"} for text, eased in found.relaxations],
        "limits": [_described(limit, request) for limit in query.limits],
        "preferences": [_described(preference, request) for preference in query.preferences],
        "other_wishes": [
            {"text": wish["text"], "clause": wish["clause"], "quote": request.quote_for(wish["clause"])}
            for wish in query.other_wishes()
        ],
        "background": [asdict(item) for item in background.values()],
        "query": str(query),
        "request_state": request.to_json(),
    }


def table_of(rows: Sequence[Row], keys: Sequence[str], metric: bool = False) -> list[TableRow]:
    """Return a table row for each measure in `keys`, with its source and each city's figure as text."""
    measures = [measure_of(key, metric) for key in keys]
    return [
        {
            "measure": measure.key,
            "label": measure.label,
            "source": measure.source,
            "year": measure.year,
            "level": measure.level,
            "stand_in": measure.stand_in,
            "values": [shown(row, measure.key, metric) for row in rows],
        }
        for measure in measures
    ]


def _reason(row: Row, pick: Row | None, query: Query, is_suggested: bool) -> Reason:
    return {
        "name": row["name"],
        "fits": fits(row, query),
        "drawback": drawback(row, query),
        "better_if": better_if(row, pick, query) if pick and row is not pick else "",
        "suggested": is_suggested,
    }


def _asked_about(request: Request, found: Shortlist) -> list[str]:
    """The cities that the user asks about, and the one that they want to be near if a limit rules it out."""
    names = list(request.why_not)
    near = {place_in(limit.measure) for limit in found.query.limits if "<" in limit.op} - {None}
    if len(near) == 1 and found.outcome == "recommend":
        for row in load_table().rows:
            broken = [limit for limit in found.query.limits if row["name"] in near and not limit.is_met(row)]
            if broken and all(limit.measure != "city" for limit in broken):  # else they ruled it out by name
                names.append(row["name"])
    return list(dict.fromkeys(names))


def _why_not(name: str, pick: Row | None, found: Shortlist) -> WhyNot:
    try:
        row = find_city(name, guess=True)
    except InputError as error:  # such as a town that is too small for the table
        return {"name": name, "text": str(error)}
    return {"name": row["name"], "text": why_not(row, pick, found)}


def _headline(found: Shortlist, rows: list[Row]) -> str:
    query = found.query
    if not found.matches:
        if found.advice:
            return "No city meets all your limits."
        return "I cannot confirm that any city meets your limits."
    pick = rows[0]["name"]
    if len(query.compare) == 1:
        return f"Here is how {pick} measures up."
    if query.compare and not scored_preferences(query) and rows[0] == found.cities[0]:
        return f"My pick is {pick}. Tell me what matters most, and I can be surer."
    if query.compare or not query.limits:
        return f"My pick is {pick}."
    if len(found.matches) == 1:
        return f"My pick is {pick}, the only city within your limits."
    return f"My pick is {pick}, out of {len(found.matches):,} cities within your limits."


def _places(query: Query) -> list[dict[str, Any]]:
    """The towns that the user wants to be near, for a map."""
    names = filter(None, map(place_in, query.measures))
    towns = [find_place(name) for name in names if "," in name]
    return [{field: town[field] for field in ("name", "latitude", "longitude")} for town in towns]


def _described(wish: Limit | Preference, request: Request) -> WishDetails:
    fields: dict[str, Any] = {}
    for name, value in asdict(wish).items():
        if value != "" and name != "metric":
            fields[name] = list(value) if isinstance(value, tuple) else value
    fields |= {"text": wish.text, "clause": wish.clause, "quote": request.quote_for(wish.clause)}
    return cast(WishDetails, fields)
