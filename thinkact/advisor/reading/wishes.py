"""Reads the wishes that have no number. The model names them, a clause at a time, from the catalogue."""

import re
from collections.abc import Sequence
from dataclasses import replace

from thinkact.advisor.reading.judge import Judge, Odds, likeliest
from thinkact.advisor.reading.questions import SENTENCE, WISH
from thinkact.advisor.reading.spans import one_line
from thinkact.cities.traits import TRAITS
from thinkact.util.text import shorten

NOTHING = "none"
MAX_CLAUSES = 10
WISHFUL, WISHFUL_IF_BRIEF = 0.5, 0.15
"""The odds of being a wish at which a sentence is read further. A brief request has little background."""
SURE, SURE_IF_BRIEF = 0.5, 0.3
"""The least odds for a label. With so many to choose from, the likeliest may still be a guess."""

_EITHER_WAY = {"january_mean_f", "july_mean_f", "precipitation_in", "mountains_ft"}
_FINER = """rent_1br rent_3br asking_rent price_level household_income metro_population
    state_democratic_percent property_crime life_expectancy walk_percent july_high_f january_low_f hot_days
    freezing_nights rainy_days bad_air_days coastal_flood_risk poverty_percent"""
"""Measures that say nearly what another says. Offering both would only split the model's vote."""

MEASURED = {
    trait.name(direction): f"{direction} {key}"
    for key, trait in TRAITS.items()
    for direction in ("low", "high")
    if key not in _FINER.split() and (trait.usually in ("", direction) or key in _EITHER_WAY)
}
COMPOSED = {
    "outdoor activities": "high mountains_ft x0.7; research hiking trails, rivers and parks",
    "low taxes": "low taxes_wages; low sales_tax_percent x0.5; low property_tax_percent x0.5",
    "food and nightlife": "high population x0.5; research restaurants and nightlife",
    "arts and music": "high degree_percent x0.3; research arts and music",
    "an LGBTQ community": "research the LGBTQ community",
    "a faith community": "research places of worship",
    "a lake or river": "research lakes and rivers",
    "four seasons": "low january_mean_f x0.3; low july_mean_f x0.3",
}
MIDDLING, WORK, PAY = "a mid-sized city", "work in their field", "pay that goes far"
# Any label with no clauses of its own is researched in the person's words.
LABELS = [*MEASURED, *COMPOSED, MIDDLING, "a state law", "a medical specialist", WORK, PAY, "something else"]
_QUESTION = replace(WISH, instruction=WISH.instruction + ", ".join(LABELS))


_KINDS = {" a wish": "wish", " background": "background", " indifference": "indifference"}
_BETWEEN_CLAUSES = re.compile(r"(?i)(?<!\d),|,(?!\d{3})|[:()]| - | (?:and|but|because|plus|y|pero) ")


def wishes_in(judge: Judge, sentence: str, heading: str, is_brief: bool) -> list[tuple[str, str]]:
    """Each wish's label, with its words.

    A small model that is asked for a list misses some and makes up others, so it gets a clause at a time. And
    it will name a wish for any topic, so it is first asked whether the sentence holds one at all.
    """
    kind = judge.odds(SENTENCE, f"{_quoted(f'{heading} {sentence}')} This is", _KINDS)
    if kind.get("wish", 0) < (WISHFUL_IF_BRIEF if is_brief else WISHFUL):
        return []
    clauses = [clause.strip(" .*") for clause in _BETWEEN_CLAUSES.split(sentence)]
    clauses = [clause for clause in clauses if re.search(r"[^\W\d]{3}", clause)][:MAX_CLAUSES]
    least = SURE_IF_BRIEF if is_brief else SURE
    for parts in [clauses, [sentence]] if len(clauses) > 1 else [[sentence]]:
        labels = [_sure(_odds(judge, f"{heading} {part}", LABELS), least) for part in parts]
        if any(labels):
            return [(label, part) for label, part in zip(labels, parts, strict=True) if label]
    return []


def measure_in(judge: Judge, phrase: str) -> str:
    """The label of the measured wish in the phrase, or ""."""
    return _sure(_odds(judge, phrase, list(MEASURED)), SURE_IF_BRIEF)


def _quoted(text: str) -> str:
    return f'"{one_line(shorten(text, 600))}"'


def _odds(judge: Judge, text: str, labels: Sequence[str]) -> Odds:
    endings = {f" {label}": label for label in [NOTHING, *labels]}
    return judge.odds(_QUESTION, f"{_quoted(text)} Wants:", endings)


def _sure(odds: Odds, least: float) -> str:
    label = likeliest(odds)
    return label if label != NOTHING and odds[label] >= least else ""
