"""llama.cpp's server, running inside this process."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

import httpx

from thinkact.errors import ModelError, PromptTooLongError
from thinkact.models.base import one_line
from thinkact.models.weights import UnavailableError


class Runtime:
    """Spoken to over loopback rather than called, because Python hears no Ctrl-C during a native call."""

    def __init__(self, path: Path, window: int, state_folder: Path, **overrides: Any) -> None:
        os.environ.setdefault("GOMP_SPINCOUNT", "3000")
        import xllamacpp

        key = secrets.token_urlsafe()
        params = xllamacpp.CommonParams()
        params.model.path = str(path)
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = overrides.pop("threads", 2)
        settings = {
            "n_ctx": window,
            "n_parallel": 1,
            "n_batch": 64,
            "cache_ram_mib": 0,
            "slot_save_path": f"{state_folder}{os.sep}",
            "warmup": False,
            "fit_params": False,
            "verbosity": -1,
            "hostnames": ["127.0.0.1"],
            "port": 0,
            "api_keys": [key],
            "ui": False,
            "n_threads_http": 2,
        }
        for name, value in (settings | overrides).items():
            setattr(params, name, value)
        try:
            self._server = xllamacpp.Server(params)
        except RuntimeError as error:
            raise UnavailableError(
                f"{path} will not load. It must be a whole GGUF chat model that fits in memory; "
                "if it was downloaded, delete it to download it again."
            ) from error
        self._client = httpx.Client(
            base_url=self._server.listening_address,
            headers={"Authorization": f"Bearer {key}"},
            timeout=None,
            trust_env=False,
            verify=False,
        )

    def post(self, route: str, **body: Any) -> Any:
        try:
            reply = self._client.post(route, content=json.dumps(body)).json()
        except httpx.HTTPError as error:
            raise ModelError(f"The embedded model stopped answering: {one_line(error)}.") from error
        if failure := reply.get("error"):
            kind = PromptTooLongError if failure["type"] == "exceed_context_size_error" else ModelError
            raise kind(f"The embedded model failed: {one_line(failure['message'])}.")
        return reply

    def tokens(self, messages: list[dict[str, str]]) -> list[int]:
        """The messages in the model's own chat format, up to where its reply begins."""
        text = self.post(
            "/apply-template", messages=messages, chat_template_kwargs={"enable_thinking": False}
        )
        tokens: list[int] = self.post("/tokenize", content=text["prompt"], add_special=True)["tokens"]
        return tokens
