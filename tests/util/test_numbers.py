import pytest

from thinkact.util.numbers import number_readings


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        (" $ 1,200.50", {".": 1200.5}),
        ("1 200,50 €", {",": 1200.5}),
        ("1’200", {".": 1200, ",": 1200}),
        ("($4.00)", {".": -4}),
        ("−1.2E+03", {".": -1200}),
        ("1,234", {".": 1234, ",": 1.234}),
        ("14.25-", {".": -14.25}),
        ("0,234", {",": 0.234}),
        *((text, {}) for text in ("", "nan", "inf", "1_000", "1,2,3", "12 34", "5 km", "--1")),
    ],
)
def test_a_number_has_a_reading_for_each_mark_that_fits(text, readings):
    assert number_readings(text) == readings
