"""Gathers the tagger's labels for single tokens into a message's places, numbers, phrases and wishes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean

from thinkact.advisor.reader.labels import BUDGETS, DISTANCES, FINANCES, HEADS, LINKED_ROLES, NONE, REVISIONS
from thinkact.advisor.reader.mentions import Mention, find_candidates, lists_of_areas
from thinkact.advisor.reader.quantities import Quantity, find_quantities
from thinkact.advisor.reader.spans import Span
from thinkact.advisor.reader.tagger import Probabilities, Tags, tag

LEAST_TOPIC = 0.3
"""Words that state two wishes give each topic about half of the probability."""
LEAST_CONFIRMED_TOPIC = 0.1
"""A topic needs only this much if one of the wish's words, read alone, states it."""
LEAST_TO_CONFIRM = 0.97
LEAST_WISH = 0.8
"""The probability that some word of a wish must reach."""
LEAST_CLARITY = 0.5
"""The probability that a wish's topics must reach together. Words that fit no topic are seldom a wish."""

_ROLES_BY_UNIT = {
    "money": (*BUDGETS, *FINANCES),
    "percent": ("share", "down", "rate"),
    "times": ("share",),
    "temperature": ("jan", "janlow", "jul", "julhigh"),
    "length": ("elev", "snow", *DISTANCES),
    "depth": ("rain", "snow"),
    "time": ("commute", *DISTANCES),
}


@dataclass(frozen=True)
class Place:
    """A place name, and what it is to the writer."""

    mention: Mention
    roles: Probabilities
    also: bool
    """Whether it joins the places of earlier messages, rather than replacing them."""

    @property
    def role(self) -> str:
        """The most probable role."""
        return next(iter(self.roles))

    @property
    def span(self) -> Span:
        """Where the name is in the message."""
        return self.mention.span


@dataclass(frozen=True)
class Number:
    """A number, and what it measures."""

    quantity: Quantity
    roles: Probabilities
    side: str
    """<, > or =."""
    earner: str
    links: list[tuple[Place, float]]
    """The places that it may belong to, the most probable first."""

    @property
    def role(self) -> str:
        """The most probable role."""
        return next(iter(self.roles))

    @property
    def span(self) -> Span:
        """Where the number is in the message."""
        return self.quantity.span


@dataclass(frozen=True)
class Wish:
    """Words that state a wish, or waive one."""

    span: Span
    topics: Probabilities
    stated_topics: list[str]
    """The most probable topic, and any other that the words also state."""
    strength: str
    is_waived: bool

    @property
    def clarity(self) -> float:
        """The probability of the stated topics together."""
        return sum(self.topics[topic] for topic in self.stated_topics)


@dataclass(frozen=True)
class Message:
    """One message from the user, as the tagger labelled it."""

    kind: str
    places: list[Place]
    numbers: list[Number]
    phrases: dict[str, list[Span]]
    """What it says of the household, and how it answers a question, by label."""
    wishes: list[Wish]
    tags: Tags

    def places_as(self, *roles: str) -> list[Place]:
        """Return the places that have one of the roles."""
        return [place for place in self.places if place.role in roles]

    def numbers_as(self, *roles: str) -> list[Number]:
        """Return the numbers that have one of the roles."""
        return [number for number in self.numbers if number.role in roles]


def label_message(text: str, is_reply: bool) -> Message:
    """Run the tagger on a first request, or on a reply to an answer."""
    tags = tag(text, is_reply)
    wishes = _wishes(tags)
    places = _without_contradictions([_as_wished(place, wishes) for place in _places(tags)])
    numbers = [
        _number(tags, quantity, places)
        for quantity in find_quantities(text)
        if not any(quantity.span.overlaps(place.span) for place in places)
    ]
    phrases: dict[str, list[Span]] = {}
    for label, span, _ in _runs(tags, "phrase"):
        phrases.setdefault(label, []).append(span)
    return Message(tags.label("kind", Span(text, 0, len(text))), places, numbers, phrases, wishes, tags)


def _wishes(tags: Tags) -> list[Wish]:
    wishes = []
    for label, span, peak in _runs(tags, "wish"):
        if peak >= LEAST_WISH:
            topics = tags.of("topic", span)
            strength = tags.label("strength", span)
            wishes.append(Wish(span, topics, _stated_topics(span, topics), strength, label == "waived"))
    return [wish for wish in wishes if wish.is_waived or wish.clarity >= LEAST_CLARITY]


def _stated_topics(span: Span, topics: Probabilities) -> list[str]:
    """One topic can drown out another, as "small" does "beach" in "a small beach town"."""
    first, *others = topics
    stated = [first]
    for topic in others:
        is_possible = topics[topic] >= LEAST_CONFIRMED_TOPIC
        if topics[topic] >= LEAST_TOPIC or (is_possible and _has_a_word_for(topic, span)):
            stated.append(topic)
    return stated


def _has_a_word_for(topic: str, span: Span) -> bool:
    for word in set(span.words.split()):
        alone = tag(word, is_reply=False).of("topic", Span(word, 0, len(word)))
        if alone[topic] >= LEAST_TO_CONFIRM:
            return True
    return False


