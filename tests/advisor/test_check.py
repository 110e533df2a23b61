"""The check on a capable model's words: references are filled, errors go back, and the rest is marked."""

import pytest
from mocks import duckduckgo_server
from reading import Agreeable
from scripted import Scripted, act, finish, observations
from web_mocks import article

from thinkact import Agent
from thinkact.advisor.answer.markdown import full_text
from thinkact.cities.occupations import median_pay
from thinkact.cities.table import load_table
from thinkact.core.steps import usage
from thinkact.models.base import Reply

ROWS = {row["name"]: row for row in load_table().rows}
PITTSBURGH, RALEIGH = ROWS["Pittsburgh, PA"], ROWS["Raleigh, NC"]
RENT, OTHER_RENT = PITTSBURGH["rent_2br"], RALEIGH["rent_2br"]
TWO = "compare Raleigh | Pittsburgh; low rent_2br; high car_free_percent; earns 68000; research kayaking"
QUESTION = "Raleigh, NC or Pittsburgh? I earn $68,000, pay $2,100 now, can pay $1,600, and I kayak."
PAGE = (
    "The Alder River Water Trail runs 24 miles through Pittsburgh, with 6 public launches. "
    "Bexley Outfitters rents kayaks for $45 a day. Motorboats are not permitted above the dam."
)


def answer(words, *actions, query=TWO, question=QUESTION, pick="Pittsburgh, PA | Raleigh, NC"):
    replies = [act(f"Cities[{query}]"), *map(act, actions), finish(f"Pick: {pick}\n{words}")]
    return Agent(Scripted(*replies)).ask(question)


def was_sent_back(result):
    return sum(step.get("name") == "Finish" for step in result.trajectory) > 1


@pytest.fixture(scope="module")
def researched():
    """Answers after a search that found a page on Pittsburgh and one on Raleigh."""

    def ask(words):
        with duckduckgo_server(lambda _: results) as server:
            urls = [server.web.add(path, article("Paddling", PAGE)) for path in ("/paddle", "/other")]
            results = [("Paddling", urls[0], PAGE), ("Raleigh lakes", urls[1], "Lake Corwin has 3 ramps.")]
            return answer(
                words.replace("URL", urls[0]).replace("OTHER", urls[1]), "Search[Pittsburgh kayaking]"
            )

    return ask


@pytest.mark.parametrize(
    "income",
    ["earns nurse", "works nurse", "works nurse; earns 68000", "earns 68000; partner_earns nurse"],
)
def test_the_local_pay_behind_a_budget_has_a_source_and_a_reference_key(income):
    key = "pay(registered nurses)"
    result = answer(
        f"The median pay for nurses in Pittsburgh is {{Pittsburgh, PA: {key}}}.",
        query=f"compare Raleigh | Pittsburgh; {income}",
        question=f"{QUESTION} I am a nurse.",
    )
    assert key in observations(result)[0].partition("Keys for references:")[2]
    [citation] = result.details["citations"]
    assert citation["text"] == f"${median_pay('registered nurses', PITTSBURGH):,}"
    assert "BLS OEWS" in citation["source"] and result.details["opinions"] == []

    uncited = Agent(Scripted()).ask(f"Cities[compare Raleigh | Pittsburgh; {income}]")
    assert any("BLS OEWS" in source["title"] for source in uncited.sources)
    assert "BLS OEWS" in full_text(uncited.details)


def test_references_are_filled_with_their_units_and_sources():
    result = answer(
        "Rent is {Pittsburgh, PA: rent_2br}, and January averages {Pittsburgh: January average}°F. "
        f"That saves ${{= ({OTHER_RENT} - {RENT}) * 12}} a year, "
        "and leaves ${Pittsburgh: left monthly} a month."
    )
    left = next(
        city["left"] for city in result.details["budget"]["cities"] if city["name"] == "Pittsburgh, PA"
    )
    assert result.details["words"] == (
        f"Rent is ${RENT:,}, and January averages {round(PITTSBURGH['january_mean_f'])}°F. "
        f"That saves ${(OTHER_RENT - RENT) * 12:,} a year, and leaves ${round(left / 12):,} a month."
    )
    assert result.details["opinions"] == [] and not was_sent_back(result)
    assert "HUD" in result.details["citations"][0]["source"]


