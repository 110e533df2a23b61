"""The rules that read a request for the embedded model, on every question that they were mended against."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thinkact import InputError, Result
from thinkact.advisor.query.language import parse_query
from thinkact.advisor.ranking.shortlist import shortlist
from thinkact.advisor.reading import OutOfScopeError, UnclearWishError, read_request, with_reply
from thinkact.advisor.reading.mentions import find_mentions
from thinkact.advisor.reading.wording import regular
from thinkact.cities.places import AmbiguousPlaceError
from thinkact.core.steps import usage
from thinkact.evaluate.datasets import city

ITEMS = city.load(Path(__file__).parents[1] / "data" / "city_questions.jsonl")
KNOWN_MISSES = {
    "q10": "July highs and snowfall come only with a refresh",
    "b04": "'without mountains I become sad' is read as a dislike",
    "b51": "'Filadelfia' is too far from the city's spelling",
    "i108": "Portland is cheaper than Seattle, but not cheap",
    "h74": "'measure from there instead' is read as a city to look at",
    "e61": "Florence is taken for the Italian city",
    "v121": "'my limit is 250' has no unit and no cue",
    "v137": "a rise on a rent that is only a fact is left unread",
    "w119": "the refusal of two cities comes a clause later, in slang",
    "w123": "the unit is only in the sentence before",
    "w126": "'boots' is taken for another subject",
    "w130": "a foreign city that is taken back still counts",
    "w132": "full stops part the number from its cue",
    "w133": "a shortlist is compared, where the label expects a recommendation",
    "w137": "'the same state as either' points back too far",
    "s27": "the pick's housing cost is not in the cheaper half",
    "s49": "a question about one city's winters is read as a wish to leave it",
}
ASKED_BACK = """a01 c30 v009 v029 v046 v051 v069 v080 v082 v120 v155 v174 v185 w039 w050 w051 w053 w055 w094
    w136 w150 w151 w162 w178 s17 s21"""


def read(*turns):
    query = pick = None
    for turn in turns:
        query = parse_query(str(read_request(turn, query, pick)))
        found = shortlist(query)
        pick = found.cities[0]["name"] if found.matches else None
    return found


@pytest.mark.parametrize("item", ITEMS, ids=lambda item: item.id)
def test_labelled_questions(item, request):
    if item.id in KNOWN_MISSES:
        request.applymarker(pytest.mark.xfail(reason=KNOWN_MISSES[item.id], strict=True))
    try:
        found = read(*item.earlier, item.question)
        details = {"outcome": found.outcome, "cities": found.cities if found.matches else []}
    except UnclearWishError:
        assert item.id in ASKED_BACK.split()
        return
    except (OutOfScopeError, AmbiguousPlaceError) as error:
        details = {"outcome": "out of scope" if isinstance(error, OutOfScopeError) else "clarify"}
    assert city.score(item, Result("", "answered", [], [], usage(), details, ""))["fitting"], details[
        "outcome"
    ]


@pytest.mark.parametrize(
    ("turns", "limits"),
    [
        (["I pay $2,900 now. I want rent under $1,500."], ["rent_2br <= 1500"]),
        (["I earn $60,000 and 30% of it can go on a one-bedroom."], ["rent_1br <= 1500"]),
        (["January mean at least 5 °C and rent under $1,800."], ["january_mean_f >= 41", "rent_2br <= 1800"]),
        (
            ["At most 40 km from the sea, and below 1,000 metres."],
            ["coast_miles <= 24.85", "elevation_ft <= 3280.84"],
        ),
        (
            ["A city of 100k+ people, anywhere but the South."],
            ["population >= 100000", "region not in South"],
        ),
        (["We have $400k to spend on a house."], ["home_value <= 400000"]),
        (["Somewhere in the Pacific Northwest."], ["state in OR | WA"]),
        (["We are 5 persons, and can rent for $2,000."], ["rent_2br <= 2000"]),
        (["I grew up in the South and I'm never going back."], ["region not in South"]),
        (["Within two hours of Chicago."], ["miles_to(Chicago, IL) <= 100"]),
        (["Rent lower than in New York."], ["rent_2br < New York, NY"]),
        (["Somewhere cheaper than California."], []),
        (["Warmer than Ohio, in the South."], ["region in South"]),
        (["Oregon rather than Texas."], ["state in OR", "state not in TX"]),
        (["Somewhere no bigger than Tulsa."], ["population <= Tulsa, OK"]),
        (["Houses under $300k in Ohio.", "250 is more like it."], ["state in OH", "home_value <= 250000"]),
        (["Rent under $1,000, not in Texas.", "Texas is fine after all."], ["rent_2br <= 1000"]),
        (["Rent under $1,000 in Iowa.", "Forget the budget."], ["state in IA"]),
    ],
)
def test_limits_are_read_exactly(turns, limits):
    assert [limit.clause for limit in read(*turns).query.limits] == limits


@pytest.mark.parametrize(
    ("reply", "limits"),
    [
        ("Avoid it", ["state not in MN"]),
        ("no!", ["state not in MN"]),
        ("Live there, with rent under $1,200", ["rent_2br <= 1200", "state in MN"]),
        ("Neither", []),
        ("I don’t care", []),
    ],
)
def test_a_place_that_may_be_wanted_or_refused_is_asked_about(reply, limits):
    request = "I did four winters in Minnesota. It's dead to me. I want sunshine."
    with pytest.raises(UnclearWishError, match="live in Minnesota, avoid it") as asked:
        read_request(request)
    query = read_request(with_reply(request, asked.value.place, reply))
    assert [limit.clause for limit in query.limits] == limits
    assert "sunshine" in [preference.measure for preference in query.preferences]


@pytest.mark.parametrize("word", ["I'd", "modest", "residing", "buildings", "brick", "excessive", "mainland"])
def test_an_everyday_word_is_not_taken_for_a_place(word):
    assert find_mentions(regular(f"A quiet town, and {word} please"))[1] == []


def test_cheaper_means_cheaper_than_the_last_pick():
    first, second = read("I like the beach."), read("I like the beach.", "Somewhere cheaper, please.")
    assert second.cities[0]["rent_2br"] < first.cities[0]["rent_2br"]
    assert second.cities[0]["coast_miles"] < 25


def test_what_cannot_be_read_is_kept_to_be_said():
    assert read_request("A town with a mortgage under $1,700 a month.").unread


WORDS = """not no under over $1,500 350k 20 -5 0 miles °C % people and or , . ? than like near Denver
    Ohio the South
    Springfield Lisbon Moab rent house snow cheaper forget 1e9 99999999999
    ; [ ] | @ ( - to between half a million
    Eastern time I pay earn times"""


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join), min_size=1, max_size=2))
def test_any_words_give_a_valid_query_or_a_named_reason(turns):
    query = None
    try:
        for turn in turns:
            query = read_request(turn, query)
            assert {limit.clause for limit in parse_query(str(query)).limits} == {
                x.clause for x in query.limits
            }
    except InputError as error:
        assert isinstance(error, OutOfScopeError | AmbiguousPlaceError | UnclearWishError)


@pytest.mark.parametrize(
    ("request_", "like"),
    [
        ("Somewhere like New York but cheaper", ("New York, NY",)),
        ("Priced out of Seattle. I want the same vibe.", ("Seattle, WA",)),
        ("Not Phoenix, and nothing similar.", ()),
        ("I live in Dallas and I'd like it to be cooler.", ()),
    ],
)
def test_a_city_to_be_like(request_, like):
    assert read(request_).query.like == like
