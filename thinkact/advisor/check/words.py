"""The check on Finish's argument: its pick, its figures and links, and its other claims."""

from thinkact.advisor.check.evidence import Evidence, check_figures
from thinkact.advisor.check.pick import named_cities, offered, wrong_pick
from thinkact.advisor.check.statements import false_statement
from thinkact.advisor.episode import (
    current_reading,
    earlier_details,
    earlier_reading,
    messages_of,
    split_words,
    steps_of,
)
from thinkact.advisor.query.wishes import CATEGORIES, listed
from thinkact.advisor.ranking.shortlist import Shortlist, shortlist
from thinkact.cities.figures import shown
from thinkact.cities.places import short_name
from thinkact.cities.table import Row
from thinkact.core.task import Episode


def check(argument: str, episode: Episode, offline: bool) -> str | None:
    """A complaint, if any."""
    words, reading = split_words(argument, episode), current_reading(episode)
    if words.kind:
        # A follow-up is about the cities of the last answer.
        reading = earlier_reading(episode) or reading
        found = shortlist(reading.query) if reading else None
        rows = earlier_details(episode).get("cities", [])
        false = found and words.kind == "follow-up" and false_statement(words.text, found, rows)
        return false or check_figures(words.text, _evidence(episode, found, words.text, rows[:1]))
    if reading is None:
        return "Run Cities with the person's limits and preferences first: the pick must come from the table."
    found = shortlist(reading.query)
    first_try = all(step.get("fault") != "rejected" for step in episode.trajectory)
    if (
        found.query.research
        and found.matches
        and first_try
        and not offline
        and not steps_of("search", episode)
    ):
        return f"First Search for {listed(found.query.research)} in the top cities."
    if complaint := wrong_pick(words, found):
        return complaint
    rows = offered(words, found) if found.matches else []
    return check_figures(words.text, _evidence(episode, found, words.text, rows)) or false_statement(
        words.text, found, rows
    )


def observations(episode: Episode) -> list[str]:
    steps = (step for step in episode.trajectory if step["type"] == "Observation")
    return [step["content"] for step in steps if step.get("fault") not in ("rejected", "unreadable")]


def _evidence(episode: Episode, found: Shortlist | None, text: str, offered: list[Row]) -> Evidence:
    seen, own = (
        [*observations(episode), *(past["answer"] for past in episode.earlier[-20:])],
        messages_of(episode),
    )
    if found is None:
        return Evidence(seen, own, {})
    own += [limit.text for limit in found.query.limits if limit.measure not in CATEGORIES]
    recalled = [row for row in earlier_details(episode).get("cities", []) if short_name(row) in text]
    looked_up = [
        row for row in named_cities(text, found).values() if any(f"{row['name']}:" in one for one in seen)
    ]
    rows = [*offered, *found.cities, *found.references, *recalled, *looked_up]
    table = {row["name"]: [shown(row, key) for key in found.measures] for row in rows}
    return Evidence(seen, own, table)
