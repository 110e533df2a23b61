import json
import tarfile

import pytest
from mocks import openai_server
from released.record import HERE


@pytest.fixture(scope="session")
def unpack():
    """`unpack(folder)` puts the release's data there, and gives what the release showed of it."""

    def into(folder):
        with tarfile.open(HERE / "data.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        return json.loads((folder / "shown.json").read_text())

    return into


@pytest.fixture
def mock(monkeypatch, tmp_path):
    """The default model, in a working folder of the test's own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("THINKACT_MODEL", "openai:mock")
    with openai_server() as server:
        yield server
