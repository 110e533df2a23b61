"""Reads the wishes that have no number. The model names them, a sentence at a time, from the catalogue."""

from collections.abc import Sequence
from dataclasses import replace

from thinkact.advisor.reading.judge import Judge, likeliest
from thinkact.advisor.reading.questions import WISH
from thinkact.advisor.reading.spans import one_line
from thinkact.cities.traits import TRAITS

NOTHING = "none"
MAX_IN_A_SENTENCE = 5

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


def wishes_in(
    judge: Judge, sentence: str, labels: Sequence[str] = LABELS, most: int = MAX_IN_A_SENTENCE
) -> list[str]:
    text = f'"{one_line(sentence)}" Wants:'
    label = likeliest(judge.odds(_QUESTION, text, {f" {label}": label for label in [NOTHING, *labels]}))
    chosen: list[str] = []
    while label != NOTHING:
        chosen.append(label)
        if len(chosen) == most:
            break
        endings = {"\n": NOTHING} | {f", {label}": label for label in labels if label not in chosen}
        label = likeliest(judge.odds(_QUESTION, f"{text} {', '.join(chosen)}", endings))
    return chosen
