import asyncio
import os
import signal
import time
from types import SimpleNamespace

import pytest
from hypothesis import settings
from xdist.scheduler import LoadFileScheduling

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would the processes that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the user's settings or stored data, or reaches a live service by accident."""
    for name in list(os.environ):
        if name.startswith(("THINKACT_", "AWS_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
            monkeypatch.delenv(name)
    for name, value in {
        "THINKACT_HOME": str(tmp_path / "home"),
        "THINKACT_OFFLINE": "1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGGRAPH_NO_VERSION_CHECK": "true",
    }.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(params=["sync", "async"])
def ask(request):
    """`ask(agent, question)`, once through `ask` and once through `aask`."""

    def run(agent, question="What now?", **options):
        if request.param == "sync":
            return agent.ask(question, **options)
        return asyncio.run(agent.aask(question, **options))

    return run


@pytest.fixture
def pauses(monkeypatch):
    """The waits for outside services. They are not slept, but move the clock that `retry` reads."""
    waits = []
    clock = SimpleNamespace(time=time.time, monotonic=lambda: time.monotonic() + sum(waits))
    monkeypatch.setattr("thinkact.util.retry.time", clock)
    monkeypatch.setattr("thinkact.util.retry.sleep", waits.append)
    return waits


def pytest_xdist_make_scheduler(config, log):
    """A file's tests go to one worker, and so do all the page's, which share a server and a browser."""

    class ByFile(LoadFileScheduling):
        def _split_scope(self, nodeid):
            return "page" if "server/page/" in nodeid else super()._split_scope(nodeid)

    return ByFile(config, log)
