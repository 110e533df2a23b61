"""The model's own candidate cities, and how they are ranked in among the table's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from thinkact.advisor.episode import earlier_details, earlier_request, steps_of
from thinkact.advisor.query.language import find_city
from thinkact.advisor.query.wishes import Query
from thinkact.advisor.ranking.appeal import has_chosen_a_metro
from thinkact.advisor.ranking.limits import positions_of
from thinkact.advisor.ranking.missing import LOOSE_STAND_INS
from thinkact.advisor.ranking.rank import city_scores, deciding_amount, scored_preferences, wanted
from thinkact.advisor.ranking.shortlist import Shortlist, cities_to_show, shortlist
from thinkact.advisor.ranking.stand_ins import can_rank, stand_in_for
from thinkact.advisor.reader.topics import RESEARCH
from thinkact.cities.figures import figures, measure_of
from thinkact.cities.scales import log_ramp
from thinkact.cities.table import Row
from thinkact.core.task import Episode
from thinkact.errors import InputError

MAX_CANDIDATES = 20
REPUTATION_BONUS = 0.3
"""Added to the score of the model's first candidate, where serving every measured wish adds 1."""
FAME_DISCOUNT = 0.5
"""The largest cities lose this share of that bonus, since a small model names them for anything."""
UNMEASURED_BONUS = 0.6
"""Added as well, in proportion to the share of the request that the table cannot measure."""
BONUS_DECAY = 0.9
"""Each further candidate gets this share of the bonus of the one before."""
PROXY_SHARE = 0.5
"""A made-up score, such as charm, leaves this share of its wish unmeasured."""
VARIETY_MARGIN = 0.1
"""A city from another area replaces a neighbor of the pick only if it scores at most this much less."""


def unmeasured_topics(query: Query) -> list[str]:
    """Return the topics to research that the ranking does not cover.

    The table ranks the outdoors itself. That topic is searched only so that the answer can name places.
    """
    return [topic for topic in query.research if topic != RESEARCH["outdoors"]]


def unmeasured_wishes(query: Query) -> list[str]:
    """Return, in words, the wishes for which the table has no figure, or only a loose stand-in."""
    lacking = [wish for wish in wanted(query) if not can_rank(wish.measure, query)]
    unranked = [wish for wish in lacking if wish.measure in LOOSE_STAND_INS or not stand_in_for(wish)]
    return [*unmeasured_topics(query), *(wish.text for wish in unranked)]


def takes_candidates(found: Shortlist) -> bool:
    """Return True if a candidate could change the shortlist.

    It cannot in a comparison, when every match is already shown, or when the money left over sets the order.
    """
    has_a_choice = found.outcome == "recommend" and len(found.matches) > len(found.cities)
    is_about_money_alone = deciding_amount(found.query) and not unmeasured_wishes(found.query)
    return has_a_choice and not is_about_money_alone


def read_cities(argument: str) -> list[Row]:
    """Return the cities of a list such as "Reno, NV | Boise, ID", each once.

    Raises:
        InputError: The list is empty or too long, or a name is not a city of the table.
    """
    names = _names_in(argument)
    if not 0 < len(names) <= MAX_CANDIDATES:
        raise InputError(f"Give from 1 to {MAX_CANDIDATES} cities, joined by |.")
    return list({row["geoid"]: row for row in map(find_city, names)}.values())


def known_cities(argument: str) -> list[Row]:
    """Return those cities of a list that are in the table, each once."""
    rows = {}
    for name in _names_in(argument)[:MAX_CANDIDATES]:
        with suppress(InputError):
            row = find_city(name)
            rows[row["geoid"]] = row
    return list(rows.values())


def is_city_list(argument: str) -> bool:
    """Return True if Look's argument names cities alone, and is no query."""
    first_word = argument.strip().partition(" ")[0]
    return first_word[:1].isupper() and not any(sign in argument for sign in ";<>=_(")


def candidates_of(query: Query, episode: Episode) -> list[Row]:
    """Return the cities that the model has put to Look.

    If it has put none, those of the last answer stand for as long as the wishes that they serve do. So a
    change of budget does not lose the cities that were suggested for surfing.
    """
    arguments = [action["argument"] for action, _ in steps_of("look", episode)]
    named = [row for argument in filter(is_city_list, arguments) for row in known_cities(argument)]
    return named or _earlier_candidates(query, episode)


def shortlist_with_candidates(query: Query, episode: Episode) -> Shortlist:
    """Return the query's shortlist, with the model's candidates merged in."""
    return merged(shortlist(query), candidates_of(query, episode))


def merged(found: Shortlist, candidates: Sequence[Row]) -> Shortlist:
    """Return the shortlist with those candidates that meet the limits ranked in among the table's cities.

    A candidate gets a bonus on its score in the table. So it leads when most of the request is unmeasured,
    and otherwise only if the figures bear the model out.
    """
    if not (candidates and takes_candidates(found)):
        return found
    positions = positions_of(found.matches)
    scores = city_scores(positions, found.query)
    fame = log_ramp(figures("population"), 100_000, 700_000)
    bonus = REPUTATION_BONUS * (1 - FAME_DISCOUNT * fame) + UNMEASURED_BONUS * _unmeasured_share(found.query)
    allowed = [position for position in dict.fromkeys(positions_of(candidates)) if position in positions]
    for order, position in enumerate(allowed):
        scores[position] += bonus[position] * BONUS_DECAY**order
    scores = scores[positions]
    ranking = np.argsort(-scores, kind="stable")
    length = len(found.cities)
    least = scores[ranking[length - 1]] - VARIETY_MARGIN
    contenders = [found.matches[at] for at in ranking if scores[at] >= least]
    return replace(found, cities=cities_to_show(contenders, found.query, length))


def _names_in(argument: str) -> list[str]:
    return [name.strip() for name in argument.split("|") if name.strip()]


def _unmeasured_share(query: Query) -> float:
    unmeasured = len(unmeasured_wishes(query))
    wishes = scored_preferences(query)
    measured = sum(wish.weight for wish in wishes) + 2 * len(query.like)
    if not (measured or unmeasured):
        # The reader may have missed the wish. Within one metro area, the model only lists suburbs by name.
        return 0 if has_chosen_a_metro(query) else 1
    by_proxy = sum(wish.weight for wish in wishes if measure_of(wish.measure).unit == "score")
    return (unmeasured + PROXY_SHARE * by_proxy) / (unmeasured + measured)


def _earlier_candidates(query: Query, episode: Episode) -> list[Row]:
    earlier = earlier_request(episode)
    if earlier is None or not _wishes(earlier.query) <= _wishes(query):
        return []
    return known_cities(" | ".join(earlier_details(episode).get("model_candidates", [])))


def _wishes(query: Query) -> set[str]:
    return {*(wish.text for wish in query.preferences), *query.research, *query.like}
