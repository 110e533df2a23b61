"""The real HTTP client against a loopback mock of the MediaWiki API."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from scripted import Scripted, act, finish

from thinkact import Agent
from thinkact.errors import ToolError
from thinkact.tasks.wikipedia import wikipedia_task
from thinkact.tools.library.pages import page_tools
from thinkact.tools.library.wikipedia import Wikipedia
from thinkact.util.retry import time_limit

pytestmark = pytest.mark.usefixtures("pauses")

EXTRACT = "It is a mill. Two. Three.\nFour. Five.\n\n\n== History ==\nDr. Ames built it in 1820."
PAGES = {
    "Harrow Mill": {"title": "Harrow Mill", "extract": EXTRACT},
    "The old mill": {"title": "Harrow Mill", "extract": EXTRACT},
    "Harrow": {"title": "Harrow", "extract": "Harrow may refer to:", "pageprops": {"disambiguation": ""}},
    "Why? & How": {"title": "Why? & How", "extract": "A book."},
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        wiki, query = self.server, dict(parse_qsl(urlsplit(self.path).query))
        wiki.requests.append(query | {"agent": self.headers["User-Agent"]})
        wiki.active.append(self)
        wiki.crowds.append(len(wiki.active))
        time.sleep(wiki.delay)
        wiki.active.remove(self)
        status, headers, body = (
            wiki.faults.pop(0) if wiki.faults else (200, {}, {"query": self.answer(query)})
        )
        if status:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def answer(self, query):
        if "srsearch" in query:
            return {"search": [{"title": "Harrow"}, {"title": "Harrow Mill"}]}
        assert (query["redirects"], query["explaintext"], query["formatversion"]) == ("1", "1", "2")
        return {"pages": [PAGES.get(query["titles"], {"title": query["titles"], "missing": True})]}

    def log_message(self, *args):
        pass


@pytest.fixture
def wiki(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(requests=[], faults=[], active=[], crowds=[], delay=0)
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("THINKACT_WIKIPEDIA_URL", f"{server.url}/w/api.php")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("THINKACT_OFFLINE")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def search(query):
    return page_tools(Wikipedia())[0].run(query, {})


def test_the_agent_follows_a_redirect_and_looks_up_with_one_request_a_page(wiki, monkeypatch):
    monkeypatch.setenv("THINKACT_CONTACT", "me@example.org")
    model = Scripted(act("Search[The old mill]"), act("Lookup[built]"), finish("1820"))
    result = Agent(model, task=wikipedia_task(offline=False)).ask("When was the old mill built?")
    assert [step["content"] for step in result.trajectory if step["type"] == "Observation"] == [
        "Harrow Mill: It is a mill. Two. Three. Four. Five.",
        "(Result 1 / 1 in Harrow Mill) Dr. Ames built it in 1820.",
    ]
    assert result.sources == [{"title": "Harrow Mill", "url": f"{wiki.url}/wiki/Harrow_Mill"}]
    (request,) = wiki.requests
    assert request["agent"].startswith("thinkact/")
    assert "(me@example.org)" in request["agent"]


def test_a_disambiguation_page_gives_the_other_titles(wiki):
    assert search("Harrow").text == "Could not find one page for [Harrow]. Similar: [Harrow Mill]."


def test_a_missing_page_gives_similar_titles(wiki):
    assert search("Mills").text.endswith("Similar: [Harrow], [Harrow Mill].")


def test_a_title_in_other_letter_case_opens(wiki):
    assert search("harrow mill").text.startswith("Harrow Mill: It is")


def test_titles_stay_text(wiki):
    assert search("Why? & How").sources[0]["url"].endswith("/wiki/Why%3F_%26_How")
    assert search("Harrow Mill|Harrow").text.startswith("There is no page [Harrow Mill|Harrow].")
    assert not any("|" in request.get("titles", "") for request in wiki.requests)


@pytest.mark.parametrize(("status", "body"), [(429, "Slow down"), (200, {"error": {"code": "maxlag"}})])
def test_retry_after_is_honoured(wiki, status, body, pauses):
    wiki.faults = [(status, {"Retry-After": "39"}, body)]
    assert search("Harrow Mill").sources
    assert pauses == pytest.approx([39], abs=3)


@pytest.mark.parametrize("contact", ["", "me@example.org"])
def test_a_rate_limit_names_its_remedy_and_keeps_to_the_time_limit(wiki, contact, monkeypatch, caplog):
    monkeypatch.setenv("THINKACT_CONTACT", contact)
    wiki.faults = [(429, {"Retry-After": "31"}, "")] * 2
    with time_limit(60), pytest.raises(ToolError, match="busy") as caught:
        search("Harrow Mill")
    assert len(wiki.requests) == 2
    assert "Waiting" in caplog.text
    assert ("THINKACT_CONTACT" in caplog.text) == ("THINKACT_CONTACT" in str(caught.value)) == (not contact)


@pytest.mark.parametrize(
    "fault",
    [
        (429, {"Retry-After": "600"}, ""),
        (503, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, ""),
        (0, {}, ""),
    ],
    ids=["seconds", "date", "dropped connection"],
)
def test_a_long_wait_is_not_sat_out_and_wikipedia_is_left_alone(wiki, fault):
    wiki.faults, wikipedia = [fault], Wikipedia()
    for title in ("Harrow Mill", "Harrow"):
        with pytest.raises(ToolError, match="says nothing about whether the page exists"):
            wikipedia.open(title)
    assert len(wiki.requests) == 1


@pytest.mark.parametrize("limit", ["max_seconds", "tool_timeout"])
def test_a_run_does_not_wait_past_its_limits(wiki, limit, pauses):
    wiki.faults = [(429, {"Retry-After": "40"}, "")]
    model = Scripted(act("Search[Harrow Mill]"), finish("I could not check."))
    result = Agent(model, task=wikipedia_task(), **{limit: 30}).ask("When was the mill built?")
    assert "Wikipedia is busy" in result.trajectory[1]["content"]
    assert not pauses


def test_retries_end(wiki):
    wiki.faults = [(503, {"Retry-After": "0"}, "")] * 9
    with pytest.raises(ToolError, match="busy"):
        search("Harrow Mill")
    assert len(wiki.requests) == 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((403, {}, "No"), "HTTP 403"),
        ((200, {}, "<html>Sign in to the wifi</html>"), "no result"),
        ((200, {}, {"error": {"code": "toolong", "info": "Too long."}}), "Too long"),
    ],
)
def test_a_refusal_is_not_taken_for_a_missing_page_or_remembered(wiki, fault, cause):
    wiki.faults, wikipedia = [fault], Wikipedia()
    with pytest.raises(ToolError, match=cause):
        wikipedia.open("Harrow Mill")
    assert wikipedia.open("Harrow Mill")


def test_at_most_three_requests_run_at_once(wiki):
    wiki.delay = 0.1
    with ThreadPoolExecutor(9) as pool:
        assert all(pool.map(lambda _: Wikipedia().open("Harrow Mill"), range(9)))
    assert max(wiki.crowds) <= 3


@pytest.mark.parametrize("by_variable", [True, False])
def test_offline_sends_nothing(wiki, monkeypatch, by_variable):
    monkeypatch.setenv("THINKACT_OFFLINE", str(int(by_variable)))
    with pytest.raises(ToolError, match="offline"):
        Wikipedia(offline=not by_variable).open("Harrow Mill")
    assert not wiki.requests
