"""How the city advisor checks and presents an answer, from what happened in the episode."""

import re
from typing import Any

from thinkact.advisor.answer.details import bare_details, details_of
from thinkact.advisor.answer.markdown import answer_text
from thinkact.advisor.check.evidence import Evidence, check_figures
from thinkact.advisor.check.pick import named_cities, wrong_pick
from thinkact.advisor.query.language import parse_query
from thinkact.advisor.query.wishes import CATEGORIES, Query, listed
from thinkact.advisor.ranking.shortlist import Shortlist, shortlist
from thinkact.advisor.reading import OutOfScopeError, UnclearWishError, read_request, with_reply
from thinkact.cities.figures import measure_of, shown
from thinkact.cities.places import AmbiguousPlaceError, short_name
from thinkact.cities.states import STATES
from thinkact.core.steps import Source, Step, observed
from thinkact.core.task import Answer, Episode
from thinkact.errors import InputError

REFUSAL = "Sorry, I can only help with choosing a US city to live in. Tell me what you want from one."
NO_WORDS = "The model gave no summary that passed the checks, so this is from the table alone."
_OPENING = re.compile(r"\W*(clarify|out of scope|follow-up)\W*:\W*?\s*(?=\S)", re.I)


def check(words: str, episode: Episode, offline: bool) -> str | None:
    opening, words = _split(words, episode)
    query = current_query(episode)
    if opening:
        # A follow-up is about the cities of the last answer, unless it looked others up.
        last = earlier_query(episode)
        query = query or (parse_query(last) if last else None)
        return check_figures(words, _evidence(episode, shortlist(query) if query else None, words))
    if query is None:
        return "Run Cities with the person's limits and preferences first: the pick must come from the table."
    found = shortlist(query)
    first_try = all(step.get("fault") != "rejected" for step in episode.trajectory)
    if query.research and found.matches and first_try and not offline and not steps_of("search", episode):
        return f"First Search for {listed(query.research)} in the top cities."
    return wrong_pick(words, found) or check_figures(words, _evidence(episode, found, words))


def present(words: str | None, episode: Episode, offline: bool) -> Answer:
    notes = [NO_WORDS] if words is None else []
    opening, words = _split(words or "", episode)
    query = current_query(episode)
    if opening in ("clarify", "out of scope"):
        return Answer(words, (), bare_details(opening) | episode.state.get("unsettled", {}))
    if opening == "follow-up":  # what it looked up changes none of their wishes
        changes = {"headline": "", "words": words, "findings": [], "notes": []}
        return Answer(words, _web_sources(episode, words), _earlier_details(episode) | changes)
    if query is None:
        read = read_by_rules(episode)
        if "query" not in read:
            return present(read["reply"], Episode(episode.question, state=read), offline)
        query = parse_query(read["query"])
    found = shortlist(query)
    cited = _web_sources(episode, words)
    findings = [] if cited else _findings(episode, found)
    if found.matches:
        notes = _research_notes(query, episode, offline) + notes
    details = details_of(found, words, findings, notes)
    sources = [*cited, *_web_sources(episode, " ".join(f["url"] for f in findings)), *_table_sources(found)]
    return Answer(answer_text(details), sources, details)


def read_by_rules(episode: Episode) -> dict[str, Any]:
    """The request's `query`, or else the `reply` that a person should get."""
    earlier, request = _earlier_details(episode), _with_reply_put_in(episode)
    pick = earlier["cities"][0]["name"] if earlier.get("cities") else None
    try:
        return {"query": str(read_request(request, parse_query(earlier["query"]) if earlier else None, pick))}
    except OutOfScopeError:
        return {"reply": f"Out of scope: {REFUSAL}"}
    except UnclearWishError as error:
        return {"reply": f"Clarify: {error}", "unsettled": {"request": request, "place": error.place}}
    except AmbiguousPlaceError as error:
        question = (
            f"Which {error.name} do you mean: {'; '.join(error.candidates[:-1])} or {error.candidates[-1]}?"
        )
        return {
            "reply": f"Clarify: {question}",
            "unsettled": {"request": request, "candidates": error.candidates},
        }


def earlier_query(episode: Episode) -> str | None:
    return _earlier_details(episode).get("query")


