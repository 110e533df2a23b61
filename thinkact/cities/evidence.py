"""Checks that each figure and link in a model's words was really seen, and seen of the right city."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from thinkact.cities.query import listed

_LINK = re.compile(r"(?:\b[a-z]+://|\bwww\.)[^\s<>\"\]]+|(?<=\]\()[^\s<>\"\]]+", re.I)
_NUMBER = re.compile(r"\$?(\d+(?:,\d{3})*(?:\.\d+)?)(?: ?(k|m|thousand|million)\b)?%?", re.I)
_NOT_A_FIGURE = re.compile(r"^\W*\d[.)] |\b[123][ -]?(br|bed)|#\d\b|\btop \d\b|\b[a-z]{1,2}-\d+", re.I | re.M)
_ROUNDED = re.compile(r"\b(about|around|roughly|nearly|almost|some|just over|just under) $|~$", re.I)
_A_GAP = re.compile(r"( a \w+| per \w+)? (less|more|cheaper|higher|lower|below|above|under|over|to spare)\b")
_STEM = re.compile(r"\b[a-z]{4}")
_FILLER = "suits with your that which there also such like offers including because many more best well"
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}


@dataclass(frozen=True)
class _Figure:
    text: str
    value: float
    before: str
    after: str

    def is_among(self, seen: set[float]) -> bool:
        if self.value in seen:
            return True
        if _ROUNDED.search(self.before) and any(abs(value - self.value) <= 0.03 * value for value in seen):
            return True
        return bool(_A_GAP.match(self.after)) and any(value + self.value in seen for value in seen)


def unseen(words: str, seen: Iterable[str], cities: Sequence[str] = ()) -> str | None:
    """A complaint, if any. A line of `seen` that begins with one of the `cities` is about that city."""
    lines = "\n".join(seen).splitlines()
    links = {link for line in lines for link in _links(line)}
    faults = [link for link in _links(words) if link not in links]
    subjects: list[str] = []
    for sentence in re.split(r"(?<=[.!?])\s+|\n", _NOT_A_FIGURE.sub("", words)):
        named = [city for city in cities if city.partition(",")[0] in sentence]
        # "It is cheaper than Reno, at $1,200" is still about the city of the sentence before.
        others = tuple(f"{city}:" for city in cities if named and city not in (*named, *subjects))
        values = {value for line in lines if not line.startswith(others) for value in _values(line)}
        faults += [figure.text for figure in _figures(sentence) if not figure.is_among(values)]
        subjects = named or subjects
    if not faults:
        return None
    return (
        f"No Observation gives {listed(list(dict.fromkeys(faults))[:6], 'or')} for what you say it of. "
        "Finish again, copying figures and links exactly, or leave them out."
    )


def only_restates(words: str, seen: Iterable[str]) -> bool:
    """Whether each word of substance stands in the `seen` texts, in some form."""
    stems = set(_STEM.findall(" ".join([_FILLER, *seen]).lower()))
    return stems >= set(_STEM.findall(words.lower()))


def _links(text: str) -> Iterator[str]:
    return (link.rstrip(".,;:!?)*'/") for link in _LINK.findall(text))


def _figures(text: str) -> Iterator[_Figure]:
    text = _LINK.sub(" ", text)
    for match in _NUMBER.finditer(text):
        value = float(match[1].replace(",", "")) * _SCALES.get((match[2] or "").lower(), 1)
        start, end = match.span()
        yield _Figure(match[0], round(value, 3), text[max(start - 12, 0) : start], text[end : end + 30])


def _values(text: str) -> set[float]:
    return {figure.value for figure in _figures(text)}
