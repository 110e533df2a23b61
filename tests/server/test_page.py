"""The page, in Chromium, against `thinkact serve` and a mock model."""

import re
import shutil
import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from mocks import Failure, openai_server
from playwright.sync_api import expect, sync_playwright
from scripted import act, finish, thought
from served import THINKACT, running

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH")

TOKEN = "t" * 20
MARKUP = '<img src=x onerror="document.title=1"> <b>bold</b>'
QUERIES = {
    "outdoor": "high mountains_ft; high sunshine",
    "family": "rent_2br <= 1500; miles_to(Chicago, IL) <= 250; region in Midwest; high degree_percent",
    "impossible": "rent_2br <= 900; population >= 1000000",
    "far apart": "compare Anchorage, AK | Honolulu, HI | Augusta, ME | El Paso, TX; low rent_2br",
    "slowly": "low rent_2br",
}

may_finish = threading.Event()


def model(request):
    last = request.body["messages"][-1]["content"]
    if not last.startswith("Question"):
        if "slowly" in request.prompt:
            may_finish.wait(60)
        pick = re.search(r"(?:\n|\\n)(.+?, [A-Z]{2}):", last)[1]
        return finish("No city meets every limit." if "No city" in last else f"{pick} suits you best.")
    if "break" in last:
        return Failure(401)
    if exact := re.search(r"Cities\[.*?\]", last):
        return act(exact[0])
    query = next(query for word, query in QUERIES.items() if word in last)
    return f"{thought(f'Turn this into a query. {MARKUP}')}\n{act(f'Cities[{query}]')}"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    with (
        openai_server(model) as mock,
        running([*THINKACT, "serve"], folder, THINKACT_TOKENS=f"ann:{TOKEN}", **mock.env) as url,
    ):
        yield url


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, url):
    """Signed in. Every test also shows that the page throws nothing and asks no other host for anything."""
    token = {"origin": url, "localStorage": [{"name": "thinkact-token", "value": TOKEN}]}
    context = browser.new_context(storage_state={"origins": [token]}, reduced_motion="reduce")
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    may_finish.clear()
    page.goto(f"{url}/app")
    yield page
    may_finish.set()
    context.close()
    assert faults == []


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")


def answered(page, count=1):
    expect(page.locator(".answer")).to_have_count(count)
    return page.locator(".turn").last


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert [(one["id"], one["nodes"][0]["html"]) for one in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def tab_to(page, name):
    target = page.get_by_role("button", name=name).first
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("button => button === document.activeElement"):
            return
    pytest.fail(f"Tab never reaches {name}")


def test_steps_arrive_live_outlast_a_reload_and_fold_away(page):
    ask(page, "Somewhere cheap, slowly")
    for _ in ("live", "reloaded"):
        expect(page.locator(".step .kind")).to_have_text(["Thought", "Action", "Observation"])
        expect(page.get_by_role("button", name="Stop")).to_be_visible()
        page.reload()
    expect(page.locator(".step").first).to_be_visible()
    may_finish.set()
    expect(answered(page).locator(".step").first).to_be_hidden()


def test_an_answer_has_a_map_a_sourced_table_and_a_chart(page):
    ask(page, "Near my family")
    turn = answered(page)
    count = turn.locator(".shortlist li").count()
    assert count > 1
    expect(turn.locator(".pin:not(.near)")).to_have_count(count)
    expect(turn.locator(".label.near")).to_have_text("Chicago")
    expect(turn.locator(".chart polyline")).to_have_count(count)
    rent = turn.get_by_role("row", name="two-bedroom rent")
    expect(rent).to_contain_text(re.compile(r"HUD Fair Market Rents, FY\d{4}"))
    expect(rent.get_by_role("cell")).to_have_text([re.compile(r"^\$[\d,]+$")] * count)


def test_each_marker_is_on_its_own_state(page):
    ask(page, "Some that are far apart")
    expect(answered(page).locator(".spot")).to_have_count(4)
    states = page.evaluate("""() => [...document.querySelectorAll(".spot")].map((spot) => {
        const centre = new DOMPoint(spot.cx.baseVal.value, spot.cy.baseVal.value);
        const onScreen = centre.matrixTransform(spot.getCTM());
        return [...document.querySelectorAll(".chosen")].find((state) => {
            const point = onScreen.matrixTransform(state.getCTM().inverse());
            return state.isPointInFill(point) || state.isPointInStroke(point);
        })?.dataset.state;
    })""")
    assert set(states) == {"02", "15", "23", "48"}


def test_chips_are_corrected_and_removed_by_keyboard_alone(page):
    page.keyboard.type("Near my family\n")
    answered(page)
    tab_to(page, "Change two-bedroom rent")
    page.keyboard.press("Enter")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("1200\n")
    turn = answered(page, 2)
    expect(turn.locator(".question")).to_have_text(re.compile(r"^Change “.*\$1,500” to “.*\$1,200”$"))
    rents = turn.get_by_role("row", name="two-bedroom rent").get_by_role("cell").all_inner_texts()
    assert rents and all(int(re.sub(r"\D", "", rent)) <= 1200 for rent in rents)

    tab_to(page, "Remove in the Midwest")
    page.keyboard.press("Enter")
    expect(answered(page, 3).locator(".chip.limit")).to_have_count(2)
    page.reload()
    expect(answered(page, 3).locator(".question")).to_have_text("Leave out “in the Midwest”")


def test_a_preference_and_a_list_of_regions_can_be_corrected(page):
    ask(page, "Near my family")
    answered(page).get_by_role("button", name="Change in the Midwest").click()
    page.get_by_label("Names").fill("Midwest or South")
    page.get_by_role("button", name="Apply").click()
    turn = answered(page, 2)
    expect(turn.locator(".wishes")).to_contain_text("in the Midwest or the South")

    turn.locator(".chip:not(.limit)").get_by_role("button", name="Change").first.click()
    page.get_by_label("Importance").select_option("matters a lot")
    page.get_by_role("button", name="Apply").click()
    expect(answered(page, 3).locator(".wishes")).to_contain_text("(matters a lot)")


def test_a_run_can_be_stopped_and_tried_again(page):
    ask(page, "Somewhere cheap, slowly")
    expect(page.locator(".step")).to_have_count(3)
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("alert")).to_contain_text("Stopped")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Stopped")
    may_finish.set()
    page.get_by_role("button", name="Try again").click()
    answered(page)
    expect(page.locator(".turn")).to_have_count(1)


