"""Tests the claims with no digits that the table can settle, and finds those that nothing supports."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from thinkact.advisor.check.claims import sentences_of
from thinkact.advisor.check.pick import named_cities
from thinkact.advisor.ranking.shortlist import Shortlist
from thinkact.cities.figures import about_the_same, figure, has_figures, measure_of, shown
from thinkact.cities.table import Row

Test = Callable[[Row], str | None]

SUPPORTED_SHARE = 0.6
"""A sentence restates its sources if this share of its words of substance are in them."""

_COSTS = "rent_1br rent_2br rent_3br home_value price_level"
# Each adjective's stem, the measures that it may mean, and whether it means more of them.
_ADJECTIVES = {
    "cheap|affordable": (_COSTS, False),
    "prici|dear|expensive": (_COSTS, True),
    "warm|hott": ("january_mean_f july_mean_f", True),
    "cold|cool": ("january_mean_f july_mean_f", False),
    "sunni": ("sunshine", True),
    "dri": ("precipitation_in summer_dew_point_f", False),
    "wett|raini": ("precipitation_in", True),
    "bigg|larg": ("population metro_population", True),
    "small": ("population metro_population", False),
    "saf": ("violent_crime property_crime", False),
    "walkable|dens": ("density", True),
}
# "The largest park" says nothing of the city's size.
_OF_THE_CITY = (
    r"(?! (?!of|in|among|here|on|than|city|cities|town|option|pick|choice|rent|hom|hous|winter|summer|january"
    r"|july|and|but|by|at|overall|to)\w)"
)
_NO_TAX = re.compile(r"(?i)\b(no|zero|without( a| any)?) (state )?(income tax|tax on (wages|income))")
_DENIED = re.compile(r"(?i)(\bnot|n't|\bone of|\bamong|\bsecond|\bnext|\bthird|\bunlike\b.*)[ -](the )?$")
_STEM = re.compile(r"\b[a-z]{4}")
_FILLER = """suits with your that which there also such like offers including because many more best well this
    they their have from than would will pick choice city cities meets every limit wins while although though
    both about good great fits better alternative option only just within under month year most close
    nearby"""


def false_statement(text: str, found: Shortlist, offered: Sequence[Row]) -> str | None:
    """A complaint, if any. A superlative is tested among the cities that the answer shows."""
    subject = offered[0] if offered else None
    for sentence in sentences_of(text):
        named = named_cities(sentence, found)
        for start, complaint in _tests(sentence, named, [*offered, *found.cities * (len(offered) < 2)]):
            row = next((named[at] for at in sorted(named, reverse=True) if at < start), None)
            row = row or (named[min(named)] if named and " than " not in sentence else subject)
            if row and not _DENIED.search(sentence[:start]) and (fault := complaint(row)):
                return f"{fault} Finish again without that claim."
        subject = named[min(named)] if named else subject
    return None


def opinions(text: str, sources: Sequence[str]) -> list[str]:
    """The sentences with no checked figure or link, whose words the sources mostly lack."""
    known = set(_STEM.findall(" ".join([_FILLER, *sources]).lower()))

    def is_supported(sentence: str) -> bool:
        stems = _STEM.findall(sentence.lower())
        return sum(stem in known for stem in stems) >= SUPPORTED_SHARE * len(stems)

    return [
        one.strip() for one in sentences_of(text) if not re.search(r"\d|\]\(", one) and not is_supported(one)
    ]


def _tests(sentence: str, named: dict[int, Row], shown_rows: list[Row]) -> Iterator[tuple[int, Test]]:
    for match in _NO_TAX.finditer(sentence):
        yield (
            match.start(),
            lambda row: f"{row['name']} has a state tax on wages." if row["taxes_wages"] else None,
        )
    for stems, (keys, is_more) in _ADJECTIVES.items():
        for match in re.finditer(rf"(?i)\b(?:(?:{stems})est|most (?:{stems}))\b{_OF_THE_CITY}", sentence):
            yield match.start(), partial(_outdone, shown_rows, _meant(keys, sentence), is_more, match[0])
        for match in re.finditer(
            rf"(?i)\b(?:(?:{stems})er|more (?:{stems}))(?: in \w+| winters| summers)? than (?:in )?", sentence
        ):
            if rival := named.get(match.end()):
                yield (
                    match.start(),
                    partial(_outdone, [rival], _meant(keys, sentence), is_more, match[0] + "it"),
                )


def _meant(keys: str, sentence: str) -> list[str]:
    """The sentence's own words narrow the measures that it may mean."""
    cues = {
        "january": "winter|january",
        "july": "summer|july",
        "rent": "rent|bedroom",
        "home": "home|hous|buy",
    }
    known = list(filter(has_figures, keys.split()))
    return [key for key in known if re.search(cues.get(key.split("_")[0], "$^"), sentence, re.I)] or known


def _outdone(rivals: list[Row], keys: list[str], is_more: bool, claim: str, row: Row) -> str | None:
    """A complaint if, on every measure that may be meant, a rival clearly beats the city."""
    beats, complaint = operator.gt if is_more else operator.lt, None
    for key in reversed(keys):
        own = figure(row, key)
        known = [rival for rival in rivals if own is not None and figure(rival, key) is not None]
        better = [
            r for r in known if beats(figure(r, key), own) and not about_the_same(key, figure(r, key), own)
        ]
        if not better:
            return None
        complaint = (
            f'{row["name"]} is not "{claim.strip()}": its {measure_of(key).label} is {shown(row, key)}, '
            f"and that of {better[0]['name']} is {shown(better[0], key)}."
        )
    return complaint
