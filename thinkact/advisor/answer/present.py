"""Makes the advisor's answer from what happened in the episode."""

from dataclasses import replace
from typing import Any

from thinkact.advisor.answer.check.attribution import Attributed, attribute
from thinkact.advisor.answer.check.errors import evidence_for, read_draft, without_errors
from thinkact.advisor.answer.check.evidence import Evidence, gather_evidence
from thinkact.advisor.answer.check.pick import named_cities
from thinkact.advisor.answer.details import Citation, bare_details, details_of
from thinkact.advisor.answer.draft import Draft
from thinkact.advisor.answer.markdown import answer_text, marked_text
from thinkact.advisor.answer.research import findings, unresearched_warning, with_links
from thinkact.advisor.candidates import candidates_of, shortlist_with_candidates
from thinkact.advisor.episode import current_request, earlier_details, steps_of
from thinkact.advisor.ranking.shortlist import Shortlist, shortlist
from thinkact.advisor.request import Request
from thinkact.cities.figures import measure_of
from thinkact.cities.table import Row
from thinkact.cities.wording import join_words
from thinkact.core.steps import Source, is_finish
from thinkact.core.task import Answer, Episode

REFUSAL = "Sorry, I can only help with choosing a US city to live in. Tell me what you want from one."
NO_QUERY = "The model never searched the table, so I have no pick that I can stand behind. Please ask again."
NO_WORDS = "The model gave no summary that passed the checks, so this is from the table alone."
SOME_WORDS = "Part of the model's summary failed the checks, and is left out."


def preview(episode: Episode) -> dict[str, Any] | None:
    """Return the answer's details so far, before the model's words, or None if there is no shortlist yet."""
    request = None if "outcome" in episode.state else current_request(episode)
    if request is None:
        return None
    found = shortlist_with_candidates(request.query, episode)
    return dict(details_of(found, request, suggested=_suggested(found.cities, found, episode)))


def present(argument: str | None, episode: Episode, offline: bool, embedded: bool = False) -> Answer:
    """Return the answer to show.

    Args:
        argument: Finish's argument, the briefing's text if that ended the run, or None if no draft passed.
        episode: The question so far.
        offline: Whether the run could not search.
        embedded: The embedded model wrote the draft. It is not sent back to fix an error, which would cost
            a call and seldom help, so a sentence with an error is left out at once.
    """
    if episode.state.get("outcome") == "out of scope":
        return Answer(REFUSAL, (), bare_details("out of scope"))
    request = current_request(episode)
    if request and episode.state.get("outcome") == "clarify":
        return _question_about_a_doubt(request, episode)

    draft, notes = _usable_draft(argument, episode, embedded)
    if draft and draft.kind in ("clarify", "out of scope"):
        return _question_or_refusal(draft, episode)
    if draft and draft.kind == "follow-up":
        return _follow_up(draft, episode, notes)
    if request is None:
        return Answer(NO_QUERY, (), bare_details("clarify"))
    return _advice(draft, request, episode, notes, offline, embedded)


def _usable_draft(argument: str | None, episode: Episode, embedded: bool) -> tuple[Draft | None, list[str]]:
    """The model's last draft with no error left in it, if there is one, and notes on what was left out."""
    attempts = [step["argument"] for step in episode.trajectory if is_finish(step)]
    if not attempts:  # The briefing ended the run, or the model never finished.
        return None, [NO_WORDS] if argument is None else []
    if argument is not None and not embedded:
        return read_draft(argument, episode), []
    draft = read_draft(attempts[-1], episode)
    kept = without_errors(draft, episode)
    if kept is None or not (kept.text or kept.kind == "advice"):
        return None, [NO_WORDS]
    if kept.text == draft.text:
        return kept, []
    return kept, [SOME_WORDS if kept.text else NO_WORDS]


