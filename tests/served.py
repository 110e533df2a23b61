"""Real servers in processes of their own, on loopback and free ports."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[1]
THINKACT = [sys.executable, "-c", "import sys; from thinkact.cli.main import main; sys.exit(main())"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, folder, stop=signal.SIGTERM, **env):
    """The server's address. A module's fixture is made before `isolated`, so this isolates for itself."""
    private = ("THINKACT_", "AWS_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")
    env = {
        **{name: value for name, value in os.environ.items() if not name.startswith(private)},
        "THINKACT_HOME": str(folder),
        "THINKACT_OFFLINE": "1",
        "THINKACT_MODEL": "openai:mock",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGGRAPH_NO_VERSION_CHECK": "true",
        **env,
    }
    port, output = free_port(), folder / "output.txt"
    command = [*command, "--no-browser", "--port", str(port)]
    with output.open("w") as stream:
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=stream, stderr=stream)
    try:
        url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 120
        while not _is_up(url):
            assert server.poll() is None and time.monotonic() < deadline, output.read_text()
            time.sleep(0.2)
        yield url
    finally:
        server.send_signal(stop)
        try:
            server.wait(20)
        finally:
            server.kill()


def dev_server_in(folder, users_code, graph_names, **env):
    """`langgraph dev` on the project's own langgraph.json, with a user's graphs added."""
    config = json.loads((ROOT / "langgraph.json").read_text())
    config["graphs"] = {name: str(ROOT / path) for name, path in config["graphs"].items()}
    config["graphs"] |= {name: f"./mine.py:{variable}" for name, variable in graph_names.items()}
    (folder / "langgraph.json").write_text(json.dumps(config))
    (folder / "mine.py").write_text(users_code)
    return running([sys.executable, "-m", "langgraph_cli", "dev", "--no-reload"], folder, **env)


def _is_up(url):
    try:
        # Loading the certificates for each try would take CPU from the server that is starting.
        return httpx.get(f"{url}/ok", trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False
