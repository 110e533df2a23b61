"""Writes the advisor's answer as Markdown."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from thinkact.advisor.answer.details import Details
from thinkact.advisor.query.wishes import listed


def answer_text(details: Details) -> str:
    names = [reason["name"] for reason in details["reasons"]]
    reasons = [f"- **{r['name']}**: {r['fits']}. Drawback: {r['drawback']}." for r in details["reasons"]]
    findings = [f"- [{_plain(f['title'])}]({f['url']}): {_plain(f['text'])}" for f in details["findings"]]
    notes = [_plain(note, keep="`") for note in details["notes"]]
    no_match = details["outcome"] == "no match"
    sections = [
        f"**{details['headline']}**",
        details["words"],
        *(notes if no_match else []),
        "The closest:" if no_match else "",
        "\n".join(reasons),
        "From the web:\n\n" + "\n".join(findings) if findings else "",
        table_text(names, details["table"]),
        f"How I read your request: {_plain(_reading(details))}.",
        "" if no_match else " ".join(notes),
    ]
    return "\n\n".join(filter(None, sections))


def table_text(names: Sequence[str], table: Sequence[dict[str, Any]], city_a_line: bool = False) -> str:
    """The figures side by side, each marked with its source, and then the sources."""
    sources: dict[str, list[dict[str, Any]]] = defaultdict(list)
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


def _caveats(rows: list[dict[str, Any]]) -> str:
    labels: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        if row["stand_in"]:
            labels[row["stand_in"]].append(row["label"])
    return "".join(
        f" {_capital(caveat)}." if "stand" in caveat else f" Stand-in for {listed(names)}: {caveat}."
        for caveat, names in labels.items()
    )


def _reading(details: Details) -> str:
    wishes = [*details["limits"], *details["preferences"], *details["other_wishes"]]
    return (
        "; ".join(dict.fromkeys(wish["text"] for wish in wishes)) or "no limits or preferences; tell me some"
    )


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _plain(text: str, keep: str = "") -> str:
    """Text from the web or the person, with nothing left in it that Markdown would obey."""
    return re.sub(r"[\\`*_\[\]<>|]", lambda mark: mark[0] if mark[0] in keep else f"\\{mark[0]}", text)
