import importlib
import pkgutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from thinkact.cities import refresh


@pytest.fixture
def saved(tmp_path):
    """Puts files in a new folder."""

    def save(files):
        folder = tmp_path / f"saved{len(list(tmp_path.iterdir()))}"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    return save


@pytest.fixture
def publishers(monkeypatch):
    """One loopback server for every publisher. `files` maps the end of an address to its content."""
    site = SimpleNamespace(files={}, asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(self.path)
            content = next((content for end, content in site.files.items() if self.path.endswith(end)), None)
            if content == "hang up":
                return
            body = content.encode() if isinstance(content, str) else content or b""
            self.send_response(403 if content is None else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        site.address = f"http://127.0.0.1:{server.server_port}"
        for found in pkgutil.iter_modules(refresh.__path__):
            module = importlib.import_module(f"{refresh.__name__}.{found.name}")
            for name in vars(module).keys() & {"SITE", "MAP_SERVICE"}:
                monkeypatch.setattr(module, name, site.address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert all(
            url.startswith(site.address) for s in refresh.SOURCES for urls in s.downloads() for url in urls
        )
        monkeypatch.delenv("THINKACT_OFFLINE")
        yield site
        server.shutdown()
