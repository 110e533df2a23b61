"""Writes the advisor's answer as Markdown."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from thinkact.advisor.answer.details import Details, TableRow
from thinkact.advisor.query.wishes import listed
from thinkact.cities.units import written


def answer_text(details: Details) -> str:
    names = [reason["name"] for reason in details["reasons"]]
    reasons = [f"- **{r['name']}**: {r['fits']}. Drawback: {r['drawback']}." for r in details["reasons"]]
    findings = [f"- [{_plain(f['title'])}]({f['url']}): {_plain(f['text'])}" for f in details["findings"]]
    notes = [_plain(note, keep="`") for note in details["notes"]]
    no_match = details["outcome"] == "no match"
    sections = [
        f"**{details['headline']}**",
        "\n".join(f"> - {_plain(warning, keep='`')}" for warning in details["warnings"]),
        marked(details["words"], details["opinions"]),
        *(notes if no_match else []),
        "The closest:" if no_match else "",
        "\n".join(reasons),
        _budget(details["budget"]) if details["budget"] else "",
        "From the web:\n\n" + "\n".join(findings) if findings else "",
        table_text(names, details["table"]),
        _reading(details),
        _background(details),
        "" if no_match else " ".join(notes),
    ]
    return "\n\n".join(filter(None, sections))


def table_text(names: Sequence[str], table: Sequence[TableRow], city_a_line: bool = False) -> str:
    """The figures side by side, each marked with its source, and then the sources."""
    sources: dict[str, list[TableRow]] = defaultdict(list)
    lines = [["", *names]]
    for row in table:
        source = f"{row['source']}, {row['year']}"
        sources[source].append(row)
        lines.append([f"{_capital(row['label'])} [{list(sources).index(source) + 1}]", *row["values"]])
    if city_a_line:
        lines = list(map(list, zip(*lines, strict=True)))
    credits = [
        f"{number}. {source}.{_caveats(rows)}" for number, (source, rows) in enumerate(sources.items(), 1)
    ]
    return "\n".join([grid(lines), "", *credits])


def grid(lines: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    ruled = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in ruled)


def _caveats(rows: list[TableRow]) -> str:
    labels: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        if row["stand_in"]:
            labels[row["stand_in"]].append(row["label"])
    return "".join(
        f" {_capital(caveat)}." if "stand" in caveat else f" Stand-in for {listed(names)}: {caveat}."
        for caveat, names in labels.items()
    )


def marked(words: str, opinions: Sequence[str]) -> str:
    for opinion in opinions:
        words = words.replace(opinion, f"{opinion}†", 1)
    return words + "\n\n† The model's own opinion: no source here supports it." * bool(opinions)


def _budget(budget: dict[str, Any]) -> str:
    labels = {"pay": "Pay", "state_tax": "Less state income tax", "rent": "Less rent", "left": "Left"}
    labels["left_at_local_prices"] = "Left, at local prices"
    cities = budget["cities"]
    lines = [
        [label, *("unknown" if city[key] is None else written(city[key], "dollars") for city in cities)]
        for key, label in labels.items()
        if any(city[key] is not None for city in cities)
    ]
    return f"{grid([['Your year', *(city['name'] for city in cities)], *lines])}\n\n{_plain(budget['basis'])}"


def _reading(details: Details) -> str:
    """Wishes that came from the same words share a line."""
    by_quote: dict[str, list[str]] = defaultdict(list)
    for wish in [*details["limits"], *details["preferences"], *details["other_wishes"]]:
        by_quote[wish["quote"]].append(_plain(wish["text"]))
    lines = [
        "; ".join(dict.fromkeys(t for t in texts if t != _plain(quote)) or ["to research"])
        + (f': "{_plain(quote)}"' if quote else " (not from your own words)" * (len(by_quote) > 1))
        for quote, texts in by_quote.items()
    ]
    if not any(by_quote):
        return f"How I read your request: {''.join(lines) or 'no limits or preferences; tell me some'}."
    return "How I read your request:\n\n" + "\n".join(f"- {line}" for line in lines)


def _background(details: Details) -> str:
    by_role: dict[str, list[str]] = defaultdict(list)
    for item in details["background"]:
        by_role[item["role"]].append(_plain(item["text"]))
    parts = [f"{listed(texts)} ({role})" for role, texts in by_role.items()]
    return f"Taken as background, not as limits: {'; '.join(parts)}." if parts else ""


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _plain(text: str, keep: str = "") -> str:
    """Text from the web or the person, with nothing left in it that Markdown would obey."""
    return re.sub(r"[\\`*_\[\]<>|]", lambda mark: mark[0] if mark[0] in keep else f"\\{mark[0]}", text)