@pytest.mark.parametrize(
    "words",
    [
        "Pittsburgh costs {Pittsburgh: rent_2br}, and Raleigh {Raleigh: rent_2br}.",
        "Pittsburgh and Raleigh cost {Pittsburgh: rent_2br} and {Raleigh: rent_2br}.",
        "Rent is {Pittsburgh: rent_2br} against {Raleigh: rent_2br} in Raleigh, under your $1,600 cap.",
        f"Pittsburgh's two-bedroom rent is ${RENT:,}.",
        f"Rent takes {{= {RENT} * 12 / 68000 * 100}}% of your $68,000.",
        "With 20% down at 6.3%, the payment is ${= payment(68000 * 80%, 6.3%, 30)} a month.",
        "Pittsburgh is the cheapest, and colder than Raleigh.",
        "Pittsburgh has cold winters. If you want warmer winters, choose Raleigh.",
        "Ask your cardiologist about transplant programs and waiting lists.",
        "I'm sorry about your flooded house. I could not check the kayaking.",
        "Even with a two-bedroom at {Pittsburgh: rent monthly}, it barely costs more.",
        "Pittsburgh wins. Raleigh is better if you want warmer winters.",
        "Pittsburgh wins, though Texas has no state income tax.",
    ],
)
def test_sourced_claims_and_advice_are_not_marked(words):
    result = answer(words)
    assert result.details["opinions"] == [] and not was_sent_back(result) and "†" not in result.answer


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("Your mortgage would be about $1,800 a month.", None),
        ("Pittsburgh's rent is $1,600.", None),
        ("Your rent would be $1,600.", None),
        (f"Pittsburgh's rent is ${OTHER_RENT:,}.", None),
        ("Pittsburgh has 6 heart transplant centers.", None),
        ("Pittsburgh has great kayaking.", None),
        ("Pittsburgh has low crime.", None),
        ("In a crisis, call or text 988.", None),
        ("Pennsylvania has no state income tax on pensions or Social Security.", None),
        ("Raleigh costs {Pittsburgh: rent_2br}.", None),
        ("Violent crime is {Pittsburgh: rent_2br}.", None),
        ("A typical home is $68,000, with pay of ${= 68000 / 12} a month.", "A typical home is $68,000"),
        ("A two-bedroom rents for {Raleigh: rent_2br}.", None),
        ("Raleigh is better if you want a safe town.", "if you want a safe town."),
        ("One in three people there is a student.", None),
        ("The payment is ${= 1847 * 1}.", None),
        ("The payment is ${= 1600}.", None),
        ("Pittsburgh suits you for its low rent and strong economy.", "strong economy."),
        ("Rent is {Pittsburgh: rent_2br}, and the subway runs all night.", "the subway runs all night."),
        (
            "It is home to the Carnegie Museum, but rent is {Pittsburgh: rent_2br}.",
            "It is home to the Carnegie Museum",
        ),
    ],
)
def test_a_claim_with_no_source_stays_and_is_marked(words, claim):
    result = answer(words)
    claim = claim or result.details["words"]
    assert result.details["opinions"] == [claim] and f"*{claim}*†" in result.answer
    assert not was_sent_back(result)


def test_each_name_in_a_list_is_marked_even_if_the_user_asked_for_it():
    result = answer(
        "Pittsburgh suits you for its NBA, MLB, and Costco.",
        query="compare Raleigh | Pittsburgh; research NBA; research Costco",
        question="Raleigh, NC or Pittsburgh? I want the NBA and a Costco.",
    )
    assert result.details["opinions"] == ["for its NBA, MLB, and Costco."]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Pittsburgh has warm winters.", "January average"),
        ("Winters in Pittsburgh are warm.", "January average"),
        ("Pittsburgh is the warmest of the two.", "Raleigh, NC is"),
        ("Raleigh is cheaper than Pittsburgh.", f"${OTHER_RENT:,}"),
        ("Pittsburgh has the lowest rent in the country.", "two-bedroom rent"),
        ("It has no state income tax.", "Pennsylvania has a state tax"),
        ("See [this](https://example.org/invented).", "https://example.org/invented"),
        ("See [this](javascript:alert(1)).", "javascript:"),
        ("Fun is {Pittsburgh: fun}.", "no measure named"),
        ("That is ${= 1 / 0}.", "divides by zero"),
    ],
)
def test_an_error_goes_back_and_is_never_shown(words, reason):
    result = answer(f"Rent is {{Pittsburgh: rent_2br}}. {words} In a crisis, call 988.")
    assert reason in observations(result)[1]
    assert result.details["words"] == f"Rent is ${RENT:,}. In a crisis, call 988."


@pytest.mark.parametrize(
    ("words", "is_error"),
    [
        ("Boston also fits your budget.", True),
        ("Seattle is another good option.", True),
        ("Go for Boston.", True),
        ("Pittsburgh will do, but Seattle is better for kayaking.", True),
        ("Boston is over your budget.", False),
        ("Seattle would fit if you raised your limit.", False),
    ],
)
def test_a_city_that_breaks_a_limit_may_be_named_but_not_recommended(words, is_error):
    result = answer(words, query='rent_2br <= 1600 "can pay $1,600"', pick="Pittsburgh, PA")
    assert was_sent_back(result) == is_error and (words in result.details["words"]) != is_error
    assert not is_error or "breaks the limit" in observations(result)[1]


