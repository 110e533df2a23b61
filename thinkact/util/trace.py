"""Shows steps on standard error as they happen."""

from collections.abc import Mapping
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from thinkact.util.text import printable, shorten

STYLES = {"Thought": ("cyan", "italic"), "Action": ("yellow", "bold"), "Observation": ("green", "dim")}
SHOWN_LENGTH = 900


def show_step(step: Mapping[str, Any]) -> None:
    console = Console(stderr=True)
    if console.is_terminal:
        console.print(_row(step))
    else:
        print(
            f"{step['type']:<12}" + _text(step).replace("\n", "\n" + " " * 12), file=console.file, flush=True
        )


def _text(step: Mapping[str, Any]) -> str:
    return shorten(printable(step["content"]), SHOWN_LENGTH)


def _row(step: Mapping[str, Any]) -> Table:
    label_style, text_style = STYLES.get(step["type"], ("magenta", ""))
    row = Table.grid()
    row.add_column(width=12, style=f"bold {label_style}")
    row.add_column(overflow="fold", style=text_style)
    row.add_row(Text(step["type"]), Text(_text(step)))
    return row


class Trace:
    """Shows a run's events. On a terminal, a Thought grows in place as it is written."""

    def __init__(self, verbose: bool) -> None:
        self._verbose, self._thought = verbose, ""
        self._live: Live | None = None
        self.is_live = verbose and Console(stderr=True).is_terminal

    def show(self, event: Mapping[str, Any]) -> None:
        if not self._verbose or event["type"] == "Answer":
            return
        if "delta" not in event:
            self.close()
            show_step(event)
            return
        if not self._live:
            self._live = Live(
                console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._live.start()
        self._thought += event["delta"]
        self._live.update(_row({"type": "Thought", "content": self._thought}), refresh=True)

    def close(self) -> None:
        if self._live:
            self._live.stop()
        self._live, self._thought = None, ""
