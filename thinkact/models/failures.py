"""What a provider's exception means: whether to try again, and what to tell the user if not."""

import os
import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from thinkact.errors import ModelError, PromptTooLongError
from thinkact.models.base import one_line

TRIES = 7
TRIES_TO_CONNECT = 3
FIRST_PAUSE = 0.3
LONGEST_PAUSE = 60

# Each provider has its own classes, so these match the names of the classes as well as the message.
_THROTTLED = "throttl|rate.?limit|too many requests"
_OUT_OF_CREDIT = "insufficient_quota|credit balance"
_UNREACHABLE = "ConnectionRefused|ConnectError|ConnectTimeout|EndpointConnectionError|gaierror|SSLError"
_PASSING = (
    "timeout|timed out|Connection(Closed|Reset|Aborted)?Error|RemoteProtocol|ReadError|ModelAPIError"
    "|Incomplete(Read|Stream)|ResponseStreaming|overloaded|Service.?Unavailable|InternalServer|ModelNotReady"
)
_OVERFLOW = (
    "ContextOverflow|context.(length|size|window|limit)|(input|prompt|request) is too (long|large)"
    "|too many (input|total text) (tokens|bytes)|input token count|maximum (model|prompt) length"
)
_FILTERED = "ModelRefusalError|content_filter|content_policy_violation"

# The first whose pattern matches is the remedy.
_BEDROCK_REMEDIES = {
    "NoCredentials|PartialCredentials|ProfileNotFound": (
        "Run `aws configure`, set AWS_PROFILE or AWS_BEARER_TOKEN_BEDROCK, or use --model local."
    ),
    "Expired|UnrecognizedClient|InvalidSignature|security token|SSO|API key": (
        "Renew or correct your AWS credentials, for example with `aws sso login`."
    ),
    "end of its life|end.of.life|legacy|deprecated|retired": (
        "This model is retired: name a current one with --model bedrock:ID."
    ),
    "AccessDenied|use case details": (
        "Enable model access in the Bedrock console for this region, and allow bedrock:InvokeModel."
    ),
    "ResourceNotFound|model identifier|on-demand throughput": (
        "Name a model with --model bedrock:ID, whose prefix (us., eu., global.) suits your AWS region."
    ),
}
_REMEDIES = {
    _OUT_OF_CREDIT: "Add credit to the account.",
    "status 401|api.?key|Authentication": "Check the provider's API key, such as OPENAI_API_KEY.",
    "status 403": "Check that this key may use this model.",
    "status 404": "Check the model's name, and that a server's base URL ends in /v1.",
    _UNREACHABLE: "Check the network, or that the server is running at that address.",
    _THROTTLED: "Wait a minute, or ask for a higher rate limit.",
    rf"status 5\d\d|{_PASSING}": "Try again later.",
}


class Failure:
    def __init__(self, error: BaseException) -> None:
        self._chain = [error]
        while len(self._chain) < 8 and (cause := self._chain[-1].__cause__):
            self._chain.append(cause)
        self._status, self._headers = next(filter(None, map(_http_response, self._chain)), (0, {}))
        classes = " ".join(kind.__name__ for link in self._chain for kind in type(link).__mro__)
        self._evidence = f"status {self._status} {getattr(error, 'code', '')} {classes} {str(error)[:2000]}"

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._evidence, re.IGNORECASE))

    @property
    def filtered(self) -> bool:
        return self.mentions(_FILTERED)

    @property
    def cause(self) -> str:
        error = self._chain[0]
        body = getattr(error, "body", None)
        said = body.get("message") if isinstance(body, dict) else None
        text = f"HTTP {self._status}: {said}" if said and self._status else str(error) or type(error).__name__
        if not self._status and (url := getattr(getattr(error, "request", None), "url", None)):
            text = f"{text.rstrip('.')} at {url}"
        text = re.sub(r"An error occurred \((\w+)\) when calling [^:]*(: 0\))?", r"\1", text)
        for name, secret in os.environ.items():
            if re.search("_KEY|_TOKEN", name) and len(secret) >= 8:
                text = text.replace(secret, "***")
        return one_line(re.sub(r"(?<=://)[^/\s@]+@", "", text))

    def pause(self, tries: int) -> float | None:
        """The seconds to wait after this many failed tries, or None to give up."""
        if tries >= self._tries_allowed() or (asked := self._retry_after()) > LONGEST_PAUSE:
            return None
        return asked + FIRST_PAUSE * 2.0 ** (0 if asked else tries - 1) * random.uniform(0.5, 1)

    def explain(self, model: str, bedrock: bool) -> ModelError:
        if self._overflowed():
            return PromptTooLongError(f"The prompt is too long for {model}: {self.cause}.")
        remedies = (_BEDROCK_REMEDIES if bedrock else {}) | _REMEDIES
        remedy = next((remedy for pattern, remedy in remedies.items() if self.mentions(pattern)), "")
        if (asked := self._retry_after()) > LONGEST_PAUSE:
            remedy = f"The provider asks for a wait of {asked:.0f} seconds."
        return ModelError(f"{model} failed: {self.cause}. {remedy}".rstrip())

    def _overflowed(self) -> bool:
        return self._status == 413 or (self.mentions(_OVERFLOW) and self._status != 429)

    def _tries_allowed(self) -> int:
        if self._overflowed() or self.mentions(_OUT_OF_CREDIT):
            return 1
        if self._status:
            passing = self._status in (408, 424, 429) or self._status >= 500
            return TRIES if passing or self.mentions("ThrottlingException") else 1
        if self.mentions(_UNREACHABLE):
            return TRIES_TO_CONNECT
        return TRIES if self.mentions(f"{_THROTTLED}|{_PASSING}") else 1

    def _retry_after(self) -> float:
        value = self._headers.get("retry-after", "")
        with suppress(ValueError):
            return max(0.0, float(value))
        with suppress(ValueError):
            return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
        return 0.0


def _http_response(error: BaseException) -> tuple[int, Mapping[str, str]] | None:
    """The status and headers, from wherever botocore, httpx and the others keep them."""
    response: Any = getattr(error, "response", None)
    if isinstance(response, dict):
        metadata = response.get("ResponseMetadata", {})
        return metadata.get("HTTPStatusCode", 0), metadata.get("HTTPHeaders", {})
    for holder, name in ((error, "status_code"), (response, "status_code"), (error, "code")):
        if isinstance(status := getattr(holder, name, None), int) and status >= 400:
            return status, getattr(response, "headers", None) or {}
    return None