@pytest.mark.parametrize(
    ("words", "is_marked"),
    [
        ("Pittsburgh has two-bedroom rent under $1,600.", False),
        ("Pittsburgh's rent is $1,600.", True),
        ("Pittsburgh has rent over $1,600.", True),
        ("Pittsburgh has home values under $1,600.", True),
    ],
)
def test_a_limit_that_the_city_meets_may_be_restated(words, is_marked):
    query = 'compare Raleigh | Pittsburgh; rent_2br <= 1600 "can pay $1,600"'
    result = answer(words, query=query)
    assert not was_sent_back(result) and bool(result.details["opinions"]) == is_marked


def test_a_unit_that_the_model_repeats_is_shown_once():
    words = answer("Pittsburgh gets {Pittsburgh: sunshine} a day.").details["words"]
    assert words.count("a day") == 1


def test_a_result_of_calculate_may_be_quoted():
    question = "We would borrow $440,000 at 6.3% over 30 years, in Raleigh or Pittsburgh."
    words = "Principal and interest come to $2,723 a month."
    assert not answer(words, "Calculate[payment(440000, 6.3%, 30)]", question=question).details["opinions"]
    assert answer(words, "Calculate[2700 + 23]", question=question).details["opinions"] == [words]


@pytest.mark.parametrize(
    ("words", "is_marked"),
    [
        ("The [Alder River Water Trail](URL) runs 24 miles. Bexley Outfitters rents kayaks for $45.", False),
        (
            "You can paddle a 24-mile [water trail](URL), and motorboats aren't permitted above the dam.",
            False,
        ),
        ("Pittsburgh's [Alder River Water Trail](URL) runs 24 miles.", False),
        ("[Bexley Outfitters rents kayaks overnight](URL).", True),
        ("The Alder River Water Trail runs 24 miles.", True),
        ("The [Alder River Water Trail](URL) runs 42 miles.", True),
        ("The [Alder River Water Trail](URL) runs 6 miles.", True),
        ("The [Alder River Water Trail](OTHER) runs 24 miles.", True),
        ("The [Dunmore Canal](URL) runs 24 miles.", True),
        ("Raleigh has the [Alder River Water Trail](URL).", True),
        ("[Bexley Outfitters](URL) gives free lessons on Sundays.", True),
        ("[Motorboats](URL) are permitted above the dam.", True),
    ],
)
def test_a_claim_from_the_web_needs_the_page_that_holds_it(researched, words, is_marked):
    result = researched(words)
    assert bool(result.details["opinions"]) == is_marked and not was_sent_back(result)


def test_sources_are_the_pages_that_the_answer_used(researched):
    result = researched("The [Alder River Water Trail](URL) runs 24 miles.")
    assert [source["title"] for source in result.sources if "site.test" in source["url"]] == ["Paddling"]


def test_an_opened_page_supports_what_its_snippet_lacks():
    with duckduckgo_server(lambda _: [("Paddling in Pittsburgh", url, "Where to launch.")]) as server:
        url = server.web.add("/paddle", article("Paddling in Pittsburgh", PAGE))
        words = f"[Bexley Outfitters]({url}) rents kayaks for $45 a day."
        opened = answer(words, "Search[Pittsburgh kayaking]", f"Open[{url}]")
        unopened = answer(words, "Search[Pittsburgh kayaking]")
    assert (opened.details["opinions"], unopened.details["opinions"]) == ([], [words])


def test_a_follow_up_may_refer_to_the_last_answers_cities():
    follow_up = finish("Follow-up: Raleigh costs {Raleigh: rent_2br}, and has a big airport lounge.")
    agent = Agent(Scripted(act(f"Cities[{TWO}]"), finish("Pittsburgh it is."), follow_up))
    agent.ask(QUESTION, thread="t")
    result = agent.ask("How much is the other?", thread="t")
    assert result.answer.startswith(f"Raleigh costs ${OTHER_RENT:,}, and *has a big airport lounge.*†")


def test_the_embedded_model_cannot_give_one_citys_figure_to_another():
    class Muddled(Agreeable):
        def ask(self, messages, **_):
            return Reply(finish(f"Raleigh, NC suits you for its rent of ${RENT:,}."), usage(1))

    result = Agent(Muddled()).ask("Which has the cheaper rent, Raleigh or Pittsburgh?")
    assert f"its rent of ${RENT:,}.\n" not in result.answer
    assert result.status == "answered"
