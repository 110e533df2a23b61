"""Decides, clause by clause, whether a draft's claims have a source, and marks those that have none.

A clause has a source if it rests on a reference, on a statement that the table confirms, or on a page that
the same paragraph links to. Advice, and the user's own words said back to them, need none.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from thinkact.advisor.answer.check.clauses import FIGURE, FOIL, Clause, Sentence, link_targets, split_draft
from thinkact.advisor.answer.check.evidence import Evidence, SeenPage
from thinkact.advisor.answer.check.numbers import find_numbers
from thinkact.advisor.answer.check.pages import find_names, holds_name, holds_number, passages_about, reverses
from thinkact.advisor.answer.check.qualities import related_stems
from thinkact.advisor.answer.check.references import BUDGET_SOURCE, Figure, find_figures, has_sourced_inputs
from thinkact.advisor.answer.check.statements import promises_too_much, table_statements
from thinkact.advisor.answer.check.typed import typed_figure
from thinkact.advisor.answer.check.vocabulary import (
    ABSOLUTES,
    AMENITIES,
    FRACTION,
    NEGATION,
    NUMBER_WORDS,
    is_spanish,
    specific_stems,
    stems,
)
from thinkact.advisor.query.wishes import CATEGORIES
from thinkact.advisor.ranking.reasons import drawback, fits
from thinkact.cities.figures import measure_of
from thinkact.cities.states import STATES
from thinkact.tools.links import page_key

MARK = "†"

_PLACE_WORDS = stems(
    [
        *STATES,
        *STATES.values(),
        "US USA America American United Northeast Midwest South West East North Atlantic Pacific Gulf Coast",
        "January July Social Security Medicare HUD Census Democratic Eastern Central Mountain Estados Unidos",
    ]
)
_POSSESSES = re.compile(r"\b(has|have|offers?|boasts?|known for|home to|famous for|for its|tiene)\b", re.I)
_SPEAKS_OF_THE_USER = re.compile(
    r"\b(your|you (?:want|ask|said|mention|love|like|need|care|prefer))\w*", re.I
)


@dataclass(frozen=True)
class Attributed:
    """A draft with its references filled in."""

    text: str
    marked_text: str
    """The same, with each unverified claim in italics and followed by `MARK`."""
    unverified: list[str]
    unverified_spans: list[tuple[int, int]]
    """Where those claims are in the draft."""
    figures: list[Figure]
    pages: list[SeenPage]
    """The pages that it links to."""


def attribute(draft: str, evidence: Evidence) -> Attributed:
    """Return the draft's text with its references filled in, and its claims with no source marked."""
    figures = find_figures(draft, evidence)
    sentences = split_draft(draft, figures, evidence)
    spans: list[tuple[int, int]] = []
    for sentence in sentences:
        nearby_links = [link for s in sentences if s.paragraph == sentence.paragraph for link in s.links]
        follows_a_claim = False
        for clause in sentence.clauses:
            pages = _pages(clause.links or sentence.links or nearby_links, evidence)
            is_unverified = not _is_supported(clause, sentence, pages, evidence)
            if is_unverified:
                start = spans.pop()[0] if follows_a_claim else clause.start
                spans.append((start, clause.end))
            follows_a_claim = is_unverified
    spans = [_trimmed(draft, start, end) for start, end in spans]
    return Attributed(
        text=_filled(draft, figures, 0, len(draft)),
        marked_text=_marked(draft, figures, spans),
        unverified=[_filled(draft, figures, start, end) for start, end in spans],
        unverified_spans=spans,
        figures=figures,
        pages=_pages(link_targets(draft), evidence),
    )


def _is_supported(clause: Clause, sentence: Sentence, pages: list[SeenPage], evidence: Evidence) -> bool:
    if not all(_fits_its_place(index, clause, sentence, evidence) for index in range(len(clause.figures))):
        return False
    others = [row for row in evidence.known_cities if row not in clause.subjects]
    passages = passages_about(pages, clause.subjects, others)
    names = _names_to_source(clause, sentence, evidence)
    if not all(holds_name(passages, name) for name in names):
        return False

    described = _described_stems(clause.figures)
    for number in find_numbers(clause.text):
        if holds_number(passages, number, clause.text, names):
            continue
        if (words := typed_figure(number, clause, sentence, evidence)) is None:
            return False
        described |= words
    if clause.mood != "statement":
        return not promises_too_much(clause, sentence, evidence)
    return _words_are_supported(clause, sentence, passages, described, evidence)


