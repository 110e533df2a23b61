"""When nothing fits: which limit to relax, by how much, and what that would open up."""

import math
from dataclasses import replace

from thinkact.advisor.query.wishes import CATEGORIES, Limit, Query, listed
from thinkact.advisor.ranking.rank import candidates, ranked, spread_out
from thinkact.cities.figures import figure, has_figures, measure_of
from thinkact.cities.table import Row


def suggest_relaxations(query: Query) -> tuple[list[str], list[Row]]:
    """The advice, with the smallest change first, and the cities that come closest."""
    rows = candidates(query)
    limits = [limit for limit in query.limits if has_figures(limit.measure)]
    if meeting := _meeting(rows, limits):  # only limits with no figures are in the way
        return [], spread_out(ranked(meeting, query), 3)
    options = [[limit] for limit in limits if _meeting(rows, [other for other in limits if other != limit])]
    if not options:
        closest = min(rows, key=lambda row: _cost(row, limits))
        options = [[limit for limit in limits if not limit.is_met(closest)]]
    ways = sorted((_way_out(query, rows, limits, loose) for loose in options), key=lambda way: way[0])[:3]
    nearest = {
        row["geoid"]: row for rank in range(3) for *_, opened in ways for row in opened[rank : rank + 1]
    }
    return [advice for _, advice, _ in ways], list(nearest.values())[:3]


def _way_out(
    query: Query, rows: list[Row], limits: list[Limit], loose: list[Limit]
) -> tuple[float, str, list[Row]]:
    pool = _meeting(rows, [limit for limit in limits if limit not in loose])
    nearest = min(pool, key=lambda row: _cost(row, loose))
    eased = {limit: _eased(limit, nearest) for limit in loose}
    opened = ranked(_meeting(pool, [limit for limit in eased.values() if limit]), query)
    examples = spread_out(opened, 3)
    changes = listed(_change(limit, easier) for limit, easier in eased.items())
    names = "; ".join(row["name"] for row in examples)
    count = "" if len(opened) == len(examples) else f"{len(opened):,} cities, among them "
    cost = _cost(nearest, loose)
    return cost, f"{changes[0].upper()}{changes[1:]} would open up {count}{names}.", examples


def _eased(limit: Limit, row: Row) -> Limit | None:
    """The limit moved just far enough to let the city in, or None if it can only be dropped."""
    if not _is_numeric(limit) or (value := figure(row, limit.measure)) is None:
        return None
    upward = "<" in limit.op
    step = 10 ** max(len(str(abs(int(value)))) - 3, 0)
    rounded = (math.ceil if upward else math.floor)(value / step) * step
    return replace(limit, op="<=" if upward else ">=", value=rounded, of_city="")


def _change(limit: Limit, easier: Limit | None) -> str:
    if easier is None:
        return f'dropping "{limit.text}"'
    measure = measure_of(limit.measure)
    verb = "raising" if "<" in limit.op else "lowering"
    old, new = measure.show(limit.value), measure.show(easier.value)
    return f"{verb} your limit on {measure.label} from {old} to {new}"


def _cost(row: Row, limits: list[Limit]) -> float:
    return sum(_gap(row, limit) for limit in limits)


def _gap(row: Row, limit: Limit) -> float:
    """How far the city is from the limit, where 1 is as bad as giving the limit up."""
    value = figure(row, limit.measure)
    if limit.is_met(row):
        return 0
    if value is None or not _is_numeric(limit):
        return 1
    return float(0.1 + abs(value - limit.value) / max(abs(value), abs(limit.value), 1))


def _is_numeric(limit: Limit) -> bool:
    return limit.measure not in CATEGORIES and not isinstance(limit.value, bool)


def _meeting(rows: list[Row], limits: list[Limit]) -> list[Row]:
    return [row for row in rows if all(limit.is_met(row) for limit in limits)]
