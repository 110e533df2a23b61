"""An OpenAI-compatible endpoint on loopback, so that each library is heard through its real client."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from benchmarks.peers.script import Reply

Json = dict[str, Any]


class RefusalError(Exception):
    """Raised with an HTTP status, OpenAI's code for the error, and a message."""


def completion(reply: Reply, finish_reason: str = "") -> Json:
    reason = finish_reason or ("tool_calls" if reply.tool else "stop")
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [{"index": 0, "message": reply.message(), "finish_reason": reason}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }


def prompt_of(request: Json) -> str:
    """What a provider reads, in the order in which it caches it."""
    parts = [*request.get("tools", []), *request["messages"]]
    return "".join(json.dumps(part, separators=(",", ":")) for part in parts)


@contextmanager
def serving(respond: Callable[[Json], Json]) -> Iterator[str]:
    """Gives the base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                status, body = 200, respond(request)
            except RefusalError as refusal:
                status, code, message = refusal.args
                body = {"error": {"type": "invalid_request_error", "code": code, "message": message}}
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
