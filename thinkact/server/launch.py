"""Runs LangGraph's development server with thinkact's graphs, page and access rules."""

import contextlib
import logging
import os
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout
from langgraph_api.cli import run_server  # type: ignore[import-untyped]

from thinkact.errors import InputError, ThinkactError
from thinkact.server.access import allowed_origins
from thinkact.server.origins import LARGEST_REQUEST
from thinkact.util.environment import data_folder

# What langgraph.json lists, by module: an installed package has no such file.
GRAPHS = {
    "agent": "thinkact.graph.react:graph",
    "refine": "thinkact.graph.refine:graph",
    "reflexion": "thinkact.graph.reflexion:graph",
    "optimize": "thinkact.graph.optimize:graph",
}
USUAL_PORT = 2024
RUNS_AT_ONCE = 100


def free_port(host: str, port: int | None) -> int:
    """That port or, if none is asked for, the usual one or else any."""
    try:
        with socket.create_server((host, USUAL_PORT if port is None else port)) as listener:
            return int(listener.getsockname()[1])
    except OSError as error:
        if port is None:
            return free_port(host, 0)
        reason = str(error.strerror).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}:{port}: {reason}. "
            "Choose another --port, or a --host that is an IPv4 address of this machine."
        ) from None


def launch(host: str, port: int, on_ready: Callable[[Path], None]) -> None:
    """Blocks until the server is stopped. `on_ready` is given the log's path."""
    os.environ.setdefault("THINKACT_ALLOWED_MODELS", "")
    os.environ.setdefault("LOG_LEVEL", "WARNING")
    os.environ.setdefault("HTTP_MAX_REQUEST_BODY_BYTES", str(LARGEST_REQUEST))
    os.environ["LANGGRAPH_NO_VERSION_CHECK"] = "true"
    os.environ["THINKACT_HOME"] = str(data_folder().resolve())
    cors = {"allow_origins": allowed_origins(), "allow_methods": ["*"], "allow_headers": ["*"]}
    # The server keeps its state in the working folder, and logs to standard output.
    with _state_folder() as folder, contextlib.chdir(folder):
        log = folder / "server.log"
        threading.Thread(
            target=_when_listening, args=[host, port, lambda: on_ready(log)], daemon=True
        ).start()
        try:
            with log.open("w", encoding="utf-8") as stream, contextlib.redirect_stdout(stream):
                run_server(
                    host,
                    port,
                    graphs=GRAPHS,
                    n_jobs_per_worker=RUNS_AT_ONCE,
                    auth={"path": "thinkact.server.auth:auth", "disable_studio_auth": True},
                    http={
                        "app": "thinkact.server.app:app",
                        "cors": {**cors, "expose_headers": ["content-location"]},
                        "disable_webhooks": True,
                    },
                    allow_blocking=True,
                    timeout_graceful_shutdown=2,
                )
        except SystemExit:
            raise ThinkactError(f"The server did not start. Its log says why: {log}") from None


@contextlib.contextmanager
def _state_folder() -> Iterator[Path]:
    """Two servers in one folder would overwrite each other's conversations."""
    folder = data_folder() / "server"
    with contextlib.ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / "lock", blocking=False))
        except Timeout:
            logging.getLogger("thinkact").warning(
                "Another server is using %s, so this one's conversations will not be kept. "
                "To keep them, give it its own THINKACT_HOME.",
                folder,
            )
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="thinkact-")))
        except OSError as error:
            raise ThinkactError(f"Cannot use {folder}: {error.strerror}. Set THINKACT_HOME.") from None
        yield folder


def _when_listening(host: str, port: int, then: Callable[[], None]) -> None:
    while True:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1" if host == "0.0.0.0" else host, port)) == 0:
                return then()
        time.sleep(0.1)
