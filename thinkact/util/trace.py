"""Shows steps on standard error as they happen."""

from collections.abc import Mapping
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from thinkact.util.text import printable, shorten

STYLES = {"Thought": ("cyan", "italic"), "Action": ("yellow", "bold"), "Observation": ("green", "dim")}
SHOWN_LENGTH = 900


def show_step(step: Mapping[str, Any]) -> None:
    label_style, text_style = STYLES.get(step["type"], ("magenta", ""))
    text = shorten(printable(step["content"]), SHOWN_LENGTH)
    console = Console(stderr=True)
    if not console.is_terminal:
        print(f"{step['type']:<12}" + text.replace("\n", "\n" + " " * 12), file=console.file, flush=True)
        return
    row = Table.grid()
    row.add_column(width=12, style=f"bold {label_style}")
    row.add_column(overflow="fold", style=text_style)
    row.add_row(Text(step["type"]), Text(text))
    console.print(row)
