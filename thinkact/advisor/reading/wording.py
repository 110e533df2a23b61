"""Makes a request regular, and finds the words that bear on a spot in it."""

import re
from dataclasses import dataclass
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from thinkact.advisor.reading import cues
from thinkact.advisor.reading import vocabulary as words
from thinkact.cities.places import places_by_name
from thinkact.cities.states import STATES

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_SMALL.split())}
_NUMBERS |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "thousand": 1e3, "grand": 1e3, "k": 1e3, "million": 1e6, "mil": 1e6}
_NUMBER, _SCALE = "|".join(_NUMBERS), "|".join(_SCALES)
_SPELLED_NUMBER = rf"(?:{_NUMBER}|a(?= (?:{_SCALE})\b))(?:[ -](?:(?<=[dn] )and )?(?:{_NUMBER}|{_SCALE})\b)*"
_IDIOMS = {
    r"(a )?half(.an?|.of a)?.mil(lion)?": "500k",
    r"(three.quarters) of a million": "750k",
    r"(a )?quarter(.of)?(.a)?.mil(lion)?": "250k",
    r"a million and a half": "1500k",
    r"(a )?half(.an)?.hour": "30 minutes",
    r"(an|one) hour and a half": "90 minutes",
    r"a couple( of)? hours": "2 hours",
    r"a few hours": "3 hours",
    r"(?<!\d )(?<!of )an hour": "1 hours",
    r"a mile(?= high| up| above)": "5280 feet",
    r"a mile": "1 miles",
    r"a foot and a half": "18 inches",
    r"a foot(?= of)": "12 inches",
    r"(?:(?<=under )|(?<=below )|(?<=than ))(six|6).figures?": "100k",
    r"(six|6).figures?": "at least 100k",
    r"(a|one).third": "33.3333%",
    r"(a|one).quarter(?= of)": "25%",
    r"half(?= (of|the|my|our|is|that) )": "50%",
    r"(?<=above )freezing|(?<=below )freezing|freezing(?= or \w+(er|ow|ove))": "32°f",
    r"(?<=(?:der|ver|han) )(a|one) met(er|re)(?= of)": "1000 mm",
}
_SENTENCE_END = re.compile(r"[.!?;]+(?=\s|$)|\n")
_CLAUSE_END = re.compile(
    rf"{_SENTENCE_END.pattern}|,(?!\d\d\d)| [-–—]+ |[—()]|\b(?:{cues.CONTRAST}|and|plus(?= [a-z]))\b"
)


@cache
def pattern(written: str) -> re.Pattern[str]:
    """The cues as whole words."""
    return re.compile(rf"(?:(?<![a-z])|(?![a-z])|(?=n't))(?:{written})(?:(?![a-z])|(?<![a-z]))", re.I)


def has(written: str, text: str) -> bool:
    return bool(pattern(written).search(text))


def clauses(text: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(text) if clause.strip()]


def last(written: str, text: str) -> int:
    """Where the last cue in the text ends, or -1."""
    return max((match.end() for match in pattern(written).finditer(text)), default=-1)


def ends_with(written: str, text: str, slack: int = 0) -> bool:
    """Whether a cue ends the text, but for at most `slack` more words."""
    return (end := last(written, text)) >= 0 and len(text[end:].split()) <= slack


def starts_with(written: str, text: str, slack: int = 0) -> bool:
    match = pattern(written).search(text)
    return bool(match) and len(text[: match.start()].split()) <= slack  # type: ignore[union-attr]


@dataclass(frozen=True)
class Spot:
    """A stretch of the request, with what stands on either side of it."""

    text: str
    start: int
    end: int

    @property
    def words(self) -> str:
        return self.text[self.start : self.end]

    def before(self, in_clause: bool = True) -> str:
        return (_CLAUSE_END if in_clause else _SENTENCE_END).split(
            self.text[max(self.start - 300, 0) : self.start]
        )[-1]

    def after(self, in_clause: bool = True) -> str:
        return (_CLAUSE_END if in_clause else _SENTENCE_END).split(self.text[self.end : self.end + 300])[0]

    def around(self, in_clause: bool = True) -> str:
        return self.before(in_clause) + self.words + self.after(in_clause)

    def distance_to(self, written: str) -> float:
        """Characters to the nearest cue in the sentence, counting more for each clause between."""
        before, after = self.before(False), self.after(False)
        gaps = [before[match.end() :] for match in pattern(written).finditer(before)]
        gaps += [after[: match.start()] for match in pattern(written).finditer(after)]
        return min(
            (len(gap) + 40 * len(_CLAUSE_END.findall(gap)) + 15 * (" with " in gap) for gap in gaps),
            default=float("inf"),
        )

    def follows(self, other: "Spot | None") -> bool:
        """Whether the two are neighbours in a list, and so share an attitude."""
        joint = r"[\s,/]*((and|or|nor|vs\.?|versus)\s+)?((maybe|either|even|in|to|of|from|the|any|all)\s+)*"
        return other is not None and bool(re.fullmatch(joint, self.text[other.end : self.start]))


