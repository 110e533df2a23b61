"""Orders the cities that meet a query's limits. The wishes decide, and general appeal separates near ties."""

from collections.abc import Callable

import numpy as np

from thinkact.advisor.query.language import find_city
from thinkact.advisor.query.wishes import Preference, Query
from thinkact.advisor.ranking.appeal import appeal_scores, prefers_a_city
from thinkact.advisor.ranking.implied import wish_scores
from thinkact.advisor.ranking.likeness import unlikeness
from thinkact.advisor.ranking.limits import positions_of, same_metro, within_limits
from thinkact.advisor.ranking.penalties import housing_strain, penalties
from thinkact.advisor.ranking.scores import measure_scores, ranking_figures
from thinkact.advisor.ranking.stand_ins import can_rank, stand_in_for, usable_preference
from thinkact.cities.figures import figures, has_figures, measure_of, per_table, place_in, split_key
from thinkact.cities.nearby import Array
from thinkact.cities.table import Row, load_table, miles_between

__all__ = [
    "HINT",
    "best_first",
    "can_rank",
    "city_scores",
    "deciding_amount",
    "matches",
    "ranked",
    "scored_preferences",
    "spread_out",
    "stand_in_for",
    "wanted",
]

APPEAL_WEIGHT = 0.25
"""The most that general appeal can add to a score, where serving every wish perfectly adds 1."""
NEARNESS_WEIGHT = 0.15
"""The most that is added for being well within a limit on distance."""
HINT = 0.4
"""The weight of a limit that has no figures, as a preference. A wish this light is only a hint."""
TIE_BREAK = 1e-6
UNKNOWN_PENALTY = 10
NEIGHBOR_MILES = 50

ScoresAndWeight = tuple[Array, float]


@per_table
def matches(query: Query) -> list[Row]:
    """Return the cities that meet every limit, the best first."""
    return best_first(within_limits(query), query)


def ranked(rows: list[Row], query: Query, appeal: bool = True) -> list[Row]:
    """Return these rows, the best first. `appeal` is as for `best_first`."""
    return best_first(positions_of(rows), query, appeal)


def best_first(positions: Array, query: Query, appeal: bool = True) -> list[Row]:
    """Return the rows at these positions in the table, the best first.

    Without `appeal`, and in a comparison, only the wishes count and general appeal just breaks exact ties.
    """
    if not positions.size:
        return []
    rows = load_table().rows
    order = np.argsort(-city_scores(positions, query, appeal)[positions], kind="stable")
    return [rows[at] for at in positions[order].tolist()]


def city_scores(positions: Array, query: Query, appeal: bool = True) -> Array:
    """Return a score for each row of the table, where the cities at `positions` are those in question."""
    scale = _scale(positions, query)
    scores = _blend(_scored_wishes(query, positions, scale))
    bonus = _unasked_bonus(query, scale)
    if query.compare or not appeal:
        scores = scores + TIE_BREAK * (bonus - penalties(query))
    elif deciding_amount(query):
        # The amount alone orders the cities, after those with any real penalty are moved to the back.
        scores = scores + TIE_BREAK * bonus - 20 * np.maximum(penalties(query) - 0.02, 0)
    else:
        scores = scores + bonus - penalties(query) - housing_strain(query)
    for wish in scored_preferences(query):
        if wish.weight > HINT:  # A city never wins on a wish that it has no figure for.
            scores = scores - UNKNOWN_PENALTY * np.isnan(ranking_figures(wish.measure))
    return np.asarray(scores)


def deciding_amount(query: Query) -> str | None:
    """Return the key of the money left over, if having the most is the query's only wish.

    The answer charts that amount for each city, so the order has to agree with it.
    """
    wishes = scored_preferences(query)
    if len(wishes) != 1 or query.like:
        return None
    [wish] = wishes
    return wish.measure if split_key(wish.measure)[0] == "left_over" and wish.direction == "high" else None


def spread_out(rows: list[Row], count: int) -> list[Row]:
    """Return the first `count` rows that are real alternatives to each other, in their order.

    Neighbors fill in only where there are too few others, as within one metro area.
    """
    rules: list[Callable[[Row, Row], bool]] = [
        lambda a, b: same_metro(a, b) or miles_between(a, b) < NEIGHBOR_MILES,
        same_metro,
        lambda a, b: a is b,
    ]
    chosen: dict[int, Row] = {}
    for is_too_close in rules:
        for at, row in enumerate(rows):
            if len(chosen) >= count:
                break
            if not any(is_too_close(row, other) for other in chosen.values()):
                chosen[at] = row
    return [chosen[at] for at in sorted(chosen)]


