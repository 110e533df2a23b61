"""Makes clauses of the wishes that the model names: preferences, topics to research, and relative limits."""

import re

from thinkact.advisor.query.language import parse_query
from thinkact.advisor.query.wishes import Limit, Preference
from thinkact.advisor.reading import cues, wishes
from thinkact.advisor.reading.judge import Judge
from thinkact.advisor.reading.places import Places, add_city, background_of
from thinkact.advisor.reading.reading import Reading, is_valid
from thinkact.advisor.reading.spans import BRIEF, QUOTE_LENGTH, Span, sentences
from thinkact.cities.occupations import occupations_in
from thinkact.util.text import shorten

_COMPARATIVE = re.compile(
    r"(?i)\b(cheap|warm|cold|cool|hott|bigg|larg|small|dri|wett|sunni|saf)er\b(?!.* than)"
)


def read_wishes(judge: Judge, reading: Reading, request: str, cost: str, pick: str) -> None:
    """`cost` is the measure that "cheap" means, and `pick` the last answer's, which "cheaper" is beside."""
    for sentence in sentences(request):
        span = Span(request, sentence.start, sentence.end)
        if span.words.rstrip("*").endswith(":"):  # a heading is read with each of its items
            continue
        text = f"{sentence.heading} {span.words}"
        for label, words in wishes.wishes_in(judge, span.words, sentence.heading, len(request) <= BRIEF):
            quote = shorten(words.strip("* ."), QUOTE_LENGTH)
            clause = _clause(label, text, quote, request, reading, cost)
            if pick and label in wishes.MEASURED and _COMPARATIVE.search(words):
                relative = _relative(label, cost, strictly=True).format(pick)
                clause += f"; {relative}" * is_valid(relative)
            _add_unless_settled(reading, clause, quote, span.words)


def read_comparison(judge: Judge, reading: Reading, places: Places, cost: str) -> None:
    """ "Less rain than Seattle" is a limit at Seattle's figure."""
    phrase = re.split(r"[,;:]| and | but ", places.span.before)[-1]
    label = wishes.measure_in(judge, phrase + places.span.words)
    strictly = not cues.NEGATION.search(phrase) and not phrase.rstrip().endswith(" as")
    clause = _relative(label, cost, strictly) if label and places.kind == "city" else ""
    if not clause or clause.startswith("taxes_wages"):
        reading.background.append(background_of(places))
        return
    for mention in places.mentions:
        add_city(reading, clause, mention, places.span.quote)


def _relative(label: str, cost: str, strictly: bool) -> str:
    direction, key = _measured(label, cost).split()
    return f"{key} {'<' if direction == 'low' else '>'}{'' if strictly else '='} {{}}"


def _measured(label: str, cost: str) -> str:
    return wishes.MEASURED[label].replace("rent_2br", cost)


def _clause(label: str, text: str, quote: str, request: str, reading: Reading, cost: str) -> str:
    if wishes.MEASURED.get(label) == "low taxes_wages" and not cues.SOFT.search(text):
        is_stated = re.search(r"(?i)\b(income|wages?|paycheck|pay|salary|ingresos)\b", text)
        return (
            "taxes_wages = false" if is_stated and re.search("(?i)tax|impuesto", text) else "low taxes_wages"
        )
    if label in wishes.MEASURED:
        return _measured(label, cost) + " x1.3" * bool(cues.MUST.search(text))
    if label == wishes.MIDDLING:  # as a limit, it needs their very word
        return "population >= 75000; population <= 600000" * bool(re.search(r"(?i)\bmid|\bmedi", text))
    jobs = [job for *_, job in occupations_in(text) or occupations_in(request)[:1]]
    if label == wishes.WORK:
        return "; ".join(f"high jobs({job})" for job in jobs[:2]) or "high job_growth_percent"
    if label == wishes.PAY:
        pay = [str(earning) for earning in reading.query.earns] or jobs[:1]
        return f"high left_over({' | '.join(pay)})" if pay else f"high weekly_wage; low {cost}"
    return wishes.COMPOSED.get(label) or f"research {quote.replace(';', ',')}"


def _add_unless_settled(reading: Reading, clause: str, quote: str, sentence: str) -> None:
    """A measure's first wish stands. A limit in figures outranks the words beside it, and any on size."""
    query, new = reading.query, parse_query(clause)
    settled = {wish.measure for wish in query.preferences}
    for limit in query.limits:
        if limit.measure == "population" or (
            reading.quote_for(limit.clause) in sentence and not limit.of_city
        ):
            settled.add(limit.measure)
    found: list[Limit | Preference] = [*new.limits, *new.preferences]
    for wish in found:
        if wish.measure not in settled:
            reading.add(wish.clause, quote)
    for topic in new.research:
        reading.add(f"research {topic}", quote)