def test_a_past_conversation_is_reopened_followed_up_and_deleted(page, url):
    ask(page, "The outdoors, to keep")
    answered(page)
    page.goto(f"{url}/app")
    page.get_by_role("button", name="History").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="The outdoors, to keep").click()
    answered(page)
    ask(page, "Something impossible")
    expect(answered(page, 2).get_by_role("heading", level=2)).to_have_text("No city meets all your limits.")
    expect(page.locator(".overview").last).to_be_in_viewport()

    address = page.url
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="History").click()
    page.get_by_role("button", name="Delete The outdoors, to keep").click()
    expect(page.locator("#examples")).to_be_visible()
    page.goto(address)
    expect(page.get_by_role("alert")).to_have_text("That conversation is no longer here.")


def test_errors_say_what_went_wrong(page):
    ask(page, "Please break")
    expect(page.get_by_role("alert")).to_contain_text("OPENAI_API_KEY")
    assert_accessible(page)
    page.context.set_offline(True)
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached")


def test_it_says_when_the_model_is_loading(page):
    page.route("**/app/status", lambda route: route.fulfill(json={"model_loaded": False}))
    page.route("**/runs/stream", lambda route: None)
    ask(page, "The outdoors")
    expect(page.locator(".activity")).to_contain_text("Loading the model")


def test_text_stays_text_and_only_web_links_are_links(page, url):
    ask(page, f"The outdoors {MARKUP}")
    turn = answered(page)
    expect(turn.locator(".question")).to_have_text(f"The outdoors {MARKUP}")
    expect(turn.locator(".thought p").first).to_contain_text(MARKUP)

    # The task's check keeps such links out of an answer, so this one is put straight into the state.
    thread, headers = f"{url}/threads/{page.url.partition('#')[2]}", {"Authorization": f"Bearer {TOKEN}"}
    [result] = page.request.get(f"{thread}/state", headers=headers).json()["values"]["results"]
    result["sources"] = [{"title": MARKUP, "url": "javascript:alert(1)"}]
    result["details"] |= {
        "words": f"{MARKUP} [one](javascript:alert(1)) ![two](data:text/html,x) [three](https://example.org/a_(b))",
        "findings": [{"title": MARKUP, "url": "//example.org", "text": MARKUP}],
        "notes": [MARKUP],
    }
    page.request.post(f"{thread}/state", headers=headers, data={"values": {"results": [result]}})
    page.reload()
    turn = answered(page, 2)
    assert turn.locator(".answer").inner_text().count(MARKUP) == 5
    assert [link.get_attribute("href") for link in turn.locator("a").all()] == ["https://example.org/a_(b)"]
    expect(page.locator("main img")).to_have_count(0)


def test_it_asks_for_a_token(page):
    page.get_by_role("button", name="History").click()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("access token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That token was not accepted.")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("access token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="The outdoors").click()
    answered(page)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_nothing(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    assert_accessible(page)
    ask(page, "Near my family")
    turn = answered(page)
    turn.locator("summary").click()
    turn.get_by_role("button", name="Change two-bedroom rent").click()
    assert_accessible(page)
