"""Downloads from the Hugging Face hub."""

import logging
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from tqdm import tqdm  # type: ignore[import-untyped]

from thinkact.errors import ModelError, UnavailableError
from thinkact.models.base import one_line

log = logging.getLogger("thinkact")

USUAL_QUANTISATIONS = ("Q4_K_M", "Q4_0", "Q8_0")


def choose_gguf(repo: str, quantisation: str) -> str:
    with _explained(repo):
        listed = hub.list_repo_files(repo)
    # Projectors for images, and the parts of a split file, are no use alone.
    files = [name for name in listed if name.endswith(".gguf") and not re.search(r"mmproj|-of-\d+\.", name)]
    for wanted in [quantisation] if quantisation else USUAL_QUANTISATIONS:
        if matches := [name for name in files if re.search(rf"(^|[-._/]){wanted}\.gguf$", name, re.I)]:
            return min(matches, key=len)
    if not files:
        raise ModelError(f"{repo} holds no single-file GGUF model. Such repositories often end in -GGUF.")
    if len(files) == 1 and not quantisation:
        return files[0]
    raise ModelError(f"Choose a file with local:{repo}/FILE. There are: {one_line(', '.join(files))}.")


def download(repo: str, files: Sequence[str], folder: Path) -> None:
    with _explained(repo):
        size = sum(hub.get_hf_file_metadata(hub.hf_hub_url(repo, name)).size or 0 for name in files)
        log.warning("Downloading %s (%sB) to %s. This happens once.", repo, _bytes(size), folder.parent)
        for name in files:
            hub.hf_hub_download(repo, name, local_dir=folder, tqdm_class=_Progress)


def _bytes(size: int) -> str:
    return f"{size / 1e9:.1f} G" if size >= 1e9 else f"{size / 1e6:.0f} M"


class _Progress(tqdm):  # type: ignore[misc]
    """A bar for the large files only, redrawn seldom when it goes to a log."""

    def __init__(self, *args: Any, **options: Any) -> None:
        options.pop("name", None)
        options["disable"] = (options.get("total") or 0) < 10_000_000
        super().__init__(*args, **options | {"mininterval": 0.2 if sys.stderr.isatty() else 10})


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    """One error of ours in place of the library's errors and advice."""
    library = logging.getLogger("huggingface_hub")
    level = library.level
    library.setLevel(logging.ERROR)
    try:
        yield
    except Exception as error:
        cause = error.__cause__ if isinstance(error, LocalEntryNotFoundError) else error
        status = cause.response.status_code if isinstance(cause, HfHubHTTPError) else None
        if status in (401, 403, 404, 410, 451):
            raise UnavailableError(
                f"The hub refused {repo} (HTTP {status}). Check the name; a gated model needs HF_TOKEN."
            ) from error
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
            raise  # the disk, not the hub
        raise ModelError(
            f"Cannot download {repo}: {one_line(cause or error)}. "
            "Check the network and try again, or name a GGUF file with local:PATH."
        ) from error
    finally:
        library.setLevel(level)
