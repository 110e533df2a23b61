"""What the environment variables and the platform decide."""

import os
from pathlib import Path

import platformdirs


def default_model() -> str:
    return os.environ.get("THINKACT_MODEL", "").strip() or "local"


def is_offline() -> bool:
    return os.environ.get("THINKACT_OFFLINE", "").strip().lower() not in ("", "0", "false", "no")


def data_folder() -> Path:
    """Where threads and other stored data live."""
    home = os.environ.get("THINKACT_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("thinkact", appauthor=False)


def cache_folder() -> Path:
    """Where models and other things that can be made again live."""
    return platformdirs.user_cache_path("thinkact", appauthor=False)
