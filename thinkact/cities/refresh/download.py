"""Saves one of a publisher's files, showing its size and progress."""

import json
import logging
import time
from pathlib import Path

import httpx
from tqdm import tqdm  # type: ignore[import-untyped]

from thinkact.cities.refresh.files import MAX_BYTES
from thinkact.errors import ThinkactError

TIMEOUT = httpx.Timeout(10, connect=4)
"""For each silence. A question waits on this, so a site that is down must cost only seconds."""
MAX_SECONDS = 900


class UnreachableError(ThinkactError):
    """The site gave no answer, so its other addresses are not worth a try."""


def download(address: str, folder: Path) -> Path:
    url = httpx.URL(address)
    path, shown = folder / (url.path.rpartition("/")[2] or "download"), url.copy_with(query=None)
    headers = {"User-Agent": "thinkact"}
    try:
        with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=TIMEOUT) as reply:
            if reply.status_code != httpx.codes.OK:
                raise ThinkactError(f"{shown} answered {reply.status_code} {reply.reason_phrase}.")
            _save(reply, path, str(shown))
    except httpx.TransportError as error:
        raise UnreachableError(f"Could not download {shown} ({error}).") from error
    except (httpx.HTTPError, OSError) as error:
        raise ThinkactError(f"Could not download {shown} ({error}).") from error
    return path


def download_linked(address: str, folder: Path) -> Path:
    """The file that the address links to. The link is signed, and lasts a few minutes."""
    try:
        [link] = json.loads(download(address, folder).read_bytes()).values()
        is_sound = httpx.URL(link).scheme == httpx.URL(address).scheme
    except (ValueError, TypeError, AttributeError, httpx.InvalidURL):
        is_sound = False
    if not is_sound:
        raise ThinkactError(f"{address} gave no link to the data.")
    return download(link, folder)


def _save(reply: httpx.Response, path: Path, shown: str) -> None:
    length = reply.headers.get("content-length", "")
    size, deadline = int(length) if length.isdecimal() else 0, time.monotonic() + MAX_SECONDS
    said = tqdm.format_sizeof(size, "B") if size else "size unknown"
    logging.getLogger("thinkact").warning("Downloading %s (%s)", shown, said)
    bar = tqdm(desc=path.name[:30], total=size or None, unit="B", unit_scale=True, leave=False, disable=None)
    with path.open("wb") as file, bar:
        for chunk in reply.iter_bytes():
            file.write(chunk)
            bar.update(reply.num_bytes_downloaded - bar.n)
            if max(size, file.tell()) > MAX_BYTES:
                raise ThinkactError(f"{shown} is over {MAX_BYTES // 10**6} MB.")
            if time.monotonic() > deadline:
                raise ThinkactError(f"{shown} took over {MAX_SECONDS // 60} minutes.")