def steps_of(tool: str, episode: Episode) -> list[tuple[Step, Step]]:
    return [pair for pair in observed(episode.trajectory) if pair[0]["name"].casefold() == tool]


def _split(words: str, episode: Episode) -> tuple[str, str]:
    """The kind of answer that the words open with, if any, and the rest."""
    if not (match := _OPENING.match(words)):
        return "", words
    kind = match[1].lower()
    nothing_to_follow = kind == "follow-up" and ("query" in episode.state or not _earlier_details(episode))
    return "" if nothing_to_follow else kind, words[match.end() :]


def current_query(episode: Episode) -> Query | None:
    """The one fixed beforehand, else the model's latest that could be read."""
    tried = [seen.get("argument", action["argument"]) for action, seen in steps_of("cities", episode)]
    for text in [episode.state["query"]] if "query" in episode.state else reversed(tried):
        try:
            return parse_query(text)
        except InputError:
            continue
    return None


def _earlier_details(episode: Episode) -> dict[str, Any]:
    return next((past["details"] for past in reversed(episode.earlier) if "query" in past["details"]), {})


def _with_reply_put_in(episode: Episode) -> str:
    """After "Which Springfield?", the reply "Illinois" stands for the request with that state put in."""
    asked = episode.earlier[-1]["details"] if episode.earlier else {}
    if "place" in asked:
        return with_reply(asked["request"], asked["place"], episode.question)
    for name in asked.get("candidates", []):
        city, state = name.split(", ")
        choice = rf"((?i:{re.escape(city)}),? )?\b({state}|(?i:{STATES[state]}))\b|^(?i:{state})\W*$"
        rest, chosen = re.subn(choice, "", episode.question, count=1)
        if chosen:
            request = re.sub(rf"(?i)\b{re.escape(city)}\b", name, asked["request"])
            return f"{request}\n{rest}"
    return episode.question


def _evidence(episode: Episode, found: Shortlist | None, words: str) -> Evidence:
    seen = [seen["content"] for _, seen in observed(episode.trajectory) if seen.get("fault") != "rejected"]
    seen += [past["answer"] for past in episode.earlier]
    own = [*(past["question"] for past in episode.earlier), episode.question]
    if found is None:
        return Evidence(seen, own, {})
    own += [limit.text for limit in found.query.limits if limit.measure not in CATEGORIES]
    recalled = [row for row in _earlier_details(episode).get("cities", []) if short_name(row) in words]
    rows = [*found.cities, *found.references, *recalled]
    pick = [row for row in named_cities(words, found)[:1] if row in rows]
    table = {row["name"]: [shown(row, key) for key in found.measures] for row in [*pick, *rows]}
    return Evidence(seen, own, table)


def _findings(episode: Episode, found: Shortlist) -> list[dict[str, str]]:
    """The search results, quoted, for when the model's own words link to none."""
    findings: dict[str, dict[str, str]] = {}
    for _, seen in steps_of("search", episode):
        for source in seen.get("sources", [])[:3]:
            about = named_cities(source["title"], found)
            if about and not any(row in found.cities for row in about):
                continue  # a page about somewhere else
            text = seen["content"].partition(f"({source['url']}): ")[2].partition("\n")[0]
            findings.setdefault(source["url"], {"title": source["title"], "url": source["url"], "text": text})
    return list(findings.values())[:6]


def _research_notes(query: Query, episode: Episode, offline: bool) -> list[str]:
    if not query.research:
        return []
    topics = "; ".join(query.research)
    searches = steps_of("search", episode)
    if not any(seen.get("sources") for _, seen in searches):
        why = (
            "this run is offline"
            if offline
            else "web search did not answer"
            if searches
            else "no search was made"
        )
        return [f"Not researched, because {why}: {topics}. The table has no data on that."]
    return [f"Not ranked, because the table has no data on it: {topics}."]


def _web_sources(episode: Episode, text: str) -> list[Source]:
    return [
        source for step in episode.trajectory for source in step.get("sources", []) if source["url"] in text
    ]


def _table_sources(found: Shortlist) -> list[Source]:
    return [
        {"title": f"{m.source}, {m.year}", "url": m.url} for m in map(measure_of, found.measures) if m.url
    ]
