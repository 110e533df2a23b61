"""Reads the wishes that have no number. The model names each clause's topic, out of the catalogue's.

A small model is good at topics, and poor at much else. So it is asked apart whether a sentence holds a wish
at all, what each clause is about, and which way it leans.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from thinkact.advisor.reading.judge import Judge, likeliest, weighted
from thinkact.advisor.reading.mentions import find_mentions
from thinkact.advisor.reading.questions import LEANING, SENTENCE, TOPIC
from thinkact.advisor.reading.spans import one_line
from thinkact.cities.traits import TRAITS
from thinkact.util.text import shorten

MAX_CLAUSES = 10
WISHFUL, WISHFUL_IF_BRIEF = 0.5, 0.15
"""The odds of being a wish at which a sentence is read further. A brief request has little background."""
SURE, SURE_OF_ALTITUDE = 0.4, 0.9
"""The least odds for a topic. The likeliest may be a guess, and "altitude" is the model's usual one."""
NAMED = 6
"""How much likelier a topic is when the clause holds its very word."""

MEASURED = {topic: key for key, trait in TRAITS.items() for topic in trait.topics}
COMPOSED = {
    "outdoors": "high mountains_ft x0.7; research hiking trails, rivers and parks",
    "taxes": "low taxes_wages; low sales_tax_percent x0.5; low property_tax_percent x0.5",
    "nightlife": "high population x0.3; research restaurants and nightlife",
    "food": "high population x0.3; research restaurants and nightlife",
    "arts": "high degree_percent x0.3; research arts and music",
    "LGBTQ": "research the LGBTQ community",
    "church": "research places of worship",
    "lakes": "research lakes and rivers",
    "four seasons": "low january_mean_f x0.3; low july_mean_f x0.3",
}
WORK, PAY = "jobs", "pay going far"
# A topic with no clauses of its own is researched in the person's words.
_OTHERS = [*COMPOSED, WORK, PAY, "laws", "specialist", "other"]
_SHOWN = [*(trait.topics[0] for trait in TRAITS.values() if trait.topics), *_OTHERS]
_MEANINGS = MEASURED | {topic: topic for topic in _OTHERS} | dict.fromkeys(("hiking", "nature"), "outdoors")
_TOPIC = replace(TOPIC, instruction=TOPIC.instruction + ", ".join(_SHOWN))
_KINDS = {" a wish": "wish", " background": "background", " indifference": "indifference"}
_BETWEEN_CLAUSES = re.compile(r"(?i)(?<!\d),|,(?!\d{3})|[:()]| - | (?:and|but|because|plus|y|pero) ")


def topics_in(judge: Judge, sentence: str, heading: str, is_brief: bool) -> list[tuple[str, str]]:
    """Each wish's measure or other topic, with its words."""
    kind = judge.odds(SENTENCE, f"{_quoted(f'{heading} {sentence}')} This is", _KINDS)
    if kind.get("wish", 0) < (WISHFUL_IF_BRIEF if is_brief else WISHFUL):
        return []
    clauses = [clause.strip(" .*") for clause in _BETWEEN_CLAUSES.split(sentence)]
    clauses = [clause for clause in clauses if re.search(r"[^\W\d]{3}", clause)][:MAX_CLAUSES]
    topics = [(topic_of(judge, f"{heading} {clause}"), clause) for clause in clauses]
    return list({topic: (topic, clause) for topic, clause in reversed(topics) if topic}.values())[::-1]


def topic_of(judge: Judge, clause: str, meanings: Mapping[str, str] = _MEANINGS) -> str:
    for mention in find_mentions(clause):  # else "Miami" is a wish for a Hispanic community
        clause = clause.replace(mention.span.words, "there")
    endings = {" none": ""} | {f" {topic}": meaning for topic, meaning in meanings.items()}
    odds = judge.odds(_TOPIC, f"{_quoted(clause)} Topic:", endings)
    # Its vote for "cooler summers" splits among weather, temperature and summers. Their word settles it.
    named = [meaning for topic, meaning in meanings.items() if re.search(rf"(?i)\b{topic}\b", clause)]
    odds = weighted(odds, dict.fromkeys(named, NAMED)) if named else odds
    topic = likeliest(odds)
    return topic if odds[topic] >= (SURE_OF_ALTITUDE if topic == "elevation_ft" else SURE) else ""


def direction_of(judge: Judge, key: str, sentence: str) -> str:
    """`low`, `high`, or "" for neither. The model is asked only of what people want either way."""
    trait = TRAITS[key]
    if trait.usually and not trait.either_way:
        return trait.usually
    text = f"{_quoted(sentence)} Given {trait.low} or {trait.high}, they would choose"
    odds = judge.odds(LEANING, text, {f" {trait.low}": "low", f" {trait.high}": "high", " either": ""})
    # It leans to whichever way the words speak of, even in a complaint.
    return likeliest(weighted(odds, {trait.usually: 3} if trait.usually else {}))


def _quoted(text: str) -> str:
    return f'"{one_line(shorten(text, 600))}"'
