"""Fetches a source when one of its measures is first needed, once for all of a machine's processes."""

import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from thinkact.cities.measures import MEASURES
from thinkact.cities.refresh import SOURCES, from_publisher
from thinkact.cities.refresh.source import Publisher
from thinkact.cities.table import load_table
from thinkact.util.environment import data_folder, is_offline
from thinkact.util.lock import locked

RETRY_SECONDS = 6 * 3600
"""A source that failed is left alone for this long, unless `thinkact cities refresh` asks for it."""


def fetch(keys: Iterable[str]) -> None:
    sources = [source for source in _absent(keys) if not source.non_commercial]
    if sources and not is_offline():
        with ThreadPoolExecutor(len(sources)) as pool:  # so that several failures cost no longer than one
            list(pool.map(_fetch_once, sources))


def why_absent(keys: Iterable[str]) -> list[str]:
    """Sentences on why these measures' sources are not on this machine, and how to get them."""
    notes, waiting = [], []
    for source in _absent(keys):
        command = f"`thinkact cities refresh {source.short_name}`"
        if source.non_commercial:
            notes.append(f"{source.name} is for non-commercial use only, so it is fetched only by {command}.")
        elif failure := _recent_failure(source):
            notes.append(f"Fetching {source.name} failed. {failure} Or try again with {command}.")
        elif not source.improves:
            waiting.append(source)
    if waiting:
        names, short = "; ".join(s.name for s in waiting), " ".join(s.short_name for s in waiting)
        notes.append(f"Not fetched yet: {names}. Ask while online, or run `thinkact cities refresh {short}`.")
    return notes


def _absent(keys: Iterable[str]) -> list[Publisher]:
    measures, asked = load_table().measures, MEASURES.keys() & set(keys)
    lacking = {MEASURES[key].source for key in asked if key not in measures}
    return [
        source
        for source in SOURCES
        if source.name in lacking
        or any(source.name not in measures[key].source for key in asked & set(source.improves))
    ]


def _fetch_once(source: Publisher) -> None:
    path = _failure_path(source)
    # With nowhere to keep the figures, the answer says that they were not fetched.
    with suppress(OSError), locked(path.with_suffix(".lock"), notice=f"Waiting for {source.name}."):
        is_due = source in _absent(MEASURES) and not _recent_failure(source)
        if is_due and (error := from_publisher(source).error):
            path.write_text(error, encoding="utf-8")


def _recent_failure(source: Publisher) -> str:
    path = _failure_path(source)
    try:
        return path.read_text(encoding="utf-8") if time.time() - path.stat().st_mtime < RETRY_SECONDS else ""
    except OSError:
        return ""


def _failure_path(source: Publisher) -> Path:
    return data_folder() / "city-fetches" / f"{source.short_name}.failed"