def scored_preferences(query: Query) -> list[Preference]:
    """Return the preferences that cities are ranked by. One that lacks figures is its stand-in, if any."""
    return [usable for _asked, usable in _usable_wishes(query)]


def wanted(query: Query) -> list[Preference]:
    """Return the query's preferences. Job offers with none are compared by what each leaves."""
    budget = query.budget
    compares_offers = query.compare and query.offers and not query.preferences
    if budget and compares_offers and all(budget.in_city(find_city(name)) for name in query.compare):
        return [Preference(budget.key, "high")]
    return list(query.preferences)


@per_table
def _usable_wishes(query: Query) -> list[tuple[Preference, Preference]]:
    """Return each wish that can be ranked, as asked and as scored. Each measure keeps its heaviest."""
    hints = [
        Preference(limit.measure, "low" if "<" in limit.op else "high", HINT)
        for limit in query.limits
        if not has_figures(limit.measure)
    ]
    by_measure: dict[str, tuple[Preference, Preference]] = {}
    for asked in [*wanted(query), *hints]:
        usable = usable_preference(asked, query)
        if not usable:
            continue
        earlier = by_measure.get(usable.measure)
        if not earlier or usable.weight > earlier[1].weight:
            by_measure[usable.measure] = asked, usable
    return list(by_measure.values())


def _scored_wishes(query: Query, positions: Array, scale: Array) -> list[ScoresAndWeight]:
    """Return every city's scores for each wish, with its weight. Being like a city is a wish too."""
    wishes = []
    for asked, usable in _usable_wishes(query):
        savings = _saving_scores(usable, query)
        wishes.append((wish_scores(asked, query, scale) if savings is None else savings, usable.weight))
    likeness_weight = 2 * max(sum(weight for _, weight in wishes), 1)
    for model in map(find_city, query.like):
        distance = unlikeness(model, leave_out=[preference.measure for preference in query.preferences])
        wishes.append((np.exp(1.5 * (distance[positions].min() - distance)), likeness_weight))
    return wishes


def _saving_scores(wish: Preference, query: Query) -> Array | None:
    """Someone who wants a city like another, but cheaper, is after a saving and not the cheapest town."""
    if not (query.like and wish.direction == "low" and measure_of(wish.measure).unit == "dollars"):
        return None
    price = find_city(query.like[0]).get(wish.measure)
    if not price:
        return None
    saving = 1 - figures(wish.measure) / price
    return np.asarray(np.nan_to_num(saving / 0.25).clip(0, 1))  # A quarter off is worth the move.


def _blend(wishes: list[ScoresAndWeight]) -> Array:
    """Return the weighted mean, pulled down by the worst, since failing one main wish spoils a city."""
    if not wishes:
        return np.zeros(len(load_table().rows))
    scores = np.array([scores for scores, _ in wishes])
    weights = np.array([weight for _, weight in wishes])
    worst = scores[weights >= weights.max() / 2].min(axis=0)
    return np.asarray(0.7 * np.average(scores, axis=0, weights=weights) + 0.3 * worst)


def _unasked_bonus(query: Query, scale: Array) -> Array:
    """Return general appeal, plus nearness. The stronger the wishes, the less these count."""
    bonus = APPEAL_WEIGHT * appeal_scores(query)
    # Someone who will go 150 miles from their mother would still sooner go 50.
    distances = {limit.measure for limit in query.limits if place_in(limit.measure) and "<" in limit.op}
    for key in sorted(distances - {preference.measure for preference in query.preferences}):
        bonus = bonus + NEARNESS_WEIGHT * measure_scores(Preference(key, "low"), scale)
    strongest = max([1, *(preference.weight for preference in query.preferences)])
    return np.asarray(bonus / np.sqrt(strongest))


def _scale(positions: Array, query: Query) -> Array:
    """Return the positions of the cities that set what counts as high or low."""
    if query.compare:
        return positions
    if len(positions) < 20:  # Among a handful, a small gap would outweigh all else.
        return np.arange(len(load_table().rows))
    # Against thousands of small towns, every real city would seem dense, dear and busy alike.
    sizable = np.asarray(positions[figures("population")[positions] >= 15_000])
    return sizable if len(sizable) >= 100 and prefers_a_city(query) else positions
