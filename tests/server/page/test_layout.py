"""On a phone, and for everyone."""

import pytest
from playwright.sync_api import expect
from server.page.driver import assert_accessible, explore, press

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
FAR_APART = (
    "compare Anchorage, AK | Honolulu, HI | Pittsburgh, PA | El Paso, TX | Albuquerque, NM"
    " | Philadelphia, PA; low miles_to(Boise, ID)"
)
STATES_AT = """(elements) => elements.map((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const corners = [left, (left + right) / 2, right].map((x) => new DOMPoint(x, (top + bottom) / 2));
    return [...document.querySelectorAll(".map [data-state]")].filter((state) => corners.some((corner) => {
        const point = corner.matrixTransform(state.getScreenCTM().inverse());
        return state.isPointInFill(point) || state.isPointInStroke(point);
    })).map((state) => state.dataset.state);
})"""
LINES_OF_EACH_WORD = """(names) => names.flatMap(({ firstChild: text }) =>
    [...text.data.matchAll(/\\S+/g)].map(({ index, 0: word }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length;
    }))"""


def test_six_cities_on_a_phone(visit):
    page = visit(**PHONE)
    turn = explore(page, FAR_APART)
    expect(turn.locator(".spot")).to_have_count(7)
    names = turn.locator("thead .city-name")
    assert set(names.evaluate_all(LINES_OF_EACH_WORD)) == {1}
    assert len({round(name.bounding_box()["y"]) for name in names.all()}) == 1

    under_spots = {state for states in turn.locator(".spot").evaluate_all(STATES_AT) for state in states}
    assert under_spots >= {"02", "15", "42", "48", "35", "16"}
    for city, state in (("Honolulu", "15"), ("Anchorage", "02")):
        [under] = turn.locator(".label", has_text=city).evaluate_all(STATES_AT)
        assert set(under) <= {state}
    drawing, caption = (turn.locator(f".map {part}").bounding_box() for part in (".drawing", "figcaption"))
    assert caption["y"] >= drawing["y"] + drawing["height"] - 1

    boxes = [button.bounding_box() for button in turn.locator(".wishes button").all()]
    assert len(boxes) == 4 and min(min(box["width"], box["height"]) for box in boxes) >= 44
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(("scheme", "device"), [("light", {}), ("dark", PHONE)], ids=["desk", "phone"])
def test_axe_finds_nothing(visit, scheme, device):
    page = visit(color_scheme=scheme, **device)
    assert_accessible(page)
    turn = explore(page, "rent_2br <= 1500; state in WI; high sunshine; earns 74000")
    turn.locator(".trace summary").click()
    press(page, "Change two-bedroom rent")
    expect(page.get_by_label("Slide the amount")).to_be_visible()
    assert_accessible(page)
    turn.locator(".shortlist .city-name").first.click()
    expect(page.locator("#city")).to_be_visible()
    assert_accessible(page)
