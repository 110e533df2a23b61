"""Lays a request over the thread's earlier query: what it adds, changes or drops. The rest is kept."""

from dataclasses import replace

from thinkact.advisor.query.wishes import CATEGORIES, Limit, Query
from thinkact.advisor.reading import cues
from thinkact.advisor.reading import vocabulary as words
from thinkact.advisor.reading.mentions import Mention
from thinkact.advisor.reading.wording import Spot, attitude, has, pattern


def merged(
    new: Query, old: Query, text: str, mentions: list[Mention], waved_off: list[Query], pick: str | None
) -> Query:
    dropped = {preference.measure for query in waved_off for preference in query.preferences}
    dropped |= {limit.measure for query in waved_off for limit in query.limits}
    dropped |= {limit.measure for limit in old.limits if _is_dropped(limit, text, mentions)}
    limits = [_resized(limit, text) for limit in old.limits if limit.measure not in dropped]
    for mention in mentions:
        if mention.role == "indifferent":
            limits = [_opened_to(limit, mention, text) for limit in limits]
    if pick and has(cues.ANOTHER, text):
        new = replace(new, limits=(*new.limits, Limit("city", "not in", (pick,))))
    for limit in _tightest(new.limits):
        limits = _with(limits, limit, widen=has(cues.ALSO, text))
    preferences = {p.measure: p for p in old.preferences if p.measure not in dropped}
    if old.compare and new.preferences:  # "And which has the cooler summers?" asks afresh
        preferences = {}
    preferences |= {p.measure: p for p in sorted(new.preferences, key=lambda p: p.weight)}
    research = [topic for topic in old.research if not any(topic in query.research for query in waved_off)]
    compare = new.compare or (
        () if has(r"anywhere|elsewhere|else|other|neither|instead", text) else old.compare
    )
    if (
        len(new.compare) == 1
        and (old.compare or pick)
        and has(rf"{cues.ALSO}|(what|how) about|compare\w*", text)
    ):
        compare = (*(old.compare or (pick or "",)), *new.compare)
    wanted = {*preferences, *(limit.measure for limit in limits)}
    return Query(
        limits=tuple(limit for limit in limits if limit.value != ()),
        preferences=tuple(sorted(preferences.values(), key=lambda p: -p.weight)),
        compare=tuple(dict.fromkeys(compare)),
        like=new.like or old.like,
        research=tuple(dict.fromkeys([*new.research, *research])),
        ignore=tuple(
            sorted(
                key for key in {*old.ignore, *dropped} - wanted if key not in CATEGORIES and "(" not in key
            )
        ),
        unread=new.unread,
    )


def _tightest(limits: tuple[Limit, ...]) -> list[Limit]:
    """Of two limits on one side of a measure in one request, the one that keeps both."""
    kept: dict[tuple[str, str], Limit] = {}
    for limit in limits:
        key = (limit.measure, limit.op.rstrip("="))
        if key in kept and limit.measure in CATEGORIES:
            limit = replace(limit, value=(*kept[key].value, *limit.value))
        elif key in kept and (limit.value > kept[key].value) == ("<" in limit.op):
            continue
        kept[key] = limit
    return list(kept.values())


def _with(limits: list[Limit], new: Limit, widen: bool) -> list[Limit]:
    kept = []
    for old in limits:
        if new.measure not in CATEGORIES:
            crossed = old.measure == new.measure and (new.value < old.value) == ("<" in new.op)
            same = old.measure == new.measure or all(
                limit.measure.startswith("rent_") for limit in (old, new)
            )
            kept += [] if same and (old.op[0] == new.op[0] or crossed) else [old]
        elif (old.measure, old.op) == (new.measure, new.op):
            if widen or new.op == "not in":
                new = replace(new, value=tuple(dict.fromkeys([*old.value, *new.value])))
        elif old.measure == new.measure:
            kept.append(replace(old, value=tuple(name for name in old.value if name not in new.value)))
        elif not (old.op == new.op == "in" and {old.measure, new.measure} == {"state", "region"}):
            kept.append(old)
    return [*kept, new]


def _is_dropped(limit: Limit, text: str, mentions: list[Mention]) -> bool:
    if limit.measure in CATEGORIES:
        return limit.op == "in" and (
            has(cues.ANYWHERE, text) or _waves_off(f"{limit.measure.replace('_', ' ?')}|location", text)
        )
    if limit.measure.startswith("miles_to"):
        named = any(m.role == "indifferent" and m.names[0] in limit.measure for m in mentions)
        return named or _waves_off(f"distance|radius|near|close|{cues.RELATIVES}", text)
    written = words.NUMBER_CUES.get("rent_2br" if "rent_" in limit.measure else limit.measure, ("",))[0]
    written += "|budget|price|money|cap" if limit.measure.startswith(("rent", "home")) else ""
    return bool(written) and _waves_off(written.replace("city|cities|towns?|", ""), text)


def _waves_off(written: str, text: str) -> bool:
    spots = (Spot(text, *match.span()) for match in pattern(written).finditer(text))
    return any(attitude(spot) == "indifferent" or spot.before().endswith("any ") for spot in spots)


def _opened_to(limit: Limit, mention: Mention, text: str) -> Limit:
    """ "Texas is fine" lifts a ban or adds to a list, and "forget Texas" takes it off the list."""
    if limit.measure != mention.kind:
        return limit
    if limit.op == "in" and not set(mention.names) & set(limit.value):
        return replace(limit, value=(*limit.value, *mention.names))
    if limit.op == "in" and has("fine|ok|okay", Spot(text, mention.start, mention.end).after()):
        return limit
    return replace(limit, value=tuple(name for name in limit.value if name not in mention.names))


def _resized(limit: Limit, text: str) -> Limit:
    """The same budget, for another size of home."""
    sizes = pattern("([123])br").findall(text)
    return (
        replace(limit, measure=f"rent_{sizes[0]}br")
        if sizes and "rent_" in limit.measure and not limit.of_city
        else limit
    )