def _advice(
    draft: Draft | None, request: Request, episode: Episode, notes: list[str], offline: bool, embedded: bool
) -> Answer:
    found = shortlist_with_candidates(request.query, episode)
    if draft:
        evidence = evidence_for(draft, episode)
    else:
        evidence = gather_evidence(episode, found, found.cities if found.matches else [])
    if embedded and evidence.offered:  # It names only its pick.
        others = [row for row in found.cities if row not in evidence.offered]
        evidence = replace(evidence, offered=[*evidence.offered, *others])
    text = draft.text if draft else ""
    words = attribute(with_links(text, evidence) if embedded else text, evidence)

    suggested = _suggested(evidence.offered, found, episode)
    details: dict[str, Any] = dict(details_of(found, request, evidence.offered, suggested))
    details |= _word_details(words)
    details["model_candidates"] = [row["name"] for row in candidates_of(found.query, episode)]
    details["notes"] += notes
    if embedded or not words.pages:
        details["findings"] = findings(episode, evidence)
    if found.matches and (warning := unresearched_warning(found.query, episode, offline)):
        details["warnings"].append(warning)

    quoted: list[Source] = [{"title": one["title"], "url": one["url"]} for one in details["findings"]]
    return Answer(answer_text(details), [*_sources(words), *quoted, *_table_sources(found)], details)


def _follow_up(draft: Draft, episode: Episode, notes: list[str]) -> Answer:
    """What the model looked up changes none of the user's wishes, so the last details stand."""
    words = attribute(draft.text, evidence_for(draft, episode))
    details = earlier_details(episode) | _word_details(words)
    details |= {"headline": "", "why_not": [], "findings": [], "notes": notes}
    return Answer("\n\n".join([marked_text(details), *notes]), _sources(words), details)


def _question_or_refusal(draft: Draft, episode: Episode) -> Answer:
    evidence: Evidence = evidence_for(draft, episode)
    words = attribute(draft.text, evidence).text
    text = f"{words} ({join_words(draft.names, 'or')})" if draft.names else words
    return Answer(text, (), bare_details(draft.kind, draft.names) | {"words": words})


def _question_about_a_doubt(request: Request, episode: Episode) -> Answer:
    doubt = request.doubts[0]
    choices = [choice.text for choice in doubt.choices]
    words = f'{doubt.question} You wrote: "{doubt.subject.quote}".'
    text = "\n".join([words, "", *(f"{number}. {choice}" for number, choice in enumerate(choices, 1))])
    details = bare_details("clarify", choices)
    details |= {"words": words, "request": episode.question, "pending": request.to_json()}
    if doubt.subject.role == "unsettled":
        details["candidates"] = choices
    else:
        details["place"] = doubt.subject.text
    return Answer(text, (), details)


def _suggested(offered: list[Row], found: Shortlist, episode: Episode) -> list[Row]:
    """The offered cities that neither the table put forward nor the user named."""
    if found.outcome != "recommend":
        return []
    put_forward = [*shortlist(found.query).cities, *named_cities(episode.question).values()]
    candidates = candidates_of(found.query, episode)
    put_forward += [row for row in found.cities if row not in candidates]  # moved up to replace a neighbor
    listings = "\n".join(observation["content"] for _, observation in steps_of("cities", episode))
    return [row for row in offered if row not in put_forward and f"\n{row['name']}" not in listings]


def _word_details(words: Attributed) -> dict[str, Any]:
    citations: dict[str, Citation] = {}
    for figure in words.figures:
        about = f"{figure.about} in {figure.city['name']}" if figure.city else figure.about
        citations[about] = {"text": figure.text, "about": about, "source": figure.source, "url": figure.url}
    return {
        "words": words.text,
        "marked_words": words.marked_text,
        "opinions": words.unverified,
        "citations": list(citations.values()),
    }


def _sources(words: Attributed) -> list[Source]:
    """The pages that the words link to, and the publishers of the figures that they cite."""
    pages: list[Source] = [{"title": page.title, "url": page.url} for page in words.pages]
    return pages + [{"title": figure.source, "url": figure.url} for figure in words.figures if figure.url]


def _table_sources(found: Shortlist) -> list[Source]:
    measures = map(measure_of, found.measures)
    return [{"title": f"{one.source}, {one.year}", "url": one.url} for one in measures if one.url]