def _fits_its_place(index: int, clause: Clause, sentence: Sentence, evidence: Evidence) -> bool:
    """Whether a reference is to the city that the clause speaks of, or arithmetic on sourced numbers."""
    figure = clause.figures[index]
    if figure.city is None:
        return has_sourced_inputs(figure.about, evidence, stated=sentence.text)
    before = FIGURE.join(clause.text.split(FIGURE)[: index + 1])
    if FOIL.search(before) or figure.city in [*clause.subjects, *clause.named.values()]:
        return True
    # A city that comes after the next figure, as in "$900 against $1,200 in Reno", is that figure's.
    reach = len(FIGURE.join(clause.text.split(FIGURE)[: index + 2]))
    if any(start < reach and row in clause.subjects for start, row in clause.named.items()):
        return False
    if not sentence.cities and clause.is_about_all and figure is sentence.figures[0]:
        return False  # The reader takes it for a figure of the city that the last sentence was about.
    earlier = [other for other in sentence.clauses if other.start < clause.start]
    cited = [cited.city for other in earlier for cited in other.figures]
    return figure.city in [*sentence.cities, *cited] or not any(other.named for other in earlier)


def _names_to_source(clause: Clause, sentence: Sentence, evidence: Evidence) -> list[str]:
    """The proper names that are neither places of the table nor the user's own."""
    cities = [*clause.named.values(), *evidence.known_cities]
    known = _PLACE_WORDS | stems([f"{row['name']} {row['metro'] or ''}" for row in cities])
    known |= stems(str(evidence.query)) - stems(evidence.query.research)
    known |= _described_stems(clause.figures)
    # That the user asked for a thing is no evidence that a city has it.
    if clause.mood != "statement" or not _claims_to_have(clause, sentence):
        known |= stems(evidence.user_text) | stems(evidence.query.research)
    follows_a_comma = _text_before(clause, sentence).endswith(",")
    names = []
    for name in find_names(clause.text, is_mid_sentence=follows_a_comma):
        owner, _, owned = name.partition("'s ")
        names.append(owned if owned and stems(owner) <= known else name)  # "Ohio's Clean Air Act"
    return [name for name in names if specific_stems(name) - known]


def _words_are_supported(
    clause: Clause, sentence: Sentence, passages: list[str], described: set[str], evidence: Evidence
) -> bool:
    """Whether what the clause says, apart from its figures and names, is in its sources."""
    text = clause.text
    on_the_page = stems(passages)
    for statement in table_statements(clause, sentence, evidence):
        said = clause.text[statement.start : statement.end]
        if statement.verdict == "true":
            text = text.replace(said, " ")
        elif not said or not stems(said) <= on_the_page:
            # Beside its own figure, a plain adjective is a judgement that the reader can weigh.
            is_judgement = stems(said) & described and not re.search(r"(?i)(er|est|more|most|less)\b", said)
            if not is_judgement:
                return False

    words = specific_stems(text) - _PLACE_WORDS.difference(AMENITIES) - stems(find_names(text)) - on_the_page
    words |= stems(text) & AMENITIES - on_the_page - stems(find_names(text))
    features = AMENITIES | specific_stems(" ".join(evidence.query.research))
    names_another_measure = described and words & features and not stems(text) & described & features
    if names_another_measure and not _is_about_the_user(text):  # "crime is {rent_2br}"
        return False
    words -= stems([row["name"] for row in clause.named.values()])
    words -= described | _described_stems(sentence.figures)
    if not NEGATION.search(text):  # That the table speaks of hurricanes is no support for "no hurricanes".
        words -= _table_stems(clause, evidence)
    follows_a_link = any(other.links for other in sentence.clauses if other.start <= clause.start)
    users_words = stems(evidence.user_text) | stems(str(evidence.query))
    if _is_about_the_user(text):
        words -= users_words
    elif not follows_a_link or text.startswith("For "):  # "For the twins, ..."
        words -= users_words - features
    if words & NUMBER_WORDS or _has_an_unsourced_fraction(text, passages):
        return False
    if is_spanish(sentence.text) and (passages or sentence.figures):
        return True  # The sources are in English, so only figures and names can be compared.

    rests_on_a_page = bool(specific_stems(text) & on_the_page - stems([r["name"] for r in clause.subjects]))
    if rests_on_a_page and not clause.figures:
        absolutes = ABSOLUTES.intersection(re.findall(r"\w+", text.lower()))
        if (clause.links and stems(absolutes) - on_the_page) or reverses(passages, text):
            return False
    if words & features:
        return False
    if (clause.links and not clause.figures) or (follows_a_link and not sentence.figures):
        return not words  # Whatever follows a link seems to come from its page.
    if clause.figures or described or re.match(r"(which|so|\w+ing|\w+ enough)\b", text):
        return len(words) <= 2
    return len(words) <= (0 if _claims_to_have(clause, sentence) and not rests_on_a_page else 1)


