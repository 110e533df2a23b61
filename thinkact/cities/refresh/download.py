"""Saves one of a publisher's files."""

import logging
from pathlib import Path

import httpx

from thinkact.cities.refresh.files import MAX_BYTES
from thinkact.errors import ThinkactError


def download(address: str, folder: Path) -> Path:
    url = httpx.URL(address)
    path = folder / url.path.rpartition("/")[2]
    shown = url.copy_with(query=None)
    logging.getLogger("thinkact").warning("Downloading %s", shown)
    try:
        with (
            httpx.stream(
                "GET",
                url,
                headers={"User-Agent": "thinkact"},
                follow_redirects=True,
                timeout=httpx.Timeout(60, connect=10),
            ) as reply,
            path.open("wb") as file,
        ):
            if reply.status_code != httpx.codes.OK:
                raise ThinkactError(f"{shown} answered {reply.status_code} {reply.reason_phrase}.")
            for chunk in reply.iter_bytes():
                file.write(chunk)
                if file.tell() > MAX_BYTES:
                    raise ThinkactError(f"{shown} is over {MAX_BYTES // 10**6} MB.")
    except (httpx.HTTPError, OSError) as error:
        raise ThinkactError(f"Could not download {shown} ({error}).") from error
    return path
