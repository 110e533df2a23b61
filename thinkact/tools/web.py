"""Search: DuckDuckGo, through langchain-community."""

import logging
import random
import re
import threading
import time
import warnings
from functools import cache, lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

from thinkact.errors import InputError, ToolError
from thinkact.tools.base import Tool, ToolResult
from thinkact.util.environment import is_offline
from thinkact.util.text import printable, shorten

log = logging.getLogger("thinkact")

PAUSES = (0.7, 2.0)
"""Seconds before each further try."""
OUTAGE_SECONDS = 120
CACHE_SECONDS = 3600
LONGEST_QUERY = 500
USEFUL_SNIPPET = 180
"""A further result is shown only if each can have this many characters."""

_ADVICE = (
    "Do not search again. Answer from your other tools or what you know, and say what you could not check."
)


class SearchUnavailableError(ToolError):
    """Offline, or with no network."""


class WebResult(NamedTuple):
    title: str
    url: str
    snippet: str


def web_search(max_length: int = 1000, offline: bool = False) -> Tool:
    if max_length < 1:
        raise InputError(f"search_max_length must be at least 1, not {max_length}.")

    def search(query: str) -> ToolResult:
        if offline or is_offline():
            raise SearchUnavailableError(f"Search is switched off: this run is offline. {_ADVICE}")
        query = _one_line(query)
        if not 0 < len(query) <= LONGEST_QUERY:
            raise ToolError(f"Search needs a few keywords, {LONGEST_QUERY} characters at most.")
        return _fit(_searcher.find(query), max_length)

    description = "Searches the web, and gives the top results' titles, links and snippets."
    if offline or is_offline():
        description = "Unavailable, because this run is offline. Do not use it."
    return Tool("Search", description, search, argument="query")


class Searcher:
    """What the process has learned: earlier results, and whether there is a network."""

    def __init__(self) -> None:
        self._cached = lru_cache(256)(lambda query, period: self._ask_patiently(query))
        self._down_until = 0.0
        self._lock = threading.Lock()

    def find(self, query: str) -> list[WebResult]:
        return self._cached(query, time.monotonic() // CACHE_SECONDS)

    def _ask_patiently(self, query: str) -> list[WebResult]:
        from ddgs.exceptions import DDGSException, TimeoutException

        timeouts = 0
        for pause in (0, *PAUSES):
            time.sleep(pause * random.uniform(0.8, 1.2))
            if time.monotonic() < self._down_until:
                raise self._outage()
            try:
                hits = self._ask(query)
            except DDGSException as error:
                timeouts += isinstance(error, TimeoutException)
                if timeouts == 2 or re.match("DNSError|ConnectError", str(error)):
                    raise self._outage() from error
            else:
                self._down_until = 0.0
                if hits:
                    return hits
        # ddgs reports a rate limit and an empty page in the same words.
        raise ToolError(
            "The search engine did not answer, and may be limiting requests. "
            "That says nothing about the topic. Try other words once, or carry on without it."
        )

    def _ask(self, query: str) -> list[WebResult]:
        with self._lock:  # Silencing a warning is not thread-safe.
            wrapper = _wrapper()
        return [
            WebResult(
                _one_line(found["title"]) or "Untitled",
                # ddgs decodes links, which can leave anything in them.
                quote(found["link"], safe="%/:?#[]@!$&'()*+,;="),
                _one_line(found["snippet"]),
            )
            for found in wrapper.results(query, max_results=8)
            if re.match(r"https?://\w", found["link"], re.I)
        ]

    def _outage(self) -> SearchUnavailableError:
        with self._lock:
            if not self._down_until:
                log.warning("Web search cannot reach the network. Carrying on without it.")
            if time.monotonic() >= self._down_until:
                self._down_until = time.monotonic() + OUTAGE_SECONDS
        return SearchUnavailableError(f"Search cannot reach the network. {_ADVICE}")


_searcher = Searcher()


@cache
def _wrapper() -> Any:
    with warnings.catch_warnings(action="ignore"):  # The package announces its retirement on import.
        from langchain_community.utilities.duckduckgo_search import DuckDuckGoSearchAPIWrapper
    # Its defaults are the past year only, and whichever engine answers.
    return DuckDuckGoSearchAPIWrapper(region="us-en", time=None, backend="duckduckgo")


def _fit(hits: list[WebResult], max_length: int) -> ToolResult:
    shown: list[WebResult] = []
    for hit in hits:
        title_room = min(100, max_length - len(_line(WebResult("", hit.url, ""))))
        hit = hit._replace(title=_cut(hit.title, title_room))
        if hit.title and (not shown or len(_lines([*shown, hit], USEFUL_SNIPPET)) <= max_length):
            shown.append(hit)
    if not shown:  # There is no room for any link.
        return ToolResult(_cut(hits[0].snippet or hits[0].title, max_length))
    longest = max(len(hit.snippet) for hit in shown)
    texts = (_lines(shown, room) for room in range(min(longest, max_length), -1, -1))
    text = next(text for text in texts if len(text) <= max_length)
    return ToolResult(text, [{"title": hit.title, "url": hit.url} for hit in shown])


def _lines(hits: list[WebResult], snippet_room: int) -> str:
    return "\n".join(_line(hit._replace(snippet=_cut(hit.snippet, snippet_room))) for hit in hits)


def _line(hit: WebResult) -> str:
    return f"{hit.title} ({hit.url}): {hit.snippet}".rstrip()


def _cut(text: str, length: int) -> str:
    """Half a link is worse than none."""
    return re.sub(r"\s?\b(https?:|www\.)\S*…$", "…", shorten(text, length)) if length > 0 else ""


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
