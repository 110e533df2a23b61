"""Reads the labelled requests of `data/`, in the format that LABELS.md gives."""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parent / "data"

_LABELLED = re.compile(r"\{([^{}|]+)\|([^{}|]+)\}")


@dataclass(frozen=True)
class Mark:
    """A labelled span."""

    start: int
    end: int
    labels: tuple[str, ...]
    links: tuple[str, ...]
    """The words of the places that a number belongs to."""


@dataclass(frozen=True)
class Example:
    """One labelled request."""

    kind: str
    markup: str
    is_basic: bool
    """Whether it was labelled with the basic files' subset of the labels."""
    is_reply: bool

    @property
    def is_held_out(self) -> bool:
        """One in twenty of the fully labelled requests is kept for scoring."""
        return not self.is_basic and zlib.crc32(self.markup.encode()) % 20 == 0

    def parse(self) -> tuple[str, list[Mark]]:
        """Return the plain text and its labelled spans."""
        text = ""
        marks = []
        position = 0
        for match in _LABELLED.finditer(self.markup):
            text += self.markup[position : match.start()]
            labels, *links = match[2].split("@")
            marks.append(Mark(len(text), len(text) + len(match[1]), tuple(labels.split(",")), tuple(links)))
            text += match[1]
            position = match.end()
        return text + self.markup[position:], marks


def read_examples(folder: str) -> list[Example]:
    """Return the requests in one folder of `data/`."""
    examples = []
    for path in sorted((DATA / folder).glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            kind, _, markup = line.partition("\t")
            is_reply = kind == "reply" or path.stem == "short_follow_ups"
            examples.append(Example(kind, markup.replace("\\n", "\n"), folder == "basic", is_reply))
    return examples
