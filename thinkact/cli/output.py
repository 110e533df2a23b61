"""Writes results to standard output, or to a file."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thinkact.errors import InputError
from thinkact.util.text import printable

if TYPE_CHECKING:
    from thinkact import Result

_ENDINGS = {
    "step_limit": "The run reached a limit, so this is its best answer so far.",
    "stuck": "The run was getting nowhere, so this is its best answer so far.",
}


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def print_markdown(text: str) -> None:
    """Laid out on a terminal, and as it stands in a pipe."""
    if not sys.stdout.isatty():
        print(printable(text))
        return
    from rich.console import Console
    from rich.markdown import Markdown

    # Addresses are shown, not hidden behind a link's text.
    Console(width=min(Console().width, 120)).print(Markdown(printable(text), hyperlinks=False))


def print_result(result: "Result", as_json: bool = False, quiet: bool = False) -> None:
    if as_json:
        print_json(result.to_dict())
        return
    if not quiet:
        print(file=sys.stderr)
    print_markdown(result.answer)
    sys.stdout.flush()
    notes = [_ENDINGS[result.status]] if result.status in _ENDINGS else []
    if not quiet:
        unlinked = [source for source in result.sources if source["url"] not in result.answer]
        # The advisor's answer already lists its sources.
        notes += [f"Source: {s['title']} ({s['url']})" for s in unlinked if "outcome" not in result.details]
        calls, seconds = result.usage["model_calls"], result.usage["seconds"]
        thread = f", thread {result.thread}" if result.thread else ""
        notes.append(f"{calls} model call{'s' * (calls != 1)}, {seconds:.1f} s{thread}")
    if notes:
        print(printable("\n".join(["", *notes])), file=sys.stderr)


def write_file(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