def attitude(spot: Spot) -> str:
    """ "indifferent", "against" or "for", from the nearest words that show one."""
    before, after = spot.before(), spot.after()
    if has(cues.REFUSED_LIST, spot.before(in_clause=False)):
        return "against"
    if starts_with(cues.INDIFFERENT_AFTER, after, 3) or ends_with(cues.INDIFFERENT, before, 5):
        return (
            "against" if has("neither|none", before) and has("allowed|ok|okay|fine", after) else "indifferent"
        )
    if starts_with(f"{cues.AGAINST_AFTER}|{cues.REFUSAL}", after, 3) or after.strip(" :") in (
        "no",
        "never",
        "out",
    ):
        return "against"
    # In "it never snows with lots of sun" a fresh wish ends the reach of the "never".
    reach = re.split(r"(?<!done)(?<!deal)(?<!up)(?<!it)(?<!through) with |(?<=\d) |never been to ", before)[
        -1
    ]
    return (
        "against" if has(f"{cues.NOT}|{cues.AGAINST}", reach) and not has(cues.CANNOT_LACK, reach) else "for"
    )


def regular(text: str) -> str:
    """The text with plain quotes, mended spelling, and no shorthand. Its case is kept."""
    text = text.translate({0x2019: "'", 0x2018: "'", 0x2212: "-", 0xBA: "°", 0x40: " at "})
    for short, long in words.SHORTHAND.items():
        text = pattern(short).sub(long, text)
    return re.sub(r"[A-Za-z]{4,}", lambda match: _respelled(match[0]), re.sub(r"[^\S\n]+", " ", text))


def with_digits(text: str) -> str:
    """Lower-case text with its numbers in digits, and each size of home as "1br" to "3br"."""
    for idiom, digits in _IDIOMS.items():
        text = pattern(idiom).sub(digits, text)
    text = pattern(rf"(?<!\d )(?<!\d){_SPELLED_NUMBER}").sub(lambda match: _in_digits(match[0]), text)
    text = re.sub(r"(\d+) and a half", r"\1.5", text)
    text = re.sub(
        r"\b(\d)[ -]?(bed(room)?s?|br|bd|be?drm?s?|b/r|bhk)\b",
        lambda m: f"{min(max(int(m[1]), 1), 3)}br",
        text,
    )
    text = pattern(r"(\d) (in|out of) 10").sub(r"\g<1>0%", text)
    return pattern("studio|single bedroom").sub("1br", text)


def _in_digits(phrase: str) -> str:
    total = group = 0.0
    for word in re.split("[ -]", phrase):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        elif word in _NUMBERS and 0 < group < 20 and _NUMBERS[word] >= 10:  # "twelve fifty"
            group = group * 100 + _NUMBERS[word]
        else:
            group += _NUMBERS.get(word, word == "a")
    return f"{total + group:.0f}"


@cache
def _spellings() -> list[str]:
    states = {word.lower() for name in STATES.values() for word in name.split() if len(word) > 5}
    return [*words.SPELLINGS.split(), *sorted(states - {"island", "district", "columbia"})]


def _respelled(word: str) -> str:
    lower = word.lower()
    close = process.extractOne(lower, _spellings(), scorer=OSA.distance, score_cutoff=1 + (len(word) > 9))
    if not close or close[1] == 0 or lower in places_by_name() or has(words.SOUND_WORDS, lower):
        return word
    right = close[0]
    is_inflection = lower[:-2] == right[: len(lower) - 2] and lower[-1] in "sdygl" and lower[-1] != right[-1]
    is_inflection &= sorted(lower) != sorted(right)
    # Four letters are one slip from many a real word, unless the slip swaps or drops one.
    too_short = len(lower) == 4 and not set(lower) <= set(right)
    return word if right[0] != lower[0] or is_inflection or too_short else right