def _as_wished(place: Place, wishes: list[Wish]) -> Place:
    """A coast that is named inside a wish, as in "on the Oregon coast", is where they want to be."""
    is_a_coast = "coast" in (place.mention.kind, place.mention.part)
    is_wished = any(wish.span.overlaps(place.span) and not wish.is_waived for wish in wishes)
    if not (is_a_coast and is_wished):
        return place
    roles = {**place.roles, "in": place.roles["in"] + place.roles[NONE], NONE: 0}
    return replace(place, roles=_most_probable_first(roles))


def _places(tags: Tags) -> Iterator[Place]:
    for group in lists_of_areas(find_candidates(tags.text)):
        own_roles = [tags.of("place", mention.span) for mention in group]
        shared_roles = _mean(own_roles)
        for mention, own in zip(group, own_roles, strict=True):
            # The items of a list nearly always share a role, so the list has half of the say.
            roles = _mean([own, shared_roles])
            role = next(iter(roles))
            if mention.is_certain or role != NONE:
                qualifier = tags.label("qualifier", mention.span)
                is_state = len(group) > 1 and role in ("in", "no", "lean", "ok")
                named = _city_or_state(mention, role, "state" if is_state else qualifier)
                yield Place(named, roles, qualifier == "also")


def _without_contradictions(places: list[Place]) -> list[Place]:
    """Of an area that is required in one sentence and refused in another, keep the surer reading."""

    def is_overruled(place: Place) -> bool:
        return any(
            other.mention.names == place.mention.names
            and other.mention.part == place.mention.part
            and {other.role, place.role} == {"in", "no"}
            and other.roles[other.role] > place.roles[place.role]
            for other in places
        )

    return [place for place in places if place.mention.kind == "city" or not is_overruled(place)]


def _mean(distributions: list[Probabilities]) -> Probabilities:
    means = {label: fmean(one[label] for one in distributions) for label in distributions[0]}
    return _most_probable_first(means)


def _most_probable_first(probabilities: Probabilities) -> Probabilities:
    return dict(sorted(probabilities.items(), key=lambda pair: -pair[1]))


def _city_or_state(mention: Mention, role: str, qualifier: str) -> Mention:
    """New York and Washington each name both."""
    words = mention.span.words.lower()
    if words in ("new york", "nueva york") and (qualifier == "state" or role == "in"):
        return replace(mention, kind="state", names=("NY",))
    if words == "washington" and (qualifier == "town" or role in ("metro", "suburb", "like")):
        return replace(mention, kind="city", names=("Washington, DC",))
    return mention


def _number(tags: Tags, quantity: Quantity, places: list[Place]) -> Number:
    span = quantity.last_number
    roles = tags.of("number", span)
    if possible := _ROLES_BY_UNIT.get(quantity.unit.kind):
        roles = {role: roles[role] for role in roles if role in (NONE, "limit", *REVISIONS, *possible)}
    links = _links(tags, span, places)
    return Number(quantity, roles, tags.label("side", span), tags.label("earner", span), links)


def _links(tags: Tags, span: Span, places: list[Place]) -> list[tuple[Place, float]]:
    """Return the places that a number may belong to. Those in its own sentence shut out the others."""
    linkable = [place for place in places if place.role in LINKED_ROLES]
    before = sum(place.span.start < span.start for place in linkable)
    links = []
    for label, probability in tags.of("link", span).items():
        index = before + int(label) - (1 if int(label) > 0 else 0)
        if 0 <= index < len(linkable):
            links.append((linkable[index], probability))
    links = [link for link in links if link[0].span.overlaps(span.sentence)] or links
    total = sum(probability for _, probability in links) or 1
    return [(place, probability / total) for place, probability in links]


def _runs(tags: Tags, head: str) -> Iterator[tuple[str, Span, float]]:
    """Yield each stretch of words with one label other than none, and that label's highest probability."""
    words = []
    for start, end, positions in _words(tags):
        probabilities = tags.heads[head][positions].mean(axis=0)
        # Commas and line breaks part the items of a list, whatever the tagger makes of them.
        best = 0 if tags.text[start:end] in ",;\n" else int(probabilities.argmax())
        words.append((HEADS[head][best], start, end, float(probabilities[best])))
    for label, group in groupby(words, key=lambda word: word[0]):
        _, starts, ends, peaks = zip(*group, strict=True)
        span = Span(tags.text, starts[0], ends[-1])
        if label != NONE and any(character.isalnum() for character in span.words):
            yield label, span, max(peaks)


def _words(tags: Tags) -> list[tuple[int, int, list[int]]]:
    """Return where each word or sign starts and ends, and the positions of its tokens."""
    words: list[tuple[int, int, list[int]]] = []
    for position, (start, end) in enumerate(tags.tokens.offsets):
        if words and words[-1][1] == start and tags.text[start - 1 : start + 1].isalnum():
            words[-1] = (words[-1][0], end, [*words[-1][2], position])
        else:
            words.append((start, end, [position]))
    return words
