"""A run's file: a line of settings, then a line for each episode as it ends."""

import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from typing_extensions import TypedDict

from thinkact.errors import InputError

VERSION = 1


class ScoredEpisode(TypedDict):
    """One method's episode on one item."""

    key: str
    """Tells the item from the others in its file."""
    id: str
    question: str
    gold: Any
    group: str
    scores: dict[str, float]
    round_scores: list[float]
    saw_gold: bool
    """The method was told how its attempts scored."""
    result: dict[str, Any] | None
    error: str | None


class Log:
    """The file is named after its settings, so a run with other settings never touches it."""

    def __init__(self, folder: Path, settings: dict[str, Any]) -> None:
        self.settings = {"version": VERSION, **settings}
        self.path = folder / f"{settings['task']}-{settings['method']}-{digest(self.settings)[:8]}.jsonl"

    @contextmanager
    def opened(self) -> Iterator[dict[str, ScoredEpisode]]:
        """Holds the file against other processes, and gives the outcomes that it has, by key."""
        lock = FileLock(self.path.with_name(f".{self.path.stem}.lock"), timeout=0)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout as error:
            raise InputError(f"Another run is writing {self.path}. Wait, or use another --out.") from error
        except OSError as error:
            raise InputError(f"Cannot write in {self.path.parent}: {error.strerror}.") from error
        try:
            yield self._read()
        finally:
            lock.release()

    def append(self, entry: ScoredEpisode | dict[str, Any]) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry, default=str) + "\n")

    def _read(self) -> dict[str, ScoredEpisode]:
        data = self.path.read_bytes() if self.path.exists() else b""
        whole = data[: data.rfind(b"\n") + 1]
        if len(whole) < len(data):
            # The run was killed as it wrote this line.
            with self.path.open("r+b") as file:
                file.truncate(len(whole))
        if not whole:
            self._tell_of_other_settings()
            self.append(self.settings)
            return {}
        settings, *lines = whole.splitlines()
        if _object(settings) != self.settings:
            raise InputError(f"{self.path} has another version or other settings. Move it, and run again.")
        outcomes: list[Any] = [_object(line) for line in lines]
        return {
            outcome["key"]: outcome
            for outcome in outcomes
            if outcome.keys() >= ScoredEpisode.__required_keys__
        }

    def _tell_of_other_settings(self) -> None:
        for path in sorted(self.path.parent.glob(f"{self.path.stem[:-8]}{'[0-9a-f]' * 8}.jsonl"))[-1:]:
            with path.open("rb") as file:
                other = _object(file.readline())
            differing = ", ".join(name for name, value in self.settings.items() if other.get(name) != value)
            logging.getLogger("thinkact").warning(f"Starting afresh: {path.name} differs in {differing}.")


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def _object(line: bytes) -> dict[str, Any]:
    """A damaged line reads as empty, so that its episode is run again."""
    with suppress(ValueError):
        if isinstance(value := json.loads(line), dict):
            return value
    return {}
