"""Wikipedia as a library of pages, through the MediaWiki API."""

import logging
import os
import re
import threading
import time
from collections import deque
from email.utils import parsedate_to_datetime
from functools import lru_cache
from importlib.metadata import version
from typing import Any
from urllib.parse import quote, urljoin

import httpx

from thinkact.errors import ToolError
from thinkact.tools.library.pages import SIMILAR_TITLES, Match, Page
from thinkact.tools.library.sentences import split_sentences
from thinkact.util.environment import is_offline

API_URL = "https://en.wikipedia.org/w/api.php"
ATTEMPTS = 3
LONGEST_WAIT = 10.0
"""When Wikipedia asks for more seconds than this, the model is told and the run carries on."""
UNREACHABLE_FOR = 30.0
CACHE_SECONDS = 3600

_AT_ONCE = threading.BoundedSemaphore(3)  # Wikimedia's limit is for a client, so all instances share it.
_EVERY_QUERY: dict[str, str | int] = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
_BUSY = ("maxlag", "ratelimited", "cirrussearch-too-busy-error")
_CARRY_ON = "That says nothing about whether the page exists. Answer from what you know, and say so."


class Wikipedia:
    def __init__(self, offline: bool = False) -> None:
        self._offline = offline
        self._url = os.environ.get("THINKACT_WIKIPEDIA_URL", "").strip() or API_URL
        self._resume_at = 0.0
        self._recent: deque[tuple[str, Page | None, float]] = deque(maxlen=128)

    def open(self, title: str) -> Page | None:
        # No title holds these, and the API would read some of them as a list of titles.
        if not title.strip() or len(title) > 255 or re.search(r"[|<>\[\]{}\x00-\x1f]", title):
            return None
        for asked, page, expiry in self._recent.copy():
            # After a redirect, Lookup asks by the page's own title.
            if title in (asked, page and page.title) and time.monotonic() < expiry:
                return page
        page = self._fetch(title)
        self._recent.append((title, page, time.monotonic() + CACHE_SECONDS))
        return page

    def similar(self, query: str) -> list[Match]:
        found = self._query(list="search", srsearch=query[:300], srlimit=SIMILAR_TITLES, srprop="")
        return [Match(hit["title"]) for hit in found.get("search", [])[:SIMILAR_TITLES]]

    def _fetch(self, title: str) -> Page | None:
        found = self._query(
            titles=title, prop="extracts|pageprops", ppprop="disambiguation", explaintext=1, redirects=1
        )
        page = (found.get("pages") or [{}])[0]
        if "extract" not in page or "disambiguation" in page.get("pageprops", {}):
            return None
        paragraphs = [line for line in page["extract"].splitlines() if not line.startswith("==")]
        return Page(
            page["title"],
            urljoin(self._url, "/wiki/" + quote(page["title"].replace(" ", "_"), safe="/:,()")),
            [sentence for paragraph in paragraphs for sentence in split_sentences(paragraph)],
        )

    def _query(self, **parameters: str | int) -> dict[str, Any]:
        if self._offline or is_offline():
            raise ToolError(f"Wikipedia cannot be read offline. {_CARRY_ON}")
        for attempt in range(ATTEMPTS):
            response = self._get(parameters)
            if response is None:
                break
            body = _json_object(response)
            error = body.get("error", {})
            if response.status_code in (429, 500, 502, 503, 504) or error.get("code") in _BUSY:
                self._pause(_retry_after(response, otherwise=0.5 * 2**attempt))
            elif response.is_success and body and not error:
                return dict(body.get("query", {}))
            else:
                problem = error.get("info") or f"HTTP {response.status_code}, and no result"
                raise ToolError(f"Wikipedia refused the request ({problem}). {_CARRY_ON}")
        raise ToolError(f"Wikipedia is busy or out of reach for now. {_CARRY_ON}")

    def _get(self, parameters: dict[str, str | int]) -> httpx.Response | None:
        """None while Wikipedia is to be left alone."""
        with _AT_ONCE:
            wait = self._resume_at - time.monotonic()
            if wait > LONGEST_WAIT:
                return None
            time.sleep(max(wait, 0))
            try:
                return _client().get(
                    self._url,
                    params=_EVERY_QUERY | parameters,
                    headers={"User-Agent": _user_agent()},
                )
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                logging.getLogger("thinkact").warning("Cannot reach Wikipedia at %s: %s", self._url, error)
                self._pause(LONGEST_WAIT + UNREACHABLE_FOR)
                return None

    def _pause(self, seconds: float) -> None:
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)


@lru_cache(maxsize=1)
def _client() -> httpx.Client:
    return httpx.Client(timeout=httpx.Timeout(10, connect=4), follow_redirects=True)


def _user_agent() -> str:
    contact = quote(os.environ.get("THINKACT_CONTACT", "").strip(), safe="@:/+ ")
    return f"thinkact/{version('thinkact')} ({contact or 'a ReAct agent'}) httpx/{httpx.__version__}"


def _json_object(response: httpx.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) and isinstance(body.get("error", {}), dict) else {}


def _retry_after(response: httpx.Response, otherwise: float) -> float:
    value = response.headers.get("Retry-After", "")
    try:
        return int(value) if value.isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return otherwise
