import shutil

import httpx
import pytest
from mocks import openai_server
from playwright.sync_api import expect, sync_playwright
from served import THINKACT, running
from server.page.driver import TOKENS, Model

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@pytest.fixture(scope="package")
def model():
    return Model()


@pytest.fixture(scope="package")
def url(tmp_path_factory, model):
    tokens = ",".join(f"{name}:{token}" for name, token in TOKENS.items())
    folder = tmp_path_factory.mktemp("page")
    with (
        openai_server(model) as mock,
        running([*THINKACT, "serve"], folder, THINKACT_TOKENS=tokens, **mock.env) as url,
    ):
        yield url


@pytest.fixture(scope="package")
def api(url):
    headers = {"Authorization": f"Bearer {TOKENS['ann']}"}
    with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, url, model):
    """Opens the page. Every test also shows that it throws nothing, and asks no other host for anything."""
    contexts, faults = [], []

    def open_page(user="ann", **options):
        token = [{"name": "thinkact-token", "value": TOKENS[user]}] if user else []
        state = {"origins": [{"origin": url, "localStorage": token}]}
        context = browser.new_context(storage_state=state, reduced_motion="reduce", **options)
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda sent: sent.url.startswith((url, "file:")) or faults.append(sent.url))
        page = context.new_page()
        page.goto(f"{url}/app")
        return page

    model.release.clear()
    model.is_holding.clear()
    model.prompts.clear()
    yield open_page
    model.release.set()
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(visit):
    return visit()