def _claims_to_have(clause: Clause, sentence: Sentence) -> bool:
    """Whether the clause says that a city has something, perhaps as a later item of a list."""
    if _POSSESSES.search(clause.text):
        return True
    if clause.named or _is_about_the_user(clause.text):
        return False
    before = _text_before(clause, sentence)
    is_a_list_item = clause.text.startswith("and ") or before.endswith(",")
    return is_a_list_item and bool(_POSSESSES.search(before))


def _text_before(clause: Clause, sentence: Sentence) -> str:
    return " ".join(other.text for other in sentence.clauses if other.start < clause.start)


def _has_an_unsourced_fraction(text: str, passages: list[str]) -> bool:
    return any(match[0].lower() not in " ".join(passages).lower() for match in FRACTION.finditer(text))


def _is_about_the_user(text: str) -> bool:
    return bool(_SPEAKS_OF_THE_USER.search(text)) and not _POSSESSES.search(text)


def _described_stems(figures: Sequence[Figure]) -> set[str]:
    """The words that may describe these figures."""
    described = set()
    for figure in figures:
        if figure.city is None:
            described |= related_stems("left mortgage rent", "down payment interest percent degree mile")
        elif figure.source == BUDGET_SOURCE:
            described |= related_stems(figure.key, f"{figure.about} federal payroll take home")
        else:
            described |= related_stems(figure.key) | stems(measure_of(figure.key).stand_in)
    return described


def _table_stems(clause: Clause, evidence: Evidence) -> set[str]:
    """The words for what the table itself says of the clause's cities, and for the limits that they meet."""
    query = evidence.query
    words = stems("tax rent income housing") if query.budget else set()
    for row in clause.subjects:
        words |= stems([fits(row, query), drawback(row, query)])
        for limit in query.limits:
            words |= stems(limit.text)
            if limit.measure not in CATEGORIES:
                words |= related_stems(limit.measure)
    return words


def _pages(links: Sequence[str], evidence: Evidence) -> list[SeenPage]:
    keys = dict.fromkeys(map(page_key, links))
    return [evidence.pages[key] for key in keys if key in evidence.pages]


def _trimmed(draft: str, start: int, end: int) -> tuple[int, int]:
    """The span without the bullet or conjunction that opens it, or the comma that closes it."""
    opening = re.match(r"([-*•] |\d[.)] )?((and|but|though|while|plus|so|with) )?", draft[start:end])
    return start + (opening.end() if opening else 0), start + len(draft[start:end].rstrip(",;: "))


def _filled(draft: str, figures: Sequence[Figure], start: int, end: int) -> str:
    pieces = []
    for figure in figures:
        if start <= figure.start < end:
            pieces += [draft[start : figure.start], figure.text]
            start = figure.end
    return "".join([*pieces, draft[start:end]])


def _marked(draft: str, figures: Sequence[Figure], spans: Sequence[tuple[int, int]]) -> str:
    pieces = []
    position = 0
    for start, end in spans:
        claim = _filled(draft, figures, start, end)
        emphasized = claim if "*" in claim else f"*{claim}*"
        pieces += [_filled(draft, figures, position, start), emphasized, MARK]
        position = end
    return "".join([*pieces, _filled(draft, figures, position, len(draft))])
